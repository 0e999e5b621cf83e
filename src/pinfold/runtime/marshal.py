"""Copying values between the heap and the host's CPython, keeping their types, sharing and cycles.

Each container is first made empty, and remembered, with a task to fill it, so nothing recurses on the data. What
can be hashed by its contents is filled at once, depth first. All the rest wait until nothing of that kind is
unfinished, so a key is whole by the time that it is hashed, even where it lies on a cycle.

Each item costs one unit of fuel, and a long atom more by its length. The first instance of a script's own class
to leave also pays for the class's description. No other cache changes the fuel.
"""

from pinfold.dialect.vocabulary import inline, likely
from pinfold.runtime import gil
from pinfold.runtime.layouts import PyObject
from pinfold.runtime.marshal_atoms import is_scalar, scalar_to_host, short_atom_from_host
from pinfold.runtime.marshal_in import receive
from pinfold.runtime.marshal_out import send
from pinfold.values.word import UNIT, Word


@inline
def from_host(value: PyObject) -> Word:
    """A copy of a host object, which the caller must keep alive. It returns holding the GIL."""
    gil.hold()
    atom = short_atom_from_host(value)
    return atom if likely(atom != UNIT) else receive(value)


@inline
def to_host(word: Word, stand_in: PyObject | None = None) -> PyObject:
    """A new reference to a copy of the word. It returns holding the GIL.

    A value that cannot cross raises `TypeError`, unless there is a `stand_in`: a host function that is
    given the bits of its word, and returns what takes its place.
    """
    if likely(is_scalar(word)):
        gil.hold()
        return scalar_to_host(word)
    return send(word, stand_in, False)


def plain_to_host(word: Word) -> PyObject:
    """Like `to_host`, but for builtin containers and atoms only: an instance or an opaque object raises `TypeError`."""
    return send(word, None, True)
