"""The widths at which bounded code runs."""

from dataclasses import dataclass
from typing import Final


@dataclass(frozen=True)
class Target:
    """A word of 8, 16, 32 or 64 bits, and a float of 32 or 64 bits. `float_bits=None` means no floats."""

    word_bits: int = 64
    float_bits: int | None = 64

    def __post_init__(self) -> None:
        if type(self.word_bits) is not int or self.word_bits not in (8, 16, 32, 64):
            raise ValueError(f"word_bits must be 8, 16, 32 or 64, not {self.word_bits!r}")
        if self.float_bits is not None and (type(self.float_bits) is not int or self.float_bits not in (32, 64)):
            raise ValueError(f"float_bits must be 32, 64 or None, not {self.float_bits!r}")

    @property
    def word_bytes(self) -> int:
        return self.word_bits // 8

    @property
    def float_bytes(self) -> int:
        return (self.float_bits or 0) // 8

    @property
    def word_bits_log2(self) -> int:
        return self.word_bits.bit_length() - 1

    @property
    def float_bits_log2(self) -> int:
        """Zero stands for no floats."""
        return (self.float_bits or 1).bit_length() - 1

    @property
    def largest_int(self) -> int:
        return (1 << self.word_bits - 1) - 1

    def can_run(self, module: Target) -> bool:
        return self.word_bytes >= module.word_bytes and self.float_bytes >= module.float_bytes

    def __str__(self) -> str:
        floats = f"{self.float_bits}-bit floats" if self.float_bits else "no floats"
        return f"{self.word_bits}-bit words and {floats}"


HOST: Final = Target()
