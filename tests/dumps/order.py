from dataclasses import dataclass
from datetime import date
from decimal import Decimal


@dataclass
class Item:
    name: str
    count: int

    def cost(self):
        return self.count * PRICES[self.name]


PRICES = {"tea": Decimal("1.50")}


def total(items):
    odd = [0.0, -0.0, float("nan"), 2**80, b"\0", "é\ud83d\ude00", 1j, range(3), date(2024, 2, 29), {(1, frozenset())}]
    odd.append(odd)
    long = [7] * 20_000
    try:
        return [item.cost() for item in items], odd, long
    except KeyError as error:
        raise ValueError("no price", len(odd), len(long)) from error


total([Item("tea", 2), Item("jam", 1)])
