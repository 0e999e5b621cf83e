class Kinds(tuple):
    pass


kinds = Kinds((KeyError, int))
print(isinstance(1, kinds), issubclass(bool, kinds), isinstance("a", kinds))
print("ab".startswith(Kinds("xa")))
try:
    raise KeyError(1)
except kinds[:1]:
    print("caught")
try:
    raise KeyError(1)
except Kinds([KeyError]):
    print("caught")
