"""`ABC`, `ABCMeta` and `abstractmethod` are all handled in `syntax/rewriting`."""


class _ABC:
    """The base that `ABC` is in a script that looks at its classes' bases."""

    __slots__ = ()


_ABC.__name__ = _ABC.__qualname__ = "ABC"
