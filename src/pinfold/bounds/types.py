"""How bounded code's types combine. A type is a layout, or one of the few below that no value in memory has."""

from dataclasses import dataclass, replace

from pinfold.values.flat import layouts as flat
from pinfold.values.flat.layouts import Layout
from pinfold.values.flat.targets import Target
from pinfold.values.kinds import NativeKind


@dataclass(frozen=True)
class Never(Layout):
    """The type of an empty list's items."""

    size = 0
    type_name = "Never"


@dataclass(frozen=True)
class Reference(Layout):
    referent: Layout

    size = 8

    @property
    def type_name(self) -> str:
        return f"Ref[{self.referent}]"


@dataclass(frozen=True)
class OpenSeries(Layout):
    """An annotation such as `list[T]`, which takes its size from the value that it is given."""

    item: Layout | None

    size = 0

    @property
    def children(self) -> tuple[Layout, ...]:
        return (self.item,) if self.item else ()

    @property
    def type_name(self) -> str:
        return f"list[{self.item or 'T'}]"


NEVER = Never()
EMPTY_TEXT = flat.Text(0, 0, flat.Origin.STATIC)

_KINDS: dict[type[Layout], NativeKind] = {
    flat.Bool: NativeKind.BOOL,
    flat.Nothing: NativeKind.BOOL,
    Never: NativeKind.BOOL,
    flat.Float: NativeKind.FLOAT,
    Reference: NativeKind.ADDRESS,
}
_LOCAL_KINDS: dict[type[Layout], NativeKind] = {flat.Byte: NativeKind.BYTE, flat.Fixed: NativeKind.FIXED}


def kind_of(ty: Layout) -> NativeKind:
    """A composite is its body's address."""
    return NativeKind.ADDRESS if isinstance(ty, flat.Composite) else _KINDS.get(type(ty), NativeKind.INT)


def local_kind(ty: Layout) -> NativeKind:
    return _LOCAL_KINDS.get(type(ty), kind_of(ty))


def is_mutable(ty: Layout) -> bool:
    """Whether CPython could change it, or anything in it."""
    return flat.List in ty.kinds or flat.Array in ty.kinds


def variants_of(ty: Layout) -> tuple[Layout, ...]:
    return ty.variants if isinstance(ty, flat.Union) else (ty,)


def with_children(ty: Layout, children: list[Layout]) -> Layout:
    match ty:
        case flat.Record():
            return replace(ty, parts=tuple(children))
        case flat.Series():
            return replace(ty, item=children[0])
        case flat.Union():
            return replace(ty, variants=tuple(children))
    return ty


def open_part(ty: Layout) -> Layout | None:
    """A list or a string in an annotation that has no bound."""
    if isinstance(ty, OpenSeries) or ty == flat.Text():
        return ty
    return next(filter(None, map(open_part, ty.children)), None)


def erased(ty: Layout) -> Layout:
    """The same bytes, without the bounds of its strings."""
    if flat.Text not in ty.kinds:
        return ty
    return flat.Text() if isinstance(ty, flat.Text) else with_children(ty, [erased(child) for child in ty.children])


def texts_fit(narrow: Layout, wide: Layout) -> bool:
    """For two types that have the same bytes: whether each string of the one is within the other's bound."""
    if isinstance(narrow, flat.Text) and isinstance(wide, flat.Text):
        return (narrow.longest or 0) <= (wide.longest or 0) and narrow.most_bytes <= wide.most_bytes
    return flat.Text not in narrow.kinds or all(map(texts_fit, narrow.children, wide.children, strict=True))


def is_same_class(left: Layout, right: Layout) -> bool:
    """Whether CPython would give their values one class. A union has only one variant of each."""
    if isinstance(left, flat.Record) and isinstance(right, flat.Record):
        return (left.name, len(left.parts)) == (right.name, len(right.parts))
    return left == right or any(isinstance(left, cls) and isinstance(right, cls) for cls in _SIZED)


_SIZED = flat.Text, (flat.Series, OpenSeries)


def resolved(declared: Layout | None, actual: Layout) -> Layout:
    """An annotation, with each bound that it leaves open taken from the type of a value."""
    if declared is None or not open_part(declared):
        return declared or actual
    if isinstance(declared, flat.Union):
        found = [next((v for v in variants_of(actual) if is_same_class(v, each)), NEVER) for each in declared.variants]
        return with_children(declared, list(map(resolved, declared.variants, found, strict=True)))
    match declared, actual:
        case flat.Text(), _:
            return actual if isinstance(actual, flat.Text) else EMPTY_TEXT
        case OpenSeries(item), flat.Series() | flat.Record(name=None):
            return with_children(actual, [resolved(item, child) for child in actual.children])
        case OpenSeries(item), _:
            return flat.List(resolved(item, NEVER), 0)
        case flat.Series(item), flat.Series() | flat.Record(parts=[_, *_]):
            return replace(declared, item=resolved(item, _widest(actual)))
    given = actual.children if is_same_class(declared, actual) else [NEVER] * len(declared.children)
    return with_children(declared, list(map(resolved, declared.children, given, strict=True)))


def _widest(ty: Layout) -> Layout:
    widest: Layout = NEVER
    for child in ty.children:
        widest = join(widest, child, Target()) or widest
    return widest


def join(left: Layout, right: Layout, target: Target) -> Layout | None:
    """A type that holds the values of both, if there is one."""
    if left == right or NEVER in (left, right):
        return right if left == NEVER else left
    match left, right:
        case (flat.Int(), flat.Float() | flat.Fixed()) | (flat.Float() | flat.Fixed(), flat.Int()):
            return right if isinstance(left, flat.Int) else left
        case flat.Text(), flat.Text():
            longest = max(left.longest or 0, right.longest or 0)
            return flat.Text(longest, max(left.most_bytes, right.most_bytes), max(left.origin, right.origin))
        case flat.Series(), flat.Series():
            item = join(left.item, right.item, target)
            is_array = isinstance(left, flat.Array) and left == replace(right, item=left.item)
            return item and (flat.Array if is_array else flat.List)(item, max(left.capacity, right.capacity))
        case flat.Record(), flat.Record() if is_same_class(left, right):
            parts = [join(ours, theirs, target) for ours, theirs in zip(left.parts, right.parts, strict=True)]
            return with_children(left, [part for part in parts if part]) if all(parts) else None
    return _union(variants_of(left), variants_of(right), target)


def _union(left: tuple[Layout, ...], right: tuple[Layout, ...], target: Target) -> Layout | None:
    """Without an annotation, only `None` and structs make a union larger."""
    variants = list(left if len(left) >= len(right) else right)
    for added in right if len(left) >= len(right) else left:
        others = [variant for variant in variants if variant != flat.NONE]
        same = [variant for variant in variants if is_same_class(variant, added)]
        if not same and (added == flat.NONE or not others or all(map(is_struct, [added, *others]))):
            variants.append(added)
            continue
        replaced = (same or others)[0]
        if (not same and len(variants) == 1) or not (joined := join(replaced, added, target)):
            return None
        variants[variants.index(replaced)] = joined
    return flat.Union.of(variants, target)


def is_struct(ty: Layout) -> bool:
    return isinstance(ty, flat.Record) and ty.name is not None


def input_bytes(ty: Layout) -> int:
    """The most of the arena that a value takes when it is packed on its way in."""
    return ty.size * isinstance(ty, flat.Composite) + flat.text_bytes(ty)
