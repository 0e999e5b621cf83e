"""Deep data and long chains. These run on a thread with a small stack, and with the depth count lifted."""

import collections
import copy
import dataclasses
import datetime
import decimal
import functools
import itertools
import json
import re
import sys

sys.setrecursionlimit(10**9)


@dataclasses.dataclass(frozen=True)
class Link:
    inner: object


def nested(wrap, value=0):
    for _ in range(10_000):
        value = wrap(value)
    return value


def operations_on_deep_data():
    "stack done"
    for wrap in (
        lambda inner: [inner],
        lambda inner: (inner,),
        lambda inner: {"a": inner},
        lambda inner: frozenset([inner]),
        lambda inner: collections.deque([inner]),
        lambda inner: {0: inner}.values(),
        slice,
        ValueError,
        Link,
    ):
        yield lambda wrap=wrap: repr(nested(wrap))
        yield lambda wrap=wrap: nested(wrap) == nested(wrap)
    yield lambda: nested(lambda inner: [inner]) < nested(lambda inner: [inner], 1)
    yield lambda: hash(nested(lambda inner: (inner,)))
    yield lambda: hash(nested(slice))
    yield lambda: hash(nested(collections.namedtuple("Named", "inner")))
    yield lambda: str(nested(KeyError))
    yield lambda: isinstance(1, nested(lambda inner: (inner,), int))
    yield lambda: repr(nested(lambda inner: list[inner], int))
    yield lambda: json.dumps(nested(lambda inner: [inner]))
    yield lambda: json.loads("[" * 10_000 + "]" * 10_000)
    yield lambda: copy.deepcopy(nested(lambda inner: [inner]))
    yield lambda: dataclasses.asdict(nested(Link))


def chains_of_iterators():
    "stack done"
    for wrap in (
        lambda inner: map(id, inner),
        lambda inner: filter(None, inner),
        lambda inner: (item for item in inner),
        lambda inner: itertools.islice(inner, 9),
        lambda inner: iter(inner.__next__, None),
        lambda inner: itertools.accumulate(inner),
        lambda inner: itertools.starmap(id, zip(inner)),
        zip,
        enumerate,
        itertools.chain,
        itertools.cycle,
        itertools.groupby,
        itertools.zip_longest,
        delegate,
    ):
        yield lambda wrap=wrap: next(nested(wrap, itertools.count(1)))


def delegate(inner):
    yield from inner


def chains_of_callables():
    "stack done"
    yield lambda: nested(lambda inner: inner.__call__, int)()
    yield lambda: nested(staticmethod, int)()
    yield lambda: nested(functools.partial, int)()
    yield lambda: Itself()()
    yield lambda: Itself().missing
    yield lambda: len(Itself())
    for wrap in staticmethod, classmethod, property, bound:
        yield lambda wrap=wrap: nested(wrap, len).__name__
    yield lambda: hash(nested(bound, len))
    yield lambda: nested(lambda inner: property(inner.__get__), property(id)).__get__(1)
    yield lambda: type("Missing", (dict,), {"__missing__": dict.__getitem__})()[0]


def bound(function):
    return classmethod(function).__get__(1)


class Itself:
    def __getattr__(self, name):
        return getattr(self, name)

    def __len__(self):
        return len(self)


Itself.__call__ = Itself()


def what_the_host_is_asked_to_read():
    "stack done RecursionError error ValueError"
    yield lambda: re.compile("(" * 400 + ")" * 400)
    yield lambda: re.compile("(?:" * 5000 + ")" * 5000)
    yield lambda: fail(nested(lambda inner: [inner]))
    yield lambda: fail_from(nested(caused_by, None))


def fail(value):
    raise ValueError(value)


def caused_by(earlier):
    error = ValueError()
    error.__cause__ = earlier
    return error


def fail_from(cause):
    raise ValueError from cause


def native_methods_as_their_own_hooks():
    "stack"

    class Number(decimal.Decimal):
        _hash_ = decimal.Decimal.__hash__
        _quantize_ = decimal.Decimal.quantize

    class Day(datetime.date):
        _day_number = datetime.date.__hash__

    yield lambda: hash(Number(1))
    yield lambda: Number(1).quantize(1)
    yield lambda: hash(Day(2024, 1, 1))
