import gc
import pickle

import pytest

import pinfold
from pinfold.values.kinds import NativeKind
from pinfold.values.references import RefTarget

pytestmark = pytest.mark.usefixtures("isolation")

SOURCE = """
from dataclasses import dataclass
from typing import Final, TypedDict

class Tier(TypedDict):
    floor: int

class Limits:
    def __init__(self):
        self.most: int = 3
        self.private = 1

@dataclass
class Base:
    factor: float = 1.5

@dataclass
class Config(Base):
    limits: Limits | None = None

@dataclass(frozen=True)
class Sealed:
    size: int = 1

RATE: float = 0.1
COUNT: int = 3
NAME: str = "a"
TIERS: list[Tier] = [{"floor": 1}]
FIXED: Final[int] = 4
plain = [1, 2]
config, sealed = Config(limits=Limits()), Sealed()
held = config.limits
total = 0
for step in range(4):
    total += step
    last = Limits()
for never in ():
    pass
gone: int = 1

def price(amount):
    return amount * RATE * config.factor, COUNT + 1, NAME + "!", [tier["floor"] for tier in TIERS], held.most * 2

def replace():
    global config, gone
    config = Config()
    del gone
    return [[n] for n in range(50)]
"""


@pytest.fixture(scope="module", params=["on", "off", "checked"])
def program(request):
    return pinfold.compile(SOURCE, inference=request.param)


def test_the_script_sees_what_the_host_writes(program):
    box = program.start()
    written = {"RATE": 2, "COUNT": 2**70, "NAME": "long", "TIERS": [{"floor": 7}], "config.factor": 0.25}
    for path, value in {**written, "config.limits.most": -(2**63)}.items():
        box.ref(path).value = value
        assert box.ref(path).value == value
    written["TIERS"].clear()
    assert box.function("price")(10) == (5.0, 2**70 + 1, "long!", [7], -(2**64))
    assert program.start().ref("RATE").value == 0.1


def test_any_global_or_field_can_be_read(program):
    box = program.start()
    box.ref("plain").value.append(3)
    paths = "plain", "FIXED", "total", "step", "held.private", "last.most"
    assert [box.ref(path).value for path in paths] == [[1, 2], 4, 6, 3, 1, 3]


def test_a_target_names_its_slot(program):
    box = program.start()
    rate, factor = box.ref("RATE").target, box.ref("config.factor").target
    assert isinstance(rate, RefTarget.ModuleBinding) and rate != box.ref("COUNT").target
    assert isinstance(factor, RefTarget.TypedField) and factor.receiver.factor == 1.5
    assert factor.field_offset != box.ref("config.limits").target.field_offset
    assert factor.projected_kind() == box.ref("RATE").kind == NativeKind.WORD


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("RATE", "high", "RATE: expected float, got str"),
        ("TIERS", [{"floor": 1}, {"floor": "2"}], r"TIERS\[1\]\['floor'\]: expected int, got str"),
        ("held.most", 1.5, "held.most: expected int, got float"),
        ("plain", [], "read-only"),
        ("FIXED", 5, "read-only"),
        ("held.private", 2, "read-only"),
    ],
)
def test_a_refused_write_changes_nothing(program, path, value, message):
    reference = program.start().ref(path)
    before = reference.value
    with pytest.raises(TypeError, match=message):
        reference.value = value
    assert reference.value == before


def test_a_frozen_record_stays_frozen(program):
    size = program.start().ref("sealed.size")
    with pytest.raises(pinfold.ScriptError, match="cannot assign"):
        size.value = 2
    assert size.value == 1


@pytest.mark.parametrize("path", ["missing", "", "config.missing", "RATE.real", "config.", "never.x", "Config.factor"])
def test_a_path_must_exist(program, path):
    with pytest.raises(KeyError):
        program.start().ref(path)


def test_a_field_reference_keeps_its_object_and_its_sandbox_alive(program):
    box = program.start(gc_stress=True)
    factor, gone, replace = box.ref("config.factor"), box.ref("gone"), box.function("replace")
    factor.value = 8.5
    replace()
    assert box.ref("config.factor").value == 1.5
    del box, replace
    gc.collect()
    assert factor.value == 8.5
    with pytest.raises(pinfold.ScriptError, match="'gone' is not defined"):
        _ = gone.value


def test_references_end_with_a_reset_or_a_close(program):
    box = pickle.loads(pickle.dumps(program)).start()
    references = box.ref("RATE"), box.ref("config.factor")
    references[0].value = 9.0
    box.reset()
    for reference in references:
        with pytest.raises(pinfold.StaleError):
            reference.value = 1.0
    fresh = box.ref("RATE")
    assert fresh.value == 0.1
    box.close()
    with pytest.raises(RuntimeError, match="closed"):
        _ = fresh.value


def test_ref_is_only_for_scripts():
    with pytest.raises(RuntimeError, match="Sandbox.ref"):
        pinfold.ref(1)
