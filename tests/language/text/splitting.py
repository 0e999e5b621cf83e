for text in ["", "  ", " one two\t three\n", "a,b,,c,", "x\u2003y\xa0z €", "a, b, c"]:
    print(text.split(), text.rsplit(), text.split(None, 1), text.rsplit(maxsplit=1), text.split(maxsplit=0))
    print(text.split(","), text.split(", ", 1), text.rsplit(",", 2), text.partition(","), text.rpartition(","))
    print([text.strip(), text.lstrip(), text.rstrip(), text.strip("a, €"), text.rstrip("")])

for text in ["", "a\nb", "a\r\nb\r\n", "\n\r\x0b\x0c\x1c\x1f\x85\u2028end"]:
    print(text.splitlines(), text.splitlines(keepends=True))


class Name(str):
    pass


print("-".join([]), "-".join(["a"]), "€".join("ab"), "€".join(["a"]) == "a", ", ".join(str(n) for n in range(12)))
print("".join(("long enough to need a copy", "", "é", "€")), "+".join([Name("a"), "b"]), " ".join({"k": 1}))

for action in [lambda: "a".split(""), lambda: "a".partition(""), lambda: "".join(5), lambda: "".join(["a", 1])]:
    try:
        action()
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
