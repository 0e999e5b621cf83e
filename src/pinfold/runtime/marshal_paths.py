"""Where a value lies in the one that is being copied to the host, as text for an error."""

from pinfold.dialect.vocabulary import holds, text, unbox
from pinfold.runtime import sets
from pinfold.runtime.layouts import Str
from pinfold.runtime.marshal_tasks import Task
from pinfold.runtime.words import as_short, is_short
from pinfold.values.word import UNIT, Word

LONGEST_PATH = 20
LONGEST_SHOWN_KEY = 40


def path_to(outer: Task | None, place: Word) -> Str:
    """Such as `['lines'][3].price`. A long one loses its start."""
    path = text("")
    for _ in range(LONGEST_PATH):
        if outer is None:
            return path
        path = text(f"{_step(outer, place)}{path}")
        place, outer = outer.place, outer.outer
    return text(f"...{path}") if outer else path


def _step(container: Task, place: Word) -> Str:
    """Other keys are not shown, since their `repr` may be the script's own."""
    if place == UNIT or sets.is_set(container.word):
        return text("{key}")
    if container.shape and as_short(place) < container.shape.names.length:
        return text(f".{container.shape.names.items[as_short(place)]}")
    if is_short(place) or holds(place, Str) and unbox(place, Str).length <= LONGEST_SHOWN_KEY:
        return text(f"[{place!r}]")
    return text("[...]")
