"""Moving values into words and out of them, by calls to the runtime's own definitions."""

from pinfold.ir.builder import Builder, integer, zero
from pinfold.ir.interface import Interface, Parameter, class_symbol
from pinfold.ir.ops import Const, Extern, Static, Tagged, Value
from pinfold.values.kinds import NativeKind

WORD, POINTER = NativeKind.WORD, NativeKind.POINTER

_BOXERS = {
    NativeKind.INT: "ints.box_int",
    NativeKind.UINT: "ints.box_unsigned",
    NativeKind.EXACT_INT: "ints.box_exact",
    NativeKind.FLOAT: "words.box_float",
    NativeKind.BOOL: "words.box_bool",
    NativeKind.CHAR: "strings.box_character",
    POINTER: "words.box_object",
}

_CHECKED_UNBOXERS = {
    NativeKind.INT: "arguments.to_index",
    NativeKind.EXACT_INT: "arguments.to_exact",
    NativeKind.FLOAT: "arguments.to_float",
    NativeKind.BOOL: "protocol.truth",
}


def box(builder: Builder, runtime: Interface, value: Value) -> Value:
    if value.kind is WORD:
        return value
    if isinstance(value, Const):
        if value.kind is POINTER and isinstance(value.value, Static | Extern):
            return Const(WORD, Tagged(value.value))
        if value.kind in (NativeKind.INT, NativeKind.FLOAT):
            return runtime.word(value.value)
        if value.kind is NativeKind.BOOL:
            return runtime.word(bool(value.value))
    boxer = runtime.functions[_BOXERS[value.kind]]
    return builder.call(boxer, builder.cast(value, boxer.params[0]))


def to_parameter(builder: Builder, runtime: Interface, word: Value, param: Parameter) -> Value:
    """Convert an argument for a builtin, with the `TypeError` that a wrong one deserves."""
    assert param.kind is not None
    if param.kind is WORD:
        return word
    if param.class_name is None:
        return builder.call(runtime.functions[_CHECKED_UNBOXERS[param.kind]], word)
    converter = runtime.functions["arguments.expect_or_none" if param.optional else "arguments.expect_argument"]
    return builder.call(converter, word, Const(POINTER, class_symbol(param.class_name)), integer(param.site))


NULL = zero(POINTER)
