"""Many short matches of regular expressions, each read through its match object."""

import re

WORD = re.compile(r"[a-z]+|\d+")


def main():
    text = " ".join(f"word{n % 97} is {n} and mail{n}@host{n % 7}.com" for n in range(3000))
    total = 0
    for _ in range(40):
        for match in WORD.finditer(text):
            total += len(match.group()) + match.start() % 3
        total += len(re.sub(r"(\w+)@(\w+)\.com", r"\2:\1", text))
        total += sum(len(digits) for digits in re.findall(r"\bis (\d+)", text))
    print(total)


main()
