"""The modules that scripts can import: ordinary Python, which pinfold compiles once, in dynamic form.

A file here is the module of that name inside the sandbox, and its own imports mean the sandbox's modules.
A builtin that the runtime declares as `module.name` is a member too. So is each public name in a file called
`_module_part.py`, which is loaded only by the scripts that use it. The parts of `builtins` add to the builtins.
CPython never imports these files.
"""
