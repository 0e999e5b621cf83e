"""A script either compiles, or is refused with a message and a hint. It never breaks the compiler."""

from pathlib import Path

import pytest
from test_language import check_refusals, expected_refusals

import pinfold

SCRIPTS = sorted((Path(__file__).parent / "refusals").glob("*.py"))

# Each gives 1.
ODD_PROGRAMS = {
    "elif ladder": "x = 299\nif x == 0: y = 0\n"
    + "".join(f"elif x == {n}: y = {n - 298}\n" for n in range(1, 300))
    + "y",
    "sum of names": "x = 1\n" + " + ".join(["x"] * 150) + " - 149",
    "boolean chain": "x = 1\n" + " and ".join(["x"] * 500),
    "comparison chain": "x = 1\nint(" + " <= ".join(["x"] * 300) + ")",
    "nested lambdas": "(" + "lambda: " * 50 + "1)" + "()" * 50,
    "dead code": "def f():\n return 1\n g = lambda: h\n class C: pass\n h = 2\n yield_ = 3\nf()",
    "only dead yield": "def f():\n return\n yield\nlen([f(), *f()])",
    "definitions in finally": (
        "def f():\n try: return 0\n finally:\n  class C:\n   def m(s): return __class__\n"
        "  return int(C().m() is C)\nf()"
    ),
    "class in a loop": "x = 1\nfor _ in 'ab':\n class C:\n  x = x\nC.x",
    "global in a class": "class C:\n global x\n x = 1\nx",
    "nonlocal in a class": "def f():\n x = 0\n class C:\n  nonlocal x\n  x = 1\n return x\nf()",
    "import in a class": "class C:\n import math\n x = math.floor(1.5)\nC.x",
    "handler in a class": "class C:\n try: 1 / 0\n except Exception as e: x = 1\nC.x + hasattr(C, 'e')",
    "bare annotations": "x: int\nclass C:\n y: int\n (z): int = 1\nC.w: int\nC.z",
    "empty targets": "[] = () = []\nfor [] in [()]: pass\ndel ()\n1",
    "attribute as a target": "class C: pass\nfor C.x in [1]: pass\n[0 for C.y in [1]]\nC.x",
    "walrus in a default": "def f(a=(b := 1)): pass\nb",
    "yield in a default": "def f():\n def g(a=(yield 1)): pass\nnext(f())",
    "yield in a lambda": "next((lambda: (yield 1))())",
    "starred subscript": "{(1, 2): 1}[*[1, 2]]",
    "spread super": "class C:\n def m(*a): return super(*(C, a[0])).__init__()\nint(C().m() is None)",
    "lone surrogate": "len('\\ud800')",
    "unusual names": "ﬁ = 1\nclass Ü: é = fi\nÜ.é",
    "awkward fields": (
        "from dataclasses import *\n@dataclass(order=True, frozen=True)\nclass C:\n self: int\n other: int\n"
        " object: list = field(default_factory=tuple)\n type: int = 1\n@dataclass\nclass E: pass\n"
        "int(C(1, 2) < C(self=1, other=3) and E() == E() and repr(E()) == 'E()')"
    ),
    "type parameters": (
        "type Pair[T] = tuple[T, Later]\ndef first[T](items: list[T]) -> T: return list[T](items)[0]\n"
        "class Box[T]: pass\nclass Crate[T](Box[T]): pass\nCrate[int]()\nfirst([1])"
    ),
    "nested quotes": 'int(f"{"1"}")',
}

TOO_MUCH = {
    "operator chain": "x = 1\n" + " + ".join(["x"] * 50_000),
    "attribute chain": "x" + ".y" * 5000,
    "parentheses": "(" * 5000 + ")" * 5000,
    "unary operators": "-" * 50_000 + "1",
    "elif ladder": "if 0: pass\n" + "elif 0: pass\n" * 50_000,
    "inherited fields": "from dataclasses import dataclass\n@dataclass\nclass A:\n"
    + "".join(f" x{n}: int\n" for n in range(400))
    + "@dataclass(init=False, repr=False, eq=False)\nclass B(A): pass\n" * 1000,
    "null byte": "x = 1\0",
    "unencodable source": "x = '\ud800'",
    "misplaced return": "return 1",
}


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)
def test_refused_by_name(path):
    source = path.read_text("utf-8")
    check_refusals(source, path.name, expected_refusals(source))


@pytest.mark.parametrize("name", ODD_PROGRAMS)
def test_odd_but_legal(name):
    assert pinfold.run(ODD_PROGRAMS[name], inference="checked").value == 1


@pytest.mark.parametrize("name", TOO_MUCH)
def test_refused_with_a_hint(name):
    with pytest.raises(pinfold.CompileError) as refusal:
        pinfold.compile(TOO_MUCH[name])
    assert all(found.message and found.hint for found in refusal.value.diagnostics)
