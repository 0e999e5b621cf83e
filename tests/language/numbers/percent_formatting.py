class Reading:
    def __int__(self):
        return 7

    def __float__(self):
        return 7.25

    def __repr__(self):
        return "Reading(é)"


class Echo(dict):
    def __missing__(self, key):
        return key.upper()


print("%d %5d|%-5d|%05d %+d % d %.3d %i" % (1, 2, 3, -4, 5, 6, 7, 8.9), "%d" % 2**70, "%d%%" % True)
print("%x %#X %#o %#06x" % (255, 255, 8, -255), "%c%c%3c" % (65, "é", 8364))
print("%f %.2f %8.3e %g %G %010.1f %#.0f" % (1, 2.675, 1234.5, 1e-5, 1e20, -2.5, 3.0))
print("%s %r %a %5.2s|%-6s|" % ("a", "a", "é", "abc", None), "%s" % [1, 2], "%s" % ((1, 2),), "%*.*f" % (-8, 2, 0.5))
print("%d %.1f %s %a" % ((Reading(),) * 4))
print("%(name)s is %(age)03d" % {"name": "Ada", "age": 36}, "%(one)s %(two)5s" % Echo(), "" % ())

template = "%s-%s"
template %= (1, 2)
print(template)

for template, values in [
    ("%s %s", (1,)),
    ("%s", (1, 2)),
    ("plain", {}),
    ("plain", 1),
    ("%d", "1"),
    ("%x", 1.5),
    ("%f", None),
    ("%c", "ab"),
    ("%(a)s", (1,)),
    ("%(a)s", {}),
    ("%y", 1),
    ("100%", ()),
]:
    try:
        print(template % values)
    except (TypeError, ValueError, KeyError) as error:
        print(type(error).__name__, error)
