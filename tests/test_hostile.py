"""The scripts under `hostile/` attack the runtime. Each function with a docstring is a family of attacks.

It yields them one by one, and its docstring lists how each may end: with a limit, an exception, or "done".
"""

import ast
import itertools
import threading
import time
from functools import cache
from pathlib import Path

import pytest

import pinfold

FOLDER = Path(__file__).parent / "hostile"
FAMILIES = {
    (path.stem, node.name): ast.get_docstring(node).split()
    for path in sorted(FOLDER.glob("*.py"))
    for node in ast.parse(path.read_text("utf-8")).body
    if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and "." not in ast.get_docstring(node)
}
DRIVER = """
def begin(family):
    global attacks
    attacks = {families}[family]()
def aim():
    global attack
    attack = next(attacks, None)
    return attack is not None
def fire():
    attack()
"""
BRIEF_NANOSECONDS, AMPLE_NANOSECONDS = 30 * 10**6, 60 * 10**9


@cache
def program(script):
    families = ", ".join(f"{family!r}: {family}" for owner, family in FAMILIES if owner == script)
    source = (FOLDER / f"{script}.py").read_text("utf-8") + DRIVER.format(families=f"{{{families}}}")
    host = {"ping": pinfold.HostFunction(int, max_calls=99)}
    return pinfold.compile(source, host=host, exports=["begin", "aim", "fire"], inference="checked")


def ending_of(function):
    try:
        function()
    except pinfold.ScriptError as error:
        error.report()
        return getattr(error, "limit", error.type_name)
    return "done"


def on_a_small_stack(function):
    endings, usual = [], threading.stack_size(256 << 10)
    try:
        thread = threading.Thread(target=lambda: endings.append(ending_of(function)))
        thread.start()
    finally:
        threading.stack_size(usual)
    thread.join()
    return endings[0]


@pytest.mark.parametrize(("script", "family"), FAMILIES)
def test_each_attack_is_contained_and_leaves_the_instance_whole(script, family):
    allowed, limits = FAMILIES[script, family], pinfold.Limits(memory="32MiB", output="1MiB")
    with program(script).start(limits=limits, gc_stress=script == "meddling") as box:
        box.function("begin")(family)
        for number in itertools.count():
            box._context["time_per_call"] = AMPLE_NANOSECONDS
            if not box.function("aim")():
                break
            box._context["time_per_call"] = BRIEF_NANOSECONDS if "timeout" in allowed else AMPLE_NANOSECONDS
            started = time.process_time()
            ending = (on_a_small_stack if script == "depth" else ending_of)(box.function("fire"))
            assert ending in allowed, f"attack {number}"
            assert time.process_time() - started < 2, f"attack {number}"
            assert box._context.call("count_heap_faults") == 0, f"attack {number}"
    assert number > 0
