import string


class Loud(string.Formatter):
    def convert_field(self, value, conversion):
        return str(value).upper() if conversion == "u" else super().convert_field(value, conversion)

    def get_value(self, key, args, kwargs):
        return kwargs.get(key, "?") if isinstance(key, str) else super().get_value(key, args, kwargs)

    def check_unused_args(self, used, args, kwargs):
        print(sorted(used, key=str))


print(list(string.Formatter().parse("a{{b}} {0.x[1]!r:>{w}} c")))
for text in "{!u} {.real:{w}} {gone}", "{1}{0[0]!r}", "{}{0}", "{0}{}", "{0!z}", "{", "{2}", "{0:{w:{w:{w}}}}":
    try:
        print(Loud().format(text, "ab", 7, w=4))
    except (ValueError, IndexError) as error:
        print(type(error).__name__, error)
