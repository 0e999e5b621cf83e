import functools
from collections.abc import Callable as Function
from dataclasses import InitVar, dataclass
from typing import (
    Annotated,
    AnyStr,
    Callable,
    ClassVar,
    List,
    Literal,
    NewType,
    NotRequired,
    Optional,
    Pattern,
    TextIO,
    TypedDict,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)


def convert[T](a: int, /, b: "list[Node]" = (), *rest: T, c: Annotated[float, "m"] = 0, **more: Literal["x"]) -> None:
    pass


@functools.wraps(convert)
def wrapper(): ...


@dataclass
class Node:
    Kind = int
    count: ClassVar[int] = 0
    kind: Kind
    seed: InitVar[int]
    next: Optional["Node"] = None

    def link(self, other: "Node | None") -> Kind: ...


print(convert.__annotations__, wrapper.__annotations__ == {} or list(wrapper.__annotations__), sep="\n")
print(get_type_hints(convert), get_type_hints(convert, include_extras=True)["c"].__metadata__, sep="\n")
print(Node.__annotations__, get_type_hints(Node), get_type_hints(Node(1, 2).link), (lambda: 0).__annotations__)
print(get_origin(get_type_hints(Node)["count"]), get_origin(Literal[1]) is Literal, Literal[1, 2] == Literal[2, 1])
print(Callable[[int, str], None], get_args(Callable[[int], str]), get_args(Function[[int], str]), List[None])
print(Pattern[str], TextIO, AnyStr, AnyStr.__constraints__, TypeVar("T", bound=int, default=int).__bound__)

type Table[K] = dict[K, list[Node]]
print(Table, Table[int], Table | None, Table.__name__, Table.__value__, NewType("Id", int).__supertype__)


class Movie(TypedDict):
    title: str
    year: NotRequired[int]


class Review(Movie, total=False):
    stars: int


Point = TypedDict("Point", {"x": int, "y": NotRequired[int]})
for cls in Review, Point:
    print(sorted(cls.__required_keys__), sorted(cls.__optional_keys__), cls.__total__, get_type_hints(cls))
print(Review.__annotations__, is_typeddict(Point), is_typeddict(dict), Point(x=1))
print(Node.__doc__, List[int].__name__, list[int].__name__)
