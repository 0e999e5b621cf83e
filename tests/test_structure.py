import ast
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "src" / "pinfold"

# The host builds its errors with the debugger's readers, which read the host's instances. So those two are one layer.
LAYERS = "errors library values ir dialect runtime passes codegen syntax infer lower bounds driver host+debug tables"
LAYERS += " isolation cli __init__ __main__"
RANKS = {stage: rank for rank, layer in enumerate(LAYERS.split()) for stage in layer.split("+")}


def stages_imported(path):
    """A lazy import is how a facade, such as `Program.map`, reaches what is built on it."""
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.ImportFrom) and not node.is_lazy:
            names = (f"{node.module}.{alias.name}".split(".") for alias in node.names)
            yield from (name[1] for name in names if name[0] == "pinfold" and name[1] in RANKS)


def test_a_stage_imports_only_from_those_before_it():
    imports = [(path.relative_to(PACKAGE), stage) for path in PACKAGE.rglob("*.py") for stage in stages_imported(path)]
    assert imports
    assert [(path, stage) for path, stage in imports if RANKS[stage] > RANKS[path.parts[0].removesuffix(".py")]] == []
