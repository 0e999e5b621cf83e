"""Times each program in `programs/` on pinfold, CPython and PyPy, and checks that they print the same.

Every run is a process of its own, with pinfold's cache warm and its limits on. A time is the best of several runs.
"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PINFOLD = [sys.executable, "-m", "pinfold", "run", "--timeout", "600", "--memory", "2GiB"]
PEERS = {"CPython": ("python3", "python"), "PyPy": ("pypy3", "pypy")}

START_UP_RUNS = 10
SHORTEST = 0.001  # seconds; what is left after start-up cannot be measured more finely

VERSION = """import platform, sysconfig
plain = "--enable-optimizations" not in (sysconfig.get_config_var("CONFIG_ARGS") or "--enable-optimizations")
print(platform.python_implementation(), platform.python_version() + ", built without --enable-optimizations" * plain)"""


class Engine(NamedTuple):
    name: str
    command: list[str]
    start_up: float = 0.0


class Timing(NamedTuple):
    whole: float
    net: float  # less the engine's start-up
    output: bytes | None  # None if it failed


def measure(engine: Engine, program: Path, runs: int) -> Timing:
    best, output = float("inf"), None
    for _ in range(runs + (engine.name == "pinfold")):  # Its first run fills the cache.
        started = time.perf_counter()
        done = subprocess.run([*engine.command, str(program)], stdin=subprocess.DEVNULL, capture_output=True)
        best, output = min(best, time.perf_counter() - started), done.stdout
        if done.returncode:
            print(f"{program.name} failed on {engine.name}:\n{done.stderr.decode(errors='replace')}", file=sys.stderr)
            return Timing(best, best, None)
    return Timing(best, max(best - engine.start_up, SHORTEST), output)


def find_engines(options: argparse.Namespace) -> list[Engine]:
    engines = [Engine("pinfold", PINFOLD)]
    for name, usual in PEERS.items():
        given = getattr(options, name.lower())
        path = next(filter(None, map(shutil.which, [given] if given else usual)), None)
        if path:
            engines.append(Engine(name, [path]))
            version = subprocess.run([path, "-c", VERSION], capture_output=True, text=True).stdout.strip()
            print(f"{name}: {path} ({version})")
        elif given:
            sys.exit(f"--{name.lower()}: cannot run {given}")
        else:
            print(f"{name}: not on PATH, so left out")
    with tempfile.TemporaryDirectory() as folder:
        empty = Path(folder, "empty.py")
        empty.touch()
        return [engine._replace(start_up=measure(engine, empty, START_UP_RUNS).whole) for engine in engines]


def print_table(title: str, engines: Sequence[Engine], rows: dict[str, list[float]]) -> None:
    """Each row has the seconds on each engine. The first is pinfold, which is compared with the others."""

    def line(label: str, seconds: Sequence[float]) -> str:
        ratios = (f"{peer / seconds[0]:11.1f}x" for peer in seconds[1:])
        return "".join([f"{label:20}", *(f"{1000 * each:12.0f}" for each in seconds), *ratios])

    headings = [*(f"{engine.name} ms" for engine in engines), *(f"vs {engine.name}" for engine in engines[1:])]
    print(f"\n{title:20}" + "".join(f"{heading:>12}" for heading in headings))
    for name, seconds in rows.items():
        print(line(name, seconds))
    print(line("geometric mean", [geometric_mean(column) for column in zip(*rows.values(), strict=True)]))


def main() -> int:
    programs = {path.stem: path for path in sorted((HERE / "programs").glob("*.py"))}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PROGRAM", help=f"any of {', '.join(programs)} (default: all)")
    parser.add_argument("--cpython", metavar="PATH", help="the CPython to compare with (default: python3 on PATH)")
    parser.add_argument("--pypy", metavar="PATH", help="the PyPy to compare with (default: pypy3 on PATH)")
    parser.add_argument("--runs", type=int, default=3, help="how many runs to take the best of (default: 3)")
    options = parser.parse_args()
    if unknown := set(options.names) - set(programs):
        parser.error(f"no such program: {', '.join(sorted(unknown))}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    engines = find_engines(options)
    print("Start-up: " + ", ".join(f"{engine.name} {1000 * engine.start_up:.0f} ms" for engine in engines), flush=True)
    results, faults = {}, []
    for name in options.names or programs:
        timings = [measure(engine, programs[name], options.runs) for engine in engines]
        outputs = {timing.output for timing in timings}
        if None in outputs or len(outputs) > 1:
            faults.append(name)
        else:
            results[name] = timings
    if results:
        print_table("Whole process", engines, {name: [t.whole for t in row] for name, row in results.items()})
        print_table("Less start-up", engines, {name: [t.net for t in row] for name, row in results.items()})
    if faults:
        print(f"\nLeft out, because they failed or their outputs differ: {', '.join(faults)}")
    elif len(engines) > 1:
        print("\nEvery engine printed the same.")
    print(flush=True)
    latency = subprocess.run([sys.executable, HERE / "compile_latency.py"])
    return 1 if faults else latency.returncode


if __name__ == "__main__":
    sys.exit(main())
