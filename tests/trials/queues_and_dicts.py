"""Dicts and deques, as they grow, shrink and wrap round."""

from collections import deque


def trial(draw):
    spread = [6, 40, 300][draw(3)]
    table, queue = {}, deque(maxlen=[None, None, 4, 7][draw(4)])
    actions = [
        lambda key: table.update({key: draw(9), str(key): 0}),
        lambda key: table.setdefault((key, "a"), key),
        lambda key: table.__setitem__(key / 2, key),
        lambda key: table.pop(key),
        lambda key: table.popitem(),
        lambda key: table.pop(next(iter(table), None)),
        lambda key: (table.get(key), str(key) in table, table == table.copy()),
        queue.append,
        queue.appendleft,
        lambda key: queue.extend(range(key % 5)),
        lambda key: queue.pop(),
        lambda key: queue.popleft(),
        lambda key: queue.rotate(key - 3),
        lambda key: queue.insert(draw(12) - 6, key),
        lambda key: queue.__delitem__(draw(12) - 6),
        lambda key: queue.index(key % 4, draw(8) - 4),
    ]
    for step in range(300):
        try:
            print(actions[draw(len(actions))](draw(spread)), end=" ")
        except (IndexError, KeyError, ValueError) as error:
            print(repr(error), end=" ")
        if step % 20 == 0:
            print(table, list(reversed(table)), queue)
