from abc import ABC, ABCMeta, abstractmethod
from collections import abc as containers
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, MutableMapping, Sequence, Set


class Shape(ABC):
    @abstractmethod
    def area(self):
        return 0

    @property
    @abstractmethod
    def name(self): ...


class Half(Shape):
    def area(self):
        return super().area() + 1


class Square(Half):
    name = "square"


class Other(metaclass=ABCMeta):
    @abstractmethod
    def run(self): ...


class Squares(Sequence):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        return [0, 1, 4, 9][index]


class Upper(MutableMapping):
    def __init__(self):
        self.data = {}

    def __getitem__(self, key):
        return self.data[key.upper()]

    def __setitem__(self, key, value):
        self.data[key.upper()] = value

    def __delitem__(self, key):
        del self.data[key.upper()]

    def __iter__(self):
        return iter(self.data)

    def __len__(self):
        return len(self.data)


for cls in (Shape, Half, Square, Other, containers.Sized):
    try:
        print(cls().area(), cls().name)
    except TypeError as error:
        print(error)
squares, upper = Squares(), Upper()
upper.update({"a": 1}, b=2)
print(list(squares), 4 in squares, squares.index(9), list(reversed(squares)), squares.count(2))
print(
    dict(upper), upper.get("A"), "b" in upper, upper.pop("a"), upper == {"B": 2}, list(upper.items()), upper.popitem()
)
for value in (
    1,
    "a",
    [],
    (),
    {},
    {1},
    range(2),
    deque(),
    iter([]),
    (x for x in ""),
    len,
    int,
    {}.keys(),
    squares,
    upper,
):
    print([int(isinstance(value, kind)) for kind in (Iterable, Iterator, Sequence, Mapping, Set, Hashable, Callable)])
