import operator
from functools import cache, cached_property, cmp_to_key, lru_cache, partial, reduce, total_ordering, wraps


def logged(function):
    @wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


@logged
@cache
def fib(n):
    """Fibonacci."""
    return n if n < 2 else fib(n - 1) + fib(n - 2)


@lru_cache(maxsize=2)
def echo(value, extra=0):
    print("computing", value)
    return value


print(fib(30), fib.__name__, fib.__doc__, fib.__wrapped__.cache_info())
print([echo(x) for x in (1, 2, 1, 3, 2, 1.0)], echo(1, extra=1), echo.cache_info())
echo.cache_clear()
print(echo.cache_info(), reduce(operator.mul, range(1, 6)), reduce(operator.add, [], "start"))
binary = partial(int, base=2)
print(binary("101"), binary("11", base=10), partial(partial(max, 1), 7)(3), binary.keywords, binary)
print(sorted(["bb", "a", "ccc"], key=cmp_to_key(lambda a, b: len(b) - len(a))))


@total_ordering
class Rank:
    def __init__(self, level):
        self.level = level

    def __eq__(self, other):
        return self.level == other.level

    def __gt__(self, other):
        return self.level > other.level

    @cached_property
    def double(self):
        print("doubling")
        return self.level * 2


one = Rank(1)
print([(one < other, one <= other, one > other, one >= other) for other in map(Rank, range(3))], one.double, one.double)
print(
    operator.itemgetter(1)("ab"), operator.itemgetter(2, 0, 1)("abc"), operator.attrgetter("level.real", "level")(one)
)
print(operator.methodcaller("split", ",")("a,b"), operator.neg(1), operator.contains([1], 1), operator.iadd([1], [2]))
print(operator.index(True), operator.abs(-2), operator.truediv(1, 2), operator.not_(0), operator.pow(2, 3))
for attempt in (lambda: reduce(max, []), lambda: echo([]), lambda: partial(1), lambda: operator.index(1.5)):
    try:
        attempt()
    except TypeError as error:
        print(error)
