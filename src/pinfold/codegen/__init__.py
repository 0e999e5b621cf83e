"""From the IR to loaded native code."""
