"""A decorator that forwards `*args` and `**kwargs`, keyword arguments, and `functools.partial`."""

import functools
import operator


def counted(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        wrapper.calls += 1
        return function(*args, **kwargs)

    wrapper.calls = 0
    return wrapper


@counted
def area(width, height=2, *, scale=1):
    return width * height * scale


def main():
    double, total = functools.partial(operator.mul, 2), 0
    for size in range(1_500_000):
        total += area(size) + area(size, 3, scale=2) + double(size)
    print(total, area.calls)


main()
