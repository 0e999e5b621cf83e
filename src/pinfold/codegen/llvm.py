"""LLVM, through llvmlite: assembly to object code, and object code into the process."""

import ctypes
import itertools
import re
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from functools import cache, lru_cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from pinfold.codegen import symbols
from pinfold.values.locks import fork_safe_lock


class Effort(Enum):
    """How hard LLVM works on a module."""

    NONE = "none"
    LIGHT = "light"  # inlines the runtime's fast paths and tidies up, in a tenth of the time
    FULL = "full"


class ObjectCode(NamedTuple):
    image: bytes
    imports: tuple[str, ...]  # the symbols that it declares and does not define
    directory: tuple[str, ...] = ()  # for a bundle, the symbols whose addresses are at `DIRECTORY`


DIRECTORY = "bundle.directory"

_LIBRARIES_PER_JIT = 32

_lock = fork_safe_lock()
_library_numbers = itertools.count()


@cache
def processor() -> tuple[str, str, str]:
    """The triple, name and features that object code is made for."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _new_machine(level: int) -> Any:
    triple, name, features = processor()
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(name, features, opt=level, reloc="pic", codemodel="small")


_machine = cache(_new_machine)


def _light_pipeline() -> Any:
    manager = llvm.create_new_module_pass_manager()
    manager.add_sroa_pass()
    manager.add_always_inliner_pass()
    manager.add_global_dead_code_eliminate_pass()
    manager.add_sroa_pass()
    manager.add_simplify_cfg_pass()
    manager.add_jump_threading_pass()
    return manager


def _optimise(module: Any, machine: Any, effort: Effort) -> None:
    # A pass manager aborts the process if it runs twice, and a pass builder slows down with each use.
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, options)
    manager = builder.getModulePassManager() if effort is Effort.FULL else _light_pipeline()
    manager.run(module, builder)
    # `close` frees nothing, so call the function that it should.
    llvm.ffi.lib.LLVMPY_DisposeNewModulePassManger(manager)
    manager.detach()


@contextmanager
def _prepared(text: str, effort: Effort) -> Iterator[tuple[Any, Any]]:
    """The module, optimised, and the machine that is to generate its code."""
    with _lock, llvm.create_context() as context:
        machine = _machine(2 if effort is Effort.FULL else 0)
        head = f'target triple = "{processor()[0]}"\ntarget datalayout = "{machine.target_data}"\n'
        if symbols.WANTED:  # for backtraces
            text = re.sub(r"(?m)^(define .*) {$", r"\1 uwtable {", text)
        with llvm.parse_assembly(head + text, context) as module:
            module.verify()
            if effort is not Effort.NONE:
                _optimise(module, machine, effort)
            yield module, machine


def _symbols(module: Any) -> tuple[Any, ...]:
    return *module.functions, *module.global_variables


def compile_module(text: str, effort: Effort) -> ObjectCode:
    """Object code for a module's assembly."""
    with _prepared(text, effort) as (module, machine):
        imports = tuple(value.name for value in _symbols(module) if value.is_declaration)
        return ObjectCode(bytes(machine.emit_object(module)), imports)


def compile_to_assembly(text: str) -> tuple[str, tuple[str, ...]]:
    """The processor's own assembly, and the symbols that it exports."""
    with _prepared(text, Effort.FULL) as (module, machine):
        defined = (value for value in _symbols(module) if not value.is_declaration)
        exports = tuple(value.name for value in defined if value.linkage == llvm.Linkage.external)
        return machine.emit_assembly(module), exports


def _new_jit() -> Any:
    # Of LLVM's two linkers, only the older tells gdb about its code.
    return llvm.create_lljit_compiler(_machine(0), use_jit_link=not symbols.WANTED)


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
        for symbol in {*exports, *(found.name for functions in named for found in functions if found.is_global)}:
            builder.export_symbol(symbol)
        self._found: dict[str, int] = {}
        with _lock:
            number = next(_library_numbers)
            self._name: str = f"pinfold{number}"  # ORC never lets a name be used again
            jit = _lasting_jit() if lasts else _jit_for_scripts(number // _LIBRARIES_PER_JIT)
            for symbol in {symbol for code in objects for symbol in code.imports}:
                if address := next(filter(None, (library._find(symbol) for library in uses)), 0):
                    builder.import_symbol(symbol, address)
            self._tracker = builder.link(jit, self._name)
        weakref.finalize(self, _unload, self._tracker, jit).atexit = False
        for listed in filter(None, (code.directory for code in objects)):
            addresses = (ctypes.c_uint64 * len(listed)).from_address(self.address(DIRECTORY))
            self._found.update(zip(listed, addresses, strict=True))
        if named:
            symbols.write_perf_map(
                named, lambda found: self.address(found.name) if found.is_global else self._found.get(found.name)
            )

    def address(self, symbol: str) -> int:
        """The address of one of the exports, or of anything in a bundle's directory."""
        return self._found.get(symbol) or int(self._tracker[symbol])

    def _find(self, symbol: str) -> int:
        """The address of any symbol of a lasting library, or zero."""
        if symbol not in self._found:
            try:
                tracker = _lasting_jit().lookup(self._name, symbol)
            except RuntimeError:
                return 0
            self._found[symbol] = tracker[symbol]
            tracker.detach()  # Closing it would unload the whole library.
        return self._found[symbol]
