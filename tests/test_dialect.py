"""A mistake in the runtime's source is reported with its file and line."""

import pytest

from pinfold.codegen.runtime_build import runtime_modules
from pinfold.dialect.declarations import Declarations
from pinfold.dialect.program import lower_runtime
from pinfold.dialect.statements import lower_routine
from pinfold.dialect.types import DialectError

HEADER = """\
from pinfold.dialect.vocabulary import box, builtin, collector, context, new
from pinfold.runtime.layouts import List, Str
from pinfold.values.word import Word
"""

MISTAKES = {
    "return 1.5": "float",
    "return string": "Str",
    "return missing": "missing",
    "return string.size": "size",
    "count = string": "Str",
    "for char in iter(string): pass": "a loop goes over a range",
    "with string: pass": "not in the dialect",
    "raise Oops('no')": "no builtin class Oops",
    "word = box(context())": "cannot be boxed",
    "made = new(List, 3)": "has no tail",
    "nothing = None": "needs a type",
}


def with_sample(folder, source):
    path = folder / "sample.py"
    path.write_text(HEADER + source)
    return {**runtime_modules(), "pinfold.runtime.sample": path}


@pytest.fixture(scope="module")
def declarations(tmp_path_factory):
    source = "".join(f"def f{n}(count: int, string: Str) -> int:\n    {body}\n" for n, body in enumerate(MISTAKES))
    return Declarations(with_sample(tmp_path_factory.mktemp("dialect"), source))


@pytest.mark.parametrize("number, body", list(enumerate(MISTAKES)))
def test_a_mistake_in_a_body(declarations, number, body):
    with pytest.raises(DialectError, match=MISTAKES[body]) as caught:
        lower_routine(declarations, declarations.routines[f"sample.f{number}"])
    assert caught.value.line == HEADER.count("\n") + 2 * number + 2


@pytest.mark.parametrize(
    "source, message",
    [
        ("def f() -> int:\n    return 1.5", r"sample\.py:5: "),
        (
            "@builtin('list.append')\ndef f(self: List) -> None:\n    pass",
            r"sample\.py:4: list.append is declared twice",
        ),
        ("@collector\ndef f() -> None:\n    new(List)", r"sample\.f"),
    ],
)
def test_a_mistake_stops_the_build(tmp_path, source, message):
    with pytest.raises(SyntaxError, match=message):
        lower_runtime(with_sample(tmp_path, source))
