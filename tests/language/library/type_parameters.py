import typing
from typing import TYPE_CHECKING, Annotated, Any, Literal, Optional, TypeAliasType, TypeVar, Union

if TYPE_CHECKING:
    import pathlib

    from models import Row

T = TypeVar("T")
type Pairs[K, V = int] = list[tuple[K, V]]


class Box[Item: (int, str), *Rest, **Call]:
    def first[U: int](self, path: "pathlib.Path", row: "Row") -> U: ...


class Crate(Box):
    pass


print(Box.__type_params__, Box.first.__type_params__, Pairs.__type_params__, Crate.__type_params__)
print(Box.__type_params__[0].__constraints__, Pairs.__type_params__[1].__default__, (lambda: 0).__type_params__)
Made = TypeAliasType("Made", list[int])  # noqa: UP040
print(Made, Made.__value__, typing.reveal_type(3))

for hint in (int, T, Any, Pairs, list[int], int | None, Optional[str], Literal["a"], Annotated[int, 1], typing.List[T]):
    origin = getattr(hint, "__origin__", None)
    print(hint, origin is Union, origin is Literal, origin is list, origin is int, getattr(hint, "__args__", ()))
    print(isinstance(hint, TypeVar), isinstance(hint, Union), isinstance(hint, TypeAliasType))
