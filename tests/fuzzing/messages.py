"""A worker that lies. Its real messages are recorded once, and a stand-in then replays them with damage."""

import array
import contextlib
import copy
import io
import socket
import traceback
from collections.abc import Generator
from functools import cache
from types import SimpleNamespace
from unittest import mock

import pinfold
from fuzzing import files, values
from pinfold.isolation import connection
from pinfold.isolation.channel import Channel, frame
from pinfold.isolation.messages import PLAIN_ERRORS

SOURCE = """
import collections, dataclasses, datetime, decimal, enum
@dataclasses.dataclass(frozen=True)
class Point:
    x: object
Row = collections.namedtuple("Row", "a b")
class Level(enum.IntEnum):
    HIGH = 3
def work(given, out):
    out[0] = 1
    print(input())
    try:
        echo(None)
    except KeyError:
        pass
    echo([{1: {2}}, (Point(1), Row([], b"x")), None])
    made = [given, {Point((1, frozenset([2]))): Row(b"x", "y" * 300)}, Level.HIGH, decimal.Decimal(1)]
    made += made, datetime.date.min
    return echo(made, key=2**80)
def steps():
    yield 1
def fail(given):
    echo(None)
"""
KINDS = ["record", "named tuple", "member", "opaque", "remote", "tuple", "frozenset", "set", "dict", "flat tuple"]
KINDS += [
    "raw str",
    "picked",
    "table",
    "atoms",
    "fixed",
    "array",
    "object",
    "done",
    "call",
    "stdout",
    "pause",
    "copying",
    "host",
    "plain",
    "stream",
]


def echo(value, key=None):
    if value is None:
        raise KeyError
    return value


def converse():
    given = [values.Box(object()), {values.Key(1)}, values.Pair(1, [2])]
    with program().start(isolation="process", stdin="line", stdout=io.StringIO()) as box:
        box.function("work")(given, pinfold.writable(array.array("d", [0])))
        if isinstance(steps := box.function("steps")(), Generator):
            list(steps)
        box.function("fail")(given)


@cache
def program():
    return pinfold.compile(SOURCE, host={"echo": echo})


@cache
def recording():
    heard, receive = [], Channel.receive

    def listen(channel):
        heard.append(receive(channel))
        return copy.deepcopy(heard[-1])

    with mock.patch.object(Channel, "receive", listen), contextlib.suppress(pinfold.ScriptError):
        converse()
    return heard


class Impostor:
    """It has said all that it will before the host begins."""

    def __init__(self, speech):
        self.link, self._theirs = socket.socketpair()
        self._theirs.sendall(speech)
        self._theirs.shutdown(socket.SHUT_WR)

    release = SimpleNamespace(alive=True)

    def cancel(self, call_number):
        pass

    def end(self):
        self.link.close()
        self._theirs.close()


def forged(rng):
    frames = [frame(*message) for message in recording()]
    place = rng.choices(range(len(frames)), weights=[len(each) ** 0.5 for each in frames])[0]
    data, raw = recording()[place]
    frames[place] = frame(files.mutate_data(rng, data, KINDS), raw)
    if rng.random() < 0.1:
        frames[place] = files.mutate_bytes(rng, frames[place])
    print(frames[place])
    with mock.patch.object(connection, "Process", lambda: Impostor(b"".join(frames))):
        try:
            converse()
        except pinfold.Error as error:
            print(error)
        except PLAIN_ERRORS as error:
            assert list(traceback.walk_tb(error.__traceback__))[-1][0].f_code.co_name == "request", "not the worker's"
