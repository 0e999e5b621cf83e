"""Keeping libraries from importing what they do not need, in a process that is pinfold's own."""

import sys
from importlib import import_module


def _may_wait(importer: str | None, imported: str, names: tuple[str, ...] | None) -> bool:
    """llvmlite finds its library with `importlib.resources`, which has no use there for most of what it imports."""
    return (importer or "").startswith("importlib.resources.")


def load_llvm() -> None:
    """Without `tempfile` and `zipfile`."""
    mode, chosen = sys.get_lazy_imports(), sys.get_lazy_imports_filter()
    sys.set_lazy_imports_filter(_may_wait)
    sys.set_lazy_imports("all")
    try:
        import_module("llvmlite.binding")
    finally:
        sys.set_lazy_imports(mode)
        sys.set_lazy_imports_filter(chosen)


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def hide_pandas() -> None:
    """pyarrow imports it if it can, only to ask whether a list is a `Series`. That takes 90 MB and half a second."""
    sys.meta_path.insert(0, _NoPandas())
