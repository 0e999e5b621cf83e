"""What the host knows of the runtime. It is far quicker to load than the `Interface` that the compiler reads."""

from typing import NamedTuple


class StructLayout(NamedTuple):
    name: str
    size: int
    fields: dict[str, tuple[int, int]]  # the offset and the size of each
    number: int | None  # what a heap object has in its header
    class_name: str | None


class HostEntry(NamedTuple):
    """A function of `runtime/entry.py`."""

    symbol: str
    parameter_count: int
    gives_bool: bool
