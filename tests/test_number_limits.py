"""Work on huge numbers and huge fields stops at the limits."""

import time

import pytest

import pinfold

LONG_WORK = [
    "x = 3\nwhile True: x *= x",
    "n = 10\nn ** n ** n",
    "x = (1 << 10**8) - 1\nx // (x >> 10**7 * 5)",
    "x = (1 << 10**8) - 1\nwhile True: x % 1_000_003",
    "x = 7**9000\npow(3, x * x, x + 2)",
    "x = 7**300\nwhile True: pow(3, x, x + 2)",
    "import math\nmath.factorial(10**9)",
    "import math\nmath.comb(10**9, 10**8)",
    "import math\nmath.isqrt((1 << 10**8) // 3)",
    "import math\nmath.gcd(3**400_000, 5**300_000)",
    "import sys\nsys.set_int_max_str_digits(0)\nstr(1 << 10**7)",
    "import sys\nsys.set_int_max_str_digits(0)\nint('7' * 10**7)",
    "x, y = (1 << 10**8) - 1, (1 << 10**8) - 1\nwhile x == y: pass",
    "s = '{' + 'a' * 10**7\nwhile True:\n try: s.format()\n except ValueError: pass",
    "sum(range(10**15))",
]

HUGE_RESULTS = [
    "n = 10**11\n1 << n",
    "n = 2**70\n2**n",
    "format(1, '>2000000000')",
    "format(1, '€>9000000000000000000')",
    "format(1, '09000000000000000000,')",
    "format('a', '^4611686018427387904')",
    "format(1.5, '.2000000000f')",
    "'%.2000000000d' % 1",
    "'%*s' % (-(2**62), 'a')",
    "(1).to_bytes(2**63 - 1)",
    "import random\nrandom.getrandbits(2**62)",
]


@pytest.mark.parametrize("source", LONG_WORK)
def test_long_work_stops_soon_after_the_timeout(source):
    program = pinfold.compile(source)
    started = time.thread_time()
    with pytest.raises(pinfold.LimitExceeded) as stopped:
        program.run(limits=pinfold.Limits(timeout=0.05))
    assert stopped.value.limit == "timeout"
    assert time.thread_time() - started < 0.25


@pytest.mark.parametrize("source", HUGE_RESULTS)
def test_a_huge_result_stops_at_the_memory_limit(source):
    with pytest.raises(pinfold.LimitExceeded) as stopped:
        pinfold.run(source)
    assert stopped.value.limit == "memory"


@pytest.mark.parametrize("operation", "x + y|x - y|x * y|x // y|x % y|x & y|x ^ -y|x << 64|x >> 64|x < y".split("|"))
def test_only_ints_of_sixteen_limbs_or_more_cost_extra_fuel(operation):
    def fuel(bits):
        return pinfold.run(f"n = {bits}\nx = (1 << n) - 1\ny = 12345\nfor _ in range(1000): {operation}").usage.fuel

    assert fuel(14 * 64) == fuel(1)
    if operation not in ("x & y", "x < y"):
        assert fuel(64 * 64) > fuel(1) + 1000
