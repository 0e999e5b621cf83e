"""Listing the names in modules, functions, classes and instances."""

import math
from collections import Counter, namedtuple

LIMIT = 3
for step in range(2):
    globals()[f"made_{step}"] = step
print(made_1, "LIMIT" in globals(), globals()["math"] is math, locals() is globals(), vars() is globals())
globals()["LIMIT"] += 1
del step
print([name for name in dir() if not name.startswith("__")], LIMIT)
print([name for name in globals() if not name.startswith("__")])
len = lambda items: -1
print(len("ab"))
del len
print(len("ab"))
globals()["abs"] = str
print(abs(-1))
try:
    missing
except NameError as error:
    print(error)


def outer(b, a=1, *rest, key=None, **others):
    shared, plain = 2, 3

    def inner():
        return locals(), shared, a

    if b > 5:
        unbound = 1
    snapshot = {name: value for name, value in locals().items() if name != "inner"}
    locals()["plain"] = 9
    return snapshot, inner(), plain, dir(), [sorted(locals()) for item in "x"], "{b}".format(**vars())


print(outer(1), outer.__defaults__, outer.__kwdefaults__, outer.__dict__, sep="\n")


class Base:
    """Has a docstring."""

    size = 1

    def __init__(self):
        self.z, self.a = 1, 2

    @property
    def area(self):
        return 0


class Child(Base):
    def grow(self): ...


class Slotted:
    __slots__ = ("b", "__a", "__weakref__")

    def __init__(self):
        self.__a = 1


child = Child()
print(list(vars(Base)), list(Child.__dict__), dir(child), dir(Child), sep="\n")
print([name for name in dir(child) if not callable(getattr(child, name))])
print([name for name in dir(Slotted()) if "__" not in name[-2:]], hasattr(Slotted(), "__dict__"))
view = vars(Child)
Child.late = 5
print(view["late"], "size" in view, view.get("size", 0), type(view).__name__, vars(Base)["__static_attributes__"])
try:
    view["late"] = 1
except TypeError as error:
    print(error)
print(dir([]), dir(None), dir(Counter())[-4:], dir(math)[-3:], dir(namedtuple("P", "y x"))[-4:])
print(child.__dict__, hasattr(1, "__dict__"))


class Attributes(dict):
    def __init__(self, **entries):
        super().__init__(**entries)
        self.__dict__ = self


both = Attributes(x=1)
both.y = 2
print(both, both.x)


def hands_out_a_closure(start):
    def read():
        return start + step

    step = 1
    return locals()


print([found["read"]() for found in (hands_out_a_closure(1), hands_out_a_closure(20))])
