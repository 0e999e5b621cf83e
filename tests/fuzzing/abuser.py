"""A script that calls anything with anything. `calls.py` appends `FUNCTIONS`, and provides `ATTRIBUTES`."""

import array
import collections
import dataclasses
import datetime
import decimal
import enum
import functools
import itertools
import random
import re
import sys

pool = []
dice = []


def pick(choices):
    dice[0] = (dice[0] * 1103515245 + 12345) % 2**31
    return choices[(dice[0] >> 8) % len(choices)]


def meddle():
    """Change the containers that the builtin which has called back may be working on."""
    for victim in pool:
        if isinstance(victim, (list, dict, set, bytearray, array.array, collections.deque)):
            action = pick(range(4))
            if action == 0:
                victim.clear()
            elif action == 1 and isinstance(victim, (dict, set)):
                victim.update(dict.fromkeys(range(pick([3, 40]))))
            elif action == 1:
                victim.extend(range(pick([3, 40])))
    if pick(range(12)) == 0:
        raise KeyError


def meddling(result):
    def method(self, *args):
        meddle()
        return pick(pool) if pick(range(10)) == 0 else result()

    return method


class Meddler:
    __eq__ = __lt__ = __gt__ = __bool__ = __contains__ = meddling(lambda: pick([True, False]))
    __hash__ = __index__ = __len__ = __call__ = __add__ = __radd__ = __mul__ = meddling(lambda: pick([0, 1, 2, 30]))
    __repr__ = __format__ = meddling(lambda: "meddler")
    __float__ = meddling(lambda: 0.5)
    __getitem__ = meddling(lambda: [1, "a"][pick(range(3))])
    keys = meddling(lambda: ["a", 1])

    def __iter__(self):
        for _ in range(3):
            meddle()
            yield pick([1, "a", (1, 2), self])


@dataclasses.dataclass(order=True)
class Record:
    x: object
    y: object = 0


class Colour(enum.IntFlag):
    RED = 1
    BLUE = 2


def subclass(base):
    class Derived(base):
        pass

    return Derived


def cycle():
    items = [1]
    items += items, {"a": items}
    return items


def echo(value):
    while True:
        value = yield value


INTS = [0, 1, 2, 3, -1, -2, 7, 36, 255, 256, 1000, 0xD800, 0x110000, 2**31, 2**32, 2**47, -(2**47) - 1, 2**61, 2**62]
INTS += [2**63 - 1, -(2**63), 2**63, 2**64, -(10**30), 3**500]
FLOATS = [0.0, -0.0, 0.5, -2.5, 1e308, 5e-324, 1e22, float("inf"), float("nan")]
TEXTS = [
    "",
    "a",
    "ab",
    "a b\tc\n",
    "é",
    "😀a",
    "\ud800",
    "\0",
    "12",
    "-1.5e3",
    "ßİ",
    "ab" * 40,
    "utf-8",
    "big",
    "d",
    "x",
]
TEXTS += ["%s %*d", "%(a)r%c", "{0!r:{1}}{a.x}", "0>9,.3f", r"(a*)+\1|(?P<n>b)", r"\g<1>", '{"a": [1, 2.5]}', "%Y-%j"]
MAKERS = [
    *[lambda: pick(INTS)] * 5,
    *[lambda: pick(range(-3, 9))] * 5,
    *[lambda: pick(TEXTS)] * 5,
    *[Meddler] * 4,
    *[lambda: [pick(pool) for _ in range(pick([0, 1, 2, 9]))]] * 2,
    lambda: pick(FLOATS),
    lambda: pick([None, True, False, ..., NotImplemented, 1j]),
    lambda: pick(TEXTS).encode("utf-8", "surrogatepass"),
    lambda: bytearray(range(pick([0, 3, 70]))),
    lambda: array.array(pick("bHqf"), range(pick([0, 3, 70]))),
    lambda: list(range(pick([0, 3, 70]))),
    lambda: [Meddler() for _ in range(pick([2, 70]))],
    lambda: (pick(pool), pick(pool)),
    lambda: dict.fromkeys(range(pick([0, 3, 70])), pick(pool)),
    lambda: {Meddler(): 1, Meddler(): Meddler(), "a": 2},
    lambda: {Meddler(), Meddler(), 1},
    lambda: pick([set, frozenset])(range(pick([0, 3, 70]))),
    lambda: collections.deque([1, Meddler(), "a"], pick([None, 2])),
    lambda: pick([collections.OrderedDict, collections.Counter])(a=1, b=2),
    lambda: collections.defaultdict(Meddler()),
    lambda: collections.namedtuple("Pair", "x y")(1, pick(pool)),
    lambda: range(pick(INTS), pick(INTS), pick([1, -1, 2**62])),
    lambda: slice(pick(pool), pick(INTS), pick([None, -1, 2, -(2**63)])),
    lambda: pick([iter, reversed, enumerate, echo, itertools.cycle])(pick(pool)),
    lambda: itertools.count(pick(INTS)),
    lambda: subclass(pick([int, str, list, dict, tuple, set, float, bytes, bytearray, OSError, collections.deque]))(),
    lambda: subclass(type(pick(pool))),
    lambda: pick([ValueError, StopIteration, OSError, KeyError])(pick(pool)),
    lambda: UnicodeDecodeError("utf-8", b"ab", pick(INTS), 1, "no"),
    lambda: Record(pick(pool)),
    lambda: Colour.RED,
    lambda: decimal.Decimal(pick(["1.50", "-0", "NaN", "9e999999", "1e-20"])),
    lambda: pick([datetime.datetime(2020, 2, 29), datetime.timedelta(1), datetime.UTC, decimal.getcontext()]),
    lambda: re.compile(pick(TEXTS)),
    lambda: re.search("(a)(x)?", "bab"),
    lambda: functools.lru_cache(2)(Meddler()),
    lambda: functools.partial(pick(FUNCTIONS)[1], pick(pool)),
    lambda: pick([random.Random(1), sys.stdin, sys.stdout, property(Meddler()), list[int], int | None, cycle()]),
    lambda: pick(FUNCTIONS)[1],
    lambda: type(pick(pool)),
    lambda: pick(VIEWS),
]
VIEWS = []


def operand():
    value = pick(pool) if pick(range(3)) == 0 else pick(MAKERS)()
    pool.append(value)
    return value


def step():
    action, receiver = pick(range(10)), operand()
    name = pick(ATTRIBUTES.get(type(receiver).__name__ if pick(range(9)) else "", ATTRIBUTES[""]))
    args = [operand() for _ in range(pick([0, 1, 1, 1, 2, 2, 3, 4]))]
    keywords = {pick(ATTRIBUTES["keywords"]): operand()} if pick(range(8)) == 0 else {}
    if action < 4:
        name, function = pick(FUNCTIONS)
        args.insert(0, receiver)
    elif action == 4:
        name, function, args = f"setattr {name}", setattr, [receiver, name, operand()]
    else:
        name, function = f"{type(receiver).__name__}.{name}", getattr(receiver, name)
    print(name, [arg if isinstance(arg, (int, float, str)) else type(arg) for arg in args], *keywords, flush=True)
    return function(*args, **keywords) if callable(function) else function


def play(seed, steps, *views):
    dice[:], pool[:], VIEWS[:] = [seed], [1, "a"], views
    for _ in range(steps):
        try:
            pool.append(result := step())
            if pick(range(3)) == 0:
                pool.append(pick([repr, hash, next, len, lambda it: list(itertools.islice(it, 9))])(result))
        except BaseException as error:
            pool.append(error)
        del pool[:-12]
    return pick(pool)
