"""Dynamic programming on strings: global alignment with traceback, and typo distance for spelling suggestions."""

MATCH, MISMATCH, GAP = 2, -1, -2


class Dice:
    def __init__(self, seed):
        self.state = seed

    def below(self, n):
        self.state = self.state * 16807 % 2147483647
        return self.state % n

    def text(self, alphabet, length):
        return "".join(alphabet[self.below(len(alphabet))] for _ in range(length))


def mutate(text, alphabet, edits, dice):
    for _ in range(edits):
        at = dice.below(len(text))
        text = text[:at] + dice.text(alphabet, dice.below(3)) + text[at + dice.below(2) :]
    return text


def align(a, b):
    score = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i in range(len(a) + 1):
        score[i][0] = i * GAP
    for j in range(len(b) + 1):
        score[0][j] = j * GAP
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            diagonal = score[i - 1][j - 1] + (MATCH if a[i - 1] == b[j - 1] else MISMATCH)
            score[i][j] = max(diagonal, score[i - 1][j] + GAP, score[i][j - 1] + GAP)

    marks = []
    i, j = len(a), len(b)
    while i or j:
        if i and score[i][j] == score[i - 1][j] + GAP:
            marks.append("-")
            i -= 1
        elif j and score[i][j] == score[i][j - 1] + GAP:
            marks.append("+")
            j -= 1
        else:
            i, j = i - 1, j - 1
            marks.append("=" if a[i] == b[j] else "x")
    return score[-1][-1], "".join(reversed(marks))


def typo_distance(typed, word):
    previous = list(range(len(word) + 1))
    for i, have in enumerate(typed, 1):
        current = [i]
        for j, want in enumerate(word, 1):
            current.append(min(previous[j] + 1, current[-1] + 1, previous[j - 1] + (have != want)))
        previous = current
    return previous[-1]


def main():
    dice = Dice(90210)
    reference = dice.text("ACGT", 1300)
    for edits in (20, 80, 200, 400):
        score, marks = align(reference, mutate(reference, "ACGT", edits, dice))
        print(f"{edits:3} edits: score {score}, {marks.count('=')} matches, {marks[:40]}")

    letters = "aeioubcdlmnprst"
    words = [dice.text(letters, 5 + dice.below(7)) for _ in range(600)]
    recovered = 0
    for word in words[:240]:
        typed = mutate(word, letters, 4, dice)
        if min(words, key=lambda candidate: typo_distance(typed, candidate)) == word:
            recovered += 1
    print("spellings recovered:", recovered)


if __name__ == "__main__":
    main()
