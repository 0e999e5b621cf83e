"""The members of `typing` that stand for protocols, streams and the classes of `re`."""

import re
from typing import Any

from pinfold.library.native import type_alias

Match = type_alias("typing.Match", re.Match)
Pattern = type_alias("typing.Pattern", re.Pattern)


def _protocol(name: str, *methods: str) -> Any:
    """See `runtime/abstract_classes.py`."""

    class Made:
        __slots__ = ()
        __is_generic__ = True
        __virtual__ = methods

    Made.__name__ = Made.__qualname__ = name
    return Made


SupportsAbs = _protocol("SupportsAbs", "__abs__")
SupportsBytes = _protocol("SupportsBytes", "__bytes__")
SupportsComplex = _protocol("SupportsComplex", "__complex__")
SupportsFloat = _protocol("SupportsFloat", "__float__")
SupportsIndex = _protocol("SupportsIndex", "__index__")
SupportsInt = _protocol("SupportsInt", "__int__")
SupportsRound = _protocol("SupportsRound", "__round__")
ContextManager = type_alias("typing.ContextManager", _protocol("AbstractContextManager", "__enter__", "__exit__"))
IO, BinaryIO, TextIO = _protocol("IO"), _protocol("BinaryIO"), _protocol("TextIO")
