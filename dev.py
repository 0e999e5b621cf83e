"""Runs one of the project's tasks, after setting up the virtual environment that it needs.

    python3 dev.py example              run examples/primes.py on pinfold
    python3 dev.py test [ARG ...]       run the tests; the arguments go to pytest
    python3 dev.py lint                 run ruff and mypy
    python3 dev.py benchmark [ARG ...]  time pinfold beside CPython and PyPy
    python3 dev.py slots [ARG ...]      time the benchmark programs with and without debug slots
    python3 dev.py boundary [ARG ...]   time calls from a host, beside CPython and other embedded engines
    python3 dev.py operations [WORD]    time single methods and library functions beside CPython
    python3 dev.py streams [ARG ...]    time bounded streams beside LuaJIT, Numba and Keleusma
    python3 dev.py overshoot [PATTERN]  measure how far each builtin can run past a timeout
    python3 dev.py fuzz [ARG ...]       fuzz for an hour, or for --minutes
    python3 dev.py latency [ARG ...]    time compiling, loading from the cache and starting the command
    python3 dev.py tables [ARG ...]     time program.map beside Numba and CPython, on one thread and on two

The environment is `.venv`, or wherever PINFOLD_VENV says.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = Path(os.environ.get("PINFOLD_VENV") or ROOT / ".venv").resolve()
PYTHON = str(VENV / "bin" / "python")

# For each task: what to install, and the commands that Python then runs. The last takes the task's arguments.
TASKS = {
    "example": (".", ["-m pinfold run examples/primes.py"]),
    "test": (".[dev]", ["-m pytest -n auto --maxprocesses 8"]),
    "lint": (".[dev]", ["-m ruff check .", "-m ruff format --check .", "-m mypy"]),
    "benchmark": (".[programs]", ["benchmarks/run.py"]),
    "operations": (".", ["benchmarks/operations.py"]),
    "slots": (".", ["benchmarks/debug_slots.py"]),
    "boundary": (".[peers]", ["benchmarks/boundary.py"]),
    "streams": (".[peers]", ["benchmarks/streams.py"]),
    "overshoot": (".", ["benchmarks/overshoot.py"]),
    "fuzz": (".[dev]", ["tests/fuzz.py"]),
    "latency": (".[peers]", ["benchmarks/compile_latency.py"]),
    "tables": (".[peers]", ["benchmarks/tables.py"]),
}


def call(*command: str) -> None:
    status = subprocess.call(command, cwd=ROOT)
    if status:
        sys.exit(status)


def set_up(requirement: str) -> None:
    """Install the checkout, unless that has been done since its requirements last changed."""
    stamp = VENV / f"installed{requirement[1:]}"
    wanted = f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text('utf-8')}"
    if stamp.exists() and stamp.read_text("utf-8") == wanted:
        return
    print(f"Setting up {VENV} ...", file=sys.stderr)
    if not (VENV / "bin" / "pip").exists():
        call(sys.executable, "-m", "venv", str(VENV))
    call(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", requirement)
    stamp.write_text(wanted, "utf-8")


def main() -> None:
    if sys.version_info < (3, 15):  # noqa: UP036
        sys.exit(f"pinfold needs Python 3.15 or later, and this is {sys.version.split()[0]}")
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    requirement, (*earlier, last) = TASKS[sys.argv[1]]
    set_up(requirement)
    for command in earlier:
        call(PYTHON, *command.split())
    call(PYTHON, *last.split(), *sys.argv[2:])


if __name__ == "__main__":
    main()
