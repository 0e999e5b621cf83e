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


def registrar[Entry](table: dict[str, Entry]) -> Callable[..., Callable[[Entry], Entry]]:
    """A decorator that enters a function in the table, under each of the names that it is given."""
    return lambda *names: lambda function: table.update(dict.fromkeys(names, function)) or function


rule = registrar(RULES)
