from array import array

data = bytearray(b"abcdefgh")
view = memoryview(data)
part = view[2:7]
part[0], part[1:3] = 88, b"YZ"
data[6] = 33
print(data, bytes(part), part[::-2].tolist(), part[-1], len(part), part.hex(":"), view[::-1].tobytes(), list(part[9:]))
print(part == b"XYZf!", b"XYZf!" == part, int.from_bytes(part[:2]), b"<" + part, b"-".join([part, part[:1]]))
data2 = bytearray(3)
data2[1:] = part
data2 += part[:1]
data2.extend(part[1:2])
print(data2, str(part, "ascii"), part in data, bytearray(part[1:]), hash(memoryview(b"k")) == hash(b"k"))
with memoryview(array("h", [1, -2, 3])) as shorts:
    print(shorts.format, shorts.nbytes, shorts.shape, shorts[1:].tolist(), bytes(shorts[:1]), shorts.readonly)
for attempt in (
    lambda: shorts[0],
    lambda: part[5],
    lambda: part.__setitem__(0, 256),
    lambda: part.__setitem__(slice(2), b"abc"),
    lambda: part.toreadonly().__setitem__(0, 1),
    lambda: memoryview("text"),
):
    try:
        attempt()
    except (ValueError, IndexError, TypeError) as error:
        print(type(error).__name__, error)
