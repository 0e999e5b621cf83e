"""A sample of what `tests/fuzz.py bounded plain-bounded` checks at length."""

import random

import pytest
from fuzzing.bounded import TARGETS, check_script


@pytest.mark.parametrize("seed", range(len(TARGETS)))
def test_results_are_cpythons_and_costs_are_within_their_bounds(seed):
    counts = check_script(random.Random(seed), TARGETS[seed], size=10)
    assert counts["programs"] >= 8 and counts["results"] > counts["errors"]


@pytest.mark.parametrize("seed", range(0, len(TARGETS), 3))
def test_bounds_of_straight_lines_and_constant_loops_are_within_a_tenth(seed):
    counts = check_script(random.Random(seed), TARGETS[seed], size=8, is_plain=True)
    assert counts["results"] >= 10
