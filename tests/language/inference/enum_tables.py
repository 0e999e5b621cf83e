"""A member that passes through unknown code can be used to get behind its enum."""

import json
from enum import Enum


class Colour(Enum):
    RED = 1


member = (json.loads("[]") + [Colour.RED])[0]
member._value2member_map_["x"] = "no member"
print(Colour("x"), Colour(1).value + 1)
