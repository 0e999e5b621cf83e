"""Every public method of the builtin classes, beside CPython's on generated arguments, right and wrong."""

import array
import collections
import warnings

import pytest
import supported
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import pinfold

# Both sides run this. Receivers arrive as plain values, since a buffer would arrive as a view.
SOURCE = """
from array import array
from collections import Counter, OrderedDict, deque
from copy import deepcopy

MAKERS = {
    "bytearray": bytearray, "array": lambda items: array("h", items), "deque": deque, "Counter": Counter,
    "OrderedDict": OrderedDict, "frozendict": frozendict, "range": lambda parts: range(*parts),
    "slice": lambda parts: slice(*parts), "set": set, "frozenset": frozenset,
}

def shown(value):
    if isinstance(value, set | frozenset) and not all(type(item) is int for item in value):
        return sorted(map(repr, value))
    return repr(list(value) if hasattr(value, "__next__") else value)

def outcome(kind, plain, name, args):
    receiver = MAKERS.get(kind, deepcopy)(plain)
    try:
        found = getattr(receiver, name)
        result = shown(found(*deepcopy(args)) if callable(found) else found)
    except Exception as error:
        return "error", type(error).__name__
    return result, shown(receiver)
"""

small = st.integers(-3, 6)
texts = st.text("ab A1,\n\t_é{}", max_size=6) | st.sampled_from(["", "a", "b", " ", "big", "utf-8", "0x1p3", "ß😀"])
data = st.lists(st.sampled_from(b"ab A1,\n\t\x00\x1c\xe9"), max_size=6).map(bytes) | st.sampled_from([b"a", b"b", b""])
rows = st.lists(small, max_size=5)
tables = st.dictionaries(small, small, max_size=4)
anything = st.one_of(small, texts, data, rows, tables, st.none(), st.booleans(), st.just(1.5), st.tuples(texts, texts))

# For each class: its plain values, and the arguments that suit it.
CLASSES = {
    int: (st.integers(), small),
    float: (st.floats(allow_nan=False), small),
    complex: (st.complex_numbers(allow_nan=False), small),
    str: (texts, texts),
    bytes: (data, data),
    bytearray: (data, data),
    list: (rows, rows),
    tuple: (rows.map(tuple), small),
    range: (st.tuples(small, small, st.sampled_from([1, 2, -1])), small),
    slice: (st.tuples(*[small | st.none()] * 3), small),
    dict: (tables, tables),
    frozendict: (tables, tables),
    set: (rows, rows),
    frozenset: (rows, rows),
    array.array: (rows, rows),
    collections.deque: (rows, rows),
    collections.Counter: (tables, tables),
    collections.OrderedDict: (tables, tables),
}
NOT_OFFERED = {"buffer_info", "fromfile", "tofile", "fromunicode", "tounicode"}


@pytest.fixture(scope="module")
def both():
    on_cpython = {}
    exec(SOURCE, on_cpython)
    with pinfold.compile(SOURCE, exports=["outcome"]).start() as box:
        yield box.function("outcome"), on_cpython["outcome"]


@pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.__name__)
def test_each_method(both, cls):
    ours, theirs = both
    receivers, suitable = CLASSES[cls]
    names = [name for name in dir(cls) if not name.startswith("_") and name not in NOT_OFFERED]

    @settings(max_examples=60, suppress_health_check=list(HealthCheck))
    @given(receivers, st.tuples(*[st.one_of(suitable, suitable, small, small, anything)] * 3))
    def compare(plain, args):
        calls = [(cls.__name__, plain, name, args[:count]) for name in names for count in range(4)]
        with warnings.catch_warnings(action="ignore"):
            assert [(*call, got, want) for call in calls if (got := ours(*call)) != (want := theirs(*call))] == []

    compare()


def test_the_docs_list_what_is_declared():
    assert supported.PAGE.read_text("utf-8") == supported.current_page(), "run tests/supported.py"
