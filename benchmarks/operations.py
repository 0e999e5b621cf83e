"""Times single methods and library functions beside this CPython, on small and large inputs.

Each operation runs in a loop in a function of its own. A time is the best of several, in CPU time. The engines take
turns, and each round goes through all the operations, so that a spell of other work on the machine spoils few runs.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from statistics import geometric_mean
from typing import Any

import pinfold

SIZES = {"small": 8, "large": 2000}
SECONDS_PER_RUN = 0.004
ROUNDS = 7

SET_UP = """
import bisect, cmath, copy, functools, heapq, itertools, json, math, operator, random, re, statistics
from array import array
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum

xs = [n * 7919 % 10007 for n in range(SIZE)]
floats, ordered, row = [x / 8 for x in xs], sorted(xs), tuple(xs)
words = [f"w{x % 500}" for x in xs]
word, text, digits = words[-1], " ".join(words), "12345"
foreign, data = text + "é", text.encode()
table, members, others = dict(zip(words, xs)), set(xs), {x + 1 for x in xs}
queue, counts, lists, recent = deque(xs), Counter(words), defaultdict(list), OrderedDict(table)
buffer, packed, heap = bytearray(data), array("d", floats), sorted(xs)
document, pattern = json.dumps(table), re.compile(r"w(\\d+)")
n, x, z, big = xs[-1], floats[-1] + 0.3, complex(1.5, SIZE), 7**SIZE
price, rate, cent = Decimal("19.99"), Decimal("0.075"), Decimal("0.01")
day, moment, week = date(2024, 2, 28), datetime(2024, 2, 28, 9, 30), timedelta(7)
Point = namedtuple("Point", "x y")
Colour = Enum("Colour", "RED GREEN")
@dataclass
class Item:
    name: str
    count: int
item, point, cached = Item("a", 1), Point(1, 2), functools.lru_cache(lambda n: n)
lines, numerals, pairs = "\\n".join(words), list(map(str, xs)), list(zip(words, xs))
records = [{"name": w, "count": v, "share": v / 8, "tags": [w]} for w, v in pairs]
report, prices, mapping = json.dumps(records), [Decimal(v) / 4 for v in xs], str.maketrans("w", "v")
days, found, frozen = [day + timedelta(v) for v in xs], pattern.match(word), frozenset(xs)
adder, first, record = functools.partial(operator.add, 1), operator.itemgetter(0), records[0]
kept = [None]
"""

# These run at each size.
BY_SIZE = """
text.split(); text.split(" "); " ".join(words); text.replace("w", "ww"); text.find("zz"); text.count("w1")
text.upper(); text.title(); text.strip(); text[1:-1]; text[::-1]; text + word; "zz" in text; text.encode()
text.isalpha(); text.splitlines(); text.partition("zz"); foreign.lower(); foreign.encode(); repr(text)
data.decode(); data.split(b" "); data.find(b"zz"); data.replace(b"w", b"ww"); data.upper(); data.hex(); data[1:-1]
data.startswith(b"w"); data.strip(); bytearray(data); buffer[::2]; sum(buffer); sum(packed); array("d", floats)
sorted(xs); sorted(words); sorted(xs, key=lambda v: -v); sum(xs); sum(floats); max(xs); min(words, key=len)
xs.copy(); xs[::-1]; xs + xs; xs.index(n); xs.count(n); -1 in xs; xs == ordered; tuple(xs); hash(tuple(xs)); repr(xs)
list(zip(xs, words)); list(enumerate(xs)); list(map(str, xs)); list(reversed(xs)); all(floats); [v + 1 for v in xs]
dict(zip(words, xs)); table.copy(); list(table.items()); table | table; dict.fromkeys(words)
set(xs); members | others; members & others; members - others; members <= others
Counter(words); counts.most_common(3); deque(xs); heapq.nsmallest(3, xs); heapq.heapify(xs[:])
bisect.bisect(ordered, n); list(itertools.chain(xs, xs)); list(itertools.accumulate(xs)); list(itertools.pairwise(xs))
[k for k, _ in itertools.groupby(words)]; list(itertools.batched(xs, 4)); functools.reduce(operator.add, xs)
json.dumps(table); json.loads(document); pattern.findall(text); pattern.sub("", text); re.split(" ", text)
[m[1] for m in pattern.finditer(text)]; copy.deepcopy(table); math.fsum(floats); statistics.mean(floats)
statistics.median(xs); random.shuffle(xs[:]); random.sample(xs, 4); big * big; big // n; str(big)
text.lower(); text.rsplit(" ", 1); text.translate(mapping); text.rfind("zz"); word * len(xs); list(text); set(text)
lines.splitlines(); lines.split("\\n"); text.center(20000); text.capitalize(); text.casefold(); text.isascii()
"".join(reversed(text)); ",".join(map(str, floats)); list(map(int, numerals)); list(map(float, numerals))
sorted(text); Counter(text); bytes(buffer); data + data; data.splitlines(); int.from_bytes(data)
sorted(floats); sorted(pairs); sorted(pairs, key=first); sorted(table.items()); max(table, key=table.get); min(floats)
list(range(len(xs))); [0] * len(xs); xs[1:]; row[1:]; "zz" in words; list(filter(None, xs)); list(zip(*pairs))
any(v < 0 for v in xs); sum(v * v for v in xs); {w: v for w, v in pairs}; {v % 100 for v in xs}; dict(pairs)
list(table); list(table.values()); sum(table.values()); {**table}; table == table.copy(); table.keys() & words
set(words); members.copy(); members ^ others; members.isdisjoint(words); frozenset(xs); list(members); sorted(members)
members == frozen; counts + counts; counts.most_common(); OrderedDict(pairs); list(recent.items()); list(queue)
list(itertools.islice(xs, 1, None)); list(itertools.product(xs, "ab")); list(itertools.zip_longest(xs, words))
list(itertools.chain.from_iterable(pairs)); list(itertools.combinations(xs[:40], 2)); heapq.nlargest(3, pairs)
list(heapq.merge(ordered, ordered)); json.dumps(records); json.dumps(records, indent=2); json.loads(report)
repr(table); repr(floats); copy.deepcopy(records); re.findall(r"\\w+", text); re.sub(r"\\s+", " ", text)
pattern.sub(lambda m: m[1], text); re.search("zz", text); re.split(r"[,. ]", text); re.escape(text)
sum(prices); sorted(prices); max(days); sorted(days); set(days); statistics.stdev(floats); statistics.fmean(floats)
math.prod(floats[:50]); math.dist(floats, floats); random.choices(xs, k=len(xs)); big + big; math.isqrt(big)
"""

# These have no size.
PLAIN = """
word.startswith("w"); word.ljust(12); int(digits); float(digits); str(n); str(x); f"{x:.2f}"; f"{n:,}"; f"{word}: {n}"
"%s %d" % (word, n); "{} {}".format(word, n); round(x, 2); divmod(n, 7); pow(n, 65537, 1000003); isinstance(n, int)
table[word]; table.get(word); table.setdefault(word, 0); n in members; members.add(n); xs.append(xs.pop())
queue.append(queue.popleft()); counts[word]; lists[word]; recent.move_to_end(word); buffer[1]; packed[1]
heapq.heappush(heap, heapq.heappop(heap)); math.sqrt(x); math.log(x); math.gcd(n, 360); cached(n)
random.random(); random.randint(1, 6); random.choice(xs); pattern.match(word); re.search(r"\\d", word)
Item(word, n); item == item; replace(item, count=2); Point(n, n); point._replace(x=n); Colour(1); Colour.RED.value
z * z + z; z / (z + 1); abs(z); z**2; complex(x, x); cmath.sqrt(z); cmath.exp(z)
Decimal("19.99"); Decimal(n); price + rate; price * rate; price / 3; price < rate; price * n; str(price)
rate.quantize(cent, ROUND_HALF_UP); round(rate, 2); f"{price:,.2f}"; float(price)
date(2024, 2, 28); day + week; day - day; day < day; day.year; day.weekday(); day.isoformat(); timedelta(days=n)
datetime(2024, 2, 28, 9, 30); moment + week; moment - moment; moment < moment; moment.hour; moment.isoformat()
day.replace(day=1); date.fromisoformat("2024-02-28"); week.total_seconds()
moment.strftime("%Y-%m-%d %H:%M"); datetime.strptime("2024-02-28", "%Y-%m-%d")
word.endswith(("a", "b")); word.isdigit(); word.zfill(8); word.removeprefix("w"); word.lstrip("w"); word == digits
f"{n:05d}"; f"{word:>10}"; f"{x:.1%}"; f"{word!r}"; "%.2f" % x; "{a}".format(a=n); hex(n); bin(n); int("ff", 16)
chr(n); ord(word[0]); n.bit_length(); n.to_bytes(4); round(x); int(x); min(n, 5); x**0.5; hash(word); type(n)
getattr(item, "name"); hasattr(item, "size"); repr(item); repr(point); point._asdict(); copy.copy(item); adder(n)
dict(a=n, b=x); {**record, "count": n}; record.update(count=n); table.pop("zz", None); next(iter(table)); first(row)
recent.__setitem__(*recent.popitem(last=False)); queue.rotate(); counts.update(word); Colour["RED"]; defaultdict(list)
math.floor(x); math.sin(x); math.hypot(x, x); math.isclose(x, 1.0); math.comb(20, 6); math.factorial(15)
random.uniform(1, 2); random.gauss(0, 1); random.randrange(100); json.dumps(record); json.loads('{"a": [1, 2.5]}')
found.group(1); found.groups(); found.span(); pattern.fullmatch(word); re.match(r"w\\d+$", word); re.sub("w", "", word)
price - rate; -price; abs(price); price == rate; price > 0; int(price); hash(price); price / rate; price % 3
bool(price); price.quantize(cent); Decimal(str(x)); repr(price); price.normalize(); price**2
week * 2; week + week; week.days; timedelta(hours=1, minutes=30); day.isocalendar(); day.toordinal(); hash(day)
moment.date(); moment.replace(hour=0); moment.timestamp(); str(day); f"{day:%d %b %Y}"; date.fromordinal(700000)
"""

# The host's CPython carries these out, but for the few whose commonest arguments have a native path.
BRIDGED = """
moment.strftime("%j"); datetime.strptime("28 Feb 2024", "%d %b %Y"); price.sqrt(); math.gamma(x % 9)
datetime.fromisoformat("2024-02-28T09:30:00Z"); foreign.title(); text.encode("utf-16"); cmath.log(z)
moment.strftime("%U"); price**12; price.ln(); foreign.encode("cp1252"); data.title(); cmath.sin(z); x.hex()
cmath.acos(z); math.lgamma(x); float.fromhex("0x1.8p1"); price.exp(); price.scaleb(2); price.as_tuple(); f"{price:e}"
price.next_plus(); price.logb(); price.fma(rate, cent); price.same_quantum(cent); price.remainder_near(rate)
price.compare_total(rate); price.max_mag(rate); price.is_normal(); price.to_integral_exact(); price.shift(2)
"""


def operations_in(listed: str) -> list[str]:
    return [operation.strip() for operation in listed.replace("\n", ";").split(";") if operation.strip()]


def seconds(function: Callable[[int], object], times: int) -> float:
    started = time.process_time()
    function(times)
    return (time.process_time() - started) / times


def passes_for(loop: Callable[[int], object]) -> int:
    loop(1)  # The first call may import a module.
    times = 1
    while seconds(loop, times) * times < SECONDS_PER_RUN:
        times *= 2
    return times


def measure(operations: list[str], size: int) -> Iterator[tuple[str, float, float]]:
    """Each operation, with its time on pinfold and on CPython."""
    names = [f"loop_{number}" for number in range(len(operations))]
    source = SET_UP.replace("SIZE", str(size))
    for name, operation in zip(names, operations, strict=True):
        source += f"def {name}(times):\n    for _ in range(times):\n        kept[0] = {operation}\n"
    on_cpython: dict[str, Any] = {"__name__": "__main__"}
    exec(source, on_cpython)
    with pinfold.compile(source, exports=names).start() as box:
        loops = [(box.function(name), on_cpython[name], passes_for(on_cpython[name])) for name in names]
        rounds = [
            [(seconds(ours, times), seconds(theirs, times)) for ours, theirs, times in loops] for _ in range(ROUNDS)
        ]
    for operation, *runs in zip(operations, *rounds, strict=True):
        yield operation, min(ours for ours, _ in runs), min(theirs for _, theirs in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="time only the operations that contain this")
    word = parser.parse_args().word
    groups = [(label, BY_SIZE, size) for label, size in SIZES.items()]
    groups += [("no size", PLAIN, SIZES["small"]), ("bridged", BRIDGED, SIZES["small"])]
    print("| operation | input | pinfold, ns | CPython, ns | vs CPython |\n|---|---|--:|--:|--:|")
    summaries = []
    for label, listed, size in groups:
        ratios = []
        for operation, ours, theirs in measure([each for each in operations_in(listed) if word in each], size):
            ratios.append(theirs / ours)
            shown = operation.replace("|", "\\|")
            print(f"| `{shown}` | {label} | {ours * 1e9:,.0f} | {theirs * 1e9:,.0f} | {ratios[-1]:.2f}× |")
        if ratios:
            slower = sum(ratio < 1 for ratio in ratios)
            summaries.append(f"{label}: geometric mean {geometric_mean(ratios):.2f}×, {slower} of {len(ratios)} slower")
    print("", *summaries, sep="\n")


if __name__ == "__main__":
    main()
