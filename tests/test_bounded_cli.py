"""Bounded code and modules on the command line, and the examples."""

import json
import re
import runpy
from pathlib import Path

import pytest

import pinfold
from pinfold import cli

ROOT = Path(__file__).parent.parent

FILTERS = """\
from collections.abc import Generator
from typing import Annotated
from pinfold import MaxLen, bounded

@bounded
def total(prices: Annotated[list[float], MaxLen(500)]) -> float:
    return sum(prices)

@bounded
def smooth(sample: float) -> Generator[float, float, None]:
    level = 0.0
    while True:
        level += 0.1 * (sample - level)
        sample = yield level
"""

SQUARES = """\
import sys
from pinfold import bounded

@bounded
def square(n: int) -> int:
    total = 0
    for _ in range(min(n, 200)):
        total += n
    return total

for word in sys.argv[1:]:
    print(square(int(word)))
"""

HOSTED = """\
from pinfold import bounded

def twice(x):
    return 2 * x

@bounded
def price(n: int) -> float:
    rate = fx(n)
    return twice(rate) * MARGIN
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    for name, source in {"filters": FILTERS, "squares": SQUARES, "hosted": HOSTED}.items():
        Path(f"{name}.py").write_text(source, "utf-8")

    def run(line):
        status = cli.main(line.split())
        return status, *capfd.readouterr()

    return run


def test_check_gives_the_table_that_the_manual_shows(command):
    status, output, _ = command("check filters.py")
    assert status == 0 and "smooth (a step)" in output
    assert output in (ROOT / "docs" / "diagnostics.md").read_text("utf-8")


def test_check_gives_the_bounds_as_json_at_the_widths_asked_for(command):
    program = pinfold.compile(FILTERS, target=pinfold.Target(16, 32))
    assert json.loads(command("check filters.py --json --word-bits 16 --float-bits 32")[1])["bounds"] == [
        {"function": name, "file": "filters.py", "line": line, "is_stream": is_stream, **program.bounds(name)._asdict()}
        for name, line, is_stream in [("total", 6, False), ("smooth", 10, True)]
    ]
    status, output, _ = command("check filters.py --float-bits none")
    assert status == 2 and "no floats" in output


def test_a_module_runs_at_its_own_widths(command):
    assert command("build squares.py -o narrow.pfm --word-bits 16 --float-bits none") == (0, "", "")
    assert command("run narrow.pfm 181") == (0, "32761\n", "")
    status, _, errors = command("run narrow.pfm 182")
    assert status == 1 and 'File "squares.py", line 8' in errors and "OverflowError" in errors
    assert "16-bit words and no floats" in command("check narrow.pfm")[1]
    assert "total: int" in command("explain narrow.pfm")[1]
    assert command("build narrow.pfm -o copy.pfm")[0] == 0
    assert Path("copy.pfm").read_bytes() == Path("narrow.pfm").read_bytes()

    Path("in.csv").write_text("n\n3\n182\n")
    assert command("map narrow.pfm:square in.csv -o out.csv --on-error null")[0] == 0
    assert Path("out.csv").read_text().split()[1:] == ["3,9", "182,"]


@pytest.mark.parametrize(
    "line", ["run bad.pfm", "explain bad.pfm", "build bad.pfm -o x", "map bad.pfm:f a.csv -o b.csv"]
)
def test_a_damaged_module_is_one_line(command, line):
    Path("bad.pfm").write_bytes(b"PFM")
    assert command(line) == (2, "", "pinfold: cannot load bad.pfm: it is truncated\n")


def test_a_build_that_fails_harms_no_file(command):
    Path("link.py").symlink_to("squares.py")
    Path("old.pfm").write_text("old")
    for out in ("squares.py", "link.py", "missing/new.pfm", "."):
        status, _, errors = command(f"build squares.py -o {out} --word-bits 16 --float-bits none")
        assert status == 2 and errors.startswith(f"pinfold: cannot write {out}: ")
    status, _, errors = command("build squares.py -o old.pfm --word-bits 8")
    assert status == 2 and "[too-wide]" in errors
    assert (Path("squares.py").read_text(), Path("old.pfm").read_text()) == (SQUARES, "old")


def test_the_host_option_declares_costs_and_types(command):
    def fuel(host):
        return json.loads(command(f"check hosted.pfm --json --host {host},MARGIN:float")[1])["bounds"][0]["fuel"]

    assert command("build hosted.py -o hosted.pfm --host fx:200:float,MARGIN:float")[0] == 0
    assert fuel("fx:250:float") == fuel("fx:200:float") + 50
    status, output, _ = command("check hosted.pfm")
    assert status == 2 and "[undeclared-cost]" in output and "--host fx:200" in output
    status, _, errors = command("run hosted.pfm")
    assert status == 2 and "needs a host to provide fx, MARGIN" in errors
    with pytest.raises(SystemExit, match="2"):
        command("check hosted.py --host fx:-1")


def test_explain_shows_the_proof_and_not_the_wrapper(command):
    line = "explain hosted.py --host fx:200:float,MARGIN:float"
    notes = re.findall(r"# (.*)", command(line)[1])
    assert notes[-4:-1] == ["in bounded code, x: float", "(n: int) -> float", "rate: float"]
    assert re.fullmatch(r"at most 2\d\d fuel, 0 arena bytes", notes[-1])
    assert all("bounded.price" in command(f"{line} {form}")[1] for form in ("--ir", "--llvm"))


def test_a_bound_above_a_limit_stops_the_script_from_starting(command):
    status, output, errors = command("run --fuel 100 squares.py 1")
    assert (status, output) == (2, "")
    assert errors.startswith("squares.py:5:1: error: 'square' may need") and "[over-limit]" in errors


def example(name, capsys):
    runpy.run_path(ROOT / "examples" / name, run_name="__main__")
    return capsys.readouterr().out


def test_the_audio_filter_is_swapped_while_it_plays(capsys):
    output = example("audio_filter.py", capsys)
    levels = [tuple(map(float, pair)) for pair in re.findall(r"hum (\S+) +whistle (\S+)", output)]
    hums, whistles = zip(*levels, strict=True)
    assert levels[1] == levels[2] and "a while loop has no limit" in output
    assert hums[2] > 0.45 > hums[3] > hums[4] > hums[-1]
    assert whistles[2] < 0.05 < whistles[3] < whistles[4] < 0.45 < whistles[-1]


def test_the_controller_holds_its_oven_at_180_degrees(capsys):
    rows = re.findall(r"(\S+) degrees +(\w+) +power +(\S+)%", example("controller.py", capsys))
    assert rows[0] == ("20.0", "heating", "100.0")
    assert [power for _, mode, power in rows if mode == "fault"] == ["0.0"]
    assert (float(rows[-1][0]), rows[-1][1]) == (pytest.approx(180, abs=0.5), "holding")
