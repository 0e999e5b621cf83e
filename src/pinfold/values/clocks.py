"""The clocks that the runtime reads, as `clock_gettime` numbers them."""

import sys
import time

# A monotonic clock that lags by a few milliseconds and is much quicker to read, where the system has one.
COARSE_CLOCK = 6 if sys.platform == "linux" else time.CLOCK_MONOTONIC
