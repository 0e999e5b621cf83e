"""Builds the runtime: one object for each of its modules.

The whole is keyed on its source and the compiler's. After an edit the front end runs again, which takes
about a second, but LLVM runs only for the modules whose text has changed.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache as once
from pathlib import Path

import llvmlite

from pinfold.codegen import cache, symbols
from pinfold.codegen.functions import function_fragment
from pinfold.codegen.llvm import Effort, ObjectCode, compile_module, processor
from pinfold.codegen.text import Fragment, c_entry_fragment, data_fragment, module_text
from pinfold.ir.interface import Interface
from pinfold.ir.ops import Inlining
lazy from pinfold.dialect.program import lower_runtime
lazy from pinfold.passes import run_passes

PACKAGE = Path(__file__).resolve().parent.parent

# Told how many of how many objects are done, when there are many to build.
Progress = Callable[[int, int], None]

_WORTH_REPORTING = 8


@dataclass(frozen=True, eq=False)
class RuntimeImage:
    key: str
    interface: Interface
    inline: dict[str, Fragment]
    objects: list[ObjectCode]


def sources_in(*folders: str) -> list[Path]:
    return sorted(path for folder in folders for path in (PACKAGE / folder).rglob("*.py*") if path.suffix != ".pyc")


def digest_of(paths: Iterable[Path]) -> str:
    return cache.digest(*(part for path in paths for part in (path.name, path.read_bytes())))


@once
def toolchain() -> str:
    """What object code depends on, besides the text that it is made from."""
    back_end = (PACKAGE / "codegen" / "llvm.py").read_bytes()
    return cache.digest(*processor(), llvmlite.__version__, back_end, str(symbols.WANTED))


def object_for(text: str, effort: Effort) -> ObjectCode:
    return cache.cached(_object_key(text, effort), lambda: compile_module(text, effort))


def _object_key(text: str, effort: Effort) -> str:
    return "object-" + cache.digest(toolchain(), effort.value, text)


def runtime_image(progress: Progress) -> RuntimeImage:
    sources = sources_in("values", "ir", "passes", "dialect", "codegen", "runtime")
    key = "runtime-" + cache.digest(toolchain(), sys.version, digest_of(sources))
    return cache.cached(key, lambda: _build(key, progress))


def runtime_modules() -> dict[str, Path]:
    """The dialect's sources, by dotted name."""
    paths = [PACKAGE / "values" / "word.py", *sources_in("runtime")]
    return {f"pinfold.{path.parent.name}.{path.stem}": path for path in paths if path.stem != "__init__"}


def _build(key: str, progress: Progress) -> RuntimeImage:

    lowered = lower_runtime(runtime_modules())
    inline: dict[str, Fragment] = {}
    modules = [[data_fragment(table) for table in lowered.tables]]
    context_offset = lowered.interface.layouts["Handle"].fields["context"].offset
    frame_offset = lowered.interface.layouts["Context"].fields["root_frame"].offset
    for functions in lowered.functions.values():
        modules.append([])
        for function in functions:
            run_passes(function, lowered.interface)
            modules[-1].append(function_fragment(function))
            if function.signature in lowered.interface.c_entries:
                modules[-1].append(c_entry_fragment(function.signature, context_offset, frame_offset))
            if function.signature.inlining is not Inlining.NEVER:
                inline[function.signature.symbol] = function_fragment(function, inline=True)
    texts = [module_text(fragments, inline) for fragments in modules]
    missing = [text for text in texts if cache.read(_object_key(text, Effort.FULL)) is None]
    objects = {}
    for done, text in enumerate(missing, 1):
        objects[text] = object_for(text, Effort.FULL)
        if len(missing) >= _WORTH_REPORTING:
            progress(done, len(missing))
    return RuntimeImage(key, lowered.interface, inline, [objects.get(t) or object_for(t, Effort.FULL) for t in texts])
