"""Containers that their own items change while they are being hashed or compared.

What such an operation gives is not specified, and CPython may crash, but here the container must stay whole.
"""

import bisect
import heapq
from collections import deque

ACTIONS = {
    dict: [
        lambda c, k: c.setdefault(k, k),
        lambda c, k: c.update({k: k}),
        lambda c, k: c.pop(k),
        lambda c, k: c.popitem(),
        lambda c, k: c == c | c,
        lambda c, k: c.items() ^ {k: k}.items(),
    ],
    set: [
        lambda c, k: c.add(k),
        lambda c, k: c.update({k}, c.copy()),
        lambda c, k: c.discard(k),
        lambda c, k: c.symmetric_difference_update({k, type(k)()}),
        lambda c, k: c.intersection_update({k, *c}),
        lambda c, k: (c - {k}, c <= {k} | c, c.pop()),
    ],
    list: [heapq.heappush, heapq.heappushpop, bisect.insort, lambda c, k: heapq.heapify(c), lambda c, k: c.sort()],
    deque: [deque.append, deque.appendleft, deque.remove, deque.count, deque.index, lambda c, k: c < deque([k])],
}


def trial(draw):
    def act():
        try:
            actions[draw(len(actions))](container, Key())
        except IndexError, KeyError, RuntimeError, ValueError:
            pass

    def meddle():
        nonlocal budget
        if budget > 0 and draw(3) == 0:
            budget -= 1
            if draw(6) == 0:
                container.clear()
            for _ in range(draw(12)):
                act()
        return draw(4) == 0

    class Key:
        def __init__(self):
            self.hash = draw(3)

        def __hash__(self):
            meddle()
            return self.hash

        def __eq__(self, other):
            return meddle()

        __lt__ = __eq__

    for kind in ACTIONS:
        container, actions = kind(), ACTIONS[kind]
        for _ in range(25):
            budget = 2
            act()
            budget = 0
            print(len(container) == len([key.hash for key in container]))
