from collections.abc import Generator, Iterator
from typing import Annotated, NamedTuple

from pinfold import Array, MaxLen, bounded


class Reading(NamedTuple):
    name: Annotated[str, MaxLen(6)]
    value: int


@bounded
def smooth(sample: float) -> Generator[float, float]:
    level = 0.0
    while True:
        level += 0.1 * (sample - level)
        sample = yield level


@bounded
def windows(first: int) -> Generator[tuple[int, str], int, str]:
    history: Array[int, 3] = [first] * 3
    older, mode, turn = [0, 0, 0], "idle", 0
    while turn < 5:
        value = yield sum(history) - older[0], mode
        history, older = [value] + history[:-1], history
        mode = "rising" if value > older[0] else "falling"
        turn += 1
    return f"{mode} after {turn}"


@bounded
def peaks(first: Reading) -> Generator[str, Reading]:
    best, last = first, first
    seen: Annotated[list[Reading], MaxLen(2)] = []
    trail: Annotated[str, MaxLen(30)] = ""
    while True:
        reading = yield f"{best.name} {last.name} {seen[0].name if seen else '-'} {trail}"
        if len(seen) == 2:
            last = seen.pop(0)
        seen.append(reading)
        trail = trail[-3:] + reading.name
        if reading.value > best.value:
            best = reading
            yield "new"


@bounded
def countdown(n: int) -> Iterator[int]:
    for i in range(n, 0, -1):
        yield i
    while n < 6:
        n += 1
        yield -n


stream = smooth(1.0)
print(next(stream), [stream.send(x) for x in (2.0, -1.0, 0.5)])
sums = windows(1)
print(next(sums), [sums.send(n) for n in (5, 2, 9, 9)])
try:
    sums.send(0)
except StopIteration as end:
    print(end.value)
names = peaks(Reading("a", 1))
print(next(names))
for place, name in enumerate(["bé", "cc", "d", "éééééé", "f", "g", "h"]):
    print(names.send(Reading(name, place % 3)))
print(list(countdown(3)))
