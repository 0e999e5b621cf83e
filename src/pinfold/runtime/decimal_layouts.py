"""What the runtime knows of a `Decimal` and of its context. See `library/decimal.py`.

An operand is an int, or an instance of `Decimal` itself. A script can reach a decimal's fields, so their types are
checked before they are used.
"""

from typing import cast

from pinfold.dialect.vocabulary import Exact, box, builtin, context, holds, inline, likely, new, unbox
from pinfold.runtime import ints
from pinfold.runtime.instances import new_instance_with
from pinfold.runtime.layouts import BigInt, Class, Instance, Object
from pinfold.runtime.words import as_short, box_short, class_of, is_short
from pinfold.values.kinds import HeapKind
from pinfold.values.word import Word

# A decimal's fields. The units carry the sign too, except for zero.
EXPONENT = 0
SIGN = 1
UNITS = 2
FIELD_COUNT = 3


class Rules(Object, kind=HeapKind.CELL, name="decimal_rules"):
    """A context's settings. A result below `limit` units, with an exponent between the two extremes, is final."""

    capitals: bool
    precision: int
    mode: int
    lowest: int
    highest: int
    limit: Exact
    small_limit: int  # the same, or else more than any small int
    flags: Instance  # the only field of each of these two is a mask
    traps: Instance
    cls: Class


@inline
def has_decimal_fields(cls: Class) -> bool:
    return cls.field_count == FIELD_COUNT and not (cls.is_builtin or cls.is_exception) and cls.wraps is None


def _signals_in(word: Word) -> Instance:
    if not holds(word, Instance) or class_of(word).field_count != 1 or class_of(word).wraps:
        raise TypeError("argument must be a signal dict")
    return unbox(word, Instance)


@builtin("_native.decimal_rules")
def new_rules(
    precision: int,
    mode: int,
    lowest: int,
    highest: int,
    limit: Exact,
    capitals: bool,
    flags: Word,
    traps: Word,
    cls: Class,
    /,
) -> Rules:
    if not has_decimal_fields(cls):
        raise TypeError(f"'{cls.name}' is not Decimal")
    raised, trapped = _signals_in(flags), _signals_in(traps)
    made = new(Rules)
    made.precision, made.mode, made.lowest, made.highest = precision, mode, lowest, highest
    made.limit, made.small_limit = limit, ints.untag(limit) if ints.is_small(limit) else ints.SMALL_MAX + 1
    made.flags, made.traps, made.cls, made.capitals = raised, trapped, cls, capitals
    return made


@builtin("_native.use_decimal_rules")
def use_rules(rules: Rules | None, /) -> None:
    context().decimal_rules = rules


@inline
def current_rules() -> Rules | None:
    """None until the script has a context."""
    return cast(Rules | None, context().decimal_rules)


@inline
def is_finite(word: Word, cls: Class) -> bool:
    if not holds(word, Instance):
        return is_short(word) or holds(word, BigInt)
    fields = unbox(word, Instance).fields
    if not (unbox(word, Instance).cls is cls and is_short(fields[EXPONENT]) and is_short(fields[SIGN])):
        return False
    return likely(is_short(fields[UNITS])) or holds(fields[UNITS], BigInt)


@inline
def units_of(operand: Word) -> Exact:
    return ints.from_word(unbox(operand, Instance).fields[UNITS] if holds(operand, Instance) else operand)


@inline
def exponent_of(operand: Word) -> int:
    return as_short(unbox(operand, Instance).fields[EXPONENT]) if holds(operand, Instance) else 0


@inline
def is_signed(operand: Word) -> bool:
    if holds(operand, Instance):
        return as_short(unbox(operand, Instance).fields[SIGN]) != 0
    return ints.is_negative(units_of(operand))


@inline
def negated_if(negative: bool, value: Exact) -> Exact:
    return ints.negate(value) if negative else value


@inline
def magnitude_of(operand: Word) -> Exact:
    return negated_if(ints.is_negative(units_of(operand)), units_of(operand))


@inline
def new_decimal(cls: Class, negative: bool, magnitude: Exact, exponent: int) -> Word:
    """The caller has checked that the class has a decimal's fields."""
    units = box(negated_if(negative, magnitude))
    made = new_instance_with(cls, FIELD_COUNT)
    made.fields[EXPONENT], made.fields[SIGN], made.fields[UNITS] = box_short(exponent), box_short(int(negative)), units
    return box(made)
