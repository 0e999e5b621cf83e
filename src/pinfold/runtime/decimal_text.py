"""Reading and writing decimals of ordinary sizes. For any other, each function gives None."""

from pinfold.dialect.vocabulary import (
    U8,
    Exact,
    Ptr,
    box,
    builtin,
    holds,
    inline,
    likely,
    move_bytes,
    scratch,
    unbox,
    unlikely,
)
from pinfold.runtime import bigint, int_text, ints
from pinfold.runtime.characters import CASE_BIT, is_digit
from pinfold.runtime.decimal_layouts import Rules, current_rules, has_decimal_fields, negated_if, new_decimal
from pinfold.runtime.decimal_rounding import SMALL_DIGITS, count_digits, power_of_ten, shifted, shorten, small_power
from pinfold.runtime.format_specs import Spec, blank, fit_number, parse, reset
from pinfold.runtime.ints import small
from pinfold.runtime.layouts import BigInt, Class, Str
from pinfold.runtime.number_parsing import peek
from pinfold.runtime.words import as_short, is_short
from pinfold.values.word import NONE, Word

MOST_PLACES = 40
MOST_LIMBS = 2
ROOM = 192  # for the digits of so many limbs, with twice so many places, and an exponent
MOST_LEADING_ZEROS = 5  # after which CPython shows an exponent
LONGEST_READ = 48
LARGEST_EXPONENT_READ = 9999


@builtin("_native.plain_decimal")
def plain_decimal(cls: Class, value: Word, /) -> Word:
    """From an int, or from digits with perhaps a sign, a point and an exponent."""
    if not has_decimal_fields(cls):
        return NONE
    if is_short(value):
        return new_decimal(cls, as_short(value) < 0, small(abs(as_short(value))), 0)
    if not holds(value, Str) or unbox(value, Str).length > LONGEST_READ or unbox(value, Str).wide:
        return NONE
    source, magnitude, point, recent = unbox(value, Str), small(0), -1, 0
    at = start = carried = int(source.data[0] in (ord("-"), ord("+")))
    while at < source.length:
        if is_digit(source.data[at]):
            if unlikely(at - carried >= SMALL_DIGITS):
                magnitude, recent, carried = _joined(magnitude, recent, carried, at, point), 0, at
            recent = 10 * recent + source.data[at] - ord("0")
        elif source.data[at] == ord(".") and point < 0:
            point = at
        else:
            break
        at += 1
    magnitude = small(recent) if likely(carried == start) else _joined(magnitude, recent, carried, at, point)
    exponent = _exponent_from(source, at) if at < source.length else 0
    if at == start + int(point >= 0) or exponent > LARGEST_EXPONENT_READ:
        return NONE
    return new_decimal(cls, peek(source, 0) == ord("-"), magnitude, exponent + (point + 1 - at if point >= 0 else 0))


def _joined(earlier: Exact, recent: int, start: int, stop: int, point: int) -> Exact:
    """`recent` is the value of the digits between the bounds."""
    return ints.add(shifted(earlier, stop - start - int(point >= start)), small(recent))


def _exponent_from(source: Str, at: int) -> int:
    """More than `LARGEST_EXPONENT_READ`, unless the rest of the text is a small exponent."""
    first, exponent = at + 1 + int(peek(source, at + 1) in (ord("-"), ord("+"))), 0
    if peek(source, at) | CASE_BIT != ord("e") or not 0 < source.length - first <= 4:
        return LARGEST_EXPONENT_READ + 1
    for index in range(first, source.length):
        if not is_digit(peek(source, index)):
            return LARGEST_EXPONENT_READ + 1
        exponent = 10 * exponent + peek(source, index) - ord("0")
    return -exponent if peek(source, at + 1) == ord("-") else exponent


@inline
def _is_ordinary(units: Word, exponent: Word) -> bool:
    is_brief = is_short(units) or holds(units, BigInt) and unbox(units, BigInt).length <= MOST_LIMBS
    return is_brief and is_short(exponent) and abs(as_short(exponent)) <= MOST_PLACES


@inline
def _magnitude(units: Word) -> Exact:
    return negated_if(ints.is_negative(ints.from_word(units)), ints.from_word(units))


@builtin("_native.decimal_text")
def decimal_text(negative: bool, units: Word, exponent: Word, /) -> Word:
    """What `str` gives."""
    if not _is_ordinary(units, exponent):
        return NONE
    spec = scratch(Spec, 1)[0]
    reset(spec, ord(">"), ord("f"))
    return _general(spec, negative, _magnitude(units), as_short(exponent), current_rules())


@inline
def _general(spec: Spec, negative: bool, magnitude: Exact, exponent: int, rules: Rules | None) -> Word:
    digits = 0 if -MOST_LEADING_ZEROS <= exponent <= 0 else count_digits(magnitude)
    if exponent <= 0 and -exponent - digits <= MOST_LEADING_ZEROS:
        return _spelled(spec, negative, magnitude, -exponent, 0, 0)
    if rules is None:
        return NONE
    mark = ord("E") if rules.capitals else ord("e")
    return _spelled(spec, negative, magnitude, digits - 1, mark, exponent + digits - 1)


@builtin("_native.format_decimal")
def format_decimal(negative: bool, units: Word, exponent: Word, source: Str, rules: Rules, /) -> Word:
    """For the usual specs, such as `>12,.2f`, `.1%`, `,` and `.3e`."""
    if not _is_ordinary(units, exponent):
        return NONE
    spec = scratch(Spec, 1)[0]
    try:
        parse(blank(spec), source, ord(">"), 0, units)
    except ValueError:
        return NONE
    is_unusual = spec.alternate or spec.drops_negative_zero or spec.fraction_separator or spec.separator == ord("_")
    if is_unusual or spec.precision > MOST_PLACES or spec.fill == ord("0") or not 0 < spec.fill < 128:
        return NONE
    magnitude, places, code = _magnitude(units), -as_short(exponent), spec.code
    if code == 0 and spec.precision < 0:
        return _general(spec, negative, magnitude, -places, rules)
    if code in (ord("f"), ord("F"), ord("%")):
        places -= 2 * int(code == ord("%"))
        wanted = max(places, 0) if spec.precision < 0 else spec.precision
        magnitude = _rescaled(negative, magnitude, wanted - places, rules.mode)
        return _spelled(spec, negative, magnitude, wanted, code if code == ord("%") else 0, 0)
    if code | CASE_BIT != ord("e") or magnitude == small(0):
        return NONE
    digits = count_digits(magnitude)
    wanted, power = digits - 1 if spec.precision < 0 else spec.precision, digits - 1 - places
    magnitude = _rescaled(negative, magnitude, wanted + 1 - digits, rules.mode)
    if ints.equal(magnitude, power_of_ten(wanted + 1)):
        magnitude, power = power_of_ten(wanted), power + 1
    return _spelled(spec, negative, magnitude, wanted, code, power)


@inline
def _rescaled(negative: bool, magnitude: Exact, zeros: int, mode: int) -> Exact:
    return shifted(magnitude, zeros) if zeros >= 0 else shorten(negative, magnitude, -zeros, mode)


def _spelled(spec: Spec, negative: bool, magnitude: Exact, places: int, mark: int, power: int) -> Word:
    """The digits, with a point before the last `places`, and then any mark: a `%`, or a letter and the power."""
    end = scratch(U8, ROOM) + ROOM
    suffix = int(mark != 0)
    if mark > ord("%"):
        suffix += 1 + int_text.put_decimal(end, abs(power), 1)
        end[1 - suffix] = ord("-") if power < 0 else ord("+")
    if mark:
        end[-suffix] = mark
    point = end - (suffix + places + 1)
    whole = _put_digits(end - suffix, magnitude, places + 1) - places
    if places:
        move_bytes(point - whole, point + (1 - whole), whole)
        point[0] = ord(".")
    length = whole + int(places > 0) + places + suffix
    return box(fit_number(spec, negative, end - length, whole, length))


@inline
def _put_digits(end: Ptr[U8], magnitude: Exact, least: int) -> int:
    count = 0
    while not ints.is_small(magnitude):
        unit = small_power(SMALL_DIGITS)
        count += int_text.put_decimal(end - count, bigint.residue(magnitude, unit), SMALL_DIGITS)
        magnitude = ints.floor_divide(magnitude, small(unit))
    return count + int_text.put_decimal(end - count, ints.untag(magnitude), least - count)


@builtin("_native.decimal_to_float")
def to_float(units: Word, exponent: Word, /) -> Word:
    """The units and the power of ten are exact as floats, so their quotient is rounded once."""
    if not (is_short(units) and is_short(exponent) and -SMALL_DIGITS <= as_short(exponent) <= 0):
        return NONE
    return box(float(as_short(units)) / float(small_power(-as_short(exponent)))) if as_short(units) else NONE
