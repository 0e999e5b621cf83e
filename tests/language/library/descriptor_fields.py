import operator
from dataclasses import dataclass
from datetime import date


class Capped:
    def __init__(self, most):
        self.most = most

    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner=None):
        return 0 if instance is None else getattr(instance, self.name)

    def __set__(self, instance, value):
        setattr(instance, self.name, min(value, self.most))


@dataclass
class Driver:
    name: str
    claims: int = Capped(5)


print(Driver("a"), Driver("b", 9))
print(operator.__add__(1, 2), operator.__or__(1, 2), operator.__not__(0))
try:
    date.fromisoformat(1)
except TypeError as error:
    print(error)
print([getattr(operator, f"__{name}__")(1, 2) for name in ("lt", "eq", "truediv")])
try:

    class Wrong(Capped):
        pass
except TypeError as error:
    print(error)
