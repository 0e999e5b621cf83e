"""Kinded references. See `values/references.py`.

A reference to a local or a global is a `TAG_REF` word: the address of a `Target` in the frame or in the
module's table. One to a field or an element is a heap object, so that it keeps its receiver alive.

A local's slot is its debug slot, so it is biased, and zero while the local is unbound.
"""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import (
    U8,
    U32,
    Exact,
    Ptr,
    Struct,
    bits,
    box,
    builtin,
    context,
    holds,
    inline,
    literal,
    new,
    size_of,
    special,
    text,
    unbox,
)
from pinfold.runtime import ints, lists, strings, subscripts
from pinfold.runtime.attribute_caches import field_index
from pinfold.runtime.attributes import get_attribute, set_attribute
from pinfold.runtime.layouts import Cell, Instance, List, Object, Str, Tuple
from pinfold.runtime.variables import raise_unbound, raise_undefined
from pinfold.runtime.words import as_bool, as_object, box_object, class_of
from pinfold.values.kinds import HeapKind, NativeKind
from pinfold.values.references import Variant
from pinfold.values.slots import STORE_BIASES
from pinfold.values.word import TAG_MODULE_FN, TAG_REF, UNIT, Word, get_payload, has_tag, make_tagged


class Slot(Struct):
    stored: int


class Target(Struct):
    variant: U8
    kind: U8
    index: U32  # the slot's, or the binding's
    frame_index: int
    slot: Ptr[int]
    name: Str


class Projection(Object, kind=HeapKind.PROJECTED_REF, name="pinfold.Ref"):
    """The slots of fields and elements are words."""

    variant: U8
    receiver: Word
    index: int  # a field's offset or an element's index. An attribute that has no field has offset zero.
    name: Str | None


@inline
def describe(target: Target, variant: int, kind: int, index: int, slot: Ptr[int], name: Str) -> Word:
    """Fill in a target, and give its reference."""
    target.variant, target.kind, target.index, target.slot, target.name = variant, kind, index, slot, name
    target.frame_index = context().depth
    return make_tagged(TAG_REF, bits(target))


@inline
def target_of(reference: Word) -> Target:
    return cast(Target, get_payload(reference))


def is_reference(word: Word) -> bool:
    return has_tag(word, TAG_REF) or holds(word, Projection)


@builtin("pinfold.ref")
def make_indirectly(target: Word, /) -> NoReturn:
    """The compiler replaces every call of `ref`, and refuses any other use of its name."""
    raise TypeError("ref() must be applied directly to a variable, a field or an element")


def _project(variant: int, receiver: Word, index: int, name: Str | None) -> Projection:
    made = new(Projection)
    made.variant, made.receiver, made.index, made.name = variant, receiver, index, name
    return made


@builtin("_native.field_reference")
def field_reference(owner: Word, name: Str, /) -> Projection:
    if not holds(owner, Instance):
        raise TypeError(f"ref() needs an attribute of an instance, not of a '{class_of(owner).error_name}' object")
    cls = unbox(owner, Instance).cls
    index = field_index(cls, name) if has_tag(cls.specials[special("__setattr__")], TAG_MODULE_FN) else -1
    return _project(Variant.TYPED_FIELD, owner, size_of(Instance) + 8 * index if index >= 0 else 0, name)


@builtin("_native.cell_reference")
def cell_reference(cell: Cell, name: Str, /) -> Projection:
    """For a local that a closure which outlives the frame also uses."""
    return _project(Variant.TYPED_FIELD, box(cell), size_of(Cell) - 8, name)


@builtin("_native.element_reference")
def element_reference(owner: Word, index: Word, /) -> Projection:
    """A negative index counts from where the end is now."""
    if not holds(owner, List):
        raise TypeError(f"ref() needs an element of a list, not of a '{class_of(owner).error_name}' object")
    position = subscripts.to_position(owner, index)
    lists.get_item(unbox(owner, List), position)
    return _project(
        Variant.TYPED_INDEX, owner, position + unbox(owner, List).length if position < 0 else position, None
    )


@inline
def _field(projection: Projection) -> Ptr[Word]:
    return cast(Ptr[Word], cast(Ptr[U8], as_object(projection.receiver)) + projection.index)


@builtin("pinfold.Ref.value", getter=True)
def load(self: Word, /) -> Word:
    if has_tag(self, TAG_REF):
        return _load_target(target_of(self))
    if not holds(self, Projection):
        raise TypeError(f"expected a reference, not {class_of(self).error_name}")
    projection = unbox(self, Projection)
    if projection.name is None:
        return lists.get_item(unbox(projection.receiver, List), projection.index)
    if projection.index and _field(projection)[0] != UNIT:
        return _field(projection)[0]
    if holds(projection.receiver, Cell):
        raise_unbound(projection.name)
    return get_attribute(projection.receiver, projection.name)


def store(reference: Word, value: Word) -> None:
    """Inference has widened the slot's type to take the value, so it fits the slot's kind."""
    if has_tag(reference, TAG_REF):
        _store_target(target_of(reference), value)
        return
    projection = unbox(reference, Projection)
    if projection.name is None:
        lists.set_item(unbox(projection.receiver, List), projection.index, value)
    elif projection.index:
        _field(projection)[0] = value
    else:
        set_attribute(projection.receiver, projection.name, value)


def raise_unbound_local(reference: Word) -> NoReturn:
    raise_unbound(target_of(reference).name)


def _bias(kind: int) -> int:
    return ints.low_bits_of_word(unbox(literal(STORE_BIASES), Tuple).items[kind])


def _load_target(target: Target) -> Word:
    if target.variant == Variant.MODULE_BINDING:
        if cast(Ptr[Word], target.slot)[0] == UNIT:
            raise_undefined(target.name)
        return cast(Ptr[Word], target.slot)[0]
    stored = cast(Slot, target.slot).stored
    if stored == 0:
        raise_unbound(target.name)
    payload = stored - _bias(target.kind)
    match target.kind:
        case NativeKind.INT:
            return ints.box_int(payload)
        case NativeKind.EXACT_INT:
            return box(Exact(payload))
        case NativeKind.FLOAT:
            return box(cast(float, payload))
        case NativeKind.BOOL:
            return box(payload != 0)
        case NativeKind.CHAR:
            return strings.box_character(payload)
        case NativeKind.POINTER:
            return box_object(cast(Object, payload))
        case _:
            return Word(payload)


def _store_target(target: Target, value: Word) -> None:
    if target.variant == Variant.MODULE_BINDING:
        cast(Ptr[Word], target.slot)[0] = value
        return
    match target.kind:
        case NativeKind.INT:
            payload = ints.low_bits_of_word(value)
        case NativeKind.EXACT_INT:
            payload = bits(ints.from_word(value))
        case NativeKind.BOOL:
            payload = int(as_bool(value))
        case NativeKind.CHAR:
            payload = strings.char_at(unbox(value, Str), 0)
        case NativeKind.POINTER:
            payload = bits(as_object(value))
        case _:
            payload = bits(value)
    cast(Slot, target.slot).stored = payload + _bias(target.kind)


@builtin("pinfold.Ref.__repr__", "ignore(self)")
def describe_reference(self: Word, /) -> Str:
    return text("<reference>")
