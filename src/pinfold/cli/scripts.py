"""The FILE that every command takes: a script, or a `.pfm` module."""

from importlib.util import decode_source

from pinfold.cli.exits import UsageError
from pinfold.errors import LoadError
from pinfold.host.limits import format_size
from pinfold.host.modules import MAGIC, Module, decode

_LARGEST_FILE = 32 << 20  # more than the compiler accepts, and an end to reading a device


def read_script(path: str) -> Module:
    """A script's text is decoded as Python decodes it."""
    try:
        with open(path, "rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise UsageError(f"cannot read {path}: it is over {format_size(_LARGEST_FILE)}")
        return decode(data) if path.endswith(".pfm") or data.startswith(MAGIC) else Module(path, decode_source(data))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except LoadError as error:
        raise UsageError(f"cannot load {path}: {error}") from None
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UsageError(f"cannot decode {path}: {error}; save it as UTF-8") from None


def read_runnable(path: str) -> Module:
    """One that needs nothing from a host."""
    script = read_script(path)
    if script.host:
        raise UsageError(f"cannot run {path}: it needs a host to provide {', '.join(script.host)}; use pinfold.load")
    return script
