"""Tuples that come back as their parts, defaults that an entry fills in, and operators that are called directly."""

from collections import OrderedDict


def divide(a, b):
    if b == 0:
        return None, "no", False
    return a // b, str(a % b), a > b


def bounce(x, speed):
    try:
        return x + speed, (-speed if x > 2 else speed, 2**70)
    finally:
        x = None


def twice(n):
    return (pair := (n, n)) if n else (pair := (0.5, n)), pair


class Span:
    def ends(self):
        return 1, 2.5


def greet(name, greeting="hi", *others, mark="!"):
    return f"{greeting:>4} {name:{2}} {others}{mark}"


def scale(value, factor=2, offset=0.5):
    return value * factor + offset


x, speed, kept = 0.0, 1.5, []
for n in range(4):
    quotient, remainder, is_more = divide(2**64 + n, n)
    x, (speed, big) = bounce(x, speed)
    low, high = Span().ends()
    kept.append((divide(7, n), Span().ends(), twice(n)))
    print(quotient, remainder, is_more, x, speed, big, low, high, kept[-1])

for function in (greet, scale):
    for args in ((), (1,), (1, 3), (1, 3, 4), (1, 3, 4, 5)):
        try:
            print(function(*args))
        except TypeError as error:
            print(error)

for value in (7, 2.5, "ab", True, -(2**70)):
    try:
        print(f"{value:>6}|{value:06}|{value:.1f}")
    except ValueError as error:
        print(error)

row = alias = [1, 2]
for z in (1j, 2 - 1j):
    row += (len(row),)
    row *= 2
    row[1:3] = row[:2]
    row[::4] = [0] * len(row[::4])
    print(row is alias, row + [0], (1,) * 2 + (z,), z * z - 2, 1 / z, abs(-z), z**2, list(range(9, -2, -4)))
    try:
        print(row + (1,))
    except TypeError as error:
        print(error)

recent = OrderedDict()
for key in "abcab":
    recent[key] = recent.pop(key, 0) + recent.setdefault("z", 0.5)
    recent.move_to_end("z", last=key == "a")
    if len(recent) > 3:
        print(recent.popitem(last=False), [recent[key] * 2 for key in recent])
print(recent, recent.popitem()[0].upper(), recent.get("q"))
