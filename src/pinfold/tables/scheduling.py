"""Runs batches on several threads, with the results of one instance that runs them in order.

Each thread has an instance of its own, and runs its batch on the guess that those before it will change nothing:
neither the script's state nor the result's shape. Results are accepted in order. When a batch turns out to have
changed something, all that was begun after it is abandoned and run again.

A few changes of state are usual, as when a library module starts or a pattern is cached. The other instances catch
up by running those batches too. A script that goes on changing its state is left with one instance.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
lazy from concurrent.futures import ThreadPoolExecutor

lazy import pyarrow as pa

from pinfold.tables.batches import Batch
from pinfold.tables.shapes import Shape
from pinfold.tables.workers import Job, Worker

_MOST_CHANGES = 6
_SPARE_BATCHES = 6  # that wait for a thread, or for their turn to be accepted
_SIGNAL_SECONDS = 0.1
_SECONDS_ALONE = 0.002  # A job that is over by then is not worth starting threads for.


@dataclass(eq=False)
class _Instance:
    worker: Worker
    changes: int = 0  # how many of the batches that changed the state it has run
    fingerprint: int | None = None


@dataclass(eq=False)
class _Attempt:
    job: Job
    future: Future[None] | None = None
    instance: _Instance | None = None
    has_changed: bool = False


class Scheduler:
    def __init__(self, first: Worker, new_worker: Callable[[], Worker], threads: int) -> None:
        self._new_worker, self._threads = new_worker, threads
        self._idle = deque([_Instance(first)])
        self._changes: list[Job] = []
        self._attempts: deque[_Attempt] = deque()
        self._pool: ThreadPoolExecutor | None = None

    def jobs(self, batches: Iterator[Batch], shape: Shape, reports: Callable[[], int]) -> Generator[Job]:
        """Each batch's finished job, in order. Close this generator, which also closes the instances."""
        again: deque[Batch] = deque()
        started, is_spread = time.perf_counter(), False
        try:
            while True:
                room = (self._threads + _SPARE_BATCHES if is_spread else 1) - len(self._attempts)
                while room > 0 and (batch := again.popleft() if again else next(batches, None)):
                    attempt, room = _Attempt(Job(batch, shape, reports())), room - 1
                    self._attempts.append(attempt)
                    attempt.future = self._submit(attempt) if is_spread else None
                if not self._attempts:
                    return
                attempt = self._attempts[0]
                if attempt.future:
                    _wait_for(attempt.future)
                else:
                    self._run(attempt)
                self._attempts.popleft()
                if attempt.has_changed or attempt.job.shape != shape:
                    again.extendleft(reversed(self._abandon()))
                    shape, is_spread = attempt.job.shape, False
                    self._note_change(attempt)
                else:
                    is_spread = self._threads > 1 and time.perf_counter() - started > _SECONDS_ALONE
                yield attempt.job
        finally:
            self._abandon()
            if self._pool:
                self._pool.shutdown()
            self._close_idle()

    def _submit(self, attempt: _Attempt) -> Future[None] | None:
        """An executor refuses work once the main thread has ended. The batch then runs here, in its turn."""
        if not threading.main_thread().is_alive():
            return None
        self._pool = self._pool or ThreadPoolExecutor(self._threads, "pinfold-map")
        return self._pool.submit(self._run, attempt)

    def _run(self, attempt: _Attempt) -> None:
        """An instance is idle again only if the batch has left its state alone."""
        try:
            instance = self._idle.pop()
        except IndexError:
            instance = _Instance(self._new_worker())
        attempt.instance, attempt.has_changed, worker = instance, True, instance.worker
        if self._threads > 1 and (instance.fingerprint is None or instance.changes < len(self._changes)):
            self._catch_up(instance)
        worker.run(attempt.job)
        before, instance.fingerprint = instance.fingerprint, worker.fingerprint() if self._threads > 1 else None
        if instance.fingerprint == before or self._threads == 1:
            attempt.instance, attempt.has_changed = None, False
            self._idle.append(instance)

    def _catch_up(self, instance: _Instance) -> None:
        for change in self._changes[instance.changes :]:
            replay = Job(change.batch, change.shape, 0, pa.allocate_buffer(8 * change.batch.end))
            instance.worker.run(replay)
            if replay.fatal:
                raise replay.fatal
        instance.worker.take_output()
        instance.changes, instance.fingerprint = len(self._changes), instance.worker.fingerprint()

    def _note_change(self, attempt: _Attempt) -> None:
        if attempt.instance:
            self._changes.append(attempt.job)
            attempt.instance.changes = len(self._changes)
            if len(self._changes) > _MOST_CHANGES:
                self._threads = 1
                self._changes.clear()
                self._close_idle()
            self._idle.append(attempt.instance)

    def _abandon(self) -> list[Batch]:
        """Stop all that is under way, and give its batches."""
        attempts = list(self._attempts)
        futures = [attempt.future for attempt in attempts if attempt.future and not attempt.future.cancel()]
        for attempt in attempts:
            attempt.job.fields["is_abandoned"] = True
            if instance := attempt.instance:
                instance.worker.cancel()
        wait(futures)
        self._attempts.clear()
        for attempt in attempts:
            if attempt.instance:
                attempt.instance.worker.close()
        return [attempt.job.batch for attempt in attempts]

    def _close_idle(self) -> None:
        while self._idle:
            self._idle.pop().worker.close()


def _wait_for(future: Future[None]) -> None:
    """Once Polars has installed its signal handler, Ctrl-C no longer wakes a thread that waits with no timeout."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_SIGNAL_SECONDS)
    future.result()
