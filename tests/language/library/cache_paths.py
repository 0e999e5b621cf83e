import functools


class Odd:
    def __init__(self, answer):
        self.answer = answer

    def __lt__(self, other):
        print("lt", end=" ")
        return self.answer

    def __gt__(self, other):
        print("gt", end=" ")
        return self.answer

    __eq__ = __lt__


def noted(*args, **keywords):
    noted.calls += 1
    return args, keywords


noted.calls = 0
for options in ({"maxsize": None}, {"maxsize": 2}, {"maxsize": 0}, {"typed": True}):
    cached = functools.lru_cache(**options)(noted)
    twice = functools.cache(cached)
    for _ in range(2):
        print(cached(), cached(1), cached(1.0), cached(1, 2), cached(1, b=2), cached(*["a"]), twice(1), twice((1,)))
    print(cached.cache_info(), twice.cache_info(), noted.calls)
    cached.cache_clear()
    try:
        cached([])
    except TypeError as error:
        print(error)


@functools.cache
def depth(n):
    return depth(n - 1) + 1 if n else 0


print(depth(900))
for first in (NotImplemented, 1):
    for second in (NotImplemented, 0):
        pair = [Odd(first), Odd(second)]
        print(pair[0] == pair[1], pair[0] in pair[1:], pair[0] == "text")
        try:
            print(min(pair).answer)
        except TypeError as error:
            print(error)
