"""Which of a table's columns go to which of a function's parameters."""

import difflib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pinfold.errors import TableError
from pinfold.tables.signatures import Parameter, Signature

_MOST_LISTED = 12
_SCALARS = ("bool", "int", "float", "str", "bytes", "decimal.Decimal", "datetime.date", "datetime.datetime")


class Binding(NamedTuple):
    """The function is called with the row, if there is one, and then with the other columns."""

    row: tuple[str, ...] | None  # the columns in it
    is_scattered: bool  # the function is rewritten to take each of those as a parameter
    positional: tuple[str, ...]
    keywords: tuple[str, ...]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys((*(self.row or ()), *self.positional, *self.keywords)))


def bind(signature: Signature, names: Sequence[str]) -> Binding:
    """Raises `TableError` if a column that the function needs is missing, or is there twice."""
    counts, parameters = Counter(names), list(signature.parameters)
    row, is_scattered = None, False
    if _takes_row(signature, counts):
        row, is_scattered = _row(signature, parameters.pop(0), counts)
    positional: list[str] = []
    keywords: list[str] = []
    is_in_order = True
    for parameter in parameters:
        if parameter.name not in counts:
            if not parameter.has_default:
                raise TableError(_missing(signature, parameter.name, counts))
            is_in_order = False
        elif parameter.is_positional and is_in_order:
            positional.append(parameter.name)
        elif parameter.is_keyword:
            keywords.append(parameter.name)
        else:
            raise TableError(f"the column {parameter.name!r} cannot be passed by position without those before it")
    if signature.takes_keywords:
        keywords += (name for name in counts if name not in (*positional, *keywords))
    binding = Binding(row, is_scattered, tuple(positional), tuple(keywords))
    for name in binding.columns:
        if counts[name] > 1:
            raise TableError(f"the table has {counts[name]} columns named {name!r}; rename all but one")
    return binding


def _takes_row(signature: Signature, names: Counter[str]) -> bool:
    if not signature.parameters or signature.row_use.is_operand:
        return False
    first, *others = signature.parameters
    is_single = not first.has_default and all(other.has_default for other in others)
    return is_single and first.is_positional and first.name not in names and first.declared not in _SCALARS


def _row(signature: Signature, parameter: Parameter, names: Counter[str]) -> tuple[tuple[str, ...], bool]:
    columns = signature.row_use.columns
    for column, is_required in columns.items():
        if is_required and column not in names:
            is_misspelt = hasattr("", column) and _nearest(parameter.name, names)
            raise TableError(_missing(signature, parameter.name if is_misspelt else column, names))
    is_scattered = signature.row_use.is_only_read and all(column in names for column in columns)
    return tuple(columns if is_scattered else names), is_scattered


def _nearest(name: str, names: Counter[str]) -> list[str]:
    folded = {other.casefold(): other for other in names}
    return [folded[match] for match in difflib.get_close_matches(name.casefold(), folded)]


def _missing(signature: Signature, name: str, names: Counter[str]) -> str:
    complaint = f"{signature.name} needs the column {name!r}, which the table does not have"
    if nearest := _nearest(name, names):
        return f"{complaint}; did you mean {' or '.join(map(repr, nearest))}?"
    listed = ", ".join(map(repr, list(names)[:_MOST_LISTED])) + ", ..." * (len(names) > _MOST_LISTED)
    return f"{complaint}; it has {listed or 'none'}"
