"""Compiling a script, and running it."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypedDict, Unpack

from pinfold.driver import SCRIPT_MODULE, Inference, compile_script
from pinfold.errors import CompileError, Diagnostic, ScriptError
from pinfold.host.engine import engine
from pinfold.host.limits import Limits, Usage
from pinfold.host.sandbox import Sandbox
from pinfold.host.streams import Input, Output

InferenceMode = Literal["on", "off", "checked"]

_DEFAULT_NAME = "<script>"


class RunOptions(TypedDict, total=False):
    """See `Sandbox`."""

    limits: Limits | None
    stdin: Input
    argv: Sequence[str] | None
    clock: bool
    gc_stress: bool


@dataclass(frozen=True)
class Result:
    """How a script ended. `value` is a copy of its last statement's value, if that is an expression."""

    value: Any
    stdout: str
    stderr: str
    usage: Usage


class Program:
    """A script as native code. It never changes, so threads may share it. `compile` makes one."""

    def __init__(self, source: str, name: str, exports: tuple[str, ...] | None, inference: Inference) -> None:
        self.source = source
        self.name = name
        self.exports = exports
        self.inference: InferenceMode = inference.value
        self.unit = compile_script(source, name, engine().image, inference)
        self._check_exports()
        self._code = engine().link(self.unit)
        self.body_address = self._code.address(f"start.{SCRIPT_MODULE}")

    def _check_exports(self) -> None:
        hint = "define it at the top level, or leave it out of exports"
        missing = [
            Diagnostic("no-such-export", f"the script does not define {name!r}", self.name, 1, 1, hint)
            for name in self.exports or ()
            if not name or name not in self.unit.global_names
        ]
        if missing:
            raise CompileError(missing)

    def __repr__(self) -> str:
        return f"<pinfold.Program {self.name!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(compile, name=self.name, exports=self.exports, inference=self.inference), (self.source,)

    def start(self, *, stdout: Output = None, stderr: Output = None, **options: Unpack[RunOptions]) -> Sandbox:
        """A new instance, whose module body has run. Close it, or use it in a `with` statement."""
        box = Sandbox(self, stdout=stdout, stderr=stderr, **options)
        try:
            box.run(keep_value=False)
        except BaseException:
            box.close()
            raise
        return box

    def run(self, **options: Unpack[RunOptions]) -> Result:
        """Run the script in a new instance, capturing its output."""
        stdout, stderr = io.StringIO(), io.StringIO()
        with Sandbox(self, stdout=stdout, stderr=stderr, **options) as box:
            try:
                value = box.run()
            except ScriptError as error:
                error.stdout, error.stderr = stdout.getvalue(), stderr.getvalue()
                raise
            return Result(value, stdout.getvalue(), stderr.getvalue(), box.usage)


def inference_mode(mode: str | None) -> Inference:
    """The mode of this name. `PINFOLD_INFERENCE` sets the default."""
    origin = "inference"
    if mode is None:
        origin = "PINFOLD_INFERENCE"
        mode = os.environ.get(origin) or "on"
    try:
        return Inference(mode)
    except ValueError:
        raise ValueError(f"{origin} must be 'on', 'off' or 'checked', not {mode!r}") from None


def compile(
    source: str,
    name: str = _DEFAULT_NAME,
    *,
    exports: Iterable[str] | None = None,
    inference: InferenceMode | None = None,
) -> Program:
    """Compile a script's text, or raise `CompileError`. None of it runs. `name` stands for its file in errors."""
    if not isinstance(source, str):
        raise TypeError(f"source must be the script's text, as a str, not {type(source).__name__}")
    if isinstance(exports, str):
        raise TypeError("exports must be a list of names, not one string")
    return Program(source, str(name), None if exports is None else tuple(exports), inference_mode(inference))


def run(
    source: str, *, name: str = _DEFAULT_NAME, inference: InferenceMode | None = None, **options: Unpack[RunOptions]
) -> Result:
    """Compile a script and run it once. Raises `CompileError`, `ScriptError` or `LimitExceeded`."""
    return compile(source, name, inference=inference).run(**options)
