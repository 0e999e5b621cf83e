"""What a report knows beyond a traceback: the failing expression's parts, and the frames of inlined code and causes."""

import array
import datetime
import re
from decimal import Decimal
from pathlib import Path

import failing_programs
import pytest
from test_errors import failure

import pinfold
from pinfold import COLLECTED

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("seed", range(12))
def test_frames_and_locals_are_those_of_cpythons_traceback(seed):
    assert failing_programs.disagreement(seed) is None


def test_the_readme_shows_a_real_report():
    with pytest.raises(pinfold.ScriptError) as caught:
        pinfold.run((ROOT / "examples" / "window.py").read_text("utf-8"), name="examples/window.py")
    assert f"```text\n{caught.value.report()}\n```" in (ROOT / "README.md").read_text("utf-8")


PARTS = {
    "xs[n + 2]": {"xs": [1, 2], "n + 2": 2},
    "table[word + '!']": {"table": {"a": 0.0}, "word + '!'": "!"},
    "xs[1] / table['a']": {"xs[1]": 2, "table['a']": 0.0},
    "(n == 1) + (word or None)": {"n == 1": False, "word or None": None},
    "int(word * 2)": {"word * 2": ""},
    "xs[:1].index(n - 1)": {"xs[:1]": [1], "n - 1": -1},
    "table.get(word).strip()": {"table.get(word)": None},
    "first, second = xs + xs": {"xs + xs": [1, 2, 1, 2]},
    "for x in len(xs): pass": {"len(xs)": 2},
    "xs[0] %= LIMIT": {"xs[0]": 1, "LIMIT": 0},
    "assert sum(xs) < n + 1": {"sum(xs)": 3, "n + 1": 1},
    "yield 2**70 * xs[0] // (yield)": {"2**70 * xs[0]": 2**70, "yield": 0},
}


@pytest.mark.parametrize("stressed", [False, True])
def test_the_failing_expressions_parts_are_labelled_with_their_text(inference, stressed):
    functions = (f"def f{index}(xs, n, word, table):\n    {line}\n" for index, line in enumerate(PARTS))
    source = f"LIMIT = 0\n{''.join(functions)}def go(which):\n"
    for index in range(len(PARTS)):
        source += f"    if which == {index}: steps = f{index}([1, 2], 0, '', {{'a': 0.0}})\n"
    program = pinfold.compile(source + "    next(steps)\n    steps.send(0)", exports=["go"], inference=inference)
    with program.start(gc_stress=stressed) as box:
        for index, (line, expected) in enumerate(PARTS.items()):
            with pytest.raises(pinfold.ScriptError) as caught:
                box.function("go")(index)
            parts = caught.value.frames[-1].parts
            assert repr({text: parts.get(text, "missing") for text in expected}) == repr(expected), line


def test_the_numbers_inside_a_part_are_shown_too():
    error = failure("def f(xs):\n    return 1 / (xs[0] - len(xs))\nf([1])")
    assert error.frames[-1].parts == {"xs[0] - len(xs)": 0, "xs[0]": 1, "len(xs)": 1}


def test_a_part_outlives_the_collections_on_the_errors_way_out(inference):
    source = "def f(n):\n try:\n  return ([n] * 3)[n + 5]\n finally:\n  junk = [[7] * 3 for _ in 'ab']\nf(1)"
    frame = failure(source, inference=inference, gc_stress=True).frames[-1]
    assert (frame.line, frame.parts["[n] * 3"], frame.locals["junk"]) == (3, [1, 1, 1], [[7] * 3] * 2)


def test_a_reused_block_never_shows_under_a_dead_name(inference):
    source = """
def f(count):
    dead = [1] * 3
    size = len(dead)
    kept = [[2] * size for _ in range(count)]
    return kept[count]
f(200_000)
"""
    assert failure(source, inference=inference).frames[-1].locals["dead"] is COLLECTED


def test_a_handler_does_not_keep_what_its_frame_has_dropped(inference):
    source = """
def f():
    big = [0] * 5_000_000
    try:
        big[1] // big[0]
    except ZeroDivisionError:
        big = None
        return len([1] * 5_000_000)
f()
"""
    assert pinfold.run(source, inference=inference, limits=pinfold.Limits(memory="64MiB")).value == 5_000_000


def test_many_errors_inside_a_handler_leave_its_own_frames_alone():
    source = """
def fail(): raise KeyError
try:
    fail()
except KeyError:
    for _ in range(20_000):
        try: fail()
        except KeyError: pass
    raise
"""
    assert [(frame.function, frame.line) for frame in failure(source).frames] == [("<module>", 4), ("fail", 2)]


def test_a_comprehension_that_failed_earlier_leaves_no_local():
    source = "def f():\n    try: [1 / x for x in [0]]\n    except ZeroDivisionError: pass\n    raise KeyError\nf()"
    assert failure(source).frames[-1].locals == {}


def test_a_timeout_shows_where_the_script_was():
    source = "def spin(n):\n    while n:\n        n = n % 7 + 1\nspin(1)"
    error = failure(source, limits=pinfold.Limits(timeout=0.02))
    assert re.search(r"line 2, in spin\n    while n:\n    \^{8}\n    locals:\n      n = \d  # int", error.report())


def test_an_expression_over_many_lines_is_shown_by_its_ends():
    report = failure("max(\n" + "    1,\n" * 9 + "    'a')").report()
    assert "    max(\n    ^^^^\n        1,\n        ^^\n" in report and "... 7 more lines\n        'a')" in report


def test_the_librarys_values_and_the_hosts_buffers_read_as_themselves():
    moment = datetime.datetime(2024, 2, 29, 1, 2, 3, 4, datetime.timezone(datetime.timedelta(hours=1), "CET"))
    values = [Decimal("-1.50"), Decimal("Inf"), 2j, moment, moment.date(), moment.timetz(), moment - moment]
    box = pinfold.compile("RATE = 2\ndef f(values, view): raise ValueError").start()
    with pytest.raises(pinfold.ScriptError) as caught:
        box.function("f")(values, memoryview(array.array("h", [1, -2, 3]))[::-1])
    found = caught.value.frames[-1].locals
    assert (repr(found["values"]), repr(found["view"])) == (repr(values), "view([3, -2, 1])")
    assert caught.value.globals["RATE"] == 2


def test_notes_follow_the_message():
    assert failure("e = KeyError(1)\ne.add_note('row 7')\nraise e").report().endswith("KeyError: 1\nrow 7")


def test_breakpoint_does_nothing_in_an_embedded_instance(inference):
    assert pinfold.run("def f(n):\n    breakpoint()\n    return n\nf(4)", inference=inference).value == 4


def test_a_script_compiled_without_slots_gives_the_same_results(monkeypatch):
    monkeypatch.setenv("PINFOLD_DEBUG_SLOTS", "off")
    source = "def each(xs):\n for x in xs: yield [x]\ndef f(n):\n xs = [*each([n])]\n print(xs)\n xs[n]\nf(3)"
    error = failure(source, gc_stress=True)
    assert (error.stdout, error.frames[-1].line, error.frames[-1].locals) == ("[[3]]\n", 6, {})


def test_an_exception_group_lists_its_members():
    report = failure("raise ExceptionGroup('two', [KeyError(1), ValueError('x')])").report()
    assert report.endswith("two (2 sub-exceptions)\n  + KeyError(1)\n  + ValueError('x')")


BOUNDED = """
from typing import Annotated, NamedTuple
from pinfold import Byte, MaxLen, bounded
class Point(NamedTuple):
    x: int
def pick(values, start):
    return values[start + 2]
@bounded
def total(prices: Annotated[list[int], MaxLen(5)], n: int, at: Point, flag: Byte) -> float:
    share = prices[0] / (n - 3.0)
    return share + pick(prices, n)
total([1, 2, 3], int(input()), Point(0), Byte(7))
"""


def test_bounded_code_has_frames_locals_and_parts(tmp_path):
    assert failure(BOUNDED, stdin="3").frames[-1].parts == {"prices[0]": 1, "n - 3.0": 0.0}
    error = failure(BOUNDED, stdin="1")
    assert [(frame.function, frame.line) for frame in error.frames] == [("<module>", 12), ("total", 11), ("pick", 7)]
    assert error.frames[-1].parts == {"values": [1, 2, 3], "start + 2": 3} and not error.frames[1].parts
    error.dump(tmp_path / "crash")
    assert pinfold.load_dump(tmp_path / "crash").report() == error.report()
    assert "at = Point(x=0)  # Point\n      flag = Byte(7)  # Byte\n      share = -0.5" in error.report()
