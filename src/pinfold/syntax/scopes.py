"""Which variable each name means.

Class bodies and comprehensions have scopes but no frames: their variables live in the enclosing
function. So does a generator expression that is consumed where it is made.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from pinfold.syntax.environment import Environment

ITERATOR_PARAMETER = ".0"
CLASS_CELL = "__class__"

# Builtins that use up a generator expression at once, and the keywords that leave that true.
_CONSUMERS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("sum", "any", "all", "min", "max", "list", "set", "tuple"), ()),
    "sorted": ("key", "reverse"),
}

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_COMPREHENSION_NAMES = {
    ast.ListComp: "<listcomp>",
    ast.SetComp: "<setcomp>",
    ast.DictComp: "<dictcomp>",
    ast.GeneratorExp: "<genexpr>",
}


class ScopeKind(Enum):
    MODULE = auto()
    FUNCTION = auto()
    CLASS = auto()
    COMPREHENSION = auto()


@dataclass(eq=False)
class Variable:
    name: str
    scope: Scope
    bindings: list[ast.AST] = field(default_factory=list)
    modules: set[str] = field(default_factory=set)  # the one that it always means, if there is one
    is_read: bool = False
    is_captured: bool = False  # a function other than its own uses it
    is_bound_in_loop: bool = False
    changes_mid_expression: bool = False
    is_rebound: bool = False  # other than by its `bindings`: through `nonlocal`, or a reference
    lives_in_frame: bool = False  # closures and references reach it there; see `residence.py`


@dataclass(eq=False)
class Scope:
    kind: ScopeKind
    name: str
    parent: Scope | None
    variables: dict[str, Variable] = field(default_factory=dict)
    declared: dict[str, type[ast.AST]] = field(default_factory=dict)  # `global` and `nonlocal` names
    captures: dict[Variable, None] = field(default_factory=dict)
    type_parameters: set[str] = field(default_factory=set)
    doc: str | None = None
    is_generator: bool = False
    class_cell: Variable | None = None
    assigned: dict[Variable, bool] = field(default_factory=dict)  # so far in a class body, and whether surely

    @property
    def frame(self) -> Scope:
        """The function, or the module, that this scope's code runs in."""
        return self.parent.frame if self.parent and self.kind is not ScopeKind.FUNCTION else self

    @property
    def module(self) -> Scope:
        return self.parent.module if self.parent else self

    @property
    def qualified_name(self) -> str:
        parent = self.parent
        while parent and parent.kind is ScopeKind.COMPREHENSION:
            parent = parent.parent
        if parent is None or parent.kind is ScopeKind.MODULE:
            return self.name
        return f"{parent.qualified_name}{'.<locals>' * (parent.kind is ScopeKind.FUNCTION)}.{self.name}"

    def is_type_parameter(self, name: str) -> bool:
        if name in self.variables or name in self.declared:
            return False
        return name in self.type_parameters or (self.parent is not None and self.parent.is_type_parameter(name))

    def resolve(self, name: str) -> Variable | None:
        scope: Scope | None = self
        while scope:
            if scope.declared.get(name) is ast.Global:
                return self.module.variables.get(name)
            if scope.kind is not ScopeKind.CLASS or scope is self:
                if name in scope.variables:
                    return scope.variables[name]
            elif name == CLASS_CELL:
                scope.class_cell = scope.class_cell or Variable(name, scope)
                return scope.class_cell
            scope = scope.parent
        return None


class Scopes(ast.NodeVisitor):
    """Finds a module's scopes. It also mangles private names, in place."""

    def __init__(self, tree: ast.Module, environment: Environment) -> None:
        self.environment = environment
        self.tree = tree
        self.scope = self.module = Scope(ScopeKind.MODULE, "<module>", None)
        self.module.doc = _docstring(tree)
        self.of: dict[ast.AST, Scope] = {}
        self.fused: dict[ast.AST, ast.Call] = {}  # generator expressions, each with the call that uses it up
        self.names: dict[ast.Name, Scope] = {}
        self.callees: set[ast.expr] = set()
        self.bare_calls: dict[ast.Call, Scope] = {}  # those without arguments
        self.references: set[ast.Call] = set()  # the calls of `ref`
        self._nonlocal_stores: list[tuple[Scope, str]] = []
        self._uses: list[tuple[Scope, str, bool]] = []
        self._class_name = ""
        self._loops = 0
        self._bound_anywhere = {name for node in ast.walk(tree) for name in names_bound_by(node, self.environment)}
        self._visit_all(tree.body)
        for variable in filter(None, (scope.resolve(name) for scope, name in self._nonlocal_stores)):
            variable.is_rebound = True
        for variable in (each for scope in (self.module, *self.of.values()) for each in scope.variables.values()):
            if variable.modules and not _names_one_module(variable):
                variable.modules.clear()
        for scope, name, is_read in self._uses:
            self._link(scope, scope.resolve(name), is_read)
            if scope.kind is ScopeKind.CLASS:
                self._link(scope, self.module.variables.get(name), is_read)

    def _link(self, scope: Scope, variable: Variable | None, is_read: bool) -> None:
        if variable is None:
            return
        variable.is_read |= is_read
        frame = scope.frame
        while frame is not variable.scope.frame and frame.parent:
            variable.is_captured = True
            if variable.scope is not self.module and not variable.modules:
                frame.captures[variable] = None
            frame = frame.parent.frame

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node:
                self.visit(node)

    def _visit_body(self, node: ast.AST, body: Iterable[ast.AST]) -> None:
        """A function's or a class's own variables are fresh each time, whatever loops are around it."""
        self.scope.type_parameters = {parameter.name for parameter in getattr(node, "type_params", ())}
        self.scope.doc = _docstring(node) if isinstance(node, ast.FunctionDef | ast.ClassDef) else None
        outer, self._loops = self._loops, 0
        self._visit_all(body)
        self._loops = outer

    def _mangle(self, name: str) -> str:
        return mangled(name, self._class_name)

    def _bind(self, name: str, node: ast.AST, scope: Scope | None = None) -> Variable | None:
        scope = scope or self.scope
        self._uses.append((scope, name, False))
        if scope.declared.get(name) is ast.Nonlocal:
            self._nonlocal_stores.append((scope, name))
            return None
        owner = self.module if name in scope.declared else scope
        variable = owner.variables.setdefault(name, Variable(name, owner))
        variable.bindings.append(node)
        variable.is_bound_in_loop |= self._loops > 0
        return variable

    def _enter(self, node: ast.AST, kind: ScopeKind, name: str) -> None:
        self.scope = self.of[node] = Scope(kind, name, self.scope)

    def _leave(self) -> None:
        assert self.scope.parent
        self.scope = self.scope.parent

    def visit_Name(self, node: ast.Name) -> None:
        node.id = self._mangle(node.id)
        self.names[node] = self.scope
        if not isinstance(node.ctx, ast.Load):
            self._bind(node.id, node)
        if not isinstance(node.ctx, ast.Store):
            self._uses.append((self.scope, node.id, True))
        if node.id == "super":
            self._uses.append((self.scope, CLASS_CELL, True))

    def visit_Constant(self, node: ast.Constant) -> None:
        pass

    def visit_Attribute(self, node: ast.Attribute) -> None:
        node.attr = self._mangle(node.attr)
        self.visit(node.value)

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        if self.scope is not self.module:
            self.scope.declared.update(dict.fromkeys(map(self._mangle, node.names), type(node)))
        if isinstance(node, ast.Nonlocal):  # As in CPython, it is one of the frame's variables even if it is not used.
            self._uses += ((self.scope, self._mangle(name), False) for name in node.names)

    visit_Nonlocal = visit_Global

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.generic_visit(node)
        if isinstance(node.target, ast.Name):
            self._uses.append((self.scope, node.target.id, True))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value or self.scope.kind is ScopeKind.FUNCTION:
            self._visit_all((node.target, node.value))

    def visit_NamedExpr(self, node: ast.NamedExpr) -> None:
        self.visit(node.value)
        scope = self.scope
        while scope.parent and scope.name in _COMPREHENSION_NAMES.values():
            scope = scope.parent
        node.target.id = self._mangle(node.target.id)
        if variable := self._bind(node.target.id, node, scope):
            variable.changes_mid_expression = True
        self._uses.append((self.scope, node.target.id, False))

    def visit_If(self, node: ast.If) -> None:
        for arm in elif_ladder(node):
            self._visit_all((arm.test, *arm.body))
        self._visit_all(arm.orelse)

    def visit_For(self, node: ast.For | ast.While) -> None:
        self._loops += 1
        self.generic_visit(node)
        self._loops -= 1

    visit_While = visit_For

    def visit_Yield(self, node: ast.Yield | ast.YieldFrom) -> None:
        self.scope.frame.is_generator = True
        self.generic_visit(node)

    visit_YieldFrom = visit_Yield

    def visit_Import(self, node: ast.Import) -> None:
        self._mangle_aliases(node)
        for alias, name in zip(node.names, names_bound_by(node, self.environment), strict=True):
            if variable := self._bind(name, node):
                variable.modules.add(alias.name if alias.asname else name)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        self._mangle_aliases(node)
        self._visit_binder(node)

    def _mangle_aliases(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            alias.asname = alias.asname and self._mangle(alias.asname)

    def _visit_binder(self, node: ast.AST) -> None:
        for name in names_bound_by(node, self.environment):
            self._bind(name, node)
        self.generic_visit(node)

    def visit_ExceptHandler(self, node: ast.ExceptHandler | ast.MatchAs | ast.MatchStar) -> None:
        node.name = node.name and self._mangle(node.name)
        self._visit_binder(node)

    visit_MatchAs = visit_MatchStar = visit_ExceptHandler

    def visit_MatchMapping(self, node: ast.MatchMapping) -> None:
        node.rest = node.rest and self._mangle(node.rest)
        self._visit_binder(node)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.Lambda) -> None:
        name = "<lambda>"
        if isinstance(node, ast.FunctionDef):
            name, node.name = node.name, self._mangle(node.name)
            self._visit_all(node.decorator_list)
            self._bind(node.name, node)
        self._visit_all((*node.args.defaults, *node.args.kw_defaults))
        self._enter(node, ScopeKind.FUNCTION, name)
        for parameter in bound_order(node.args):
            parameter.arg = self._mangle(parameter.arg)
            self._bind(parameter.arg, parameter)
        self._visit_body(node, node.body if isinstance(node.body, list) else [node.body])
        self._leave()

    visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._visit_all((*node.decorator_list, *node.bases, *node.keywords))
        name, node.name = node.name, self._mangle(node.name)
        self._bind(node.name, node)
        self._enter(node, ScopeKind.CLASS, name)
        outer, self._class_name = self._class_name, name
        self._visit_body(node, node.body)
        self._class_name = outer
        self._leave()

    def visit_Call(self, node: ast.Call) -> None:
        self.callees.add(node.func)
        match node:
            case ast.Call(_, [], []):
                self.bare_calls[node] = self.scope
            case ast.Call(ast.Name(name), [ast.GeneratorExp() as items, *others], keywords) if name in _CONSUMERS:
                simple = not others or (name == "sum" and [type(other) for other in others] == [ast.Constant])
                allowed = all(word.arg in _CONSUMERS[name] and _is_inert(word.value) for word in keywords)
                if simple and allowed and name not in self._bound_anywhere:
                    self.fused[items] = node
            case ast.Call(ast.Attribute(ast.Constant(str()), "join"), [ast.GeneratorExp() as items], []):
                self.fused[items] = node
        self.generic_visit(node)

    def visit_GeneratorExp(self, node: Comprehension) -> None:
        first, *others = node.generators
        self.visit(first.iter)
        is_function = isinstance(node, ast.GeneratorExp) and node not in self.fused
        self._enter(
            node,
            ScopeKind.FUNCTION if is_function else ScopeKind.COMPREHENSION,
            _COMPREHENSION_NAMES[type(node)],
        )
        if is_function:
            self.scope.is_generator = True
            self._bind(ITERATOR_PARAMETER, node)
        results = (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,)
        self._loops += 1
        self._visit_all((first.target, *first.ifs, *others, *results))
        self._loops -= 1
        self._leave()

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp


def _names_one_module(variable: Variable) -> bool:
    """Otherwise it is an ordinary variable, which an import gives a module as its value."""
    is_only_imported = all(isinstance(node, ast.Import) for node in variable.bindings)
    return is_only_imported and len(variable.modules) == 1 and not variable.is_rebound


def mangled(name: str, class_name: str) -> str:
    is_private = name.startswith("__") and not name.endswith("__") and "." not in name and class_name.strip("_")
    return f"_{class_name.lstrip('_')}{name}" if is_private else name


def names_bound_by(node: ast.AST, environment: Environment) -> list[str]:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
            return [name]
        case ast.MatchMapping(rest=str(name)):
            return [name]
        case ast.ImportFrom(module, [ast.alias("*")]):
            return environment.public_names(module or "")
        case ast.Import(names) | ast.ImportFrom(names=names):
            return [alias.asname or alias.name.partition(".")[0] for alias in names]
    return []


def _docstring(node: ast.Module | ast.FunctionDef | ast.ClassDef) -> str | None:
    """The margin is removed, though blank lines are kept."""
    doc = ast.get_docstring(node, clean=False)
    if doc is None:
        return doc
    first, *others = doc.expandtabs().split("\n")
    indents = [len(line) - len(line.lstrip(" ")) for line in others]
    margin = min((indent for indent, line in zip(indents, others, strict=True) if line.strip(" ")), default=0)
    return "\n".join([first.lstrip(" "), *(line[margin:] for line in others)])


def _is_inert(node: ast.expr) -> bool:
    """Whether an argument is the same, and as harmless, if it is evaluated later."""
    return isinstance(node, ast.Constant) or (isinstance(node, ast.Lambda) and not node.args.defaults)


def bound_order(arguments: ast.arguments) -> list[ast.arg]:
    starred = [parameter for parameter in (arguments.vararg, arguments.kwarg) if parameter]
    return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, *starred]


def elif_ladder(node: ast.If) -> list[ast.If]:
    arms = [node]
    while len(arms[-1].orelse) == 1 and isinstance(following := arms[-1].orelse[0], ast.If):
        arms.append(following)
    return arms
