"""A visitor that finds its methods by name."""


class Number:
    def __init__(self, value):
        self.value = value


class Sum:
    def __init__(self, left, right):
        self.left, self.right = left, right


class Negation:
    def __init__(self, operand):
        self.operand = operand


class Evaluator:
    def visit(self, node):
        return getattr(self, "visit_" + type(node).__name__)(node)

    def visit_Number(self, node):
        return node.value

    def visit_Sum(self, node):
        return self.visit(node.left) + self.visit(node.right)

    def visit_Negation(self, node):
        return -self.visit(node.operand)


def grow(depth):
    if depth == 0:
        return Number(1)
    return Sum(grow(depth - 1), Negation(grow(depth - 1)) if depth % 3 else Number(depth))


tree, evaluator = grow(14), Evaluator()
print(sum(evaluator.visit(tree) for _ in range(2000)))
