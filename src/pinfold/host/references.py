"""Live references from the host to a script's globals and fields."""

from collections.abc import Callable
from typing import Any

from pinfold.values.kinds import NativeKind
from pinfold.values.references import ModuleBinding, RefTarget, Request, TypedField
lazy from pinfold.syntax.outline import Surface


class Ref[T]:
    """A global or a field of a running script. `Sandbox.ref` makes one, and it keeps that sandbox alive.

    In a script, `Ref[T]` annotates a parameter that takes `ref(...)`.
    """

    def __init__(self, path: str, surface: Surface, serve: Callable[[tuple[Any, ...]], Any]) -> None:
        self._path, self._serve = path, serve
        name, *fields = path.split(".")
        self._slot = surface.slots[name]
        self._offset: int | None = None
        place = surface.writable_globals.get(name)
        if fields:
            found = self._request(Request.FOLLOW, tuple(fields))
            if found is None:
                raise KeyError(f"the script has no field {path!r}")
            self._offset, tags = found
            declared = (surface.writable_fields.get(tag, {}).get(fields[-1]) for tag in tags)
            place = next(filter(None, declared), None)
        self._annotation = place and (surface.annotations[place], *surface.annotations[1:])

    def __repr__(self) -> str:
        return f"<pinfold.Ref {self._path!r}>"

    def _request(self, request: Request, *parts: object) -> Any:
        return self._serve((request.value, self._path, *parts))

    @property
    def kind(self) -> NativeKind:
        """How the slot holds its value. Globals and fields hold words."""
        return NativeKind.WORD

    @property
    def target(self) -> RefTarget:
        """For a field, its `receiver` is a copy."""
        if self._offset is None:
            return ModuleBinding(self._slot, self.kind)
        return TypedField(self._request(Request.RECEIVER), self._offset, self.kind)

    @property
    def value(self) -> T:
        """Reading gives a copy. Assigning checks the value against the annotation, and stores a copy."""
        value: T = self._request(Request.READ)
        return value

    @value.setter
    def value(self, value: T) -> None:
        if not self._annotation:
            raise TypeError(f"{self._path} is read-only: the host can assign only what is annotated, and not Final")
        self._request(Request.WRITE, value, self._annotation)


def ref[T](target: T, /) -> Ref[T]:
    """In a script, a reference to a variable, a field or an element. It is here for type checkers and editors."""
    raise RuntimeError("ref() works only in a script that pinfold runs; the host has Sandbox.ref")
