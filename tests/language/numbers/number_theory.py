from math import comb, factorial, gcd, isqrt, lcm, perm

for modulus in (1, 97, -97, 2**32 - 5, 2**32 + 15, 2**61 - 1, 2**64 - 59, 2**89 - 1):
    print(pow(3, 0, modulus), pow(-3, 10**18, modulus), pow(2**70, 2**70, modulus), pow(3, -1, modulus))
print(pow(2, 10), pow(2, -1), pow(2.0, 0.5), pow(base=2, exp=5, mod=7), pow(2, 3, None))

print(gcd(), gcd(-4), gcd(0, 0), gcd(12, -18), gcd(-(2**62), 0), gcd(6**80, 10**90), gcd(12, 18, 27), gcd(7**99, 49))
print(lcm(), lcm(-4), lcm(0, 5), lcm(4, 6), lcm(2**62, 3), lcm(*range(1, 50)))
print([isqrt(root * root + step) - root for root in (1, 2**26, 2**31 - 1, 2**31, 10**40) for step in (-1, 0, 1)])
print(factorial(0), factorial(20), factorial(21), factorial(500) % 1_000_003)
print(comb(5, 0), comb(5, 6), comb(100, 50), comb(2**70, 2), perm(5), perm(30, 20), perm(3, 4))

for attempt in (
    lambda: pow(2, 3, 0),
    lambda: pow(2, -1, 4),
    lambda: pow(2.0, 3, 5),
    lambda: gcd(1.0, 2),
    lambda: isqrt(-1),
    lambda: factorial(-1),
    lambda: factorial(3.0),
    lambda: comb(-1, 1),
):
    try:
        print(attempt())
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
