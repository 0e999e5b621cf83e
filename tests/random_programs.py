"""A Hypothesis grammar of small programs, and the comparison of pinfold with CPython on them.

They mix ints near the edges of their representations, other types, aliasing, closures, classes, generators and errors.
Run this file to fuzz for longer than the tests do: `python tests/random_programs.py SEED COUNT`.
"""

import contextlib
import io
import os
import resource
import sys
import tempfile
import warnings
from itertools import zip_longest

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

import pinfold
from pinfold.codegen import modules
from pinfold.host.engine import engine

MODES = [("off", False), ("on", False), ("checked", False), ("off", True), ("on", True)]
PROGRAMS_PER_SCRIPT = 20  # Compiling costs far more than running, so programs share a prelude.
SCRIPTS_PER_OPTIMISED = 4  # In a long run, LLVM's optimiser would take most of the time.
MOST_MEMORY = 4 << 30  # CPython has no limit of its own, and a program may repeat a list 2**31 times.

EDGES = [2**bits + step for bits in (31, 32, 47, 53, 62, 63, 64) for step in (-1, 0, 1)]
MASKS = [255, 2**31 - 1, 2**32 - 1, 2**62 - 1, 2**63 - 1, 2**64 - 1]
MODULI = [7, 1000003, 2**31, 2**32, 2**61 - 1, 2**64, 10**18 + 9, -5]
SORTS = ["int", "int", "int", "float", "str", "list", "dict", "tuple", "shape", "pin", "real", "any"]

PRELUDE = """
import copy
from dataclasses import dataclass, field, replace
from enum import Enum
class Mode(Enum):
    LOW = 1
    HIGH = 2 ** 47
@dataclass(frozen=True)
class Pin:
    at: int
    mode: Mode = Mode.LOW
    trail: list = field(default_factory=list, compare=False)
def split(value, by=3):
    return value // by, value % by
class Shape:
    count = 0
    def __init__(self, size, tag=None):
        self.size = size
        if tag is not None:
            self.tag = tag
    def grow(self, by):
        self.size += by
        return self.size
    @property
    def double(self):
        return self.size * 2
    def __repr__(self):
        return f"{type(self).__name__}({self.size!r})"
class Square(Shape):
    def __init__(self, size):
        super().__init__(size, "sq")
        self.items = [size]
    def grow(self, by):
        Shape.count += 1
        return super().grow(by * 2)
    def __add__(self, other):
        return Square(self.size + other.size)
    def __lt__(self, other):
        return self.size < other.size
def each(values):
    for value in values:
        yield value
def running(total):
    while True:
        try:
            total += yield total
        except Refusal as error:
            total = error.args[0]
class Refusal(ValueError):
    pass
def same(value):
    return value
"""

FORMS = {
    "int": [
        *[f"({{int}} {op} {{int}})" for op in "+ - * // % & | ^ + - *".split()],
        "({int} << {count})",
        "({int} >> {count})",
        "({int} & {mask})",
        "({int} % {modulus})",
        "(({int} * {int}) & {mask})",
        "((({int} ^ {int}) * {int} + ({int} << {count})) & {mask})",
        "(({int} * {int} + {int}) % {modulus})",
        "(({int} & {mask}) >> {count})",
        "(({int} & {mask}) // ({int} & {mask}))",
        "(-{int})",
        "(~{int})",
        "({int} ** 2)",
        "abs({int})",
        "min({int}, {int})",
        "max({int}, {int}, {int})",
        "divmod({int}, {int})[1]",
        "len({list})",
        "len({str})",
        "int({float})",
        "{list}[{index}]",
        "{dict}.get({str}, {int})",
        "{tuple}[0]",
        "{shape}.size",
        "{shape}.double",
        "{shape}.grow({small})",
        "sum(v * {small} for v in {list})",
        "({bool} + {bool})",
        "ord({str}[{index}])",
        "Shape.count",
        "{pin}.at",
        "{pin}.mode.value",
        "split({int})[{index}]",
        "[split, divmod][{index}]({int}, {int})[0]",
        "(({int} << 130) // ({int} << 90 | {mask}))",
        "{list}.pop()",
        "(lambda v={int}: v - {int})()",
        "len({{{any}, {int}}})",
    ],
    "float": [
        *[f"({{float}} {op} {{float}})" for op in "+ - * / // %".split()],
        "({float} * {int})",
        "({int} / {int})",
        "({float} ** 2)",
        "abs({float} ** 0.5 * {real})",
        "float({int})",
        "abs({float})",
        "max({float}, {float})",
        "min({float}, {int})",
        "(-{float})",
    ],
    "str": [
        "({str} + {str})[:9]",
        "{str}[{index}]",
        "{str}[{index}:]",
        "str({int})[:9]",
        "{tuple}[1]",
        "max({str}, {str})",
        "chr({int} & 1023)",
        "''.join(c for c in {str} if c != 'a')",
    ],
    "list": [
        "[{int}, {int}]",
        "[{int} for _ in range({small})]",
        "({list} + {list})[:6]",
        "{list}[::-1]",
        "sorted({list}, key=lambda v: -v)",
        "list(each({list}))",
        "list(map(lambda v: v + {small}, {list}))",
        "[a - b for a, b in zip({list}, {list})]",
        "list({dict}.values())",
        "{shape}.items",
        "{pin}.trail",
        "copy.deepcopy({list})",
        "{list}[{int}:{int}]",
        "list(range({small}, {index}, {index} or -2))",
    ],
    "dict": ["{{{str}: {int}}}", "{{k: {int} for k in {str}}}", "dict({dict})"],
    "tuple": ["({int}, {str})"],
    "pin": [
        "Pin({int}, Mode({small}))",
        "Pin({int}, Mode.HIGH, {list})",
        "replace({pin}, at={int})",
        "copy.copy({pin})",
    ],
    "real": [
        *[f"({{real}} {op} {{real}})" for op in "+ - * / // %".split()],
        "{int}",
        "{float}",
        "[{int}, {float}][{index}]",
    ],
    "shape": ["Shape({int})", "Square({int})", "Shape({int}, {any})", "(Square({int}) + {shape})"],
    "bool": [
        *[f"({{int}} {op} {{int}})" for op in "< <= == != > >=".split()],
        "({float} < {int})",
        "({float} >= {float})",
        "({str} == {str})",
        "({str} < {str})",
        "({any} == {any})",
        "({int} in {list})",
        "({str} in {dict})",
        "({any} is None)",
        "({real} < {real})",
        "({pin}.mode == {pin}.mode)",
        "isinstance({any}, (Pin, float, list))",
        "isinstance({any}, int)",
        "isinstance({any}, (str, Square))",
        "hasattr({shape}, 'tag')",
        "(not {any})",
        "any(v > {int} for v in {list})",
    ],
    "any": ["None", "{bool}", "{shape}.tag", "({any} or {any})", "getattr({shape}, 'si' + 'ze')"]
    + [f"{{{sort}}}" for sort in SORTS],
}

# Each `N_` becomes a number.
LITERALS = {
    "int": ["N_"],
    "float": ["0.5", "(-2.25)", "1e300", "0.0", "3.0"],
    "str": ["'a'", "'b'", "'ab'", "'né'", "'😀z'"],
    "list": ["[N_, 2]"],
    "dict": ["{'a': N_}"],
    "tuple": ["(N_, 'a')"],
    "shape": ["Shape(N_)", "Square(N_)"],
    "pin": ["Pin(N_)"],
    "real": ["N_", "2.5"],
    "bool": ["True", "False"],
    "any": ["None", "N_", "1.5", "'a'"],
}

# What a loop goes over, and the sorts of its variables.
LOOPS = [
    ("range({small})", "int"),
    ("range(n := {int}, n + 3)", "int"),
    ("range(n := {int}, n - 6, -2)", "int"),
    ("enumerate({list}[:4])", "int", "int"),
    ("{dict}.items()", "str", "int"),
    ("{str}", "str"),
    ("reversed({str})", "str"),
    ("each({tuple})", "any"),
    ("({list}[:3] if {bool} else {tuple})", "any"),
    ("[split({int}), split({int}, {int})]", "int", "int"),
]

SIMPLE_STATEMENTS = [
    "{list}.append({int})",
    "{list}[{index}] = {int}",
    "{list}[{index}] += {small}",
    "{dict}[{str}] = {int}",
    "{shape}.size = {int}",
    "{shape}.tag = {any}",
    "{list}.extend({list})",
    "{list}[{index}:{small}] = {list}",
    "print([(r, q) for q, r in [split({real})]])",
    "({list} if {bool} else {any}).append({int})",
    "{pin}.at = {any}",
    "del {dict}[{str}]",
    "if {bool}: raise Refusal({any})",
    "print(f'{{ {int}:,}} {{ {float}:.3g}}')",
    "g = running({int}); next(g); print(g.send({int}), g.throw(Refusal({any})), g.send({int}))",
    "print({any})",
    "print({int}, {float})",
    "print({int}, {bool})",
]


class Grammar(dict):
    """As a mapping, it gives a fresh expression of each sort that a form asks for."""

    def __init__(self, draw):
        self.draw = draw
        self.variables = []
        self.functions = []
        self.depth = self.serial = 0
        self.mixing = self.pick([0, 0, 2, 6])

    def pick(self, choices):
        return choices[self.draw(st.integers(0, len(choices) - 1))]

    def chance(self, percent):
        return percent and self.pick(range(100)) >= 100 - percent

    def __missing__(self, sort):
        if sort in ("mask", "modulus", "count", "small", "index"):
            choices = {"mask": MASKS, "modulus": MODULI, "count": [0, 1, 7, 31, 62, 63, 64], "index": [0, 0, 1, -1]}
            return str(self.pick(choices.get(sort, range(5))))
        if self.chance(self.mixing):
            sort = self.pick(["float", "bool", "any"])
        if self.depth > 1 or not self.chance(60):
            names = [name for name, own in self.variables if sort in (own, "any")]
            return self.pick(names) if names and not self.chance(20) else self.literal(sort)
        calls = [form for form, result in self.functions if result == sort]
        general = [f"({{{sort}}} if {{bool}} else {{{sort}}})", f"same({{{sort}}})"]
        self.depth += 1
        expression = self.pick(FORMS[sort] + general + 3 * calls).format_map(self)
        self.depth -= 1
        return expression

    def number(self):
        return f"({self.pick(EDGES) * self.pick([1, 1, -1]) if self.chance(30) else self.pick(range(-3, 13))})"

    def literal(self, sort):
        return self.pick(LITERALS[sort]).replace("N_", self.number())

    def name(self):
        """The `@` becomes a different suffix in each program of a script."""
        self.serial += 1
        return f"x{self.serial}@"

    def fresh(self, sort):
        self.variables.append((self.name(), sort))
        return self.variables[-1][0]

    def block(self, count, nesting):
        return indented(line for _ in range(count) for line in self.statement(nesting))

    def statement(self, nesting):
        if nesting == 0 and self.chance(45):
            known = len(self.variables)
            lines = self.pick([self.branch, self.loop, self.loop, self.cleanup, self.closure, self.generator])()
            del self.variables[known:]
        elif self.chance(45):
            name, sort = self.pick(self.variables)
            lines = [f"{name} = {self[sort]}"]
        else:
            aliased = f"{{{self.variables[0][1]}}}"
            forms = SIMPLE_STATEMENTS + 3 * [form for form in SIMPLE_STATEMENTS if form.startswith(aliased)]
            lines = [self.pick(forms).format_map(self)]
        return lines

    def branch(self):
        if self.chance(30):
            subject, pattern = self["any"], self.pick(["int()", "[_, _]", "Shape(size=2)", "{'a': _}", "None | 'a'"])
            return [f"match {subject}:", *indented([f"case {pattern}:", *self.block(1, 1)])]
        return [f"if {self['bool']}:", *self.block(1, 1), "else:", *self.block(1, 1)]

    def loop(self):
        form, *sorts = self.pick(LOOPS)
        source = form.format_map(self)
        return [f"for {', '.join(map(self.fresh, sorts))} in {source}:", *self.block(2, 1)]

    def cleanup(self):
        clause = self.pick(["finally:", "except Refusal:", "except (TypeError, LookupError):"])
        return ["try:", *self.block(2, 1), clause, *self.block(1, 1)]

    def inner_function(self, ending):
        """It may assign the variables around it. Gives its lines, a form that calls it, and the sort of its result."""
        outer, name, sort, result = list(self.variables), self.name(), self.pick(SORTS), self.pick(SORTS)
        head = [f"def {name}({self.fresh(sort)}):", f"    {self.sharing} {', '.join(name for name, _ in outer)}"]
        lines = [*head, *self.block(1, 1), f"    {ending} {self[result]}"]
        self.variables = outer
        return lines, f"{name}({{{sort}}})", result

    def closure(self):
        lines, call, result = self.inner_function("return")
        self.functions.append((call, result))
        return [*lines, f"print({call}, {call})".format_map(self)]

    def generator(self):
        lines, call, result = self.inner_function("yield")
        call = call.format_map(self)
        return [*lines, f"for {self.fresh(result)} in {call}:", *self.block(1, 1)]

    def program(self):
        """Its variables are either a function's or the module's."""
        self.sharing = self.pick(["nonlocal", "nonlocal", "global"])
        sorts = [self.pick(["list", "dict", "shape"]), self.pick(SORTS)]
        lines = [f"{self.fresh(sort)} = {self.literal(sort)}" for sort in sorts]
        lines.append(f"{self.fresh(sorts[0])} = {self.variables[0][0]}")
        lines += ["try:", *self.block(2, 0), "except Exception as error:", "    print(type(error).__name__)"]
        lines.append(f"print({', '.join(name for name, _ in self.variables)})")
        return "\n".join(lines if self.sharing == "global" else ["def main@():", *indented(lines), "main@()"])


def indented(lines):
    return ["    " + line for line in lines]


@st.composite
def programs(draw):
    return Grammar(draw).program()


def script_of(batch):
    return PRELUDE + "".join(program.replace("@", f"_{number}") + "\n" for number, program in enumerate(batch))


def disagreement(source):
    """How the modes differ from CPython, or from each other. None if they do not."""
    with contextlib.redirect_stdout(io.StringIO()) as expected, warnings.catch_warnings(action="ignore"):
        exec(source, {"__name__": "__main__"})
    fuel = set()
    for inference, stressed in MODES:
        mode = f"with inference {inference}{', GC stress' * stressed}"
        try:
            result = pinfold.run(source, inference=inference, gc_stress=stressed, limits=pinfold.Limits(timeout=120))
        except Exception as error:
            if getattr(error, "limit", None) == "memory" and "MemoryError" in expected.getvalue():
                return None  # No script can catch a limit.
            return f"{mode}: {error!r}"
        for got, wanted in zip_longest(result.stdout.split("\n"), expected.getvalue().split("\n")):
            if got != wanted:
                return f"{mode}: printed {got}, not {wanted}"
        fuel.add(result.usage.fuel)
    return f"the fuel differs: {sorted(fuel)}" if len(fuel) > 1 else None


def batches(first_seed, count):
    """At least `count` different programs, a script's worth at a time."""
    seen, waiting = set(), []

    @settings(max_examples=50, database=None, deadline=None, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(programs())
    def collect(program):
        if program not in seen:
            seen.add(program)
            waiting.append(program)

    for round_ in range(sys.maxsize):
        seed(f"{first_seed} {round_}")(collect)()
        while len(waiting) >= PROGRAMS_PER_SCRIPT:
            yield [waiting.pop() for _ in range(PROGRAMS_PER_SCRIPT)]
            if (count := count - PROGRAMS_PER_SCRIPT) <= 0:
                return


def fuzz(first_seed, count):
    """Prints each script that disagrees, less the programs that it can do without. Gives their number."""
    failures, most_optimised = 0, modules._MOST_OPTIMISED
    for number, batch in enumerate(batches(first_seed, count), 1):
        modules._MOST_OPTIMISED = most_optimised if number % SCRIPTS_PER_OPTIMISED == 1 else 0
        if disagreement(script_of(batch)):
            failures += 1
            for program in list(batch):
                if disagreement(script_of(others := [other for other in batch if other != program])):
                    batch = others
            print(f"\n{script_of(batch).removeprefix(PRELUDE)}{disagreement(script_of(batch))}")
        print(f"\r{number * PROGRAMS_PER_SCRIPT} programs, {failures} disagreements", end="", flush=True)
    return failures


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    engine()
    with tempfile.TemporaryDirectory() as os.environ["PINFOLD_CACHE_DIR"]:  # These would crowd out the usual cache.
        sys.exit(fuzz(*map(int, sys.argv[1:])) > 0)
