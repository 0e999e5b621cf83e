"""Why a function cannot be proven."""

import ast
from typing import NoReturn


class Refusal(Exception):
    """`hint` is a rewrite that would pass. `chain` gathers the calls that lead here, innermost first."""

    def __init__(self, node: ast.AST, code: str, message: str, hint: str) -> None:
        self.node, self.code, self.message, self.hint = node, code, message, hint
        self.chain: list[str] = []

    def through(self, caller: str) -> Refusal:
        longer = Refusal(self.node, self.code, self.message, self.hint)
        longer.chain = [*self.chain, caller]
        return longer

    def __str__(self) -> str:
        return f"{self.message} (in {' -> '.join(reversed(self.chain))})" if self.chain else self.message


UNBOUNDED_LOOP = "unbounded-loop"
UNBOUNDED_SIZE = "unbounded-size"
NEVER_YIELDS = "never-yields"
RECURSION = "recursion"
WRONG_TYPE = "bounded-type"
MUTATION = "bounded-mutation"
TOO_WIDE = "too-wide"
UNDECLARED_COST = "undeclared-cost"
UNSUPPORTED = "bounded-unsupported"


def unsupported(node: ast.AST, what: str, hint: str = "do this in ordinary code, and pass the result in") -> NoReturn:
    raise Refusal(node, UNSUPPORTED, f"bounded code cannot have {what}", hint)
