"""The debugger: through a pipe, on a dump, and on a terminal."""

import io
import os
import sys
from pathlib import Path

import pexpect
import pytest
from test_reports import BOUNDED

from pinfold import cli

SAMPLE_DUMP = str(Path(__file__).parent / "dumps" / "version_1.json")

AVERAGE = """\
def average(values):
    total = sum(values)
    return total / (len(values) - 2)
def main(count):
    print("result", average([4] * count))
main(int(input()))
"""

PAUSING = """\
def walk(items):
    for item in sorted(items, key=lambda item: breakpoint() or -item):
        yield item
def main():
    seen = []
    def note(item):
        seen.append(item)
        breakpoint()
    for item in walk([5]):
        note(item)
    print("done", seen)
main()
"""


@pytest.fixture
def debug(tmp_path, monkeypatch, capfd):
    """Runs the command with these lines on its input. Gives its status, and the lines of its output."""
    monkeypatch.chdir(tmp_path)

    def run(arguments, *lines, source=None):
        if source:
            Path("job.py").write_text(source, "utf-8")
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
        status = cli.main(arguments)
        output, errors = capfd.readouterr()
        assert "internal error" not in errors, errors
        return status, output.splitlines()

    return run


@pytest.fixture
def answers(debug):
    """What the debugger says after a script has failed."""

    def run(source, *lines):
        return debug(["run", "--debug", "always", "job.py"], *lines, source=source)[1][1:]

    return run


def test_moving_about_and_looking(answers):
    commands = "bt", "up", "locals", "", "down", "down", "frame 0", "frame 3", "list 4 5", "f 2", "args", "type total"
    assert answers(AVERAGE, "2", *commands) == [
        "  #0 job.py:6 in <module>",
        "      main(int(input()))",
        "  #1 job.py:5 in main",
        '      print("result", average([4] * count))',
        "> #2 job.py:3 in average",
        "      return total / (len(values) - 2)",
        "> #1 job.py:5 in main",
        '    print("result", average([4] * count))',
        "                    ^^^^^^^^^^^^^^^^^^^^",
        *["count = 2  # int"] * 2,
        *(failing := ["> #2 job.py:3 in average", "    return total / (len(values) - 2)", f"{'^' * 25:>36}"]),
        *(parts := ["    where:", "      total = 8  # int", "      len(values) - 2 = 0  # int"]),
        "      len(values) = 2  # int",
        "*** this is the innermost frame",
        "> #0 job.py:6 in <module>",
        "    main(int(input()))",
        "    ^^^^^^^^^^^^^^^^^^",
        "*** there is no frame 3; they run from 0 to 2",
        "   4    def main(count):",
        '   5        print("result", average([4] * count))',
        *failing,
        *parts,
        "      len(values) = 2  # int",
        "values = [4, 4]  # list",
        "int",
    ]


OBJECTS = """\
import math
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from enum import Enum
Pair = namedtuple("Pair", "left right")
class Size(Enum):
    LARGE = 2
class Node:
    count = 0
    def __init__(self, label):
        self.label, self.next = label, self
        Node.count += 1
    def shout(self): return self.label.upper() + list
class Tag(str): pass
list = "!"
def f(node, pair, tags, tables, error, big):
    inner = lambda: node
    raise ValueError
f(Node("a"), Pair(1, Size.LARGE), {Tag("x")}, (Counter("aab"), OrderedDict(b=1, a=2), defaultdict(int), deque([1])),
  KeyError("k"), [*range(200_000)])
"""

EXPRESSIONS = {
    "p node": "Node(label='a', next=...)",
    "p node.next.shout(), Node.count, node.next is node": "('A!', 1, True)",
    "p pair._replace(left=math.floor(2.5)), pair.right is Size.LARGE": "(Pair(left=2, right=<Size.LARGE: 2>), True)",
    "p [type(tag) is Tag for tag in tags], isinstance(error, KeyError)": "([True], True)",
    "p tables[0].most_common(1), tables[1].popitem(), tables[2][0], tables[3].pop()": "([('a', 2)], ('a', 2), 0, 1)",
    "len(big), big[2], big[3:0:-1]": "(200000, 2, [3, 2, 1])",
    "type node": "Node",
    "p '\\x1b[2J[red]', print('\\x1b[2J', end='')": "\\x1b[2J\n('\\x1b[2J[red]', None)",
    "p sum(big)": "*** this list was too large to copy, so only its length and its start are known",
    "p inner()": "*** <function f.<locals>.<lambda>> was not copied in full, so the debugger cannot use it",
    "p 1 / 0": "*** ZeroDivisionError: division by zero",
    "p missing": "*** NameError: name 'missing' is not defined",
    "p (": "*** SyntaxError: '(' was never closed",
    "p open('job.py')": "*** 'open' is not offered to scripts",
    "p [0] * 10**9": "*** the expression needed more than its memory limit of 512 MiB",
    "p any(x for x in iter(int, 1))": "*** the expression ran past its timeout of 2 s",
    "!node = 1": "*** that is not one expression; the debugger cannot change the script's state",
    "hlep": "*** unknown command 'hlep'; did you mean help?",
    "up x": "*** usage: up [COUNT]",
    "continue": "*** the script has ended, so it cannot continue",
}


def test_expressions_and_mistakes_each_give_one_answer(answers):
    assert answers(OBJECTS, *EXPRESSIONS) == "\n".join(EXPRESSIONS.values()).split("\n")


def test_restart_runs_on_the_same_input(debug):
    status, output = debug(["run", "--debug", "always", "job.py"], "2", "restart", "p values", source=AVERAGE)
    assert (status, output[-1]) == (1, "[4, 4]")


def test_a_breakpoint_sees_every_live_frame_and_can_continue(debug, inference):
    commands = "bt", "p item", "up", "p items", "c", "p seen, item", "up", "p item", "c"
    arguments = ["run", "--debug", "always", "--inference", inference, "job.py"]
    status, output = debug(arguments, *commands, source=PAUSING)
    assert [line for line in output if not line.startswith("    ")] == [
        *["At a breakpoint.", "> #3 job.py:2 in <lambda>"],
        *["  #0 job.py:12 in <module>", "  #1 job.py:9 in main", "  #2 job.py:2 in walk", "> #3 job.py:2 in <lambda>"],
        *["5", "> #2 job.py:2 in walk", "[5]"],
        *["At a breakpoint.", "> #2 job.py:8 in note", "([5], 5)", "> #1 job.py:10 in main", "5", "done [5]"],
    ]
    assert status == 0


def test_quitting_at_a_breakpoint_ends_the_script(debug):
    status, output = debug(["run", "--debug", "always", "job.py"], "quit", source=PAUSING)
    assert status == 1 and "done [5]" not in output


def test_without_a_terminal_there_is_no_debugger(debug):
    assert debug(["run", "job.py"], "bt", source=PAUSING) == (0, ["done [5]"])


def test_a_dump_opens_without_its_script(debug):
    assert debug(["run", "--dump", "crash", "job.py"], "2", source=AVERAGE) == (1, [])
    Path("job.py").unlink()
    status, output = debug(["debug", "crash"], "restart", "p average(values + [1])", "list 3 3")
    assert status == 0 and output[-3].startswith("*** a dump lacks the script's input")
    assert output[-2:] == ["9.0", "   3 ->     return total / (len(values) - 2)"]


def test_the_frames_of_a_cause(debug):
    assert debug(["debug", SAMPLE_DUMP], "exceptions 0", "p self, Item('tea', 3).cost()")[1][-1] == (
        "(Item(name='jam', count=1), Decimal('4.50'))"
    )


@pytest.mark.parametrize("arguments", ["debug job.py", "debug missing", "run --dump job.py job.py"])
def test_a_wrong_file_is_refused(debug, arguments):
    assert debug(arguments.split(), source=AVERAGE) == (2, []) and Path("job.py").read_text() == AVERAGE


def on_a_terminal(folder, command, **variables):
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    command = f"exec {sys.executable} -m pinfold {command}"
    return pexpect.spawn("sh", ["-c", command], cwd=folder, env=environment, encoding="utf-8", timeout=60)


def type_in(terminal, keys, answer):
    terminal.expect_exact("\x1b[?2004h")  # The line editor has started to read.
    terminal.send(keys)
    terminal.expect_exact(answer)


def test_a_whole_session_on_a_terminal(tmp_path):
    (script := tmp_path / "job.py").write_text(AVERAGE)
    terminal = on_a_terminal(tmp_path, "run job.py")
    terminal.sendline("2")
    terminal.expect(r"\x1b\[1;31mZeroDivisionError")
    type_in(terminal, "p tot\t", "al")
    terminal.send(" * 111\r")
    terminal.expect_exact("888")
    type_in(terminal, "\x1b[A + 1\r", "889")
    type_in(terminal, "\x03", "interrupted")
    script.write_text("def (")
    type_in(terminal, "reload\r", "invalid syntax")
    script.write_text(AVERAGE.replace(" - 2", ""))
    type_in(terminal, "reload\r", "result 4.0")
    type_in(terminal, "\x04", pexpect.EOF)
    assert terminal.wait() == 0


def test_a_terminal_takes_the_commands_when_the_input_is_a_file(tmp_path):
    (tmp_path / "job.py").write_text(AVERAGE)
    (tmp_path / "data").write_text("2\nquit\n")
    terminal = on_a_terminal(tmp_path, "run --debug always job.py < data", NO_COLOR="1")
    terminal.expect_exact("help lists its commands")
    assert "ZeroDivisionError" in terminal.before and "\x1b" not in terminal.before
    type_in(terminal, "p total * 111\r", "888")
    type_in(terminal, "quit\r", pexpect.EOF)
    assert terminal.wait() == 1


def test_packed_and_frozen_values_can_be_used(answers):
    source = "import array\nb, a, d, s = bytearray(b'ab'), array.array('h', [1, -2]), frozendict(k=1), slice(1, 2)"
    assert answers(f"{source}\n1 / 0", "locals", "p b[s], a.tolist(), d['k']") == [
        "b = bytearray(b'ab')  # bytearray",
        "a = array('h', [1, -2])  # array",
        "d = frozendict({'k': 1})  # frozendict",
        "s = slice(1, 2, None)  # slice",
        "(bytearray(b'b'), [1, -2], 1)",
    ]


def test_the_values_of_bounded_code_can_be_used(answers):
    found = answers(BOUNDED, "3", "p at.x + n, flag + 250, total(prices, 0, at, flag)")
    assert found == ["(3, Byte(1), 2.6666666666666665)"]
