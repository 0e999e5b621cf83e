import collections
import copy
import dataclasses
import json
import math
from collections.abc import Mapping
from datetime import date
from functools import partialmethod, singledispatch, singledispatchmethod


@dataclasses.dataclass
class D:
    a: int
    b: list[str] | None = None


class Base:
    def __init_subclass__(cls, tag="x", **kw):
        super().__init_subclass__(**kw)
        cls.tag = tag

    def __init__(s):
        s.z = 1


class Kid(Base, tag="k"):
    def __init__(s, **kw):
        s.a = 2
        super().__init__()
        s.__dict__.update(kw)


@singledispatch
def show(x):
    return "obj"


@show.register
def _(x: int | float):
    return "num"


@show.register(list)
@show.register(tuple)
def _(x):
    return "seq"


@show.register
def _(x: Mapping):
    return "map"


@show.register
def _(x: None):
    return "none"


class N:
    @singledispatchmethod
    def neg(s, a):
        raise NotImplementedError("no")

    @neg.register
    def _(s, a: int):
        return -a

    def set(s, a, b):
        return (a, b)

    one = partialmethod(set, 1)


print([show(x) for x in (1, 1.5, True, [], (), {}, None, "a")], N().neg(1), N().one(2), show.__name__)
k = Kid(q=1)
vars(k)["w"] = 4
print(vars(k), k.w, k.q, Kid.tag, vars(D(1)), k.__dict__ is vars(k))
print(D.__doc__, collections.namedtuple("P", "x y").__doc__, copy.replace(D(1), a=2))
print(copy.replace(date(2020, 1, 1), day=3))
m = json
print(m.dumps([1]), m is json, m.__name__)
print([getattr(math, name, None) is None for name in ("sqrt", "root")])
