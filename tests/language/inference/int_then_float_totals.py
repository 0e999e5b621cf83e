def total(values, restart):
    t = 0
    for value in values:
        before = t
        t += value
        t = t * 0.5 - before
        if t > restart:
            t = 7
    return t, t / 2, float(t), t < 1.5


def running(values):
    t = -3
    for value in values:
        yield t
        t -= value


def guarded(values):
    t = 0
    for value in values:
        try:
            t = t + 1.0 / value
        except ZeroDivisionError:
            print("kept", t)
    return t


def shared(values):
    t = 0

    def clear():
        nonlocal t
        t = 1

    for value in values:
        t += value
        if t > 4:
            clear()
    return t


for values in [1.5][:0], [0.0, 2.5, 0.0, 40.0, 1.25], [9.5], [float("nan"), 1.0], [-0.0]:
    print(total(values, 3.0), list(running(values)), guarded(values), shared(values))
