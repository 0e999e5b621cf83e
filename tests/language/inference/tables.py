def table():
    return [
        {"id": 1, "tags": ["a"], "pair": (1, [2])},
        {"id": 2**70, "tags": [], "pair": (1, 2), "id2": -1.5},
        [[], {}, ()],
        ([None], "text", b"bytes"),
        {1: "first", 2.0: "second"},
    ]


first, second = table(), table()
first[0]["tags"].append(3)
first[0]["pair"][1].append("x")
print(first, second, first[2][0] is second[2][0])

GRID = [[1, 2], [3, 4], [5, 6], [7, 8], [9, 10]]
GRID[0][1] = 0.5
print(sum(a * b for a, b in GRID))
n = len(GRID)
print([n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n + 1, "after", n + 2])
