"""Float simulation with objects: a net of damped springs sagging in a gusty wind."""

import math

GRAVITY = -9.81
DRAG = 0.35


class Knot:
    def __init__(self, x, y, z, mass, pinned=False):
        self.x, self.y, self.z = x, y, z
        self.vx = self.vy = self.vz = 0.0
        self.fx = self.fy = self.fz = 0.0
        self.mass = mass
        self.pinned = pinned

    def push(self, fx, fy, fz):
        self.fx += fx
        self.fy += fy
        self.fz += fz

    def advance(self, dt):
        if not self.pinned:
            self.vx += (self.fx / self.mass - DRAG * self.vx) * dt
            self.vy += (self.fy / self.mass - DRAG * self.vy) * dt
            self.vz += (self.fz / self.mass - DRAG * self.vz + GRAVITY) * dt
            self.x += self.vx * dt
            self.y += self.vy * dt
            self.z += self.vz * dt
        self.fx = self.fy = self.fz = 0.0

    @property
    def kinetic_energy(self):
        return 0.5 * self.mass * (self.vx**2 + self.vy**2 + self.vz**2)


class Spring:
    def __init__(self, a, b, stiffness=120.0, damping=0.8):
        self.a, self.b = a, b
        self.stiffness = stiffness
        self.damping = damping
        self.rest = math.hypot(b.x - a.x, b.y - a.y, b.z - a.z)
        self.peak = 0.0

    def pull(self):
        a, b = self.a, self.b
        dx, dy, dz = b.x - a.x, b.y - a.y, b.z - a.z
        length = math.sqrt(dx * dx + dy * dy + dz * dz)
        opening = ((b.vx - a.vx) * dx + (b.vy - a.vy) * dy + (b.vz - a.vz) * dz) / length
        tension = self.stiffness * (length - self.rest) + self.damping * opening
        self.peak = max(self.peak, tension)
        scale = tension / length
        a.push(dx * scale, dy * scale, dz * scale)
        b.push(-dx * scale, -dy * scale, -dz * scale)


class Net:
    def __init__(self, size, spacing):
        edge = (0, size - 1)
        grid = [
            [Knot(c * spacing, r * spacing, 0.0, 0.1, pinned=r in edge and c in edge) for c in range(size)]
            for r in range(size)
        ]
        self.knots = [knot for row in grid for knot in row]
        self.springs = []
        for line in grid + list(zip(*grid)):
            self.springs.extend(Spring(a, b) for a, b in zip(line, line[1:]))
        self.time = 0.0

    def step(self, dt):
        gust = 0.08 * math.sin(1.3 * self.time)
        for spring in self.springs:
            spring.pull()
        for knot in self.knots:
            knot.push(gust, gust * math.cos(knot.x), 0.0)
            knot.advance(dt)
        self.time += dt


def main():
    net = Net(12, 0.25)
    for _ in range(4):
        for _ in range(4000):
            net.step(0.001)
        lowest = min(knot.z for knot in net.knots)
        energy = sum(knot.kinetic_energy for knot in net.knots)
        print(f"t={net.time:.1f} lowest={lowest:.4f} energy={energy:.4f}")
    print(f"peak tension {max(s.peak for s in net.springs):.3f}")


if __name__ == "__main__":
    main()
