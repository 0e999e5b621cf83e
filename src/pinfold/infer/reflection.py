"""The ways from an instance to its class, to its plain functions, or to a store into any of its fields."""

from pinfold.values.classes import SPECIAL_METHODS

_BUILTINS = frozenset(
    {"type", "super", "builtins.getattr", "builtins.setattr", "builtins.delattr", "_native.matched_positions"}
)
_OF_NAMED_TUPLES = ("_make", "_replace")

# The harmless special names are the ones that are listed, so that one which the runtime gains later is safe.
_REACHING_FURTHER = "new init getattribute getattr setattr delattr get set delete"
_DESCRIBING = """name qualname module doc annotations type_params args origin value metadata mro bases base subclasses
    members match_args record cause context suppress_context traceback notes post_init copy deepcopy wrapped"""
_HARMLESS = {*SPECIAL_METHODS, *map("__{}__".format, _DESCRIBING.split())}.difference(
    map("__{}__".format, _REACHING_FURTHER.split())
)


def is_reflective_attribute(name: str) -> bool:
    return name not in _HARMLESS if name.startswith("__") and name.endswith("__") else name in _OF_NAMED_TUPLES


def is_reflective_builtin(name: str) -> bool:
    return name in _BUILTINS or name.startswith("object.")
