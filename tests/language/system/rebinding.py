"""Names of modules that are also variables, and replaced streams."""
# ruff: noqa: F402

import datetime
import re
import string
import sys
from typing import Generic, TypeVar, get_args

print(datetime.date(2020, 1, 2), string.digits)
datetime = datetime.datetime
for string in "ab":
    print(string, datetime(2020, 1, 2))


class Capture(list):
    write = list.append

    def flush(self): ...


sys.stdout = captured = Capture()
print("a", 1, sep="-")
sys.stdout.write("b")
print("direct", file=sys.__stdout__)
sys.stdout = sys.__stdout__
print(captured, [found[0] for found in iter(re.compile(r"\d+|[a-z]").scanner("12a3 4").match, None)])
T = TypeVar("T")


class Store(Generic[T]): ...


class Numbers(Store[int]): ...


print(get_args(Numbers.__orig_bases__[0]), Store.__orig_bases__)
