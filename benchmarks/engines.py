"""Runs one program on pinfold and its peers, each time in a process of its own."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

PINFOLD = [sys.executable, "-m", "pinfold", "run", "--timeout", "600", "--memory", "2GiB"]
PEERS = {"CPython": ("python3", "python"), "PyPy": ("pypy3", "pypy")}

VERSION = """import platform, sysconfig
plain = "--enable-optimizations" not in (sysconfig.get_config_var("CONFIG_ARGS") or "--enable-optimizations")
print(platform.python_implementation(), platform.python_version() + ", built without --enable-optimizations" * plain)"""


class Engine(NamedTuple):
    name: str
    command: list[str]


class Measurement(NamedTuple):
    """The lists have a figure for each engine."""

    seconds: list[float]
    peak_bytes: list[int]
    compile_seconds: float


class Disagreement(Exception):
    """An engine failed, or printed something else than the others."""


def find_engines(given: Mapping[str, str | None]) -> list[Engine]:
    """pinfold comes first. `given` has the path of each peer that is not to be looked for on PATH."""
    engines = [Engine("pinfold", PINFOLD)]
    for name, usual in PEERS.items():
        if path := next(filter(None, map(shutil.which, [given[name]] if given[name] else usual)), None):
            engines.append(Engine(name, [path]))
            version = subprocess.run([path, "-c", VERSION], capture_output=True, text=True).stdout.strip()
            print(f"{name}: {path} ({version})")
        elif given[name]:
            sys.exit(f"--{name.lower()}: cannot run {given[name]}")
        else:
            print(f"{name}: not on PATH, so left out")
    return engines


def _timed(engine: Engine, program: Path) -> tuple[float, bytes]:
    started = time.perf_counter()
    done = subprocess.run([*engine.command, program], stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        raise Disagreement(f"it failed on {engine.name}:\n{done.stderr.decode(errors='replace')}")
    return time.perf_counter() - started, done.stdout


def _peak_bytes(engine: Engine, program: Path) -> int:
    """Linux's figure for a child that has ended is never less than its parent's size, so this watches it run."""
    peak = 0
    with subprocess.Popen([*engine.command, program], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            _, found, rest = Path(f"/proc/{child.pid}/status").read_text().partition("VmHWM:")
            peak = int(rest.split()[0]) << 10 if found else peak
            time.sleep(0.001)
    return peak


def measure(engines: Sequence[Engine], source: str, runs: int) -> Measurement:
    """Each time is an engine's best. They take turns, since a machine's speed drifts."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program.py")
        program.write_text(source, "utf-8")
        _, expected = _timed(engines[0], program)  # This compiles the library modules that it imports.
        program.write_text(f"{source}\n# Not in the cache: {folder}\n", "utf-8")
        cold, _ = _timed(engines[0], program)
        rounds = [[_timed(engine, program) for engine in engines] for _ in range(runs)]
        peaks = [_peak_bytes(engine, program) for engine in engines]
    if any(output != expected for timings in rounds for _, output in timings):
        raise Disagreement("the engines print different things")
    seconds = [min(timings)[0] for timings in zip(*rounds, strict=True)]
    return Measurement(seconds, peaks, cold - seconds[0])
