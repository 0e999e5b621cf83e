"""Raising and catching, and the methods of the builtin exceptions."""

from typing import NoReturn

from pinfold.dialect.vocabulary import (
    Ptr,
    apart,
    box,
    builtin,
    builtin_class,
    context,
    holds,
    literal,
    text,
    unbox,
    words,
)
from pinfold.runtime import lists
from pinfold.runtime.arguments import no_keywords
from pinfold.runtime.attributes import attribute_or_unit, set_attribute
from pinfold.runtime.calls import call0
from pinfold.runtime.classes import is_instance, is_subclass
from pinfold.runtime.instances import new_instance
from pinfold.runtime.layouts import Class, Instance, Keywords, List, Rest, Str, Tuple
from pinfold.runtime.limits import note_free_work
from pinfold.runtime.protocol import repr_of, str_of
from pinfold.runtime.strings import concatenate_all
from pinfold.runtime.traceback import discard_finished, relabel_records
from pinfold.runtime.tuples import from_words, single, tuple_of
from pinfold.runtime.words import class_of, unwrap
from pinfold.values.word import FALSE, NONE, TRUE, UNIT, Word

# Every exception starts with these fields.
FIELDS = ("args", "__cause__", "__context__", "__suppress_context__", "__traceback__")
ARGS = 0
CAUSE = 1
CONTEXT = 2
SUPPRESS_CONTEXT = 3
TRACEBACK = 4

UNMADE: Word = literal(None)
LONGEST_CHAIN = 64


def with_arguments(cls: Class, args: Tuple) -> Word:
    exception = new_instance(cls)
    exception.fields[ARGS] = box(args)
    exception.fields[CAUSE] = exception.fields[CONTEXT] = NONE
    exception.fields[SUPPRESS_CONTEXT] = FALSE
    return box(exception)


def new_exception(cls: Class, message: Str) -> Word:
    return with_arguments(cls, single(box(message)))


def raise_parts(cls: Class, parts: Ptr[Word], count: int) -> NoReturn:
    """Raise an exception whose arguments are the parts, or whose message joins them if they are several strings.

    The object is not made until something catches it. So a check that can fail does not allocate, and
    the code around it needs no roots.
    """
    state = context()
    state.unmade_class, state.unmade_context, state.unmade_count = cls, state.handled, count
    for index in range(count):
        state.unmade_parts[index] = parts[index]
    state.error = UNMADE
    raise


def raise_empty(cls: Class) -> NoReturn:
    raise_parts(cls, words(), 0)


def raise_message(cls: Class, message: Str) -> NoReturn:
    raise_with(cls, box(message))


def raise_with(cls: Class, argument: Word) -> NoReturn:
    raise_parts(cls, words(argument), 1)


def pending_error() -> Word:
    """The exception on its way up, which is made now if it has not been."""
    state = context()
    if state.error == UNMADE:
        parts, count = state.unmade_parts, state.unmade_count
        args = (
            single(box(concatenate_all(parts, count)))
            if count > 1 and holds(parts[0], Str)
            else from_words(parts, count)
        )
        exception = with_arguments(state.unmade_class, args)
        unbox(exception, Instance).fields[CONTEXT] = state.unmade_context
        relabel_records(UNMADE, exception)
        state.error, state.unmade_context, state.unmade_count = exception, NONE, 0
    return state.error


def throw(exception: Word) -> NoReturn:
    """Raise an exception object, with the one being handled as its context."""
    handled = context().handled
    if handled != NONE and handled != exception:
        _cut_from_chain(handled, exception)
        unbox(exception, Instance).fields[CONTEXT] = handled
    context().error = exception
    raise


def _cut_from_chain(link: Word, exception: Word) -> None:
    """Keep an exception from becoming its own context. A script can tie a chain in a loop, so the walk is short."""
    for _ in range(LONGEST_CHAIN):
        if not (holds(link, Instance) and unbox(link, Instance).cls.is_exception):
            return
        fields = unbox(link, Instance).fields
        if fields[CONTEXT] == exception:
            fields[CONTEXT] = NONE
        link = fields[CONTEXT]


def instantiate(raised: Word) -> Word:
    """The exception that `raise` makes of a class or an instance."""
    if holds(raised, Class) and unbox(raised, Class).is_exception:
        raised = call0(raised)
    if not class_of(raised).is_exception:
        raise TypeError("exceptions must derive from BaseException")
    return raised


@builtin("_native.raise")
def raise_statement(raised: Word, cause: Word = UNIT, /) -> NoReturn:
    exception = instantiate(raised)
    if cause != UNIT:
        if cause != NONE:
            if not (unbox(cause, Class) if holds(cause, Class) else class_of(cause)).is_exception:
                raise TypeError("exception causes must derive from BaseException")
            cause = instantiate(cause)
        unbox(exception, Instance).fields[CAUSE] = cause
        unbox(exception, Instance).fields[SUPPRESS_CONTEXT] = TRUE
    throw(exception)


@builtin("_native.raise_handled")
def raise_handled() -> NoReturn:
    if context().handled == NONE:
        raise RuntimeError("No active exception to reraise")
    raise_again(context().handled)


@builtin("_native.raise_again")
def raise_again(exception: Word, /) -> NoReturn:
    context().error = exception
    raise


@builtin("_native.catch")
def catch() -> Word:
    """Take the pending exception, and make it the one being handled. A stop cannot be caught."""
    state = context()
    if state.stop:
        raise
    state.handled, state.error = pending_error(), UNIT
    return state.handled


@builtin("_native.handled")
def handled() -> Word:
    return context().handled


@builtin("_native.set_handled")
def set_handled(exception: Word, /) -> None:
    context().handled = exception


@builtin("_native.resume_handler")
def resume_handler(exception: Word, /) -> None:
    """A generator goes on inside an `except` clause. What was thrown into it has that exception as its context."""
    state = context()
    state.handled = exception
    if holds(state.error, Instance) and state.error != exception:
        unbox(state.error, Instance).fields[CONTEXT] = exception


@builtin("_native.end_handler")
def end_handler(outer: Word, /) -> None:
    context().handled = outer
    discard_finished()


@builtin("_native.matches")
def matches(exception: Word, wanted: Word, /) -> bool:
    return wanted == box(class_of(exception)) or _matches_any(exception, wanted)


@apart
def _matches_any(exception: Word, wanted: Word) -> bool:
    wanted = unwrap(wanted)
    if holds(wanted, Tuple):
        found = False
        for index in range(unbox(wanted, Tuple).length):
            note_free_work(index)
            found |= _matches_class(exception, unbox(wanted, Tuple).items[index])
        return found
    return _matches_class(exception, wanted)


def _matches_class(exception: Word, wanted: Word) -> bool:
    if not (holds(wanted, Class) and unbox(wanted, Class).is_exception):
        raise TypeError("catching classes that do not inherit from BaseException is not allowed")
    return is_instance(exception, unbox(wanted, Class))


def is_pending(cls: Class) -> bool:
    state = context()
    return not state.stop and is_subclass(state.unmade_class if state.error == UNMADE else class_of(state.error), cls)


def take_error(cls: Class) -> bool:
    """The dialect's `except`: if the pending exception is of this class, move it to `caught`."""
    state = context()
    if not is_pending(cls):
        return False
    state.caught, state.error = pending_error(), UNIT
    discard_finished()
    return True


def arguments_of(exception: Instance) -> Tuple:
    args = exception.fields[ARGS]
    return single(NONE) if args == UNIT else tuple_of(args)


@builtin("BaseException.__init__")
def set_arguments(self: Instance, args: Rest, keywords: Keywords) -> None:
    no_keywords(self.cls.name, keywords)
    self.fields[ARGS] = box(args)


@builtin("BaseException.__str__")
def message_of(self: Instance, /) -> Str:
    args = arguments_of(self)
    if args.length == 0:
        return text("")
    if args.length > 1:
        return str_of(box(args))
    return repr_of(args.items[0]) if is_subclass(self.cls, builtin_class("KeyError")) else str_of(args.items[0])


@builtin("BaseException.__repr__")
def describe(self: Instance, /) -> Str:
    args = arguments_of(self)
    if args.length == 1:
        return text(f"{self.cls.name}({args.items[0]!r})")
    return text(f"{self.cls.name}{args!r}")


@builtin("BaseException.add_note")
def add_note(self: Instance, note: Str, /) -> None:
    notes = attribute_or_unit(box(self), text("__notes__"))
    if notes == UNIT:
        notes = box(lists.new_list(0))
        set_attribute(box(self), text("__notes__"), notes)
    if not holds(notes, List):
        raise TypeError("Cannot add note: __notes__ is not a list")
    lists.append(unbox(notes, List), box(note))


@builtin("StopIteration.value", getter=True)
@builtin("SystemExit.code", getter=True)
def carried_value(self: Instance, /) -> Word:
    args = arguments_of(self)
    if args.length > 1 and is_subclass(self.cls, builtin_class("SystemExit")):
        return box(args)
    return args.items[0] if args.length else NONE


@builtin("sys.exception")
def current_exception() -> Word:
    return context().handled
