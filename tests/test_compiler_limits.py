"""Scripts that attack the compiler."""

import os
import signal
import threading

import pytest

import pinfold
from pinfold.codegen import modules
from pinfold.syntax.source import MAX_CHARACTERS, MAX_NESTING


def refusal_of(source):
    with pytest.raises(pinfold.CompileError) as caught:
        pinfold.compile(source)
    caught.value.report()
    return caught.value.diagnostics[0].code


def nested_finally(depth):
    lines = (f"{' ' * n}try:\n{' ' * n} if x(): return\n{' ' * n}finally:\n" for n in range(1, depth + 1))
    return f"def f(x):\n{''.join(lines)}{' ' * depth} x()"


def test_size_at_the_limit_and_past_it():
    assert pinfold.run("1".ljust(MAX_CHARACTERS)).value == 1
    assert refusal_of("1".ljust(MAX_CHARACTERS + 1)) == "too-large"


@pytest.mark.parametrize("depth", [MAX_NESTING + 1, 100_000])
@pytest.mark.parametrize("form", ["-", "not ", "lambda: ", "x if x else ", "x + ", "x ** ", "(", "[", "f(", "f'{"])
def test_deep_source_is_refused(form, depth):
    closer = {"(": ",)", "[": "]", "f(": ")", "f'{": "}'"}.get(form, "")
    assert refusal_of(form * depth + "x" + closer * depth) in ("too-deep", "syntax")


def test_the_deepest_source_compiles_on_a_small_stack(python):
    source = f"""
import os, tempfile, threading, pinfold
pinfold.run("1")
threading.stack_size(256 << 10)
def work():
    for script in "x = 1\\n" + "x + " * {MAX_NESTING - 9} + "x", "x = 0\\n" + "-" * {MAX_NESTING - 9} + "x", "[" * 9999:
        try:
            print(pinfold.run(script).value)
        except pinfold.CompileError:
            print("refused")
with tempfile.TemporaryDirectory() as os.environ["PINFOLD_CACHE_DIR"]:
    (thread := threading.Thread(target=work)).start()
    thread.join()
"""
    assert python(source).split() == [str(MAX_NESTING - 8), "0", "refused"]


def test_work_that_multiplies_is_refused():
    assert pinfold.compile(nested_finally(3)).exports == ("f",)
    assert refusal_of(nested_finally(16)) == "too-large"
    assert refusal_of(f"def f(x):\n    return x({'(yield),' * 1500})") == "too-large"


def test_constants_are_not_worked_out_at_any_cost():
    assert pinfold.compile("def f():\n    return 9**9**9**9, 'a' * 10**10, 1 << 10**10").exports == ("f",)


def test_functions_past_the_share_that_is_optimised_still_work(monkeypatch, tmp_path):
    pinfold.run("1")
    monkeypatch.setenv("PINFOLD_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(modules, "_MOST_OPTIMISED", 200)
    source = "".join(f"def f{n}(x):\n    for _ in range(3): x += f{n + 1}(1)\n    return x\n" for n in range(5))
    assert pinfold.run(source + "def f5(x): return x\nf0(0)").value == 363


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_fork_while_another_thread_compiles(monkeypatch, tmp_path):
    box = pinfold.compile("def f(): return 1").start()
    monkeypatch.setenv("PINFOLD_CACHE_DIR", str(tmp_path))
    thread = threading.Thread(target=lambda: [pinfold.run(f"[n for n in range({count})]") for count in range(4)])
    thread.start()
    for number in range(4):
        if not (child := os.fork()):
            signal.alarm(60)
            os._exit(box.function("f")() + pinfold.run(f"{number} * 2").value)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1 + 2 * number
    thread.join()


def test_a_script_that_is_compiled_in_parts(monkeypatch):
    monkeypatch.setattr("pinfold.codegen.parts._PART", 1)
    part = "def f{0}(table):\n    for key in ('shared', 'own{0}'):\n        table[key] = table.get(key, 0) + {0}\n"
    source = "".join(map(part.format, range(6))) + "table = {}\n" + "".join(f"f{n}(table)\n" for n in range(6))
    program = pinfold.compile(source + "table  # in parts", exports=())
    assert len(program.unit.objects) > 6
    assert program.run().value == {"shared": 15} | {f"own{n}": n for n in range(6)}
