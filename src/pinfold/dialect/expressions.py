"""Checks and lowers the dialect's expressions."""

import ast
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pinfold.dialect import types
from pinfold.dialect.declarations import Declarations, Intrinsic, Literal, Module, NotConstant, Routine
from pinfold.dialect.types import BOOL, EXACT, FLOAT, INT, NULL, WORD, DialectError, Type, Typed
from pinfold.ir.builder import Builder, integer, zero
from pinfold.ir.ops import Access, Block, Const, Inlining, Reg, Signature, Value
from pinfold.values.kinds import NativeKind

_INT_OPERATIONS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "ashr",
}
_FLOAT_OPERATIONS: dict[type[ast.AST], str] = {
    ast.Add: "fadd",
    ast.Sub: "fsub",
    ast.Mult: "fmul",
    ast.Div: "fdiv",
}
_BOOL_OPERATIONS: dict[type[ast.AST], str] = {ast.BitAnd: "both", ast.BitOr: "either"}
_FLOORING: dict[type[ast.AST], str] = {ast.FloorDiv: "machine.floor_divide", ast.Mod: "machine.floor_modulo"}
_COMPARISONS: dict[type[ast.AST], tuple[str, str]] = {
    ast.Eq: ("eq", "feq"),
    ast.NotEq: ("ne", "fne"),
    ast.Lt: ("slt", "flt"),
    ast.LtE: ("sle", "fle"),
    ast.Gt: ("sgt", "fgt"),
    ast.GtE: ("sge", "fge"),
}


class Place(NamedTuple):
    """A field or an element."""

    address: Value
    offset: Value
    type: Type
    access: Access
    inline: bool  # its value is its address


class Expressions:
    """Lowers the expressions of one function."""

    def __init__(
        self,
        declarations: Declarations,
        module: Module,
        builder: Builder,
        intrinsic: Callable[[Expressions, str, ast.Call], Typed],
    ) -> None:
        self.declarations = declarations
        self.runtime = declarations.interface
        self.module = module
        self.builder = builder
        self.locals: dict[str, tuple[Reg, Type]] = {}
        self._intrinsic = intrinsic

    def constant(self, node: ast.expr) -> Any:
        try:
            return self.declarations.evaluate(self.module, node, self.locals)
        except NotConstant:
            raise DialectError(node, "expected a constant") from None

    def type_of(self, node: ast.expr) -> Type:
        return self.declarations.type_of(self.module, node)

    def named_type(self, name: str) -> Type:
        return types.struct_type(self.declarations.structs[name])

    def call_runtime(self, symbol: str, *args: Value) -> Typed:
        routine = self.declarations.routines[symbol]
        return Typed(self.builder.call(routine.signature, *args), routine.result.in_register)

    def coerce(self, node: ast.AST, typed: Typed, wanted: Type) -> Value:
        assert wanted.kind is not None
        value = typed.value
        if wanted is FLOAT and typed.type is INT and isinstance(value, Const) and isinstance(value.value, int):
            return Const(NativeKind.FLOAT, float(value.value))
        if not wanted.accepts(typed.type):
            raise DialectError(node, f"expected {wanted.name}, not {typed.type.name}")
        return self.builder.cast(value, wanted.kind)

    def expect(self, node: ast.expr, wanted: Type) -> Value:
        return self.coerce(node, self.lower(node), wanted)

    def lower(self, node: ast.expr) -> Typed:
        if isinstance(node, ast.Name) and node.id in self.locals:
            return Typed(*self.locals[node.id])
        try:
            return _literal(node, self.declarations.evaluate(self.module, node, self.locals))
        except NotConstant:
            pass
        match node:
            case ast.Name() | ast.Attribute() if meaning := self._global(node):
                return self._global_value(node, meaning)
            case ast.Attribute() | ast.Subscript():
                return self.read(self.place(node))
            case ast.BinOp(left, op, right):
                return self.binary(node, op, self.lower(left), self.lower(right))
            case ast.UnaryOp(ast.USub() | ast.Invert() as op, operand):
                return self._unary(node, op, self.lower(operand))
            case ast.Compare(left, [op], [right]) if not isinstance(op, ast.In | ast.NotIn):
                return Typed(self._compare(node, op, self.lower(left), self.lower(right)), BOOL)
            case ast.UnaryOp(ast.Not()) | ast.BoolOp() | ast.Compare():
                return self._choose(node, ast.Constant(True), ast.Constant(False))
            case ast.IfExp(test, body, otherwise):
                return self._choose(test, body, otherwise)
            case ast.Call():
                return self._call(node)
        raise DialectError(node, f"{type(node).__name__} is not in the dialect")

    def _global(self, node: ast.expr) -> object:
        root = node.value if isinstance(node, ast.Attribute) else node
        if isinstance(root, ast.Name) and root.id not in self.locals:
            return self.declarations.resolve(self.module, node)
        return None

    def _global_value(self, node: ast.expr, meaning: object) -> Typed:
        if isinstance(meaning, Typed):
            return meaning
        if isinstance(meaning, Literal):
            return Typed(self.runtime.word(meaning.value), WORD)
        if isinstance(meaning, Routine) and meaning.signature.inlining is Inlining.NEVER:
            meaning.signature.raises = True  # Indirect calls always expect a status.
            type_ = types.callable_type(tuple(meaning.params.values()), meaning.result)
            return Typed(Const(NativeKind.ADDRESS, meaning.signature), type_)
        raise DialectError(node, f"{ast.unparse(node)} is not a value")

    def place(self, node: ast.Attribute | ast.Subscript) -> Place:
        base, type_ = self.lower(node.value)
        if isinstance(node, ast.Attribute):
            if not type_.struct or node.attr not in type_.struct.fields:
                raise DialectError(node, f"{type_.name} has no field {node.attr}")
            offset, _, access = type_.struct.layout.fields[node.attr]
            inline = node.attr in type_.struct.inline_arrays
            return Place(base, integer(offset), type_.struct.fields[node.attr], access, inline)
        if not (element := type_.element):
            raise DialectError(node, f"{type_.name} cannot be indexed")
        distance = self.builder.primitive("mul", self.expect(node.slice, INT), integer(element.stride))
        access = element.access("word" if element is WORD else "raw")
        return Place(base, distance, element, access, element.lies_inline)

    def read(self, place: Place) -> Typed:
        if place.inline:
            return Typed(self.builder.offset(place.address, place.offset), place.type)
        assert place.type.kind is not None
        value = self.builder.load(place.type.kind, place.address, place.offset, place.access)
        return Typed(value, place.type.in_register)

    def binary(self, node: ast.AST, op: ast.operator, left: Typed, right: Typed) -> Typed:
        builder, code = self.builder, type(op)
        if left.type.element and isinstance(op, ast.Add | ast.Sub):
            stride = left.type.element.stride * (1 if isinstance(op, ast.Add) else -1)
            distance = builder.primitive("mul", self.coerce(node, right, INT), integer(stride))
            return Typed(builder.offset(left.value, distance), left.type)
        for type_, table in ((FLOAT, _FLOAT_OPERATIONS), (BOOL, _BOOL_OPERATIONS)):
            if type_ in (left.type, right.type) and code in table:
                operands = self.coerce(node, left, type_), self.coerce(node, right, type_)
                return Typed(builder.primitive(table[code], *operands), type_)
        operands = self.coerce(node, left, INT), self.coerce(node, right, INT)
        if code in _INT_OPERATIONS:
            return Typed(builder.primitive(_INT_OPERATIONS[code], *operands), INT)
        if code in _FLOORING:
            return self.call_runtime(_FLOORING[code], *operands)
        raise DialectError(node, f"{code.__name__} does not apply to ints")

    def _unary(self, node: ast.expr, op: ast.unaryop, operand: Typed) -> Typed:
        if operand.type is FLOAT and isinstance(op, ast.USub):
            return Typed(self.builder.primitive("fneg", operand.value), FLOAT)
        code, constant = ("sub", 0) if isinstance(op, ast.USub) else ("xor", -1)
        return Typed(self.builder.primitive(code, integer(constant), self.coerce(node, operand, INT)), INT)

    def _compare(self, node: ast.expr, op: ast.cmpop, left: Typed, right: Typed) -> Value:
        builder = self.builder
        if isinstance(op, ast.Is | ast.IsNot):
            if not (left.type.is_pointer and right.type.is_pointer):
                raise DialectError(node, "only pointers have an identity")
            same = builder.primitive("same", left.value, right.value)
            return same if isinstance(op, ast.Is) else builder.primitive("not", same)
        on_ints, on_floats = _COMPARISONS[type(op)]
        if FLOAT in (left.type, right.type):
            return builder.primitive(on_floats, self.coerce(node, left, FLOAT), self.coerce(node, right, FLOAT))
        type_ = left.type if on_ints in ("eq", "ne") and left.type in (WORD, EXACT, BOOL) else INT
        operands = [builder.cast(self.coerce(node, side, type_), NativeKind.INT) for side in (left, right)]
        return builder.primitive(on_ints, *operands)

    def condition(self, node: ast.expr, taken: Block, otherwise: Block, likely: bool | None = None) -> None:
        builder = self.builder
        match node:
            case ast.Call(ast.Name("likely" | "unlikely" as hint), [test]):
                self.condition(test, taken, otherwise, hint == "likely")
            case ast.UnaryOp(ast.Not(), test):
                self.condition(test, otherwise, taken, None if likely is None else not likely)
            case ast.BoolOp(op, [*leading, last]):
                is_and = isinstance(op, ast.And)
                for test in leading:
                    onward = builder.new_block()
                    targets = (onward, otherwise) if is_and else (taken, onward)
                    self.condition(test, *targets, likely if likely is is_and else None)
                    builder.block = onward
                self.condition(last, taken, otherwise, likely)
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [ast.Tuple(choices)]):
                subject = self.lower(left)
                found, missed = (taken, otherwise) if isinstance(op, ast.In) else (otherwise, taken)
                for choice in choices:
                    onward = builder.new_block()
                    builder.branch(self._compare(node, ast.Eq(), subject, self.lower(choice)), found, onward)
                    builder.block = onward
                builder.jump(missed)
            case ast.Compare(left, [*leading_ops, last_op], [*middles, right]) if middles:
                subject = self.lower(left)
                for comparison, middle in zip(leading_ops, middles, strict=True):
                    onward, previous, subject = builder.new_block(), subject, self.lower(middle)
                    builder.branch(self._compare(node, comparison, previous, subject), onward, otherwise)
                    builder.block = onward
                builder.branch(self._compare(node, last_op, subject, self.lower(right)), taken, otherwise, likely)
            case _:
                builder.branch(self._truth(node, self.lower(node)), taken, otherwise, likely)

    def _truth(self, node: ast.expr, typed: Typed) -> Value:
        if typed.type is BOOL:
            return typed.value
        if typed.type is INT:
            return self.builder.primitive("ne", typed.value, integer(0))
        if typed.type.is_pointer:
            return self._compare(node, ast.IsNot(), typed, Typed(zero(NativeKind.ADDRESS), NULL))
        raise DialectError(node, f"{typed.type.name} is not a condition")

    def _choose(self, test: ast.expr, *choices: ast.expr) -> Typed:
        builder = self.builder
        starts, done = (builder.new_block(), builder.new_block()), builder.new_block()
        self.condition(test, *starts)
        arms = []
        for builder.block, choice in zip(starts, choices, strict=True):
            arms.append((self.lower(choice), builder.block))
        first, second = arms[0][0].type, arms[1][0].type
        type_ = first if first is not NULL and (first.accepts(second) or first is FLOAT) else second
        assert type_.kind is not None
        result = builder.variable(type_.kind)
        for typed, builder.block in arms:
            builder.assign(result, self.coerce(test, typed, type_))
            builder.jump(done)
        builder.block = done
        return Typed(result, type_)

    def _call(self, node: ast.Call) -> Typed:
        meaning = self._global(node.func)
        if isinstance(meaning, Intrinsic | Type):
            return self._intrinsic(self, meaning.name, node)
        if isinstance(meaning, Routine):
            args = self._arguments(node, meaning)
            return Typed(self.builder.call(meaning.signature, *args), meaning.result.in_register)
        address, type_ = self.lower(node.func)
        if type_.result is None:
            raise DialectError(node, f"{type_.name} cannot be called")
        args = self.positional(node, type_.params)
        signature = Signature("", tuple(arg.kind for arg in args), type_.result.kind)
        return Typed(self.builder.call(signature, *args, address), type_.result)

    def positional(self, node: ast.Call, params: Sequence[Type]) -> list[Value]:
        if len(node.args) != len(params):
            raise DialectError(node, f"expected {len(params)} arguments")
        return [self.expect(arg, param) for arg, param in zip(node.args, params, strict=True)]

    def _arguments(self, node: ast.Call, routine: Routine) -> list[Value]:
        given = dict(zip(routine.params, node.args, strict=False))
        given.update({keyword.arg or "": keyword.value for keyword in node.keywords})
        if len(given) != len(node.args) + len(node.keywords) or not given.keys() <= routine.params.keys():
            raise DialectError(node, f"wrong arguments for {routine.node.name}")
        values = {}
        for name, arg in given.items():
            typed = self.lower(arg)
            if routine.module.name == "word" and typed.type is WORD:  # Those helpers take a word's bits.
                typed = Typed(self.builder.cast(typed.value, NativeKind.INT), INT)
            values[name] = self.coerce(arg, typed, routine.params[name])
        for name in routine.params.keys() - given.keys():
            if name not in routine.defaults:
                raise DialectError(node, f"{routine.node.name} needs {name}")
            values[name] = self.default(routine, name)
        return [values[name] for name in routine.params]

    def default(self, routine: Routine, name: str) -> Const:
        at_home = Expressions(self.declarations, routine.module, self.builder, self._intrinsic)
        value = at_home.expect(routine.defaults[name], routine.params[name])
        if not isinstance(value, Const):
            raise DialectError(routine.defaults[name], "a default must be a constant")
        return value


def _literal(node: ast.expr, value: object) -> Typed:
    match value:
        case None:
            return Typed(zero(NativeKind.ADDRESS), NULL)
        case bool():
            return Typed(Const(NativeKind.BOOL, int(value)), BOOL)
        case int():
            return Typed(integer(value), INT)
        case float():
            return Typed(Const(NativeKind.FLOAT, value), FLOAT)
    raise DialectError(node, "wrap this constant in text() or literal()")
