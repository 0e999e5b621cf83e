import contextlib
import random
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


def test_marking_survives_a_full_grey_stack():
    source = """
head = None
for n in range(15_000):
    head = ([n], [str(n)], head)
for _ in range(5000):
    [0] * 1000
total = 0
while head:
    number, text, head = head
    total += text == [str(number[0])]
total
"""
    assert pinfold.run(source, limits=pinfold.Limits(memory="4MiB")).value == 15_000


def test_the_holes_in_a_heap_make_room_for_one_large_object():
    source = "kept = [bytes(20_000) for _ in range(700)][::50]\nlen(bytes(13 << 20))"
    assert pinfold.run(source, limits=pinfold.Limits(memory="16MiB")).value == 13 << 20


def test_pages_that_are_half_garbage_are_used_at_the_limit():
    source = "kept = []\nfor n in range(300_000):\n    kept += [((n, n), (n, 0))[n % 2]][: n % 5 < 2]\nlen(kept)"
    assert pinfold.run(source, limits=pinfold.Limits(memory="7MiB")).value == 120_000


GIVING_UP = """
rows = [[str(n), (n, [n]), bytes(n % 97 * 10)] for n in range(30_000)]
def churn(rounds):
    for n in range(rounds):
        rows[n % 30_000], rows[-n % 29_000] = rows[-n % 29_000], rows[n % 30_000][:]
        [0] * 2000
    return rounds
def total():
    return sum(int(text) == n == inner[0] and len(data) == n % 97 * 10 for text, (n, inner), data in rows)
"""


@pytest.mark.parametrize("resets", [False, True])
def test_a_collection_that_outlasts_the_timeout_is_ended_by_later_calls(resets):
    with pinfold.compile(GIVING_UP).start() as box:
        churn, context = box.function("churn"), box._context

        def is_in_time(nanoseconds, rounds):
            context["time_per_call"] = nanoseconds
            with contextlib.suppress(pinfold.LimitExceeded):
                return churn(rounds) == rounds
            return False

        for _ in range(5):
            for _ in range(1000):
                context["allowance"] = 0
                if not is_in_time(300_000, 1) and context["marks_are_partial"]:
                    break
            assert context["marks_are_partial"]
            if resets:
                box.reset()
            assert any(is_in_time(100_000, 0) for _ in range(5000))
            assert is_in_time(10**10, 3000)
        assert context.call("count_heap_faults") == 0
        assert box.function("total")() == 30_000


JUMBLE = """
import random
held = {}
def made(number, size):
    return [(number, str(n)) for n in range(size >> 6)] if number % 3 == 0 else bytes([number % 251]) * size
def jumble(seed, rounds):
    random.seed(seed)
    largest = random.randrange(8, 23)
    for _ in range(rounds):
        number, size = random.randrange(400), random.randrange(1 << random.randrange(largest))
        held[number] = size, made(number, size)
def thin_out():
    for number in range(random.randrange(2), 400, 2):
        held.pop(number, None)
def is_whole():
    return all(
        len(value) == size == value.count(number % 251) if number % 3 else all(row[0] == number for row in value)
        for number, (size, value) in held.items()
    )
for seed in range(3):
    jumble(seed, 100)
    thin_out()
"""


@pytest.mark.parametrize("seed", range(3))
def test_objects_of_every_size_stay_whole_through_limits_and_resets(seed):
    chance = random.Random(seed)
    with pinfold.compile(JUMBLE).start(limits=pinfold.Limits(memory=f"{12 << seed}MiB")) as box:
        for _ in range(40):
            box._context["time_per_call"] = chance.choice([10**5, 10**6, 10**7, 10**10])
            with contextlib.suppress(pinfold.LimitExceeded):
                box.function("jumble")(chance.randrange(10**6), 500)
            box._context["time_per_call"] = 10**10
            chance.choice([box.reset, box.function("thin_out"), box.function("thin_out")])()
            assert box.function("is_whole")() and box._context.call("count_heap_faults") == 0
            assert box.usage.peak_memory <= box.limits.memory
