"""Times whole programs on pinfold, CPython and PyPy, and checks that they print the same.

pinfold's limits are on. Run times are with its cache warm, and leave out each engine's start-up, as peak memory does.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import pyperformance_programs
from engines import PEERS, Disagreement, Engine, Measurement, find_engines, measure
lazy import chart

PROGRAMS = Path(__file__).resolve().parent / "programs"
SHORTEST = 0.001  # seconds; what is left after start-up cannot be measured more finely

Results = dict[str, Measurement]


def sources_in(folder: Path) -> dict[str, str]:
    return {path.stem: path.read_text("utf-8") for path in sorted(folder.glob("*.py"))}


SUITES: dict[str, Callable[[], dict[str, str]]] = {
    "core": partial(sources_in, PROGRAMS),
    "pyperformance": pyperformance_programs.sources,
    "applications": partial(sources_in, PROGRAMS / "applications"),
    "idioms": partial(sources_in, PROGRAMS / "idioms"),
}


def speedups(seconds: Sequence[float]) -> list[float]:
    return [peer / seconds[0] for peer in seconds[1:]]


def less_start_up(found: Measurement, empty: Measurement) -> Measurement:
    seconds = [max(whole - start, SHORTEST) for whole, start in zip(found.seconds, empty.seconds, strict=True)]
    peaks = [max(whole - start, 0) for whole, start in zip(found.peak_bytes, empty.peak_bytes, strict=True)]
    return found._replace(seconds=seconds, peak_bytes=peaks)


def print_table(title: str, engines: Sequence[Engine], whole: Results, empty: Measurement) -> None:
    """In Markdown, as the docs have it."""

    def row(*cells: str) -> None:
        print(f"| {cells[0]:18} | {' | '.join(f'{cell:>10}' for cell in cells[1:])} |")

    def speeds(results: Sequence[Measurement]) -> list[str]:
        columns = zip(*(less_start_up(found, empty).seconds for found in results), strict=True)
        means = list(map(geometric_mean, columns))
        return [f"{1000 * means[0]:,.0f}", *(f"{ratio:.1f}×" for ratio in speedups(means))]

    peers = [engine.name for engine in engines[1:]]
    headings = [title, "run, ms", *(f"vs {peer}" for peer in peers), "compile, ms", "MB", *(f"{p} MB" for p in peers)]
    print()
    row(*headings)
    print("|---|" + "--:|" * (len(headings) - 1))
    for name, found in whole.items():
        peaks = (f"{peak / 1e6:.1f}" for peak in less_start_up(found, empty).peak_bytes)
        row(name, *speeds([found]), f"{1000 * found.compile_seconds:,.0f}", *peaks)
    row("**geometric mean**", *speeds(list(whole.values())), *[""] * (len(engines) + 1))
    means = [geometric_mean(column) for column in zip(*(found.seconds for found in whole.values()), strict=True)]
    for peer, ratio in zip(peers, speedups(means), strict=True):
        print(f"With start-up, vs {peer}: {ratio:.1f}×")


def parse_options() -> tuple[argparse.Namespace, dict[str, dict[str, str]]]:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"programs or suites (default: {', '.join(SUITES)})")
    parser.add_argument("--cpython", metavar="PATH", help="the CPython to compare with (default: python3 on PATH)")
    parser.add_argument("--pypy", metavar="PATH", help="the PyPy to compare with (default: pypy3 on PATH)")
    parser.add_argument("--runs", type=int, default=3, help="how many runs to take the best of (default: 3)")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the ratios in this .svg or .png file")
    options = parser.parse_args()
    suites = {title: sources() for title, sources in SUITES.items()}
    known = [*suites, *(name for sources in suites.values() for name in sources)]
    if unknown := set(options.names) - set(known):
        parser.error(f"no such program or suite: {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    wanted = set(options.names or suites)
    return options, {
        title: {name: source for name, source in sources.items() if wanted & {title, name}}
        for title, sources in suites.items()
    }


def main() -> int:
    options, suites = parse_options()
    engines = find_engines({peer: getattr(options, peer.lower()) for peer in PEERS})
    results: dict[str, Results] = {}
    empties, faults = [], 0
    for title, sources in suites.items():
        for name, source in sources.items():
            empties.append(measure(engines, "", runs=1))
            try:
                results.setdefault(title, {})[name] = measure(engines, source, options.runs)
            except Disagreement as problem:
                print(f"{name} is left out, since {problem}", file=sys.stderr)
                faults += 1
    # Only the quickest start-up of the whole benchmark is taken off, so that noise cannot flatter an engine.
    empty = empties[0]._replace(seconds=[min(column) for column in zip(*(e.seconds for e in empties), strict=True)])
    for engine, seconds, peak in zip(engines, empty.seconds, empty.peak_bytes, strict=True):
        print(f"{engine.name} starts in {1000 * seconds:.0f} ms and {peak / 1e6:.0f} MB")
    ratios = {}
    for title, whole in filter(lambda suite: suite[1], results.items()):
        print_table(title, engines, whole, empty)
        ratios[title] = {name: speedups(less_start_up(found, empty).seconds) for name, found in whole.items()}
    if options.chart:
        chart.draw(ratios, [engine.name for engine in engines[1:]], options.chart)
    return faults > 0


if __name__ == "__main__":
    sys.exit(main())
