"""The constants of `math`. Its functions are builtins of the runtime."""

pi = 3.141592653589793
tau = 6.283185307179586
e = 2.718281828459045
inf = 1e999
nan = float("nan")
