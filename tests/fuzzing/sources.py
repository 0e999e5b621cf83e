"""Scripts for the compiler: those of the grammar, and the tests' own with their syntax trees or their text mutated."""

import ast
import copy
import warnings
from functools import cache
from pathlib import Path

import random_programs

import pinfold

TESTS = Path(__file__).parent.parent
LIMITS = pinfold.Limits(timeout=20, memory="32MiB", fuel=2_000_000, output="1MiB")
CONSTANTS = [0, -1, 2**31, 2**47, 2**62, -(2**63), 2**64, 1e308, -0.0, "", '😀\0"\\', b"\xff", None, True, (), ...]
MOST_STATEMENTS = 5  # besides the definitions, since the time goes in compiling


def generated(rng):
    source = random_programs.script_of(next(random_programs.batches(rng.getrandbits(64), 1)))
    print(source)
    assert (problem := random_programs.disagreement(source)) is None, problem


@cache
def corpus():
    with warnings.catch_warnings(action="ignore"):
        return [ast.parse(path.read_text("utf-8")) for path in sorted(TESTS.glob("language/*/*.py"))]


def excerpt(rng, tree):
    """A run of the script's statements, and all before it that binds a name which they might use."""
    end = rng.randint(1, len(tree.body))
    kept = tree.body[max(end - MOST_STATEMENTS, 0) : end]
    for statement in reversed(tree.body[: end - len(kept)]):
        used = {node.id for each in kept for node in ast.walk(each) if isinstance(node, ast.Name)}
        if used & set(bound_by(statement)):
            kept.insert(0, statement)
    return copy.deepcopy(ast.Module(kept, []))


def bound_by(statement):
    for node in ast.walk(statement):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                yield name
            case ast.alias():
                yield (node.asname or node.name).partition(".")[0]


def places(tree, kind):
    """The dict or the list, and the key in it, of each node of this kind."""
    for node in ast.walk(tree):
        for name, child in ast.iter_fields(node):
            holder, items = (child, enumerate(child)) if isinstance(child, list) else (vars(node), [(name, child)])
            for key, item in items:
                if isinstance(item, kind) and isinstance(getattr(item, "ctx", ast.Load()), ast.Load):
                    yield holder, key


def mutate_tree(rng, tree, donor):
    kind = rng.choice([ast.expr, ast.expr, ast.Name, ast.Constant, ast.stmt, ast.operator, ast.cmpop, ast.pattern])
    targets, origins = list(places(tree, kind)), list(places(donor if rng.random() < 0.15 else tree, kind))
    if targets and origins:
        (holder, key), (origin, origin_key) = rng.choice(targets), rng.choice(origins)
        if kind is ast.Constant:
            holder[key] = ast.Constant(rng.choice(CONSTANTS))
        elif kind in (ast.operator, ast.cmpop):
            holder[key] = rng.choice(kind.__subclasses__())()
        elif kind is ast.stmt and rng.random() < 0.5:
            holder.insert(key, copy.deepcopy(origin[origin_key]))
        else:
            holder[key] = copy.deepcopy(origin[origin_key])


def mutate_text(rng, text):
    start, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
    piece = rng.choice([text[other : other + rng.randrange(12)], rng.choice("\0\f\r\\\"'({[*:@\ud800\ufeffªℌ")])
    return text[:start] + piece + text[start + rng.randrange(4) :]


def survive_errors(tree):
    """Without this, most mutants would end at their first statement."""
    handler = ast.ExceptHandler(ast.Name("Exception"), None, [ast.Pass()])
    tree.body = [ast.Try([each], [handler]) if isinstance(each, ast.Expr | ast.For) else each for each in tree.body]


def mutant(rng, trees):
    while True:
        tree = excerpt(rng, rng.choice(trees))
        for _ in range(rng.randint(1, 6)):
            mutate_tree(rng, tree, rng.choice(trees))
        survive_errors(tree)
        try:
            source = ast.unparse(ast.fix_missing_locations(tree))
        except ValueError, AttributeError, TypeError:  # Some trees have no text.
            continue
        return mutate_text(rng, source) if rng.random() < 0.1 else source


def mutated(rng):
    source = mutant(rng, corpus())
    print(source.encode(errors="backslashreplace").decode())
    try:
        pinfold.run(source, inference="checked", gc_stress=rng.random() < 0.3, limits=LIMITS)
    except pinfold.CompileError as error:
        error.report()
    except pinfold.ScriptError as error:
        assert error.type_name != "SystemError", error.report()
        error.report()
