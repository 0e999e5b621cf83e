"""The library calls these methods, though the script itself calls them only with other types, or not at all."""

import copy
import dataclasses
from enum import Enum, unique


@unique
class Tone(Enum):
    LOW = 1

    @property
    def name(self):
        return "LOW"


class Cached:
    def __init__(self):
        self.total = 1.5

    def __getstate__(self):
        return {"total": "forgotten"}


@dataclasses.dataclass
class Scaled:
    size: float
    factor: float = 2.0


print(Tone.LOW.value, copy.copy(Cached()).total * 2, copy.deepcopy([Cached()])[0].total * 2)
print(dataclasses.replace(Scaled(1.5), factor="x"), list[Scaled], Scaled | None)
