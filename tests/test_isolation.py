"""What is particular to workers. The tests of the API run in them too, through the `isolation` fixture."""

import array
import contextlib
import dataclasses
import enum
import io
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import pinfold
from pinfold import Limits, ScriptError, WorkerCrashed
from pinfold.isolation import launching, watchdog
from pinfold.isolation.channel import frame

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these look at /proc")

SOURCE = """
calls = 0
def count():
    global calls
    calls += 1
    return calls
def relay(*args): return fx(*args)
def spin():
    fx()
    while True: pass
def steps():
    yield 1
def store(out):
    out[1] = 5
    1 / 0
"""


def start(fx=int, **options):
    return pinfold.compile(SOURCE, host={"fx": fx}).start(isolation="process", **options)


def worker_of(box):
    return box._connection.process.id


def has_ended(process):
    for _ in range(1000):
        try:
            if Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] == "Z":
                return True
        except FileNotFoundError, ProcessLookupError:
            return True
        time.sleep(0.01)
    return False


def test_a_worker_starts_with_nothing_and_is_filtered():
    with start() as box:
        folder = Path(f"/proc/{worker_of(box)}")
        assert (folder / "environ").read_bytes() == b""
        assert all("Seccomp:\t2" in (task / "status").read_text() for task in (folder / "task").iterdir())
        opened = sorted(os.readlink(each).partition(":")[0] for each in (folder / "fd").iterdir())
        assert opened == [os.devnull] * 3 + ["socket"] * 2


def test_the_filter_allows_no_files_sockets_or_processes(python, tmp_path):
    """A worker has no way to try, so this confines a process of its own in the same way."""
    (tmp_path / "file").write_text("kept")
    source = f"""
import os, socket, threading
from pinfold.isolation import confinement
folder, early, blank = {str(tmp_path)!r}, socket.socket(socket.AF_UNIX), socket.socket
confinement.prepare()
confinement.confine(1 << 20)
for attempt in (
    lambda: open(folder + "/file"), lambda: os.stat(folder), lambda: os.unlink(folder + "/file"),
    lambda: os.mkdir(folder + "/new"), lambda: blank(socket.AF_UNIX), lambda: early.connect(folder + "/socket"),
    os.fork, lambda: os.execv(folder + "/file", ["file"]), lambda: os.kill(os.getpid(), 0),
):
    try:
        attempt()
    except OSError as error:
        print(error.errno)
"""
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(tmp_path / "socket"))
        listener.listen()
        assert python(source).split() == ["1"] * 9
    assert (tmp_path / "file").read_text() == "kept"


def test_the_library_needs_no_file_in_a_worker():
    source = """
import datetime, decimal, random, re
random.seed("text")
[datetime.datetime.strptime("2020 Mar", "%Y %b").strftime("%c"), "é€".encode("ascii", "namereplace"),
 "é".encode("cp1252"), "é".encode("utf-16"), re.findall(r"\\N{DIGIT ONE}|(?i:É)", "1é"), random.random(),
 f"{decimal.Decimal(2).sqrt():n}"]
"""
    assert pinfold.run(source, isolation="process").value == pinfold.run(source).value


def test_workers_share_no_random_state():
    assert len({pinfold.run("import random\nrandom.random()", isolation="process").value for _ in range(2)}) == 2


@pytest.mark.parametrize("is_in_a_call", [False, True])
def test_after_a_crash_reset_gives_a_working_instance(is_in_a_call):
    def crash():
        os.kill(worker_of(box), signal.SIGSEGV)

    with start(crash) as box:
        count, steps = box.function("count"), box.function("steps")()
        assert count() == 1
        if not is_in_a_call:
            crash()
        for name in "spin", "count":
            with pytest.raises(WorkerCrashed, match="Segmentation fault"):
                box.function(name)()
        box.reset()
        assert count() == 1
        with pytest.raises(pinfold.StaleError):
            next(steps)


def test_reset_notices_a_worker_that_died_while_idle():
    with start() as box:
        os.kill(worker_of(box), signal.SIGKILL)
        box.reset()
        assert box.function("count")() == 1


@pytest.mark.parametrize("timeout", [0.5, None])
def test_a_hung_worker_is_killed_at_its_timeout_or_when_it_is_cancelled(monkeypatch, timeout):
    with start(limits=Limits(timeout=timeout)) as box:
        monkeypatch.setattr(watchdog, "GRACE_SECONDS", 0.1)
        os.kill(worker := worker_of(box), signal.SIGSTOP)
        canceller = threading.Timer(0.3, box.cancel if timeout is None else int)
        canceller.start()
        with pytest.raises(WorkerCrashed, match="stopped answering"):
            box.function("count")()
        canceller.join()
        assert has_ended(worker)
        monkeypatch.undo()
        box.reset()
        assert box.function("count")() == 1


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, TimeoutError])
def test_a_signal_handlers_exception_stops_the_call_and_keeps_the_instance(interruption):
    def handle(*_):
        raise interruption

    interrupter = threading.Timer(0.1, signal.pthread_kill, (threading.get_ident(), signal.SIGUSR1))
    usual = signal.signal(signal.SIGUSR1, handle)
    with start(interrupter.start) as box:
        assert box.function("count")() == 1
        with pytest.raises(interruption):
            box.function("spin")()
        assert box.function("count")() == 2
    signal.signal(signal.SIGUSR1, usual)


def test_a_worker_ends_with_its_instance():
    closed, dropped = start(), start()
    workers = worker_of(closed), worker_of(dropped)
    closed.close()
    del dropped
    assert all(map(has_ended, workers))


def test_no_worker_outlives_a_host_that_is_killed_even_if_it_has_forked():
    source = f"""
import os, sys, pinfold
def announce():
    if not os.fork():
        os._exit(len(sys.stdin.read()))
    print(box._connection.process.id, box._connection.process._launcher.process.pid, flush=True)
box = pinfold.compile({SOURCE!r}, host={{"fx": announce}}).start(isolation="process", limits=pinfold.Limits(None))
box.function("spin")()
"""
    with subprocess.Popen([sys.executable, "-c", source], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        worker, launcher = map(int, host.stdout.readline().split())
        host.kill()
        assert has_ended(worker) and has_ended(launcher)


def test_a_launcher_that_dies_takes_its_workers_and_is_replaced():
    with start() as box:
        launching.start_launcher().process.kill()
        assert has_ended(worker_of(box))
        with pytest.raises(WorkerCrashed):
            box.function("count")()
        box.reset()
        assert box.function("count")() == 1


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_forked_child_leaves_its_parents_worker_alone():
    with start() as box:
        if not (child := os.fork()):
            with contextlib.suppress(WorkerCrashed):
                os._exit(box.function("count")())
            box.close()
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0 and box.function("count")() == 1


def test_a_buffer_is_written_back_however_the_call_ends():
    numbers = array.array("q", [0] * 4)
    with start() as box, pytest.raises(ScriptError, match="ZeroDivisionError"):
        box.function("store")(pinfold.writable(memoryview(numbers)[::2]))
    assert list(numbers) == [0, 0, 5, 0]


def test_bounded_code_takes_the_hosts_enum_members():
    source = "import enum, pinfold\nclass Mode(enum.Enum):\n    A = 'a'\n    B = 'b'\n"
    source += "@pinfold.bounded\ndef is_b(mode: Mode) -> bool:\n    return mode is Mode.B"
    with pinfold.compile(source).start(isolation="process") as box:
        assert all(box.function("is_b")(kind("Mode", "A B").B) for kind in (enum.Enum, enum.StrEnum))


def test_a_hosts_class_is_not_taken_for_a_scripts():
    record = dataclasses.make_dataclass("Part", [("_description", str, "bolt")])()
    with start(lambda value: value) as box:
        assert box.function("relay")(record) == record


def deep_key(depth):
    return [["set", [1]], *(["tuple", [place + 2]] for place in range(depth)), 0]


def wide_key(depth):
    return [["set", [1]], *(["tuple", [place + 2] * 2] for place in range(depth)), 0]


@pytest.mark.parametrize(
    "lies",
    [
        [b"\xff" * 16],
        [frame([], b"")],
        [frame(["call", [[], None], [1, None], None, None], b"")],
        [frame(["call", [[], None], [0, None], None, None], b"")] * 3,
        [frame(["call", [[], None], ["table", [0, 0, 2]], [0, None, ["opaque", [], 0]], []], b"")],
        [frame(["stdout", [[], None], ["table", [0]], [["raw bytes", [], 0, 99]], []], bytes(99))],
        [frame(["done", [[], [[0, 0, 0.0, 0], ["plain", 99]]], [None], None, None], b"")],
        [frame(["done", [[], [[0, 0, 0.0, 0], ["host", 1]]], [None], None, None], b"")],
        [frame(["done", [[], [[0, 0, 0.0, 0], None]], ["table", [0]], deep_key(1000), []], b"")],
        [frame(["done", [[], [[0, 0, 0.0, 0], None]], ["table", [0]], wide_key(90), []], b"")],
        [
            frame(
                ["done", [[], [[0, 0, 0.0, 0], None]], ["table", [0]], [0], [["named tuple", "T", ["__class__"]]]], b""
            )
        ],
        [frame(["done", [[], [[0, 0, 0.0, 0], None]], ["set", [2], ["atoms", [1, 2**61]]], [], []], b"")],
    ],
    ids="huge empty opaque-called max-calls function-as-value output error opaque-raised deep wide field keys".split(),
)
def test_a_worker_that_lies_is_ended(lies):
    """Loan 0 is the host function, and loan 1 is the opaque argument."""
    calls = []
    counted = pinfold.HostFunction(lambda *args: calls.append(None), max_calls=2)
    with start(counted, limits=Limits(output=9), stdout=io.StringIO()) as box:
        box._connection._channel._unread += b"".join(lies)
        os.kill(worker_of(box), signal.SIGSTOP)
        with pytest.raises(WorkerCrashed, match="bad message|past a limit"):
            box.function("relay")(lambda: pytest.fail("an opaque object was called"))
    assert len(calls) <= 2


def test_results_keep_their_shape_and_their_sharing():
    source = """
import collections, dataclasses, datetime, enum
Row = collections.namedtuple("Row", "a b")
@dataclasses.dataclass
class Cell:
    value: object
class Level(enum.Enum):
    HIGH = 3
def make(is_tangled):
    shared = [(), 2**80]
    rows = [(n, Row({n}, ()), Cell(shared), {n: b"x", "y" * 300: [Level.HIGH, datetime.date.min, 0]}) for n in (1, 2)]
    return rows + [shared] * is_tangled
"""
    program = pinfold.compile(source)
    with program.start() as inline, program.start(isolation="process") as worker:
        for is_tangled in False, True:
            rows = worker.function("make")(is_tangled)
            assert repr(rows) == repr(inline.function("make")(is_tangled))
            assert rows[0][2].value is rows[1][2].value is (rows[2] if is_tangled else rows[0][2].value)


def test_the_command_line(tmp_path):
    (script := tmp_path / "script.py").write_text("import sys\nprint(input(), sys.argv[1])\nbreakpoint()\n1 / 0")
    command = [sys.executable, "-m", "pinfold", "run", "--isolation", "process", "--debug", "always", script, "b"]
    done = subprocess.run(command, input="a\ncontinue\nquit\n", capture_output=True, text=True, timeout=300)
    assert done.returncode == 1 and "a b" in done.stdout and "At a breakpoint" in done.stdout
    assert "ZeroDivisionError" in done.stderr


def test_an_unknown_kind_of_isolation_is_refused():
    with pytest.raises(ValueError, match="'inline' or 'process'"):
        pinfold.run("1", isolation="thread")
