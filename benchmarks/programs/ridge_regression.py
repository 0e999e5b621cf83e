"""Dense matrix work on nested lists: products, transposes and inversion for a ridge regression."""

import math


def uniform_stream(seed):
    while True:
        seed = seed * 48271 % 2147483647
        yield seed / 2147483647 * 2 - 1


def transpose(matrix):
    return [list(column) for column in zip(*matrix)]


def multiply(left, right):
    rows, inner, cols = len(left), len(right), len(right[0])
    result = [[0.0] * cols for _ in range(rows)]
    for i in range(rows):
        for j in range(cols):
            total = 0.0
            for k in range(inner):
                total += left[i][k] * right[k][j]
            result[i][j] = total
    return result


def apply(matrix, vector):
    return [sum(a * b for a, b in zip(row, vector)) for row in matrix]


def invert(matrix):
    n = len(matrix)
    work = [row + [1.0 if i == j else 0.0 for j in range(n)] for i, row in enumerate(matrix)]
    for col in range(n):
        best = max(range(col, n), key=lambda r: abs(work[r][col]))
        if abs(work[best][col]) < 1e-12:
            raise ValueError("matrix is singular")
        work[col], work[best] = work[best], work[col]
        pivot = work[col][col]
        work[col] = [value / pivot for value in work[col]]
        for r in range(n):
            if r != col:
                factor = work[r][col]
                work[r] = [value - factor * p for value, p in zip(work[r], work[col])]
    return [row[n:] for row in work]


def main():
    samples, features = 380, 136
    noise = uniform_stream(2718)
    design = [[next(noise) for _ in range(features)] for _ in range(samples)]
    truth = [math.sin(j) * 3 for j in range(features)]
    observed = [y + 0.5 * next(noise) for y in apply(design, truth)]

    design_t = transpose(design)
    gram = multiply(design_t, design)
    for penalty in (0.01, 0.3, 5.0, 80.0):
        damped = [row[:] for row in gram]
        for i in range(features):
            damped[i][i] += penalty
        inverse = invert(damped)
        weights = apply(multiply(inverse, design_t), observed)
        influence = multiply(inverse, gram)
        freedom = sum(influence[i][i] for i in range(features))
        errors = [y - fit for y, fit in zip(observed, apply(design, weights))]
        rmse = math.sqrt(sum(e * e for e in errors) / samples)
        print(f"penalty {penalty:>5}: rmse {rmse:.5f}, degrees of freedom {freedom:.4f}")


if __name__ == "__main__":
    main()
