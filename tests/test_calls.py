"""Calling a script's exported functions."""

import gc
import io
import pickle
import sys
import threading
import time
import types
import weakref

import pytest

import pinfold
from pinfold import LimitExceeded, Limits, ScriptError

pytestmark = pytest.mark.usefixtures("isolation")

SOURCE = """
import sys

calls = 0

def add(a, b=10):
    return a + b

def gather(*args, **keywords):
    return args, keywords

def same(a, b):
    return a is b

def count():
    global calls
    calls += 1
    return calls

def mean(xs):
    return _divide(sum(xs), len(xs))

def _divide(total, size):
    return total / size

def work(steps):
    total = 0
    for step in range(steps):
        total = (total * 31 + step) % 1000003
    return total

def spin(announce=False):
    if announce:
        print(flush=True)
    while True:
        pass

def hoard():
    kept = []
    while True:
        kept.append([0] * 1000)

def say(text):
    print(text)

def dive(depth):
    sys.setrecursionlimit(10**8)
    return depth and 1 + dive(depth - 1)

def leave():
    sys.exit(3)
"""


@pytest.fixture
def program(inference):
    return pinfold.compile(SOURCE, name="rules.py", inference=inference)


@pytest.fixture
def box(program):
    with program.start() as box:
        yield box


def limit_of(function, *args):
    with pytest.raises(LimitExceeded) as caught:
        function(*args)
    return caught.value.limit


def in_thread(action):
    results = []
    thread = threading.Thread(target=lambda: results.append(action()))
    thread.start()
    thread.join()
    return results[0]


@pytest.mark.inline
def test_a_function_is_a_builtin_that_runs_no_python(box):
    add, events = box.function("add"), []
    assert isinstance(add, types.BuiltinFunctionType) and add.__name__ == "add"
    sys.setprofile(lambda frame, event, arg: events.append(event))
    result = add([1], b=[{"a": 2.5}])
    sys.setprofile(None)
    assert result == [1, {"a": 2.5}] and "call" not in events


@pytest.mark.parametrize("gc_stress", [False, True])
def test_arguments_bind_as_in_python_and_cross_by_copy(program, gc_stress):
    with program.start(gc_stress=gc_stress) as box:
        add, gather, same = map(box.function, ("add", "gather", "same"))
        assert (add(1), add(1, 2.5), add(b="x", a="y"), add(2**70, 2**70)) == (11, 3.5, "yx", 2**71)
        many = [f"text {n}" for n in range(40)]
        assert gather() == ((), {}) and gather(*many, [1], k={2}) == ((*many, [1]), {"k": {2}})
        shared = [1]
        assert same(shared, shared) and same(shared, b=shared) and not same(shared, [1])
        assert gather(shared)[0][0] is not shared


def test_a_call_that_does_not_bind_is_a_type_error(box):
    with pytest.raises(TypeError, match=r"add\(\) missing 1 required positional argument: 'a'"):
        box.function("add")()
    with pytest.raises(TypeError, match="unexpected keyword argument 'c'"):
        box.function("add")(1, c=2)
    with pytest.raises(ScriptError, match="unsupported operand"):
        box.function("add")(1, None)
    assert box.function("add")(1) == 11


def test_each_instance_keeps_its_own_state(program):
    first, second = program.start().function("count"), program.start().function("count")
    assert (first(), first(), second()) == (1, 2, 1)


def test_an_error_has_frames_and_leaves_the_instance_working(box):
    with pytest.raises(ScriptError) as caught:
        box.function("mean")([])
    error = caught.value
    assert (error.type_name, error.usage) == ("ZeroDivisionError", box.usage)
    assert [(frame.function, frame.locals) for frame in error.frames] == [
        ("mean", {"xs": []}),
        ("_divide", {"total": 0, "size": 0}),
    ]
    with pytest.raises(ScriptError) as caught:
        box.function("leave")()
    assert (caught.value.is_exit, caught.value.exit_code) == (True, 3)
    assert box.function("mean")([1, 2]) == 1.5


@pytest.mark.parametrize(
    ("name", "args", "limits", "limit"),
    [
        ("spin", (), Limits(timeout=0.1), "timeout"),
        ("spin", (), Limits(fuel=500), "fuel"),
        ("spin", (), Limits(fuel=500_000), "fuel"),
        ("hoard", (), Limits(memory="2MiB"), "memory"),
        ("say", ("x" * 100,), Limits(output=100), "output"),
        ("dive", (10**7,), Limits(), "stack"),
    ],
)
def test_each_call_has_fresh_limits(program, name, args, limits, limit):
    with program.start(limits=limits) as box:
        add = box.function("add")
        for _ in range(2):
            assert limit_of(box.function(name), *args) == limit
            assert sum(add(n) for n in range(2000)) == 2_019_000  # enough that calls are no longer timed


@pytest.mark.parametrize("steps", [3, 5000])
@pytest.mark.inline
def test_fuel_is_exact_whether_or_not_a_call_is_timed(program, steps):
    with program.start() as box:
        box.function("work")(steps)
        needed = box.usage.fuel
    for fuel in (needed, needed - 1):
        with program.start(limits=Limits(fuel=fuel)) as box:
            for _ in range(2):
                if fuel == needed:
                    box.function("work")(steps)
                    assert box.usage.fuel == needed
                else:
                    assert limit_of(box.function("work"), steps) == "fuel"
                for _ in range(2000):
                    box.function("add")(1)


@pytest.mark.inline
def test_a_library_module_works_after_a_limit_has_cut_its_start_short():
    source = (
        "import statistics\ndef f(steps):\n    for _ in range(steps): pass\n    return statistics.median([3, 1, 2])"
    )
    program, endings = pinfold.compile(source), set()
    for steps in range(0, 20_000, 20):
        with program.start(limits=Limits(fuel=20_000)) as box:
            try:
                endings.add(box.function("f")(steps))
            except LimitExceeded:
                endings.add("stopped")
            assert box.function("f")(0) == 2
    assert endings == {2, "stopped"}


def test_usage_is_of_the_last_call(box):
    add, work = box.function("add"), box.function("work")
    for _ in range(2000):
        add(1)
    started = time.perf_counter()
    work(3_000_000)
    elapsed, long = time.perf_counter() - started, box.usage
    add(1)
    assert 0 < box.usage.fuel < 20 and long.fuel > 3_000_000
    assert 0 < box.usage.seconds and 0.001 < long.seconds <= elapsed and box.usage.peak_memory > 0


def test_output_is_written_by_the_end_of_each_call(program):
    out = io.StringIO()
    with program.start(stdout=out, limits=Limits(output=4)) as box:
        box.function("say")("one")
        box.function("say")("two")
        assert out.getvalue() == "one\ntwo\n"


@pytest.mark.inline
def test_each_thread_has_its_own_stack_limit(box):
    dive = box.function("dive")
    usual = threading.stack_size(512 << 10)
    try:
        assert in_thread(lambda: (dive(100), limit_of(dive, 30_000))) == (100, "stack")
    finally:
        threading.stack_size(usual)
    assert dive(30_000) == 30_000


class Signal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.heard = threading.Event()

    def write(self, text):
        self.heard.set()


def test_long_calls_overlap_refuse_intruders_and_can_be_cancelled(program):
    """Neither call ends by itself, and this thread needs the GIL to see both running and to cancel them."""
    signals, endings = [Signal(), Signal()], []
    boxes = [program.start(stdout=signal, limits=Limits(timeout=60)) for signal in signals]
    threads = [
        threading.Thread(target=lambda box=box: endings.append(limit_of(box.function("spin"), True))) for box in boxes
    ]
    for thread, signal in zip(threads, signals, strict=True):
        thread.start()
        assert signal.heard.wait(30)
    for box in boxes:
        for intrusion in (lambda box=box: box.function("add")(1), box.close):
            with pytest.raises(RuntimeError, match="running a call"):
                intrusion()
    for box, thread in zip(boxes, threads, strict=True):
        box.cancel()
        thread.join()
        box.cancel()  # With no call running, this does not reach the next one.
        assert box.function("work")(100_000) > 0
    assert endings == ["cancelled", "cancelled"]


def test_a_closed_sandbox_refuses_calls(program):
    with program.start() as box:
        add = box.function("add")
    for attempt in (lambda: add(1), lambda: box.function("add")):
        with pytest.raises(RuntimeError, match="closed"):
            attempt()


def test_a_function_keeps_its_instance_alive_and_no_longer():
    box = pinfold.compile("def f(x): return 1 // x").start()
    function, watched = box.function("f"), [weakref.ref(box), weakref.ref(box.program)]
    del box
    gc.collect()
    assert function(1) == 1
    try:
        function(0)
    except ScriptError:
        del function
    assert [reference() for reference in watched] == [None, None]


def test_a_cycle_through_a_host_function_is_collected():
    holder = []
    box = pinfold.compile("def f(): return size()", host={"size": holder.__len__}).start()
    holder.append(box.function("f"))
    assert holder[0]() == 1
    watched = weakref.ref(box)
    del box, holder
    gc.collect()
    assert watched() is None


def test_functions_wait_for_the_body_to_succeed():
    with pinfold.Sandbox(pinfold.compile("def f(): return DATA\n1 / 0\nDATA = [1]")) as box:
        with pytest.raises(ScriptError):
            box.run()
        box.run()
        with pytest.raises(RuntimeError, match="has not run to its end"):
            box.function("f")


def test_exports_default_to_all_and_then_to_the_public_functions():
    source = "def a(): pass\ndef _b(): return 2\nclass C: pass\nd = lambda: 4\n"
    assert pinfold.compile(source).exports == ("a",)
    assert pinfold.compile(source + "__all__ = ['_b', 'd']").exports == ("_b", "d")
    with pinfold.compile(source + "__all__ = ['a']", exports=["d"]).start() as box:
        assert box.function("d")() == 4
        with pytest.raises(KeyError, match="does not export 'a'; it exports d"):
            box.function("a")
    for listing, message in (("['z']", "does not define 'z'"), ("list('a')", "not known before")):
        with pytest.raises(pinfold.CompileError, match=message):
            pinfold.compile(f"{source}__all__ = {listing}")


def test_an_export_is_whatever_its_global_holds():
    source = """
import functools
@functools.cache
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
for n in range(3):
    last = lambda x, n=n: x * n
def once():
    global once
    del once
def double(x): return x * 2
double(1)
"""
    with pinfold.compile(source, exports=["fib", "last", "once", "double", "n"], inference="checked").start() as box:
        assert (box.function("fib")(80), box.function("last")("a")) == (23416728348467685, "aa")
        assert box.function("double")([1.5]) == [1.5, 1.5]
        box.function("once")()
        for name, message in (("once", "deleted"), ("n", "not callable")):
            with pytest.raises(TypeError, match=message):
                box.function(name)()


def test_inputs_are_copied_globals_that_keep_their_sharing(inference):
    xs = [1, 2]
    result = pinfold.run("a.append(3); b, max", inputs={"a": xs, "b": xs, "max": 4}, inference=inference)
    assert (result.value, xs) == (([1, 2, 3], 4), [1, 2])
    assert pinfold.run("'doc'\n__doc__, x", inputs={"x": 1}).value == ("doc", 1)
    assert pinfold.run("'text'", inputs={"x": 1}).value == "text"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"inputs": [1]}, TypeError),
        ({"inputs": {1: 1}}, TypeError),
        ({"host": {"a b": 1}}, ValueError),
        ({"host": {"class": 1}}, ValueError),
        ({"host": {"a": 1}, "inputs": {"a": 2}}, ValueError),
    ],
)
def test_bad_globals_are_rejected(options, error):
    with pytest.raises(error):
        pinfold.run("1", **options)


def test_a_program_pickles_with_its_host():
    host = {"size": pinfold.HostFunction(len, fuel=5), "UNIT": "m"}
    program = pickle.loads(pickle.dumps(pinfold.compile("def f(x): return size(x), UNIT", host=host)))
    assert program.start().function("f")("abc") == (3, "m")


@pytest.mark.inline
def test_a_million_calls_leak_neither_memory_nor_references(python):
    source = """
import resource, sys, pinfold

class Refusal(Exception): pass

def lookup(key, table=None):
    if key == "bad":
        raise Refusal(key)
    return TEXT

SCRIPT = '''
def rule(order: dict[str, object], extra=None):
    try:
        return [lookup(order["key"], table=order), order]
    except Exception:
        return None
def steps():
    yield [1]
    return "end"
'''
TEXT, GOOD, BAD = "t" * 50, {"key": "good", "xs": [1.5, 2**70]}, {"key": "bad"}
box = pinfold.compile(SCRIPT, host={"lookup": lookup}).start(limits=pinfold.Limits(memory="2MiB"))
rule, steps = box.function("rule"), box.function("steps")

def exercise(rounds):
    for _ in range(rounds):
        for _ in range(900):
            rule(GOOD, extra=GOOD)
        for _ in range(25):
            rule(BAD), list(steps()), next(steps())
        try:
            rule(TEXT)
        except TypeError:
            pass
    watched = TEXT, GOOD, GOOD["xs"], BAD, lookup, Refusal, box, StopIteration
    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return kilobytes, sys.getallocatedblocks(), [*map(sys.getrefcount, watched)]

before, after = exercise(50), exercise(1000)
print(after[0] - before[0] < 2048, after[1] - before[1] < 500, after[2] == before[2])
"""
    assert python(source).split() == ["True"] * 3
