"""`decimal`, `datetime`, `complex`, `cmath` and `statistics` against CPython's, on generated values."""

import locale
import os
import time
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from datetime import time as clock
from decimal import ROUND_UP, Decimal, localcontext
from pathlib import Path

import pytest

import pinfold
from pinfold.host import value_types

TRIALS = Path(__file__).parent / "trials"
PRELUDE = "from datetime import *\nfrom decimal import *\n"


@pytest.mark.parametrize("name", ["decimals", "dates", "complex_numbers", "statistics_of_samples"])
def test_trial(name, python, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    source = (TRIALS / f"{name}.py").read_text("utf-8")
    expected = python(source).split("\n")
    printed = pinfold.run(source, limits=pinfold.Limits(timeout=120)).stdout.split("\n")
    assert [pair for pair in zip(printed, expected, strict=True) if pair[0] != pair[1]][:5] == []


@pytest.mark.parametrize(
    "value",
    [
        *map(Decimal, ("-0.00", "1.10E+7", "-Infinity", "NaN12", "-sNaN", "9" * 5000)),
        timedelta(-3, 4, 5),
        UTC,
        timezone(timedelta(minutes=-90), "Somewhere"),
        date(2024, 2, 29),
        clock(1, 2, 3, 4, fold=1),
        datetime(1, 2, 3, 4, 5, 6, 7, timezone(timedelta(hours=2))),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_both_halves_agree_on_plain_forms(value):
    name = value_types.name_of(type(value))
    plain = value_types.to_plain(name, value)
    assert repr(value_types.from_plain(name, plain)) == repr(value)
    source = f"{PRELUDE}x = {type(value).__name__}._from_plain_(plain)\nx._value_type_, x._plain_(), repr(x)"
    assert pinfold.run(source, inputs={"plain": plain}).value == (name, plain, repr(value))


def test_a_zone_with_rules_has_no_plain_form():
    with pytest.raises(TypeError, match="fixed offset"):
        value_types.to_plain("datetime.time", clock(tzinfo=tzinfo()))


@pytest.mark.parametrize(
    "source",
    [
        "getcontext().prec = 10**9; Decimal(1) / 3",
        "getcontext().prec = 10**7; Decimal(2).sqrt()",
        "getcontext().prec = 50_000; Decimal(2).ln()",
        "getcontext().prec = 50_000; Decimal(2) ** Decimal('0.3')",
        "getcontext().prec = MAX_PREC; Decimal(7) ** 10**9",
        "Context(MAX_PREC, Emax=MAX_EMAX).add(Decimal('1e9999999999'), 1)",
        "Context(10**9, ROUND_DOWN, traps=[]).multiply(Decimal('1e999999'), 100)",
        "Context(10**9, ROUND_DOWN, traps=[]).create_decimal('1e9999999')",
        "Context(10**9, Emax=10**9, clamp=1).plus(Decimal('1e999999999'))",
        "pow(Decimal(3), Decimal('1e99999999999'), 7)",
        "int(Decimal('1e99999999999'))",
        "Decimal('1e-99999999999').as_integer_ratio()",
        "format(Decimal('1e99999999999'), 'f')",
        "format(Decimal(1), '.99999999999f')",
        "format(1j, '99999999999')",
        "Decimal('7' * 20_000_000)",
        "str(Decimal(1 << 60_000_000))",
        "date.min.strftime('%c' * 10**7)",
    ],
)
def test_huge_work_stops_at_a_limit(source):
    program = pinfold.compile(PRELUDE + source)
    started = time.process_time()
    with pytest.raises(pinfold.LimitExceeded):
        program.start(limits=pinfold.Limits(timeout=1))
    assert time.process_time() - started < 2


@pytest.mark.parametrize(
    "tampering",
    [
        "x._units = 'many'",
        "x._exponent = 1.5",
        "del x._sign",
        "getcontext().flags._mask = []",
        "object.__setattr__(getcontext(), '_rules', (1,) * 9)",
        "object.__setattr__(getcontext(), 'prec', 'high')",
    ],
)
def test_tampering_with_a_decimal_harms_only_the_script(tampering):
    with pytest.raises(pinfold.ScriptError):
        pinfold.run(f"{PRELUDE}x = Decimal('1.5')\n{tampering}\n(x * x / 7).sqrt() + None", gc_stress=True)


def test_the_hosts_decimal_context_is_neither_read_nor_changed():
    with localcontext(prec=3, rounding=ROUND_UP, capitals=0, flags=[]) as context:
        result = pinfold.run(PRELUDE + "str(Decimal(2).sqrt()), f'{Decimal(\"0.121\"):.2f}', str(Decimal('1e9'))")
        assert result.value == ("1.414213562373095048801688724", "0.12", "1E+9")
        assert not any(context.flags.values())


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed here")
def test_the_hosts_time_zone_is_not_read():
    source = PRELUDE + "x = datetime.fromtimestamp(0); str(x), x.strftime('%s'), x.timestamp(), str(x.astimezone())"
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "TZ", "XYZ-9")
        time.tzset()
        try:
            assert pinfold.run(source).value == ("1970-01-01 00:00:00", "0", 0.0, "1970-01-01 00:00:00+00:00")
            with pytest.raises(pinfold.ScriptError, match="does not match"):
                pinfold.run(PRELUDE + "datetime.strptime('XYZ', '%Z')")
        finally:
            patch.undo()
            time.tzset()


def test_names_are_not_parsed_in_another_locale(monkeypatch):
    monkeypatch.setattr(locale, "setlocale", lambda *_: "de_DE.UTF-8")
    with pytest.raises(pinfold.ScriptError, match="locale"):
        pinfold.run(PRELUDE + "datetime.strptime('Mai', '%B')")


@pytest.mark.parametrize("call", ["date.today()", "datetime.now(UTC)", "datetime.utcnow()"])
def test_the_present_needs_a_clock(call):
    with pytest.raises(pinfold.ScriptError, match="no clock"):
        pinfold.run(PRELUDE + call)
    assert abs(pinfold.run(f"{PRELUDE}{call}.toordinal()", clock=True).value - datetime.now(UTC).toordinal()) <= 1


def test_a_part_of_a_module_cannot_be_imported():
    with pytest.raises(pinfold.CompileError, match="'_builtins_groups' is not available"):
        pinfold.compile("import _builtins_groups")
