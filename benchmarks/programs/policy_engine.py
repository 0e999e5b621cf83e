"""Rules over heterogeneous JSON-like nested dicts: matching, flattening and scoring order events."""

from collections import Counter

POLICIES = [
    {
        "name": "big-foreign",
        "score": 30,
        "when": {
            "all": [
                {"path": "payment.amount", "gt": 600},
                {"not": {"path": "customer.address.country", "in": ["GB", "IE"]}},
            ]
        },
    },
    {"name": "no-address", "score": 15, "when": {"path": "customer.address", "is": None}},
    {
        "name": "bulk-gift",
        "score": 22.5,
        "when": {"some": "items", "match": {"all": [{"path": "sku", "prefix": "GIFT"}, {"path": "qty", "gt": 3}]}},
    },
    {
        "name": "trusted",
        "score": -20,
        "when": {"any": [{"path": "customer.verified", "is": True}, {"path": "customer.tags", "has": "staff"}]},
    },
    {"name": "retries", "score": 12, "when": {"path": "payment.attempts", "gt": 2}},
]


def make_event(number):
    bits = (number * 2654435761 + 97) % 4294967291
    customer = {"id": bits % 5000, "verified": bits % 7 == 0, "tags": ["web", "staff", "new"][: bits % 11 % 4]}
    if bits % 9:
        customer["address"] = {"country": ["GB", "IE", "US", "BR", "JP"][bits % 5], "lines": ["1 High St", None]}
    amount = bits % 1000 if bits % 2 else bits % 100000 / 100
    items = [
        {"sku": ("GIFT-" if (bits >> i) % 5 == 0 else "BOOK-") + str(i), "qty": (bits >> 2 * i) % 6}
        for i in range(bits % 13 % 4)
    ]
    attempts = [1, 2, 3, "unknown", None][bits % 17 % 5]
    return {"id": number, "customer": customer, "items": items, "payment": {"amount": amount, "attempts": attempts}}


def lookup(document, path):
    for key in path.split("."):
        if not isinstance(document, dict):
            return None
        document = document.get(key)
    return document


def matches(rule, document):
    if "all" in rule:
        return all(matches(part, document) for part in rule["all"])
    if "any" in rule:
        return any(matches(part, document) for part in rule["any"])
    if "not" in rule:
        return not matches(rule["not"], document)
    if "some" in rule:
        return any(matches(rule["match"], item) for item in lookup(document, rule["some"]) or [])
    value = lookup(document, rule["path"])
    if "gt" in rule:
        return isinstance(value, (int, float)) and value > rule["gt"]
    if "in" in rule:
        return value in rule["in"]
    if "has" in rule:
        return isinstance(value, list) and rule["has"] in value
    if "prefix" in rule:
        return isinstance(value, str) and value.startswith(rule["prefix"])
    return value is rule["is"]


def flatten(value, prefix, out):
    if isinstance(value, dict):
        for key, child in value.items():
            flatten(child, f"{prefix}.{key}" if prefix else key, out)
    elif isinstance(value, list):
        for index, child in enumerate(value):
            flatten(child, f"{prefix}[{index}]", out)
    elif value is not None:
        out[prefix] = value
    return out


def main():
    fired, verdicts = Counter(), Counter()
    audited_fields = 0
    for number in range(440_000):
        event = make_event(number)
        score = 0
        for policy in POLICIES:
            if matches(policy["when"], event):
                fired[policy["name"]] += 1
                score += policy["score"]
        verdict = "block" if score >= 45 else "review" if score >= 20 else "allow"
        verdicts[verdict] += 1
        if verdict != "allow":
            audited_fields += len(flatten(event, "", {}))
    print(sorted(fired.items()))
    print(sorted(verdicts.items()))
    print("audited fields:", audited_fields)


if __name__ == "__main__":
    main()
