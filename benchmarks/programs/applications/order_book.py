"""Business objects: enums, dataclasses, named tuples and sorted price levels in an exchange's order book."""

import bisect
from collections import OrderedDict, deque, namedtuple
from dataclasses import dataclass, field
from enum import Enum

Trade = namedtuple("Trade", "price quantity buyer seller")


class Side(Enum):
    BUY = 1
    SELL = -1


@dataclass
class Order:
    trader: str
    side: Side
    price: int
    quantity: int


@dataclass
class Ladder:
    prices: list = field(default_factory=list)
    queues: dict = field(default_factory=dict)

    def add(self, order):
        rank = order.price * order.side.value
        if rank not in self.queues:
            bisect.insort(self.prices, rank)
        self.queues.setdefault(rank, deque()).append(order)

    @property
    def best(self):
        return self.queues[self.prices[-1]][0] if self.prices else None

    def drop_best(self):
        queue = self.queues[self.prices[-1]]
        queue.popleft()
        if not queue:
            del self.queues[self.prices.pop()]


class Book:
    def __init__(self):
        self.ladders = {side: Ladder() for side in Side}

    def submit(self, order):
        opposite = self.ladders[Side.SELL if order.side is Side.BUY else Side.BUY]
        trades = []
        while order.quantity and (best := opposite.best) and (order.price - best.price) * order.side.value >= 0:
            quantity = min(order.quantity, best.quantity)
            buyer, seller = (order, best) if order.side == Side.BUY else (best, order)
            trades.append(Trade(best.price, quantity, buyer=buyer.trader, seller=seller.trader))
            order.quantity -= quantity
            best.quantity -= quantity
            if best.quantity == 0:
                opposite.drop_best()
        if order.quantity:
            self.ladders[order.side].add(order)
        return trades


def main():
    traders, seed = [f"desk-{number:03d}" for number in range(400)], 7
    cash, recent = dict.fromkeys(traders, 0), OrderedDict()
    for _ in range(40):
        book = Book()
        for _ in range(20_000):
            seed = seed * 16807 % 2147483647
            side = Side.BUY if seed % 2 else Side.SELL
            for trade in book.submit(Order(traders[seed % 397], side, 980 + seed % 41, 1 + seed % 19)):
                cash[trade.buyer] -= trade.price * trade.quantity
                cash[trade.seller] += trade.price * trade.quantity
                recent[trade.buyer] = trade
                recent.move_to_end(trade.buyer)
                if len(recent) > 100:
                    recent.popitem(last=False)
    print(max(cash.items(), key=lambda item: item[1]), next(iter(recent.values())))


main()
