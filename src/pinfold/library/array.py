"""`array`. Its class is native: see `runtime/arrays.py`."""

from array import array

ArrayType = array
