"""Plain values that cross between a script and the host."""

import math
import struct
import sys
import textwrap
import threading
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pinfold
from pinfold.values import CANONICAL_NAN

pytestmark = pytest.mark.usefixtures("isolation")

SOURCE = """
def echo(value): return value
def show(value): return ascii(value)
def look_up(table): return [table[key] for key in list(table)]
def are_same(first, second, third): return first is second, first is third[0]
def relay(value): return host_echo(value)
"""
EDGES = [sign * 2**bits + step for sign in (1, -1) for bits in (30, 47, 62, 63, 64) for step in (-1, 0, 1)]
TEXT = st.text(st.characters(exclude_categories=()), max_size=50) | st.text("ab\0", max_size=40)
ATOMS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.integers(-(2**400), 2**400),
    st.sampled_from(EDGES),
    st.floats(allow_nan=False),
    TEXT,
    st.sampled_from(["\ud800", "a\udfff", "\udc00\ud800", "\xe9" * 40]),
    st.binary(max_size=50),
)
KEYS = st.recursive(ATOMS, lambda keys: st.frozensets(keys, max_size=3) | st.tuples(keys, keys), max_leaves=4)
VALUES = st.recursive(
    KEYS | st.sets(KEYS, max_size=4) | st.just(math.nan),
    lambda values: st.lists(values) | st.lists(values).map(tuple) | st.dictionaries(KEYS | TEXT, values, max_size=12),
    max_leaves=12,
)
MODES = pytest.mark.parametrize("mode", [("on", False), ("off", False), ("on", True)], ids=["on", "off", "stressed"])


@cache
def program(inference="on"):
    return pinfold.compile(SOURCE, host={"host_echo": lambda value: value}, inference=inference)


@cache
def function(name, inference="on", gc_stress=False):
    return program(inference).start(gc_stress=gc_stress).function(name)


def spelled(value):
    """Text that tells 1 from 1.0 and True, and 0.0 from -0.0, but ignores the order of sets."""
    if isinstance(value, set | frozenset):
        return type(value).__name__, sorted(map(repr, map(spelled, value)))
    if isinstance(value, list | tuple | dict):
        return type(value).__name__, [spelled(item) for item in (value.items() if isinstance(value, dict) else value)]
    return ascii(value)


@MODES
@given(value=VALUES)
def test_plain_values_come_back_the_same(mode, value):
    assert spelled(function("echo", *mode)(value)) == spelled(value)
    assert spelled(function("relay", *mode)(value)) == spelled(value)


@given(value=ATOMS)
def test_the_script_sees_the_same_atom(value):
    assert function("show")(value) == ascii(value)


@given(table=st.dictionaries(KEYS | TEXT, st.integers(), max_size=30))
def test_the_script_finds_every_key(table):
    assert function("look_up")(table) == list(table.values())


def test_keys_that_differ_in_one_place_are_not_confused():
    tables = [
        {"k" * place + letter + "k" * (length - place - 1): place for place in range(length) for letter in "abc"}
        for length in range(1, 35)
    ]
    for table in tables * 2:
        assert list(function("echo")(table).items()) == list(table.items())


@MODES
@given(sign=st.integers(0, 1), payload=st.integers(1, 2**52 - 1) | st.integers(1, 15).map(lambda top: top << 48))
def test_no_nan_can_forge_a_word(mode, sign, payload):
    (nan,) = struct.unpack("<d", struct.pack("<Q", sign << 63 | 0x7FF << 52 | payload))
    echo = function("echo", *mode)
    copies = echo(nan), echo([nan])[0], echo((nan,))[0], echo({"x": nan})["x"], *echo({nan}), *echo({nan: 0})
    assert {struct.pack("<d", copy) for copy in copies} == {struct.pack("<Q", CANONICAL_NAN)}


@MODES
def test_sharing_and_cycles_are_kept(mode):
    shared = {"text": "x" * 1000}
    knot = ([shared, shared, shared["text"]],)
    knot[0].append(knot)
    shared["itself"] = shared
    copy = function("echo", *mode)(knot)
    first, second, text, itself = copy[0]
    assert first is second is not shared and text is first["text"] and itself is copy and first["itself"] is first


def test_arguments_keep_what_they_share():
    shared = [1]
    assert function("are_same")(shared, shared, [shared]) == (True, True)
    assert function("are_same")([1], [1], [[1]]) == (False, False)


def test_a_key_is_whole_before_it_is_hashed():
    key = (1, (2, frozenset([3])))
    value = (key, frozenset([key]), {key: 1}, {(key, key)})
    assert function("echo")(value) == value
    assert function("look_up")({key: 1, (key,): 2}) == [1, 2]


def test_shared_parts_are_copied_once():
    tower = ()
    for _ in range(200):
        tower = (tower, [tower])
    copy = function("echo")(tower)
    assert copy[0] is copy[1][0]


def test_long_containers_are_copied_whole():
    numbers = list(range(10_000))
    value = [numbers, [*numbers, [], *numbers], {str(number): number for number in numbers}, tuple(numbers)]
    assert function("echo")(value) == value


@pytest.mark.inline
def test_values_nest_to_any_depth_on_a_small_stack(python):
    # The values are never freed, since the host's own way of doing that needs a larger stack.
    source = """
        import os, threading, pinfold
        program = pinfold.compile("def echo(value): return value")
        kept = []
        def check(wrap, unwrap, count):
            deep = None
            for _ in range(count):
                deep = wrap(deep)
            with program.start(limits=pinfold.Limits(memory="1GiB", timeout=None)) as box:
                copy, depth = box.function("echo")(deep), 0
            kept.extend([deep, copy])
            while copy is not None:
                copy, depth = unwrap(copy), depth + 1
            print(depth, flush=True)
        def main():
            check(lambda inner: [inner], lambda outer: outer[0], 1_000_000)
            check(lambda inner: (inner,), lambda outer: outer[0], 1_000_000)
            check(lambda inner: {"k": (inner,)}, lambda outer: outer["k"][0], 100_000)
        threading.stack_size(256 << 10)
        thread = threading.Thread(target=main)
        thread.start()
        thread.join()
        os._exit(0)
    """
    assert python(textwrap.dedent(source)).split() == ["1000000", "1000000", "100000"]


def test_a_key_that_is_too_deep_to_hash_is_an_error():
    deep = ()
    for _ in range(5000):
        deep = (deep,)
    with pytest.raises(pinfold.ScriptError, match="RecursionError"):
        function("echo")({deep: 1})
    with pytest.raises(pinfold.ScriptError, match=r"nested so deeply cannot be passed to the host \(at \[0\]\)"):
        pinfold.run("t = ()\nfor _ in range(101): t = (t,)\n[{t}]")
    assert len(pinfold.run("t = ()\nfor _ in range(100): t = (t,)\n{t}").value) == 1


@pytest.mark.parametrize("value", ["x" * 2_000_000, [0] * 200_000, (0,) * 200_000], ids=["str", "list", "tuple"])
@pytest.mark.parametrize("limits", [{"memory": "1MiB"}, {"fuel": 100_000}], ids=["memory", "fuel"])
def test_copying_in_is_metered(value, limits):
    with program().start(limits=pinfold.Limits(**limits)) as box:
        with pytest.raises(pinfold.LimitExceeded) as caught:
            box.function("echo")(value)
        assert [caught.value.limit] == list(limits)
        assert box.function("echo")([1]) == [1]


def test_copying_out_is_metered():
    source = "xs = [0] * 100000\n"
    assert pinfold.run(source + "xs").usage.fuel > pinfold.run(source).usage.fuel + 100_000


def test_fuel_depends_on_neither_caches_nor_reference_counts(inference):
    def fuel_for(value):
        box.function("echo")(value)
        return box.usage.fuel

    def make():
        return {"name": "x" * 100, "lines": [{"qty": 1}, (2, 3)]}

    held = make()
    parts = [*held.values(), *held["lines"]]
    with program(inference).start() as box:
        assert fuel_for(make()) == fuel_for(make()) == fuel_for(held) > len(parts)


@pytest.mark.parametrize("name", ["echo", "relay"])
@pytest.mark.inline
def test_no_reference_leaks_wherever_a_copy_stops(name):
    # Every list that a copy makes holds the marker, which is opaque, so its count shows a leak on either side.
    marker = object()
    inner = [marker]
    value = [inner, {marker: (inner, {marker}, [marker], "x" * 99)}, frozenset([(marker, frozenset([marker]))]), inner]
    watched = marker, inner, value[1], value[1][marker], value[2]
    before, outcomes = list(map(sys.getrefcount, watched)), []
    starting_fuel = program().start().usage.fuel
    while not any(outcomes):
        with program().start(limits=pinfold.Limits(fuel=starting_fuel + len(outcomes))) as box:
            try:
                outcomes.append(box.function(name)(value) == value)
            except pinfold.LimitExceeded:
                outcomes.append(False)
    assert len(outcomes) > 20
    assert list(map(sys.getrefcount, watched)) == before


@pytest.mark.inline
def test_no_reference_leaks_at_the_memory_limit():
    rows = [[(str(number) * 20, {number})] for number in range(3000)]
    before = sum(map(sys.getrefcount, rows))
    for kibibytes in range(200, 1000, 100):
        with program().start(limits=pinfold.Limits(memory=kibibytes << 10)) as box:
            with pytest.raises(pinfold.LimitExceeded, match="memory"):
                box.function("echo")(rows)
    assert sum(map(sys.getrefcount, rows)) == before


@pytest.mark.inline
def test_another_thread_may_change_a_value_while_it_is_copied():
    rows, is_done = [], threading.Event()

    def churn():
        while not is_done.is_set():
            rows[:] = [{"id": [str(number) * 20]} for number in range(15_000)]

    thread = threading.Thread(target=churn)
    thread.start()
    try:
        while not rows:
            is_done.wait(0.001)
        for _ in range(3):
            copy = function("echo")(rows)
            assert copy == [{"id": [str(number) * 20]} for number in range(15_000)]
    finally:
        is_done.set()
        thread.join()


def test_what_cannot_leave_a_module_body_is_described():
    source = "class P:\n    def __init__(self): self.x = [1]\ndef f(): pass\n[P(), f, P, range(3), (n for n in ())]"
    value = pinfold.run(source).value
    assert repr(value) == "[P(x=[1]), <function f>, <class P>, range(0, 3), <generator <genexpr>>]"
    assert (value[0].type_name, value[0].fields) == ("P", {"x": [1]})


def test_an_instance_of_a_builtins_subclass_leaves_as_the_plain_value():
    source = "class Bag(dict): pass\nclass Name(str): pass\nbag = Bag()\nbag[Name('a')] = 1\n[bag, bag]"
    first, second = pinfold.run(source).value
    assert (type(first), first) == (dict, {"a": 1}) and first is second


def test_a_key_that_the_host_cannot_hash_is_the_scripts_error():
    source = "class Key(list):\n    def __hash__(self): return 1\ntable = {Key(): 1}\n"
    assert repr(pinfold.run(source + "table").value) == "{Key([]): 1}"
    with pytest.raises(pinfold.ScriptError, match="key whose copy has no hash"):
        pinfold.run(source + "Key.__hash__ = None\ntable")
