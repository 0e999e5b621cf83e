"""Generator and comprehension pipelines: cleaning, smoothing and batching a stream of meter readings."""

from collections import deque
from itertools import accumulate, chain, islice, takewhile


def readings(seed):
    level, tick = 500, 0
    while True:
        seed = (seed * 69069 + 1) % 2**32
        level = min(900, max(100, level + (seed >> 16) % 21 - 10))
        tick += 1
        yield tick, (None if seed % 53 == 0 else level)


def fill_gaps(stream):
    last = 0
    for tick, value in stream:
        if value is not None:
            last = value
        yield tick, last


def windows(values, width):
    window = deque(maxlen=width)
    for value in values:
        window.append(value)
        if len(window) == width:
            yield tuple(window)


def batches(values, size):
    values = iter(values)
    while batch := list(islice(values, size)):
        yield batch


def describe(batch):
    changes = [after - before for before, after in zip(batch, batch[1:])]
    return {
        "mean": sum(batch) // len(batch),
        "rises": sum(1 for change in changes if change > 0),
        "bands": len({value // 25 for value in batch}),
        "calm": all(abs(change) < 20 for change in changes),
    }


def meter_report(seed, count):
    filled = fill_gaps(islice(readings(seed), count))
    on_duty = (value for tick, value in filled if tick % 96 >= 8)
    scaled = map(lambda value: value * 3 + 7, on_duty)
    smooth = (sum(window) // len(window) for window in windows(scaled, 5))
    return [describe(batch) for batch in batches(smooth, 48)]


def main():
    reports = {f"meter-{n}": meter_report(n * 7919, 290_000) for n in range(1, 13)}
    everything = list(chain.from_iterable(reports.values()))
    print("batches:", len(everything), "calm:", sum(row["calm"] for row in everything))
    print("totals:", {key: sum(row[key] for row in everything) for key in ("mean", "rises", "bands")})
    until_quota = [
        sum(1 for _ in takewhile(lambda used: used < 2_000_000, accumulate(row["mean"] for row in rows)))
        for rows in reports.values()
    ]
    print("batches before quota:", until_quota)


if __name__ == "__main__":
    main()
