"""Times `Program.map` beside Numba and a CPython loop, and on two threads beside one.

Each time is for the whole call, from an Arrow table to an Arrow array, with the default limits. The engines take
turns, and the best of several runs counts. `--csv GB` also maps a CSV file of that size with the command.
"""

import argparse
import inspect
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
lazy import numba

import pinfold


def fee(price, quantity):
    total = price * quantity
    if total > 5000.0:
        return total * 0.9 - 25.0
    if quantity % 3 == 0:
        return total * 0.95
    if price < 20.0:
        return total + 4.99
    return total


def steps(quantity):
    count = 0
    while quantity > 1:
        quantity = quantity // 2 if quantity % 2 == 0 else 3 * quantity + 1
        count += 1
    return count


def domain(email):
    return email[email.find("@") + 1 :].lower()


def initials(name):
    return "".join([word[0].upper() for word in name.split()])


def vowels(name):
    count = 0
    for letter in name:
        if letter in "aeiou":
            count += 1
    return count


def masked(email):
    user, _, host = email.partition("@")
    return f"{user[:2]}***@{host}"


def sector(email):
    if email.endswith(".org") or email.startswith("ada"):
        return "org"
    return "corp" if "Corp" in email else "other"


def digits(email):
    return sum(1 for letter in email if letter.isdigit())


def orders(rows):
    random = np.random.default_rng(1)
    first = "ada grace alan edsger barbara donald frances niklaus".split()
    last = ["lovelace", "hopper", "turing", "van wijngaarden", "liskov", "knuth", "allen"]
    names = [f"{one} {other}" for one in first for other in last]
    hosts = "Example.COM", "mail.example.org", "Corp.Example.net"
    emails = [f"{name.replace(' ', '.')}{number}@{host}" for name in names for host in hosts for number in range(20)]
    return pa.table(
        {
            "price": random.uniform(1, 200, rows).round(2),
            "quantity": random.integers(1, 60, rows),
            "name": pa.array(names).take(random.integers(0, len(names), rows)),
            "email": pa.array(emails).take(random.integers(0, len(emails), rows)),
        }
    )


def columns_for(function, table):
    return [table[name] for name in inspect.signature(function).parameters]


def on_cpython(function, table):
    return lambda: pa.array(
        list(map(function, *(column.to_pylist() for column in columns_for(function, table)), strict=True))
    )


def on_numba(function, table):
    compiled = numba.vectorize(function)
    return lambda: pa.array(compiled(*(column.to_numpy() for column in columns_for(function, table))))


def best_times(engines, runs):
    """Each engine's least time. They must all give the same array."""
    times, expected = [float("inf")] * len(engines), None
    for run in range(runs):
        for number, engine in enumerate(engines):
            if run < 2 or times[number] < 2:
                start = time.perf_counter()
                result = engine()
                times[number] = min(times[number], time.perf_counter() - start)
                expected = result if expected is None else expected
                assert result.equals(expected)
                del result
    return times


def compare(rows, runs):
    table = orders(rows)
    print(f"{rows:,} rows; load {os.getloadavg()[0]:.1f} on {os.process_cpu_count()} cores")
    print(f"{'function':10}{'peer':>9}{'':>10}{'1 thread':>11}{'2 threads':>11}{'peer / 1':>10}{'1 / 2':>7}")
    for function in (fee, steps, domain, initials, vowels, masked, sector, digits):
        peer, make = ("Numba", on_numba) if function in (fee, steps) else ("CPython", on_cpython)
        mapped = partial(pinfold.compile(inspect.getsource(function)).map, function.__name__, table)
        theirs, one, two = best_times([make(function, table), *(partial(mapped, threads=n) for n in (1, 2))], runs)
        times = "".join(f"{1000 * seconds:8,.0f} ms" for seconds in (theirs, one, two))
        print(f"{function.__name__:10}{peer:>8}{times}{theirs / one:10.2f}{one / two:7.2f}", flush=True)


def map_csv(gigabytes):
    """The child's peak counts what it inherits, so this runs while this process is still small."""
    with tempfile.TemporaryDirectory() as folder:
        script, data = Path(folder, "rules.py"), Path(folder, "orders.csv")
        script.write_text(inspect.getsource(fee))
        table, rows = orders(100_000), 0
        with pyarrow.csv.CSVWriter(data, table.schema) as writer:
            while data.stat().st_size < gigabytes * 1e9:
                writer.write(table)
                rows += len(table)
        for output in ("out.csv", "out.parquet"):
            start = time.perf_counter()
            command = [sys.executable, "-m", "pinfold", "map", f"{script}:fee", data, "-o", Path(folder, output)]
            subprocess.run(command, check=True)
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            size, seconds = data.stat().st_size / 1e9, time.perf_counter() - start
            print(f"{size:.2f} GB, {rows:,} rows, to {output}: {seconds:.0f} s, peak so far {peak / 1e6:.0f} MB")
            Path(folder, output).unlink()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000, help="0 leaves the comparison out")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--csv", type=float, metavar="GB")
    options = parser.parse_args()
    if options.csv:
        map_csv(options.csv)
    if options.rows:
        compare(options.rows, options.runs)
