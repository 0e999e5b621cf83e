"""The bases and decorators that a class statement loses: `ABC`, `Generic`, `NamedTuple` and their kin."""

import ast
from collections import Counter
from copy import deepcopy
from keyword import iskeyword

from pinfold.syntax.folding import constant_value
from pinfold.syntax.rewriting import templates
from pinfold.syntax.rewriting.dataclasses import has_constant_options, rewrite_dataclass
from pinfold.syntax.rewriting.hints import annotate_class, type_parameters
from pinfold.syntax.rewriting.meanings import KnownClass, Meanings
from pinfold.syntax.source import Source

_MOST_INHERITED = 500  # Each subclass copies what it inherits, so this keeps the time linear.

_FIELD_KINDS = {"typing.ClassVar": "ClassVar", "dataclasses.InitVar": "InitVar", "dataclasses.KW_ONLY": "KW_ONLY"}
_ABSTRACT_DESCRIPTORS = ("abc.abstractproperty", "abc.abstractclassmethod", "abc.abstractstaticmethod")
_GENERIC = "__is_generic__ = True"
_ABSTRACT = "__checks_abstract__ = True"

# The bases that only mark a class, and the attributes that replace them.
_MARKERS = {"abc.ABC": [_ABSTRACT], "typing.Generic": [_GENERIC], "typing.Protocol": [_ABSTRACT, _GENERIC]}


def rewrite_class(node: ast.ClassDef, meanings: Meanings, source: Source) -> KnownClass | None:
    _describe(node, meanings, source)
    _replace_markers(node, meanings, source)
    _list_abstract_methods(node, meanings)
    if any(str(meanings.of(base)).startswith("enum.") for base in node.bases):
        _check_members(node, source)
    if [meanings.of(base) for base in node.bases] in (["typing.NamedTuple"], ["typing.NamedTuple", "typing._Generic"]):
        _rewrite_named_tuple(node, source)
    inherited = _inheritance(node, meanings)
    known = inherited or KnownClass()
    is_dataclass = bool(node.decorator_list) and meanings.of_call(node.decorator_list[-1]) == "dataclasses.dataclass"
    is_plain = inherited and is_dataclass and has_constant_options(node) and not _has_descriptor_field(node, meanings)
    if source.has_dataclass_values or is_dataclass and not is_plain:
        _list_annotations(node, meanings, source)
        return None
    if is_dataclass:
        rewrite_dataclass(node, node.decorator_list.pop(), known, _own_attributes(node), meanings, source)
    known.attributes.update(_own_attributes(node))
    if not node.decorator_list and not source.names_match_args:
        known.match_args = _match_args(node)
    # Any other decorator is taken to give back the class, or one with the same fields.
    return inherited


def _check_members(node: ast.ClassDef, source: Source) -> None:
    assigned = ast.ClassDef(node.name, body=[member for member in node.body if isinstance(member, ast.Assign)])
    for name, count in _own_attributes(assigned).items():
        if count > 1 and not name.startswith("_"):
            source.refuse(node, "invalid-field", f"the enum defines '{name}' twice", "give each member its own name")


def _has_descriptor_field(node: ast.ClassDef, meanings: Meanings) -> bool:
    defaults = (member.value for member in node.body if isinstance(member, ast.AnnAssign))
    made = (meanings.of_call(default) for default in defaults if isinstance(default, ast.Call))
    return any(isinstance(cls, KnownClass) and cls.attributes & {"__get__", "__set__"} for cls in made)


def _describe(node: ast.ClassDef, meanings: Meanings, source: Source) -> None:
    """Add the attributes that tell about the class, if the script might ask for them."""
    if any(meanings.of(base) == "typing.Protocol" for base in node.bases):
        node.body += templates.statements(node, f"__protocol_data__ = {tuple(_annotated(node))!r}")
        if any(meanings.of(base) not in _MARKERS for base in node.bases):
            node.decorator_list.insert(0, templates.member("typing._checkable_as_inherited", node))
    if _is_typed_dict(node, meanings):
        is_total = all(constant_value(word.value) for word in node.keywords if word.arg == "total")
        keys = tuple((name, _is_required(hint, is_total, meanings)) for name, hint in _annotated(node).items())
        node.body += templates.statements(node, f"__total__ = {is_total}; __typed_keys__ = {keys!r}")
    if "__orig_bases__" in source.text and any(isinstance(base, ast.Subscript) for base in node.bases):
        written = [_as_value(base, meanings) for base in deepcopy(node.bases)]
        node.body += templates.statements(
            node, "__orig_bases__ = BASES", BASES=ast.copy_location(ast.Tuple(written), node)
        )
    if source.reads_type_parameters and node.type_params:
        node.body += templates.statements(node, "__type_params__ = ALL", ALL=type_parameters(node, meanings, source))
    if source.reads_annotations or source.reads_type_parameters:
        annotate_class(node, _annotated(node), _own_attributes(node), meanings, source)
    if source.reads_instance_dicts:
        first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        inner = (part for member in node.body if isinstance(member, ast.FunctionDef) for part in ast.walk(member))
        stores = [part for part in inner if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store)]
        stored = tuple(sorted({part.attr for part in stores if getattr(part.value, "id", "") == "self"}))
        node.body += templates.statements(node, f"__firstlineno__ = {first}; __static_attributes__ = {stored!r}")


def _list_annotations(node: ast.ClassDef, meanings: Meanings, source: Source) -> None:
    """For `library/_dataclasses_making.py`."""
    source.makes_dataclasses = True
    kinds = [(name, _FIELD_KINDS.get(str(meanings.of_annotation(hint)), "")) for name, hint in _annotated(node).items()]
    node.body += templates.statements(node, f"__annotated__ = {tuple(kinds)!r}")
    if "__dataclass_fields__" in source.text:
        node.body += templates.statements(node, "__dataclass_fields__ = dataclasses._FieldTable()")


def _as_value(base: ast.expr, meanings: Meanings) -> ast.expr:
    if (meaning := meanings.of(base)) not in _MARKERS:
        return base
    marker = templates.expression(base, f"_native.type_alias({meaning!r})")
    return ast.copy_location(ast.Subscript(marker, base.slice), base) if isinstance(base, ast.Subscript) else marker


def _annotated(node: ast.ClassDef) -> dict[str, ast.expr]:
    members = (member for member in node.body if isinstance(member, ast.AnnAssign))
    return {member.target.id: member.annotation for member in members if isinstance(member.target, ast.Name)}


def _is_required(hint: ast.expr, is_total: bool, meanings: Meanings) -> bool:
    while isinstance(hint, ast.Subscript) and meanings.of(hint) in ("typing.Annotated", "typing.ReadOnly"):
        hint = hint.slice.elts[0] if isinstance(hint.slice, ast.Tuple) and hint.slice.elts else hint.slice
    return meanings.of(hint) == "typing.Required" or is_total and meanings.of(hint) != "typing.NotRequired"


def _replace_markers(node: ast.ClassDef, meanings: Meanings, source: Source) -> None:
    marks, bases = [], []
    for index, base in enumerate(node.bases):
        if (meaning := meanings.of(base)) not in _MARKERS:
            bases.append(base.value if node.type_params and isinstance(base, ast.Subscript) else base)
            continue
        marks += _MARKERS[str(meaning)]
        is_implied = meaning == "typing.Generic" and any(isinstance(b, ast.Subscript) for b in node.bases[index + 1 :])
        if source.reads_bases and not is_implied:
            bases.append(templates.member(str(meaning).replace(".", "._"), base))
    if node.type_params:
        marks.append(_GENERIC)
        if source.reads_bases and not bases:
            bases.append(templates.member("typing._Generic", node))
    for keyword in list(node.keywords):
        if keyword.arg == "metaclass" and meanings.of(keyword.value) == "abc.ABCMeta":
            node.keywords.remove(keyword)
            marks.append(_ABSTRACT)
        elif keyword.arg in ("total", "closed", "extra_items") and _is_typed_dict(node, meanings):
            node.keywords.remove(keyword)
    inherits = any(meanings.of(base) not in _MARKERS for base in node.bases)
    if _ABSTRACT in marks and not inherits and "register" not in _own_attributes(node) and ".register" in source.text:
        marks.append("register = _reflection.register")
    node.bases = bases
    node.body += templates.statements(node, "\n".join(dict.fromkeys(marks)))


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
            for index, mark in enumerate(kept):
                if (meaning := meanings.of(mark)) in _ABSTRACT_DESCRIPTORS:
                    abstract.append(member.name)
                    kept[index] = templates.member(str(meaning).replace("abc.abstract", "builtins."), mark)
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
