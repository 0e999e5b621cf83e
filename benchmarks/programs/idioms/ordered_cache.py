"""A least-recently-used cache on an `OrderedDict`."""

from collections import OrderedDict


class Cache:
    def __init__(self, size):
        self.size, self.entries = size, OrderedDict()

    def get(self, key):
        if key not in self.entries:
            return None
        self.entries.move_to_end(key)
        return self.entries[key]

    def put(self, key, value):
        self.entries[key] = value
        self.entries.move_to_end(key)
        if len(self.entries) > self.size:
            self.entries.popitem(last=False)


def main():
    cache, seed, total = Cache(500), 1, 0
    for _ in range(4_000_000):
        seed = seed * 48271 % 2147483647
        key = seed % 900
        if (value := cache.get(key)) is None:
            cache.put(key, key * key)
        else:
            total += value
    print(total)


main()
