"""`ref(...)`, and the check that a reference to a local never leaves its frame.

Such a reference may be held in a local, used through `.value`, and passed to a `Ref[T]` parameter of a
directly named function that is no generator. That parameter obeys the same rule.
"""

import ast
from itertools import islice
from typing import NamedTuple

from pinfold.syntax import expressions, names, namespaces
from pinfold.syntax.builder import FlowBuilder
from pinfold.syntax.flow import Literal, Operand
from pinfold.syntax.residence import sole_definition
from pinfold.syntax.scopes import Scope, ScopeKind, Scopes, Variable, bound_order
from pinfold.syntax.source import Source

_ESCAPES: dict[type[ast.AST], str] = {
    ast.Return: "returned",
    ast.Lambda: "returned",
    ast.Yield: "yielded",
    ast.AugAssign: "an operand",
    ast.Call: "passed to something other than a Ref parameter of a directly named function",
}


class _Origin(NamedTuple):
    """What a reference refers to, in words, and where it was made."""

    description: str
    function: str
    line: int


def _is_from_pinfold(scope: Scope, node: ast.expr, member: str) -> bool:
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        variable = scope.resolve(node.value.id)
        return node.attr == member and variable is not None and "pinfold" in variable.modules
    variable = scope.resolve(node.id) if isinstance(node, ast.Name) else None
    return variable is not None and any(
        isinstance(binding, ast.ImportFrom)
        and binding.module == "pinfold"
        and any((alias.asname or member) == variable.name for alias in binding.names if alias.name in (member, "*"))
        for binding in variable.bindings
    )


def _is_ref_annotation(scope: Scope, node: ast.expr | None) -> bool:
    match node:
        case ast.Subscript(generic):
            return _is_ref_annotation(scope, generic)
        case ast.BinOp(left, ast.BitOr(), right):
            return _is_ref_annotation(scope, left) or _is_ref_annotation(scope, right)
        case ast.Constant(str(text)):
            return _is_from_pinfold(scope, ast.Name(text.partition("[")[0].strip()), "Ref")
    return node is not None and _is_from_pinfold(scope, node, "Ref")


def find_references(tree: ast.Module, scopes: Scopes, source: Source) -> None:
    """Note the calls of `ref` and the variables that they refer to, and refuse any reference that escapes."""
    if any(_imports_pinfold(node) for node in ast.walk(tree)):
        _Check(tree, scopes, source).run()


def _imports_pinfold(node: ast.AST) -> bool:
    return "pinfold" in (
        [alias.name for alias in node.names] if isinstance(node, ast.Import) else [getattr(node, "module", "")]
    )


def _receivers_of_super(scopes: Scopes) -> dict[Variable, ast.Call]:
    """`super()` reads its function's first parameter, which is that scope's first variable."""
    return {
        variable: call
        for call, scope in scopes.bare_calls.items()
        if isinstance(call.func, ast.Name) and call.func.id == "super"
        for variable in islice(scope.frame.variables.values(), 1)
    }


class _Check:
    def __init__(self, tree: ast.Module, scopes: Scopes, source: Source) -> None:
        self.scopes = scopes
        self.source = source
        self.parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self.reads: dict[Variable | None, list[ast.Name]] = {}
        self.unnamed_reads = namespaces.handed_out(scopes) | _receivers_of_super(scopes)
        self.has_module_dict = namespaces.asks_for_globals(scopes)
        self.holders: dict[Variable, _Origin] = {}  # the variables that may hold a reference to a local
        self.pending: list[tuple[ast.expr, Scope, _Origin]] = []  # the expressions that may give one

    def run(self) -> None:
        for name, scope in self.scopes.names.items():
            if isinstance(name.ctx, ast.Load):
                self._note_use_of_ref(name, scope)
            if isinstance(name.ctx, ast.Load) or isinstance(self.parents[name], ast.AugAssign):
                self.reads.setdefault(scope.resolve(name.id), []).append(name)
        for node, scope in self.scopes.of.items():
            if isinstance(node, ast.FunctionDef):
                for param in self._ref_parameters(node):
                    self._hold(scope.variables[param], _Origin(f"the Ref parameter '{param}'", scope.name, node.lineno))
        while self.pending:
            self._follow(*self.pending.pop())

    def _note_use_of_ref(self, name: ast.Name, scope: Scope) -> None:
        parent = self.parents[name]
        use = parent if isinstance(parent, ast.Attribute) and _is_from_pinfold(scope, parent, "ref") else name
        if not _is_from_pinfold(scope, use, "ref"):
            return
        match call := self.parents[use]:
            case ast.Call(func, [ast.Name() | ast.Attribute() | ast.Subscript() as target], []) if func is use:
                self.scopes.references.add(call)
                if isinstance(target, ast.Name):
                    self._note_variable(call, scope, target)
            case _:
                hint = "write ref(name), ref(owner.name) or ref(items[index])"
                self.source.refuse(use, "bad-reference", "ref needs one variable, field or element", hint)

    def _note_variable(self, call: ast.Call, scope: Scope, target: ast.Name) -> None:
        variable = scope.resolve(target.id)
        if variable is None or variable.modules or variable.scope.kind is ScopeKind.CLASS:
            self.scopes.references.discard(call)
            hint = "refer to a local, or to a global that the script assigns"
            self.source.refuse(target, "bad-reference", f"ref cannot refer to '{target.id}'", hint)
            return
        variable.is_rebound = True
        if variable.scope.kind is not ScopeKind.MODULE:
            variable.lives_in_frame = True
            origin = _Origin(f"a reference to the local '{target.id}'", variable.scope.frame.name, call.lineno)
            self.pending.append((call, scope, origin))

    def _ref_parameters(self, function: ast.FunctionDef) -> list[str]:
        scope = self.scopes.of[function]
        assert scope.parent
        named = [arg for arg in bound_order(function.args) if arg not in (function.args.vararg, function.args.kwarg)]
        return (
            [] if scope.is_generator else [arg.arg for arg in named if _is_ref_annotation(scope.parent, arg.annotation)]
        )

    def _hold(self, variable: Variable, origin: _Origin) -> None:
        if variable in self.holders:
            return
        self.holders[variable] = origin
        captures = []
        for name in self.reads.get(variable, ()):
            scope = self.scopes.names[name]
            if scope.frame is variable.scope.frame:
                self.pending.append((name, scope, origin))
            else:
                captures.append(name)
        for node in captures or variable.bindings[:1] if variable.is_captured else ():
            self._refuse(node, origin, "captured")
        if call := self.unnamed_reads.get(variable):
            self._refuse(call, origin, f"read by {ast.unparse(call)}")

    def _follow(self, node: ast.expr, scope: Scope, origin: _Origin) -> None:
        match parent := self.parents[node]:
            case ast.Attribute(attr="value") | ast.Expr() | ast.Compare(ops=[ast.Is() | ast.IsNot()]):
                if not (isinstance(parent, ast.Expr) and scope.frame.kind is ScopeKind.MODULE):
                    return
            case ast.IfExp():
                self.pending.append((parent, scope, origin))
                return
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                holder = scope.resolve(name)
                if holder and holder.scope is scope and scope.kind is ScopeKind.FUNCTION:
                    self._hold(holder, origin)
                    return
            case ast.Call() | ast.keyword():
                if self._is_ref_argument(node, scope):
                    return
                parent = self.parents[parent] if isinstance(parent, ast.keyword) else parent
        self._refuse(node, origin, _ESCAPES.get(type(parent), "stored"))

    def _is_ref_argument(self, node: ast.expr, scope: Scope) -> bool:
        parent = self.parents[node]
        call = self.parents[parent] if isinstance(parent, ast.keyword) else parent
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and scope.kind is not ScopeKind.CLASS):
            return False
        function = self._sure_callee(call.func.id, scope)
        if function is None or node is call.func:
            return False
        if isinstance(parent, ast.keyword):
            by_name = [arg.arg for arg in (*function.args.args, *function.args.kwonlyargs)]
            return parent.arg in by_name and parent.arg in self._ref_parameters(function)
        position, positional = call.args.index(node), [*function.args.posonlyargs, *function.args.args]
        is_plain = not any(isinstance(arg, ast.Starred) for arg in call.args) and all(
            word.arg for word in call.keywords
        )
        return is_plain and position < len(positional) and positional[position].arg in self._ref_parameters(function)

    def _sure_callee(self, name: str, scope: Scope) -> ast.FunctionDef | None:
        """A global can be replaced through `globals()`. One with a builtin's name is that builtin until it is bound."""
        variable = None if scope.is_type_parameter(name) else scope.resolve(name)
        is_global = variable is not None and variable.scope is self.scopes.module
        if is_global and (self.has_module_dict or self.scopes.environment.builtin(name)):
            return None
        return sole_definition(variable)

    def _refuse(self, node: ast.AST, origin: _Origin, how: str) -> None:
        what, function, line = origin
        message = f"{what} cannot leave '{function}': it comes from line {line}, and is {how} here"
        hint = "use its .value instead, or refer to a field, an element or a global, which outlive the call"
        self.source.refuse(node, "escaping-reference", message, hint)


def reference(builder: FlowBuilder, target: ast.expr) -> Operand:
    """Make a reference to what `ref` was applied to."""
    if isinstance(target, ast.Attribute):
        return builder.call(
            "_native.field_reference", expressions.evaluate(builder, target.value), Literal(target.attr)
        )
    if isinstance(target, ast.Subscript):
        owner = expressions.evaluate(builder, target.value)
        return builder.call("_native.element_reference", owner, expressions.evaluate(builder, target.slice))
    assert isinstance(target, ast.Name)
    variable = builder.scope.resolve(target.id)
    assert variable
    if names.is_in_module_dict(builder, variable):
        message = "a script that calls globals() cannot take a reference to a global"
        builder.source.refuse(target, "unsupported", message, "keep the value in an attribute")
    if place := names.global_of(builder, variable):
        return builder.compute("refer_to_global", (), place)
    holder = builder.vars[variable]
    return holder if holder.storage else builder.call("_native.cell_reference", holder, Literal(variable.name))
