"""What a script can name without defining it: the builtins, and the members of modules."""

import builtins
from collections.abc import Callable, Collection
from typing import NamedTuple

from pinfold.ir.interface import Interface
from pinfold.syntax.flow import Exports, Literal, Native

# How library modules import the runtime's private builtins.
NATIVE_MODULE = "pinfold.library.native"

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
        if module in (NATIVE_MODULE, "builtins"):
            return self._is_library
        return module in self.libraries and not module.startswith("_")

    def exports(self, module: str) -> Exports | None:
        return self._load(module) if module in self.libraries and module != self._compiling else None

    def member(self, module: str, name: str, even_private: bool = False) -> Member | None:
        native = f"{'_native' if module == NATIVE_MODULE else module}.{name}"
        if native in self.runtime.builtins or native in self.runtime.class_bases:
            return Native(native)
        exports = self.exports(module)
        if exports is None or name not in (exports.slots if self._is_library or even_private else exports.public):
            return None
        return Literal(exports.constants[name]) if name in exports.constants else LibraryMember(exports, name)

    def public_names(self, module: str) -> list[str]:
        natives = (name.rpartition(".") for name in (*self.runtime.builtins, *self.runtime.class_bases))
        exports = self.exports(module)
        return sorted({name for owner, _, name in natives if owner == module} | set(exports.public if exports else ()))

    def builtin(self, name: str) -> Member | None:
        name = "OSError" if name in ("IOError", "EnvironmentError") else name
        if name in _BUILTIN_LITERALS:
            return Literal(_BUILTIN_LITERALS[name])
        if name == "complex":  # It has a module to itself, so that only the scripts that use it load it.
            return self.member("_complex", name)
        if not hasattr(builtins, name) and name not in ("exit", "quit"):
            return None
        return Native(name) if name in self.runtime.class_bases else self.member("builtins", name)
