def attempt(action, *args):
    try:
        return action(*args)
    except (TypeError, ValueError) as error:
        return f"{type(error).__name__}: {error}"


haystack = "the quick brown fox jumps over the lazy dog, then the end"
for text in ["", "abcabc", haystack, "naïve café €5 café"]:
    for needle in ["", "c", "bc", "the", "the end", "over the lazy dog", "café", "€", "zebra"]:
        print(text.find(needle), text.rfind(needle), text.count(needle), needle in text, end=" | ")
        print(text.find(needle, 3), text.rfind(needle, None, -3), text.count(needle, 99), end=" | ")
        print(text.startswith(needle), text.endswith(needle), text.startswith(needle, 1, 3))

print(attempt(haystack.index, "fox"), attempt(haystack.rindex, "cat"))
print(haystack.startswith(("a", "th")), haystack.endswith(()), attempt(haystack.endswith, ["d"]))
print(attempt(haystack.startswith, ("a", 1)), attempt(lambda: 1 in haystack))
print("abc".find("b", -(10**30), 10**30), "abc".find("", 3), "abc".find("", 4))

print("banana".replace("a", "oo"), "banana".replace("an", "", 1), "ab".replace("", "-"), "ab".replace("", "-", 2))
print("a€b".replace("€", "-") == "a-b", "a-b".replace("-", "€"), "aaa".replace("aa", "b"), "".replace("", "x"))
print("prefix".removeprefix("pre"), "prefix".removesuffix("fix"), "prefix".removesuffix(""), "a".removeprefix("ab"))
