"""Locks on what a whole process shares."""

import os
import threading


def fork_safe_lock() -> threading.RLock:
    """A fork waits for it, since the child would never see another thread let go.

    A fork takes the newest first, so a thread that holds one of these may take only those that were made before it.
    """
    lock = threading.RLock()
    os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
    return lock
