def everything(a, b=1, /, c=2, *rest, d, e=5, **others):
    return a, b, c, rest, d, e, others


def strict(a, b=1, /, c=2, *, d):
    return a, b, c, d


def remembers(item, seen=[]):  # noqa: B006
    seen.append(item)
    return seen


def many(a, b, c, d, e, f, g, h, i, j, k, m, n, o=0):
    return a + n + o


print(everything(0, d=4), everything(0, 1, 2, 3, 4, d=5, a=6, z=7), everything(*"ab", *[1], **{"d": 1}, e=2))
print(remembers(1), remembers(2), many(*range(13)), many(*range(12), o=5, n=1), (lambda *a, **k: (a, k))(1, x=2))
attempts = [
    lambda: strict(),
    lambda: strict(1),
    lambda: strict(1, 2, 3, 4),
    lambda: strict(1, 2, 3, 4, d=1),
    lambda: strict(a=1, d=2),
    lambda: strict(1, 2, 3, c=1, d=1),
    lambda: strict(1, d=1, unknown=2),
    lambda: many(*range(10)),
    lambda: remembers(**{1: 2}),
    lambda: (lambda: 0)(1),
    lambda: strict.__name__(),
]
for attempt in attempts:
    try:
        attempt()
    except TypeError as error:
        print(error)
print(strict.__name__, attempts[0].__qualname__, strict.__call__(1, d=2), callable(strict), callable(1))
