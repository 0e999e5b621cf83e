"""Links object code into the process, with LLVM's ORC."""

import ctypes
import itertools
import weakref
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import llvmlite.binding as llvm

from pinfold.codegen import symbols, threads
from pinfold.codegen.llvm import DIRECTORY, ObjectCode, new_machine

_LIBRARIES_PER_JIT = 32

_library_numbers = itertools.count()


def _new_jit() -> Any:
    # Of LLVM's two linkers, only the older tells gdb about its code.
    return llvm.create_lljit_compiler(new_machine(0), use_jit_link=not symbols.WANTED)


_lasting_jit = cache(_new_jit)


@lru_cache(1)
def _jit_for_scripts(generation: int) -> Any:
    """ORC keeps some memory for each dropped library until its whole JIT goes, so each JIT takes only a few."""
    return _new_jit() if generation else _lasting_jit()


def _unload(tracker: Any, jit: Any) -> None:
    """Taking the JIT as an argument makes it outlive the tracker, even when both are in a garbage cycle."""
    tracker.close()


class Library:
    """Objects linked into the process. Their code stays loaded for as long as this lives.

    Only a library that `lasts` as long as the process can be among another's `uses`.
    """

    def __init__(
        self, objects: Sequence[ObjectCode], exports: Iterable[str], uses: Sequence[Library] = (), lasts: bool = False
    ) -> None:
        builder = llvm.JITLibraryBuilder().add_current_process()
        for code in objects:
            builder.add_object_img(code.image)
        named = [symbols.functions_in(code.image) for code in objects] if symbols.WANTED else []
        exports = {*exports, *(found.name for functions in named for found in functions if found.is_global)}
        for symbol in exports:
            builder.export_symbol(symbol)
        imports = {symbol for code in objects for symbol in code.imports}
        for library in uses:
            for symbol in imports & library._addresses.keys():
                builder.import_symbol(symbol, library._addresses[symbol])
        with threads.llvm_lock:
            number = next(_library_numbers)  # ORC never lets a name be used again.
            jit = _lasting_jit() if lasts else _jit_for_scripts(number // _LIBRARIES_PER_JIT)
            tracker = builder.link(jit, f"pinfold{number}")
        weakref.finalize(self, _unload, tracker, jit).atexit = False
        self._addresses: dict[str, int] = {symbol: tracker[symbol] for symbol in exports}
        for listed in filter(None, (code.directory for code in objects)):
            directory = (ctypes.c_uint64 * len(listed)).from_address(self._addresses[DIRECTORY])
            self._addresses.update(zip(listed, directory[:], strict=True))
        if named:
            symbols.write_perf_map(named, self._addresses)

    def address(self, symbol: str) -> int:
        """The address of one of the exports, or of anything in a bundle's directory."""
        return self._addresses[symbol]
