"""`match`."""

import ast

from pinfold.syntax import expressions, names, statements
from pinfold.syntax.builder import FlowBuilder
from pinfold.syntax.flow import FlowBlock, Literal, Operand, Var


def match_statement(builder: FlowBuilder, node: ast.Match) -> None:
    subject, done = builder.snapshot(expressions.evaluate(builder, node.subject)), builder.new_block()
    for case in node.cases:
        matcher = _Matcher(builder, builder.new_block(), {})
        matcher.match(case.pattern, subject)
        for name, value in matcher.captures.items():
            names.store_name(builder, name, value)
        if case.guard:
            expressions.require(builder, case.guard, matcher.otherwise)
        statements.execute(builder, case.body)
        builder.jump(done)
        builder.block = matcher.otherwise
    builder.continue_in(done)


class _Matcher:
    """Emits the tests of one case. Names are bound only once the whole pattern has matched."""

    def __init__(self, builder: FlowBuilder, otherwise: FlowBlock, captures: dict[str, Var]) -> None:
        self.builder = builder
        self.otherwise = otherwise
        self.captures = captures

    def _require(self, condition: Operand) -> None:
        onward = self.builder.new_block()
        self.builder.effect("branch", (condition,), None, onward, self.otherwise)
        self.builder.block = onward

    def _capture(self, name: str | None, value: Operand) -> None:
        if name:
            self.builder.assign(self.captures.setdefault(name, Var()), value)

    def match(self, pattern: ast.pattern, subject: Operand) -> None:
        with self.builder.at(pattern):
            self._match(pattern, subject)

    def _match(self, pattern: ast.pattern, subject: Operand) -> None:
        builder = self.builder
        match pattern:
            case ast.MatchValue(value):
                self._require(builder.compute("test", (subject, expressions.evaluate(builder, value)), "eq"))
            case ast.MatchSingleton(constant):
                self._require(builder.compute("is", (subject, Literal(constant))))
            case ast.MatchAs(inner, name):
                if inner:
                    self.match(inner, subject)
                self._capture(name, subject)
            case ast.MatchOr(alternatives):
                matched = builder.new_block()
                for alternative in alternatives:
                    attempt = _Matcher(builder, builder.new_block(), self.captures)
                    attempt.match(alternative, subject)
                    builder.jump(matched)
                    builder.block = attempt.otherwise
                builder.jump(self.otherwise)
                builder.block = matched
            case ast.MatchSequence(parts):
                self._sequence(parts, subject)
            case ast.MatchMapping():
                self._mapping(pattern, subject)
            case ast.MatchClass():
                self._instance(pattern, subject)

    def _sequence(self, parts: list[ast.pattern], subject: Operand) -> None:
        builder = self.builder
        star = next((index for index, part in enumerate(parts) if isinstance(part, ast.MatchStar)), len(parts))
        has_star = star < len(parts)
        self._require(builder.call("_native.is_sequence", subject))
        lengths = builder.call("builtins.len", subject), Literal(len(parts) - has_star)
        self._require(builder.compute("test", lengths, "ge" if has_star else "eq"))
        for index, part in enumerate(parts):
            if not isinstance(part, ast.MatchStar):
                position = Literal(index if index < star else index - len(parts))
                self.match(part, builder.compute("get_item", (subject, position)))
            elif part.name:
                bounds = Literal(star), Literal(star + 1 - len(parts) or None), Literal(None)
                self._capture(part.name, builder.call("_native.get_slice", builder.call("list", subject), *bounds))

    def _mapping(self, pattern: ast.MatchMapping, subject: Operand) -> None:
        builder = self.builder
        self._require(builder.call("_native.is_mapping", subject))
        keys = [expressions.evaluate(builder, key) for key in pattern.keys]
        for key, part in zip(keys, pattern.patterns, strict=True):
            self._require(builder.compute("contains", (subject, key)))
            self.match(part, builder.compute("get_item", (subject, key)))
        if pattern.rest:
            rest = builder.call("dict", subject)
            for key in keys:
                builder.call("_native.delete_item", rest, key)
            self._capture(pattern.rest, rest)

    def _instance(self, pattern: ast.MatchClass, subject: Operand) -> None:
        builder = self.builder
        cls = expressions.evaluate(builder, pattern.cls)
        self._require(builder.call("builtins.isinstance", subject, cls))
        if pattern.patterns:
            values = builder.call("_native.matched_positions", subject, cls, Literal(len(pattern.patterns)))
            self._require(values)
            for index, part in enumerate(pattern.patterns):
                self.match(part, builder.compute("get_item", (values, Literal(index))))
        for name, part in zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True):
            self.match(part, self._attribute(subject, name))

    def _attribute(self, subject: Operand, name: str) -> Operand:
        """The case fails if the subject lacks the attribute."""
        builder = self.builder
        handler = builder.new_block()
        builder.continue_under(handler)
        value = builder.compute("get_attribute", (subject,), name)
        builder.continue_under(handler.handler)
        found, builder.block = builder.block, handler
        builder.call_in_passing("_native.forget_attribute_error")
        builder.jump(self.otherwise)
        builder.block = found
        return value
