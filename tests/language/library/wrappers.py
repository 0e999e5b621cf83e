import copy
from collections import UserDict, UserList, UserString
from string import Template

u = UserDict(a=1)
u["b"] = 2
print(u, u | {"c": 1}, u.copy(), u == {"a": 1, "b": 2}, list(u.items()), u.pop("a"), copy.copy(u))
u = UserList([3, 1])
u.sort()
u += [4]
print(u, u[1:], type(u * 2).__name__, u == [1, 3, 4], u < [2], [0] + u, 3 in u, list(reversed(u)))
u = UserString("ab c")
print(u, u.upper(), u.split(), u + "x", u == "ab c", hash(u) == hash("ab c"), str(u), u[0], len(u), "b" in u)
print(Template("$a ${b}c $$ $x").safe_substitute(a=1, b=2), Template("$a $b").get_identifiers())
print(Template("$").is_valid())
for action in [
    lambda: Template("$a").substitute({}),
    lambda: Template("a\nb $ ").substitute({}),
]:
    try:
        action()
    except Exception as error:
        print(type(error).__name__, error)
