"""Run untrusted Python at native speed, within limits that hold.

    >>> import pinfold
    >>> pinfold.run("sum(n * n for n in range(10))").value
    285

Each name is imported when it is first used, so that importing the package does not load LLVM.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pinfold.debug.stand_ins import Abridged as Abridged
    from pinfold.debug.stand_ins import ScriptObject as ScriptObject
    from pinfold.errors import CompileError as CompileError
    from pinfold.errors import Diagnostic as Diagnostic
    from pinfold.errors import Error as Error
    from pinfold.errors import Frame as Frame
    from pinfold.errors import LimitExceeded as LimitExceeded
    from pinfold.errors import ScriptError as ScriptError
    from pinfold.errors import StaleError as StaleError
    from pinfold.host.buffers import Writable as Writable
    from pinfold.host.buffers import writable as writable
    from pinfold.host.functions import HostFunction as HostFunction
    from pinfold.host.limits import Limits as Limits
    from pinfold.host.limits import Usage as Usage
    from pinfold.host.program import Program as Program
    from pinfold.host.program import Result as Result
    from pinfold.host.program import compile as compile
    from pinfold.host.program import run as run
    from pinfold.host.references import Ref as Ref
    from pinfold.host.references import ref as ref
    from pinfold.host.sandbox import Sandbox as Sandbox
    from pinfold.values.slots import COLLECTED as COLLECTED
    from pinfold.values.slots import UNINIT as UNINIT

__version__ = "0.1.0"

_NAMES_BY_MODULE = {
    "debug.stand_ins": ("Abridged", "ScriptObject"),
    "errors": ("CompileError", "Diagnostic", "Error", "Frame", "LimitExceeded", "ScriptError", "StaleError"),
    "host.buffers": ("Writable", "writable"),
    "host.functions": ("HostFunction",),
    "host.limits": ("Limits", "Usage"),
    "host.program": ("Program", "Result", "compile", "run"),
    "host.references": ("Ref", "ref"),
    "host.sandbox": ("Sandbox",),
    "values.slots": ("COLLECTED", "UNINIT"),
}

if not TYPE_CHECKING:
    _MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name == "values":
            return import_module("pinfold.values")
        if name not in _MODULES:
            raise AttributeError(f"module 'pinfold' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"pinfold.{_MODULES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
