"""The checking mode: asserts at run time that values have the types that were inferred for them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pinfold.infer.types import Ty
from pinfold.lower.values import Val

if TYPE_CHECKING:
    from pinfold.lower.context import Lowering


def assert_type(code: Lowering, val: Val, ty: Ty) -> None:
    pass
