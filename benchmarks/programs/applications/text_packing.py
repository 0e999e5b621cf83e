"""Compression: LZW over a dict of strings, Huffman codes from a heap, and run lengths."""

import heapq
from collections import Counter
from itertools import groupby

WORDS = "pack my box with five dozen liquor jugs and then    send it off to sea".split(" ")


def sample(length, seed):
    words = []
    for _ in range(length):
        seed = (seed * 214013 + 2531011) & 0xFFFFFFFF
        words.append(WORDS[(seed >> 16) % len(WORDS)])
    return " ".join(words)


def squeeze(text):
    table = {chr(code): code for code in range(256)}
    codes, current = [], ""
    for char in text:
        if current + char in table:
            current += char
        else:
            codes.append(table[current])
            table[current + char] = len(table)
            current = char
    return [*codes, table[current]]


def expand(codes):
    table = [chr(code) for code in range(256)]
    previous = table[codes[0]]
    pieces = [previous]
    for code in codes[1:]:
        entry = table[code] if code < len(table) else previous + previous[0]
        pieces.append(entry)
        table.append(previous + entry[0])
        previous = entry
    return "".join(pieces)


def huffman(text):
    heap = [[weight, [char, ""]] for char, weight in Counter(text).items()]
    heapq.heapify(heap)
    while len(heap) > 1:
        low, high = heapq.heappop(heap), heapq.heappop(heap)
        for pair in low[1:]:
            pair[1] = "0" + pair[1]
        for pair in high[1:]:
            pair[1] = "1" + pair[1]
        heapq.heappush(heap, [low[0] + high[0], *low[1:], *high[1:]])
    return dict(heap[0][1:])


def decode(bits, codes):
    chars = {code: char for char, code in codes.items()}
    found, start = [], 0
    for end in range(1, len(bits) + 1):
        if bits[start:end] in chars:
            found.append(chars[bits[start:end]])
            start = end
    return "".join(found)


def main():
    sizes = Counter()
    for seed in range(120):
        text = sample(4000, seed)
        codes, table = squeeze(text), huffman(text)
        bits = "".join(table[char] for char in text)
        assert expand(codes) == decode(bits, table) == text
        sizes["lzw"] += len(codes)
        sizes["huffman"] += len(bits) // 8
        sizes["runs"] += sum(len(list(run)) > 1 for _, run in groupby(text))
    print(sorted(sizes.items()))


main()
