"""`operator`."""

import builtins
from typing import Any


def lt(a: Any, b: Any, /) -> Any:
    return a < b


def le(a: Any, b: Any, /) -> Any:
    return a <= b


def eq(a: Any, b: Any, /) -> Any:
    return a == b


def ne(a: Any, b: Any, /) -> Any:
    return a != b


def ge(a: Any, b: Any, /) -> Any:
    return a >= b


def gt(a: Any, b: Any, /) -> Any:
    return a > b


def is_(a: Any, b: Any, /) -> Any:
    return a is b


def is_not(a: Any, b: Any, /) -> Any:
    return a is not b


def is_none(a: Any, /) -> Any:
    return a is None


def is_not_none(a: Any, /) -> Any:
    return a is not None


def call(obj: Any, /, *args: Any, **kwargs: Any) -> Any:
    return obj(*args, **kwargs)


def add(a: Any, b: Any, /) -> Any:
    return a + b


def sub(a: Any, b: Any, /) -> Any:
    return a - b


def mul(a: Any, b: Any, /) -> Any:
    return a * b


def truediv(a: Any, b: Any, /) -> Any:
    return a / b


def floordiv(a: Any, b: Any, /) -> Any:
    return a // b


def mod(a: Any, b: Any, /) -> Any:
    return a % b


def pow(a: Any, b: Any, /) -> Any:
    return a**b


def lshift(a: Any, b: Any, /) -> Any:
    return a << b


def rshift(a: Any, b: Any, /) -> Any:
    return a >> b


def and_(a: Any, b: Any, /) -> Any:
    return a & b


def or_(a: Any, b: Any, /) -> Any:
    return a | b


def xor(a: Any, b: Any, /) -> Any:
    return a ^ b


def matmul(a: Any, b: Any, /) -> Any:
    return a @ b


def iadd(a: Any, b: Any, /) -> Any:
    a += b
    return a


def isub(a: Any, b: Any, /) -> Any:
    a -= b
    return a


def imul(a: Any, b: Any, /) -> Any:
    a *= b
    return a


def itruediv(a: Any, b: Any, /) -> Any:
    a /= b
    return a


def ifloordiv(a: Any, b: Any, /) -> Any:
    a //= b
    return a


def imod(a: Any, b: Any, /) -> Any:
    a %= b
    return a


def ipow(a: Any, b: Any, /) -> Any:
    a **= b
    return a


def ilshift(a: Any, b: Any, /) -> Any:
    a <<= b
    return a


def irshift(a: Any, b: Any, /) -> Any:
    a >>= b
    return a


def iand(a: Any, b: Any, /) -> Any:
    a &= b
    return a


def ior(a: Any, b: Any, /) -> Any:
    a |= b
    return a


def ixor(a: Any, b: Any, /) -> Any:
    a ^= b
    return a


def imatmul(a: Any, b: Any, /) -> Any:
    a @= b
    return a


def neg(a: Any, /) -> Any:
    return -a


def pos(a: Any, /) -> Any:
    return +a


def invert(a: Any, /) -> Any:
    return ~a


def not_(a: Any, /) -> Any:
    return not a


def truth(a: Any, /) -> Any:
    return bool(a)


def abs(a: Any, /) -> Any:
    return builtins.abs(a)


def index(a: Any, /) -> Any:
    return range(a).stop


def concat(a: Any, b: Any, /) -> Any:
    if not hasattr(a, "__getitem__"):
        raise TypeError(f"{type(a).__name__!r} object can't be concatenated")
    return a + b


def iconcat(a: Any, b: Any, /) -> Any:
    return iadd(a, b) if hasattr(a, "__getitem__") else concat(a, b)


def indexOf(a: Any, b: Any, /) -> Any:
    for place, item in enumerate(a):
        if item is b or item == b:
            return place
    raise ValueError("sequence.index(x): x not in sequence")


def contains(a: Any, b: Any, /) -> Any:
    return b in a


def countOf(a: Any, b: Any, /) -> Any:
    return sum(1 for item in a if item is b or item == b)


def getitem(a: Any, b: Any, /) -> Any:
    return a[b]


def setitem(a: Any, b: Any, c: Any, /) -> Any:
    a[b] = c


def delitem(a: Any, b: Any, /) -> Any:
    del a[b]


inv = invert


def length_hint(obj: Any, default: int = 0, /) -> Any:
    if hasattr(type(obj), "__len__"):
        return len(obj)
    hint = obj.__length_hint__() if hasattr(obj, "__length_hint__") else NotImplemented
    return default if hint is NotImplemented else hint


def itemgetter(item: Any, /, *items: Any) -> Any:
    if not items:
        return lambda obj: obj[item]
    if len(items) == 1:
        second = items[0]
        return lambda obj: (obj[item], obj[second])
    keys = (item, *items)
    return lambda obj: tuple([obj[key] for key in keys])


def attrgetter(attr: Any, /, *attrs: Any) -> Any:
    if attrs:
        getters = [attrgetter(name) for name in (attr, *attrs)]
        return lambda obj: tuple([get(obj) for get in getters])
    if not isinstance(attr, str):
        raise TypeError("attribute name must be a string")
    if "." not in attr:
        return lambda obj: getattr(obj, attr)
    path, _, name = attr.rpartition(".")
    get_owner = attrgetter(path)
    return lambda obj: getattr(get_owner(obj), name)


def methodcaller(name: str, /, *args: Any, **kwargs: Any) -> Any:
    return lambda obj: getattr(obj, name)(*args, **kwargs)
