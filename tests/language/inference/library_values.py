"""Types are followed through default dicts, counters, caches and random draws, and given up where they must be."""

import heapq
import operator
import random
from collections import Counter, defaultdict
from functools import lru_cache, reduce


class Body:
    def __init__(self, mass):
        self.mass = mass


def hide(value):
    return unknowns[0](value)


unknowns = [operator.itemgetter(slice(None)), str]
rng = random.Random(5)
cells = defaultdict(list)
for _ in range(20):
    cells[rng.randrange(3), rng.randint(-1, 1)].append(Body(rng.uniform(0, 1)))
print([(key, round(sum(body.mass for body in found), 3)) for key, found in cells.items()])
print(cells["new"], [type(key).__name__ for key in cells][-2:], len(cells), (9, 9) in cells)
print(rng.choice([Body(1), Body(2.5)]).mass, rng.sample("abc", 2), rng.choices((1, None), weights=[1, 2], k=3))

nested = defaultdict(lambda: defaultdict(int))
nested[1][2] += 1.5
print("%(a)s" % nested, "{0[b]}".format(nested), list(nested), dict(nested[1]))  # noqa: UP030, UP032

changed = defaultdict(int)
alias = hide([changed])[0]
alias.default_factory = str
print(repr(changed[1]), changed.get(2), list(changed.items()))

counts = Counter("banana")
counts.update({1: 0.5})
counts.subtract([None])
print(counts.most_common(), counts.total(), counts["z"], [repr(key) for key in counts], counts + counts)
own = Counter([1])
own.total = lambda: "replaced"
print(own.total())


@lru_cache(maxsize=2)
def double(value):
    return value * 2


print(double(2), double(2.0), double("a"), double(value=(1,)), double("a"), double.cache_info())
print(double.__wrapped__([1]))
print(reduce(lambda total, item: [total, item], range(3)), reduce(operator.mul, [2, 0.5], 3))
print([body.mass for body in heapq.nlargest(2, [Body(1), Body(3), Body(2)], key=lambda body: body.mass)])
