"""JSON. The reading and writing are in `runtime/json_reading.py` and `runtime/json_writing.py`."""

from typing import Any

from pinfold.library.native import read_json, write_json

_SPACE = " \t\n\r"


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno = 1 + doc.count("\n", 0, pos)
        self.colno = pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")

    def __reduce__(self) -> Any:
        return type(self), (self.msg, self.doc, self.pos)


JSONDecodeError.__module__ = "json.decoder"


def _skip_space(text: str, at: int) -> int:
    while at < len(text) and text[at] in _SPACE:
        at += 1
    return at


class JSONDecoder:
    __module__ = "json.decoder"

    def __init__(
        self,
        *,
        object_hook: Any = None,
        parse_float: Any = None,
        parse_int: Any = None,
        parse_constant: Any = None,
        strict: bool = True,
        object_pairs_hook: Any = None,
        array_hook: Any = None,
    ) -> None:
        self.object_hook, self.object_pairs_hook, self.strict = object_hook, object_pairs_hook, strict
        self.array_hook = array_hook
        self.parse_float = parse_float or float
        self.parse_int = parse_int or int
        self.parse_constant = parse_constant or float

    def raw_decode(self, s: str, idx: int = 0) -> Any:
        hooks = self.object_hook, self.object_pairs_hook, self.array_hook
        parsers = self.parse_float, self.parse_int, self.parse_constant
        return read_json(s, idx, self.strict, JSONDecodeError, *hooks, *parsers)

    def decode(self, s: str) -> Any:
        value, end = self.raw_decode(s, _skip_space(s, 0))
        if (end := _skip_space(s, end)) < len(s):
            raise JSONDecodeError("Extra data", s, end)
        return value


class JSONEncoder:
    __module__ = "json.encoder"
    item_separator = ", "
    key_separator = ": "

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Any = None,
    ) -> None:
        self.skipkeys, self.ensure_ascii, self.check_circular = skipkeys, ensure_ascii, check_circular
        self.allow_nan, self.sort_keys, self.indent = allow_nan, sort_keys, indent
        if separators is not None:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator = ","
        if default is not None:
            self.default = default  # type: ignore[method-assign]

    def default(self, o: object) -> Any:
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def _stand_in(self, o: Any) -> Any:
        """Only `frozendict` has this attribute, and to name that class would load it for every script."""
        return o._frozen_ if hasattr(o, "_frozen_") else self.default(o)

    def encode(self, o: object) -> Any:
        if type(self).iterencode is JSONEncoder.iterencode or isinstance(o, str):
            return self._text_of(o)
        return "".join(self.iterencode(o, _one_shot=True))

    def iterencode(self, o: object, _one_shot: bool = False) -> Any:
        return iter((self._text_of(o),))

    def _text_of(self, o: object) -> Any:
        indent = self.indent if self.indent is None or isinstance(self.indent, str) else " " * self.indent
        return write_json(
            o,
            self._stand_in,
            _sorted_items if self.sort_keys else _items,
            indent,
            self.item_separator,
            self.key_separator,
            self.sort_keys,
            self.skipkeys,
            self.ensure_ascii,
            self.check_circular,
            self.allow_nan,
        )


def _items(table: dict[Any, Any]) -> Any:
    return table.items()


def _sorted_items(table: dict[Any, Any]) -> Any:
    return sorted(table.items())


def _decoded(data: bytes) -> str:
    """JSON starts with ASCII, so without a byte order mark, its zero bytes show the encoding."""
    if data[:4] in (b"\0\0\xfe\xff", b"\xff\xfe\0\0"):
        encoding = "utf-32"
    elif data[:2] in (b"\xfe\xff", b"\xff\xfe"):
        encoding = "utf-16"
    elif 0 in data[:2] and len(data) != 1 and len(data) != 3:
        is_wide = len(data) >= 4 and b"\0\0" == (data[2:4] if data[0] else data[:2])
        encoding = f"utf-{32 if is_wide else 16}-{'le' if data[0] else 'be'}"
    else:
        encoding, data = "utf-8", data.removeprefix(b"\xef\xbb\xbf")
    return data.decode(encoding, "surrogatepass")


def loads(s: object, *, cls: Any = None, **options: Any) -> Any:
    if isinstance(s, (bytes, bytearray)):
        s = _decoded(bytes(s))
    elif not isinstance(s, str):
        raise TypeError(f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}")
    elif s.startswith("\ufeff"):
        raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    return (cls or JSONDecoder)(**options).decode(s)


def load(fp: Any, **options: Any) -> Any:
    return loads(fp.read(), **options)


def dumps(obj: object, *, cls: Any = None, **options: Any) -> Any:
    return (cls or JSONEncoder)(**options).encode(obj)


def dump(obj: object, fp: Any, *, cls: Any = None, **options: Any) -> None:
    for piece in (cls or JSONEncoder)(**options).iterencode(obj):
        fp.write(piece)
