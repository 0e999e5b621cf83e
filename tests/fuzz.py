"""Fuzzes pinfold on one core, looking for crashes, hangs, damaged heaps and errors of the wrong kind.

    python tests/fuzz.py --minutes 60 [TARGET ...]
    python tests/fuzz.py --replay SEED TARGET

A case depends only on its target and its seed. The targets take turns, each in a process that is free to die.
"""

import argparse
import contextlib
import faulthandler
import io
import multiprocessing
import os
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from functools import partial
from pathlib import Path

from fuzzing import bounded, calls, files, messages, sources, values

from pinfold.codegen import cache
from pinfold.host.engine import engine

TARGETS = {
    "programs": sources.generated,
    "sources": sources.mutated,
    "bounded": bounded.check_script,
    "plain-bounded": partial(bounded.check_script, is_plain=True),
    "calls": calls.abuse,
    "values": values.round_trip,
    "dumps": files.dump,
    "modules": files.module,
    "messages": messages.forged,
}

TURN_SECONDS = 40
HUNG_SECONDS = 300


def run_case(target, seed):
    TARGETS[target](random.Random(seed))


def take_turn(target, seed, faults, seconds):
    """`seed` is shared with the supervisor, which so learns the case that a crash happened in."""
    faulthandler.enable()
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        seed.value += 1
        faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                run_case(target, seed.value)
        except Exception:
            faults.value += 1
            print(f"fault: --replay {seed.value} {target}\n{traceback.format_exc(-3)[-1500:]}", flush=True)


def fuzz(targets, minutes, first_seed):
    processes = multiprocessing.get_context("spawn")
    seeds = {target: processes.RawValue("q", first_seed) for target in targets}
    faults, spent = processes.RawValue("q", 0), Counter(dict.fromkeys(targets, 0))
    while (left := 60 * minutes - spent.total()) > 0:
        target, started = min(spent, key=spent.get), time.monotonic()
        turn = processes.Process(target=take_turn, args=(target, seeds[target], faults, min(TURN_SECONDS, left)))
        turn.start()
        turn.join()
        spent[target] += time.monotonic() - started
        if turn.exitcode:
            faults.value += 1
            print(f"crash, with status {turn.exitcode}: --replay {seeds[target].value} {target}")
        counts = ", ".join(f"{name} {seed.value - first_seed:,}" for name, seed in seeds.items())
        print(f"{spent.total() / 60:.1f} min: {counts}; {faults.value} faults", flush=True)
    return faults.value


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", choices=TARGETS, metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--seed", type=int, default=int(time.time()) * 10**6, help="the one before the first")
    parser.add_argument("--replay", type=int, metavar="SEED", help="run one case, and show it")
    options = parser.parse_args()
    engine()
    with tempfile.TemporaryDirectory() as folder:  # These scripts would crowd out the usual cache.
        for entry in cache.directory().glob("[rl]*-*"):
            Path(folder, entry.name).symlink_to(entry)
        os.environ["PINFOLD_CACHE_DIR"] = folder
        if options.replay is not None:
            return run_case(options.targets[0], options.replay)
        sys.exit(fuzz(options.targets or list(TARGETS), options.minutes, options.seed) > 0)


if __name__ == "__main__":
    main()
