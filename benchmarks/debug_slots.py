"""What debug slots cost: each program in `programs/`, compiled with them and with only the stores that roots need.

Both versions run in this process, in turns. A time is the least processor time of several runs.
"""

import argparse
import os
import time
from pathlib import Path
from statistics import geometric_mean

import pinfold
from pinfold.host.platform import enlarge_main_stack

LIMITS = pinfold.Limits(timeout=600, memory="2GiB")


def compiled(path: Path, slots: str) -> pinfold.Program:
    os.environ["PINFOLD_DEBUG_SLOTS"] = slots
    return pinfold.compile(path.read_text("utf-8"), path.name, exports=[])


def run_once(program: pinfold.Program) -> tuple[float, str]:
    started = time.thread_time()
    output = program.run(limits=LIMITS).stdout
    return time.thread_time() - started, output


def main() -> None:
    paths = sorted((Path(__file__).resolve().parent / "programs").glob("*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=paths, metavar="FILE", help="other programs to time")
    parser.add_argument("--runs", type=int, default=9, help="how many runs to take the best of (default: 9)")
    options = parser.parse_args()
    enlarge_main_stack()
    ratios = []
    print(f"{'':20}{'with, ms':>12}{'without, ms':>12}{'cost':>9}")
    for path in options.paths:
        versions = compiled(path, "on"), compiled(path, "off")
        rounds = [[run_once(version) for version in versions] for _ in range(options.runs)]
        assert len({output for results in rounds for _, output in results}) == 1, f"{path.name} printed differently"
        (with_slots, _), (without, _) = map(min, zip(*rounds, strict=True))
        ratios.append(with_slots / without)
        print(f"{path.stem:20}{1000 * with_slots:12.1f}{1000 * without:12.1f}{ratios[-1] - 1:+9.1%}", flush=True)
    print(f"{'geometric mean':44}{geometric_mean(ratios) - 1:+9.1%}")


if __name__ == "__main__":
    main()
