"""Refuses, by name, the syntax and the attributes that pinfold does not offer."""

import abc
import array
import ast
import collections
import re
from collections.abc import Iterable
from typing import Any

from pinfold.syntax.environment import Environment
from pinfold.syntax.flow import UnitFlow
from pinfold.syntax.scopes import ScopeKind, Scopes
from pinfold.syntax.source import Source
from pinfold.values.classes import UNSUPPORTED_HOOKS

_ASYNC = "async code", "use ordinary functions and generators"
_UNSUPPORTED_NODES = {
    "AsyncFunctionDef": _ASYNC,
    "AsyncFor": _ASYNC,
    "AsyncWith": _ASYNC,
    "Await": _ASYNC,
}
_ORDINARY_FORMS: dict[type[ast.AST], type[ast.AST]] = {
    ast.AsyncFunctionDef: ast.FunctionDef,
    ast.AsyncFor: ast.For,
    ast.AsyncWith: ast.With,
    ast.Await: ast.UnaryOp,
    ast.TryStar: ast.Try,
    ast.TemplateStr: ast.JoinedStr,
    ast.Interpolation: ast.FormattedValue,
}
_ALTERNATIVES = {
    "__del__": "do the clean-up in a `with` or `finally`",
    **dict.fromkeys(("__instancecheck__", "__subclasshook__"), "test for the attributes that you need"),
    "__mro_entries__": "name ordinary classes as bases",
    "__buffer__": "define __bytes__",
}
_INTERNALS = re.compile(
    r"__(dict|code|globals|closure|builtins)__"
    r"|__(dataclass_params|orig_class|parameters)__"
    r"|(gi|tb)_(frame|code|next|lasti|running|yieldfrom|suspended|state)|f_(back|locals|globals)"
)

# An attribute that one of these has in CPython must either work, or be refused before anything runs.
_HOST_TYPES = (
    int,
    float,
    complex,
    str,
    bytes,
    bytearray,
    array.array,
    list,
    tuple,
    dict,
    set,
    range,
    slice,
    type,
    property,
    BaseException,
)
_HOST_LIBRARY_TYPES = {
    "abc": (abc.ABCMeta,),
    "collections": (collections.deque,),
    "_collections_counter": (collections.Counter,),
    "_collections_ordered": (collections.OrderedDict,),
    "re": (re.Pattern, re.Match),
}


def check_syntax(tree: ast.Module, source: Source) -> None:
    for node in ast.walk(tree):
        kind = type(node).__name__
        if kind in _UNSUPPORTED_NODES:
            feature, hint = _UNSUPPORTED_NODES[kind]
            source.refuse(node, "unsupported", f"{feature} is not supported", hint)
            _make_ordinary(node)
        elif isinstance(node, ast.comprehension) and node.is_async:
            source.refuse(node.iter, "unsupported", f"{_ASYNC[0]} is not supported", _ASYNC[1])
        elif isinstance(node, ast.Attribute) and _is_internal(node):
            message = f"the attribute {node.attr} is not offered to scripts"
            source.refuse(node, "not-offered", message, "keep what you need in attributes or a dict of your own")
        elif isinstance(node, ast.ClassDef):
            _check_class(node, source)


def _is_internal(node: ast.Attribute) -> bool:
    is_read_only = node.attr in ("__defaults__", "__kwdefaults__")
    return not isinstance(node.ctx, ast.Load) if is_read_only else bool(_INTERNALS.fullmatch(node.attr))


def _make_ordinary(node: Any) -> None:
    """Turn refused syntax into its nearest ordinary form, so that the later stages can report their problems too."""
    if isinstance(node, ast.Await):
        vars(node).update(op=ast.Not(), operand=node.value)
    for part in node.values if isinstance(node, ast.TemplateStr) else ():
        if isinstance(part, ast.Interpolation):
            _make_ordinary(part)
    node.__class__ = _ORDINARY_FORMS[type(node)]


def _check_class(node: ast.ClassDef, source: Source) -> None:
    for keyword in node.keywords:
        if keyword.arg in ("metaclass", None):
            feature = "a metaclass" if keyword.arg else "** in a class statement"
            source.refuse(keyword, "not-offered", f"{feature} is not offered to scripts", "use a class decorator")
    for base in node.bases:
        if isinstance(base, ast.Starred) or (isinstance(base, ast.Name) and base.id == "type"):
            source.refuse(base, "not-offered", "this base is not offered to scripts", "name ordinary classes")
    node.bases = [base.value if isinstance(base, ast.Starred) else base for base in node.bases]


def check_class_attributes(scopes: Scopes, source: Source) -> None:
    """Refuse hooks that would never be called, and the attributes through which the library instructs the runtime."""
    for scope in scopes.of.values():
        for name in scope.variables.keys() & UNSUPPORTED_HOOKS if scope.kind is ScopeKind.CLASS else ():
            node = scope.variables[name].bindings[0]
            source.refuse(
                node, "not-offered", f"{name} is not offered to scripts", _ALTERNATIVES.get(name, "choose another name")
            )


def defined_attributes(tree: ast.Module) -> frozenset[str]:
    """Every name that the module might give an object as an attribute."""
    found = set()
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr=name, ctx=ast.Store()) | ast.FunctionDef(name) | ast.Name(name, ast.Store()):
                found.add(name)
            case ast.keyword(str(name)) | ast.ClassDef(name):
                found.add(name)
            case ast.Constant(str(text)) if len(text) < 200:
                found.update(re.findall(r"\w+", text))
    return frozenset(found)


def check_attributes(tree: ast.Module, source: Source, environment: Environment, unit: UnitFlow) -> None:
    """Refuse a method that CPython's own types have and ours lack, rather than blame the script at run time."""
    offered = {name.rpartition(".")[2] for name in environment.runtime.builtins}
    offered.add("from_number")
    offered.update(("args", "__cause__", "__context__", "__suppress_context__"))
    suspects = [node for node in _attribute_reads(tree, environment) if node.attr not in offered]
    # Without its module, a name such as `total` can only be a field of a record from the host.
    types = (*_HOST_TYPES, *(cls for module in unit.imports for cls in _HOST_LIBRARY_TYPES.get(module, ())))
    suspects = [node for node in suspects if any(hasattr(cls, node.attr) for cls in types)]
    if suspects:
        defined = defined_attributes(tree).union(
            ("__module__", "__doc__"), *(found.attributes for found in unit.imports.values())
        )
        for node in suspects:
            if node.attr not in defined:
                source.refuse(
                    node,
                    "unsupported",
                    f"the attribute '{node.attr}' is not supported",
                    "rewrite this without it",
                )


def _attribute_reads(tree: ast.Module, environment: Environment) -> Iterable[ast.Attribute]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
            if not (isinstance(node.value, ast.Name) and environment.has_module(node.value.id)):
                yield node
