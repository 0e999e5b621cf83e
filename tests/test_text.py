"""The methods of `str` and `bytes`, `re` and `json`, compared with CPython on seeded random arguments."""

import json
import os
import random
import warnings

import pytest

import pinfold

SEED = int(os.environ.get("PINFOLD_TEST_SEED", 0))

ALPHABETS = [
    "ab",
    "ab ",
    "aAbB zZ_09",
    "a,\t\n\r\x1f\x0e -+'\"\\",
    "aéÉß\xa0\x85²",
    "aé€Σςǅ\u2028\u2003٣\U0001f600\ud800",
    "a\0ÿµ",
    "Ÿ\u212aİжЖ",
]

# The arguments of each method, of which a trailing few may be left out.
SIGNATURES = {
    "find rfind index rindex count": "needle bound bound",
    "startswith endswith": "affix bound bound",
    "split rsplit": "separator small",
    "partition rpartition removeprefix removesuffix __contains__ __add__ __eq__ __lt__": "needle",
    "strip lstrip rstrip": "separator",
    "replace": "needle needle small",
    "center ljust rjust": "width fill",
    "zfill expandtabs splitlines __mul__ __getitem__": "small",
    "join": "parts",
    "translate": "table",
    "maketrans": "needle needle needle",
    "encode decode": "encoding errors",
    "hex": "fill small",
    "lower upper casefold capitalize title swapcase __repr__ __len__": "",
    "isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper": "",
}
METHODS = {name: kinds.split() for names, kinds in SIGNATURES.items() for name in names.split()}


def tagged(value):
    """Cases travel as JSON, which compiles far quicker than a literal of thousands of items."""
    if isinstance(value, bytes):
        return {"bytes": list(value)}
    if isinstance(value, dict):
        return {"dict": tagged([list(item) for item in value.items()])}
    if isinstance(value, tuple):
        return {"tuple": tagged(list(value))}
    return [tagged(item) for item in value] if isinstance(value, list) else value


HARNESS = """
import json

def untagged(pairs):
    [(tag, items)] = pairs
    return {"bytes": bytes, "dict": dict, "tuple": tuple}[tag](items)

def outcome(case):
    try:
        return check(*case)
    except Exception as error:
        return "raised", type(error).__name__
"""


def assert_agrees(definitions, cases):
    """`definitions` has a function `check`, whose result or exception class must be CPython's for each case."""
    namespace = {}
    exec(definitions + HARNESS, namespace)
    run_all = f"[outcome(case) for case in json.loads({json.dumps(tagged(cases))!r}, object_pairs_hook=untagged)]"
    results = pinfold.run(definitions + HARNESS + run_all, limits=pinfold.Limits(timeout=60)).value
    with warnings.catch_warnings(action="ignore"):
        compared = [(case, result, namespace["outcome"](case)) for case, result in zip(cases, results, strict=True)]
    wrong = [row for row in compared if repr(row[1]) != repr(row[2])]
    assert not wrong, f"{len(wrong)} differ, such as {min(wrong, key=lambda row: len(repr(row[0])))!a}"


def method_call(rng, cls, name):
    alphabet = rng.choice(ALPHABETS)

    def text(longest):
        made = "".join(rng.choices(alphabet, k=rng.randint(0, longest)))
        return made if cls is str else made.encode("utf-8", "surrogatepass")

    receiver = text(rng.choice([1, 3, 10, 40, 70, 200]))

    def needle():
        start = rng.randint(0, len(receiver))
        return rng.choice([text(2), receiver[start : start + rng.choice([1, 2, 3, 8, 9, 16, 20, 70])]])

    makers = {
        "needle": needle,
        "affix": lambda: rng.choice([needle(), (needle(), needle())]),
        "separator": lambda: rng.choice([None, needle()]),
        "bound": lambda: rng.choice([None, rng.randint(-12, 12), rng.randint(-45, 45), rng.randint(-150, 150)]),
        "small": lambda: rng.randint(-2, 5),
        "width": lambda: rng.randint(-1, 14),
        "fill": lambda: text(5)[:1],
        "parts": lambda: [text(rng.choice([1, 8, 12, 60])) for _ in range(rng.randint(0, 5))],
        "table": lambda: {ord(char): rng.choice([None, 0x20AC, 65, text(2)]) for char in rng.choices(alphabet, k=3)},
        "encoding": lambda: rng.choice(["utf-8", "ascii", "latin-1", "UTF_16", "cp1252", "none"]),
        "errors": lambda: rng.choice(["strict", "ignore", "replace", "backslashreplace", "none"]),
    }
    args = [makers[kind]() for kind in METHODS[name]]
    return receiver, name, args[: rng.choice([len(args), rng.randint(0, len(args))])]


# Comparing with a copy made one item at a time shows whether a result's width and padding are canonical.
CALL_METHOD = """
def check(receiver, name, args):
    result = getattr(receiver, name)(*args)
    strings = [part for part in (result if isinstance(result, (list, tuple)) else [result]) if isinstance(part, str)]
    return result, [(part[::-1][::-1] in {part: 0}, part.isascii()) for part in strings]
"""


@pytest.mark.parametrize("cls", [str, bytes])
def test_methods(cls):
    rng = random.Random(SEED)
    assert {name for name in dir(cls) if name[0] != "_"} - METHODS.keys() <= {"format", "format_map", "fromhex"}
    names = [name for name in METHODS if hasattr(cls, name)]
    assert_agrees(CALL_METHOD, [method_call(rng, cls, name) for name in names for _ in range(300)])


SLICE_AND_JOIN = """
def check(text, other):
    text, other = f"{text}", f"{other}"  # Inference now knows that they are strings.
    places = range(-len(text) - 1, len(text) + 2, 3)
    made = [text[start:stop] for start in places for stop in places[::4]] + [text[at:] + other for at in places]
    made += [f"{text[:at]}{other}{text}" for at in places]
    return made, [part[::-1][::-1] in {part: 0} for part in made], [char in "\\0 ab?@\\x7f" for char in text]
"""


def test_typed_slices_and_joins():
    rng = random.Random(SEED)
    texts = ["".join(rng.choices(rng.choice(ALPHABETS), k=length)) for length in range(75)]
    assert_agrees(SLICE_AND_JOIN, [(text, rng.choice(texts)) for text in texts])


def test_spaces_and_line_breaks():
    text = "x".join(map(chr, range(0x3100)))
    assert_agrees(CALL_METHOD, [(text, name, []) for name in ("split", "splitlines", "encode", "__repr__")])


def pattern(rng, depth):
    def inner():
        return pattern(rng, depth - 1)

    def item():
        if rng.random() < 0.12:
            return rng.choice(["^", "$", r"\b", r"\B", r"\A", r"\Z", "(?<=a)", "(?<![ab]c)"])
        if depth and rng.random() < 0.45:
            atom = rng.choice(["(", "(", "(?:", "(?:", "(?>", "(?=", "(?!", "(?i:"]) + inner() + ")"
        else:
            atom = rng.choice([*"aabbc.ж", "[ab]", "[^a]", r"\w", r"\s", "[a-cЖ]", r"\1" if depth > 1 else "a"])
        return atom + rng.choice(["", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?"])

    return "|".join("".join(item() for _ in range(rng.randint(0, 3))) for _ in range(rng.choice([1, 1, 2])))


USE_PATTERN = """
import re

def describe(found):
    return found and (found.regs, found.lastindex)

def check(source, flags, texts):
    try:
        compiled = re.compile(source, flags)
    except re.error as error:
        return str(error)
    return [
        (
            [describe(found) for found in compiled.finditer(text)],
            describe(compiled.fullmatch(text)),
            describe(compiled.search(text, 1, 4)),
            compiled.sub("-", text, 2),
            compiled.findall(text),
            compiled.split(text),
        )
        for text in texts
    ]
"""


def test_regular_expressions():
    rng = random.Random(SEED)

    def case():
        texts = ["".join(rng.choices("aaabbcA \nж", k=rng.randint(0, 7))) for _ in range(4)]
        return pattern(rng, 2), rng.choice([0, 0, 2, 8, 16, 256]), texts

    assert_agrees(USE_PATTERN, [case() for _ in range(1500)])


def json_value(rng, depth):
    def text():
        return "".join(rng.choices(rng.choice(ALPHABETS) + "\0\x7f/", k=rng.randint(0, 4)))

    items = [json_value(rng, depth - 1) for _ in range(rng.randint(0, 3) if depth else 0)]
    scalars = [None, True, False, rng.randint(-9, 99), -(10**20), rng.random() * 1e-5, float("inf"), text()]
    return rng.choice([rng.choice(scalars), items, {text(): item for item in items}])


USE_JSON = """
import json

def check(value, options, document):
    try:
        return json.dumps(value, **options), json.loads(document)
    except json.JSONDecodeError as error:
        return str(error)
"""


def test_json():
    rng = random.Random(SEED)

    def case():
        value = json_value(rng, 3)
        options = {"indent": rng.choice([None, 0, 2]), "sort_keys": rng.random() < 0.5}
        options["ensure_ascii"] = rng.random() < 0.5
        document = json.dumps(value, **options)
        at = rng.randint(0, len(document))
        damaged = document[:at] + rng.choice(["", *'",:]}\\-.e0 ']) + document[at + rng.choice([0, 1, 99]) :]
        return value, options, rng.choice([document, damaged])

    assert_agrees(USE_JSON, [case() for _ in range(4000)])


@pytest.mark.parametrize(
    ("source", "limits", "limit"),
    [
        ("import re\nre.match(r'(a+)+$', 'a' * 60 + 'b')", {"timeout": 0.2}, "timeout"),
        ("import re\nre.match(r'(a+)+$', 'a' * 60 + 'b')", {"timeout": None, "fuel": 10**6}, "fuel"),
        ("import re\nre.match('(?:(a)|b)*c', 'ab' * 10**6)", {"memory": "16MiB"}, "memory"),
        ("import re\nre.compile('(?:ab)' * 10**5)", {"timeout": 0.2, "memory": None}, "timeout"),
        ("('a' * 10**7).find('a' * 10**5 + 'b' + 'a' * 10**5)", {"timeout": 0.2}, "timeout"),
        ("('a' * 10**6).strip('b' * 10**6 + 'a')", {"timeout": 0.2}, "timeout"),
        ("(b'a' * 10**7).rfind(b'a' * 10**5 + b'b' + b'a' * 10**5)", {"timeout": 0.2}, "timeout"),
        ("a, b = 'a' * 10**7, 'a' * 10**7\nwhile a == b: pass", {"timeout": 0.2}, "timeout"),
        ("'a' * 10**7 + 'b' in ['a' * 10**7 + 'c'] * 10**6", {"timeout": 0.2}, "timeout"),
        ("sorted(['a' * 10**7 + 'b', 'a' * 10**7 + 'c'] * 10**4)", {"timeout": 0.2}, "timeout"),
        ("b'a'.center(10**12)", {}, "memory"),
        ("'€'.ljust(2**62)", {}, "memory"),
        ("('a' * 10**6).replace('a', 'b' * 10**6)", {}, "memory"),
        ("(b'a' * 10**6).replace(b'a', b'b' * 10**6)", {}, "memory"),
        ("''.join(['a' * 10**6] * 10**6)", {}, "memory"),
    ],
)
def test_long_work_ends_at_a_limit(source, limits, limit):
    with pytest.raises(pinfold.LimitExceeded) as caught:
        pinfold.run(source, limits=pinfold.Limits(**limits))
    assert caught.value.limit == limit


def test_an_encoding_that_is_not_offered_is_refused():
    with pytest.raises(pinfold.Error, match="does not support the encoding 'punycode'"):
        pinfold.run("try:\n    'é'.encode('punycode')\nexcept Exception:\n    pass")


def test_each_character_has_the_hosts_case_and_classes():
    names = ["lower", "upper", "isalpha", "isalnum", "isdigit", "isdecimal", "isnumeric", "isprintable", "__repr__"]
    definitions = "def check(name, start):\n    return [getattr(chr(start + n), name)() for n in range(256)]\n"
    assert_agrees(definitions, [(name, start) for name in names for start in [*range(0, 0x3100, 256), 0x10400]])
