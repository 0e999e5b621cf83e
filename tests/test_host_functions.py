"""A script's calls to the functions that its host provides."""

import gc
import io
import json
import threading
import time
import weakref

import pytest

import pinfold
from pinfold import HostFunction, LimitExceeded, Limits, ScriptError

pytestmark = pytest.mark.usefixtures("isolation")

SOURCE = """
import sys

def relay(*args, **keywords):
    return fx(*args, **keywords)

def repeat(count):
    try:
        return [fx(n) for n in range(count)]
    except BaseException:
        return "caught"

def inspect():
    try:
        fx()
    except Exception as error:
        return [cls.__name__ for cls in type(error).__mro__[:2]], str(error), hasattr(error, "secret")

def wrap():
    try:
        fx()
    except Exception as error:
        raise RuntimeError("wrapped") from error

def recover():
    try:
        fx()
    except Exception:
        pass
    return 1 / 0

def as_value(xs):
    return sorted(xs, key=fx), list(map(fx, xs)), fx.__call__(1), callable(fx), fx.__name__, repr(fx)

def chatter():
    print("before")
    fx()

def dive():
    sys.setrecursionlimit(10**8)
    fx()
    dive()
"""


class Declined(ValueError):
    secret = "key"


@pytest.fixture(params=["on", "off", "stress"])
def start(request):
    def start(fx, **options):
        program = pinfold.compile(SOURCE, host={"fx": fx}, inference="off" if request.param == "off" else "checked")
        return program.start(gc_stress=request.param == "stress", **options)

    return start


def raising(error):
    def fx(*args):
        raise error

    return fx


def stop_of(function, *args):
    with pytest.raises(LimitExceeded) as caught:
        function(*args)
    return caught.value.limit


def test_arguments_and_results_cross_by_copy(start):
    relay = start(lambda *args, **keywords: (args, keywords)).function("relay")
    assert relay() == ((), {}) and relay(1, "a", [2.5]) == ((1, "a", [2.5]), {})
    assert relay(*range(30), k=[1]) == (tuple(range(30)), {"k": [1]})
    shared = [1]
    assert start(lambda a, b: a is b and a is not shared).function("relay")(shared, shared)


def test_a_host_function_is_a_value(start):
    assert start(abs).function("as_value")([-3, 2]) == ([2, -3], [3, 2], 1, True, "fx", "<host function fx>")


def test_other_values_are_globals_that_each_instance_copies():
    program = pinfold.compile("def f():\n    RATES.append(2)\n    return RATES", host={"RATES": [1]})
    assert program.start().function("f")() == program.start().function("f")() == [1, 2]
    assert pinfold.run("twice(n)", host={"twice": lambda n: 2 * n}, inputs={"n": 4}).value == 8


def test_each_call_costs_its_fuel(start):
    used = []
    for fuel in (0, 200):
        box = start(HostFunction(abs, fuel=fuel))
        box.function("repeat")(5)
        used.append(box.usage.fuel)
    assert used[1] - used[0] == 1000
    seen = []
    assert (
        stop_of(start(HostFunction(seen.append, fuel=1000), limits=Limits(fuel=2500)).function("repeat"), 5) == "fuel"
    )
    assert seen == [0, 1]


def test_max_calls_holds_for_each_call_and_cannot_be_caught(start):
    seen = []
    repeat = start(HostFunction(seen.append, max_calls=3)).function("repeat")
    assert repeat(3) == repeat(3) == [None] * 3
    assert stop_of(repeat, 4) == "host_calls" and len(seen) == 9
    assert repeat(1) == [None]


@pytest.mark.parametrize(
    ("options", "error"), [({"fuel": -1}, ValueError), ({"fuel": None}, TypeError), ({"max_calls": 1.5}, TypeError)]
)
def test_a_bad_declaration_is_rejected(options, error):
    with pytest.raises(error):
        HostFunction(abs, **options)
    with pytest.raises(TypeError, match="callable"):
        HostFunction(3)


@pytest.mark.parametrize(
    ("error", "classes"),
    [
        (Declined("no funds"), ["Declined", "ValueError"]),
        (KeyError("DE"), ["KeyError", "LookupError"]),
        (ZeroDivisionError(), ["ZeroDivisionError", "ArithmeticError"]),
        (FileNotFoundError(2, "gone"), ["FileNotFoundError", "OSError"]),
        (json.JSONDecodeError("bad", "text", 0), ["JSONDecodeError", "ValueError"]),
        (UnicodeDecodeError("ascii", b"\xff", 0, 1, "no"), ["UnicodeDecodeError", "UnicodeError"]),
    ],
)
def test_a_script_sees_an_exceptions_class_and_message_only(start, error, classes):
    assert start(raising(error)).function("inspect")() == (classes, str(error), False)


def test_an_uncaught_exception_is_the_cause(start):
    original = Declined("no funds")
    box = start(raising(original))
    for name, type_name, cause in (
        ("relay", "Declined", original),
        ("wrap", "RuntimeError", original),
        ("recover", "ZeroDivisionError", None),
    ):
        with pytest.raises(ScriptError) as caught:
            box.function(name)()
        error = caught.value
        assert (error.type_name, error.__cause__, error.frames[-1].function) == (type_name, cause, name)
    with pytest.raises(ScriptError) as caught:
        pinfold.run("fx(1, 2)", host={"fx": abs})
    assert isinstance(caught.value.__cause__, TypeError)


def test_caught_exceptions_are_released():
    watched = []

    def fx():
        error = Declined()
        watched.append(weakref.ref(error))
        try:
            raise error
        finally:
            del error

    source = "def f():\n    for _ in range(50):\n        try: fx()\n        except ValueError: pass"
    with pinfold.compile(source, host={"fx": fx}).start() as box:
        box.function("f")()
        assert [reference() for reference in watched] == [None] * 50


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, SystemExit])
def test_an_interruption_stops_the_script_and_reaches_the_host(start, interruption):
    repeat = start(raising(interruption)).function("repeat")
    with pytest.raises(interruption):
        repeat(1)
    assert repeat(0) == []


def test_time_in_the_host_counts_towards_the_timeout(start):
    box = start(HostFunction(time.sleep, fuel=0), limits=Limits(timeout=0.2))
    for _ in range(2000):  # After these, a call's clock does not start by itself.
        box.function("repeat")(0)
    assert stop_of(box.function("relay"), 0.3) == "timeout" and box.usage.seconds >= 0.3
    assert box.function("relay")(0) is None


def test_a_slow_function_that_raises_cannot_outlast_the_timeout():
    calls = []

    def fx():
        calls.append(time.sleep(0.1))
        raise ValueError

    with pytest.raises(LimitExceeded, match="timeout"):
        pinfold.run("while True:\n    try: fx()\n    except ValueError: pass", host={"fx": fx}, limits=Limits(0.15))
    assert len(calls) <= 2


def test_other_threads_run_beside_a_script_that_keeps_calling_a_builtin():
    seen = set()
    box = pinfold.compile("def f():\n    while True: fx(1)", host={"fx": seen.add}).start(limits=Limits(timeout=20))

    def cancel():
        while not seen:
            time.sleep(0.01)
        box.cancel()

    threading.Thread(target=cancel).start()
    assert stop_of(box.function("f")) == "cancelled"


def test_a_host_function_may_cancel_but_not_reenter_its_instance(start):
    box = start(lambda n: box.cancel())
    assert stop_of(box.function("repeat"), 1) == "cancelled"
    again = start(lambda: again.function("repeat")(0))
    assert again.function("inspect")()[1] == "the sandbox is running a call"
    outer = start(again.function("repeat"))
    assert outer.function("relay")(0) == []


def test_the_scripts_output_comes_before_the_hosts(start):
    out = io.StringIO()
    start(lambda: out.write("host\n"), stdout=out).function("chatter")()
    assert out.getvalue() == "before\nhost\n"


@pytest.mark.inline
def test_a_script_leaves_the_host_some_stack():
    nested, calls = [], []
    for _ in range(500):
        nested = [nested]

    def fx():
        calls.append(None)
        if len(calls) % 200 == 0:
            repr(nested)

    assert stop_of(pinfold.compile(SOURCE, host={"fx": fx}).start().function("dive")) == "stack"


def test_a_program_that_is_dropped_during_a_call_keeps_its_code():
    def drop():
        holder.clear()
        gc.collect()

    holder = [pinfold.compile("def f():\n    drop()\n    return [n for n in range(3)]", host={"drop": drop}).start()]
    assert holder[0].function("f")() == [0, 1, 2]
