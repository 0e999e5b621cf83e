"""Iterators that live in registers. A `for` loop that is the only user of its iterator never makes the object."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce

from pinfold.infer import intervals, types
from pinfold.infer.types import Ty
from pinfold.ir.builder import WORDS, integer
from pinfold.ir.ops import Access, Block, Reg, Value
from pinfold.lower import integers, views
from pinfold.lower.context import Lowering
from pinfold.lower.conversions import convert
from pinfold.lower.operators import SIZED, wrapped_table
from pinfold.lower.values import CHAR, EXACT, INT, SMALL_RANGE, WORD, Parts, Val, Virtual, natural
from pinfold.values.word import NONE, UNIT


class Cursor(Virtual):
    def advance(self, code: Lowering, done: Block) -> Val | Parts:
        """Give the next item, or jump to `done`."""
        raise NotImplementedError

    def expected_count(self, code: Lowering) -> Value | None:
        """A guess at how many items are to come."""
        return None


def _continue_if(code: Lowering, condition: Value, done: Block) -> None:
    onward = code.builder.new_block()
    code.builder.branch(condition, onward, done)
    code.builder.block = onward


def _least(code: Lowering, left: Value, right: Value) -> Value:
    return code.builder.select(code.builder.primitive("slt", left, right), left, right)


def _counter(code: Lowering, start: Value) -> Reg:
    counter = code.builder.variable(start.kind)
    code.builder.assign(counter, start)
    return counter


@dataclass
class ObjectCursor(Cursor):
    """An iterator that does exist."""

    iterator: Val

    def advance(self, code: Lowering, done: Block) -> Val:
        if self.iterator.ty.class_name == "generator":
            return unless_ended(code, code.apply("generators.resume", self.iterator, integer(NONE, WORD)), done)
        return unless_ended(code, code.apply("iteration.next_item", self.iterator), done)


def unless_ended(code: Lowering, item: Val, done: Block) -> Val:
    _continue_if(code, code.builder.primitive("ne", item.value, integer(UNIT)), done)
    return item


class AnyCursor(Cursor):
    """Over a value of unknown class, which needs no iterator if it turns out to be a list or a tuple."""

    def __init__(self, code: Lowering, iterable: Val) -> None:
        self.source = code.apply("iteration.sequence_or_iterator", iterable)
        self.index = _counter(code, integer(0))

    def advance(self, code: Lowering, done: Block) -> Val:
        index = code.builder.snapshot(self.index)
        code.builder.assign(self.index, code.builder.primitive("add", index, integer(1)))
        return unless_ended(code, code.apply("iteration.item_at_or_next", self.source, index), done)


class SequenceCursor(Cursor):
    CLASSES = ("list", "tuple", "str", "bytes")

    def __init__(self, code: Lowering, source: Val, backwards: bool = False) -> None:
        self.name = str(source.ty.class_name)
        self.source = code.builder.snapshot(code.pointer(source))
        self.stride = integer(-1 if backwards else 1)
        self.index = _counter(
            code, code.builder.primitive("add", self._length(code), self.stride) if backwards else integer(0)
        )

    def expected_count(self, code: Lowering) -> Value:
        return self._length(code)

    def _length(self, code: Lowering) -> Value:
        return code.load_field(self.source, SIZED[self.name], "length")

    def advance(self, code: Lowering, done: Block) -> Val:
        builder = code.builder
        index = builder.snapshot(self.index)
        _continue_if(code, builder.primitive("ult", index, self._length(code)), done)
        builder.assign(self.index, builder.primitive("add", index, self.stride))
        if self.name == "str":
            return natural(builder.cast(code.call("strings.char_at", self.source, index), CHAR))
        if self.name == "bytes":
            data = builder.offset(self.source, code.offset_of("Bytes", "data"))
            return Val(builder.load(INT, data, index, Access(1, region="raw")), types.of_ints(0, 255))
        holder, struct, tail = self.source, "Tuple", "items"
        if self.name == "list":
            holder, struct, tail = code.load_field(self.source, "List", "items"), "Buffer", "words"
        items = builder.offset(holder, code.offset_of(struct, tail))
        return natural(builder.load(WORD, items, builder.primitive("mul", index, integer(8)), WORDS))


class ViewCursor(Cursor):
    def __init__(self, code: Lowering, source: Val, items: Ty) -> None:
        self.items = items
        self.source = code.frozen(Val(code.pointer(source), source.ty))
        self.length = code.apply("views.length", self.source).value
        self.stride = code.load_field(self.source.value, "View", "stride")
        self.address = _counter(code, code.load_field(self.source.value, "View", "data"))
        self.left = _counter(code, self.length)

    def expected_count(self, code: Lowering) -> Value:
        return self.length

    def advance(self, code: Lowering, done: Block) -> Val:
        builder = code.builder
        # This keeps the loan open, and notices if it has ended while a generator was suspended.
        code.apply("views.length", self.source)
        _continue_if(code, builder.primitive("ne", self.left, integer(0)), done)
        item = views.load(code, self.source, self.address, self.items)
        builder.assign(self.left, builder.primitive("sub", self.left, integer(1)))
        builder.assign(self.address, builder.offset(self.address, self.stride))
        return item


class TableCursor(Cursor):
    """Over a set, or over the `fields` of a dict's entries."""

    def __init__(self, code: Lowering, source: Val, fields: Sequence[str] = ("key",)) -> None:
        self.module = "dicts" if source.ty.class_name == "dict" else "sets"
        self.fields = fields
        self.source = code.builder.snapshot(code.pointer(source))
        self.length = code.load_field(self.source, SIZED[str(source.ty.class_name)], "length")
        self.position, self.taken = _counter(code, integer(0)), _counter(code, integer(0))

    def expected_count(self, code: Lowering) -> Value:
        return self.length

    def advance(self, code: Lowering, done: Block) -> Val | Parts:
        builder = code.builder
        code.call(f"{self.module}.check_unchanged", self.source, self.length)
        position = code.call(f"{self.module}.next_position", self.source, self.position)
        _continue_if(code, builder.primitive("sge", position, integer(0)), done)
        builder.assign(self.position, builder.primitive("add", position, integer(1)))
        if self.module == "sets":
            return natural(code.call("sets.key_at", self.source, position))
        code.call("dicts.check_not_surplus", self.source, self.taken)
        builder.assign(self.taken, builder.primitive("add", self.taken, integer(1)))
        entry = code.call("dicts.entry_at", self.source, position)
        parts = [natural(code.load_field(entry, "DictEntry", name)) for name in self.fields]
        return Parts(parts) if len(parts) > 1 else parts[0]


class RangeCursor(Cursor):
    def __init__(self, code: Lowering, start: Val, stop: Val, step: Val, items: Ty) -> None:
        """`items` is the type that was proved for what the loop receives."""
        reach = intervals.BINARY["add"](items.ints or types.ALL_INTS, integers.span(step))
        self.span = reach.hull(integers.span(start))
        is_raw = self.span.within(*SMALL_RANGE) and integers.span(step).within(*SMALL_RANGE)
        if is_raw and not integers.span(stop).within(*SMALL_RANGE):
            stop = Val(code.apply("ints.clamp", stop).value, types.of_ints(*SMALL_RANGE))
        kind = INT if is_raw else EXACT
        self.stop = code.frozen(Val(convert(code, stop, kind), stop.ty))
        self.step = code.frozen(Val(convert(code, step, kind), step.ty))
        self.current = _counter(code, convert(code, start, kind))

    def expected_count(self, code: Lowering) -> Value | None:
        counts_up = self.current.kind is INT and integers.span(self.step).constant == 1
        return code.builder.primitive("sub", self.stop.value, self.current) if counts_up else None

    def advance(self, code: Lowering, done: Block) -> Val:
        builder, direction = code.builder, integers.span(self.step)
        current = Val(builder.snapshot(self.current), Ty(0, self.span))
        if direction.low >= 0 or direction.high <= 0:
            more = integers.compare(code, "lt" if direction.low >= 0 else "gt", current, self.stop)
        else:
            more = code.apply("ranges.is_before", current, self.stop, self.step).value
        _continue_if(code, more, done)
        if current.kind is INT:
            builder.assign(self.current, builder.primitive("add", current.value, self.step.value))
        else:
            builder.assign(self.current, code.call("ints.add", current.value, self.step.value))
        return current


class EnumerateCursor(Cursor):
    def __init__(self, code: Lowering, inner: Cursor, start: Val) -> None:
        self.inner = inner
        self.count = _counter(code, convert(code, start, INT))

    def expected_count(self, code: Lowering) -> Value | None:
        return self.inner.expected_count(code)

    def advance(self, code: Lowering, done: Block) -> Parts:
        item = self.inner.advance(code, done)
        count = code.builder.snapshot(self.count)
        code.builder.assign(self.count, code.builder.primitive("add", count, integer(1)))
        return Parts([natural(count), item])


@dataclass
class ZipCursor(Cursor):
    inners: Sequence[Cursor]

    def expected_count(self, code: Lowering) -> Value | None:
        counts = [inner.expected_count(code) for inner in self.inners]
        return reduce(partial(_least, code), filter(None, counts)) if all(counts) else None

    def advance(self, code: Lowering, done: Block) -> Parts:
        return Parts([inner.advance(code, done) for inner in self.inners])


def cursor_over(code: Lowering, iterable: Val | Virtual) -> Cursor:
    if isinstance(iterable, Cursor):
        return iterable
    val = code.real(iterable)
    val = wrapped_table(code, val) or val
    name = val.ty.class_name
    if name in SequenceCursor.CLASSES:
        return SequenceCursor(code, val)
    if name == "view" and (items := views.item_type(val)):
        return ViewCursor(code, val, items)
    if name in ("dict", "set"):
        return TableCursor(code, val)
    if name == "range":
        bounds = [natural(code.load_field(code.pointer(val), "Range", end)) for end in ("start", "stop", "step")]
        return RangeCursor(code, bounds[0], bounds[1], bounds[2], types.INT)
    if val.ty.is_any or not {"list", "tuple"}.isdisjoint(val.ty.class_names()):
        return AnyCursor(code, val)
    return ObjectCursor(code.frozen(val) if name == "generator" else code.apply("iteration.iterate", val))
