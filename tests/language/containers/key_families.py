class Text(str):
    pass


class Impostor:
    """Has the hash of another key, and may or may not equal it."""

    def __init__(self, key, is_equal):
        self.key, self.is_equal = key, is_equal

    def __hash__(self):
        return hash(self.key)

    def __eq__(self, other):
        return self.is_equal and self.key == other


def copies(keys):
    return ["".join(list(key)) if isinstance(key, str) else (*key,) for key in keys]


LIMIT = 2**21
STRINGS = ["", "\0", "\0\0", "a", "a\0", "abcdefg", "abcdefg\0", "abcdefg\7", "abcdefg\x08", "abcdefgh", "abcdefg\xe8"]
STRINGS += ["abcdefghi", "ā", "\1\1", "aā"]
PAIRS = [(a, b) for a in (-LIMIT, -2, -1, 0, LIMIT - 1) for b in (-2, -1, 0, 7)]

for keys in (STRINGS, PAIRS, [*PAIRS, (LIMIT, 0), (2**61 - 1, 7)]):
    for stored in (keys[::2], keys[1::2], keys[:3], keys):
        table, members = dict.fromkeys(stored, 1), set(stored)
        print("".join(f"{key in table:d}{key in members:d}{table.get(key, 0)} " for key in copies(keys)))

for key in ("ab", (3, 4)):
    for size in (0, 9):
        others = [key * (n + 2) if key == "ab" else (n, 0) for n in range(size)]
        for is_equal in (False, True):
            table = dict.fromkeys([*others, Impostor(key, is_equal)], 1)
            members = set(table)
            holders = table, table.copy(), members, members.copy(), members | {key[:1]}, frozenset(members)
            print([copies([key])[0] in holder for holder in holders], end=" ")
            print(Impostor(key, is_equal) in dict.fromkeys([*others, key]), Impostor(key, is_equal) in {*others, key})

print((1.0, True) in {(1, 1): 0}, (1, 1) in {(1.0, True): 0}, Text("ab") in {"ab": 0}, "ab" in {Text("ab")})
print(b"ab" in {"ab": 0}, "ab" in {b"ab": 0}, hash("ab") in {"ab": 0}, "ab" in {hash("ab"): 0})


def price_of(row):
    try:
        row["price"] += 1
        return row["price"]
    except (KeyError, TypeError) as error:
        return type(error).__name__


rows = [
    {"id": 1, "price": 2},
    {"price": 3},
    dict(zip("id price".split(), (4, 5), strict=True)),
    {"id": 6, "cost": 7},
    {},
    [1, 2],
]
rows += [{"id": 8, Impostor("price", False): 9}, {"id": 10, Impostor("price", True): 11}]
for row in rows * 2:
    print(price_of(rows[0]), price_of(row))
del rows[0]["price"]
print([price_of(row) for row in (rows[2], rows[0])])
