"""The process that forks workers. It starts with an empty environment, and never sees a script or a value.

Loading pinfold takes most of a second, and a fork a few milliseconds. So each instance can have a new worker, which
no earlier script has touched.

The host asks for one by sending three descriptors: the worker's channel, its line for cancellations, and a leash.
The launcher writes the worker's process id on the leash. When the host lets go of the leash, even by dying, the
launcher kills the worker and writes its exit code there.
"""

import contextlib
import gc
import os
import selectors
import signal
import socket
from typing import NoReturn

from pinfold.host.engine import engine
from pinfold.isolation import confinement, preloading
from pinfold.isolation.channel import NUMBER
from pinfold.isolation.service import serve


def main() -> None:
    """Standard input is the socket for requests. Standard error goes to the host, until all is ready."""
    requests = socket.socket(fileno=os.dup(0))
    preloading.load_everything()
    confinement.prepare()
    os.environ.clear()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # If the host ignores it, exit codes would be lost.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    gc.freeze()  # A worker's collections then leave these pages shared.
    requests.sendall(engine().image.key.encode())
    _supervise(requests)


def _supervise(requests: socket.socket) -> NoReturn:
    with selectors.DefaultSelector() as waiting:
        waiting.register(requests, selectors.EVENT_READ)
        while True:
            for ready, _ in waiting.select():
                if ready.data:
                    waiting.unregister(ready.fd)
                    _end(ready.data, ready.fd)
                elif descriptors := socket.recv_fds(requests, 1, 3)[1]:
                    channel, cancellations, leash = descriptors
                    waiting.register(leash, selectors.EVENT_READ, worker := _fork(channel, cancellations))
                    _tell(leash, worker)
                else:
                    for each in waiting.get_map().values():
                        if each.data:
                            _end(each.data, each.fd)
                    os._exit(0)


def _fork(channel: int, cancellations: int) -> int:
    launcher = os.getpid()
    if worker := os.fork():
        os.close(channel)
        os.close(cancellations)
        return worker
    try:
        confinement.die_with_parent()
        low, high = sorted((channel, cancellations))
        for first, end in (3, low), (low + 1, high), (high + 1, os.sysconf("SC_OPEN_MAX")):
            os.closerange(first, end)
        if os.getppid() == launcher:
            serve(socket.socket(fileno=channel), cancellations)
    finally:
        os._exit(1)


def _end(worker: int, leash: int) -> None:
    os.kill(worker, signal.SIGKILL)
    _tell(leash, os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]))
    os.close(leash)


def _tell(leash: int, number: int) -> None:
    with contextlib.suppress(OSError):
        os.write(leash, NUMBER.pack(number))
