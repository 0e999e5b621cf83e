"""Views whose items are known to be float64 or int64. See `infer/views.py`."""

from functools import partial, reduce

from pinfold.infer import types
from pinfold.infer.lattice import only_atom
from pinfold.infer.results import ViewVersion
from pinfold.infer.types import NumberView
from pinfold.ir.builder import WORDS, integer
from pinfold.ir.ops import Access, Const, Signature, Value
from pinfold.lower.context import Lowering
from pinfold.lower.conversions import convert
from pinfold.lower.integers import span
from pinfold.lower.values import BOOL, INT, SIGNED_RANGE, WORD, Val, kind_of

_HOST_MEMORY = Access(region="raw")


def item_type(view: Val) -> types.Ty | None:
    atom = only_atom(view.ty)
    return atom.items if isinstance(atom, NumberView) else None


def _address(code: Lowering, function: str, view: Val, index: Val) -> Value:
    reach = span(index)
    position = convert(code, index, INT) if reach.within(*SIGNED_RANGE) else code.apply("ints.clamp", index).value
    return code.call(function, code.pointer(view), position, Const(BOOL, reach.low < 0))


def load(code: Lowering, address: Value, items: types.Ty) -> Val:
    return Val(code.builder.load(kind_of(items), address, 0, _HOST_MEMORY), items)


def get_item(code: Lowering, view: Val, index: Val, items: types.Ty) -> Val:
    return load(code, _address(code, "views.address_of", view, index), items)


def set_item(code: Lowering, view: Val, index: Val, item: Value) -> None:
    code.builder.store(_address(code, "views.writable_address", view, index), 0, item, _HOST_MEMORY)


def fits(value: Val, items: types.Ty) -> bool:
    """Whether the value can be stored with no conversion and no check."""
    return value.ty == items or (items.is_int and value.ty.is_int and span(value).within(*SIGNED_RANGE))


def choose_version(code: Lowering, versions: list[ViewVersion], general: Signature) -> None:
    """Make an entry that passes its arguments on to the first version that they suit."""
    builder = code.builder
    words: list[Value] = [
        builder.load(WORD, builder.function.params[1], 8 * at, WORDS) for at in range(len(code.spec.params))
    ]
    for spec, tested, item_kind in versions:
        kinds = [code.call("views.plain_kind", words[at]) for at in tested]
        suits: list[Value] = [builder.primitive("eq", kind, integer(item_kind)) for kind in kinds]
        otherwise = builder.fork(reduce(partial(builder.primitive, "both"), suits))
        args = [
            convert(code, Val(word, cell.ty), kind_of(cell.ty)) for word, cell in zip(words, spec.params, strict=True)
        ]
        result = builder.call(code.unit.signature_of(spec), *args)
        builder.effect("return", (code.word(Val(result, spec.result.ty)),))
        builder.block = otherwise
    builder.effect("return", (builder.call(general, *builder.function.params),))
