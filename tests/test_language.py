"""Each script under `language/` must do on pinfold what it does on this CPython, at the same fuel in every mode.

A script that should be refused instead says so on each line at fault, as `# error: <the message, or part of it>`.
"""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import pinfold

FOLDER = Path(__file__).parent / "language"
LIMITS = pinfold.Limits(timeout=120)
MODES = [("off", False), ("on", False), ("checked", False), ("off", True), ("on", True)]


def expected_refusals(source):
    marks = (re.search(r"# error: (.*)", line) for line in source.split("\n"))
    return {number: mark[1] for number, mark in enumerate(marks, 1) if mark}


def cpython_output(path):
    command = [sys.executable, "-I", "-X", "utf8", "-W", "ignore", path]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    assert done.returncode == 0, f"the script fails on CPython:\n{done.stderr.decode()}"
    return done.stdout.decode()


def check_refusals(source, name, expected):
    with pytest.raises(pinfold.CompileError) as refusal:
        pinfold.compile(source, name)
    diagnostics = refusal.value.diagnostics
    assert {found.line for found in diagnostics} == set(expected), refusal.value.report()
    for line, message in expected.items():
        assert any(message in found.message for found in diagnostics if found.line == line), refusal.value.report()


@pytest.mark.parametrize("path", sorted(FOLDER.rglob("*.py")), ids=lambda path: path.relative_to(FOLDER).as_posix())
def test_script(path):
    source = path.read_text("utf-8")
    if refusals := expected_refusals(source):
        check_refusals(source, path.name, refusals)
        return
    expected = cpython_output(path)
    assert expected, "a language test must print something"
    fuel = {}
    for inference, stressed in MODES:
        mode = f"inference {inference}{', GC stress' * stressed}"
        try:
            result = pinfold.run(source, name=path.name, inference=inference, gc_stress=stressed, limits=LIMITS)
        except (pinfold.CompileError, pinfold.ScriptError) as error:
            raise AssertionError(f"with {mode}:\n{error.report()}") from None
        assert result.stdout.split("\n") == expected.split("\n"), f"with {mode}"
        fuel[mode] = result.usage.fuel
    assert len(set(fuel.values())) == 1, fuel
