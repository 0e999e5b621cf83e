"""Groups a unit's functions into LLVM modules, by how much effort each deserves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from pinfold.codegen.llvm import Effort
from pinfold.codegen.text import Fragment, function_fragment, module_text
from pinfold.ir.ops import Function


def unit_modules(functions: Sequence[Function], inline: Mapping[str, Fragment]) -> Iterator[tuple[str, Effort]]:
    effort = Effort.FULL if any(function.optimise for function in functions) else Effort.NONE
    yield module_text(map(function_fragment, functions), inline), effort
