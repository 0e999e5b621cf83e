"""`math.integer`: the functions of `math` that take ints."""

from math import comb, factorial, gcd, isqrt, lcm, perm

__all__ = ["comb", "factorial", "gcd", "isqrt", "lcm", "perm"]
