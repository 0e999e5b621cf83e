"""The rules that no other script reaches. The checking mode tests what each one promises."""

import operator
from collections import OrderedDict

print(operator.sub(2, 0.5), operator.floordiv(-7, 2), operator.mod(-7, 2.0), operator.and_(True, True))
print(operator.xor(5, True), operator.lshift(1, 70), operator.rshift(-9, 1))

data = 2 * bytearray(b"ab")
data *= 2
print(data[7] + 1)

table = OrderedDict()
table["a"] = [1]
for value in table.values():
    value.append("s")
print(list(table.keys()), list(table.items()), [item * 2 for item in table["a"]])

print([count * text for count, text in zip([1, 2], "ab")])  # noqa: B905
print([count * text for count, text in zip([1, 2], "ab", strict=True)])
print([size + 1 for size in map(max, [1, 5], (2.5, 3), strict=True)])
