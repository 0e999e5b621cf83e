d = {1: 10, 2: 20, 3: 30}
keys, values, items = d.keys(), d.values(), d.items()
d[4] = 40
print(keys, values, items, len(keys), len(values), len(items), bool({}.keys()))
print(4 in keys, 40 in values, (4, 40) in items, (4, 41) in items, [4, 40] in items, 5 in keys)
print(list(reversed(keys)), list(reversed(values)), list(reversed(items)))
print(keys == {1, 2, 3, 4}, {1, 2} < keys, keys <= {1}, keys != [1, 2, 3, 4], values == d.values(), items == d.items())
print(keys & {2, 9}, keys | [9], keys - [1], keys ^ {4, 5}, [1, 7] - keys, {2, 8} & keys, (0,) | keys, [1] ^ keys)
print(items & {(1, 10), (2, 0)}, items - {(1, 10)}, keys.isdisjoint([7]), items.isdisjoint([(1, 10)]))
print({1: [], 2: 3}.items() ^ {1: [], 2: 4}.items(), {1: []}.items() == {1: []}.items())
d[5] = values
print(values)

for change in (lambda: d.pop(1), lambda: d.setdefault(9)):
    iterator = iter(items)
    next(iterator)
    change()
    for _ in range(2):
        try:
            next(iterator)
        except RuntimeError as error:
            print(error)

finished = iter(d)
print(list(finished))
d[10] = 0
print(list(finished))

for size in range(1, 13):
    renamed = {}
    for number in range(size):
        renamed[number] = 0
    source = iter(renamed)
    try:
        while (key := next(source, None)) is not None:
            renamed[key + 100] = renamed.pop(key)
    except RuntimeError as error:
        print(error)
    print(list(renamed))
