from pinfold import Ref, ref


def bump(counter: Ref[int]):
    counter.value += 1


def tally():
    total = 0
    globals()["bump"] = [].append
    bump(ref(total))  # error: is passed to something other than a Ref parameter
