"""The bases and decorators that a class statement loses: `ABC`, `Generic`, `NamedTuple` and their kin."""

import ast
from collections import Counter
from copy import deepcopy
from keyword import iskeyword

from pinfold.syntax.folding import constant_value
from pinfold.syntax.rewriting import templates
from pinfold.syntax.rewriting.dataclasses import rewrite_dataclass
from pinfold.syntax.rewriting.meanings import KnownClass, Meanings
from pinfold.syntax.source import Source

_MOST_INHERITED = 500  # Each subclass copies what it inherits, so this keeps the time linear.

_ONLY_IN_ANNOTATIONS = ("typing.ClassVar", "dataclasses.InitVar", "dataclasses.KW_ONLY")
_GENERIC = "__is_generic__ = True"
_ABSTRACT = "__checks_abstract__ = True"

# The bases that only mark a class, and the attributes that replace them.
_MARKERS = {"abc.ABC": _ABSTRACT, "typing.Generic": _GENERIC, "typing.Protocol": f"{_ABSTRACT}; {_GENERIC}"}


def rewrite_class(node: ast.ClassDef, meanings: Meanings, source: Source) -> KnownClass | None:
    if source.reads_annotations:
        _add_annotate(node, meanings, source)
    _replace_markers(node, meanings)
    _list_abstract_methods(node, meanings)
    if [meanings.of(base) for base in node.bases] == ["typing.NamedTuple"]:
        _rewrite_named_tuple(node, source)
    inherited = _inheritance(node, meanings)
    known = inherited or KnownClass()
    if node.decorator_list:
        mark = node.decorator_list[-1]
        if meanings.of(mark.func if isinstance(mark, ast.Call) else mark) == "dataclasses.dataclass":
            if inherited is None:
                hint = "name classes that are each defined once, by a class statement in this script"
                source.refuse(node, "unsupported", "this dataclass's bases are not known before it runs", hint)
            rewrite_dataclass(node, node.decorator_list.pop(), known, _own_attributes(node), meanings, source)
    known.attributes.update(_own_attributes(node))
    if not node.decorator_list and not source.names_match_args:
        known.match_args = _match_args(node)
    # Any other decorator is taken to give back the class, or one with the same fields.
    return inherited


def _add_annotate(node: ast.ClassDef, meanings: Meanings, source: Source) -> None:
    """`__annotate__` evaluates the annotations when they are asked for. It is None if they cannot be evaluated."""
    hints = {
        member.target.id: deepcopy(member.annotation)
        for member in node.body
        if isinstance(member, ast.AnnAssign) and isinstance(member.target, ast.Name)
    }
    if source.postpones_annotations:
        hints = {name: templates.expression(node, repr(ast.unparse(hint))) for name, hint in hints.items()}
    own = _own_attributes(node)
    for part in (part for hint in hints.values() for part in ast.walk(hint) if isinstance(part, ast.expr)):
        if meanings.of(part) in _ONLY_IN_ANNOTATIONS or isinstance(part, ast.Name) and part.id in own:
            node.body += templates.statements(node, "__annotate__ = None")
            return
    table = ast.Dict([templates.expression(node, repr(name)) for name in hints], list(hints.values()))
    text = "__annotate__ = builtins.staticmethod(lambda format=1: TABLE)"
    node.body += templates.statements(node, text, TABLE=ast.copy_location(table, node))


def _replace_markers(node: ast.ClassDef, meanings: Meanings) -> None:
    for base in list(node.bases):
        if (meaning := meanings.of(base)) in _MARKERS:
            node.bases.remove(base)
            if meaning == "typing.Protocol" and any(map(_is_data_member, node.body)):
                node.body += templates.statements(base, "__protocol_data__ = True")
            node.body += templates.statements(base, _MARKERS[str(meaning)])
    if node.type_params:
        node.bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
        node.body += templates.statements(node, _GENERIC)
    for keyword in list(node.keywords):
        if keyword.arg == "metaclass" and meanings.of(keyword.value) == "abc.ABCMeta":
            node.keywords.remove(keyword)
            node.body += templates.statements(keyword, _ABSTRACT)
        elif keyword.arg in ("total", "closed", "extra_items") and _is_typed_dict(node, meanings):
            node.keywords.remove(keyword)


def _is_data_member(member: ast.stmt) -> bool:
    return isinstance(member, ast.AnnAssign | ast.Assign) or bool(getattr(member, "decorator_list", None))


def _is_typed_dict(node: ast.ClassDef, meanings: Meanings) -> bool:
    bases = map(meanings.of, node.bases)
    return any(base.is_typed_dict if isinstance(base, KnownClass) else base == "typing.TypedDict" for base in bases)


def _list_abstract_methods(node: ast.ClassDef, meanings: Meanings) -> None:
    abstract = []
    for member in node.body:
        if isinstance(member, ast.FunctionDef):
            kept = [mark for mark in member.decorator_list if meanings.of(mark) != "abc.abstractmethod"]
            if kept != member.decorator_list:
                abstract.append(member.name)
            member.decorator_list = kept
    if abstract:
        node.body += templates.statements(node, f"__abstract__ = {tuple(abstract)!r}")


def _inheritance(node: ast.ClassDef, meanings: Meanings) -> KnownClass | None:
    """What the class has from its bases. Those of the library have no fields."""
    known = KnownClass(is_typed_dict=_is_typed_dict(node, meanings))
    for base in reversed([meanings.of(base) for base in node.bases]):
        if base is None or (isinstance(base, KnownClass) and len(base.attributes) + len(base.fields) > _MOST_INHERITED):
            return None
        if isinstance(base, KnownClass):
            known.attributes |= base.attributes
            known.fields |= base.fields
            if base.is_frozen is not None:
                known.is_frozen = base.is_frozen or bool(known.is_frozen)
    return known


def _own_attributes(node: ast.ClassDef) -> Counter[str]:
    """How often the body's own statements bind each name."""
    found = []
    for member in node.body:
        match member:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.AnnAssign(ast.Name(name), _, ast.expr()):
                found.append(name)
            case ast.Assign(targets):
                found += (part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name))
    return Counter(found)


def _match_args(node: ast.ClassDef) -> tuple[str, ...]:
    found: object = ()
    for member in node.body:
        if isinstance(member, ast.Assign):
            if any(isinstance(target, ast.Name) and target.id == "__match_args__" for target in member.targets):
                found = constant_value(member.value)
    return found if isinstance(found, tuple) and all(isinstance(name, str) for name in found) else ()


def named_tuple_statement(node: ast.stmt, meanings: Meanings) -> ast.stmt:
    """`Name = namedtuple("Name", fields)` as a class statement, if the fields are spelt out and valid."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Call(function, [ast.Constant(given), listed], [])) if given == name:
            fields = constant_value(ast.Tuple(listed.elts) if isinstance(listed, ast.List) else listed)
            fields = tuple(fields.replace(",", " ").split()) if isinstance(fields, str) else fields
            if meanings.of(function) == "collections.namedtuple" and isinstance(fields, tuple) and fields:
                if all(map(_is_field_name, fields)) and len(set(fields)) == len(fields):
                    body = "; ".join(f"{field}: 0" for field in fields)
                    base = ast.copy_location(ast.Name("typing.NamedTuple", ast.Load()), node)
                    return templates.statements(node, f"class {name}(_base): {body}", _base=base)[0]
    return node


def _is_field_name(name: object) -> bool:
    return isinstance(name, str) and name.isascii() and name.isidentifier() and name[0] != "_" and not iskeyword(name)


def _rewrite_named_tuple(node: ast.ClassDef, source: Source) -> None:
    """The rest of a named tuple's methods come from its base, which `collections.namedtuple` shares."""
    names: dict[str, None] = {}
    defaults: dict[str, ast.expr] = {}
    for index, member in enumerate(node.body):
        match member:
            case ast.AnnAssign(ast.Name(name), _, value):
                if name.startswith("_") or name in names or (defaults and not value):
                    hint = "name each field once, with no leading underscore, and put those with defaults last"
                    source.refuse(member, "invalid-field", f"a named tuple cannot have the field '{name}' here", hint)
                    continue
                names[name] = None
                if value:
                    defaults[name] = value
                node.body[index] = ast.copy_location(ast.Pass(), member)
            case ast.FunctionDef("__new__" | "__init__" as name):
                hint = "define it in a subclass"
                source.refuse(member, "invalid-field", f"a named tuple cannot define {name}", hint)
    node.bases = [templates.expression(node, "collections._NamedTuple")]
    table = ast.Dict([ast.copy_location(ast.Constant(name), node) for name in defaults], list(defaults.values()))
    endings = {name: f"=_field_defaults[{name!r}]" for name in defaults}
    endings |= {name: f"={ast.unparse(value)}" for name, value in defaults.items() if isinstance(value, ast.Constant)}
    parameters = "".join(f", {name}{endings.get(name, '')}" for name in names)
    text = (
        f"_field_defaults = _table; _fields = __match_args__ = __item_names__ = {tuple(names)!r}; __slots__ = ()\n"
        f"def __new__(_cls{parameters}): return _native.wrap(_cls, {templates.tuple_of(list(names))})"
    )
    if ast.get_docstring(node) is None:
        doc = f"{node.name}({', '.join(names)}{',' * (len(names) == 1)})"
        node.body.insert(0, *templates.statements(node, repr(doc)))
    node.body += templates.statements(node, text, _table=ast.copy_location(table, node))
