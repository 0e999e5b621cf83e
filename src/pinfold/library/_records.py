"""The methods of the dataclasses that are made while a script runs, and the bases of the host's records.

For how the host's dataclasses and named tuples arrive, see `runtime/marshal_shapes.py`.
"""

from typing import Any

from pinfold.library.native import begin_printing, end_printing, same_host_class, unexpected_keyword


class FrozenInstanceError(AttributeError):
    __module__ = "dataclasses"


def _values(record: Any, names: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple([getattr(record, name) for name in names])


def _comparison(names: tuple[str, ...], operation: Any) -> Any:
    def compare(self: Any, other: Any) -> Any:
        if not same_host_class(self, other):
            return NotImplemented
        return operation(_values(self, names), _values(other, names))

    return compare


def _frozen(verb: str) -> Any:
    def reject(self: Any, name: str, value: Any = None) -> None:
        raise FrozenInstanceError(f"cannot {verb} field {name!r}")

    return reject


def _initialiser(cls: Any, rows: Any, is_frozen: bool) -> Any:
    positional = [row[0] for row in rows if row[2] and not row[6]]
    taken = tuple([row[0] for row in rows if row[2]])
    store: Any = object.__setattr__ if is_frozen else setattr

    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> None:
        given, called = dict(zip(positional, args, strict=False)), f"{type(self).__qualname__}.__init__()"
        if len(args) > len(positional):
            raise TypeError(f"{called} takes {len(positional) + 1} positional arguments but {len(args) + 1} were given")
        for name in kwargs:
            if name in given or name not in taken:
                fault = f"multiple values for argument {name!r}" if name in given else unexpected_keyword(name, taken)
                raise TypeError(f"{called} got {fault}")
        given |= kwargs
        if missing := [row for row in rows if row[2] and row[0] not in given and not (row[7] or row[8])]:
            _reject_missing(called, missing)
        passed_on = []
        for name, is_stored, _, _, _, _, _, default, factory, _ in rows:
            if name in given or default or factory:
                value = given[name] if name in given else getattr(cls, default) if default else getattr(cls, factory)()
                store(self, name, value) if is_stored else passed_on.append(value)
        if hasattr(cls, "__post_init__"):
            self.__post_init__(*passed_on)

    return __init__


def _reject_missing(called: str, rows: Any) -> None:
    positional = [row for row in rows if not row[6]]
    *others, last = names = [repr(row[0]) for row in positional or rows]
    listed = f"{', '.join(others)}{',' * (len(others) > 1)} and {last}" if others else last
    sort = "positional" if positional else "keyword-only"
    raise TypeError(f"{called} missing {len(names)} required {sort} argument{'s' * bool(others)}: {listed}")


def _printer(names: list[str]) -> Any:
    def __repr__(self: Any) -> str:
        if not begin_printing(self):
            return "..."
        try:
            return f"{type(self).__qualname__}({', '.join([f'{name}={getattr(self, name)!r}' for name in names])})"
        finally:
            end_printing()

    return __repr__


def _replace(self: Any, /, **changes: Any) -> Any:
    """A dataclass's `__replace__`."""
    for name, is_stored, init, _, _, _, _, default, _, _ in self.__record__:
        if not init:
            if name in changes:
                raise TypeError(f"field {name} is declared with init=False, it cannot be specified with replace()")
        elif name not in changes:
            if not is_stored and not default:
                raise TypeError(f"InitVar {name!r} must be specified with replace()")
            changes[name] = getattr(self, name)
    return type(self)(**changes)


def add_methods(cls: Any, rows: Any, eq: bool, order: bool, frozen: bool, hashes: Any, kept: Any = ()) -> None:
    """The rows are those of `__record__`. `hashes` is None, or whether the hash is that of the fields."""
    stored = [row for row in rows if row[1]]
    compared = tuple([row[0] for row in stored if row[4]])
    hashed = tuple([row[0] for row in stored if (row[4] if row[5] is None else row[5])])
    added = {"__init__": _initialiser(cls, rows, frozen), "__repr__": _printer([row[0] for row in stored if row[3]])}
    added["__replace__"] = _replace
    added["__match_args__"] = tuple([row[0] for row in rows if row[2] and not row[6]])
    if eq:
        added["__eq__"] = _comparison(compared, lambda ours, theirs: ours == theirs)
    added = {name: value for name, value in added.items() if name not in kept} | {"__record__": rows}
    if order:
        added["__lt__"] = _comparison(compared, lambda ours, theirs: ours < theirs)
        added["__le__"] = _comparison(compared, lambda ours, theirs: ours <= theirs)
        added["__gt__"] = _comparison(compared, lambda ours, theirs: ours > theirs)
        added["__ge__"] = _comparison(compared, lambda ours, theirs: ours >= theirs)
    if frozen:
        added |= {"__setattr__": _frozen("assign to"), "__delattr__": _frozen("delete")}
    if hashes is not False:
        added["__hash__"] = hashes and (lambda self: hash(_values(self, hashed)))
    for name, value in added.items():
        setattr(cls, name, value)


def dataclass_base(request: tuple[Any, ...]) -> type:
    """The host's defaults do not cross, so its records must be given every field."""

    class Record:
        __module__ = "__main__"

    add_methods(Record, *request[1:])
    return Record


def named_tuple_base(request: tuple[Any, ...]) -> Any:
    from collections import namedtuple

    return namedtuple("Record", request[1], rename=True)
