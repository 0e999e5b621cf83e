"""Runs random bounded code, and checks its results against CPython's and its costs against its bounds."""

import ast
import copy
import ctypes
import functools
import math
import re
from collections import Counter

import pinfold
from fuzzing.bounded_programs import HEADER, Writer

TARGETS = [pinfold.Target(words, floats) for words in (64, 32, 16, 8) for floats in (64, 32, None)]
CALLS, STEPS = 6, 12


class Narrowing(ast.NodeTransformer):
    """Passes each number that an operation makes through `narrow`, so that CPython keeps to a target's widths."""

    def narrowed(self, node):
        return ast.Call(ast.Name("narrow"), [self.generic_visit(node)])

    visit_BinOp = visit_UnaryOp = visit_Call = visit_Constant = narrowed

    def visit_AugAssign(self, node):
        return [self.generic_visit(node), *ast.parse("{0} = narrow({0})".format(ast.unparse(node.target))).body]

    def visit_JoinedStr(self, node):
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                part.value = self.visit(part.value)
        return node

    def visit_MatchValue(self, node):
        return node


def oracle(functions, target):
    def narrow(value):
        if type(value) is int and not ~target.largest_int <= value <= target.largest_int:
            raise OverflowError
        if type(value) is float and target.float_bits == 32:
            return ctypes.c_float(value).value
        return value

    def add_up(items):
        return functools.reduce(lambda total, item: narrow(total + item), items, 0)

    names = {"narrow": narrow, "sum": add_up}
    exec(HEADER, names)
    exec(compile(ast.fix_missing_locations(Narrowing().visit(ast.parse(functions))), "<oracle>", "exec"), names)
    return names


def argument(rng, kind, names, target):
    def make(kind):
        return argument(rng, kind, names, target)

    match kind:
        case "int":
            return rng.choice([target.largest_int, ~target.largest_int]) if rng.random() < 0.04 else rng.randint(-5, 9)
        case "float":
            return rng.choice([0.0, -0.0, 2.0**100, math.inf, *(rng.randint(-80, 80) / 8 for _ in range(12))][:16])
        case "bool":
            return rng.random() < 0.5
        case "byte":
            return pinfold.Byte(rng.randrange(256))
        case "fixed":
            return names["Q"](rng.randint(-80, 80) / 8)
        case "str":
            return "".join(rng.choices("ab 1é😀", k=rng.choice([0, 1, 3, 6, 6])))
        case "mode":
            return rng.choice(list(names["Mode"]))
        case "reading":
            return names["Reading"](make("bool"), make("int"), make("byte"))
        case "pair":
            return make("int"), make("bool")
        case "option":
            return rng.choice([None, make("int")])
        case "command":
            return rng.choice([names["Move"](make("int"), make("mode")), names["Say"](make("str"))])
    item, lengths = {"list": ("int", [0, 2, 5, 5]), "array": ("int", [4]), "readings": ("reading", [0, 1, 3])}.get(
        kind, ("float", [3])
    )
    return [make(item) for _ in range(rng.choice(lengths))]


def outcome(step, *arguments):
    """A result as its repr, which tells 1 from True, and an error as its class's name."""
    try:
        return repr(step(*copy.deepcopy(arguments)))
    except pinfold.ScriptError as error:
        return error.type_name
    except (ArithmeticError, IndexError, ValueError, StopIteration) as error:
        return type(error).__name__


def compile_what_passes(helpers, functions, target, counts):
    """The verifier may refuse what it cannot prove. Those functions are dropped, and counted by their codes."""
    while True:
        source = "\n\n".join([*helpers, *(text for text, _ in functions.values())])
        try:
            return pinfold.compile(f"{HEADER}\n{source}", exports=list(functions), target=target), source
        except pinfold.BoundsError as error:
            for found in error.diagnostics:
                del functions[re.search(r"\(in (\w+)[^(]*$", found.message)[1]]
                counts["refused"] += 1


def check_script(rng, target=None, size=12, is_plain=False):
    """Gives counts of what has been tried. With `is_plain`, each bound must also be within a tenth of the cost."""
    target, counts = target or rng.choice(TARGETS), Counter()
    writer = Writer(rng, target.float_bits is not None, target.word_bits == 64, is_plain)
    helpers = [writer.helper(f"helper{number}") for number in range(3)]
    makers = {"function": writer.function, "stream": writer.function if is_plain else writer.stream}
    forms = rng.choices(["function"] * 2 + ["stream"] * (not is_plain), k=size)
    functions = {f"{form}{number}": makers[form](f"{form}{number}") for number, form in enumerate(forms)}
    program, source = compile_what_passes(helpers, functions, target, counts)
    names = oracle(source, target)
    with program.start() as box:

        def compare(name, ours, theirs, arguments):
            """Gives whether the step has ended without an error."""
            found, expected, usage, bounds = (
                outcome(ours, *arguments),
                outcome(theirs, *arguments),
                box.usage,
                program.bounds(name),
            )
            case = f"{name}{arguments} at {target}, with {usage} and {bounds}:\n{functions[name][0]}"
            assert found == expected, f"{found}, but CPython gives {expected}, for {case}"
            assert usage.fuel <= bounds.fuel and usage.arena_bytes <= bounds.arena_bytes, f"over the bound: {case}"
            if has_ended := not found.endswith(("Error", "StopIteration")):
                is_close = bounds.fuel <= 1.1 * usage.fuel and bounds.arena_bytes <= 1.1 * usage.arena_bytes
                assert is_close or not is_plain, f"far below the bound: {case}"
            counts["results" if has_ended else "errors"] += 1
            return has_ended

        for name, (_, kinds) in functions.items():
            counts["programs"] += 1
            for _ in range(CALLS):
                arguments = [argument(rng, kind, names, target) for kind in kinds]
                if name.startswith("function"):
                    compare(name, box.function(name), names[name], arguments)
                    continue
                ours, theirs = (make(*copy.deepcopy(arguments)) for make in (box.function(name), names[name]))
                for step in range(STEPS):
                    sent = argument(rng, kinds[-1], names, target) if step else None
                    if not compare(name, ours.send, theirs.send, [sent]):
                        break
    return counts
