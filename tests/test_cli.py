import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pinfold import cli

COMMAND = [sys.executable, "-m", "pinfold"]
EXAMPLES = Path(__file__).parent.parent / "examples"
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(source):
        Path("job.py").write_bytes(source.encode() if isinstance(source, str) else source)
        return "job.py"

    return write


def pinfold(*arguments, stdin=""):
    done = subprocess.run([*COMMAND, *arguments], input=stdin.encode(), capture_output=True, timeout=120)
    errors = done.stderr.decode()
    assert "internal error" not in errors and "pinfold/" not in errors, errors
    return done.returncode, done.stdout.decode(), errors


def hear_interrupts():
    """A test run in the background inherits a deafness to them."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_a_script_has_its_arguments_streams_and_clock(script):
    source = "import sys, time\nprint(sys.argv, input(), time.time() > 1e9)\nprint('é', file=sys.stderr)"
    outcome = pinfold("run", "--fuel", "none", script(source), "--timeout", "--", "-h", stdin="in\n")
    assert outcome == (0, "['job.py', '--timeout', '--', '-h'] in True\n", "é\n")


@pytest.mark.parametrize(
    "source, status, errors",
    [
        ("import sys; sys.exit()", 0, ""),
        ("import sys; sys.exit(7)", 7, ""),
        ("exit(-1)", 255, ""),
        ("quit(True)", 1, ""),
        ("raise SystemExit('no input')", 1, "no input\n"),
        ("class Done(SystemExit): pass\nraise Done(4)", 4, ""),
    ],
)
def test_exit(script, source, status, errors):
    assert pinfold("run", script(f"print('out')\n{source}")) == (status, "out\n", errors)


def test_an_uncaught_exception_prints_its_locals(script):
    status, output, errors = pinfold("run", script("def f(key):\n    return {}[key]\nprint(1)\nf('k')"))
    assert (status, output) == (1, "1\n")
    assert errors.endswith("    locals:\n      key = 'k'  # str\nKeyError: 'k'\n")


def test_a_syntax_error_stops_anything_from_running(script):
    status, output, errors = pinfold("run", script("print(1)\nx = 1 +* 2\n"))
    assert (status, output) == (2, "")
    assert (
        errors
        == "job.py:2:8: error: invalid syntax [syntax]\n    x = 1 +* 2\n           ^\n  hint: correct the syntax here\n"
    )


@pytest.mark.parametrize(
    "option, value, source",
    [
        ("timeout", "0.1", "while True: pass"),
        ("fuel", "1_000", "while True: pass"),
        ("memory", "8MiB", "xs = []\nwhile True: xs = [xs]"),
        ("output", "1kB", "while True: print(1)"),
    ],
)
def test_each_limit(script, option, value, source):
    status, _, errors = pinfold("run", f"--{option}", value, script(source))
    assert status == 3 and "LimitExceeded" in errors and f"--{option} none" in errors


def test_recursion_may_go_deep_but_not_on_for_ever(script):
    source = "import sys\nsys.setrecursionlimit(10**9)\ndef f(n): return n and f(n - 1) + 1\nprint(f(300_000))\nf(-1)"
    status, output, errors = pinfold("run", script(source))
    assert (status, output) == (3, "300000\n") and "stack" in errors


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffif True:\r\n\tprint('é')\r\n".encode(),
        "if True:\r\tprint('é')".encode(),
        "# coding: latin-1\nprint('é')\n".encode("latin-1"),
    ],
)
def test_a_file_is_read_as_python_reads_it(script, content):
    assert pinfold("run", script(content)) == (0, "é\n", "")


@pytest.mark.parametrize(
    "content",
    [b"print('\xe9')", b"\n\n\nprint('\xe9')", "print(1)".encode("utf-16"), b"# coding: nope", b"# coding: hex"],
)
def test_an_undecodable_file_is_one_line(script, content):
    status, _, errors = pinfold("run", script(content))
    assert status == 2 and errors.startswith("pinfold: cannot decode job.py") and errors.count("\n") == 1


@pytest.mark.parametrize("path", ["missing.py", ".", "/dev/zero"])
def test_an_unreadable_file_is_one_line(path):
    status, _, errors = pinfold("run", path)
    assert status == 2 and errors.startswith(f"pinfold: cannot read {path}: ") and errors.count("\n") == 1


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "COMMAND"),
        (["run"], "name a script"),
        (["run", "--timeout", "soon", "a.py"], "'soon' is not a number of seconds"),
        (["run", "--timeout", "nan", "a.py"], "'nan' is not"),
        (["run", "--fuel=-1", "a.py"], "'-1' is not"),
        (["run", "--memory", "big", "a.py"], "'big' is not a size"),
    ],
)
def test_bad_usage(arguments, message):
    status, _, errors = pinfold(*arguments)
    assert status == 2 and message in errors


@pytest.mark.parametrize("wait", ["while True: pass", "input()", "time.sleep(100)"])
def test_ctrl_c_ends_cleanly_and_cannot_be_caught(script, wait):
    source = (
        f"import time\ntry:\n    print('ready', flush=True)\n    {wait}\nexcept BaseException:\n    print('caught')"
    )
    command = [*COMMAND, "run", "--timeout", "60", script(source)]
    with subprocess.Popen(command, preexec_fn=hear_interrupts, **PIPES) as process:
        assert process.stdout.readline() == b"ready\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 130
        assert (process.stdout.read(), process.stderr.read()) == (b"", b"pinfold: interrupted\n")


def test_output_from_before_ctrl_c_is_not_lost(script):
    source = "print('ready', flush=True)\nprint('buffered')\nwhile True: pass"
    with subprocess.Popen([*COMMAND, "run", script(source)], preexec_fn=hear_interrupts, **PIPES) as process:
        assert process.stdout.readline() == b"ready\n"
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert (process.wait(10), process.stdout.read()) == (130, b"buffered\n")


def test_a_closed_pipe_ends_quietly(script):
    with subprocess.Popen([*COMMAND, "run", script("while True: print('y')")], **PIPES) as process:
        assert process.stdout.readline() == b"y\n"
        process.stdout.close()
        assert (process.wait(10), process.stderr.read()) == (141, b"")


def test_a_prompt_is_shown_before_its_answer_is_awaited(script):
    with subprocess.Popen([*COMMAND, "run", script("print(input('name? ') * 2)")], **PIPES) as process:
        assert process.stdout.read(6) == b"name? "
        assert process.communicate(b"ab\n", timeout=10) == (b"abab\n", b"")


def test_a_fault_of_pinfolds_own_is_not_a_traceback(monkeypatch, capsys):
    monkeypatch.setattr("pinfold.cli.run.read_runnable", lambda path: {}["oops"])
    assert cli.main(["run", "job.py"]) == 70
    errors = capsys.readouterr().err
    assert errors.startswith("pinfold: internal error: KeyError") and "Traceback" not in errors


@pytest.mark.parametrize("name", ["primes.py", "word_count.py"])
def test_an_example_prints_what_cpython_prints(name):
    text = "the cat and the hat\nThe end\n"
    expected = subprocess.run([sys.executable, EXAMPLES / name], input=text, capture_output=True, text=True, check=True)
    assert pinfold("run", EXAMPLES / name, stdin=text) == (0, expected.stdout, "")


def test_the_embedding_example(python):
    assert "stopped by the timeout limit" in python((EXAMPLES / "embed.py").read_text("utf-8"))


def test_the_pricing_example(python):
    assert python((EXAMPLES / "pricing_rules.py").read_text("utf-8")).splitlines() == [
        "dunmore was refused: dunmore.py:1:8: the module 'os' is not available",
        "acme: 43.65 EUR",
        "acme: 46.56 USD",
        "acme: list price (KeyError: 'XXX' at line 19, from the host's KeyError)",
        "acme: bad order (order['lines'][0]['qty']: expected int, got str)",
        "birch: 48.50 EUR",
        "birch: 36.00 USD",
        "birch: list price (stopped by the host_calls limit)",
        "corvid: list price (stopped by the fuel limit)",
    ]
