"""What a worker may ask of the operating system."""

import ctypes
import errno
import resource
import signal
import sys
from functools import cache

lazy import seccompy

# Memory, clocks, locks, and the descriptors that are open already. Nothing here takes a path or names a process.
_ALLOWED_CALLS = """
    read write recvfrom sendto close
    brk mmap mremap munmap mprotect madvise
    clock_gettime clock_getres gettimeofday clock_nanosleep nanosleep
    futex sched_yield getrandom getrusage getpid gettid
    rt_sigprocmask rt_sigreturn restart_syscall exit exit_group
""".split()

_PR_SET_PDEATHSIG = 1

# The runtime keeps the heap to its limit. This is a backstop, with room for CPython, LLVM and the copies of values.
_ROOM_FOR_THE_REST = 4 << 30
_ROOM_PER_BYTE = 32

_IS_LINUX = sys.platform == "linux"


def address_space_for(memory_limit: int | None) -> float:
    return float("inf") if memory_limit is None else _ROOM_FOR_THE_REST + _ROOM_PER_BYTE * memory_limit


@cache
def _filter() -> seccompy.Filter:
    rules = seccompy.Filter(seccompy.Action.ERRNO | errno.EPERM, flags=seccompy.FilterFlag.TSYNC)
    for name in _ALLOWED_CALLS:
        rules.allow(name)
    return rules


def prepare() -> None:
    """Do once, in the launcher, what each worker would repeat."""
    if _IS_LINUX and not (seccompy.supported() and _filter().program):
        raise OSError("this kernel has no seccomp filters")


def die_with_parent() -> None:
    if _IS_LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def confine(memory_limit: int | None) -> None:
    """This cannot be undone, and holds for every thread."""
    for limit in resource.RLIMIT_CORE, resource.RLIMIT_FSIZE, resource.RLIMIT_NOFILE, resource.RLIMIT_NPROC:
        resource.setrlimit(limit, (0, 0))
    if _IS_LINUX:
        inherited = resource.getrlimit(resource.RLIMIT_AS)[0] % (1 << 63)
        room = int(min(address_space_for(memory_limit), inherited))
        resource.setrlimit(resource.RLIMIT_AS, (room, room))
        _filter().load()
