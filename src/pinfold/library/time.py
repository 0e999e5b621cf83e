"""Clocks and `sleep`. They are all native, in `runtime/clock.py`."""
