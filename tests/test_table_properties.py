"""`Program.map` over generated tables, against the same function run row by row on CPython."""

import string
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pinfold

compiled = cache(pinfold.compile)

TEXT = st.text(string.printable, max_size=50) | st.text(max_size=20)
FLOATS = st.floats(allow_nan=False)
MOMENTS = st.datetimes(datetime(1700, 1, 1), datetime(2200, 1, 1))


def optional(values):
    return st.none() | values


def ints(ty):
    low = -(1 << ty.bit_width - 1) * pa.types.is_signed_integer(ty)
    return ty, st.integers(low, low + (1 << ty.bit_width) - 1)


def decimals(ty):
    return ty, st.integers(1 - 10**ty.precision, 10**ty.precision - 1).map(lambda n: Decimal(f"{n}E{-ty.scale}"))


def lists(make, item, **sizes):
    return make(item[0]), st.lists(optional(item[1]), **({"max_size": 4} | sizes))


def structs(**fields):
    ty = pa.struct({name: field[0] for name, field in fields.items()})
    return ty, st.fixed_dictionaries({name: optional(field[1]) for name, field in fields.items()})


INT, FLOAT, STRING = ints(pa.int64()), (pa.float64(), FLOATS), (pa.string(), TEXT)

GROUPS = {
    "numbers": [
        *(ints(pa.type_for_alias(f"{sign}int{bits}")) for sign in ("", "u") for bits in (8, 16, 32, 64)),
        *((pa.type_for_alias(f"float{bits}"), st.floats(width=bits)) for bits in (16, 32, 64)),
        (pa.bool_(), st.booleans()),
        (pa.null(), st.none()),
    ],
    "text": [
        *((ty, TEXT) for ty in (pa.string(), pa.large_string(), pa.string_view())),
        *((ty, st.binary(max_size=20)) for ty in (pa.binary(), pa.large_binary(), pa.binary_view())),
        (pa.binary(3), st.binary(min_size=3, max_size=3)),
        (pa.dictionary(pa.int8(), pa.string()), TEXT),
    ],
    "values": [
        *map(decimals, (pa.decimal32(9, 2), pa.decimal64(18, 0), pa.decimal128(38, 9), pa.decimal256(70, 30))),
        *((ty, st.dates()) for ty in (pa.date32(), pa.date64())),
        *((pa.timestamp(unit), MOMENTS) for unit in ("s", "ms", "us", "ns")),
        (pa.timestamp("us", "-03:30"), MOMENTS.map(lambda moment: moment.replace(tzinfo=UTC))),
        *((ty, st.times()) for ty in (pa.time32("s"), pa.time64("us"))),
        (pa.duration("us"), st.timedeltas(timedelta(-99_999), timedelta(99_999))),
    ],
    "nested": [
        *(lists(make, INT) for make in (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)),
        lists(lambda ty: pa.list_(ty, 2), STRING, min_size=2, max_size=2),
        lists(pa.list_, structs(a=FLOAT, b=lists(pa.list_, STRING))),
        structs(a=INT, b=structs(c=STRING, d=(pa.bool_(), st.booleans()))),
        (pa.map_(pa.string(), pa.int64()), st.lists(st.tuples(TEXT, optional(INT[1])), max_size=3)),
    ],
}


@st.composite
def tables(draw, **columns):
    """Each column is cut into chunks of its own, and each chunk is a slice of a longer array."""
    count, arrays = draw(st.integers(0, 12)), {}
    for name, (ty, values) in columns.items():
        items = draw(
            st.lists(draw(st.sampled_from([values, optional(values)])), min_size=count + 2, max_size=count + 2)
        )
        whole, cut = pa.array(items, ty).slice(1, count), draw(st.integers(0, count))
        arrays[name] = pa.chunked_array([whole[:cut], whole[cut:]])
    return pa.table(arrays)


@pytest.mark.parametrize("group", GROUPS)
@settings(max_examples=20)
@given(data=st.data())
def test_every_type_arrives_as_pyarrow_gives_it(group, data):
    table = data.draw(tables(**{f"c{number}": column for number, column in enumerate(GROUPS[group])}))
    program = compiled("def f(row): return [f'{value!s:.999}' for value in row.values()]")
    expected = [[f"{value!s:.999}" for value in row.values()] for row in table.to_pylist()]
    assert program.map("f", table).to_pylist() == expected


@settings(max_examples=25)
@given(
    tables(
        **{f"v{number}": column for number, column in enumerate(GROUPS["values"])},
        **{f"n{number}": column for number, column in enumerate(GROUPS["nested"][:-1])},
        data=(pa.binary(), st.binary()),
    )
)
def test_every_type_can_be_returned(table):
    result = compiled("def f(row): return row").map("f", table)
    result.validate(full=True)
    assert result.to_pylist() == table.to_pylist()


FUNCTIONS = {
    "def f(a, b) -> int: return a * b // 7 if a % 3 == 0 else a // 5 - b % 11": {"a": INT, "b": ints(pa.int8())},
    "def f(a, x) -> float:\n if x is None or a > x: return a\n return x / (a - 1)": {"a": INT, "x": FLOAT},
    "def f(s, t): return ' '.join(w.upper() for w in s.split()) + t[1:]": {"s": STRING, "t": STRING},
    "def f(s): return [(c in 'aeiou') + 2 * (c in '\\0 0123456789é') + 4 * (c in '€x') for c in s]": {"s": STRING},
    "def f(xs, p): return max(xs) > p['a']": {"xs": lists(pa.list_, FLOAT), "p": structs(a=INT)},
    "def f(d, n): return round(d * n / 3, 4)": {"d": decimals(pa.decimal128(12, 2)), "n": ints(pa.int16())},
    "def f(day, at): return (at.date() - day).days": {
        "day": (pa.date32(), st.dates()),
        "at": (pa.timestamp("us"), MOMENTS),
    },
}


def outcome(function, row):
    """What the row gives, and whether it fails."""
    try:
        result = function(**row)
    except Exception:
        return None, True
    if type(result) is int:
        is_float = function.__annotations__.get("return") is float
        if float(result) != result if is_float else not -(2**63) <= result < 2**63:
            return None, True
    return result, False


@pytest.mark.parametrize("inference", ["checked", "off"])
@pytest.mark.parametrize("source", FUNCTIONS)
@settings(max_examples=25)
@given(data=st.data())
def test_functions_agree_with_cpython(source, inference, data):
    table, namespace, errors = data.draw(tables(**FUNCTIONS[source])), {}, pinfold.RowErrors(keep=3)
    exec(source, namespace)
    outcomes = [outcome(namespace["f"], row) for row in table.to_pylist()]
    failing = [number for number, (_, fails) in enumerate(outcomes) if fails]
    result = compiled(source, inference=inference).map("f", table, on_error="null", errors=errors)
    assert result.to_pylist() == [value for value, _ in outcomes]
    assert (errors.count, [error.row for error in errors.first]) == (len(failing), failing[:3])
