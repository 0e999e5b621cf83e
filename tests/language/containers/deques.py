from collections import deque


def attempt(action):
    try:
        print(action())
    except (IndexError, RuntimeError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


d = deque("abc")
d.append("d")
d.appendleft("z")
d.extend(d)
d.extendleft("12")
print(d, len(d), d.pop(), d.popleft(), d[0], d[-1], d.count("a"), d.index("a", 3), "z" in d, d.maxlen)
for steps in (1, -3, 25, 0):
    d.rotate(steps)
    d.insert(steps, steps)
    del d[steps % 7]
    print("".join(map(str, d)))
d.remove("c")
d.reverse()
d[1] = d
print(d, len(list(reversed(d))))

window = deque(range(10), maxlen=3)
window.appendleft(0)
print(window, window.copy(), window + deque([1]), window * 2, 0 * window, deque([1], 0), bool(deque()))
print(window == deque([0, 7, 8]), window < deque([1]), window == [0, 7, 8], window != window)
attempt(deque().pop)
attempt(deque().popleft)
attempt(lambda: window[3])
attempt(lambda: window[:1])
attempt(lambda: window.insert(0, 1))
attempt(lambda: window.remove(5))
attempt(lambda: deque([], -1))
print(deque.__hash__, deque, deque.__qualname__)
attempt(lambda: [window.append(item) for item in window])


class Queue(deque):
    pass


queue = Queue([1, 2], maxlen=5)
queue += [3]
print(queue, queue.copy(), queue.popleft(), list(queue))
