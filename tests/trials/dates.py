"""Random operations on dates, times and durations."""

import operator
from datetime import UTC, date, datetime, time, timedelta, timezone
from random import choice, randint, random, seed

OPERATORS = [operator.add, operator.sub, operator.sub, operator.mul, operator.truediv, operator.floordiv]
OPERATORS += [operator.mod, divmod, operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
METHODS = """isoformat weekday isoweekday isocalendar toordinal timetuple utctimetuple ctime timestamp date time timetz
    utcoffset dst tzname astimezone total_seconds __neg__ __abs__""".split()
FIELDS = "year month day hour minute second microsecond tzinfo fold days seconds microseconds".split()
PATTERNS = ["%Y-%m-%d %H:%M:%S.%f%z", "%a %A %b %B %p %I", "%c|%x|%X|%r", "%j %U %W %G-%V-%u %y", "%-d %e %^b %Z %%a"]
PATTERNS += ["%j %u %w"]


def zone():
    offset = timedelta(minutes=choice([0, 60, -330, randint(-1439, 1439)]), seconds=choice([0, 0, 0, 1, 0.5]))
    return choice([None, None, UTC, timezone(offset), timezone(offset, "Here")])


def day():
    return date.fromordinal(choice([randint(738_000, 738_003), randint(3, 3_652_057), randint(730_000, 731_000)]))


def clock():
    parts = choice([12, randint(0, 23)]), choice([0, 59]), choice([0, 7]), choice([0, 0, randint(0, 999_999)])
    return time(*parts, zone(), fold=int(random() < 0.1))


def moment():
    return datetime.combine(day(), clock())


def amount():
    return choice([0, 1, -1, 2, randint(-99, 99), randint(-(10**7), 10**7), 0.5, (random() - 0.5) * 1000])


def duration():
    return timedelta(
        **{choice("days seconds microseconds milliseconds minutes hours weeks".split()): amount() for _ in "ab"}
    )


def garbled(value):
    text = value.isoformat(choice("T x"), choice(["auto", "minutes", "milliseconds"])).replace("+00:00", "Z")
    place = randint(0, 2 * len(text))
    return choice([text, text[:10], text[:place] + choice("09:Z-") + text[place + 1 :]])


def cases(a, b):
    yield choice(OPERATORS), a, b
    yield choice(OPERATORS), b, a
    yield (lambda a, b: a != b or hash(a) == hash(b)), a, b
    yield choice([str, bool]), a
    yield (lambda a, name: getattr(a, name)()), a, choice(METHODS)
    yield getattr, a, choice(FIELDS)
    yield format, a, choice(PATTERNS)
    yield (lambda a, changes: a.replace(**changes)), a, {choice(FIELDS): randint(-1, 32)}
    yield (lambda a: type(a).fromisoformat(a.isoformat())), a
    yield choice([date, datetime, datetime]).fromisoformat, garbled(moment())
    yield datetime.astimezone, moment(), zone()
    yield datetime.isoformat, moment(), " ", choice(["hours", "minutes", "seconds", "milliseconds", "days"])
    yield (lambda a, pattern: datetime.strptime(a.strftime(pattern), pattern)), moment(), choice(PATTERNS[:2])
    yield datetime.fromtimestamp, amount() * choice([1, 1000, 10**6]), zone()
    yield date, choice([0, 1900, 2000, 2023, 2024, 10_000]), randint(0, 13), randint(27, 32)
    yield date.fromisocalendar, randint(2000, 2030), choice([0, 1, 52, 53]), randint(1, 8)


seed(2)
for _ in range(900):
    kind = choice([day, clock, moment, moment, duration])
    for function, *arguments in cases(kind(), choice([kind, kind, duration, duration, amount, day, zone])()):
        try:
            outcome = repr(function(*arguments))
        except (ArithmeticError, TypeError, ValueError, AttributeError) as error:
            outcome = type(error).__name__
        print(arguments, outcome)
