"""What a host gives to a script: values, and functions with their costs."""

import keyword
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

from pinfold.values.classes import EXCEPTION_BASES
from pinfold.values.word import I48_MAX


@dataclass(frozen=True)
class HostFunction:
    """A function for a script to call, with its cost.

    Each call is charged `fuel`. One call from the host may make at most `max_calls` of them. `arena_bytes` is
    the room that its result needs in bounded code.
    """

    function: Callable[..., Any]
    _: KW_ONLY
    fuel: int = 100
    arena_bytes: int = 0
    max_calls: int | None = None

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(f"a host function must be callable, not {type(self.function).__name__}")
        for name in ("fuel", "arena_bytes", "max_calls"):
            value = getattr(self, name)
            if value is None and name == "max_calls":
                continue
            if isinstance(value, bool) or not isinstance(value, int):
                raise TypeError(f"{name} must be an int, not {value!r}")
            if value < 0:
                raise ValueError(f"{name} must be zero or more, not {value}")


class Provisions(NamedTuple):
    """The globals that a host provides. `runtime/host_functions.py` reads the first three fields."""

    values: tuple[object, ...]
    declarations: tuple[tuple[str, int, int], ...]  # each function's name, fuel and most calls
    functions: tuple[Callable[..., Any], ...]
    names: tuple[str, ...]  # of the values, and then of the functions


def provisions(host: Mapping[str, object], inputs: Mapping[str, object]) -> Provisions:
    """What is callable in `host` becomes a function. All else is a value, which each instance copies."""
    for name in (*host, *inputs):
        _check_name(name)
        if name in host and name in inputs:
            raise ValueError(f"{name!r} is in both host and inputs")
    values, functions = dict(inputs), {}
    for name, value in host.items():
        if isinstance(value, HostFunction):
            functions[name] = value
        elif callable(value):
            functions[name] = HostFunction(value)
        else:
            values[name] = value
    declarations = tuple((str(name), _capped(each.fuel), _capped(each.max_calls)) for name, each in functions.items())
    callables = tuple(each.function for each in functions.values())
    return Provisions(tuple(values.values()), declarations, callables, (*values, *functions))


def _capped(count: int | None) -> int:
    return I48_MAX if count is None else min(int(count), I48_MAX)


def _check_name(name: object) -> None:
    if not isinstance(name, str):
        raise TypeError(f"a global's name must be a str, not {name!r}")
    if not name.isidentifier() or keyword.iskeyword(name) or not unicodedata.is_normalized("NFKC", name):
        raise ValueError(f"{name!r} cannot be the name of a script's global")


def builtin_base(error: BaseException) -> str:
    """The name of the nearest of an exception's classes that scripts have too."""
    names = (cls.__name__ for cls in type(error).__mro__ if cls.__module__ == "builtins")
    return next(name for name in names if name in EXCEPTION_BASES)


def outline_exception(error: BaseException) -> tuple[tuple[str, str], tuple[object, ...]]:
    """All that a script learns of an exception: the names of its builtin base and its class, and its arguments."""
    names = builtin_base(error), type(error).__name__
    if isinstance(error, KeyError) and len(error.args) == 1 and type(error.args[0]) in (str, int):
        return names, error.args  # Its message is the key's `repr`, which the script's `KeyError` will take itself.
    try:
        message = str.__str__(str(error))
    except Exception:
        message = "<exception str() failed>"
    return names, (message,) if message else ()
