"""`__replace__` is all that lets this script put a string in the tuple."""

from typing import NamedTuple


class Single(NamedTuple):
    item: int

    def doubled(self):
        return self.item * 2


print(Single(1).__replace__(item="s").doubled())
