"""Sorts of plain keys, and the exact comparisons that sorts and heaps make, even under an inconsistent order."""

import heapq


def trial(draw):
    checksum, lies = 0, draw(4) == 0

    class Key:
        def __init__(self, value, number):
            self.value, self.number = value, number

        def __lt__(self, other):
            nonlocal checksum
            checksum = (checksum * 31 + self.number * 1009 + other.number) % 1000003
            return (self.value < other.value) != (lies and draw(30) == 0)

    values, spread = [], [3, 50, 100_000][draw(3)]
    for _ in range(draw(12)):
        start, stride = draw(spread), draw(5) - 2
        values += [start + stride * step if draw(20) else draw(spread) for step in range(draw(90))]
        values += [draw(spread) for _ in range(draw(20))]
    keys = [Key(value, number) for number, value in enumerate(values)]
    print([key.number for key in sorted(keys, reverse=draw(2))], checksum)
    heapq.heapify(keys)
    print([heapq.heappop(keys).number for _ in range(min(len(keys), 9))], checksum)

    for shape in (
        lambda n: n - 20,
        lambda n: (n - 20) / 7 if n % 3 else n,
        lambda n: "0123456789abcdefgh"[: n % 19] + str(n),
        lambda n: n % 19 - 9 << n % 61,
        lambda n: [n % 2, (n % 3, [str(n % 5)], ()), n % 7],
        lambda n: (n % 3, str(n % 11), -n),
        lambda n: (n % 2, float("nan") if n % 50 == 7 else n),
    ):
        shaped = [shape(value) for value in values]
        print(sorted(range(len(values)), key=shaped.__getitem__, reverse=draw(2)))
