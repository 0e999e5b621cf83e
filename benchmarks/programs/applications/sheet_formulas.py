"""A recursive-descent parser and a tree-walking evaluator, with exceptions and a memo, for a spreadsheet."""

import operator
import re

TOKEN = re.compile(r"\s*(\d+\.?\d*|[A-Z]\d+|[A-Z]+|.)")
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
FUNCTIONS = {"MIN": min, "MAX": max, "SUM": sum}


class CellError(Exception):
    pass


class Number:
    def __init__(self, value):
        self.value = value


class Reference:
    def __init__(self, name):
        self.name = name


class Operation:
    def __init__(self, symbol, left, right):
        self.symbol, self.left, self.right = symbol, left, right


class Call:
    def __init__(self, name, arguments):
        self.name, self.arguments = name, arguments


class Parser:
    def __init__(self, text):
        self.tokens, self.at = [*TOKEN.findall(text), ""], 0

    def take(self):
        self.at += 1
        return self.tokens[self.at - 1]

    def expression(self, levels=(("+", "-"), ("*", "/"))):
        if not levels:
            return self.atom()
        node = self.expression(levels[1:])
        while self.tokens[self.at] in levels[0]:
            node = Operation(self.take(), node, self.expression(levels[1:]))
        return node

    def atom(self):
        token = self.take()
        if token in FUNCTIONS:
            arguments = []
            while self.take() != ")":
                arguments.append(self.expression())
            return Call(token, arguments)
        if token == "(":
            node = self.expression()
            self.take()
            return node
        return Number(float(token)) if token[0].isdigit() else Reference(token)


def evaluate(node, sheet, known):
    if isinstance(node, Number):
        return node.value
    if isinstance(node, Reference):
        if node.name not in known:
            if node.name not in sheet:
                raise CellError(node.name)
            known[node.name] = evaluate(sheet[node.name], sheet, known)
        return known[node.name]
    if isinstance(node, Call):
        return FUNCTIONS[node.name]([evaluate(each, sheet, known) for each in node.arguments])
    return OPERATORS[node.symbol](evaluate(node.left, sheet, known), evaluate(node.right, sheet, known))


def formulas(rows):
    yield "A0", "1"
    for row in range(1, rows):
        yield f"A{row}", f"A{row - 1} * 0.99 + {row % 7} / (1 + {row % 3})"
        yield f"B{row}", f"MAX(A{row} - 50, A{row // 2} / 2, 3) * 1.2"
        yield f"C{row}", f"SUM(A{row}, B{row}, MIN(A{row // 3}, 10)) / ({row % 41} - 4) + {'AZ'[row % 29 == 0]}0"


def main():
    total, errors = 0.0, 0
    for rows in range(300, 360):
        sheet = {name: Parser(text).expression() for name, text in formulas(rows)}
        for start in range(25):
            sheet["A0"], known = Number(float(start)), {}
            for name in sheet:
                try:
                    total += evaluate(Reference(name), sheet, known)
                except (CellError, ZeroDivisionError):
                    errors += 1
    print(f"total {total:.3f}, {errors} errors")


main()
