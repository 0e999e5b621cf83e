"""Long runs of generated operations on containers, and the limits on work that builtins do.

Each script in `trials/` defines `trial(draw)`, which prints what it does. `draw(n)` gives a seeded number below `n`.
"""

import contextlib
import io
from pathlib import Path

import numpy as np
import pytest

import pinfold
from pinfold.values.keys import PAIR_LIMIT

DRIVER = """
def drawer(state):
    def draw(limit):
        nonlocal state
        state = state * 48271 % 2147483647
        return state % limit
    return draw

for seed in range(1, {seeds} + 1):
    trial(drawer(seed * 1000003))
"""
with_and_without_stress = pytest.mark.parametrize("seeds, stressed", [(100, False), (2, True)])


def source_of(name, seeds):
    return (Path(__file__).parent / "trials" / f"{name}.py").read_text("utf-8") + DRIVER.format(seeds=seeds)


def lines_from_pinfold(name, seeds, stressed):
    limits = pinfold.Limits(timeout=120, output=None)
    return pinfold.run(source_of(name, seeds), gc_stress=stressed, limits=limits).stdout.splitlines()


@with_and_without_stress
@pytest.mark.parametrize("name", ["set_order", "sort_comparisons", "queues_and_dicts"])
def test_results_are_cpythons(name, seeds, stressed):
    with contextlib.redirect_stdout(io.StringIO()) as expected:
        exec(source_of(name, seeds), {})
    for actual, wanted in zip(lines_from_pinfold(name, seeds, stressed), expected.getvalue().splitlines(), strict=True):
        assert actual == wanted


@with_and_without_stress
def test_containers_stay_whole_when_their_keys_change_them(seeds, stressed):
    assert set(lines_from_pinfold("meddling_keys", 10 * seeds, stressed)) == {"True"}


@pytest.mark.parametrize(
    "source",
    [
        "max(itertools.count())",
        "next(filter(None, itertools.repeat(0)))",
        "next(itertools.chain.from_iterable(itertools.repeat(())))",
        "next(itertools.islice(itertools.count(), 1 << 60, None))",
        "collections.deque(itertools.cycle('a'), 0)",
        "0.5 in range(1 << 60)",
        "set(range(0, 10**5 * (2**61 - 1), 2**61 - 1))",
        "m = itertools.count()\nfor _ in range(80): m = map(max, m, m)\nnext(m)",
    ],
)
def test_endless_work_runs_out_of_fuel(source):
    with pytest.raises(pinfold.LimitExceeded) as stop:
        pinfold.run(f"import collections, itertools\n{source}", limits=pinfold.Limits(fuel=1_000_000))
    assert stop.value.limit == "fuel"


@pytest.mark.parametrize(
    "wrap", ["enumerate(x)", "zip(x)", "map(abs, x)", "chain(x)", "islice(x, 5)", "starmap(abs, [x])"]
)
def test_deeply_nested_iterators_raise(wrap):
    source = f"from itertools import *\nx = iter([1])\nfor _ in range(100_000): x = {wrap}\nnext(x)"
    with pytest.raises(pinfold.ScriptError) as error:
        pinfold.run(source)
    assert error.value.type_name == "RecursionError"


def test_a_key_that_comes_and_goes_does_not_slow_a_dict():
    source = """
table = dict.fromkeys(range(50_000))
for number in range(50_000):
    table["visitor"] = number
    del table["visitor"]
    table[50_000 + number] = table.pop(next(iter(table)))
print(len(table), next(iter(table)))
"""
    assert pinfold.run(source, limits=pinfold.Limits(fuel=5_000_000)).stdout == "50000 50000\n"


@pytest.mark.parametrize(
    "source",
    [
        "set(itertools.count())",
        "dict.fromkeys(itertools.count())",
        "collections.deque(itertools.count())",
        "collections.deque([1]) * (1 << 62)",
        "itertools.product('ab', repeat=1 << 61)",
        "itertools.combinations_with_replacement('ab', 1 << 61)",
        "sorted(range(1 << 70))",
    ],
)
def test_endless_growth_stops_at_the_memory_limit(source):
    with pytest.raises(pinfold.LimitExceeded) as stop:
        pinfold.run(f"import collections, itertools\n{source}", limits=pinfold.Limits(memory="8MiB"))
    assert stop.value.limit == "memory"


def test_no_two_pairs_of_small_ints_share_a_hash():
    """A hash is a one-to-one function of `start(first) + second`, so it is enough that the starts lie far apart."""
    prime_1, prime_2, prime_5, whole = 11400714785074694791, 14029467366897019727, 2870177450012600261, 1 << 64

    def mixed(state, lane):
        state = state + lane * np.uint64(prime_2)
        return (state << np.uint64(31) | state >> np.uint64(33)) * np.uint64(prime_1)

    firsts = np.arange(-PAIR_LIMIT, PAIR_LIMIT).view(np.uint64)
    states, ending = mixed(np.uint64(prime_5), firsts), 2 ^ prime_5 ^ 3527539
    assert (int(mixed(states[-1:], firsts[:1])[0]) + ending) % whole == hash((PAIR_LIMIT - 1, -PAIR_LIMIT)) % whole
    # A hash of -1 would be replaced by another, so no pair may have that either.
    rotated = (-1 - ending) * pow(prime_1, -1, whole) % whole
    forbidden = np.uint64((rotated >> 31 | rotated << 33) % whole)
    starts = np.sort(np.append(states, forbidden) * np.uint64(pow(prime_2, -1, whole)))
    assert (starts - np.roll(starts, 1)).min() > 2 * PAIR_LIMIT
