"""One function of the IR as LLVM assembly."""

from collections.abc import Collection

from pinfold.codegen.spelling import TYPES, Speller, access_text, convention, has_two_results, result_type, symbol_text
from pinfold.codegen.text import Fragment
from pinfold.ir.ops import (
    Access,
    Block,
    Const,
    Function,
    Heat,
    Inlining,
    Op,
    Reg,
    Signature,
    Value,
)
from pinfold.ir.primitives import PRIMITIVES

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
    "unroll": ", !llvm.loop !0",
}
_UNROLLED_LOOP = '!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 8}}'
_INLINE_PREFIX = "inline."
_ISOLATED = access_text(Access(region="isolated"))


def function_fragment(function: Function, inline: bool = False, inlined: Collection[Signature] = ()) -> Fragment:
    """The function's own definition, or the private copy that optimised callers inline.

    `inlined` are the callees in its own unit that it is to inline.
    """
    return _FunctionWriter(function, inline, inlined).write()


class _FunctionWriter:
    def __init__(self, function: Function, inline: bool, inlined: Collection[Signature]) -> None:
        self.inlined = inlined
        self.function = function
        self.inline = inline
        self.outputs: dict[str, None] = {}
        self.references = Speller()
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
        params += ["ptr %output"] * (inline and has_two_results(signature))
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
        if function.heat is Heat.COLD:
            attributes += " noinline optnone"
        elif signature.cold or signature.is_apart or (function.script and function.has_loop):
            attributes += " noinline" * (not inline)
        result = convention(signature) + ("i1" if inline and signature.raises else result_type(signature))
        head = f"define {'internal ' * inline}{result} {symbol_text(symbol)}({', '.join(params)}) {attributes} {{"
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
            if op.attr == "unroll":
                self.references.needs["!0"] = _UNROLLED_LOOP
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
        load = f"load {in_memory}, ptr {self._address(args)}, align 1{access_text(access)}"
        if in_memory != type_:
            change = "trunc nuw" if type_ == "i1" else "sext" if access.signed else "zext"
            load = f"{change} {in_memory} {self._emit(load)} to {type_}"
        self._define(op.dst, load)

    def _write_store(self, op: Op, args: list[str]) -> None:
        access, type_, value = op.attr, TYPES[op.args[2].kind], args[2]
        in_memory = type_ if access.size == 8 else f"i{8 * access.size}"
        if in_memory != type_:
            value = self._emit(f"{'zext' if type_ == 'i1' else 'trunc'} {type_} {value} to {in_memory}")
        self.lines.append(f"store {in_memory} {value}, ptr {self._address(args)}, align 1{access_text(access)}")

    def _write_return(self, args: list[str], failed: bool) -> None:
        signature = self.function.signature
        type_, status = result_type(signature), "true" if failed else "false"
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
        if block.in_loop or self.function.heat in (Heat.HOT, Heat.BRIEF):
            return True
        if callee.inlining is Inlining.IN_LOOPS:
            return False
        # What cannot fail is usually smaller than a call to it.
        return self.function.heat is Heat.REPEATED or not callee.raises

    def _write_call(self, op: Op, args: list[str], block: Block) -> None:
        callee: Signature = op.attr
        if callee.foreign:
            self._write_foreign_call(op, args, callee.foreign)
            return
        type_, output = result_type(callee), None
        if not self._should_inline(callee, block):
            name = self.references.address(callee) if callee.symbol else args.pop()
        else:
            self.inlines.add(callee.symbol)
            name = symbol_text(_INLINE_PREFIX + callee.symbol)
            if op.dst and callee.raises:
                type_, output = "i1", TYPES[op.dst.kind]
                self.outputs[output] = None
        typed = "".join([f", {TYPES[arg.kind]} {text}" for arg, text in zip(op.args, args, strict=False)])
        typed += f", ptr %output.{output}" if output else ""
        marks = " alwaysinline" * (callee in self.inlined) + _ISOLATED * callee.isolated
        call = f"call {convention(callee)}{type_} {name}(ptr %context{typed}){marks}"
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
