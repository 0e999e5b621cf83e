import random

random.seed(5)


class Fragile:
    left = 0

    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        Fragile.left -= 1
        if Fragile.left < 0:
            raise ValueError
        return self.value < other.value


for size in 5, 40, 150:
    for allowed in range(1, size * 7, size // 2 + 1):
        items = [Fragile(random.randrange(50) + index // 2 * (allowed % 2)) for index in range(size)]
        Fragile.left = allowed
        try:
            items.sort(reverse=allowed % 3 == 0)
        except ValueError:
            print(hash(tuple(item.value for item in items)))

mixed = [3, 1, 2, 9, 8, 7, 6, 5, None, 0]
try:
    mixed.sort()
except TypeError:
    print(mixed)
