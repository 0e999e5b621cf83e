"""Work or memory that hides in one operation."""

import array
import collections
import copy
import decimal
import itertools
import json
import math
import random
import re
import statistics
import sys

HUGE, WRAPS = 10**11, 2**61


def powers():
    "timeout memory"
    yield lambda: 10**HUGE
    yield lambda: pow(3, 1 << 200_000, (1 << 200_001) - 1)
    yield lambda: round(1, -HUGE) + 10**HUGE
    yield lambda: math.factorial(10**8)
    yield lambda: math.comb(10**8, 10**7)
    yield lambda: math.isqrt((1 << 30_000_000) - 1)
    yield lambda: math.gcd(3**300_000 << 8_000_000, (1 << 8_000_000) - 1) * 10**HUGE
    yield lambda: (1 << 60_000_000) // ((1 << 30_000_000) - 1)


def sizes():
    "memory MemoryError OverflowError"
    for n in HUGE, WRAPS, 2**63 - 1:
        yield lambda n=n: 1 << n
        yield lambda n=n: "ab" * n
        yield lambda n=n: "😀" * n
        yield lambda n=n: [1, 2, 3, 4, 5, 6, 7, 8] * n
        yield lambda n=n: bytearray(b"abcdefgh") * n
        yield lambda n=n: array.array("d", [1]) * n
        yield lambda n=n: collections.deque("abcdefgh") * n
        yield lambda n=n: bytes(n)
        yield lambda n=n: (1).to_bytes(n)
        yield lambda n=n: random.getrandbits(n)
        yield lambda n=n: "a".center(n)
        yield lambda n=n: "\t\t\t\t\t\t\t\t".expandtabs(n)
        yield lambda n=n: itertools.product("ab", repeat=n)
        yield lambda n=n: itertools.combinations_with_replacement("a", n).__next__()


def products_of_sizes():
    "memory"
    text = "a" * 100_000
    yield lambda: text.replace("a", text)
    yield lambda: text.join(text)
    yield lambda: text.translate({97: text})
    yield lambda: text.encode().replace(b"a", text.encode())
    yield lambda: re.sub("a", lambda found: text, text)
    yield lambda: repr([text] * 100_000)
    yield lambda: json.dumps([[1]], indent=10**9)


def format_widths():
    "memory ValueError OverflowError"
    for n in 2 * 10**9, WRAPS:
        yield lambda n=n: f"{1:>{n}}"
        yield lambda n=n: f"{1:0{n},}"
        yield lambda n=n: f"{0.5:.{n}f}"
        yield lambda n=n: "%*d" % (n, 1)
        yield lambda n=n: "%.*f" % (n, 0.5)
        yield lambda n=n: format(decimal.Decimal(1), f".{n}f")


def digits():
    "timeout ValueError"
    yield lambda: str(1 << 10_000_000)
    yield lambda: int("9" * 3_000_000)
    sys.set_int_max_str_digits(0)
    yield lambda: str(1 << 30_000_000)
    yield lambda: int("9" * 5_000_000)


def decimals():
    "timeout memory"
    decimal.getcontext().prec = decimal.getcontext().Emax = 10**15
    one = decimal.Decimal(1)
    yield lambda: one / 3
    yield lambda: (one + 1).sqrt()
    yield lambda: (one + 1).ln()
    yield lambda: (one + 1) ** HUGE
    yield lambda: one + decimal.Decimal("1e99999999999")
    yield lambda: int(decimal.Decimal("1e99999999999"))
    yield lambda: statistics.mean([one, decimal.Decimal("1e99999999999")])


def searches():
    "timeout done"
    text = "a" * 2_000_000
    yield lambda: text.find("a" * 999_999 + "b" + "a" * 9)
    yield lambda: text.rfind("b" + "a" * 999_999)
    yield lambda: text.strip("b" * 999_999 + "a")
    yield lambda: text.encode().rfind(b"a" * 999 + b"b" + b"a" * 999_999)
    yield lambda: text[1:] + "b" in [text] * 500_000
    yield lambda: sorted([text, text[1:] + "a"] * 200_000)
    yield lambda: 0.5 in range(WRAPS)


def on_the_way_back(work, depth=900):
    if depth:
        on_the_way_back(work, depth - 1)
    return work(), work(), work(), work()


def compared_on_the_way_back(left, right, depth=900):
    return depth == 0 or compared_on_the_way_back(left, right, depth - 1) and left == right == left == right == left


def work_that_costs_no_fuel():
    "timeout"
    for make in lambda: "a" * 5_000_000, lambda: (1 << 40_000_000) - 1:
        left, right = make(), make()
        yield lambda left=left, right=right: compared_on_the_way_back(left, right)
        yield lambda left=left, right=right: [left] * 9999 == [right] * 9999


def long_lists_of_classes():
    "timeout"
    wanted = (KeyError,) * 2_000_000

    def catch():
        try:
            raise ValueError
        except wanted:
            pass
        except ValueError:
            pass

    yield lambda: on_the_way_back(lambda: isinstance(1, wanted))
    yield lambda: isinstance(1, classes(str))
    yield lambda: on_the_way_back(catch)


def regular_expressions():
    "timeout memory done"
    yield lambda: re.match(r"(a+)+$", "a" * 60 + "b")
    yield lambda: re.match(r"(a|aa)*\1c", "a" * 90)
    yield lambda: re.search(r"a*b", "a" * 2_000_000)
    yield lambda: re.match(r"((a{1000}){1000}){1000}", "a" * 999_999)
    yield lambda: re.match(r"(?:a?){4000000000}", "")
    yield lambda: re.compile("(?i)" + "[\0-\U0010ffff]" * 9999).match("é" * 9999)


def colliding_hashes():
    "timeout"
    yield lambda: {n * (2**61 - 1) for n in range(100_000)}
    yield lambda: {n * (2**61 - 1): 0 for n in range(100_000)}


def shared_parts():
    "timeout memory"
    left = right = (0,)
    for _ in range(80):
        left, right = (left, left), (right, right)
    yield lambda: left == right
    yield lambda: left < right
    yield lambda: {left}
    yield lambda: repr(left)
    yield lambda: json.dumps(left)
    yield lambda: isinstance(1, copy.deepcopy(classes(str)))
    pair = collections.namedtuple("Pair", "left right")
    yield lambda: hash(chain_of(lambda inner: pair(inner, inner), 0, 80))


def chain_of(wrap, value, length=20_000):
    for _ in range(length):
        value = wrap(value)
    return value


def for_ever(work, *args):
    while True:
        work(*args)


def long_chains():
    "timeout stack"
    sys.setrecursionlimit(10**6)
    method = chain_of(lambda inner: classmethod(inner).__get__(1), len)
    yield lambda: for_ever(hash, method)
    yield lambda: for_ever(hasattr, method, "missing")
    yield lambda: for_ever(getattr, chain_of(staticmethod, len), "__name__")
    yield lambda: for_ever(chain_of(lambda inner: property(inner.__get__), property(id), 5000).__get__, 1)
    yield lambda: for_ever(next, chain_of(itertools.chain, itertools.repeat(1)))


def classes(innermost):
    for _ in range(80):
        innermost = (innermost, innermost)
    return innermost


def endless_iterators():
    "timeout memory"
    yield lambda: max(itertools.count())
    yield lambda: next(filter(None, itertools.repeat(0)))
    yield lambda: next(itertools.chain.from_iterable(itertools.repeat(())))
    yield lambda: next(itertools.islice(itertools.cycle("a"), WRAPS, None))
    yield lambda: collections.deque(iter(int, 1), 0)
    yield lambda: set(itertools.repeat(1))
    yield lambda: math.fsum(itertools.repeat(0.5))
    yield lambda: all(itertools.permutations(range(99)))
