import io
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import pinfold

pytestmark = pytest.mark.usefixtures("isolation")


def test_run_gives_the_value_the_output_and_the_usage():
    result = pinfold.run("import sys\nprint('hé')\nprint('no', file=sys.stderr)\nsum([1, 2])")
    assert (result.value, result.stdout, result.stderr) == (3, "hé\n", "no\n")
    assert result.usage.fuel > 0 and result.usage.peak_memory > 0 and result.usage.seconds > 0


@pytest.mark.parametrize("source", ["", "# nothing\n", "x = 1", "if True:\n    2"])
def test_a_script_that_does_not_end_in_an_expression_gives_none(source):
    assert pinfold.run(source).value is None


@pytest.mark.inline
def test_importing_the_package_does_not_load_llvm(python):
    assert python("import sys, pinfold; pinfold.Limits(); print('llvmlite' in sys.modules)") == "False\n"


@pytest.mark.inline
def test_a_cached_program_needs_none_of_the_compiler(python):
    program = "import sys, pinfold; pinfold.run('print(1)'); print([m for m in sys.modules if 'pinfold.lower' in m])"
    python(program)
    assert python(program) == "[]\n"


def test_every_public_name_resolves():
    assert all(getattr(pinfold, name) is not None for name in pinfold.__all__)
    assert not hasattr(pinfold, "no_such_name")


@pytest.mark.parametrize("make", [str, str.encode, io.StringIO, lambda text: io.BytesIO(text.encode())])
def test_stdin_may_be_text_bytes_or_a_file(make):
    source = "import sys\n[input('? '), sys.stdin.readline(), sys.stdin.read(2), next(sys.stdin), list(sys.stdin)]"
    result = pinfold.run(source, stdin=make("é\nb\r\ncde\nf\ng"))
    assert result.value == ["é", "b\r\n", "cd", "e\n", ["f\n", "g"]]
    assert result.stdout == "? "


@pytest.mark.parametrize("length", [65535, 65536, 65537, 131072, 200000])
def test_long_input_arrives_whole(length):
    text = "x" * (length - 1) + "\n" + "€" * length
    assert pinfold.run("import sys\nsys.stdin.readlines()", stdin=text).value == text.splitlines(True)
    assert pinfold.run("import sys\nsys.stdin.buffer.read()", stdin=text).value == text.encode()
    sized = pinfold.run("import sys\nsys.stdin.read(int(sys.argv[0]))", stdin=text, argv=[str(length)])
    assert sized.value == text[:length]


def test_bytes_can_be_read_from_a_file_that_has_only_text():
    text = "€" * 200_000
    assert pinfold.run("import sys\nsys.stdin.buffer.read()", stdin=io.StringIO(text)).value == text.encode()


@pytest.mark.parametrize("step", [1, 2, 5, 1000])
def test_the_way_input_trickles_in_changes_neither_the_result_nor_the_fuel(step):
    class Trickle(io.BytesIO):
        def read1(self, size):
            return super().read1(step)

    text = "é€😀 and more\n" * 6
    reads = (
        "[f.read(2), f.readline(1), f.readline(99), f.read(0), f.readlines(13), f.buffer.read(2), f.read(), f.read()]"
    )
    program = pinfold.compile(f"from sys import stdin as f\n{reads}")
    result = program.run(stdin=Trickle(text.encode()), gc_stress=True)
    line = text[:13]
    assert result.value == ["é€", "😀", " and more\n", "", [line, line], "é".encode(), text[40:], ""]
    assert result.usage.fuel == program.run(stdin=text.encode()).usage.fuel


def test_text_input_may_hold_lone_surrogates():
    assert pinfold.run("input()", stdin="a\ud800").value == "a\ud800"


@pytest.mark.parametrize("attribute", ["stdin.seek", "stdout.detach", "stderr.buffer"])
def test_what_a_stream_lacks_is_refused_and_not_blamed_on_the_script(attribute):
    with pytest.raises(pinfold.ScriptError, match="NotImplementedError"):
        pinfold.run(f"import sys\ntry:\n    sys.{attribute}\nexcept AttributeError:\n    pass")


def test_stdin_is_empty_by_default_and_the_hosts_file_stays_open():
    with pytest.raises(pinfold.ScriptError, match="EOFError"):
        pinfold.run("input()")
    file = io.BytesIO(b"a\n")
    pinfold.run("input()", stdin=file)
    assert not file.closed


def test_input_that_is_not_utf8_raises_in_the_script():
    source = "try:\n    input()\nexcept UnicodeDecodeError:\n    print('caught')"
    assert pinfold.run(source, stdin=b"\xff\n").stdout == "caught\n"


def test_a_script_has_a_clock_only_if_it_is_granted():
    source = "import time\ntry:\n    a = time.monotonic()\nexcept BaseException:\n    pass\ntime.sleep(0.02)\n"
    source += "time.monotonic() - a"
    assert pinfold.run(source, clock=True).value >= 0.02
    with pytest.raises(pinfold.ScriptError, match="no clock") as refusal:
        pinfold.run(source)
    assert refusal.value.frames[-1].line == 3


@pytest.mark.parametrize(
    "file, expected", [(io.StringIO, "é€😀\n" * 9000), (io.BytesIO, "é€😀\n".encode() * 9000)], ids="tb"
)
def test_start_writes_to_a_text_or_binary_file(file, expected):
    out = file()
    with pinfold.compile("for _ in range(9000): print('é€😀')").start(stdout=out) as box:
        assert box.usage.fuel > 9000
    assert out.getvalue() == expected


def test_output_is_dropped_unless_it_has_somewhere_to_go(capfd):
    pinfold.compile("print('quiet')").start().close()
    assert capfd.readouterr().out == ""


def test_an_error_from_the_hosts_file_reaches_the_host_and_not_the_script():
    class Full:
        def write(self, text):
            raise OSError("disk full")

    program = pinfold.compile("while True:\n    try:\n        print('x' * 1000)\n    except OSError:\n        pass")
    with pytest.raises(OSError, match="disk full"):
        program.start(stdout=Full())


def test_instances_share_nothing_even_across_threads():
    program = pinfold.compile("seen = []\nfor _ in range(200000): seen.append(1)\nlen(seen), input()")
    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda number: program.run(stdin=str(number)).value, range(12)))
    assert values == [(200000, str(number)) for number in range(12)]


def test_a_running_script_lets_other_threads_run_and_can_be_cancelled():
    Signal.written.clear()
    with pinfold.Sandbox(pinfold.compile("print(flush=True)\nwhile True: pass"), stdout=Signal()) as box:
        canceller = threading.Thread(target=lambda: Signal.written.wait(10) and box.cancel())
        canceller.start()
        with pytest.raises(pinfold.LimitExceeded) as stopped:
            box.run()
        canceller.join()
    assert stopped.value.limit == "cancelled"


class Signal:
    written = threading.Event()

    def write(self, text):
        self.written.set()


def test_cancelling_an_idle_instance_does_nothing():
    with pinfold.Sandbox(pinfold.compile("1 + 1")) as box:
        box.cancel()
        assert box.run() == 2
    box.cancel()
    box.close()
    with pytest.raises(RuntimeError, match="closed"):
        box.run()


@pytest.mark.parametrize("action", ["run", "close"])
def test_an_instance_cannot_be_reentered_or_closed_while_it_runs(action):
    class Meddler:
        def write(self, text):
            getattr(box, action)()

    with pinfold.Sandbox(pinfold.compile("print(1)"), stdout=Meddler()) as box:
        with pytest.raises(RuntimeError, match="running"):
            box.run()


def test_a_program_survives_pickling():
    program = pickle.loads(pickle.dumps(pinfold.compile("def f(): pass\n6 * 7", name="a.py", exports=["f"])))
    assert (program.name, program.exports, program.run().value) == ("a.py", ("f",), 42)


def test_an_export_must_be_defined():
    with pytest.raises(pinfold.CompileError, match="does not define 'g'"):
        pinfold.compile("def f(): pass", exports=["f", "g"])


def test_the_environment_sets_the_default_inference_mode(monkeypatch):
    monkeypatch.setenv("PINFOLD_INFERENCE", "off")
    assert pinfold.compile("1").inference == "off"
    assert pinfold.compile("1", inference="checked").inference == "checked"


@pytest.mark.parametrize(
    "source, options, error, message",
    [
        (b"1", {}, TypeError, "as a str"),
        ("1", {"limits": {"timeout": 1}}, TypeError, "pinfold.Limits"),
        ("1", {"stdin": 3}, TypeError, "stdin must be"),
        ("1", {"argv": "a"}, TypeError, "argv must be"),
        ("1", {"inference": "yes"}, ValueError, "'on', 'off' or 'checked'"),
        ("1", {"timeout": 1}, TypeError, "timeout"),
    ],
)
def test_bad_arguments_are_explained(source, options, error, message):
    with pytest.raises(error, match=message):
        pinfold.run(source, **options)
