"""A typical short script, which `compile_latency.py` compiles."""

RATES = {"DE": 0.19, "FR": 0.2, "US": 0.07}


def discount(total, items):
    if total > 200 and items >= 3:
        return 0.1
    return 0.05 if total > 100 else 0.0


def price(order):
    total = 0.0
    for quantity, unit_price in order["lines"]:
        total += quantity * unit_price
    total *= 1 - discount(total, len(order["lines"]))
    return round(total * (1 + RATES.get(order["country"], 0.0)), 2)


def report(orders):
    by_country = {}
    for order in orders:
        country = order["country"]
        by_country[country] = by_country.get(country, 0.0) + price(order)
    for country in sorted(by_country):
        print(f"{country}: {by_country[country]:.2f}")


ORDERS = [{"country": country, "lines": [(2, 30.0), (1, 99.5)]} for country in ("DE", "US", "DE")]
report(ORDERS)
