"""The kinds of heap objects, and of the values that compiled code keeps in registers and slots."""

from enum import IntEnum, auto


class HeapKind(IntEnum):
    """The first byte of every heap object. Zero marks a free block."""

    STR = 1
    BYTES = auto()
    BIG_INT = auto()
    TUPLE = auto()
    LIST = auto()
    DICT = auto()
    SET = auto()
    FROZENSET = auto()
    DEQUE = auto()
    RANGE = auto()
    SLICE = auto()
    VIEW = auto()
    INSTANCE = auto()
    CLASS = auto()
    CLOSURE = auto()
    BOUND_METHOD = auto()
    DESCRIPTOR = auto()
    SUPER = auto()
    CELL = auto()
    PROJECTED_REF = auto()
    ITERATOR = auto()
    GENERATOR = auto()
    SINGLETON = auto()
    BUFFER = auto()
    COMPLEX = auto()
    PACKED = auto()
    ARENA = auto()


class ItemKind(IntEnum):
    """What the items of a view are."""

    BOOL = 0
    SIGNED = auto()
    UNSIGNED = auto()
    FLOAT = auto()


class NativeKind(IntEnum):
    """How compiled code represents a value. Nothing ever guesses this from the value's bits."""

    INT = 0  # a signed machine word
    UINT = auto()  # an unsigned machine word
    EXACT_INT = auto()  # 63 bits above a set low bit, or else the address of a big int
    FLOAT = auto()
    BOOL = auto()
    CHAR = auto()  # a string of one character, as its code point
    POINTER = auto()  # the address of a heap object, whose header holds its `HeapKind`
    WORD = auto()  # a NaN-boxed word
    ADDRESS = auto()  # an address that the collector does not follow
    BYTE = auto()  # These two are for the locals of bounded code.
    FIXED = auto()

    @property
    def is_traced(self) -> bool:
        """Whether a value of this kind can keep a heap object alive."""
        return self in _TRACED


_TRACED = frozenset({NativeKind.EXACT_INT, NativeKind.POINTER, NativeKind.WORD})
