"""What a class gives for one of its slots, or a named tuple's class for one of its fields."""

from pinfold.dialect.vocabulary import box, builtin, new, text, unbox
from pinfold.runtime import dicts, strings
from pinfold.runtime.attributes import own_attribute, raise_missing
from pinfold.runtime.classes import is_instance
from pinfold.runtime.layouts import Class, Object, Str
from pinfold.runtime.limits import charge, refuse
from pinfold.runtime.words import as_short, class_of
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, UNIT, Word


class Member(Object, kind=HeapKind.DESCRIPTOR, name="member_descriptor"):
    owner: Class
    name: Str
    item: int  # its index in a named tuple, or -1 for a slot
    doc: Word


def member_of(cls: Class, name: Str) -> Word:
    """UNIT if there is none. It is made when it is first asked for, and kept under a name that no script can write."""
    charge(cls.mro.length)
    for index in reversed(range(cls.mro.length)):
        owner = unbox(cls.mro.items[index], Class)
        place = dicts.get_string(owner.fields, name)
        if owner.is_closed and name.length and place != UNIT:
            key = text(f"member {name}")
            if dicts.get_string(owner.attributes, key) == UNIT:
                dicts.store(owner.attributes, box(key), box(_new_member(owner, name, as_short(place))))
            return dicts.get_string(owner.attributes, key)
    return UNIT


def _new_member(owner: Class, name: Str, place: int) -> Member:
    member = new(Member)
    member.owner, member.name, member.item, member.doc = owner, name, -1, NONE
    if 0 < place <= owner.named_items:
        member.item, member.doc = place - 1, box(text(f"Alias for field number {place - 1}"))
    return member


@builtin("member_descriptor.__get__")
def get_member(self: Member, instance: Word, cls: Word = NONE, /) -> Word:
    if instance == NONE:
        return box(self)
    if not is_instance(instance, self.owner):
        subject = text(f"descriptor '{self.name}' for '{self.owner.name}' objects")
        raise TypeError(f"{subject} doesn't apply to a '{class_of(instance).error_name}' object")
    value = own_attribute(instance, self.name)
    if value == UNIT:
        raise_missing(instance, self.name)
    return value


@builtin("member_descriptor.__set__")
def set_member(self: Member, instance: Word, value: Word, /) -> None:
    refuse(text("pinfold does not support assigning through a slot's descriptor; use object.__setattr__"))


@builtin("member_descriptor.__name__", getter=True)
def member_name(self: Member, /) -> Str:
    return self.name


@builtin("member_descriptor.__doc__", getter=True)
def member_doc(self: Member, /) -> Word:
    return self.doc


@builtin("member_descriptor.__setattr__")
def set_member_doc(self: Member, name: Str, value: Word, /) -> None:
    if self.item < 0 or not strings.equal(name, text("__doc__")):
        raise AttributeError("readonly attribute")
    self.doc = value


@builtin("member_descriptor.__repr__")
def describe(self: Member, /) -> Str:
    if self.item < 0:
        return text(f"<member '{self.name}' of '{self.owner.name}' objects>")
    return text(f"_tuplegetter({self.item}, {self.doc!r})")
