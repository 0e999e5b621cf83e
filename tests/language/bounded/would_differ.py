"""Flat values would give each of these another result than CPython does."""

from enum import Enum, IntEnum
from math import e as BASE

from pinfold import Byte, bounded

BASE = 3  # noqa: F811
TABLE = [1]


class Mixed(int, Enum):
    ONE = 1


class Level(IntEnum):
    LOW = 1


@bounded
def popped_under_a_store(n: int):
    stack = [1, n]
    stack[-1] += stack.pop()  # error: changes the length of 'stack'


@bounded
def popped_under_an_operand(n: int):
    stack = [1, n]
    return stack + [stack.pop()]  # error: changes the length of 'stack'


@bounded
def popped_by_a_key(n: int):
    stack = [1, n]
    return max((7, 8), key=lambda _: stack.pop())  # error: a key that assigns


@bounded
def inner_growth(n: int):
    rows = [[1], [2]]
    rows[0].append(n)  # error: only up to a MaxLen


@bounded
def mixed_text(member: Mixed):
    return str(member)  # error: cannot format Mixed


@bounded
def member_repr(member: Level):
    return f"{member!r}"  # error: the repr of Level


@bounded
def wide_for_a_float(x: float):
    return x == 18446744073709551617  # error: does not fit


@bounded
def wide_for_a_byte(b: Byte):
    return b // 18446744073709551617  # error: does not fit


@bounded
def anything(value: object):
    return value is None  # error: cannot look inside


@bounded
def imported_too():
    return BASE  # error: which changes at line


@bounded
def first():
    return TABLE[0]


globals()["TABLE"][0] = 2  # error: which this could change
