"""Times bounded streams, with limits on: one `send` beside a LuaJIT coroutine, and a 64-tap FIR filter through `feed`
beside Numba and Keleusma. It needs `lupa`, `numba` and `pykeleusma`.

The filter is written in each of the ways that people write one, and Numba compiles the same loop over an array.
Every answer is checked against NumPy's convolution. The engines take turns, and a time is the best of its rounds.
"""

import argparse
import sys
import textwrap
import timeit
from functools import partial

import keleusma
import numba
import numpy
from boundary import LUA
from lupa.luajit21 import LuaRuntime

import pinfold

TAPS = [round(float(tap), 6) for tap in numpy.hamming(64) / 34]
SAMPLES, KELEUSMA_SAMPLES = 24_000, 100

# Each takes `sample` and gives `total`, keeping `history` and `at`.
FILTERS = {
    "ring": """
        history[at] = sample
        total = 0.0
        for k in range(64):
            total += TAPS[k] * history[(at - k) % 64]
        at = (at + 1) % 64
    """,
    "shift": """
        for k in range(63, 0, -1):
            history[k] = history[k - 1]
        history[0] = sample
        total = 0.0
        for k in range(64):
            total += TAPS[k] * history[k]
    """,
    "enumerate": """
        history[at] = sample
        at = (at + 1) % 64
        total = 0.0
        for k, tap in enumerate(TAPS):
            total += tap * history[at - 1 - k]
    """,
}

HEADER = f"""
from collections.abc import Generator
from pinfold import Array, bounded

TAPS: Array[float, 64] = {TAPS}

@bounded
def doubler() -> Generator[int, int, None]:
    value = 0
    while True:
        value = yield value * 2
"""
AS_STREAM = """
@bounded
def {name}() -> Generator[float, float, None]:
    history: Array[float, 64] = [0.0] * 64
    at, total = 0, 0.0
    while True:
        sample = yield total
{body}
"""
OVER_ARRAY = """
def {name}(samples):
    history, results, at = numpy.zeros(64), numpy.empty_like(samples), 0
    for index, sample in enumerate(samples):
{body}
        results[index] = total
    return results
"""
IN_KELEUSMA = f"""
shared data line {{ history: [Float; 64], at: Word }}
loop main(sample: Float) -> Float {{
    let at = line.at;
    line.history[at] = sample;
    line.at = (at + 1) % 64;
    let next = yield {" + ".join(f"{tap:f} * line.history[(at + {64 - k}) % 64]" for k, tap in enumerate(TAPS))};
    next
}}
"""


def source_of(template):
    bodies = {name: textwrap.indent(textwrap.dedent(body), " " * 8) for name, body in FILTERS.items()}
    return "".join(template.format(name=f"fir_{name}", body=body) for name, body in bodies.items())


def best_of(rounds, timers, number=1):
    """Nanoseconds for each."""
    turns = [[timer.timeit(number) / number * 1e9 for timer in timers] for _ in range(rounds)]
    return [min(times) for times in zip(*turns, strict=True)]


def compare_steps(box, rounds):
    lua = LuaRuntime()
    lua.execute(LUA)
    streams = [box.function("doubler")(), lua.globals().doubler.coroutine()]
    if [(next(stream), stream.send(4)) for stream in streams] != [(0, 8)] * 2:
        sys.exit("a step gave a wrong answer")
    ours, theirs = best_of(rounds, [timeit.Timer("send(4)", globals={"send": s.send}) for s in streams], 50_000)
    print("| nanoseconds | pinfold | LuaJIT | pinfold / LuaJIT |\n|---|--:|--:|--:|")
    print(f"| send | {ours:.0f} | {theirs:.0f} | {ours / theirs:.2f} |\n")


def keleusma_feed():
    """It has no call that takes many samples."""
    machine = keleusma.VM(keleusma.compile(IN_KELEUSMA))
    line = bytearray(machine.shared_data_bytes)
    machine.call(0.0, shared=line)
    return lambda samples: [machine.step(sample, shared=line).value for sample in samples.tolist()]


def compare_filters(box, rounds):
    samples, plain = numpy.random.default_rng(1).normal(size=SAMPLES), {"numpy": numpy, "TAPS": numpy.array(TAPS)}
    expected = numpy.convolve(samples, TAPS)
    exec(source_of(OVER_ARRAY), plain)
    print("| nanoseconds a sample | pinfold | Numba | Keleusma | pinfold / Numba | Keleusma / pinfold |")
    print("|---" + "|--:" * 5 + "|")
    for name in FILTERS:
        calls = [
            partial(box.function(f"fir_{name}")().feed, samples),
            partial(numba.njit(plain[f"fir_{name}"]), samples),
            partial(keleusma_feed(), samples[:KELEUSMA_SAMPLES]),
        ]
        counts = [len(call.args[0]) for call in calls]
        if not all(numpy.allclose(call(), expected[:count]) for call, count in zip(calls, counts, strict=True)):
            sys.exit(f"the {name} filter gave a wrong answer")
        times = best_of(rounds, [timeit.Timer(call) for call in calls])
        ours, theirs, slow = (time / count for time, count in zip(times, counts, strict=True))
        print(f"| {name} | {ours:.1f} | {theirs:.1f} | {slow:,.0f} | {ours / theirs:.2f} | {slow / ours:.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    rounds = parser.parse_args().rounds
    limits = pinfold.Limits(timeout=1, memory="16MiB", fuel=1_000_000)
    with pinfold.compile(HEADER + source_of(AS_STREAM)).start(limits=limits) as box:
        compare_steps(box, rounds)
        compare_filters(box, rounds)


if __name__ == "__main__":
    main()
