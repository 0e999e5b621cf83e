"""`Program.map`: binding, types, errors, limits and threads."""

import ast
import io
import pickle
import struct
import subprocess
import sys
import threading
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache, partial
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pytest

import pinfold
from pinfold.tables import scheduling

compiled = cache(pinfold.compile)


def mapped(source, columns, **options):
    result = compiled(source).map("f", pa.table(columns) if isinstance(columns, dict) else columns, **options)
    result.validate(full=True)
    return result


def on_cpython(source, columns):
    namespace = {}
    exec(source, namespace)
    return [namespace["f"](**row) for row in pa.table(columns).to_pylist()]


def picked(results, header="", returns="", **options):
    """Maps a function that gives each of these expressions in turn."""
    source = f"{header}\nRESULTS = [{results}]\ndef f(n){returns}: return RESULTS[n]"
    count = len(ast.parse(f"[{results}]", mode="eval").body.elts)
    return mapped(source, {"n": range(count)}, **options)


@pytest.fixture
def spread(monkeypatch):
    """Use the threads at once, and give the list of the instances that are started."""
    monkeypatch.setattr(scheduling, "_SECONDS_ALONE", 0)
    started, original = [], scheduling.Worker.__init__
    monkeypatch.setattr(scheduling.Worker, "__init__", lambda *args: started.append(original(*args)))
    return started


ORDERS = {"price": [2.5, 4.0], "qty": [2, 3], "unit name": ["kg", "m"], "items": [[1], [2, 3]]}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(qty, price): return price - qty", [0.5, 1.0]),
        ("def f(qty, /, rate=10, *, price): return qty * rate + price", [22.5, 34.0]),
        ("def f(qty, **others): return ','.join(others)", ["price,unit name,items"] * 2),
        ("def f(): return 7", [7, 7]),
        ("def f(row): return [row.qty * n for n in row.items]", [[2], [6, 9]]),
        ("def f(row, mark='!'): return row['unit name'] + mark", ["kg!", "m!"]),
        ("def g(r): return r.qty + len(r)\ndef f(row): return g(row) + row.get('absent', 0)", [6, 7]),
        ("def f(row): return getattr(row, 'q' + 'ty')", [2, 3]),
        ("def f(row): return row['qty']\nassert f({'qty': 1}) == 1", [2, 3]),
        ("def twice(g): return lambda *args: 2 * g(*args)\n@twice\ndef f(qty): return qty", [4, 6]),
        ("__all__ = ['f']\ng = lambda qty: -qty\nf = g", [-2, -3]),
        ("job = table = range = 5\ndef f(qty): return qty + job + table + range", [17, 18]),
    ],
)
def test_parameters_bind_to_columns(source, expected):
    assert mapped(source, ORDERS).to_pylist() == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(prise, qty): return qty", "'prise'.*did you mean 'price'"),
        ("def f(prise): return prise * 2", "'prise'.*did you mean 'price'"),
        ("def f(row): return row.Qty", "'Qty'.*did you mean 'qty'"),
        ("def f(row): return row['zzz']", "'zzz'.*it has 'price', 'qty'"),
        ("def f(price: int): return price", "'price' is annotated as int.*double"),
    ],
)
def test_a_wrong_column_is_refused_before_anything_runs(source, message):
    calls = []
    with pytest.raises(pinfold.TableError, match=message):
        pinfold.compile(f"note()\n{source}", host={"note": lambda: calls.append(1)}).map("f", pa.table(ORDERS))
    assert not calls


def test_an_unsupported_type_matters_only_if_it_is_read():
    table = pa.table({"n": [1], "gaps": pa.array([[(1, 2, 3)]], pa.list_(pa.month_day_nano_interval()))})
    assert mapped("def f(row): return row.n", table).to_pylist() == [1]
    with pytest.raises(pinfold.TableError, match="'gaps' has the type list<item: month_day_nano"):
        mapped("def f(gaps): return 1", table)


def test_bad_arguments():
    program, table = compiled("def f(n): return n"), pa.table({"n": [1]})
    for error, name, data, options in [
        (KeyError, "g", table, {}),
        (TypeError, "f", {"n": [1]}, {}),
        (ValueError, "f", table, {"threads": 0}),
        (ValueError, "f", table, {"on_error": "skip"}),
        (TypeError, "f", table, {"errors": []}),
        (pinfold.TableError, "f", pa.table([[1], [2]], ["n", "n"]), {}),
    ]:
        with pytest.raises(error):
            program.map(name, data, **options)


def test_a_missing_extra_gives_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ModuleNotFoundError, match=r"pip install 'pinfold\[tables\]'"):
        compiled("def f(n): return n").map("f", object())


class Exported:
    """A table that offers nothing but the C interface."""

    def __init__(self, table):
        self.__arrow_c_stream__ = table.__arrow_c_stream__


def _ints(*values):
    return pa.py_buffer(struct.pack(f"{len(values)}i", *values))


@pytest.mark.parametrize("wrap", [lambda table: table, Exported])
@pytest.mark.parametrize(
    "make",
    [
        lambda: pa.Array.from_buffers(pa.string(), 2, [None, _ints(0, 1 << 30, 3), pa.py_buffer(b"abc")]),
        lambda: pa.Array.from_buffers(pa.string(), 2, [None, _ints(0, -9, 3), pa.py_buffer(b"abc")]),
        lambda: pa.Array.from_buffers(pa.string_view(), 1, [None, _ints(20, 0, 0, 1 << 30), pa.py_buffer(bytes(20))]),
        lambda: pa.Array.from_buffers(pa.list_(pa.int64()), 2, [None, _ints(0, 99, 2)], children=[pa.array([1, 2])]),
        lambda: pa.DictionaryArray.from_arrays([0, 99], ["a"], safe=False),
    ],
)
def test_bad_offsets_are_rejected(make, wrap):
    with pytest.raises(pinfold.TableError, match="'x' is not a valid Arrow array"):
        mapped("def f(x): return x", wrap(pa.table({"x": make()})))


def test_invalid_text_is_its_rows_error():
    column = pa.Array.from_buffers(pa.string(), 2, [None, _ints(0, 1, 2), pa.py_buffer(b"a\xff")])
    assert mapped("def f(x): return x", {"x": column}, on_error="null").to_pylist() == ["a", None]


def test_nanoseconds_are_not_rounded():
    column = pa.array([1000, 1001], pa.timestamp("ns"))
    result = mapped("def f(x): return x", {"x": column}, on_error="null")
    assert result.to_pylist() == [datetime(1970, 1, 1, microsecond=1), None]


def test_named_zones_act_as_zoneinfo_does():
    source = """
from datetime import timedelta
def f(x):
    later = x + timedelta(days=1)
    return f"{x!r} {x} {x.tzname()} {x.dst()} {later} {later.timestamp()} {x.replace(fold=1 - x.fold).utcoffset()}"
"""
    changes = datetime(2024, 3, 31, 1, tzinfo=UTC), datetime(2024, 10, 27, 1, tzinfo=UTC)
    moments = [change + timedelta(minutes=30 * step) for change in changes for step in range(-52, 6)]
    moments += [datetime(year, 1, 1, tzinfo=UTC) for year in (1800, 1946, 2025, 9000)]
    columns = {"x": pa.array(moments, pa.timestamp("us", "Europe/Berlin"))}
    assert isinstance(columns["x"][0].as_py().tzinfo, ZoneInfo)
    assert mapped(source, columns).to_pylist() == on_cpython(source, columns)


DECIMAL = "from decimal import Decimal as D"


@pytest.mark.parametrize(
    ("results", "header", "returns", "ty", "expected"),
    [
        ("None, 0, 1.5, 2**53", "", "", "double", [None, 0, 1.5, 2**53]),
        ("0.5, 2**53 + 1, 2**60", "", "", "double", [0.5, None, 2**60]),
        ("2**53 + 1, 0.5", "", "", "int64", [2**53 + 1, None]),
        ("2**63 - 1, 2**63, -(2**63), -(2**63) - 1", "", "", "int64", [2**63 - 1, None, -(2**63), None]),
        ("1, 1.0, True, '1'", "", " -> int", "int64", [1, None, 1, None]),
        ("1, None", "", " -> float | None", "double", [1, None]),
        ("'a', 1, '\\ud800', 'é', len", "", "", "string", ["a", None, None, "é", None]),
        ("True, 1", "", "", "bool", [True, None]),
        (
            "3, D('-0.125'), D('NaN'), D('1E+80'), 0.5",
            DECIMAL,
            "",
            "decimal128(38, 3)",
            [3, Decimal("-0.125"), None, None, None],
        ),
        ("D(1) / 3, -(10**30)", DECIMAL, "", "decimal256(76, 28)", [Decimal(1) / 3, -(10**30)]),
        ("[], [1], (2.5, None), ['a']", "", "", "list<item: double>", [[], [1], [2.5, None], None]),
        ("[[1]], [[D('0.5')]]", DECIMAL, "", "list<item: list<item: decimal128(38, 1)>>", [[[1]], [[Decimal("0.5")]]]),
        (
            "{'a': 1}, {'b': 'x', 'a': 0.5}, {1: 2}",
            "",
            "",
            "struct<a: double, b: string>",
            [{"a": 1, "b": None}, {"a": 0.5, "b": "x"}, None],
        ),
        (
            "date(2024, 2, 29), datetime(2024, 1, 1, 12)",
            "from datetime import date, datetime",
            "",
            "date32[day]",
            [date(2024, 2, 29), None],
        ),
    ],
)
def test_a_result_is_exact_or_its_rows_error(results, header, returns, ty, expected):
    result = picked(results, header, returns, on_error="null")
    assert (str(result.type), result.to_pylist()) == (ty, expected)


@pytest.mark.parametrize("returns", ["", " -> Quote | None"])
@pytest.mark.parametrize(
    "header",
    [
        "from typing import NamedTuple\nclass Quote(NamedTuple):",
        "import dataclasses\n@dataclasses.dataclass\nclass Quote:",
    ],
)
def test_records_give_structs(header, returns):
    result = picked("None, Quote(1.5, ['a']), Quote(2, [])", f"{header}\n net: float\n tags: list[str]", returns)
    assert result.type == pa.struct({"net": pa.float64(), "tags": pa.list_(pa.string())})
    assert result.to_pylist() == [None, {"net": 1.5, "tags": ["a"]}, {"net": 2, "tags": []}]


@pytest.mark.parametrize("ty", [pa.string(), pa.large_string(), pa.string_view()])
@pytest.mark.parametrize("most_text", [2**31 - 1, 100_000])
def test_text_from_many_batches_is_gathered(ty, most_text, monkeypatch):
    monkeypatch.setattr("pinfold.tables.joining._MOST_TEXT", most_text)
    texts = [
        None if row < 600 or row % 97 == 0 else ("ab" * 30 + "é")[-(row % 62) or 61 :][: row % 53]
        for row in range(9000)
    ]
    table = pa.concat_tables([pa.table({"s": pa.array(part, ty)}) for part in (texts[:5000], texts[5000:])])
    result = pinfold.compile("def f(s): return s").map("f", table)
    result.validate(full=True)
    assert result.to_pylist() == texts


def test_an_empty_table_has_the_annotated_type():
    assert mapped("def f(n) -> str: return 'x'", {"n": pa.array([], pa.int64())}) == pa.array([], pa.string())


def test_results_that_never_end_are_refused():
    with pytest.raises(pinfold.ScriptError, match="nests more than 16"):
        mapped("def f(n):\n x = []\n x.append(x)\n return x", {"n": [1]})
    with pytest.raises(pinfold.ScriptError, match="more than 500 fields"):
        mapped("def f(n): return {str(k): k for k in range(n)}", {"n": [2000]})


DIVIDING = "def f(row):\n    gap = row.n % 1000 - 999\n    return 1 // gap"


@pytest.mark.parametrize("threads", [1, 4])
def test_the_first_failing_row_raises_with_its_locals(threads, spread):
    with pytest.raises(pinfold.ScriptError) as caught:
        mapped(DIVIDING, {"n": pa.chunked_array([[0] * 5000, np.arange(50_000)])}, threads=threads)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.row, error.type_name) == (5999, "ZeroDivisionError")
    assert [frame[:3] for frame in error.frames] == [("f", 3, {"row": {"n": 999}, "gap": 0})]
    assert "row 5999" in str(error) and "row 5999" in error.report()


def test_a_result_that_does_not_fit_shows_its_row():
    with pytest.raises(pinfold.ScriptError, match="64-bit") as caught:
        mapped("def f(n): return 2**n", {"n": [1, 70]})
    assert (caught.value.row, caught.value.frames[-1][:3]) == (1, ("f", 1, {"n": 70}))


@pytest.mark.parametrize("threads", [1, 4])
def test_failures_are_counted_and_the_first_are_kept(threads, spread):
    errors = pinfold.RowErrors(keep=7)
    result = mapped(DIVIDING, {"n": np.arange(50_000)}, on_error="null", errors=errors, threads=threads)
    assert result.to_pylist() == [None if n % 1000 == 999 else -1 for n in range(50_000)]
    assert (errors.count, [error.row for error in errors.first]) == (50, list(range(999, 7000, 1000)))


@pytest.mark.parametrize(
    ("body", "limits", "limit"),
    [
        ("while n == 20_000: pass", {"timeout": 0.2}, "timeout"),
        ("while n == 20_000: pass", {"fuel": 10**6}, "fuel"),
        ("return 'x' * 100_000 * (n >= 20_000)", {"memory": "8MiB"}, "memory"),
        ("while n == 20_000: print('x' * 100)", {"output": 1000}, "output"),
    ],
)
def test_a_limit_is_never_a_null(body, limits, limit, spread):
    with pytest.raises(pinfold.LimitExceeded) as caught:
        mapped(f"def f(n):\n {body}", {"n": np.arange(40_000)}, on_error="null", limits=pinfold.Limits(**limits))
    assert caught.value.limit == limit and 20_000 <= caught.value.row < 20_100


def test_limits_apply_to_each_batch():
    limits = pinfold.Limits(fuel=10**6, memory="1MiB")
    assert len(mapped("def f(n): return str(n) * 3", {"n": np.arange(100_000)}, limits=limits)) == 100_000


def test_reported_failures_do_not_renew_the_limits():
    source, errors = "def f(n):\n for _ in range(n): pass\n raise ValueError", pinfold.RowErrors(keep=100)
    with pytest.raises(pinfold.LimitExceeded):
        mapped(source, {"n": [10_000] * 50}, on_error="null", errors=errors, limits=pinfold.Limits(fuel=200_000))


@pytest.mark.parametrize(
    ("source", "may_be_shared_out"),
    [
        ("TABLE = {k: str(k) for k in range(9)}\ndef f(n): return TABLE[n % 9] + 'x'", True),
        ("def f(n): return n if n < 30_000 else n / 2", True),
        ("import re\ndef f(n): return len(re.findall('1+', str(n))) if n > 9000 else 0", True),
        ("rate = [1]\ndef f(n):\n if n % 15_000 == 7000: rate[0] += 1\n return n * rate[0]", True),
        ("known = True\ndef f(n):\n global known\n known = not known\n return known", True),
        ("bound = 0\ndef f(n):\n global bound\n if n == 9000: bound = 1\n while n > 9000 > 9000 * bound: pass", True),
        ("total = 0\ndef f(n):\n global total\n total += n\n return total", False),
        ("def f(n, seen=set()):\n seen.add(n // 3)\n return len(seen)", False),
        ("import itertools\nserial = itertools.count()\ndef f(n): return next(serial)", False),
        ("last = ''\ndef f(n):\n global last\n before, last = last, str(n)\n return before", False),
        ("import random\nrandom.seed(1)\ndef f(n): return random.random()", False),
    ],
)
def test_threads_give_the_result_of_running_in_order(source, may_be_shared_out, spread):
    columns = {"n": np.arange(40_000)}
    assert mapped(source, columns, threads=4).to_pylist() == on_cpython(source, columns)
    assert may_be_shared_out or len(spread) == 1
    assert not any(thread.name.startswith("pinfold-map") for thread in threading.enumerate())


@pytest.mark.parametrize("expression", ["re.sub('1+', 'x', str(n))", "f'é{n}'.title()", "Decimal(n) / 3", "at.hour"])
def test_the_librarys_caches_are_not_taken_for_lasting_change(expression, monkeypatch):
    monkeypatch.setattr(scheduling.Scheduler, "_close_idle", lambda scheduler: counts.append(scheduler._threads))
    moments, counts = pa.array(np.arange(20_000) * 50_000, pa.timestamp("s", "Europe/Paris")), []
    source = f"import re\nfrom decimal import Decimal\ndef f(n, at): return {expression}"
    mapped(source, {"n": np.arange(20_000), "at": moments}, threads=2)
    assert counts == [2]


def test_a_pure_function_runs_on_several_instances_at_once(spread):
    source = "def f(n): return sum(k * k % 7 for k in range(n % 2, 2000))"
    assert mapped(source, {"n": np.arange(8000)}, threads=3).to_pylist() == on_cpython(source, {"n": [0, 1]}) * 4000
    assert len(spread) > 1


def test_host_functions_and_printing_happen_once_and_in_order(spread):
    table, calls, stdout = pa.table({"n": np.arange(20_000)}), [], io.StringIO()
    pinfold.compile("def f(n): note(n)", host={"note": calls.append}).map("f", table, threads=4)
    mapped("print('start')\ndef f(n): print(n)", table, threads=4, stdout=stdout)
    assert calls == list(range(20_000))
    assert stdout.getvalue().split() == ["start", *map(str, calls)]


def test_each_call_starts_afresh_with_its_own_host_values():
    source, table = "calls = []\ndef f(n):\n calls.append(n)\n return len(calls) * RATE", pa.table({"n": [0, 0]})
    for rate in (2, 3):
        assert pinfold.compile(source, host={"RATE": rate}).map("f", table).to_pylist() == [rate, 2 * rate]


def test_reading_and_writing_survive_a_collection_at_every_allocation(monkeypatch):
    monkeypatch.setattr("pinfold.tables.workers.Sandbox", partial(pinfold.Sandbox, gc_stress=True))
    moment = datetime(2024, 1, 1, tzinfo=ZoneInfo("Asia/Tokyo"))
    rows = [{"s": "é" * n, "d": Decimal(10**20 * n) / 8, "t": moment, "p": [{"k": 2**60 + n}] * n} for n in range(4)]
    assert mapped("def f(row): return row", pa.Table.from_pylist(rows), threads=2).to_pylist() == rows


BOUNDED = """
from collections.abc import Generator
from pinfold import bounded

@bounded
def doubled(n: int) -> int:
    return 2 * n

@bounded
def totals(n: int) -> Generator[int, int, None]:
    total = 0
    while True:
        total += n
        n = yield total

stream = totals(0)
next(stream)

def f(n): return stream.send(doubled(n))
"""


def test_bounded_code_can_be_mapped_and_its_state_is_seen(spread):
    columns = {"n": np.arange(20_000)}
    assert mapped(BOUNDED, columns, threads=4).to_pylist() == on_cpython(BOUNDED, columns)
    assert compiled(BOUNDED).map("doubled", pa.table(columns)).to_pylist() == list(range(0, 40_000, 2))


def test_a_thread_that_outlives_the_main_one_can_map():
    host = """
import threading, pinfold, pyarrow as pa
table = pa.table({"x": pa.repeat(1, 10**6)})
def serve():
    threading.main_thread().join()
    print(len(pinfold.compile("def f(x): return x + 1").map("f", table, threads=2)))
threading.Thread(target=serve).start()
"""
    assert subprocess.run([sys.executable, "-c", host], capture_output=True, text=True).stdout == "1000000\n"
