"""Builds the runtime: each of its modules by itself, and then a bundle of them all.

The whole is keyed on its source and the compiler's. After an edit the front end runs again, which takes
a few seconds, but LLVM runs only for the modules whose text has changed.
"""

from __future__ import annotations

import itertools
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache as once
from functools import cached_property
from pathlib import Path
from typing import cast

import llvmlite

from pinfold.codegen import cache, symbols
from pinfold.codegen.llvm import Effort, ObjectCode, compile_module, processor
from pinfold.codegen.threads import in_parallel
from pinfold.values.kinds import NativeKind
from pinfold.values.structs import HostEntry, StructLayout
lazy from pinfold.codegen.bundling import Listing, bundle, listing_of
lazy from pinfold.codegen.functions import function_fragment
lazy from pinfold.codegen.text import C_PREFIX, Fragment, c_entry_fragment, data_fragment, module_text
lazy from pinfold.dialect.program import lower_runtime
lazy from pinfold.ir.interface import Interface, Layout
lazy from pinfold.ir.ops import Inlining, Signature
lazy from pinfold.passes import run_passes

PACKAGE = Path(__file__).resolve().parent.parent

# Told how many of how many objects are done, when there are many to build.
Progress = Callable[[int, int], None]

_WORTH_REPORTING = 8
_ENTRY_MODULE = "entry."


@dataclass(frozen=True, eq=False)
class RuntimeImage:
    """Unpickling what only the compiler reads would take longer than a short script does, so that waits for a use."""

    key: str
    code: ObjectCode
    layouts: dict[str, StructLayout]
    entries: dict[str, HostEntry]
    builtin_names: dict[int, str]
    c_entries: dict[str, str]  # the symbol by which C calls each `@c_entry` function
    _pickled: bytes

    @cached_property
    def _for_compiler(self) -> tuple[Interface, dict[str, Fragment]]:
        return cast(tuple[Interface, dict[str, Fragment]], pickle.loads(self._pickled))

    @property
    def interface(self) -> Interface:
        return self._for_compiler[0]

    @property
    def inline(self) -> dict[str, Fragment]:
        return self._for_compiler[1]


def sources_in(*folders: str) -> list[str]:
    """Every start reads hundreds of these, and `pathlib` would take longer than the reading."""
    found = (entry for folder in folders for entry in os.walk(PACKAGE / folder))
    return sorted(f"{folder}/{name}" for folder, _, names in found for name in names if name.endswith((".py", ".pyi")))


def digest_of(paths: Iterable[str]) -> str:
    return cache.digest(*(part for path in paths for part in (os.path.basename(path), _read(path))))


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


@once
def toolchain() -> str:
    """What object code depends on, besides the text that it is made from."""
    back_end = (PACKAGE / "codegen" / "llvm.py").read_bytes()
    return cache.digest(*processor(), llvmlite.__version__, back_end, str(symbols.WANTED))


def object_for(text: str, effort: Effort) -> ObjectCode:
    return cache.cached("object-" + cache.digest(toolchain(), effort.value, text), lambda: compile_module(text, effort))


def _listings(texts: list[str], progress: Progress) -> list[Listing]:
    recipe = cache.digest(toolchain(), (PACKAGE / "codegen" / "bundling.py").read_bytes())
    keys = {text: "listing-" + cache.digest(recipe, text) for text in texts}
    listings = {text: cast(Listing | None, cache.read(key)) for text, key in keys.items()}
    missing = [text for text, listing in listings.items() if listing is None]
    done = itertools.count(1)

    def build(text: str) -> None:
        listings[text] = listing_of(text)
        cache.write(keys[text], listings[text])
        if len(missing) >= _WORTH_REPORTING:
            progress(next(done), len(missing))

    in_parallel(build, missing, len(missing) > 1)
    return list(filter(None, listings.values()))


def runtime_image(progress: Progress) -> RuntimeImage:
    sources = sources_in("values", "ir", "passes", "dialect", "codegen", "runtime")
    key = "runtime-" + cache.digest(toolchain(), sys.version, digest_of(sources))
    return cache.cached(key, lambda: _build(key, progress))


def runtime_modules() -> dict[str, Path]:
    """The dialect's sources, by dotted name."""
    paths = [PACKAGE / "values" / "word.py", *map(Path, sources_in("runtime"))]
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
    interface = lowered.interface
    entries = (found for name, found in interface.functions.items() if name.startswith(_ENTRY_MODULE))
    return RuntimeImage(
        key,
        bundle(_listings(texts, progress)),
        {name: _for_host(layout) for name, layout in interface.layouts.items()},
        dict(_host_entry(found) for found in entries if not found.raises),
        {builtin.number: name for name, builtin in interface.builtins.items()},
        {signature.symbol: C_PREFIX + signature.symbol for signature in interface.c_entries},
        pickle.dumps((interface, inline)),
    )


def _for_host(layout: Layout) -> StructLayout:
    fields = {name: (field.offset, field.access.size) for name, field in layout.fields.items()}
    return StructLayout(
        layout.name, layout.size, fields, layout.number if layout.heap_kind else None, layout.class_name
    )


def _host_entry(signature: Signature) -> tuple[str, HostEntry]:
    entry = HostEntry(signature.symbol, len(signature.params), signature.result is NativeKind.BOOL)
    return signature.symbol.removeprefix(_ENTRY_MODULE), entry
