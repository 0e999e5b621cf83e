"""The native code that a process loads once: the runtime, and the library's modules."""

import ctypes
import os
import sys
from collections.abc import Callable
from typing import Any

from pinfold.codegen import cache
from pinfold.codegen.linking import Library
from pinfold.codegen.llvm import DIRECTORY
from pinfold.codegen.runtime_build import RuntimeImage, runtime_image
from pinfold.driver import CompiledUnit, compile_library, libraries
from pinfold.host.platform import check_interpreter
from pinfold.host.structs import Struct
from pinfold.values.locks import fork_safe_lock


class Engine:
    def __init__(self) -> None:
        check_interpreter()
        self.image = _prepared_runtime()
        self._runtime = Library([self.image.code], [DIRECTORY], lasts=True)
        self._libraries: dict[str, Library] = {}
        self._natives: dict[str, Callable[..., int]] = {}
        self._shared = NativeContext(self)
        if not self._shared.call("boot"):
            raise MemoryError

    def native(self, name: str) -> Callable[..., int]:
        """A function of `runtime/entry.py`. It runs with the GIL held, and passes on a pending exception."""
        if name not in self._natives:
            entry = self.image.entries[name]
            result: Any = ctypes.c_uint8 if entry.gives_bool else ctypes.c_uint64
            prototype = ctypes.PYFUNCTYPE(result, *[ctypes.c_uint64] * (2 + entry.parameter_count))
            function = prototype(self._runtime.address(entry.symbol))
            # LLVM defines only the lowest bit of a bool result.
            self._natives[name] = (lambda *args: function(*args) & 1) if entry.gives_bool else function
        return self._natives[name]

    def c_entry(self, symbol: str) -> int:
        """The address by which C calls one of the runtime's `@c_entry` functions."""
        return self._runtime.address(self.image.c_entries[symbol])

    def link(self, unit: CompiledUnit) -> Library:
        uses = [self._runtime, *map(self.library, unit.imports)]
        return Library(unit.objects, unit.entries, uses, lasts=unit.exports.module in libraries())

    def library_global(self, module: str, name: str) -> tuple[int, int, int]:
        """The address of the code that starts a library module, its unit's number, and the slot of one global."""
        exports = compile_library(module, self.image).exports
        return self.library(module).address(f"start.{module}"), exports.unit, exports.slots[name]

    def library_starts(self, unit: CompiledUnit) -> dict[int, int]:
        """The entry of each library module that a unit may need, by its number, and after those that it needs."""
        starts: dict[int, int] = {}
        for module in unit.imports:
            library = compile_library(module, self.image)
            starts |= self.library_starts(library)
            starts[library.exports.unit] = self.library(module).address(f"start.{module}")
        return starts

    def library(self, module: str) -> Library:
        with _starting:
            if module not in self._libraries:
                self._libraries[module] = self.link(compile_library(module, self.image))
            return self._libraries[module]


class NativeContext(Struct):
    """The memory of one instance's `Context`."""

    def __init__(self, engine: Engine) -> None:
        layout = engine.image.layouts["Context"]
        self.engine = engine
        self._memory = (ctypes.c_uint64 * (layout.size // 8))()
        super().__init__(layout, ctypes.addressof(self._memory))

    def call(self, name: str, *args: int) -> int:
        return self.engine.native(name)(self.address, self.address_of("root_frame"), *args)


def _prepared_runtime() -> RuntimeImage:
    """The runtime. If it has to be built afresh, so is the whole library, so that a user waits only once.

    Without a cache to keep it in, each module is built only if it is needed.
    """
    is_fresh = False

    def note_progress(done: int, total: int) -> None:
        nonlocal is_fresh
        is_fresh = True
        _show_status(f"pinfold: building the runtime, once ({done}/{total})")

    if not os.path.isdir(cache.directory()):  # The build's own first report is some seconds away.
        is_fresh = True
        _show_status("pinfold: building the runtime, once")
    try:
        image = runtime_image(note_progress)
        for done, module in enumerate(libraries() if is_fresh and os.access(cache.directory(), os.W_OK) else ()):
            _show_status(f"pinfold: building the library, once ({done}/{len(libraries())})")
            compile_library(module, image)
    finally:
        if is_fresh:
            _show_status("")
    return image


def _show_status(line: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


_starting = fork_safe_lock()
_engine: Engine | None = None


def engine() -> Engine:
    global _engine
    with _starting:
        _engine = _engine or Engine()
        return _engine
