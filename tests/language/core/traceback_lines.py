import sys


def inner(n):
    return 1 / n


def outer(n):
    try:
        return sum(
            inner(k)
            for k in (2, n)
        )  # fmt: skip
    except ZeroDivisionError as error:
        print("outer", error.__traceback__.tb_lineno, sys.exc_info()[2] is error.__traceback__)
        raise


class Reporting:
    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        print(kind.__name__, traceback.tb_lineno, vars(error))
        return True


with Reporting():
    print("before")
    outer(0)

try:
    try:
        [][0]
    finally:
        print("cleaning")
except IndexError as error:
    kept = error
print(kept.__traceback__.tb_lineno, ValueError().__traceback__)
print(ValueError().with_traceback(kept.__traceback__).__traceback__.tb_lineno, kept.with_traceback(None).__traceback__)

moved = OSError(2, "gone", "a", None, "b")
moved.tries = 3
print(moved, moved.filename2, vars(moved), vars(SyntaxError("m", ("f", 1, 2, "t"))), vars(ImportError(name="n")))
print(AttributeError("odd").name)
