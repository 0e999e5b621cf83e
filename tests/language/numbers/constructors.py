class Whole:
    def __int__(self):
        return 2**70


class Position:
    def __index__(self):
        return 12


class Real:
    def __float__(self):
        return 2.5


class Broken:
    def __int__(self):
        return "1"

    def __float__(self):
        return 1


class Count(int):
    pass


class Length(float):
    pass


print(0, int(True), int(-2.9), int(1e20), int(" +1_000\n"), int("٣٤"), int(b"12"), int(Whole()), int(Position()))
print(int("ff", 16), int("0b101", 0), int("-0o17", base=8), int("0x_f", 0), int("z" * 20, 36), int("000", 0))
print(0.0, float(2**70), float("1_0.5"), float(" -1e-3 "), float(".5"), float("-Infinity"), float("nan"))
print(float("0.1234567890123456789"), float(Real()), float(Position()), float("1e999"), float("-0"))
print(Count("12") + 1, Count(3.9), type(int(Count(4))), Length("1.5") * 2, type(float(Length(2))), hex(Position()))

for make, args in [
    (int, ("",)),
    (int, ("1.5",)),
    (int, ("1__0",)),
    (int, ("010", 0)),
    (int, ("2", 2)),
    (int, ("1", 37)),
    (int, (1, 10)),
    (int, (None,)),
    (int, (Real(),)),
    (int, (Broken(),)),
    (int, (float("nan"),)),
    (int, (float("inf"),)),
    (float, ("1e",)),
    (float, ("_1",)),
    (float, ([],)),
    (float, (Broken(),)),
]:
    try:
        print(make(*args))
    except (TypeError, ValueError, OverflowError) as error:
        print(type(error).__name__, error)

for digits in ("0", "007", "1234567", "9999999", "12345678", "12:", "/1", "1\xb2", "1\xff", "1\0", "\x8a1"):
    try:
        print(int(digits))
    except ValueError as error:
        print(error)
