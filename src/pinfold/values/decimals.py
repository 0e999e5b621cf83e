"""What the runtime's decimal arithmetic looks up."""

# These cover the product of two numbers at the usual precision.
POWERS_OF_TEN = tuple(10**zeros for zeros in range(64))

# In the order of their numbers.
ROUNDING_MODES = tuple(f"ROUND_{name}" for name in "HALF_EVEN HALF_UP DOWN UP CEILING FLOOR HALF_DOWN 05UP".split())
