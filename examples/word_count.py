"""Lists the commonest words on standard input. Run: pinfold run examples/word_count.py < README.md"""

import sys
from collections import Counter

counts = Counter(word for line in sys.stdin for word in line.lower().split() if word.isalpha())
for word, count in counts.most_common(10):
    print(f"{count:6} {word}")
