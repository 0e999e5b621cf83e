# ruff: noqa: B904
class AppError(Exception):
    def __init__(self, code, detail="none"):
        super().__init__(f"failed with {code}")
        self.code, self.detail = code, detail


class Missing(AppError, KeyError):
    pass


def chained(explicit):
    try:
        {}["key"]
    except KeyError as error:
        if explicit == "cause":
            raise AppError(1) from error
        if explicit == "none":
            raise AppError(2) from None
        raise Missing(3, detail="some")


def again():
    try:
        int("x")
    except ValueError:
        try:
            [][0]
        except IndexError:
            pass
        raise


for how in ("cause", "none", "context"):
    try:
        chained(how)
    except (ValueError, AppError) as error:
        print(
            repr(error), error, error.detail, repr(error.__cause__), repr(error.__context__), error.__suppress_context__
        )


def throw(thing):
    raise thing


def bad_clause():
    try:
        throw(ValueError)
    except 5:  # noqa: B030
        pass


def asserting():
    assert [], "empty"


attempts = [
    again,
    asserting,
    bad_clause,
    lambda: throw(5),
    lambda: throw(KeyError("a", 1)),
    lambda: throw(SystemExit(3)),
]
for attempt in [*attempts, lambda: throw(OSError(2, "gone", "f.txt")), lambda: throw(StopIteration)]:
    try:
        attempt()
    except BaseException as error:
        print(type(error).__name__, error, error.args, error.__context__, isinstance(error, Exception))
noted = ValueError()
noted.add_note("first")
print(noted.__notes__, OSError("plain").errno, TimeoutError(5, "slow").strerror)
