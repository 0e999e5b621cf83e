"""The formats that compiled code, the collector, the host and the debugger share."""

from pinfold.values.kinds import HeapKind, NativeKind
from pinfold.values.slots import COLLECTED, UNINIT, DebugSlotKind, Reference, Scalar
from pinfold.values.word import (
    CANONICAL_NAN,
    I48_MAX,
    I48_MIN,
    PAYLOAD_MASK,
    TAG_BASE,
    TAG_BOOL,
    TAG_FUNCTION,
    TAG_HEAP,
    TAG_INT,
    TAG_MASK,
    TAG_MODULE_FN,
    TAG_NONE,
    TAG_REF,
    TAG_SHIFT,
    TAG_UNIT,
    get_payload,
    get_tag,
    is_number,
    is_tagged,
    make_tagged,
    sign_extend_i48,
)
lazy from pinfold.values.flat.arena import Arena
lazy from pinfold.values.flat.handles import Handle
lazy from pinfold.values.flat.hints import layout_of
lazy from pinfold.values.flat.layouts import Layout
lazy from pinfold.values.flat.scalars import read_scalar_le, write_scalar_le
lazy from pinfold.values.flat.targets import Target
lazy from pinfold.values.references import RefTarget

__all__ = [
    "CANONICAL_NAN",
    "COLLECTED",
    "I48_MAX",
    "I48_MIN",
    "PAYLOAD_MASK",
    "TAG_BASE",
    "TAG_BOOL",
    "TAG_FUNCTION",
    "TAG_HEAP",
    "TAG_INT",
    "TAG_MASK",
    "TAG_MODULE_FN",
    "TAG_NONE",
    "TAG_REF",
    "TAG_SHIFT",
    "TAG_UNIT",
    "UNINIT",
    "Arena",
    "DebugSlotKind",
    "Handle",
    "HeapKind",
    "Layout",
    "NativeKind",
    "RefTarget",
    "Reference",
    "Scalar",
    "Target",
    "get_payload",
    "get_tag",
    "is_number",
    "is_tagged",
    "layout_of",
    "make_tagged",
    "read_scalar_le",
    "sign_extend_i48",
    "write_scalar_le",
]
