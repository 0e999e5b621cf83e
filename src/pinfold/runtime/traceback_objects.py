"""The traceback that a script sees. It cannot see frames, so this has only the line that the error had reached."""

from pinfold.dialect.vocabulary import box, builtin, context, holds, new, text, unbox, words
from pinfold.runtime.exceptions import TRACEBACK
from pinfold.runtime.layouts import Instance, Object, Tuple
from pinfold.runtime.limits import refuse
from pinfold.runtime.traceback import latest_position
from pinfold.runtime.tuples import from_words
from pinfold.runtime.words import as_short, class_of
from pinfold.values.kinds import HeapKind
from pinfold.values.word import NONE, UNIT, Word


class Traceback(Object, kind=HeapKind.DESCRIPTOR, name="traceback"):
    line: int  # zero if it is not known


@builtin("_native.note_traceback")
def note_traceback(exception: Instance, lines: Tuple, /) -> None:
    """Every handler calls this, in a script that might look. `lines` has the line of each position."""
    made, position = new(Traceback), latest_position(box(exception))
    made.line = as_short(lines.items[position]) if 0 <= position < lines.length else 0
    exception.fields[TRACEBACK] = box(made)


@builtin("_native.traceback")
def traceback_of(exception: Instance, /) -> Word:
    noted = exception.fields[TRACEBACK]
    return box(new(Traceback)) if noted == UNIT else noted


@builtin("traceback.tb_lineno", getter=True)
def line_of(self: Traceback, /) -> int:
    if self.line == 0:
        refuse(text("pinfold does not know the line of this traceback"))
    return self.line


@builtin("BaseException.with_traceback")
def with_traceback(self: Instance, traceback: Word, /) -> Instance:
    if traceback != NONE and not holds(traceback, Traceback):
        raise TypeError("__traceback__ must be a traceback or None")
    self.fields[TRACEBACK] = traceback
    return self


@builtin("sys.exc_info")
def exception_details() -> Tuple:
    error = context().handled
    if error == NONE:
        return from_words(words(NONE, NONE, NONE), 3)
    return from_words(words(box(class_of(error)), error, traceback_of(unbox(error, Instance))), 3)
