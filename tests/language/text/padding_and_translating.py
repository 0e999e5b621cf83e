for text in ["", "a", "-1", "+€5"]:
    for width in [-1, 2, 5, 6]:
        print([text.ljust(width), text.rjust(width, "."), text.center(width, "€"), text.zfill(width)])

print(["a\tbc\td\n\te".expandtabs(size) for size in (-1, 0, 1, 4)], "\t|".expandtabs())

table = str.maketrans("abc", "xy€", "d")
print(table, "abcde".translate(table), "".maketrans({"a": "one", 98: None}))
print("abc".translate({97: "<>", 98: None}), "\0\1\2".translate(["zero", 49]) == "zero1\2")

for action in [
    lambda: "a".center(3, "ab"),
    lambda: "a".ljust(3, 0),
    lambda: str.maketrans("ab", "c"),
    lambda: str.maketrans({"ab": 1}),
    lambda: str.maketrans("a"),
    lambda: "a".translate({97: 1.5}),
    lambda: "a".translate({97: -1}),
]:
    try:
        action()
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
