"""`match`."""

import ast
from collections.abc import Callable
from dataclasses import replace

from pinfold.bounds import (
    assignments,
    comparisons,
    conditions,
    conversions,
    expressions,
    iteration,
    memory,
    statements,
    variables,
)
from pinfold.bounds.body import Body, Path
from pinfold.bounds.conditions import Fork
from pinfold.bounds.refusals import unsupported
from pinfold.bounds.values import Sharing, Val
from pinfold.ir.builder import integer
from pinfold.values.flat import layouts as flat


def match(body: Body, node: ast.Match) -> None:
    """What each failed case shows is kept under the subject's key, so cases that cover every variant leave no path."""
    val, key = expressions.evaluate(body, node.subject), variables.key_of(body, node.subject)
    if not key or "." in key or key in variables.changed_by(node):
        key = _own_key(body, node, val)
    ends = []
    for case in node.cases:
        body.locate(case.pattern)
        no = _try_case(body, case.pattern, val, key)
        if body.is_reachable and case.guard:
            yes, refused = conditions.split(body, case.guard)
            no += refused
            body.merge(yes)
        statements.execute(body, case.body)
        ends += body.leave()
        if not body.merge(no):
            break
    body.merge([*ends, *body.leave()])


def _try_case(body: Body, pattern: ast.pattern, val: Val, key: str | None) -> list[Path]:
    """Go on where it matches, and give the other paths. Captures wait in hidden locals until all of it has matched."""
    names = sorted(variables.changed_by(pattern))
    with iteration.own_variables(body, pattern, [f".{name}" for name in names]) as hidden:
        yes, no = _test(body, pattern, val, key)
        if body.merge(yes):
            for name, own in zip(names, hidden, strict=True):
                variables.assign(body, name, replace(variables.read(body, own), sharing=Sharing.SHARED))
    return no


def _own_key(body: Body, node: ast.Match | ast.pattern, val: Val) -> str:
    key = f"#{node.lineno}:{node.col_offset}"
    body.facts[key] = val
    return key


def _test(body: Body, pattern: ast.pattern, val: Val, key: str | None) -> Fork:
    body.spend(1)
    if key in body.facts and type(body.facts[key].ty) is type(val.ty):
        val = replace(val, possible=body.facts[key].possible)
    match pattern:
        case ast.MatchAs(None, name):
            if name:
                variables.assign(body, body.renamed[f".{name}"], conversions.settled(body, val))
            return body.leave(), []
        case ast.MatchAs(ast.pattern() as inner, name):
            key = key or _own_key(body, pattern, val)
            yes, no = _test(body, inner, val, key)
            return _test(body, ast.MatchAs(None, name), val, key)[0] if body.merge(yes) else [], no
        case ast.MatchOr(alternatives):
            matched: list[Path] = []
            for alternative in alternatives:
                yes, no = _test(body, alternative, val, key)
                matched += yes
                if not body.merge(no):
                    break
            return matched, body.leave()
        case ast.MatchValue(value):
            other = expressions.look(body, value)
            return conditions.by_identity(body, val, key, other) or body.split(
                comparisons.compare(body, "eq", val, other)
            )
        case ast.MatchSingleton(value):
            other = expressions.constant(body, value)
            return conditions.by_identity(body, val, key, other) or body.split(comparisons.identical(body, val, other))
        case ast.MatchClass(cls):
            return _by_parts(body, pattern, val, key, conditions.class_test(body, cls))
        case ast.MatchSequence(items) if not any(isinstance(item, ast.MatchStar) for item in items):
            return _by_parts(body, pattern, val, key, lambda ty: _may_have(ty, len(items)))
    unsupported(pattern, "a mapping pattern, or * in a pattern", "match a struct or a tuple, or test len()")


def _may_have(ty: flat.Layout, count: int) -> bool:
    is_sequence = isinstance(ty, flat.Series) or (isinstance(ty, flat.Record) and ty.is_tuple)
    return is_sequence and Val(ty).length.low <= count <= Val(ty).length.high


def _by_parts(
    body: Body,
    pattern: ast.MatchClass | ast.MatchSequence,
    val: Val,
    key: str | None,
    test: Callable[[flat.Layout], bool],
) -> Fork:
    yes, failed = conditions.by_class(body, val, key, test)
    if isinstance(val.ty, flat.Union):
        val = replace(val, possible=frozenset(place for place in val.discriminants if test(val.ty.children[place])))
    if not body.merge(yes) or not (
        pattern.patterns or getattr(pattern, "kwd_patterns", None) or isinstance(pattern, ast.MatchSequence)
    ):
        return body.leave(), failed
    subject = conversions.settled(body, val)
    if isinstance(subject.ty, flat.List) and isinstance(pattern, ast.MatchSequence):
        yes, no = body.split(body.compute("eq", memory.length(body, subject).value, integer(len(pattern.patterns))))
        failed += no
        body.merge(yes)
    for inner, part in _parts(body, pattern, subject):
        yes, no = _test(body, inner, part, None)
        failed += no
        if not body.merge(yes):
            break
    return body.leave(), failed


def _parts(body: Body, pattern: ast.MatchClass | ast.MatchSequence, val: Val) -> list[tuple[ast.pattern, Val]]:
    if isinstance(val.ty, flat.Union):
        unsupported(pattern, "a pattern that takes apart several variants", "write a case for each")
    if isinstance(pattern, ast.MatchSequence):
        return list(zip(pattern.patterns, assignments.unpacked(body, val, len(pattern.patterns)), strict=True))
    names = getattr(val.ty, "names", ())
    if not names and len(pattern.patterns) == 1 and not pattern.kwd_attrs:
        return [(pattern.patterns[0], val)]
    if len(pattern.patterns) > len(names) or not set(pattern.kwd_attrs) <= set(names):
        body.refuse(f"the pattern does not fit the fields of {val.ty}", "correct the pattern")
    places = [*range(len(pattern.patterns)), *map(names.index, pattern.kwd_attrs)]
    return [
        (inner, memory.part(body, val, place))
        for inner, place in zip([*pattern.patterns, *pattern.kwd_patterns], places, strict=True)
    ]
