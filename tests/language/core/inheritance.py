class Base:
    registry = []
    made = 0

    def __init_subclass__(cls):
        super().__init_subclass__()
        Base.registry.append(cls.__name__)

    def __init__(self, **options):
        type(self).made += 1
        self.trail = ["base"]

    @property
    def size(self):
        return len(self.trail)

    @classmethod
    def create(cls):
        return cls()

    @staticmethod
    def helper(value):
        return value + 1


class Left(Base):
    def __init__(self, **options):
        super().__init__(**options)
        self.trail.append("left")


class Right(Base):
    def __init__(self, extra=None, **options):
        super().__init__(**options)
        self.trail.append(extra)

    @classmethod
    def create(cls):
        return "made", super().create().trail


class Both(Left, Right):
    @property
    def size(self):
        return super().size * 10

    @size.setter
    def size(self, value):
        self.trail = [0] * value


class Single:
    only = None

    def __new__(cls):
        cls.only = cls.only or super().__new__(cls)
        return cls.only


both = Both(extra="right")
print(both.trail, both.size, Both.create(), both.helper(1), [cls.__name__ for cls in Both.mro()], Base.registry)
both.size = 1
both.helper = lambda value: "own"
Base.later = lambda self: "added"
print(both.size, both.helper(1), both.later(), Base.made, Both.made, Single() is Single(), super(Left, both).size)
print(isinstance(both, (int, Right)), issubclass(Left, Right), Both, Both.__bases__, both.create == Both.create)
attempts = [lambda: setattr(Left(), "size", 1), lambda: both.absent, lambda: Both.absent, lambda: object(1)]
for attempt in attempts:
    try:
        attempt()
    except (AttributeError, TypeError) as error:
        print(error)
try:

    class Tangled(Base, Left):
        pass
except TypeError:
    print("no order")
