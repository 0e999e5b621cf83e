import re
import string

date = re.compile(r"(?P<year>\d{4}) - (?P<month>\d\d) (-\d\d)?  # the day is optional", re.X | re.I)
found = date.search("due 2024-05, late", 2)
print(date, date.flags, date.groups, dict(date.groupindex), date == re.compile(date.pattern, date.flags), re.I | re.M)
print(found, found.group(), found.group("year", 2), found[3], found.groups("-"), found.groupdict())
print(found.span("month"), found.start(3), found.end(), found.pos, found.endpos, found.lastgroup)
print(found.expand(r"\2/\g<year>\3\n"), date.match("x2024-05", 1, 7), date.fullmatch("x2024-05", 1))

print(re.sub(r"(\w)(\w*)", r"\2\1", "pig latin"), re.subn("x*", "-", "axb"), re.sub("a", "b", "aaa", count=2))
print(re.sub(r"\d+", lambda number: str(int(number[0]) * 2), "1 and 21"), re.sub(b"a", rb"[\g<0>]", b"ba"))
print(re.split(r"\s*(,)\s*|;", "a , b;c", maxsplit=2), re.escape("a.b c-[é]"), re.escape(b"1+1"))
print(string.capwords(" two  WORDS"), string.capwords("a-b", "-"), repr(string.printable), string.hexdigits)

for action in [
    lambda: re.compile("(a"),
    lambda: re.compile("a\n**"),
    lambda: re.compile("(?<=a+)b"),
    lambda: re.sub("a", r"\9", "a"),
    lambda: re.sub("a", r"\q", "b"),
    lambda: re.sub("a", r"\g<name>", "a"),
    lambda: re.match("a", 1),
    lambda: re.match("a", b"a"),
    lambda: re.compile(1),
    lambda: re.compile(date, re.I),
    lambda: found.group("day"),
]:
    try:
        action()
    except re.error as error:
        print(error, error.pos, error.lineno)
    except (TypeError, ValueError, IndexError) as error:
        print(type(error).__name__, error)
