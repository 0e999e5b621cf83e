NAN = float("nan")
NUMBERS = [0, -1, 2**70, 0.0, -0.0, 2.5, NAN, True]
WORDS = ["", "a", "ab", "ā", "x" * 300 + "a", "x" * 300 + "b"]


def signs(a, word, b, other):
    whole = (other, b)
    tests = (word, a) < (other, b), (word, a) == (other, b), (a, word) >= (b, other), (word, a) != whole, word <= other
    return "".join("01"[test] for test in tests)


for word in WORDS:
    for other in WORDS:
        print(*(signs(a, word + "", b, "".join(other)) for a in NUMBERS for b in NUMBERS if a == a or b == b))


def mixed(left, right):
    return (left[0], 1) < (right, 2)


for right in ("a", "b"):
    try:
        print(mixed([1], right))
    except TypeError as error:
        print(error)


class Text(str):
    pass


def against_literals(value):
    return "".join(
        "01"[test] for test in (value == "", value != "a", value == "a\0", value == "abcdefgh", value == "ab")
    )


for values in (
    ["", "a", "a\0", "\0", "ab", "abcdefgh", "abcdefghi", "a\u0100", "\u6261\0"],
    [Text("ab"), None, b"ab", "a"],
):
    print([against_literals(value) for value in values], [value == "a\0" for value in values])
