"""`__wrapped__` is all that lets this script call the method with a string."""

import functools
import operator


def with_one(method):
    @functools.wraps(method)
    def wrapper(self):
        return method(self, 1)

    return wrapper


class Doubler:
    @with_one
    def doubled(self, value):
        return value * 2


print(operator.getitem([Doubler()], 0).doubled.__wrapped__(None, "s"))
