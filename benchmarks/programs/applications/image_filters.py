"""Nested lists of small ints: blurring, edges, a histogram, flood fill and dithering on a grey image."""

SOBEL = ((-1, 0, 1), (-2, 0, 2), (-1, 0, 1))


def paint(width, height, seed):
    return [[(x * x // 7 + y * 3 + (x ^ y) * seed) % 256 for x in range(width)] for y in range(height)]


def clamp(value, low=0, high=255):
    return max(low, min(high, value))


def convolve(image, kernel, divisor=1):
    height, width = len(image), len(image[0])
    result = [[0] * width for _ in range(height)]
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            total = 0
            for dy in range(3):
                for dx in range(3):
                    total += image[y + dy - 1][x + dx - 1] * kernel[dy][dx]
            result[y][x] = clamp(abs(total) // divisor)
    return result


def dither(image):
    rows = [[float(pixel) for pixel in row] for row in image]
    for y, row in enumerate(rows[:-1]):
        for x in range(1, len(row) - 1):
            level = 255 if row[x] > 127 else 0
            error, row[x] = row[x] - level, level
            row[x + 1] += error * 7 / 16
            for dx, share in ((-1, 3), (0, 5), (1, 1)):
                rows[y + 1][x + dx] += error * share / 16
    return sum(row.count(255) for row in rows)


def regions(image, threshold):
    seen, count = [[pixel < threshold for pixel in row] for row in image], 0
    for top, row in enumerate(seen):
        for left in range(len(row)):
            count += not row[left]
            stack = [(top, left)]
            while stack:
                y, x = stack.pop()
                if 0 <= y < len(seen) and 0 <= x < len(row) and not seen[y][x]:
                    seen[y][x] = True
                    stack.extend([(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)])
    return count


def main():
    histogram, lit, islands = [0] * 8, 0, 0
    for seed in range(1, 25):
        blurred = convolve(paint(240, 180, seed), [[1, 2, 1], [2, 4, 2], [1, 2, 1]], 16)
        across, down = convolve(blurred, SOBEL), convolve(blurred, list(zip(*SOBEL)))
        edges = [[clamp(a + b) for a, b in zip(first, second)] for first, second in zip(across, down)]
        for row in edges:
            for pixel in row:
                histogram[pixel >> 5] += 1
        lit += dither(blurred)
        islands += regions(edges, 200)
    print(histogram, lit, islands)


main()
