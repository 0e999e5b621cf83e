import operator
import re
from typing import Protocol


class Shape(Protocol):
    def area(self): ...


class Counting:
    reads = 0

    def __init__(self):
        self.size = 1

    def __getattribute__(self, name):
        Counting.reads += 1
        return "intercepted" if name == "secret" else super().__getattribute__(name)

    def __getattr__(self, name):
        return f"no {name}"

    def double(self):
        return 2 * self.size


counting = Counting()
print([(counting.double(), counting.secret, counting.other) for _ in range(2)], Counting.reads)
for attempt in (lambda: [].push, lambda: int.nothing, lambda: undefined):  # noqa: F821
    try:
        attempt()
    except (AttributeError, NameError) as error:
        print(error.name)
for attempt in (lambda: 1e200**2, Shape, lambda: operator.add(1), lambda: len(), lambda: divmod(1, 2, 3)):
    try:
        attempt()
    except (OverflowError, TypeError) as error:
        print(error.args)
for attempt in (lambda: (lambda colour: 0)(color=1), lambda: sorted([], revers=True), lambda: (lambda a: 0)(zzz=1)):
    try:
        attempt()
    except TypeError as error:
        print(str(error).partition("got")[2])
error = SyntaxError("bad", ("a/b.py", 3, 1, "x y"))
print(error, error.lineno, error.text, error.end_offset, SyntaxError("plain"), SyntaxError("plain").filename)
print(AttributeError("a", name="n", obj=1).obj, ImportError("i", name="m").name, ImportError().path)
print(repr(OSError(11, "again")), issubclass(TabError, SyntaxError), issubclass(ResourceWarning, Warning))
buffer = bytearray(b"ab cd")
found = re.search(rb"(\w+) ", buffer)
print(found[1], found.string, re.sub(rb" ", b"-", buffer), re.split(rb" ", buffer), "é\n".encode("unicode_escape"))
