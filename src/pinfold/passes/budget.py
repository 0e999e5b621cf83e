"""A limit on the work of the passes and of LLVM, which grows faster than a script does when much is live at once.

A unit is about a microsecond. It is counted rather than timed, so a script is refused on every machine or on none.
"""

from pinfold.ir.ops import Function
from pinfold.passes.liveness import Liveness

MOST_WORK = 60_000_000

_PER_OP = 60
_PER_RELOAD = 600
_OPS_SQUARED_PER_UNIT = 1000  # Liveness has a bit for each register at each operation.


class OverBudget(Exception):
    pass


class Budget:
    def __init__(self, units: float) -> None:
        self._left = units

    def _spend(self, units: int) -> None:
        self._left -= units
        if self._left < 0:
            raise OverBudget

    def admit(self, function: Function) -> None:
        size = function.size
        self._spend(_PER_OP * size + size * size // _OPS_SQUARED_PER_UNIT)

    def admit_roots(self, liveness: Liveness) -> None:
        """A call lists what is live across it, and a `yield` has an operation to reload each."""
        self._spend(
            sum(live.bit_count() * (_PER_RELOAD if op.code == "yield" else 1) for op, live in liveness.across.items())
        )
