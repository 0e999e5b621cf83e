"""Small programs for `test_sweeps.py` to stop at every point. What they build stays in `held`, half done or not."""

import collections
import dataclasses
import decimal
import heapq
import itertools
import json
import re

held = {}


@dataclasses.dataclass(frozen=True)
class Point:
    x: int
    y: str


def lists(given):
    items = held["list"] = [str(n * 10**19) for n in range(5)]
    items[1:3] = given["words"]
    items += items[::-2]
    items.sort(key=len)
    heapq.heapify(items)
    queue = held["deque"] = collections.deque(items, 12)
    queue.extendleft("abcd")
    return items, list(queue)


def tables(given):
    table = held["dict"] = {(n, 2**70 + n): [n] for n in range(7)}
    del table[0, 2**70]
    table |= given
    members = held["set"] = set(range(6))
    members ^= {Point(1, "a"), 3, 99}
    return table, len(members), collections.Counter("abca").most_common()


def texts(given):
    text = ""
    for word in given["words"] * 2:
        text += f"{word!r:>9}{len(text) / 7:.2f}"
        held["text"] = text
    data = held["bytes"] = bytearray(text.encode())
    data[3:5] = b"x" * 40
    return text.upper().split(), re.sub(r"(\d)\.", r"<\1>", text), data.hex()


def numbers(given):
    big = held["int"] = 7**90 * given["count"] // (2**65 + 1)
    return str(big), pow(big, 5, 2**89 - 1), decimal.Decimal("1.10") * 3 / 7


def documents(given):
    return json.loads(json.dumps(given | {"more": [1.5, None, {"a": "é"}]}, sort_keys=True))


def control(given):
    class Local(Exception):
        def __str__(self):
            return f"local {self.args}"

    def steps(words):
        try:
            yield from itertools.pairwise(words)
        finally:
            held["ended"] = [words]

    seen = held["seen"] = []
    held["generator"] = steps(given["words"])
    for pair in held["generator"]:
        try:
            raise Local(pair) from KeyError(pair)
        except Local as error:
            seen.append(str(error))
    return seen


def crossings(given):
    try:
        echo(None)  # noqa: F821
    except KeyError as error:
        held["error"] = error
    held["copy"] = echo([given, {Point(2**70, "b" * 40)}, (given, {1.5})])  # noqa: F821
    return held["copy"]
