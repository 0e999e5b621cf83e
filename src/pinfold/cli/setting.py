"""Where a script is meant to run, for the commands that only compile it: its host's globals, and its widths."""

import argparse
import re
from collections.abc import Iterable
from typing import NamedTuple

from pinfold.cli.exits import UsageError
from pinfold.errors import Diagnostic
from pinfold.host.modules import Module
from pinfold.values.flat.targets import Target
lazy from pinfold.bounds.refusals import UNDECLARED_COST
lazy from pinfold.host.functions import HostFunction, provisions
lazy from pinfold.host.program import Program, compile
lazy from pinfold.host.routines import describe_host
lazy from pinfold.syntax.outline import Boundary

_TYPES = {"bool": bool, "int": int, "float": float}
_FLOAT_BITS = {"32": 32, "64": 64, "none": None}


def declare_setting(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    meaning = (
        "globals that the host will provide, with commas between; for bounded code, give a function's fuel (fx:200), "
        "its result too (fx:200:float), or a value's type (RATE:float)"
    )
    add("--host", metavar="NAMES", type=_stand_ins, action="extend", default=[], help=meaning)
    add("--word-bits", type=int, choices=(8, 16, 32, 64), help="of bounded code (default: 64, or a module's own)")
    add("--float-bits", type=str.lower, choices=_FLOAT_BITS, help="likewise")


def _stand_ins(text: str) -> list[tuple[str, object]]:
    return [_stand_in(entry) for entry in text.replace(",", " ").split()]


def _stand_in(entry: str) -> tuple[str, object]:
    """A name, and something that compiles as the host's own global would."""
    parts = re.fullmatch(rf"([^:]+)(?::([0-9]+))?(?::({'|'.join(_TYPES)}))?", entry)
    if not parts or not parts[1].isidentifier():
        raise argparse.ArgumentTypeError(f"{entry!r} is not like fx, fx:200, fx:200:float or RATE:float")
    name, fuel, kind = parts.groups()

    def function():  # type: ignore[no-untyped-def]
        """It is never called."""

    if not fuel:
        return name, _TYPES[kind]() if kind else function
    function.__annotations__ = {"return": _TYPES[kind]} if kind else {}
    return name, HostFunction(function, fuel=int(fuel))


class Setting(NamedTuple):
    script: Module
    host: dict[str, object]
    target: Target

    @staticmethod
    def of(script: Module, options: argparse.Namespace) -> Setting:
        """The options have the last word over what a module records."""
        word_bits = options.word_bits or script.target.word_bits
        float_bits = _FLOAT_BITS.get(options.float_bits, script.target.float_bits)
        return Setting(script, dict([*map(_stand_in, script.host), *options.host]), Target(word_bits, float_bits))

    def boundary(self, exports: tuple[str, ...] | None, is_open: bool = False) -> Boundary:
        try:
            provided = provisions(self.host, {})
        except ValueError as error:  # One of the host's names cannot be a global.
            raise UsageError(str(error)) from None
        described = describe_host(self.host, provided, self.target)
        return Boundary(exports, provided.names, is_open, target=self.target, host_names=described)

    def compile(self) -> Program:
        script = self.script
        return compile(script.source, script.name, host=self.host, exports=script.exports, target=self.target)


def with_option_hints(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The compiler's hint about a cost is for a host's own code."""
    option = "; here, add the fuel to its name, as in --host fx:200"
    return [each._replace(hint=each.hint + option * (each.code == UNDECLARED_COST)) for each in diagnostics]
