"""The builtin constructors that are class methods, as subclasses inherit them.

A common one has a twin without the underscore, for code that is known to call it on the builtin class itself.
"""

from pinfold.dialect.vocabulary import box, builtin, builtin_class, literal, text, unbox
from pinfold.runtime import bytes_methods, descriptors, dicts, number_methods
from pinfold.runtime.arguments import to_float
from pinfold.runtime.calls import call1
from pinfold.runtime.layouts import Class, Str, Tuple
from pinfold.values.word import NONE, Word


@builtin("int._from_bytes", static=True)
def int_from_bytes(cls: Class, /, bytes: Word, byteorder: Str = text("big"), *, signed: bool = False) -> Word:
    return call1(box(cls), box(number_methods.from_bytes(bytes, byteorder, signed=signed)))


@builtin("float._fromhex", static=True)
def float_from_hex(cls: Class, string: Str, /) -> Word:
    return call1(box(cls), box(number_methods.from_hex(string)))


@builtin("bytes._fromhex", static=True)
@builtin("bytearray._fromhex", static=True)
def bytes_from_hex(cls: Class, digits: Word, /) -> Word:
    return call1(box(cls), box(bytes_methods.from_hex(digits)))


@builtin("float._from_number", static=True)
def float_from_number(cls: Class, number: Word, /) -> Word:
    return call1(box(cls), box(to_float(number)))


# `dir` lists these, so reading one must work, although calling it is refused.
LACKING = (
    "__dir__",
    "__getstate__",
    "__reduce__",
    "__reduce_ex__",
    "__sizeof__",
    "__subclasshook__",
)


def install() -> None:
    of_object, names = builtin_class("object").attributes, unbox(literal(LACKING), Tuple)
    refusal = dicts.remove(of_object, literal("_lacking"))
    for index in range(names.length):
        dicts.store(of_object, names.items[index], refusal)
    dicts.store(of_object, literal("__weakref__"), NONE)
    _install(builtin_class("dict"), literal("fromkeys"), literal("_fromkeys"))
    _install(builtin_class("int"), literal("from_bytes"), literal("_from_bytes"))
    _install(builtin_class("float"), literal("fromhex"), literal("_fromhex"))
    _install(builtin_class("float"), literal("from_number"), literal("_from_number"))
    _install(builtin_class("complex"), literal("from_number"), literal("_from_number"))
    _install(builtin_class("bytearray"), literal("fromhex"), literal("_fromhex"))
    _install(builtin_class("bytes"), literal("fromhex"), literal("_fromhex"))


def _install(cls: Class, name: Word, private_name: Word) -> None:
    dicts.store(cls.attributes, name, box(descriptors.class_method(dicts.remove(cls.attributes, private_name))))
