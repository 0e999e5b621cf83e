import os
import subprocess
import sys

import pytest
from hypothesis import settings

import pinfold

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_sessionstart():
    """Build the runtime before any worker starts or any test looks at a clock."""
    pinfold.run("pass")


@pytest.fixture(params=["on", "off"])
def inference(request):
    return request.param


@pytest.fixture(scope="module", params=["inline", "process"])
def isolation(request):
    """Makes each kind the default in turn."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(pinfold.Sandbox.__new__.__kwdefaults__, "isolation", request.param)
        yield request.param


def pytest_collection_modifyitems(items):
    """A worker runs the same code as the host does, so one way of compiling it is enough."""

    def is_wanted(item):
        params = item.callspec.params if hasattr(item, "callspec") else {}
        modes = [params.get(name) for name in ("inference", "box", "start", "program", "mode", "gc_stress")]
        is_unusual = any(
            mode in ("off", "checked", "stress", "stressed", True, ("off", False), ("checked", True)) for mode in modes
        )
        return params.get("isolation") != "process" or not (is_unusual or item.get_closest_marker("inline"))

    items[:] = filter(is_wanted, items)


@pytest.fixture
def python():
    """Run a program on the host's CPython in a process of its own, and give what it printed."""

    def run(source):
        done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(autouse=True)
def _users_settings(monkeypatch):
    monkeypatch.delenv("PINFOLD_TRACEBACK", raising=False)
    monkeypatch.setitem(os.environ, "PYTHONUTF8", "1")
