"""Makes one object of the runtime's modules, with LLVM's assembler for a static linker.

The JIT takes eight times as long to link the modules' own objects, and every process would pay for that. Most of
its time goes on symbols, so a bundle has only one: a directory of the addresses of all the others.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pinfold.codegen import cache
from pinfold.codegen.llvm import DIRECTORY, Effort, ObjectCode, compile_module, compile_to_assembly
from pinfold.codegen.spelling import quoted, symbol_text
from pinfold.codegen.threads import llvm_lock

_LABEL = re.compile(r'(?m)^(?:\t\.comm\t)?"?([^\s",:]+)"?[:,]')
_EXPORT = re.compile(r'(?m)^\t\.globl\t"?([^\s"]+)"?.*\n')
_TEXT_OR_NAME = re.compile(r'(?m)^\t\.asci[iz].*|(?<=")[^\s"]+(?=")|[\w.]+')


class Listing(NamedTuple):
    """A module's machine assembly, in which no symbol is global and no label is another module's too."""

    assembly: str
    exports: tuple[str, ...]


def listing_of(text: str) -> Listing:
    assembly, exports = compile_to_assembly(text)
    private, suffix = set(_LABEL.findall(assembly)) - set(_EXPORT.findall(assembly)), f".{cache.digest(text)[:12]}"
    # The assembler resolves a call within the bundle itself, unless it is told to go through the linker's stub.
    assembly = _EXPORT.sub("", assembly).replace("@PLT\n", "\n")
    return Listing(_TEXT_OR_NAME.sub(lambda found: found[0] + suffix * (found[0] in private), assembly), exports)


def bundle(listings: Sequence[Listing]) -> ObjectCode:
    exports = tuple(symbol for listing in listings for symbol in listing.exports)
    addresses = ", ".join(f"ptr {symbol_text(symbol)}" for symbol in exports)
    lines = (
        *(f"module asm {quoted(listing.assembly.encode())}" for listing in listings),
        *(f"{symbol_text(symbol)} = external global i8" for symbol in exports),
        f"{symbol_text(DIRECTORY)} = global [{len(exports)} x ptr] [{addresses}]",
    )
    with llvm_lock:
        return compile_module("\n".join(lines), Effort.NONE)._replace(imports=(), directory=exports)
