"""64-bit masked hashing: FNV-1a and xorshift feeding a Bloom filter and a distinct-count sketch."""

MASK = (1 << 64) - 1
FNV_OFFSET = 0xCBF29CE484222325
FNV_PRIME = 0x100000001B3


def fnv1a(data):
    h = FNV_OFFSET
    for byte in data:
        h = ((h ^ byte) * FNV_PRIME) & MASK
    return h


def xorshift(x):
    x ^= (x << 13) & MASK
    x ^= x >> 7
    x ^= (x << 17) & MASK
    return x


def rotate_left(x, bits):
    return ((x << bits) | (x >> (64 - bits))) & MASK


def scramble(h):
    h = ((h ^ (h >> 32)) * 0x9E3779B97F4A7C15) & MASK
    return h ^ (h >> 29)


class BloomFilter:
    def __init__(self, bits, probes):
        self.bits = bits
        self.probes = probes
        self.words = [0] * (bits // 64)

    def add(self, h):
        """Record a hash; return True if it looked familiar already."""
        familiar = True
        for _ in range(self.probes):
            h = xorshift(h)
            index, bit = divmod(h % self.bits, 64)
            if not (self.words[index] >> bit) & 1:
                familiar = False
                self.words[index] |= 1 << bit
        return familiar


def main():
    bloom = BloomFilter(1 << 21, probes=4)
    registers = [0] * 1024
    state = 0x1234ABCD5678EF01
    digest = repeats = 0
    for _ in range(560_000):
        state = xorshift(state)
        key = f"tenant/{state % 40}/object/{(state >> 20) % 9000}"
        h = scramble(fnv1a(key.encode()))
        if bloom.add(h):
            repeats += 1
        slot = h & 1023
        registers[slot] = max(registers[slot], 55 - (h >> 10).bit_length())
        digest = (rotate_left(digest, 5) + h) & MASK
    estimate = 0.7205 * len(registers) ** 2 / sum(2.0**-rank for rank in registers)
    print(f"digest {digest:016x}")
    print("repeats", repeats, "distinct about", round(estimate))
    print("bits set", sum(bin(word).count("1") for word in bloom.words))


if __name__ == "__main__":
    main()
