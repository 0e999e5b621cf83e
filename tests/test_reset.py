"""`Sandbox.reset` brings back the state just after the module body."""

import io
import time
import weakref

import pytest

import pinfold
from pinfold.host.engine import engine

pytestmark = pytest.mark.usefixtures("isolation")

SCRIPT = """
import random
import sys

print("body")
random.seed(7)

class Account:
    rate = 2
    def __init__(self):
        self.history = [1.5, 10**30]
    def fee(self):
        return self.rate

def counter():
    count = 0
    def bump():
        nonlocal count
        count += 1
        return count
    return bump

def naturals():
    n = 0
    while True:
        n += 1
        yield n

account, bump, stream = Account(), counter(), naturals()
table = {str(n): [n] for n in range(SIZE)}
big = list(range(300))
name = "first"

def look():
    return (
        account.fee(), account.history, hasattr(account, "note"), bump(), next(stream), table, big, name,
        random.random(), sys.getrecursionlimit(), hash(Account()), "é".upper(),
    )

def change(n):
    global big, name
    Account.rate = n
    Account.fee = lambda self: -n
    account.note = "x" * n
    account.history.append([str(k) for k in range(n)])
    table.clear()
    table.update((k, str(k)) for k in range(n))
    big = [0.5] * n
    name += "!"
    sys.setrecursionlimit(500 + n)
    look()

def fail(how):
    change(20)
    if how == "error":
        raise ValueError([name])
    while True:
        if how == "memory":
            big.append([0] * 100_000)

def late():
    import json
    return json.dumps(json.loads('{"a": [1]}'))
"""


def start(size=50, inference="on", **options):
    return pinfold.compile(SCRIPT.replace("SIZE", str(size)), inference=inference).start(**options)


@pytest.mark.parametrize("stress", [False, True])
def test_every_kind_of_state_comes_back(inference, stress):
    output = io.StringIO()
    with start(inference=inference, stdout=output, gc_stress=stress) as box:
        look, change, late = map(box.function, ("look", "change", "late"))
        first, fuel = look(), box.usage.fuel
        for size in (1, 30, 3) if stress else (1, 20_000, 3, 700, 50_000):
            change(size)
            assert late() == '{"a": [1]}'
            assert look() != first
            box.reset()
            assert (look(), box.usage.fuel) == (first, fuel)
    assert output.getvalue() == "body\n"


@pytest.mark.parametrize("how", ["error", "memory", "fuel"])
def test_after_an_error_or_a_limit(how):
    with start(limits=pinfold.Limits(memory="4MiB", fuel=5_000_000)) as box:
        first = box.function("look")()
        for _ in range(3):
            with pytest.raises(pinfold.ScriptError) as caught:
                box.function("fail")(how)
            assert getattr(caught.value, "limit", "error") == how
            box.reset()
            assert box.function("look")() == first


def test_older_generators_are_stale():
    with start() as box:
        old = box.function("naturals")()
        assert next(old) == 1
        box.reset()
        new = box.function("naturals")()
        with pytest.raises(pinfold.StaleError):
            next(old)
        del old
        assert [next(new), next(new)] == [1, 2]


@pytest.mark.parametrize("make", ["[0] * 800_000", "[(n, n) for n in range(130_000)]"])
def test_state_that_the_snapshot_holds_can_be_replaced(make):
    source = f"data = {make}\ndef swap():\n    global data\n    data = None\n    data = {make}\n    return len(data)"
    with pinfold.compile(source + "\ndef size(): return len(data)").start(limits=pinfold.Limits(memory="8MiB")) as box:
        size = box.function("size")()
        assert box.usage.peak_memory > 4 << 20
        for _ in range(3):
            assert box.function("swap")() == size
            box.reset()


def test_a_snapshot_is_counted_once_it_has_used_up_its_share():
    program, limits = pinfold.compile("data = b'x' * (24 << 20)"), pinfold.Limits(memory="32MiB")
    program.run(limits=limits)
    with pytest.raises(pinfold.LimitExceeded, match="the copy that `reset` needs") as caught:
        program.start(limits=limits)
    assert caught.value.limit == "memory"


def test_blank_memory_takes_no_room_in_the_snapshot_and_comes_back():
    source = "data = bytearray(1) * (28 << 20)\ndef swap(at): old, data[at] = data[at], 1; return old"
    with pinfold.compile(source).start(limits=pinfold.Limits(memory="32MiB")) as box:
        swap = box.function("swap")
        assert [swap(1 << 20), swap(1 << 20), box.reset(), swap(1 << 20)] == [0, 1, None, 0]


def test_opaque_objects_follow_the_state():
    class Thing:
        pass

    source = "held = make()\ndef swap(new):\n    global held\n    old, held = held, new\n    return old"
    with pinfold.compile(source, host={"make": Thing}).start(gc_stress=True) as box:
        swap, later = box.function("swap"), Thing()
        first, second = weakref.ref(swap(later)), weakref.ref(later)
        assert swap(later) is later
        del later
        box.reset()
        assert second() is None and first() is not None
        assert swap(None) is first()
    assert first() is None


def test_a_small_state_resets_quickly():
    with start() as box:
        began = time.process_time()
        for _ in range(2000):
            box.reset()
        assert time.process_time() - began < 1


def test_refused_during_a_call_and_after_closing():
    boxes = []
    program = pinfold.compile("def go(): again()", host={"again": lambda: boxes[0].reset()})
    boxes.append(program.start())
    with pytest.raises(pinfold.ScriptError, match="running a call"):
        boxes[0].function("go")()
    boxes[0].close()
    with pytest.raises(RuntimeError, match="closed"):
        boxes[0].reset()
    with pinfold.Sandbox(program) as unstarted, pytest.raises(RuntimeError, match="Program.start"):
        unstarted.reset()


def test_every_root_in_the_context_is_saved_or_forgotten():
    layouts = engine().image.interface.layouts
    roots = {name for name, field in layouts["Context"].fields.items() if field.kind.is_traced}
    forgotten = {"error", "handled", "caught", "unmade_class", "unmade_context", "being_printed"}
    assert roots - layouts["Snapshot"].fields.keys() == forgotten


def test_reset_opens_a_stream_that_a_call_closed():
    box = pinfold.compile("import sys\ndef shut(): sys.stdout.close()\ndef say(): print(end='')").start()
    box.function("shut")()
    with pytest.raises(pinfold.ScriptError, match="closed file"):
        box.function("say")()
    box.reset()
    assert box.function("say")() is None
