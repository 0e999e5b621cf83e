import decimal
from decimal import Context, Decimal, Inexact, InvalidOperation, getcontext, localcontext

print(getcontext(), decimal.BasicContext, decimal.ExtendedContext, getcontext().traps, sep="\n")
with localcontext() as context:
    context.prec = 5
    print(Decimal(1) / 7, +Decimal("1.234567"), context.flags[Inexact], context)
    with localcontext(rounding=decimal.ROUND_FLOOR, prec=2):
        print(Decimal(-1) / 7, Decimal(1) - 1)
print(Decimal(1) / 7, getcontext().prec)

strict = Context(prec=3, traps=[Inexact, decimal.FloatOperation])
attempts = [
    lambda: Decimal("twelve"),
    lambda: Decimal(1) / 0,
    lambda: Decimal(0) / 0,
    lambda: Decimal("1e30").quantize(Decimal("0.01")),
    lambda: Decimal("NaN") < 1,
    lambda: Decimal("9e999999") * 10,
    lambda: int(Decimal("Infinity")),
    lambda: strict.divide(1, 3),
    lambda: Decimal("1.005").quantize(Decimal("0.01"), context=strict),
    lambda: Decimal(0.5, strict),
    lambda: strict.create_decimal("1.2300"),
    lambda: Decimal(2).sqrt(context=decimal.BasicContext),
    lambda: Decimal(2).fma(3, third=4),
    lambda: Context(prec=0),
    lambda: setattr(strict, "precision", 3),
]
for attempt in attempts:
    try:
        print(attempt())
    except (ArithmeticError, ValueError, AttributeError) as error:
        print(type(error).__name__, error, isinstance(error, ZeroDivisionError))

getcontext().traps[InvalidOperation] = False
getcontext().clear_flags()
print(Decimal("twelve"), [signal.__name__ for signal, raised in getcontext().flags.items() if raised])
decimal.setcontext(decimal.ExtendedContext)
getcontext().prec = 1200
print(Decimal(1) / 0, len(str(Decimal(1) / 3)), decimal.ExtendedContext.prec)
