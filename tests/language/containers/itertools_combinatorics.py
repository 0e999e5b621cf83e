from itertools import combinations, combinations_with_replacement, permutations, product


def show(iterator):
    print(" ".join("".join(items) or "-" for items in iterator), list(iterator))


for pool in ("", "a", "abcd"):
    show(permutations(pool))
    for width in (0, 1, 2, 3, 5):
        show(permutations(pool, width))
        show(combinations(iter(pool), r=width))
        show(combinations_with_replacement(pool[:3], width))
        show(product(pool[:2], repeat=width))
show(product())
show(product("ab", iter("c"), "de", repeat=2))

for make in (permutations, combinations, combinations_with_replacement):
    try:
        make("ab", -1)
    except ValueError as error:
        print(error)
