import cmath
import copy
from dataclasses import dataclass


@dataclass
class Walker:
    place: complex = 0j
    heading: complex = 1j


def escapes(c, limit=20):
    z = 0
    for step in range(limit):
        z = z * z + c
        if abs(z) > 2:
            return step
    return limit


walker = Walker()
for turn in (1j, -1j, -1j, 1):
    walker.heading *= turn
    walker.place += 2 * walker.heading
print(walker, [escapes(complex(x / 2, 0.5)) for x in range(-4, 3)], sum([1, 0.5, 2j]), sum(z for z in (1j, 2j)))
print(
    -1j, 1 - 0j, (1 + 2j) ** 2, 2**1j, (3 + 4j) / (1 - 2j), 1 / 2j, (1 + 2j).conjugate(), (3j).imag, complex(" 1e3-J ")
)
print(
    {1j: "up", 1: "right"}[1 + 0j],
    {x + y * 1j for x in range(3) for y in range(-1, 2)},
    1j in {1j, 2j},
    2 in (1j, 2 + 0j),
)
print(
    complex, type(walker.place).__name__, complex.__module__, isinstance(1j, (int, float, complex)), copy.deepcopy([1j])
)
print(f"{1 / 3 + 2j:.2f}", cmath.sqrt(-4), cmath.exp(1j * cmath.pi), cmath.polar(1j), complex(-8) ** 0.5, cmath.infj)

for subject in (1j, 1 - 2j, 3j, 4):
    match subject:
        case 1j | 1 - 2j:
            print("literal")
        case complex(imag=height):
            print(height)
        case _:
            print("real")

for attempt in (lambda: 1j < 2j, lambda: 1j // 2, lambda: complex("i"), lambda: float(1j), lambda: cmath.sqrt("4")):
    try:
        attempt()
    except (TypeError, ValueError) as error:
        print(error)


class Phasor(complex):
    def __complex__(self):
        return 5j


print(Phasor(1, 2), type(Phasor(1, 2) + 1).__name__, complex(Phasor()), cmath.phase(Phasor(1)))
