"""What depends on the operating system."""

import ctypes
import sys
import threading

# Room below the limit for the C library, CPython's own calls, and frames that do not check.
_STACK_MARGIN = 96 << 10

# The memory limit does not count the stack, so it has a cap of its own. Linux leaves room for 128 MiB.
_LARGEST_STACK = 112 << 20
_ATTRIBUTES_SIZE = 128

_libc = ctypes.CDLL(None)
_libc.pthread_self.restype = ctypes.c_void_p
_per_thread = threading.local()


def stack_limit() -> int:
    """The lowest address that a script may bring the calling thread's stack to."""
    if not hasattr(_per_thread, "limit"):
        top, size = _stack_extent(ctypes.c_void_p(_libc.pthread_self()))
        _per_thread.limit = top - min(size, _LARGEST_STACK) + _STACK_MARGIN
    return int(_per_thread.limit)


def _stack_extent(thread: ctypes.c_void_p) -> tuple[int, int]:
    """The highest address of a thread's stack, and its size."""
    if hasattr(_libc, "pthread_get_stackaddr_np"):
        _libc.pthread_get_stackaddr_np.restype = _libc.pthread_get_stacksize_np.restype = ctypes.c_size_t
        return _libc.pthread_get_stackaddr_np(thread), _libc.pthread_get_stacksize_np(thread)
    attributes = ctypes.create_string_buffer(_ATTRIBUTES_SIZE)
    lowest, size = ctypes.c_size_t(), ctypes.c_size_t()
    _libc.pthread_getattr_np(thread, attributes)
    _libc.pthread_attr_getstack(attributes, ctypes.byref(lowest), ctypes.byref(size))
    _libc.pthread_attr_destroy(attributes)
    return lowest.value + size.value, size.value


def enlarge_main_stack() -> None:
    """Let scripts on the main thread recurse deeply. Only Linux applies a new limit to a running process."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        if 0 <= soft < _LARGEST_STACK:
            resource.setrlimit(resource.RLIMIT_STACK, (_LARGEST_STACK if hard < 0 else min(_LARGEST_STACK, hard), hard))
