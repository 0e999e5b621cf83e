import collections
import datetime
import decimal
import itertools
import re

day = datetime.date(2020, 1, 1)
for mistake in (
    lambda: str.upper([]),
    lambda: str.upper(),
    lambda: "a".replace("a", None),
    lambda: "a".replace("a"),
    lambda: "a".removeprefix(day),
    lambda: "a".strip(1),
    lambda: "a".split(1),
    lambda: "a".split(",", 1, 2),
    lambda: "a".encode(1),
    lambda: "a".upper(1),
    lambda: [].append(1, 2),
    lambda: [].sort(len),
    lambda: [].sort(cmp=1),
    lambda: {}.get(),
    lambda: {}.get(1, default=2),
    lambda: sorted([], len),
    lambda: round(),
    lambda: getattr(1, 2),
    lambda: collections.deque().pop(0),
    lambda: collections.defaultdict(list).append,
    lambda: day.hour,
    lambda: ",".join([day]),
    lambda: datetime.datetime.strptime(None, "%Y"),
    lambda: range(decimal.Decimal(1)),
    lambda: len(re.match("a", "a")),
    lambda: itertools.count()[0],
):
    try:
        mistake()
    except (TypeError, AttributeError) as error:
        print(error)
