"""The bridge's row for the named time zones of a table's timestamps. See `library/_table_times.py`."""

from bisect import bisect_left
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache, partial
lazy from zoneinfo import ZoneInfo

_SECOND, _DAY = 1_000_000, 86_400
_MICROSECOND = timedelta(microseconds=1)

Rule = tuple[int, int, str | None]  # the offset, the daylight saving, and the name


def _rule_at(zone: ZoneInfo, second: int) -> Rule:
    local = (datetime.min.replace(tzinfo=UTC) + timedelta(seconds=second - _DAY)).astimezone(zone)
    offset, saving = (gap // _MICROSECOND if gap else 0 for gap in (local.utcoffset(), local.dst()))
    return offset, saving, local.tzname()


def _has_changed(zone: ZoneInfo, rule: Rule, second: int) -> bool:
    return _rule_at(zone, second) != rule


@lru_cache(1024)
def periods(key: str, year: int) -> tuple[tuple[int, int, int, int, str | None], ...]:
    """For each stretch of a year: its start in UTC, its offset, the offset before it, its saving and its name.

    Times are in microseconds since ordinal zero. `zoneinfo` does not list its changes, so they are searched for.
    """
    zone = ZoneInfo(key)
    first, last = max(date(year, 1, 1).toordinal() - 2, 2), min(date(year, 12, 31).toordinal() + 3, 3_652_059)
    rule = _rule_at(zone, first * _DAY)
    found = [(0, rule[0], *rule)]
    for midnight in range(first * _DAY, last * _DAY, _DAY):
        if _has_changed(zone, rule, midnight + _DAY):
            start = bisect_left(range(midnight + _DAY), True, midnight, key=partial(_has_changed, zone, rule))
            earlier, rule = rule[0], _rule_at(zone, start)
            found.append((start * _SECOND, rule[0], earlier, *rule[1:]))
    return tuple(found)
