"""`bytearray`. It changes as any packed array does, and borrows its other methods from `bytes`."""

from pinfold.dialect.vocabulary import (
    box,
    builtin,
    builtin_class,
    fill_bytes,
    holds,
    keep_alive,
    literal,
    new,
    text,
    ule,
    unbox,
)
from pinfold.runtime import dicts, packed, packed_items, str_splitting
from pinfold.runtime.arguments import to_index
from pinfold.runtime.attributes import own_attribute
from pinfold.runtime.byte_strings import bytes_from, bytes_of, subscript
from pinfold.runtime.calls import bind, call_gathered
from pinfold.runtime.layouts import ByteArray, Bytes, Instance, Keywords, Object, Rest, Slice, Str
from pinfold.runtime.limits import charge
from pinfold.runtime.sequences import count_of, is_sequence, items_of
from pinfold.runtime.words import class_of, is_short, unwrap
from pinfold.values.kinds import HeapKind, ItemKind
from pinfold.values.word import NONE, UNIT, Word

BORROWED = """capitalize center count decode endswith expandtabs find hex index isalnum isalpha isascii isdigit
    islower isspace istitle isupper join ljust lower lstrip partition removeprefix removesuffix replace
    rfind rindex rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title
    translate upper zfill __contains__ __mod__"""


class BorrowedMethod(Object, kind=HeapKind.DESCRIPTOR, name="method_descriptor"):
    of_bytes: Word


def borrow_methods() -> None:
    names = str_splitting.split(text(BORROWED))
    ours, theirs = builtin_class("bytearray").attributes, builtin_class("bytes").attributes
    dicts.store(ours, literal("maketrans"), dicts.get(theirs, literal("maketrans")))
    for index in range(names.length):
        method = new(BorrowedMethod)
        method.of_bytes = dicts.get(theirs, names.items.words[index])
        dicts.store(ours, names.items.words[index], box(method))


@builtin("method_descriptor.__get__")
def bind_borrowed(self: BorrowedMethod, owner: Word, cls: Word = NONE, /) -> Word:
    return box(self) if owner == NONE else bind(box(self), owner)


@builtin("method_descriptor.__call__")
def call_borrowed(self: BorrowedMethod, array: Word, /, args: Rest, keywords: Keywords) -> Word:
    return _thawed(call_gathered(bind(self.of_bytes, bytes_like(array)), args, keywords))


def _thawed(result: Word) -> Word:
    if not is_sequence(result):
        return box(byte_array_of(result)) if holds(result, Bytes) else result
    for index in range(count_of(result)):
        charge(1)
        part = _thawed(items_of(result)[index])
        items_of(result)[index] = part
    return result


def bytes_like(word: Word) -> Word:
    """A value without its subclass, and as `bytes` if it is a packed array or a `memoryview`."""
    plain = unwrap(word)
    if not packed.is_packed(plain):
        return _viewed(plain) if holds(plain, Instance) else plain
    array = packed.receiver(plain)
    made = bytes_from(packed.address(array, 0), array.length * array.item_size)
    keep_alive(array)
    return box(made)


def _viewed(view: Word) -> Word:
    """The bytes of a `memoryview`, or else the value itself. This runs no script code, whatever the attributes are."""
    source, part = unwrap(own_attribute(view, text("obj"))), own_attribute(view, text("_viewed_part"))
    if not holds(part, Slice):
        return view
    span = unbox(part, Slice)
    if not (is_short(span.start) and is_short(span.step) and (is_short(span.stop) or span.stop == NONE)):
        return view
    if holds(source, Bytes):
        return subscript(unbox(source, Bytes), part)
    return bytes_like(packed_items.get_item(packed.receiver(source), part)) if packed.is_packed(source) else view


def to_bytes_argument(word: Word) -> Bytes:
    plain = bytes_like(word)
    if not holds(plain, Bytes):
        raise TypeError(f"a bytes-like object is required, not '{class_of(word).error_name}'")
    return unbox(plain, Bytes)


@builtin("bytearray")
def byte_array_of(source: Word = UNIT, encoding: Str | None = None, errors: Str | None = None) -> ByteArray:
    made, is_bytes = new(ByteArray), holds(source, Bytes) and encoding is None and errors is None
    made.item_kind, made.item_size = ItemKind.UNSIGNED, 1
    packed.allocate(made, unbox(source, Bytes).length if is_bytes else 0)
    if is_sequence(source) and encoding is None and errors is None:
        packed.append_each(made, source)
    else:
        contents = unbox(source, Bytes) if is_bytes else bytes_of(source, encoding, errors)
        packed.append_memory(made, contents.data, contents.length)
    return made


@builtin("bytearray.__init__")
def initialise(self: ByteArray, /, source: Word = UNIT, encoding: Str | None = None, errors: Str | None = None) -> None:
    made = byte_array_of(source, encoding, errors)
    self.storage, self.capacity, self.length = made.storage, made.capacity, made.length


@builtin("bytearray.resize")
def resize(self: ByteArray, size: int, /) -> None:
    if size < 0:
        raise ValueError(f"Can only resize to positive sizes, got {size}")
    kept = min(size, self.length)
    packed.splice(self, kept, self.length - kept, size - kept)
    fill_bytes(packed.address(self, kept), 0, size - kept)


@builtin("bytearray.take_bytes")
def take_bytes(self: ByteArray, n: Word = NONE, /) -> Bytes:
    count = self.length if n == NONE else to_index(n)
    count += self.length if count < 0 else 0
    if not ule(count, self.length):
        raise IndexError(f"can't take {count} bytes outside size {self.length}")
    taken = bytes_from(packed.address(self, 0), count)
    packed.splice(self, 0, count, 0)
    return taken


@builtin("bytearray.__repr__")
def describe(self: Word, /) -> Str:
    return text(f"{class_of(self).name}({box(to_bytes_argument(self))!r})")
