"""Exception groups, and the state of a `try` that has `except*` clauses."""

from typing import Any


class BaseExceptionGroup(BaseException):
    __is_generic__ = True

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        if len(args) != 2:
            raise TypeError(f"BaseExceptionGroup.__new__() takes exactly 2 arguments ({len(args)} given)")
        message, members = args
        if not isinstance(message, str):
            raise TypeError(f"BaseExceptionGroup.__new__() argument 1 must be str, not {type(message).__name__}")
        if isinstance(members, dict) or not hasattr(members, "__getitem__"):
            raise TypeError("second argument (exceptions) must be a sequence")
        if not (members := tuple(members)):
            raise ValueError("second argument (exceptions) must be a non-empty sequence")
        for place, member in enumerate(members):
            if not isinstance(member, BaseException):
                raise ValueError(f"Item {place} of second argument (exceptions) is not an exception")
        if all(isinstance(member, Exception) for member in members):
            cls = ExceptionGroup if cls is BaseExceptionGroup else cls
        elif issubclass(cls, Exception):
            name = "an ExceptionGroup" if cls is ExceptionGroup else repr(cls.__name__)
            raise TypeError(f"Cannot nest BaseExceptions in {name}")
        made: Any = BaseException.__new__(cls, *args)
        made._message, made._members, made._was_list = message, members, type(args[1]) is list
        return made

    message: Any = property(lambda self: self._message)
    exceptions: Any = property(lambda self: self._members)

    def __str__(self) -> str:
        return f"{self.message} ({len(self.exceptions)} sub-exception{'s' * (len(self.exceptions) > 1)})"

    def __repr__(self: Any) -> str:
        members = list(self.exceptions) if self._was_list else self.exceptions
        return f"{type(self).__name__}({self.message!r}, {members!r})"

    def derive(self, excs: Any, /) -> Any:
        return BaseExceptionGroup(self.message, excs)

    def subgroup(self, matcher_value: Any, /) -> Any:
        return _split(self, _test_for(matcher_value), False)[0]

    def split(self, matcher_value: Any, /) -> Any:
        return _split(self, _test_for(matcher_value), True)


class ExceptionGroup(BaseExceptionGroup, Exception):
    pass


def _classes_in(wanted: Any) -> Any:
    """The exception classes that a class or a tuple names, or None if it has anything else."""
    classes = wanted if type(wanted) is tuple else (wanted,)
    return classes if all(isinstance(cls, type) and issubclass(cls, BaseException) for cls in classes) else None


def _test_for(condition: Any) -> Any:
    if _classes_in(condition) is not None:
        return lambda error: isinstance(error, condition)
    if isinstance(condition, type) or not callable(condition):
        raise TypeError("expected an exception type, a tuple of exception types, or a callable (other than a class)")
    return condition


def _split(error: Any, test: Any, wants_rest: bool) -> Any:
    if test(error):
        return error, None
    if not isinstance(error, BaseExceptionGroup):
        return None, error if wants_rest else None
    halves = [_split(member, test, wants_rest) for member in error.exceptions]
    return tuple([_derived(error, [part for part in side if part is not None]) for side in zip(*halves, strict=True)])


def _derived(group: Any, members: list[Any]) -> Any:
    if not members:
        return None
    made = group.derive(members)
    if not isinstance(made, BaseExceptionGroup):
        raise TypeError("derive must return an instance of BaseExceptionGroup")
    made.__cause__, made.__context__, made.__suppress_context__ = group.__cause__, group.__context__, True
    if hasattr(group, "__notes__"):
        made.__notes__ = list(group.__notes__)
    return made


def _leaves(error: Any) -> list[Any]:
    if not isinstance(error, BaseExceptionGroup):
        return [error]
    return [leaf for member in error.exceptions for leaf in _leaves(member)]


class _Sharing:
    """Shares an exception out among the clauses, and gathers what they raise."""

    def __init__(self, caught: Any) -> None:
        self.caught = self.rest = caught
        self.taken: Any = None
        self.outcome: Any = None
        self.raised: list[Any] = []
        self.passed_on: list[Any] = []

    def take(self, wanted: Any) -> bool:
        if (classes := _classes_in(wanted)) is None:
            raise TypeError("catching classes that do not inherit from BaseException is not allowed")
        if any(issubclass(cls, BaseExceptionGroup) for cls in classes):
            raise TypeError("catching ExceptionGroups with except* is not allowed. Use except instead.")
        rest, self.taken = self.rest, None
        if isinstance(rest, wanted):
            self.taken = rest if isinstance(rest, BaseExceptionGroup) else BaseExceptionGroup("", (rest,))
            self.rest = None
        elif isinstance(rest, BaseExceptionGroup):
            self.taken, self.rest = rest.split(wanted)
        return self.taken is not None

    def anew(self, error: Any) -> Any:
        self.taken = None
        return error

    def note(self, error: Any) -> None:
        is_part = error is self.taken and isinstance(self.caught, BaseExceptionGroup)
        (self.passed_on if is_part else self.raised).append(error)

    def has_outcome(self) -> bool:
        """What is passed on keeps the shape that it had in the group that was caught."""
        parts = self.passed_on if self.rest is None else [*self.passed_on, self.rest]
        kept = {id(leaf) for part in parts for leaf in _leaves(part)}
        errors = self.raised + [_split(self.caught, lambda error: id(error) in kept, False)[0]] * bool(kept)
        if errors:
            self.outcome = errors[0] if len(errors) == 1 else BaseExceptionGroup("", errors)
        return bool(errors)
