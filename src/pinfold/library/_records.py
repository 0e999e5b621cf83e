"""The bases of the classes that the host's dataclasses and named tuples arrive as, which `make_dataclass` shares.

See `runtime/marshal_shapes.py`.
"""

from typing import Any

from pinfold.library.native import begin_printing, end_printing, same_host_class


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


def dataclass_base(request: tuple[Any, ...]) -> type:
    """The rows are those of `__record__`. `hashes` is None, or whether the hash is that of the fields."""
    _, rows, compares, is_ordered, is_frozen, hashes = request
    names = [row[0] for row in rows]
    compared = tuple([row[0] for row in rows if row[4]])
    hashed = tuple([row[0] for row in rows if (row[4] if row[5] is None else row[5])])
    positional = tuple([row[0] for row in rows if not row[6]])

    class Record:
        __module__ = "__main__"
        __record__ = rows
        __match_args__ = positional  # type: ignore[literal-required]

        def __init__(self, /, *args: Any, **kwargs: Any) -> None:
            """The host's defaults do not cross, so its records must be given every field."""
            fields = dict(zip(positional, args, strict=False), **kwargs)
            is_overfull = len(args) + len(kwargs) != len(fields)
            fields = {row[0]: getattr(type(self), row[7]) for row in rows if row[7]} | fields
            if is_overfull or set(fields) != set(names):
                raise TypeError(f"{type(self).__name__}() takes each of its fields once: {', '.join(names)}")
            for name in names:
                object.__setattr__(self, name, fields[name])
            if hasattr(self, "__post_init__"):
                self.__post_init__()

        def __repr__(self) -> str:
            if not begin_printing(self):
                return "..."
            try:
                shown = [f"{row[0]}={getattr(self, row[0])!r}" for row in rows if row[3]]
                return f"{type(self).__qualname__}({', '.join(shown)})"
            finally:
                end_printing()

    base: Any = Record
    if compares:
        base.__eq__ = _comparison(compared, lambda ours, theirs: ours == theirs)
    if is_ordered:
        base.__lt__ = _comparison(compared, lambda ours, theirs: ours < theirs)
        base.__le__ = _comparison(compared, lambda ours, theirs: ours <= theirs)
        base.__gt__ = _comparison(compared, lambda ours, theirs: ours > theirs)
        base.__ge__ = _comparison(compared, lambda ours, theirs: ours >= theirs)
    if is_frozen:
        base.__setattr__, base.__delattr__ = _frozen("assign to"), _frozen("delete")
    if hashes is not False:
        base.__hash__ = hashes and (lambda self: hash(_values(self, hashed)))
    return Record


def named_tuple_base(request: tuple[Any, ...]) -> Any:
    from collections import namedtuple

    return namedtuple("Record", request[1], rename=True)
