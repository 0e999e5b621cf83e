"""The expressions that become calls: imaginary numbers, template strings and some attributes."""

import ast

from pinfold.syntax.rewriting import templates
from pinfold.syntax.source import Source


def rewrite_expressions(tree: ast.Module, source: Source) -> None:
    waiting: list[ast.AST] = [tree]
    while waiting:
        match parent := waiting.pop():
            case ast.Name("_reflection.dict_of" | "vars") | ast.Call(ast.Name("dir")) | ast.Constant("__dict__"):
                source.reads_instance_dicts = not source.is_library
            case ast.Attribute(_, "stdout", ast.Store()):
                source.replaces_stdout = not source.is_library
        for field, child in ast.iter_fields(parent):
            if isinstance(child, list):
                child[:] = map(_rewritten, child)
            elif isinstance(child, ast.expr):
                setattr(parent, field, _rewritten(child))
        waiting += ast.iter_child_nodes(parent)


def _rewritten(node: object) -> object:
    match node:
        case ast.Constant(complex(imag=imag)):
            return templates.expression(node, "_native.imaginary(IMAG)", IMAG=_constant(imag, node))
        case ast.Attribute(owner, "__dict__", ast.Load()):
            return templates.expression(node, "_reflection.dict_of(OWNER)", OWNER=owner)
        case ast.Attribute(owner, "groupindex", ast.Load()):
            return templates.expression(node, "_reflection.group_numbers(OWNER)", OWNER=owner)
        case ast.Attribute(owner, "__origin__", ast.Load()):
            node.value = _with_origin(owner)
        case ast.Call(ast.Name("getattr" | "hasattr"), [owner, ast.Constant("__origin__"), *_]):
            node.args[0] = _with_origin(owner)
        case ast.Assign([ast.Attribute(ast.Name() as owner, "__dict__")], value):
            return templates.statements(node, "builtins.setattr(OWNER, '__dict__', VALUE)", OWNER=owner, VALUE=value)[0]
        case ast.TemplateStr(parts):
            return _from_templatelib("Template", list(parts), node)
        case ast.Interpolation(value, text, conversion, spec):
            details = [_constant(text, node), _constant(chr(conversion) if conversion > 0 else None, node)]
            return _from_templatelib("Interpolation", [value, *details, spec or _constant("", node)], node)
    return node


def _with_origin(hint: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(templates.member("typing._with_origin", hint), [hint]), hint)


def _constant(value: str | float | None, origin: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Constant(value), origin)


def _from_templatelib(name: str, args: list[ast.expr], origin: ast.AST) -> ast.expr:
    maker = templates.member(f"string.templatelib.{name}", origin)
    return ast.copy_location(ast.Call(maker, args), origin)
