"""The run-time half of the checking mode. See `lower/checks.py`."""

from pinfold.dialect.vocabulary import box, holds, text, unbox
from pinfold.runtime import ints, strings
from pinfold.runtime.layouts import BigInt, Instance, Str, Tuple
from pinfold.runtime.limits import refuse
from pinfold.runtime.words import box_short, class_of, is_real, is_short
from pinfold.values.word import NONE, UNIT, Word


def assert_type(value: Word, classes: Tuple, low: Word, high: Word) -> None:
    """`classes` has the names of builtin classes, the tags of a script's, and None for any other object."""
    if value == UNIT:
        return
    is_int = is_short(value) or holds(value, BigInt)
    if not _is_one_of(value, classes) or is_int and (_is_below(value, low) or _is_below(high, value)):
        shown = text(f"{value}") if is_int else class_of(value).name
        refuse(text(f"pinfold inferred a wrong type: {shown} is not in {box(classes)!r} from {low} to {high}"))


def _is_below(left: Word, right: Word) -> bool:
    return left != NONE and right != NONE and ints.order(ints.from_word(left), ints.from_word(right)) < 0


def _is_one_of(value: Word, classes: Tuple) -> bool:
    cls = class_of(value)
    for index in range(classes.length):
        wanted = classes.items[index]
        if holds(value, Instance):
            if wanted == box_short(cls.tag) or wanted == NONE:
                return True
        elif wanted == NONE and not is_real(value) and value != NONE:
            return True
        elif holds(wanted, Str) and strings.equal(unbox(wanted, Str), cls.name):
            return True
    return False
