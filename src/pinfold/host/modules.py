"""`.pfm` files. One holds a program's source and no native code, so loading it compiles and verifies it again.

| bytes | hold |
|---|---|
| 4 | `PFM` and a zero |
| 2 | the format's version |
| 1, 1 | `word_bits_log2` and `float_bits_log2`, where zero means no floats |
| 4 | the size of the contents |
| that many | the contents, as JSON: "name", "source", "exports", and the "host" names |
| 32 | the SHA-256 of all that comes before |

Numbers are little-endian.
"""

import os
import struct
from collections.abc import Mapping
from typing import NamedTuple
lazy import hashlib
lazy import json
lazy import tempfile
lazy from pathlib import Path

from pinfold.errors import CompileError, LoadError
from pinfold.values.flat.targets import HOST, Target
lazy from pinfold.host.program import InferenceMode, Program, compile

MAGIC = b"PFM\0"
VERSION = 1
LARGEST_FILE = 64 << 20

_HEADER = struct.Struct("<4sHBBI")
_CHECKSUM_BYTES = 32


class Module(NamedTuple):
    name: str
    source: str
    exports: tuple[str, ...] | None = None
    host: tuple[str, ...] = ()
    target: Target = HOST


def encode(module: Module) -> bytes:
    target = module.target
    contents = json.dumps({key: value for key, value in module._asdict().items() if key != "target"}).encode()
    data = _HEADER.pack(MAGIC, VERSION, target.word_bits_log2, target.float_bits_log2, len(contents)) + contents
    return data + hashlib.sha256(data).digest()


def decode(data: bytes) -> Module:
    """Raises `LoadError`."""
    if not data or not MAGIC.startswith(data[: len(MAGIC)]):
        raise LoadError("it is not a pinfold module")
    if len(data) < _HEADER.size:
        raise LoadError("it is truncated")
    _, version, word_bits_log2, float_bits_log2, size = _HEADER.unpack_from(data)
    if version > VERSION:
        raise LoadError(f"it has format version {version}, and this pinfold reads up to {VERSION}; upgrade pinfold")
    end = _HEADER.size + size
    if len(data) < end + _CHECKSUM_BYTES:
        raise LoadError("it is truncated")
    if hashlib.sha256(data[:end]).digest() != data[end:]:
        raise LoadError("it has been altered: its checksum does not match")
    try:
        target = Target(1 << word_bits_log2, 1 << float_bits_log2 if float_bits_log2 else None)
        contents = json.loads(data[_HEADER.size : end])
    except (ValueError, RecursionError) as error:
        raise LoadError(f"it is malformed: {error}") from None
    match contents:
        case {"name": str(name), "source": str(source), "exports": list(exports), "host": list(host)}:
            if all(isinstance(each, str) and each.isidentifier() for each in (*exports, *host)):
                return Module(name, source, tuple(exports), tuple(host), target)
    raise LoadError("it is malformed: its contents are not those of a module")


def save(program: Program, path: str | os.PathLike[str]) -> None:
    """The file appears whole or not at all."""
    data = encode(Module(program.name, program.source, program.exports, tuple(program.host), program.target))
    if os.path.exists(path) and not os.path.isfile(path):  # Renaming over a device or a pipe would destroy it.
        Path(path).write_bytes(data)
        return
    path = Path(path).resolve()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(data)
        draft.replace(path)


def load(
    path: str | os.PathLike[str],
    *,
    host: Mapping[str, object] | None = None,
    target: Target | None = None,
    inference: InferenceMode | None = None,
) -> Program:
    """The program in a `.pfm` file, at its own widths. `target` is the widest that this host is to run.

    Raises `LoadError` for a file that is damaged, newer or too wide, or that does not compile with this `host`.
    """
    if not isinstance(target, Target | None):
        raise TypeError(f"target must be a pinfold.Target, not {type(target).__name__}")
    with open(path, "rb") as file:
        data = file.read(LARGEST_FILE)
    try:
        module = decode(data)
        if not (target or HOST).can_run(module.target):
            raise LoadError(f"it needs {module.target}, and the target has {target}")
        if missing := [name for name in module.host if name not in (host or {})]:
            raise LoadError(f"it needs the host to provide {', '.join(missing)}")
        return compile(
            module.source, module.name, host=host, exports=module.exports, target=module.target, inference=inference
        )
    except (LoadError, CompileError) as error:
        cause = error if isinstance(error, CompileError) else None
        raise LoadError(f"cannot load {os.fspath(path)}: {error}") from cause
