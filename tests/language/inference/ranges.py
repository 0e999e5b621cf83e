MASK = (1 << 64) - 1


def mix(x):
    x = (x * 0x9E3779B97F4A7C15 + 1) & MASK
    x ^= x >> 31
    return (x << 7 | x >> 57) & MASK


def modular(a, b, m):
    return a * b % m, (a * b + a) % m, (a * b) & 0xFFFF, (a - b) % 2**32


def counted(start, stop, step):
    return [+n for n in range(start, stop, step)]


def clamp(n):
    if 0 <= n < 256:
        return n * n, n >> 3, -n // 7, n % -5
    return None


state = 1
for _ in range(20):
    state = mix(state)
    print(state, state // 3, state % 1000, state > 2**63, float(state), -state, state.bit_length())

for a in (0, -7, 2**31, 2**62 - 1, -(2**62), 2**64 - 1, 3**700):
    for b in (5, -3, 2**61 + 1, 7**400):
        print(modular(a, b, 2**61 - 1), modular(a, b, -9)[0])

print(counted(2**62 - 2, 2**62 + 2, 1), counted(-(2**63) + 1, -(2**63) - 2, -1), counted(0, 2**65, 2**64))
for n in range(10**30):
    if n == 3:
        break
    print(clamp(n * 100 + 90), clamp(-n))

total = 2**47 - 3
for _ in range(6):
    total += 1
    print([total][0], abs(-total), min(total, 2**47), divmod(total, -3))
