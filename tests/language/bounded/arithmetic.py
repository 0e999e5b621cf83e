import math

from pinfold import Byte, Fixed, bounded

Q = Fixed[8]


@bounded
def ints(a: int, b: int) -> tuple[int, int, int, int, int, float, bool]:
    return a + b - a * 3, a // b, a % b, (a << 2 | b) ^ (a >> 1 & ~b), abs(-a) ** 2 % 16 // 4, a / b, a < b <= 7


@bounded
def floats(x: float, y: float) -> tuple[float, float, float, float, int, int, float]:
    return x * y - 1 / y, x // y, x % y, abs(x) ** 0.5 + x**2, int(x), round(x), round(x / 3, 2)


@bounded
def with_math(x: float, n: int) -> tuple[float, float, int, int, bool, int, int]:
    wave = math.sin(x) * math.exp(-x) + math.atan2(x, 2) + math.pi
    size = math.log(n) + math.log(8, 2) + math.sqrt(n) + math.hypot(x, n) + math.log10(1000)
    return wave, size, math.floor(x), math.ceil(x), math.isclose(x, 2.5), math.isqrt(n), math.gcd(n, 12)


@bounded
def exact(a: int, b: int, x: float) -> tuple[float, bool, bool, bool]:
    return a / b, a < x, a == x, x <= a


@bounded
def fixed(a: Q, b: Q, k: int) -> tuple[Q, Q, Q, Q, Q, Q, int, float, bool, Fixed[4], Q]:
    mixed = a * k + k - Q(0.25)
    return a + b, a - b, a * b, a / b, mixed, k / b, int(a), float(-b), a < k, Fixed[4](a), abs(a) / 3


@bounded
def octets(a: Byte, b: Byte) -> tuple[Byte, Byte, Byte, Byte, int, bool]:
    return a + b, a - b, a * b ^ 0x0F, ~a << 1 | b >> 4, int(a) + 300, Byte(int(a) + 256) == a


@bounded
def guarded(a: int, b: int) -> int:
    try:
        quotient = a // b
    except ZeroDivisionError:
        return -1
    assert quotient != 3, f"{a} and {b} give three"
    if quotient > 100:
        raise ValueError("too large")
    return min(max(quotient, -5), 5) if a else b


for pair in (7, 2), (-7, 2), (7, -2), (0, 5), (123456, -789):
    print(ints(*pair))
for pair in (7.5, 2.0), (-7.5, 2.0), (2.5, -0.5), (1e9, 3.0):
    print(floats(*pair))
print(with_math(2.5, 18), with_math(-0.3, 1))
for triple in (2**63 - 1, 3, 2.0**63), (2**53 + 1, 1, 2.0**53), (-(2**63), 7, math.nan), (1, 2**62 + 1, 1.0):
    print(exact(*triple))
for triple in (Q(1.5), Q(-0.3), 3), (Q(-1e16), Q(1e15), -(2**60)), (Q.from_raw(-1), Q.from_raw(3), 0):
    print([getattr(part, "raw", part) for part in fixed(*triple)])
print(octets(Byte(200), Byte(100)), octets(Byte(0), Byte(255)))
for pair in (7, 0), (7, 2), (700, 2), (-70, 2), (0, 9):
    try:
        print(guarded(*pair))
    except (AssertionError, ValueError) as error:
        print(repr(error))
