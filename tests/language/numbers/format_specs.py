class Money:
    def __format__(self, spec):
        return f"<{spec}>"


class Plain:
    def __str__(self):
        return "plain"


class Named(int):
    def __str__(self):
        return "named"


for spec in ("", "d", "02d", ">8", "<8", "*^9", "=+9", " ", ",", "011,", "_b", "#o", "016x", "#012_X", ".2f", "€>7"):
    print([format(value, spec) for value in (0, 1234, -56789, True, -(2**70))])

for spec in ("", "s", "<6", ">6", "^6", "-^7.2", "06", ".0", "€<4", ".1"):
    print([format(value, spec) for value in ("", "tea", "a€")])

width, digits = 12, 3
print(f"{3.14159:{width}.{digits}f}|{1234567.891:015,.2f}|{65:c}|{8364:>3c}|{'a'!r:>5}|{width=}|{None}|{[1.0]}")
print(f"{Money():>10} {Money()} {Plain()} {Plain()!s:>7} {Named(5)} {Named(5):03}", (7).__format__("b"))

for value, spec in [
    (1, ".2d"),
    (1, "s"),
    (1, ",x"),
    (1, "dd"),
    (-1, "c"),
    (1.5, "d"),
    (1.5, ".f"),
    ("a", "d"),
    ("a", "+"),
    ("a", "=5"),
    (None, ">5"),
    (Plain(), "s"),
    (1, "9" * 20),
]:
    try:
        print(format(value, spec))
    except (TypeError, ValueError, OverflowError) as error:
        print(type(error).__name__, error)
