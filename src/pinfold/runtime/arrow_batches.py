"""One batch of `Program.map`, as its row loop sees it. See `tables/loops.py` and `tables/workers.py`."""

from typing import cast

from pinfold.dialect.vocabulary import Exact, Ptr, Struct, bits, box, builtin, holds, inline, likely, unbox
from pinfold.runtime import gil, ints
from pinfold.runtime.arrow_columns import Column, make_room, write_null
from pinfold.runtime.arrow_writing import int_digits, write, write_ascii
from pinfold.runtime.layouts import PyObject, Str
from pinfold.runtime.limits import stop
from pinfold.runtime.marshal import from_host, plain_to_host
from pinfold.runtime.marshal_atoms import call_host, release
from pinfold.runtime.words import as_short, is_short
from pinfold.values.columns import FLOAT_INT_DIGITS, ColumnKind
from pinfold.values.stops import Stop
from pinfold.values.word import TAG_BOOL, TRUE, Word, has_tag, is_number


class Job(Struct):
    """Rows count from the start of `table`. The results of those from `first` on go in `results`."""

    table: int  # an `ArrowArray` of structs
    row: int  # the one that is being run
    end: int
    first: int
    results: Column
    widen: PyObject  # takes a `Misfit`, and either replaces `results` or gives the reason why not
    is_abandoned: bool
    reports_failures: bool  # the loop ends at a row that fails, for the host to read the error
    failures: int

    # These save the loop from looking at `results`.
    kind: int
    whole: int
    slots: Ptr[int]  # where the value of row zero would go


def _aim(job: Job) -> None:
    results = job.results
    make_room(results, job.end - job.first)
    job.kind, job.whole, job.slots = results.kind, results.whole, results.values - job.first


@builtin("_native.open_batch")
def open_batch(address: int, /) -> int:
    """Gives the address back, now known to be an int."""
    job = cast(Job, address)
    if job.is_abandoned:  # A cancellation that came before this call began has been forgotten.
        stop(Stop.CANCELLED)
    gil.let_go()
    _aim(job)
    return address


@builtin("_native.batch_table")
def table_of(job: int, /) -> int:
    return cast(Job, job).table


@builtin("_native.batch_row", "return size")
def current_row(job: int, /) -> int:
    return cast(Job, job).row


@builtin("_native.batch_end", "return size")
def end_row(job: int, /) -> int:
    return cast(Job, job).end


@builtin("_native.skip_row")
def skip_row(address: int, /) -> bool:
    """The row has failed, and gives null. False if the host wants to see the error."""
    job = cast(Job, address)
    write_null(job.results, job.row - job.first)
    job.row += 1
    job.failures += 1
    return not job.reports_failures


@builtin("_native.put_result")
@inline
def put(address: int, row: int, value: Word, /) -> None:
    job = cast(Job, address)
    if is_number(value) and likely(job.kind == ColumnKind.FLOAT):
        job.slots[row] = bits(value)
    elif has_tag(value, TAG_BOOL) and likely(job.kind == ColumnKind.BOOL):
        job.slots[row] = int(value == TRUE)
    elif holds(value, Str):
        put_string(address, row, unbox(value, Str))
    elif not (is_short(value) and _put_int(job, row, as_short(value))):
        _put_any(job, row, value)
    job.row = row + 1


@inline
def put_exact(address: int, row: int, value: Exact) -> None:
    """`put` for a value that is known to be an int, which then needs no box."""
    job = cast(Job, address)
    if not likely(ints.is_small(value) and _put_int(job, row, ints.untag(value))):
        _put_any(job, row, box(value))
    job.row = row + 1


@inline
def put_float(address: int, row: int, value: float) -> None:
    job = cast(Job, address)
    if likely(job.kind == ColumnKind.FLOAT):
        job.slots[row] = bits(value)
    else:
        _put_any(job, row, box(value))
    job.row = row + 1


@inline
def put_string(address: int, row: int, value: Str) -> None:
    job = cast(Job, address)
    if likely((job.kind == ColumnKind.STR) & value.ascii):
        write_ascii(job.results, row - job.first, value)
    else:
        _put_any(job, row, box(value))
    job.row = row + 1


@inline
def _put_int(job: Job, row: int, value: int) -> bool:
    if likely(job.kind == ColumnKind.INT and int_digits(value) <= job.whole):
        job.slots[row] = value
    elif job.kind == ColumnKind.FLOAT and int_digits(value) <= FLOAT_INT_DIGITS:
        job.slots[row] = bits(float(value))
    else:
        return False
    return True


def _put_any(job: Job, row: int, value: Word) -> None:
    misfit = write(job.results, row - job.first, value)
    while misfit:
        answer = call_host(job.widen, plain_to_host(box(misfit)))
        try:
            complaint = from_host(answer)
        finally:
            release(answer)
        if holds(complaint, Str):
            raise TypeError(f"{unbox(complaint, Str)}")
        _aim(job)
        misfit = write(job.results, row - job.first, value)
