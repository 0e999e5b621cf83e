def wrapped(value):
    yield [[value]]


def running(values, scale):
    total = 0.5
    for index, value in enumerate(values):
        held = [value] * 2
        total += value * scale
        yield index, total, held, 2**70 + index


print(list(wrapped([1])), list(wrapped("text" * 2)))
for item in running([1, 2**60, 3], 2**64 - 1):
    print(item, [str(item)] and None)
