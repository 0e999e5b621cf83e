"""What depends on the operating system."""

import ctypes
import threading

# Room below the limit for the C library, CPython's own calls, and frames that do not check.
_STACK_MARGIN = 96 << 10
_ATTRIBUTES_SIZE = 128

_libc = ctypes.CDLL(None)
_libc.pthread_self.restype = ctypes.c_void_p
_per_thread = threading.local()


def stack_limit() -> int:
    """The lowest address that a script may bring the calling thread's stack to."""
    if not hasattr(_per_thread, "limit"):
        _per_thread.limit = _lowest_stack_address(ctypes.c_void_p(_libc.pthread_self())) + _STACK_MARGIN
    return int(_per_thread.limit)


def _lowest_stack_address(thread: ctypes.c_void_p) -> int:
    if hasattr(_libc, "pthread_get_stackaddr_np"):
        _libc.pthread_get_stackaddr_np.restype = _libc.pthread_get_stacksize_np.restype = ctypes.c_size_t
        return int(_libc.pthread_get_stackaddr_np(thread) - _libc.pthread_get_stacksize_np(thread))
    attributes = ctypes.create_string_buffer(_ATTRIBUTES_SIZE)
    lowest, size = ctypes.c_size_t(), ctypes.c_size_t()
    _libc.pthread_getattr_np(thread, attributes)
    _libc.pthread_attr_getstack(attributes, ctypes.byref(lowest), ctypes.byref(size))
    _libc.pthread_attr_destroy(attributes)
    return lowest.value
