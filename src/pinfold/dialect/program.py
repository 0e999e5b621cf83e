"""Lowers a whole set of dialect modules."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pinfold.dialect.declarations import Declarations
from pinfold.dialect.entries import declare_builtins, lower_entry
from pinfold.dialect.statements import lower_routine
from pinfold.dialect.tables import declare_classes, static_tables
from pinfold.dialect.types import DialectError
from pinfold.ir.effects import find_readers, infer_effects
from pinfold.ir.interface import Interface
from pinfold.ir.ops import Function, Static


class LoweredRuntime(NamedTuple):
    interface: Interface
    functions: dict[str, list[Function]]  # by module
    tables: list[Static]


def lower_runtime(sources: Mapping[str, Path]) -> LoweredRuntime:
    """Check and lower the modules with these dotted names. A mistake in one raises `SyntaxError`."""
    declarations = Declarations(sources)
    declare_classes(declarations)
    builtins = declare_builtins(declarations)
    functions: dict[str, list[Function]] = {}
    for routine in declarations.routines.values():
        if not routine.signature.foreign:
            try:
                function = lower_routine(declarations, routine)
            except DialectError as error:
                raise SyntaxError(f"{routine.module.path}:{error.line}: {error}") from None
            functions.setdefault(routine.module.name, []).append(function)
    collectors = [routine.signature for routine in declarations.routines.values() if routine.is_collector]
    routines = [function for module in functions.values() for function in module]
    infer_effects(routines, collectors)
    find_readers(routines)
    interface = declarations.interface
    for name, routine in builtins.items():
        functions[routine.module.name].append(lower_entry(interface.builtins[name], interface))
    return LoweredRuntime(interface, functions, list(static_tables(declarations)))
