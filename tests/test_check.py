"""`pinfold check`."""

import ast
import json
import re
from pathlib import Path

import pytest

import pinfold
from pinfold import cli

ROOT = Path(__file__).parent.parent
MANUAL = (ROOT / "docs" / "diagnostics.md").read_text("utf-8")

MANY_PROBLEMS = """\
import socket, math
async def fetch(url):
    await prnt(url)
class Odd(*[int], metaclass=type): pass
def mean(total):
    try: unicode
    except NameError: pass
    return "é", totl + math.sqr(2) + eval("1") + json.dumps(true) + fx(1)
"""


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(source, *arguments):
        Path("job.py").write_text(source, "utf-8")
        return cli.main(["check", "job.py", *arguments]), capsys.readouterr().out

    return run


def test_all_problems_come_in_one_run_each_with_its_span(check):
    status, output = check(MANY_PROBLEMS, "--json")
    lines, found = MANY_PROBLEMS.split("\n"), json.loads(output)["diagnostics"]
    spans = [lines[each["line"] - 1][each["column"] - 1 : each["end_column"] - 1] for each in found]
    assert status == 2
    assert [(span, each["code"]) for span, each in zip(spans, found, strict=True) if each["line"] != 2] == [
        ("socket", "module"),
        ("await prnt(url)", "unsupported"),
        ("prnt", "undefined-name"),
        ("*[int]", "not-offered"),
        ("metaclass=type", "not-offered"),
        ("totl", "undefined-name"),
        ("math.sqr", "unsupported"),
        ("eval", "not-offered"),
        ("json", "undefined-name"),
        ("true", "undefined-name"),
        ("fx", "undefined-name"),
    ]
    hints = {span: each["hint"] for span, each in zip(spans, found, strict=True)}
    assert [hints[name] for name in ("prnt", "totl", "json", "true")] == [
        "did you mean 'print'?",
        "did you mean 'total'?",
        "add 'import json'",
        "did you mean 'True'?",
    ]


def test_the_hosts_names_are_defined(check):
    assert check("print(fx(RATE))", "--host", "fx,RATE") == (0, "job.py: no problems\n")


def test_an_undefined_name_does_not_stop_a_script_from_starting():
    assert pinfold.run("def unused(): return missing\n1").value == 1


def test_an_unreadable_file_is_one_more_problem(check):
    status, output = check("x = (", "missing.py", "--json")
    assert (status, [each["code"] for each in json.loads(output)["diagnostics"]]) == (2, ["syntax", "unreadable"])


def test_the_manual_shows_real_output(check):
    source = "def mean(xs):\n    total = sum(xs)\n    return totl / len(xs)\n"
    assert check(source)[1] in MANUAL
    assert (
        json.loads(check(source, "--json")[1])["diagnostics"]
        == json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1])["diagnostics"]
    )


def test_the_manual_lists_every_code():
    places = {"refuse": 1, "_note": 0, "Diagnostic": 0}
    codes = set()
    for path in (ROOT / "src" / "pinfold").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())) if path.parent.name not in ("runtime", "library") else ():
            match node:
                case ast.Call(ast.Attribute(attr=name) | ast.Name(name), [_, _, _, *_] as arguments) if name in places:
                    if isinstance(code := arguments[places[name]], ast.Constant) and " " not in code.value:
                        codes.add(code.value)
    assert len(codes) > 10
    assert codes <= set(re.findall(r"^\| `([a-z-]+)` \|", MANUAL, re.MULTILINE))
