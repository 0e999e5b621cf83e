"""The other engines, as `examples/tables/` uses them."""

import runpy
from pathlib import Path

import duckdb
import polars
import pyarrow as pa
import pytest
from dask.distributed import Client

import pinfold

EXAMPLES = Path(__file__).parent.parent / "examples" / "tables"
ROWS = [{"total": n * 0.1, "weight": n % 40 / 1.0, "country": ("DE", "FR", "US")[n % 3]} for n in range(5000)]


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(EXAMPLES / "engines.py")


@pytest.fixture(scope="module")
def program():
    return pinfold.compile((EXAMPLES / "shipping.py").read_text())


@pytest.fixture(scope="module")
def fees():
    fee = runpy.run_path(EXAMPLES / "shipping.py")["fee"]
    return [fee(**row) for row in ROWS]


@pytest.mark.parametrize("convert", [polars.from_arrow, duckdb.from_arrow, pa.Table.to_pandas, pa.Table.to_reader])
def test_an_engines_table_is_an_input(convert, program, fees):
    assert program.map("quote", convert(pa.Table.from_pylist(ROWS))).field("fee").to_pylist() == fees


@pytest.mark.parametrize("engine", ["on_pyarrow", "on_polars", "on_duckdb"])
def test_a_program_is_an_engines_function(engine, example, program, fees):
    assert example[engine](program, pa.Table.from_pylist(ROWS)) == fees


def test_a_dask_cluster_compiles_once_on_each_worker(example, program, fees):
    def loops_compiled():
        from pinfold.host.program import _linked_variant

        return _linked_variant.cache_info().misses

    with example["local_cluster"]() as cluster, Client(cluster) as client:
        assert example["on_dask"](program, pa.Table.from_pylist(ROWS)) == fees
        counts = client.run(loops_compiled)
    assert len(counts) == 2 and max(counts.values()) == 1
    assert all(address.startswith("tcp://127.0.0.1:") for address in counts)
