"""Calls of every builtin, method and library function with hostile arguments. One compiled script makes them all."""

import array
import ast
import contextlib
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

import pinfold
from pinfold.driver import compile_library, libraries
from pinfold.host.engine import engine

LIMITS = pinfold.Limits(timeout=20, memory="16MiB", fuel=300_000)
STEPS = 25


def modules():
    return [name for name in libraries() if name[0] != "_" and name not in ("pinfold", "time")]


def function_names():
    """All that a script can name in the builtins and in the library."""
    image = engine().image
    names = {name.removeprefix("builtins.") for name in image.interface.builtins if name.startswith("builtins.")}
    names |= {name for name in image.interface.builtins if "." not in name}
    for module in modules():
        exports = compile_library(module, image).exports
        native = [name for name in image.interface.builtins if name.rpartition(".")[0] == module]
        names |= {*native, *(f"{module}.{name}" for name in exports.slots if name.isidentifier() and name[0] != "_")}
    return sorted(names)


def attribute_names():
    """For each class, its attributes. Those of the library's include the private ones, for a script to tamper with."""
    found = defaultdict(set)
    for name, builtin in engine().image.interface.builtins.items():
        *_, owner, attribute = ["", *name.split(".")]
        found[owner].add(attribute)
        found["keywords"].update(builtin.shape.names[builtin.shape.positional_only :])
    for path in libraries().values():
        for cls in (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ClassDef)):
            found[cls.name].update(node.name for node in cls.body if isinstance(node, ast.FunctionDef))
            found[cls.name].update(node.attr for node in ast.walk(cls) if isinstance(node, ast.Attribute))
    found[""] = set().union(*found.values())
    return {owner: sorted(names) for owner, names in found.items() if names}


def source_with(names):
    imports = "".join(f"import {module}\n" for module in modules())
    rows = "".join(f"({name!r}, {name}),\n" for name in names)
    return f"{Path(__file__).with_name('abuser.py').read_text('utf-8')}{imports}FUNCTIONS = [\n{rows}]\n"


@cache
def program():
    names, host = function_names(), {"ATTRIBUTES": attribute_names()}
    try:
        return pinfold.compile(source_with(names), host=host, exports=["play"])
    except pinfold.CompileError as error:  # Some of a module's globals are not its exports.
        refused = {found.source_line.split("'")[1] for found in error.diagnostics}
        return pinfold.compile(source_with(name for name in names if name not in refused), host=host, exports=["play"])


class Output:
    def write(self, text):
        sys.stdout.write(text)
        sys.stdout.flush()


@cache
def instance(is_stressed):
    box = program().start(limits=LIMITS, stdout=Output())
    box._context["stressed"] = is_stressed
    return box


def abuse(rng):
    box = instance(rng.random() < 0.1)
    box.reset()
    for _ in range(2):
        views = pinfold.writable(array.array("d", range(6))), memoryview(bytes(12)).cast("h", (2, 3))
        is_starved = box._context["stressed"] and rng.random() < 0.8
        box._context["failing_allocation"] = rng.randrange(3000) if is_starved else 0
        with contextlib.suppress(pinfold.ScriptError):
            box.function("play")(rng.getrandbits(31), STEPS, *views)
        assert box._context.call("count_heap_faults") == 0
