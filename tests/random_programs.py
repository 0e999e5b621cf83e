"""Random programs that stress inference: ints near the edges of their representations, aliasing, unions,
closures, classes, generators and errors.

Run this file to fuzz for longer than the tests do: `python tests/random_programs.py FIRST_SEED COUNT`.
"""

import contextlib
import io
import random
import sys
import warnings

import pinfold

EDGES = [2**bits + step for bits in (31, 32, 47, 53, 62, 63, 64) for step in (-1, 0, 1)]
MASKS = [255, 2**31 - 1, 2**32 - 1, 2**62 - 1, 2**63 - 1, 2**64 - 1]
MODULI = [7, 1000003, 2**31, 2**32, 2**61 - 1, 2**64, 10**18 + 9, -5]
SORTS = ["int", "int", "int", "float", "str", "list", "dict", "tuple", "shape", "any"]

PRELUDE = """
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
    ],
    "float": [
        *[f"({{float}} {op} {{float}})" for op in "+ - * / // %".split()],
        "({float} * {int})",
        "({int} / {int})",
        "({float} ** 2)",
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
    ],
    "dict": ["{{{str}: {int}}}", "{{k: {int} for k in {str}}}", "dict({dict})"],
    "tuple": ["({int}, {str})"],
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
        "isinstance({any}, int)",
        "isinstance({any}, (str, Square))",
        "hasattr({shape}, 'tag')",
        "(not {any})",
        "any(v > {int} for v in {list})",
    ],
    "any": ["None", "{bool}", "{shape}.tag", "({any} or {any})", "getattr({shape}, 'si' + 'ze')"]
    + [f"{{{sort}}}" for sort in SORTS],
}

SIMPLE_STATEMENTS = [
    "{list}.append({int})",
    "{list}[{index}] = {int}",
    "{list}[{index}] += {small}",
    "{dict}[{str}] = {int}",
    "{shape}.size = {int}",
    "{shape}.tag = {any}",
    "print({any})",
    "print({int}, {float})",
    "print({int}, {bool})",
]


class Generator(dict):
    """As a mapping, it gives a fresh expression of each sort that a form asks for."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = []
        self.functions = []
        self.depth = 0
        self.serial = 0
        self.mixing = self.random.choice([0, 0, 0.01, 0.05])

    def __missing__(self, sort):
        pick = self.random.choice
        if sort in ("mask", "modulus", "count", "small", "index"):
            choices = {"mask": MASKS, "modulus": MODULI, "count": [0, 1, 7, 31, 62, 63, 64], "index": [0, 0, 1, -1]}
            return str(pick(choices.get(sort, range(5))))
        if self.random.random() < self.mixing:
            sort = pick(["float", "bool", "any"])
        names = [name for name, own in self.variables if own == sort]
        self.depth += 1
        try:
            if self.depth > 3 or self.random.random() < 0.4:
                return pick(names) if names and self.random.random() < 0.75 else self.literal(sort)
            calls = [(name, params) for name, params, result in self.functions if result == sort]
            if calls and self.random.random() < 0.2:
                name, params = pick(calls)
                return f"{name}({', '.join(self[param] for param in params)})"
            general = [f"({{{sort}}} if {{bool}} else {{{sort}}})", f"same({{{sort}}})"]
            return pick(FORMS[sort] + general).format_map(self)
        finally:
            self.depth -= 1

    def literal(self, sort):
        pick = self.random.choice
        number = f"({pick(EDGES) * pick([1, 1, -1]) if self.random.random() < 0.3 else self.random.randint(-3, 12)})"
        return {
            "int": number,
            "float": pick(["0.5", "(-2.25)", "1e300", "0.0", "3.0"]),
            "str": repr(pick(["a", "b", "ab", "né", "😀z"])),
            "list": f"[{number}, 2]",
            "dict": "{'a': 1}",
            "tuple": f"({number}, 'a')",
            "shape": f"{pick(['Shape', 'Square'])}({number})",
            "bool": pick(["True", "False"]),
            "any": pick(["None", number, "1.5", "'a'"]),
        }[sort]

    def fresh(self, sort):
        self.serial += 1
        self.variables.append((f"x{self.serial}", sort))
        return f"x{self.serial}"

    def block(self, count, nesting):
        return ["    " + line for _ in range(count) for line in self.statement(nesting)]

    def statement(self, nesting):
        roll, pick = self.random.random(), self.random.choice
        if roll < 0.4:
            name, sort = pick(self.variables)
            lines = [f"{name} = {self[sort]}" + f" % {2**70 + 25}" * (sort == "int" and roll < 0.1)]
        elif roll < 0.75 or nesting > 1:
            lines = [pick(SIMPLE_STATEMENTS).format_map(self)]
        else:
            lines = self.compound(nesting + 1)
        handler = pick(["print('E', type(error).__name__)", "print('E')", "pass"])
        return ["try:", *["    " + line for line in lines], "except Exception as error:", "    " + handler]

    def compound(self, nesting):
        known = len(self.variables)
        choice = self.random.randrange(7)
        if choice == 0:
            return [f"if {self['bool']}:", *self.block(2, nesting), "else:", *self.block(1, nesting)]
        if choice == 1:
            start = self["int"]
            name = self.fresh("int")
            step = self.random.choice([1, 1, 2, -1])
            head = [f"{name} = {start}", f"for {name} in range({name}, {name} + {3 * step}, {step}):"]
        elif choice == 2:
            source = self["list"]
            head = [f"for {self.fresh('int')}, {self.fresh('int')} in enumerate({source}[:4]):"]
        elif choice == 3:
            source = self["dict"]
            head = [f"for {self.fresh('str')}, {self.fresh('int')} in {source}.items():"]
        elif choice == 4:
            source = self["str"]
            head = [
                f"for {self.fresh('str')} in {self.random.choice(['{}', 'reversed({})', 'each({})']).format(source)}:"
            ]
        elif choice == 5:
            self.serial += 1
            head = [f"n{self.serial} = 0", f"while n{self.serial} < 3:", f"    n{self.serial} += 1"]
        else:
            return self.function(nesting)
        lines = [*head, *self.block(3, nesting)]
        del self.variables[known:]
        return lines

    def function(self, nesting):
        outer = list(self.variables)
        self.serial += 1
        name = f"f{self.serial}"
        sorts, result = self.random.sample(SORTS, 2), self.random.choice(SORTS)
        params = [self.fresh(sort) for sort in sorts]
        shared = [f"    {'nonlocal' if nesting else 'global'} {variable}" for variable, _ in outer if nesting == 0]
        own = self.declarations(3)
        if nesting:  # An inner function reads the outer variables, and assigns only its own.
            self.variables = self.variables[len(outer) :]
        body = self.block(5, nesting + bool(nesting))
        self.variables += outer
        lines = [f"def {name}({', '.join(params)}):", *shared, *["    " + line for line in own], *body]
        lines.append(f"    return {self[result]}")
        self.variables = outer
        if nesting:
            return [*lines, f"print({name}({', '.join(self[sort] for sort in sorts)}))"]
        self.functions.append((name, sorts, result))
        return lines

    def declarations(self, count):
        return [f"{self.fresh(sort)} = {self.literal(sort)}" for sort in self.random.choices(SORTS, k=count)]

    def program(self):
        lines = self.declarations(3)
        for _ in range(3):
            lines += self.function(0)
        for name, params, _ in self.functions * 2:
            call = f"{name}({', '.join(self[param] for param in params)})"
            lines += ["try:", f"    print({call})", "except Exception:", "    print('E')"]
        lines += [line for _ in range(4) for line in self.statement(0)]
        lines.append(f"print({', '.join(name for name, _ in self.variables)})")
        return PRELUDE + "\n".join(lines) + "\n"


def disagreement(seed):
    """How the modes differ from CPython, or from each other, on one program. None if they do not."""
    source = Generator(seed).program()
    try:
        pinfold.run(source, inference="off", limits=pinfold.Limits(fuel=5_000_000))
    except pinfold.LimitExceeded:  # Its numbers grow so large that CPython would not finish.
        return None
    with contextlib.redirect_stdout(io.StringIO()) as expected, warnings.catch_warnings(action="ignore"):
        exec(source, {"__name__": "__main__"})
    fuel = set()
    for mode in ("off", "on", "checked"):
        try:
            result = pinfold.run(source, inference=mode)
        except pinfold.ScriptError as error:
            return f"with inference {mode}: {error}"
        for got, wanted in zip(result.stdout.split("\n"), expected.getvalue().split("\n"), strict=False):
            if got != wanted:
                return f"with inference {mode}: printed {got}, not {wanted}"
        fuel.add(result.usage.fuel)
    return f"the fuel differs: {sorted(fuel)}" if len(fuel) > 1 else None


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        print(f"\r{seed}", end=" ", flush=True)
        if problem := disagreement(seed):
            print(problem[:300])
