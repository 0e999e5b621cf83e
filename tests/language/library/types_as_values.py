# ruff: noqa: UP007
from __future__ import annotations

import typing
from typing import (
    TYPE_CHECKING,
    Any,
    Callable,
    Dict,
    Generic,
    List,
    NewType,
    Optional,
    Protocol,
    TypedDict,
    TypeVar,
    cast,
)

T = TypeVar("T")
Grid = List[List[int]]
Handler = Callable[[int, str], Optional["Stack"]]
UserId = NewType("UserId", int)
print(Grid, Dict[str, Any], Optional[int], typing.Union[int, str, int], list[int], dict[str, tuple[int, ...]], T)
print(
    int | str, int | None, (int | str) == (str | int), list[int] == list[int], list[int]("ab"), UserId(3), TYPE_CHECKING
)
print(isinstance(1, int | str), isinstance(None, Optional[int]), isinstance(1.5, int | None), isinstance([], List))


class Stack(Generic[T]):
    def __init__(self):
        self.items: list[T] = []


class Numbers(Stack[int]):
    pass


class Sized(Protocol):
    def size(self) -> Unknown: ...  # noqa: F821


class Movie(TypedDict, total=False):
    title: str


print(Stack[int]().items, Numbers().items, Stack[int], cast(int, "a"), Movie(title="x"), type(Movie()))
for attempt in (lambda: isinstance([], list[int]), lambda: int[str], lambda: int | 1):
    try:
        attempt()
    except TypeError as error:
        print(error)
