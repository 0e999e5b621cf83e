"""Shallow and deep copies."""

from array import array
from collections import deque
from typing import Any

from pinfold.library.native import attributes_of, is_instance, refuse, unwrap, wrap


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
            return _replace_fields(obj, changes)
        raise TypeError(f"replace() does not support {cls.__name__} objects")
    return cls.__replace__(obj, **changes)


def _replace_fields(obj: Any, changes: dict[str, Any]) -> Any:
    for name, is_stored, init, _, _, _, _, default, _, _ in obj.__record__:
        if not init:
            if name in changes:
                raise TypeError(f"field {name} is declared with init=False, it cannot be specified with replace()")
        elif name not in changes:
            if not is_stored and not default:
                raise TypeError(f"InitVar {name!r} must be specified with replace()")
            changes[name] = getattr(obj, name)
    return type(obj)(**changes)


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
    return cls.__reduce__ is not object.__reduce__ or cls.__reduce_ex__ is not object.__reduce_ex__


def _rebuilt(x: Any, copied: Any, memo: Any) -> Any:
    cls: Any = type(x)
    recipe = x.__reduce__() if cls.__reduce_ex__ is object.__reduce_ex__ else x.__reduce_ex__(4)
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
