def search(grid):
    seen, best = set(), 0

    def visit(row, column, length):
        nonlocal best
        if (row, column) in seen or not (0 <= row < len(grid) and 0 <= column < len(grid[0])):
            return
        seen.add((row, column))
        best = max(best, length + grid[row][column])
        spread(row, column, length + 1)

    def spread(row, column, length):
        for down, across in ((0, 1), (1, 0)):
            visit(row + down, column + across, length)

    visit(0, 0, 0)
    return best, len(seen)


print(search([[1, 2], [3, 4]]), search([[0.5, 2**70]]))


def draws(seed):
    def draw():
        nonlocal seed
        seed = [seed[0] * 7 % 11, str(seed[0])]
        return seed

    for _ in range(3):
        yield draw(), [draw() for _ in range(2)]


print(list(draws([3])))


def early():
    def read():
        return late  # noqa: F821

    try:
        read()
    except NameError as error:
        print(error)
    late = 0.0
    print(read())
    del late
    try:
        read()
    except NameError:
        print("deleted")


early()


def leaks(start):
    def inner():
        def innermost():
            return start

        return innermost

    def caller():
        return sibling()

    def sibling():
        return start + [1]

    return inner(), caller


first, second = leaks([0])
leaks(["other"])
print(first(), second())
