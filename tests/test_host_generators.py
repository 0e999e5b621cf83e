"""Stepping a script's generators from the host."""

import gc
import threading
from collections.abc import Generator

import pytest

import pinfold
from pinfold import LimitExceeded, Limits, ScriptError

pytestmark = pytest.mark.usefixtures("isolation")

SOURCE = """
log = []

def totals(total: int):
    try:
        while (amount := (yield [total])) is not None:
            try:
                total += amount
                print(end="." * amount)
            except TypeError:
                pass
        return total, "done"
    finally:
        log.append("finally")

def stubborn():
    while True:
        try:
            yield "ready"
        except BaseException as error:
            yield repr(error)

def squares(count):
    return (n * n for n in range(count))

def failing(divisor):
    yield 1
    yield 1 // divisor
    while True:
        pass

def holding(size):
    kept = [0] * size
    yield len(kept)
    yield len(kept)

def events():
    return log
"""


@pytest.fixture(params=["on", "off", "stress"])
def box(request):
    program = pinfold.compile(SOURCE, inference="off" if request.param == "off" else "checked")
    with program.start(gc_stress=request.param == "stress", limits=Limits(fuel=200_000, memory="8MiB")) as box:
        yield box


def test_the_generator_protocol(box):
    stream = box.function("totals")(1)
    assert isinstance(stream, Generator) and iter(stream) is stream
    with pytest.raises(TypeError, match="just-started"):
        stream.send(1)
    assert (next(stream), stream.send(2), stream.send([])) == ([1], [3], [3])
    with pytest.raises(StopIteration) as caught:
        next(stream)
    assert caught.value.value == (3, "done")
    with pytest.raises(StopIteration) as caught:
        stream.send(1)
    assert caught.value.value is None
    with pytest.raises(KeyError):
        stream.throw(KeyError)
    stream.close()


@pytest.mark.inline
def test_generators_interleave_and_each_step_has_fresh_limits(box):
    streams = [box.function("squares")(count) for count in (3, 5, 4)]
    assert list(zip(*streams, strict=False)) == [(0, 0, 0), (1, 1, 1), (4, 4, 4)]
    assert [list(stream) for stream in streams] == [[], [9, 16], [9]]
    assert sum(1 for _ in box.function("squares")(100_000)) == 100_000 and box.usage.fuel < 50


def test_closing_runs_finally_clauses(box):
    box.function("totals")(0).close()
    stream = box.function("totals")(0)
    next(stream)
    assert box.function("events")() == []
    stream.close()
    assert box.function("events")() == ["finally"] and list(stream) == []


def test_throwing(box):
    stream = box.function("stubborn")()
    assert (next(stream), stream.throw(ValueError("no")), next(stream)) == ("ready", "ValueError('no')", "ready")
    with pytest.raises(RuntimeError, match="ignored GeneratorExit"):
        stream.close()
    with pytest.raises(TypeError, match="BaseException"):
        stream.throw(3)
    stream, original = box.function("totals")(0), TypeError("k")
    next(stream)
    with pytest.raises(ScriptError) as caught:
        stream.throw(original)
    assert caught.value.__cause__ is original and list(stream) == []


def test_an_error_or_a_limit_ends_only_the_generator(box):
    broken, endless = box.function("failing")(0), box.function("failing")(1)
    assert next(broken) == next(endless) == next(endless) == 1
    with pytest.raises(ScriptError) as caught:
        next(broken)
    assert [(frame.function, frame.locals) for frame in caught.value.frames] == [("failing", {"divisor": 0})]
    with pytest.raises(LimitExceeded):
        next(endless)
    assert list(broken) == list(endless) == [] and list(box.function("squares")(2)) == [0, 1]


def test_a_generator_is_kept_until_it_is_dropped_or_closed(box):
    holding, closed = box.function("holding"), []
    for _ in range(10):  # Each holds a fifth of the memory.
        assert next(holding(200_000)) == 200_000
        closed.append(holding(200_000))
        next(closed[-1])
        closed[-1].close()
    kept = [holding(200_000) for _ in range(10)]
    with pytest.raises(LimitExceeded, match="memory"):
        list(map(next, kept))
    assert next(kept[0]) == 200_000


@pytest.mark.inline
def test_another_thread_may_drop_generators_during_a_call():
    source = "def make(n):\n    yield [n]\ndef churn():\n    started()\n    while True: [[0] * 9 for _ in range(99)]"
    started = threading.Event()
    with pinfold.compile(source, host={"started": started.set}).start() as box:
        streams = [box.function("make")(n) for n in range(20_000)]

        def drop():
            started.wait()
            del streams[::2]
            box.cancel()

        thread = threading.Thread(target=drop)
        thread.start()
        with pytest.raises(LimitExceeded, match="cancelled"):
            box.function("churn")()
        thread.join()
        streams += [box.function("make")(n) for n in range(5)]
        assert [next(stream) for stream in streams] == [[n] for n in (*range(1, 20_000, 2), *range(5))]


def test_a_generator_keeps_its_instance_alive_but_not_open():
    stream = pinfold.compile(SOURCE).start().function("squares")(3)
    gc.collect()
    assert list(stream) == [0, 1, 4]
    with pinfold.compile(SOURCE).start() as box:
        stream = box.function("squares")(3)
    with pytest.raises(RuntimeError, match="closed"):
        next(stream)
    stream.close()
    with pytest.raises(TypeError):
        type(stream)()
