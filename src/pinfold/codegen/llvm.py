"""LLVM, through llvmlite: assembly to object code."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from pinfold.codegen import symbols, threads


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


@cache
def processor() -> tuple[str, str, str]:
    """The triple, name and features that object code is made for."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def new_machine(level: int) -> Any:
    triple, name, features = processor()
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(name, features, opt=level, reloc="pic", codemodel="small")


_idle_machines: defaultdict[int, list[Any]] = defaultdict(list)


@contextmanager
def _machine(level: int) -> Iterator[Any]:
    """One that no other thread is using."""
    try:
        machine = _idle_machines[level].pop()
    except IndexError:
        machine = new_machine(level)
    yield machine
    _idle_machines[level].append(machine)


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
    threads.run_passes(manager, module, builder)
    # `close` frees nothing, so call the function that it should.
    llvm.ffi.lib.LLVMPY_DisposeNewModulePassManger(manager)
    manager.detach()


@contextmanager
def _prepared(text: str, effort: Effort) -> Iterator[tuple[Any, Any]]:
    """The module, optimised, and the machine that is to generate its code."""
    with _machine(2 if effort is Effort.FULL else 0) as machine, llvm.create_context() as context:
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
    """Object code for a module's assembly. This and the next are for callers that hold `threads.llvm_lock`."""
    with _prepared(text, effort) as (module, machine):
        imports = tuple(value.name for value in _symbols(module) if value.is_declaration)
        return ObjectCode(threads.emit(machine, module, as_object=True), imports)


def compile_to_assembly(text: str) -> tuple[str, tuple[str, ...]]:
    """The processor's own assembly, and the symbols that it exports."""
    with _prepared(text, Effort.FULL) as (module, machine):
        defined = (value for value in _symbols(module) if not value.is_declaration)
        exports = tuple(value.name for value in defined if value.linkage == llvm.Linkage.external)
        return threads.emit(machine, module, as_object=False).decode(), exports
