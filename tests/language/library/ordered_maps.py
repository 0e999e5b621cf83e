from collections import ChainMap, OrderedDict

d = OrderedDict([("a", 1), ("b", 2)], c=3)
d.move_to_end("a")
print(d, OrderedDict(), d.keys(), d.values(), d.items(), list(reversed(d)), list(reversed(d.items())), len(d.keys()))
d.move_to_end("c", last=False)
print(
    d.copy(), d == {"a": 1, "b": 2, "c": 3}, d == OrderedDict(a=1, b=2, c=3), d.keys() & {"a"}, d.keys() == set("abc")
)
print(d.popitem(last=False), d.popitem(), d.setdefault("z", 0), d | {"y": 1}, OrderedDict.fromkeys("aba"), d.pop("b"))
d["self"] = d
print(d)

defaults = {"colour": "red", "size": 1}
settings = ChainMap({"size": 2}, defaults)
child = settings.new_child()
child["colour"] = "blue"
print(settings, child, dict(child), len(child), child.parents == settings, child.get("x", 0), list(child.items()))
match child:
    case {"size": size, **others}:
        print(size, others)

for attempt in (OrderedDict().popitem, lambda: d.move_to_end(0), lambda: settings.pop("colour"), lambda: child[0]):
    try:
        attempt()
    except KeyError as error:
        print(error)


def shuffle_ends(size):
    table, popped = OrderedDict(), []
    for turn in range(40 * size):
        key = turn * 7919 % (size + turn % 3)
        table[key] = turn
        table.move_to_end(key, last=turn % 5 < 2)
        if turn % 11 == 0:
            popped.append(table.popitem(turn % 2))
    print(list(table.items())[:6], popped[-4:], len(table), all(key in table for key in table), sum(table.values()))


for size in (1, 2, 4, 7, 30):
    shuffle_ends(size)
