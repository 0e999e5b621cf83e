def describe(value):
    if value is None:
        return "nothing"
    if isinstance(value, bool):
        return not value
    if isinstance(value, (int, float)):
        return value * 2
    if isinstance(value, str):
        return value[0] if value else value
    return len(value)


print([describe(value) for value in (None, True, 2, 2.5, "", "é", "😀!", [1], (1, 2), {})])


def drift(steps):
    value = 0
    for step in range(steps):
        value = value + 0.5 if step == 2 else str(value) if step == 4 else value * 2
    return value


print([drift(steps) for steps in range(7)])


def maybe(flag):
    if flag:
        result = 1.5
    try:
        return result
    except UnboundLocalError:
        return 0


print(maybe(1), maybe(0), min(1, 1.0), max(2.0, 2), max(True, 1), min("b", "a"), True & True, True | 2)


def letters(text):
    previous = None
    for char in text:
        if previous is not None and previous <= char:
            yield previous + char, ord(char)
        previous = char


print(list(letters("abz\xe9😀a")))


def nest(depth):
    return (depth, nest(depth - 1)) if depth else ()


print(nest(7), 2 ** len("") - 2 ** -len("a"))


def early():
    return late * 2


try:
    early()
except NameError as error:
    print(error)
late = 4
print(early())


def rekey(table):
    for key in table:
        del table[key]
        table[key + 10] = 0


try:
    rekey({1: 0, 2: 0})
except RuntimeError as error:
    print(error)
