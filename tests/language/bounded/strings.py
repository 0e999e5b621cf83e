from typing import Annotated

from pinfold import MaxLen, bounded

Name = Annotated[str, MaxLen(12)]


@bounded
def numbers(n: int, x: float) -> str:
    return f"{n}|{n:5d}|{n:<5}|{n:+06}|{n:x}|{n:*^9X}|{n & 7:03b}|{x:.0f}|{x:9.2f}|{x:.20f}|{n > 0}|" + str(None)


@bounded
def parts(name: Name) -> tuple[int, str, str, bool, bool, int, int]:
    vowels = 0
    for character in name:
        vowels += character in "aeioué"
    first = ord(name[0]) if name else -1
    return len(name), name[1:3] + name[-2:], f"[{name:>6}]" * 2, name.startswith("a"), name < "b", vowels, first


@bounded
def joined(names: Annotated[list[Name], MaxLen(3)]) -> str:
    out: Annotated[str, MaxLen(40)] = ""
    for name in names:
        out += name if name != "skip" else "-"
    return out


for pair in (0, 0.0), (42, 2.5), (-255, -0.005), (-(2**63), 1e22), (7, 1.5e-7), (1, float("inf")), (2, 1.7e308):
    print(numbers(*pair))
for name in "", "a", "anémone", "日本語😀e":
    print(parts(name))
print(joined([]), joined(["ab", "skip", "é😀"]))
