def fill(target, value):
    target.append(value)


def unknown(value):
    return [value, getattr(value, "real", None)][0]


numbers = [1, 2]
fill(numbers, 2.5)
print([n * 2 for n in numbers])

kept = [1]
table = {"k": kept, "other": len}
table["k"].append("text")
print([item * 2 for item in kept])

inner = [0]
pair = (inner, 1)
next(iter(pair)).append(None)
print(inner)

push = kept.append
push((1, 2))
print(kept[-1] * 2)


class Spy:
    def __eq__(self, other):
        other.append("spied")
        return False


watched = [1, 2]
print([watched] == [Spy()], watched[-1] * 2)


class Key:
    def __init__(self):
        self.value = 1


key = Key()
try:
    {}[key]
except KeyError as error:
    error.args[0].value = "changed"
print(key.value * 2)

carried = [1]
try:
    raise ValueError(carried)
except ValueError as error:
    error.args[0].append("x")
print(carried[-1] * 2)


def receiver():
    received = []
    while True:
        received.append((yield len(received)))
        print(received[-1] * 2)


channel = receiver()
next(channel)
channel.send(4)
channel.send("four")
print(sorted([[3], [1]], key=lambda row: row.append(0.5) or row[0])[0][-1] * 2)
