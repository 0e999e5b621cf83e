"""What the runtime knows of each `@bounded` function. `host/routines.py` fills these in, once for each program."""

from collections.abc import Callable

from pinfold.dialect.vocabulary import U8, Ptr, Struct
from pinfold.runtime.layouts import Generator, List, Object, PyObject
from pinfold.values.kinds import HeapKind
from pinfold.values.word import Word


class Outline(Struct):
    """A layout of `values/flat/layouts.py`."""

    form: int
    size: int
    is_signed: int
    count: int  # of parts, variants or items; for a string, the most characters
    start: int  # the offset of the first item, or of the payload
    stride: int  # between items; for a union, the size of its discriminant; for a string, the most bytes
    parts: Ptr[int]  # the address of each child's outline
    offsets: Ptr[int]  # of a record's parts; for a scalar, its `count` valid numbers
    names: PyObject | None  # a struct's fields
    convert: PyObject | None  # gives a value's int, or its place in a union
    make: PyObject | None  # gives a value, from its int or its fields


class Port(Struct):
    """Values that cross together, in slots that follow one another."""

    count: int
    outlines: Ptr[int]
    first_slot: int
    packer: PyObject  # for what native code does not pack, and for every error


class HostCall(Struct):
    callee: int  # among the routine's imports
    arguments: Port
    keywords: PyObject | None
    result: Port | None  # null if it is not used


class Routine(Struct):
    run: Callable[[Arena], Word]  # for a plain function
    start: Callable[[Arena], Generator]  # for a stream
    prepare: Callable[[Arena], Word]  # computes the constants
    cells_start: int  # the offset of the constants, and of the locals that have references
    floor: int  # where the persistent region ends
    size: int
    largest_int: int
    statics: Ptr[U8]
    statics_size: int
    imports: Ptr[int]  # each is the slot of a global, or the complement of a place in `Arena.private`
    host_calls: Ptr[int]
    arguments: Port
    sent: Port
    carried: Port  # the state that a swap brings
    yielded: Outline
    returned: Outline
    owner: PyObject  # the host's own record of the routine


class Feed(Struct):
    """Packed values to send, and room for as many that are yielded."""

    source: Ptr[U8]
    target: Ptr[U8]
    count: int
    done: int


class Arena(Object, kind=HeapKind.ARENA, name="arena"):
    """The arena of `values/flat/arena.py`. Its bytes are in `storage`, and offsets count from `memory`."""

    top: int
    floor: int
    ceiling: int  # where a reset puts the top
    epoch: int
    memory: Ptr[U8]
    cells: Ptr[U8]
    statics: Ptr[U8]
    statics_size: int
    size: int
    routine: Routine
    omitted: int  # a bit for each argument that is to take its default
    is_carried: bool  # The stream starts from the state that a swap has brought.
    feed: Feed | None  # while it is being fed
    must_hand_over: bool  # A swap is waiting for the next reset.
    next_object: int  # no entry of `objects` before this is free
    storage: Object
    objects: List | None  # what its opaque values stand for; UNIT where there is none
    kept_objects: List | None  # those that are to outlast the next reset, each at the same index
    private: List | None  # the host's values and functions, for code from another program
    generator: Generator | None
    successor: Arena | None
