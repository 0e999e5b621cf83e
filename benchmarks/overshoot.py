"""Measures how far each builtin can run past a timeout, on operands that are as large as the memory limit allows.

Every builtin is tried on small operands of every sort, and the calls that cost it most are then made on large ones.
The runtime notes the longest stretch of processor time in which it did not look at the clock, which is the most by
which any timeout could have been passed. Collecting full heaps of several shapes is measured in the same way.
"""

import argparse
import itertools
import math
import re
import sys
import time

import pinfold
from pinfold.host.engine import engine
from pinfold.host.limits import parse_size
from pinfold.values.stops import Stop

# Each takes about `n` bytes.
OPERANDS = {
    "str": "'ab c' * (n // 4)",
    "digits": "'1' * n",
    "wide": "'é€ c' * (n // 16)",
    "bytes": "b'ab c' * (n // 4)",
    "bytearray": "bytearray(b'ab c') * (n // 4)",
    "array.array": "array.array('d', [0.5]) * (n // 8)",
    "list": "[k * 7919 % 1000003 for k in range(n // 8)]",
    "texts": "['ab'] * (n // 8)",
    "classes": "(str,) * (n // 8)",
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
ARGUMENTS = [
    name for name in OPERANDS if not name.startswith(("classes", "dict_", "frozen", "complex", "collections", "array"))
]
MODULES = "array bisect collections heapq itertools math random sys time".split()

# What is reached through syntax or a library module. Each is a function's body, with the sorts of `a` and `b`.
EXPRESSIONS = {
    "a == b": ["str str", "list list", "dict dict", "set set", "texts texts", "int int", "bytearray bytes"],
    "a < b": ["wide wide", "str wide", "tuple tuple", "set set"],
    "f'{a}{b}'": ["str wide", "list int"],
    "[*a, *b]": ["str tuple", "dict set"],
    "{**a, **b}": ["dict dict"],
    "(lambda *rest: rest)(*a)": ["list"],
    "a in [b] * 9": ["str str", "int int"],
    "{(a,) * 9}": ["int", "tuple", "frozenset"],
    "send(a)": ["str", "wide", "bytes", "int", "list", "texts", "dict", "set", "tuple"],
    "print(a)": ["str", "wide"],
    "copy.deepcopy(a)": ["list", "dict"],
    "decimal.Decimal(a) * 3": ["digits", "int"],
    "float(a)": ["digits"],
    "int(a, 16)": ["digits"],
    "json.dumps(a)": ["str", "wide", "list", "dict"],
    "json.loads(a)": ["digits"],
    "json.loads(f'\"{a}\"')": ["str", "wide"],
    "re.search('[xy]', a)": ["str", "wide"],
    "re.fullmatch('.*x', a)": ["str", "wide"],
    "re.sub('b', '', a)": ["str"],
    "re.search('a.*?x', a)": ["str", "wide"],
    "re.findall('[a-c]+', a)": ["str"],
    "re.compile(a)": ["str"],
    "a == b == a == b == a == b": ["str str", "int int"],
    "isinstance(0, a)": ["classes"],
    "statistics.median(a)": ["list", "tuple"],
}

# Each holds about `n` bytes, in an order that the processor cannot guess.
HEAPS = {
    "tuples": "shuffled([(k, k) for k in range(n // 42)])",
    "a chain": "chained(shuffled([[k] for k in range(n // 58)]))",
    "a dict": "dict(enumerate(shuffled([(k,) for k in range(n // 128)])))",
    "blocks": "shuffled([bytes(520) for _ in range(n // 600)])",
    "holes": "[bytes(9000) for _ in range(n // 9100)][::2]",
}

SCRIPT = """
import {modules}, copy, decimal, json, re, statistics
MAKERS = {{{makers}}}
FUNCTIONS = {{{functions}}}
operands = []

def prepare(sorts, n):
    operands.clear()
    operands.extend([MAKERS[sort](n) for sort in sorts])
    return True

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

def shuffled(items):
    random.shuffle(items)
    return items

def chained(links):
    for k in range(1, len(links)):
        links[k - 1][0] = links[k]
    return links[0]

def exhaust(n):
    for _ in range(n // 8000):
        [0] * 1000
    return bytes(n)
"""

SMALL, PROBE_SECONDS = 4096, 0.002
LONGEST_TRIAL, REPEATING_SECONDS = 0.3, 0.01
CALLS_PER_BUILTIN = 2
WORTH_REPEATING = 0.035

# A call whose longest stretch is brief on operands that are this many times smaller is not made on the full ones.
SCALE = 16
BRIEF = 0.0004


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
        functions = {name: name.removeprefix("builtins.") for name, receiver in builtins() if receiver is None}
        functions |= {body: f"lambda a, b=None: {body}" for body in EXPRESSIONS}
        source = SCRIPT.format(
            modules=", ".join(MODULES),
            makers=", ".join(f"{sort!r}: lambda n: {maker}" for sort, maker in (OPERANDS | HEAPS).items()),
            functions=", ".join(f"{name!r}: {function}" for name, function in functions.items()),
        )
        program = pinfold.compile(source, host={"send": lambda value: value})
        self.box = program.start(limits=pinfold.Limits(memory=memory, output=None), clock=True)
        self.functions = {name: self.box.function(name) for name in self.box.program.exports}
        self.memory = memory

    def run(self, function, timeout, *args):
        """The call's result, or None if a limit ends it."""
        self.box._limits = pinfold.Limits(timeout, self.memory, output=None)  # A new instance each time would be slow.
        self.box._context["time_per_call"] = int(timeout * 1e9)
        try:
            return self.functions[function](*args)
        except pinfold.ScriptError:
            return None

    def longest_stretch(self, function, timeout, *args):
        context = self.box._context
        context["longest_gap"], context["gap_started"] = 0, time.thread_time_ns()
        started = time.perf_counter()
        is_stopped = self.run(function, timeout, *args) is None and context["stop"] == Stop.TIMEOUT
        last = time.thread_time_ns() - context["gap_started"]
        if is_stopped:  # A call may stop early, to leave time for clearing up.
            last = min(last, (time.perf_counter() - started - timeout) * 1e9)
        context["gap_started"] = 0
        return max(context["longest_gap"], last) / 1e9

    def dearest_calls(self, name, receiver):
        shape, costs = engine().image.interface.builtins[name].shape, {}
        most = min(2, shape.positional + 2 * shape.has_rest - bool(receiver))
        self.box.reset()
        for count in range(most + 1):
            for sorts in itertools.product(*[[receiver]] * bool(receiver), *[ARGUMENTS] * count):
                self.run("prepare", 10, sorts, SMALL)
                if self.run("call", PROBE_SECONDS, name) is not False:
                    costs[sorts] = self.box.usage.fuel + self.box.usage.seconds * 1e9
        return sorted(costs, key=costs.get)[-CALLS_PER_BUILTIN:]

    def overshoot(self, sorts, size, *call):
        """Processor time still takes in some of the machine's noise, so a large figure is measured again."""
        best = math.inf
        for _ in range(3):
            self.box.reset()
            if not self.run("prepare", 60, sorts, size):
                return 0
            best = min(best, self.longest_stretch(*call))
            if best < WORTH_REPEATING:
                break
        return best

    def of_call(self, name, sorts, size):
        """Repeating a call shows work that costs too little fuel for the clock to be read between one and the next."""
        repeated = self.overshoot(sorts, size // SCALE, "repeat", REPEATING_SECONDS, name)
        scaled_down = self.overshoot(sorts, size // SCALE, "call", LONGEST_TRIAL / SCALE, name)
        return max(repeated, 0 if scaled_down < BRIEF else self.overshoot(sorts, size, "call", LONGEST_TRIAL, name))

    def of_collecting(self, heap):
        return self.overshoot([heap], self.memory * 3 // 4, "exhaust", 1, self.memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="measure only what has this in its name")
    parser.add_argument("--memory", type=parse_size, default="256MiB")
    parser.add_argument("--share", type=float, default=0.25, help="how much of that each operand takes")
    parser.add_argument("--rows", type=int, default=15)
    options = parser.parse_args()
    trials, size, worst = Trials(options.memory), int(options.memory * options.share), {}

    def note(name, seconds, sorts):
        worst[name] = seconds, sorts
        print(f"{1000 * seconds:6.1f} ms  {name}{sorts}", file=sys.stderr)

    for heap in HEAPS:
        if re.search(options.pattern, f"collecting {heap}"):
            note(f"collecting {heap}", trials.of_collecting(heap), ())
    for body, calls in EXPRESSIONS.items():
        if re.search(options.pattern, f"expression {body}"):
            note(body, *max((trials.of_call(body, sorts, size), sorts) for sorts in map(str.split, calls)))
    for name, receiver in builtins():
        if re.search(options.pattern, name) and (calls := trials.dearest_calls(name, receiver)):
            note(name, *max((trials.of_call(name, sorts, size), sorts) for sorts in calls))
    print(f"| the worst of {len(worst)} | operands | milliseconds late |\n|---|---|--:|")
    for name in sorted(worst, key=worst.get, reverse=True)[: options.rows]:
        print(f"| {name} | {', '.join(worst[name][1])} | {1000 * worst[name][0]:.1f} |")


if __name__ == "__main__":
    main()
