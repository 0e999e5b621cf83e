"""Flat values are what `struct.pack("<…")` gives, whether the host or compiled code has written them."""

import math
import random
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
import pytest

import pinfold
from pinfold import Array, Byte, Fixed, MaxLen, Target
from pinfold.values import Arena, layout_of, read_scalar_le, write_scalar_le

TARGETS = [Target(word, floats) for word in (8, 16, 32, 64) for floats in (32, 64, None)]
COMPILED_TARGETS = [Target(8, None), Target(16, 32), Target(32, 64), Target(64, 32), Target(64, 64)]

PRELUDE = """
from enum import Enum, IntEnum
from typing import Annotated, NamedTuple
from pinfold import Array, Byte, Fixed, MaxLen, bounded
class Colour(Enum):
    RED = "r"
    BLUE = "b"
class Level(IntEnum):
    LOW = -3
    HIGH = 100
class Hit(NamedTuple):
    is_near: bool
    count: int
class Miss(NamedTuple):
    by: Byte
"""
DEFINED = {}
exec(PRELUDE, DEFINED)
Colour, Level, Hit, Miss = (DEFINED[name] for name in ("Colour", "Level", "Hit", "Miss"))


class Shape(NamedTuple):
    """A random type, with a model of its bytes that owes nothing to pinfold."""

    hint: str
    sample: Callable[[], tuple[Any, bytes]]
    rebuild: Callable[[str], str] = str  # an expression that makes a value anew from the parts of another


class Shapes:
    def __init__(self, target, seed):
        self.random, self.target = random.Random(seed), target
        self.word = {8: "b", 16: "h", 32: "i", 64: "q"}[target.word_bits]

    def integer(self):
        largest = 2 ** (self.target.word_bits - 1) - 1
        return self.random.choice([0, -1, largest, -largest - 1, self.random.randint(-largest, largest)])

    def real(self):
        number = self.random.choice([-0.0, math.inf, self.random.uniform(-1e6, 1e6)])
        return struct.unpack("f", struct.pack("f", number))[0] if self.target.float_bits == 32 else number

    def scalar(self, hint, code, draw, make=lambda number: number):
        return Shape(hint, lambda: (make(number := draw()), struct.pack(f"<{code}", number)))

    def leaf(self):
        choice = self.random.choice
        leaves = [
            self.scalar("bool", "?", lambda: choice([False, True])),
            self.scalar("Byte", "B", lambda: self.random.randrange(256), Byte),
            self.scalar("int", self.word, self.integer),
            self.scalar("Fixed[4]", self.word, self.integer, Fixed[4].from_raw),
            self.scalar("Colour", self.word, lambda: choice([0, 1]), list(Colour).__getitem__),
            self.scalar("Level", self.word, lambda: choice([-3, 100]), Level),
            Shape("(Hit | Miss)", self.outcome),
        ]
        if self.target.float_bits:
            leaves.append(self.scalar("float", {32: "f", 64: "d"}[self.target.float_bits], self.real))
        return choice(leaves)

    def outcome(self):
        if self.random.random() < 0.5:
            return (hit := Hit(True, self.integer())), struct.pack(f"<{self.word}?{self.word}", 0, *hit)
        return Miss(Byte(200)), struct.pack(f"<{self.word}B{self.target.word_bytes}x", 1, 200)

    def any(self, depth):
        return self.random.choice([self.tuple, self.array, self.list, self.option])(depth - 1) if depth else self.leaf()

    def tuple(self, depth):
        parts = [self.any(self.random.randint(0, depth)) for _ in range(self.random.randint(1, 4))]

        def sample():
            values, packed = zip(*(part.sample() for part in parts), strict=True)
            return values, b"".join(packed)

        def rebuild(source):
            return f"({''.join(part.rebuild(f'{source}[{place}]') + ', ' for place, part in enumerate(parts))})"

        return Shape(f"tuple[{', '.join(part.hint for part in parts)}]", sample, rebuild)

    def array(self, depth):
        item, count = self.any(depth), self.random.randint(1, 3)

        def sample():
            values, packed = zip(*(item.sample() for _ in range(count)), strict=True)
            return list(values), b"".join(packed)

        def rebuild(source):
            return f"[{', '.join(item.rebuild(f'{source}[{place}]') for place in range(count))}]"

        return Shape(f"Array[{item.hint}, {count}]", sample, rebuild)

    def list(self, depth):
        item, most = self.any(depth), self.random.randint(1, 4)
        size = 2 + most * len(item.sample()[1])

        def sample():
            items = [item.sample() for _ in range(self.random.randint(0, most))]
            packed = struct.pack("<H", len(items)) + b"".join(packed for _, packed in items)
            return [value for value, _ in items], packed.ljust(size, b"\0")

        def rebuild(source):
            return f"[{item.rebuild(f'x{depth}')} for x{depth} in {source}]"

        return Shape(f"Annotated[list[{item.hint}], MaxLen({most})]", sample, rebuild)

    def option(self, depth):
        inner = self.tuple(depth)

        def sample():
            value, packed = inner.sample()
            if self.random.random() < 0.3:
                return None, struct.pack(f"<{self.word}{len(packed)}x", 0)
            return value, struct.pack(f"<{self.word}", 1) + packed

        return Shape(f"({inner.hint} | None)", sample)


@pytest.mark.parametrize("target", TARGETS, ids=str)
def test_the_host_packs_as_struct_does(target):
    shapes, arena = Shapes(target, seed=1), Arena(1 << 16, target)
    for depth in [0, 1, 2, 3] * 25:
        shape = shapes.any(depth)
        hint = eval(shape.hint, DEFINED)
        value, packed = shape.sample()
        handle = arena.pack(value, hint)
        assert (handle.tobytes(), layout_of(hint, target).size) == (packed, len(packed)), shape.hint
        assert repr(handle.materialise()) == repr(arena.load(packed, hint).materialise()) == repr(value)
        arena.reset()


@pytest.mark.parametrize("target", COMPILED_TARGETS, ids=str)
def test_compiled_code_packs_as_struct_does(target):
    """Each function takes its argument apart and builds it again, in an arena that the last call left dirty."""
    generator = Shapes(target, seed=target.word_bits)
    shapes = [generator.tuple(depth) for depth in (0, 1, 1, 2, 2, 2)]
    functions = (
        f"@bounded\ndef f{place}(v: {shape.hint}) -> {shape.hint}: return {shape.rebuild('v')}\n"
        for place, shape in enumerate(shapes)
    )
    with pinfold.compile(PRELUDE + "".join(functions), target=target).start() as box:
        for place, shape in enumerate(shapes):
            copying, borrowing = box.function(f"f{place}"), box.function(f"f{place}", borrow=True)
            for value, packed in (shape.sample() for _ in range(30)):
                assert borrowing(value).tobytes() == packed, shape.hint
                assert repr(copying(value)) == repr(value)


@pytest.mark.parametrize(
    ("hint", "value", "packed"),
    [
        (float | int, np.int8(-1), b"\1\xff\0\0\0"),
        (tuple[int] | tuple[int, int], (5, 6), b"\1\5\6"),
        (Array[bool, 2] | Array[int, 2] | None, [5, 6], b"\2\5\6"),
        (Hit | Miss, {"by": 7}, b"\1\7\0"),
    ],
)
def test_a_union_takes_the_variant_that_has_the_values_shape(hint, value, packed):
    assert Arena(16, Target(8, 32)).pack(value, hint).tobytes() == packed


def test_many_records_are_packed_as_one_is():
    rows = [(Hit(n % 2 == 0, -n), [n, 0.5], n / 4) for n in range(9)]
    hint, arena = Array[tuple[Hit, Array[float, 2], Fixed[2]], 9], Arena(1000, Target(16, 32))
    expected = b"".join(struct.pack("<?h2fh", *hit, *pair, n) for n, (hit, pair, _) in enumerate(rows))
    assert arena.pack(rows, hint).tobytes() == expected
    with pytest.raises(OverflowError, match=r"value\[8\]\[0\].count: 32768"):
        arena.pack([*rows[:8], (Hit(True, 32768), [0, 0], 0)], hint)


def test_a_body_is_unpadded_and_in_order():
    layout = layout_of(tuple[bool, int, Byte])
    assert (layout.offsets, layout.size) == ((0, 1, 9), 10)


@pytest.mark.parametrize(("bits", "code"), [(8, "b"), (16, "h"), (32, "i"), (64, "q")])
def test_a_scalar_fits_its_width_or_is_refused(bits, code):
    target, buffer, least = Target(bits), bytearray(1 + bits // 8), -(2 ** (bits - 1))
    for number in (least, -least - 1):
        write_scalar_le(buffer, 1, int, number, target)
        assert (buffer, read_scalar_le(buffer, 1, int, target)) == (struct.pack(f"<x{code}", number), number)
    for number in (least - 1, -least):
        with pytest.raises(OverflowError, match=f"does not fit int at {bits} bits"):
            write_scalar_le(buffer, 1, int, number, target)
    assert buffer == struct.pack(f"<x{code}", -least - 1)
    with pytest.raises(IndexError):
        read_scalar_le(buffer, 2, int, target)


@pytest.mark.parametrize(
    ("hint", "packed", "problem"),
    [
        (bool, b"\2", "not a valid bool"),
        (Level, b"\0", "not a valid Level"),
        (Byte | None, b"\2\0", "not a valid discriminant"),
        (Annotated[list[Byte], MaxLen(1)], b"\2\0\0", "not a valid length"),
        (Hit, b"\1", "takes 2 bytes, not 1"),
    ],
)
def test_bytes_that_are_no_value_are_refused(hint, packed, problem):
    arena = Arena(16, Target(8))
    with pytest.raises(ValueError, match=problem):
        arena.load(packed, hint)
    assert arena.used == 0


@dataclass(frozen=True)
class Tag:
    text: Annotated[str, MaxLen(4)]
    hits: Array[Hit, 2]


def test_a_handle_views_its_parts_until_the_reset():
    arena, tag = Arena(64), Tag("né", [Hit(True, 1), Hit(False, -2)])
    handle = arena.pack(tag, Tag)
    used, inner, copy = arena.used, handle.hits[-1], handle.materialise()
    assert (handle.type_name, inner.type_name, inner.count, handle.text) == ("Tag", "Hit", -2, "né")
    assert (handle.contains_dynstr(), inner.contains_dynstr(), arena.used) == (True, False, used)
    assert handle.hits[1:] == [(False, -2)]
    arena.reset()
    for read in (handle.materialise, inner.tobytes, lambda: inner.count, lambda: len(inner)):
        with pytest.raises(pinfold.StaleError):
            read()
    assert (copy, arena.used) == (tag, 0)


def test_a_full_arena_still_works():
    arena = Arena(20, persistent=4)
    first = arena.pack(1, int)
    with pytest.raises(pinfold.ArenaFull):
        arena.pack("x", str)
    assert (first, arena.pack(2, int), arena.used) == (1, 2, 16)


BOUNDARY = """
@bounded
def largest_flat(v: tuple[int, Array[Byte, 65527]]): return v[0] + 1, v[1]
@bounded
def least_boxed(v: tuple[int, Array[Byte, 65528]]): return v[0] + 1, v[1]
@bounded
def nested(n: int):
    rows = [(True, n)] * 7282
    rows[-1] = (False, n + 1)
    return Byte(1), rows, rows == [(True, n)] * 7282
"""


@pytest.fixture(scope="module")
def at_the_boundary():
    with pinfold.compile(PRELUDE + BOUNDARY).start() as box:
        yield box


@pytest.mark.parametrize(("name", "size"), [("largest_flat", 65_535), ("least_boxed", 65_536)])
def test_a_body_is_boxed_past_65535_bytes(at_the_boundary, name, size):
    data = random.Random(size).randbytes(size - 8)
    value = -7, [Byte(number) for number in data]
    ours = Arena(1 << 20).pack(value, tuple[int, Array[Byte, len(data)]])
    theirs = at_the_boundary.function(name, borrow=True)((-8, data))
    for handle in (ours, theirs):
        assert handle.is_flat == (size == 65_535)
        assert (handle[0], handle[1][-1], handle[1].tobytes(), handle.materialise()) == (-7, data[-1], data, value)
        if handle.is_flat:
            assert handle.tobytes() == struct.pack(f"<q{len(data)}s", -7, data)
        else:
            with pytest.raises(TypeError, match="boxed"):
                handle.tobytes()


def test_what_holds_a_boxed_body_is_boxed(at_the_boundary):
    handle = at_the_boundary.function("nested", borrow=True)(5)
    assert (handle.is_flat, handle[1].is_flat, handle[1][-1].tobytes()) == (False, False, struct.pack("<?q", False, 6))
    assert (
        handle.materialise() == at_the_boundary.function("nested")(5) == (1, [(True, 5)] * 7281 + [(False, 6)], False)
    )
    assert at_the_boundary.program.bounds("nested").arena_bytes >= at_the_boundary.usage.arena_bytes >= 7282 * 16
