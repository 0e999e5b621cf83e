"""Measures how far each builtin can run past a timeout, on operands that are as large as the memory limit allows.

Every builtin is tried on small operands of every sort, and the calls that cost it most are then made on large ones,
with timeouts that fall at several points inside them. Collecting a full heap is measured too.
"""

import argparse
import itertools
import sys
import time
from collections import namedtuple

import pinfold
from pinfold.host.engine import engine
from pinfold.host.limits import parse_size

# Each takes about `n` bytes.
OPERANDS = {
    "str": "'ab c' * (n // 4)",
    "wide str": "'é€ c' * (n // 16)",
    "bytes": "b'ab c' * (n // 4)",
    "bytearray": "bytearray(b'ab c') * (n // 4)",
    "array.array": "array.array('d', [0.5]) * (n // 8)",
    "list": "[k * 7919 % 1000003 for k in range(n // 8)]",
    "texts": "['ab'] * (n // 8)",
    "tuple": "(0.5,) * (n // 8)",
    "collections.deque": "collections.deque(range(n // 16))",
    "dict": "dict.fromkeys(range(n // 48), 1)",
    "dict_keys": "dict.fromkeys(range(n // 48), 1).keys()",
    "dict_items": "dict.fromkeys(range(n // 48), 1).items()",
    "dict_values": "dict.fromkeys(range(n // 48), 1).values()",
    "set": "set(range(n // 64))",
    "frozenset": "frozenset(range(n // 64))",
    "int": "(1 << 8 * n) - 1",
    "range": "range(n)",
    "iterator": "iter(range(n))",
    "count": "n",
    "float": "1e300",
    "complex": "1e300j",
    "two": "2",
    "word": "'c'",
    "byte": "b'c'",
    "slice": "slice(None, None, -1)",
    "function": "bool",
}
ARGUMENTS = [name for name in OPERANDS if not name.startswith(("dict_", "frozen", "complex", "collections", "array"))]
MODULES = "array bisect collections heapq itertools math random sys time".split()

SCRIPT = """
import {modules}
MAKERS = {{{makers}}}
FUNCTIONS = {{{functions}}}
operands = []

def prepare(sorts, n):
    operands.clear()
    operands.extend([MAKERS[sort](n) for sort in sorts])

def call(name):
    try:
        function = FUNCTIONS.get(name)
        result = function(*operands) if function else getattr(operands[0], name.rpartition(".")[2])(*operands[1:])
        if hasattr(result, "__next__"):
            collections.deque(result, 0)
        return True
    except Exception:
        return False

def repeat(name):
    while True:
        call(name)

def fill(n):
    operands[:] = [[(k, k) for k in range(n // 48)]]
    random.shuffle(operands[0])
    return True

def churn():
    for _ in range(100):
        [0] * 1000
"""

SMALL, PROBE_SECONDS = 4096, 0.002
LONGEST_TRIAL = 0.1
CALLS_PER_BUILTIN = 2
WORTH_REPEATING = 0.025

Run = namedtuple("Run", "seconds busy_seconds result")


def builtins():
    """For each that takes operands like these, the sort of its receiver. None for a function."""
    for name in engine().image.interface.builtins:
        owner = name.rpartition(".")[0]
        if owner in ("", "builtins", *MODULES) and name not in ("builtins.breakpoint", "super"):
            yield name, None
        elif owner in OPERANDS:
            yield name, owner


class Trials:
    def __init__(self, memory):
        names = [name for name, receiver in builtins() if receiver is None]
        source = SCRIPT.format(
            modules=", ".join(MODULES),
            makers=", ".join(f"{sort!r}: lambda n: {maker}" for sort, maker in OPERANDS.items()),
            functions=", ".join(f"{name!r}: {name.removeprefix('builtins.')}" for name in names),
        )
        self.box = pinfold.compile(source).start(limits=pinfold.Limits(memory=memory, output=None), clock=True)
        self.functions = {name: self.box.function(name) for name in self.box.program.exports}
        self.memory = memory

    def time(self, function, timeout, *args):
        """How long a call runs, and its result, which is None if a limit ends it."""
        self.box._limits = pinfold.Limits(timeout, self.memory, output=None)  # A new instance each time would be slow.
        self.box._context["time_per_call"] = int(timeout * 1e9)
        started, busy = time.perf_counter(), time.thread_time()
        try:
            result = self.functions[function](*args)
        except pinfold.ScriptError:
            result = None
        return Run(time.perf_counter() - started, time.thread_time() - busy, result)

    def dearest_calls(self, name, receiver):
        shape, costs = engine().image.interface.builtins[name].shape, {}
        most = min(2, shape.positional + 2 * shape.has_rest - bool(receiver))
        for count in range(most + 1):
            for sorts in itertools.product(*[[receiver]] * bool(receiver), *[ARGUMENTS] * count):
                self.time("prepare", 10, sorts, SMALL)
                if self.time("call", PROBE_SECONDS, name).result is not False:
                    costs[sorts] = self.box.usage.fuel + self.box.usage.seconds * 1e9
        return sorted(costs, key=costs.get)[-CALLS_PER_BUILTIN:]

    def overshoot(self, prepare, name, timeouts):
        """An interruption of this process looks like an overshoot, so a large one is measured again."""

        def trial(timeout):
            prepare()
            run = self.time("repeat", timeout, name)
            return min(run.seconds - timeout, run.busy_seconds)

        worst = 0
        for timeout in timeouts:
            late = trial(timeout)
            for _ in range(2):
                late = min(late, trial(timeout)) if late > max(worst, WORTH_REPEATING) else late
            worst = max(worst, late)
        return worst

    def of_call(self, name, sorts):
        def prepare():
            self.box.reset()
            self.time("prepare", 60, sorts, self.memory // 4)

        prepare()
        duration = self.time("call", LONGEST_TRIAL, name).busy_seconds
        if duration < WORTH_REPEATING:  # It cannot be later than it is long.
            return duration
        return self.overshoot(prepare, name, [min(duration, LONGEST_TRIAL) * part for part in (0.02, 0.5)])

    def of_collecting(self):
        """A collection is never interrupted, so this is the longest of many calls that each make a little garbage."""
        self.box.reset()
        if self.time("fill", 60, self.memory * 3 // 4).result is None:
            sys.exit("the heap could not be filled")
        calls = range(self.memory // 800_000)
        return min(max(self.time("churn", 60).busy_seconds for _ in calls) for _ in range(3))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="measure only the builtins whose names have this")
    parser.add_argument("--memory", type=parse_size, default="64MiB", help="each operand takes a quarter of it")
    parser.add_argument("--rows", type=int, default=15)
    options = parser.parse_args()
    trials = Trials(options.memory)
    worst = {"collecting garbage": (trials.of_collecting(), ())}
    for name, receiver in builtins():
        if options.word in name and (calls := trials.dearest_calls(name, receiver)):
            worst[name] = max((trials.of_call(name, sorts), sorts) for sorts in calls)
            print(f"{1000 * worst[name][0]:6.1f} ms  {name}{worst[name][1]}", file=sys.stderr)
    print(f"| the worst of {len(worst)} | operands | milliseconds late |\n|---|---|--:|")
    for name in sorted(worst, key=worst.get, reverse=True)[: options.rows]:
        print(f"| {name} | {', '.join(worst[name][1])} | {1000 * worst[name][0]:.1f} |")


if __name__ == "__main__":
    main()
