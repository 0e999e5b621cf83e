"""Rules say what a builtin, or a member of the library, does to types."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache

from pinfold.infer.types import Ty
from pinfold.infer.world import World

# A rule gives None where it does not apply. It is tried only if its signature fits the call.
Rule = Callable[..., Ty | None]

RULES: dict[str, Rule] = {}  # for the builtins


def by_rule(world: World, rule: Rule | None, args: Sequence[Ty], names: Sequence[str]) -> Ty | None:
    given = len(args) - len(names)
    if not (rule and _fits(rule, given, tuple(names))):
        return None
    return rule(world, *args[:given], **dict(zip(names, args[given:], strict=True)))


@cache
def _fits(rule: Rule, given: int, names: tuple[str, ...]) -> bool:
    """Only a rule's keyword-only parameters have the names of the builtin's."""
    signature = inspect.signature(rule)
    keywords = {name for name, param in signature.parameters.items() if param.kind is param.KEYWORD_ONLY}
    try:
        signature.bind(World, *range(given))
    except TypeError:
        return False
    return keywords.issuperset(names)


def rule(*names: str) -> Callable[[Rule], None]:
    return lambda function: RULES.update(dict.fromkeys(names, function))
