"""Rewrites of the syntax tree, which run before scopes are found.

CPython builds dataclasses, named tuples and abstract classes with `exec`, annotations and metaclasses.
Here each becomes an ordinary class statement, so that later stages need no rules for them.
"""
