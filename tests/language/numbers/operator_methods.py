class Clock(int):
    def __add__(self, other):
        return Clock(super().__add__(other) % 12)


class Length(float):
    def __neg__(self):
        return Length(float.__neg__(self))


print(Clock(9) + 5, type(Clock(9) + 5).__name__, 5 + Clock(9), Clock(9) - 0.5, 2 ** Clock(3), pow(Clock(3), 4, 7))
print(
    -Clock(2), ~Clock(2), abs(Clock(-2)), Clock(6) & 3, 1 << Clock(2), [0] * Clock(2), Clock(2) * "ab", bool(Clock(0))
)
print(type(-Length(2)).__name__, +Length(2), 1 / Length(4), Clock(7) // Length(2), divmod(7, Length(2)), bool(Length()))
print((5).__add__(2), (5).__rsub__(2), (5).__mul__(2.0), (2.0).__rpow__(3), (2).__pow__(5, 7), (0.0).__bool__())
print(list(map((3).__mul__, [1, 2])), int.__lshift__(6, 3), hasattr(1, "__add__"), hasattr(1.0, "__and__"))

for attempt in (lambda: 1 + "a", lambda: 1.5 * None, lambda: ~1.5, lambda: ~Length(1), lambda: Clock(1) - "a"):
    try:
        print(attempt())
    except TypeError as error:
        print(error)
