"""What inference must prove about small programs, and that it never changes a result."""

from pathlib import Path

import pytest
from random_programs import batches, disagreement, script_of

import pinfold
from pinfold import driver
from pinfold.host.engine import engine
from pinfold.infer import flows, program


def calls_in(source, name):
    """The runtime functions that a script's function calls."""
    *_, lowered = driver.lower_source(source, engine().image)
    found = [function for function in lowered.functions if f".{name}." in function.signature.symbol]
    assert found
    return [op.attr for function in found for op in function.ops() if op.code == "call"]


def allocating_calls(source, name):
    return {callee.symbol for callee in calls_in(source, name) if callee.collects and callee.returns}


@pytest.mark.parametrize("seed", range(3))
def test_random_programs(seed):
    for batch in batches(seed, 40):
        assert disagreement(script_of(batch)) is None


def test_a_masked_product_stays_in_registers():
    source = """
def step(h):
    return (h * 0x9E3779B97F4A7C15 + 1) & 0xFFFFFFFFFFFFFFFF
h = 1
for _ in range(9): h = step(h)
"""
    assert allocating_calls(source, "step") == set()


def test_a_product_modulo_anything_is_one_operation():
    source = "def step(a, b, m): return a * b % m\nx = 3\nfor _ in range(9): x = step(x, x + 1, int(input()))"
    assert allocating_calls(source, "step") == {"ints.multiply_modulo"}


def test_a_loop_over_floats_runs_no_dynamic_operation():
    source = """
def dot(xs, ys):
    total = 0.0
    for i, (x, y) in enumerate(zip(xs, ys)):
        total += x * y * i
    return total
dot([1.0, 2.0], [3.0, 4.0])
"""
    assert allocating_calls(source, "dot") == set()


def test_a_virtual_call_becomes_a_switch_over_direct_calls():
    source = """
class A:
    def area(self): return 1.0
class B:
    def area(self): return 2.0
def measure(shape): return shape.area()
for shape in [A(), B()]: measure(shape)
"""
    assert sorted(callee.symbol.split(".")[1] for callee in calls_in(source, "measure") if callee.reenters) == [
        "A",
        "B",
    ]


@pytest.mark.parametrize("name", ["enums", "dataclasses_followed"])
def test_every_class_is_followed(name):
    source = (Path(__file__).parent / "language" / "inference" / f"{name}.py").read_text("utf-8")
    *_, lowered = driver.lower_source(source, engine().image)
    assert len(lowered.analysis.classes) == source.count("\nclass ")


def test_no_flow_has_a_parameter_that_hides_a_type():
    builtins = [builtin for builtin in engine().image.interface.builtins.values() if builtin.flow]
    assert builtins
    for builtin in builtins:
        mentioned = flows.parse_flow(builtin.flow).mentioned
        assert mentioned.isdisjoint(flows.NAMED_TYPES.keys() & {param.name for param in builtin.params}), builtin.name


def test_past_the_cap_on_work_the_program_is_compiled_dynamically(monkeypatch):
    source = "def twice(x): return x * 2\nprint([twice(n) for n in range(3)])"
    assert "operators.binary" not in allocating_calls(source, "twice")
    monkeypatch.setattr(program, "_WORK_FOR_ANY_SCRIPT", 10)
    monkeypatch.setattr(program, "_WORK_PER_STEP", 0)
    assert "operators.binary" in allocating_calls(source, "twice")


def test_the_checking_mode_catches_a_wrong_type(monkeypatch, tmp_path):
    from pinfold.infer import intervals

    engine()
    monkeypatch.setenv("PINFOLD_CACHE_DIR", str(tmp_path))
    monkeypatch.setitem(intervals.BINARY, "floordiv", lambda left, right: intervals.Interval(0, 1))
    with pytest.raises(pinfold.ScriptError, match="inferred a wrong type"):
        pinfold.run("for n in [10**30, 5]: print(n // (n % 7))", inference="checked")


HIDDEN_FROM_INFERENCE = """
class Doubler:
    def __getitem__(self, key): return key * 2
class Base: table = Doubler()
class Derived(Base):
    table = None
    def change(self): self.__class__ = Base
try: {}[Doubler()]
except KeyError as error: missing = error
"""


@pytest.mark.parametrize(
    "statement",
    ['"{0.args[0][ab]}".format(missing)', '"{0.__class__.__base__.table[ab]}".format(Derived())', "Derived().change()"],
)
def test_what_inference_cannot_follow_is_refused(statement):
    with pytest.raises(pinfold.ScriptError, match="pinfold does not support"):
        pinfold.run(HIDDEN_FROM_INFERENCE + statement)


def test_the_insides_of_the_library_and_the_compiler_give_no_wrong_type():
    source = """
import dataclasses, functools, heapq, operator
def make(size=1): return size * 2
@dataclasses.dataclass
class Record:
    size: int = dataclasses.field(default_factory=make)
class Count:
    def __index__(self): return 2
    def __rmul__(self, other): return 0
class Item: pass
numbers, ranks = [1], iter([1, 0, 1])
functools.reduce(min, [numbers], functools.reduce.__defaults__[0]).append("s")
best = heapq.nlargest(Count(), (Item() for _ in "abc"), key=lambda item: next(ranks))
factory = getattr(operator.getitem([Record()], 0), "factory of size at 6")
[item * 2 for item in numbers], len(best), factory("s"), "{0.__class__.__name__}".format(1)
"""
    assert pinfold.run(source, inference="checked").value == ([2, "ss"], 2, "ss", "int")


def test_an_alias_is_no_way_round_to_a_class():
    source = """
import operator
class Setting: size = 1
alias, setting = operator.getitem([(list[int], Setting())], 0)
alias.__getattr__("__getattribute__")(setting, "__class__").size = "s"
Setting.size * 2
"""
    assert pinfold.run(source).value == "ss"
