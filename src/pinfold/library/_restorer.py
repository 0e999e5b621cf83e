"""Rebuilds copied values from the entries of a `debug/value_table.py`, for the debugger's expressions.

It uses nothing that a script could not, so it does no harm that a script can import it.
"""

import array
import collections
import sys
from typing import Any

from pinfold import Byte
from pinfold.library._collections_counter import Counter
from pinfold.library._collections_ordered import OrderedDict

MAPPINGS: dict[str, Any] = {
    "collections.Counter": Counter,
    "collections.OrderedDict": OrderedDict,
    "collections.defaultdict": collections.defaultdict,
}
LIBRARY_CLASSES: dict[str, Any] = {
    "array.array": array.array,
    "collections.deque": collections.deque,
    "pinfold.Byte": Byte,
}
MADE_FROM_CONTENTS = (*LIBRARY_CLASSES, "builtins.frozendict", "builtins.slice")
BUILTIN_BASES = (tuple, str, bytes, int, float, frozenset)


class Unavailable(Exception):
    pass


class StandIn:
    """What could not be rebuilt. It has what was copied, and refuses the rest rather than give a wrong answer."""

    def __init__(self, type_name: str, text: str) -> None:
        self._type_name, self._text = type_name, text

    def _refuse(self, *args: Any, **keywords: Any) -> Any:
        raise Unavailable(f"{self._text[:60]} was not copied in full, so the debugger cannot use it")

    def __repr__(self) -> str:
        return self._text

    def __getattr__(self, name: str) -> Any:
        return self._refuse()

    def __hash__(self) -> int:
        return id(self)

    def __len__(self) -> Any:
        return self._refuse()

    def __getitem__(self, key: Any) -> Any:
        return self._refuse()

    def __eq__(self, other: object) -> Any:
        return self._refuse()

    def __iter__(self) -> Any:
        return self._refuse()

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self._refuse()


class Beginning(StandIn):
    """A value that was too large to copy."""

    _length: int
    _start: Any

    def _refuse(self, *args: Any, **keywords: Any) -> Any:
        raise Unavailable(f"this {self._type_name} was too large to copy, so only its length and its start are known")

    def __len__(self) -> Any:
        return self._refuse() if self._type_name == "int" else self._length

    def __getitem__(self, key: Any) -> Any:
        start = self._start
        if isinstance(start, dict):
            return start[key] if key in start else self._refuse()
        wanted = range(self._length)[key]
        last = max(wanted[0], wanted[-1]) if isinstance(wanted, range) and wanted else wanted
        if start is None or (last and last >= len(start)):
            self._refuse()
        if isinstance(wanted, range):
            stop = wanted.stop if wanted.stop >= 0 else None
            return start[wanted.start : stop : wanted.step] if wanted else start[:0]
        return start[wanted]


class Restorer:
    def __init__(self, entries: list[Any], texts: dict[int, str], definitions: dict[str, Any]) -> None:
        self.entries, self.texts, self.definitions = entries, texts, definitions
        self.made: dict[int, Any] = {}
        sys.setrecursionlimit(100_000)  # for a long chain of objects

    def value(self, index: int) -> Any:
        entry = self.entries[index]
        if not isinstance(entry, list):
            return entry
        if index not in self.made:
            made = self._make(index, *entry)
            self.made.setdefault(index, made)  # A tuple that is inside itself has been made already.
        return self.made[index]

    def values(self, held: list[int]) -> list[Any]:
        return [self.value(index) for index in held]

    def _make(self, index: int, kind: str, held: list[int], *details: Any) -> Any:
        made: Any
        if kind in ("tuple", "frozenset"):
            return (tuple if kind == "tuple" else frozenset)(self.values(held))
        if kind == "bytearray":
            return bytearray(self.value(held[0]))
        if kind == "range":
            return range(*self.values(held))
        if kind == "constant":
            known = {"Ellipsis": Ellipsis, "NotImplemented": NotImplemented}
            return known.get(details[0], StandIn(details[0], f"<{details[0]}>"))
        if kind == "object":
            return self._object(index, held, *details)
        if kind == "abridged":
            made = Beginning(details[0], self.texts[index])
            made._length, made._start = details[1], self.value(held[0])
        elif kind == "list":
            made = self.made[index] = []
            made.extend(self.values(held))
        elif kind == "set":
            made = self.made[index] = set()
            made.update(self.values(held))
        else:
            made = self.made[index] = {}
            made.update(zip(self.values(held[::2]), self.values(held[1::2]), strict=True))
        return made

    def _object(
        self, index: int, held: list[int], type_name: str, origin: str, is_instance: bool, names: list[str]
    ) -> Any:
        made: Any = self.definitions.get(origin)
        fields, contents = dict(zip(names, held, strict=False)), held[len(names) :]
        if not is_instance and made is not None and type_name in ("function", "class", "built-in function"):
            self.made[index] = made
            for name in () if hasattr(made, "_member_map_") else fields:
                setattr(made, name, self.value(fields[name]))
            return made
        if is_instance and origin in MADE_FROM_CONTENTS and not isinstance(self.value(contents[-1]), StandIn):
            return LIBRARY_CLASSES.get(origin, made)(*self.values(contents))
        cls = MAPPINGS.get(origin, made) if is_instance else None
        if hasattr(cls, "_member_map_"):
            return cls(self.value(fields["value"]))  # type: ignore[misc]
        made = self._blank(cls, fields, contents) if isinstance(cls, type) else None
        self.made[index] = StandIn(type_name, self.texts[index]) if made is None else made
        if isinstance(made, list):
            list.extend(made, self.value(contents[0]))
        elif isinstance(made, set):
            set.update(made, self.value(contents[0]))
        elif isinstance(made, dict):
            dict.update(made, self.value(contents[0]))
        for name in () if isinstance(made, tuple) and not contents else fields:
            object.__setattr__(self.made[index], name, self.value(fields[name]))
        return self.made[index]

    def _blank(self, cls: Any, fields: dict[str, int], contents: list[int]) -> Any:
        """An instance with no fields yet, made as unpickling would, so that none of the script's code runs."""
        if issubclass(cls, BaseException):
            made = BaseException.__new__(cls)
            made.args = tuple(self.values(contents))
            return made
        if any(isinstance(self.entries[at], list) and self.entries[at][0] == "abridged" for at in contents):
            return None
        for base in BUILTIN_BASES:
            if issubclass(cls, base):
                if not contents:  # A named tuple's items are its fields.
                    return cls._make(self.values([*fields.values()]))
                return base.__new__(cls, self.value(contents[0]))
        for mutable in (list, dict, set):
            if issubclass(cls, mutable):
                return mutable.__new__(cls)
        return None if contents else object.__new__(cls)


def describe(value: Any, most: int) -> tuple[str, Any]:
    """Its type's name, and its text. An instance with no text of its own is left for the host to show."""
    if isinstance(value, StandIn):
        return value._type_name, repr(value)
    cls: Any = type(value)
    if cls.__repr__ is object.__repr__:
        return cls.__name__, [value]
    text = repr(value)
    return cls.__name__, text if len(text) <= most else f"{text[:most]}... ({len(text):,} characters)"
