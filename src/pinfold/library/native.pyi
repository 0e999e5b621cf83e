"""The runtime's `_native` builtins, which only library modules can import."""

from typing import Any

def __getattr__(name: str) -> Any: ...
