"""`string.Formatter`. The host splits the format."""

from typing import Any

from pinfold.library.native import ask_host

_CONVERSIONS: dict[str, Any] = {"s": str, "r": repr, "a": ascii}


class Formatter:
    def format(self, format_string: str, /, *args: Any, **kwargs: Any) -> str:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: str, args: Any, kwargs: Any) -> str:
        used: set[Any] = set()
        counter: Any = 0  # of the fields without numbers, or None once a field has had one

        def numbered(name: str) -> str:
            nonlocal counter
            first = ask_host("format.field", name)[0]
            if first == "":
                if counter is None:
                    raise ValueError("cannot switch from manual field specification to automatic field numbering")
                counter += 1
                return f"{counter - 1}{name}"
            if isinstance(first, int):
                if counter:
                    raise ValueError("cannot switch from automatic field numbering to manual field specification")
                counter = None
            return name

        def expand(text: str, depth: int) -> str:
            if depth < 0:
                raise ValueError("Max string recursion exceeded")
            parts = []
            for literal, name, spec, conversion in self.parse(text):
                parts.append(literal or "")
                if name is not None:
                    value, key = self.get_field(numbered(name), args, kwargs)
                    used.add(key)
                    parts.append(self.format_field(self.convert_field(value, conversion), expand(spec, depth - 1)))
            return "".join(parts)

        result = expand(format_string, 2)
        self.check_unused_args(used, args, kwargs)
        return result

    def parse(self, format_string: str) -> Any:
        return iter(ask_host("format.parse", format_string))

    def get_field(self, field_name: str, args: Any, kwargs: Any) -> Any:
        first, path = ask_host("format.field", field_name)
        value = self.get_value(first, args, kwargs)
        for is_attribute, key in path:
            value = getattr(value, key) if is_attribute else value[key]
        return value, first

    def get_value(self, key: Any, args: Any, kwargs: Any) -> Any:
        return args[key] if isinstance(key, int) else kwargs[key]

    def check_unused_args(self, used_args: Any, args: Any, kwargs: Any) -> None:
        pass

    def format_field(self, value: Any, format_spec: str) -> str:
        return format(value, format_spec)

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion is None:
            return value
        if conversion not in _CONVERSIONS:
            raise ValueError(f"Unknown conversion specifier {conversion}")
        return _CONVERSIONS[conversion](value)
