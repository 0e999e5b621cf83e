"""`bisect`. All of it is native: see `runtime/bisection.py`."""
