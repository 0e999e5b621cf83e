"""Checking a value that has come from the host against an annotation. See `values/annotations.py`.

A check gives null, or a complaint: the path to what is wrong, a colon, and what it is. Verdicts on containers that
took long to check are remembered, so sharing costs no more than size does. Deep inside a recursive annotation, a
container is taken to fit while it is being checked, which ends a cycle.
"""

from typing import cast

from pinfold.dialect.vocabulary import (
    Ptr,
    bits,
    box,
    holds,
    inline,
    likely,
    literal,
    new,
    special,
    text,
    unbox,
    unlikely,
)
from pinfold.runtime import dicts, sets, strings, tuples
from pinfold.runtime.attributes import attribute_or_unit
from pinfold.runtime.comparing import same_or_equal
from pinfold.runtime.iteration import iterate, next_item
from pinfold.runtime.layouts import (
    BigInt,
    Bytes,
    Class,
    Dict,
    FrozenSet,
    HashSet,
    Instance,
    List,
    Object,
    Set,
    Str,
    Tuple,
)
from pinfold.runtime.limits import charge, enter, leave
from pinfold.runtime.words import as_object, as_short, class_of, is_object, is_short, unwrap
from pinfold.values.annotations import Form, Sort
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, TAG_BOOL, TRUE, UNIT, Word, has_tag, is_number

WORTH_REMEMBERING = 64  # steps
SUSPICIOUS_DEPTH = 16
LONGEST_SHOWN = 60  # characters of a string in a complaint

# The sorts whose parts are made when they are asked for, and so have no lasting address.
UNREMEMBERED = Sort.STR | Sort.BYTES | Sort.UNIFORM

# A verdict is a complaint or one of these.
FITS: Word = literal(True)
ASSUMED: Word = literal(False)
RELIED_ON: Word = literal(None)  # assumed, and another verdict rests on that


class Check(Object, kind=HeapKind.CELL):
    annotation: Tuple
    verdicts: Dict | None
    steps: int
    depth: int


@inline
def check(word: Word, annotation: Tuple, name: Str) -> None:
    """Raise `TypeError` unless the word fits. The message starts with the name, and the path inside the value."""
    if not _sort_of(word) & _sorts_in(annotation.items[0]):
        _check_fully(word, annotation, name)


def check_arguments(annotations: Tuple, args: Ptr[Word], count: int, names: Tuple | None) -> None:
    """Arguments that match no parameter are left for the call itself to reject."""
    positional, rest = unbox(annotations.items[0], Tuple), annotations.items[2]
    given = count - names.length if names else count
    for index in range(given):
        if likely(index < positional.length):
            parameter = unbox(positional.items[index], Tuple).items
            check(args[index], unbox(parameter[1], Tuple), unbox(parameter[0], Str))
        elif rest != NONE:
            _check_gathered(args[index], unbox(rest, Tuple), box(index - positional.length))
    if names:
        for index in range(names.length):
            _check_keyword(annotations, unbox(names.items[index], Str), args[given + index])


def _check_keyword(annotations: Tuple, name: Str, word: Word) -> None:
    parameters = unbox(annotations.items[1], Tuple)
    for index in range(parameters.length):
        parameter = unbox(parameters.items[index], Tuple).items
        if strings.equal(unbox(parameter[0], Str), name):
            check(word, unbox(parameter[1], Tuple), name)
            return
    if annotations.items[3] != NONE:
        _check_gathered(word, unbox(annotations.items[3], Tuple), box(name))


def _check_gathered(word: Word, parameter: Tuple, key: Word) -> None:
    check(word, unbox(parameter.items[1], Tuple), text(f"{parameter.items[0]}[{key!r}]"))


def _check_fully(word: Word, annotation: Tuple, name: Str) -> None:
    state = new(Check)
    state.annotation = annotation
    try:
        complaint = _judge(state, word, annotation.items[0])
    except RecursionError:
        complaint = text(": is nested too deeply to check")
    if complaint:
        raise TypeError(f"{name}{complaint}")


@inline
def _sorts_in(description: Word) -> int:
    """This serves for an alternative too."""
    return as_short(unbox(description, Tuple).items[1])


@inline
def _sort_of(word: Word) -> int:
    if is_short(word):
        return Sort.INT
    if is_number(word):
        return Sort.FLOAT
    if holds(word, Str):
        return Sort.STR
    return Sort.BOOL if has_tag(word, TAG_BOOL) else _sort_of_other(word)


def _sort_of_other(word: Word) -> int:
    if not is_object(word):
        return Sort.NONE if word == NONE else Sort.OTHER
    if holds(word, Dict):
        return Sort.DICT
    if holds(word, List):
        return Sort.LIST
    if holds(word, Tuple):
        return Sort.TUPLE
    if holds(word, Set) or holds(word, FrozenSet):
        return Sort.SET if holds(word, Set) else Sort.FROZENSET
    if holds(word, Bytes) or holds(word, BigInt):
        return Sort.BYTES if holds(word, Bytes) else Sort.INT
    if holds(word, Instance):
        return Sort.INSTANCE | (Sort.TUPLE if holds(unwrap(word), Tuple) else 0)
    specials = class_of(word).specials
    is_sequence = specials[special("__len__")] != UNIT and specials[special("__getitem__")] != UNIT
    return Sort.UNIFORM if is_sequence else Sort.OTHER


@inline
def _judge(state: Check, word: Word, description: Word) -> Str | None:
    sort = _sort_of(word)
    if likely(sort & _sorts_in(description) != 0):
        return None
    return _judge_once(state, word, sort, unbox(description, Tuple), unbox(unbox(description, Tuple).items[0], Str))


def _key(word: Word, description: Tuple) -> Word:
    return box(tuples.pair(box(bits(as_object(word))), box(bits(description))))


def _remember(state: Check, word: Word, description: Tuple, verdict: Word) -> None:
    verdicts = state.verdicts if state.verdicts else dicts.new_dict()
    state.verdicts = verdicts
    dicts.store(verdicts, _key(word, description), verdict)


def _judge_once(state: Check, word: Word, sort: int, description: Tuple, wanted: Str) -> Str | None:
    """`wanted` is how a complaint about the word itself spells the description."""
    if not is_object(word) or sort & UNREMEMBERED:
        return _try_alternatives(state, word, sort, description, wanted)
    if unlikely(state.verdicts is not None):
        verdict = dicts.get(cast(Dict, state.verdicts), _key(word, description))
        if verdict == ASSUMED:
            _remember(state, word, description, RELIED_ON)
        if verdict != UNIT:
            return unbox(verdict, Str) if holds(verdict, Str) else None
    is_assumed, steps = state.depth > SUSPICIOUS_DEPTH, state.steps
    if unlikely(is_assumed):
        _remember(state, word, description, ASSUMED)
    complaint = _try_alternatives(state, word, sort, description, wanted)
    if unlikely(is_assumed or state.steps - steps > WORTH_REMEMBERING):
        if is_assumed and complaint and dicts.get(cast(Dict, state.verdicts), _key(word, description)) != ASSUMED:
            dicts.clear(cast(Dict, state.verdicts))  # Some of them rested on what has turned out false.
        _remember(state, word, description, box(complaint) if complaint else FITS)
    return complaint


@inline
def _try_alternatives(state: Check, word: Word, sort: int, description: Tuple, wanted: Str) -> Str | None:
    """If only one alternative is of the word's sort, its complaint is the most telling."""
    complaint: Str | None = None
    tried = 0
    for index in range(2, description.length):
        if sort & _sorts_in(description.items[index]):
            alternative = unbox(description.items[index], Tuple)
            if as_short(alternative.items[0]) == Form.NAMED:
                is_alone = description.length == 3 and as_short(description.items[1]) == 0
                complaint = _judge_named(
                    state, word, sort, as_short(alternative.items[2]), None if is_alone else wanted
                )
            else:
                complaint = _judge_parts(state, word, alternative, wanted)
            if complaint is None:
                return None
            tried += 1
    return complaint if tried == 1 else text(f": expected {wanted}, got {_type_name(word)}")


def _type_name(word: Word) -> Str:
    return text("None") if word == NONE else class_of(word).name


def _judge_named(state: Check, word: Word, sort: int, place: int, wanted: Str | None) -> Str | None:
    description = unbox(state.annotation.items[place], Tuple)
    if sort & as_short(description.items[1]):
        return None
    _spend(state, 1)
    enter()
    state.depth += 1
    try:
        return _judge_once(state, word, sort, description, wanted if wanted else unbox(description.items[0], Str))
    finally:
        state.depth -= 1
        leave()


@inline
def _spend(state: Check, steps: int) -> None:
    state.steps += steps
    charge(steps)


def _judge_parts(state: Check, word: Word, alternative: Tuple, wanted: Str) -> Str | None:
    parts, count = alternative.items + 2, alternative.length - 2
    _spend(state, count)
    match as_short(alternative.items[0]):
        case Form.KEYS:
            return _judge_keys(state, unbox(word, Dict), parts, count)
        case Form.ITEMS:
            return _judge_items(state, unwrap(word), parts[0])
        case Form.ENTRIES:
            return _judge_entries(state, unbox(word, Dict), parts[0], parts[1])
        case Form.FIELDS:
            return _judge_fields(state, word, parts, count)
        case Form.CLASS:
            return _judge_class(word, unbox(parts[0], Str), wanted)
        case Form.ROW:
            return _judge_row(state, unbox(unwrap(word), Tuple), parts, count, wanted)
    for index in range(count):
        if _sort_of(parts[index]) == _sort_of(word) and same_or_equal(parts[index], word):
            return None
    return text(f": expected {wanted}, got {_shown(word)}")


def _shown(word: Word) -> Str:
    """A key or a literal, if it is brief."""
    is_brief = not is_object(word) or (holds(word, Str) and unbox(word, Str).length <= LONGEST_SHOWN)
    return text(f"{word!r}") if is_brief else text(f"<{_type_name(word)}>")


@inline
def _judge_keys(state: Check, table: Dict, parts: Ptr[Word], count: int) -> Str | None:
    for index in range(count):
        declared = unbox(parts[index], Tuple).items
        value = dicts.get_string(table, unbox(declared[0], Str))
        if likely(value != UNIT):
            complaint = _judge(state, value, declared[1])
            if unlikely(complaint is not None):
                return text(f"[{declared[0]!r}]{complaint}")
        elif declared[2] == TRUE:
            return text(f": missing key {declared[0]!r}")
    return None


def _judge_class(word: Word, name: Str, wanted: Str) -> Str | None:
    mro = class_of(word).mro
    for index in range(mro.length):
        if strings.equal(unbox(mro.items[index], Class).name, name):
            return None
    return text(f": expected {wanted}, got {_type_name(word)}")


def _judge_fields(state: Check, record: Word, parts: Ptr[Word], count: int) -> Str | None:
    for index in range(count):
        declared = unbox(parts[index], Tuple).items
        value = attribute_or_unit(record, unbox(declared[0], Str))
        if value == UNIT:
            return text(f": missing field {declared[0]!r}")
        complaint = _judge(state, value, declared[1])
        if complaint:
            return text(f".{declared[0]}{complaint}")
    return None


def _judge_row(state: Check, row: Tuple, parts: Ptr[Word], count: int, wanted: Str) -> Str | None:
    if row.length != count:
        return text(f": expected {wanted}, got a tuple of length {row.length}")
    for index in range(count):
        complaint = _judge(state, row.items[index], parts[index])
        if complaint:
            return text(f"[{index}]{complaint}")
    return None


def _judge_entries(state: Check, table: Dict, keys: Word, values: Word) -> Str | None:
    """`values` is UNIT if only the keys matter."""
    for position in range(table.used):
        _spend(state, 1)
        key, value = dicts.entry_at(table, position).key, dicts.entry_at(table, position).value
        if key != UNIT:
            complaint = _judge(state, key, keys)
            if complaint:
                return text(f" (key {_shown(key)}){complaint}")
            complaint = None if values == UNIT else _judge(state, value, values)
            if complaint:
                return text(f"[{_shown(key)}]{complaint}")
    return None


def _judge_items(state: Check, word: Word, description: Word) -> Str | None:
    if holds(word, List):
        return _judge_run(state, unbox(word, List).items.words, unbox(word, List).length, description)
    if holds(word, Tuple):
        return _judge_run(state, unbox(word, Tuple).items, unbox(word, Tuple).length, description)
    if holds(word, Dict):
        return _judge_entries(state, unbox(word, Dict), description, UNIT)
    if sets.is_set(word):
        return _judge_members(state, unbox(word, HashSet), description)
    first = next_item(iterate(word))  # The others are of the same type.
    complaint = None if first == UNIT else _judge(state, first, description)
    return text(f"[0]{complaint}") if complaint else None


def _judge_run(state: Check, items: Ptr[Word], count: int, description: Word) -> Str | None:
    for index in range(count):
        _spend(state, 1)
        complaint = _judge(state, items[index], description)
        if unlikely(complaint is not None):
            return text(f"[{index}]{complaint}")
    return None


def _judge_members(state: Check, members: HashSet, description: Word) -> Str | None:
    for position in range(members.mask + 1 if members.table else 0):
        member = sets.key_at(members, position)
        if member != UNIT:
            _spend(state, 1)
            complaint = _judge(state, member, description)
            if complaint:
                return text(f" (member {_shown(member)}){complaint}")
    return None
