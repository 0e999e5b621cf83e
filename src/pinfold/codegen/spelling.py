"""How LLVM assembly spells types, symbols, constants and data. Users' text is always quoted."""

import struct
from functools import cache

from pinfold.ir.ops import (
    Access,
    Const,
    Extern,
    Signature,
    Static,
    Tagged,
)
from pinfold.values.kinds import NativeKind
from pinfold.values.word import TAG_BASE

TYPES = {
    NativeKind.INT: "i64",
    NativeKind.UINT: "i64",
    NativeKind.CHAR: "i64",
    NativeKind.BYTE: "i64",
    NativeKind.FIXED: "i64",
    NativeKind.EXACT_INT: "i64",
    NativeKind.WORD: "i64",
    NativeKind.FLOAT: "double",
    NativeKind.BOOL: "i1",
    NativeKind.POINTER: "ptr",
    NativeKind.ADDRESS: "ptr",
}

_ESCAPES = [chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in range(256)]


def quoted(data: bytes) -> str:
    return f'"{data.decode("latin-1").translate(_ESCAPES)}"'


@cache
def symbol_text(symbol: str) -> str:
    return "@" + quoted(symbol.encode())


@cache
def access_text(access: Access) -> str:
    text = ", !invariant.load !{}" if access.invariant else ""
    if not access.region:
        return text
    node = '!{!"pinfold"}'
    for name in access.region.split("/"):
        node = f"!{{!{quoted(name.encode())}, {node}, i64 0}}"
    return f"{text}, !tbaa !{{{node}, {node}, i64 0}}"


def has_two_results(signature: Signature) -> bool:
    """An inline copy gives its value through memory instead, since LLVM cannot thread a branch on half a pair."""
    return signature.raises and signature.result is not None


def result_type(signature: Signature) -> str:
    if signature.result is None:
        return "i1" if signature.raises else "void"
    return f"{{{TYPES[signature.result]}, i1}}" if signature.raises else TYPES[signature.result]


def convention(signature: Signature) -> str:
    return "preserve_mostcc " * (signature.cold and not signature.foreign)


def _declaration(signature: Signature) -> str:
    name = symbol_text(signature.symbol)
    if signature.foreign:  # Without `nobuiltin`, LLVM would round `pow(x, 2)` its own way.
        return f"declare {signature.foreign[0]} {name}({', '.join(signature.foreign[1:])}) nounwind nobuiltin"
    params = ["ptr"] * (2 + signature.takes_site) + [TYPES[kind] for kind in signature.params]
    head = f"{convention(signature)}{result_type(signature)} {name}"
    attributes = "nounwind" + " cold" * signature.cold + " willreturn memory(read)" * signature.only_reads
    return f"declare {head}({', '.join(params)}) {attributes}"


def data_declaration(symbol: str) -> str:
    return f"{symbol_text(symbol)} = external global i8, align 8"


class Speller:
    """Spells constants, and notes what each needs declared."""

    def __init__(self) -> None:
        self.needs: dict[str, str] = {}

    def address(self, target: Static | Extern | Signature) -> str:
        symbol = target.symbol
        if symbol not in self.needs:
            if isinstance(target, Signature):
                self.needs[symbol] = _declaration(target)
            elif isinstance(target, Extern) or target.shared:
                self.needs[symbol] = data_declaration(symbol)
            else:
                self.needs[symbol] = self.definition(target)
        return symbol_text(symbol)

    def _stored_address(self, target: Static | Extern | Signature) -> str:
        assert not (isinstance(target, Signature) and convention(target)), f"{target.symbol} can only be called by name"
        return self.address(target)

    def tagged(self, word: Tagged) -> str:
        return f"add (i64 ptrtoint (ptr {self.address(word.target)} to i64), i64 {TAG_BASE - (1 << 64)})"

    def definition(self, data: Static) -> str:
        types, values = [], []
        for part in data.parts:
            if isinstance(part, Tagged):
                type_, value = "i64", self.tagged(part)
            elif not isinstance(part, bytes):
                type_, value = "ptr", self._stored_address(part)
            elif part:
                type_, value = f"[{len(part)} x i8]", f"c{quoted(part)}" if any(part) else "zeroinitializer"
            else:
                continue
            types.append(type_)
            values.append(f"{type_} {value}")
        linkage = "" if data.shared else "private "
        return (
            f"{symbol_text(data.symbol)} = {linkage}global <{{{', '.join(types)}}}> <{{{', '.join(values)}}}>, align 8"
        )

    def constant(self, const: Const) -> str:
        value, type_ = const.value, TYPES[const.kind]
        if isinstance(value, float):
            return f"0x{struct.pack('>d', value).hex()}"
        if isinstance(value, int):
            return "null" if type_ == "ptr" else str(int(value))
        if isinstance(value, Tagged):
            return self.tagged(value)
        address = self._stored_address(value)
        return address if type_ == "ptr" else f"ptrtoint (ptr {address} to i64)"
