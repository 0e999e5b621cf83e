"""Reading and writing flat bodies."""

import struct
from collections.abc import Callable
from dataclasses import replace

from pinfold.bounds import loops, types, values
from pinfold.bounds.body import Body
from pinfold.bounds.refusals import UNBOUNDED_SIZE
from pinfold.bounds.values import Val
from pinfold.infer.types import Interval
from pinfold.ir.builder import ADDRESS, INT, int_bytes, integer
from pinfold.ir.ops import Access, Const, Value
from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout
from pinfold.values.flat.ports import SLOT

_REGION = "raw/flat"
_BYTES_PER_FUEL = 32
_LARGEST_BODY = 1 << 30
_LONGEST_WRITTEN_OUT = 8  # A longer display of constants is copied from read-only data.


def spend_on(body: Body, size: int) -> None:
    """Work on memory is charged for the most that it could be, so fuel depends on the path taken alone."""
    body.spend(size // _BYTES_PER_FUEL)


def allocate(body: Body, size: int) -> Value:
    if size > _LARGEST_BODY:
        body.refuse("this value could take over 1 GiB", "make it smaller", UNBOUNDED_SIZE)
    return body.call("arenas.allocate", body.arena, integer(size))


def clear(body: Body, address: Value, size: int) -> None:
    spend_on(body, size)
    body.builder.effect("fill_bytes", (address, integer(0), integer(size)))


def move(body: Body, target: Value, source: Value, most: int, size: Value | None = None) -> None:
    spend_on(body, most)
    body.builder.effect("move_bytes", (target, source, size or integer(most)))


def load(body: Body, ty: Layout, address: Value, offset: Value | int = 0) -> Val:
    """For a composite, this is a view."""
    builder = body.builder
    if isinstance(ty, flat.Composite):
        return Val(ty, builder.offset(address, offset))
    if not ty.size:
        return Val(ty)
    access = Access(ty.size, ty not in (flat.BOOL, flat.BYTE), _REGION)
    if ty == flat.Float(4):
        return Val(ty, body.compute("from_single", builder.load(INT, address, offset, access)))
    return Val(ty, builder.load(types.kind_of(ty), address, offset, access))


def store(body: Body, val: Val, address: Value, offset: Value | int = 0) -> None:
    """Every byte of the value's body is written."""
    ty = val.ty
    if val.parts is not None:
        _store_display(body, val, body.builder.offset(address, offset))
    elif isinstance(ty, flat.Composite):
        move(body, body.builder.offset(address, offset), val.value, ty.size)
    elif ty.size:
        value = body.compute("to_single", val.value) if ty == flat.Float(4) else val.value
        body.builder.store(address, offset, value, Access(ty.size, region=_REGION))


def _store_display(body: Body, val: Val, address: Value) -> None:
    ty, parts = val.ty, val.parts or ()
    if len(parts) > _LONGEST_WRITTEN_OUT and (data := _constant_bytes(val)) is not None:
        move(body, address, Const(ADDRESS, body.program.static_data(data)), ty.size)
        return
    placed = _placed(val)
    if sum(part.ty.size for part, _ in placed) < ty.size:
        clear(body, address, ty.size)
    for part, offset in placed:
        store(body, part, address, offset)


def _placed(val: Val) -> list[tuple[Val, int]]:
    """A display's parts, after its length or its discriminant, with their offsets."""
    ty, parts = val.ty, val.parts or ()
    if isinstance(ty, flat.Record):
        return list(zip(parts, ty.offsets, strict=True))
    if isinstance(ty, flat.Union):
        return [(values.whole(ty.word, *val.discriminants), 0), (parts[0], ty.start)]
    assert isinstance(ty, flat.Series)
    items = [(part, ty.start + index * ty.stride) for index, part in enumerate(parts)]
    return [(values.whole(flat.Int(ty.start), len(parts)), 0), *items]


def _constant_bytes(val: Val) -> bytes | None:
    if val.parts is None:
        number = val.value.value if isinstance(val.value, Const) else None
        if isinstance(val.ty, flat.Float) and number is not None:
            return struct.pack(f"<{val.ty.code}", number)
        return None if number is None else int_bytes(number, val.ty.size)
    data = bytearray(val.ty.size)
    for part, offset in _placed(val):
        if (piece := _constant_bytes(part)) is None:
            return None
        data[offset : offset + len(piece)] = piece
    return bytes(data)


def copy(body: Body, val: Val) -> Val:
    address = allocate(body, val.ty.size)
    store(body, val, address)
    return values.at(val, address)


def in_register(body: Body, val: Val) -> Val:
    """A display is written to the arena now."""
    return val if val.parts is None else copy(body, val)


def part(body: Body, whole: Val, index: int) -> Val:
    """A field of a tuple or a struct."""
    assert isinstance(whole.ty, flat.Record)
    if whole.parts is not None:
        return whole.parts[index]
    return _inside(whole, load(body, whole.ty.parts[index], whole.value, whole.ty.offsets[index]))


def parts(body: Body, whole: Val) -> list[Val]:
    return [part(body, whole, index) for index in range(len(whole.ty.children))]


def item_offset(body: Body, ty: flat.Series, index: Value) -> Value:
    return body.compute("add", body.compute("mul", index, integer(ty.stride)), integer(ty.start))


def item(body: Body, series: Val, index: Value) -> Val:
    assert isinstance(series.ty, flat.Series)
    return _inside(series, load(body, series.ty.item, series.value, item_offset(body, series.ty, index)))


def payload(body: Body, union: Val, place: int) -> Val:
    assert isinstance(union.ty, flat.Union)
    if union.parts is not None:
        return union.parts[0]
    return _inside(union, load(body, union.ty.variants[place], union.value, union.ty.start))


def _inside(whole: Val, view: Val) -> Val:
    if not isinstance(view.ty, flat.Composite):
        return view
    return replace(view, owner=whole.owner, sharing=values.Sharing.SHARED)


def discriminant(body: Body, val: Val) -> Value:
    if len(val.discriminants) == 1:
        return integer(min(val.discriminants))
    return load(body, val.ty.word, val.value).value if isinstance(val.ty, flat.Union) else val.value


def length(body: Body, series: Val) -> Val:
    span: Interval = series.length
    if span.constant is not None:
        return values.whole(body.int, span.constant)
    assert isinstance(series.ty, flat.List)
    return Val(body.int, body.builder.load(INT, series.value, 0, Access(series.ty.start, region=_REGION)), span)


def set_length(body: Body, ty: flat.Series, address: Value, count: Value) -> None:
    store(body, Val(flat.Int(ty.start), count), address)


def slot_address(body: Body, slot: int) -> Value:
    return body.builder.offset(body.arena_field("memory"), slot)


def read_slot(body: Body, ty: Layout, slot: int) -> Val:
    """What the boundary has put in one of the slots of `values/flat/ports.py`."""
    body.call("arenas.expect", integer(types.input_bytes(ty)))
    if not isinstance(ty, flat.Composite):
        return load(body, ty, slot_address(body, slot))
    return load(body, ty, body.arena_field("memory"), load(body, flat.Int(SLOT), slot_address(body, slot)).value)


def write_slot(body: Body, val: Val, slot: int) -> None:
    if isinstance(val.ty, flat.Composite):
        val = Val(flat.Int(SLOT), body.call("arenas.offset_of", body.arena, in_register(body, val).value))
    store(body, val, slot_address(body, slot))


def each_leaf(body: Body, val: Val, kind: type[Layout], visit: Callable[[Val], Val]) -> Val:
    """Visit every scalar of a kind in a value, and put what `visit` gives in its place."""
    ty = val.ty
    if kind not in ty.kinds or isinstance(ty, kind):
        return visit(val) if isinstance(ty, kind) else val

    def visit_child(child: Layout, offset: Value | int) -> None:
        if kind in child.kinds:
            found = each_leaf(body, load(body, child, val.value, offset), kind, visit)
            if isinstance(child, kind):
                store(body, found, val.value, offset)

    if isinstance(ty, flat.Record):
        for child, offset in ty.placed():
            visit_child(child, offset)
    elif isinstance(ty, flat.Series):
        loops.count(body, length(body, val), lambda index: visit_child(ty.item, item_offset(body, ty, index.value)))
    elif isinstance(ty, flat.Union):
        ends = []
        for place, path in loops.cases(body, val):
            body.enter(path)
            visit_child(ty.variants[place], ty.start)
            ends += body.leave()
        body.merge(ends)
    return val
