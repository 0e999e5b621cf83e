"""The compiler for the small typed dialect of Python in which the runtime is written.

`vocabulary.pyi` describes the dialect. It is checked from annotations alone, and never goes through inference.
"""
