"""Every builtin, with every mix of ints whose sums and products overflow, and a few operands for them to act on."""

import contextlib

import pinfold
from pinfold.host.engine import engine

MODULES = "array bisect collections heapq itertools math random".split()
SOURCE = """
import {modules}
FUNCTIONS = {{{functions}}}
RECEIVERS = {{
    "str": ["a\\tbcdefgh", "😀\\ta"], "bytes": [b"a\\tbcdefgh"],
    "bytearray": [bytearray(b"abcdefgh")], "list": [[1] * 8],
    "tuple": [(1,) * 8], "int": [1, -(2**64)], "float": [1.5], "range": [range(9), range(-(2**63), 2**63, 2**62)],
    "array.array": [array.array("d", [1] * 8)], "collections.deque": [collections.deque("abcdefgh")],
    "slice": [slice(2**63 - 1, -(2**63), -(2**63))],
}}
INTS = [2**63 - 1, -(2**63), 2**62, 2**61 + 1, -1]
OTHERS = ["a", b"a", [1, 2], slice(None, None, 2**63 - 1), slice(2**63 - 1, -(2**63), -(2**63))]

def aim(name, most):
    global calls
    owner, _, method = name.rpartition(".")
    targets = [(FUNCTIONS[name], None)] if name in FUNCTIONS else [(each, method) for each in RECEIVERS[owner]]
    mixes = [args for count in range(1, most + 1) for args in itertools.product(INTS + OTHERS, repeat=count)]
    calls = itertools.product(targets, mixes)

def fire():
    for (target, method), args in calls:
        try:
            fresh = target * 1 if hasattr(target, "append") else target
            result = (getattr(fresh, method) if method else target)(*args)
            repr(next(result) if hasattr(result, "__next__") else result)
        except Exception:
            pass
    return True
"""
OWNERS = "str bytes bytearray list tuple int float range array.array collections.deque slice".split()


def test_no_builtin_is_upset_by_extreme_ints():
    builtins = engine().image.interface.builtins
    functions = [name for name in builtins if name.rpartition(".")[0] in ("", "builtins", *MODULES) and name != "super"]
    methods = [name for name in builtins if name.rpartition(".")[0] in OWNERS]
    rows = ", ".join(f"{name!r}: {name.removeprefix('builtins.')}" for name in functions)
    program = pinfold.compile(SOURCE.format(modules=", ".join(MODULES), functions=rows))
    with program.start(limits=pinfold.Limits(memory="8MiB", timeout=0.003)) as box:
        for name in functions + methods:
            shape, is_done = builtins[name].shape, False
            box.function("aim")(name, min(3, shape.positional + 2 * shape.has_rest - (name in methods)))
            while not is_done:
                with contextlib.suppress(pinfold.ScriptError):
                    is_done = box.function("fire")()
            assert box._context.call("count_heap_faults") == 0, name
