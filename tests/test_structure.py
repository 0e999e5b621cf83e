"""The package's imports follow the order of the pipeline."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

from pinfold import driver
from pinfold.driver import libraries

PACKAGE = Path(__file__).parent.parent / "src" / "pinfold"

# The host builds its errors with the debugger's readers, which read the host's instances. So those two are one layer.
LAYERS = "errors library values ir dialect runtime passes codegen syntax infer lower bounds driver host+debug tables"
LAYERS += " isolation __init__ cli __main__"
RANKS = {stage: rank for rank, layer in enumerate(LAYERS.split()) for stage in layer.split("+")}

# A public class, such as `Program`, has methods that reach what is built on it. It may do so only lazily.
FACADES = {
    ("errors.py", "debug"),
    ("errors.py", "host"),
    ("host/program.py", "tables"),
    ("host/sandbox.py", "isolation"),
}


def stage_of(dotted):
    """None outside the package. A name that is no stage's comes from the package's own `__init__`."""
    package, _, rest = dotted.partition(".")
    stage = rest.partition(".")[0]
    return None if package != "pinfold" else stage if stage in RANKS else "__init__"


def imports_in(path, source):
    """Each dotted name, at any depth, and whether its import is lazy."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from ((alias.name, node.is_lazy) for alias in names)
            case ast.ImportFrom(module, names, level):
                origin = resolve_name("." * level + (module or ""), ".".join(("pinfold", *path.parent.parts)))
                yield from ((f"{origin}.{alias.name}", node.is_lazy) for alias in names)
            case ast.Call(ast.Name("import_module" | "__import__") | ast.Attribute(attr="import_module"), [name, *_]):
                yield str(getattr(name, "value", "")), False


def against_the_order(path, source):
    """Each later stage that a file imports, and whether it does so lazily."""
    own = path.parts[0].removesuffix(".py")
    stages = {(stage_of(name), bool(is_lazy)) for name, is_lazy in imports_in(path, source)}
    if own == "library":  # There, `pinfold` is the sandbox's module of that name.
        stages.discard(("__init__", False))
    return {(path.as_posix(), stage, is_lazy) for stage, is_lazy in stages if stage and RANKS[stage] > RANKS[own]}


def test_a_stage_imports_only_from_those_before_it():
    found = (against_the_order(path.relative_to(PACKAGE), path.read_bytes()) for path in PACKAGE.rglob("*.py"))
    assert set().union(*found) == {(*facade, True) for facade in FACADES}


@pytest.mark.parametrize(
    "stray",
    [
        "import pinfold.host.sandbox",
        "import pinfold",
        "from pinfold import host",
        "from pinfold import compile",
        "from ..host import sandbox",
        "lazy from pinfold.host import sandbox",
        "def late():\n from pinfold.host import sandbox",
        "if TYPE_CHECKING:\n from pinfold.host import sandbox",
        "importlib.import_module('pinfold.host')",
    ],
)
def test_the_check_sees_every_form_of_import(stray):
    assert against_the_order(Path("syntax/source.py"), stray)


def test_an_instance_has_a_place_for_each_module_of_the_library():
    """The script takes one more, and a word has a bit for each."""
    assert len(driver.libraries()) < 64


def test_an_instance_has_room_for_the_script_and_every_library_module():
    count = re.search(r"^UNIT_COUNT = (\d+)", (PACKAGE / "runtime" / "layouts.py").read_text("utf-8"), re.MULTILINE)
    assert len(libraries()) < int(count[1])
