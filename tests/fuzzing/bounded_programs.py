"""Writes random bounded functions and streams, for a target's widths."""

import re

HEADER = """\
import math
from collections.abc import Generator
from dataclasses import dataclass
from enum import Enum
from typing import Annotated, NamedTuple
from pinfold import Array, Byte, Fixed, MaxLen, bounded

class Mode(Enum):
    OFF = 0
    ON = 1
    AUTO = 5

class Reading(NamedTuple):
    ok: bool
    level: int
    code: Byte

@dataclass(frozen=True)
class Move:
    steps: int
    mode: Mode

@dataclass(frozen=True)
class Say:
    text: Annotated[str, MaxLen(6)]

Q = Fixed[3]
TABLE = (3, -1, 4, 1, -5)
"""

HINTS = {
    "int": "int",
    "float": "float",
    "bool": "bool",
    "byte": "Byte",
    "fixed": "Q",
    "str": "Annotated[str, MaxLen(6)]",
    "mode": "Mode",
    "reading": "Reading",
    "pair": "tuple[int, bool]",
    "option": "int | None",
    "command": "Move | Say",
    "list": "Annotated[list[int], MaxLen(5)]",
    "array": "Array[int, 4]",
    "readings": "Annotated[list[Reading], MaxLen(3)]",
    "floats": "Array[float, 3]",
}

# In a template, <type> is an expression of that type, and @type is a variable of it.
CONSTANTS = {
    "int": ["0", "1", "2", "3", "-1", "-4", "7", "12", "100"],
    "float": ["0.0", "0.5", "-1.25", "0.1", "3.0", "1e6"],
    "bool": ["True", "False"],
    "byte": ["Byte(0)", "Byte(7)", "Byte(100)"],
    "fixed": ["Q(0)", "Q(2)", "Q(-3)"],
    "str": ["''", "'a'", "'ab c'", "'é😀'", "'12'"],
    "mode": ["Mode.OFF", "Mode.ON", "Mode.AUTO"],
    "reading": ["Reading(True, 3, Byte(9))"],
    "pair": ["(1, True)"],
    "option": ["None", "4"],
    "command": ["Move(2, Mode.ON)", "Say('hi')"],
    "list": ["[1, 2]", "[5]", "[3, 1, 2, 0, -7]"],
    "array": ["[0] * 4", "[4, 3, 2, 1]"],
    "readings": ["[Reading(False, -2, Byte(1))]"],
    "floats": ["[0.0] * 3", "[0.5, 1.5, -2.0]"],
}

EXPRESSIONS = {
    "int": """<int> + <int> | <int> - <int> | <int> * <int> | <int> + 1 | <int> // 3 | <int> % 7 | <int> // (<int> or 1)
        | <int> % (<int> or -2) | <int> & <int> | <int> ^ 5 | <int> >> 1 | <int> << (<int> & 3) | -<int> | ~<int>
        | abs(<int>) | min(<int>, <int>) | max(<int>, <int>, 0) | len(<str>) | len(<list>) | sum(<list>) | sum(@array)
        | max(@array) | min(<list>, default=0) | @array[<int> % 4] | @array[-1] | @list[<int> % 3] | <reading>.level
        | <pair>[0] | int(<byte>) | int(<bool>) | <mode>.value | TABLE[<int> % 5] | <list>.count(<int>) | <int> ** 2
        | (@option or 0) | sum(r.level for r in @readings if r.ok) | sum(x * y for x, y in zip(@list, @array))
        | sum(1 for c in <str> if c == 'a') | divmod(<int>, 5)[1] | int(<float> % 9.0) | int(<fixed>)
        | round(<float> % 50.0) | math.floor(<float> % 20.0) | <str>.find('a') | len(@readings)
        | (<list> + [1]).index(1) | int(str(<int>)) | ord(chr(<int> & 63))
        | len(<list>[@int : min(<int>, @int + 2)])""",
    "float": """<float> + <float> | <float> - <float> | <float> * <float> | <float> / 4.0 | <float> * (<int> % 9)
        | (<int> % 99) / 8 | abs(<float>) | -<float> | min(<float>, <float>)
        | math.sqrt(abs(<float>)) | @floats[<int> % 3] | max(@floats) | float(<int> % 99) | <float> // 2.0
        | <float> / <float> | math.sin(<float>)""",
    "bool": """<int> < <int> | <int> == <int> | 0 <= <int> < 4 | not <bool> | <bool> and <bool> | <bool> or <bool>
        | <str> == <str> | <str> < <str> | <str> in <str> | <int> in <list> | <mode> is Mode.ON | <mode> != <mode>
        | <reading>.ok | <reading> == <reading> | <pair> < <pair> | @option is None | isinstance(@command, Say)
        | any(x > 2 for x in <list>) | all(r.ok for r in @readings) | bool(<list>) | <byte> > <byte>
        | <float> <= <float> | <float> > <int> % 9 | <fixed> < <fixed> | <str>.startswith(<str>) | @list == <list>
        | @option == <int> | @command == @command | <int> in (1, 2, 3) | <str> in {'a', '12'}""",
    "byte": "<byte> + <byte> | <byte> * 3 | <byte> ^ <byte> | <byte> >> 2 | ~<byte> | Byte(<int>) | <reading>.code",
    "fixed": "<fixed> + <fixed> | <fixed> - 1 | <fixed> * <fixed> | <fixed> / 3 | -<fixed> | Q(<int> % 5)",
    "str": """(<str> + <str>)[:6] | str(<int>)[:6] | f'{<int>}:{<bool>}'[-6:] | <str>[1:] | <str>[:<int> % 4]
        | (<str> * 2)[:5] | f'{<int>:03d}'[:6] | <mode>.name | max(<str>, <str>)
        | f'{<float> % 8.0:.2f}'[:6] | (<str> or 'none')""",
    "mode": "(Mode.OFF, Mode.AUTO)[<int> & 1] | Mode(<int> & 1)",
    "reading": "Reading(<bool>, <int>, <byte>) | <reading>._replace(level=<int>) | @readings[0]",
    "pair": "(<int>, <bool>)",
    "option": "<int> | None",
    "command": "Move(<int>, <mode>) | Say(<str>) | Move(mode=<mode>, steps=1)",
    "list": """[<int>, <int>] | [x + 1 for x in <list>] | [x for x in @array if x & 1] | sorted(<list>) | <list>[1:]
        | (<list> + <list>)[:5] | list(range(<int> % 5)) | [r.level for r in @readings] | <list>[::-1]""",
    "array": "[<int>, <int>, 0, <int>] | [x // 2 for x in @array] | [<int>] * 4 | @array[1:] + [<int>]",
    "readings": "[<reading>, <reading>] | [r for r in @readings if r.level > 0]",
    "floats": "[<float>, <float>, 1.0] | [x * 0.5 for x in @floats]",
}

# A line that ends with a colon gets a random block. Each $type is a new variable.
STATEMENTS = [
    "@int += <int>",
    "@int -= 1",
    "@int, @bool = <pair>",
    "@int, @int = <int>, <int>",
    "@bool, @int, @byte = <reading>",
    "@float += <float>",
    "@byte += 1",
    "@fixed *= <fixed>",
    "v_array[<int> % 4] = <int>",
    "v_array[<int> & 3] += <int>",
    "v_floats[<int> % 3] = <float>",
    "if len(v_list) < 5: v_list.append(<int>)",
    "if len(v_readings) < 3: v_readings.append(<reading>)",
    "if v_list: @int = v_list.pop()",
    "if v_list: del v_list[0]",
    "log.append(<int>)",
    "log += <list>",
    "words += <str>",
    "if v_list: v_list[-1] = <int>",
    "v_list.sort()",
    "v_array.sort(key=lambda x: x % 3, reverse=True)",
    "v_readings.reverse()",
    "if 1 in v_list: v_list.remove(1)",
    "if len(v_list) < 4: v_list.insert(<int> % 7 - 3, <int>)",
    "if v_option is not None: @int += v_option",
]
BRANCHES = [
    "if <bool>:",
    "if <bool>:\nelse:",
    "if <bool>:\nelif <bool>:\nelse:",
    "match <command>:\n case Move($int, Mode.ON):\n case Move(steps=$int) if <bool>:\n case Say($str):",
    "match <option>:\n case None:\n case 0 | 1:\n case _:",
    "match <mode>:\n case Mode.OFF:\n case Mode.ON | Mode.AUTO:",
    "match <pair>:\n case (0, _):\n case ($int, True):",
]
CONSTANT_LOOPS = ["for $int in range(5):", "for $int in range(9, 0, -2):", "for $int in TABLE:"]
LOOPS = [
    *CONSTANT_LOOPS,
    "for $int in range(min(<int>, 6)):",
    "for $int in range(<int> % 4):",
    "for $int in range(len(@list)):",
    "for $int in range(max(v_int - 2, @int), min(@int, v_int + 3)):",
    "for $int, $int in zip(list(@array), range(3 + (<int> & 7 > 0)), strict=True):",
    "for outer in range(4):\n for $int in range(outer):",
    "for $int in list(<list>):",
    "for $int, $int in enumerate(<list>[:]):",
    "for $int, $int in zip(list(@array), <list>[:]):",
    "for $reading in list(@readings):",
    "for $str in <str>:",
    "for $int in reversed(range(3)):\nelse:",
]
MUTABLE = {"list", "array", "readings", "floats"}


def _mentions(text, kinds):
    return any(f"{mark}{kind}" in text for kind in kinds for mark in "<@")


class Writer:
    """`is_plain` keeps to straight-line arithmetic and constant loops, whose cost does not depend on the values."""

    def __init__(self, rng, has_floats, has_fixed, is_plain=False):
        self.rng, self.is_plain, self.helpers, self.serial = rng, is_plain, [], 0
        self.banned = {"fixed"} - {"fixed" * has_fixed} | (set() if has_floats else {"float", "floats"})
        if is_plain:
            self.banned |= HINTS.keys() - {"int", "float", "byte", "array", "pair"}
        self.kinds = [kind for kind in HINTS if kind not in self.banned]
        self.variables = {}

    def pick(self, templates):
        """One whose variables exist, and whose types the target has."""
        absent = [f"@{kind}" for kind in HINTS if kind not in self.variables.values()]
        absent += [f"v_{kind}" for kind in HINTS if f"v_{kind}" not in self.variables]
        usable = [each for each in templates if not _mentions(each, self.banned) and not any(a in each for a in absent)]
        return self.rng.choice(usable) if usable else None

    def fill(self, template, depth):
        def part(found):
            kind = found[1] or found[2]
            return self.expression(kind, depth) if found[1] else self.rng.choice(self.named(kind))

        return re.sub(r"<([a-z]+)>|@([a-z]+)", part, template)

    def named(self, kind):
        return [name for name, held in self.variables.items() if held == kind]

    def expression(self, kind, depth):
        rng, roll = self.rng, self.rng.random()
        callees = [helper for helper in self.helpers if helper[2] == kind]
        if depth and roll < 0.1 and callees:
            name, parameters, _ = rng.choice(callees)
            return f"{name}({', '.join(self.copy(each, depth - 1) for each in parameters)})"
        if depth and roll < 0.2 and not self.is_plain:
            return self.fill(f"(<{kind}> if <bool> else <{kind}>)", depth - 1)
        if depth and roll < 0.8 and (template := self.pick(self.forms(kind))):
            return f"({self.fill(template, depth - 1)})"
        if self.named(kind) and rng.random() < 0.8:
            return rng.choice(self.named(kind))
        return f"({rng.choice(CONSTANTS[kind])})"

    def forms(self, kind):
        forms = [form.strip() for form in EXPRESSIONS[kind].split("|")]
        return [form for form in forms if not (self.is_plain and re.search(r" (or|if) ", form))]

    def copy(self, kind, depth):
        """Bounded code refuses to change a list that CPython would have shared."""
        return f"list({self.expression(kind, depth)})" if kind in MUTABLE else self.expression(kind, depth)

    def new_variable(self, found):
        self.serial += 1
        self.variables[name := f"n{self.serial}"] = found[1]
        return name

    def compound(self, template, depth, exits):
        lines, heads, outer = [], template.split("\n"), dict(self.variables)
        for head, following in zip(heads, [*heads[1:], ""], strict=True):
            indent = "    " * head.startswith(" ")
            head = self.fill(head.strip(), 2)
            lines.append(indent + re.sub(r"\$([a-z]+)", self.new_variable, head))
            if indent or not following.startswith(" "):
                inner = [*exits, "break", "continue"] if head.startswith("for") else exits
                lines += [f"{indent}    {line}" for line in self.block(depth - 1, inner)]
            self.variables = dict(outer)
        return lines

    def block(self, depth, exits):
        rng, lines = self.rng, []
        for _ in range(rng.randint(1, 3)):
            roll = rng.random()
            if depth and roll < 0.45:
                choices = CONSTANT_LOOPS if self.is_plain else rng.choice([BRANCHES, LOOPS])
                lines += self.compound(self.pick(choices), depth, exits)
            elif roll < 0.55 and not self.is_plain:
                lines.append(self.fill(f"if <bool>: {rng.choice(exits)}", 1))
            elif roll < 0.8 and (template := self.pick(STATEMENTS)):
                lines.append(self.fill(template, 2))
            else:
                name, kind = rng.choice(list(self.variables.items()))
                lines.append(f"{name} = {self.copy(kind, 3)}")
        return lines

    def opening(self, name, parameters, returned):
        self.variables = {f"p{place}": kind for place, kind in enumerate(parameters)}
        lines = [f"def {name}({', '.join(f'{n}: {HINTS[kind]}' for n, kind in self.variables.items())}){returned}:"]
        for kind in dict.fromkeys(["int", *self.rng.sample(self.kinds, 3)]):
            hint = f": {HINTS[kind]}" * (kind in {*MUTABLE, "option", "command", "str"} or self.rng.random() < 0.4)
            lines.append(f"v_{kind}{hint} = {self.copy(kind, 1)}")
            self.variables[f"v_{kind}"] = kind
        return [*lines, "log, words = [], ''"]

    def some_kinds(self):
        return ["int", *self.rng.choices(self.kinds, k=self.rng.randint(0, 2))]

    def helper(self, name):
        parameters, kind = self.some_kinds(), self.rng.choice(["int", self.rng.choice(self.kinds)])
        lines = self.opening(name, parameters, f" -> {HINTS[kind]}")
        lines += [*self.block(1, [f"return {self.copy(kind, 0)}"]), f"return {self.copy(kind, 2)}"]
        self.helpers.append((name, parameters, kind))
        return "\n    ".join(lines)

    def function(self, name):
        """Gives its source, and the types of its parameters."""
        parameters = self.some_kinds()
        lines = self.opening(name, parameters, "")
        result = f"return {', '.join(self.variables)}, log, words"
        return "@bounded\n" + "\n    ".join([*lines, *self.block(3, [result]), result]), parameters

    def stream(self, name):
        """It is sent values of its last parameter's type."""
        parameters, yielded = self.some_kinds(), self.rng.choices(self.kinds, k=2)
        types = f"tuple[{', '.join(map(HINTS.get, yielded))}], {HINTS[parameters[-1]]}"
        lines = self.opening(name, parameters, f" -> Generator[{types}, None]")

        def step():
            return f"p{len(parameters) - 1} = yield {', '.join(self.copy(kind, 1) for kind in yielded)}"

        loop = ["log, words = [], ''", *self.block(2, [step()]), step(), *self.block(1, [step(), step(), "return"])]
        return "@bounded\n" + "\n    ".join([*lines, "while True:", *(f"    {line}" for line in loop)]), parameters
