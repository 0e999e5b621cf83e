for value in (0, 255, -256, True, 2**64, -(2**100) + 1):
    print(value.bit_length(), value.bit_count(), value.real, value.imag, value.numerator, value.denominator)
    print(value.as_integer_ratio(), value.conjugate(), value.__index__(), value.__float__(), bin(value), oct(value))
    for order in ("big", "little"):
        data = value.to_bytes(13, order, signed=True)
        print(data, int.from_bytes(data, order, signed=True), int.from_bytes(data, byteorder=order))

for value in (0.0, -0.75, 3.0, 1e20, 0.1):
    print(value.is_integer(), value.as_integer_ratio(), value.real, value.imag, value.__int__(), value.conjugate())

print((65).to_bytes(), (0).to_bytes(0), int.from_bytes([1, 0]), int.from_bytes(b""), (-128).to_bytes(signed=True))

for attempt in (
    lambda: (256).to_bytes(1),
    lambda: (128).to_bytes(1, signed=True),
    lambda: (-1).to_bytes(1),
    lambda: (1).to_bytes(1, "middle"),
    lambda: int.from_bytes(3),
    lambda: float("inf").as_integer_ratio(),
    lambda: hex(1.0),
):
    try:
        print(attempt())
    except (TypeError, ValueError, OverflowError) as error:
        print(type(error).__name__, error)
