"""The disk cache of native code.

An entry is a checksum and then a pickle. It is written under another name and renamed, so two
processes may race to make it. An entry that is damaged, that cannot be written, or that another user could have
written, is only a miss.
"""

import contextlib
import hashlib
import os
import pickle
import stat
from collections.abc import Callable
from pathlib import Path
from typing import cast
lazy import tempfile
lazy import zlib

lazy import platformdirs

_KEY_DIGITS = 40
_CHECKSUM_BYTES = hashlib.sha256().digest_size

MOST_BYTES = 256 << 20  # for each kind of entry, so that a flood of scripts cannot push out the runtime
_WRITES_PER_PRUNING = 64  # on average


def digest(*parts: str | bytes) -> str:
    """A key that differs if any part does."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        hasher.update(len(data).to_bytes(8, "little") + data)
    return hasher.hexdigest()[:_KEY_DIGITS]


def directory() -> Path:
    return Path(os.environ.get("PINFOLD_CACHE_DIR") or platformdirs.user_cache_path("pinfold"))


def _is_private(status: os.stat_result) -> bool:
    """Whether only this user, or root, can have written it."""
    return status.st_uid in (os.geteuid(), 0) and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def read(key: str) -> object | None:
    try:
        if directory().stat().st_mode & (stat.S_IWOTH | stat.S_ISVTX) == stat.S_IWOTH:
            return None  # Anyone could have given one of our entries the name of another.
        with open(directory() / key, "rb") as file:
            entry = file.read() if _is_private(os.fstat(file.fileno())) else b""
    except OSError:
        return None
    payload = entry[_CHECKSUM_BYTES:]
    if hashlib.sha256(payload).digest() != entry[:_CHECKSUM_BYTES]:
        return None
    return cast(object, pickle.loads(payload))


def write(key: str, value: object) -> None:
    payload = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    folder, checksum = directory(), hashlib.sha256(payload).digest()
    with contextlib.suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=folder, prefix="draft-")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(checksum + payload)
            os.replace(draft, folder / key)
        finally:
            Path(draft).unlink(missing_ok=True)
        if zlib.crc32(key.encode()) % _WRITES_PER_PRUNING == 0:  # Many keys may have one payload.
            _prune(folder, kind=key.partition("-")[0])


def _prune(folder: Path, kind: str) -> None:
    """Keep the entries that were used last. A folder may be shared, so only names that are keys count."""
    found = [(path.stat(), path) for path in folder.glob(f"{kind}-{'[0-9a-f]' * _KEY_DIGITS}")]
    room = MOST_BYTES
    for status, path in sorted(found, key=lambda entry: -max(entry[0].st_atime_ns, entry[0].st_mtime_ns)):
        room -= status.st_size
        if room < 0:
            path.unlink(missing_ok=True)


def cached[T](key: str, make: Callable[[], T]) -> T:
    """The entry for `key`, which `make` supplies if there is none."""
    value = read(key)
    if value is None:
        value = make()
        write(key, value)
    return cast(T, value)
