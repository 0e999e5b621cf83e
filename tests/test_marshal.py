"""Values that cross between a script and the host."""

import math
import struct
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pinfold
from pinfold.values import CANONICAL_NAN

ATOMS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.integers(-(2**200), 2**200),
    st.sampled_from([sign * 2**bits + step for sign in (1, -1) for bits in (47, 62, 63, 64) for step in (-1, 0, 1)]),
    st.floats(allow_nan=False),
    st.text(st.characters(exclude_categories=()), max_size=50),
    st.binary(max_size=50),
)
KEYS = st.recursive(ATOMS, lambda keys: st.frozensets(keys, max_size=3) | st.tuples(keys, keys), max_leaves=4)
VALUES = st.recursive(
    KEYS | st.sets(KEYS, max_size=4),
    lambda values: st.lists(values) | st.lists(values).map(tuple) | st.dictionaries(KEYS, values, max_size=12),
    max_leaves=12,
)


@pytest.fixture(scope="module")
def echo():
    """Copy a value in and out again. `sys.argv` is the way in, so the value is put there behind the API's back."""
    program = pinfold.compile("import sys\nsys.argv[0]")

    def copy(value, **options):
        with pinfold.Sandbox(program, **options) as box:
            box._host_objects["arguments"][0] = value
            return box.run()

    return copy


def spelled(value):
    """Text that tells 1 from 1.0 and True, and 0.0 from -0.0, but ignores the order of sets."""
    if isinstance(value, set | frozenset):
        return type(value).__name__, sorted(map(repr, map(spelled, value)))
    if isinstance(value, list | tuple | dict):
        return type(value).__name__, [spelled(item) for item in (value.items() if isinstance(value, dict) else value)]
    return ascii(value)


@given(value=VALUES, stressed=st.booleans())
def test_plain_values_come_back_the_same(echo, value, stressed):
    assert spelled(echo(value, gc_stress=stressed)) == spelled(value)


@pytest.mark.parametrize("bits", [0xFFF8_0000_0000_0000, 0xFFF8_0000_1234_5678, 0xFFFF_FFFF_FFFF_FFFF])
def test_a_chosen_nan_cannot_forge_a_pointer(echo, bits):
    (copy,) = echo([struct.unpack("<d", struct.pack("<Q", bits))[0]])
    assert math.isnan(copy) and struct.pack("<d", copy) == struct.pack("<Q", CANONICAL_NAN)


def test_sharing_and_cycles_are_kept(echo):
    shared = {"text": "x" * 1000}
    knot = ([shared, shared, shared["text"]],)
    knot[0].append(knot)
    copy = echo(knot, gc_stress=True)
    first, second, text, itself = copy[0]
    assert first is second is not shared and text is first["text"] and itself is copy


def test_shared_parts_are_copied_once():
    value = pinfold.run("t = ()\nfor _ in range(200): t = (t, t)\nt").value
    assert value[0] is value[1]


def test_lists_and_dicts_may_nest_to_any_depth(echo):
    deep = []
    for _ in range(50_000):
        deep = [{0: deep}]
    copy, depth = echo(deep), 0
    while copy:
        copy, depth = copy[0][0], depth + 1
    assert depth == 50_000


def test_copying_is_metered(echo):
    with pytest.raises(pinfold.LimitExceeded, match="memory"):
        echo(["x" * 2_000_000], limits=pinfold.Limits(memory="1MiB"))
    source = "xs = [0] * 100000\n"
    assert pinfold.run(source + "xs").usage.fuel > pinfold.run(source).usage.fuel + 100_000


def test_no_reference_leaks_wherever_a_copy_stops(echo):
    # CPython has one object for each of these characters, so the copies count towards the same total.
    marker = "\xe9"
    value = [marker, {marker: (marker, {marker}, [marker])}, frozenset([(marker,)])]
    before, outcomes = sys.getrefcount(marker), []
    for fuel in range(2000):
        try:
            outcomes.append(echo(value, limits=pinfold.Limits(fuel=fuel)) == value)
            break
        except pinfold.LimitExceeded:
            outcomes.append(False)
    assert len(outcomes) > 20 and outcomes[-1]
    assert sys.getrefcount(marker) == before


def test_what_cannot_leave_is_described():
    source = "class P:\n    def __init__(self): self.x = [1]\ndef f(): pass\n[P(), f, P, range(3), (n for n in ())]"
    value = pinfold.run(source).value
    assert repr(value) == "[P(x=[1]), <function f>, <class P>, range(0, 3), <generator object>]"
    assert (value[0].type_name, value[0].fields) == ("P", {"x": [1]})


def test_an_instance_of_a_builtins_subclass_leaves_as_the_plain_value():
    source = "class Bag(dict): pass\nclass Name(str): pass\nbag = Bag()\nbag[Name('a')] = 1\n[bag, bag]"
    first, second = pinfold.run(source).value
    assert (type(first), first) == (dict, {"a": 1}) and first is second


def test_a_key_that_the_host_cannot_hash_is_the_scripts_error():
    source = "class Key(list):\n    def __hash__(self): return 1\ntable = {Key(): 1}\n"
    assert repr(pinfold.run(source + "table").value) == "{Key([]): 1}"
    with pytest.raises(pinfold.ScriptError):
        pinfold.run(source + "Key.__hash__ = None\ntable")
