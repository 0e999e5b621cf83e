"""Making the data that a template describes. See `values/templates.py`."""

from pinfold.dialect.vocabulary import box, holds, unbox
from pinfold.runtime import dicts, lists, tuples
from pinfold.runtime.layouts import Tuple
from pinfold.runtime.limits import charge, enter, leave
from pinfold.runtime.words import as_short
from pinfold.values.templates import Template
from pinfold.values.word import Word


def instantiate(template: Word) -> Word:
    if not holds(template, Tuple):
        return template
    parts = unbox(template, Tuple)
    kind = as_short(parts.items[0])
    if kind == Template.CONSTANT:
        return parts.items[1]
    charge(parts.length)
    made = tuples.new_tuple(parts.length - 1)
    enter()
    try:
        for index in range(made.length):
            made.items[index] = instantiate(parts.items[index + 1])
    finally:
        leave()
    if kind == Template.DICT:
        return box(dicts.from_pairs(made.items, made.length >> 1))
    return box(lists.from_words(made.items, made.length)) if kind == Template.LIST else box(made)
