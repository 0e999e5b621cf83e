"""An annotation as nested tuples of constants, which `syntax/annotations.py` makes and the runtime checks against.

An annotation is a tuple of descriptions: its own, and then those that `NAMED` refers to by index.
A description is `(spelling, sorts, *alternatives)`. Any value of one of its `sorts` fits it.
An alternative is `(form, sorts, *parts)`. A value of one of its `sorts` fits it if the parts say so.

A function's annotations are `(positional, by_keyword, rest, keywords)`. The first two are tuples of parameters, and
the others are a parameter or None. A parameter is `(name, annotation)`.
"""

from enum import IntEnum, IntFlag, auto


class Sort(IntFlag):
    NONE = auto()
    BOOL = auto()
    INT = auto()
    FLOAT = auto()
    STR = auto()
    BYTES = auto()
    LIST = auto()
    TUPLE = auto()
    DICT = auto()
    SET = auto()
    FROZENSET = auto()
    UNIFORM = auto()  # another builtin sequence, such as a view of a buffer, whose items are all of one type
    INSTANCE = auto()
    OTHER = auto()


ANYTHING = 2 * Sort.OTHER - 1


class Form(IntEnum):
    NAMED = auto()  # the index of a description
    ITEMS = auto()  # the description of every item
    ROW = auto()  # the description of each of a tuple's items
    ENTRIES = auto()  # the descriptions of a dict's keys and of its values
    KEYS = auto()  # `(key, description, is_required)` for each of a `TypedDict`'s keys
    FIELDS = auto()  # `(name, description)` for each of a record's fields
    CLASS = auto()  # the name of the instance's class, or of one of its ancestors
    ONE_OF = auto()  # the values of a `Literal`
