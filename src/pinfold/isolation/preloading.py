"""A worker can open no file, so all that it might import or link is loaded before it is forked."""

import contextlib
import encodings
import importlib
import pkgutil
import sys
from types import LazyImportType

import pinfold.host
from pinfold.driver import libraries
from pinfold.host import platform, transcoding
from pinfold.host.engine import engine

# What the standard library imports inside the functions that pinfold calls.
_HIDDEN_IMPORTS = "_strptime annotationlib copy copyreg inspect re._compiler typing unicodedata warnings".split()

# A worker compiles nothing, and has no terminal and no tables.
_UNUSED = (
    "pinfold.driver",
    "pinfold.codegen",
    "pinfold.tables",
    "pinfold.syntax",
    "pinfold.cli",
    "pinfold.host.program",
)


def load_everything() -> None:
    for module in libraries():
        engine().library(module)
    known = (each.name for each in pkgutil.iter_modules(encodings.__path__))
    codecs = [f"encodings.{name}" for name in known if transcoding.OFFERED.fullmatch(name)]
    own = [each.name for each in pkgutil.iter_modules(pinfold.host.__path__, "pinfold.host.")]
    for name in (*_HIDDEN_IMPORTS, *own, *codecs):
        importlib.import_module(name)
    _resolve_lazy_imports()
    platform.enlarge_main_stack()
    platform.stack_limit()


def _resolve_lazy_imports() -> None:
    done = {"pinfold"}
    while waiting := sys.modules.keys() - done:
        done |= waiting
        for name in waiting:
            if (name.startswith("pinfold.") and not name.startswith(_UNUSED)) or name in sys.stdlib_module_names:
                for value in list(vars(sys.modules[name]).values()):
                    if type(value) is LazyImportType:
                        with contextlib.suppress(ImportError):  # Some are of modules that a build may lack.
                            value.resolve()
