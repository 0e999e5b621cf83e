"""A set-based cellular automaton: firing and resting cells on a wrapped hexagonal grid."""

from collections import Counter

SIZE = 96
DIRECTIONS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
BIRTH = {2}
SURVIVAL = {1, 3, 4}


def scatter(count, seed):
    cells = set()
    while len(cells) < count:
        seed = seed * 16807 % 2147483647
        cells.add((seed % 40, seed // 40 % 40))
    return cells


def around(cell):
    q, r = cell
    return [((q + dq) % SIZE, (r + dr) % SIZE) for dq, dr in DIRECTIONS]


def step(firing, resting):
    contacts = Counter(nearby for cell in firing for nearby in around(cell))
    born = {cell for cell, count in contacts.items() if count in BIRTH} - firing - resting
    kept = {cell for cell in firing if contacts[cell] in SURVIVAL}
    return born | kept, firing - kept


def cluster_sizes(cells):
    remaining = set(cells)
    sizes = []
    while remaining:
        frontier = [remaining.pop()]
        size = 0
        while frontier:
            size += 1
            for nearby in around(frontier.pop()):
                if nearby in remaining:
                    remaining.remove(nearby)
                    frontier.append(nearby)
        sizes.append(size)
    return sorted(sizes, reverse=True)


def main():
    firing, resting = scatter(500, seed=2024), set()
    touched = set(firing)
    for generation in range(1, 601):
        firing, resting = step(firing, resting)
        touched |= firing
        if generation % 150 == 0:
            sizes = cluster_sizes(firing)
            print(f"generation {generation}: {len(firing)} firing, {len(sizes)} clusters, largest {sizes[:3]}")
    print("touched:", len(touched), "checksum:", sum(q * SIZE + r for q, r in firing))


if __name__ == "__main__":
    main()
