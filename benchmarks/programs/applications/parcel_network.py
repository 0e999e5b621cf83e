"""Graphs of objects: a minimum spanning tree by union-find, then breadth-first search and a topological order."""

from collections import defaultdict, deque
from dataclasses import dataclass


@dataclass
class Road:
    start: int
    end: int
    length: float


class Groups:
    def __init__(self, size):
        self.parent = list(range(size))
        self.rank = [0] * size

    def find(self, item):
        while self.parent[item] != item:
            self.parent[item] = self.parent[self.parent[item]]
            item = self.parent[item]
        return item

    def unite(self, first, second):
        first, second = self.find(first), self.find(second)
        if first == second:
            return False
        if self.rank[first] < self.rank[second]:
            first, second = second, first
        self.parent[second] = first
        self.rank[first] += self.rank[first] == self.rank[second]
        return True


def survey(depots, seed):
    roads = []
    for start in range(1, depots):
        for _ in range(4):
            seed = seed * 48271 % 2147483647
            roads.append(Road(start, max(0, start - 1 - seed % 50), seed % 9973 / 7))
    return roads


def hops_from(source, neighbours):
    hops, queue = {source: 0}, deque([source])
    while queue:
        depot = queue.popleft()
        for other in neighbours[depot]:
            if other not in hops:
                hops[other] = hops[depot] + 1
                queue.append(other)
    return hops


def longest_chain(depots, roads):
    waiting, onward = [0] * depots, defaultdict(list)
    for road in roads:
        waiting[road.end] += 1
        onward[road.start].append(road)
    ready = [depot for depot in range(depots) if not waiting[depot]]
    best = dict.fromkeys(range(depots), 0.0)
    while ready:
        for road in onward[ready.pop()]:
            best[road.end] = max(best[road.end], best[road.start] + road.length)
            waiting[road.end] -= 1
            if waiting[road.end] == 0:
                ready.append(road.end)
    return max(best.values())


def main():
    totals = [0.0, 0, 0.0]
    for seed in range(1, 91):
        roads, groups, neighbours = survey(4000, seed), Groups(4000), defaultdict(list)
        for road in sorted(roads, key=lambda road: road.length):
            if groups.unite(road.start, road.end):
                neighbours[road.start].append(road.end)
                neighbours[road.end].append(road.start)
                totals[0] += road.length
        totals[1] += sum(max(hops_from(source, neighbours).values()) for source in range(0, 4000, 500))
        totals[2] += longest_chain(4000, roads)
    print(f"tree {totals[0]:.2f}, hops {totals[1]}, chain {totals[2]:.2f}")


main()
