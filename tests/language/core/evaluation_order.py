log = []


def note(value):
    log.append(value)
    return value


def flush(*results):
    print(results, log)
    log.clear()


class Box:
    next = None


table, items = {}, [0, 1, 2]
table[note("key")] = note("value")
note(items)[note(0)] += note(5)
flush({note(1): note(2), **note({3: 4})}, {note(k): note(-k) for k in (7,)})
flush(
    note(1) < note(2) < note(0) < note(9), note(0) and note(1), note("") or note("b"), note(1) if note(0) else note(2)
)
flush(
    note(max)(note(1), *note([2]), key=note(None)), f"{note(1):{note(3)}}{note('a')!r}", note("abc")[note(0) : note(2)]
)


def rebinding():
    index = 0
    index, items[index] = 1, "second"
    first = node = Box()
    node.next = node = Box()
    value = 1
    pair = value, (value := 2), value
    value += (value := 10)
    a, b = b, a = 1, 2
    return items, first.next is node, pair, value, a, b


flush(rebinding())
head, *middle, (left, right), [*tail] = 1, 2, 3, "ab", range(2)
for number, *words in [(1, "a", "b"), (2,)]:
    flush(number, words)
items[1:], table["x"] = "xyz", 0
del items[0], items[::2]
flush(head, middle, left, right, tail, items, (*"ab", *[1]), [y for x in ([1, 2], [3]) if x for y in x if y != 2])
for value in ([1], [1, 2, 3], iter("abc"), 5):
    try:
        left, right = value
    except (ValueError, TypeError) as error:
        print(error)
