"""A `ScriptError` as plain data: dicts, lists, strings, numbers, bools and None. The reader trusts none of it."""

from typing import Any

from pinfold.debug.value_table import ValueTable, read_table
from pinfold.errors import Cause, Frame, LimitExceeded, ScriptError
from pinfold.host.limits import Usage
from pinfold.syntax.source import split_lines
from pinfold.values.stops import Stop

_LIMITS = frozenset(stop.name.lower() for stop in Stop)


def error_as_data(error: ScriptError) -> dict[str, Any]:
    """All but the script's output, and any exception of the host's that led to this one."""
    table = ValueTable()

    def frames(found: tuple[Frame, ...]) -> list[dict[str, Any]]:
        return [
            {
                "function": frame.function,
                "file": frame.file,
                "span": [frame.line, frame.column, frame.end_line, frame.end_column],
                "locals": table.add(frame.locals),
                "parts": table.add(frame.parts),
            }
            for frame in found
        ]

    return {
        "type_name": error.type_name,
        "message": error.message,
        "limit": error.limit if isinstance(error, LimitExceeded) else None,
        "notes": list(error.notes),
        "is_exit": error.is_exit,
        "exit_code": table.add(error.exit_code),
        "usage": error.usage and list(error.usage),
        "row": error.row,
        "source": error.source,
        "frames": frames(error.frames),
        "frames_omitted": error.frames_omitted,
        "causes": [cause._asdict() | {"frames": frames(cause.frames)} for cause in error.causes],
        "globals": table.add(error.globals),
        "values": table.plain_entries(),
    }


def error_from_data(data: object) -> ScriptError:
    """Raises `ValueError`, and nothing else, unless `error_as_data` might have given this."""
    try:
        return _Reader(data).error()
    except (TypeError, ArithmeticError) as problem:
        raise ValueError("one of its values is impossible") from problem


def _field[T](record: object, name: str, kind: type[T]) -> T:
    value = record.get(name) if isinstance(record, dict) else None
    if type(value) is not kind or (isinstance(value, int) and not 0 <= value < 1 << 63):
        raise ValueError(f"'{name}' is missing or wrong")
    assert isinstance(value, kind)
    return value


class _Reader:
    def __init__(self, data: Any) -> None:
        self.data = data
        self.source = _field(data, "source", str)
        self.lines = split_lines(self.source)
        self.values = read_table(_field(data, "values", list))
        self.checked: set[int] = set()  # the values that are known to be dicts of names

    def error(self) -> ScriptError:
        data, message = self.data, _field(self.data, "message", str)
        if data.get("limit") is None:
            error = ScriptError(_field(data, "type_name", str), message)
        elif (limit := _field(data, "limit", str)) in _LIMITS:
            error = LimitExceeded(limit, message)
        else:
            raise ValueError("it names an unknown limit")
        match data.get("usage"):
            case [int(fuel), int(memory), int(seconds) | float(seconds), *later] if all(type(n) is int for n in later):
                error.usage = Usage(fuel, memory, float(seconds), *later)
        error.row = None if data.get("row") is None else _field(data, "row", int)
        error.notes = tuple(note for note in _field(data, "notes", list) if isinstance(note, str))
        error.is_exit, error.exit_code = _field(data, "is_exit", bool), self._value(data, "exit_code")
        error.frames, error.frames_omitted = self._frames(data), _field(data, "frames_omitted", int)
        error.causes = tuple(map(self._cause, _field(data, "causes", list)))
        error.source, error.globals = self.source, self._names(data, "globals")
        return error

    def _cause(self, cause: object) -> Cause:
        texts = _field(cause, "type_name", str), _field(cause, "message", str)
        return Cause(*texts, _field(cause, "is_direct", bool), self._frames(cause))

    def _frames(self, record: object) -> tuple[Frame, ...]:
        return tuple(map(self._frame, _field(record, "frames", list)))

    def _frame(self, frame: object) -> Frame:
        span = _field(frame, "span", list)
        if len(span) != 4 or not all(type(number) is int and 0 <= number < 1 << 31 for number in span):
            raise ValueError("a frame's span is not four places")
        line, column, end_line, end_column = span
        function, file = _field(frame, "function", str), _field(frame, "file", str)
        values, parts = self._names(frame, "locals"), self._names(frame, "parts")
        text = self.lines[line - 1] if 0 < line <= len(self.lines) else ""
        return Frame(function, line, values, file, column, end_column, text, end_line, parts)

    def _value(self, record: object, name: str) -> Any:
        if (index := _field(record, name, int)) >= len(self.values):
            raise ValueError(f"'{name}' is not in the table of values")
        return self.values[index]

    def _names(self, record: object, name: str) -> dict[str, Any]:
        found = self._value(record, name)
        if not (isinstance(found, dict) and (id(found) in self.checked or all(type(key) is str for key in found))):
            raise ValueError(f"'{name}' is not a dict of names")
        self.checked.add(id(found))
        return found
