"""`isinstance`, where the classes are known."""

from collections.abc import Sequence
from functools import partial, reduce

from pinfold.infer.narrowing import named_classes
from pinfold.infer.types import ANY, FixedTuple, Instances, NativeValue, ScriptClass, Ty, of_atom
from pinfold.ir.builder import integer
from pinfold.ir.interface import class_symbol
from pinfold.ir.ops import Const, Value
from pinfold.lower.context import Lowering
from pinfold.lower.dispatch import has_class
from pinfold.lower.natives import Argument, shortcut
from pinfold.lower.values import BOOL, POINTER, Parts, Val, natural

_SCALAR_TESTS = {"int": "words.is_int", "float": "words.is_float"}
_WITH_ONE_LAYOUT = ("str", "bytes", "tuple", "list", "dict", "set", "frozenset")


@shortcut("builtins.isinstance")
def _is_instance(code: Lowering, name: str, args: Sequence[Argument]) -> Val | None:
    if not (classes := len(args) == 2 and named_classes(_type_of(args[1]))):
        return None
    value = code.real(args[0])
    tests = [_is_builtin(code, value, cls.name) for cls in classes if isinstance(cls, NativeValue)]
    if own := [cls for cls in classes if isinstance(cls, ScriptClass)]:
        tests.append(_has_tag_of(code, value, own))
    return natural(reduce(partial(code.builder.primitive, "either"), tests))


def _type_of(classes: Argument) -> Ty:
    if isinstance(classes, Parts):
        return of_atom(FixedTuple(tuple(map(_type_of, classes.parts))))
    return classes.ty if isinstance(classes, Val) else ANY


def _is_builtin(code: Lowering, value: Val, name: str) -> Value:
    cls = Const(POINTER, class_symbol(name))
    if name in _SCALAR_TESTS:
        exactly = code.apply(_SCALAR_TESTS[name], value).value
    elif name in _WITH_ONE_LAYOUT:
        exactly = has_class(code, value, name)
    else:
        return code.apply("classes.is_instance", value, cls).value
    return code.builder.primitive("either", exactly, code.apply("words.wraps", value, cls).value)


def _has_tag_of(code: Lowering, value: Val, bases: Sequence[ScriptClass]) -> Value:
    """A class that inference follows has no subclass that it does not."""
    if value.ty.only_atoms and all(isinstance(atom, Instances) for atom in value.ty.atoms):
        tag: Value = code.load_field(code.load_field(code.pointer(value), "Instance", "cls"), "Class", "tag")
    else:
        tag = code.apply("words.class_tag", value).value
    found: Value = Const(BOOL, 0)
    for cls in code.unit.analysis.classes:
        if any(base in cls.mro for base in bases):
            found = code.builder.primitive("either", found, code.builder.primitive("eq", tag, integer(cls.flow.tag)))
    return found
