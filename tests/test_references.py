"""References, and closures whose variables stay in the frame. CPython cannot run `ref`, so results are given."""

import textwrap

import pytest

import pinfold
from pinfold import driver
from pinfold.host.engine import engine

PRELUDE = """
from pinfold import Ref, ref
def bump(counter: Ref[int], by=1):
    counter.value += by
"""

SCRIPTS = {
    "a local": ("def f():\n n = 1\n bump(ref(n)); bump(by=2, counter=ref(n))\n return n\nf()", 4),
    "a parameter": ("def f(n):\n r = ref(n)\n bump(r)\n n += 1\n return r.value\nf(1)", 3),
    "a store widens the local": ("def f():\n n = 1\n bump(ref(n), 0.5)\n return n * 2\nf()", 3.0),
    "one parameter, every kind": (
        """
        def swap(a: Ref, b: "Ref[object]"): a.value, b.value = b.value, a.value
        def twice(r: Ref): r.value = r.value + r.value
        def f():
            small, big, real, text, items, flag, other, char, last = 1, 2**70, 0.0, "ab", [1], False, True, "a", "é"
            for r in range(2):
                swap(ref(flag), ref(other)); swap(ref(char), ref(last)) if r else None
                twice(ref(small) if r else ref(big)); twice(ref(real)); twice(ref(text) if r else ref(items))
            return small, big, real, text, items, flag, char
        f()
        """,
        (2, 2**71, 0.0, "abab", [1, 1], False, "é"),
    ),
    "the least machine word": ("def f():\n n = 0\n ref(n).value = -2**63\n return n\nf()", -(2**63)),
    "passed on": ("def via(r: Ref[int]): bump(r)\ndef f():\n n = 1\n via(ref(n))\n return n\nf()", 2),
    "each frame has its own": (
        "def f(depth, total: Ref[int]):\n own = depth\n if depth: f(depth - 1, ref(own))\n total.value += own\n"
        "t = 0\nf(3, ref(t))\nt",
        6,
    ),
    "in a generator": (
        "def f():\n n = [1]\n r = ref(n)\n for i in range(3):\n  yield n\n  r.value = n + [i]\nlist(f())",
        [[1], [1, 0], [1, 0, 1]],
    ),
    "in a comprehension": ("[bump(ref(n)) or n for n in range(3)]", [1, 2, 3]),
    "an unbound local": (
        "def f():\n r = ref(n)\n try: r.value\n except UnboundLocalError: r.value = 'set'\n return n\n n = 1\nf()",
        "set",
    ),
    "a local that a closure keeps": ("def f():\n n = 1\n g = lambda: n\n bump(ref(n))\n return g\nf()()", 2),
    "a global": ("for n in range(3): bump(ref(n), 10)\nkept = [ref(n)]\nkept[0].value = str(n)\nn", "12"),
    "a field": ("class C:\n def __init__(s): s.n = 1\nc = C()\nbump(ref(c.n), 1.5)\nc.n * 2", 5.0),
    "a field keeps its object alive": (
        "class C:\n def __init__(s): s.items = [1, 2]\ndef f(): return ref(C().items)\n"
        "r = f()\njunk = [[n] for n in range(50)]\nr.value + [3]",
        [1, 2, 3],
    ),
    "a property": (
        "class C:\n n = property(lambda s: 1, lambda s, v: seen.append(v))\nseen = []\nbump(ref(C().n))\nseen",
        [2],
    ),
    "an element": ("xs = [1, 2]\nr = ref(xs[-1])\nxs += [0] * 50\nbump(r)\nxs[:3]", [1, 3, 0]),
    "an element is checked at each use": (
        "xs = [1]\nr = ref(xs[0])\nxs.clear()\ntry: bump(r)\nexcept IndexError as error: seen = str(error)\nseen",
        "list index out of range",
    ),
    "through the module": ("import pinfold\ndef f():\n n = 1\n bump(pinfold.ref(n))\n return n\nf()", 2),
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_script(name):
    source, expected = SCRIPTS[name]
    modes = [("off", True), ("on", True), ("checked", False)]
    results = [pinfold.run(PRELUDE + textwrap.dedent(source), inference=m, gc_stress=stress) for m, stress in modes]
    assert [repr(result.value) for result in results] == [repr(expected)] * len(modes)
    assert len({result.usage.fuel for result in results}) == 1


@pytest.mark.parametrize(
    "source, message",
    [
        ("ref({1: 2}[1])", "needs an element of a list"),
        ("ref([][0])", "list index out of range"),
        ("ref('a'.upper)", "needs an attribute of an instance"),
        (
            "from dataclasses import dataclass\n@dataclass(frozen=True)\nclass C: n: int\nbump(ref(C(1).n))",
            "cannot assign",
        ),
    ],
)
def test_a_bad_target_raises(source, message):
    with pytest.raises(pinfold.ScriptError, match=message):
        pinfold.run(PRELUDE + source)


COUNTER = """
def count(n):
    total, scale = 0, 2
    def add(k):
        nonlocal total
        total += scale // k
    for k in range(n, -1, -1): add(k)
    return %s
count(2)
"""


@pytest.mark.parametrize("result, on_heap", [("total", False), ("add", True), ("(add(k) for k in [1])", True)])
def test_only_a_closure_that_leaves_its_frame_needs_heap_cells(result, on_heap):
    *_, lowered = driver.lower_source(COUNTER % result, engine().image)
    called = {op.attr.symbol for function in lowered.functions for op in function.ops() if op.code == "call"}
    assert ("calls.new_cell" in called) == on_heap


@pytest.mark.parametrize("inference", ["on", "off"])
def test_frames_show_the_variables_that_closures_reach_in_place(inference):
    with pytest.raises(pinfold.ScriptError) as failure:
        pinfold.run(COUNTER % "total", inference=inference)
    *_, outer, inner = failure.value.frames
    assert inner.locals == {"k": 0, "total": 3, "scale": 2}
    assert (outer.locals["total"], outer.locals["scale"]) == (3, 2)
