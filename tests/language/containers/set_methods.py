def attempt(action):
    try:
        print(action())
    except (KeyError, TypeError, RuntimeError) as error:
        print(type(error).__name__, error)


a, b = {1, 9, 17, 25, 33, -1, 2.5}, frozenset([33, 1, (1, 2), 64])
print(a, b, set(), frozenset(), {100, 8, 16, 0, 24, 32}, {(0, 1), (1, 0), (2, 2)}, {1.0, 2, True + 2})
print(a | b, b | a, a & b, b & a, a - b, b - a, a ^ b, b ^ a)
print(a.union([5], (6,)), a.intersection(range(20), [1, 9]), a.difference([1], {9: 0}), a.symmetric_difference([1, 4]))
print(a <= a, a < a, {1} < b, b >= {64}, a == set(a), b == set(b), a != b, a == [1], a.isdisjoint([0]))
print(
    a.issubset(range(40)), b.issuperset([1]), hash(b), hash(frozenset()), {b, frozenset([3])}, {3} in {frozenset([3])}
)
a |= {7}
a -= {9}
a &= {1, 7, 17, 25, 99}
a ^= {1, 2}
a.discard(1000)
a.remove(7)
print(a, a.pop(), a.pop(), a, a.copy(), b.copy() is b, {*range(20, 0, -3), 5}, {0, *{8, 16, 24, 32, 40}})
for number in {24, 8, 16, 0, 32, 40}:
    print(number, end=" ")
print([-number for number in {8, 0}], 1.0 in {1, 2}, "a" not in {"a", 0}, set() in {1}, 1 in {True}, 3 in {1, 2})
attempt(lambda: [] in {1, 2})
attempt(lambda: a.remove((1, 2)))
attempt(set().pop)
attempt(lambda: a.add([]))
attempt(lambda: {a})
attempt(lambda: a | [1])
attempt(lambda: a < [1])
attempt(lambda: [a.add(number + 1) for number in a])


class Bag(set):
    pass


class Frozen(frozenset):
    pass


bag = Bag([1, 2])
bag |= {3}
print(bag, Bag(), bag | {4}, {4} | bag, bag == {1, 2, 3}, Frozen([1]), Frozen([1]) in {frozenset([1])}, set(bag))
