"""Times calls from a Python host into pinfold, with its limits on, beside CPython and the other engines.

An engine that is not installed is left out: they are `lupa`, `pydantic-monty` and `pykeleusma`. Each case's answer is
checked first. The engines take turns, and a time is the best of its rounds. With `numba`, it also sums an array.
"""

import argparse
import math
import sys
import timeit
from contextlib import ExitStack
from functools import partial

import pinfold

CALLBACKS = 100  # in one call
ORDER = {
    "total": 120.0,
    "items": 3,
    "weight": 2.5,
    "age": 34,
    "country": "DE",
    "tier": "gold",
    "coupon": False,
    "returning": True,
}

# For each case: how many crossings one run of its statement makes, and what the statement gives.
CASES = {
    "add(a, b)": (1, 5),
    "rule on a dict": (1, 46),
    "rule on a TypedDict": (1, 46),
    "host callback": (CALLBACKS, CALLBACKS),
    "generator step": (1, 8),
}

RULE = """
    score = 0
    if order["total"] > 100.0: score += 10
    if order["total"] > 1000.0: score += 20
    if order["items"] >= 3: score += 5
    if order["weight"] < 5.0: score += 2
    if order["age"] < 25: score -= 4
    if order["country"] == "DE": score += 7
    if order["country"] == "US": score += 3
    if order["tier"] == "gold": score += 15
    if order["coupon"]: score -= 6
    if order["returning"]: score += 7
    return score
"""

PYTHON = f"""
def add(a, b):
    return a + b

def rule(order):{RULE}
def callbacks(count):
    total = 0
    for _ in range(count):
        total = increment(total)
    return total
"""

# Monty has no TypedDict classes, and no generator that the host can step.
MORE_PYTHON = f"""
from typing import TypedDict

class Order(TypedDict):
    total: float
    items: int
    weight: float
    age: int
    country: str
    tier: str
    coupon: bool
    returning: bool

def typed_rule(order: Order) -> int:{RULE}
def doubler():
    value = 0
    while True:
        value = yield value * 2
"""

LUA = """
function add(a, b) return a + b end

function rule(order)
    local score = 0
    if order.total > 100.0 then score = score + 10 end
    if order.total > 1000.0 then score = score + 20 end
    if order.items >= 3 then score = score + 5 end
    if order.weight < 5.0 then score = score + 2 end
    if order.age < 25 then score = score - 4 end
    if order.country == "DE" then score = score + 7 end
    if order.country == "US" then score = score + 3 end
    if order.tier == "gold" then score = score + 15 end
    if order.coupon then score = score - 6 end
    if order.returning then score = score + 7 end
    return score
end

function callbacks(count)
    local total = 0
    for _ = 1, count do total = increment(total) end
    return total
end

function doubler()
    local value = 0
    while true do value = coroutine.yield(value * 2) end
end
"""

KELEUSMA = {
    "add": "fn main(a: Word, b: Word) -> Word { a + b }",
    "rule": """
        struct Order {
            total: Float, items: Word, weight: Float, age: Word,
            country: Text, tier: Text, coupon: bool, returning: bool
        }
        fn points(holds: bool, worth: Word) -> Word { if holds { worth } else { 0 } }
        fn main(order: Order) -> Word {
            points(order.total > 100.0, 10) + points(order.total > 1000.0, 20) + points(order.items >= 3, 5)
            + points(order.weight < 5.0, 2) - points(order.age < 25, 4) + points(order.country == "DE", 7)
            + points(order.country == "US", 3) + points(order.tier == "gold", 15) - points(order.coupon, 6)
            + points(order.returning, 7)
        }
    """,
    "callbacks": f"""
        use host::increment(Word) -> Word
        fn main() -> Word {{ let total = 0; {"let total = host::increment(total); " * CALLBACKS}total }}
    """,
    "doubler": "loop main(value: Word) -> Word { let next = yield value * 2; next }",
}

SUMS = """
def builtin_sum(xs):
    return sum(xs)

def loop_over_items(xs):
    total = 0
    for x in xs:
        total += x
    return total

def loop_over_indices(xs):
    total = 0
    for i in range(len(xs)):
        total += xs[i]
    return total
"""


def increment(value):
    return value + 1


def direct_calls(find, generator):
    """The statements and names for an engine whose functions are plain callables."""
    next(generator)
    names = {name: find(name) for name in ("add", "rule", "typed_rule", "callbacks")}
    statements = ["add(2, 3)", "rule(order)", "typed_rule(order)", f"callbacks({CALLBACKS})", "send(4)"]
    return statements, {**names, "send": generator.send}


def on_pinfold(stack, isolation="inline"):
    program = pinfold.compile(PYTHON + MORE_PYTHON, host={"increment": increment})
    limits = pinfold.Limits(timeout=1, memory="16MiB", fuel=1_000_000)
    box = stack.enter_context(program.start(limits=limits, isolation=isolation))
    return direct_calls(box.function, box.function("doubler")())


def on_cpython(stack):
    names = {"increment": increment}
    exec(PYTHON + MORE_PYTHON, names)
    return direct_calls(names.get, names["doubler"]())


def on_luajit(stack):
    """Lua checks no types, so both rules are the same there. It reads the host's dict in place."""
    from lupa.luajit21 import LuaRuntime

    lua = LuaRuntime()
    lua.execute(LUA)
    names = lua.globals()
    names.increment = increment
    return direct_calls(lambda name: names[name.removeprefix("typed_")], names.doubler.coroutine())


def on_monty(stack):
    from pydantic_monty import Monty

    session = stack.enter_context(stack.enter_context(Monty()).checkout(limits={"max_suspensions": 10**9}))
    session.feed_run(PYTHON)
    statements = [
        "feed('add(a, b)', inputs={'a': 2, 'b': 3})",
        "feed('rule(order)', inputs={'order': order})",
        None,
        f"feed('callbacks({CALLBACKS})', external_lookup=host)",
        None,
    ]
    return statements, {"feed": session.feed_run, "host": {"increment": increment}}


def on_keleusma(stack):
    """Every value has a declared type there, so it has only the typed rule."""
    import keleusma

    modules = {name: keleusma.compile(source) for name, source in KELEUSMA.items()}
    natives = {"callbacks": {"host::increment": keleusma.Native(increment, wcet=50)}}
    names = {name: keleusma.VM(module, natives=natives.get(name, {})) for name, module in modules.items()}
    names["doubler"].call(0)
    step = "(doubler.resume(4), doubler.resume(4))[1].value"  # The first ends one pass of the loop.
    rule = "(rule.reset(), rule.call(order))[1].value"  # Its arena would fill up otherwise.
    return ["add.call(2, 3).value", None, rule, "callbacks.call().value", step], names


ENGINES = {
    "pinfold": on_pinfold,
    "worker": partial(on_pinfold, isolation="process"),
    "CPython": on_cpython,
    "LuaJIT": on_luajit,
    "Monty": on_monty,
    "Keleusma": on_keleusma,
}


def prepare(engines, stack):
    """A timer for each case that each installed engine can run."""
    timers = {}
    for engine in engines:
        try:
            statements, names = ENGINES[engine](stack)
        except ImportError:
            print(f"{engine} is not installed", file=sys.stderr)
            continue
        names["order"] = ORDER
        for (case, (_, expected)), statement in zip(CASES.items(), statements, strict=True):
            if statement:
                if (answer := eval(statement, names)) != expected:
                    sys.exit(f"{engine} gave {answer!r} for {case}, not {expected!r}")
                timers[case, engine] = timeit.Timer(statement, globals=names)
    return timers


def measure(timers, rounds):
    """Nanoseconds for one crossing. A round is about 5 ms, so that some escape any interruption."""
    counts = {key: max(1, int(0.005 / (timer.timeit(20) / 20))) for key, timer in timers.items()}
    best = dict.fromkeys(timers, float("inf"))
    for _ in range(rounds):
        for (case, engine), timer in timers.items():
            count = counts[case, engine]
            best[case, engine] = min(best[case, engine], timer.timeit(count) / count / CASES[case][0] * 1e9)
    return best


def show(times):
    engines = list(dict.fromkeys(engine for _, engine in times))
    rivals = [pair for pair in (("pinfold", "LuaJIT"), ("worker", "Monty")) if set(pair) <= set(engines)]
    headings = [*engines, *map(" / ".join, rivals)]
    print("| nanoseconds", *headings, sep=" | ", end=" |\n")
    print("|---" + "|--:" * len(headings) + "|")
    for case in CASES:
        cells = [f"{times[case, engine]:,.0f}" if (case, engine) in times else "" for engine in engines]
        for ours, theirs in rivals:
            cells.append(f"{times[case, ours] / times[case, theirs]:.2f}" if (case, theirs) in times else "")
        print(f"| {case}", *cells, sep=" | ", end=" |\n")


def compare_sums(rounds):
    """Each engine sums a million float64 values, from the same source."""
    try:
        import numba
        import numpy
    except ImportError:
        print("Numba is not installed", file=sys.stderr)
        return
    xs, plain, program = numpy.random.default_rng(1).random(1_000_000), {}, pinfold.compile(SUMS)
    exec(SUMS, plain)
    print("\n| microseconds | pinfold | Numba | pinfold / Numba |\n|---|--:|--:|--:|")
    with program.start(limits=pinfold.Limits(timeout=1, memory="16MiB", fuel=100_000_000)) as box:
        for name in program.exports:
            calls = [partial(function, xs) for function in (box.function(name), numba.njit(plain[name]))]
            if not all(math.isclose(call(), xs.sum()) for call in calls):
                sys.exit(f"{name} gave a wrong sum")
            turns = [[timeit.timeit(call, number=1) * 1e6 for call in calls] for _ in range(rounds)]
            ours, theirs = map(min, zip(*turns, strict=True))
            print(f"| {name.replace('_', ' ')} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=list(ENGINES))
    parser.add_argument("--rounds", type=int, default=50)
    options = parser.parse_args()
    with ExitStack() as stack:
        show(measure(prepare(options.engines, stack), options.rounds))
    compare_sums(options.rounds)


if __name__ == "__main__":
    main()
