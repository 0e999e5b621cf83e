"""Reading and writing the decimals that fit a machine word. For any other, each function gives None."""

from pinfold.dialect.vocabulary import U8, box, builtin, holds, move_bytes, paced, scratch, unbox
from pinfold.runtime import decimals, int_text, ints
from pinfold.runtime.characters import is_digit
from pinfold.runtime.decimals import new_decimal
from pinfold.runtime.format_specs import Spec, blank, fit_number, parse, reset
from pinfold.runtime.ints import small
from pinfold.runtime.layouts import Class, Str
from pinfold.runtime.number_parsing import peek
from pinfold.runtime.strings import char_at
from pinfold.runtime.words import as_short, is_short
from pinfold.values.word import NONE, Word

ROOM = 64
MOST_LEADING_ZEROS = 5  # after which CPython shows an exponent
LARGEST_EXACT_POWER = 18


@builtin("_native.plain_decimal")
def plain_decimal(cls: Class, value: Word, /) -> Word:
    """From an int, or from digits with perhaps a minus sign and a point."""
    if cls.field_count != decimals.UNITS + 1:
        return NONE
    if is_short(value):
        return new_decimal(cls, as_short(value) < 0, small(abs(as_short(value))), 0)
    if not holds(value, Str) or unbox(value, Str).length > decimals.SMALL_DIGITS:
        return NONE
    source, magnitude, point = unbox(value, Str), 0, -1
    start = int(peek(source, 0) == ord("-"))
    for index in paced(range(start, source.length)):
        char = char_at(source, index)
        if is_digit(char):
            magnitude = 10 * magnitude + char - ord("0")
        elif char == ord(".") and point < 0:
            point = index
        else:
            return NONE
    if source.length == start + int(point >= 0):
        return NONE
    return new_decimal(cls, start == 1, small(magnitude), 0 if point < 0 else point + 1 - source.length)


@builtin("_native.decimal_text")
def decimal_text(negative: bool, units: Word, exponent: Word, /) -> Word:
    """What `str` gives."""
    if not (is_short(units) and is_short(exponent) and -ROOM < 2 * as_short(exponent) <= 0):
        return NONE
    places = -as_short(exponent)
    if places - decimals.count_digits(small(abs(as_short(units)))) > MOST_LEADING_ZEROS:
        return NONE
    spec = scratch(Spec, 1)[0]
    reset(spec, ord(">"), ord("f"))
    return box(_with_point(spec, negative, abs(as_short(units)), places))


@builtin("_native.format_decimal")
def format_decimal(negative: bool, units: Word, exponent: Word, source: Str, mode: int, /) -> Word:
    """For a spec with a few fixed places, such as `>12,.2f`."""
    if not (is_short(units) and is_short(exponent) and -LARGEST_EXACT_POWER <= as_short(exponent) <= 0):
        return NONE
    spec = scratch(Spec, 1)[0]
    try:
        parse(blank(spec), source, ord(">"), 0, units)
    except ValueError:
        return NONE
    is_unusual = spec.alternate or spec.drops_negative_zero or spec.fraction_separator or spec.separator == ord("_")
    if spec.code != ord("f") or not 0 <= spec.precision <= 4 or is_unusual or spec.fill == ord("0") or spec.fill > 127:
        return NONE
    magnitude, gap = small(abs(as_short(units))), spec.precision + as_short(exponent)
    if gap >= 0:
        magnitude = ints.multiply(magnitude, decimals.power_of_ten(gap))
    else:
        magnitude = decimals.shorten(negative, magnitude, decimals.power_of_ten(-gap), mode)
    return box(_with_point(spec, negative, ints.untag(magnitude), spec.precision))


def _with_point(spec: Spec, negative: bool, magnitude: int, places: int) -> Str:
    end = scratch(U8, ROOM) + (ROOM - 1)
    count = int_text.put_decimal(end, magnitude, places + 1)
    move_bytes(end - places + 1, end - places, places)
    end[-places] = ord(".")
    return fit_number(spec, negative, end - count, count - places, count + int(places > 0))


@builtin("_native.decimal_to_float")
def to_float(units: Word, exponent: Word, /) -> Word:
    """The units and the power of ten are exact as floats, so their quotient is rounded once."""
    if not (is_short(units) and is_short(exponent) and -LARGEST_EXACT_POWER <= as_short(exponent) <= 0):
        return NONE
    scale = ints.untag(decimals.power_of_ten(-as_short(exponent)))
    return box(float(as_short(units)) / float(scale)) if as_short(units) else NONE
