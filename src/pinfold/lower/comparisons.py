"""Comparisons."""

from pinfold.infer import types
from pinfold.infer.lattice import only_atom
from pinfold.infer.types import NONE_BIT, FixedTuple, Instances, Ty
from pinfold.ir.builder import integer
from pinfold.ir.ops import Value
from pinfold.lower import integers
from pinfold.lower.context import Lowering, rule
from pinfold.lower.conversions import to_float
from pinfold.lower.operators import base_of_members, code_point, int_in_member, special
from pinfold.lower.values import BOOL, INT, WORD, Parts, Val, natural
from pinfold.syntax.flow import Step

_MOST_PARTS_COMPARED = 4
_EXACT_IN_FLOAT = -(1 << 53), 1 << 53


def is_exact_as_float(ty: Ty) -> bool:
    return ty.is_real and (not ty.ints or ty.ints.within(*_EXACT_IN_FLOAT))


def _are_equal_only_if_identical(left: Ty, right: Ty) -> bool:
    """The members of one enum have different values, but those of two may not."""
    both = left.either(right)
    classes = [atom.cls for atom in both.atoms if isinstance(atom, Instances)]
    if both.ints or both.scalars & ~NONE_BIT or len(classes) != len(both.atoms):
        return False
    has_equality = any(cls.item_names or cls.holder_of("__eq__") or cls.holder_of("__ne__") for cls in classes)
    is_free = not any(cls.has_long_values for cls in classes)
    return not has_equality and is_free and sum(bool(cls.member_base) for cls in classes) <= 1


def test(code: Lowering, stem: str, left: Val, right: Val) -> Value:
    """The truth of a comparison."""
    builder = code.builder
    if stem in ("eq", "ne") and _are_equal_only_if_identical(left.ty, right.ty):
        return builder.primitive(stem, code.word(left), code.word(right))
    if all(base_of_members(side.ty) == "int" or side.ty.is_integral for side in (left, right)):
        left, right = int_in_member(code, left), int_in_member(code, right)
    if left.ty.is_integral and right.ty.is_integral:
        return integers.compare(code, stem, left, right)
    if is_exact_as_float(left.ty) and is_exact_as_float(right.ty):
        return builder.primitive(f"f{stem}", to_float(code, left), to_float(code, right))
    if left.ty == right.ty == types.CHAR:
        return integers.compare(code, stem, code_point(code, left), code_point(code, right))
    if left.ty.class_name == right.ty.class_name == "str":
        if stem not in ("eq", "ne"):
            return integers.compare(code, stem, code.apply("strings.order", left, right), code.literal(0))
        equal = code.apply("strings.equal", left, right).value
        return equal if stem == "eq" else builder.primitive("not", equal)
    if stem in ("eq", "ne") and right.ty.class_name == "str" and code.is_hot:
        return code.apply("comparing.test_with_string", special(stem), left, right).value
    return code.apply("comparing.test", special(stem), left, right).value


def are_compared_in_parts(code: Lowering, step: Step) -> bool:
    """Whether a comparison is of two short tuples of one length, of numbers or strings."""
    fact = code.fact_of(step)
    if not (fact and code.is_hot):
        return False
    left, right = map(only_atom, fact.args)
    if not (isinstance(left, FixedTuple) and isinstance(right, FixedTuple)):
        return False
    is_plain = all(part.is_real or part.class_name == "str" for part in (*left.parts, *right.parts))
    return is_plain and len(left.parts) == len(right.parts) <= _MOST_PARTS_COMPARED


def _test_in_parts(code: Lowering, stem: str) -> Val:
    """A tuple that has not been made yet is made only if the parts leave the order in doubt."""
    builder, atom = code.builder, only_atom(code.fact.args[0]) if code.fact else None
    assert isinstance(atom, FixedTuple)
    order, known = builder.variable(INT), builder.new_block()
    builder.assign(order, integer(0))
    for index in range(len(atom.parts)):
        pair = (
            code.real(side.parts[index]) if isinstance(side, Parts) else code.tuple_item(code.real(side), index)
            for side in map(code.raw_arg, (0, 1))
        )
        builder.assign(order, code.apply("sequences.order_of_items", *pair).value)
        onward = builder.new_block()
        builder.branch(builder.primitive("eq", order, integer(0)), onward, known)
        builder.block = onward
    builder.jump(known)
    builder.block = known
    in_doubt = builder.fork(builder.primitive("sle", order, integer(1)), likely=True)
    result, done = builder.variable(BOOL), builder.new_block()
    builder.assign(result, integers.compare(code, stem, natural(order), code.literal(0)))
    builder.jump(done)
    builder.block = in_doubt
    builder.assign(result, test(code, stem, *code.args()))
    builder.jump(done)
    builder.block = done
    return natural(result)


@rule("compare", "test")
def _compare(code: Lowering, step: Step) -> Val:
    if are_compared_in_parts(code, step):
        return _test_in_parts(code, step.attr)
    if step.kind == "test" or code.result_type == types.BOOL:
        return natural(test(code, step.attr, *code.args()))
    return code.apply("comparing.compare", special(step.attr), *code.args())


@rule("is")
def _is(code: Lowering, step: Step) -> Val:
    left, right = code.args()
    if any(side.ty == types.NONE and other.kind is not WORD for side, other in ((left, right), (right, left))):
        return code.literal(False)
    return natural(code.builder.primitive("eq", code.word(left), code.word(right)))
