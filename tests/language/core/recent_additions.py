import copy
import heapq
import json
import math
import typing
lazy from functools import Placeholder, partial

f = frozendict(a=1, b=2)
print(f, f | {"c": 1}, {"c": 1} | f, f == {"a": 1, "b": 2}, {"a": 1, "b": 2} == f)
print(hash(f) == hash(frozendict(b=2, a=1)), dict(f), {**f}, json.dumps(f), frozendict(), f.keys(), type(f))
print(isinstance(f, dict), copy.deepcopy(f))
s = sentinel("MISSING")
print(s, s is copy.deepcopy(s), bool(s), s.__name__, int | s, sentinel("a", repr="<a>"))
x = 3
t = t"a{x!r:>{x}}b{x + 1}x={x!r}"
print(t, list(t), t.values, t + t"z", type(t))
print(partial(pow, Placeholder, 2)(5), partial(pow, Placeholder, 2), partial(partial(pow, Placeholder, 2), 3)())
h = [1, 5, 3]
heapq.heapify_max(h)
heapq.heappush_max(h, 9)
print(heapq.heappop_max(h), heapq.heappushpop_max(h, 2), heapq.heapreplace_max(h, 0), h)
print(math.fmax(1, math.nan), math.fmin(0.0, -0.0), math.fmax(-0.0, 0.0), math.isnormal(0))
print(math.issubnormal(1e-310), math.signbit(-0.0))
print(f"{1234.56789:,.6_f} {1234.56789:.,f} {1234.56789:._} {1e-05:.7_e}", list(map(pow, [1], [2], strict=True)))
print(int | None, typing.Optional[int], float.from_number(1))
print(sum([0.1, 0.2, 0.3, 1j, 0.1, 1e100j, 1j, -1e100j]))
print(sum(x for x in [1, 1e100j, 1j, -1e100j, 1.0]), sum([1j]), sum([], 1j))
for action in [
    lambda: {[]: 1},
    lambda: math.sqrt(-1),
    lambda: list(map(pow, [1], [], strict=True)),
    lambda: bool(NotImplemented),
]:
    try:
        action()
    except Exception as error:
        print(type(error).__name__, error)
