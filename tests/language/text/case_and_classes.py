SAMPLES = ["", "a", "Z", "7", " ", "_x1", "1x", "Hello World", "they're BILL's", "@[`{AZaz", "12", "\t\n", "ABC1"]
SAMPLES += ["straße", "ÉCOLE", "ΟΔΟΣ", "ǆ", "²", "½", "٣", "\u2003", "a\xad", "日本"]

for text in SAMPLES:
    print([text.lower(), text.upper(), text.capitalize(), text.title(), text.swapcase(), text.casefold()])
    print(text.isalpha(), text.isalnum(), text.isdigit(), text.isdecimal(), text.isnumeric(), text.isspace())
    print(text.islower(), text.isupper(), text.istitle(), text.isascii(), text.isidentifier(), text.isprintable())

# A slice of text that is not ASCII may itself be.
print("éabc"[1:].isascii(), "éabc"[1:].upper(), "€abc"[1:].title())
