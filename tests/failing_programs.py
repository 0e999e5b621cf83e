"""Random programs that fail, whose frames must be those of CPython's traceback.

Run this file to fuzz for longer than the tests do: `python tests/failing_programs.py FIRST_SEED COUNT`.
"""

import ast
import contextlib
import enum
import io
import random
import re
import sys
import traceback
import warnings

import random_programs

import pinfold
from pinfold import COLLECTED, UNINIT, ScriptObject

NOT_COMPARED = re.compile(r"__|\.|.* in |(copy|dataclass|field|replace|Enum)$")  # The last are the imports.

PRELUDE = """
class Guard:
    def __enter__(self): return 0
    def __exit__(self, kind, error, trace): return False
"""

FAULTS = [
    "{int} // ({small} - {small})",
    "{list}[{small} + 2]",
    "{dict}[{str} + 'x']",
    "{str} + {int}",
    "({shape}.missing({int}))",
    "int({str})",
    "[10 // (v - 2) for v in {list} + [2]]",
    "sum(v // (v - 2) + {int} for v in {list} + [2])",
    "sum(v for v in [{int}, {str}])",
    "next(iter(10 // v for v in [0]))",
    "sorted({list} + [2], key=lambda v: {int} % (v - 2))",
]

# Each is a statement around one that may fail, which is at the `$`.
SURROUNDINGS = [
    "$",
    "try:\n $\nfinally:\n late = {any}",
    "try:\n $\nfinally:\n try: 1 / 0\n except ZeroDivisionError: pass",
    "try:\n $\nexcept StopIteration:\n pass",
    "try:\n $\nexcept Exception:\n seen = [0.0, '', False]\n raise",
    "try:\n $\nexcept Exception as first:\n raise first",
    "try:\n $\nexcept Exception as first:\n raise ValueError(0) from first",
    "try:\n [][0]\nexcept IndexError:\n $",
    "with Guard() as held:\n $",
    "def steps(n):\n before = [n]\n yield 0\n $\n yield 1\nfor step in steps(0): pass",
    "def down(n, junk):\n if n: return down(n - 1, [n] * 3)\n $\ndown(2, '')",
]


class Generator(random_programs.Grammar):
    def __init__(self, seed):
        self.random = random.Random(seed)
        super().__init__(None)

    def pick(self, choices):
        return self.random.choice(choices)

    def statement(self, nesting):
        return self.failing_statement() if self.chance(20) else super().statement(nesting)

    def failing_statement(self):
        lines = ["kept = " + self.pick(FAULTS).format_map(self)]
        # A handler inside a class body is left out: see docs/differences.md.
        for choices in [*SURROUNDINGS, "class Body:\n size = 0\n $"], SURROUNDINGS:
            before, after = self.pick(choices).format_map(self).split("$")
            *leading, margin = before.split("\n")
            lines = [*leading, *(margin + line for line in lines), *after.split("\n")[1:]]
        return lines

    def program(self):
        """Its variables are either a function's or the module's. Lines are broken wherever brackets allow."""
        self.sharing = self.pick(["nonlocal", "nonlocal", "global"])
        lines = [f"{self.fresh(sort)} = {self.literal(sort)}" for sort in self.random.sample(random_programs.SORTS, 4)]
        lines += [*(line for _ in range(4) for line in self.statement(0)), *self.failing_statement()]
        if self.sharing == "nonlocal":
            lines = ["def main():", *random_programs.indented(lines), "main()"]
        source = "\n".join([*lines, ""]).replace("@", "")
        depth, pieces = 0, []
        for piece in re.split(r"""('[^'\n]*'|f?"[^"\n]*"|[][(){}]|\.(?=[a-z])| )""", source):
            depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
            pieces.append("\n" * (depth > 0 and piece in (" ", ".") and self.random.random() < 0.1) + piece)
        return random_programs.PRELUDE + PRELUDE + "".join(pieces) + "raise KeyError\n"


def is_same(ours, theirs, depth=0):
    if isinstance(theirs, enum.Enum):
        return ours.fields == {"name": theirs.name, "value": theirs.value}
    if isinstance(ours, ScriptObject):
        if not ours.is_instance or depth > 8 or isinstance(theirs, BaseException):
            return ours.type_name in (type(theirs).__name__, "class") or type(theirs).__name__.endswith("iterator")
        return ours.type_name == type(theirs).__name__ and is_same(ours.fields, vars(theirs), depth + 1)
    if type(ours) is not type(theirs):
        return False
    if isinstance(ours, dict):
        return ours.keys() == theirs.keys() and all(is_same(ours[key], theirs[key], depth + 1) for key in ours)
    if isinstance(ours, list | tuple):
        return len(ours) == len(theirs) and all(is_same(*pair, depth + 1) for pair in zip(ours, theirs, strict=True))
    return ours == theirs if isinstance(ours, int | set | frozenset) else repr(ours) == repr(theirs)


def frame_difference(frames, error, inlined_names):
    theirs = list(traceback.walk_tb(error.__traceback__))
    theirs = [(frame, line) for frame, line in theirs if frame.f_code.co_filename == "job.py"]
    places = [(frame.f_code.co_name, line) for frame, line in theirs]
    if [(frame.function, frame.line) for frame in frames] != places:
        return f"the frames are {[(frame.function, frame.line) for frame in frames]}, not {places}"
    for frame, (expected, _) in zip(frames, theirs, strict=True):
        wanted = {name: value for name, value in expected.f_locals.items() if not NOT_COMPARED.match(name)}
        # A comprehension's own variables are shown too, though CPython has cleared them by now.
        found = {
            name: value for name, value in frame.locals.items() if value is not UNINIT and not NOT_COMPARED.match(name)
        }
        if found.keys() - inlined_names - wanted.keys() or wanted.keys() - found.keys():
            return f"{frame.function} has the locals {sorted(found)}, not {sorted(wanted)}"
        for name, value in wanted.items():
            if found[name] is not COLLECTED and not is_same(found[name], value):
                return f"{name} in {frame.function} is {found[name]!r}, not {value!r}"
    return None


def part_difference(frame, error):
    """Each part that is only names and arithmetic must be what its text gives in CPython's frame."""
    *_, (theirs, _) = traceback.walk_tb(error.__traceback__)
    for text, value in frame.parts.items():
        if re.fullmatch(r"[-+*~^&|\d ()x]+", text) and value is not COLLECTED and frame.function != "Body":
            if not is_same(value, wanted := eval(text, theirs.f_globals, dict(theirs.f_locals))):
                return f"the part {text} is {value!r}, not {wanted!r}"
    return None


def disagreement(seed, modes=(("on", False), ("off", False), ("on", True), ("off", True))):
    source = Generator(seed).program()
    try:
        pinfold.run(source, inference=modes[0][0], limits=pinfold.Limits(fuel=200_000))
    except pinfold.LimitExceeded:  # Its numbers grow too large.
        return None
    except pinfold.ScriptError:
        pass
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        try:
            exec(compile(source, "job.py", "exec"), {"__name__": "__main__"})
        except Exception as error:
            expected = error
    targets = (node.target for node in ast.walk(ast.parse(source)) if isinstance(node, ast.comprehension))
    inlined_names = {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
    for inference, stressed in modes:
        try:
            pinfold.run(source, name="job.py", inference=inference, gc_stress=stressed)
        except pinfold.ScriptError as error:
            link = expected
            for frames in error.frames, *(cause.frames for cause in error.causes):
                if problem := frame_difference(frames, link, inlined_names) or part_difference(frames[-1], link):
                    return f"with inference {inference}{', GC stress' * stressed}: {problem}"
                link = link.__cause__ or link.__context__
            if link:
                return f"with inference {inference}: {link!r} is missing from the causes"
    return None


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for seed in range(first, first + count):
        print(f"\r{seed}", end=" ", flush=True)
        if problem := disagreement(seed):
            print(problem[:300])
