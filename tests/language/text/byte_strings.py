data = b"one, two\x00\xff'"
print(data, len(data), data[0], data[-2], data[2:6], data[::-3], data[9:2], list(data[:3]), bool(b""))
print(bytes(3), bytes([1, 255]), bytes(n for n in range(3)), bytes("é", "utf-8"), bytes(data), bytes())  # noqa: UP018
print(data + b"!", b"ab" * 3, 0 * data, b"two" in data, 255 in data, b"three" in data)
print(b"a" == b"a", b"a" != b"b", b"a" < b"ab" < b"b", b"a" == "a", {b"key": 1}[b"k" + b"ey"])
print(
    data.hex(), data.hex(":", 2), bytes.fromhex("00 ff10"), b"-".join([b"a", b"b"]), b"".join(part for part in [data])
)
print(data.split(b","), data.rsplit(maxsplit=1), data.partition(b", "), b"a\nb".splitlines(True), b" a ".strip())
print(data.find(b"two"), data.rindex(111), data.count(b"o", 1), data.startswith((b"x", b"on")), data.isascii())
print(data.upper(), data.title(), data.replace(b"o", b"00", 1), b"7".zfill(3), b"a".center(4, b"*"), b"12".isdigit())
print(data.translate(bytes.maketrans(b"ot", b"0T"), b"e"), b"a\tb".expandtabs(4), data.removeprefix(b"one"))

for action in [
    lambda: data[99],
    lambda: data["a"],
    lambda: data + "a",
    lambda: "a" in data,
    lambda: 256 in data,
    lambda: bytes("a"),
    lambda: bytes(-1),
    lambda: bytes([256]),
    lambda: bytes(1.5),
    lambda: data.index(b"z"),
    lambda: data.split("a"),
    lambda: b"".join(["a"]),
]:
    try:
        action()
    except (TypeError, ValueError, IndexError) as error:
        print(type(error).__name__, error)
