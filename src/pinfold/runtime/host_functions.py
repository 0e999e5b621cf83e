"""What the host provides to a script: values, and functions that the script may call."""

from typing import cast

from pinfold.dialect.vocabulary import (
    Ptr,
    bits,
    box,
    builtin,
    context,
    inline,
    likely,
    new,
    scratch,
    stack_pointer,
    text,
    unbox,
    unlikely,
)
from pinfold.runtime import cpython_calls, gil, host_errors, limits, lists, output, tuples
from pinfold.runtime.calls import FEW_ARGUMENTS, call_spread
from pinfold.runtime.host_layouts import HostTuple
from pinfold.runtime.layouts import Keywords, List, Object, PyObject, Rest, Str, Tuple
from pinfold.runtime.marshal import from_host, to_host
from pinfold.runtime.marshal_atoms import release
from pinfold.runtime.words import as_short, heap_kind, is_object
from pinfold.values.kinds import HeapKind
from pinfold.values.stops import Stop
from pinfold.values.word import Word

# A script may not use up the stack and then call the host: this much must be left, or half of what it began with.
HOST_STACK = 1 << 20


class HostFunction(Object, kind=HeapKind.DESCRIPTOR, name="host_function"):
    name: Str
    function: PyObject  # the program keeps it alive
    fuel: int
    max_calls: int
    calls: int  # made during the call from the host that has this `call_number`
    call_number: int


@builtin("_native.provided")
def provided() -> Word:
    return box(provide(context().provided))


def provide(provisions: PyObject) -> List:
    """The host's values, copied together so that they keep their sharing, and then its functions."""
    gil.hold()
    parts = cast(HostTuple, provisions).items  # see `Provisions` in `host/functions.py`
    found = lists.list_of(from_host(cast(PyObject, parts[0])))
    declarations = unbox(from_host(cast(PyObject, parts[1])), Tuple)
    for index in range(declarations.length):
        declared = unbox(declarations.items[index], Tuple).items
        function = new(HostFunction)
        function.name = unbox(declared[0], Str)
        function.fuel, function.max_calls = as_short(declared[1]), as_short(declared[2])
        function.function = cast(PyObject, cast(HostTuple, parts[2]).items[index])
        lists.append(found, box(function))
    return found


def call(callee: HostFunction, args: Ptr[Word], count: int, names: Tuple | None) -> Word:
    admit(callee, callee.fuel)
    if likely(names is None and count <= FEW_ARGUMENTS and _count_objects(args, count) <= 1):
        result = _call_with_separate_copies(callee.function, args, count)
    else:
        result = _call_with_one_copy(callee.function, args, count, names)
    try:
        limits.check_after_host()
        return from_host(result)
    finally:
        release(result)


@inline
def admit(callee: HostFunction, fuel: int) -> None:
    state = context()
    if callee.call_number != state.call_number:
        callee.call_number, callee.calls = state.call_number, 0
    if unlikely(callee.calls >= callee.max_calls):
        limits.stop(Stop.HOST_CALLS)
    callee.calls += 1
    if unlikely(
        bits(stack_pointer()) - state.stack_limit < min(HOST_STACK, state.stack_start - state.stack_limit >> 1)
    ):
        limits.stop(Stop.STACK)
    limits.charge(fuel)
    limits.start_clock()
    if unlikely(state.output_length != 0):  # The host's own output should come after the script's.
        output.flush()


@inline
def _count_objects(args: Ptr[Word], count: int) -> int:
    found = 0
    for index in range(count):
        found += int(is_object(args[index]) and heap_kind(args[index]) != HeapKind.STR)
    return found


@inline
def _call_with_separate_copies(function: PyObject, args: Ptr[Word], count: int) -> PyObject:
    copies = scratch(int, FEW_ARGUMENTS)
    made = 0
    try:
        while made < count:
            copies[made] = bits(to_host(args[made]))
            made += 1
        return vectorcall(function, copies, count, None)
    finally:
        for index in range(made):
            release(cast(PyObject, copies[index]))


def _call_with_one_copy(function: PyObject, args: Ptr[Word], count: int, names: Tuple | None) -> PyObject:
    """Copying the arguments as one tuple keeps what they share."""
    copy = to_host(box(tuples.from_words(args, count)))
    keywords: PyObject | None = None
    try:
        if names:
            keywords = to_host(box(names))
            count -= names.length
        return vectorcall(function, cast(HostTuple, copy).items, count, keywords)
    finally:
        release(copy)
        release(keywords)


@inline
def vectorcall(function: PyObject, args: Ptr[int], count: int, names: PyObject | None) -> PyObject:
    gil.hold()
    result = cpython_calls.PyObject_Vectorcall(function, args, count, names)
    if result is None:
        host_errors.raise_pending()
    return result


@builtin("host_function.__call__")
def call_gathered(self: HostFunction, /, args: Rest, keywords: Keywords) -> Word:
    return call_spread(box(self), lists.list_of(box(args)), keywords)


@builtin("host_function.__name__", getter=True)
@builtin("host_function.__qualname__", getter=True)
def name_of(self: HostFunction, /) -> Str:
    return self.name


@builtin("host_function.__repr__", "ignore(self)")
def describe(self: HostFunction, /) -> Str:
    return text(f"<host function {self.name}>")
