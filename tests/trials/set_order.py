"""Every way of building and changing a set, with the order of each result."""

BINARY = [
    lambda a, b: a | b,
    lambda a, b: a & b,
    lambda a, b: a - b,
    lambda a, b: a ^ b,
    lambda a, b: {*a, 5, *b},
    lambda a, b: dict.fromkeys(a).keys() & b,
    lambda a, b: dict.fromkeys(a).keys() & dict.fromkeys(b).keys(),
    lambda a, b: dict.fromkeys(a).keys() - b,
    lambda a, b: b | dict.fromkeys(a).keys(),
    lambda a, b: dict.fromkeys(a).keys() ^ b,
]
METHODS = """union intersection difference symmetric_difference update intersection_update difference_update
    symmetric_difference_update issubset issuperset isdisjoint""".split()
FORMS = [set, frozenset, list, dict.fromkeys, iter]


def trial(draw):
    spread = [12, 60, 400][draw(3)]
    shape = [lambda n: n, lambda n: n * 64 - 99, lambda n: n / 4, lambda n: (n % 7, n // 7), lambda n: n << 59][draw(5)]
    sets = [set(), set(), set()]
    for _ in range(60):
        a, b = sets[draw(3)], sets[draw(3)]
        choice = draw(8)
        if choice < 2:
            for _ in range(draw(spread // 3)):
                a.add(shape(draw(spread)))
        elif choice == 2:
            for _ in range(draw(spread)):
                a.discard(shape(draw(spread)))
        elif choice == 3:
            print([a.pop() for _ in range(min(len(a), draw(4)))], hash(frozenset(a)), a.copy(), a <= b, a == b)
        elif choice == 4:
            index = draw(len(BINARY))
            a = sets[draw(3)] = BINARY[index](a, b)
            print(index, end=" ")
        else:
            name = METHODS[draw(len(METHODS))]
            print(name, getattr(a, name)(b if draw(3) == 0 else FORMS[draw(5)](b.copy())))
        print(choice, a)
