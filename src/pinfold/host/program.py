"""Compiling a script, and running it."""

import ctypes
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType
from typing import Any, Literal, TypedDict, Unpack

from pinfold.codegen.linking import Library
from pinfold.driver import SCRIPT_MODULE, CompiledUnit, Inference, compile_script, may_have_bounded_code
from pinfold.errors import ScriptError
from pinfold.host.engine import engine
from pinfold.host.functions import provisions
from pinfold.host.limits import Limits, Usage
from pinfold.host.sandbox import Isolation, Sandbox
from pinfold.host.streams import Input, Output
from pinfold.syntax.outline import Boundary, RowLoop
from pinfold.values.flat.targets import HOST, Target
lazy from pinfold.host import modules, routines
lazy from pinfold.tables.mapping import MapOptions, map_table
lazy from pinfold.values.flat.proofs import Bounds, Proof

InferenceMode = Literal["on", "off", "checked"]

_DEFAULT_NAME = "<script>"


class RunOptions(TypedDict, total=False):
    """See `Sandbox`."""

    limits: Limits | None
    stdin: Input
    argv: Sequence[str] | None
    clock: bool
    gc_stress: bool
    isolation: Isolation


@dataclass(frozen=True)
class Result:
    """How a script ended. `value` is a copy of its last statement's value, if that is an expression."""

    value: Any
    stdout: str
    stderr: str
    usage: Usage


class Program:
    """A script as native code. It never changes, so threads may share it. `compile` makes one."""

    def __init__(
        self,
        source: str,
        name: str,
        exports: tuple[str, ...] | None,
        inference: Inference,
        host: Mapping[str, object] | None = None,
        inputs: Mapping[str, object] | None = None,
        is_open: bool = False,
        target: Target = HOST,
    ) -> None:
        if not isinstance(target, Target):
            raise TypeError(f"target must be a pinfold.Target, not {type(target).__name__}")
        self.target = target
        self.source = source
        self.name = name
        self.inference: InferenceMode = inference.value
        self.host = MappingProxyType(_globals("host", host))
        self._inputs = _globals("inputs", inputs)
        self.provisions = provisions(self.host, self._inputs)
        host_names: tuple[Any, ...] = ()
        if may_have_bounded_code(source):
            host_names = routines.describe_host({**self.host, **self._inputs}, self.provisions, target)
        self._boundary = Boundary(exports, self.provisions.names, is_open, None, target, host_names)
        unit = compile_script(source, name, engine().image, inference, self._boundary)
        self.exports = tuple(unit.exported)
        self._adopt(unit, engine().link(unit))

    def _adopt(self, unit: CompiledUnit, code: Library) -> None:
        self.unit, self.code = unit, code
        self.body_address = code.address(f"start.{SCRIPT_MODULE}")
        self.routines = routines.link_routines(self, unit.proof) if unit.proof else {}
        self._routine_table = (ctypes.c_int64 * len(self.routines))(*(each.address for each in self.routines.values()))
        self.routines_address = ctypes.addressof(self._routine_table)

    @property
    def proof(self) -> Proof:
        return self.unit.proof or Proof()

    def bounds(self, name: str) -> Bounds:
        """The proven worst case of a `@bounded` function. For a stream, it is that of a step."""
        if name not in self.routines:
            raise KeyError(
                f"{self.name} has no @bounded function {name!r}; it has {', '.join(self.routines) or 'none'}"
            )
        return self.routines[name].routine.bounds

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.pfm` file, for `pinfold.load`."""
        modules.save(self, path)

    def __repr__(self) -> str:
        return f"<pinfold.Program {self.name!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        boundary = dict(self.host), self._inputs, self._boundary.is_open, self.target
        return Program, (self.source, self.name, self.exports, Inference(self.inference), *boundary)

    def start(self, *, stdout: Output = None, stderr: Output = None, **options: Unpack[RunOptions]) -> Sandbox:
        """A new instance, whose module body has run. Close it, or use it in a `with` statement."""
        box = Sandbox(self, stdout=stdout, stderr=stderr, **options)
        try:
            box.run(keep_value=False)
            box._take_snapshot()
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

    def map(self, name: str, table: object, **options: Unpack[MapOptions]) -> Any:
        """Call an export for each row of an Arrow table, in a new instance, and give a pyarrow array of its results.

        Parameters bind to columns by name, and a single one that names no column gets the row. `threads` defaults
        to all cores, and `limits` apply to each batch of rows. With `on_error="null"`, a row that fails gives null
        and is noted in `errors`. What the script prints goes to `stdout` and `stderr`, if they are given.
        """
        return map_table(self, name, table, **options)

    def check_export(self, name: str) -> None:
        if name not in self.unit.exported:
            raise KeyError(f"{self.name} does not export {name!r}; it exports {', '.join(self.exports) or 'nothing'}")

    def with_row_loop(self, loop: RowLoop, entry: str) -> Program:
        """This script with a loop from `tables/loops.py`, which is all that it exports."""
        variant = object.__new__(Program)
        vars(variant).update(vars(self), exports=(entry,))
        boundary = self._boundary._replace(exports=(entry,), is_open=False, row_loop=loop)
        variant._adopt(*_linked_variant(self.source, self.name, Inference(self.inference), boundary))
        return variant


@lru_cache(32)
def _linked_variant(source: str, name: str, inference: Inference, boundary: Boundary) -> tuple[CompiledUnit, Library]:
    """An engine unpickles a program for each of its tasks, so these are kept for the process, not by the program."""
    unit = compile_script(source, name, engine().image, inference, boundary)
    return unit, engine().link(unit)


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


def _globals(role: str, given: Mapping[str, object] | None) -> dict[str, object]:
    if not isinstance(given, Mapping | None):
        raise TypeError(f"{role} must be a dict from names to values, not {type(given).__name__}")
    return dict(given or {})


def _checked_source(source: str) -> str:
    if not isinstance(source, str):
        raise TypeError(f"source must be the script's text, as a str, not {type(source).__name__}")
    return source


def compile(
    source: str,
    name: str = _DEFAULT_NAME,
    *,
    host: Mapping[str, object] | None = None,
    exports: Iterable[str] | None = None,
    target: Target | None = None,
    inference: InferenceMode | None = None,
) -> Program:
    """Compile a script's text, or raise `CompileError`. None of it runs. `name` stands for its file in errors.

    `host` gives the script globals: functions to call, or values. `exports` names what the host may call, and
    defaults to the script's `__all__`, or else to its top-level functions without a leading underscore. `target`
    gives the widths of its bounded code.
    """
    if isinstance(exports, str):
        raise TypeError("exports must be a list of names, not one string")
    chosen = None if exports is None else tuple(exports)
    return Program(
        _checked_source(source), str(name), chosen, inference_mode(inference), host, is_open=True, target=target or HOST
    )


def run(
    source: str,
    *,
    name: str = _DEFAULT_NAME,
    inputs: Mapping[str, object] | None = None,
    host: Mapping[str, object] | None = None,
    inference: InferenceMode | None = None,
    **options: Unpack[RunOptions],
) -> Result:
    """Compile a script and run it once. Raises `CompileError`, `ScriptError` or `LimitExceeded`.

    A copy of each of the `inputs` is a global of the script. `host` is as for `compile`.
    """
    return Program(_checked_source(source), str(name), (), inference_mode(inference), host, inputs).run(**options)
