"""`pinfold explain`."""

import re
from pathlib import Path

import pytest
from test_reports import BOUNDED

from pinfold import cli
from pinfold.debug.explaining.listing import DYNAMIC_CALLS
from pinfold.host.engine import engine

# In each, the loop on the last line is dynamic because of the line that is marked.
CAUSES = {
    "a local": "x = 0\nfor i in range(9):\n    if i: x = 'a'  # here\n    x * 2",
    "a list's items": "xs = [1]\nxs.append(2**70)\nxs.append('a')  # here\nxs.append(3)\nfor x in xs: x * 2",
    "a field": "class C:\n    def __init__(s): s.v = 1\nc = C()\nc.v = 'a'  # here\nwhile c: c.v * 2",
    "a global": "g = 1\ndef f():\n    global g\n    g = 'a'  # here\nf()\nwhile g: g * 2",
    "a result": "def f(n):\n    if n: return 1\n    return 'a'  # here\nfor i in range(9): f(i) * 2",
    "the library": "import json\ndef f(): return json.loads('1')  # here\nx = f()\nwhile x: x * 2",
    "an escape": "import json\nxs = [1]\ntable = json.loads('{}')\ntable['k'] = xs  # here\nfor x in xs: x * 2",
    "a class": "class C:  # here\n    def __getattr__(s, name): return 1\nc = C()\nwhile c: c.v",
    "an iterable": "import json\nrows = json.loads('[]')  # here\nfor i in range(9): [0 for _ in rows]",
    "an export": "def f(xs):  # here\n    for x in [1]: xs * 2",
}


@pytest.fixture
def explain(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(source, *options):
        Path("job.py").write_text(source, "utf-8")
        assert cli.main(["explain", *options, "job.py"]) == 0
        return capsys.readouterr().out

    return run


def test_the_manual_shows_real_output(explain):
    manual = (Path(__file__).parent.parent / "docs" / "explain.md").read_text("utf-8")
    shown = re.search(r"```text\n(.*?)```", manual, re.DOTALL)[1]
    assert explain("\n".join(re.findall(r"(?m)^ {0,3}\d+(?: {4}(.*?)(?: +#.*)?)?$", shown))) == shown


@pytest.mark.parametrize("cause", CAUSES)
def test_a_dynamic_operation_is_traced_to_its_cause(explain, cause):
    lines = CAUSES[cause].split("\n")
    blamed = re.findall(r"because of line (\d+)", explain(CAUSES[cause]))
    assert blamed and lines[int(blamed[-1]) - 1].endswith("# here")


def test_typed_code_has_no_dynamic_operations(explain):
    output = explain("def mean(xs):\n    return sum(x * x for x in xs) / len(xs)\nmean([1])\ndef _spare(): pass")
    assert "(xs: list[int]) -> float" in output and "never called" in output and "No dynamic operations" in output


def test_the_ir_and_the_assembly(explain):
    assert "def __main__.f" in explain("def f(): pass\nf()", "--ir")
    assert re.search(r'define .* @"__main__\.f', explain("def f(): pass\nf()", "--llvm"))


def test_every_dynamic_call_is_one_of_the_runtimes():
    assert {symbol for row in DYNAMIC_CALLS.values() for symbol in row} <= engine().image.interface.functions.keys()


def test_bounded_code_shows_its_own_types(explain):
    output = explain(BOUNDED)
    assert "# share: float" in output and "__slots__" not in output
    assert "No dynamic operations" in output and "_pinfold" not in output and "never called" not in output
