"""Host objects that keep one word of an instance alive, until they are dropped or the instance is reset."""

from pinfold.dialect.vocabulary import c_entry, context, inline
from pinfold.runtime import roots
from pinfold.runtime.host_layouts import Handle

NO_ROOT = -1


class RootedHandle(Handle):
    root: int
    epoch: int


@inline
def is_stale(handle: RootedHandle) -> bool:
    return handle.epoch != context().epoch


@c_entry
def drop(handle: RootedHandle) -> None:
    let_go(handle)


def let_go(handle: RootedHandle) -> None:
    """The caller has the GIL. It may be another thread than the one that is running a script."""
    if handle.root != NO_ROOT and not is_stale(handle):
        roots.remove(handle.root)
    handle.root = NO_ROOT
