"""Decides what a column of text stands for. It looks at every value, so a late one cannot come as a surprise."""

from dataclasses import dataclass
from typing import Any, NamedTuple

lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from pinfold.errors import TableError

_NULL_MARKS = ("", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None")

_FLOAT_DIGITS = 15

_DATE = r"\d{4}-\d\d-\d\d"
_CLOCK = r"[T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?"
_WHOLE = r"-?(0|[1-9]\d*)"
_FLOAT = r"-?((0|[1-9]\d{0,14})(POINT\d*)?|[1-9]\d*POINT\d+|POINT\d+)([eE][-+]?\d+)?|-?(?i:nan|inf|infinity)"
_FIXED = r"[-+]?(\d+(POINT\d*)?|POINT\d+)"

# A number as a spreadsheet may show it, with a currency, a percent sign or groups of digits.
_SHOWN_NUMBER = (
    r"[-+−(]?[$€£¥₹]?\pZ?-?(\d{1,3}([,.'’\pZ]\d{2,3})*[,.'’\pZ]\d{3}|\d+)([.,]\d+)?([eE][-+]?\d+)?\pZ?[%$€£¥₹]?[-)]?"
)
_CODE = r"0\d+"  # such as a zip code
_GROUPED = r"-?[1-9]\d{0,2}[.,]\d{3}"  # one thousand or more, or else a fraction
_TOO_PRECISE = r".*[1-9]([.,]?\d){17}.*"  # for a float to keep


class Form(NamedTuple):
    """A way to read a column. `POINT` in the pattern is the decimal mark."""

    type: str
    pattern: str
    point: str = "."


_BOOL, _INT = Form("bool", "(?i:true|false)"), Form("int64", _WHOLE)
_DAY, _MOMENT = Form("date32", _DATE), Form("timestamp[us]", f"{_DATE}({_CLOCK})?")

# The first that fits every value is chosen.
_GUESSED = _BOOL, _INT, Form("float64", _FLOAT), _DAY, _MOMENT
_DECLARED = {
    "bool": (Form("bool", "(?i:true|false|0|1)"),),
    "int": (Form("int64", r"[-+]?\d+"),),
    "float": (Form("float64", rf"{_FIXED}([eE][-+]?\d+)?|[-+]?(?i:nan|inf|infinity)"),),
    "decimal.Decimal": (Form("decimal", _FIXED),),
    "datetime.date": (_DAY,),
    "datetime.datetime": (_MOMENT, Form("instant", rf"{_DATE}{_CLOCK}(Z|[-+]\d\d:?\d\d)")),
    "str": (),
}


def _matching(values: Any, pattern: str, point: str = ".") -> Any:
    return pc.match_substring_regex(values, f"^({pattern.replace('POINT', f'[{point}]')})$")


def _count(values: Any, pattern: str) -> int:
    return int(_matching(values, pattern).true_count)


@dataclass
class TextColumn:
    """`points` has the decimal marks that the file might use. Call `look_at` with all of the values, in order."""

    name: str
    declared: str | None
    points: str
    is_computed_with: bool  # so it must not silently stay text because of a few odd values

    def __post_init__(self) -> None:
        forms = _DECLARED.get(self.declared or "", _GUESSED)
        self._forms = [
            form._replace(point=point) for form in forms for point in (self.points if "POINT" in form.pattern else ".")
        ]
        self._rows = self._filled = self._numbers = self._scale = 0
        self._odd = -1, ""  # the row and the value that ruled out the form that lasted longest
        self._grouped: str | None = None  # a value whose mark might group its digits
        self._has_fraction = self._has_code = self._loses_text = False

    def look_at(self, column: Any) -> None:
        is_undecided = self.is_computed_with and not self._has_code and 2 * self._numbers > self._filled
        if self._forms or is_undecided:
            trimmed = pc.utf8_trim_whitespace(column)
            values = trimmed.filter(pc.invert(pc.is_in(trimmed, pa.array(_NULL_MARKS))))
            self._loses_text |= len(values) < pc.not_equal(trimmed, "").true_count
            self._filled += len(values)
            if len(values):
                self._narrow(values, trimmed)
        self._rows += len(column)

    def _narrow(self, values: Any, trimmed: Any) -> None:
        """Keep the forms that these values fit too."""
        fitting: list[Form] = []
        for form in self._forms:
            if _INT in fitting and pc.max(pc.binary_length(values)).as_py() <= _FLOAT_DIGITS:
                fitting += [form] * (form.type == "float64")
            elif (odd := self._first_misfit(values, form)) is None:
                fitting.append(form)
            else:
                self._odd = max(self._odd, (self._rows + trimmed.index(odd).as_py(), odd[:60]))
        self._forms = fitting
        if not fitting:
            self._numbers += _count(values, _SHOWN_NUMBER)
            self._has_code |= _count(values, _CODE) > 0
            return
        self._numbers += len(values) * (fitting[0].type in ("int64", "float64"))
        if "POINT" in fitting[0].pattern:
            self._note_fractions(values, fitting[0])

    def _first_misfit(self, values: Any, form: Form) -> str | None:
        fits = _matching(values, form.pattern, form.point)
        if fits.false_count:
            return str(values[fits.index(False).as_py()])
        if form.type == "decimal":
            return None
        while not self._converts(values, form):  # It is well formed but out of range, so halve the values to find it.
            if len(values) == 1:
                return str(values[0])
            first, second = values[: len(values) // 2], values[len(values) // 2 :]
            values = second if self._converts(first, form) else first
        return None

    def _converts(self, values: Any, form: Form) -> bool:
        try:
            self._converted(values, form)
        except pa.ArrowInvalid:
            return False
        return True

    def _note_fractions(self, values: Any, form: Form) -> None:
        marked = values.filter(pc.match_substring(values, form.point))
        if len(marked) and len(self.points) > 1 and not self._has_fraction:
            self._has_fraction = _count(marked, _GROUPED) < len(marked)
            self._grouped = str(marked[0])
        if len(marked) and form.type == "decimal":
            after = pc.subtract(pc.binary_length(marked), pc.find_substring(marked, form.point))
            self._scale = max(self._scale, pc.max(after).as_py() - 1)
        if pc.max(pc.binary_length(values)).as_py() > 17:
            self._loses_text |= _count(values, _TOO_PRECISE) > 0

    def check(self) -> None:
        """Raises `TableError` if the function would get text where it may well expect numbers."""
        if self._forms and self._grouped and not self._has_fraction:
            raise TableError(
                f"in the column {self.name!r}, the mark in {self._grouped!r} could be a decimal point or could group"
                " thousands; name the decimal point with --decimal"
            )
        if self._forms or self.declared == "str":
            return
        odd = "row {} has {!r}".format(*self._odd)
        if self.declared in _DECLARED:
            raise TableError(f"the column {self.name!r} is annotated as {self.declared}, but {odd}")
        if self.is_computed_with and not self._has_code and 2 * self._numbers > self._filled:
            raise TableError(
                f"the column {self.name!r} looks like numbers, but {odd}; save plain numbers, name their"
                f" decimal point with --decimal, or read it as text with --text {self.name}"
            )

    def read(self, column: Any) -> Any:
        """The values for the function. In text an empty cell is an empty string, and elsewhere it is null."""
        if not self._forms:
            return column
        if not self._filled and self.declared not in _DECLARED:
            return pa.nulls(len(column))
        trimmed = pc.utf8_trim_whitespace(column)
        is_null = pc.is_in(trimmed, pa.array(_NULL_MARKS))
        return self._converted(pc.if_else(is_null, None, trimmed) if is_null.true_count else trimmed, self._forms[0])

    def keep(self, column: Any) -> Any:
        """The values for a format that has types. They stay text unless a type holds all that they say."""
        is_plain = self._filled and self._forms and self._forms[0].type in ("bool", "int64", "float64", "date32")
        is_doubtful = self._loses_text or (self._grouped and not self._has_fraction)
        return self.read(column) if is_plain and not is_doubtful else column

    def _converted(self, values: Any, form: Form) -> Any:
        if form.point != ".":
            values = pc.replace_substring(values, form.point, ".")
        if self.declared == "int":
            values = pc.utf8_ltrim(values, "+")
        special = {"decimal": pa.decimal128(38, min(self._scale, 38)), "instant": pa.timestamp("us", "UTC")}
        return values.cast(special.get(form.type) or pa.type_for_alias(form.type))
