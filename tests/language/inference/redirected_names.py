class Renaming:
    def __radd__(self, other):
        return "other"


class Holder:
    def __init__(self):
        self.part_one, self.other = 1, "text"


print(getattr(Holder(), "part_" + Renaming()) * 2)
