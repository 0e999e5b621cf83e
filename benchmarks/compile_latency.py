"""Times the compiling of a 30-line script that is not in the cache, with the runtime built and loaded."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import pinfold

SCRIPT = Path(__file__).resolve().with_name("thirty_lines.py")
COMPILES = 10


def milliseconds_to_compile(source: str, exports: tuple[str, ...] | None) -> float:
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["PINFOLD_CACHE_DIR"] = empty_cache
        started = time.perf_counter()
        pinfold.compile(source, exports=exports)
        return 1000 * (time.perf_counter() - started)


def main() -> None:
    # Another process fills the usual cache, so that this one loads the runtime without importing the compiler.
    subprocess.run([sys.executable, "-m", "pinfold", "run", SCRIPT], stdout=subprocess.DEVNULL, check=True)
    source = SCRIPT.read_text("utf-8")
    pinfold.run(source)
    first, *later = (milliseconds_to_compile(source, ()) for _ in range(COMPILES))
    exporting = median(milliseconds_to_compile(source, None) for _ in range(COMPILES))
    print(f"Compiling a {len(source.splitlines())}-line script: {median(later):.0f} ms")
    print(f"  the first in a process, which imports the compiler: {first:.0f} ms")
    print(f"  with all its functions exported to the host: {exporting:.0f} ms")


if __name__ == "__main__":
    main()
