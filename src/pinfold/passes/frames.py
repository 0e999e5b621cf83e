"""A function's frame: which register has which slot, and the static tables that describe them.

A script's locals take the first slots, which are its debug slots. Such a slot is also the local's
root, for as long as the local is live, so one store serves the collector and the debugger.

A site starts with a link to its frame's weak table. Where a breakpoint may look at the frame, that table has one
more than the frame's identity in place of a link, and each site ends with the position of its call.
"""

from collections.abc import Iterable

from pinfold.ir.builder import Builder, int_bytes, integer, zero
from pinfold.ir.ops import FRAME, Access, Block, Const, Function, Reg, Static, Value
from pinfold.values.kinds import NativeKind
from pinfold.values.slots import FRAME_SLOTS, SITE_KIND_BITS, DebugSlotKind

SLOT = Access(region="frame")


class FrameLayout:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.locals = function.script.locals if function.script else []
        self.resident = function.script.resident if function.script else []
        self.local_count = len(self.locals)
        self.in_generator = bool(function.script and function.script.generator_name)
        self.slots = {reg: index for index, reg in enumerate(self.locals)}
        self._tables: dict[tuple[str, bytes], Const] = {}
        self._mark = function.script.identity + 1 if function.script and function.script.can_pause else 0
        self.weak_slots = self._table("weak", int_bytes(self._mark), self.locals)

    @property
    def size(self) -> int:
        return FRAME_SLOTS + 8 * len(self.slots)

    def offset(self, reg: Reg) -> int:
        return FRAME_SLOTS + 8 * self.slots.setdefault(reg, len(self.slots))

    def site(self, live: Iterable[Reg], position: int | None = None) -> Const:
        """The static record that names the roots among `live`."""
        assert isinstance(weak := self.weak_slots.value, Static)
        return self._table("site", weak, (*live, *self.resident), *[position or 0] * bool(self._mark))

    def _table(self, role: str, link: Static | bytes, regs: Iterable[Reg], *ending: int) -> Const:
        entries = sorted(
            self.slots.setdefault(reg, len(self.slots)) << SITE_KIND_BITS | DebugSlotKind.of(reg.kind)
            for reg in dict.fromkeys(regs)
            if reg.kind.is_traced
        )
        listed = b"".join(int_bytes(number, 4) for number in (len(entries), *entries, *ending))
        if (role, listed) not in self._tables:
            symbol = f"{self.function.signature.symbol}{'.resume' * self.in_generator}.{role}{len(self._tables)}"
            self._tables[role, listed] = Const(NativeKind.ADDRESS, Static(symbol, (link, listed)))
        return self._tables[role, listed]

    def rewrite(self, block: Block) -> Builder:
        """A builder that fills the block afresh."""
        block.ops = []
        return Builder(self.function, block)

    def store(self, builder: Builder, reg: Reg, frame: Value = FRAME, value: Value | None = None) -> None:
        stored = value or reg
        if bias := DebugSlotKind.of(reg.kind).store_bias:
            stored = builder.primitive("add", builder.cast(stored, NativeKind.INT), integer(bias))
        builder.store(frame, self.offset(reg), stored, SLOT)

    def clear(self, builder: Builder, reg: Reg) -> None:
        builder.store(FRAME, self.offset(reg), zero(NativeKind.INT), SLOT)

    def reload(self, builder: Builder, reg: Reg) -> None:
        stored = builder.load(NativeKind.INT, FRAME, self.offset(reg), SLOT)
        bits = builder.primitive("sub", stored, integer(DebugSlotKind.of(reg.kind).store_bias))
        reg.mutable = True
        builder.assign(reg, builder.cast(bits, reg.kind))
