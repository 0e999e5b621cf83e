from datetime import UTC, datetime, time, timedelta, timezone, tzinfo

HOUR = timedelta(hours=1)
india = timezone(5.5 * HOUR, "IST")
launch = datetime.fromisoformat("2024-06-30T22:15:00Z")
local = launch.astimezone(india)
print(repr(launch), repr(local), local, local == launch, len({local, launch}), launch.timestamp())
print(local.strftime("%H:%M %Z %z"), local.timetz(), timezone(-HOUR), timezone(0 * HOUR) is timezone.utc)  # noqa: UP017
print(datetime.fromtimestamp(1e9 + 0.25, UTC), time(12, tzinfo=india) < time(7, tzinfo=UTC))
for attempt in (lambda: launch - datetime(2024, 1, 1), lambda: launch < datetime(2024, 1, 1)):
    try:
        attempt()
    except TypeError as error:
        print(error)


class Seasonal(tzinfo):
    def dst(self, dt):
        return HOUR if 4 <= dt.month <= 10 else timedelta()

    def utcoffset(self, dt):
        return HOUR + self.dst(dt)

    def tzname(self, dt):
        return "summer" if self.dst(dt) else "winter"


summer = launch.astimezone(Seasonal())
winter = summer + timedelta(days=180)
print(summer, winter, f"{winter:%H %Z %z}", winter - summer, winter - launch, summer == launch)
print(summer.timetuple().tm_isdst, summer.utctimetuple().tm_hour, hash(summer) == hash(launch))
