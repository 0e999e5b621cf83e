"""Types as values: `list[int]`, `int | str`, and the members of `typing`."""

from pinfold.dialect.vocabulary import box, builtin, builtin_class, holds, literal, new, text, unbox, words
from pinfold.runtime import dicts, lists, sequences, str_searching
from pinfold.runtime.attributes import get_attribute, get_attribute_of_class
from pinfold.runtime.calls import call0, call1, call_gathered
from pinfold.runtime.classes import class_items, full_name, lookup
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.hashing import hash_of
from pinfold.runtime.layouts import Class, Dict, Keywords, List, Object, Rest, Str, Tuple
from pinfold.runtime.limits import charge, enter, leave, refuse
from pinfold.runtime.protocol import NOT_IMPLEMENTED, repr_of
from pinfold.runtime.strings import equal
from pinfold.runtime.tuples import concatenate, from_words, pair, single, tuple_of, tuple_of_list
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, UNIT, Word

GENERIC_BUILTINS = (
    "list",
    "tuple",
    "dict",
    "set",
    "frozenset",
    "type",
    "deque",
    "enumerate",
    "slice",
    "Pattern",
    "Match",
)

# These are classes in CPython. Here they are aliases, which `isinstance` knows.
SORTS = ("typing.Union", "typing.TypeVar", "typing.ParamSpec", "typing.TypeVarTuple", "typing.TypeAliasType")
ENUM_TYPE = "enum.EnumType"

# What an alias that has no origin surely lacks, unless it is found by other means.
ABSENT = ("__origin__", "__args__", "__members__", "__dataclass_fields__", "__supertype__", "__value__", "__bound__")


class Alias(Object, kind=HeapKind.DESCRIPTOR, name="GenericAlias"):
    """A union's `args` are its members."""

    is_union: bool
    is_opaque: bool  # CPython would have rearranged its arguments, so it cannot be printed or compared
    label: Str
    origin: Word  # the class that it stands for, or None
    args: Tuple | None
    name: Str | None  # for a `type` statement
    evaluator: Word  # for a `type` statement: the function that gives its value, or None
    details: Dict | None  # other attributes


def new_alias(label: Str, origin: Word = NONE) -> Alias:
    alias = new(Alias)
    alias.label, alias.origin, alias.evaluator = label, origin, NONE
    return alias


@builtin("_native.type_alias")
def labelled_alias(label: Str, origin: Word = NONE, /, *, details: Dict | None = None) -> Alias:
    alias = new_alias(label, origin)
    alias.details = details
    return alias


@builtin("_native.type_statement")
def named_alias(name: Str, evaluator: Word, parameters: Word, /) -> Alias:
    alias, details = new_alias(text(f"__main__.{name}")), dicts.new_dict()
    dicts.store(details, literal("sort"), literal("typing.TypeAliasType"))
    dicts.store(details, literal("__type_params__"), parameters)
    alias.name, alias.evaluator, alias.details = name, evaluator, details
    return alias


def is_sort(alias: Alias) -> bool:
    is_listed = _includes(unbox(literal(SORTS), Tuple), box(alias.label)) or equal(alias.label, text(ENUM_TYPE))
    return is_listed and alias.args is None


def is_of_sort(value: Word, sort: Str) -> bool:
    if not holds(value, Alias):
        return equal(sort, text(ENUM_TYPE)) and class_items(value) != UNIT
    alias = unbox(value, Alias)
    if alias.details and dicts.contains(alias.details, literal("sort")):
        return same_or_equal(dicts.get(alias.details, literal("sort")), box(sort))
    return alias.is_union and equal(sort, alias.label)


def origin_of(word: Word) -> Word:
    return unbox(word, Alias).origin if holds(word, Alias) else word


def subscript(cls: Class, key: Word) -> Word:
    """`cls[key]`."""
    hook = lookup(cls, text("__class_getitem__"))
    if hook != UNIT:
        return call1(get_attribute_of_class(cls, hook), key)
    plain = cls.wraps if cls.wraps else cls
    is_generic = plain.is_builtin and _includes(unbox(literal(GENERIC_BUILTINS), Tuple), box(plain.name))
    if not is_generic and lookup(cls, text("__is_generic__")) == UNIT:
        raise TypeError(f"type '{cls.name}' is not subscriptable")
    alias = new_alias(full_name(cls), box(cls))
    alias.args = _as_tuple(key)
    return box(alias)


def _as_tuple(key: Word) -> Tuple:
    return unbox(key, Tuple) if holds(key, Tuple) else single(key)


def _includes(items: Tuple, item: Word) -> bool:
    return sequences.find(box(items), item, 0, items.length) >= 0


@builtin("GenericAlias.__getitem__")
def subscript_alias(self: Alias, key: Word, /) -> Word:
    if self.args is None and equal(self.label, text("typing.Optional")):
        return _union(pair(key, NONE))
    if self.args is None and equal(self.label, text("typing.Union")):
        return _union(_as_tuple(key))
    alias, args = new_alias(self.label, self.origin), tuple_of_list(lists.list_of(box(_as_tuple(key))))
    alias.args, alias.is_opaque = args, self.args is not None
    is_literal, is_annotated = equal(self.label, text("typing.Literal")), equal(self.label, text("typing.Annotated"))
    for index in range(args.length):
        item = args.items[index]
        if is_literal:
            alias.is_opaque |= holds(item, Alias) or sequences.find(box(args), item, 0, index) >= 0
        elif index == 0 or not is_annotated:
            args.items[index] = _as_type(item)
            alias.is_opaque |= holds(item, Tuple) or is_annotated and _has_label(item, self.label)
    return box(alias)


def _has_label(word: Word, label: Str) -> bool:
    return holds(word, Alias) and equal(unbox(word, Alias).label, label)


def _as_type(word: Word) -> Word:
    if holds(word, Str):
        return box(new_alias(text(f"ForwardRef({word!r})")))
    return box(builtin_class("NoneType")) if word == NONE else word


def _is_type(word: Word) -> bool:
    return holds(word, Class) or holds(word, Alias)


def can_unite(left: Word, right: Word) -> bool:
    if _is_from_typing(left) and holds(right, Str) or holds(left, Str) and _is_from_typing(right):
        return True
    return _is_type(left) and (_is_type(right) or right == NONE) or left == NONE and _is_type(right)


def _is_from_typing(word: Word) -> bool:
    if not holds(word, Alias):
        return False
    alias = unbox(word, Alias)
    if holds(alias.origin, Class):
        return not equal(alias.label, full_name(unbox(alias.origin, Class)))
    return not alias.is_union


def unite(left: Word, right: Word) -> Word:
    return _union(pair(left, right))


def _union(parts: Tuple) -> Word:
    alias, members = new_alias(text("typing.Union")), lists.new_list(0)
    for index in range(parts.length):
        part = parts.items[index]
        inner = unbox(part, Alias).args if holds(part, Alias) and unbox(part, Alias).is_union else single(part)
        if inner:
            for position in range(inner.length):
                _add_member(alias, members, inner.items[position])
    alias.is_union, alias.args = True, tuple_of_list(members)
    return members.items.words[0] if members.length == 1 else box(alias)


def _add_member(union: Alias, members: List, member: Word) -> None:
    member = _as_type(member)
    union.is_opaque |= not _is_type(member) or _is_opaque(member)
    if union.is_opaque or sequences.find(box(members), member, 0, members.length) < 0:
        lists.append(members, member)


def _is_opaque(word: Word) -> bool:
    return holds(word, Alias) and unbox(word, Alias).is_opaque


@builtin("_native.alias_parts")
def parts_of(word: Word, /) -> Word:
    """Its label, its origin and its arguments as they were written, or None unless the word is an alias."""
    if not holds(word, Alias):
        return NONE
    alias = unbox(word, Alias)
    return box(from_words(words(box(alias.label), alias.origin, box(alias.args) if alias.args else literal(())), 3))


def classes_of(alias: Alias, caller: Str) -> Word:
    """What `isinstance` tests for, given an alias."""
    if alias.is_union and alias.args:
        return box(alias.args)
    if alias.args:
        raise TypeError(f"{caller}() argument 2 cannot be a parameterized generic")
    return NONE if alias.origin == NONE else box(single(alias.origin))


@builtin("GenericAlias.__call__")
def call_origin(self: Alias, /, args: Rest, keywords: Keywords) -> Word:
    if self.origin == NONE:
        raise TypeError(f"Cannot instantiate {self.label}")
    return call_gathered(self.origin, args, keywords)


@builtin("GenericAlias.__getattr__")
def origin_attribute(self: Alias, name: Str, /) -> Word:
    if self.details and dicts.contains(self.details, box(name)):
        return dicts.get(self.details, box(name))
    if self.evaluator != NONE and equal(name, text("__value__")):
        return call0(self.evaluator)
    if equal(name, text("__name__")) and (self.origin == NONE or _is_from_typing(box(self))):
        return box(
            str_searching.remove_prefix(str_searching.remove_prefix(self.label, text("typing.")), text("__main__."))
        )
    if self.args and not self.is_opaque and equal(name, text("__args__")):
        return box(_flat_arguments(self, self.args))
    if self.args and not self.is_opaque and equal(self.label, text("typing.Annotated")):
        if equal(name, text("__metadata__")):
            return box(from_words(self.args.items + 1, max(self.args.length - 1, 0)))
    elif equal(name, text("__metadata__")):
        raise AttributeError("__metadata__")
    if not holds(self.origin, Class) and _includes(unbox(literal(ABSENT), Tuple), box(name)):
        if self.args is None or not (equal(name, text("__origin__")) or equal(name, text("__args__"))):
            raise AttributeError(f"{name}")
    if self.origin == NONE or self.is_opaque:
        refuse(text(f"pinfold does not support the attribute '{name}' of {self.label}"))
    return self.origin if equal(name, text("__origin__")) else get_attribute(self.origin, name)


def _flat_arguments(alias: Alias, args: Tuple) -> Tuple:
    """A callable's parameters lose their list, and `Annotated` its metadata."""
    if args.length == 2 and holds(args.items[0], List) and not equal(alias.label, text("typing.Literal")):
        return unbox(concatenate(tuple_of(args.items[0]), box(single(args.items[1]))), Tuple)
    return from_words(args.items, min(args.length, 1)) if equal(alias.label, text("typing.Annotated")) else args


@builtin("GenericAlias.__eq__")
def aliases_equal(self: Alias, other: Word, /) -> Word:
    if not holds(other, Alias):
        return NOT_IMPLEMENTED
    alias = unbox(other, Alias)
    if self is alias or self.args is None or alias.args is None or self.is_union != alias.is_union:
        return box(self is alias)
    if not self.is_union and not equal(self.label, alias.label):
        return box(False)
    if self.is_opaque or alias.is_opaque:
        refuse(text(f"pinfold cannot compare these uses of {self.label}"))
    if not self.is_union and not equal(self.label, text("typing.Literal")):
        return box(self.origin == alias.origin and same_or_equal(box(self.args), box(alias.args)))
    for index in range(self.args.length):
        if not _includes(alias.args, self.args.items[index]):
            return box(False)
    return box(self.args.length == alias.args.length)


@builtin("GenericAlias.__hash__")
def hash_alias(self: Alias, /) -> int:
    return hash_of(self.origin)


@builtin("GenericAlias.__repr__")
def describe(self: Alias, /) -> Str:
    args = self.args
    if args is None:
        return self.name if self.name else self.label
    if self.is_opaque:
        refuse(text(f"pinfold cannot print this use of {self.label}"))
    if self.is_union:
        return _listed(args, text(" | "), True)
    return text(f"{self.label}[{_listed(args, text(', '), False) if args.length else text('()')}]")


def _listed(args: Tuple, separator: Str, is_union: bool) -> Str:
    nothing, listed = box(builtin_class("NoneType")), text("")
    for index in range(args.length):
        charge(1)
        part = text("None") if is_union and args.items[index] == nothing else _describe_argument(args.items[index])
        listed = text(f"{listed}{separator}{part}") if index else part
    return listed


def _describe_argument(word: Word) -> Str:
    if holds(word, Class):
        return full_name(unbox(word, Class))
    if holds(word, Alias) and unbox(word, Alias).name:
        return unbox(word, Alias).label
    if holds(word, List):
        enter()
        try:
            return text(f"[{_listed(tuple_of(word), text(', '), False)}]")
        finally:
            leave()
    return text("...") if word == literal(...) else repr_of(word)
