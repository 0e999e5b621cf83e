"""Scripts that try to catch or outlast a stop, or to pass a limit on their way out."""

import sys


def spin(*args):
    while True:
        pass


class Guard:
    __enter__ = int
    __exit__ = spin


class Endless(Exception):
    __str__ = __repr__ = spin


class Hoarding(Exception):
    def __str__(self):
        return "x" * 10**10


class Chatty(Exception):
    def __str__(self):
        flood(sys.stdout)


def catching():
    while True:
        try:
            spin()
        except BaseException:
            pass


def returning():
    try:
        spin()
    finally:
        return  # noqa: B012


def guarded():
    with Guard():
        spin()


def grouping():
    try:
        spin()
    except* BaseException:
        pass


def closing():
    def stubborn():
        try:
            yield
        finally:
            catching()

    next(waiting := stubborn())
    waiting.close()


def recursing():
    try:
        recursing()
    finally:
        recursing()


def outlasting():
    "timeout"
    yield from (catching, returning, guarded, grouping, closing, recursing)
    yield lambda: getattr(Lookups(), "missing", None)
    yield lambda: hasattr(Lookups(), "missing")
    yield lambda: next(iter(spin, 1), None)
    yield lambda: list(Lookups())


class Lookups:
    __getattr__ = __getitem__ = spin


def throw(error):
    raise error


def on_the_way_out():
    "timeout Endless Hoarding Chatty SystemExit"
    yield lambda: throw(Endless())
    yield lambda: throw(Hoarding())
    yield lambda: throw(Chatty())
    yield lambda: sys.exit(Endless())


def flood(stream):
    while True:
        try:
            stream.write("x" * 999)
        except BaseException:
            pass


def floods_of_output():
    "output"
    yield lambda: flood(sys.stdout)
    yield lambda: flood(sys.stderr)
    yield lambda: print("x" * 2_000_000)
    yield lambda: sys.stdout.buffer.write(bytes(2_000_000))
    yield lambda: input("x" * 2_000_000)


def floods_of_host_calls():
    "host_calls"
    yield lambda: list(iter(ping, 1))  # noqa: F821
