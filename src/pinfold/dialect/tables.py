"""The runtime's static tables, generated from its declarations."""

from collections.abc import Iterator, Mapping

from pinfold.dialect.declarations import LAYOUT_COUNT, Declarations
from pinfold.dialect.entries import owner_of
from pinfold.dialect.types import WORD, Struct
from pinfold.ir.interface import BUILTIN_COUNT, Builtin, Interface, Part, class_symbol, entry_signature
from pinfold.ir.ops import Extern, Static
from pinfold.values.classes import EXCEPTION_BASES, SCALAR_BASES
from pinfold.values.kinds import NativeKind

_NULL = bytes(8)
_TRACED_FIELDS = {"pointers": NativeKind.POINTER, "words": NativeKind.WORD, "exacts": NativeKind.EXACT_INT}


def declare_classes(declarations: Declarations) -> None:
    """A struct's Python class derives from the nearest one among the struct's bases."""
    bases = declarations.interface.class_bases

    def declare(struct: Struct | None) -> str | None:
        if struct is None:
            return None
        base = declare(struct.base)
        if struct.layout.class_name:
            bases.setdefault(struct.layout.class_name, base)
        return struct.layout.class_name or base

    for struct in declarations.structs.values():
        declare(struct)
    bases.update({**SCALAR_BASES, **EXCEPTION_BASES})


def static_tables(declarations: Declarations) -> Iterator[Static]:
    runtime = declarations.interface

    def shared(symbol: str, parts: tuple[Part, ...]) -> Static:
        return Static(symbol, parts, shared=True)

    yield shared("str.empty", runtime.string_record(""))
    for code_point in range(256):
        yield shared(f"char.{code_point}", runtime.string_record(chr(code_point)))
    yield shared("table.characters", tuple(Extern(f"char.{code_point}") for code_point in range(256)))
    yield shared("singleton.NotImplemented", runtime.record("NotImplementedObject"))
    yield shared("singleton.Ellipsis", runtime.record("EllipsisObject"))

    # These stay private, since the linker's time grows with the square of an object's shared symbols.
    codes = {name: Static(f"code.{name}", _code(builtin, runtime)) for name, builtin in runtime.builtins.items()}
    for name, base in runtime.class_bases.items():
        text = runtime.string(name.rpartition(".")[2])
        others: dict[str, Part] = {"parent": class_symbol(base)} if base else {}
        if name in runtime.builtins:
            others["constructor"] = codes[name]
        parts = runtime.record("Class", name=text, qualified_name=runtime.string(name), is_builtin=True, **others)
        yield shared(class_symbol(name).symbol, parts)
    yield shared("table.classes", (*map(class_symbol, runtime.class_bases), _NULL))

    numbered = {builtin.number: (codes[name],) for name, builtin in runtime.builtins.items()}
    yield shared("table.builtins", _sparse(numbered, BUILTIN_COUNT, _NULL))

    managed = [struct for struct in declarations.structs.values() if struct.layout.heap_kind]
    layouts = {struct.layout.number: _layout_record(struct, runtime) for struct in managed}
    yield shared("table.layouts", _sparse(layouts, LAYOUT_COUNT, bytes(runtime.layouts["LayoutInfo"].size)))


def _sparse(rows: Mapping[int, tuple[Part, ...]], count: int, blank: bytes) -> tuple[Part, ...]:
    parts: list[Part] = []
    end = 0
    for index in sorted(rows):
        parts += blank * (index - end), *rows[index]
        end = index + 1
    return (*parts, blank * (count - end))


def _code(builtin: Builtin, runtime: Interface) -> tuple[Part, ...]:
    shape = builtin.shape
    required = [index for index, param in enumerate(builtin.params[: len(shape.names)]) if param.default is None]
    fewest = max(required, default=-1) + 1
    direct = range(0) if shape.has_rest or shape.has_keywords else range(fewest, shape.positional + 1)
    owner = owner_of(builtin.name, runtime)
    others: dict[str, Part] = {"owner": class_symbol(owner)} if owner else {}
    name = builtin.name if owner else builtin.name.rpartition(".")[2]
    entry = entry_signature(f"entry.{builtin.name}")
    needed = sum(1 << index for index in required)
    return runtime.code_record(entry, name, shape, direct, required=needed, flavour=builtin.flavour, **others)


def _layout_record(struct: Struct, runtime: Interface) -> tuple[Part, ...]:
    """Which of an object's words the collector follows, and its Python class."""
    layout = struct.layout
    fields = {name: field for name, field in layout.fields.items() if name not in struct.inline_arrays}
    values: dict[str, int | Part] = {
        mask: sum(1 << field.offset // 8 for field in fields.values() if field.kind is kind)
        for mask, kind in _TRACED_FIELDS.items()
    }
    assert all(isinstance(mask, int) and mask < 1 << 32 for mask in values.values()), layout.name
    if struct.tail and struct.fields[struct.tail].element is WORD and "length" in fields:
        assert fields["length"].offset == 8, f"the length of {layout.name} must be its first field"
        values["tail"] = layout.fields[struct.tail].offset
    if layout.class_name:
        values["cls"] = class_symbol(layout.class_name)
    return runtime.record("LayoutInfo", **values)
