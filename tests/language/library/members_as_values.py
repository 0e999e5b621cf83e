from enum import IntEnum, StrEnum


class Column(StrEnum):
    name_ = "name"
    title = "title"
    count = "a count"


class Part(IntEnum):
    real = 3
    OTHER = 4


def describe(name, title="", **others):
    return name, title, sorted(others.values())


print(Column.title, Column.count.title(), Column.title.count("t"), list(Column), Part.real, Part.OTHER.real)
row = {Column.name_: "a", Column.title: "b", Column.count: 3}
print(describe(**row), "{name}{title}".format(**row), dict(**row) == row)
