import pytest

from pinfold.ir.builder import Builder, integer, zero
from pinfold.ir.ops import Function, Reg, Signature
from pinfold.ir.printer import format_function
from pinfold.ir.verifier import InvalidIR, verify
from pinfold.values import NativeKind

INT, FLOAT, BOOL = NativeKind.INT, NativeKind.FLOAT, NativeKind.BOOL


def begin():
    n = Reg(INT, "n")
    return Builder(Function(Signature("f", (INT,), INT, raises=False), [n])), n


def test_a_sound_function_verifies_and_prints():
    builder, n = begin()
    otherwise = builder.fork(builder.primitive("slt", n, integer(0)))
    builder.effect("return", (builder.primitive("sub", integer(0), n),))
    builder.block = otherwise
    builder.effect("return", (n,))
    verify(builder.function, errors_routed=True)
    assert format_function(builder.function).splitlines() == [
        "def f(n: int) -> int:",
        "b1:",
        "    r2: bool = slt n, 0",
        "    branch r2 -> b3, b4",
        "b3:",
        "    r5: int = sub 0, n",
        "    return r5",
        "b4:",
        "    return n",
    ]


def use_on_the_wrong_path(builder, n):
    otherwise = builder.fork(builder.primitive("slt", n, integer(0)))
    negated = builder.primitive("sub", integer(0), n)
    builder.jump(otherwise)
    builder.block = otherwise
    builder.effect("return", (negated,))


FAULTS = {
    "wrong kinds": lambda builder, n: builder.primitive("add", n, zero(FLOAT)),
    "one terminator": lambda builder, n: builder.primitive("add", n, n),
    "wrong result": lambda builder, n: builder.effect("return", (zero(FLOAT),)),
    "only a mutable register": lambda builder, n: builder.assign(n, integer(1)),
    "does not match its signature": lambda builder, n: builder.compute("call", INT, (), builder.function.signature),
    "error edge exactly when": lambda builder, n: builder.compute("call", INT, (), Signature("g", (), INT)),
    "needs an address": lambda builder, n: builder.compute("load", INT, (n, integer(0))),
    "not in the function": lambda builder, n: builder.jump(begin()[0].block),
    "never to fail": lambda builder, n: builder.effect("propagate"),
    "unknown operation": lambda builder, n: builder.effect("levitate"),
    "may not be defined": use_on_the_wrong_path,
}


@pytest.mark.parametrize("message", FAULTS)
def test_the_verifier_names_each_fault(message):
    builder, n = begin()
    FAULTS[message](builder, n)
    with pytest.raises(InvalidIR, match=message):
        verify(builder.function, errors_routed=True)
