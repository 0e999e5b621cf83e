"""An oven's thermostat, for a 16-bit processor with no floats. Run: python examples/controller.py

The controller reads the sensor's packed records as they come off the wire, and writes packed commands for the heater.
It runs here at exactly the device's widths, against a simulated oven, so it saturates wherever the device would.
"""

import struct

import pinfold

FIRMWARE = """
from collections.abc import Generator
from enum import IntEnum
from typing import NamedTuple

from pinfold import Byte, Fixed, bounded

Q6 = Fixed[6]  # In 16 bits, this counts from -512 to 512 in sixty-fourths.

SETPOINT = Q6(180)  # degrees
PROPORTIONAL, INTEGRAL = Q6(4), Q6(0.125)
OFF, FULL = Q6(0), Q6(100)  # per cent


class Reading(NamedTuple):
    sequence: Byte
    is_valid: bool
    temperature: Q6


class Mode(IntEnum):
    HEATING = 1
    HOLDING = 2
    FAULT = 3


class Command(NamedTuple):
    sequence: Byte
    mode: Mode
    power: Q6


def clamp(power):
    return max(OFF, min(power, FULL))


@bounded
def control() -> Generator[Command, Reading]:
    integral = OFF
    command = Command(Byte(0), Mode.HEATING, OFF)
    while True:
        reading = yield command
        if not reading.is_valid:
            command = Command(reading.sequence, Mode.FAULT, OFF)
            continue
        error = SETPOINT - reading.temperature
        demand = PROPORTIONAL * error + integral  # For a cold oven this saturates, where an int would overflow.
        if demand == clamp(demand):
            integral += INTEGRAL * error
        mode = Mode.HOLDING if abs(error) < 2 else Mode.HEATING
        command = Command(reading.sequence, mode, clamp(demand))
"""

DEVICE = pinfold.Target(word_bits=16, float_bits=None)
READING, COMMAND = struct.Struct("<B?h"), struct.Struct("<Bhh")  # the same bytes as the firmware's two records
ONE = 1 << 6
MODES = {1: "heating", 2: "holding", 3: "fault"}
READINGS_PER_PACKET = 4


def main() -> None:
    program = pinfold.compile(FIRMWARE, name="firmware.py", target=DEVICE)
    fuel, arena_bytes, state_bytes = program.bounds("control")
    print(f"A step takes at most {fuel} units of fuel, {arena_bytes} bytes of arena and {state_bytes} of state.")

    with program.start() as box:
        controller = box.function("control")()
        temperature = 20.0
        for packet in range(60):
            is_valid = packet != 35  # The sensor's cable is loose for a moment.
            first = packet * READINGS_PER_PACKET
            readings = b"".join(
                READING.pack(sequence % 256, is_valid, round(temperature * ONE))
                for sequence in range(first, first + READINGS_PER_PACKET)
            )
            *_, (sequence, mode, power) = COMMAND.iter_unpack(controller.feed(readings))
            if packet % 5 == 0:
                print(f"#{sequence:<3}  {temperature:5.1f} degrees  {MODES[mode]:7}  power {power / ONE:5.1f}%")
            temperature += 0.15 * power / ONE - 0.05 * (temperature - 20)
        print(f"It has learnt that holding takes {float(controller.state['integral']):.0f}% power.")


if __name__ == "__main__":
    main()
