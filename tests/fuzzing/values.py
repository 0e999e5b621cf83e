"""Host values of every supported type, with sharing and cycles, which must come back from a script as they went in."""

import dataclasses
import datetime
import decimal
import struct
from collections import namedtuple
from functools import cache

import pinfold

Pair = namedtuple("Pair", "left right")
SOURCE = "def same(value):\n    return echo(value)\ndef fail(value):\n    raise ValueError(value)"


@dataclasses.dataclass
class Box:
    content: object


@dataclasses.dataclass(frozen=True)
class Key:
    content: object


def number(rng):
    return rng.choice([1, -1]) * (1 << rng.choice([0, 8, 30, 47, 53, 60, 62, 63, 64, 200])) + rng.randint(-2, 2)


def text(rng):
    top = rng.choice([128, 256, 0xE000, 0x110000])
    return "".join(chr(rng.randrange(top)) for _ in range(rng.choice([0, 1, 2, 8, 33, 100])))


def double(rng):
    """Any bits at all, and often those of a NaN that looks like a tagged word."""
    return struct.unpack("d", rng.randbytes(6) + rng.choice([b"\xf8\xff", b"\xff\xff", rng.randbytes(2)]))[0]


def zone(rng):
    return rng.choice([None, datetime.UTC, datetime.timezone(datetime.timedelta(minutes=rng.randint(-999, 999)), "Z")])


ATOMS = [
    number,
    text,
    double,
    lambda rng: rng.choice([None, True, False, 0, "", (), -0.0]),
    lambda rng: rng.randbytes(rng.choice([0, 1, 9, 70])),
    lambda rng: complex(double(rng), 1),
    lambda rng: decimal.Decimal(rng.choice(["NaN", "-Inf", "-0", f"{number(rng)}e{rng.randint(-99, 99)}"])),
    lambda rng: datetime.date.fromordinal(rng.randint(1, 3_000_000)),
    lambda rng: datetime.datetime(rng.randint(2, 9998), 2, 28, 23, 59, 1, rng.randrange(10**6), zone(rng), fold=1),
    lambda rng: datetime.timedelta(rng.randint(-999, 999), 5, 7),
    lambda rng: object(),
]


def key(rng, depth=0):
    """It holds no NaN: as keys, two of those differ only by identity, which numbers do not keep."""
    if depth > 3 or rng.random() < 0.7:
        atom = rng.choice(ATOMS)(rng)
        return atom if atom == atom else 0.5
    parts = key(rng, depth + 1), key(rng, depth + 1)
    return rng.choice([parts, frozenset(parts), Pair(*parts), Key(parts)])


def value(rng):
    made = [rng.choice(ATOMS)(rng), double(rng)]
    for _ in range(rng.randrange(20)):
        items = [rng.choice(made) if rng.random() < 0.5 else key(rng) for _ in range(rng.choice([0, 1, 2, 3, 10]))]
        keys = [key(rng) for _ in items]
        made.append(rng.choice([items, tuple(items), dict(zip(keys, items, strict=True)), set(keys), Box(items)]))
        if type(earlier := rng.choice(made)) is list:
            earlier.append(made[-1])
    return made


def assert_same(original, copy, twins):
    """`twins` pairs the mutable objects that have been met, since a copy must share just what its original does."""
    assert type(original) is type(copy), (original, copy)
    if isinstance(original, list | dict | set | Box):
        if id(original) in twins:
            assert twins[id(original)] is copy
            return
        twins[id(original)] = copy
    match original:
        case set() | frozenset():
            assert original == copy
        case list() | tuple() | dict() | Box() | Key():
            for ours, theirs in zip(parts_of(original), parts_of(copy), strict=True):
                assert_same(ours, theirs, twins)
        case _:
            assert repr(original) == repr(copy)


def parts_of(composite):
    if isinstance(composite, dict):
        return [*composite, *composite.values()]
    return composite if isinstance(composite, list | tuple) else [composite.content]


@cache
def instance(is_stressed, isolation="inline"):
    program = pinfold.compile(SOURCE, host={"echo": lambda value: value})
    return program.start(gc_stress=is_stressed, isolation=isolation)


def round_trip(rng):
    box, original = instance(rng.random() < 0.05, rng.choice(["inline", "process"])), value(rng)
    assert_same(original, box.function("same")(original), {})
