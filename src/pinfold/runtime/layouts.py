"""The structs that the compiler, the collector and the host all rely on.

A struct that only one module needs is declared in that module.
"""

from collections.abc import Callable
from typing import Annotated

from pinfold.dialect.vocabulary import I32, U8, U16, U32, Exact, Ptr, Struct, Tail
from pinfold.ir.interface import MOST_MESSAGE_PARTS
from pinfold.values.classes import SPECIAL_COUNT
from pinfold.values.frames import MOST_SAVED_PARTS
from pinfold.values.instances import KEPT_HOST_ERRORS
from pinfold.values.kinds import HeapKind
from pinfold.values.word import Word

GRANULE = 16
SIZE_CLASSES = 34  # class n holds blocks of n granules; class 0 stands for a large object
HOLE_CLASSES = 40  # each for twice the size of the last
UNIT_COUNT = 64
RESOLUTION_BITS = 7
RESOLUTION_COUNT = 1 << RESOLUTION_BITS


class Object(Struct, name="object"):
    kind: U8
    mark: U8
    size_class: U8
    layout: U8


class Characters(Object):
    """One byte a character, or four if `wide`, padded with zeros to a multiple of eight bytes.

    A string is wide only if it has a character above 255, so equal strings have equal bytes.
    `ascii` is a promise when true and says nothing when false. `hash` is zero until it is needed.
    """

    wide: bool
    ascii: bool
    length: int
    hash: int
    data: Tail[U8]


class Str(Characters, kind=HeapKind.STR, name="str"):
    pass


class Bytes(Characters, kind=HeapKind.BYTES, name="bytes"):
    """Never wide, so the functions on strings can read one as Latin-1 text."""


class BigInt(Object, kind=HeapKind.BIG_INT, name="int"):
    """A sign and a magnitude in 64-bit limbs, least significant first. The top limb is not zero."""

    negative: bool
    length: int
    limbs: Tail[int]


class Complex(Object, kind=HeapKind.COMPLEX, name="complex"):
    real: float
    imag: float


class Tuple(Object, kind=HeapKind.TUPLE, name="tuple"):
    length: int
    items: Tail[Word]


class Buffer(Object, kind=HeapKind.BUFFER):
    """Uninitialised memory. The collector reads it only through its owner, which knows how much is in use."""

    words: Tail[Word]


class List(Object, kind=HeapKind.LIST, name="list"):
    """Growing replaces `items`, which is null while `capacity` is zero."""

    length: int
    capacity: int
    items: Buffer


class DictEntry(Struct):
    key: Word  # UNIT once deleted
    value: Word
    hash: int  # `NO_HASH` once deleted


class Dict(Object, kind=HeapKind.DICT, name="dict"):
    """Entries in insertion order, of which the first `used` have been written and `length` are live.

    A small dict is searched by scanning them. A larger one has an `index` of `2 ** (64 - shift)` slots.
    No entry before `first` is live.
    """

    shift: U8
    families: U8  # see `key_families.py`
    length: int
    used: int
    capacity: U32
    first: U32
    entries: Buffer
    index: Buffer | None


class SetEntry(Struct):
    key: Word  # UNIT if the slot is empty or deleted
    hash: int


class HashSet(Object):
    """An open-addressed table of `mask + 1` entries, of which `fill` have ever been used."""

    families: U8  # see `key_families.py`
    length: int
    fill: int
    mask: int
    finger: int
    table: Buffer | None


class Set(HashSet, kind=HeapKind.SET, name="set"):
    pass


class FrozenSet(HashSet, kind=HeapKind.FROZENSET, name="frozenset"):
    hash: int  # zero until it is needed


class Range(Object, kind=HeapKind.RANGE, name="range"):
    start: Exact
    stop: Exact
    step: Exact


class Slice(Object, kind=HeapKind.SLICE, name="slice"):
    start: Word
    stop: Word
    step: Word


class Loan(Object, kind=HeapKind.BUFFER):
    """A buffer that the host has lent. See `loans.py`."""

    has_ended: bool
    next: int  # the address of another open loan, which is not traced
    buffer: Tail[int]


class Numbers(Object):
    """Machine numbers of one `ItemKind` and size. See `view_items.py`."""

    item_kind: U8
    item_size: U8
    is_swapped: bool


class Packed(Numbers):
    """The first `length` items of `storage`, which has room for `capacity`. Growing replaces it."""

    typecode: U8
    length: int
    capacity: int
    storage: Buffer


class ByteArray(Packed, kind=HeapKind.PACKED, name="bytearray"):
    pass


class PackedArray(Packed, kind=HeapKind.PACKED, name="array.array"):
    pass


class View(Numbers, kind=HeapKind.VIEW, name="view"):
    """`length` items or rows, `stride` bytes apart in the host's memory. `data` is valid until the loan ends."""

    is_writable: bool
    length: int
    loan: Loan
    data: Ptr[U8]
    stride: int
    has_rows: bool
    columns: int
    column_stride: int


class Cell(Object, kind=HeapKind.CELL, name="cell"):
    value: Word  # UNIT while the variable is unbound


class Code(Struct):
    """The static part of a script function or a builtin. See `Shape` in `ir/interface.py`."""

    entry: Callable[[Object | None, Ptr[Word], int], Word]
    fewest: int  # a call with `fewest <= n < fewest + choices` positional arguments needs no binding
    choices: int
    name: Str
    qualified_name: Str
    names: Tuple
    positional_only: U32
    positional: U32
    has_rest: bool
    has_keywords: bool
    flavour: U8
    required: int  # for a builtin: a bit for each parameter that has no default
    owner: Class | None  # for a builtin: the class that it is an attribute of
    doc: Str | None
    module: Str | None  # for a function that is not a builtin


class Function(Object, kind=HeapKind.CLOSURE, name="function"):
    length: int
    code: Code
    defaults: Tuple | None  # one for each named parameter, UNIT where there is none
    attributes: Dict | None
    cache: List | None  # for a wrapper that `lru_cache` has made: see `memoising.py`
    captures: Tail[Word]


class BoundMethod(Object, kind=HeapKind.BOUND_METHOD, name="method"):
    function: Word
    receiver: Word


class Class(Object, kind=HeapKind.CLASS, name="type"):
    """`resolved` and `specials` are caches of what a search along `mro` would find.

    No two classes share a `version`, and a class takes a new one whenever a change could make an
    inline cache wrong.
    """

    tag: U32  # names the class statement, for compiled code that has proved which ones it can meet
    version: int
    error_name: Str  # CPython's messages name a class that it has in C with its module
    field_count: int
    fields: Dict  # from a name to its index in each instance
    attributes: Dict
    resolved: Dict
    name: Str
    qualified_name: Str
    parent: Class | None
    bases: Tuple
    mro: Tuple
    subclasses: List | None  # weak, unless a frame holds the list too
    next_base: int  # while the collector marks: the address of another class that has subclasses
    special_roots: Tuple | None  # a copy of `specials`, which the collector does not trace
    wraps: Class | None  # the builtin base, such as `dict`, whose value an instance keeps in field 0
    host_class: Object | None  # for the class of a record that came from the host: the host's, as an `Opaque`
    constructor: Code | None
    is_builtin: bool
    is_exception: bool
    is_closed: bool  # `__slots__` forbids other attributes
    is_abstract: bool
    has_virtual_subclasses: bool  # see `abstract_classes.py`
    named_items: U32  # a named tuple keeps a copy of its items in the fields from 1 on
    specials: Annotated[Tail[Word], SPECIAL_COUNT]  # UNIT where there is none


class Instance(Object, kind=HeapKind.INSTANCE, name="object"):
    serial: U32  # stands for its identity in a hash; zero until that is needed
    cls: Class
    extra: Dict | None  # attributes that the class has no field for
    fields: Tail[Word]  # UNIT while unset


class Iterator(Object, kind=HeapKind.ITERATOR, name="iterator"):
    """The base of the native iterators. `step` gives the next item, or UNIT at the end."""

    step: Callable[[Iterator], Word]


class Site(Struct):
    """A list of a frame's slots. See `values/slots.py`."""

    weak: Site
    count: U32
    entries: Tail[U32]


class Frame(Struct):
    parent: Frame | None
    site: Site | None
    slots: Tail[int]


class Generator(Object, kind=HeapKind.GENERATOR, name="generator"):
    status: U8
    state: int  # which `yield` it waits at; zero before it starts
    resume: Callable[[Generator, Word], Word]
    result: Word
    name: Str
    frame: Tail[int]


class NotImplementedObject(Object, kind=HeapKind.SINGLETON, name="NotImplementedType"):
    pass


class EllipsisObject(Object, kind=HeapKind.SINGLETON, name="ellipsis"):
    pass


class LayoutInfo(Struct):
    """For each managed struct: masks of the words that are traced, and where a traced tail starts."""

    cls: Class
    pointers: U32
    words: U32
    exacts: U32
    tail: U32


class Cache(Struct):
    """What one attribute operation found last time, good for as long as the class has this version."""

    version: int
    found: int  # a field's index, or a method's word


class Resolution(Struct):
    """What a constant name means for the instances of one version of a class."""

    version: int
    name: int
    field: I32  # its index, or -1
    constant: I32  # the position in the class's `resolved` of a value that is no function, or -1
    method: int  # its word, or zero
    getter: int  # the word of a property's function, or zero


class Unit(Struct):
    """An instance's copy of a module's state. Its inline caches follow its globals."""

    size: int  # in bytes, with the caches
    count: int
    globals: Tail[Word]


class FreeBlock(Struct, overlays=True):
    header: int
    next: FreeBlock | None


class Block(Struct, overlays=True):
    """A part of the heap that holds `count` objects, `stride` bytes apart. See `regions.py`."""

    size: int  # with this header; for the end of a region, that of the whole region
    next: Block | None
    stride: int
    count: U32
    use: U16
    is_mapped: bool  # these are for the end of a region
    is_pinned: bool  # see `snapshots.py`
    body: Tail[U8]


class Holes(Struct):
    first: Block | None


class Bin(Struct):
    """The pages of one size class."""

    free: FreeBlock | None
    swept: Block | None
    unswept: Block | None


class PyObject(Struct):
    """An object of the host's CPython."""

    opaque: int


class Context(Struct):
    """All the state of one instance. What a script can change here for good must also be in a `Snapshot`."""

    fuel: int  # what is left of the current slice
    depth: int
    recursion_limit: int
    stack_limit: int
    passes_receiver: int  # the second result of `attribute_caches.load_method`
    error: Word  # the exception on its way up, or UNIT
    handled: Word  # the exception whose handler is running, or None
    caught: Word  # the exception that the runtime's latest `except` took
    stop: int  # why the script must end: a `Stop`, which nothing can catch
    units: Annotated[Tail[Ptr[int]], UNIT_COUNT]
    bins: Annotated[Tail[Bin], SIZE_CLASSES]

    fuel_reserve: int
    started: int  # when the call's clock started, or zero if it has not
    time_allowed: int
    cancelled: bool
    gap_started: int  # for the benchmark of timeouts: if not zero, the thread's time at the last look at the clock
    longest_gap: int
    extra_int_digits: int  # how far the limit on an int's decimal text is from its default

    status: int  # a `Status`; these are for `call_limits.py`
    call_number: int
    fuel_per_call: int
    time_per_call: int
    output_per_call: int
    timed_calls: int
    stack_key: int  # names the thread-local value that is each thread's stack limit
    stack_start: int
    most_stack: int
    largest_frame: int
    unfinished_units: int  # a bit for each library module whose body has begun, and has not ended
    restarting_units: int  # a bit for each whose body is to run again
    routines: Ptr[int]  # the address of each `Routine`
    arena_used: int
    fuel_used: int
    time_used: int
    memory_used: int

    owner: PyObject  # the host's `Sandbox`
    provided: PyObject
    stand_in: PyObject
    generator_type: PyObject
    writable_type: PyObject
    epoch: int  # these are for `roots.py`
    roots: Ptr[Word]
    root_count: int
    free_root: int
    host_classes: Dict | None  # these are for `host_errors.py`
    host_error_count: int
    host_errors: Annotated[Tail[Word], KEPT_HOST_ERRORS]
    host_causes: Annotated[Tail[int], KEPT_HOST_ERRORS]

    regions: Block | None
    holes: Annotated[Tail[Holes], HOLE_CLASSES]
    from_allocator: int  # the size of the regions that are not mapped
    has_tidied: bool  # since the last collection
    committed: int
    peak_committed: int
    memory_limit: int
    allowance: int  # bytes to hand out before the next collection
    least_allowance: int
    large_bytes: int  # of the large objects that were made since the last collection
    last_live_bytes: int
    live_bytes: int
    grey: Ptr[int]
    grey_count: int
    grey_capacity: int
    grey_overflowed: bool
    marks_are_partial: bool  # since a collection has begun, and has not ended
    paused_call: int  # the number of a call that did nothing but go on with that collection
    first_base: int  # see `Class.next_base`
    stressed: bool
    failing_allocation: int  # for tests: on a stressed heap, counts down to the one that is to fail
    quarantine: Block | None
    quarantined: int
    resting_size: int  # the most that stays committed between calls
    snapshot: int
    loans: int  # the address of the first open `Loan`
    bytes_borrowed: int

    unmade_class: Class  # these describe the pending error while it is `exceptions.UNMADE`
    unmade_context: Word
    unmade_count: int
    unmade_parts: Annotated[Tail[Word], MOST_MESSAGE_PARTS]

    trace: Ptr[int]
    trace_length: int
    frames_dropped: int
    failing_parts: Annotated[Tail[int], MOST_SAVED_PARTS]  # from an error edge to `traceback.record_frame`
    on_breakpoint: PyObject | None
    last_version: int
    last_serial: int
    being_printed: List | None
    unicode_pages: Dict | None
    twister: Object | None  # behind the functions of `random`
    decimal_rules: Object | None  # of the current context
    opaques: Dict | None  # see `opaque.py`
    has_releases_due: bool
    shapes: Dict | None  # these are caches for `marshal.py`
    known_keys: Tuple | None
    sent_strings: Tuple | None
    refused_call: int  # the number of the last call in which a value could not leave

    output: Ptr[U8]
    output_length: int
    output_left: int
    line_buffered: bool
    output_closed: bool
    input_closed: bool
    bridge: PyObject | None  # `BY_HASH` in `host/bridge.py`, once it has been needed
    has_clock: bool
    write_output: PyObject
    write_error: PyObject
    input: Ptr[U8]  # what is unread of the host's latest chunk
    input_left: int
    input_was_text: bool  # so it may hold lone surrogates
    read_input: PyObject
    arguments: PyObject
    thread_state: Ptr[U8]  # null while the GIL is held
    used_gil: bool
    signals_checked: int
    gil_offered: int
    resolutions: Annotated[Tail[Resolution], RESOLUTION_COUNT]
    root_frame: Annotated[Tail[int], 2]


# As a builtin's parameter types, these stand for `*args` and `**kwargs`.
type Rest = Tuple
type Keywords = Dict
