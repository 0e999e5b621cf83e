from enum import IntFlag

for members in {"A": 1, "C": 4}, {"A": 1, "B": 2}:
    Bits = IntFlag("Bits", members)
    print([~Bits(value) for value in range(18)])
