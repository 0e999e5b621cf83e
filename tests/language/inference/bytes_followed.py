from typing import NamedTuple


class Point(NamedTuple):
    x: int


class Plain:
    pass


def attempt(action):
    try:
        return action()
    except (IndexError, TypeError, ValueError, AttributeError) as error:
        return f"{type(error).__name__}: {error}"


def tag(target):
    target.label = "set"
    return target.label


DATA = bytes(n * 37 % 256 for n in range(40))
for index in (0, True, 39, 40, -1, -40, -41, 2**70):
    print(attempt(lambda: DATA[index]), DATA[index : index + 3] + b"!" * 2, DATA[index::-9])  # noqa: B023
for size in range(0, 40, 9):
    out = bytearray(b"x")
    out += DATA[:size]
    out += bytearray([size])
    number = int.from_bytes(DATA[:size], "little", signed=True)
    print(out[-1], out[0] + len(out), number, dict.fromkeys(out[:2], size), str.upper("a"), bytes.fromhex("0a" * 2))
    print(attempt(lambda: int.from_bytes(3)), attempt(lambda: str.strip(3)), attempt(lambda: bytes([1, 256])))
print([attempt(lambda: tag(target)) for target in (Point(1), Plain())])  # noqa: B023
print([type(value).__name__ for value in (1, None, "a", Point(1), Plain())])
