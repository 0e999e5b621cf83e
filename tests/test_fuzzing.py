"""A few fixed cases of the fuzzer's quicker targets. `fuzz.py` runs them for longer."""

import fuzz
import pytest


@pytest.mark.parametrize(
    ("target", "count"),
    [("sources", 10), ("calls", 30), ("values", 60), ("dumps", 50), ("modules", 50), ("messages", 200)],
)
def test_no_case_finds_a_fault(target, count):
    for seed in range(count):
        fuzz.run_case(target, seed)
