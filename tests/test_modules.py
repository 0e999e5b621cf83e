"""`.pfm` files."""

import hashlib
import struct
from pathlib import Path

import pytest

import pinfold
from pinfold import HostFunction, LoadError, Target

# Files that users have saved must always open, so this one is never made again.
VERSION_1 = Path(__file__).parent / "modules" / "version_1.pfm"
SAVED = VERSION_1.read_bytes()
HOST = {"tax": HostFunction(lambda count: 2 * count, fuel=5)}


@pytest.fixture
def load(tmp_path):
    def load(data, host=HOST, **options):
        (tmp_path / "till.pfm").unlink(missing_ok=True)  # Some file systems flush a file that is overwritten.
        (tmp_path / "till.pfm").write_bytes(data)
        return pinfold.load(tmp_path / "till.pfm", host=host, **options)

    return load


def sealed(body):
    return body + hashlib.sha256(body).digest()


def test_a_file_of_version_1_opens_at_its_own_widths():
    program = pinfold.load(VERSION_1, host=HOST)
    assert (program.name, program.exports, program.target) == ("till.py", ("total",), Target(16, 32))
    with program.start() as box:
        assert box.function("total")([100, 250]) == 354
        with pytest.raises(pinfold.ScriptError, match="OverflowError"):
            box.function("total")([30_000, 30_000])


def test_a_round_trip_keeps_the_program(tmp_path):
    saved = pinfold.compile(pinfold.load(VERSION_1, host=HOST).source, "é.py", host=HOST, target=Target(32, None))
    saved.save(tmp_path / "copy.pfm")
    loaded = pinfold.load(str(tmp_path / "copy.pfm"), host=HOST)
    assert all(getattr(loaded, each) == getattr(saved, each) for each in ("source", "name", "exports", "target"))
    assert loaded.bounds("total") == saved.bounds("total")
    assert [path.name for path in tmp_path.iterdir()] == ["copy.pfm"]


def test_saving_writes_through_a_link(tmp_path):
    (tmp_path / "current.pfm").symlink_to("real.pfm")
    pinfold.load(VERSION_1, host=HOST).save(tmp_path / "current.pfm")
    assert pinfold.load(tmp_path / "real.pfm", host=HOST).name == "till.py"


def test_every_truncation_is_refused(load):
    for size in range(1, len(SAVED)):
        with pytest.raises(LoadError, match="truncated"):
            load(SAVED[:size])


def test_every_altered_byte_is_refused(load):
    for place, byte in enumerate(SAVED):
        with pytest.raises(LoadError):
            load(SAVED[:place] + bytes([byte ^ 1]) + SAVED[place + 1 :])


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "not a pinfold module"),
        (b"print('a script')", "not a pinfold module"),
        (SAVED + b"\n", "altered"),
        (sealed(SAVED[:4] + struct.pack("<H", 2) + SAVED[6:-32]), "version 2.*upgrade pinfold"),
        (sealed(SAVED[:6] + b"\7" + SAVED[7:-32]), "128"),
        (sealed(SAVED[:8] + struct.pack("<I", 2) + b"[]"), "malformed"),
        (sealed(SAVED[:-32].replace(b'["tax"]', b'["for"]')), "for"),
        (sealed(SAVED[:-32].replace(b"sum(prices)", b"total([1]) ")), "recursively"),
    ],
    ids=["empty", "source", "longer", "newer", "128 bits", "no module", "keyword", "verified again"],
)
def test_a_bad_file_is_refused_with_its_reason(load, data, reason):
    with pytest.raises(LoadError, match=f"cannot load .*till.pfm: .*{reason}"):
        load(data)


def test_a_narrower_target_refuses_it(load):
    assert load(SAVED, target=Target(16, 32)).target == load(SAVED, target=Target(32, 64)).target == Target(16, 32)
    for narrower in (Target(8, 64), Target(64, None)):
        with pytest.raises(LoadError, match="it needs 16-bit words and 32-bit floats"):
            load(SAVED, target=narrower)


def test_the_proof_is_made_with_the_loading_hosts_costs(load):
    dearer = load(SAVED, host={"tax": HostFunction(abs, fuel=105)})
    assert dearer.bounds("total").fuel == load(SAVED).bounds("total").fuel + 100
    with pytest.raises(LoadError, match="needs the host to provide tax"):
        load(SAVED, host=None)
