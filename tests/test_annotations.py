"""The annotations of exported functions, as they are checked at the boundary."""

import collections
import dataclasses
import datetime
import decimal

import pytest

import pinfold

pytestmark = pytest.mark.usefixtures("isolation")

PRELUDE = """
import typing as t
from collections import abc
from dataclasses import dataclass
from typing import *

class Line(TypedDict):
    qty: int
    note: NotRequired[str]

class Order(TypedDict):
    lines: list[Line]

class Loose(Line, total=False):
    tag: str
    code: "Annotated[Required[int], 'sku']"

class Tree(TypedDict):
    value: int
    children: "list[Tree]"

class Red(TypedDict):
    next: "Red | Black | None"
    colour: Literal["red"]

class Black(TypedDict):
    next: "Red | Black | None"
    colour: Literal["black"]

@dataclass
class Point:
    unit: ClassVar[str] = "m"
    x: float
    y: float

class Pair(NamedTuple):
    left: int
    right: str

Spaced = TypedDict("Spaced", {"a b": int})
Money = Union[int, float]
UserId = NewType("UserId", int)
Json = Union[None, int, str, List["Json"], Dict[str, "Json"]]
"""


@dataclasses.dataclass
class HostPoint:
    x: object
    y: object


HostPair = collections.namedtuple("HostPair", "left right")
HostHalf = collections.namedtuple("HostHalf", "left")
JSON = "None | int | str | List[Json] | Dict[str, Json]"
LINE = {"qty": 1}

# For each annotation: the values that fit, and some that do not, each with its message.
CASES = {
    "int": ([1, True, 2**80], [(1.0, "x: expected int, got float"), (None, "x: expected int, got None")]),
    "float": ([1.5, 1, 2**80], [("1", "x: expected float, got str")]),
    "bool": ([False], [(0, "x: expected bool, got int")]),
    "str": (["", "é"], [(b"", "x: expected str, got bytes")]),
    "bytes": ([b"a"], [("a", "x: expected bytes, got str")]),
    "None": ([None], [(0, "x: expected None, got int")]),
    "int | str | None": ([1, "a", None], [([], "x: expected int | str | None, got list")]),
    "t.Optional[list[int]]": ([None, [], [1]], [([1, "2"], "x[1]: expected int, got str")]),
    "list[int] | list[str]": ([[1], ["a"]], [([1, "a"], "x: expected list[int] | list[str], got list")]),
    "list": ([[1, "a"]], [((), "x: expected list, got tuple")]),
    "'Dict[str, List[float]]'": (
        [{}, {"a": [1.0, 2]}],
        [({1: []}, "x (key 1): expected str, got int"), ({"a": [None]}, "x['a'][0]: expected float, got None")],
    ),
    "set[int]": ([{1}], [({"a"}, "x (member 'a'): expected int, got str")]),
    "abc.Set[int]": ([{1}, frozenset({2})], [([1], "x: expected Set[int], got list")]),
    "tuple[int, ...]": ([(), (1, 2, 3)], [((1, 2.0), "x[1]: expected int, got float")]),
    "tuple[()]": ([()], [((1,), "x: expected tuple[()], got a tuple of length 1")]),
    "tuple[int, str]": ([(1, "a"), HostPair(1, "a")], [((1, 2), "x[1]: expected str, got int")]),
    "Sequence[int]": ([[1], (1,), b"ab", ""], [("ab", "x[0]: expected int, got str")]),
    "abc.Iterable[str]": ([["a"], {"a"}, {"a": 1}, "ab"], [(3, "x: expected Iterable[str], got int")]),
    "Mapping[str, int]": ([{"a": 1}], [({"a": "b"}, "x['a']: expected int, got str")]),
    "Literal['a', -1, None]": (["a", -1, None], [("b", "x: expected Literal['a', -1, None], got 'b'")]),
    "Literal[1]": ([1], [(True, "x: expected Literal[1], got bool")]),
    "Annotated[int, 'note']": ([1], [("", "x: expected int, got str")]),
    "Money": ([1, 1.5], [("", "x: expected int | float, got str")]),
    "Money | None": ([1, None], [("", "x: expected Money | None, got str")]),
    "UserId": ([1], [("", "x: expected int, got str")]),
    "Order": (
        [{"lines": []}, {"lines": [LINE, {"qty": 2, "note": "", "other": 1}]}],
        [
            ({"lines": [LINE, LINE, LINE, {"qty": "2"}]}, "x['lines'][3]['qty']: expected int, got str"),
            ({"lines": [{"qty": 1, "note": 1}]}, "x['lines'][0]['note']: expected str, got int"),
            ({"lines": [{}]}, "x['lines'][0]: missing key 'qty'"),
            ([], "x: expected Order, got list"),
        ],
    ),
    "Loose": ([{"qty": 1, "code": 2}], [(LINE, "x: missing key 'code'"), ({"code": 1}, "x: missing key 'qty'")]),
    "Spaced": ([{"a b": 1}], [({"a b": ""}, "x['a b']: expected int, got str")]),
    "Point": (
        [HostPoint(1, 2.0)],
        [(HostPoint(1, ""), "x.y: expected float, got str"), ({"x": 1}, "x: expected Point, got dict")],
    ),
    "Pair": ([HostPair(1, "a")], [(HostHalf(1), "x: missing field 'right'")]),
    "Json": ([{"a": [1, {"b": None}]}], [({"a": [1.5]}, f"x['a'][0]: expected {JSON}, got float")]),
    "Tree": ([{"value": 1, "children": [{"value": 2, "children": []}]}], []),
    "Red | Black": ([{"next": None, "colour": "black"}], []),
    "Callable[[], int] | Unknown | 'not (python'": ([1, "a", None], []),
}


@pytest.fixture(scope="module")
def program():
    functions = (f"def f{index}(x: {annotation}): return True" for index, annotation in enumerate(CASES))
    gathering = "def mixed(a: int, /, b: float = 0, *rest: str, c: bool = False, **more: int): return b"
    return pinfold.compile("\n".join([PRELUDE, *functions, gathering]))


@pytest.fixture(scope="module")
def box(program):
    with program.start(limits=pinfold.Limits(fuel=5_000_000)) as box:
        yield box


def taking(box, annotation):
    return box.function(f"f{list(CASES).index(annotation)}")


def complaint(function, *args, **keywords):
    with pytest.raises(TypeError) as caught:
        function(*args, **keywords)
    return str(caught.value)


@pytest.mark.parametrize("gc_stress", [False, True])
@pytest.mark.parametrize("annotation", CASES)
def test_an_annotation_admits_its_values_and_names_the_path_to_others(program, annotation, gc_stress):
    good, bad = CASES[annotation]
    with program.start(gc_stress=gc_stress) as box:
        function = taking(box, annotation)
        assert [complaint(function, value) for value, _ in bad] == [message for _, message in bad]
        assert all(map(function, good))


def test_each_kind_of_parameter_is_checked(box):
    mixed = box.function("mixed")
    assert type(mixed(1, 2, "x", c=True, d=4)) is int
    assert complaint(mixed, "") == "a: expected int, got str"
    assert complaint(mixed, 1, b="") == "b: expected float, got str"
    assert complaint(mixed, 1, 2, "", 3) == "rest[1]: expected str, got int"
    assert complaint(mixed, 1, c=1) == "c: expected bool, got int"
    assert complaint(mixed, 1, a="") == "more['a']: expected int, got str"


def test_cyclic_data_is_checked_once_round(box):
    tree = {"value": 1, "children": []}
    tree["children"] += tree, tree
    assert taking(box, "Tree")(tree)
    tree["children"].append({"value": "", "children": []})
    assert complaint(taking(box, "Tree"), tree).endswith("['children'][2]['value']: expected int, got str")


def test_a_cycle_that_fits_no_alternative_is_rejected(box):
    first = {"next": None, "colour": "red"}
    first["next"] = second = {"next": first, "colour": "black"}
    assert taking(box, "Red | Black")(first)
    second["colour"] = "green"
    assert complaint(taking(box, "Red | Black"), first) == "x: expected Red | Black, got dict"


def test_shared_data_and_overlapping_alternatives_take_little_fuel(box):
    shared, chain = [1], None
    for _ in range(100):
        shared, chain = [shared, shared], {"next": chain, "colour": "black"}
    assert taking(box, "Json")(shared) and taking(box, "Red | Black")(chain)
    assert taking(box, "Json")([[0] * 10_000] * 10_000)


def test_data_too_deep_to_check_is_rejected(box):
    deep = []
    for _ in range(5000):
        deep = [deep]
    assert complaint(taking(box, "Json"), deep) == "x: is nested too deeply to check"


def test_annotations_that_multiply_stay_small():
    aliases = "\n".join(f"A{n + 1} = tuple[A{n}, A{n}]" for n in range(200))
    source = (
        f"A0 = int\n{aliases}\nLoop = 'Loop'\ndef f(x: A200, y: Loop = 0, z: '{'list[' * 90}int{']' * 90}' = 0): pass"
    )
    with pinfold.compile(source).start() as box:
        assert complaint(box.function("f"), (1, 2)) == "x[0]: expected tuple[A198, A198], got int"
        assert complaint(box.function("f"), z=[[1]]).startswith("z[0][0]: expected list[list[")


def test_a_type_statement_is_an_alias():
    with pinfold.compile("type Ids = list[int]\ndef f(ids: Ids): pass").start() as box:
        assert complaint(box.function("f"), [""]) == "ids[0]: expected int, got str"


VALUE_TYPES = """
import datetime, enum
from decimal import Decimal
class Tier(enum.Enum):
    GOLD = 1
def gold(): return Tier.GOLD
def take(price: Decimal | None = None, day: datetime.date = None, turn: complex = 0, tier: Tier = None): return "taken"
"""


def test_value_types_and_enums_are_checked():
    box = pinfold.compile(VALUE_TYPES).start()
    take, now = box.function("take"), datetime.datetime(2020, 1, 2)
    assert take(decimal.Decimal(1), now, 1j, box.function("gold")()) == take(None, now.date(), 2.5) == "taken"
    for name, value in [("price", 0.5), ("price", now), ("day", "2020-01-02"), ("turn", "1j"), ("tier", 1)]:
        with pytest.raises(TypeError, match=f"{name}: expected .*, got {type(value).__name__}"):
            take(**{name: value})
