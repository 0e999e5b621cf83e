"""The members of `enum` that few scripts use."""

from enum import Enum, StrEnum

from pinfold.library.native import type_alias

__all__ = ["CONFORM", "EJECT", "KEEP", "STRICT", "EnumMeta", "EnumType", "FlagBoundary", "ReprEnum", "property"]

property = property

# It is not a class, but `isinstance` knows it. See `runtime/aliases.py`.
EnumMeta = EnumType = type_alias("enum.EnumType")


class FlagBoundary(StrEnum):
    STRICT, CONFORM, EJECT, KEEP = "strict", "conform", "eject", "keep"


STRICT, CONFORM, EJECT, KEEP = FlagBoundary.STRICT, FlagBoundary.CONFORM, FlagBoundary.EJECT, FlagBoundary.KEEP


class ReprEnum(Enum):
    def __str__(self) -> str:
        return str(self._value_)

    def __format__(self, spec: str) -> str:
        return format(self._value_, spec)
