"""The IR as LLVM assembly.

Text is fifty times quicker to make than `llvmlite.ir` objects. Each function becomes a `Fragment` that
stands by itself, metadata included, so the runtime's inline functions are kept as text and pasted
into whichever module calls them.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from pinfold.ir.ops import (
    Access,
    Block,
    Const,
    Extern,
    Function,
    Heat,
    Inlining,
    Op,
    Reg,
    Signature,
    Static,
    Tagged,
    Value,
)
from pinfold.ir.primitives import PRIMITIVES
from pinfold.values.kinds import NativeKind
from pinfold.values.word import TAG_BASE

TYPES = {
    NativeKind.INT: "i64",
    NativeKind.UINT: "i64",
    NativeKind.CHAR: "i64",
    NativeKind.EXACT_INT: "i64",
    NativeKind.WORD: "i64",
    NativeKind.FLOAT: "double",
    NativeKind.BOOL: "i1",
    NativeKind.POINTER: "ptr",
    NativeKind.ADDRESS: "ptr",
}

_CASTS = {
    ("i64", "ptr"): "inttoptr",
    ("ptr", "i64"): "ptrtoint",
    ("i1", "i64"): "zext",
    ("i64", "i1"): "trunc",
}
_WEIGHTS = {
    None: "",
    True: ', !prof !{!"branch_weights", i32 2000, i32 1}',
    False: ', !prof !{!"branch_weights", i32 1, i32 2000}',
}
_ESCAPES = [chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in range(256)]
_INLINE_PREFIX = "inline."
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


def function_fragment(function: Function, inline: bool = False) -> Fragment:
    """The function's own definition, or the private copy that optimised callers inline."""
    return _FunctionWriter(function, inline).write()


def internal(function: Fragment) -> Fragment:
    """The same definition, hidden from other modules so that LLVM may change or drop it."""
    return function._replace(text=function.text.replace("define ", "define internal ", 1))


def c_entry_fragment(callee: Signature, context_offset: int, frame_offset: int) -> Fragment:
    """A C function that calls this one. The context is in its first argument, and the root frame in the context."""
    assert not callee.raises and not callee.takes_site, f"C cannot call {callee.symbol}"
    references, symbol, result = _References(), C_PREFIX + callee.symbol, _result_type(callee)
    params = ", ".join(f"{TYPES[kind]} %p{index}" for index, kind in enumerate(callee.params))
    call = f"tail call {result} {references.address(callee)}(ptr %context, ptr %frame, {params})"
    lines = (
        f"define {result} {_global(symbol)}({params}) nounwind {{",
        f"%field = getelementptr i8, ptr %p0, i64 {context_offset}",
        "%context = load ptr, ptr %field",
        f"%frame = getelementptr i8, ptr %context, i64 {frame_offset}",
        f"{call}\nret void" if callee.result is None else f"%result = {call}\nret {result} %result",
        "}",
    )
    return Fragment(symbol, "\n".join(lines), references.needs, frozenset())


def data_fragment(data: Static) -> Fragment:
    references = _References()
    return Fragment(data.symbol, references.definition(data), references.needs, frozenset())


def _quoted(data: bytes) -> str:
    return f'"{"".join([_ESCAPES[byte] for byte in data])}"'


@cache
def _global(symbol: str) -> str:
    return "@" + _quoted(symbol.encode())


@cache
def _metadata(access: Access) -> str:
    text = ", !invariant.load !{}" if access.invariant else ""
    if not access.region:
        return text
    node = '!{!"pinfold"}'
    for name in access.region.split("/"):
        node = f"!{{!{_quoted(name.encode())}, {node}, i64 0}}"
    return f"{text}, !tbaa !{{{node}, {node}, i64 0}}"


_ISOLATED = _metadata(Access(region="isolated"))


def _has_two_results(signature: Signature) -> bool:
    """An inline copy gives its value through memory instead, since LLVM cannot thread a branch on half a pair."""
    return signature.raises and signature.result is not None


def _result_type(signature: Signature) -> str:
    if signature.result is None:
        return "i1" if signature.raises else "void"
    return f"{{{TYPES[signature.result]}, i1}}" if signature.raises else TYPES[signature.result]


def _declaration(signature: Signature) -> str:
    name = _global(signature.symbol)
    if signature.foreign:  # Without `nobuiltin`, LLVM would round `pow(x, 2)` its own way.
        return f"declare {signature.foreign[0]} {name}({', '.join(signature.foreign[1:])}) nounwind nobuiltin"
    params = ["ptr"] * (2 + signature.takes_site) + [TYPES[kind] for kind in signature.params]
    return f"declare {_result_type(signature)} {name}({', '.join(params)}) nounwind{' cold' * signature.cold}"


class _References:
    """Spells constants, and notes what each needs declared."""

    def __init__(self) -> None:
        self.needs: dict[str, str] = {}

    def address(self, target: Static | Extern | Signature) -> str:
        symbol = target.symbol
        if symbol not in self.needs:
            if isinstance(target, Signature):
                self.needs[symbol] = _declaration(target)
            elif isinstance(target, Extern) or target.shared:
                self.needs[symbol] = f"{_global(symbol)} = external global i8, align 8"
            else:
                self.needs[symbol] = self.definition(target)
        return _global(symbol)

    def tagged(self, word: Tagged) -> str:
        return f"add (i64 ptrtoint (ptr {self.address(word.target)} to i64), i64 {TAG_BASE - (1 << 64)})"

    def definition(self, data: Static) -> str:
        types, values = [], []
        for part in data.parts:
            if isinstance(part, Tagged):
                type_, value = "i64", self.tagged(part)
            elif not isinstance(part, bytes):
                type_, value = "ptr", self.address(part)
            elif part:
                type_, value = f"[{len(part)} x i8]", f"c{_quoted(part)}" if any(part) else "zeroinitializer"
            else:
                continue
            types.append(type_)
            values.append(f"{type_} {value}")
        linkage = "" if data.shared else "private "
        return f"{_global(data.symbol)} = {linkage}global <{{{', '.join(types)}}}> <{{{', '.join(values)}}}>, align 8"

    def constant(self, const: Const) -> str:
        value, type_ = const.value, TYPES[const.kind]
        if isinstance(value, float):
            return f"0x{struct.pack('>d', value).hex()}"
        if isinstance(value, int):
            return "null" if type_ == "ptr" else str(int(value))
        if isinstance(value, Tagged):
            return self.tagged(value)
        return self.address(value) if type_ == "ptr" else f"ptrtoint (ptr {self.address(value)} to i64)"


class _FunctionWriter:
    def __init__(self, function: Function, inline: bool) -> None:
        self.function = function
        self.inline = inline
        self.outputs: dict[str, None] = {}
        self.references = _References()
        self.inlines: set[str] = set()
        self.variables: dict[Reg, None] = {}
        self.prologue: list[str] = []
        self.lines: list[str] = []
        self.serial = 0

    def write(self) -> Fragment:
        function, signature, inline = self.function, self.function.signature, self.inline
        params = ["ptr noundef nonnull dereferenceable(512) %context", "ptr %parent"]
        params += ["ptr %site"] * signature.takes_site
        for param in function.params:
            params.append(f"{TYPES[param.kind]} %{param.name}{'.in' * param.mutable}")
            if param.mutable:
                self._assign(param, f"%{param.name}.in")
        params += ["ptr %output"] * (inline and _has_two_results(signature))
        self.lines.append(f"br label %{function.blocks[0].name}")
        for block in function.blocks:
            self.lines.append(f"{block.name}:")
            for op in block.ops:
                self._write_op(op, block)
        self.prologue += [f"%{reg.name} = alloca {TYPES[reg.kind]}" for reg in self.variables]
        self.prologue += [f"%output.{type_} = alloca {type_}" for type_ in self.outputs]

        symbol = _INLINE_PREFIX * inline + signature.symbol
        attributes = "nounwind" + " cold" * signature.cold + " alwaysinline" * inline
        # A loop gains nothing by being inlined, and its caller's values would crowd its registers.
        if signature.cold or (function.script and any(block.in_loop for block in function.blocks)):
            attributes += " noinline" * (not inline)
        result = "i1" if inline and signature.raises else _result_type(signature)
        head = f"define {'internal ' * inline}{result} {_global(symbol)}({', '.join(params)}) {attributes} {{"
        text = "\n".join([head, *self.prologue, *self.lines, "}"])
        return Fragment(symbol, text, self.references.needs, frozenset(self.inlines))

    def _emit(self, text: str) -> str:
        self.serial += 1
        self.lines.append(f"%t{self.serial} = {text}")
        return f"%t{self.serial}"

    def _read(self, value: Value) -> str:
        if isinstance(value, Const):
            return self.references.constant(value)
        if not value.mutable:
            return "%" + value.name
        self.variables[value] = None
        return self._emit(f"load {TYPES[value.kind]}, ptr %{value.name}")

    def _assign(self, variable: Reg, text: str) -> None:
        self.variables[variable] = None
        self.lines.append(f"store {TYPES[variable.kind]} {text}, ptr %{variable.name}")

    def _define(self, dst: Reg | None, text: str) -> None:
        assert dst
        if dst.mutable:
            self._assign(dst, self._emit(text))
        else:
            self.lines.append(f"%{dst.name} = {text}")

    def _address(self, args: list[str]) -> str:
        if args[1] == "0":
            return args[0]
        return self._emit(f"getelementptr inbounds i8, ptr {args[0]}, i64 {args[1]}")

    def _write_op(self, op: Op, block: Block) -> None:
        args = [self._read(arg) for arg in op.args]
        code, dst, lines = op.code, op.dst, self.lines
        if code == "call":
            self._write_call(op, args, block)
        elif code == "copy":
            assert dst
            self._assign(dst, args[0])
        elif code == "store":
            self._write_store(op, args)
        elif code == "jump":
            lines.append(f"br label %{op.targets[0].name}")
        elif code == "cast":
            assert dst
            source, target = TYPES[op.args[0].kind], TYPES[dst.kind]
            self._define(dst, f"{_CASTS.get((source, target), 'bitcast')} {source} {args[0]} to {target}")
        elif code in PRIMITIVES:
            self._write_primitive(op, args)
        elif code == "load":
            self._write_load(op, args)
        elif code == "branch":
            taken, otherwise = op.targets
            lines.append(f"br i1 {args[0]}, label %{taken.name}, label %{otherwise.name}{_WEIGHTS[op.attr]}")
        elif code == "offset":
            self._define(dst, f"getelementptr i8, ptr {args[0]}, i64 {args[1]}")
        elif code == "select":
            type_ = TYPES[op.args[1].kind]
            self._define(dst, f"select i1 {args[0]}, {type_} {args[1]}, {type_} {args[2]}")
        elif code == "reserve":
            assert dst
            self.prologue.append(f"%{dst.name} = alloca [{op.attr} x i8], align 8")
        elif code == "switch":
            default, *targets = op.targets
            cases = " ".join(f"i64 {case}, label %{to.name}" for case, to in zip(op.attr, targets, strict=True))
            lines.append(f"switch i64 {args[0]}, label %{default.name} [{cases}]")
        elif code == "unreachable":
            lines.append("unreachable")
        else:
            self._write_return(args, failed=code == "propagate")

    def _write_primitive(self, op: Op, args: list[str]) -> None:
        primitive = PRIMITIVES[op.code]
        if primitive.declaration:
            self.references.needs[primitive.declaration] = primitive.declaration
        self.serial += 1
        name = f"%{op.dst.name}" if op.dst and not op.dst.mutable else f"%t{self.serial}"
        self.lines.append(primitive.llvm.format(*args, r=name))
        if op.dst and op.dst.mutable:
            self._assign(op.dst, name)

    def _write_load(self, op: Op, args: list[str]) -> None:
        assert op.dst
        access, type_ = op.attr, TYPES[op.dst.kind]
        in_memory = type_ if access.size == 8 else f"i{8 * access.size}"
        load = f"load {in_memory}, ptr {self._address(args)}, align 1{_metadata(access)}"
        if in_memory != type_:
            change = "trunc nuw" if type_ == "i1" else "sext" if access.signed else "zext"
            load = f"{change} {in_memory} {self._emit(load)} to {type_}"
        self._define(op.dst, load)

    def _write_store(self, op: Op, args: list[str]) -> None:
        access, type_, value = op.attr, TYPES[op.args[2].kind], args[2]
        in_memory = type_ if access.size == 8 else f"i{8 * access.size}"
        if in_memory != type_:
            value = self._emit(f"{'zext' if type_ == 'i1' else 'trunc'} {type_} {value} to {in_memory}")
        self.lines.append(f"store {in_memory} {value}, ptr {self._address(args)}, align 1{_metadata(access)}")

    def _write_return(self, args: list[str], failed: bool) -> None:
        signature = self.function.signature
        type_, status = _result_type(signature), "true" if failed else "false"
        if signature.result is None:
            self.lines.append(f"ret i1 {status}" if signature.raises else "ret void")
        elif not signature.raises:
            self.lines.append(f"ret {type_} {args[0]}")
        elif self.inline:
            self.lines.append(f"store {TYPES[signature.result]} {'poison' if failed else args[0]}, ptr %output")
            self.lines.append(f"ret i1 {status}")
        else:
            value = TYPES[signature.result]
            pair = f"{{{value} poison, i1 {status}}}"
            if not failed:
                pair = self._emit(f"insertvalue {type_} {pair}, {value} {args[0]}, 0")
            self.lines.append(f"ret {type_} {pair}")

    def _should_inline(self, callee: Signature, block: Block) -> bool:
        if callee.inlining is Inlining.NEVER or self.function.heat is Heat.COLD:
            return False
        if self.function.heat is Heat.SPRAWLING:
            return not callee.raises
        if callee.inlining is Inlining.IN_LOOPS:
            return block.in_loop
        # What cannot fail is usually smaller than a call to it.
        return block.in_loop or self.function.heat is Heat.REPEATED or not callee.raises

    def _write_call(self, op: Op, args: list[str], block: Block) -> None:
        callee: Signature = op.attr
        if callee.foreign:
            self._write_foreign_call(op, args, callee.foreign)
            return
        type_, output = _result_type(callee), None
        if not self._should_inline(callee, block):
            name = self.references.address(callee) if callee.symbol else args.pop()
        else:
            self.inlines.add(callee.symbol)
            name = _global(_INLINE_PREFIX + callee.symbol)
            if op.dst and callee.raises:
                type_, output = "i1", TYPES[op.dst.kind]
                self.outputs[output] = None
        typed = "".join([f", {TYPES[arg.kind]} {text}" for arg, text in zip(op.args, args, strict=False)])
        typed += f", ptr %output.{output}" if output else ""
        call = f"call {type_} {name}(ptr %context{typed}){_ISOLATED * callee.isolated}"
        if not callee.raises:
            if op.dst:
                self._define(op.dst, call)
            else:
                self.lines.append(call)
            return
        failed = returned = self._emit(call)
        if op.dst and not output:
            failed = self._emit(f"extractvalue {type_} {returned}, 1")
        onward = f"c{self.serial}"
        if callee.returns:
            self.lines.append(f"br i1 {failed}, label %{op.targets[0].name}, label %{onward}{_WEIGHTS[False]}")
        else:
            self.lines.append(f"br label %{op.targets[0].name}")
        self.lines.append(f"{onward}:")
        if op.dst:
            self._define(
                op.dst, f"load {output}, ptr %output.{output}" if output else f"extractvalue {type_} {returned}, 0"
            )

    def _write_foreign_call(self, op: Op, args: list[str], types: tuple[str, ...]) -> None:
        result, *params = types
        typed = [
            f"i32 {self._emit(f'trunc i64 {arg} to i32')}" if param == "i32" else f"{param} {arg}"
            for param, arg in zip(params, args, strict=True)
        ]
        call = f"call {result} {self.references.address(op.attr)}({', '.join(typed)}){_ISOLATED * op.attr.isolated}"
        if op.dst is None:
            self.lines.append(call)
        else:
            self._define(op.dst, f"sext i32 {self._emit(call)} to i64" if result == "i32" else call)
