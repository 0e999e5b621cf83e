"""What a script may use, and what it has used."""

import re
from dataclasses import dataclass
from typing import NamedTuple

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12, "ki": 2**10, "mi": 2**20, "gi": 2**30, "ti": 2**40}
_SIZE = r"(\d+(?:\.\d+)?) *((?:[kmgt]i?)?)b?"


def parse_size(text: str) -> int:
    """The bytes in a size such as "4096", "64MiB" or "1.5 GB"."""
    found = re.fullmatch(_SIZE, text.strip().lower())
    if not found:
        raise ValueError(f"{text!r} is not a size; write one like 4096, 64MiB or 1.5GB")
    whole, _, fraction = found[1].partition(".")
    scale: int = 10 ** len(fraction)
    return int(whole + fraction) * _UNITS[found[2]] // scale


def format_size(size: int) -> str:
    for unit in ("GiB", "MiB", "KiB", "GB", "MB"):
        count, rest = divmod(size, _UNITS[unit[:-1].lower()])
        if count and not rest:
            return f"{count} {unit}"
    return f"{size:,} bytes"


def _checked(name: str, value: object, *types: type[float]) -> object:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, types):
        raise TypeError(f"the {name} limit cannot be {value!r}")
    if not value >= 0:
        raise ValueError(f"the {name} limit must be zero or more, not {value!r}; None lifts it")
    return value


@dataclass(frozen=True, init=False)
class Limits:
    """`memory` is for the instance, and the others are for each call. `None` lifts a limit; zero never does."""

    timeout: float | None  # seconds
    memory: int | None  # bytes
    fuel: int | None
    output: int | None  # bytes, on standard output and standard error together

    def __init__(
        self,
        timeout: float | None = 10,
        memory: int | str | None = "256MiB",
        fuel: int | None = None,
        output: int | str | None = "16MiB",
    ) -> None:
        object.__setattr__(self, "timeout", _checked("timeout", timeout, int, float))
        object.__setattr__(self, "fuel", _checked("fuel", fuel, int))
        for name, size in (("memory", memory), ("output", output)):
            object.__setattr__(self, name, _checked(name, parse_size(size) if isinstance(size, str) else size, int))


class Usage(NamedTuple):
    """What one call used. `peak_memory` is in bytes, as the memory limit counts them."""

    fuel: int = 0
    peak_memory: int = 0
    seconds: float = 0.0
    arena_bytes: int = 0  # the most that bounded code had allocated at once
