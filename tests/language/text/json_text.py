import json

DOCUMENT = r' {"a": [1, -0, 2.5e3, 12345678901234567890123], "b": {"c": null, "d": [true, false, {}, []]}, '
DOCUMENT += r'"text": "q\"\\\/\n\u00e9\ud83d\ude00€", "odd": [NaN, -Infinity]} '
value = json.loads(DOCUMENT)
print(value)
print(json.dumps(value))
print(json.dumps(value, indent=2, sort_keys=True, ensure_ascii=False))
print(json.dumps({2: (1, 2), None: "\x7f\0", 1.5: 0, (): 0}, separators=(",", ":"), skipkeys=True))
print(json.loads('[{"a": 1.5, "a": 2}]', object_pairs_hook=tuple, parse_float=str), json.loads(b'"\xc3\xa9"'))
print(json.loads('{"a": {"b": 1}}', object_hook=len), json.loads("[1]".encode("utf-16-le")))


class Point:
    x = 1


class Encoder(json.JSONEncoder):
    def default(self, o):
        return {"x": o.x} if isinstance(o, Point) else super().default(o)


print(json.dumps([Point()], cls=Encoder), json.dumps(Point(), default=lambda point: point.x))

for text in ["", "[1 2]", '{"a" 1}', "{a: 1}", '"open', '"\\x"', '"\\u12"', '"\n"', "[1,]", "01", "[\n tru]", "-"]:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        print(error, error.pos)

cycle = []
cycle.append(cycle)
for bad in [cycle, Point(), {(): 1}, [float("nan")]]:
    try:
        json.dumps(bad, allow_nan=False)
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)

records = [
    {f"key {n % 150}": n, "a" * (n % 50): {"": -n, 'q"': "é" * (n % 9)}, "b": "x" * n + "\n"} for n in range(200)
]
print(json.loads(json.dumps(records)) == records, json.loads(json.dumps(records, ensure_ascii=False)) == records)
print(json.loads('{"a": 1, "b": {"a": 2, "a": 3}, "a": 4}' + " " * 2000, object_pairs_hook=tuple))
print(json.dumps([10**power + step for power in range(10) for step in (-1, 0)]), str(99_999_999), str(10_203_040))
