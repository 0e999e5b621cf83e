"""Shallow and deep copies."""

from array import array
from collections import deque
from typing import Any

from pinfold.library._records import _replace
from pinfold.library.native import attributes_of, is_instance, refuse, unwrap, wrap

# What exceptions keep outside their `__dict__`, and a copy has only if its arguments give it.
_DETAILS = (
    (BaseException, "args __cause__ __context__ __suppress_context__ __traceback__"),
    (OSError, "errno strerror filename filename2"),
    (SyntaxError, "msg filename lineno offset text end_lineno end_offset"),
    (StopIteration, "value"),
    (SystemExit, "code"),
    (NameError, "name"),
    (AttributeError, "obj"),
)


class Error(Exception):
    pass


def copy(x: Any) -> Any:
    cls = type(x)
    if cls in (list, dict, set, deque, bytearray):
        return x.copy()
    if hasattr(cls, "__copy__"):
        return x.__copy__()
    if not is_instance(x):
        return _atom(x)
    if _is_reducible(cls):
        return _rebuilt(x, lambda value: value, {})
    plain = unwrap(x)
    made = object.__new__(cls) if plain is x else wrap(cls, copy(plain))
    _copy_state(x, made, lambda value: value)
    return made


def deepcopy(x: Any, memo: dict[int, Any] | None = None) -> Any:
    cls = type(x)
    if x is None or cls is int or cls is str or cls is float or cls is bool:
        return x
    if not (is_instance(x) or isinstance(x, (list, dict, tuple, set, frozenset, deque, bytearray, array))):
        return _atom(x)
    if memo is None:
        memo = {}
    key = id(x)
    if key in memo:
        return memo[key]
    memo.setdefault(id(memo), []).append(x)  # An id is unique only while its object lives.
    if is_instance(x) and hasattr(cls, "__deepcopy__"):
        made = memo[key] = x.__deepcopy__(memo)
        return made
    if is_instance(x) and _is_reducible(cls):
        return _rebuilt(x, lambda value: deepcopy(value, memo), memo)
    plain = unwrap(x)
    if isinstance(plain, (tuple, frozenset, set)):
        items = [deepcopy(item, memo) for item in plain]
        if key in memo:
            return memo[key]
        if cls is tuple and all(item is x[index] for index, item in enumerate(items)):
            return x
        inner: Any = type(plain)(items)
    elif isinstance(plain, (bytearray, array)):
        inner = plain[:]
    elif isinstance(plain, deque):
        inner = deque((), plain.maxlen)
    elif isinstance(plain, (list, dict)):
        inner = type(plain)()
    else:
        inner = object.__new__(cls) if plain is x else plain
    made = memo[key] = inner if plain is x else wrap(cls, inner)
    if is_instance(x):
        _copy_state(x, made, lambda value: deepcopy(value, memo))
    if isinstance(plain, dict):
        for name, value in plain.items():
            inner[deepcopy(name, memo)] = deepcopy(value, memo)
    elif isinstance(plain, (list, deque)):
        for item in plain:
            inner.append(deepcopy(item, memo))
    return made


def replace(obj: Any, /, **changes: Any) -> Any:
    cls = type(obj)
    if not hasattr(cls, "__replace__"):
        if hasattr(cls, "__record__"):
            return _replace(obj, **changes)
        raise TypeError(f"replace() does not support {cls.__name__} objects")
    return cls.__replace__(obj, **changes)


def _copy_state(source: Any, made: Any, copied: Any) -> None:
    cls: Any = type(source)
    state = attributes_of(source) if cls.__getstate__ is object.__getstate__ else source.__getstate__()
    if state or state is not None and cls.__getstate__ is not object.__getstate__:
        _set_state(made, state, copied)


def _set_state(made: Any, state: Any, copied: Any) -> None:
    """Without `__setstate__`, the state is a dict, or a pair of them of which the second is for slots."""
    if hasattr(type(made), "__setstate__"):
        made.__setstate__(copied(state))
        return
    for table in state if isinstance(state, tuple) and len(state) == 2 else (state,):
        for name, value in table.items() if table else ():
            object.__setattr__(made, name, copied(value))


def _is_reducible(cls: Any) -> bool:
    has_own_recipe = cls.__reduce__ is not object.__reduce__ or cls.__reduce_ex__ is not object.__reduce_ex__
    return has_own_recipe or issubclass(cls, BaseException)


def _recipe(x: Any) -> Any:
    cls: Any = type(x)
    if cls.__reduce_ex__ is not object.__reduce_ex__:
        return x.__reduce_ex__(4)
    return _exception_recipe(x) if cls.__reduce__ is object.__reduce__ else x.__reduce__()


def _exception_recipe(error: Any) -> Any:
    """An exception's class is called again with its `args`."""
    cls, args = type(error), error.args
    left_out = [name for kind, names in _DETAILS if isinstance(error, kind) for name in names.split()]
    for base in cls.__mro__:
        slots = attributes_of(base).get("__slots__", ())
        left_out += [slots] if isinstance(slots, str) else slots
    if isinstance(error, OSError) and len(args) == 2 and error.filename is not None:
        args += (error.filename,) if error.filename2 is None else (error.filename, None, error.filename2)
    return cls, args, {name: value for name, value in attributes_of(error).items() if name not in left_out} or None


def _rebuilt(x: Any, copied: Any, memo: Any) -> Any:
    recipe = _recipe(x)
    if isinstance(recipe, str):
        return x
    make, args, *others = recipe
    state, items, pairs = (*others, None, None, None)[:3]
    made = memo[id(x)] = make(*map(copied, args))
    if state is not None:
        _set_state(made, state, copied)
    for item in items or ():
        made.append(copied(item))
    for key, value in pairs or ():
        made[copied(key)] = copied(value)
    return made


def _atom(x: Any) -> Any:
    """A value with nothing inside that could change."""
    if hasattr(type(x), "__next__"):
        if type(x).__name__ != "generator" and type(x).__module__ != "itertools":
            refuse("pinfold cannot copy an iterator")
        raise TypeError(f"cannot pickle '{repr(type(x))[8:-2]}' object")
    if type(x).__name__ in ("dict_keys", "dict_values", "dict_items", "view"):
        raise TypeError(f"cannot pickle '{type(x).__name__}' object")
    return x
