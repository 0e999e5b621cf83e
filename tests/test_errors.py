"""Frames, their locals, and reports."""

import pickle
import time

import pytest

import pinfold
from pinfold import COLLECTED, UNINIT

pytestmark = pytest.mark.usefixtures("isolation")


def failure(source, **options):
    with pytest.raises(pinfold.ScriptError) as caught:
        pinfold.run(source, name="job.py", **options)
    return caught.value


AVERAGE = """\
def average(values):
    secret = "hunter2"
    result = sum(values) // len(values)
    return result

print("before")
average([])
"""


def test_an_error_has_its_type_message_and_frames(inference):
    error = failure(AVERAGE, inference=inference)
    assert (error.type_name, error.stdout) == ("ZeroDivisionError", "before\n")
    assert error.message.endswith("by zero")
    assert [(frame.function, frame.line) for frame in error.frames] == [("<module>", 7), ("average", 3)]
    assert error.frames[-1].locals == {"values": [], "secret": "hunter2", "result": UNINIT}
    assert str(error) == f"ZeroDivisionError: {error.message} (job.py, line 3)"
    assert "hunter2" not in repr(error)


def test_the_report():
    error = failure(AVERAGE)
    assert error.report().splitlines() == [
        "Traceback (most recent call last):",
        '  File "job.py", line 7, in <module>',
        "    average([])",
        "    ^^^^^^^^^^^",
        '  File "job.py", line 3, in average',
        "    result = sum(values) // len(values)",
        "             ^^^^^^^^^^^^^^^^^^^^^^^^^^",
        "    where:",
        "      sum(values) = 0  # int",
        "      len(values) = 0  # int",
        "    locals:",
        "      values = []  # list",
        "      secret = 'hunter2'  # str",
        "      result = <uninit>",
        f"ZeroDivisionError: {error.message}",
    ]


def test_every_kind_of_local_reads_as_itself(inference):
    literals = "0; 0.0; -0.0; False; True; ''; 'a'; None; (); "
    literals += "-1; -2**62; -2**63; 2**47; 2**62; 2**64 - 1; 2**100; 1e999; b''"
    values = literals.split("; ")
    body = "".join(f"    v{index} = {value}\n" for index, value in enumerate(values))
    names = ", ".join(f"v{index}" for index in range(len(values)))
    error = failure(f"def f():\n{body}    raise ValueError({names})\nf()", inference=inference)
    assert [repr(value) for value in error.frames[-1].locals.values()] == [repr(eval(value)) for value in values]


def test_a_dead_local_reads_as_collected_and_a_live_one_as_itself(inference):
    source = """
def f(count):
    dead = [1] * count
    live = [len(dead)] * 2
    for _ in range(count):
        junk = [0] * 10_000
    return live[count]
f(1000)
"""
    found = failure(source, inference=inference).frames[-1].locals
    assert (found["dead"], found["live"], repr(COLLECTED)) == (COLLECTED, [1000, 1000], "<collected>")


def test_a_failed_assignment_leaves_the_old_value_and_del_leaves_none(inference):
    found = failure("def f(n):\n    x = y = 5\n    del y\n    x = x // n\nf(0)", inference=inference).frames[-1].locals
    assert found == {"n": 0, "x": 5, "y": UNINIT}


def test_cells_generators_comprehensions_and_globals(inference):
    source = """
rate = 2.5
def walk(items):
    n = "own"
    peek = lambda: items
    yield 1
    yield [peek()[n] for n in range(5)]
list(walk([7]))
later = 1
"""
    module, walk = failure(source, inference=inference).frames
    assert (module.locals["rate"], module.locals["later"]) == (2.5, UNINIT)
    assert (walk.locals["items"], walk.locals["n"], walk.locals["n in <listcomp>"]) == ([7], "own", 1)


def test_frames_of_handled_errors_and_of_the_library_are_left_out(inference):
    source = """
import sys
def first(): raise KeyError
def lines():
    yield "a"
    try:
        first()
    except KeyError:
        raise ValueError
sys.stdout.writelines(lines())
"""
    assert [frame.function for frame in failure(source, inference=inference).frames] == ["<module>", "lines"]


def test_a_limit_has_frames_too(inference):
    source = "def spin(label):\n    while True: pass\nspin('here')"
    error = failure(source, limits=pinfold.Limits(fuel=1000), inference=inference)
    assert (error.frames[-1].function, error.frames[-1].line, error.frames[-1].locals) == ("spin", 2, {"label": "here"})


def test_locals_keep_their_sharing_and_cycles():
    found = failure("a = {'k': {1, 2}}\na['me'] = a\nb = [a]\nraise ValueError").frames[0].locals
    assert found["a"]["me"] is found["a"] is found["b"][0] and found["a"]["k"] == {1, 2}


def test_objects_show_their_fields_without_running_their_code():
    source = """
class Point:
    def __init__(self): self.x, self.tags = 1, ["a"]
    def __repr__(self): print("ran"); return "?"
from collections import deque
class Bag(list): pass
queue = deque([2, 3])
queue.appendleft(1)
p, bag, error = Point(), Bag([1]), KeyError("k")
raise ValueError
"""
    error = failure(source)
    assert error.stdout == ""
    shown = ["queue = deque([1, 2, 3])", "p = Point(x=1, tags=['a'])", "bag = Bag([1])", "error = KeyError('k')"]
    assert [line.partition("  #")[0].strip() for line in error.report().splitlines()[-5:-1]] == shown


@pytest.mark.inline
def test_huge_locals_do_not_make_an_error_slow():
    source = """
wide = [0] * 5_000_000
text = "x" * 20_000_000
number = 1 << 10_000_000
table = {n: n for n in range(100_000)}
members = set(table)
shared = deep = []
for _ in range(100_000):
    shared, deep = [shared, shared], (deep,)
def f(depth, own):
    f(depth + 1, [str(depth)] * 5000)
f(0, [])
"""
    program = pinfold.compile(source)
    started = time.thread_time()
    with pytest.raises(pinfold.ScriptError) as caught:
        program.run()
    report = caught.value.report()
    assert time.thread_time() - started - caught.value.usage.seconds < 2 and len(report) < 2000
    assert caught.value.frames[-1].locals["own"] == ["997"] * 5000
    assert caught.value.frames[0].locals["wide"].length == 5_000_000

    report = failure(source.replace("f(0, [])", "raise ValueError")).report()
    assert "wide = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ...] (5,000,000 items)" in report
    assert "(20,000,000 characters)" in report and "<int of 10,000,001 bits>" in report and len(report) < 2000


def test_recursion_is_folded_even_when_it_is_mutual():
    error = failure("def ping(): pong()\ndef pong(): ping()\nping()")
    assert len(error.frames) == 1000
    assert "[996 more calls like these]" in error.report() and len(error.report().splitlines()) < 20


def test_chained_exceptions_are_named():
    source = "try:\n    [][0]\nexcept IndexError as error:\n    raise ValueError('outer'){}"
    assert "^^^^^\nIndexError: list index out of range\n\nWhile that" in failure(source.format("")).report()
    assert "direct cause" in failure(source.format(" from error")).report()
    assert failure(source.format(" from None")).causes == ()
    assert len(failure("e = KeyError()\nraise e from e").causes) == 0


@pytest.mark.parametrize(
    "body, message",
    [
        ("return 'mine'", "mine"),
        ("raise KeyError", "<exception str() failed>"),
        ("while True: pass", "<exception str() failed>"),
        ("return 'x' * 10**10", "<exception str() failed>"),
    ],
)
def test_an_exceptions_own_str_runs_within_limits(body, message):
    error = failure(f"class Odd(Exception):\n    def __str__(self):\n        {body}\nraise Odd", gc_stress=True)
    assert (type(error), error.type_name, error.message) == (pinfold.ScriptError, "Odd", message)
    assert error.frames[0].line == 4


def test_a_scripts_text_cannot_drive_a_terminal():
    error = failure("x = '\\x9b'\nraise ValueError('\\x1b[2J\\r\\ud800\\u202e')  # \x1b[0m")
    assert error.message == "\x1b[2J\r\ud800\u202e"
    assert (error.report() + str(error)).replace("\n", "").isprintable()


def test_exit_is_an_error_with_its_code():
    error = failure("import sys\nsys.exit(7)")
    assert (error.type_name, error.is_exit, error.exit_code) == ("SystemExit", True, 7)


def test_errors_survive_pickling():
    for error in failure(AVERAGE), failure("while True: pass", limits=pinfold.Limits(fuel=5)):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), copy.report(), vars(copy).keys()) == (type(error), error.report(), vars(error).keys())


def test_a_compile_error_points_at_each_problem():
    with pytest.raises(pinfold.CompileError) as caught:
        pinfold.run("print('never')\nif True:\n\tx = '日本' + eval('1')\nimport socket", name="job.py")
    assert [(found.line, found.column) for found in caught.value.diagnostics] == [(3, 13), (4, 8)]
    assert caught.value.report().splitlines()[:3] == [
        "job.py:3:13: error: 'eval' is not offered to scripts [not-offered]",
        "    x = '日本' + eval('1')",
        "                 ^^^^",
    ]


@pytest.mark.parametrize(
    "source",
    [
        "iter([1]).__length_hint__()",
        "import math\nsetattr(math, 'pi', 3)",
    ],
)
def test_an_attribute_that_only_cpython_has_is_refused(source):
    with pytest.raises(pinfold.ScriptError, match="pinfold does not support"):
        pinfold.run(source)


def test_after_a_timeout_large_values_are_abridged_rather_than_waited_for():
    source = """
def made():
    class Made: pass
    return Made
def spin(few, many, name):
    while few and many and name: pass
spin([1, "a"], [made() for _ in range(9000)], "text")
"""
    with pytest.raises(pinfold.LimitExceeded) as caught:
        pinfold.run(source, limits=pinfold.Limits(timeout=0.5))
    few, many, name = caught.value.frames[-1].locals.values()
    assert (few, many.length, name) == ([1, "a"], 9000, "text")


def test_a_key_that_a_script_has_made_unhashable_is_still_reported():
    with pytest.raises(pinfold.ScriptError, match="ZeroDivisionError") as failure:
        pinfold.run("from decimal import Decimal\nkey = Decimal(1); table = {key: 2}; key._exponent = 'N'; 1 / 0")
    assert list(failure.value.globals["table"].values()) == [2]
