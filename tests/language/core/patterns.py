class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


class Limits:
    HIGH = 100


def describe(value):
    match value:
        case None | True:
            return "singleton"
        case 0 | -1 | 2.5 | Limits.HIGH:
            return "listed"
        case int(number) if number > 9:
            return f"large {number}"
        case str() | bytes() as text:
            return f"text {text!r}"
        case []:
            return "empty"
        case [only] | (only, None):
            return f"one {only}"
        case [first, *middle, [_, *_] as last]:
            return f"nested {first} {middle} {last}"
        case {"kind": "move", "to": (x, y), **others}:
            return f"move {x} {y} {others}"
        case {}:
            return "mapping"
        case Point(0, y=y) | Point(y, 0):
            return f"axis {y}"
        case Point(z=_):
            return "never"
        case _:
            return type(value).__name__


values = [None, True, False, 1, -1.0, 100, 12, "ab", b"", (), [5], (6, None), [1, 2, 3, (4,)], range(1), {1}, iter([])]
for value in [*values, {"kind": "move", "to": [1, 2], "fast": 1}, {"kind": 0}, Point(0, 3), Point(4, 0), Point(1, 1)]:
    print(describe(value))
try:
    match Point(1, 2):
        case Point(_, _, _):
            pass
except TypeError as error:
    print(error)


class Noisy:
    __match_args__ = ("level", "broken")

    @property
    def level(self):
        print("read once")
        return 1

    @property
    def broken(self):
        raise KeyError("passed on")


try:
    match Noisy():
        case Noisy(absent=_):
            print("never")
        case Noisy(1, _):
            print("never")
except KeyError as error:
    print(error, error.__context__)
