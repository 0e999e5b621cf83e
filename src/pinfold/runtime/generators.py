"""Generator objects. `passes/generators.py` makes the functions that they resume."""

from collections.abc import Callable
from typing import NoReturn, cast

from pinfold.dialect.vocabulary import (
    box,
    builtin,
    builtin_class,
    cold,
    context,
    fill_bytes,
    holds,
    inline,
    new,
    text,
    unbox,
    unlikely,
)
from pinfold.runtime import exceptions, str_searching
from pinfold.runtime.attributes import attribute_or_unit, get_attribute
from pinfold.runtime.calls import call, call0, call1
from pinfold.runtime.classes import is_instance
from pinfold.runtime.instances import address_of
from pinfold.runtime.iteration import next_item
from pinfold.runtime.layouts import Class, Frame, Generator, Instance, Site, Str, Tuple
from pinfold.runtime.limits import enter, leave
from pinfold.runtime.strings import substring
from pinfold.runtime.tuples import single
from pinfold.runtime.words import heap_kind
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, TRUE, UNIT, Word

SUSPENDED = 0
RUNNING = 1
FINISHED = 2


@inline
def new_generator(body: Callable[[Generator, Word], Word], frame_size: int, site: Site, name: Str) -> Generator:
    generator = new(Generator, frame_size >> 3)
    generator.resume, generator.name, generator.result = body, name, NONE
    fill_bytes(generator.frame, 0, frame_size)
    cast(Frame, generator.frame).site = site
    return generator


@inline
def resume(generator: Generator, sent: Word) -> Word:
    """Run to the next `yield`, or give UNIT at the end. Sending UNIT raises the pending error inside."""
    if unlikely(generator.status != SUSPENDED):
        return _resume_irregularly(generator, sent)
    enter()
    generator.status = RUNNING
    item = UNIT
    try:
        item = generator.resume(generator, sent)
    finally:
        leave()
        generator.status = SUSPENDED
        if unlikely(item == UNIT):
            _finish(generator)
    return item


@cold
def _resume_irregularly(generator: Generator, sent: Word) -> Word:
    if generator.status == RUNNING:
        raise ValueError("generator already executing")
    generator.result = NONE
    if sent == UNIT:
        raise
    return UNIT


def _finish(generator: Generator) -> None:
    generator.status = FINISHED
    cast(Frame, generator.frame).site = None
    if context().error != UNIT:
        reject_stop_iteration()


@builtin("_native.reject_stop_iteration")
def reject_stop_iteration() -> None:
    """A `StopIteration` that leaves a generator must not pass for its end."""
    if exceptions.is_pending(builtin_class("StopIteration")):
        cause = exceptions.pending_error()
        error = exceptions.new_exception(builtin_class("RuntimeError"), text("generator raised StopIteration"))
        fields = unbox(error, Instance).fields
        fields[exceptions.CAUSE] = fields[exceptions.CONTEXT] = cause
        fields[exceptions.SUPPRESS_CONTEXT] = TRUE
        exceptions.raise_again(error)


@inline
def check_resumption(sent: Word) -> None:
    if unlikely(sent == UNIT):
        raise


@inline
def finish_with(generator: Generator, result: Word) -> Word:
    generator.result = result
    return UNIT


def _raise_finished(generator: Generator) -> NoReturn:
    result, generator.result = generator.result, NONE
    if result == NONE:
        raise StopIteration
    exceptions.raise_with(builtin_class("StopIteration"), result)


@inline
def step(generator: Generator, value: Word) -> Word:
    """Like `resume`, for a generator that may not have started."""
    if generator.state == 0 and generator.status == SUSPENDED:
        if value == UNIT:
            _finish(generator)
        elif value != NONE:
            raise TypeError("can't send non-None value to a just-started generator")
    return resume(generator, value)


@builtin("generator.send")
def send(self: Generator, value: Word, /) -> Word:
    item = step(self, value)
    if item == UNIT:
        _raise_finished(self)
    return item


@builtin("generator.__next__", "return items(self)")
def advance(self: Generator, /) -> Word:
    return send(self, NONE)


@builtin("generator.__iter__", "return self")
def itself(self: Generator, /) -> Generator:
    return self


@builtin("generator.throw")
def throw(self: Generator, raised: Word, value: Word = NONE, traceback: Word = NONE, /) -> Word:
    if value != NONE:
        if not holds(raised, Class):
            raise TypeError("instance exception may not have a separate value")
        if not is_instance(value, unbox(raised, Class)):
            args = unbox(value, Tuple) if holds(value, Tuple) else single(value)
            value = call(raised, args.items, args.length, None)
        raised = value
    context().error = exceptions.instantiate(raised)
    return send(self, UNIT)


@builtin("generator.close", "return result_of(self) | None")
def close(self: Generator, /) -> Word:
    context().error = call0(box(builtin_class("GeneratorExit")))
    try:
        item = step(self, UNIT)
    except GeneratorExit:
        return NONE
    if item != UNIT:
        raise RuntimeError("generator ignored GeneratorExit")
    result, self.result = self.result, NONE
    return result


@builtin("generator.__qualname__", getter=True)
def qualified_name_of(self: Generator, /) -> Str:
    return self.name


@builtin("generator.__name__", getter=True)
def name_of(self: Generator, /) -> Str:
    return substring(self.name, str_searching.find_last(self.name, text(".")) + 1, self.name.length)


@builtin("generator.__repr__", "ignore(self)")
def describe(self: Generator, /) -> Str:
    return text(f"<generator object {self.name} at {address_of(box(self))}>")


@inline
def delegate(source: Word, sent: Word) -> Word:
    """One step of `yield from`. At the end it gives UNIT, and leaves the result in `caught`."""
    if unlikely(not (holds(source, Generator) and sent == NONE)):
        return _delegate_otherwise(source, sent)
    return _passed_on(unbox(source, Generator), resume(unbox(source, Generator), NONE))


@inline
def _passed_on(generator: Generator, item: Word) -> Word:
    if item == UNIT:
        context().caught, generator.result = generator.result, NONE
    return item


def _delegate_otherwise(source: Word, sent: Word) -> Word:
    state = context()
    if sent == UNIT and (exceptions.is_pending(builtin_class("GeneratorExit")) or not holds(source, Generator)):
        return _delegate_error(source)
    if holds(source, Generator):
        return _passed_on(unbox(source, Generator), step(unbox(source, Generator), sent))
    if sent == NONE and heap_kind(source) == HeapKind.ITERATOR:
        item = next_item(source)
        state.caught = NONE
        return item
    try:
        if sent == NONE:
            return call0(get_attribute(source, text("__next__")))
        return call1(get_attribute(source, text("send")), sent)
    except StopIteration:
        return _delegation_ended()


def _delegation_ended() -> Word:
    context().caught = exceptions.carried_value(unbox(context().caught, Instance))
    return UNIT


def _delegate_error(source: Word) -> Word:
    closing = exceptions.is_pending(builtin_class("GeneratorExit"))
    error, context().error = exceptions.pending_error(), UNIT
    method = attribute_or_unit(source, text("close") if closing else text("throw"))
    if method != UNIT and not closing:
        try:
            return call1(method, error)
        except StopIteration:
            return _delegation_ended()
    if method != UNIT:
        call0(method)
    exceptions.raise_again(error)


@builtin("_native.delegation_result", "return result_of(source) | None")
def delegation_result(source: Word, /) -> Word:
    return context().caught
