"""The fuzzer's targets. Each is a function of a `random.Random`, which prints its case and raises at a fault."""
