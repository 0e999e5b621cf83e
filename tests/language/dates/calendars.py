import copy
import datetime
from datetime import date, time, timedelta

leap = date(2024, 2, 29)
print(leap, repr(leap), leap + timedelta(weeks=52), leap - date(1999, 12, 31), leap.isocalendar(), leap.timetuple())
print(f"{leap:%A %d %B %Y}", leap.ctime(), date.min, date.max, timedelta.max, time.max, datetime.datetime.min, date)
print(sorted({leap, date(2024, 1, 1), date.fromisoformat("2024-02-29")}), copy.deepcopy([leap, time(1, 2)]))
print(
    sum([timedelta(hours=1.5), timedelta(minutes=-100)], timedelta()), timedelta(1) / 7, timedelta(1) / timedelta(0, 60)
)
meeting = datetime.datetime.strptime("5 Mar 2024 09:30", "%d %b %Y %H:%M")
print(meeting, meeting.date() > leap, meeting == meeting.date(), isinstance(meeting, date), meeting.replace(hour=0))

match meeting:
    case date(year=2024, month=month):
        print(month)

attempts = [
    lambda: leap.replace(year=2023),
    lambda: date(2024, 13, 1),
    lambda: date(2024.0, 1, 1),
    lambda: date.max + timedelta(1),
    lambda: date.fromisoformat("yesterday"),
    lambda: datetime.datetime.strptime("2024", "%d/%m"),
    lambda: time(24, 1),
    lambda: timedelta(days=10**9),
    lambda: timedelta("1"),
    lambda: leap + 1,
    lambda: leap < "2024",
    lambda: meeting < leap,
    lambda: meeting - leap,
]
for attempt in attempts:
    try:
        attempt()
    except (ValueError, TypeError, OverflowError) as error:
        print(type(error).__name__, error)
try:
    leap.year = 2025
except AttributeError:
    print(leap.year)


class Payday(date):
    def following(self):
        return self + timedelta(14)


print(repr(Payday(2024, 1, 5).following().following()), repr(Payday.fromordinal(1)), Payday(2024, 2, 29) == leap)

moments = [datetime.datetime(2024, 1, 1) + timedelta(hours=n * 7919 % 500) for n in range(12)]
for values in (
    moments,
    [m.date() for m in moments],
    [m - moments[0] for m in moments],
    [*moments, datetime.datetime.min],
):
    print(sorted(values)[::4], sorted(values, reverse=True)[1], max(values), len(set(values)))
print(moments[1].replace(hour=0, microsecond=5), moments[1].replace(2000, 2, 29), moments[1].replace(minute=True))
