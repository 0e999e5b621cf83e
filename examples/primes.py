"""Counts primes with a sieve, and finds the widest gap between them. Run: pinfold run examples/primes.py [LIMIT]"""

import sys


def primes_below(limit):
    is_composite = [False] * limit
    primes = []
    for number in range(2, limit):
        if not is_composite[number]:
            primes.append(number)
            for multiple in range(number * number, limit, number):
                is_composite[multiple] = True
    return primes


def main():
    limit = int(sys.argv[1]) if len(sys.argv) > 1 else 2_000_000
    primes = primes_below(limit)
    print(f"There are {len(primes):,} primes below {limit:,}.")
    if len(primes) > 1:
        gap, after = max((primes[index + 1] - primes[index], primes[index]) for index in range(len(primes) - 1))
        print(f"The widest gap between them is {gap}, after {after:,}.")


main()
