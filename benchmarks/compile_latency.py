"""Times compiling, loading from the cache and starting the command, with the runtime already built.

The long scripts are the programs in `programs/`, end to end, with their globals renamed for each copy.
"""

import argparse
import ast
import io
import os
import resource
import subprocess
import sys
import tempfile
import time
import tokenize
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from statistics import median

lazy import numba

import pinfold

HERE = Path(__file__).resolve().parent

ON_NUMBERS = """\
def rule(total, items, age, returning):
    score = 0
    if total > 100.0: score += 10
    if total > 1000.0: score += 20
    if items >= 3: score += 5
    if age < 25: score -= 4
    if returning: score += 7
    if total / items < 5.0: score -= 6
    if score > 30 and not returning: score = 30
    return score
"""
ON_ANNOTATED = ON_NUMBERS.replace("total, items, age, returning", "total: float, items: int, age: int, returning: bool")
ON_A_DICT = """\
def rule(order):
    score = 0
    if order["total"] > 100.0: score += 10
    if order["items"] >= 3: score += 5
    if order["age"] < 25: score -= 4
    if order["country"] == "DE": score += 7
    if order["tier"] == "gold": score += 15
    if order["coupon"]: score -= 6
    if order["returning"]: score += 7
    return score
"""


def renamed(source: str, suffix: str) -> str:
    names = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            found = (part for part in ast.walk(node) if isinstance(part, ast.Name))
            names.update(name.id for name in found if isinstance(name.ctx, ast.Store))
    names -= {node.attr for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute)}
    lines = source.splitlines(keepends=True)
    for token in reversed(list(tokenize.generate_tokens(io.StringIO(source).readline))):
        if token.type == tokenize.NAME and token.string in names:
            row, column = token.end
            lines[row - 1] = lines[row - 1][:column] + suffix + lines[row - 1][column:]
    return "".join(lines)


def long_script(lines: int) -> str:
    script = ""
    for number, path in enumerate(cycle(sorted((HERE / "programs").glob("*.py")))):
        script += renamed(path.read_text("utf-8"), f"_{number}")
        if script.count("\n") >= lines:
            break
    return script


def processor_time() -> float:
    """That of all this process's threads, and of its children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


clock = time.perf_counter


def milliseconds(action: Callable[[], object]) -> float:
    started = clock()
    action()
    return 1000 * (clock() - started)


def to_compile(source: str, exports: tuple[str, ...] | None = None) -> float:
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["PINFOLD_CACHE_DIR"] = empty_cache
        return milliseconds(lambda: pinfold.compile(source, exports=exports))


def to_load(source: str, runs: int) -> float:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["PINFOLD_CACHE_DIR"] = cache
        pinfold.compile(source)
        return median(milliseconds(lambda: pinfold.compile(source)) for _ in range(runs))


def for_numba(source: str) -> float:
    namespace = {}
    exec(source, namespace)
    return milliseconds(lambda: numba.njit("int64(float64, int64, int64, boolean)")(namespace["rule"]))


def to_start(*arguments: object) -> float:
    return milliseconds(lambda: subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True))


def show(what: str, taken: float) -> None:
    print(f"{what:64}{taken:9,.1f} ms", flush=True)


def main(runs: int) -> None:
    short, long = HERE / "thirty_lines.py", long_script(1000)
    imports = "".join(line for line in long.splitlines(True) if line.startswith(("import ", "from ")))
    usual_cache = os.environ.get("PINFOLD_CACHE_DIR", "")
    # Another process fills the cache, so that this one loads the runtime without importing the compiler.
    to_start("-m", "pinfold", "run", short)
    for what, arguments in (
        ("`pinfold run` on a cached script", ("-m", "pinfold", "run", short)),
        ("  CPython on an empty one", ("-c", "pass")),
    ):
        show(what, median(to_start(*arguments) for _ in range(runs)))

    pinfold.run(short.read_text("utf-8"))
    show("a 10-line rule, the first in a process", to_compile(ON_NUMBERS))
    for what, source in ("numbers", ON_NUMBERS), ("annotated numbers", ON_ANNOTATED), ("a dict", ON_A_DICT):
        show(f"  later, on {what}", median(to_compile(source) for _ in range(runs)))
    show("  from the cache", to_load(ON_A_DICT, runs))
    for what, exports in ("as `pinfold.run` compiles it", ()), ("with its functions exported", None):
        show(f"a 30-line script, {what}", median(to_compile(short.read_text("utf-8"), exports) for _ in range(runs)))
    os.environ["PINFOLD_CACHE_DIR"] = usual_cache
    pinfold.run(imports)
    for script in long, long_script(10 * long.count("\n")):
        show(f"{script.count('\n'):,} lines", to_compile(script, ()))
    rules = "".join(ON_A_DICT.replace("rule", f"rule_{number}") for number in range(100))
    show("1,000 lines that are 100 exported rules", to_compile(rules))
    show("Numba on the rule, the first in a process", for_numba(ON_NUMBERS))
    show("  later", median(for_numba(ON_NUMBERS) for _ in range(runs)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=11, help="of which the median counts")
    parser.add_argument("--busy", action="store_true", help="count processor time, since other work shares the machine")
    options = parser.parse_args()
    clock = processor_time if options.busy else clock
    main(options.runs)
