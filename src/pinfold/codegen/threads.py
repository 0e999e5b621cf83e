"""Runs LLVM on several cores.

LLVM lets threads work at once if they share no context and no target machine. llvmlite nevertheless puts one lock
around all its functions, so the two that take nearly all the time are called beneath it.
"""

import ctypes
import os
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from llvmlite.binding import ffi

from pinfold.values.locks import fork_safe_lock

_MOST_THREADS = 8  # Each takes tens of megabytes.

# Held for the whole of any use of LLVM, by the thread that began it.
llvm_lock = fork_safe_lock()


def in_parallel[Job, Result](work: Callable[[Job], Result], jobs: Sequence[Job], is_worth_it: bool) -> list[Result]:
    """An executor would refuse to work once the main thread has ended, as a server's may have."""
    waiting, results, failures = deque(enumerate(jobs)), dict[int, Result](), list[BaseException]()

    def take_jobs() -> None:
        while not failures:
            try:
                number, job = waiting.popleft()
            except IndexError:
                return
            try:
                results[number] = work(job)
            except BaseException as error:
                failures.append(error)

    count = min(os.process_cpu_count() or 1, len(jobs), _MOST_THREADS) if is_worth_it else 1
    others = [threading.Thread(target=take_jobs, name="pinfold-llvm") for _ in range(count - 1)]
    with llvm_lock:
        try:
            with suppress(RuntimeError):  # The process may be at its limit of threads.
                for thread in others:
                    thread.start()
            take_jobs()
        finally:
            waiting.clear()
            for thread in filter(threading.Thread.is_alive, others):
                thread.join()
    if failures:
        raise failures[0]
    return [results[number] for number in range(len(jobs))]


def run_passes(manager: Any, module: Any, builder: Any) -> None:
    ffi.lib.LLVMPY_RunNewModulePassManager._cfn(manager, module, builder)


def emit(machine: Any, module: Any, as_object: bool) -> bytes:
    with ffi.OutputString() as complaint:
        buffer = ffi.lib.LLVMPY_TargetMachineEmitToMemory._cfn(machine, module, as_object, complaint)
        if not buffer:
            raise RuntimeError(str(complaint))
    try:
        return ctypes.string_at(ffi.lib.LLVMPY_GetBufferStart(buffer), ffi.lib.LLVMPY_GetBufferSize(buffer))
    finally:
        ffi.lib.LLVMPY_DisposeMemoryBuffer(buffer)
