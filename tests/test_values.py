import struct

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pinfold import values
from pinfold.values import COLLECTED, UNINIT, DebugSlotKind, NativeKind, Reference, Scalar
from pinfold.values.slots import COLLECTED_BITS

WORDS = st.integers(0, 2**64 - 1)
TAGS = st.integers(0, 7)
ADDRESSES = st.integers(1, 2**43 - 1).map(lambda granule: 16 * granule)
POINTER_KINDS = {DebugSlotKind.REFERENCE, DebugSlotKind.EXACT_INT, DebugSlotKind.WORD}


def bits_of(number):
    return struct.unpack("<Q", struct.pack("<d", number))[0]


def through_slot(kind, payload):
    return kind.read((payload + kind.store_bias) % 2**64)


def test_the_constants():
    assert (values.TAG_BASE, values.TAG_MASK, values.TAG_SHIFT) == (0xFFF8 << 48, 7 << 48, 48)
    assert (values.PAYLOAD_MASK, values.CANONICAL_NAN) == (2**48 - 1, 0x7FF8 << 48)
    assert (values.I48_MIN, values.I48_MAX) == (-(2**47), 2**47 - 1)
    names = "HEAP INT BOOL NONE UNIT FUNCTION MODULE_FN REF".split()
    assert [getattr(values, f"TAG_{name}") for name in names] == list(range(8))


@given(TAGS, st.integers(0, values.PAYLOAD_MASK))
def test_a_tagged_word_keeps_its_tag_and_payload(tag, payload):
    word = values.make_tagged(tag, payload)
    assert values.is_tagged(word) and (values.get_tag(word), values.get_payload(word)) == (tag, payload)


@given(st.integers(values.I48_MIN, values.I48_MAX))
def test_a_short_int_keeps_its_sign(number):
    assert values.sign_extend_i48(values.get_payload(values.make_tagged(values.TAG_INT, number))) == number


@given(WORDS)
def test_a_word_is_a_number_or_tagged_but_never_both(word):
    assert values.is_number(word) != values.is_tagged(word) == (word >= values.TAG_BASE)


@given(st.floats(allow_nan=False))
def test_every_double_but_a_nan_is_its_own_word(number):
    assert values.is_number(bits_of(number)) and values.is_number(values.CANONICAL_NAN)


@pytest.mark.parametrize("kind", DebugSlotKind)
def test_zero_is_unwritten_in_every_kind(kind):
    assert kind.read(0) is UNINIT


@pytest.mark.parametrize("kind", NativeKind)
def test_every_representation_has_a_slot_kind_that_agrees_about_pointers(kind):
    assert (DebugSlotKind.of(kind) in POINTER_KINDS) == kind.is_traced


@given(
    st.integers(1 - 2**63, 2**63 - 1), st.floats(allow_nan=False), st.booleans(), st.characters(), st.integers(0, 255)
)
def test_scalars_read_as_themselves(number, real, truth, char, byte):
    assert through_slot(DebugSlotKind.INT, number) == Scalar(number)
    assert bits_of(through_slot(DebugSlotKind.FLOAT, bits_of(real)).value) == bits_of(real)
    assert through_slot(DebugSlotKind.BOOL, truth).value is truth
    assert through_slot(DebugSlotKind.CHAR, ord(char)) == Scalar(char)
    assert through_slot(DebugSlotKind.BYTE, byte) == Scalar(byte)


def test_the_payloads_that_read_as_unwritten():
    assert through_slot(DebugSlotKind.INT, -(2**63)) is UNINIT
    assert through_slot(DebugSlotKind.FLOAT, 2**64 - 1) is UNINIT
    assert through_slot(DebugSlotKind.WORD, bits_of(0.0)) == Reference(NativeKind.WORD, 0)


@given(st.sampled_from([DebugSlotKind.INT, DebugSlotKind.UINT, DebugSlotKind.FLOAT, DebugSlotKind.BOOL]), WORDS)
def test_no_scalar_slot_gives_a_pointer(kind, stored):
    assume(stored)
    assert type(kind.read(stored)) is Scalar


@given(ADDRESSES)
def test_pointers_read_as_references_until_they_are_collected(address):
    word = values.make_tagged(values.TAG_HEAP, address)
    assert through_slot(DebugSlotKind.REFERENCE, address) == Reference(NativeKind.POINTER, address)
    assert through_slot(DebugSlotKind.EXACT_INT, address) == Reference(NativeKind.EXACT_INT, address)
    assert through_slot(DebugSlotKind.WORD, word) == Reference(NativeKind.WORD, word)
    assert all(kind.read(COLLECTED_BITS) is COLLECTED for kind in POINTER_KINDS)
