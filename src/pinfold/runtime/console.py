"""What a script has of a process, besides its streams: arguments, a version, and a way to exit."""

from sys import hexversion
from typing import NoReturn

from pinfold.dialect.vocabulary import builtin, builtin_class, context
from pinfold.runtime.exceptions import raise_empty, raise_with
from pinfold.runtime.marshal import from_host
from pinfold.values.word import NONE, Word


@builtin("_native.arguments")
def arguments() -> Word:
    return from_host(context().arguments)


@builtin("_native.host_version")
def host_version() -> int:
    return hexversion


@builtin("sys.exit")
def exit_with(status: Word = NONE, /) -> NoReturn:
    if status == NONE:
        raise_empty(builtin_class("SystemExit"))
    raise_with(builtin_class("SystemExit"), status)


@builtin("builtins.exit")
@builtin("builtins.quit")
def quit_with(code: Word = NONE) -> NoReturn:
    raise_with(builtin_class("SystemExit"), code)
