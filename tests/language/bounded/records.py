from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from typing import Annotated, NamedTuple

from pinfold import MaxLen, bounded


class Colour(Enum):
    RED = auto()
    GREEN = auto()
    BLUE = auto()


class Level(IntEnum):
    LOW = 10
    HIGH = 20


class Point(NamedTuple):
    x: float
    y: float = 1.0

    def scaled(self, factor: float) -> Point:
        return Point(self.x * factor, y=self.y * factor)

    @property
    def size(self) -> float:
        return abs(self.x) + abs(self.y)


@dataclass(frozen=True)
class Circle:
    centre: Point
    radius: float


@dataclass(frozen=True)
class Label:
    centre: Point
    text: Annotated[str, MaxLen(8)]
    colour: Colour | None = None


type Shape = Circle | Label
ORIGIN = Point(0.0, 0.0)


@bounded
def describe(shape: Shape | None) -> str:
    match shape:
        case None:
            kind = "nothing"
        case Circle(Point(0.0, 0.0), radius) if radius > 1:
            kind = f"large {radius:.1f}"
        case Circle(centre=centre):
            kind = f"at {centre.x:+08.3f}"
        case Label(_, text, Colour.RED | Colour.GREEN as colour):
            kind = text + " in " + colour.name
        case Label():
            kind = shape.text
    return kind


@bounded
def moved(shape: Shape, by: float) -> Shape:
    centre = shape.centre.scaled(by)._replace(y=shape.centre.size)
    if isinstance(shape, Circle):
        return replace(shape, centre=centre)
    return Label(centre, "moved") if shape.colour is None else shape


@bounded
def nearest(points: Annotated[list[Point], MaxLen(5)], limit: float | None = None) -> Point | None:
    best = None
    for point in points:
        if (limit is None or point.size < limit) and (best is None or point.size < best.size):
            best = point
    return best


@bounded
def following(colour: Colour, level: Level) -> tuple[Colour, int, bool]:
    if colour is Colour.RED:
        after = Colour.GREEN
    elif colour == Colour.GREEN:
        after = Colour(3)
    elif colour is Colour.BLUE:
        after = Colour.RED
    return after, level + colour.value, level > Level.LOW


@bounded
def same(a: Point, b: Point) -> tuple[bool, bool, bool]:
    return a == b, a < b, Circle(a, 1.0) != Circle(ORIGIN, 1.0)


@bounded
def untouched() -> tuple[Point, list[Point]]:
    points = [Point(1.0), Point(2.0)]
    first = points[0]
    points[0] = points[1].scaled(2.0)
    return first, points


@bounded
def fallback(n: int | None) -> int:
    return (n or 7) + 1


shapes = [Circle(ORIGIN, 2.0), Circle(Point(-1.25), 2.0), Label(ORIGIN, "né", Colour.GREEN), Label(Point(2.0), "b")]
for shape in shapes:
    print(describe(shape), moved(shape, 2.0))
print(describe(None), nearest([]), nearest([Point(3.0), Point(-2.0), Point(2.0)]), nearest([Point(3.0)], 2.0))
print([following(colour, level) for colour in Colour for level in Level])
print(same(Point(0.0, -0.0), Point(-0.0, 0.0)), same(Point(1.0, 2.0), Point(1.0, 3.0)))
print(untouched(), fallback(None), fallback(0), fallback(3))
