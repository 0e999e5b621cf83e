from dataclasses import dataclass
from enum import Enum, auto, unique


@unique
class Suit(Enum):
    CLUBS = auto()
    HEARTS = auto()
    SPADES = 10

    def beats(self, other):
        return self.value > other.value

    @property
    def is_red(self):
        return self is Suit.HEARTS

    @classmethod
    def lowest(cls):
        return min(cls, key=lambda suit: suit.value)


class Step(Enum):
    UP = (0, -1)
    DOWN = (0, 1)
    BELOW = (0, 1)
    name = ("odd", None)


@dataclass
class Card:
    rank: int
    suit: Suit = Suit.CLUBS


hand = [Card(rank, suit) for rank in (2, 3) for suit in Suit] + [Card(4)]
scores = dict.fromkeys(Suit, 0)
for card in hand:
    scores[card.suit] += card.rank * card.suit.value
    print(card, card.suit.name, card.suit.is_red, card.suit == Suit.SPADES, card.suit != Suit.lowest())
print(scores, Suit(10), Suit["HEARTS"].beats(Suit.CLUBS), len(Suit), 10 in Suit, Suit.CLUBS in Suit, 7 in Suit)
print([step.value[1] for step in reversed(Step)], Step.BELOW is Step.DOWN, Step((0, -1)).name, f"{Step.UP}")
print(isinstance(Step.UP, Suit), isinstance(Step.UP, Step), isinstance(Step.UP, Enum), Step.UP.name)
for attempt in (lambda: Suit(3), lambda: Suit["X"], lambda: Suit.CLUBS < Suit.HEARTS, lambda: Suit.CLUBS.rank):
    try:
        attempt()
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        print(type(error).__name__)
match hand[1].suit:
    case Suit.CLUBS:
        print("clubs")
    case Suit.HEARTS:
        print("hearts")
