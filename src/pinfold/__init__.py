"""Run untrusted Python at native speed, within limits that hold.

    >>> import pinfold
    >>> pinfold.run("sum(n * n for n in range(10))").value
    285

Each name is imported when it is first used, so that importing the package does not load LLVM.
"""

lazy from pinfold.debug.dumps import load_dump
lazy from pinfold.debug.stand_ins import Abridged, ScriptObject
lazy from pinfold.errors import (
    ArenaFull,
    BoundsError,
    CompileError,
    Diagnostic,
    Error,
    Frame,
    LimitExceeded,
    LoadError,
    ScriptError,
    StaleError,
    SwapError,
    TableError,
    WorkerCrashed,
)
lazy from pinfold.host.buffers import Writable, writable
lazy from pinfold.host.functions import HostFunction
lazy from pinfold.host.limits import Limits, Usage
lazy from pinfold.host.modules import load
lazy from pinfold.host.program import Program, Result, compile, run
lazy from pinfold.host.references import Ref, ref
lazy from pinfold.host.sandbox import Sandbox
lazy from pinfold.library.pinfold import Array, Byte, Fixed, MaxLen, bounded
lazy from pinfold.tables.mapping import RowErrors
lazy from pinfold.values.flat.proofs import Bounds
lazy from pinfold.values.flat.targets import Target
lazy from pinfold.values.slots import COLLECTED, UNINIT

__version__ = "0.1.0"

__all__ = [
    "Abridged",
    "ArenaFull",
    "Array",
    "Bounds",
    "BoundsError",
    "Byte",
    "COLLECTED",
    "CompileError",
    "Diagnostic",
    "Error",
    "Fixed",
    "Frame",
    "HostFunction",
    "LimitExceeded",
    "Limits",
    "LoadError",
    "MaxLen",
    "Program",
    "Ref",
    "Result",
    "RowErrors",
    "Sandbox",
    "ScriptError",
    "ScriptObject",
    "StaleError",
    "SwapError",
    "Target",
    "TableError",
    "UNINIT",
    "Usage",
    "WorkerCrashed",
    "Writable",
    "bounded",
    "compile",
    "load_dump",
    "load",
    "ref",
    "run",
    "writable",
]
