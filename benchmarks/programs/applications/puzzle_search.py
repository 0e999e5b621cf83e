"""Search over immutable states: sliding tiles by A*, Sudoku with sets, and a memoised knapsack."""

from functools import cache
from heapq import heappop, heappush

SOLVED = (1, 2, 3, 4, 5, 6, 7, 8, 0)
CLUES = "..53.....8......2..7..1.5..4....53...1..7...6..32...8..6.5....9..4....3......97.."


def moves(board):
    gap = board.index(0)
    row, column = divmod(gap, 3)
    for r, c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
        if 0 <= r < 3 and 0 <= c < 3:
            tiles = list(board)
            tiles[gap], tiles[r * 3 + c] = tiles[r * 3 + c], 0
            yield tuple(tiles)


def distance(board):
    return sum(abs(at // 3 - (tile - 1) // 3) + abs(at % 3 - (tile - 1) % 3) for at, tile in enumerate(board) if tile)


def slide(start):
    frontier, seen = [(distance(start), 0, start)], {start}
    while frontier:
        _, steps, board = heappop(frontier)
        if board == SOLVED:
            return steps
        for following in moves(board):
            if following not in seen:
                seen.add(following)
                heappush(frontier, (steps + 1 + distance(following), steps + 1, following))
    return None


def candidates(grid, row, column):
    top, left = row - row % 3, column - column % 3
    box = {grid[r][c] for r in range(top, top + 3) for c in range(left, left + 3)}
    return set(range(1, 10)) - set(grid[row]) - {line[column] for line in grid} - box


def fill(grid):
    gaps = [(r, c) for r in range(9) for c in range(9) if grid[r][c] == 0]
    if not gaps:
        return True
    row, column = min(gaps, key=lambda gap: len(candidates(grid, *gap)))
    for digit in sorted(candidates(grid, row, column)):
        grid[row][column] = digit
        if fill(grid):
            return True
    grid[row][column] = 0
    return False


def best_load(items, room):
    @cache
    def best(index, left):
        if index == len(items):
            return 0
        weight, worth = items[index]
        without = best(index + 1, left)
        return without if weight > left else max(without, worth + best(index + 1, left - weight))

    return best(0, room)


def main():
    board, steps = SOLVED, 0
    for turn in range(1, 9001):
        options = list(moves(board))
        board = options[turn * turn % 1009 % len(options)]
        if turn % 40 == 0:
            steps += slide(board)
    grid = [[int(char.replace(".", "0")) for char in CLUES[at : at + 9]] for at in range(0, 81, 9)]
    print(steps, fill(grid), grid[0])
    print([best_load([(n * 37 % 91 + 3, n * 53 % 101) for n in range(100)], room) for room in range(1000, 2500, 200)])


main()
