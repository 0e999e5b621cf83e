"""An audio effect whose code is replaced while it plays, with no click. Run: python examples/audio_filter.py

The signal is a low hum with a high whistle on top. The first filter keeps the hum. The second, written while the first
is running, fades over to the whistle. Neither can miss its deadline, since the cost of a sample is proven beforehand.
"""

import math
from array import array

import pinfold

RATE = 48_000
BLOCK = 480  # ten milliseconds
HUM, WHISTLE = 100, 6_000  # in hertz

LOW_PASS = """
from collections.abc import Generator
from pinfold import bounded

@bounded
def effect() -> Generator[float, float]:
    low = 0.0
    sample = yield 0.0
    while True:
        low += 0.05 * (sample - low)
        sample = yield low
"""

# `low` carries over by its name, so the new code picks up exactly where the old left off. `mix` is new.
FADE_TO_HIGH_PASS = """
from collections.abc import Generator
from pinfold import bounded

@bounded
def effect() -> Generator[float, float]:
    low, mix = 0.0, 0.0
    sample = yield 0.0
    while True:
        low += 0.05 * (sample - low)
        high = sample - low
        mix = min(mix + 1 / 960, 1.0)
        sample = yield low + mix * (high - low)
"""

# How long this loop runs depends on the signal, so it has no proof.
RISKY = LOW_PASS.replace("low += 0.05 * (sample - low)", "while abs(sample - low) > 0.5: low += 0.05 * (sample - low)")


def tone(hertz: int, index: int) -> float:
    return math.sin(math.tau * hertz * index / RATE)


def strength(block: array[float], hertz: int) -> float:
    """The amplitude of one frequency in a block."""
    turn = math.tau * hertz / RATE
    sine, cosine = (sum(x * wave(turn * i) for i, x in enumerate(block)) for wave in (math.sin, math.cos))
    return 2 * math.hypot(sine, cosine) / len(block)


def play(stream, blocks: int) -> None:
    signal = array("d", (0.5 * tone(HUM, i) + 0.5 * tone(WHISTLE, i) for i in range(BLOCK)))
    for _ in range(blocks):
        heard = stream.feed(signal)  # one native call for the whole block
        print(f"  hum {strength(heard, HUM):.2f}   whistle {strength(heard, WHISTLE):.2f}")


def main() -> None:
    program = pinfold.compile(LOW_PASS, name="low_pass.py")
    with program.start(limits=pinfold.Limits(fuel=100 * BLOCK)) as box:
        stream = box.function("effect")()
        print(f"low pass, at most {program.bounds('effect').fuel} units of fuel a sample")
        play(stream, blocks=2)

        try:
            stream.swap(pinfold.compile(RISKY, name="risky.py"))
        except pinfold.BoundsError as error:
            print(f"an edit is refused, and the old code plays on\n  {error}")
        play(stream, blocks=1)

        program = pinfold.compile(FADE_TO_HIGH_PASS, name="fade.py")
        stream.swap(program)
        print(f"swapped for a fade to high pass, at most {program.bounds('effect').fuel} units of fuel a sample")
        play(stream, blocks=4)


if __name__ == "__main__":
    main()
