import copy
import json
import math
from collections import Counter
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")


@dataclass(order=True, frozen=True)
class Line:
    price: Decimal
    count: int = 1
    discount: Decimal = Decimal("0")


lines = [Line(Decimal("19.99"), 3), Line(Decimal("0.10"), 7, Decimal("0.125")), Line(Decimal(250))]
total = sum(line.price * line.count * (1 - line.discount) for line in lines)
print(sorted(lines), total, total.quantize(CENT, ROUND_HALF_UP), total.quantize(CENT, rounding=ROUND_DOWN))
print(total / 3, total // 7, total % 7, divmod(-total, 7), round(total), round(total, 1), int(total), float(total))
print(f"{total:,.2f}|{total:>12}|{total}|{total!r}|{Decimal('0.0725'):.1%}", "%.3f %d %s" % (total, total, total))
print(
    [
        f"{Decimal(text):.2f} {Decimal(text):,.1f}"
        for text in "-0.001 0.005 0.015 999.999 -1234567.25 7 1E+3 NaN".split()
    ]
)
print(math.floor(-total), math.ceil(total), math.sqrt(total), math.fsum([total, CENT]), math.prod([CENT, CENT]))
print(Decimal("1.05") ** 10, 2 ** Decimal(3), Decimal("100.00").normalize(), Decimal(2).sqrt(), total.as_tuple())
print(Decimal("0.1") * 3 == Decimal("0.30"), Decimal(0.1), Decimal("0.5") == 0.5, 1 < Decimal("1.5") < 2.0)
print(Counter([Decimal("1.0"), 1, 1.0, Decimal("0.50"), 0.5]), {Decimal(n) / 4 for n in range(-5, 9)})
print(max(CENT, 0), min([total, 3, 2.5]), copy.deepcopy(lines) == lines, copy.copy(CENT) is CENT)
print(json.loads('{"due": 12.50}', parse_float=Decimal), json.dumps([total], default=str), Decimal, type(CENT).__name__)

for attempt in (
    lambda: CENT + 0.5,
    lambda: 0.5 * CENT,
    lambda: CENT < "1",
    lambda: Decimal(None),
    lambda: json.dumps(CENT),
):
    try:
        attempt()
    except TypeError as error:
        print(error)


class Money(Decimal):
    def __str__(self):
        return "$" + super().__str__()


print(Money("1.50"), repr(Money(2)), Money(2) + Money(3), Money(1) == 1, type(Money.from_float(0.5)).__name__)
