"""Views, arrays and byte arrays whose type of item is known. See `infer/views.py`."""

from functools import partial, reduce

from pinfold.infer import types
from pinfold.infer.lattice import only_atom
from pinfold.infer.results import ViewVersion
from pinfold.infer.types import NumberView
from pinfold.ir.builder import integer
from pinfold.ir.ops import Access, Const, Signature, Value
from pinfold.lower import results
from pinfold.lower.context import Lowering
from pinfold.lower.conversions import convert
from pinfold.lower.entries import entry_words
from pinfold.lower.integers import span
from pinfold.lower.values import BOOL, INT, SIGNED_RANGE, Val, kind_of
from pinfold.values.kinds import ItemKind


def item_type(view: Val) -> types.Ty | None:
    """For items that one load gives."""
    atom = only_atom(view.ty)
    if not isinstance(atom, NumberView):
        return None
    is_word = atom.item_size == 8
    return atom.items if atom.item_kind != (ItemKind.UNSIGNED if is_word else ItemKind.FLOAT) else None


def _access(view: Val) -> Access:
    atom = only_atom(view.ty)
    assert isinstance(atom, NumberView)
    return Access(atom.item_size, atom.item_kind == ItemKind.SIGNED, region="raw")


def _address(code: Lowering, view: Val, index: Val, is_store: bool) -> Value:
    reach = span(index)
    position = convert(code, index, INT) if reach.within(*SIGNED_RANGE) else code.apply("ints.clamp", index).value
    if view.ty.class_name != "view":
        flags = Const(BOOL, reach.low < 0), Const(BOOL, is_store)
        return code.call("packed_items.address_of", code.pointer(view), position, integer(_access(view).size), *flags)
    function = "views.writable_address" if is_store else "views.address_of"
    return code.call(function, code.pointer(view), position, Const(BOOL, reach.low < 0))


def load(code: Lowering, view: Val, address: Value, items: types.Ty) -> Val:
    return Val(code.builder.load(kind_of(items), address, 0, _access(view)), items)


def get_item(code: Lowering, view: Val, index: Val, items: types.Ty) -> Val:
    return load(code, view, _address(code, view, index, is_store=False), items)


def set_item(code: Lowering, view: Val, index: Val, item: Value) -> None:
    code.builder.store(_address(code, view, index, is_store=True), 0, item, _access(view))


def fits(value: Val, items: types.Ty) -> bool:
    """Whether the value can be stored with no conversion and no check."""
    return value.ty == items or (
        items.is_int and value.ty.is_int and span(value).within(*items.interval or SIGNED_RANGE)
    )


def choose_version(code: Lowering, versions: list[ViewVersion], general: Signature) -> None:
    """Make an entry that passes its arguments on to the first version that they suit."""
    builder, words = code.builder, entry_words(code)
    for spec, tested, item_kind in versions:
        kinds = [code.call("views.plain_kind", words[at]) for at in tested]
        suits: list[Value] = [builder.primitive("eq", kind, integer(item_kind)) for kind in kinds]
        otherwise = builder.fork(reduce(partial(builder.primitive, "both"), suits))
        args = [
            convert(code, Val(word, cell.ty), kind_of(cell.ty)) for word, cell in zip(words, spec.params, strict=True)
        ]
        builder.effect("return", (code.word(code.real(results.call(code, spec, args))),))
        builder.block = otherwise
    builder.effect("return", (builder.call(general, *builder.function.params),))
