"""One untrusted function, on pyarrow, Polars, DuckDB and a Dask cluster. It needs `pip install 'pinfold[engines]'`."""

from pathlib import Path

import dask.dataframe
import duckdb
import pandas
import polars
import pyarrow
import pyarrow.csv
from dask.distributed import Client, LocalCluster

import pinfold

HERE = Path(__file__).parent
COLUMNS = ["total", "weight", "country"]


def on_pyarrow(program, orders):
    return program.map("fee", orders).to_pylist()


def on_polars(program, orders):
    def fee(rows):
        return polars.Series(program.map("fee", rows))

    fees = polars.struct(COLUMNS).map_batches(fee, return_dtype=polars.Float64, is_elementwise=True)
    return polars.from_arrow(orders).lazy().select(fee=fees).collect()["fee"].to_list()


def on_duckdb(program, orders):
    def fee(total, weight, country):
        return program.map("fee", pyarrow.table([total, weight, country], COLUMNS), threads=1)

    with duckdb.connect() as database:
        database.register("orders", orders)
        database.create_function("fee", fee, ["DOUBLE", "DOUBLE", "VARCHAR"], "DOUBLE", type="arrow")
        return [row[0] for row in database.sql("SELECT fee(total, weight, country) FROM orders").fetchall()]


def add_fees(part, program):
    fees = program.map("fee", part, threads=1)
    return part.assign(fee=pandas.Series(fees, index=part.index, dtype="double[pyarrow]"))


def on_dask(program, orders):
    """The program travels as its source, and each worker compiles it once."""
    parts = dask.dataframe.from_pandas(orders.to_pandas(), npartitions=8)
    meta = parts._meta.assign(fee=pandas.Series(dtype="double[pyarrow]"))
    return parts.map_partitions(add_fees, program, meta=meta)["fee"].compute().tolist()


def local_cluster():
    """Two worker processes, on loopback. For a real cluster, give `Client` its scheduler's address."""
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **loopback)


if __name__ == "__main__":
    program = pinfold.compile((HERE / "shipping.py").read_text(), "shipping.py")
    orders = pyarrow.csv.read_csv(HERE / "orders.csv")
    with local_cluster() as cluster, Client(cluster):
        for engine in (on_pyarrow, on_polars, on_duckdb, on_dask):
            print(f"{engine.__name__:12}{engine(program, orders)}")
