"""The FILE that every command takes."""

from importlib.util import decode_source

from pinfold.cli.exits import UsageError
from pinfold.host.limits import format_size

_LARGEST_FILE = 32 << 20  # more than the compiler accepts, and an end to reading a device


def read_script(path: str) -> str:
    """A script's text, decoded as Python decodes it."""
    try:
        with open(path, "rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if len(data) > _LARGEST_FILE:
            raise UsageError(f"cannot read {path}: it is over {format_size(_LARGEST_FILE)}")
        return decode_source(data)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise UsageError(f"cannot decode {path}: {error}; save it as UTF-8") from None
