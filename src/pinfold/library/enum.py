"""`enum`, with `__init_subclass__` in place of a metaclass.

The runtime iterates over a class, measures it and searches it through its `__class_items__` and
`__class_contains__`.
"""

from typing import Any

from pinfold.library._flags import name_of_union, within_boundary
from pinfold.library.native import attributes_of, refuse

_ABSENT: Any = object()

# An enum takes these from its parent, even where a mixed-in type comes first.
_TEXT_METHODS = ("__repr__", "__str__", "__format__")
_FLAG_OPERATORS = ("__or__", "__and__", "__xor__", "__ror__", "__rand__", "__rxor__", "__invert__")

# The latest enum of each qualified name, for members that the host passes back.
_enums: dict[str, Any] = {}


class auto:
    """Within a class's body, `|` on these waits until their values are known."""

    def __init__(self) -> None:
        self.value: Any = _ABSENT
        self.parts: tuple[Any, ...] = ()

    def __or__(self, other: Any) -> Any:
        union = auto()
        union.parts = self, other
        return union

    __ror__ = __or__

    def _unsupported(self, other: Any = None) -> Any:
        refuse("pinfold supports no operator but | on auto() in the body of an enum")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __and__ = __xor__ = __lshift__ = _unsupported


def _settle(cls: Any, name: str, value: Any, earlier: list[Any]) -> Any:
    if type(value) is tuple:
        return tuple([_settle(cls, name, part, earlier) for part in value])
    if not isinstance(value, auto):
        return value
    if value.parts:
        return _settle(cls, name, value.parts[0], earlier) | _settle(cls, name, value.parts[1], earlier)
    if value.value is _ABSENT:
        value.value = cls._generate_next_value_(name, 1, len(cls._member_names_), earlier[:])
    return value.value


class member:
    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    def __init__(self, value: Any) -> None:
        self.value = value


def _is_member(cls: type, name: str, value: Any) -> bool:
    is_special = (name[0] == name[-1] == "_" and len(name) > 2) or name.startswith(f"_{cls.__name__}__")
    is_nested = isinstance(value, type) and value.__qualname__ == f"{cls.__qualname__}.{value.__name__}"
    return not (is_special or is_nested or isinstance(value, nonmember) or hasattr(type(value), "__get__"))


def _entries_of(cls: Any) -> list[tuple[str, Any]]:
    """The names and values of the members in a class's body. The other attributes take their final forms."""
    ignored = attributes_of(cls).get("_ignore_", ())
    for name in (*(ignored.replace(",", " ").split() if isinstance(ignored, str) else ignored), "_ignore_"):
        if name in attributes_of(cls):
            delattr(cls, name)
    entries = []
    for name, value in attributes_of(cls).items():
        if _is_member(cls, name, value):
            entries.append((name, value.value if isinstance(value, member) else value))
        elif isinstance(value, nonmember):
            setattr(cls, name, value.value)
    return entries


def _make_member(cls: Any, value: Any) -> Any:
    args = value if type(value) is tuple and cls._member_type_ is not tuple else (value,)
    if cls.__new__ is not Enum.__new__:
        member = cls.__new__(cls, *args)
        if not isinstance(member, cls):
            refuse("pinfold does not support an enum whose members are of another class")
    elif issubclass(cls, StrEnum) and len(args) == 1 and not isinstance(args[0], str):
        raise TypeError(f"{args[0]!r} is not a string")
    else:
        member = object.__new__(cls, *args)
    if not hasattr(member, "_value_"):
        member._value_ = value if cls._member_type_ is object else cls._member_type_(*args)
    return member, args


def _name_member(member: Any, name: str | None) -> None:
    member._name_ = name
    for attribute, value in (("name", name), ("value", member._value_)):
        if not isinstance(getattr(type(member), attribute, None), property):
            object.__setattr__(member, attribute, value)


def _find(cls: Any, value: Any) -> Any:
    try:
        return cls._value2member_map_.get(value)
    except TypeError:
        return next((member for member in cls._member_map_.values() if member._value_ == value), None)


def _populate(cls: Any, entries: list[tuple[str, Any]]) -> None:
    earlier: list[Any] = []
    for name, given in entries:
        earlier.append(_settle(cls, name, given, earlier))
        member, args = _make_member(cls, earlier[-1])
        _name_member(member, name)
        if cls.__init__ is not object.__init__:
            member.__init__(*args)
            _name_member(member, name)
        if (first := _find(cls, member._value_)) is not None:
            member = first
        else:
            if not issubclass(cls, Flag) or member._value_.bit_count() == 1:
                cls._member_names_.append(name)
                cls.__class_items__.append(member)
            try:
                cls._value2member_map_[member._value_] = member
            except TypeError:
                pass
        setattr(cls, name, member)
        cls._member_map_[name] = member
    if cls._member_type_ in (int, str):  # Through a member, the attributes of its value hide the other members.
        for name in [name for name, _ in entries if hasattr(cls._member_type_, name)]:
            for member in cls._member_map_.values():
                object.__setattr__(member, name, getattr(member._value_, name))
    if entries:  # From here on, calling the class finds a member.
        cls.__new__, cls.__init__ = staticmethod(Enum.__new__), object.__init__
        _enums[cls.__qualname__] = cls


def _returning_member(parts: tuple[str, str | None, Any, bool]) -> Any:
    """The member that one of the host's stands for. Without one, that of an `IntEnum`, say, is its plain value."""
    enum_name, name, value, is_plain = parts
    cls = _enums.get(enum_name)
    if cls is not None and name in cls._member_map_:
        return cls._member_map_[name]
    if cls is not None and issubclass(cls, Flag):
        member = _find(cls, value)
        return Flag._missing_.__func__(cls, value) if member is None else member  # type: ignore[attr-defined]
    if not is_plain:
        raise TypeError(f"the script has no enum member {enum_name}.{name}")
    return value


def _derive(base: Any, typename: str, names: Any, start: int = 1, **options: Any) -> Any:
    bases = (options["type"], base) if options.get("type") else (base,)
    made: Any = type(typename, bases, {"__module__": options.get("module") or "__main__"})
    made.__qualname__ = options.get("qualname") or typename
    if options.get("boundary"):
        made._boundary_ = options["boundary"]
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    entries: list[tuple[str, Any]] = []
    for entry in names.items() if isinstance(names, dict) else names:
        if isinstance(entry, str):
            entry = entry, base._generate_next_value_(entry, start, len(entries), [value for _, value in entries])
        entries.append(entry)
    _populate(made, entries)
    return made


class _Members:
    """`__members__`, whose class is loaded only if it is asked for."""

    def __get__(self, instance: Any, owner: Any) -> Any:
        from pinfold.library._reflection import mappingproxy

        return mappingproxy(owner._member_map_)


class Enum:
    __sealed__ = True
    __virtual__ = ("__is_regex_flag__",)  # See `runtime/abstract_classes.py`.
    __members__ = _Members()
    _member_map_: dict[str, Any] = {}
    _name_: Any
    _value_: Any

    def __init_subclass__(cls: Any, boundary: Any = None) -> None:
        if boundary:
            cls._boundary_ = boundary
        for base in cls.__mro__[1:]:
            if issubclass(base, Enum) and base._member_map_:
                raise TypeError(f"<enum {cls.__name__!r}> cannot extend <enum {base.__name__!r}>")
        entries = _entries_of(cls)
        cls._member_type_ = next((base for base in cls.__mro__ if not issubclass(base, Enum)), object)
        kind: Any = cls._member_type_
        if kind.__module__ == "builtins" and kind not in (object, int, str, float, complex, bytes, tuple, frozenset):
            refuse(f"pinfold does not support enums of {kind.__name__}")
        if kind.__new__ is object.__new__ and not hasattr(kind, "__record__"):  # A mixin may come before the data type.
            others = [base for base in cls.__mro__[:-1] if not issubclass(base, Enum)]
            cls._member_type_ = next((base for base in others if base.__module__ == "builtins"), object)
        parent = next(base for base in cls.__mro__[1:] if issubclass(base, Enum))
        for name in (*_TEXT_METHODS, *(_FLAG_OPERATORS if hasattr(parent, "_all_bits_") else ())):
            if name not in attributes_of(cls) and getattr(cls, name) is getattr(cls._member_type_, name, None):
                setattr(cls, name, getattr(parent, name))
        cls._member_map_, cls._value2member_map_, cls._member_names_, cls.__class_items__ = {}, {}, [], []
        _populate(cls, entries)
        order = attributes_of(cls).get("_order_", cls._member_names_)
        order = order.replace(",", " ").split() if isinstance(order, str) else order
        order = [name for name in order if name in cls._member_names_ or name not in cls._member_map_]
        if order != cls._member_names_:
            raise TypeError(f"member order does not match _order_:\n  {cls._member_names_!r}\n  {order!r}")

    def __new__(cls: Any, value: Any, names: Any = _ABSENT, *more: Any, **options: Any) -> Any:
        if names is not _ABSENT:
            if not cls._member_map_:
                return _derive(cls, value, names, **options)
            value = (value, names, *more)
        member = value if type(value) is cls else _find(cls, value)
        if member is None:
            member = cls._missing_(value)
        if member is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return member

    @classmethod
    def __class_getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    @classmethod
    def __class_contains__(cls, value: Any) -> bool:
        if isinstance(value, cls):
            return True
        if issubclass(cls, Flag):
            try:
                return isinstance(cls._missing_(value), cls)
            except ValueError:
                pass
        return _find(cls, value) is not None

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return max(last_values) + 1 if last_values else start

    def _add_alias_(self, name: str) -> None:
        if self._member_map_.get(name, self) is not self:
            raise NameError(f"{name!r} is already bound: {self._member_map_[name]!r}")
        if name not in self._member_map_:
            setattr(type(self), name, self)
            self._member_map_[name] = self

    def _add_value_alias_(self: Any, value: Any) -> None:
        if (bound := self._value2member_map_.setdefault(value, self)) is not self:
            raise ValueError(f"{value!r} is already bound: {bound!r}")

    def _reserve_fields(self) -> None:
        """Never called: the attributes that a method assigns have fixed places in each instance."""
        refuse("_reserve_fields is not part of an enum's interface")
        self.name = self.value = self._name_ = self._value_ = None

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("name", "value"):
            raise AttributeError(f"<enum 'Enum'> cannot set attribute {name!r}")
        object.__setattr__(self, name, value)

    def __repr__(self) -> str:
        shown = repr(self._value_)
        if hasattr(self, "__record__"):  # The dataclass's own name is left out.
            shown = shown.partition("(")[2][:-1]
        return f"<{type(self).__name__}.{self._name_}: {shown}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __copy__(self, memo: Any = None) -> Any:
        return self

    __deepcopy__ = __copy__


def _value_as_text(self: Any) -> str:
    return str(self._value_)


def _format_value(self: Any, spec: str) -> str:
    return format(self._value_, spec) if spec or isinstance(self, str) else str(self)


class IntEnum(int, Enum):
    __str__, __format__ = _value_as_text, _format_value


class StrEnum(str, Enum):
    __str__, __format__ = _value_as_text, _format_value

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return name.lower()


IntEnum.__sealed__ = StrEnum.__sealed__ = True


class Flag(Enum):
    __virtual__ = Enum.__virtual__
    _boundary_ = "strict"

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return 1 << max(last_values).bit_length() if last_values else start

    @classmethod
    def _all_bits_(cls: Any) -> Any:
        return sum([member._value_ for member in cls])

    @classmethod
    def _missing_(cls: Any, value: Any) -> Any:
        if not isinstance(value, int):
            return None
        kept = within_boundary(cls, int(value))
        if kept is None:
            return value
        if kept not in cls._value2member_map_:
            name, member = name_of_union(cls, kept), _make_member(cls, kept)[0]
            _name_member(member, name)
            cls._value2member_map_[kept] = member
        return cls._value2member_map_.setdefault(value, cls._value2member_map_[kept])

    def __iter__(self: Any) -> Any:
        return iter([member for member in type(self).__class_items__ if member._value_ & self._value_])

    def __len__(self) -> Any:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __contains__(self, other: Any) -> Any:
        if not isinstance(other, type(self)):
            kinds = f"{type(other).__qualname__!r} and {type(self).__qualname__!r}"
            raise TypeError(f"unsupported operand type(s) for 'in': {kinds}")
        return other._value_ & self._value_ == other._value_

    def _combine(self: Any, other: Any, operation: Any) -> Any:
        if isinstance(other, type(self)) or (isinstance(self, int) and isinstance(other, int)):
            return type(self)(operation(self._value_, getattr(other, "_value_", other)))
        return NotImplemented

    def __or__(self, other: Any) -> Any:
        return self._combine(other, lambda ours, theirs: ours | theirs)

    def __and__(self, other: Any) -> Any:
        return self._combine(other, lambda ours, theirs: ours & theirs)

    def __xor__(self, other: Any) -> Any:
        return self._combine(other, lambda ours, theirs: ours ^ theirs)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self: Any) -> Any:
        return type(self)(~self._value_ & (-1 if self._boundary_ in ("eject", "keep") else self._all_bits_()))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._value_}>" if self._name_ is None else Enum.__repr__(self)

    def __str__(self) -> str:
        return f"{type(self).__name__}({self._value_})" if self._name_ is None else Enum.__str__(self)


class IntFlag(int, Flag):
    __virtual__ = Enum.__virtual__
    _boundary_ = "keep"
    __str__, __format__ = _value_as_text, _format_value


def unique(enumeration: Any) -> Any:
    aliases = [f"{name} -> {member.name}" for name, member in enumeration._member_map_.items() if name != member.name]
    if aliases:
        raise ValueError(f"duplicate values found in <enum {enumeration.__name__!r}>: {', '.join(aliases)}")
    return enumeration


class EnumCheck(StrEnum):
    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS, NAMED_FLAGS, UNIQUE = EnumCheck.CONTINUOUS, EnumCheck.NAMED_FLAGS, EnumCheck.UNIQUE


def verify(*checks: Any) -> Any:
    def check(enumeration: Any) -> Any:
        members, is_flag = enumeration._member_map_, issubclass(enumeration, Flag)
        aliases = [f"{name} -> {member.name}" for name, member in members.items() if name != member.name]
        if UNIQUE in checks and aliases:
            raise ValueError(f"aliases found in {enumeration!r}: {', '.join(aliases)}")
        if CONTINUOUS in checks and (values := {member.value for member in enumeration}):
            low, high = min(values), max(values)
            span = [1 << bit for bit in range(low.bit_length(), high.bit_length())] if is_flag else range(low, high)
            if missing := [str(value) for value in span if value not in values]:
                kind = "flag" if is_flag else "enum"
                raise ValueError(f"invalid {kind} {enumeration.__name__!r}: missing values {', '.join(missing)}"[:256])
        if NAMED_FLAGS in checks and any(member.value & ~enumeration._all_bits_() for member in members.values()):
            raise ValueError(f"invalid Flag {enumeration.__name__!r}: an alias has values that are missing")
        return enumeration

    return check
