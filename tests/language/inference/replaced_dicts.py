"""A store to `__dict__` changes every field."""

import operator


class Seen:
    def __init__(self):
        self.size = 1


class Unseen:
    def __init__(self):
        self.size = 2


seen, unseen = Seen(), Unseen()
object.__setattr__(seen, "__dict__", {"size": "s"})
object.__setattr__(operator.getitem([unseen], 0), "__dict__", {"size": "t"})
print(seen.size * 2, unseen.size * 2)
