"""From flow graphs, and what inference has proved about them, to the typed IR.

Each step has a dynamic form, which is a call into the runtime on words. A rule picks something faster
when the types of its operands allow it.
"""
