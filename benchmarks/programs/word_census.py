"""Word counting with split, join and lower: word and phrase frequencies over generated articles."""

from collections import Counter, defaultdict

SYLLABLES = "ka lo mi ren tas vo shi bel dun or pe gra nix ul fa zem".split()
STOP_WORDS = ["the", "of", "and", "a", "to", "in", "is"]
ENDINGS = [".", ".", ".", "!", "?", ";"]

state = 31337


def pick(n):
    global state
    state = state * 48271 % 2147483647
    return state % n


def make_sentences(count):
    vocabulary = ["".join(SYLLABLES[pick(16)] for _ in range(1 + pick(4))) for _ in range(6000)]
    sentences = []
    for _ in range(count):
        words = []
        for _ in range(5 + pick(12)):
            word = STOP_WORDS[pick(7)] if pick(4) == 0 else vocabulary[pick(1 + pick(6000))]
            if pick(25) == 0:
                word = word.upper()
            words.append(word + "," if pick(10) == 0 else word)
        words[0] = words[0].capitalize()
        sentences.append(" ".join(words) + ENDINGS[pick(6)])
    return sentences


def clean_words(line):
    words = [word.strip(".,;!?") for word in line.lower().split()]
    return [word for word in words if word and word not in STOP_WORDS]


def top(counts, n):
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{word}={count}" for word, count in ranked[:n])


def main():
    sentences = make_sentences(9000)
    counts = {}
    phrases = Counter()
    articles_with = defaultdict(int)
    for _ in range(9500):
        article = "\n".join(sentences[pick(len(sentences))] for _ in range(40))
        seen = set()
        for line in article.split("\n"):
            words = clean_words(line)
            for word in words:
                counts[word] = counts.get(word, 0) + 1
            for i in range(len(words) - 1):
                phrases[" ".join(words[i : i + 2])] += 1
            seen.update(words)
        for word in seen:
            articles_with[word] += 1
    print(sum(counts.values()), "words,", len(counts), "distinct,", len(phrases), "phrases")
    print("words:", top(counts, 5))
    print("phrases:", top(phrases, 3))
    print("long and widespread:", top({w: n for w, n in articles_with.items() if len(w) > 9}, 3))


if __name__ == "__main__":
    main()
