"""The errors of codecs, whose five arguments say what went wrong and where."""

from pinfold.dialect.vocabulary import box, builtin, text
from pinfold.runtime import bridge, exceptions
from pinfold.runtime.layouts import Instance
from pinfold.values.word import NONE, Word

ARGUMENT_COUNT = 5


def _argument(error: Instance, index: int) -> Word:
    args = exceptions.arguments_of(error)
    return args.items[index] if args.length == ARGUMENT_COUNT else NONE


@builtin("UnicodeDecodeError.encoding", getter=True)
@builtin("UnicodeEncodeError.encoding", getter=True)
def encoding_of(self: Instance, /) -> Word:
    return _argument(self, 0)


@builtin("UnicodeDecodeError.object", getter=True)
@builtin("UnicodeEncodeError.object", getter=True)
def object_of(self: Instance, /) -> Word:
    return _argument(self, 1)


@builtin("UnicodeDecodeError.start", getter=True)
@builtin("UnicodeEncodeError.start", getter=True)
def start_of(self: Instance, /) -> Word:
    return _argument(self, 2)


@builtin("UnicodeDecodeError.end", getter=True)
@builtin("UnicodeEncodeError.end", getter=True)
def end_of(self: Instance, /) -> Word:
    return _argument(self, 3)


@builtin("UnicodeDecodeError.reason", getter=True)
@builtin("UnicodeEncodeError.reason", getter=True)
def reason_of(self: Instance, /) -> Word:
    return _argument(self, 4)


@builtin("UnicodeDecodeError.__str__")
@builtin("UnicodeEncodeError.__str__")
def message_of(self: Instance, /) -> Word:
    args = exceptions.arguments_of(self)
    if args.length != ARGUMENT_COUNT:
        return box(exceptions.message_of(self))
    return bridge.call(text("unicode.complaint"), args.items, args.length)
