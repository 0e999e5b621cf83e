"""`string.Template`."""

import re
from typing import Any

from pinfold.library._collections_chained import ChainMap
from pinfold.library.native import attributes_of

_ABSENT: Any = object()


class Template:
    delimiter = "$"
    idpattern = r"(?a:[_a-z][_a-z0-9]*)"
    braceidpattern: str | None = None
    flags: Any = None
    pattern: Any

    def __init_subclass__(cls: Any) -> None:
        _compile_pattern(cls, attributes_of(cls).get("pattern"))

    def __init__(self, template: str) -> None:
        self.template = template

    def _filled(self, mapping: Any, keywords: Any, is_strict: bool) -> Any:
        values = keywords if mapping is _ABSENT else ChainMap(keywords, mapping) if keywords else mapping

        def replacement(found: Any) -> Any:
            if found["escaped"] is not None:
                return self.delimiter
            if (name := found["named"] or found["braced"]) is not None:
                try:
                    return str(values[name])
                except KeyError:
                    if is_strict:
                        raise
            elif is_strict:
                lines = self.template[: found.start("invalid")].splitlines(True) or [" "]
                raise ValueError(f"Invalid placeholder in string: line {len(lines)}, col {len(lines[-1])}")
            return found[0]

        return self.pattern.sub(replacement, self.template)

    def substitute(self, mapping: Any = _ABSENT, /, **kws: Any) -> Any:
        return self._filled(mapping, kws, True)

    def safe_substitute(self, mapping: Any = _ABSENT, /, **kws: Any) -> Any:
        return self._filled(mapping, kws, False)

    def is_valid(self) -> bool:
        return all(found["invalid"] is None for found in self.pattern.finditer(self.template))

    def get_identifiers(self) -> list[str]:
        names = [found["named"] or found["braced"] for found in self.pattern.finditer(self.template)]
        return list(dict.fromkeys(filter(None, names)))


def _compile_pattern(cls: Any, given: Any) -> None:
    mark, braced = re.escape(cls.delimiter), cls.braceidpattern or cls.idpattern
    usual = f"{mark}(?:(?P<escaped>{mark})|(?P<named>{cls.idpattern})|{{(?P<braced>{braced})}}|(?P<invalid>))"
    flags = (re.IGNORECASE if cls.flags is None else cls.flags) | re.VERBOSE
    cls.pattern = given if isinstance(given, re.Pattern) else re.compile(given or usual, flags)


_compile_pattern(Template, None)
