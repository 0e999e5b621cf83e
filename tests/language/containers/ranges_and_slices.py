def attempt(action):
    try:
        print(action())
    except (IndexError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


for r in (range(0), range(5), range(2, 20, 3), range(10, -10, -4), range(5, 2)):
    print(r, len(r), bool(r), r.start, r.stop, r.step, list(reversed(r)), r[1:], r[::-2], r[-100:100:3])
    print([number for number in range(-12, 22) if number in r], 2.0 in r, "a" in r, r.count(2), r.count(2.0))
    attempt(lambda r=r: (r[0], r[-1], r.index(2)))

huge = range(-(1 << 70), 1 << 70, 1 << 20)
print(huge[1 << 45], huge[-1], huge[5:7], 1 << 69 in huge, huge.index(0), next(reversed(huge)))
print(range(0) == range(3, 3), range(1, 2, 5) == range(1, 3, 7), range(3) == [0, 1, 2], range(3) != range(4))
print(len({range(0), range(2, 2), range(0, 3, 2), range(0, 4, 2)}))
attempt(lambda: range(3)["a"])
attempt(lambda: range(3)[::0])

for s in (slice(3), slice(1, None), slice(None, None, -1), slice(-9, 9, 2)):
    print(s, s.start, s.stop, s.step, s.indices(5), s.indices(0), "abcde"[s], s == slice(None, 3), s == 3)
attempt(lambda: slice("a").indices(1))
attempt(lambda: slice(1).indices(-1))
