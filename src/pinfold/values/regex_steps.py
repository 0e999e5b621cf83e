"""The instructions of a compiled regular expression: `host/regex_compiler.py` writes them, and
`runtime/regex_matching.py` runs them.

Each is six 64-bit ints: a `Step`, then `operand`, `low`, `high`, `target` and `guard`. Registers `2 * n` and
`2 * n + 1` hold the span of group n. The next one holds the group that closed last, and the rest come in pairs, one
pair for each loop, atomic group or look-around.

An instruction that makes a choice may have a guard: a set of characters, of which one must come next for the
following instruction to lead anywhere. Zero stands for no guard.
"""

from enum import IntEnum, auto


class Step(IntEnum):
    CHAR = 0  # the character `operand`
    MEMBER = auto()  # a character in set `operand`
    RUN = auto()  # from `low` to `high` of those, longest first
    LAZY_RUN = auto()  # the same, shortest first

    FORK = auto()  # go on, and if that fails, go to `target`
    JUMP = auto()
    FAIL = auto()
    SUCCEED = auto()

    OPEN = auto()  # group `operand` starts here
    CLOSE = auto()
    IF_GROUP = auto()  # go to `target` unless the group has matched
    SAME_TEXT = auto()  # the text of the group again, compared as the `Folding` in `low` says

    # A loop's pair of registers counts its turns, and holds where its latest optional turn began.
    START_LOOP = auto()
    LOOP = auto()  # skip the AGAIN that follows until `low` turns are done; then prefer it to `target`
    LAZY_LOOP = auto()  # the same, but prefer `target`
    AGAIN = auto()  # begin a turn, unless `high` are done or the last one matched nothing

    # This pair holds the height of the stack and the position.
    ENTER = auto()
    COMMIT = auto()  # forget the alternatives found since ENTER
    REWIND = auto()  # return to the position at ENTER
    BACK = auto()  # move `operand` characters to the left

    AT_START = auto()
    AT_LINE_START = auto()
    AT_END = auto()
    AT_LAST_LINE_END = auto()
    AT_LINE_END = auto()
    AT_BOUNDARY = auto()  # of words made of set `operand`, or not at one if `low` is 0


class Folding(IntEnum):
    NONE = 0
    ASCII = auto()
    UNICODE = auto()
