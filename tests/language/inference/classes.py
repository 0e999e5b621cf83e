class Node:
    made = 0

    def __init__(self, value, rest=None):
        Node.made += 1
        self.value = value
        self.rest = rest

    def total(self):
        return self.value + (self.rest.total() if self.rest else 0)

    @classmethod
    def of(cls, *values):
        return cls(values[0], cls.of(*values[1:])) if values else None

    @staticmethod
    def describe():
        return "node"


class Doubled(Node):
    def total(self):
        return 2 * super().total()


print(Node.of(1, 2, 3).total(), Doubled.of(1, 2.5).total(), Node.made, Doubled(1).describe())
try:
    print(Node(1).rest.value)
except AttributeError as error:
    print(error)


class Early:
    def __init__(self):
        self.report()
        self.late = 1

    def report(self):
        try:
            print(self.late + 1)
        except AttributeError as error:
            print(error)


Early().report()


class Patched:
    def answer(self):
        return 1


def ask(thing):
    return thing.answer()


thing = Patched()
print(ask(thing))
Patched.answer = lambda self: "patched"
print(ask(thing))


class Shadowed:
    rate = 2

    def answer(self):
        return self.rate * 2


first, second = Shadowed(), Shadowed()
first.rate = "own"
second.answer = lambda: "instance"
print(first.answer(), second.answer(), Shadowed().answer())


class Reflected:
    def __init__(self):
        self.count = 1


target = Reflected()
for name in ["count"]:
    setattr(target, name, "many")
print(target.count * 2)
delattr(target, name)
print(hasattr(target, "count"))
