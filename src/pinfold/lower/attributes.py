"""Attributes."""

from collections.abc import Callable, Sequence

from pinfold.infer.classes import constant_holder
from pinfold.infer.lattice import only_atom
from pinfold.infer.results import AttributeCase, Specialisation
from pinfold.infer.types import SOME_CLASS, Atom, NativeValue, ScriptClass
from pinfold.ir.builder import integer
from pinfold.ir.ops import Access
from pinfold.lower import references
from pinfold.lower.calls import call_directly
from pinfold.lower.context import Lowering, rule
from pinfold.lower.definitions import class_constant
from pinfold.lower.dispatch import by_class, without_none
from pinfold.lower.natives import Argument, shortcut
from pinfold.lower.values import WORD, Val, natural
from pinfold.syntax.flow import Literal, Native, Operand, Step, Var
from pinfold.values.word import UNIT


def _field(code: Lowering, name: str, slot: int) -> tuple[int, Access]:
    return code.offset_of("Instance", "fields") + 8 * slot, Access(region=f"word/field {name}")


def _names_a_class(code: Lowering, operand: Operand) -> bool:
    source = operand.definition if isinstance(operand, Var) else None
    return source is not None and source.kind == "load_global" and source.attr in code.unit.class_globals


def _is_class(atom: Atom) -> bool:
    return isinstance(atom, ScriptClass) or atom == SOME_CLASS or (isinstance(atom, NativeValue) and atom.is_class)


@rule("get_attribute")
def _get_attribute(code: Lowering, step: Step) -> Val | None:
    owner, name, builder = code.arg(0), step.attr, code.builder
    cases: list[AttributeCase] = code.plan or []

    def dynamically() -> Val:
        getter = "get_cached_from_class" if _names_a_class(code, step.args[0]) else "get_cached"
        return code.apply(f"attribute_caches.{getter}", owner, code.string(name), code.new_cache())

    if name == "value" and owner.ty.class_name == "pinfold.Ref":
        return references.load_through(code, owner)
    if isinstance(cls := only_atom(owner.ty), ScriptClass) and (holder := constant_holder(cls, name)):
        return class_constant(code, holder, name)
    if name == "__name__" and owner.ty.only_atoms and all(map(_is_class, owner.ty.atoms)):
        return code.apply("classes.name_of", owner)
    if not cases:
        return dynamically()
    calls = {case.call.spec: case.call for case in cases if case.call}

    def read(way: tuple[int | None, Specialisation | None, bool, ScriptClass | None], instance: Val) -> Val:
        slot, getter, has_fallback, holder = way
        if getter:
            return call_directly(code, calls[getter], [instance])
        if slot is None and holder:
            return class_constant(code, holder, name)
        if slot is None:
            return code.apply("classes.lookup", code.load_field(instance.value, "Instance", "cls"), code.string(name))
        word = builder.load(WORD, instance.value, *_field(code, name, slot))
        if not has_fallback and all(name in case.cls.always_set for case in cases):
            return natural(word)
        unset = builder.fork(builder.primitive("ne", word, integer(UNIT)), likely=True)
        if has_fallback:
            return code.merge([(builder.block, lambda: natural(word)), (unset, dynamically)])
        onward, builder.block = builder.block, unset
        code.apply("attributes.raise_missing", instance, code.string(name))
        builder.block = onward
        return natural(word)

    ways = [
        (case.cls, (case.slot, case.call and case.call.spec, case.has_fallback, constant_holder(case.cls, name)))
        for case in cases
    ]
    return by_class(code, owner if name.startswith("__") else without_none(code, owner, name), ways, read, dynamically)


@rule("set_attribute")
def _set_attribute(code: Lowering, step: Step) -> None:
    (owner, value), name = code.args(), step.attr

    def dynamically() -> None:
        code.apply("attribute_caches.set_cached", owner, code.string(name), value, code.new_cache())

    if name == "value" and owner.ty.class_name == "pinfold.Ref":
        references.store_through(code, owner, value)
    else:
        _store(code, owner, name, value, dynamically)


@shortcut("object.__setattr__")
def _set_past_hook(code: Lowering, builtin: str, args: Sequence[Argument]) -> Val | None:
    match code.step.args:
        case Native(), _, Literal(str(name)), _:
            owner, text, value = map(code.real, args)
        case _:
            return None

    def dynamically() -> None:
        code.apply("attribute_caches.store_constant_name", owner, text, value)

    _store(code, owner, name, value, dynamically)
    return code.literal(None)


def _store(code: Lowering, owner: Val, name: str, value: Val, dynamically: Callable[[], None]) -> None:
    cases: list[AttributeCase] = code.plan or []

    def write(slot: int | None, instance: Val) -> None:
        assert slot is not None
        offset, access = _field(code, name, slot)
        code.builder.store(instance.value, offset, code.word(value), access)

    if cases:
        by_class(
            code,
            without_none(code, owner, name, dynamically),
            [(case.cls, case.slot) for case in cases],
            write,
            dynamically,
        )
    else:
        dynamically()
