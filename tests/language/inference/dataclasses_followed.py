import copy
import functools
from dataclasses import FrozenInstanceError, dataclass, field, replace


@dataclass(frozen=True)
class Point:
    x: float
    y: float = 0.0


@dataclass(frozen=True)
class Labelled(Point):
    label: str = ""


@dataclass
class Tally:
    count: int = 0


@dataclass
class Route:
    start: Point
    stops: list = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    notes: dict = field(default_factory=lambda: {"n": 1.5})


@functools.total_ordering
class Version:
    def __init__(self, number):
        self.number = number

    def __eq__(self, other):
        return self.number == other.number

    def __lt__(self, other):
        return self.number < other.number

    def __abs__(self):
        return abs(self.number)

    def __call__(self, step):
        return self.number + step


class Audited:
    def __init__(self):
        object.__setattr__(self, "writes", [])

    def __setattr__(self, name, value):
        self.writes.append((name, value))

    def __enter__(self):
        return self.writes

    def __exit__(self, kind, error, traceback):
        self.ended = kind and kind.__name__
        return kind is KeyError


def counted(function):
    @functools.wraps(function)
    def wrapper(*args):
        return function(*args) + 1

    return wrapper


@counted
def double(n):
    return 2 * n


Stop = Point | Labelled | None
Stops = list[Point]
route = Route(Point(1.0))
for step in range(3):
    route.stops.append(replace(route.start, y=step))
    route.tally.count += route.notes["n"]
other, shallow = copy.deepcopy(route), copy.copy(route)
other.stops.append(Labelled(2, label="end"))
shallow.tally.count = "shared"
print(route, other, replace(other, stops=None), Point(1, 2) in {Point(1.0, 2.0)}, sep="\n")
for point in other.stops:
    try:
        point.x = "moved"
    except FrozenInstanceError as error:
        print(error, point.x + 1, isinstance(point, Labelled), isinstance(point, (int, Route)), isinstance(point, Stop))

versions = [Version(n) for n in (3, -1.5, 2)]
print([abs(v) + v(1) for v in sorted(versions, reverse=True)], versions[0] >= versions[1], versions[0] <= versions[2])

audited = Audited()
for key in ("a", 0):
    with audited as writes:
        audited.size = {0: 1}[key]
print(writes, hasattr(audited, "size"), double(4), double(0.25), double.__name__, double.__wrapped__("ab"))
