"""Grid shortest paths with heapq and tuple keys in dicts: delivery routes over rough terrain."""

import heapq
from collections import Counter

COSTS = {"road": 2, "grass": 3, "forest": 6, "marsh": 11}
KINDS = ["road"] * 2 + ["grass"] * 3 + ["forest"] * 2 + ["marsh", "rock", "rock"]
STEPS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def survey(width, height, seed):
    terrain = {}
    for y in range(height):
        for x in range(width):
            seed = (seed * 1103515245 + 12345) % 2**31
            kind = KINDS[(seed >> 12) % len(KINDS)]
            if kind != "rock":
                terrain[x, y] = kind
    return terrain


def neighbours(terrain, cell):
    x, y = cell
    for dx, dy in STEPS:
        nearby = (x + dx, y + dy)
        if nearby in terrain:
            yield nearby


def cheapest_route(terrain, start, goal):
    best = {start: 0}
    came_from = {}
    frontier = [(0, start)]
    while frontier:
        cost, cell = heapq.heappop(frontier)
        if cell == goal:
            route = [cell]
            while route[-1] in came_from:
                route.append(came_from[route[-1]])
            return cost, route[::-1]
        if cost > best[cell]:
            continue
        for nearby in neighbours(terrain, cell):
            new_cost = cost + COSTS[terrain[nearby]]
            if nearby not in best or new_cost < best[nearby]:
                best[nearby] = new_cost
                came_from[nearby] = cell
                heapq.heappush(frontier, (new_cost, nearby))
    return None, []


def main():
    terrain = survey(240, 200, seed=77)
    roads = [cell for cell, kind in terrain.items() if kind == "road"]
    stops = [roads[i * 3571 % len(roads)] for i in range(1, 53)]
    traffic = Counter()
    total = unreachable = 0
    for start, goal in zip(stops, stops[1:]):
        cost, route = cheapest_route(terrain, start, goal)
        if cost is None:
            unreachable += 1
            continue
        total += cost
        traffic.update(route)
        for cell in route:
            if traffic[cell] >= 3:
                terrain[cell] = "road"
    print("total cost:", total, "unreachable:", unreachable)
    print("cells used:", len(traffic))
    print("busiest:", sorted(traffic.items(), key=lambda item: (-item[1], item[0]))[:3])


if __name__ == "__main__":
    main()
