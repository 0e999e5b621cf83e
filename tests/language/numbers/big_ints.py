EDGES = [sign * (2**bits + step) for bits in (47, 62, 63, 64, 128) for step in (-1, 0) for sign in (1, -1)]

for a in EDGES:
    digest = 0
    for b in (3, -7, 2**62, -(2**64) - 1, 3**90):
        for result in (a + b, a - b, a * b, a // b, a % b, a & b, a | b, a ^ b, b // a, b % a):
            digest = (digest * 1_000_003 + result) % (2**127 - 1)
    print(a, digest, -a, ~a, a << 65, a >> 3, a / 7, float(a), hash(a), a == float(a), a < a + 1)

# A result that fits again is the same key as the small int.
table = {5: "five", 2**62 - 1: "edge"}
print(table[2**80 + 5 - 2**80], table[2**124 // 2**62 - 1], (2**200 >> 198) * [0])

# These products are long enough to be split, evenly and unevenly.
left, right = 7**3000, 11**700
print(left * left % 10**30, left * right % 10**30, left * right // right == left, divmod(-left, right)[1] % 1000)
print(len(str(left)), int(str(left)) == left, str(10**57), str(-(10**38) + 1))
print(10**400 / 10**390, 1 / 10**320, 0 / -(10**30), 10**400 > 1e308, 2**53 + 1 > 2.0**53)
print(1 ** (2**70), (-1) ** (2**70 + 1), 0 ** (2**70), 0 << 2**70, -5 >> 2**70)

for attempt in (
    lambda: 1 << -1,
    lambda: left >> -left,
    lambda: left // 0,
    lambda: float(left),
    lambda: left / 3,
    lambda: str(10**4300),
    lambda: int("1" * 4301),
):
    try:
        attempt()
    except (ArithmeticError, ValueError) as error:
        print(type(error).__name__, error)
print(len(str(10**4299)), int("1" * 4300) % 97)
