"""`sum`.

CPython keeps the rounding error of a sum of floats and adds it at the end. It stops doing so for good
once it has met anything but floats and ints,
or a total of ints has left a machine word. An error of NaN stands for that state.
"""

from pinfold.dialect.vocabulary import box, builtin, fabs, holds, inline, likely, literal, new, paced, unbox, unlikely
from pinfold.runtime import bigint, floats, ints, packed, view_reductions
from pinfold.runtime.arguments import to_float
from pinfold.runtime.complexes import new_complex
from pinfold.runtime.iteration import iterate, next_item
from pinfold.runtime.layouts import BigInt, ByteArray, Bytes, Complex, Object, Str, View
from pinfold.runtime.limits import charge
from pinfold.runtime.operators import ADD, binary
from pinfold.runtime.sequences import count_of, is_sequence, items_of
from pinfold.runtime.words import as_float, as_short, is_int, is_object, is_real, is_short, unwrap
from pinfold.values.kinds import HeapKind
from pinfold.values.word import UNIT, Word, is_number

ZERO: Word = literal(0)
RUN = 1 << 15  # this many short ints cannot overflow a machine word


class ComplexSum(Object, kind=HeapKind.CELL, name="complex_sum"):
    """Stands for a complex total while its errors are kept. No script ever sees one."""

    real: float
    imag: float
    real_error: float
    imag_error: float


@builtin("complex_sum.__add__")
def add_to_complex_sum(self: ComplexSum, item: Word, /) -> Word:
    real = unbox(item, Complex).real if holds(item, Complex) else to_float(item)
    self.real, self.real_error = self.real + real, self.real_error + rounding_error(self.real, real)
    if holds(item, Complex):
        imag = unbox(item, Complex).imag
        self.imag, self.imag_error = self.imag + imag, self.imag_error + rounding_error(self.imag, imag)
    return box(self)


@inline
def rounding_error(left: float, right: float) -> float:
    """What `left + right` loses."""
    total = left + right
    return (left - total) + right if fabs(left) >= fabs(right) else (right - total) + left


@inline
def is_machine_int(word: Word) -> bool:
    return is_int(word) and bigint.fits_machine_word(ints.from_word(word))


@builtin("_native.track_sum_error", "ignore(total); ignore(item)")
@inline
def track_error(error: float, total: Word, item: Word, /) -> float:
    """The error once `item` has been added to `total`."""
    if is_number(total) and is_number(item):
        return error + rounding_error(as_float(total), as_float(item))
    if likely(is_short(total) and (is_short(item) or is_number(item))):
        return error
    return _track_mixed(error, total, item)


def _track_mixed(error: float, total: Word, item: Word) -> float:
    if is_number(total):
        if holds(item, Complex):
            return 0.0 if error == error else error
        return error + rounding_error(as_float(total), to_float(item)) if is_int(unwrap(item)) else floats.NAN
    is_plain = (is_short(total) or holds(total, BigInt)) and is_machine_int(total)
    return error if is_plain and (is_machine_int(item) or not is_int(item)) else floats.NAN


@builtin("_native.correct_sum", "ignore(upcoming); return total")
def correct(total: Word, error: float, upcoming: Word = UNIT, /) -> Word:
    """Add the error to the total, at the end or before an item that puts an end to keeping it."""
    if unlikely(is_object(total)):
        return _correct_object(total, error, upcoming)
    if is_number(upcoming) or not is_number(total) or is_int(unwrap(upcoming)):
        return total
    return box(_corrected(as_float(total), error))


@inline
def _corrected(total: float, error: float) -> float:
    return total + error if error != 0.0 and floats.is_finite(error) else total


def _correct_object(total: Word, error: float, upcoming: Word) -> Word:
    goes_on = holds(upcoming, Complex) or is_real(unwrap(upcoming))
    if holds(total, Complex) and goes_on and error == error:
        running = new(ComplexSum)
        running.real, running.imag = unbox(total, Complex).real, unbox(total, Complex).imag
        return box(running)
    if holds(total, ComplexSum) and not goes_on:
        running = unbox(total, ComplexSum)
        return new_complex(_corrected(running.real, running.real_error), _corrected(running.imag, running.imag_error))
    return total


def _sum_of_bytes(array: ByteArray, total: int) -> Word:
    charge(array.length)
    data = packed.address(array, 0)
    for index in paced(range(array.length)):
        total += data[index]
    return box(total)


@builtin("builtins.sum", "return total(start, items(iterable))")
def sum_of(iterable: Word, /, start: Word = ZERO) -> Word:
    if holds(iterable, View) and view_reductions.can_sum(unbox(iterable, View), start):
        return view_reductions.sum_of(unbox(iterable, View), start)
    if holds(iterable, ByteArray) and is_short(start):
        return _sum_of_bytes(unbox(iterable, ByteArray), as_short(start))
    is_indexed = is_sequence(iterable)
    source = iterable if is_indexed else iterate(iterable)
    if holds(unwrap(start), Str):
        raise TypeError("sum() can't sum strings [use ''.join(seq) instead]")
    if holds(unwrap(start), Bytes):
        raise TypeError("sum() can't sum bytes [use b''.join(seq) instead]")
    total, error, index = start, 0.0, 0
    while True:
        if is_indexed:
            # A run of one kind of number is added in registers.
            first, stop, items = index, min(count_of(source), index + RUN), items_of(source)
            if is_short(total):
                whole = as_short(total)
                while index < stop and is_short(items[index]):
                    whole, index = whole + as_short(items[index]), index + 1
                total = box(whole)
            elif is_number(total):
                real = as_float(total)
                while index < stop and is_number(items[index]):
                    error += rounding_error(real, as_float(items[index]))
                    real, index = real + as_float(items[index]), index + 1
                total = box(real)
            charge(index - first)
            item = items_of(source)[index] if index < count_of(source) else UNIT
            index += 1
        else:
            item = next_item(source)
        if item == UNIT:
            return correct(total, error)
        charge(1)
        if is_short(total) and is_short(item):
            total = box(as_short(total) + as_short(item))
            continue
        total = correct(total, error, item)
        error = track_error(error, total, item)
        total = binary(ADD, False, total, item)
