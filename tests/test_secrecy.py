"""Ways by which a script might reach its host, or learn what it was not told."""

import re

import pytest

import pinfold
from pinfold.driver import libraries

PROBE = """
import collections, dataclasses, re, sys

def generator():
    yield

def caught():
    try:
        fail()
    except Exception as error:
        return error

class Plain:
    def method(self): pass

def samples():
    own = [Plain, Plain(), Plain().method, generator, generator(), caught(), lambda: own, super(Plain, Plain())]
    return own + [fail, secret, len, [].append, iter([]), object(), object, type, sys, sys.stdout, re.compile("a")]

def reach(names):
    found = []
    for sample in samples():
        for name in names:
            for look in getattr, lambda sample, name: ("{0." + name + "}").format(sample):
                try:
                    look(sample, name)
                    found.append(name)
                except Exception:
                    pass
    return found

def describe():
    shown = [(object.__hash__(each), repr(each), object.__repr__(each)) for each in samples()]
    return shown, list(map(id, [Plain() for _ in range(99)]))

def stain():
    return len([b"SECRET" * n for n in range(1, 3000, 7)])

def fresh_memory():
    import array
    grown = bytearray(b"a")
    grown.resize(999)
    return list(map(bytes, [999, bytearray(99), grown[1:], array.array("q", bytes(800)), (0).to_bytes(99)]))
"""
DOORS = """
__globals__ __code__ __closure__ __builtins__ __subclasses__ __loader__ __spec__ __import__
gi_frame gi_code tb_frame f_back f_globals password target function _getframe modules meta_path
""".split()


class Secret(Exception):
    password = "SECRET"


def fail():
    raise Secret


@pytest.fixture(scope="module")
def program():
    return pinfold.compile(PROBE, host={"fail": fail, "secret": Secret()})


@pytest.mark.parametrize("name", DOORS)
def test_no_attribute_leads_out(program, name):
    try:
        assert program.start().function("reach")([name]) == []
    except pinfold.ScriptError as refusal:
        assert refusal.type_name == "NotImplementedError"


@pytest.mark.parametrize("name", ["__reduce__", "__reduce_ex__"])
def test_no_value_can_be_taken_apart(name):
    """`dir` lists these, so they can be read. They are one stand-in for every class, which refuses to be called."""
    same = (
        f"{{getattr(type(each), {name!r}) for each in (1, '', [], len, secret, fail)}} == {{getattr(object, {name!r})}}"
    )
    assert pinfold.run(same, host={"fail": fail, "secret": Secret()}).value is True
    with pytest.raises(pinfold.ScriptError, match="NotImplementedError"):
        pinfold.run(f"getattr(secret, {name!r})()", host={"secret": Secret()})


def test_nothing_shows_an_address(program):
    """Both instances are alive at once, so their addresses differ. Neighbours in the heap must not look it."""
    first, second = program.start().function("describe"), program.start().function("describe")
    shown, numbers = first()
    assert shown == second()[0]
    texts = re.sub(r" at 0x7f\w{10}>", ">", repr([texts for _, *texts in shown]))  # These come from the hashes.
    assert not re.search(r"0x|\d{6}", texts)
    assert len({number >> 24 for number in numbers}) > 90


def test_new_memory_holds_nothing_of_another_instances(program):
    with program.start() as earlier:
        earlier.function("stain")()
    assert not any(map(any, program.start().function("fresh_memory")()))


@pytest.mark.parametrize(
    "source",
    [
        *(
            f"import {name}"
            for name in ["_native", "pinfold.runtime.heap", "pinfold.dialect.vocabulary", "builtins._x"]
        ),
        *(f"import {name}" for name in libraries() if name.startswith("_") and name != "_restorer"),  # It is plain.
        "from re import _native",
        "import re\nre._native",
        "import json as j\nj._native.ask_host('x')",
        "from re import *\n_native",
        "import re\ngetattr(re, '_na' + 'tive')",
        "import re\nm = [re][0]\nm._native",
        "from pinfold import compile",
        "from pinfold import context",
        "_native.ask_host('x')",
        "__builtins__",
        "__import__('os')",
    ],
)
def test_pinfolds_own_names_are_out_of_reach(source):
    with pytest.raises((pinfold.CompileError, pinfold.ScriptError)) as caught:
        pinfold.run(source)
    assert getattr(caught.value, "type_name", "NameError") in ("NameError", "AttributeError", "NotImplementedError")


def test_a_scripts_text_stays_text_inside_llvm_ir():
    texts = ['"\n@evil = global i8 0 ;', "\\00\\22", "%0 !0 {}", "\0\ud800"]
    names = ["malloc", "abort", "define", "ñ_名", "start", "heap", "llvm"]
    source = "".join(f"def {name}({name}_):\n    {texts[0]!r}\n    return {texts!r}\n" for name in names)
    source += f"class heap:\n    def allocate(self): return {texts!r}\n"
    source += f"[{', '.join(f'{name}(0)' for name in names if name != 'heap')}, heap().allocate()]"
    assert pinfold.run(source, name=texts[0]).value == [texts] * len(names)
