"""Clocks and `sleep`. They are all native, in `runtime/clock.py`. The calendar is in `_time_calendar.py`."""
