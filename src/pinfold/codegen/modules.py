"""Groups a unit's functions into LLVM modules, by how much effort each deserves."""

from collections.abc import Iterator, Mapping, Sequence

from pinfold.codegen.functions import function_fragment
from pinfold.codegen.llvm import Effort
from pinfold.codegen.text import Fragment, internal, module_text, share_strings
from pinfold.ir.ops import Function, Heat

# LLVM's time grows faster than a function's size. Past the first of these counts of operations a function
# inlines only what is tiny, and past the second it is not optimised at all.
_LONG = 5000
_TOO_LONG = 15000

# Once so many of a unit's operations have been optimised, the rest are not.
_MOST_OPTIMISED = 150_000

# In a unit with more hot operations than this, only those in loops have the runtime's larger fast paths inline.
_MOST_HOT = 12_000

# A longer function takes enough time, beside that of calling it from the host, to be worth the full pipeline.
_LONGEST_BRIEF = 250

# No operation needs more of the native stack than this, even unoptimised.
_STACK_BYTES_PER_OP = 16


def _size(function: Function) -> int:
    return sum(len(block.ops) for block in function.blocks)


def largest_frame(functions: Sequence[Function]) -> int:
    """A bound on the native frames. A function takes its frame before it can check that there is room."""
    return _STACK_BYTES_PER_OP * max(map(_size, functions))


def unit_modules(
    functions: Sequence[Function], inline: Mapping[str, Fragment], entries: Sequence[str], is_script: bool
) -> Iterator[tuple[str, Effort]]:
    """Only `entries` can be called from outside the unit."""
    groups: dict[Effort, list[Fragment]] = {}
    room = _MOST_OPTIMISED
    lesser = Effort.LIGHT if any(function.heat is Heat.BRIEF for function in functions) else Effort.NONE
    is_large = sum(_size(function) for function in functions if function.heat is Heat.HOT) > _MOST_HOT
    for function in functions:
        if function.heat is Heat.HOT and is_large:
            function.heat = Heat.REPEATED
        if function.heat is Heat.BRIEF and _size(function) > _LONGEST_BRIEF:
            function.heat = Heat.REPEATED
        if function.heat is not Heat.COLD and (size := _size(function)) > min(_LONG, room):
            function.heat = Heat.COLD if size > min(_TOO_LONG, room) else Heat.SPRAWLING
        room -= 0 if function.heat is Heat.COLD else size
        effort = lesser if function.heat in (Heat.COLD, Heat.BRIEF) else Effort.FULL
        groups.setdefault(effort, []).append(function_fragment(function))
    if is_script and len(groups) > 1:  # Library modules are linked together, so their names would clash.
        groups[Effort.FULL], groups[lesser] = share_strings(groups[Effort.FULL], groups[lesser])
    for effort, fragments in groups.items():
        others = (fragment for group in groups.values() if group is not fragments for fragment in group)
        exported = set(entries).union(*(fragment.needs for fragment in others))
        yield (
            module_text([found if found.symbol in exported else internal(found) for found in fragments], inline),
            effort,
        )
