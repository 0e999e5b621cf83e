"""Groups a unit's functions into LLVM modules, by how much effort each deserves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from pinfold.codegen.llvm import Effort
from pinfold.codegen.text import Fragment, function_fragment, internal, module_text
from pinfold.ir.ops import Function, Heat


def unit_modules(functions: Sequence[Function], inline: Mapping[str, Fragment]) -> Iterator[tuple[str, Effort]]:
    """The last function is the unit's entry point."""
    groups: dict[Effort, list[Fragment]] = {}
    for function in functions:
        groups.setdefault(Effort.NONE if function.heat is Heat.COLD else Effort.FULL, []).append(
            function_fragment(function)
        )
    for effort, fragments in groups.items():
        others = (fragment for group in groups.values() if group is not fragments for fragment in group)
        exported = {functions[-1].signature.symbol}.union(*(fragment.needs for fragment in others))
        yield (
            module_text([found if found.symbol in exported else internal(found) for found in fragments], inline),
            effort,
        )
