"""Arithmetic and truth."""

import sys
from functools import partial, reduce

from pinfold.infer import intervals, types
from pinfold.infer.narrowing import is_always_true
from pinfold.infer.types import FLOAT_BIT, NONE_BIT, Instances, Ty
from pinfold.ir.builder import integer
from pinfold.ir.ops import Const, Signature, Value
from pinfold.lower import integers
from pinfold.lower.context import Lowering, rule
from pinfold.lower.conversions import convert, to_float
from pinfold.lower.values import BOOL, CHAR, EXACT, FLOAT, INT, SHORT_RANGE, WORD, Val, Virtual, kind_of, natural
from pinfold.syntax.flow import Step
from pinfold.values.classes import SPECIAL_METHODS
from pinfold.values.word import NONE

# The struct that holds the length of each of these classes' objects.
SIZED = {
    "str": "Str",
    "bytes": "Bytes",
    "list": "List",
    "tuple": "Tuple",
    "dict": "Dict",
    "set": "HashSet",
    "array.array": "Packed",
    "bytearray": "Packed",
}

_WITH_OWN_OPERATORS = ("list", "tuple", "complex", "bytes")
_FLOAT_PRIMITIVES = {"add": "fadd", "sub": "fsub", "mul": "fmul"}
_FLOAT_FUNCTIONS = {"truediv": "divide", "floordiv": "floor_divide", "mod": "modulo", "pow": "power"}
_BOXED_FUNCTIONS = {"add": "add", "sub": "subtract", "mul": "multiply"}
_STORES = ("set_attribute", "set_item", "store_global", "store_cell", "yield")
_BOOL_PRIMITIVES = {"and": "both", "or": "either"}


def special(stem: str) -> Const:
    return integer(SPECIAL_METHODS.index(f"__{stem}__"))


def wrapped_table(code: Lowering, val: Val) -> Val | None:
    """The dict inside a default dict or a counter."""
    atoms = val.ty.only_atoms
    if not (atoms and all(isinstance(atom, types.LibraryInstances) and atom.name == "dict" for atom in atoms)):
        return None
    return Val(code.apply("dict_subclasses.table_of", val).value, types.of_atom(types.Plain("dict")))


def base_of_members(ty: Ty) -> str | None:
    bases = {atom.cls.member_base if isinstance(atom, Instances) else None for atom in ty.only_atoms}
    return bases.pop() if len(bases) == 1 else None


def int_in_member(code: Lowering, val: Val) -> Val:
    """The int that a member of an enum of ints is. Any other value stays as it is."""
    return Val(code.apply("words.unwrap", val).value, types.INT) if base_of_members(val.ty) == "int" else val


def length(code: Lowering, val: Val) -> Value | None:
    val = wrapped_table(code, val) or val
    if val.ty.class_name == "collections.deque":
        return code.apply("deques.length", val).value
    if val.ty.class_name == "view":
        return code.apply("views.length", val).value
    struct = SIZED.get(val.ty.class_name or "")
    return code.load_field(code.pointer(val), struct, "length") if struct else None


def truth(code: Lowering, val: Val) -> Value:
    builder, ty = code.builder, val.ty
    if val.kind is BOOL or ty == types.BOOL:
        return convert(code, val, BOOL)
    if ty.is_integral:
        return integers.compare(code, "ne", val, code.literal(0))
    if ty == types.FLOAT:
        return builder.primitive("fne", convert(code, val, FLOAT), Const(FLOAT, 0.0))
    if size := length(code, val):
        return builder.primitive("ne", size, integer(0))
    if not ty.ints and ty.scalars in (0, NONE_BIT) and all(map(is_always_true, ty.atoms)):
        return builder.primitive("ne", code.word(val), integer(NONE))
    return code.apply("protocol.truth", val).value


@rule("binary")
def _binary(code: Lowering, step: Step) -> Val | Virtual:
    stem, in_place = step.attr
    left, right = (
        found if isinstance(found := code.raw_arg(index), integers.Deferred) else code.arg(index) for index in (0, 1)
    )
    if left.ty.is_integral and right.ty.is_integral and code.fact:
        use = code.only_use(step.dst)
        if use and use.kind in _STORES and use.args[-1] is step.dst and (boxed := _in_words(code, stem, left, right)):
            return boxed
        if code.result_type.is_int:
            return integers.binary(code, stem, left, right)
        if code.result_type == types.BOOL and stem in _BOOL_PRIMITIVES:
            operands = (convert(code, code.real(side), BOOL) for side in (left, right))
            return natural(code.builder.primitive(_BOOL_PRIMITIVES[stem], *operands))
    return _other_binary(code, stem, in_place, code.real(left), code.real(right))


def _in_words(code: Lowering, stem: str, left: integers.Operand, right: integers.Operand) -> Val | None:
    """For ints whose result is to be boxed, if they are boxed already and the result's size is unknown."""
    if not (stem in _BOXED_FUNCTIONS and isinstance(left, Val) and isinstance(right, Val)):
        return None
    ty = Ty(0, intervals.BINARY[stem](integers.span(left), integers.span(right)))
    are_boxed = all(side.kind is WORD or integers.span(side).within(*SHORT_RANGE) for side in (left, right))
    if not (are_boxed and kind_of(ty) is EXACT and left.ty.is_int and right.ty.is_int):
        return None
    return Val(code.apply(f"boxed_ints.{_BOXED_FUNCTIONS[stem]}", left, right).value, ty)


def _of_floats(code: Lowering, stem: str, left: Val, right: Val) -> Val:
    """For real numbers, of which at least one is a float."""
    if stem in _FLOAT_PRIMITIVES:
        return natural(code.builder.primitive(_FLOAT_PRIMITIVES[stem], to_float(code, left), to_float(code, right)))
    if stem == "pow" and right.ty == types.of_ints(2, 2):
        return code.apply("floats.square", left)
    return code.apply(f"floats.{_FLOAT_FUNCTIONS[stem]}", to_float(code, left), to_float(code, right))


def _of_ints(code: Lowering, stem: str, left: Val, right: Val) -> Val:
    if stem == "truediv":
        return code.apply("ints.true_divide", left, right)
    return _in_words(code, stem, left, right) or code.real(integers.binary(code, stem, left, right))


def _of_either(code: Lowering, stem: str, left: Val, right: Val) -> Val:
    """For real numbers that may both be ints, but need not be."""
    tests = [code.apply("words.is_float", side).value for side in (left, right) if not side.ty.is_integral]
    no_float = code.builder.fork(reduce(partial(code.builder.primitive, "either"), tests))
    ints = [Val(side.value, side.ty._replace(scalars=side.ty.scalars & ~FLOAT_BIT)) for side in (left, right)]
    some_float = code.builder.block, lambda: _of_floats(code, stem, left, right)
    return code.merge([some_float, (no_float, lambda: _of_ints(code, stem, *ints))])


def _other_binary(code: Lowering, stem: str, in_place: bool, left: Val, right: Val) -> Val:
    if left.ty.is_real and right.ty.is_real and (stem in _FLOAT_PRIMITIVES or stem in _FLOAT_FUNCTIONS):
        if types.FLOAT in (left.ty, right.ty) and (stem != "pow" or code.result_type == types.FLOAT):
            return _of_floats(code, stem, left, right)
        if left.ty.is_integral and right.ty.is_integral:
            if stem == "truediv":
                return _of_ints(code, stem, left, right)
        elif stem != "pow" and code.is_hot:
            return _of_either(code, stem, left, right)
    if stem == "add" and left.ty.class_name == right.ty.class_name == "str":
        return code.apply("strings.concatenate", left, right)

    def dynamically() -> Val:
        return code.apply("operators.binary", special(stem), Const(BOOL, in_place), left, right)

    updates = in_place and f"{left.ty.class_name}.__i{stem}__" in code.runtime.builtins
    if not (code.is_hot and all(right.ty.class_names()) and (method := _own_method(code, left, "i" * updates + stem))):
        return dynamically()
    result = code.word(code.apply(method.symbol, left, right))
    declined = code.builder.fork(code.builder.primitive("ne", result, code.runtime.word(NotImplemented)), likely=True)
    return code.merge([(code.builder.block, lambda: natural(result)), (declined, dynamically)])


def _own_method(code: Lowering, operand: Val, stem: str) -> Signature | None:
    """The runtime's function for an operator of a container or a complex number, if it converts no argument."""
    name = operand.ty.class_name
    builtin = code.runtime.builtins.get(f"{name}.__{stem}__") if name in _WITH_OWN_OPERATORS else None
    return builtin.signature if builtin and builtin.signature.params[1:] in ((), (WORD,)) else None


def unary(code: Lowering, stem: str, operand: Val) -> Val:
    if operand.ty.is_integral and code.fact:
        return integers.unary(code, stem, operand)
    if operand.ty == types.FLOAT and stem in ("neg", "abs"):
        return natural(code.builder.primitive(f"f{stem}", convert(code, operand, FLOAT)))
    if method := _own_method(code, operand, stem):
        return code.apply(method.symbol, operand)
    return code.apply("operators.unary", special(stem), operand)


@rule("unary")
def _unary(code: Lowering, step: Step) -> Val:
    return unary(code, step.attr, code.arg(0))


def code_point(code: Lowering, char: Val) -> Val:
    return Val(code.builder.cast(convert(code, char, CHAR), INT), types.of_ints(0, sys.maxunicode))


@rule("not")
def _not(code: Lowering, step: Step) -> Val:
    return natural(code.builder.primitive("not", truth(code, code.arg(0))))
