state = 1


def draw(limit):
    global state
    state = state * 1103515245 + 12345 & 0x7FFFFFFF
    return (state >> 8) % limit


makers = [
    lambda: draw(9) - 4,
    lambda: (draw(1000) - 500) << draw(38),
    lambda: [0.0, -0.0, 0, False, 1, True, -1.5, float("inf")][draw(8)],
    lambda: "common prefix "[: draw(15)] + "\0a\xff"[draw(3)] * draw(3),
    lambda: "a\u20ac"[draw(2)] * draw(3),
    lambda: (draw(3), "xyz"[draw(3)] * 9, draw(4) / 2),
    lambda: (1, 2, draw(2))[: draw(4)],
    lambda: [draw(3), draw(3)],
    lambda: float("nan") if draw(5) == 0 else draw(9) / 2,
]
for make in makers:
    for count in (0, 1, 5, 40):
        keys = [make() for _ in range(count)]
        print(sorted(range(count), key=keys.__getitem__), sorted(keys, reverse=True))

for bad in ([1, "a"], [(1, 2), (1, "a")] * 9, [None, None]):
    try:
        bad.sort()
    except TypeError as error:
        print(error, len(bad))

numbers = [3, 1, 2]
numbers.sort(key=lambda number: print(numbers) or -number)
try:
    numbers.sort(key=lambda number: numbers.append(0) or number)
except ValueError as error:
    print(error, numbers)
print(sorted("hello", reverse=1), sorted({2: 0, 1: 0}), sorted(iter((2, 1)), key=None))
