"""Random operations on decimals in random contexts. Each line has the result or the exception, and the flags."""

import decimal
import math
import operator
from decimal import Context, Decimal
from random import choice, randint, random, seed

MODES = ["ROUND_" + name for name in "UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN 05UP".split()]
SIGNALS = [decimal.InvalidOperation, decimal.DivisionByZero, decimal.Overflow, decimal.Underflow, decimal.Subnormal]
SIGNALS += [decimal.Inexact, decimal.Rounded, decimal.Clamped, decimal.FloatOperation]
SPECIALS = "0 -0 0.00 -0E+3 Inf -Inf NaN -NaN7 sNaN 1 -1 1E+2000 1E-2000 0.5 2.5 .1 5. 1_0 +3 101".split()
SPECS = ["", ".1f", ",.4f", ".2f", ",.2f", ">12,", "+.3e", ".1%", "g", "010.1f", "f", "n", "*^14.4G", "d"]
SPECS += ["e", ".0E", ",e", "%", ",.0%", ".30f", "=+20,F", " .0f", "<9"]
OPERATORS = [operator.add, operator.sub, operator.mul, operator.truediv] * 3
OPERATORS += [operator.floordiv, operator.mod, divmod, operator.pow]
OPERATORS += [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
FUNCTIONS = [operator.neg, operator.pos, abs, str, repr, bool, int, float, round, math.floor, math.ceil, math.trunc]
UNARY = """adjusted as_tuple as_integer_ratio copy_abs copy_negate exp ln log10 logb sqrt normalize next_plus next_minus
    is_finite is_nan is_zero is_signed is_normal number_class to_eng_string
    to_integral_value to_integral_exact is_subnormal logical_invert""".split()
BINARY = """compare compare_signal compare_total compare_total_mag copy_sign max max_mag min min_mag next_toward
    remainder_near rotate same_quantum scaleb shift""".split()
LOGICAL = [Decimal.logical_and, Decimal.logical_or, Decimal.logical_xor, lambda a, b: a.logical_invert()]
OF_CONTEXT = "add subtract multiply divide divide_int divmod remainder quantize power max compare scaleb".split()
UNARY_OF_CONTEXT = "abs plus minus normalize sqrt next_plus next_minus to_integral_exact to_integral_value".split()


class Money(Decimal):
    pass


def number():
    if random() < 0.12:
        return Decimal(choice(SPECIALS))
    digits = "".join(choice(choice(["0123456789", "059", "9"])) for _ in range(choice([1, 1, 2, 3, 5, 9, 28, 40])))
    return Decimal(f"{choice('+-')}{digits}E{choice([0, -2, -2, randint(-6, 3), randint(-40, 30)])}")


def operand():
    return number() if random() < 0.75 else choice([0, 1, True, -3, 100, 10**30, 0.5, -0.1, float("nan"), "1", 2 + 0j])


def context():
    if random() < 0.4:
        return Context()
    extent = choice([999_999, 999_999, 30, 5])
    traps = [signal for signal in SIGNALS if random() < 0.15]
    return Context(
        choice([1, 2, 5, 9, 28, 60]), choice(MODES), -extent, extent, randint(0, 1), randint(0, 1), [], traps
    )


def cases(a, b, c):
    yield choice(OPERATORS), a, b
    yield choice(OPERATORS), b, a
    yield choice(FUNCTIONS), a
    yield Decimal.quantize, a, choice([Decimal("0.01"), Decimal(1), c]), choice([None, *MODES])
    yield Decimal.to_integral_value, a, choice(MODES)
    yield round, a, randint(-3, 6)
    yield choice([operator.pow, operator.truediv]), a, choice([2, 3, -1, 7, randint(-400, 400), randint(1, 10**14)])
    yield (lambda a: (a * a).sqrt() if turn % 2 else abs(a).sqrt()), a
    yield format, a, choice(SPECS)
    yield getattr(Decimal, choice(UNARY)), a
    yield getattr(Decimal, choice(BINARY)), a, b
    yield getattr(decimal.getcontext(), choice(BINARY)), a, choice([a, a.copy_negate(), randint(-9, 9)])
    yield choice([Decimal.fma, decimal.getcontext().fma]), a, b, c
    yield choice(LOGICAL), Decimal(f"{turn % 70:b}"), choice([a, int(f"{turn:b}"), 0, 1, 121])
    yield getattr(decimal.getcontext(), choice(OF_CONTEXT)), a, b
    yield getattr(decimal.getcontext(), choice(UNARY_OF_CONTEXT)), a
    yield decimal.getcontext().create_decimal, choice([str(a), turn])
    yield choice(OPERATORS), Money(a), b
    yield Decimal, choice([str(a), a.as_tuple(), b, " 1.5 ", "", "-", "1.2.3", "-.5", "1e", "+.e1", "2.e-07", "٣"])
    yield sorted, [a, c, Decimal(turn % 7), *[Decimal(f"{turn % step}e-{step % 3}") for step in range(1, turn % 12)]]
    yield (Decimal.is_nan if a.is_nan() else hash), a


seed(1)
for turn in range(1200):
    decimal.setcontext(Context())
    values = number(), operand(), number()
    decimal.setcontext(context())
    for function, *arguments in cases(*values):
        decimal.getcontext().clear_flags()
        try:
            outcome = repr(function(*arguments))
        except decimal.DecimalException as error:
            outcome = repr(error)
        except (ArithmeticError, TypeError, ValueError) as error:
            outcome = type(error).__name__
        print(turn, arguments, outcome[:200], [int(decimal.getcontext().flags[signal]) for signal in SIGNALS])
