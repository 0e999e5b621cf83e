"""Integer number theory: a factor sieve, totients, Carmichael numbers, primitive roots and square-root periods."""

from math import gcd, isqrt


def least_factors(limit: int) -> list[int]:
    least = list(range(limit + 1))
    for p in range(2, isqrt(limit) + 1):
        if least[p] == p:
            for multiple in range(p * p, limit + 1, p):
                if least[multiple] == multiple:
                    least[multiple] = p
    return least


def factorise(n: int, least: list[int]) -> list[tuple[int, int]]:
    factors = []
    while n > 1:
        p, power = least[n], 0
        while n % p == 0:
            n //= p
            power += 1
        factors.append((p, power))
    return factors


def primitive_root(p: int, least: list[int]) -> int:
    exponents = [(p - 1) // q for q, _ in factorise(p - 1, least)]
    g = 2
    while any(pow(g, e, p) == 1 for e in exponents):
        g += 1
    return g


def root_period(n: int) -> int:
    """Length of the repeating part of the continued fraction of sqrt(n)."""
    root = isqrt(n)
    if root * root == n:
        return 0
    offset, divisor, term, length = 0, 1, root, 0
    while term != 2 * root:
        offset = divisor * term - offset
        divisor = (n - offset * offset) // divisor
        term = (root + offset) // divisor
        length += 1
    return length


def main() -> None:
    limit = 1_200_000
    least = least_factors(limit)
    totient_sum = 0
    carmichael = []
    for n in range(2, limit + 1):
        factors = factorise(n, least)
        totient = exponent = 1
        for p, power in factors:
            part = (p - 1) * p ** (power - 1)
            totient *= part
            exponent = exponent * part // gcd(exponent, part)
        totient_sum += totient
        if len(factors) > 1 and (n - 1) % exponent == 0:
            carmichael.append(n)
    print("totient sum:", totient_sum)
    print("carmichael numbers:", len(carmichael), carmichael[-3:])

    primes = [n for n in range(3, limit + 1) if least[n] == n]
    print("largest least primitive root:", max((primitive_root(p, least), p) for p in primes))

    periods = [root_period(n) for n in range(2, 120_000)]
    print("odd periods:", sum(length % 2 for length in periods), "longest:", max(periods))


if __name__ == "__main__":
    main()
