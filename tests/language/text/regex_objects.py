import copy
import re


class Text(str):
    pass


class Second:
    def __index__(self):
        return 2


pattern = re.compile(r"(?P<key>\w+)=(\d+)?")
found = pattern.search(Text("; a= b=2"))
print(found, type(found), type(pattern), type(found[0]), type(found.string), found.re is pattern, found.regs)
print(found.group(True), found.group(Second()), found.groupdict(), found.lastindex, found.lastgroup, found.span("key"))
print(isinstance(found, re.Match), isinstance(pattern, re.Pattern), re.Match[str], re.Pattern[bytes], bool(found))
print(copy.copy(found) is found, copy.deepcopy([pattern])[0] is pattern, re.compile(pattern) is pattern)
print(pattern != re.compile("a"), {pattern: 1}[re.compile(pattern.pattern, re.U)], re.compile(b"a", re.M | re.S | re.A))
print(pattern.sub(repl="-", string="a=1 b=2", count=1), pattern.subn("", "a=1", -1), pattern.findall("a=1 b=", pos=2))
print(type(pattern.sub("", Text("none"))), pattern.sub(lambda found: None, "a=1;"), pattern.sub(r"\2\g<key>", "ж= é=1"))
print(pattern.sub(lambda outer: pattern.sub(lambda inner: inner[1] * 2, outer[0]), "a=1 b=2"))

scanner = re.compile("a*").scanner("aaba")
print([scanner.match(), scanner.match(), scanner.search(), scanner.match(), scanner.search()], scanner.pattern)

buffer = bytearray(b"one two")
word = re.search(rb"t(\w)(x)?", buffer)
buffer[5] = ord("o")
print(word[0], word.groups(), word.string, re.split(rb"(x)?o", memoryview(b"a0bo")), re.findall(rb"(o)(x)?", buffer))
print(re.sub(b"o", bytearray(rb"\g<0>!"), buffer), re.sub(b"o", lambda found: found[0].upper(), b"foo"))

long = "a" * 70_000
print(re.search(r"\w+@", long), re.match(r".*?b", long + "b").end(), re.search("b", long + "b").start())
print(re.search(r"(\w+)-\1", "xab-ab"), re.match(r"(?>a*)ab", "aab"), re.search("^b", "ab"), re.search(r"\w+€", "a ж€"))

for action in [
    lambda: found[3],
    lambda: found[-1],
    lambda: found[1.0],
    lambda: found[[]],
    lambda: found.start("value"),
    lambda: found.expand(1),
    lambda: pattern.sub(1, "a"),
    lambda: pattern.sub(b"", "a="),
    lambda: pattern.sub(lambda found: 1, "; a="),
    lambda: re.sub(b"a", "b", b"a"),
    lambda: re.match(b"a", "a"),
    lambda: re.Match(),
    lambda: re.Pattern(),
]:
    try:
        print(action())
    except (TypeError, IndexError) as error:
        print(type(error).__name__, error)

try:
    iter(found)
except TypeError:
    print("not iterable")
