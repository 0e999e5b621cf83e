"""Times each program in `programs/` on pinfold, CPython and PyPy, and checks that they print the same.

Every run is a process of its own, with pinfold's cache warm and its limits on. A time is the best of several runs.
"""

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

import pyperformance_programs

HERE = Path(__file__).resolve().parent
PINFOLD = [sys.executable, "-m", "pinfold", "run", "--timeout", "600", "--memory", "2GiB"]
PEERS = {"CPython": ("python3", "python"), "PyPy": ("pypy3", "pypy")}

SHORTEST = 0.001  # seconds; what is left after start-up cannot be measured more finely

VERSION = """import platform, sysconfig
plain = "--enable-optimizations" not in (sysconfig.get_config_var("CONFIG_ARGS") or "--enable-optimizations")
print(platform.python_implementation(), platform.python_version() + ", built without --enable-optimizations" * plain)"""


class Engine(NamedTuple):
    name: str
    command: list[str]


class Timing(NamedTuple):
    seconds: float
    output: bytes | None  # None if it failed


def run_once(engine: Engine, program: Path) -> Timing:
    started = time.perf_counter()
    done = subprocess.run([*engine.command, str(program)], stdin=subprocess.DEVNULL, capture_output=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        print(f"{program.name} failed on {engine.name}:\n{done.stderr.decode(errors='replace')}", file=sys.stderr)
    return Timing(seconds, None if done.returncode else done.stdout)


def measure(engines: Sequence[Engine], program: Path, runs: int) -> list[float] | None:
    """Each engine's best time, or None if they fail or differ. They take turns, since a machine's speed drifts."""
    expected = run_once(engines[0], program).output  # This fills pinfold's cache.
    rounds = [[run_once(engine, program) for engine in engines] for _ in range(runs)]
    if expected is None or any(timing.output != expected for timings in rounds for timing in timings):
        return None
    return [min(timing.seconds for timing in timings) for timings in zip(*rounds, strict=True)]


def measure_start_up(engines: Sequence[Engine]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        empty = Path(folder, "empty.py")
        empty.touch()
        return measure(engines, empty, runs=2) or sys.exit("an engine cannot run an empty script")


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
    return engines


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


def main(folder: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PROGRAM", help="which to run (default: all)")
    parser.add_argument("--pyperformance", action="store_true", help="run pyperformance's programs in place of ours")
    parser.add_argument("--cpython", metavar="PATH", help="the CPython to compare with (default: python3 on PATH)")
    parser.add_argument("--pypy", metavar="PATH", help="the PyPy to compare with (default: pypy3 on PATH)")
    parser.add_argument("--runs", type=int, default=3, help="how many runs to take the best of (default: 3)")
    options = parser.parse_args()
    ours = {path.stem: path for path in sorted((HERE / "programs").glob("*.py"))}
    programs = pyperformance_programs.write_all(folder) if options.pyperformance else ours
    if unknown := set(options.names) - set(programs):
        parser.error(f"no such program: {', '.join(sorted(unknown))}; there are {', '.join(programs)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    engines = find_engines(options)
    results, faults, start_ups = {}, [], []
    for name in options.names or programs:
        start_ups.append(measure_start_up(engines))
        if seconds := measure(engines, programs[name], options.runs):
            results[name] = seconds
        else:
            faults.append(name)
    # Only the quickest start-up of the whole benchmark is taken off, so that noise cannot flatter an engine.
    start_up = [min(column) for column in zip(*start_ups, strict=True)]
    print("Start-up: " + ", ".join(f"{e.name} {1000 * s:.0f} ms" for e, s in zip(engines, start_up, strict=True)))
    if results:
        print_table("Whole process", engines, results)
        net = {
            name: [max(whole - start, SHORTEST) for whole, start in zip(row, start_up, strict=True)]
            for name, row in results.items()
        }
        print_table("Less start-up", engines, net)
    if faults:
        print(f"\nLeft out, because they failed or their outputs differ: {', '.join(faults)}")
    elif len(engines) > 1:
        print("\nEvery engine printed the same.")
    return 1 if faults else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
