def attempt(action):
    try:
        print(action())
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)


class Squares:
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return [0, 1, 4][index]


print(list(enumerate("ab")), list(enumerate(iterable="ab", start=1 << 50)), type(enumerate("")).__name__)
print(list(zip(strict=True)), list(zip("abc", range(2), Squares(), strict=False)))
attempt(lambda: list(zip("ab", "a", strict=True)))
attempt(lambda: list(zip("a", "a", "ab", strict=True)))
print(list(map(abs, [-1, 2])), list(map(divmod, [7, 8, 9], [2, 3])), list(map(next, [iter("a"), iter(""), iter("b")])))
print(list(filter(None, [0, 1, "", "a"])), list(filter(lambda number: number % 2, range(6))))
print(list(reversed([1, 2])), list(reversed((1, 2))), list(reversed("ab")), list(reversed(Squares())))
attempt(lambda: reversed({1}))
shrinking = [1, 2, 3]
backwards = reversed(shrinking)
shrinking.pop()
print(list(backwards), list(iter([4, 3, 2, 1].pop, 3)), isinstance(map(abs, []), map))

print(min(2, 1.0, 1), max(1, 1.0), min("ba"), max([], default=None), min([1, -2], key=abs), max(1, -2, 0, key=abs))
attempt(lambda: min([]))
attempt(lambda: max(1, "a"))
attempt(lambda: max(1, 2, default=0))
attempt(lambda: min(1))
rest = iter([0, 2, 0, 3])
print(any(rest), all(rest), list(rest), any([]), all([]))
objects = [[] for _ in range(50)]
print(len({id(item) for item in objects}), id(objects) == id(objects), id(None) == id(None), id(0) > 0)


class Numbered(enumerate):
    def __new__(cls, items):
        return super().__new__(cls, items, start=1)


class Zipped(zip):
    pass


print(list(Numbered("ab")), next(Numbered("a")))
attempt(lambda: list(Zipped("a", "bc", strict=True)))
