"""The compiler, in order: syntax, inference, lowering, the passes, and code generation."""

from __future__ import annotations

import gc
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum
from functools import cache as once
from pathlib import Path
from typing import TYPE_CHECKING

from pinfold.codegen import cache
from pinfold.codegen.llvm import ObjectCode, compile_module
from pinfold.codegen.runtime_build import RuntimeImage, digest_of, object_for, sources_in
from pinfold.codegen.threads import in_parallel
from pinfold.errors import CompileError, Diagnostic
from pinfold.syntax.outline import CLOSED, Boundary
from pinfold.values.locks import fork_safe_lock
lazy from pinfold.bounds.program import BoundedCode, compile_bounded
lazy from pinfold.codegen.modules import largest_frame, unit_modules
lazy from pinfold.infer.program import infer
lazy from pinfold.infer.results import without_inference
lazy from pinfold.lower.functions import lower_unit
lazy from pinfold.passes import run_passes
lazy from pinfold.passes.budget import MOST_WORK, Budget, OverBudget
lazy from pinfold.passes.debug_slots import strip_debug_slots
lazy from pinfold.syntax.environment import Environment
lazy from pinfold.syntax.source import Source
lazy from pinfold.syntax.units import translate_unit

if TYPE_CHECKING:
    from pinfold.lower.functions import LoweredUnit
    from pinfold.syntax.flow import UnitFlow
    from pinfold.syntax.outline import Exported, Exports, Span, Surface
    from pinfold.values.flat.proofs import Proof
    from pinfold.values.frames import FunctionInfo

SCRIPT_MODULE = "__main__"

_FRAMES_PER_COMPILE = 4000  # enough for the recursion that `syntax.source.MAX_NESTING` allows
_OBJECTS_PER_COLLECTION = 1_000_000
_compiling = fork_safe_lock()


class Inference(Enum):
    ON = "on"
    OFF = "off"  # every value is a word
    CHECKED = "checked"  # asserts each inferred type at run time, and verifies the IR after each pass


@dataclass(frozen=True)
class CompiledUnit:
    """A script or a library module, as native code and the metadata that explains its frames."""

    exports: Exports
    objects: tuple[ObjectCode, ...]
    largest_frame: int
    imports: tuple[str, ...]
    functions: tuple[FunctionInfo, ...]
    spans: tuple[Span, ...]
    global_names: tuple[str, ...]
    exported: dict[str, Exported]
    surface: Surface
    proof: Proof | None  # if it has bounded functions
    entries: tuple[str, ...]  # the symbols that the host calls


@once
def libraries() -> dict[str, Path]:
    """The library's modules. Each one's unit number is its place here, counting from 1."""
    paths = (path for path in map(Path, sources_in("library")) if path.suffix == ".py" and path.stem != "__init__")
    return {re.sub(r"^(collections|json|math|string)_", r"\1.", path.stem): path for path in paths}


@once
def _compiler_digest() -> str:
    return digest_of([*sources_in("syntax", "bounds", "infer", "lower", "library"), __file__])


def _has_debug_slots() -> bool:
    return os.environ.get("PINFOLD_DEBUG_SLOTS") != "off"


def compile_script(
    text: str, name: str, runtime: RuntimeImage, inference: Inference, boundary: Boundary = CLOSED
) -> CompiledUnit:
    settings = ascii((boundary, _has_debug_slots()))
    key = "script-" + cache.digest(runtime.key, _compiler_digest(), inference.value, settings, text)
    return cache.cached(key, lambda: _compile(text, name, SCRIPT_MODULE, runtime, inference, boundary))


@once
def compile_library(module: str, runtime: RuntimeImage) -> CompiledUnit:
    path = libraries()[module]
    key = "library-" + cache.digest(runtime.key, _compiler_digest(), module)
    return cache.cached(key, lambda: _compile(path.read_text("utf-8"), path.name, module, runtime, Inference.OFF))


@contextmanager
def _room_to_compile() -> Iterator[None]:
    """The stages make millions of objects and little garbage, so CPython's collector would take a third of the time."""
    with _compiling:
        limit, thresholds = sys.getrecursionlimit(), gc.get_threshold()
        sys.setrecursionlimit(limit + _FRAMES_PER_COMPILE)
        gc.set_threshold(thresholds[0] and max(thresholds[0], _OBJECTS_PER_COLLECTION))
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)
            gc.set_threshold(*thresholds)


def _translate(
    source: Source, runtime: RuntimeImage, module: str, boundary: Boundary
) -> tuple[UnitFlow, Exports, BoundedCode | None]:
    """Bounded functions are compiled first, and the rest of the script then sees their wrappers."""
    tree, interface, bounded = source.parse(), runtime.interface, None
    if module == SCRIPT_MODULE and may_have_bounded_code(source.text):
        bounded = compile_bounded(tree, source, interface, boundary.target, boundary.host_names)
    environment = Environment(interface, libraries(), lambda name: compile_library(name, runtime).exports, module)
    number, proof = [SCRIPT_MODULE, *libraries()].index(module), bounded and bounded.proof
    return *translate_unit(tree, source, environment, module, number, boundary, proof), bounded


def may_have_bounded_code(text: str) -> bool:
    """Or the types that go with it. Python reads names in their compatibility form."""
    plain = unicodedata.normalize("NFKC", text)
    return "pinfold" in plain and any(word in plain for word in ("bounded", "Fixed", "Array"))


def diagnose(text: str, name: str, runtime: RuntimeImage, boundary: Boundary) -> tuple[Diagnostic, ...]:
    """All that the syntax stage can find wrong with a script, even what would not stop it from starting."""
    source = Source(text, name, wants_warnings=True)
    try:
        with _room_to_compile():
            _translate(source, runtime, SCRIPT_MODULE, boundary)
    except CompileError as error:
        return error.diagnostics
    return ()


def lower_source(
    text: str,
    runtime: RuntimeImage,
    inference: Inference = Inference.ON,
    name: str = "",
    module: str = SCRIPT_MODULE,
    boundary: Boundary = CLOSED,
) -> tuple[UnitFlow, Exports, LoweredUnit]:
    """The stages that can refuse a script, and those that decide what its code will do."""
    interface = runtime.interface
    with _room_to_compile():
        flow, exports, bounded = _translate(Source(text, name), runtime, module, boundary)
        analysis = without_inference(flow) if inference is Inference.OFF else infer(flow, interface, libraries())
        lowered = lower_unit(analysis, interface, checks_types=inference is Inference.CHECKED)
    if bounded:
        return flow, exports, lowered._replace(functions=bounded.functions + lowered.functions, proof=bounded.proof)
    return flow, exports, lowered


@_room_to_compile()
def _compile(
    text: str, name: str, module: str, runtime: RuntimeImage, inference: Inference, boundary: Boundary = CLOSED
) -> CompiledUnit:

    flow, exports, lowered = lower_source(text, runtime, inference, name, module, boundary)
    if flow.is_script and not _has_debug_slots():
        for function in lowered.functions:
            strip_debug_slots(function)
        lowered.infos[:] = [info._replace(locals=(), borrowed=()) for info in lowered.infos]
    verifying, budget = inference is Inference.CHECKED, Budget(MOST_WORK)
    try:
        for function in lowered.functions:
            budget.admit(function)
        functions = [
            ready for each in lowered.functions for ready in run_passes(each, runtime.interface, verifying, budget)
        ]
    except OverBudget:
        message, hint = "the script would take too long to compile", "split it up, starting with its longest functions"
        raise CompileError([Diagnostic("too-large", message, name, 1, 1, hint)]) from None
    proof = lowered.proof
    entries = (f"start.{module}", *(proof.symbols if proof else ()))
    # A library's objects are cached by their text too, since most edits to the runtime leave that as it was.
    generate = compile_module if flow.is_script else object_for
    jobs = list(unit_modules(functions, runtime.inline, entries, flow.is_script))
    objects = tuple(in_parallel(lambda job: generate(*job), jobs, len(jobs) > 2))
    spans = tuple(flow.spans) if flow.is_script else ()  # No report shows a library's lines.
    debug_metadata = tuple(lowered.infos), spans, tuple(flow.global_names)
    return CompiledUnit(
        exports,
        objects,
        largest_frame(functions),
        tuple(flow.imports),
        *debug_metadata,
        flow.exported,
        flow.surface,
        proof,
        entries,
    )
