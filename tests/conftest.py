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
