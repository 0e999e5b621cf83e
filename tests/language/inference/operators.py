class Vector:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, factor):
        if isinstance(factor, str):
            return NotImplemented
        return Vector(self.x * factor, self.y * factor)

    def __neg__(self):
        return Vector(-self.x, -self.y)

    def __lt__(self, other):
        return self.x < other.x

    def __getitem__(self, index):
        return (self.x, self.y)[index]

    def __setitem__(self, index, value):
        self.x = value


class Offset(Vector):
    def __radd__(self, other):
        return "reflected"

    def __gt__(self, other):
        return "mirrored"

    def __iadd__(self, other):
        self.x += 100
        return self


total = Vector(0.0, 0.0)
for step in reversed(range(4)):
    total += -Vector(step, 1.5) * 2
    total[0] = total[0] + 1
    print(total[0], total[1], total < Vector(-7, 0))
print(total + Offset(1, 1), total < Offset(1, 1))
for vector in (Vector(1, 1), Offset(1, 1)):
    vector += total
    print(vector.x)
try:
    total * "a"
except TypeError:
    print("declined")

for row in ([1, 2], [1], [1, 2, 3]):
    try:
        first, second = row
        print(first, second, [n for n in reversed(range(first - 5, second)) if n], [2**n for n in range(-3)])
    except ValueError as error:
        print(str(error)[:25])
