import copy
from array import array

b = bytearray(b"hello world")
b[0] = 72
b.append(33)
b += b"xy"
b.extend([1, 2])
del b[-2:]
print(b, b.split(), b.upper(), b.find(b"w"), b.decode(), bytes(b), b[::2], b == bytes(b), bytes(b) == b, b"a" + b)
print(b + b"a", b * 2, 101 in b, b"ll" in b, b.hex(), b.partition(b" "), b"".join([b, b]), str(b, "ascii"))
print(list(b[:2]), b < b"z", str(b))
s = bytearray([1]) * 30
s[4::2] = bytes(len(s[4::2]))
s[0:2] = b"\x00\x00"
print(s, sum(s), s.count(1), [i for i, x in enumerate(s) if x])
b = bytearray(b"abcdef")
b.insert(1, 65)
b.remove(99)
b.reverse()
x = b.pop()
del b[::2]
b.resize(5)
print(b, x, b.take_bytes(1), b)
a = array("i", [1, 2, 3])
a.append(-4)
a.extend(range(3))
a[0] += 5
a += a
print(a, a[1:3], a.tolist(), a.tobytes(), a.itemsize, a.typecode, a.index(2), a.count(2), a == a[:], sum(a), a * 0)
print(type(a), copy.copy(a), 3 in a, max(a), bytes(a[:1]), sorted(a))
print(array("f", [0.1, 1e300]), array("d", [1]), array("Q", [2**64 - 1]), array("b", b"\xff"))
print(array("d", [1]) == array("i", [1]), array("H"))
for action in [
    lambda: bytearray([256]),
    lambda: bytearray(2)[2],
    lambda: hash(bytearray()),
    lambda: array("i", [1.5]),
    lambda: array("i").pop(),
    lambda: array("x"),
]:
    try:
        action()
    except Exception as error:
        print(type(error).__name__, error)
