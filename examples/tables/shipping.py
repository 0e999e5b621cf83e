"""A customer's row functions. From this folder: pinfold map shipping.py:quote orders.csv -o quotes.parquet"""

from typing import NamedTuple

RATES = {"DE": 4.9, "FR": 6.5, "US": 14.0}


class Quote(NamedTuple):
    fee: float
    carrier: str


def fee(total, weight, country) -> float:
    if total >= 100 and country != "US":
        return 0.0
    return round(RATES[country] + 0.8 * max(weight - 2, 0), 2)


def quote(row) -> Quote:
    return Quote(fee(row.total, row.weight, row.country), "freight" if row.weight > 30 else "post")
