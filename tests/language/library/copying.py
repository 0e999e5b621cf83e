import copy
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass


class Node:
    def __init__(self, value):
        self.value, self.links = value, []


class Shared:
    def __deepcopy__(self, memo):
        return self


@dataclass(frozen=True)
class Frozen:
    items: list


node = Node([1])
node.links.append(node)
node.extra = Shared()
shallow, deep = copy.copy(node), copy.deepcopy(node)
print(shallow.value is node.value, deep.value is node.value, deep.links[0] is deep, deep.extra is node.extra)
row = [0]
grid = copy.deepcopy([row, row, (row,), {"row": row}])
grid[0].append(1)
print(grid, row)
values = [
    Counter("aab"),
    defaultdict(list, a=[1]),
    OrderedDict(a=[1]),
    deque([[1]], 3),
    {1, 2},
    Frozen([1]),
    "s",
    1.5,
    len,
]
print([copy.copy(value) for value in values], copy.deepcopy(values), copy.deepcopy(values)[1]["new"], sep="\n")
print(copy.deepcopy(ValueError("bad", [1])).args, copy.copy(int), copy.deepcopy(range(3)))
try:
    copy.deepcopy(x for x in row)
except TypeError as error:
    print(error)
