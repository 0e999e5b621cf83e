from collections import Counter, defaultdict

c = Counter("abracadabra")
d = Counter({"a": 1, "z": -2}, b=4)
print(c, d, Counter(), c["q"], "q" in c, len(c), c.total(), c.most_common(2), c.most_common(1), c.most_common())
print(c + d, c - d, c | d, c & d, +d, -d, sorted(d.elements()), c == Counter(c), c != d, Counter(a=1) <= c)
print(Counter(a=0) == Counter(), Counter(a=1) == {"a": 1}, dict(c), isinstance(c, dict), list(c.items()), c.copy())
c.update(["a", "new"])
c.subtract({"b": 5})
c["k"] += 2
del c["missing"], c["r"]
print(c, c.most_common(0), c.most_common(-1))
c += d
c -= Counter(a=1)
c |= Counter(y=3)
c &= Counter(a=2, y=9, k=1)
print(c, Counter(x % 3 for x in range(10)), Counter([1.0, 1, True, (1, 2), (1, 2)]))

groups = defaultdict(list)
for word in ["one", "two", "three"]:
    groups[len(word)].append(word)
nested = defaultdict(lambda: defaultdict(int))
nested["a"]["b"] += 1
print(groups, groups.get(9), 9 in groups, dict(nested["a"]), groups.copy() | {1: 2}, {0: 0} | groups, {**groups})
print(defaultdict(int, {1: 2}, a=3), groups == {3: ["one", "two"], 5: ["three"]}, defaultdict[str, int](int))


class Doubling(Counter):
    def __setitem__(self, key, value):
        super().__setitem__(key, value * 2)


print(Doubling("aab"), type(defaultdict.fromkeys("ab")).__name__)
for attempt in (lambda: defaultdict()[1], lambda: defaultdict(1), lambda: Counter([[]]), lambda: hash(c)):
    try:
        attempt()
    except (KeyError, TypeError) as error:
        print(type(error).__name__, error)
