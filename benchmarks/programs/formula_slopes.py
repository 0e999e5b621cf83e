"""Class hierarchy with virtual calls: evaluating expression trees and their symbolic derivatives."""

import math


class Expr:
    def evaluate(self, env):
        raise NotImplementedError

    def derive(self, name):
        return Number(0.0)


class Number(Expr):
    def __init__(self, value):
        self.value = value

    def evaluate(self, env):
        return self.value


class Variable(Expr):
    def __init__(self, name):
        self.name = name

    def evaluate(self, env):
        return env[self.name]

    def derive(self, name):
        return Number(1.0) if name == self.name else super().derive(name)


class Binary(Expr):
    def __init__(self, left, right):
        self.left = left
        self.right = right

    def evaluate(self, env):
        return self.combine(self.left.evaluate(env), self.right.evaluate(env))

    def derive(self, name):
        return type(self)(self.left.derive(name), self.right.derive(name))


class Add(Binary):
    def combine(self, a, b):
        return a + b


class Subtract(Binary):
    def combine(self, a, b):
        return a - b


class Multiply(Binary):
    def combine(self, a, b):
        return a * b

    def derive(self, name):
        return Add(Multiply(self.left.derive(name), self.right), Multiply(self.left, self.right.derive(name)))


class Unary(Expr):
    def __init__(self, operand):
        self.operand = operand

    def derive(self, name):
        return Multiply(self.slope(), self.operand.derive(name))


class Sine(Unary):
    def evaluate(self, env):
        return math.sin(self.operand.evaluate(env))

    def slope(self):
        return Sine(Add(self.operand, Number(math.pi / 2)))


class Square(Unary):
    def evaluate(self, env):
        return self.operand.evaluate(env) ** 2

    def slope(self):
        return Multiply(Number(2.0), self.operand)


def rolls(seed):
    while True:
        seed = seed * 16807 % 2147483647
        yield seed % 1000


def grow(depth, dice):
    roll = next(dice)
    if depth == 0:
        return Number(roll / 1000) if roll % 3 == 0 else Variable("xy"[roll % 2])
    kind = [Add, Subtract, Multiply, Multiply, Sine, Sine, Add, Square][roll % 8]
    if issubclass(kind, Unary):
        return kind(grow(depth - 1, dice))
    return kind(grow(depth - 1, dice), grow(depth - 1, dice))


def main():
    dice = rolls(4242)
    points = [{"x": i / 30 - 0.5, "y": j / 30 - 0.5} for i in range(30) for j in range(30)]
    for depth in (4, 5, 6):
        height = steepness = 0.0
        for _ in range(45):
            formula = grow(depth, dice)
            by_x, by_y = formula.derive("x"), formula.derive("y")
            for env in points:
                height += math.atan(formula.evaluate(env))
                steepness += math.log1p(math.hypot(by_x.evaluate(env), by_y.evaluate(env)))
        print(f"depth {depth}: height {height:.3f}, steepness {steepness:.3f}")


if __name__ == "__main__":
    main()
