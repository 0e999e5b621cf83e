"""Records, enums, numbers and dates, subclasses and opaque objects, between a script and the host."""

import collections
import dataclasses
import datetime as dt
import enum
import gc
import pickle
import sys
import weakref
from decimal import Decimal
from functools import cache
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pinfold

pytestmark = pytest.mark.usefixtures("isolation")

# This imports none of the modules whose values it is given.
BARE = """
kept = None
def echo(value): return value
def show(value): return repr(value)
def kind(value): return type(value).__name__
def add(left, right): return left + right
def compare(left, right): return left == right, left is right
def is_less(left, right): return left < right
def count_distinct(values): return len(set(values))
def total(order): return sum(line.qty * line.price for line in order.lines)
def unpack(point):
    x, y = point
    return x, y, point[0], point.y, len(point), point._replace(x=0)
def rename(record):
    record.name = "new"
    return record
def keep(value):
    global kept
    kept = value
def recall(): return kept
def churn():
    for _ in range(200): [0] * 10000
def format_it(value): return f"{value:>9}"
"""
OWN = """
import collections, dataclasses, enum, typing
@dataclasses.dataclass
class Quote:
    price: float
    notes: list
    def doubled(self): return 2 * self.price
@dataclasses.dataclass(frozen=True, order=True)
class Key:
    number: int
class Pair(typing.NamedTuple):
    left: int
    right: str
class Colour(enum.Enum):
    RED = "r"
    MIXED = (1, 2)
class Level(enum.IntEnum):
    HIGH = 3
class Access(enum.Flag):
    READ = 1
    WRITE = 2
class Action(enum.Enum):
    MEASURE = [len]
class Plain: pass
@dataclasses.dataclass
class Sly:
    parts: tuple
    def __hash__(self): return 0
    def __eq__(self, other): return self is other
def quote(): return Quote(1.5, ["a"])
def samples(): return [quote(), Key(1), Pair(1, "b"), Colour.RED, Colour.MIXED, Level.HIGH, Access.READ | Access.WRITE]
def match_samples(values): return [ours == theirs and theirs == ours for ours, theirs in zip(samples(), values)]
def is_red(colour): return colour is Colour.RED
def look_up(key): return {Key(1): "found"}[key]
def use_both(other):
    other.price = "text"
    return other.price, quote().doubled()
def changed(record): return dataclasses.replace(record, qty=5), dataclasses.asdict(record)
def remade(record, *fields): return type(record)(*fields)
def containers(): return collections.Counter("aab"), collections.defaultdict(list, a=[1]), collections.OrderedDict(b=1)
def unfit(which):
    values = [unfit, Plain(), Plain, iter([]), (n for n in ()), Action.MEASURE]
    return {"quotes": [0, Quote(0.0, Pair(0, values[which]))]}
def tower():
    parts = ()
    for _ in range(60): parts = (parts, parts)
    return {Sly(parts)}
@dataclasses.dataclass(unsafe_hash=True)
class Colliding:
    parts: list = dataclasses.field(hash=False)
    def __eq__(self, other): return self is other
def list_towers():
    towers = [[], []]
    for _ in range(60): towers = [[tower, tower] for tower in towers]
    return {Colliding(tower) for tower in towers}, towers
def twins(): return {Sly(()), Sly(())}
def forged():
    @dataclasses.dataclass
    class Forged:
        x: int
    Forged.__record__ = (("__reduce_ex__", *Forged.__record__[0][1:]),)
    return Forged(1)
"""


@dataclasses.dataclass(frozen=True, order=True)
class Line:
    qty: int
    price: float


@dataclasses.dataclass
class Order:
    name: str
    lines: list
    secret: str = dataclasses.field(default="", repr=False, compare=False)


@dataclasses.dataclass(eq=False, slots=True)
class Node:
    links: object = None


class Point(NamedTuple):
    x: int
    y: object


class Resource:
    password = "secret"


@cache
def program(source, inference="on"):
    return pinfold.compile(source, inference=inference)


@pytest.fixture(
    scope="module", params=[("on", False), ("off", False), ("checked", True)], ids=["on", "off", "stressed"]
)
def mode(request, isolation):
    return request.param


@pytest.fixture(scope="module")
def bare(mode):
    with program(BARE, mode[0]).start(gc_stress=mode[1]) as box:
        yield box.function


@pytest.fixture(scope="module")
def own(mode):
    with program(OWN, mode[0]).start(gc_stress=mode[1], limits=pinfold.Limits(60, fuel=100_000)) as box:
        yield box.function


OFFSETS = st.timedeltas(dt.timedelta(hours=-23), dt.timedelta(hours=23))
ZONES = st.builds(dt.timezone, OFFSETS) | st.builds(dt.timezone, OFFSETS, st.just("here")) | st.just(dt.UTC)
VALUE_TYPES = st.one_of(
    st.complex_numbers(),
    st.decimals(),
    st.dates(),
    st.times(timezones=st.none() | ZONES),
    st.datetimes(timezones=st.none() | ZONES),
    st.timedeltas(),
    ZONES,
)


@given(value=VALUE_TYPES)
def test_numbers_and_dates_keep_their_types(bare, value):
    first, second = bare("echo")([value, value])
    assert (type(first), repr(first), bare("show")(value)) == (type(value), repr(value), repr(value))
    assert first is second


def test_numbers_and_dates_work_without_an_import(bare):
    assert bare("add")(Decimal("0.10"), Decimal("0.20")).as_tuple() == Decimal("0.30").as_tuple()
    assert bare("add")(dt.date(2024, 2, 28), dt.timedelta(2)) == dt.date(2024, 3, 1)
    table = {Decimal("1.5"): 1j, dt.date(2020, 1, 1): {dt.time(1)}}
    assert bare("echo")(table) == table


def test_a_zone_with_rules_is_refused(bare):
    class Seasonal(dt.tzinfo):
        pass

    with pytest.raises(TypeError, match="only a fixed offset"):
        bare("echo")([dt.datetime(2020, 1, 1, tzinfo=Seasonal())])


def test_starting_a_module_takes_none_of_the_calls_fuel():
    with program(BARE).start(limits=pinfold.Limits(fuel=500)) as box:
        used = []
        for _ in range(2):
            box.function("keep")([Decimal(1), Point(1, 2), Line(1, 2.0)])
            used.append(box.usage.fuel)
        assert used[0] == used[1]


def test_a_module_that_a_limit_stopped_is_started_again():
    source = "held = []\ndef echo(value): return value\ndef fill():\n    while True: held.append([0] * 20)\n"
    with pinfold.compile(source + "def empty(): held.clear()").start(limits=pinfold.Limits(memory="1MiB")) as box:
        with pytest.raises(pinfold.LimitExceeded):
            box.function("fill")()
        with pytest.raises(pinfold.LimitExceeded):
            box.function("echo")(dt.date.min)
        box.function("empty")()
        assert box.function("echo")(dt.date.min) == dt.date.min


def test_a_hosts_dataclass_arrives_as_a_record(bare):
    order = Order("old", [Line(2, 1.5), Line(1, 4.0)], "hidden")
    assert bare("total")(order) == 7.0
    assert bare("show")(order) == repr(order)
    assert bare("compare")(order, dataclasses.replace(order, secret="")) == (True, False)
    assert bare("compare")(Line(1, 2), Point(1, 2)) == (False, False)
    assert bare("is_less")(Line(1, 2), Line(1, 3))
    assert bare("count_distinct")([Line(1, 2), Line(1, 2), Node(), Node()]) == 3
    with pytest.raises(pinfold.ScriptError, match="unhashable type: 'Order'"):
        bare("count_distinct")([order])
    with pytest.raises(pinfold.ScriptError, match="FrozenInstanceError"):
        bare("rename")(Line(1, 2))


def test_a_record_goes_back_as_the_hosts_class(bare, own):
    order = Order("old", [Line(2, 1.5)], "hidden")
    copy = bare("rename")(order)
    assert (copy, copy.secret, order.name) == (Order("new", [Line(2, 1.5)]), "hidden", "old")
    assert bare("echo")({Line(1, 2.0): {Line(3, 4.0)}}) == {Line(1, 2.0): {Line(3, 4.0)}}
    assert own("changed")(Line(1, 2.0)) == (Line(5, 2.0), {"qty": 1, "price": 2.0})
    assert own("remade")(Line(1, 2.0), 3, 4.0) == Line(3, 4.0)
    with pytest.raises(pinfold.ScriptError, match="missing 1 required positional argument: 'price'"):
        own("remade")(Line(1, 2.0), 3)


def test_a_hosts_named_tuple_is_a_tuple_with_names(bare):
    result = bare("unpack")(Point(1, [2]))
    assert result == (1, [2], 1, [2], 2, (0, [2])) and type(result[-1]) is Point
    assert bare("show")(Point(1, "a")) == "Point(x=1, y='a')"
    assert bare("compare")(Point(1, 2), (1, 2)) == (True, False)
    assert hash(bare("echo")(Point(1, 2))) == hash((1, 2)) and Point(1, 2) in bare("echo")({Point(1, 2)})


def test_records_keep_their_sharing_and_cycles(bare):
    node = Node()
    knot = (node, Point(1, node))
    node.links = frozenset([knot]), {knot: node}
    copy = bare("echo")(knot)
    assert copy[0] is copy[1].y is copy[0].links[1][copy] and copy in copy[0].links[0]


def test_records_nest_to_any_depth():
    chain = None
    for _ in range(20_000):
        chain = Line(Point(0, chain), 0.0)
    copy, depth = program(BARE).start().function("echo")(chain), 0
    while copy:
        copy, depth = copy.qty.y, depth + 1
    assert depth == 20_000


def test_a_field_that_is_unset_stays_so(bare):
    node = Node()
    del node.links
    assert not hasattr(bare("echo")(node), "links")


def test_a_class_that_cannot_be_made_blank_goes_back_as_a_likeness(bare):
    @dataclasses.dataclass
    class Failure(Exception):
        code: int

    copy = bare("echo")(Failure(3))
    assert (type(copy).__name__, dataclasses.asdict(copy), isinstance(copy, Failure)) == ("Failure", {"code": 3}, False)


@pytest.mark.inline
def test_host_code_that_runs_during_a_copy_may_fail_or_change_the_value(bare):
    class Meddling(Line):
        def __getattribute__(self, name):
            rows.clear()
            return object.__getattribute__(self, name) if is_polite else 1 / 0

    is_polite, rows = True, []
    rows += [Meddling(1, 2.0), ["x" * 50], ["y" * 50]]
    assert len(bare("echo")(rows)) == 1
    rows += [[Meddling(1, 2.0)]]
    is_polite = False
    with pytest.raises(ZeroDivisionError):
        bare("echo")(rows)


@pytest.mark.inline
def test_endless_classes_do_not_fill_the_heap():
    with program(BARE).start(limits=pinfold.Limits(memory="4MiB")) as box:
        box.function("keep")(Line(1, 2.0))
        for number in range(1200):
            row = type("Row", (Point,), {})(number, 0)
            assert type(box.function("echo")(row)) is type(row)
        assert box.function("recall")() == Line(1, 2.0)


def test_a_scripts_records_come_out_with_their_fields(own):
    quote, key, pair, red, mixed, high, access = samples = own("samples")()
    assert dataclasses.asdict(quote) == {"price": 1.5, "notes": ["a"]} and not hasattr(quote, "doubled")
    assert {key: 1}[type(key)(1)] == 1 and key < type(key)(2)
    assert pair == (1, "b") and pair.right == "b"
    assert (red.name, red.value, mixed.value, high + 1, access.value) == ("RED", "r", (1, 2), 4, 3)
    assert (
        repr(samples[:4])
        == "[Quote(price=1.5, notes=['a']), Key(number=1), Pair(left=1, right='b'), <Colour.RED: 'r'>]"
    )
    assert samples == own("samples")() == pickle.loads(pickle.dumps(samples)) and red != mixed


def test_a_scripts_records_can_be_passed_back(own, bare):
    samples = own("samples")()
    assert own("match_samples")(samples) == [True] * len(samples)
    assert own("is_red")(samples[3]) and own("look_up")(samples[1]) == "found"
    assert own("use_both")(samples[0]) == ("text", 3.0)
    assert bare("echo")(samples[:3]) == samples[:3] and type(bare("echo")(samples[5])) is int
    with pytest.raises((TypeError, pinfold.ScriptError), match=r"no enum member Colour\.RED"):
        bare("echo")(samples[3])


@pytest.mark.parametrize(
    "which, name",
    list(enumerate(["function", "Plain", "type", "list_iterator", "generator", "Action"])),
)
def test_what_cannot_leave_is_named_with_its_path(own, which, name):
    with pytest.raises(pinfold.ScriptError) as caught:
        own("unfit")(which)
    assert caught.value.type_name == "TypeError"
    assert caught.value.message == f"a '{name}' object cannot be passed to the host (at ['quotes'][1].notes.right)"


@pytest.mark.parametrize("name", ["tower", "list_towers"])
def test_a_script_cannot_make_the_host_hash_or_compare_without_end(own, name):
    with pytest.raises(pinfold.LimitExceeded, match="fuel"):
        own(name)()


def test_keys_are_never_merged(own):
    with pytest.raises(pinfold.ScriptError, match="keys whose copies are equal"):
        own("twins")()


def test_a_forged_field_name_is_refused(own):
    with pytest.raises(pinfold.ScriptError, match="a 'Forged' object cannot be passed"):
        own("forged")()


def test_subclasses_cross_as_the_plain_type(bare, own):
    class Name(str):
        def __str__(self):
            return "other"

    ordered = collections.OrderedDict(a=1, b=2)
    ordered.move_to_end("a")
    given = [ordered, collections.defaultdict(list, k=[]), enum.IntEnum("E", "A").A, Name("n"), {Name("k"): 1}]
    given += [type("Sub", (type(plain),), {})(plain) for plain in (1.5, b"b", (1,), [1], {1}, frozenset([1]))]
    shown = "[{'b': 2, 'a': 1}, {'k': []}, 1, 'n', {'k': 1}, 1.5, b'b', (1,), [1], {1}, frozenset({1})]"
    assert bare("show")(given) == repr(bare("echo")(given)) == shown
    assert bare("compare")(ordered, ordered) == (True, True)
    assert repr(own("containers")()) == "({'a': 2, 'b': 1}, {'a': [1]}, {'b': 1})"


def test_numpy_scalars_arrive_as_plain_values(bare):
    np = pytest.importorskip("numpy")
    scalars = [np.int8(-1), np.uint64(2**64 - 1), np.float32(0.5), np.float64(2), np.longdouble(3), np.True_]
    scalars += [np.str_("s"), np.complex64(1j), np.datetime64("2020-01-02")]
    plain = [-1, 2**64 - 1, 0.5, 2.0, 3.0, True, "s", 1j, dt.date(2020, 1, 2)]
    assert repr(bare("echo")(scalars)) == repr(plain)
    precise = np.datetime64(1, "ns")
    assert bare("echo")(precise) is precise


@pytest.mark.inline
def test_numpy_is_never_imported(python):
    source = "import sys, pinfold\npinfold.run('x', inputs={'x': object()})\nprint('numpy' in sys.modules)"
    assert python(source) == "False\n"


def test_an_opaque_object_keeps_its_identity_and_shows_nothing(bare):
    resource = Resource()
    for value in resource, len, Resource, enum.Enum("E", "A").A, range(3):
        assert bare("echo")({value: [value]})[value][0] is value
    bare("keep")(resource)
    assert bare("recall")() is resource
    assert bare("compare")(resource, resource) == (True, True)
    assert bare("compare")(resource, Resource()) == (False, False)
    assert bare("count_distinct")([resource, Resource(), resource]) == 2
    assert (bare("show")(resource), bare("kind")(resource)) == ("<opaque Resource>", "opaque")
    for name, error in ("total", "AttributeError"), ("rename", "AttributeError"), ("format_it", "TypeError"):
        with pytest.raises(pinfold.ScriptError, match=error):
            bare(name)(resource)


def test_an_opaque_object_is_released_when_the_script_drops_it():
    with program(BARE).start() as box:
        held, passed = Resource(), Resource()
        alive = weakref.WeakSet([held, passed])
        box.function("keep")([held])
        box.function("echo")(passed)
        del held, passed
        box.function("churn")()
        assert len(alive) == 1
    assert len(alive) == 0


def test_opaque_objects_do_not_pile_up_in_one_call():
    alive, counts = weakref.WeakSet(), []

    def make():
        alive.add(made := Resource())
        counts.append(len(alive))
        return made

    pinfold.run("for _ in range(20000): make()", host={"make": make})
    assert max(counts) < 2000 and not alive


def test_a_destructor_cannot_disturb_the_instance():
    refusals = []

    class Meddler:
        def __del__(self):
            for action in box.close, box.reset, box.function("recall"):
                try:
                    action()
                except RuntimeError:
                    refusals.append(action)

    with program(BARE).start(gc_stress=True) as box:
        box.function("keep")(Meddler())
        box.function("keep")(None)
        assert box.function("echo")([[1], [2]]) == [[1], [2]]
        assert len(refusals) == 3


def test_reset_brings_back_its_own_opaque_objects_and_releases_the_rest():
    first, second = Resource(), Resource()
    before = sys.getrefcount(first), sys.getrefcount(second)
    pending = [first, Line(1, 2.0)]
    source = BARE + "kept = [take(), take()]"
    with pinfold.compile(source, host={"take": pending.pop}).start(gc_stress=True) as box:
        for _ in range(3):
            box.function("keep")(second)
            assert box.function("echo")([Decimal(1), {"key": Point(1, 2)}]) == [1, {"key": (1, 2)}]
            box.reset()
            assert sys.getrefcount(second) == before[1]
            assert box.function("recall")() == [Line(1, 2.0), first]
    assert (sys.getrefcount(first), sys.getrefcount(second)) == before


@pytest.mark.inline
def test_no_reference_leaks_wherever_a_records_copy_stops():
    marker = Resource()
    value = [Order("n", [marker, Decimal(1)]), {Line(marker, 0.0): Point(marker, Node(marker))}]
    starting_fuel = program(BARE).start().usage.fuel
    before, stops = sys.getrefcount(marker), 0
    for extra in range(200):
        with program(BARE).start(limits=pinfold.Limits(fuel=starting_fuel + extra)) as box:
            try:
                box.function("echo")([*[0] * starting_fuel, value])
                break
            except pinfold.LimitExceeded:
                stops += 1
    gc.collect()
    assert 20 < stops < 200 and sys.getrefcount(marker) == before


def test_a_field_may_have_the_name_of_a_method_in_the_library():
    row = collections.namedtuple("Row", "total end pattern")(1, 2, 3)
    assert pinfold.run("row.total + row.end + row.pattern", inputs={"row": row}).value == 6


FROZEN = """
def echo(value): return value
def extend(table): return table | {"more": type(table).__name__}
class Sly(frozendict):
    def __hash__(self): return 0
def deep_key():
    value = ()
    for _ in range(100_000): value = (value,)
    return {Sly(value=value)}
def cycle():
    items = []
    items.append(frozendict(items=items))
    return items
"""


def test_frozen_dicts_cross_both_ways():
    box = pinfold.compile(FROZEN).start()
    key = frozendict(inner=(frozendict(), 1))
    value = {key: frozendict({key: [1.5]})}
    assert repr(box.function("echo")(value)) == repr(value)
    assert repr(box.function("extend")(key)) == repr(key | {"more": "frozendict"})
    for name, complaint in ("deep_key", "nested so deeply"), ("cycle", "RecursionError"):
        with pytest.raises(pinfold.ScriptError, match=complaint):
            box.function(name)()


@pytest.mark.parametrize(
    ("view", "shown"),
    [
        ("enum.Enum('Colour', 'RED').__members__", "{'RED': <Colour.RED: 1>}"),
        ("re.compile('(?P<word>x)').groupindex", "{'word': 1}"),
        ("fields(Box)[0].metadata", "{'unit': 'cm'}"),
        ("fields(Box)[1].metadata", "{'unit': 'kg'}"),
    ],
)
def test_a_read_only_view_leaves_as_a_frozen_dict(view, shown):
    script = f"""
import enum, re
from dataclasses import dataclass, field, fields
@dataclass
class Box:
    size: int = field(metadata=dict(unit="cm"))
    weight: int = field(metadata=frozendict(unit="kg"))
def view(): return {view}
"""
    assert repr(pinfold.compile(script).start().function("view")()) == f"frozendict({shown})"
