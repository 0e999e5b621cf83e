"""What the host's CPython says about the builtins and the library's members. These are rows of the bridge."""

from importlib import import_module
from types import FunctionType, NoneType

from pinfold.driver import libraries
lazy from pinfold.host.engine import engine

_UNNAMED = {"NoneType": NoneType, "function": FunctionType}


def _counterpart(module: str, qualified_name: str) -> object:
    """A script can rename its own classes, so this follows only names that the library could have."""
    if module != "builtins" and (module not in libraries() or module[0] == "_"):
        return None
    first, _, member = qualified_name.partition(".")
    found = None if first.startswith("_") else getattr(import_module(module), first, _UNNAMED.get(first))
    return getattr(found, member, None) if member else found


def names_in_class(module: str, name: str) -> tuple[str, ...]:
    cls = _counterpart(module, name)
    if not isinstance(cls, type):
        raise NotImplementedError(f"pinfold cannot list the attributes of {name[:80]}")
    return tuple(vars(cls))


def docstring(module: str, qualified_name: str) -> str | None:
    found = _counterpart(module, qualified_name)
    return found.__doc__ if found and isinstance(found.__doc__, str) else None


def describe_builtin(number: int) -> tuple[str | None, str, str | None]:
    """The module, the qualified name and the docstring of a function that the runtime declares."""
    interface = engine().image.interface
    owner, _, name = next(each.name for each in interface.builtins.values() if each.number == number).rpartition(".")
    if owner not in interface.class_bases:
        return owner, name, docstring(owner, name)
    module, _, cls = owner.rpartition(".")
    return None, f"{cls}.{name}", docstring(module or "builtins", f"{cls}.{name}")
