def averager():
    total = count = 0
    try:
        while True:
            try:
                value = yield total / count if count else None
            except ValueError as error:
                value = yield f"skipped {error}"
            if value is None:
                return count
            total, count = total + value, count + 1
    finally:
        print("averager done")


def delegating():
    inner = averager()
    print("result", (yield from inner), (yield from inner), (yield from [1, 2]))


def stubborn():
    try:
        yield
    except GeneratorExit:
        yield


def leaking():
    yield next(iter([]))


def reentering():
    yield next(running)


def handling():
    try:
        raise KeyError("mine")
    except KeyError:
        yield 1
        raise


g = delegating()
print(next(g), g.send(2), g.send(4), g.throw(ValueError("bad")), g.send(6), next(g), list(g), next(g, "end"))
g = delegating()
next(g)
g.close()
g.close()
inside, blocked, running, finishing = handling(), stubborn(), reentering(), averager()
next(inside), next(blocked), next(finishing)
attempts = [
    lambda: 1 / 0,
    lambda: next(inside),
    blocked.close,
    lambda: list(leaking()),
    lambda: list(next(iter([])) for _ in "a"),  # noqa: C400
    lambda: next(running),
    lambda: averager().send(1),
    lambda: averager().throw(IndexError),
    lambda: finishing.send(None),
]
for attempt in attempts:
    try:
        attempt()
    except Exception as error:
        print(repr(error), repr(error.__context__))
source = [1, 2]
lazy = (item * factor for item in source)  # noqa: F821
source, factor = [], 10
print(list(lazy), list(lazy))


def recovering():
    try:
        raise KeyError("outer")
    except KeyError:
        try:
            yield
        except ValueError as error:
            yield error.__context__
    return "only once"


g = recovering()
print(next(g), repr(g.throw(ValueError)), list(g))
try:
    next(g)
except StopIteration as stop:
    print(stop.value)
