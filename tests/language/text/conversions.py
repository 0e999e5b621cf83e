for text in [
    "",
    "plain",
    "it's",
    'say "x"',
    "'\"",
    "back\\slash",
    "\t\n\r\0\x7f",
    "é\xad",
    "€\u200b\U0001f600",
    "\ud800",
]:
    print(repr(text), ascii(text), ascii([text]))

print(repr(str()), str(12), str(None), str([1, "a"]), str(object="x"), str(b"a"), str(b"\xc3\xa9", "utf-8"))  # noqa: UP018
print(ord("a"), ord("€"), ord(b"z"), chr(97), chr(0x20AC), chr(255) == "\xff")
print("ab" * 3, 2 * "€x", repr("a" * 0), repr("a" * -1), "-" * 20, "a" * True, "a".__add__("b"))

for action in [
    lambda: ord("ab"),
    lambda: ord(1),
    lambda: chr(-1),
    lambda: chr(0x110000),
    lambda: "a" + 1,
    lambda: "a" * 1.5,
    lambda: str("a", "utf-8"),
]:
    try:
        action()
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
