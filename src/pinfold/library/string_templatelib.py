"""`string.templatelib`: what a template string evaluates to."""

from typing import Any


class Interpolation:
    __slots__ = ("_parts",)
    __match_args__ = ("value", "expression", "conversion", "format_spec")
    __is_generic__ = True

    def __init__(self, value: Any, expression: str = "", conversion: str | None = None, format_spec: str = "") -> None:
        if conversion not in (None, "a", "r", "s"):
            raise ValueError("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'")
        self._parts = value, expression, conversion, format_spec

    value: Any = property(lambda self: self._parts[0])
    expression: Any = property(lambda self: self._parts[1])
    conversion: Any = property(lambda self: self._parts[2])
    format_spec: Any = property(lambda self: self._parts[3])

    def __repr__(self) -> str:
        return f"Interpolation{self._parts!r}"


class Template:
    __slots__ = ("_strings", "_interpolations")
    __is_generic__ = True

    def __init__(self, *args: Any) -> None:
        runs: list[list[str]] = [[]]
        for part in args:
            if isinstance(part, str):
                runs[-1].append(part)
            elif isinstance(part, Interpolation):
                runs.append([])
            else:
                wanted = "need to be of type 'str' or 'Interpolation'"
                raise TypeError(f"Template.__new__ *args {wanted}, got {type(part).__name__}")
        self._strings = tuple(["".join(run) for run in runs])
        self._interpolations = tuple([part for part in args if not isinstance(part, str)])

    strings: Any = property(lambda self: self._strings)
    interpolations: Any = property(lambda self: self._interpolations)
    values: Any = property(lambda self: tuple([part.value for part in self._interpolations]))

    def __iter__(self) -> Any:
        pairs = zip(self._strings, (*self._interpolations, ""), strict=True)
        return iter([part for pair in pairs for part in pair if part])

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Template):
            name = "string.templatelib.Template"
            raise TypeError(f'can only concatenate {name} (not "{type(other).__name__}") to {name}')
        return Template(*self, *other)

    def __repr__(self) -> str:
        return f"Template(strings={self._strings!r}, interpolations={self._interpolations!r})"


def convert(obj: Any, /, conversion: str | None) -> Any:
    if conversion not in (None, "a", "r", "s"):
        raise ValueError(f"invalid conversion specifier: {conversion}")
    return obj if conversion is None else {"a": ascii, "r": repr, "s": str}[conversion](obj)
