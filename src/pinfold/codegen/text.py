"""The IR as LLVM assembly.

Text is fifty times quicker to make than `llvmlite.ir` objects. Each function becomes a `Fragment` that
stands by itself, metadata included, so the runtime's inline functions are kept as text and pasted
into whichever module calls them.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pinfold.codegen.spelling import TYPES, Speller, data_declaration, result_type, symbol_text
from pinfold.ir.ops import (
    Signature,
    Static,
)

C_PREFIX = "c."


class Fragment(NamedTuple):
    """A definition, the declarations and private data that it needs, and the inline functions it calls."""

    symbol: str
    text: str
    needs: dict[str, str]
    inlines: frozenset[str]


def module_text(fragments: Iterable[Fragment], inline: Mapping[str, Fragment]) -> str:
    """Join definitions, and all that they need, into a module."""
    pending = list(fragments)
    needs: dict[str, str] = {}
    definitions: dict[str, str] = {}
    for fragment in pending:
        if fragment.symbol not in definitions:
            definitions[fragment.symbol] = fragment.text
            needs.update(fragment.needs)
            pending.extend(inline[symbol] for symbol in sorted(fragment.inlines))
    return "\n".join({**needs, **definitions}.values()) + "\n"


def internal(function: Fragment) -> Fragment:
    """The same definition, hidden from other modules so that LLVM may change or drop it."""
    return function._replace(text=function.text.replace("define ", "define internal ", 1))


def share_strings(modules: list[list[Fragment]]) -> list[list[Fragment]]:
    """Make a literal that several modules have one object, since a dict finds that very key the soonest."""
    holders: dict[str, dict[int, None]] = {}
    for number, fragments in enumerate(modules):
        for symbol in (symbol for found in fragments for symbol in found.needs if symbol.startswith("str.")):
            holders.setdefault(symbol, {})[number] = None
    owners = {symbol: min(numbers) for symbol, numbers in holders.items() if len(numbers) > 1}

    def rewritten(found: Fragment, number: int) -> Fragment:
        changed = {
            symbol: text.replace(" = private ", " = ", 1) if owners[symbol] == number else data_declaration(symbol)
            for symbol, text in found.needs.items()
            if symbol in owners
        }
        return found._replace(needs=found.needs | changed)

    return [[rewritten(found, number) for found in fragments] for number, fragments in enumerate(modules)]


def c_entry_fragment(callee: Signature, context_offset: int, frame_offset: int) -> Fragment:
    """A C function that calls this one. The context is in its first argument, and the root frame in the context."""
    assert not callee.raises and not (callee.takes_site or callee.cold), f"C cannot call {callee.symbol}"
    references, symbol, result = Speller(), C_PREFIX + callee.symbol, result_type(callee)
    params = ", ".join(f"{TYPES[kind]} %p{index}" for index, kind in enumerate(callee.params))
    call = f"tail call {result} {references.address(callee)}(ptr %context, ptr %frame, {params})"
    lines = (
        f"define {result} {symbol_text(symbol)}({params}) nounwind {{",
        f"%field = getelementptr i8, ptr %p0, i64 {context_offset}",
        "%context = load ptr, ptr %field",
        f"%frame = getelementptr i8, ptr %context, i64 {frame_offset}",
        f"{call}\nret void" if callee.result is None else f"%result = {call}\nret {result} %result",
        "}",
    )
    return Fragment(symbol, "\n".join(lines), references.needs, frozenset())


def data_fragment(data: Static) -> Fragment:
    references = Speller()
    return Fragment(data.symbol, references.definition(data), references.needs, frozenset())
