eval("1")  # error: 'eval' is not offered to scripts
exec("x = 1")  # error: 'exec' is not offered to scripts
open("data.txt")  # error: 'open' is not offered to scripts
__import__("os")  # error: '__import__' is not offered to scripts
alias = globals  # error: 'globals' is not offered to scripts
help()  # error: 'help' is not supported
any(locals() for _ in "x")  # error: the local variables cannot be listed here
print("".__sizeof__())  # error: the attribute '__sizeof__' is not supported


def outside_a_class():
    return super().name  # error: super() has no class
