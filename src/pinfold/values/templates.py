"""Templates: a nested display of constants, as one static tuple from which the runtime makes fresh copies.

A template is a constant that is not a tuple, or else a tuple that starts with its `Template` kind.
"""

from enum import IntEnum


class Template(IntEnum):
    CONSTANT = 0  # followed by a tuple, which is shared as it is
    TUPLE = 1  # followed by templates
    LIST = 2
    DICT = 3  # followed by keys and values in turn
