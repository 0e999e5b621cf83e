"""Inferred types, written as annotations are."""

from pinfold.infer import types
from pinfold.infer.types import Atom, Ty

_DEEPEST = 3
_MOST_MEMBERS = 6
_SCALARS = {types.BOOL_BIT: "bool", types.FLOAT_BIT: "float"}


def type_text(ty: Ty, depth: int = 0) -> str:
    if ty.is_any:
        return "Any"
    names = [*["int"] * bool(ty.ints), *(name for bit, name in _SCALARS.items() if ty.scalars & bit)]
    names += sorted({_atom_text(atom, depth + 1) for atom in ty.atoms})
    if len(names) > _MOST_MEMBERS:
        names[_MOST_MEMBERS:] = ["..."]
    return " | ".join(names + ["None"] * (ty.scalars & types.NONE_BIT)) or "Never"


def _atom_text(atom: Atom, depth: int) -> str:
    def generic(name: str, *parameters: Ty) -> str:
        shown = depth <= _DEEPEST and any(parameters)
        return f"{name}[{', '.join(type_text(ty, depth) for ty in parameters)}]" if shown else name

    match atom:
        case types.Container(name, items, values):
            name = getattr(atom, "subclass", name).rpartition(".")[2]
            return generic(name, items.ty, *[values.ty] * (atom.name == "dict"))
        case types.FixedTuple(parts):
            return generic("tuple", *parts)
        case types.Series("range"):
            return "range"
        case types.Series("tuple", items):
            return generic("tuple", items).removesuffix("]") + ", ...]" * (depth <= _DEEPEST and bool(items))
        case types.Series(name, items) | types.NumberView(name, _, items):
            return generic(name or "Iterator", items)
        case types.Generators(spec):
            return generic("Generator", spec.yielded.ty)
        case types.Instances(cls):
            return cls.flow.name
        case types.ScriptClass(flow):
            return f"type[{flow.name}]"
        case types.NativeValue(name, True) | types.LibraryValue(name, True):
            return f"type[{name}]"
        case types.Plain(name) | types.Descriptor(name):
            return name
        case types.Alias():
            return "TypeForm"
        case types.SuperProxy():
            return "super"
    return "Callable"


def is_vague(ty: Ty) -> bool:
    """Whether code must ask a value of this type what it is. A test for None is too cheap to count."""
    return ty.is_any or len({*ty.class_names()} - {"NoneType"}) > 1
