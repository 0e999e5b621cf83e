# ruff: noqa: B023, F821, F841
"""The module's text."""

count = 0
shadowed = "global"


def counter():
    total = 0

    def add(step=1):
        nonlocal total
        global count
        total += step
        count += 1
        return total

    return add


def deleted():
    value = 1
    del value
    return value


def deleted_cell():
    value = 1

    def read():
        return value

    del value
    return read()


def after_handler():
    try:
        raise ValueError
    except ValueError as error:
        pass
    return error


def enclosing():
    shadowed, seen = "function", "closure"

    class Inner:
        shadowed = shadowed
        also = seen
        squares = [n * n for n in range(len(also))]
        where = __qualname__
        temporary = 1
        del temporary

        def method(self):
            return shadowed

    return Inner.shadowed, Inner.also, Inner.squares, Inner.where, Inner().method(), hasattr(Inner, "temporary")


class Private:
    __secret = 1
    len = len("abc")
    if count == 0:
        chosen = "yes"
    for step in range(3):
        last = step

    def reveal(self, __default=2):
        return self.__secret + __default


add = counter()
print(add(), add(5), counter()(), count, enclosing(), __doc__, __name__)
print(Private().reveal(), Private._Private__secret, Private.len, Private.chosen, Private.last)
print([f() for f in [lambda: n for n in range(3)]], [f() for f in [lambda n=n: n for n in range(3)]])
print([last := n * 2 for n in range(3)], last, any((found := n) > 1 for n in range(5)), found)
for attempt in (deleted, deleted_cell, after_handler, lambda: missing, lambda: n):
    try:
        attempt()
    except NameError as error:
        print(type(error).__name__, error)


class Private:
    def names(self):
        import math as __math

        match {1: 2}:
            case {**__rest}:
                return __math.pi, __rest


print(Private().names())
