"""Groups a unit's functions into LLVM modules, by how much effort each deserves."""

from collections.abc import Iterator, Mapping, Sequence

from pinfold.codegen.functions import function_fragment
from pinfold.codegen.inlining import choose_inlined
from pinfold.codegen.llvm import Effort
from pinfold.codegen.parts import parts_of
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


def largest_frame(functions: Sequence[Function]) -> int:
    """A bound on the native frames. A function takes its frame before it can check that there is room."""
    return _STACK_BYTES_PER_OP * max(each.size for each in functions)


def unit_modules(
    functions: Sequence[Function], inline: Mapping[str, Fragment], entries: Sequence[str], is_script: bool
) -> Iterator[tuple[str, Effort]]:
    """Only `entries` can be called from outside the unit."""
    optimised: list[Function] = []
    others: list[Function] = []
    room = _MOST_OPTIMISED
    lesser = Effort.LIGHT if any(function.heat is Heat.BRIEF for function in functions) else Effort.NONE
    is_large = is_script and sum(function.size for function in functions if function.heat is Heat.HOT) > _MOST_HOT
    for function in functions:
        if function.heat is Heat.HOT and is_large:
            function.heat = Heat.REPEATED
        if function.heat is Heat.BRIEF and function.size > _LONGEST_BRIEF:
            function.heat = Heat.REPEATED
        if function.heat is not Heat.COLD and (size := function.size) > min(_LONG, room):
            function.heat = Heat.COLD if size > min(_TOO_LONG, room) else Heat.SPRAWLING
        room -= 0 if function.heat is Heat.COLD else size
        (others if function.heat in (Heat.COLD, Heat.BRIEF) else optimised).append(function)
    groups = [
        (part, effort)
        for group, effort in ((optimised, Effort.FULL), (others, lesser))
        # Each object adds to the time that linking takes, which a process pays for each library module that it uses.
        for part in (parts_of(group) if is_script and effort is not Effort.NONE else [group])
        if part
    ]
    inlined = choose_inlined(functions)
    modules = [[function_fragment(each, inlined=inlined[each]) for each in group] for group, _ in groups]
    if is_script:  # Library modules are linked together, so their names would clash.
        modules = share_strings(modules)
    exported = set(entries)
    for fragments in modules:
        exported |= {symbol for found in fragments for symbol in found.needs} - {found.symbol for found in fragments}
    for fragments, (_, effort) in zip(modules, groups, strict=True):
        shown = [found if found.symbol in exported else internal(found) for found in fragments]
        yield module_text(shown, inline), effort
