"""The docstrings and the full names of the builtins and the library's members, which the host's CPython supplies."""

from pinfold.dialect.vocabulary import box, builtin, text, unbox, words
from pinfold.runtime import bridge
from pinfold.runtime.classes import module_of
from pinfold.runtime.layouts import Class, Str, Tuple
from pinfold.values.word import Word, get_payload


def doc_of_member(module: Word, qualified_name: Str) -> Word:
    return bridge.call(text("member.doc"), words(module, box(qualified_name)), 2)


def doc_of_class(cls: Class) -> Word:
    return doc_of_member(module_of(cls), cls.qualified_name)


def _described(function: Word) -> Tuple:
    return unbox(bridge.call(text("builtin.describe"), words(box(get_payload(function))), 1), Tuple)


@builtin("builtin_function_or_method.__module__", getter=True)
def builtin_module(self: Word, /) -> Word:
    return _described(self).items[0]


@builtin("builtin_function_or_method.__qualname__", getter=True)
def builtin_qualified_name(self: Word, /) -> Word:
    return _described(self).items[1]


@builtin("builtin_function_or_method.__doc__", getter=True)
def builtin_doc(self: Word, /) -> Word:
    return _described(self).items[2]
