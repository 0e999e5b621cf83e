class Point:
    def __init__(self, x):
        self.x = x

    def from_origin(self):
        return self.x - self.ORIGIN.x


class Base:
    SIZE = 1


class Sized(Base):
    pass


class Left:
    pass


class Right:
    def tag(self):
        return "right"


class Both(Left, Right):
    pass


def attempt(read):
    try:
        return read()
    except AttributeError as error:
        return str(error)


def report():
    print(attempt(lambda: Point.ORIGIN.x), attempt(Point(3).from_origin), attempt(lambda: Point(1).count))
    print(Sized.SIZE, Sized().SIZE, attempt(lambda: Both().tag == 5))


report()
Point.ORIGIN = Point(1)
Sized.SIZE = 2.5
Left.tag = 5
report()
Point.count = 0
for _ in range(3):
    Point.count += 1
Point.ORIGIN = Point(0.5)
report()
own = Point(2)
own.count = "own"
print(own.count, Point.count)
