"""Sorting records with key functions and grouping: league tables from a ledger of sales."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import Iterator

REGIONS = ["north", "south", "east", "west", "central", "islands"]
PRODUCTS = ["Anvil", "bucket", "Chisel", "drill", "Easel", "funnel", "Gauge", "hinge", "Jack"]


@dataclass
class Sale:
    number: int
    region: str
    customer: str
    product: str
    day: int
    quantity: int
    unit_cents: int

    @property
    def amount(self) -> int:
        return self.quantity * self.unit_cents


def ledger(count: int, seed: int) -> Iterator[Sale]:
    def draw(n: int) -> int:
        nonlocal seed
        seed = seed * 48271 % 2147483647
        return seed % n

    for number in range(count):
        yield Sale(
            number, REGIONS[draw(6)], f"C{draw(3000):04d}", PRODUCTS[draw(9)], draw(90), 1 + draw(12), 150 + draw(9000)
        )


def best_customers(sales: list[Sale]) -> dict[str, str]:
    ordered = sorted(sales, key=lambda s: (s.region, s.customer))
    winners = {}
    for region, rows in groupby(ordered, key=lambda s: s.region):
        spend = [(name, sum(s.amount for s in own)) for name, own in groupby(rows, key=lambda s: s.customer)]
        spend.sort(key=lambda pair: (-pair[1], pair[0]))
        winners[region] = spend[0][0]
    return winners


def weekly_medians(sales: list[Sale]) -> dict[tuple[str, int], int]:
    buckets = defaultdict(list)
    for sale in sales:
        buckets[sale.product, sale.day // 7].append(sale)
    return {key: sorted(rows, key=lambda s: s.amount)[len(rows) // 2].amount for key, rows in buckets.items()}


def picking_order(sales: list[Sale]) -> list[Sale]:
    rows = sorted(sales, key=lambda s: s.amount, reverse=True)
    rows.sort(key=lambda s: s.product.lower())
    rows.sort(key=lambda s: s.day)
    return rows


def main() -> None:
    for quarter in range(1, 5):
        median_sum = checksum = 0
        leaders = []
        for branch in range(4):
            sales = list(ledger(32_000, seed=quarter * 1009 + branch))
            leaders.append(min(best_customers(sales).values()))
            median_sum += sum(weekly_medians(sales).values())
            checksum += sum(rank * s.number for rank, s in enumerate(picking_order(sales)))
        print(f"Q{quarter}: {' '.join(leaders)} medians {median_sum} order {checksum}")


if __name__ == "__main__":
    main()
