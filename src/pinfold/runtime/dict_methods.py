"""The methods of `dict`."""

from pinfold.dialect.vocabulary import builtin
from pinfold.runtime.layouts import Dict


@builtin("dict.__len__", "ignore(self)")
def length_of(self: Dict, /) -> int:
    return self.length


@builtin("dict.__iter__", "return iterator(keys(self))")
def iterate_keys(self: Dict, /) -> Dict:
    raise NotImplementedError
