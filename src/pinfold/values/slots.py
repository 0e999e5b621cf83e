"""Debug slots: one 64-bit word for each local of each live frame.

A frame is `[parent frame][site][slot 0][slot 1]...` on the native stack. The site is static data that
lists the slots that are roots while the frame waits in its current call.

A slot starts as zero, which means "not written yet". A store adds the kind's bias, so that the
payloads that programs really use (0, False, 0.0) do not read as unwritten.
"""

import struct
from enum import Enum, IntEnum, auto
from typing import Final, NamedTuple

from pinfold.values.kinds import NativeKind
from pinfold.values.word import TAG_BASE

FRAME_PARENT: Final = 0
FRAME_SITE: Final = 8
FRAME_SLOTS: Final = 16

# A site lists a slot as `index << SITE_KIND_BITS | kind`.
SITE_KIND_BITS: Final = 4

# What the collector leaves in a slot whose object has died. In each kind that may hold a pointer,
# these are the bits of the impossible address 8.
COLLECTED_BITS: Final = 8

_WORD_RANGE = 1 << 64


class Absent(Enum):
    """Why a local has no value to show."""

    UNINIT = "<uninit>"
    COLLECTED = "<collected>"

    def __repr__(self) -> str:
        return self.value

    __str__ = __repr__


UNINIT: Final = Absent.UNINIT
COLLECTED: Final = Absent.COLLECTED


class Scalar(NamedTuple):
    """A slot's value that is complete in itself."""

    value: int | float | bool | str


class Reference(NamedTuple):
    """A slot's value that may lead into the heap."""

    kind: NativeKind
    bits: int


class DebugSlotKind(IntEnum):
    """What a slot's word means."""

    REFERENCE = 0
    EXACT_INT = auto()
    WORD = auto()
    INT = auto()
    UINT = auto()
    FLOAT = auto()
    BOOL = auto()
    CHAR = auto()
    BYTE = auto()

    @staticmethod
    def of(kind: NativeKind) -> DebugSlotKind:
        """The slot kind that holds values of a representation."""
        return _SLOT_KINDS[kind]

    @property
    def store_bias(self) -> int:
        """What a store adds to the payload, wrapping."""
        return _BIASES[self]

    def read(self, stored: int) -> Scalar | Reference | Absent:
        """Decode a slot's word. Only the three kinds that may hold a pointer give a `Reference`."""
        if stored == 0:
            return UNINIT
        if self in _REFERENCES and stored == COLLECTED_BITS:
            return COLLECTED
        return self.decode((stored - self.store_bias) % _WORD_RANGE)

    def decode(self, bits: int) -> Scalar | Reference:
        """A payload of this kind, with no bias."""
        if self in _REFERENCES:
            return Reference(_REFERENCES[self], bits)
        if self is DebugSlotKind.CHAR:
            return Scalar(chr(bits))
        return Scalar(struct.unpack_from(_SCALAR_FORMATS[self], bits.to_bytes(8, "little"))[0])


WORD_BIAS: Final = _WORD_RANGE - TAG_BASE

_BIASES = {
    DebugSlotKind.REFERENCE: 0,
    DebugSlotKind.EXACT_INT: 0,  # zero has a clear low bit, so it is the null pointer
    DebugSlotKind.WORD: WORD_BIAS,  # takes the null heap word to zero, and any other to its address
    DebugSlotKind.INT: -(1 << 63),
    DebugSlotKind.UINT: 0x5555_5555_5555_5557,  # masks and their neighbours must stay readable
    DebugSlotKind.FLOAT: 1,
    DebugSlotKind.BOOL: 1,
    DebugSlotKind.CHAR: 1,
    DebugSlotKind.BYTE: 1,
}

_SLOT_KINDS = {
    NativeKind.INT: DebugSlotKind.INT,
    NativeKind.UINT: DebugSlotKind.UINT,
    NativeKind.EXACT_INT: DebugSlotKind.EXACT_INT,
    NativeKind.FLOAT: DebugSlotKind.FLOAT,
    NativeKind.BOOL: DebugSlotKind.BOOL,
    NativeKind.CHAR: DebugSlotKind.CHAR,
    NativeKind.POINTER: DebugSlotKind.REFERENCE,
    NativeKind.WORD: DebugSlotKind.WORD,
    NativeKind.ADDRESS: DebugSlotKind.UINT,
    NativeKind.BYTE: DebugSlotKind.BYTE,
    NativeKind.FIXED: DebugSlotKind.INT,
}

# For each `NativeKind`, in order.
STORE_BIASES: Final = tuple(_BIASES[_SLOT_KINDS[kind]] for kind in NativeKind)

_REFERENCES = {slot: kind for kind, slot in _SLOT_KINDS.items() if kind.is_traced}

_SCALAR_FORMATS = {
    DebugSlotKind.INT: "<q",
    DebugSlotKind.UINT: "<Q",
    DebugSlotKind.FLOAT: "<d",
    DebugSlotKind.BOOL: "<?",
    DebugSlotKind.BYTE: "<B",
}
