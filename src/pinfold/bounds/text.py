"""Strings. One that is built takes the room of the longest that it could be, so its cost is a constant."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pinfold.bounds import conversions, loops, memory, numbers, values
from pinfold.bounds.body import Body
from pinfold.bounds.refusals import UNBOUNDED_SIZE, UNSUPPORTED
from pinfold.bounds.values import Val
from pinfold.infer import intervals
from pinfold.infer.types import Interval
from pinfold.ir.builder import ADDRESS, INT, integer
from pinfold.ir.ops import Value
from pinfold.values.flat import layouts as flat

_FORMAT = re.compile(
    r"(?:(?P<fill>[ -~])?(?P<align>[<>^=]))?(?P<sign>[-+ ])?(?P<zero>0)?(?P<width>[0-9]{1,4})?"
    r"(?:\.(?P<decimals>1?[0-9]|20))?(?P<code>[sdxXobf])?"
)
_BASES = {"d": 10, "x": 16, "X": 16, "o": 8, "b": 2}
_WHOLE_DIGITS = {4: 39, 8: 309}  # of the largest float of each size
_FLOAT_FUEL = 100


class Piece(NamedTuple):
    """A part of a string that is being built. `put` writes it at a cursor, and gives the cursor after it."""

    longest: int
    most_bytes: int
    put: Callable[[Value], Value]


def literal(body: Body, text: str) -> Val:
    data = text.encode("utf-8", "surrogatepass")
    packed = body.program.static_text(data) | flat.STATIC_BIT | len(data) << 32
    return Val(flat.Text(len(text), len(data), flat.Origin.STATIC), integer(packed), text=text)


def bounds_of(body: Body, val: Val) -> flat.Text:
    if not isinstance(val.ty, flat.Text):
        body.refuse(f"expected a str, but this may be {val.ty}", "convert it with str(...)")
    return val.ty


def piece_of(body: Body, val: Val) -> Piece:
    ty = bounds_of(body, val)
    return Piece(
        ty.longest or 0, ty.most_bytes, lambda cursor: body.call("flat_text.put", body.arena, cursor, val.value)
    )


def build(body: Body, pieces: Sequence[Piece]) -> Val:
    most_bytes = sum(piece.most_bytes for piece in pieces)
    memory.spend_on(body, most_bytes)
    start = cursor = memory.allocate(body, most_bytes + 1)  # A number is written after a sign that it may not keep.
    for piece in pieces:
        cursor = piece.put(cursor)
    ty = flat.Text(sum(piece.longest for piece in pieces), most_bytes)
    return Val(ty, body.call("flat_text.finish", body.arena, start, cursor))


def concatenate(body: Body, parts: Sequence[Val]) -> Val:
    known = [val.text for val in parts if val.text is not None]
    return (
        literal(body, "".join(known))
        if len(known) == len(parts)
        else build(body, [piece_of(body, val) for val in parts])
    )


def repeated(body: Body, each: Piece, times: Val) -> Piece:
    if times.span.high == intervals.INFINITY:
        body.refuse("nothing limits how long this string is", "limit the count, as in min(n, 80)", UNBOUNDED_SIZE)
    most = max(times.span.high, 0)

    def put(start: Value) -> Value:
        cursor = body.builder.variable(ADDRESS)
        body.builder.assign(cursor, start)
        loops.count(body, at_least_zero(body, times), lambda _: body.builder.assign(cursor, each.put(cursor)))
        return cursor

    return Piece(most * each.longest, most * each.most_bytes, put)


def at_least_zero(body: Body, count: Val) -> Val:
    if count.span.low >= 0:
        return count
    value = body.builder.select(body.compute("slt", count.value, integer(0)), integer(0), count.value)
    return Val(count.ty, value, Interval(0, max(count.span.high, 0)))


def plain(body: Body, val: Val) -> Val:
    """`str(val)`."""
    match val.ty:
        case flat.Text():
            return val
        case flat.Nothing():
            return literal(body, "None")
        case flat.Union():
            return conversions.each_variant(body, val, lambda payload: plain(body, payload))
        case flat.Bool():
            yes, no = body.split(val.value)
            return conversions.choose(body, [(path, literal(body, str(path in yes))) for path in (*yes, *no)])
    return build(body, [formatted(body, val, "")])


def formatted(body: Body, val: Val, specification: str) -> Piece:
    if not specification and isinstance(val.ty, flat.Nothing | flat.Union | flat.Bool):
        val = plain(body, val)
    found = _FORMAT.fullmatch(specification)
    piece = found and _unpadded(body, val, found)
    if not found or not piece:
        hint = "format an int, a bool or a str, or a float with fixed decimals, as in f'{x:.2f}'; an enum has .name"
        body.refuse(f"bounded code cannot format {val.ty} as {specification!r}", hint, UNSUPPORTED)
    width, is_text = int(found["width"] or 0), isinstance(val.ty, flat.Text)
    fill = found["fill"] or ("0" if found["zero"] else " ")
    align = found["align"] or ("<" if is_text else "=" if found["zero"] else ">")

    def put(start: Value) -> Value:
        return body.call(
            "flat_text.pad", start, piece.put(start), integer(width), integer(ord(fill)), integer(ord(align))
        )

    most_bytes = piece.most_bytes + width if is_text else max(piece.most_bytes, width)
    return Piece(max(piece.longest, width), most_bytes, put) if width else piece


def _unpadded(body: Body, val: Val, found: re.Match[str]) -> Piece | None:
    code, sign = found["code"], integer(ord(found["sign"]) if found["sign"] in ("+", " ") else 0)
    if isinstance(val.ty, flat.Text):
        is_plain = code in (None, "s") and not (found["sign"] or found["decimals"] or found["align"] == "=")
        return piece_of(body, val) if is_plain else None
    if (cls := body.program.annotations.classes.of(val.ty)) and not cls.prints_as_int:
        return None
    whole = numbers.as_int(body, val)
    if code == "f" and (whole or isinstance(val.ty, flat.Float)):
        decimals, number = int(found["decimals"] or 6), numbers.to_float(body, val)
        body.spend(_FLOAT_FUEL)
        longest = 2 + _WHOLE_DIGITS[number.ty.size] + decimals
        return Piece(
            longest, longest, lambda at: body.call("flat_text.put_float", at, number.value, integer(decimals), sign)
        )
    if not whole or found["decimals"] or (code or "d") not in _BASES:
        return None
    span = intervals.meet(whole.span, numbers.word_span(body)) or whole.span
    longest = max(len(format(end, f"{found['sign'] or ''}{code or 'd'}")) for end in span)
    form = whole.value, integer(_BASES[code or "d"]), integer(ord("A" if code == "X" else "a")), sign
    body.spend(longest)
    return Piece(longest, longest, lambda cursor: body.call("flat_text.put_int", cursor, *form))


def scan(body: Body, function: str, val: Val, *args: Value) -> Value:
    """Call one of the runtime's functions that read through a string."""
    body.spend(bounds_of(body, val).most_bytes // 4)
    return body.call(f"flat_text.{function}", body.arena, val.value, *args)


def length(body: Body, val: Val) -> Val:
    if val.text is not None:
        return values.whole(body.int, len(val.text))
    return numbers.fit(body, scan(body, "length", val), Interval(0, bounds_of(body, val).longest))


def find(body: Body, val: Val, part: Val) -> Value:
    memory.spend_on(body, bounds_of(body, val).most_bytes * bounds_of(body, part).most_bytes)
    return scan(body, "find", val, part.value)


def character(val: Val, value: Value) -> Val:
    assert isinstance(val.ty, flat.Text)
    is_ascii = val.text is not None and val.text.isascii()
    return Val(
        replace(val.ty, longest=1, most_bytes=1 if is_ascii else min(val.ty.most_bytes, flat.WIDEST_CHARACTER)), value
    )


def characters(body: Body, val: Val) -> loops.Source:
    at = body.builder.variable(INT)
    body.builder.assign(at, integer(0))

    def item(_: Value) -> Val:
        found = body.call("flat_text.character_at", body.arena, val.value, at)
        body.builder.assign(at, body.compute("add", at, body.call("flat_text.size_of", found)))
        return character(val, found)

    passes = Interval(len(val.text or ""), bounds_of(body, val).longest)
    return loops.Source(passes, lambda _: body.compute("slt", at, body.call("flat_text.size_of", val.value)), item)
