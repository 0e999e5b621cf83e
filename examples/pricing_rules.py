"""A shop platform on which each tenant writes its own pricing rule. Run: python examples/pricing_rules.py

Each rule is compiled once, and has an instance of its own. When one fails, the order gets its list price.
"""

from contextlib import ExitStack

import pinfold

RULES = {
    "acme": """\
from typing import TypedDict

class Line(TypedDict):
    unit_price: float
    qty: int

class Order(TypedDict):
    currency: str
    lines: list[Line]

def _discount(units):
    return 0.03 if units >= 10 else 0.0

def price(order: Order) -> float:
    total = sum(line["unit_price"] * line["qty"] for line in order["lines"])
    total *= 1 - _discount(sum(line["qty"] for line in order["lines"]))
    if order["currency"] == HOME_CURRENCY:
        return total * 0.9
    return total * exchange_rate(order["currency"])
""",
    "birch": """\
orders = 0

def price(order):
    global orders
    orders += 1
    total = sum(exchange_rate(order["currency"]) * line["unit_price"] * line["qty"] for line in order["lines"])
    return total * 0.75 if orders % 2 == 0 else total
""",
    "corvid": """\
def price(order):
    total = 1
    while total != 0.5:
        total = total / 3 + 1
""",
    "dunmore": "import os\ndef price(order): return 0.0\n",
}

RATES = {"EUR": 1.0, "USD": 1.2}
LIMITS = pinfold.Limits(timeout=1, memory="8MiB", fuel=100_000)


def exchange_rate(currency):
    return RATES[currency]


def load(stack):
    """The pricing function of each tenant whose rule compiles and starts."""
    host = {"exchange_rate": pinfold.HostFunction(exchange_rate, fuel=200, max_calls=5), "HOME_CURRENCY": "EUR"}
    functions = {}
    for tenant, source in RULES.items():
        try:
            program = pinfold.compile(source, name=f"{tenant}.py", host=host, exports=["price"])
            functions[tenant] = stack.enter_context(program.start(limits=LIMITS)).function("price")
        except pinfold.Error as error:
            print(f"{tenant} was refused: {error}")
    return functions


def quote(price, order):
    try:
        amount = price(order)
    except TypeError as error:
        return f"bad order ({error})"
    except pinfold.LimitExceeded as error:
        return f"list price (stopped by the {error.limit} limit)"
    except pinfold.ScriptError as error:
        line = f" at line {error.frames[-1].line}" if error.frames else ""
        cause = f", from the host's {type(error.__cause__).__name__}" if error.__cause__ else ""
        return f"list price ({error.type_name}: {error.message}{line}{cause})"
    # A rule is untrusted, and so is its result.
    return f"{amount:.2f} {order['currency']}" if isinstance(amount, float) else "list price (not a price)"


def order_of(currency, *lines):
    return {"currency": currency, "lines": [{"unit_price": unit_price, "qty": qty} for unit_price, qty in lines]}


ORDERS = [
    ("acme", order_of("EUR", (20.0, 2), (8.5, 1))),
    ("acme", order_of("USD", (4.0, 10))),
    ("acme", order_of("XXX", (4.0, 1))),
    ("acme", order_of("EUR", (4.0, "2"))),
    ("birch", order_of("EUR", (20.0, 2), (8.5, 1))),
    ("birch", order_of("USD", (4.0, 10))),
    ("birch", order_of("USD", *[(1.0, 1)] * 6)),
    ("corvid", order_of("EUR", (4.0, 1))),
]

with ExitStack() as stack:
    prices = load(stack)
    for tenant, order in ORDERS:
        print(f"{tenant}: {quote(prices[tenant], order)}")
