import re

CASES = [
    (r"\d+(?:\.\d+)?", "pi is 3.14, e is 2"),
    (r"(\w+)@(\w+)\.com", "ann@a.com, bob@b.com"),
    (r"<.*?>|<.*>", "<a><b>"),
    (r"(a|ab)(c|bcd)(d*)", "abcd"),
    (r"(a*)*b|(a*)+", "aab aa"),
    (r"(?:(a)|(b))+", "ab"),
    (r"^\s*$|\bx\B", "xy x\n"),
    (r"(?m)^\w+$", "one\ntwo words\nthree\n"),
    (r"(?i)straße|[é-ë]+|(ж)\1", "STRAßE ÉË Жж"),
    (r"(?<=\$)\d+(?!\.)|(?<!a)b(?=c)", "$10 $2.5 abc bc"),
    (r"(<)?\w+(?(1)>|!)", "<a> b! <c"),
    (r"(?>a+)a|b*+c|(?:ab){2,3}?", "aaa bbc ababab"),
    (r"\w+", "naïve 日本語 x²"),
    (r"(?a)\w+", "naïve"),
    (r"a{e}|x*", "a{e}xx"),
    (rb"[\x80-\xff]+|\w", b"a\xe9\xff"),
]

for pattern, text in CASES:
    print([(found.regs, found.lastindex) for found in re.finditer(pattern, text)])
    print(re.match(pattern, text), re.fullmatch(pattern, text), re.findall(pattern, text), re.split(pattern, text))
