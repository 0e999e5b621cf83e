class Point:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __repr__(self):
        return f"Point({self.x}, {self.y})"


class Keep(dict):
    def __missing__(self, key):
        return "{" + key + "}"


for template in (
    "{} and {}",
    "{1}{0}{1}",
    "{{}} {{{0}}}",
    "{2.x:03} {2.y[1]} {2!r:>22}",
    "{table[key]} {table[0]} {table[a:b]}",
    "{0:{fill}^{width}.2f}|{1!a}",
    "{:{width}}|{:{fill}<3}",
    "{",
    "}",
    "{0",
    "{} {0}",
    "{0} {}",
    "{3}",
    "{missing}",
    "{2.z}",
    "{0!x}",
    "{0:{width:{width}}}",
):
    try:
        table = {"key": 1, 0: 2, "a:b": 3}
        print(template.format(1.5, "€", Point(7, [8, 9]), table=table, fill="*", width=9))
    except (ValueError, LookupError, AttributeError) as error:
        print(type(error).__name__, error)

print("{known} {unknown}".format_map(Keep(known=1)), list(map("{:02x}".format, (1, 171))))
