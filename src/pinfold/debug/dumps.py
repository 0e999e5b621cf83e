"""Dumps: a failure as one JSON file, which any later pinfold can open."""

import hashlib
import json
import os
import stat
from os import PathLike

from pinfold.debug.plain_errors import error_as_data, error_from_data
from pinfold.errors import LoadError, ScriptError
from pinfold.host.limits import format_size

FORMAT = "pinfold dump"
VERSION = 1

_LARGEST = 256 << 20
_OWNER_ONLY = 0o600


def _checksum(data: object) -> str:
    """It is of the data rather than of the file, so that a dump may be indented or get other line ends on its way."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def write_dump(error: ScriptError, path: str | PathLike[str]) -> None:
    data = error_as_data(error)
    dump = {"format": FORMAT, "version": VERSION, "sha256": _checksum(data), "error": data}
    with open(path, "w", encoding="ascii", opener=lambda name, flags: os.open(name, flags, _OWNER_ONLY)) as file:
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):  # A file that was there before has kept its mode.
            os.fchmod(file.fileno(), _OWNER_ONLY)
        print(json.dumps(dump, separators=(",", ":")), file=file)


def load_dump(path: str | PathLike[str]) -> ScriptError:
    """The error that `ScriptError.dump` saved. Raises `LoadError` for any other file. None of the script runs."""
    with open(path, "rb") as file:
        content = file.read(_LARGEST + 1)
    if len(content) > _LARGEST:
        raise LoadError(f"{path} is not a dump: it is over {format_size(_LARGEST)}")
    try:
        match json.loads(content):
            case {"format": kind, "version": int(version)} if kind == FORMAT and version != VERSION:
                raise LoadError(f"{path} is a dump of version {version}, and this pinfold reads {VERSION}; upgrade it")
            case {"format": kind, "version": _, "sha256": checksum, "error": data} if kind == FORMAT:
                if checksum != _checksum(data):
                    raise LoadError(f"{path} is a damaged dump: its checksum does not match")
                return error_from_data(data)
    except (json.JSONDecodeError, UnicodeError, RecursionError) as problem:
        raise LoadError(f"{path} is not a dump, or is a damaged one: it is not whole JSON") from problem
    except ValueError as problem:
        raise LoadError(f"{path} is a damaged dump: {problem}") from problem
    raise LoadError(f"{path} is not a dump, or is a damaged one: it lacks a dump's header")
