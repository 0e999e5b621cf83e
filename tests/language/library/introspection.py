import random
import statistics
import sys
import time
from dataclasses import dataclass, fields
from enum import Enum, nonmember
from typing import Literal, get_args, get_origin, get_type_hints


@dataclass
class Spec:
    size: str
    legs: int | None = None


class Pet(Spec, Enum):
    DOG = "middling", 4
    limit = nonmember(5)


print(Pet.DOG.legs, list(Pet), Pet.limit, [field.type for field in fields(Spec)], get_type_hints(Spec))
print(get_args(Literal["a", "b", "a"]), get_args(int | None), get_origin(list[int]), get_origin(int))
try:
    int("x")
except ValueError:
    print(sys.exc_info()[:2], repr(sys.exception()))
print(time.strftime("%Y-%m-%d %H:%M", time.gmtime(1_700_000_000)), time.strptime("2024-03-01", "%Y-%m-%d"))
normal = statistics.NormalDist.from_samples([12.1, 9.8, 14.4, 11.0])
print(normal - 2 * normal, normal.cdf(12), normal.pdf(12), normal.quantiles(), normal.overlap(normal + 1))
random.seed(1)
print([random.binomialvariate(n, p) for n in (0, 1, 9, 900) for p in (0.0, 0.2, 0.7) for _ in range(3)])
print(b"%d %5s %c %r %b" % (1, b"\xe9", 65, "é", bytearray(b"x")), b"%(k)s" % {b"k": b"v"})
