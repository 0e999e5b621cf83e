"""Turns regular expressions into the instructions of `values/regex_steps.py`, for the bridge.

CPython's own parser reads a pattern, so syntax and errors are the host's. Its matcher cannot be stopped, so it
only ever sees patterns for one character: that settles what classes and case folding mean, with no tables here.
A program is proportional to its pattern, since repeats are counted rather than unrolled.
"""

import re
import threading
import warnings
from array import array
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from itertools import chain
from types import SimpleNamespace
from typing import Any

from pinfold.values.regex_steps import Folding, Step
from pinfold.values.unicode import PAGE_SHIFT

_parser: Any = import_module("re._parser")
_sre: Any = import_module("_sre")
_compile_uncached: Callable[[str], re.Pattern[str]] = import_module("re._compiler").compile

_TEMPLATE_FLAG = 1
_UNBOUNDED = 1 << 60
_LONGEST_CACHED_SET = 200
_STEPS_PER_GUARD = 16
_OPERAND, _TARGET, _GUARD = 1, 4, 5
_TAKING = {Step.CHAR, Step.MEMBER, Step.RUN, Step.LAZY_RUN}
_CHOOSING = {Step.RUN, Step.LAZY_RUN, Step.FORK, Step.LOOP}
_UNGUARDED = {Step.SUCCEED, Step.SAME_TEXT, Step.BACK, Step.REWIND, Step.COMMIT}
_ONE_CHARACTER = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
_CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "SPACE": r"\s", "NOT_SPACE": r"\S", "WORD": r"\w", "NOT_WORD": r"\W"}

# Each anchor's instruction, without and with MULTILINE.
_ANCHORS = {
    "AT_BEGINNING": (Step.AT_START, Step.AT_LINE_START),
    "AT_BEGINNING_STRING": (Step.AT_START, Step.AT_START),
    "AT_END": (Step.AT_LAST_LINE_END, Step.AT_LINE_END),
    "AT_END_STRING": (Step.AT_END, Step.AT_END),
}

_silencing = threading.Lock()


def _quietly(parse: Callable[..., Any], *args: object) -> Any:
    """A script's pattern must not put warnings in the host's log, nor fail by the host's filters."""
    with _silencing, warnings.catch_warnings(action="ignore"):
        return parse(*args)


def _spell(name: str, value: Any) -> str:
    """Write the parser's node for one character, or for part of a class, as a pattern again."""
    match name:
        case "LITERAL":
            return f"\\x{value:02x}" if value < 256 else f"\\U{value:08x}"
        case "NOT_LITERAL":
            return f"[^{_spell('LITERAL', value)}]"
        case "RANGE":
            return "-".join(_spell("LITERAL", end) for end in value)
        case "CATEGORY":
            return _CATEGORIES[value.name.removeprefix("CATEGORY_")]
        case "IN":
            return f"[{''.join(_spell(kind.name, item) for kind, item in value)}]"
    return {"ANY": ".", "NEGATE": "^"}[name]


class _Program:
    def __init__(self, groups: int) -> None:
        self.code: list[list[int]] = []
        self.sets: dict[str, int] = {}
        self.guards: dict[frozenset[int], int] = {}  # numbered after the sets, counting from one
        self.registers = 2 * (groups + 1) + 1

    def emit(self, step: Step, operand: int = 0, low: int = 0, high: int = 0, target: int = 0) -> list[int]:
        self.code.append([step, operand, low, high, target, 0])
        return self.code[-1]

    def land(self, jump: list[int]) -> None:
        jump[_TARGET] = len(self.code)

    def begin(self, step: Step) -> int:
        """Emit an instruction that takes a new pair of registers."""
        self.registers += 2
        return self.emit(step, self.registers - 2)[_OPERAND]

    def set_of(self, spelling: str, flags: int) -> int:
        modes = ("u" if flags & re.UNICODE else "a") + "i" * bool(flags & re.I) + "s" * bool(flags & re.S)
        return self.sets.setdefault(f"(?{modes}){spelling}", len(self.sets))

    def sequence(self, nodes: Any, flags: int) -> None:
        for kind, value in nodes:
            self.node(kind.name, value, flags)

    def node(self, name: str, value: Any, flags: int) -> None:
        match name:
            case "LITERAL" if not flags & re.IGNORECASE:
                self.emit(Step.CHAR, value)
            case _ if name in _ONE_CHARACTER:
                self.emit(Step.MEMBER, self.set_of(_spell(name, value), flags))
            case "BRANCH":
                self.branch(value[1], flags)
            case "SUBPATTERN":
                self.group(*value, flags=flags)
            case "MAX_REPEAT" | "MIN_REPEAT":
                self.repeat(*value, flags=flags, lazy=name == "MIN_REPEAT")
            case "POSSESSIVE_REPEAT":
                low, high, body = value
                turn = body if _is_one_character(body) else [(_parser.ATOMIC_GROUP, body)]
                self.node("ATOMIC_GROUP", [(_parser.MAX_REPEAT, (low, high, turn))], flags)
            case "ATOMIC_GROUP":
                pair = self.begin(Step.ENTER)
                self.sequence(value, flags)
                self.emit(Step.COMMIT, pair)
            case "ASSERT" | "ASSERT_NOT":
                self.look_around(*value, flags=flags, wanted=name == "ASSERT")
            case "AT" if value.name in _ANCHORS:
                self.emit(_ANCHORS[value.name][bool(flags & re.MULTILINE)])
            case "AT":
                self.emit(Step.AT_BOUNDARY, self.set_of(r"\w", flags & re.UNICODE), value.name == "AT_BOUNDARY")
            case "GROUPREF":
                folding = Folding.UNICODE if flags & re.UNICODE else Folding.ASCII
                self.emit(Step.SAME_TEXT, value, folding if flags & re.IGNORECASE else Folding.NONE)
            case "GROUPREF_EXISTS":
                self.conditional(*value, flags=flags)
            case "FAILURE":
                self.emit(Step.FAIL)
            case _:
                raise NotImplementedError(f"pinfold does not support {name} in a regular expression")

    def branch(self, choices: list[Any], flags: int) -> None:
        exits = []
        for choice in choices[:-1]:
            fork = self.emit(Step.FORK)
            self.sequence(choice, flags)
            exits.append(self.emit(Step.JUMP))
            self.land(fork)
        self.sequence(choices[-1], flags)
        for jump in exits:
            self.land(jump)

    def group(self, number: int | None, added: int, removed: int, body: Any, *, flags: int) -> None:
        _check_flags(added)
        if added & (re.ASCII | re.UNICODE):
            flags &= ~(re.ASCII | re.UNICODE).value
        if number:
            self.emit(Step.OPEN, number)
        self.sequence(body, (flags | added) & ~removed)
        if number:
            self.emit(Step.CLOSE, number)

    def repeat(self, low: int, high: int, body: Any, *, flags: int, lazy: bool) -> None:
        high = _UNBOUNDED if high == _parser.MAXREPEAT else high
        if _is_one_character(body):
            kind, value = body[0]
            self.emit(Step.LAZY_RUN if lazy else Step.RUN, self.set_of(_spell(kind.name, value), flags), low, high)
        elif (low, high) == (0, 1):
            self.branch([[], body] if lazy else [body, []], flags)
        else:
            pair, head = self.begin(Step.START_LOOP), len(self.code)
            loop = self.emit(Step.LAZY_LOOP if lazy else Step.LOOP, pair, low)
            self.emit(Step.AGAIN, pair, high=high)
            self.sequence(body, flags)
            self.emit(Step.JUMP, target=head)
            self.land(loop)

    def look_around(self, direction: int, body: Any, *, flags: int, wanted: bool) -> None:
        pair = self.begin(Step.ENTER)
        fork = None if wanted else self.emit(Step.FORK)
        if direction < 0:
            shortest, longest = body.getwidth()
            if shortest != longest:
                raise re.error("look-behind requires fixed-width pattern")
            if shortest >= 1 << 32:
                raise re.error("looks too much behind")
            self.emit(Step.BACK, shortest)
        self.sequence(body, flags)
        self.emit(Step.COMMIT, pair)
        self.emit(Step.REWIND if wanted else Step.FAIL, pair)
        if fork:
            self.land(fork)

    def conditional(self, group: int, present: Any, absent: Any, *, flags: int) -> None:
        test = self.emit(Step.IF_GROUP, group)
        self.sequence(present, flags)
        jump = self.emit(Step.JUMP)
        self.land(test)
        self.sequence(absent or [], flags)
        self.land(jump)

    def takers(self, start: int, most_steps: int) -> frozenset[int]:
        """Each character, and the complement of each set, that the code from here may take first.

        Empty if that is not known, or if the code may have an effect without taking any.
        """
        found, seen, pending = set(), set(), [start]
        while pending:
            place = pending.pop()
            if place in seen:
                continue
            seen.add(place)
            step, operand, low, _, target, _ = self.code[place]
            if step in _UNGUARDED or len(seen) > most_steps:
                return frozenset()
            if step in _TAKING:
                found.add(operand if step is Step.CHAR else ~operand)
                if step in (Step.CHAR, Step.MEMBER) or low:
                    continue
            if target:
                pending.append(target)
            if step not in (Step.JUMP, Step.FAIL):
                pending.append(place + 1)
        return frozenset(found)

    def guard(self, start: int, most_steps: int = _STEPS_PER_GUARD) -> int:
        takers = self.takers(start, most_steps)
        return self.guards.setdefault(takers, len(self.sets) + len(self.guards) + 1) if takers else 0

    def finish(self) -> bytes:
        self.emit(Step.SUCCEED)
        for following, instruction in enumerate(self.code, 1):
            if instruction[0] in _CHOOSING:
                instruction[_GUARD] = self.guard(following)
        return array("q", chain.from_iterable(self.code)).tobytes()

    def plain_text(self) -> str | None:
        takers = self.code[:-1]
        is_plain = takers and all(step is Step.CHAR for step, *_ in takers)
        return "".join(chr(each[_OPERAND]) for each in takers) if is_plain else None

    def opening_run(self) -> int:
        """The set of an unbounded run that the pattern starts with, or -1.

        Once a match has failed in such a run, none can start later in it, unless the text of a group matters.
        """
        step, operand, _, high, _, _ = next(each for each in self.code if each[0] is not Step.OPEN)
        refers_back = any(each[0] is Step.SAME_TEXT for each in self.code)
        return operand if step is Step.RUN and high == _UNBOUNDED and not refers_back else -1


def _is_one_character(nodes: Any) -> bool:
    return len(nodes) == 1 and nodes[0][0].name in _ONE_CHARACTER


def _check_flags(flags: int) -> None:
    if flags & (re.LOCALE | re.DEBUG).value or flags & _TEMPLATE_FLAG:
        raise NotImplementedError("pinfold does not support the flags LOCALE, DEBUG and TEMPLATE")


def compile_pattern(pattern: str | bytes, flags: int) -> tuple[object, ...]:
    """What `runtime/regex_automata.py` reads, the flags and the names; or an error's message and position."""
    _check_flags(flags & re.DEBUG.value)
    try:
        tree = _quietly(_parser.parse, pattern, flags)
        _check_flags(tree.state.flags)
        program = _Program(tree.state.groups - 1)
        program.sequence(tree, tree.state.flags)
    except re.error as error:
        return error.msg, error.pos
    code, state = program.finish(), tree.state
    opening = program.guard(0, len(program.code)), program.opening_run()
    tables = tuple(program.sets), tuple(tuple(sorted(takers)) for takers in program.guards)
    return (
        (code, *tables, *opening, program.registers, state.groups, program.plain_text()),
        int(state.flags),
        state.groupdict,
    )


def parse_template(template: str | bytes, groups: int, names: dict[str, int]) -> list[object] | tuple[object, ...]:
    """A list of texts and groups' numbers; or else an error's message and position."""
    try:
        parsed = _quietly(_parser.parse_template, template, SimpleNamespace(groups=groups, groupindex=names))
    except re.error as error:
        return error.msg, error.pos
    return [piece for piece in parsed if piece or piece == 0]


def _members(spelling: str, page: int) -> bytes:
    matches = _compile_uncached(spelling).match
    return bytes(bool(matches(chr(char))) for char in range(page << PAGE_SHIFT, page + 1 << PAGE_SHIFT))


_cached_members = lru_cache(1024)(_members)


def members(spelling: str, page: int) -> bytes:
    """For each character of a page, whether it is in the set."""
    return (_cached_members if len(spelling) <= _LONGEST_CACHED_SET else _members)(spelling, page)


def fold(char: int) -> int:
    """The form in which a backreference compares characters, when it ignores case."""
    return int(_sre.unicode_tolower(char))
