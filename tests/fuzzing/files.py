"""Damaged and forged files. A forger can make a checksum too, so most cases have a right one."""

import contextlib
import copy
import hashlib
import json
import tempfile
from functools import cache
from pathlib import Path

import pinfold
from fuzzing import values
from pinfold.debug import dumps
from pinfold.debug.plain_errors import error_as_data
from pinfold.host import modules

ODDITIES = [None, True, -1, 0, 1, 2, 5, 2**31, 2**63, 10**400, 0.5, float("inf"), "", "\x1b", "\ud800", [], [[]], {}]


def mutate_bytes(rng, data):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        start, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        pieces = b"", rng.randbytes(1), b"\xff" * 4, b"[" * 5000, data[other : other + rng.randrange(40)]
        data[start : start + rng.choice([0, 1, 1, 4, len(data)])] = rng.choice(pieces)
    return bytes(data)


def mutate_data(rng, data, words=("tuple", "frozenset", "set", "dict", "object", "range")):
    """Replaces or removes some parts of a tree of lists and dicts."""
    data = copy.deepcopy(data)
    for _ in range(rng.randint(1, 3)):
        places, holders = [], [data]
        for holder in holders:
            for key in holder if isinstance(holder, dict) else range(len(holder)):
                places.append((holder, key))
                holders += [holder[key]] * isinstance(holder[key], list | dict)
        if places:
            (holder, key), (origin, origin_key) = rng.choice(places), rng.choice(places)
            alike = rng.choice(words) if isinstance(holder[key], str) else rng.randrange(30)
            holder[key] = copy.deepcopy(rng.choice([rng.choice(ODDITIES), origin[origin_key], alike, alike]))
            if rng.random() < 0.1:
                del holder[key]
    return data


@contextlib.contextmanager
def file_of(content):
    print(content)
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(content)
        yield file.name


@cache
def kept_dump():
    return json.loads((Path(__file__).parent.parent / "dumps" / "version_1.json").read_bytes())


def failure(rng):
    try:
        values.instance(False).function("fail")(values.key(rng) if rng.random() < 0.5 else values.value(rng)[:4])
    except pinfold.ScriptError as error:
        return error


def dump(rng):
    data = mutate_data(rng, kept_dump()["error"] if rng.random() < 0.5 else error_as_data(failure(rng)))
    content = json.dumps(kept_dump() | {"error": data, "sha256": dumps._checksum(data)}).encode()
    with file_of(mutate_bytes(rng, content) if rng.random() < 0.1 else content) as path:
        with contextlib.suppress(pinfold.LoadError):
            error = pinfold.load_dump(path)
            print(error, error.report())


def module(rng):
    """Its header or its contents are damaged, and whatever still loads must also start."""
    content = (Path(__file__).parent.parent / "modules" / "version_1.pfm").read_bytes()
    original = modules.decode(content)
    if rng.random() < 0.5:
        damaged = mutate_bytes(rng, content[: -modules._CHECKSUM_BYTES])
    else:
        header = list(modules._HEADER.unpack_from(content))
        contents = json.dumps(mutate_data(rng, json.loads(content[modules._HEADER.size :][: header[-1]]))).encode()
        header[rng.randint(1, 3)], header[-1] = rng.choice([0, 1, 3, 4, 5, 6, 255]), len(contents)
        damaged = modules._HEADER.pack(*header) + contents
    with file_of(damaged + hashlib.sha256(damaged).digest()) as path, contextlib.suppress(pinfold.Error):
        pinfold.load(path, host=dict.fromkeys(original.host, abs)).start().close()
