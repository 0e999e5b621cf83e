"""Game logic: small vector objects with operators, tuples as results, and a grid of neighbours."""

import math
import random

WIDTH, SIGHT = 400.0, 25.0


class Vector:
    __slots__ = ("x", "y")

    def __init__(self, x=0, y=0):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other):
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor)

    def __abs__(self):
        return math.sqrt(self.x * self.x + self.y * self.y)

    def limited(self, most):
        length = abs(self)
        return self * (most / length) if length > most else self


class Bird:
    def __init__(self):
        self.place = Vector(random.uniform(0, WIDTH), random.uniform(0, WIDTH))
        self.speed = Vector(random.random() - 0.5, random.random() - 0.5)

    def square(self):
        return int(self.place.x // SIGHT), int(self.place.y // SIGHT)

    def steer(self, others):
        centre, heading, shove, count = Vector(), Vector(), Vector(), 0
        for other in others:
            apart = self.place - other.place
            if other is not self and abs(apart) < SIGHT:
                centre += other.place
                heading += other.speed
                count += 1
                if abs(apart) < 8:
                    shove += apart
        if not count:
            return self.speed
        pull = (centre * (1 / count) - self.place) * 0.005 + (heading * (1 / count) - self.speed) * 0.05
        return (self.speed + pull + shove * 0.05).limited(3.0)


def nearby(grid, bird):
    column, row = bird.square()
    return [other for dx in (-1, 0, 1) for dy in (-1, 0, 1) for other in grid.get((column + dx, row + dy), ())]


def main():
    random.seed(11)
    flock = [Bird() for _ in range(400)]
    for _ in range(400):
        grid = {}
        for bird in flock:
            grid.setdefault(bird.square(), []).append(bird)
        for bird, speed in zip(flock, [bird.steer(nearby(grid, bird)) for bird in flock]):
            moved = bird.place + speed
            bird.place, bird.speed = Vector(moved.x % WIDTH, moved.y % WIDTH), speed
    print(len(grid), f"{max(abs(bird.speed) for bird in flock):.6f} {flock[0].place.x:.6f}")


main()
