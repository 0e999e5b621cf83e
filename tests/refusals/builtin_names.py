eval("1")  # error: 'eval' is not offered to scripts
exec("x = 1")  # error: 'exec' is not offered to scripts
open("data.txt")  # error: 'open' is not offered to scripts
__import__("os")  # error: '__import__' is not offered to scripts
globals()  # error: 'globals' is not offered to scripts
vars()  # error: 'vars' needs an argument
help()  # error: 'help' is not supported
type("Made", (), {})  # error: type() cannot make classes
print("".__sizeof__())  # error: the attribute '__sizeof__' is not supported


def outside_a_class():
    return super().name  # error: super() has no class
