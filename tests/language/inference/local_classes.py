"""A class in a function is one class only if the function runs once."""


def once(step):
    class Walker:
        def __init__(self, x, y=0):
            self.x, self.y = x, y

        def moved(self, *by):
            return Walker(self.x + step, *by)

    return Walker(*[1, 2]).moved(*[2.5])


def twice(step):
    class Counter:
        def next(self):
            return step

    return Counter


def in_loop(step):
    class Box:
        def get(self):
            return step

    return Box()


def maker(step):
    class Unused:
        pass

    return lambda self: step


class Borrower:
    first = maker(1)
    second = maker("two")


walker = once(3)
print(walker.x, walker.y, walker.moved().x)
first, second = twice(1), twice(2)
print(first().next(), second().next(), isinstance(first(), second))
print([box.get() for box in [in_loop(step) for step in range(3)]])
print(Borrower().first(), Borrower().second())
