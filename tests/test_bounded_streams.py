"""Streams: stepping, feeding, state and swaps."""

import ctypes
import gc
import struct
import weakref
from array import array
from collections import deque
from itertools import accumulate

import numpy as np
import pytest

import pinfold
from pinfold import Limits, Target

pytestmark = pytest.mark.usefixtures("isolation")

PRELUDE = """
from collections.abc import Generator, Iterator
from typing import Annotated, NamedTuple
from pinfold import Array, Byte, Fixed, MaxLen, bounded
"""

SOURCE = """
GAIN: int = 1

class Reading(NamedTuple):
    is_valid: bool
    value: int

@bounded
def total(n: int) -> Generator[int, int]:
    level = 0
    while True:
        level += GAIN * n
        n = yield level

@bounded
def halves() -> Generator[float, float]:
    x = 0.0
    while True:
        x = yield x / 2

@bounded
def records() -> Generator[tuple[int, Byte], Reading]:
    level = 0
    while True:
        reading = yield level, Byte(level)
        if reading.is_valid:
            level += reading.value

@bounded
def countdown(n: int) -> Iterator[int]:
    while n:
        yield n
        n -= 1

@bounded
def labels() -> Generator[tuple[int, str], int]:
    last: Annotated[str, MaxLen(12)] = ""
    count = 0
    while True:
        n = yield count, last + "!"
        pair = n, f"#{n}"
        last, count = pair[1], count + 1

@bounded
def keeper(first: Thing) -> Generator[tuple[str, str, Thing], Thing]:
    held, mood = first, "calm"
    trail: Annotated[str, MaxLen(8)] = "é"
    while True:
        held = yield mood, trail, held
        trail += "."
"""

SUCCESSOR = """
GAIN: int = 1

@bounded
def total(n: int) -> Generator[int, int]:
    level, bonus = 0, 100
    while True:
        level += GAIN * n + bonus
        bonus += 100
        n = yield level

@bounded
def keeper(first: Thing) -> Generator[tuple[str, str, Thing], Thing]:
    held, mood = first, "never seen"
    trail: Annotated[str, MaxLen(9)] = ""
    while True:
        yield mood + "er", trail + "+", held

@bounded
def records(seed: int) -> Generator[tuple[int, Byte], tuple[int, int]]:
    while True:
        yield 0, Byte(0)

@bounded
def halves(level: float) -> Generator[float, float]:
    while True:
        yield level

@bounded
def countdown(start: int) -> Iterator[float]:
    while True:
        yield 0.0

@bounded
def labels() -> Generator[tuple[int, str], int]:
    count = 0.5
    while True:
        yield int(count), ""
        count += 1
"""

TARGET = Target(word_bits=32)


class Thing:
    pass


@pytest.fixture(scope="module")
def program():
    return pinfold.compile(PRELUDE + SOURCE, target=TARGET)


@pytest.fixture(scope="module")
def successor():
    return pinfold.compile(PRELUDE + SUCCESSOR, target=TARGET)


@pytest.fixture
def box(program):
    with program.start() as box:
        yield box


def test_each_stream_has_its_own_state(box):
    first, second = box.function("total")(1), box.function("total")(10)
    assert (next(first), next(second), first.send(2), second.send(20)) == (1, 10, 3, 30)
    assert (first.state, second.state) == ({"n": 2, "level": 3}, {"n": 20, "level": 30})
    assert box.usage.fuel <= box.program.bounds("total").fuel


def test_a_value_that_does_not_fit_leaves_the_stream_as_it_was(box):
    stream = box.function("total")(1)
    next(stream)
    with pytest.raises(OverflowError, match="the value sent"):
        stream.send(1 << 31)
    with pytest.raises(OverflowError, match=r"samples\[1\]"):
        stream.feed([1, 1 << 31])
    assert stream.send(1) == 2


@pytest.mark.parametrize(
    "samples",
    [
        array("i", [1, -2, 3]),
        array("b", [1, -2, 3]),
        np.array([1, -2, 3]),
        np.array([1, -2, 3], ">i4"),
        np.array([1, 0, -2, 0, 3], "i4")[::2],
        (ctypes.c_int16 * 3)(1, -2, 3),
        struct.pack("<3i", 1, -2, 3),
        [1, -2, 3],
        range(0),
    ],
    ids=lambda samples: type(samples).__name__,
)
def test_feeding_is_sending_each_item(box, samples):
    stream = box.function("total")(0)
    expected = list(accumulate([1, -2, 3] if len(samples) else []))
    assert stream.feed(samples) == array("i", expected)
    assert stream.send(10) == 10 + sum(expected[-1:])


def test_floats_are_converted_to_the_streams_width(box):
    stream = box.function("halves")()
    assert [*stream.feed(np.array([1, 3], "f")), *stream.feed(array("q", [5]))] == [0.5, 1.5, 2.5]


def test_packed_records_go_in_and_come_out(box):
    stream = box.function("records")()
    assert stream.feed(struct.pack("<?i?i?i", 1, 5, 0, 7, 1, 300)) == struct.pack("<iBiBiB", 5, 5, 5, 5, 305, 49)
    rows = np.array([(-305, 1.5, True)], [("value", "i8"), ("other", "f"), ("is_valid", "?")])
    assert stream.feed(rows) == struct.pack("<iB", 0, 0)
    with pytest.raises(ValueError, match="not a whole number of Reading"):
        stream.feed(bytes(6))
    with pytest.raises(ValueError, match="record 0 of the buffer is not a value"):
        stream.feed(struct.pack("<Bi", 2, 5))
    assert stream.send((True, 1)) == (1, 1)


def test_a_feed_is_short_if_the_stream_ends(box):
    stream = box.function("countdown")(3)
    assert (list(stream.feed(2)), list(stream.feed(5)), list(stream.feed(5)), list(stream)) == ([3, 2], [1], [], [])


def test_a_failure_in_a_feed_names_its_item(box):
    with pytest.raises(pinfold.ScriptError, match="OverflowError") as failure:
        box.function("total")(0).feed([1, 2**31 - 2, 1])
    assert failure.value.__notes__ == ["The stream was fed item 2."]


def test_strings_cannot_be_fed(box):
    with pytest.raises(TypeError, match="step it with send"):
        box.function("labels")().feed([1])


def test_the_fuel_limit_is_for_each_step_of_a_feed(program):
    with program.start(limits=Limits(fuel=10_000)) as box:
        assert box.function("total")(0).feed([1] * 5000)[-1] == 5000


def test_a_borrowed_value_is_stale_after_the_reset(box):
    stream = box.function("labels", borrow=True)()
    next(stream)
    handle = stream.send(7)
    text, copy = handle[1], handle.materialise()
    assert stream.send(8) == (2, "#8!")
    for stale in (handle, text):
        with pytest.raises(pinfold.StaleError):
            stale.materialise()
    assert copy == (1, "#7!")


def test_a_stream_is_stale_after_its_instance_is_reset(box, successor):
    stream = box.function("total")(1)
    box.reset()
    for use in (lambda: next(stream), lambda: stream.state, lambda: stream.feed([1]), lambda: stream.swap(successor)):
        with pytest.raises(pinfold.StaleError):
            use()


@pytest.mark.inline
def test_ten_million_steps_never_touch_the_heap(program):
    """On a stressed heap every allocation is counted, and only an allocation can start a collection."""
    with program.start(gc_stress=True) as box:
        stream = box.function("labels")()
        next(stream)
        memory, box._context["failing_allocation"] = box.usage.peak_memory, 1
        (last,) = deque(map(stream.send, range(10_000_000)), maxlen=1)
        assert last == (10_000_000, "#9999999!")
        assert (box.usage.peak_memory, box._context["failing_allocation"]) == (memory, 1)
        assert 0 < box.usage.arena_bytes <= program.bounds("labels").arena_bytes
        with pytest.raises(pinfold.LimitExceeded):
            box.function("labels")()  # This does allocate, which shows that the trap was set.


def test_a_swap_carries_state_over_by_name(box, program, successor):
    stream = box.function("total")(1)
    assert (next(stream), stream.send(2)) == (1, 3)
    stream.swap(successor)
    assert stream.state == {"n": 2, "level": 3}
    assert (stream.send(4), stream.state) == (107, {"n": 4, "level": 107, "bonus": 200})
    stream.swap(program)
    assert list(stream.feed([1, 1])) == [108, 109]


def test_a_tuned_global_stays_tuned_across_a_swap(box, successor):
    stream = box.function("total")(1)
    box.ref("GAIN").value = 10
    next(stream)
    stream.swap(successor)
    assert stream.send(1) == 10 + 10 + 100


def test_strings_and_opaque_objects_cross_resets_and_swaps_under_gc_stress(program, successor):
    with program.start(gc_stress=True) as box:
        stream = box.function("keeper")(Thing())
        first = weakref.ref(next(stream)[2])
        held = weakref.ref(stream.send(Thing())[2])
        assert stream.state == {"held": held(), "mood": "calm", "trail": "é."}
        stream.swap(successor)
        last = weakref.ref(stream.send(Thing())[2])
        for _ in range(3):
            assert stream.send(Thing()) == ("calmer", "é..+", last())
        gc.collect()
        assert (first(), held(), type(last())) == (None, None, Thing)


@pytest.mark.parametrize(
    ("name", "arguments", "sent", "reason"),
    [
        ("records", (), (True, 2), r"is sent tuple\[int, int\], but the stream is sent Reading"),
        ("countdown", (9,), None, "yields float, but the stream yields int"),
        ("labels", (), 1, "'count' is float in the new code, but int now"),
        ("halves", (), 1.0, "'level' needs a constant initial value"),
    ],
)
def test_a_refused_swap_leaves_the_old_code_running(box, successor, name, arguments, sent, reason):
    stream, untouched = box.function(name)(*arguments), box.function(name)(*arguments)
    assert next(stream) == next(untouched)
    with pytest.raises(pinfold.SwapError, match=reason):
        stream.swap(successor)
    assert [stream.send(sent) for _ in range(3)] == [untouched.send(sent) for _ in range(3)]


def test_a_swap_cannot_redefine_a_type_or_narrow_what_is_sent():
    def version(members, longest):
        return pinfold.compile(
            f"{PRELUDE}from enum import Enum\nclass Mode(Enum): {members}\n"
            f"@bounded\ndef f() -> Generator[int, Annotated[str, MaxLen({longest})]]:\n"
            " mode = Mode.ON\n while True: yield mode.value"
        )

    with version("ON = 1; OFF = 0", 3).start() as box:
        stream = box.function("f")()
        with pytest.raises(pinfold.SwapError, match="defines Mode differently; rename 'mode'"):
            stream.swap(version("OFF = 0; ON = 1", 3))
        with pytest.raises(pinfold.SwapError, match="lower MaxLen"):
            stream.swap(version("ON = 1; OFF = 0", 2))
        assert (next(stream), stream.send("abc")) == (1, 1)


def test_a_swap_must_fit_the_instance(program):
    costly = (
        "@bounded\ndef total(n: int) -> Generator[int, int]:\n while True: n = yield sum(i % 3 for i in range(9999))"
    )
    with program.start(limits=Limits(fuel=10_000)) as box:
        stream = box.function("total")(1)
        next(stream)
        for source, target, reason in [
            ("", TARGET, "no bounded stream called 'total'"),
            (PRELUDE + costly, TARGET, "the limit is 10,000"),
            (PRELUDE + costly, Target(), "64-bit words"),
        ]:
            with pytest.raises(pinfold.SwapError, match=reason):
                stream.swap(pinfold.compile(source, target=target))
        assert stream.send(1) == 2
