"""LLVM, through llvmlite: assembly to object code, and object code into the process."""

from __future__ import annotations

import itertools
import re
import threading
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache
from typing import Any

import llvmlite.binding as llvm

from pinfold.codegen import symbols


class Effort(Enum):
    """How hard LLVM works on a module."""

    NONE = "none"
    FULL = "full"


_lock = threading.Lock()
_library_numbers = itertools.count()


@cache
def processor() -> tuple[str, str, str]:
    """The triple, name and features that object code is made for."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _new_machine(level: int) -> Any:
    triple, name, features = processor()
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(name, features, opt=level, reloc="pic", codemodel="small")


_machine = cache(_new_machine)


def _optimise(module: Any, machine: Any) -> None:
    # A pass manager aborts the process if it runs twice, and a pass builder slows down with each use.
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, options)
    manager = builder.getModulePassManager()
    manager.run(module, builder)
    # `close` frees nothing, so call the function that it should.
    llvm.ffi.lib.LLVMPY_DisposeNewModulePassManger(manager)
    manager.detach()


def compile_module(text: str, effort: Effort) -> bytes:
    """Object code for a module's assembly."""
    with _lock, llvm.create_context() as context:
        machine = _machine(0 if effort is Effort.NONE else 2)
        head = f'target triple = "{processor()[0]}"\ntarget datalayout = "{machine.target_data}"\n'
        if symbols.WANTED:  # for backtraces
            text = re.sub(r"(?m)^(define .*) {$", r"\1 uwtable {", text)
        with llvm.parse_assembly(head + text, context) as module:
            module.verify()
            if effort is not Effort.NONE:
                _optimise(module, machine)
            return bytes(machine.emit_object(module))


@cache
def _jit() -> Any:
    # Of LLVM's two linkers, only the older tells gdb about its code.
    return llvm.create_lljit_compiler(_new_machine(0), use_jit_link=not symbols.WANTED)


class Library:
    """Objects linked into the process. Their code stays loaded for as long as this lives."""

    def __init__(self, objects: Sequence[bytes], exports: Iterable[str], uses: Sequence[Library] = ()) -> None:
        builder = llvm.JITLibraryBuilder().add_current_process()
        for image in objects:
            builder.add_object_img(image)
        for library in uses:
            builder.add_jit_library(library._name)
        named = [symbols.functions_in(image) for image in objects] if symbols.WANTED else []
        for symbol in {
            *exports,
            *(found.name for functions in named for found in functions if found.is_global),
        }:
            builder.export_symbol(symbol)
        self._uses = uses
        self._name: str = f"pinfold{next(_library_numbers)}"  # ORC never lets a name be used again
        with _lock:
            self._tracker = builder.link(_jit(), self._name)
        if named:
            symbols.write_perf_map(named, self.address)

    def address(self, symbol: str) -> int:
        return int(self._tracker[symbol])
