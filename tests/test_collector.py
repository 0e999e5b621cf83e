import sys

import pytest

import pinfold

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

MEGABYTES = """
import re, pinfold
def megabytes(field):
    return int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024 / 1e6
"""


@linux_only
def test_ten_gigabytes_of_cyclic_garbage_stay_under_200_megabytes(python):
    # Each round drops a ring of twenty small lists and a large one: over 10,000 bytes.
    script = """
for _ in range(1_000_000):
    first = last = [None] * 1100
    for _ in range(20):
        last = [last]
    first[0] = last
"""
    pinfold.compile(script)
    run = f"pinfold.run({script!r}, limits=pinfold.Limits(timeout=None, memory=None))"
    assert float(python(f"{MEGABYTES}\n{run}\nprint(megabytes('VmHWM'))")) < 200


@linux_only
@pytest.mark.parametrize(
    "ending", ["program.start().close()", "program.start()", "program.run(limits=pinfold.Limits(memory='6MiB'))"]
)
def test_an_instance_frees_its_memory_however_it_ends(python, ending):
    host = f"""{MEGABYTES}
program = pinfold.compile("kept = [[n] * 30 for n in range(20_000)], [0] * 300_000")
sizes = []
for _ in range(60):
    try:
        {ending}
    except pinfold.LimitExceeded:
        pass
    sizes.append(megabytes("VmRSS"))
print(sizes[-1] - sizes[9])
"""
    assert float(python(host)) < 20


def test_an_idle_instance_is_small():
    assert pinfold.run("x = [1, 'a' * 3]").usage.peak_memory < 64 << 10


def test_what_is_reachable_survives_many_collections(inference):
    source = """
class Node:
    def __init__(self, label, rest):
        self.label, self.rest = label, rest
def counter(box):
    while True:
        box[0] += 2 ** 70
        yield box[0]
head, counts = None, counter([0])
for n in range(100_000):
    head = Node({str(n): (n, next(counts))}, head)
    garbage = [n] * 200
total = 0
while head:
    for label, (n, count) in head.label.items():
        total += int(label) == n and count == (n + 1) * 2 ** 70
    head = head.rest
total
"""
    assert pinfold.run(source, inference=inference).value == 100_000


def test_stress_collects_at_every_allocation():
    source = "for n in range(1000): xs = [n] * 20"
    assert pinfold.run(source, gc_stress=True).usage.peak_memory < 2000 < pinfold.run(source).usage.peak_memory


SUBCLASSES = """
class Base:
    size = 0

def derive():
    class Derived(Base):
        pass
    return Derived

kept = []
for number in range(ROUNDS):
    made = derive()
    if number % (ROUNDS // 5) == 0:
        kept.append(made)
    Base.size = number
[cls.size == ROUNDS - 1 for cls in kept]
"""


@pytest.mark.parametrize(("rounds", "gc_stress"), [(20_000, False), (50, True)])
def test_a_class_does_not_keep_its_subclasses_alive(rounds, gc_stress):
    limits = pinfold.Limits(memory="2MB")
    assert pinfold.run(SUBCLASSES, inputs={"ROUNDS": rounds}, limits=limits, gc_stress=gc_stress).value == [True] * 5
