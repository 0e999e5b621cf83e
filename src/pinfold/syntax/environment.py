"""What a script can name without defining it: the builtins, and the members of modules."""

import builtins
import operator
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from pinfold.ir.interface import Interface
from pinfold.syntax.flow import Literal, Native
from pinfold.syntax.outline import Exports

# How library modules import each other's parts, and the runtime's private builtins.
_LIBRARY_PREFIX = "pinfold.library."
NATIVE_MODULE = _LIBRARY_PREFIX + "native"

_BUILTIN_LITERALS = {"NotImplemented": NotImplemented, "Ellipsis": Ellipsis, "__debug__": True}


class LibraryMember(NamedTuple):
    exports: Exports
    name: str


Member = Literal | Native | LibraryMember


class Environment:
    def __init__(
        self, runtime: Interface, libraries: Collection[str], load: Callable[[str], Exports], compiling: str
    ) -> None:
        self.runtime = runtime
        self.libraries = libraries
        self._load = load
        self._compiling = compiling
        self._is_library = compiling in libraries

    def has_module(self, module: str) -> bool:
        if module.startswith(_LIBRARY_PREFIX):
            return self._is_library and module.removeprefix(_LIBRARY_PREFIX) in ("native", *self.libraries)
        if module == "builtins":
            return self._is_library
        return module in self.libraries and (not module.startswith("_") or module == "_restorer")

    def public_module(self, module: str) -> str:
        """A library module named `_owner_part` is a part of `owner`. See `library/__init__.py`."""
        owner = module.split("_")[1] if module.startswith("_") else module
        return owner if owner in self.libraries or owner == "builtins" else module

    def exports(self, module: str) -> Exports | None:
        module = module.removeprefix(_LIBRARY_PREFIX) if self._is_library else module
        return self._load(module) if module in self.libraries and module != self._compiling else None

    def member(self, module: str, name: str, even_private: bool = False) -> Member | None:
        if module == "operator" and name.startswith("__"):  # `__add__` is another name for `add`.
            name = getattr(vars(operator).get(name), "__name__", name)
        native = f"{'_native' if module == NATIVE_MODULE else module}.{name}"
        if native in self.runtime.builtins or native in self.runtime.class_bases:
            return Native(native)
        for exports in self._exports_with_parts(module):
            if name in (exports.slots if self._is_library or even_private else exports.public):
                return Literal(exports.constants[name]) if name in exports.constants else LibraryMember(exports, name)
        return None

    def _exports_with_parts(self, module: str) -> Iterator[Exports]:
        """The library names a part in full, which keeps its imports free of cycles."""
        others = () if self._is_library else self.libraries
        parts = (name for name in others if name != module == self.public_module(name))
        return filter(None, map(self.exports, (module, *parts)))

    def public_names(self, module: str) -> list[str]:
        natives = (name.rpartition(".") for name in (*self.runtime.builtins, *self.runtime.class_bases))
        names = {name for owner, _, name in natives if owner == module and not name.startswith("_")}
        return sorted(names.union(*(exports.public for exports in self._exports_with_parts(module))))

    def builtin(self, name: str) -> Member | None:
        name = "OSError" if name in ("IOError", "EnvironmentError") else name
        if name in _BUILTIN_LITERALS:
            return Literal(_BUILTIN_LITERALS[name])
        if not hasattr(builtins, name) and name not in ("exit", "quit"):
            return None
        return Native(name) if name in self.runtime.class_bases else self.member("builtins", name)
