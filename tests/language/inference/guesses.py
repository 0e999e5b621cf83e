"""Where a value's class is not known, the usual one is tested for, and all the others must still work."""

import json
from collections import OrderedDict, deque


class Sink:
    def append(self, item):
        return "sunk"

    def get(self, key, default=None):
        return "got"


class Shouting(list):
    def append(self, item):
        super().append(str(item).upper())


class Word(str):
    pass


class Count(int):
    pass


values = [*json.loads('[[1], {"k": 2}, "text", 3, 2.5, null, true]'), (4, 5), {6}, deque(), Sink(), Shouting()]
values += [OrderedDict(k=7), Word("w"), Count(8), range(2), b"by", 2**70]


def examine(value):
    for attempt in (
        lambda: value.append("x"),
        lambda: value.get("k"),
        lambda: value.upper(),
        lambda: value.pop(1, 2, 3),
    ):
        try:
            print(attempt(), end=" ")
        except (AttributeError, TypeError) as error:
            print(type(error).__name__, end=" ")
    try:
        print([(item,) for item in value], end=" ")
    except TypeError:
        print("not iterable", end=" ")
    kinds = isinstance(value, int), isinstance(value, (float, str)), isinstance(value, (list, dict, set, tuple, bytes))
    print(*map(int, kinds), isinstance(value, Sink), type(value) is list, type(value).__name__)


for each in values:
    examine(each)

grown = values[0]
for item in grown:
    if len(grown) < 5:
        grown.append(item)
print(grown)

numbers = [3, 4.5, -7, True, 2**70, -0.5, 0]
for left in numbers:
    for right in numbers[:-1]:
        print(left + right, left - right, left * right, left / right, left // right, left % right, left < right)

add, spans = numbers.append, [range(2**64, 2**64 + 2), range(5, 0, -2), range(0)]
for span in spans:
    for number in span:
        add(number)
print(numbers, numbers[::-3], tuple(numbers)[1:-1:2], "sliced"[-4:], "sliced"[::-2])
