class Wrapping(int):
    def __add__(self, other):
        return Wrapping(super().__add__(other) % 10)

    def __neg__(self):
        return int.__neg__(self) % 10


class Metres(float):
    def __radd__(self, other):
        return "reflected"


class Tagged(str):
    def __new__(cls, text, tag):
        made = super().__new__(cls, text)
        made.tag = tag
        return made


class Doubling(list):
    def __init__(self, count):
        super().__init__(range(count))

    def __getitem__(self, index):
        return super().__getitem__(index) * 2


class Pair(tuple):
    def __new__(cls, *parts):
        return tuple.__new__(cls, parts)


class Lenient(dict):
    def __missing__(self, key):
        return key * 2

    def __setitem__(self, key, value):
        super().__setitem__(key.lower(), value)


class Bag(set):
    pass


n, text, items, table = Wrapping(7), Tagged("ab", 1), Doubling(3), Lenient(A=1)
print(
    n + 5, 5 + n, -n, n * 2, n / 2, n == 7, "abcdefgh"[n], f"{n:03d}", n.bit_length(), {7: "x"}[n], type(n + 1).__name__
)
print(1 + Metres(2), Metres(2) + 1, round(Metres(2.5)), (1).__add__(2), (1).__add__(2.0), (1.5).__rsub__(2))
print(
    text, text.tag, text + "c", text.upper(), text == "ab", {"ab": 1}[text], "-".join([text]), type(text[:1]), len(text)
)
print(items, items[2], items + [1], [1] + items, items == [0, 1, 2], sorted(items), isinstance(items, list), [*items])
print(Pair(1, 2), Pair(1) + Pair(2), hash(Pair(1)) == hash((1,)), Pair(1, 2) < Pair(2), bool(Pair()))
table["B"] = 2
items += [9]
print(
    table,
    table["zz"],
    table.get("zz"),
    "b" in table,
    dict(table),
    {**table},
    type(items).__name__,
    Bag([1]),
    Bag([1]) | {2},
)
