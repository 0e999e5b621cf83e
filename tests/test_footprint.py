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


@pytest.mark.parametrize(
    "source",
    [
        "head = None\nwhile True: head = [head]",
        "xs = []\nwhile True: xs.append((len(xs),))",
        "table = {}\nwhile True: table[len(table)] = None",
        "kept = []\nfor size in range(14, 99): kept = kept[::2] + [bytes(2**size) for _ in range(2**25 >> size or 1)]",
        "import sys\nsys.setrecursionlimit(10**9)\ndef f(xs): return f([xs]) + 1\nf(0)",
    ],
    ids="chain wide table fragments stack".split(),
)
def test_a_runaway_grows_the_process_by_at_most_half_as_much_again_as_its_limit(python, source):
    host = f"""
import contextlib, pinfold
from pinfold.host.platform import enlarge_main_stack
def kilobytes(name): return int(open("/proc/self/status").read().split(name)[1].split()[0])
enlarge_main_stack()
program = pinfold.compile({source!r})
before = kilobytes("VmRSS:")
with contextlib.suppress(pinfold.LimitExceeded):
    program.run(limits=pinfold.Limits(memory="64MiB"))
print(kilobytes("VmHWM:") - before)
"""
    assert 16 << 10 < int(python(host)) <= 96 << 10
