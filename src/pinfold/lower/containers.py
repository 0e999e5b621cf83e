"""Displays, subscripts and unpacking."""

import struct
from collections.abc import Sequence

from pinfold.infer.lattice import only_atom
from pinfold.infer.types import ANY, FixedTuple, Instances, of_atom
from pinfold.ir.builder import WORDS, integer
from pinfold.ir.ops import Const, Value
from pinfold.lower import views
from pinfold.lower.comparisons import are_compared_in_parts
from pinfold.lower.context import Lowering, rule
from pinfold.lower.conversions import convert
from pinfold.lower.integers import span
from pinfold.lower.natives import call_builtin
from pinfold.lower.operators import code_point, int_in_member, wrapped_table
from pinfold.lower.values import BOOL, CHAR, EXACT, INT, SMALL_RANGE, WORD, Parts, Val, Virtual, kind_of, natural
from pinfold.syntax.flow import Literal, Native, Step

_BUILDERS = {"list": "lists.from_words", "dict": "dicts.from_pairs", "concatenate": "strings.concatenate_all"}
_SEQUENCES = {
    "list": "lists.get_item",
    "tuple": "tuples.get_item",
    "str": "strings.get_char",
    "bytes": "byte_strings.get_item",
}

_LONGEST_NAME = 64  # Comparing a longer key may cost fuel, which a hint would save.
LONGEST_CHAR_SET = 64  # Searching a longer string costs fuel: see `str_searching.search`.


def tuple_result(code: Lowering, parts: Sequence[Val | Virtual]) -> Val | Virtual:
    """The current step's result, which is not made if all that its one use wants is the parts."""
    use, virtual = code.only_use(code.step.dst), Parts(parts)
    if use and (use.kind == "unpack" or (use.kind == "return" and code.spec.result_parts)):
        return virtual
    if use and use.kind in ("compare", "test") and are_compared_in_parts(code, use):
        return virtual
    return virtual if use and use.args[0] == Native("builtins.isinstance") else virtual.materialise(code)


def passed_on(code: Lowering, found: Val | Virtual) -> Val | Virtual:
    """A value as the current step's result. If it is a tuple's parts, they stay apart where they can."""
    return tuple_result(code, found.parts) if isinstance(found, Parts) else found


@rule("tuple")
def _tuple(code: Lowering, step: Step) -> Val | Virtual:
    return tuple_result(code, [code.frozen(item) for item in code.args()])


@rule(*_BUILDERS)
def _display(code: Lowering, step: Step) -> Val:
    if step.kind == "list" and not step.args:
        return code.apply("lists.new_list", integer(0))
    count = len(step.args) // (2 if step.kind == "dict" else 1)
    return code.apply(_BUILDERS[step.kind], code.pack(code.args()), integer(count))


@rule("template")
def _template(code: Lowering, step: Step) -> Val:
    return code.apply("templates.instantiate", code.runtime.word(step.attr))


def _unwrapped(code: Lowering, val: Val) -> Val:
    """The plain tuple inside a named tuple. Any other value stays as it is."""
    atom = only_atom(val.ty)
    if not (isinstance(atom, Instances) and atom.cls.item_names):
        return val
    plain = FixedTuple((ANY,) * len(atom.cls.item_names))
    return Val(code.apply("words.unwrap", val).value, of_atom(plain))


def _position(code: Lowering, index: Val) -> Value:
    if span(index).within(*SMALL_RANGE):
        return convert(code, index, INT)
    return code.call("subscripts.exact_to_position", convert(code, index, EXACT))


def _may_be_negative(index: Val) -> Const:
    return Const(BOOL, span(index).low < 0)


def _has_named_key(code: Lowering, container: Val) -> bool:
    key = code.step.args[1]
    is_name = isinstance(key, Literal) and isinstance(key.value, str) and len(key.value) <= _LONGEST_NAME
    return is_name and code.is_hot and (container.ty.is_any or "dict" in container.ty.class_names())


@rule("get_item")
def _get_item(code: Lowering, step: Step) -> Val:
    container, key = _unwrapped(code, code.arg(0)), code.arg(1)
    name, atom = container.ty.class_name, only_atom(container.ty)
    key = int_in_member(code, key) if name in _SEQUENCES else key
    if name in _SEQUENCES and key.ty.is_integral:
        index = span(key).constant
        if isinstance(atom, FixedTuple) and index is not None and -len(atom.parts) <= index < len(atom.parts):
            return code.tuple_item(container, index % len(atom.parts))
        item = code.apply(_SEQUENCES[name], container, _position(code, key), _may_be_negative(key))
        return natural(code.builder.cast(item.value, CHAR)) if name == "str" else item
    if table := wrapped_table(code, container):
        return code.apply("dict_subclasses.get_item", container, table, key)
    if (items := views.item_type(container)) and key.ty.is_integral:
        return views.get_item(code, container, key, items)
    if _has_named_key(code, container):
        return code.apply("named_items.get_item", container, key, code.new_cache())
    return code.apply("dicts.get_item" if name == "dict" else "subscripts.get_item", container, key)


@rule("set_item")
def _set_item(code: Lowering, step: Step) -> None:
    container, key, value = code.args()
    container = wrapped_table(code, container) or container
    name = container.ty.class_name
    key = int_in_member(code, key) if name == "list" else key
    if name == "list" and key.ty.is_integral:
        code.apply("lists.set_item", container, _position(code, key), value, _may_be_negative(key))
    elif (items := views.item_type(container)) and key.ty.is_integral and views.fits(value, items):
        views.set_item(code, container, key, convert(code, value, kind_of(items)))
    elif _has_named_key(code, container):
        code.apply("named_items.set_item", container, key, value, code.new_cache())
    else:
        code.apply("dicts.store" if name == "dict" else "subscripts.set_item", container, key, value)


@rule("contains")
def _contains(code: Lowering, step: Step) -> Val:
    container, item = code.args()
    container = wrapped_table(code, container) or container
    if container.ty.class_name == "str" and item.kind is CHAR:
        text = step.args[0].value if isinstance(step.args[0], Literal) else None
        if isinstance(text, str) and text.isascii() and len(text) <= LONGEST_CHAR_SET:
            halves = struct.unpack("<qq", sum({1 << ord(char) for char in text}).to_bytes(16, "little"))
            return code.apply("str_searching.is_in_set", code_point(code, item), *map(integer, halves))
        return code.apply("str_searching.has_char", container, code_point(code, item))
    builtin = code.runtime.builtins.get(f"{container.ty.class_name}.__contains__")
    direct = builtin and builtin.result.kind is BOOL and call_builtin(code, builtin, [container, item], ())
    return direct or code.apply("subscripts.contains", container, item)


@rule("unpack")
def _unpack(code: Lowering, step: Step) -> Val | Virtual:
    source = code.raw_arg(0)
    if isinstance(source, Parts) and len(source.parts) == step.attr:
        return source
    value = _unwrapped(code, code.arg(0))
    if isinstance(atom := only_atom(value.ty), FixedTuple) and len(atom.parts) == step.attr:
        return value
    if value.ty.class_name == "list" and code.is_hot:
        items = code.apply("iteration.unpack_list", value, integer(step.attr)).value
        first = code.offset_of("Buffer", "words")
        return Parts([natural(code.builder.load(WORD, items, first + 8 * at, WORDS)) for at in range(step.attr)])
    return code.apply("iteration.unpack", value, integer(step.attr))


@rule("item")
def _item(code: Lowering, step: Step) -> Val | Virtual:
    source = code.raw_arg(0)
    if not isinstance(source, Parts):
        return code.tuple_item(code.arg(0), step.attr)
    part = source.parts[step.attr]
    return passed_on(code, part)
