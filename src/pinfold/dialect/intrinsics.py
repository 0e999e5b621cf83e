"""The functions of `vocabulary.pyi`."""

import ast
from collections.abc import Callable

from pinfold.dialect import types
from pinfold.dialect.expressions import Expressions
from pinfold.dialect.types import BOOL, EXACT, FLOAT, INT, VOID, WORD, DialectError, Struct, Type, Typed
from pinfold.ir import boxing
from pinfold.ir.builder import integer, zero
from pinfold.ir.interface import LONGEST_TAIL, class_symbol
from pinfold.ir.ops import CONTEXT, PARENT_FRAME, Const, Value
from pinfold.ir.primitives import PRIMITIVES
from pinfold.values.kinds import NativeKind

Rule = Callable[..., Typed]

_RULES: dict[str, Rule] = {}
_PRIMITIVE_TYPES = {
    NativeKind.INT: INT,
    NativeKind.FLOAT: FLOAT,
    NativeKind.BOOL: BOOL,
    NativeKind.ADDRESS: types.pointer_to(INT),
    None: VOID,
}


def lower_intrinsic(code: Expressions, name: str, node: ast.Call) -> Typed:
    if name in _RULES:
        return _RULES[name](code, *node.args)
    if name not in PRIMITIVES:
        raise DialectError(node, f"{name} is not defined")
    primitive = PRIMITIVES[name]
    args = [
        code.lower(arg).value if kind is NativeKind.ADDRESS else code.expect(arg, _PRIMITIVE_TYPES[kind])
        for arg, kind in zip(node.args, primitive.params, strict=True)
    ]
    if primitive.result is None:
        code.builder.effect(name, args)
        return Typed(zero(NativeKind.INT), VOID)
    return Typed(code.builder.primitive(name, *args), _PRIMITIVE_TYPES[primitive.result])


def _rule(name: str) -> Callable[[Rule], Rule]:
    return lambda rule: _RULES.setdefault(name, rule)


def _struct(code: Expressions, node: ast.expr) -> tuple[Type, Struct]:
    type_ = code.type_of(node)
    if not type_.struct:
        raise DialectError(node, "expected a struct")
    return type_, type_.struct


def _reinterpret(code: Expressions, typed: Typed, type_: Type) -> Typed:
    assert type_.kind is not None
    return Typed(code.builder.cast(typed.value, type_.kind), type_.in_register)


_RULES["cast"] = lambda code, type_, value: _reinterpret(code, code.lower(value), code.type_of(type_))
_RULES["bits"] = lambda code, value: _reinterpret(code, code.lower(value), INT)
_RULES["keep_alive"] = _RULES["bits"]
_RULES["Word"] = lambda code, value: _reinterpret(code, Typed(code.expect(value, INT), INT), WORD)
_RULES["Exact"] = lambda code, value: _reinterpret(code, Typed(code.expect(value, INT), INT), EXACT)
_RULES["context"] = lambda code: Typed(CONTEXT, code.named_type("Context"))
_RULES["caller_frame"] = lambda code: Typed(PARENT_FRAME, code.named_type("Frame"))
_RULES["size_of"] = lambda code, struct: Typed(integer(_struct(code, struct)[1].layout.size), INT)
_RULES["literal"] = lambda code, value: Typed(code.runtime.word(code.constant(value)), WORD)
_RULES["likely"] = _RULES["unlikely"] = lambda code, value: code.lower(value)


@_rule("int")
def _int(code: Expressions, node: ast.expr) -> Typed:
    typed = code.lower(node)
    if typed.type is FLOAT:
        return Typed(code.builder.primitive("float_to_int", typed.value), INT)
    return _reinterpret(code, Typed(code.coerce(node, typed, BOOL), BOOL), INT)


@_rule("float")
def _float(code: Expressions, node: ast.expr) -> Typed:
    return Typed(code.builder.primitive("int_to_float", code.expect(node, INT)), FLOAT)


@_rule("abs")
def _abs(code: Expressions, node: ast.expr) -> Typed:
    builder, value = code.builder, code.expect(node, INT)
    negative = builder.primitive("slt", value, integer(0))
    return Typed(builder.select(negative, builder.primitive("sub", integer(0), value), value), INT)


def _extreme(comparison: str) -> Rule:
    def rule(code: Expressions, *nodes: ast.expr) -> Typed:
        left, right = (code.expect(node, INT) for node in nodes)
        return Typed(code.builder.select(code.builder.primitive(comparison, left, right), left, right), INT)

    return rule


_RULES["min"], _RULES["max"] = _extreme("slt"), _extreme("sgt")


@_rule("new")
def _new(code: Expressions, node: ast.expr, count: ast.expr | None = None) -> Typed:
    type_, struct = _struct(code, node)
    builder, layout = code.builder, struct.layout
    size: Value = integer(layout.size)
    if count:
        element = struct.tail and struct.fields[struct.tail].element
        if not element:
            raise DialectError(node, f"{layout.name} has no tail")
        length, most = code.expect(count, INT), integer(LONGEST_TAIL)
        if not isinstance(length, Const):
            length = builder.compute("select", length.kind, (builder.primitive("ult", length, most), length, most))
        size = builder.primitive("add", size, builder.primitive("mul", length, integer(element.stride)))
    fresh = code.call_runtime("heap.allocate", size, integer(layout.heap_kind), integer(layout.number)).value
    header = code.runtime.layouts["Object"].fields
    if struct.inline_arrays - {struct.tail}:
        builder.effect("fill_bytes", (builder.offset(fresh, 8), integer(0), integer(layout.size - 8)))
    for name, (offset, kind, access) in layout.fields.items():
        if name not in header and name not in struct.inline_arrays:
            builder.store(fresh, offset, zero(kind), access)
    return Typed(fresh, type_)


@_rule("scratch")
def _scratch(code: Expressions, node: ast.expr, count: ast.expr) -> Typed:
    element = code.type_of(node)
    memory = code.builder.compute("reserve", NativeKind.ADDRESS, (), element.stride * code.constant(count))
    return Typed(memory, types.pointer_to(element))


@_rule("words")
def _words(code: Expressions, *items: ast.expr) -> Typed:
    packed = code.builder.pack([code.builder.snapshot(code.expect(item, WORD)) for item in items])
    return Typed(packed, types.pointer_to(WORD))


@_rule("box")
def _box(code: Expressions, node: ast.expr) -> Typed:
    typed = code.lower(node)
    if typed.type.kind in (None, NativeKind.ADDRESS):
        raise DialectError(node, f"{typed.type.name} cannot be boxed")
    return Typed(boxing.box(code.builder, code.runtime, typed.value), WORD)


@_rule("holds")
def _holds(code: Expressions, word: ast.expr, node: ast.expr) -> Typed:
    layout = _struct(code, node)[1].layout
    return code.call_runtime("words.has_layout", code.expect(word, WORD), integer(layout.number))


@_rule("unbox")
def _unbox(code: Expressions, word: ast.expr, node: ast.expr) -> Typed:
    return Typed(code.call_runtime("words.as_object", code.expect(word, WORD)).value, _struct(code, node)[0])


@_rule("builtin_class")
def _builtin_class(code: Expressions, node: ast.expr) -> Typed:
    return class_named(code, node, code.constant(node))


def class_named(code: Expressions, node: ast.AST, name: str) -> Typed:
    if name not in code.runtime.class_bases:
        raise DialectError(node, f"there is no builtin class {name}")
    return Typed(Const(NativeKind.POINTER, class_symbol(name)), code.named_type("Class"))


@_rule("text")
def lower_text(code: Expressions, node: ast.expr) -> Typed:
    """A constant string or an f-string."""
    if not isinstance(node, ast.JoinedStr):
        return Typed(Const(NativeKind.POINTER, code.runtime.string(code.constant(node))), code.named_type("Str"))
    parts = text_parts(code, node)
    return code.call_runtime("strings.concatenate_all", code.builder.pack(parts), integer(len(parts)))


def text_parts(code: Expressions, node: ast.expr) -> list[Value]:
    """The strings that make up a text, as words."""
    string = code.named_type("Str")
    parts = []
    for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
        typed = code.lower(part.value) if isinstance(part, ast.FormattedValue) else lower_text(code, part)
        if isinstance(part, ast.FormattedValue) and part.conversion == ord("r"):
            typed = code.call_runtime("protocol.repr_of", boxing.box(code.builder, code.runtime, typed.value))
        elif typed.type in (INT, WORD):
            typed = code.call_runtime("strings.decimal" if typed.type is INT else "protocol.str_of", typed.value)
        parts.append(boxing.box(code.builder, code.runtime, code.coerce(part, typed, string)))
    return parts
