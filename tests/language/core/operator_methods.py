class Money:
    def __init__(self, cents):
        self.cents = cents

    def __repr__(self):
        return f"Money({self.cents})"

    def __format__(self, spec):
        return format(self.cents / 100, spec)

    def __add__(self, other):
        return Money(self.cents + other.cents) if isinstance(other, Money) else NotImplemented

    def __radd__(self, other):
        return self if other == 0 else NotImplemented

    def __imul__(self, factor):
        self.cents *= factor
        return self

    def __neg__(self):
        return Money(-self.cents)

    def __matmul__(self, other):
        return "matmul"

    def __eq__(self, other):
        return self.cents == other.cents if isinstance(other, Money) else NotImplemented

    def __lt__(self, other):
        return self.cents < other.cents if isinstance(other, Money) else NotImplemented

    def __hash__(self):
        return self.cents

    def __bool__(self):
        return self.cents != 0

    def __index__(self):
        return self.cents


class Tip(Money):
    def __radd__(self, other):
        return "the subclass goes first"

    def __eq__(self, other):
        return "anything"


class Countdown:
    def __init__(self, start):
        self.left = start

    def __iter__(self):
        return self

    def __next__(self):
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        return self.left


class Indexed:
    def __getitem__(self, key):
        return "ab"[key] if isinstance(key, int) else key


a = alias = Money(1)
a *= 3
a += Money(1)
print(a, alias, sum([a, a]), -a, a @ 1, a + Tip(0), a == Tip(0), a != Money(4), a == 4, a > alias, f"{a:.2f}")
print({a: 1}[Money(4)], bool(Money(0)), "abcdef"[a], [0] * alias, max(a, alias), a in [Money(4)])
print(list(Countdown(3)), 1 in Countdown(3), list(Indexed()), "b" in Indexed(), Indexed()[1:2, ..., ::3])
attempts = [lambda: a + 1, lambda: 1 + a, lambda: a <= a, lambda: ~a, lambda: hash(Tip(1)), lambda: len(a)]
for attempt in [*attempts, lambda: a[0], lambda: a(), lambda: 1.5 * "a", lambda: [] + (), lambda: 1 in a]:
    try:
        attempt()
    except TypeError as error:
        print(error)
