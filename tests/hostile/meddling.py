"""Containers that change under the builtin which is working on them, and code that is dropped while it runs."""

import array
import bisect
import collections
import datetime
import heapq
import json

victims = []


def empty(*args):
    """The allocation makes a stressed heap poison what the containers have let go of."""
    for victim in victims:
        victim.clear()
    return len([0, 0]) - 1


class Meddler:
    __hash__ = __index__ = __lt__ = __gt__ = empty

    def __eq__(self, other):
        return not empty()

    def __repr__(self):
        return str(empty())

    def __iter__(self):
        yield empty()


def doomed(container):
    victims.append(container)
    return container


def crowd():
    return [Meddler() for _ in range(9)]


def sequences():
    "done IndexError ValueError RuntimeError"
    for kind in list, collections.deque:
        yield lambda kind=kind: 0 in doomed(kind(crowd()))
        yield lambda kind=kind: doomed(kind(crowd())).remove(0)
        yield lambda kind=kind: doomed(kind(crowd())).count(0)
        yield lambda kind=kind: doomed(kind(crowd())) == doomed(kind(crowd()))
        yield lambda kind=kind: doomed(kind(crowd())) < doomed(kind(crowd()))
        yield lambda kind=kind: repr(doomed(kind(crowd())))
        yield lambda kind=kind: doomed(kind(crowd())).insert(Meddler(), 0)
    yield lambda: doomed(crowd()).sort()
    yield lambda: doomed(crowd()).sort(key=empty)
    yield lambda: max(doomed(crowd()))
    yield lambda: heapq.heapify(doomed(crowd()))
    yield lambda: heapq.heappop(doomed(crowd()))
    yield lambda: bisect.insort(doomed(crowd()), Meddler())
    yield lambda: json.dumps(doomed(crowd()), default=empty)


def buffers():
    "done IndexError ValueError TypeError"
    for make in list, bytearray, lambda items: array.array("q", items):
        yield lambda make=make: doomed(make(range(99)))[Meddler()]
        yield lambda make=make: doomed(make(range(99)))[Meddler() : 90]
        yield lambda make=make: doomed(make(range(99))).__setitem__(90, Meddler())
        yield lambda make=make: doomed(make(range(99))).__delitem__(slice(Meddler(), 90, 2))
        yield lambda make=make: doomed(make(range(99))).extend(Meddler())
        yield lambda make=make: doomed(make(range(99))).pop(Meddler())
        yield lambda make=make: doomed(make(range(99))) * Meddler()
    yield lambda: doomed(list(range(99))).__setitem__(slice(50, 90), Meddler())


def tables():
    "done KeyError RuntimeError"
    for kind in set, dict, collections.OrderedDict, collections.Counter:
        for use in (
            lambda left, right: left == right,
            lambda left, right: left | right,
            lambda left, right: left.update(right),
            lambda left, right: Meddler() in left,
            lambda left, right: repr(left),
        ):
            victims.clear()
            left, right = kind(dict.fromkeys(crowd(), 1)), kind(dict.fromkeys(crowd(), 1))
            yield lambda use=use, left=left, right=right: use(doomed(left), doomed(right))


def dropping_code():
    class Fleeting:
        def method(self):
            del Fleeting.method
            return [str(n) for n in range(9)]

    def generator():
        holder.clear()
        yield [str(n) for n in range(9)]

    holder = [generator()]
    return Fleeting().method(), next(holder[0])


def reentering():
    def generator():
        yield next(running)

    next(running := generator())


def code():
    "done ValueError"
    yield dropping_code
    yield reentering


def fields_of_dates():
    "TypeError"
    for name in "_year", "_month", "_day":
        day = datetime.date(2020, 1, 1)
        object.__setattr__(day, name, [])
        yield day.isoformat
