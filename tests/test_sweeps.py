"""Stops each program of `sweeps.py` at every allocation, and at every unit of fuel."""

import itertools
from pathlib import Path

import pytest

import pinfold

GIVEN = {"words": ["one", "twö", "€" * 40], "count": 3}
NEVER = 10**15
PROGRAMS = ["lists", "tables", "texts", "numbers", "documents", "control", "crossings"]


def echo(value):
    return value or {}["nothing"]


@pytest.fixture(scope="module")
def program():
    return pinfold.compile((Path(__file__).parent / "sweeps.py").read_text("utf-8"), host={"echo": echo})


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize(("limit", "counter"), [("memory", "failing_allocation"), ("fuel", "fuel_per_call")])
def test_a_stop_at_any_point_is_clean(program, name, limit, counter):
    with program.start(limits=pinfold.Limits(fuel=NEVER), gc_stress=limit == "memory") as box:
        function, context = box.function(name), box._context
        expected = function(GIVEN)
        for point in itertools.count(1):
            context[counter] = point
            try:
                assert function(GIVEN) == expected
                break
            except pinfold.LimitExceeded as error:
                assert error.limit == limit
            context[counter] = NEVER
            assert context.call("count_heap_faults") == 0, point
            assert function(GIVEN) == expected, point
    assert point > 20
