import io
import threading
import time
import tomllib
from pathlib import Path

import pytest

import pinfold
from pinfold import LimitExceeded, Limits

pytestmark = pytest.mark.usefixtures("isolation")

RUNAWAYS = tomllib.loads((Path(__file__).parent / "runaway.toml").read_text("utf-8"))
ENDLESS_RECURSION = "import sys\nsys.setrecursionlimit(10**9)\ndef f(n): return f(n + 1) + 1\nf(0)"


def stopped(source, limits=None, **options):
    with pytest.raises(LimitExceeded) as caught:
        pinfold.run(source, limits=limits, **options)
    return caught.value


def test_the_defaults():
    assert Limits() == Limits(timeout=10, memory=256 << 20, fuel=None, output=16 << 20)


@pytest.mark.parametrize("text, size", [("0", 0), ("12B", 12), ("2kb", 2000), ("1.5 KiB", 1536), ("3GiB", 3 << 30)])
def test_sizes(text, size):
    assert Limits(memory=text).memory == size


@pytest.mark.parametrize(
    "options, error",
    [
        ({"timeout": -1}, ValueError),
        ({"timeout": float("nan")}, ValueError),
        ({"timeout": "1"}, TypeError),
        ({"fuel": 1.5}, TypeError),
        ({"fuel": True}, TypeError),
        ({"memory": "lots"}, ValueError),
        ({"output": "-1MiB"}, ValueError),
    ],
)
def test_bad_limits_are_refused(options, error):
    with pytest.raises(error):
        Limits(**options)


@pytest.mark.parametrize("limit", ["timeout", "memory", "fuel", "output"])
def test_zero_is_never_unlimited(limit):
    assert stopped("print([n for n in range(1000)])", Limits(**{limit: 0})).limit == limit


@pytest.mark.parametrize("limits", [Limits(None, None, None, None), Limits(float("inf"), 10**30, 10**30, 10**30)])
@pytest.mark.inline
def test_limits_can_be_lifted(limits):
    assert pinfold.run("print(len([0] * 40_000_000))", limits=limits).stdout == "40000000\n"


@pytest.mark.parametrize("rounds", [10, 300_000])
def test_fuel_at_the_limit_and_past_it(rounds, inference):
    source = f"total = 0\nfor n in range({rounds}): total += n"
    fuel = pinfold.run(source, inference=inference).usage.fuel
    assert pinfold.run(source, limits=Limits(fuel=fuel), inference=inference).usage.fuel == fuel
    error = stopped(source, Limits(fuel=fuel - 1), inference=inference)
    assert (error.limit, error.usage.fuel) == ("fuel", fuel - 1)


def test_memory_at_the_limit_and_past_it(inference):
    source = "xs = [0] * 1_000_000"
    peak = pinfold.run(source, inference=inference).usage.peak_memory
    assert 8_000_000 < peak < 8_100_000
    assert pinfold.run(source, limits=Limits(memory=peak), inference=inference).usage.peak_memory == peak
    assert stopped(source, Limits(memory=peak - 1), inference=inference).limit == "memory"


def test_garbage_does_not_count_against_memory():
    source = "for _ in range(200): xs = [0] * 50_000"
    assert pinfold.run(source, limits=Limits(memory="1MiB")).usage.peak_memory <= 1 << 20


@pytest.mark.parametrize("text", ["abc", "é€😀", "x" * 40_000], ids=["ascii", "wide", "long"])
def test_output_at_the_limit_and_past_it(text):
    source, size = f"print({text!r})", len(text.encode()) + 1
    assert pinfold.run(source, limits=Limits(output=size)).stdout == text + "\n"
    error = stopped(source, Limits(output=size - 1))
    assert (error.limit, error.stdout) == ("output", text)


def test_stderr_shares_the_output_limit():
    source = "import sys\nprint('ab')\nsys.stderr.write('é')"
    assert pinfold.run(source, limits=Limits(output=5)).stderr == "é"
    assert stopped(source, Limits(output=4)).limit == "output"


def test_depth_at_the_limit_and_past_it(inference):
    source = "import sys\nsys.setrecursionlimit(50)\ndef f(n): return n and f(n - 1) + 1\nf({})"
    assert pinfold.run(source.format(48), inference=inference).value == 48
    with pytest.raises(pinfold.ScriptError, match="RecursionError"):
        pinfold.run(source.format(49), inference=inference)


def test_time_within_the_limit_and_past_it():
    source = "import time\ntime.sleep(0.2)"
    assert pinfold.run(source, limits=Limits(timeout=5), clock=True).usage.seconds >= 0.2
    assert stopped(source, Limits(timeout=0.1), clock=True).limit == "timeout"


def test_an_endless_loop_stops_soon_after_its_timeout(inference):
    error = stopped("while True: pass", Limits(timeout=0.1), inference=inference)
    assert error.limit == "timeout" and 0.1 <= error.usage.seconds < 1


def test_endless_allocation_stops_at_the_limit(inference):
    error = stopped("head = None\nwhile True: head = [head]", Limits(memory="8MiB"), inference=inference)
    assert error.limit == "memory" and 7 << 20 < error.usage.peak_memory <= 8 << 20


def test_endless_recursion_is_an_ordinary_exception(inference):
    source = "def f(): f()\ntry:\n    f()\nexcept RecursionError:\n    print('caught')"
    assert pinfold.run(source, inference=inference).stdout == "caught\n"


def test_the_real_stack_is_a_limit_behind_the_depth(inference):
    error = stopped(ENDLESS_RECURSION, inference=inference)
    assert error.limit == "stack" and error.frames_omitted > 0
    assert len(error.report().splitlines()) < 30


@pytest.mark.inline
def test_a_small_thread_stack_holds(inference):
    program, endings = pinfold.compile(ENDLESS_RECURSION, inference=inference), []

    def work():
        try:
            program.run()
        except LimitExceeded as error:
            endings.append(error.limit)

    usual = threading.stack_size(256 << 10)
    try:
        thread = threading.Thread(target=work)
        thread.start()
    finally:
        threading.stack_size(usual)
    thread.join()
    assert endings == ["stack"]


def test_no_handler_runs_after_a_stop(inference):
    source = """
class Guard:
    def __enter__(self): pass
    def __exit__(self, *error): print("exit")
try:
    with Guard():
        while True: pass
except BaseException:
    print("except")
finally:
    print("finally")
"""
    assert stopped(source, Limits(fuel=10_000), inference=inference).stdout == ""


def test_waiting_for_input_is_not_the_scripts_time():
    class Slow(io.StringIO):
        def readline(self, size):
            time.sleep(0.5)
            return super().readline(size)

    source = "word = input()\nfor _ in range(300_000): pass\nword"
    assert pinfold.run(source, stdin=Slow("late\n"), limits=Limits(timeout=0.3)).value == "late"


@pytest.mark.parametrize("source", ["input()", "import sys\nsys.stdin.read()", "import sys\nsys.stdin.buffer.read()"])
def test_endless_input_stops_at_the_memory_limit(source):
    with open("/dev/zero", "rb") as zeros:
        assert stopped(source, Limits(memory="4MiB"), stdin=zeros).limit == "memory"


@pytest.mark.parametrize("name", RUNAWAYS)
@pytest.mark.inline
def test_a_runaway_is_contained(name, inference):
    try:
        program = pinfold.compile(RUNAWAYS[name]["source"], inference=inference)
        started = time.thread_time()
        program.start(limits=Limits(timeout=0.5, memory="64MiB", output="1MiB")).close()
        ending = "done"
    except pinfold.CompileError:
        ending, started = "refused", time.thread_time()
    except pinfold.ScriptError as error:
        ending = "limit" if isinstance(error, LimitExceeded) else "error"
    assert ending in RUNAWAYS[name]["ends"]
    assert time.thread_time() - started < 2
