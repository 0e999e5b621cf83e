from decimal import Decimal, localcontext


class Money(Decimal):
    def __new__(cls, value):
        return super().__new__(cls, value)

    def __radd__(self, other):
        return "reflected"


print(Decimal(), Decimal(value="1.50"), Decimal("-.5e-3"), Decimal("+1E3"), Money("2.5"), type(Money(1)).__name__)
print(Decimal(1) + Money(1), Money(1) + Decimal(1), Money(3) * 2, Money(1) < 2, hash(Money("2.5")) == hash(2.5))
for length in (17, 18, 19, 36, 37, 45):
    digits = ("9876543210" * 5)[:length]
    print(*[Decimal(f"-{digits[:point]}.{digits[point:]}") for point in (0, 17, 18, 19, length)])

third = Decimal(100) / 3
print(f"{third:.2f} {third:,} {third:>12.1%} {third:.3e} {Decimal('9.999'):.1E} {Decimal('1234567.5'):,}")
print(sorted([Decimal("1.0"), Decimal(1), Decimal("0.5"), Decimal("1.00")], reverse=True), sorted([third, 1, Money(5)]))
with localcontext(prec=3, capitals=0) as context:
    print(third + 0, Decimal("1e7"), Decimal("1.05") ** 12)
    context.prec = 5
    print(third + 0, Decimal("1.5").scaleb(2), Decimal("1.5").max(2), Decimal("-1.50").as_tuple())
print(third + 0, Decimal("1e7"))
