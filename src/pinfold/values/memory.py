"""How the runtime asks the operating system for memory, and how it shares out the room beyond the memory limit."""

import mmap

SYSTEM_PAGE = mmap.PAGESIZE
READ_AND_WRITE = mmap.PROT_READ | mmap.PROT_WRITE
PRIVATE_MEMORY = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS

GIVE_BACK = mmap.MADV_DONTNEED
USE_HUGE_PAGES: int = getattr(mmap, "MADV_HUGEPAGE", mmap.MADV_NORMAL)
USE_SMALL_PAGES: int = getattr(mmap, "MADV_NOHUGEPAGE", mmap.MADV_NORMAL)

# An instance may hold half as much again as its memory limit. These are in 64ths of that limit.
STACK_SHARE = 28
SNAPSHOT_SHARE = 20  # which is taken from the stack's
GREY_SHARE = 1

LEAST_STACK = 4 << 20  # holds calls to the usual depth
