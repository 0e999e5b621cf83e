"""Kinded references. A target names a slot and carries that slot's kind, so no access inspects bits."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any, ClassVar

from pinfold.values.kinds import NativeKind


class Variant(IntEnum):
    """The first field of a target at run time. See `runtime/references.py`."""

    LOCAL = 0
    MODULE_BINDING = auto()
    TYPED_FIELD = auto()
    TYPED_INDEX = auto()


class Request(IntEnum):
    """What the host asks of one of its references. See `runtime/host_references.py`."""

    FOLLOW = auto()  # takes the names of fields
    RECEIVER = auto()
    READ = auto()
    WRITE = auto()  # takes a value and its annotation


class RefTarget:
    """What a reference refers to: one of the four variants below."""

    Local: ClassVar[type[Local]]
    ModuleBinding: ClassVar[type[ModuleBinding]]
    TypedField: ClassVar[type[TypedField]]
    TypedIndex: ClassVar[type[TypedIndex]]

    kind: NativeKind

    def projected_kind(self) -> NativeKind:
        """The kind of the slot itself, and not of the object that it is in."""
        return self.kind


@dataclass(frozen=True)
class Local(RefTarget):
    """A local, in the frame whose call depth is `frame_index`. It cannot leave that frame."""

    frame_index: int
    slot_index: int
    kind: NativeKind


@dataclass(frozen=True)
class ModuleBinding(RefTarget):
    binding_idx: int
    kind: NativeKind


@dataclass(frozen=True)
class TypedField(RefTarget):
    """The field at a byte offset in an instance, which it keeps alive."""

    receiver: Any
    field_offset: int
    kind: NativeKind


@dataclass(frozen=True)
class TypedIndex(RefTarget):
    """An element of a list, which it keeps alive. The index is checked at each use."""

    receiver: Any
    index: int
    kind: NativeKind


RefTarget.Local, RefTarget.ModuleBinding = Local, ModuleBinding
RefTarget.TypedField, RefTarget.TypedIndex = TypedField, TypedIndex
