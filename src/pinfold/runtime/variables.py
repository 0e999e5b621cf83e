"""Modules' state, and the errors of variables that have no value."""

from typing import NoReturn, cast

from pinfold.dialect.vocabulary import Ptr, bits, box, builtin, context, inline, size_of, text, unlikely
from pinfold.runtime import dicts, libc
from pinfold.runtime.layouts import Cache, Dict, Object, Str, Unit
from pinfold.runtime.limits import refuse, stop
from pinfold.values.stops import Stop
from pinfold.values.word import UNIT, Word


def open_unit(number: int, global_count: int, cache_count: int) -> bool:
    """Give the instance its copy of a module's state. False if the module's body is not to run again."""
    state = context()
    if bits(state.units[number]):
        is_restarting = state.restarting_units >> number & 1 == 1
        state.restarting_units &= ~(1 << number)
        return is_restarting
    size = size_of(Unit) + 8 * global_count + size_of(Cache) * cache_count
    unit = cast(Unit | None, libc.calloc(1, size))
    if unit is None:
        stop(Stop.MEMORY)
    unit.size, unit.count = size, global_count
    for index in range(global_count):
        unit.globals[index] = UNIT
    state.units[number] = cast(Ptr[int], unit)
    if number:
        state.unfinished_units |= 1 << number
    return True


@builtin("_native.finish_unit")
def finish_unit(number: int, /) -> None:
    """A library module starts when it is first needed, so a limit can cut it short. See `entry.restart_unit`."""
    context().unfinished_units &= ~(1 << number)


@inline
def check_defined(value: Word, name: Str) -> None:
    if unlikely(value == UNIT):
        raise_undefined(name)


@builtin("_native.undefined")
def raise_undefined(name: Str, /) -> NoReturn:
    raise NameError(f"name '{name}' is not defined")


@builtin("_native.read_global")
def read_global(module: Dict, name: Str, fallback: Word = UNIT, /) -> Word:
    """For a script that calls `globals`. See `syntax/namespaces.py`."""
    value = dicts.get(module, box(name))
    check_defined(fallback if value == UNIT else value, name)
    return fallback if value == UNIT else value


def raise_unbound(name: Str) -> NoReturn:
    raise UnboundLocalError(f"cannot access local variable '{name}' where it is not associated with a value")


def raise_unbound_capture(name: Str) -> NoReturn:
    raise NameError(f"cannot access free variable '{name}' where it is not associated with a value in enclosing scope")


def raise_unreachable() -> NoReturn:
    """Compiled code calls this where inference has proved that it cannot be."""
    refuse(text("pinfold has inferred a wrong type; please report this, and run with inference off"))


def uncallable(function: Object | None, args: Ptr[Word], count: int) -> Word:
    """The entry of a function that was proved never to be called through the runtime."""
    raise_unreachable()
