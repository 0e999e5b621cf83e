"""The functions of `math` that take ints."""

from pinfold.dialect.vocabulary import (
    Exact,
    builtin,
    fill_bytes,
    inline,
    likely,
    new,
    scratch,
    sqrt,
    text,
    trailing_zeros,
    udiv,
    urem,
)
from pinfold.runtime import bigint, ints, limbs
from pinfold.runtime.arguments import to_exact
from pinfold.runtime.ints import as_big, is_negative, is_small, small, untag
from pinfold.runtime.layouts import BigInt, Rest, Str
from pinfold.runtime.limits import charge
from pinfold.values.word import NONE, Word

LARGEST_COUNT = (1 << 63) - 1
SHORT_PRODUCT = 8


@inline
def _absolute(value: Exact) -> Exact:
    return ints.negate(value) if is_negative(value) else value


def _word_gcd(left: int, right: int) -> int:
    """One division evens out the sizes, and the binary algorithm does the rest."""
    left, right = max(left, right), min(left, right)
    left = urem(left, right) if right else left
    if left == 0 or right == 0:
        return left | right
    twos = trailing_zeros(left | right)
    left, right = left >> trailing_zeros(left), right >> trailing_zeros(right)
    while left != right:
        difference = left - right
        left, right = min(left, right), abs(difference) >> trailing_zeros(difference)
    return left << twos


@inline
def gcd_of_two(left: Exact, right: Exact) -> Exact:
    if likely(ints.both_small(left, right)):
        return ints.from_int(_word_gcd(abs(untag(left)), abs(untag(right))))
    return _big_gcd(left, right)


def _combine(left: Exact, left_factor: int, right: Exact, right_factor: int) -> Exact:
    """The sum of the two products. One factor is positive and the other is not, and the sum is not negative."""
    if left_factor <= 0:
        left, left_factor, right, right_factor = right, right_factor, left, left_factor
    length, right_length = bigint.length_of(left), bigint.length_of(right)
    size = max(length, right_length) + 1
    result = new(BigInt, size)
    fill_bytes(result.limbs + length, 0, 8 * (size - length))
    result.limbs[length] = limbs.scale(result.limbs, as_big(left).limbs, length, left_factor, 0)
    borrow = scratch(int, 1)
    borrow[0] = limbs.subtract_product(result.limbs, as_big(right).limbs, right_length, -right_factor)
    limbs.subtract(result.limbs + right_length, result.limbs + right_length, size - right_length, borrow, 1)
    return bigint.finish(result, size, False)


def _big_gcd(left: Exact, right: Exact) -> Exact:
    """Lehmer's method: Euclid's steps run on the leading bits for as long as those decide the quotients."""
    left, right = _absolute(left), _absolute(right)
    if ints.order(left, right) < 0:
        left, right = right, left
    while not is_small(right):
        charge(8)
        shift = bigint.bit_length(left) - 61
        x, y = bigint.bits_from(left, shift), bigint.bits_from(right, shift)
        a, b, c, d = 1, 0, 0, 1
        while y + c and y + d:
            quotient = udiv(x + a, y + c)
            if quotient != udiv(x + b, y + d):
                break
            a, b, c, d = c, d, a - quotient * c, b - quotient * d
            x, y = y, x - quotient * y
        if b == 0:
            left, right = right, ints.modulo(left, right)
        else:
            left, right = _combine(left, a, right, b), _combine(left, c, right, d)
    return left if right == small(0) else small(_word_gcd(untag(right), bigint.residue(left, untag(right))))


@builtin("math.gcd")
def gcd(first: Exact = Exact(0 << 1 | 1), second: Exact = Exact(0 << 1 | 1), /, *, others: Rest) -> Exact:
    result = gcd_of_two(first, second)
    for index in range(others.length):
        charge(1)
        result = gcd_of_two(result, to_exact(others.items[index]))
    return result


def _lcm(left: Exact, right: Exact) -> Exact:
    return (
        left if left == small(0) else _absolute(ints.multiply(ints.floor_divide(left, gcd_of_two(left, right)), right))
    )


@builtin("math.lcm")
def lcm(first: Exact = Exact(1 << 1 | 1), second: Exact = Exact(1 << 1 | 1), /, *, others: Rest) -> Exact:
    result = _lcm(first, second)
    for index in range(others.length):
        charge(1)
        result = _lcm(result, to_exact(others.items[index]))
    return result


@builtin("math.isqrt")
@inline
def square_root(n: Exact, /) -> Exact:
    if likely(is_small(n) and untag(n) >= 0):
        root = int(sqrt(float(untag(n))))
        return small(root - int(root * root > untag(n)))
    return _big_square_root(n)


def _big_square_root(n: Exact) -> Exact:
    """The root of the top half of the bits is one step of Newton's method away."""
    if is_negative(n):
        raise ValueError("isqrt() argument must be nonnegative")
    shift = bigint.bit_length(n) - 1 >> 2
    above = ints.shift_left(ints.add(square_root(ints.shift_right(n, small(2 * shift))), small(1)), small(shift))
    root = ints.shift_right(ints.add(above, ints.floor_divide(n, above)), small(1))
    return ints.subtract(root, small(int(ints.order(ints.multiply(root, root), n) > 0)))


def _falling_product(top: Exact, count: int) -> Exact:
    """`top * (top - 1) * ...`, in halves, so that the large products have sides of equal size."""
    if count > SHORT_PRODUCT:
        half = count >> 1
        return ints.multiply(
            _falling_product(top, half), _falling_product(ints.subtract(top, small(half)), count - half)
        )
    charge(count)
    product = small(1)
    for index in range(count):
        product = ints.multiply(product, ints.subtract(top, small(index)))
    return product


def _count(value: Exact, complaint: Str) -> int:
    if bigint.bit_length(value) > 63:
        raise OverflowError(f"{complaint} not exceed {LARGEST_COUNT}")
    return ints.low_bits(value)


@builtin("math.factorial")
def factorial(n: Exact, /) -> Exact:
    if is_negative(n):
        raise ValueError("factorial() not defined for negative values")
    return _falling_product(n, _count(n, text("factorial() argument should")))


def _can_choose(n: Exact, k: Exact) -> bool:
    if is_negative(n):
        raise ValueError("n must be a non-negative integer")
    if is_negative(k):
        raise ValueError("k must be a non-negative integer")
    return ints.order(k, n) <= 0


@builtin("math.perm")
def permutations(n: Exact, k: Word = NONE, /) -> Exact:
    if k == NONE:
        return factorial(n)
    chosen = to_exact(k)
    return _falling_product(n, _count(chosen, text("k must"))) if _can_choose(n, chosen) else small(0)


@builtin("math.comb")
def combinations(n: Exact, k: Exact, /) -> Exact:
    if not _can_choose(n, k):
        return small(0)
    others = ints.subtract(n, k)
    result = small(1)
    for index in range(_count(k if ints.order(k, others) < 0 else others, text("min(n - k, k) must"))):
        charge(1)
        result = ints.floor_divide(ints.multiply(result, ints.subtract(n, small(index))), small(index + 1))
    return result
