"""What instances and programs cost, and that dropping them gives it back.

Each test runs in a process of its own. `PINFOLD_FULL_COUNTS=1` raises the counts to those that the docs quote.
"""

import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

SCALE = 10 if os.environ.get("PINFOLD_FULL_COUNTS") else 1

PRELUDE = '''
import gc, os, sys
import pinfold

RULE = """
RATES = {"DE": 0.19, "FR": 0.2, "US": 0.0}

def price(order):
    lines = [line["qty"] * line["cost"] for line in order["lines"]]
    label = f"{order['country']}-{len(lines)}"
    return {"label": label, "total": sum(lines) * (1 + RATES[order["country"]]) * fx()}

def spike(size):
    return len([str(n) for n in range(size)])
"""
ORDER = {"country": "DE", "lines": [{"qty": n, "cost": 2.5} for n in range(4)]}

def fx():
    return 1.5

def resident():
    gc.collect()
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")

def compiled():
    return pinfold.compile(RULE, host={"fx": fx})
'''


@pytest.fixture
def measure(python):
    def run(source):
        python(PRELUDE + "compiled()")  # Memory that the compiler had freed would hide growth.
        figures = [float(word) for word in python(PRELUDE + source).split()]
        print(figures)
        return figures

    return run


def test_live_instances_stay_small(measure):
    fresh, used = measure(f"""
program, count = compiled(), {1000 * SCALE}
before = resident()
functions = [(box.function("price"), box.function("spike")) for box in (program.start() for _ in range(count))]
print((resident() - before) / count)
for price, spike in functions:
    spike(5000)
    for _ in range(300):
        price(ORDER)
print((resident() - before) / count)
""")
    assert fresh < 50_000 and used < 100_000


def test_calls_and_resets_leak_nothing(measure):
    growth, references = measure(f"""
box = compiled().start()
price = box.function("price")
def work(rounds):
    for _ in range(rounds):
        for _ in range(100):
            price(ORDER)
        box.reset()
work(50)
before, references = resident(), sys.getrefcount(ORDER) + sys.getrefcount(fx)
work({1000 * SCALE})
print(resident() - before, sys.getrefcount(ORDER) + sys.getrefcount(fx) - references)
""")
    assert growth < 200_000 and references == 0


def test_dropped_programs_leak_nothing(measure):
    growth, references, objects = measure(f"""
def work(rounds):
    for _ in range(rounds):
        assert compiled().start().function("price")(ORDER)["label"] == "DE-4"
work(128)
before, references, objects = resident(), sys.getrefcount(fx), len(gc.get_objects())
work({max(512, 200 * SCALE)})
print(resident() - before, sys.getrefcount(fx) - references, len(gc.get_objects()) - objects)
""")
    assert growth < 1_000_000 and references == 0 and objects < 100


RUNAWAYS = {
    "chain": "head = None\nwhile True: head = [head]",
    "comb": "head = None\nwhile True: head = ((head,), (head,), (head,), (head,), head)",
    "wide": "xs = []\nwhile True: xs.append((len(xs),))",
    "table": "table = {}\nwhile True: table[len(table)] = None",
    "large holes": "for size in range(14, 99): kept = kept[::2] + [bytes(2**size) for _ in range(2**25 >> size or 1)]",
    "small holes": """
for size in [600, 1300, 2700, 5500, 11_000, 23_000, 47_000] + [10**6] * 9:
    kept += [bytes(size) for _ in range((LIMIT * 7 // 8 - sum(map(len, kept))) // size)][:: 1 if size == 10**6 else 4]
while True: kept.append(bytes(10**6))""",
    "pages": "for n in range(1, 999): kept += [(n,) * 2 * n for _ in range(LIMIT // 64 // n)][:: 250 // n or 1]",
    "stack": "def f(xs): return f([xs]) + 1\nf(0)",
    "stack and heap": "kept = b'x' * (LIMIT * 15 // 16)\ndef f(n): return f(n + 1) + 1\nf(0)",
    "host's copies": "kept = b'x' * (LIMIT * 7 // 8)\nkept.swapcase()",
}

GROWTH = """
import pinfold
from pinfold.host.platform import enlarge_main_stack
def kilobytes(name): return int(open(f"/proc/{{pid}}/status").read().split(name)[1].split()[0])
def mark():
    global pid, before
    pid = box._connection.process.id if {isolation!r} == "process" else "self"
    before = kilobytes("VmRSS:")
enlarge_main_stack()
source = "import sys; sys.setrecursionlimit(10**9); LIMIT, kept = 64 << 20, []\\n" + {source!r}
box = pinfold.Sandbox(pinfold.compile(source), limits=pinfold.Limits(memory="64MiB"), isolation={isolation!r})
mark()
try:
    box.run()
    box._take_snapshot()
    for _ in range(2):
        box.function("again")()
        box.reset()
    box.function("last")()
except pinfold.LimitExceeded as error:
    print(error.limit, kilobytes("VmHWM:") - before)
"""

WITH_A_SNAPSHOT = """
kept = [b'x' * size for size in range(100, 9000)]
def deep(n): return n and deep(n - 1) + 1
def again():
    kept.clear()
    kept.append(b'x' * (LIMIT * 3 // 4))
def last():
    again()
    deep(10**9)
deep(200_000)
"""


@pytest.mark.parametrize(
    ("name", "isolation"),
    [(name, "inline") for name in [*RUNAWAYS, "snapshot"]] + [("small holes", "process"), ("snapshot", "process")],
)
def test_a_runaway_grows_the_process_by_at_most_half_as_much_again_as_its_limit(python, name, isolation):
    limit, kilobytes = python(GROWTH.format(source=RUNAWAYS.get(name, WITH_A_SNAPSHOT), isolation=isolation)).split()
    print(f"{int(kilobytes) / (64 << 10):.2f} times the limit")
    assert limit in ("memory", "stack") and 16 << 10 < int(kilobytes) <= 96 << 10
