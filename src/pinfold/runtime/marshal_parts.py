"""Taking a script's sets and records apart, for their copies and for what the host will do with those."""

from pinfold.dialect.vocabulary import holds, paced, special, unbox
from pinfold.runtime import dict_views, sets, tuples
from pinfold.runtime.attributes import own_attribute
from pinfold.runtime.layouts import BigInt, Dict, HashSet, Instance, List, Str, Tuple
from pinfold.runtime.limits import charge, charge_bulk, end_slice, enter, leave
from pinfold.runtime.marshal_shapes import is_hashed_by_contents, leaving_shape, overrides
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.routes import Route
from pinfold.values.word import Word


def members_of(table: HashSet) -> Tuple:
    members, position = tuples.new_tuple(table.length), -1
    for index in paced(range(table.length)):
        position = sets.next_position(table, position + 1)
        members.items[index] = sets.key_at(table, position)
    return members


def fields_of(record: Word, names: Tuple) -> Tuple:
    """A field that has not been set is UNIT."""
    fields = tuples.new_tuple(names.length)
    for index in range(names.length):
        fields.items[index] = own_attribute(record, unbox(names.items[index], Str))
    return fields


def pay_for_hashing(key: Word, depth: int) -> bool:
    """The host cannot be stopped while it hashes or compares a key, so do as much work first. False if too deep.

    The script's own hashing proves nothing, since its classes may have methods that their copies lack.
    """
    charge(1)
    if holds(unwrap(key), BigInt):
        charge_bulk(8 * unbox(unwrap(key), BigInt).length)
    parts = _compared_parts(key)
    if parts is None:
        return True
    enter()
    try:
        for index in range(parts.length):
            if depth == 0 or not pay_for_hashing(parts.items[index], depth - 1):
                return False
        return True
    finally:
        leave()


def _compared_parts(value: Word) -> Tuple | None:
    cls, plain = class_of(value), unwrap(value)
    if holds(value, Instance) and (is_hashed_by_contents(cls) or overrides(cls, special("__eq__"))):
        shape = leaving_shape(cls)
        if shape.route != Route.NONE and shape.names.length and not cls.wraps:
            end_slice()  # The host compares these slowly, and many may collide.
            return fields_of(value, shape.names)
    if holds(plain, Tuple):
        return unbox(plain, Tuple)
    if sets.is_set(plain):
        return members_of(unbox(plain, HashSet))
    if holds(plain, List):
        return tuples.tuple_of_list(unbox(plain, List))
    return tuples.tuple_of(dict_views.items_view(unbox(plain, Dict))) if holds(plain, Dict) else None
