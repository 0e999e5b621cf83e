def attempt(action, *args):
    try:
        return ascii(action(*args))
    except (ValueError, LookupError) as error:
        return f"{type(error).__name__}: {error}"


for text in ["", "plain", "café", "€\U0001f600", "a\ud800"]:
    print(attempt(text.encode), attempt(text.encode, "ascii"), attempt(text.encode, "latin-1"))
    print(attempt(text.encode, "UTF-16LE"), attempt(text.encode, "ascii", "backslashreplace"))

VALID = [b"", b"plain", b"caf\xc3\xa9", b"\xe2\x82\xac\xf0\x9f\x98\x80"]
INVALID = [b"\x80", b"\xc0\x80", b"\xe2\x82", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xff"]
for data in VALID + INVALID:
    print(attempt(data.decode), attempt(data.decode, "ascii"), attempt(data.decode, "latin-1"))
    print(attempt(data.decode, "utf-8", "replace"), attempt(data.decode, "cp1252", "ignore"))

print(attempt("a".encode, "nonsense"), attempt("a".encode, "ascii", "odd"), attempt("é".encode, "ascii", "odd"))
print(b"caf\xc3\xa9".decode() == "café")
