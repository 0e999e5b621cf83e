"""The runtime, written in the dialect that `pinfold/dialect/vocabulary.pyi` describes.

These modules are compiled to native code, and never imported. Three rules hold throughout:

- Charge fuel and allocate before mutating, so that a limit leaves every structure whole.
- Hashing, comparing, printing or iterating a word may run script code. Reload what that may have changed.
- Fuel must not depend on inference: a typed fast path charges exactly what the dynamic path does.
"""
