"""A string that grows in a loop never changes under anything else that holds it."""


class Keeper:
    def __init__(self):
        self.seen = []

    def __eq__(self, other):
        self.seen.append(other)
        return False

    def __radd__(self, other):
        self.seen.append(other)
        return self.seen[0]


def grow(pieces, keeper):
    text, kept, table = "", [], {}
    for index, piece in enumerate(pieces):
        text += piece
        if index % 7 == 0:
            kept.append(text)
        if index % 7 == 2:
            kept.append(text[-1000:])
        if index % 7 == 4 and text != keeper and text == keeper:
            print("never")
        if index % 11 == 5:
            table[text] = len(text)
        if text.endswith("c") and text[-1] != "x" and "q" not in text:
            text = text + "!"
    return text, kept, [table[key] for key in table], text.isascii()


def stages(count):
    text = "a long enough start"
    for index in range(count):
        text += str(index)
        text += text if index == 3 else ""
        yield text


keeper = Keeper()
print(grow(["ab", "c", "", "defghijkl"] * 9, keeper))
print(grow(["abcdefgh", "é", "z", "€", "yy"] * 4, keeper))
print(grow(["0123456789", "a", keeper, "b", "d"], keeper), keeper.seen)
print(list(stages(6)))
whole = ""
for number in range(3000):
    whole += "xyz"[number % 3]
print(len(whole), whole[-5:], hash(whole) == hash("xyz" * 1000), whole == "xyz" * 1000)
