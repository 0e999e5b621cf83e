import functools


class Whole(int):
    pass


class Real(float):
    pass


class Data(bytes):
    pass


for made in (
    Whole.from_bytes(b"\xff", "little", signed=True),
    Whole(1).from_bytes(b"ab"),
    bool.from_bytes(b"a", "big"),
    True.from_bytes(b"a", byteorder="big"),
    int.from_bytes(b"ab", "big"),
    (7).from_bytes(b"ab", "little"),
    Real.fromhex("0x1.8p1"),
    (1.5).fromhex("0x1p4"),
    Data.fromhex("61 62"),
    b"".fromhex("63"),
):
    print(type(made).__name__, made)
print(list(map(int.from_bytes, [b"a", b"bc"])))


@functools.wraps(functools.reduce)
def wrapper():
    pass


print((lambda: 0).__module__, wrapper.__name__)
