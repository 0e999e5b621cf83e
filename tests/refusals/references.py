from pinfold import Ref, ref

kept = None


def bump(counter: Ref[int]):
    counter.value += 1
    return counter  # error: the Ref parameter 'counter' cannot leave 'bump'


def plain(counter):
    return counter


def stream(counter: Ref[int]):
    yield counter.value


@plain
def decorated(counter: Ref[int]):
    pass


def tally(holder, items):
    global kept
    total = 0
    alias = ref(total)
    other = alias
    kept = alias  # error: it comes from line 27, and is stored here
    holder.field = other  # error: is stored here
    items[0] = ref(total)  # error: is stored here
    items = [alias]  # error: is stored here
    first = second = alias  # error: is stored here
    (third := alias)  # error: is stored here
    plain(alias)  # error: is passed to something other than a Ref parameter
    stream(alias)  # error: is passed to something other than a Ref parameter
    decorated(alias)  # error: is passed to something other than a Ref parameter
    holder.method(alias)  # error: is passed to something other than a Ref parameter
    bump(*items, alias)  # error: is passed to something other than a Ref parameter
    print(lambda: alias.value)  # error: is captured here
    print(alias.value for _ in items)  # error: is captured here
    print(first, second, third, lambda default=other: 1)  # error: is stored here
    yield other  # error: is yielded here
    return ref(total) if items else None  # error: a reference to the local 'total' cannot leave 'tally'


def misuse():
    maker = ref  # error: ref needs one variable, field or element
    ref(1 + 2)  # error: ref needs one variable, field or element
    ref(len)  # error: ref cannot refer to 'len'
    return maker


def iter(counter: Ref[int]):
    pass


def unnamed_reads(other):
    total = 0
    alias = ref(total)
    iter(alias)  # error: is passed to something other than a Ref parameter
    alias += other  # error: is an operand here
    return locals()  # error: is read by locals() here


def shared():
    total = 0
    alias = ref(total)  # error: is captured here

    def inner():
        nonlocal alias

    return inner


class Child:
    def method(self: Ref[int]):
        return super()  # error: is read by super() here
