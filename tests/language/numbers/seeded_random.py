import random

for seed in (0, -5, 2**200 + 7, 1.5, "text"):
    random.seed(seed)
    print(random.random(), random.randint(1, 6), random.randrange(10**30), random.randrange(100, -5, -3))
    print([random.getrandbits(count) for count in (0, 1, 32, 33, 64, 65, 130)], random.randbytes(3))
    deck = list(range(30))
    random.shuffle(deck)
    print(deck, random.choice(deck), random.sample(deck, 4), random.sample(deck, 12))
    print(random.sample("abc", 4, counts=[1, 2, 3]), random.choices(deck, k=3), random.choices("abc", [1, 2, 3.5], k=5))
    print(random.uniform(1, 2), random.gauss(), random.gauss(1, 2), random.normalvariate(), random.triangular(0, 5, 1))
    print(random.expovariate(2), random.betavariate(0.5, 3), random.gammavariate(1, 2), random.paretovariate(3))
    print(random.weibullvariate(1, 2), random.lognormvariate(0, 1), random.vonmisesvariate(1, 4))

own = random.Random(42)
saved = own.getstate()
drawn = [own.random() for _ in range(700)]
own.setstate(saved)
print(drawn[-1], own.random() == drawn[0], own.randint(1, 10**20), own.randrange(5))
print(random.Random().getrandbits(128) != random.Random().getrandbits(128))

for attempt in (
    lambda: random.choice([]),
    lambda: random.randint(5, 1),
    lambda: random.randrange(0),
    lambda: random.sample([1], 2),
    lambda: random.sample({1}, 1),
    lambda: random.choices([1], [0]),
    lambda: random.seed([]),
):
    try:
        print(attempt())
    except (TypeError, ValueError, IndexError) as error:
        print(type(error).__name__, *str(error).split())
