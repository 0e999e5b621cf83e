"""The modules that scripts can import: ordinary Python, which pinfold compiles once, in dynamic form.

A file here is the module of that name inside the sandbox, and its own imports mean the sandbox's modules.
A builtin that the runtime declares as `module.name` is a member too. `builtins.py` adds to the builtins.
CPython never imports these files.
"""
