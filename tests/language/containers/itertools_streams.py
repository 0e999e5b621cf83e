import itertools
from itertools import accumulate, chain, count, cycle, groupby, islice, repeat, tee


def show(*iterators):
    print(*[list(islice(iterator, 7)) for iterator in iterators])


def is_small(number):
    return number < 3


show(count(), count(5, -2), count(0.5), count(step=1 << 46), repeat("a"), repeat(1, 2), repeat(1, -1))
print(count(3), count(1, 2), repeat(1), repeat("a", 2))
show(cycle("ab"), cycle(""), chain(), chain("ab", [], [1]), chain.from_iterable(repeat("xy")))
show(accumulate([]), accumulate([1, 2, 3]), accumulate("abc", initial=">"), accumulate([1, 3, 2], max))
mixed = [0, 1, 5, 2, 7]
show(itertools.takewhile(is_small, mixed), itertools.dropwhile(is_small, mixed), itertools.filterfalse(None, mixed))
show(itertools.starmap(divmod, [(7, 2), [9, 4]]), itertools.compress("abcde", [1, 0, 1]), itertools.pairwise("abc"))
show(itertools.zip_longest("ab", [1], ""), itertools.zip_longest("a", "bc", fillvalue=0), itertools.zip_longest())

for bounds in ((0,), (3,), (None,), (2, 5), (5, 2), (1, 8, 3), (1, None, 4), (20, 30), (-1,), (-1, 2), (0, 1, 0)):
    source = iter(range(10))
    try:
        print(list(islice(source, *bounds)), next(source, None))
    except ValueError as error:
        print(error)

print([(key, "".join(group)) for key, group in groupby("aabccc")], [key for key, _ in groupby(mixed, key=is_small)])
print([(key, list(group)) for key, group in list(groupby("aab"))])
first, second, third = tee(iter(range(4)), 3)
print(next(first), list(second), list(first), next(third), tee("a", 0))
