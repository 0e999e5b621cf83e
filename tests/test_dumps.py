"""Dumps, and the plain form of an error that they hold."""

import copy
import json
import random
from pathlib import Path

import pytest
from test_errors import failure

import pinfold
from pinfold.debug.plain_errors import error_as_data, error_from_data

SAMPLES = Path(__file__).parent / "dumps"


@pytest.fixture(scope="module")
def error():
    return failure((SAMPLES / "order.py").read_text("utf-8"))


def test_a_dump_keeps_all_that_the_error_had(error, tmp_path):
    error.dump(tmp_path / "crash")
    loaded = pinfold.load_dump(tmp_path / "crash")
    assert (loaded.report(), loaded.usage, loaded.source) == (error.report(), error.usage, error.source)
    odd = loaded.frames[-1].locals["odd"]
    assert odd[-1] is odd and ascii(odd) == ascii(error.frames[-1].locals["odd"])
    assert loaded.causes[0].frames[-1].locals["self"] is loaded.frames[-1].locals["items"][1]


def test_a_dump_of_version_1_still_opens():
    """Never make this file again: it stands for those that users have kept."""
    loaded = pinfold.load_dump(SAMPLES / "version_1.json")
    assert [(frame.function, frame.line) for frame in loaded.frames] == [("<module>", 28), ("total", 25)]
    assert loaded.causes[0].frames[-1].parts["self.name"] == "jam" and loaded.usage.fuel > 0
    assert ascii(loaded.frames[-1].locals["odd"]) == (
        r"[0.0, -0.0, nan, 1208925819614629174706176, b'\x00', '\xe9\ud83d\ude00', 1j, range(0, 3), "
        "datetime.date(2024, 2, 29), {(1, frozenset())}, [...]]"
    )
    assert "PRICES = {'tea': Decimal('1.50')}" in loaded.report() and "(20,000 items)" in loaded.report()


def test_a_limit_is_still_a_limit():
    loaded = error_from_data(error_as_data(failure("while True: pass", limits=pinfold.Limits(fuel=9))))
    assert (type(loaded), loaded.limit, loaded.frames[0].line) == (pinfold.LimitExceeded, "fuel", 1)


@pytest.mark.parametrize("exists", [False, True])
def test_only_its_owner_can_read_a_dump(error, tmp_path, exists):
    path = tmp_path / "crash"
    if exists:
        path.write_text("x" * 100_000)
        path.chmod(0o666)
    error.dump(path)
    assert path.stat().st_mode & 0o777 == 0o600 and pinfold.load_dump(path)


def test_a_dump_survives_an_editor(tmp_path):
    text = json.dumps(json.loads((SAMPLES / "version_1.json").read_bytes()), indent=2, sort_keys=True)
    (tmp_path / "crash").write_text(text, "utf-8-sig", newline="\r\n")
    assert pinfold.load_dump(tmp_path / "crash").type_name == "ValueError"


DAMAGE = {
    "not whole JSON": lambda data: data[:-20],
    "is not a dump": lambda data: b"[" * 100_000,
    "lacks a dump's header": lambda data: b"{}",
    "checksum": lambda data: data.replace(b'"jam"', b'"ham"'),
    "version 2": lambda data: data.replace(b'"version":1', b'"version":2'),
}


@pytest.mark.parametrize("complaint", DAMAGE)
def test_a_damaged_dump_is_refused(tmp_path, complaint):
    (tmp_path / "crash").write_bytes(DAMAGE[complaint]((SAMPLES / "version_1.json").read_bytes()))
    with pytest.raises(pinfold.LoadError, match=complaint):
        pinfold.load_dump(tmp_path / "crash")


def places_in(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places_in(value)


def test_changed_data_is_either_refused_or_usable(error):
    original, rng, refused = error_as_data(error), random.Random(5), 0
    junk = [None, True, -1, 0, 3, 40, 2**70, 1.5, "", "tuple", "set", "range", "abridged", [], [0], [[]], {}]
    for _ in range(1500):
        data = copy.deepcopy(original)
        owner, key = rng.choice(list(places_in(data)))
        owner[key] = rng.choice(junk)
        try:
            loaded = error_from_data(data)
        except ValueError:
            refused += 1
        else:
            assert loaded.report().replace("\n", "").isprintable() and str(loaded).isprintable()
    assert 500 < refused < 1500


@pytest.mark.parametrize(
    "keys",
    [
        [["tuple", [0]]],
        [*(["tuple", [index + 1]] for index in range(5000)), 0],
        [*(["tuple", [index + 1] * 2] for index in range(90)), 0],
    ],
    ids=["its own part", "deep", "exponential"],
)
def test_a_key_that_could_not_be_hashed_safely_is_refused(error, keys):
    with pytest.raises(ValueError, match="cycle|too large or too deep"):
        error_from_data(error_as_data(error) | {"values": [*keys, ["set", [0]]]})
