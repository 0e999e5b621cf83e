"""`OSError`, whose arguments may be an error number, its text and a file's name."""

from errno import (
    EACCES,
    EAGAIN,
    EALREADY,
    ECHILD,
    ECONNABORTED,
    ECONNREFUSED,
    ECONNRESET,
    EEXIST,
    EINPROGRESS,
    EINTR,
    EISDIR,
    ENOENT,
    ENOTDIR,
    EPERM,
    EPIPE,
    ESRCH,
    ETIMEDOUT,
)

from pinfold.dialect.vocabulary import box, builtin, builtin_class, text
from pinfold.runtime import exceptions
from pinfold.runtime.attributes import get_attribute, store_attribute
from pinfold.runtime.layouts import Class, Instance, Keywords, Rest, Str
from pinfold.runtime.tuples import pair
from pinfold.runtime.words import as_short, is_short
from pinfold.values.word import NONE, Word


def class_for(number: Word) -> Class:
    """The class that `OSError(number, text)` makes."""
    code = as_short(number) if is_short(number) else 0
    if code == ENOENT:
        return builtin_class("FileNotFoundError")
    if code == EEXIST:
        return builtin_class("FileExistsError")
    if code in (EPERM, EACCES):
        return builtin_class("PermissionError")
    if code in (EAGAIN, EALREADY, EINPROGRESS):
        return builtin_class("BlockingIOError")
    if code == ECHILD:
        return builtin_class("ChildProcessError")
    if code == ESRCH:
        return builtin_class("ProcessLookupError")
    if code == EPIPE:
        return builtin_class("BrokenPipeError")
    if code == EISDIR:
        return builtin_class("IsADirectoryError")
    if code == ENOTDIR:
        return builtin_class("NotADirectoryError")
    if code == EINTR:
        return builtin_class("InterruptedError")
    if code == ETIMEDOUT:
        return builtin_class("TimeoutError")
    if code == ECONNABORTED:
        return builtin_class("ConnectionAbortedError")
    if code == ECONNREFUSED:
        return builtin_class("ConnectionRefusedError")
    return builtin_class("ConnectionResetError") if code == ECONNRESET else builtin_class("OSError")


@builtin("OSError.__init__")
def initialise(self: Instance, args: Rest, keywords: Keywords) -> None:
    exceptions.set_arguments(self, args, keywords)
    if 2 <= args.length <= 5:
        store_attribute(box(self), text("errno"), args.items[0])
        store_attribute(box(self), text("strerror"), args.items[1])
        if args.length > 2 and args.items[2] != NONE:
            store_attribute(box(self), text("filename"), args.items[2])
            if args.length == 5:
                store_attribute(box(self), text("filename2"), args.items[4])
            self.fields[exceptions.ARGS] = box(pair(args.items[0], args.items[1]))


@builtin("OSError.__str__")
def message_of(self: Instance, /) -> Str:
    number, reason = get_attribute(box(self), text("errno")), get_attribute(box(self), text("strerror"))
    filename = get_attribute(box(self), text("filename"))
    target = get_attribute(box(self), text("filename2"))
    if filename != NONE and target != NONE:
        return text(f"[Errno {number}] {reason}: {filename!r} -> {target!r}")
    if filename != NONE:
        return text(f"[Errno {number}] {reason}: {filename!r}")
    return exceptions.message_of(self) if number == NONE or reason == NONE else text(f"[Errno {number}] {reason}")
