"""Runs the manual's examples, page by page. A comment that is a literal must be the value of its line."""

import ast
import dataclasses
import re
import sys
import threading
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

import pytest

import pinfold

ROOT = Path(__file__).parent.parent
FOR_CONTRIBUTORS = "architecture", "developing"
PAGES = {
    path.stem: blocks
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if path.stem not in FOR_CONTRIBUTORS
    and (blocks := re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.S))
}

# What the examples take for granted.
GIVEN = {
    "pinfold": pinfold,
    "bounded": pinfold.bounded,
    "sys": sys,
    "threading": threading,
    "dataclass": dataclasses.dataclass,
    "Generator": Generator,
    "source": "def price(order): return order",
    "fx": abs,
    "exchange_rate": abs,
}


def checked(block):
    lines = block.splitlines()

    class Checking(ast.NodeTransformer):
        def visit_Expr(self, node):
            with suppress(SyntaxError, ValueError):
                expected = ast.literal_eval(lines[node.end_lineno - 1].partition("  # ")[2])
                return ast.parse(f"expect(({ast.unparse(node)}), {expected!r})").body
            return node

    return ast.unparse(Checking().visit(ast.parse(block)))


def expect(found, expected):
    assert (found.to_pylist() if hasattr(found, "to_pylist") else found) == expected


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_give_what_they_say(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {**GIVEN, "expect": expect, "__name__": __name__}
    for block in PAGES[page]:
        if not block.startswith("# Dask"):  # Those are excerpts from `examples/tables`, which have tests of their own.
            exec(checked(block), names)
