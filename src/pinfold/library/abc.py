"""`ABC`, `ABCMeta` and `abstractmethod` are all handled in `syntax/rewriting`."""
