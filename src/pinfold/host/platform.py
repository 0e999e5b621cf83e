"""What depends on the operating system, or on the build of Python."""

import ctypes
import resource
import sys

# Room below the limit for the C library, CPython's own calls, and frames that do not check.
_STACK_MARGIN = 96 << 10

# The memory limit does not count the stack, so it has a cap of its own. Linux leaves room for 128 MiB.
_LARGEST_STACK = 112 << 20
_ATTRIBUTES_SIZE = 128

_libc = ctypes.CDLL(None)
_libc.pthread_self.restype = ctypes.c_void_p
_libc.pthread_getspecific.restype = ctypes.c_size_t

# Names the thread-local value in which each thread's limit is kept, where the runtime can read it.
STACK_KEY = ctypes.c_ulong()
if _libc.pthread_key_create(ctypes.byref(STACK_KEY), None):
    raise OSError("there is no room for another thread-local value")


def check_interpreter() -> None:
    """Native code reads CPython's objects in place, as `runtime/host_layouts.py` describes them."""
    sizes = object.__basicsize__, tuple.__basicsize__, sys.int_info.bits_per_digit
    if sys.implementation.name != "cpython" or sizes != (16, 32, 30):
        raise RuntimeError("pinfold needs a 64-bit CPython 3.15, in a build that has the GIL")


def stack_limit() -> int:
    """The lowest address that a script may bring the calling thread's stack to."""
    limit: int = _libc.pthread_getspecific(STACK_KEY)
    if not limit:
        top, size = _stack_extent(ctypes.c_void_p(_libc.pthread_self()))
        limit = top - min(size, _LARGEST_STACK) + _STACK_MARGIN
        _libc.pthread_setspecific(STACK_KEY, ctypes.c_void_p(limit))
    return limit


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
        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        if 0 <= soft < _LARGEST_STACK:
            resource.setrlimit(resource.RLIMIT_STACK, (_LARGEST_STACK if hard < 0 else min(_LARGEST_STACK, hard), hard))
