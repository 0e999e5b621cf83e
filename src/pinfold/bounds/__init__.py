"""Compiles `@bounded` functions: statically typed, over flat values, and with a proof of their worst case.

This stage goes from the syntax tree straight to the IR, which then takes the same passes as any other. Start at
`program.py`.
"""
