rows = [[1, 2], (3,), "ab", range(2)]
print([*row for row in rows], {*row for row in rows[:2]}, sum(*row for row in rows[:2]))
print({**table for table in ({"a": 1, "b": 2}, {"a": 3}) if table})
print([*[*inner for inner in outer] for outer in (rows, rows[:1])])
lazily = (*row for row in [[1], 2])
print(next(lazily))
try:
    next(lazily)
except TypeError:
    print("not iterable")
