"""Positional class patterns, as patterns whose attributes are named in the text, which inference can follow."""

import ast

from pinfold.syntax.rewriting.meanings import KnownClass, Meanings

_MATCH_THEMSELVES = {f"builtins.{name}" for name in "bool bytes dict float frozenset int list set str tuple".split()}


def rewrite_patterns(case: ast.match_case, meanings: Meanings) -> None:
    case.pattern = _Rewriter(meanings).visit(case.pattern)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, meanings: Meanings) -> None:
        self.meanings = meanings

    def visit_MatchClass(self, node: ast.MatchClass) -> ast.pattern:
        self.generic_visit(node)
        match self.meanings.of(node.cls), node.patterns:
            case str(builtin), [ast.MatchAs(None, name)] if builtin in _MATCH_THEMSELVES:
                node.patterns = []
                return ast.copy_location(ast.MatchAs(node, name), node)
            case KnownClass(match_args=names), parts if len(parts) <= len(names):
                attributes = [*names[: len(parts)], *node.kwd_attrs]
                if len(set(attributes)) == len(attributes):
                    node.kwd_attrs, node.kwd_patterns, node.patterns = attributes, parts + node.kwd_patterns, []
        return node
