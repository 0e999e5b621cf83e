class Number:
    def __init__(self, value):
        self.value = value


class Sum:
    def __init__(self, left, right):
        self.left, self.right = left, right


class Blank:
    pass


class Visitor:
    visit_limit = 2.5

    def visit(self, node):
        name = "visit_" + type(node).__name__
        return getattr(self, name, self.otherwise)(node)

    def otherwise(self, node):
        return 0.5

    def visit_Number(self, node):
        return node.value


class Adder(Visitor):
    def visit_Sum(self, node):
        return self.visit(node.left) + self.visit(node.right)

    @property
    def visit_count(self):
        print("counted")
        return [1]


def look(visitor, word):
    found = getattr(visitor, f"visit_{word}", None)
    return hasattr(visitor, "visit_" + word), "method" if callable(found) else found


tree = Sum(Number(1), Sum(Blank(), Number(2**60)))
for visitor in (Visitor(), Adder()):
    print(visitor.visit(tree), [look(visitor, word) for word in ("limit", "count", "Sum", "late", "")])
    visitor.visit_late = "set later"
    visitor.visit_Blank = lambda node: 7
    print(visitor.visit(tree), look(visitor, "late"))
try:
    getattr(Adder(), f"absent_{tree.left.value}")
except AttributeError as error:
    print(error)
