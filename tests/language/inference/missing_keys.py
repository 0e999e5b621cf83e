"""An empty table does not hash a key, so even a list can come back out of its `KeyError`."""

from collections import OrderedDict

first, second = [1], [2]
try:
    {}.pop(first)
except KeyError as error:
    error.args[0].append("s")
try:
    OrderedDict().move_to_end(second)
except KeyError as error:
    error.args[0].append("t")
print([item * 2 for item in first], [item * 2 for item in second])
