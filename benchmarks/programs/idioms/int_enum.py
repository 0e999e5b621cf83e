"""A stack machine whose opcodes are an `IntEnum`."""

from enum import IntEnum


class Op(IntEnum):
    PUSH = 0
    DECREMENT = 1
    DUPLICATE = 2
    JUMP_IF = 3


class Machine:
    def __init__(self, code):
        self.code, self.stack, self.at = code, [], 0

    def run(self):
        steps = 0
        while self.at < len(self.code):
            op, argument = self.code[self.at]
            self.at += 1
            steps += 1
            if op == Op.PUSH:
                self.stack.append(argument)
            elif op == Op.DECREMENT:
                self.stack[-1] -= 1
            elif op == Op.DUPLICATE:
                self.stack.append(self.stack[-1])
            elif op == Op.JUMP_IF and self.stack.pop():
                self.at = argument
        return steps


print(Machine([(Op.PUSH, 6_000_000), (Op.DECREMENT, 0), (Op.DUPLICATE, 0), (Op.JUMP_IF, 1)]).run())
