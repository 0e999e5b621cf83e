"""`singledispatch`. `syntax/rewriting` turns a registration by annotation into one that names the class."""

from functools import update_wrapper
from typing import Any

from pinfold.library._reflection import is_checkable
from pinfold.library.native import alias_parts, refuse


def _classes_in(cls: Any) -> Any:
    if isinstance(cls, type):
        return (cls,)
    parts = alias_parts(cls)
    members = parts[2] if parts and parts[0] == "typing.Union" else None
    if members is None and (callable(cls) or isinstance(cls, (str, classmethod))):
        refuse("pinfold cannot see this function's annotation; write register(the class)")
    if members is None or not all(isinstance(member, type) for member in members):
        raise TypeError(f"Invalid first argument to `register()`: {cls!r}.")
    return members


def _best_base(cls: Any, registry: Any) -> Any:
    """The nearest ancestor, unless an abstract class that counts as one is more specific."""
    best = next(base for base in cls.__mro__ if base in registry)
    abstract = [base for base in filter(is_checkable, registry) if base not in cls.__mro__ and issubclass(cls, base)]
    abstract = [base for base in abstract if not issubclass(best, base)]
    nearest = [base for base in abstract if all(issubclass(base, other) for other in abstract)]
    if abstract and not (nearest and best is object):
        refuse(f"pinfold cannot choose among the abstract classes that are registered for {cls.__name__}")
    return nearest[0] if nearest else best


def singledispatch(func: Any) -> Any:
    registry: dict[Any, Any] = {object: func}
    chosen: dict[Any, Any] = {}

    def dispatch(cls: Any) -> Any:
        if cls not in chosen:
            chosen[cls] = registry[_best_base(cls, registry)]
        return chosen[cls]

    def register(cls: Any, func: Any = None) -> Any:
        classes = _classes_in(cls)
        if func is None:
            return lambda function: register(cls, function)
        registry.update(dict.fromkeys(classes, func))
        chosen.clear()
        return func

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if not args:
            name = getattr(func, "__name__", "singledispatch function")
            raise TypeError(f"{name} requires at least 1 positional argument")
        return dispatch(type(args[0]))(*args, **kwargs)

    made: Any = update_wrapper(wrapper, func)
    made.register, made.dispatch, made.registry = register, dispatch, registry
    return made


class singledispatchmethod:
    def __init__(self, func: Any) -> None:
        self.dispatcher, self.func = singledispatch(func), func

    def register(self, cls: Any, method: Any = None) -> Any:
        return self.dispatcher.register(cls, method)

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        skipped = int(obj is None and not isinstance(self.func, (classmethod, staticmethod)))

        def method(*args: Any, **kwargs: Any) -> Any:
            if len(args) <= skipped:
                raise TypeError(f"{self.func.__get__(obj, cls).__name__} requires at least 1 positional argument")
            return self.dispatcher.dispatch(type(args[skipped])).__get__(obj, cls)(*args, **kwargs)

        made: Any = method
        made.register = self.register
        return made
