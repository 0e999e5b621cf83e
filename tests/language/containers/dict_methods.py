def attempt(action):
    try:
        print(action())
    except (KeyError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


d = dict([(1, "a"), "bc", [2.5, None]], key=3)
print(d, dict(d), dict(d, more=1), dict(zip("ab", range(2), strict=True)), dict((), self=1, source=2))
print(d.get(1.0), d.get(9), d.get(9, 0), d.setdefault(True, "z"), d.setdefault((1, 2), []), d.pop("b"), d.pop(0, 7))
print(d.popitem(), d.popitem(), d, list(reversed(d)))
d.update({1: "b"}, x=1)
d.update([(3, 4)])
d |= [(5, 6)]
del d[2.5]
print(d, d | {1: 0, 7: 8}, d == dict(reversed(d.items())), d != {}, d == [], dict.fromkeys("aba"), {}.fromkeys([1], 0))
attempt(lambda: d[1, 2])
attempt(lambda: d.pop("gone"))
attempt({}.popitem)
attempt(lambda: dict([1]))
attempt(lambda: dict([(1, 2), (1, 2, 3)]))
attempt(lambda: {[]: 1})
attempt(lambda: hash({}))
attempt(lambda: d | [(1, 2)])
attempt(lambda: d < d)
d["self"] = d
print(d)


class Tally(dict):
    def __missing__(self, key):
        return [key]


tally = Tally({1: 2}, b=3)
tally |= {4: 5}
print(tally, tally[1], tally[9], tally.get(9), 9 in tally, len(tally), type(tally).__name__, {0: 0} | tally)
print(type(Tally.fromkeys("ab")).__name__, tally == {1: 2, "b": 3, 4: 5}, type(tally.copy()).__name__)

stack = {}
for number in range(300):
    stack[number] = stack[-number - 1] = number
    stack.popitem()
    if number % 3 == 0:
        del stack[next(iter(stack))]
print(len(stack), next(iter(stack)), next(reversed(stack)), all(key in stack for key in range(100, 300)))
