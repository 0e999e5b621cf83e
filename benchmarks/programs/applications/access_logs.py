"""Text records: parsing log lines with a regular expression, grouping them, and a round trip through JSON."""

import json
import re
from collections import defaultdict

LINE = re.compile(r'(\d+\.\d+\.\d+\.\d+) \[(\d\d):(\d\d)\] "(GET|POST) ([^ ?"]+)(?:\?([^"]*))?" (\d{3}) (\d+)')
QUERY = "?page=%d&sort=name"
PATHS = ["/", "/cart", "/api/items", "/api/users", "/login", "/static/app.js", "/search"]


def lines(count, seed):
    for _ in range(count):
        seed = (seed * 1664525 + 1013904223) % 2**32
        query = QUERY % (seed % 9) if seed % 3 == 0 else ""
        request = "{} {}{}".format("POST" if seed % 5 == 0 else "GET", PATHS[seed % 7], query)
        status = 500 if seed % 47 == 0 else 404 if seed % 19 == 0 else 200
        yield f'10.0.{seed >> 30}.{seed >> 20 & 63} [{seed % 24:02}:{seed % 59:02}] "{request}" {status} {seed % 4999}'


def parse(line):
    address, hour, minute, method, path, query, status, size = LINE.match(line).groups()
    options = dict(pair.split("=") for pair in query.split("&")) if query else {}
    return {
        "address": address,
        "minute": int(hour) * 60 + int(minute),
        "method": method.lower(),
        "path": path,
        "options": options,
        "status": int(status),
        "size": int(size),
    }


def summarise(records):
    by_path = defaultdict(list)
    for record in records:
        by_path[record["path"]].append(record)
    summary = {}
    for path, group in sorted(by_path.items()):
        sizes = sorted(record["size"] for record in group)
        summary[path] = {
            "median": sizes[len(sizes) // 2],
            "errors": round(sum(record["status"] >= 400 for record in group) / len(group), 3),
            "visitors": len({record["address"] for record in group}),
            "paged": sum(1 for record in group if int(record["options"].get("page", 0)) > 2),
        }
    return summary


def main():
    length = 0
    for day in range(50):
        text = json.dumps([parse(line) for line in lines(5000, day)])
        summary = summarise(json.loads(text))
        length += len(text)
    print(length, json.dumps(summary["/cart"], sort_keys=True))


main()
