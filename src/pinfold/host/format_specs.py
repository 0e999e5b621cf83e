"""What the bridge's rows need to know about a script's format spec, before CPython sees it."""

import re


def sizes_in(spec: str) -> int:
    """At least its width plus its precision. CPython rejects a number that does not fit a machine word."""
    numbers = (digits.lstrip("0") for digits in re.findall(r"\d+", spec[-200:]))
    return len(spec) + sum(int(digits) for digits in numbers if 0 < len(digits) < 20)


def format_without_locale(value: object, spec: str) -> str:
    """In the C locale, the type `n` is `g` with no grouping, and it may not ask for any."""
    if len(spec) > 200:
        raise NotImplementedError("pinfold does not support a format spec of this length")
    if spec.endswith(("n", "N")):
        format(value, spec)
        spec = spec[:-1] + ("g" if spec[-1] == "n" else "G")
    return format(value, spec)
