"""Each kind of refusal names its line and the calls that reach it, and suggests a rewrite that does pass."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

import pinfold
from pinfold import HostFunction, Target
from pinfold.bounds import refusals

PRELUDE = """\
from collections.abc import Generator
from typing import Annotated
from pinfold import MaxLen, bounded
"""
HOST = {"free": lambda n: n, "priced": HostFunction(lambda n: n, fuel=10)}
TARGET = Target(word_bits=16)


class Case(NamedTuple):
    """A helper's body, whose line at fault ends in `#`. Replacing `old` with `new` is what the hint says to do."""

    code: str
    body: str
    hint: str
    old: str
    new: str


CASES = {
    "halving": Case(
        "unbounded-loop",
        "while n > 1: #\n n //= 2\nreturn n",
        "range(",
        "while n > 1:",
        "for _ in range(16):\n  if n <= 1: break",
    ),
    "counting": Case(
        "unbounded-loop", "for i in range(n): #\n pass\nreturn n", "min(", "range(n)", "range(min(n, 64))"
    ),
    "recursion": Case(
        "recursion",
        "return n and recursion(n - 1, xs) #",
        "`for` loop",
        "return n and recursion(n - 1, xs)",
        "for _ in range(9): n -= 1\n return n",
    ),
    "repetition": Case("unbounded-size", "return len([0] * n) #", "min(", "* n", "* min(n, 8)"),
    "parameter": Case(
        "bounded-mutation", "xs[0] = n #\nreturn xs[0]", "xs = list(xs)", "xs[0] = n", "xs = list(xs); xs[0] = n"
    ),
    "mixing": Case("bounded-type", "return n + 'x' #", "convert", "'x'", "len('x')"),
    "constant": Case("too-wide", "return n + 32768 #", "smaller number", "32768", "32767"),
    "cost": Case("undeclared-cost", "free(n) #\nreturn n", "HostFunction(free, fuel=", "free", "priced"),
    "mapping": Case("bounded-unsupported", "d = {1: n} #\nreturn d[1]", "use a struct", "{1: n}", "(0, n)"),
}

STREAMS = """
@bounded
def silent(n: int) -> Generator[int, int]:
    while True: #
        if n: n = yield n
@bounded
def hoarding(n: int) -> Generator[str, int]:
    last = ""
    while True: #
        n = yield last
        last = str(n)
"""


def script_of(name, body):
    indented = body.replace("\n", "\n ")
    return (
        f"def {name}(n, xs):\n {indented}\n"
        f"def via_{name}(n, xs): return {name}(n, xs)\n"
        f"@bounded\ndef from_{name}(n: int, xs: Annotated[list[int], MaxLen(4)]): return via_{name}(n, xs)\n"
    )


SOURCE = PRELUDE + STREAMS + "".join(script_of(name, case.body) for name, case in CASES.items())
LINES = SOURCE.split("\n")


def line_of(start):
    return next(number for number, line in enumerate(LINES, 1) if line.startswith(start))


@pytest.fixture(scope="module")
def refused():
    with pytest.raises(pinfold.BoundsError) as refusal:
        pinfold.compile(SOURCE, host=HOST, target=TARGET)
    return {re.search(r"\(in (\w+)", found.message)[1]: found for found in refusal.value.diagnostics}


@pytest.mark.parametrize("name", CASES)
def test_a_refusal_has_its_line_its_chain_and_a_hint(refused, name):
    found, outer, inner = refused[f"from_{name}"], line_of(f"def from_{name}("), line_of(f"def via_{name}(")
    assert (found.code, found.line) == (CASES[name].code, line_of(f"def {name}(") + 1)
    assert found.message.endswith(
        f"(in from_{name} -> via_{name}, called at line {outer} -> {name}, called at line {inner})"
    )
    assert CASES[name].hint in found.hint


@pytest.mark.parametrize(
    ("name", "code", "hint"), [("silent", "never-yields", "yield"), ("hoarding", "unbounded-size", "MaxLen")]
)
def test_a_stream_is_refused_at_its_loop(refused, name, code, hint):
    found = refused[name]
    assert (found.code, LINES[found.line - 1]) == (code, "    while True: #")
    assert hint in found.hint


def test_each_rewrite_passes():
    streams = STREAMS.replace("if n: n", "n").replace('last = ""', 'last: Annotated[str, MaxLen(6)] = ""')
    rewritten = (script_of(name, case.body).replace(case.old, case.new, 1) for name, case in CASES.items())
    program = pinfold.compile(PRELUDE + streams + "".join(rewritten), host=HOST, target=TARGET, exports=())
    assert all(program.bounds(f"from_{name}").fuel for name in CASES)


def test_every_code_is_tested_and_in_the_manual(refused):
    codes = {code for name, code in vars(refusals).items() if name.isupper() and isinstance(code, str)}
    manual = (Path(__file__).parent.parent / "docs" / "diagnostics.md").read_text("utf-8")
    assert codes == {found.code for found in refused.values()}
    assert all(f"| `{code}` |" in manual for code in codes)
