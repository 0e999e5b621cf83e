"""The host's end of `launcher.py`: starting it, and holding each worker's leash."""

import contextlib
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
import weakref
from pathlib import Path

from pinfold.codegen import cache
from pinfold.errors import WorkerCrashed
from pinfold.host.engine import engine
from pinfold.isolation.channel import NUMBER

_LAUNCHER_SECONDS = 10  # for a fork or a kill
_COMMAND = """import os, sys
os.environ["PINFOLD_CACHE_DIR"], os.environ["PINFOLD_SYMBOLS"], *sys.path[:] = sys.argv[1:]
from pinfold.isolation.launcher import main
main()"""


class _Launcher:
    def __init__(self) -> None:
        self.requests, theirs = socket.socketpair()
        settings = str(cache.directory().absolute()), os.environ.get("PINFOLD_SYMBOLS", "")
        paths = *map(os.path.abspath, sys.path), str(Path(__file__).parents[2])
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-c", _COMMAND, *settings, *paths],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                cwd="/",
                env={},
                start_new_session=True,  # Ctrl-C is for the host to pass on.
            )
        self.end = weakref.finalize(self, _end_launcher, self.requests, self.process)
        self._is_ready = False

    def wait_until_ready(self) -> None:
        if not self._is_ready:
            assert self.process.stderr
            complaints = self.process.stderr.read().decode(errors="replace").strip()
            key = self.requests.recv(1024).decode()
            if key != engine().image.key:
                self.end()
                why = "pinfold has changed since the host loaded it" if key else complaints.rpartition("\n")[2]
                raise WorkerCrashed(f"no worker could start: {why or 'the launcher died'}")
            self._is_ready = True


def _end_launcher(requests: socket.socket, process: subprocess.Popen[bytes]) -> None:
    """Its workers are in its process group."""
    requests.close()
    with process:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)


_lock = threading.RLock()
_launcher: _Launcher | None = None
_processes: weakref.WeakSet[Process] = weakref.WeakSet()


def start_launcher() -> _Launcher:
    """It loads in the background."""
    global _launcher
    with _lock:
        if _launcher is None or _launcher.process.poll() is not None:
            _launcher = _Launcher()
        return _launcher


class Process:
    """A new worker. It is killed when this is dropped."""

    def __init__(self) -> None:
        with _lock, contextlib.ExitStack() as theirs:
            self._launcher = start_launcher()
            self._launcher.wait_until_ready()
            pairs = [socket.socketpair() for _ in range(3)]
            self.link, self._cancellations, self._leash = ours = [pair[0] for pair in pairs]
            self.release = weakref.finalize(self, _close_all, ours)
            _processes.add(self)
            descriptors = [theirs.enter_context(pair[1]).fileno() for pair in pairs]
            with contextlib.suppress(OSError):  # Then the leash says nothing.
                socket.send_fds(self._launcher.requests, [b"?"], descriptors, socket.MSG_NOSIGNAL)
        self._cancellations.setblocking(False)
        self._leash.settimeout(_LAUNCHER_SECONDS)
        self.id = self._hear()
        if self.id is None:
            self.release()
            raise WorkerCrashed("no worker could start: the launcher died")

    def _hear(self) -> int | None:
        """A launcher that does not answer is ended, and the next worker has a new one."""
        try:
            number: int = NUMBER.unpack(self._leash.recv(NUMBER.size))[0]
        except OSError, struct.error:
            self._launcher.end()
            return None
        return number

    def cancel(self, call_number: int) -> None:
        with contextlib.suppress(OSError):
            self._cancellations.send(NUMBER.pack(call_number), socket.MSG_NOSIGNAL)

    def end(self) -> int | None:
        """Kill it, and give its exit code if that is known."""
        if not self.release.alive:
            return None
        try:
            with contextlib.suppress(OSError):
                self._leash.shutdown(socket.SHUT_WR)
            return self._hear()
        finally:
            self.release()


def _close_all(sockets: list[socket.socket]) -> None:
    for each in sockets:
        each.close()


def _disown() -> None:
    """A forked child must neither talk to its parent's workers, nor keep them alive, nor end them."""
    global _launcher, _lock
    for process in _processes:
        process.release()
    if _launcher and _launcher.end.detach():
        _launcher.requests.close()
        _launcher.process.returncode = 0
    _launcher, _lock = None, threading.RLock()


os.register_at_fork(after_in_child=_disown)
