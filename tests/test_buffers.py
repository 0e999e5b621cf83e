"""Views of the host's buffers. NumPy and lists are the oracles."""

import array
import ctypes
import math
import random
import sys
import weakref

import pytest

import pinfold

pytestmark = pytest.mark.usefixtures("isolation")

np = pytest.importorskip("numpy")

SCRIPT = """
def same(v): return v
def facts(v): return len(v), v.shape, v.ndim, v.tolist(), bool(v)
def items(v): return [x for x in v], [v[i] for i in range(-len(v), len(v))], list(reversed(v))
def reduce(v): return sum(v), sum(v, 3), sum(v, 0.5), min(v), max(v)
def reduce_slowly(v): return sum(iter(v)), sum(iter(v), 3), sum(iter(v), 0.5), min(iter(v)), max(iter(v))
def get(v, *keys): return v[keys[0]] if len(keys) == 1 else v[keys]
def cut(v, *parts):
    keys = tuple(slice(*part) if isinstance(part, tuple) else part for part in parts)
    return v[keys[0]] if len(keys) == 1 else v[keys]
def cell(v, i, j): return v[i][j], v[i, j]
def has(v, x): return x in v
def equal(a, b): return a == b
def show(v): return repr(v)
def put(v, key, x): v[key] = x
def put_slice(v, start, stop, xs): v[start:stop] = xs
def keep(v):
    global kept
    kept = v, v[1:], iter(v)
def use(which):
    v, part, iterator = kept
    uses = [lambda: len(v), lambda: v[0], lambda: sum(part), lambda: next(iterator), lambda: v.shape, lambda: v]
    return uses[which]()
def fail(v, how):
    while how == "fuel":
        pass
    raise KeyError(how)
"""

# Each of these gets versions for float64 and int64, and is also run by CPython on lists.
LOOPS = """
def total(xs):
    t = 0
    for x in xs:
        t += x
    return t
def indexed(xs):
    t = 0.0
    for i in range(len(xs)):
        t += xs[i] - xs[-1 - i] / 2
    return t
def dot(xs, ys):
    return [i + a * b for i, (a, b) in enumerate(zip(xs, ys))]
def _squares(xs):
    return sum(x * x for x in xs)
def through_a_call(xs):
    return _squares(xs[1:]), max(xs), len(xs)
def at(xs, k):
    return [xs[i * 10**k] + 1 for i in range(2)]
def shift(xs, out):
    for i in range(len(xs)):
        out[i] = xs[i]
        out[i - 1] += 1
def _walk(xs):
    for x in xs:
        yield x + 1
def begin(xs):
    global walker, saved
    walker, saved = _walk(xs), xs
    return next(walker)
def resume():
    return next(walker)
def again():
    return [x + 1 for x in saved]
"""

TYPES = ["?", *(order + code for order in "<>" for code in "i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split())]


@pytest.fixture(scope="module", params=["on", "stress"])
def box(request):
    limits = pinfold.Limits(fuel=5_000_000)
    with pinfold.compile(SCRIPT).start(limits=limits, gc_stress=request.param == "stress") as box:
        yield box


@pytest.fixture(scope="module")
def loops():
    return {mode: pinfold.compile(LOOPS, inference=mode).start() for mode in ("on", "off", "checked")}


def sample(code, count=24):
    """Random bits, unaligned."""
    data = bytearray(random.Random(code).randbytes(1 + count * np.dtype(code).itemsize))
    return np.frombuffer(data, code, offset=1)


def error_of(function, *args):
    with pytest.raises(pinfold.ScriptError) as caught:
        function(*args)
    return caught.value.type_name


@pytest.mark.parametrize("code", TYPES)
def test_reading_every_type_and_layout(box, code):
    whole = sample(code)
    for data in whole, whole[::-3], np.broadcast_to(whole[:1], (5,)):
        plain = data.tolist()
        assert repr(box.function("facts")(data)) == repr((len(plain), data.shape, 1, plain, True))
        assert repr(box.function("items")(data)) == repr((plain, plain * 2, plain[::-1]))
        expected = repr((sum(plain), sum(plain, 3), sum(plain, 0.5), min(plain), max(plain)))
        assert repr(box.function("reduce")(data)) == expected
        fuel = box.usage.fuel
        assert repr(box.function("reduce_slowly")(data)) == expected
        assert 0 <= box.usage.fuel - fuel < 20
    grid = whole.reshape(4, 6)
    for data in grid, grid.T, grid[::-1, 1::2], grid[:0], grid[:, :0]:
        assert repr(box.function("facts")(data)) == repr((len(data), data.shape, 2, data.tolist(), len(data) > 0))


def test_every_half_float_both_ways():
    halves = np.arange(1 << 16, dtype="u2").view("f2")
    finite = halves[np.isfinite(halves)].astype("f8")
    between = np.concatenate([finite, (finite[1:] + finite[:-1]) / 2, finite * 0.9999, [np.inf, -np.inf, 1e-300]])
    with pinfold.compile(SCRIPT).start() as box:
        assert repr(box.function("same")(halves)) == repr(halves.tolist())
        for code, values in ("f2", between), (">f4", between / 3 * 1e-36), ("f4", between * 1.1e33):
            out = np.zeros(len(values), code)
            box.function("put_slice")(pinfold.writable(out), None, None, values)
            assert out.tobytes() == values.astype(code).tobytes()


def test_long_reductions():
    with pinfold.compile(SCRIPT).start() as box:
        for data in sample("u8", 100_000), sample("i8", 100_000), np.random.default_rng(1).normal(size=100_000):
            plain = data.tolist()
            assert box.function("reduce")(data) == (sum(plain), sum(plain, 3), sum(plain, 0.5), min(plain), max(plain))


def test_keys(box):
    grid, choose = np.arange(20).reshape(4, 5), random.Random(1).choice
    ends = [None, None, -9, -2, 0, 1, 3, 9, 10**30]
    for _ in range(300):
        data = choose([grid, grid.T, grid[1]])
        parts = [
            choose([choose([-4, -1, 0, 3]), (choose(ends), choose(ends), choose([None, 2, -1, -3, 2**62]))])
            for _ in range(choose([1, data.ndim]))
        ]
        key = tuple(slice(*part) if isinstance(part, tuple) else part for part in parts)
        assert box.function("cut")(data, *parts) == data[key].tolist()
    assert box.function("cell")(grid, -1, 2) == (17, 17)
    for keys in (4,), (-5,), (10**30,), (0, 5), (0, -6), (0, 0, 0):
        assert error_of(box.function("get"), grid, *keys) == "IndexError"
    assert error_of(box.function("get"), grid, "a") == error_of(box.function("get"), grid, 1.0) == "TypeError"
    assert error_of(box.function("reduce"), grid[0, :0]) == "ValueError"


def test_membership_equality_and_text(box):
    has, equal = box.function("has"), box.function("equal")
    assert [has(np.eye(2), x) for x in (1, 0.5, "a")] == [True, False, False]
    assert not has(np.array([math.nan]), math.nan)
    assert equal(bytearray(b"ab"), b"ab") and equal(b"ab", memoryview(b"ab")) and not equal(bytearray(b"ab"), b"ac")
    assert equal(np.eye(2), np.eye(2, dtype="i1")) and not equal(np.eye(2), np.ones((2, 2)))
    assert box.function("show")(np.eye(2, dtype="f4")) == "<view of float32, shape (2, 2)>"


def test_annotations_and_copying():
    source = """
import copy
from collections.abc import Sequence
def total(xs: Sequence[float]) -> float:
    return sum(x * 2 for x in xs)
def alias(xs):
    return copy.copy(xs)
"""
    with pinfold.compile(source).start() as box:
        assert box.function("total")(np.ones(3)) == 6.0
        with pytest.raises(TypeError, match="xs"):
            box.function("total")(np.ones((2, 2)))
        assert error_of(box.function("alias"), np.ones(3)) == "TypeError"


def test_other_exporters(box):
    same = box.function("same")
    assert same(array.array("h", [1, -2])) == same(memoryview(array.array("q", [-2, 1]))[::-1]) == [1, -2]
    assert same({"a": [bytearray(b"ab")], "b": b"ab"}) == {"a": [[97, 98]], "b": b"ab"}
    assert same((ctypes.c_double * 2 * 2)((1, 2), (3, 4))) == [[1, 2], [3, 4]]
    assert same(np.ma.getdata(np.arange(2))) == [0, 1]


@pytest.mark.parametrize("code", ["c16", "g", "O", "U2", "S2", "M8[s]", "i4,i4", "3-D", "0-D", "huge"])
def test_what_cannot_be_viewed(box, code):
    odd = {"3-D": np.zeros((1, 1, 1)), "0-D": np.array(1.0), "huge": np.broadcast_to(np.int8(1), (1 << 60,))}
    data = odd[code] if code in odd else np.zeros(2, code)
    if code == "g" and data.itemsize == 8:
        pytest.skip("a long double is a double here")
    before = sys.getrefcount(data)
    with pytest.raises(TypeError, match="expected a .*buffer"):
        box.function("same")(data)
    assert sys.getrefcount(data) == before


@pytest.mark.parametrize("code", [code for code in TYPES if "f" not in code])
def test_stores_of_ints_are_range_checked(box, code):
    data, put = np.zeros(3, code), box.function("put")
    low, high = (0, 1) if code == "?" else (np.iinfo(code).min, np.iinfo(code).max)
    put(pinfold.writable(data), 0, low)
    put(pinfold.writable(data[::-1]), 0, high)
    for value, error in (low - 1, "OverflowError"), (high + 1, "OverflowError"), (1.0, "TypeError"):
        assert error_of(put, pinfold.writable(data), 1, value) == error
    assert data.tolist() == [low, 0, high]


def test_other_stores(box):
    grid, put = np.zeros((2, 2), "f4"), box.function("put")
    put(pinfold.writable(grid), 0, [1, 2.5])
    put(pinfold.writable(grid), (1, -1), math.inf)
    for key, value, error in ((0, 0), 1e39, "OverflowError"), (0, [1], "ValueError"), (2, [1, 2], "IndexError"):
        assert error_of(put, pinfold.writable(grid), key, value) == error
    assert error_of(put, grid, (0, 0), 7) == "TypeError"
    assert grid.tolist() == [[1, 2.5], [0, math.inf]]
    for unfit in b"ab", [1], np.broadcast_to(grid, (2, 2)):
        with pytest.raises(TypeError, match="buffer"):
            pinfold.writable(unfit)


def test_a_view_lasts_for_one_call(box):
    data = bytearray(b"abc")
    box.function("keep")(data)
    data.extend(b"resizing fails while a buffer is lent")
    assert [error_of(box.function("use"), which) for which in range(6)] == ["ValueError"] * 6
    for how in "error", "fuel":
        error_of(box.function("fail"), pinfold.writable(data), how)
        data.extend(b"!")
    with pytest.raises(TypeError):
        box.function("equal")(data, np.zeros(1, "c16"))
    data.extend(b"!")


def test_inputs_and_the_results_of_host_functions():
    alive = weakref.WeakValueDictionary()

    def fetch(number):
        alive[number] = made = np.zeros(1 << 20)
        assert len(alive) < 20
        return made

    source = "sum(xs) + sum(len(fetch(n)) for n in range(200)), xs[1:]"
    assert pinfold.run(source, inputs={"xs": np.arange(3)}, host={"fetch": fetch}).value == (3 + (200 << 20), [1, 2])
    assert not alive


@pytest.mark.parametrize("code", ["<f8", "<i8", ">f8", "<u8", "<i4"])
@pytest.mark.inline
def test_specialised_loops_agree_with_cpython(loops, code):
    oracle = {}
    exec(LOOPS, oracle)
    data = sample(code)[::-2] if "f" not in code else np.linspace(-1, 9, 12).astype(code)
    cases = ("total", data), ("total", data[:0]), ("indexed", data), ("dot", data, data[1:]), ("through_a_call", data)
    for name, *args in (*cases, ("dot", data, [1, 2])):
        expected = oracle[name](*(np.asarray(arg).tolist() for arg in args))
        assert [repr(box.function(name)(*args)) for box in loops.values()] == [repr(expected)] * 3
        assert len({box.usage.fuel for box in loops.values()}) == 1


@pytest.mark.parametrize("code", ["f8", "i8"])
@pytest.mark.inline
def test_specialised_loops_check_everything(loops, code):
    for box in loops.values():
        data, out = np.arange(3).astype(code), np.zeros(3, code)
        box.function("shift")(data, pinfold.writable(out))
        assert out.tolist() == [1, 2, 2]
        assert error_of(box.function("shift"), data, out) == "TypeError"
        assert error_of(box.function("shift"), data, pinfold.writable(out[:2])) == "IndexError"
        with pytest.raises(pinfold.ScriptError, match="view index out of range") as caught:
            box.function("at")(data, 30)
        assert [frame.function for frame in caught.value.frames].count("at") == 1
        assert box.function("begin")(data) == 1
        assert error_of(box.function("resume")) == error_of(box.function("again")) == "ValueError"


def test_a_buffer_cannot_be_resized_during_a_call():
    data = bytearray(b"ab")
    source = "try:\n    shrink()\nexcept BufferError:\n    out[1] = 99"
    pinfold.run(source, inputs={"out": pinfold.writable(data)}, host={"shrink": data.clear})
    assert data == b"ac"
    data.clear()
