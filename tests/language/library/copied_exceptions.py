import copy
import json


class Coded(Exception):
    def __init__(self, code):
        print("making", code)
        super().__init__(code)
        self.code, self.seen = code, []


class Worded(Exception):
    def __init__(self, name, limit):
        super().__init__(f"{name} is over {limit}")


class Prefixed(ValueError):
    def __init__(self, text):
        super().__init__("bad " + text)


class Slotted(Exception):
    __slots__ = ("extra",)


def caught(action, *args):
    try:
        action(*args)
    except Exception as error:
        return error


coded, slotted = Coded([1]), Slotted()
coded.seen.append(2)
coded.add_note("noted")
coded.__cause__ = KeyError("why")
slotted.extra = 1
for duplicate in copy.copy, copy.deepcopy:
    made = duplicate(coded)
    print(made.seen, made.seen is coded.seen, made.code is made.args[0], made.__notes__, made.__cause__)
    print(type(caught(duplicate, Worded("size", 3))), hasattr(duplicate(slotted), "extra"))
    for error in (
        Prefixed("input"),
        OSError(2, "missing", "a"),
        OSError(17, "exists", "a", None, "b"),
        SyntaxError("odd", ("f.py", 1, 2, "x y")),
        ExceptionGroup("both", [KeyError(1), Prefixed("part")]),
        caught(lambda: json.loads("[1,")),
        caught(lambda: b"\xff".decode()),
        caught(lambda: {}["key"]),
        caught(lambda: 1 / 0),
    ):
        made = duplicate(error)
        print(type(made).__name__, made, made.args, made.__traceback__)
    print(duplicate(StopIteration(4)).value, duplicate(ImportError("no", name="m")).name)
    print(duplicate(ExceptionGroup("one", [Prefixed("part")])).exceptions)
