"""A tokenizer and stack machine: a small postfix language compiled to tuples, with closures for operators."""

SOURCE = """
# add up digit sums, and count the numbers that their digit sum divides
0 >total 0 >hits 1 >n
begin n LIMIT < while
    n >rest 0 >digits
    begin 0 rest < while
        digits rest 10 % + >digits
        rest 10 / >rest
    repeat
    n digits % 0 = if hits 1 + >hits end
    total digits dup * + 1000003 % >total
    n 1 + >n
repeat
total hits
"""


def binary(function):
    def operate(stack):
        right = stack.pop()
        stack.append(function(stack.pop(), right))

    return operate


OPERATORS = {
    "+": binary(lambda a, b: a + b),
    "*": binary(lambda a, b: a * b),
    "/": binary(lambda a, b: a // b),
    "%": binary(lambda a, b: a % b),
    "<": binary(lambda a, b: a < b),
    "=": binary(lambda a, b: a == b),
    "dup": lambda stack: stack.append(stack[-1]),
}


def tokenize(text):
    pos = 0
    while pos < len(text):
        char, start = text[pos], pos
        pos += 1
        if char.isspace():
            continue
        if char == "#":
            pos = text.index("\n", pos)
        elif char.isdigit():
            while pos < len(text) and text[pos].isdigit():
                pos += 1
            yield "number", int(text[start:pos])
        elif char.isalpha() or char == ">":
            while pos < len(text) and text[pos].isalnum():
                pos += 1
            yield "word", text[start:pos]
        elif char in OPERATORS:
            yield "word", char
        else:
            raise SyntaxError(f"unexpected {char!r} at {start}")


def assemble(tokens):
    code, pending = [], []
    for kind, value in tokens:
        if kind == "number":
            code.append(("push", value))
        elif value in OPERATORS:
            code.append(("call", OPERATORS[value]))
        elif value.startswith(">"):
            code.append(("store", value[1:]))
        elif value == "begin":
            pending.append(len(code))
        elif value in ("if", "while"):
            pending.append(len(code))
            code.append(None)
        elif value in ("end", "repeat"):
            test = pending.pop()
            if value == "repeat":
                code.append(("jump", pending.pop()))
            code[test] = ("unless", len(code))
        else:
            code.append(("load", value))
    return code


def run(code):
    stack, variables = [], {}
    pc = steps = 0
    while pc < len(code):
        op, arg = code[pc]
        pc += 1
        steps += 1
        if op == "load":
            stack.append(variables[arg])
        elif op == "push":
            stack.append(arg)
        elif op == "call":
            arg(stack)
        elif op == "store":
            variables[arg] = stack.pop()
        elif op == "jump" or not stack.pop():
            pc = arg
    return stack, steps


def main():
    for limit, scripts in [(12, 7000), (900, 100), (60000, 2)]:
        checksum = executed = 0
        for i in range(scripts):
            code = assemble(tokenize(SOURCE.replace("LIMIT", str(limit + i % 9))))
            (total, hits), steps = run(code)
            checksum += total + hits
            executed += steps
        print(f"{scripts} scripts: checksum {checksum}, {executed} steps")


if __name__ == "__main__":
    main()
