"""Bounded functions at their boundary with the host."""

import gc
import weakref
from typing import NamedTuple

import numpy as np
import pytest

import pinfold
from pinfold import Byte, Fixed, HostFunction, Limits, Target

pytestmark = pytest.mark.usefixtures("isolation")

SOURCE = """
from typing import Annotated, Final, NamedTuple
from pinfold import Array, Byte, Fixed, MaxLen, bounded

RATE: float = 0.5
COUNT: Final = 3

class Item(NamedTuple):
    name: Annotated[str, MaxLen(4)]
    count: int

@bounded
def take(n: int = 0, x: float = 0.0, byte: Byte = Byte(0), q: Fixed[8] = Fixed[8](0), pair: Array[int, 2] = [0, 0],
         *, items: Annotated[list[Item], MaxLen(2)] = []) -> int:
    note("ran")
    return n + len(items)

@bounded
def total(prices: Annotated[list[float], MaxLen(100)]) -> float:
    return sum(prices) * RATE * COUNT

@bounded
def label(item: Item) -> tuple[Item, str, str]:
    return item, f"{item.name}:{item.count}", "static"

@bounded
def convert(n: int) -> tuple[float, str]:
    total = 0.0
    for _ in range(4):
        total += price(n)
    return total, name_of(n)

@bounded
def choose(first: Thing, second: Thing, n: int) -> tuple[Thing, list[Thing], bool]:
    made: Annotated[list[Thing], MaxLen(5)] = []
    for _ in range(min(n, 5)):
        thing: Thing = make()
        made.append(thing)
    return second if n else first, made, first is second

@bounded
def square(n: int) -> int:
    return n * n
"""


class Thing:
    pass


class Item(NamedTuple):
    name: str
    count: int


def price(n: int) -> float:
    return "free" if n == 0 else 1 / (n - 1)


def name_of(n: int) -> str:
    return "x" * n


NOTES = []
HOST = {
    "note": HostFunction(NOTES.append, fuel=1),
    "price": HostFunction(price, fuel=5000),
    "name_of": HostFunction(name_of, fuel=50, arena_bytes=8),
    "make": HostFunction(Thing, fuel=1, max_calls=4),
}


@pytest.fixture(scope="module")
def program():
    return pinfold.compile(SOURCE, host=HOST, target=Target(word_bits=16, float_bits=32))


@pytest.fixture
def box(program):
    NOTES.clear()
    with program.start() as box:
        yield box


@pytest.mark.parametrize(
    ("name", "fitting", "too_much", "error", "message"),
    [
        ("n", 32767, 32768, OverflowError, "n: 32768 does not fit int at 16 bits"),
        ("n", -32768, -32769, OverflowError, "n: -32769 does not fit"),
        ("n", np.int8(1), 1.0, TypeError, "n: expected int, got float"),
        ("x", 3e38, 4e38, OverflowError, "x: 4e+38 does not fit float at 32 bits"),
        ("byte", 255, 256, OverflowError, "byte: 256 does not fit Byte"),
        ("byte", Byte(1), -1, OverflowError, "byte: -1 does not fit Byte"),
        ("q", 127.99, 128, OverflowError, "q: 128 does not fit Fixed[8]"),
        ("q", Fixed[8](1), Fixed[4](1), TypeError, "q: expected Fixed[8], got Fixed[4]"),
        ("pair", (1, 2), [1], ValueError, "pair: expected Array[int, 2], got 1 items"),
        ("pair", np.array([1, 2]), np.array([1, 1 << 16]), OverflowError, "pair[1]: 65536 does not fit"),
        ("items", [("a", 1)] * 2, [("a", 1)] * 3, ValueError, "items: a list of 3 items is past its MaxLen(2)"),
        ("items", [Item("😀" * 4, 1)], [Item("abcde", 1)], ValueError, "items[0].name: a string of 5 characters"),
        ("items", [{"name": "", "count": 1}], [{"name": ""}], TypeError, "items[0]: expected Item, got dict"),
    ],
)
def test_an_argument_that_does_not_fit_raises_before_anything_runs(box, name, fitting, too_much, error, message):
    take = box.function("take")
    with pytest.raises(error) as refusal:
        take(**{name: too_much})
    assert str(refusal.value).startswith(message)
    assert NOTES == []
    take(**{name: fitting})
    assert NOTES == ["ran"]


def test_parsing_an_unusual_int_stays_within_the_bound():
    program = pinfold.compile("from pinfold import bounded\n@bounded\ndef again(n: int): return int(str(n))")
    with program.start() as box:
        assert box.function("again")(2**63 - 1) == 2**63 - 1
        assert box.usage.fuel <= program.bounds("again").fuel


def test_leaving_the_word_is_the_scripts_error(box):
    with pytest.raises(pinfold.ScriptError, match="OverflowError") as failure:
        box.function("square")(182)
    assert (failure.value.frames[-1].locals, box.function("square")(181)) == ({"n": 182}, 32761)


def test_a_host_function_costs_what_was_declared(box):
    assert box.function("convert")(5) == (1.0, "xxxxx")
    bounds = box.program.bounds("convert")
    assert 20_050 < box.usage.fuel <= bounds.fuel < 20_150
    assert 5 < box.usage.arena_bytes <= bounds.arena_bytes


@pytest.mark.parametrize(("n", "failure"), [(0, "TypeError"), (1, "ZeroDivisionError"), (9, "ValueError")])
def test_a_host_function_that_breaks_its_word_fails_the_call(box, n, failure):
    with pytest.raises(pinfold.ScriptError) as raised:
        box.function("convert")(n)
    assert (raised.value.type_name, box.function("convert")(8)[1]) == (failure, "x" * 8)


def test_max_calls_applies(box):
    with pytest.raises(pinfold.LimitExceeded) as stop:
        box.function("choose")(Thing(), Thing(), 5)
    assert stop.value.limit == "host_calls"


def test_a_borrowed_result_can_be_an_argument():
    source = "from pinfold import bounded\n@bounded\ndef make(n: int): return n, n + 1\n"
    with pinfold.compile(source + "@bounded\ndef add(p: tuple[int, int]): return p[0] + p[1]").start() as box:
        assert box.function("add")(box.function("make", borrow=True)(3)) == 7


def test_a_borrowed_result_is_stale_after_the_next_call(box):
    label = box.function("label", borrow=True)
    handle = label(("né", 2))
    item, text, static = handle
    copy = handle.materialise()
    assert (item.type_name, item.count, text.contains_dynstr(), static.contains_dynstr()) == ("Item", 2, True, False)
    label(("b", 3))
    for stale in (handle, item, text, static):
        with pytest.raises(pinfold.StaleError):
            stale.materialise()
    assert copy == (("né", 2), "né:2", "static")


@pytest.mark.parametrize("ending", ["reset", "close"])
def test_a_borrowed_result_does_not_outlive_its_instance(box, ending):
    handle = box.function("label", borrow=True)(("a", 1))
    getattr(box, ending)()
    with pytest.raises(pinfold.StaleError):
        handle[0]


def test_the_host_tunes_an_annotated_global(box):
    total = box.function("total")
    assert total([1, 2.0]) == 4.5
    box.ref("RATE").value = 2.0
    assert total(np.ones(3)) == 18
    box.reset()
    assert box.function("total")([1, 2.0]) == 4.5


def test_opaque_objects_keep_their_identity_under_gc_stress(program):
    with program.start(gc_stress=True) as box:
        choose, first, second = box.function("choose"), Thing(), Thing()
        chosen, made, is_same = choose(first, second, 4)
        assert (chosen, is_same, [type(each) for each in set(made)]) == (second, False, [Thing] * 4)
        dropped = [weakref.ref(each) for each in (second, *made)]
        del chosen, second, made
        assert choose(first, first, 0) == (first, [], True)
        choose(Thing(), Thing(), 0)  # New objects allocate, and so the heap is collected.
        gc.collect()
        assert [each() for each in dropped] == [None] * 5


def test_a_bound_above_the_fuel_limit_is_refused_at_the_start(program):
    most = program.bounds("convert").fuel
    with program.start(limits=Limits(fuel=most)) as box:
        assert box.function("convert")(2) == (4.0, "xx")
    with pytest.raises(pinfold.BoundsError) as refusal:
        program.start(limits=Limits(fuel=most - 1))
    (found,) = refusal.value.diagnostics
    assert (found.code, found.source_line) == ("over-limit", "def convert(n: int) -> tuple[float, str]:")


def test_a_bound_above_the_memory_limit_is_refused_at_the_start():
    program = pinfold.compile("import pinfold\n@pinfold.bounded\ndef f(n: int): return ([n] * 500_000)[n]")
    with pytest.raises(pinfold.BoundsError, match="'f' may need 4,000,.* bytes, and the memory limit is 4,000,000"):
        program.start(limits=Limits(memory=4_000_000))
    with program.start(limits=Limits(memory=5_000_000)) as box:
        assert box.function("f")(7) == 7


def test_a_proof_takes_what_it_can_from_the_hosts_globals():
    def half(n: Unimported) -> float:  # noqa: F821
        return n / 2

    def odd(n) -> np.no_such_type:
        return n

    host = {"half": HostFunction(half), "odd": HostFunction(odd), "SCALE": np.int8(3), "IS_ON": np.True_}
    source = "import pinfold\n@pinfold.bounded\ndef f(n: int):\n x = half(n)\n return x * SCALE, IS_ON\nf(1)"
    assert pinfold.run(source, host=host).value == (1.5, True)


VARYING = """
from collections.abc import Generator
from typing import Annotated, NamedTuple
from pinfold import MaxLen, Ref, bounded, ref

class Probe(NamedTuple):
    cell: Ref[int]
    @property
    def level(self): return self.cell.value

class Gauge(NamedTuple):
    @property
    def level(self): return reading()

@bounded
def by_reference(n: int):
    probe = Probe(ref(n))
    if 0 <= probe.level < 3:
        n = 1000
        return [10, 20, 30][probe.level]

@bounded
def by_host(n: int):
    gauge = Gauge()
    if 0 <= gauge.level < 3:
        return [10, 20, 30][gauge.level]

@bounded
def in_a_loop_test(n: int) -> Generator[int]:
    items: Annotated[list[int], MaxLen(2)] = []
    for _ in range(1):
        while items.append(n) is None:
            yield len(items)
"""


def test_a_check_is_not_dropped_for_a_value_that_has_changed_since_its_test():
    readings = iter((0, 1000))

    def reading() -> int:
        return next(readings)

    box = pinfold.compile(VARYING, host={"reading": pinfold.HostFunction(reading)}).start()
    for name in "by_reference", "by_host":
        with pytest.raises(pinfold.ScriptError, match="IndexError"):
            box.function(name)(1)
    stream = box.function("in_a_loop_test")(1)
    assert (next(stream), next(stream)) == (1, 2)
    with pytest.raises(pinfold.ScriptError, match="MaxLen"):
        next(stream)
