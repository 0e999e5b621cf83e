"""The options that set limits."""

import argparse
from collections.abc import Callable

from pinfold.cli.exits import tell
from pinfold.errors import LimitExceeded
from pinfold.host.limits import Limits, format_size, parse_size


def _limit(parse: Callable[[str], float], expected: str) -> Callable[[str], float | None]:
    def convert(text: str) -> float | None:
        if text.lower() == "none":
            return None
        try:
            if (value := parse(text)) >= 0:
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not {expected}, or 'none'")

    return convert


def declare_limits(parser: argparse.ArgumentParser) -> None:
    usual = Limits()
    seconds, count = _limit(float, "a number of seconds"), _limit(int, "a whole number")
    size = _limit(parse_size, "a size such as 64MiB")
    for name, metavar, convert, meaning in (
        ("timeout", "SECONDS", seconds, f"running time, less any wait for input (default: {usual.timeout})"),
        ("memory", "SIZE", size, f"the script's heap (default: {format_size(usual.memory or 0)})"),
        ("fuel", "UNITS", count, "work, counted the same on every run (default: none)"),
        ("output", "SIZE", size, f"stdout and stderr together (default: {format_size(usual.output or 0)})"),
    ):
        parser.add_argument(f"--{name}", metavar=metavar, type=convert, default=getattr(usual, name), help=meaning)


def limits_in(options: argparse.Namespace) -> Limits:
    return Limits(options.timeout, options.memory, options.fuel, options.output)


def hint_at_limit(error: LimitExceeded, limits: Limits) -> None:
    if getattr(limits, error.limit, None) is not None:
        tell(f"  hint: raise the limit with --{error.limit}, or lift it with --{error.limit} none")
