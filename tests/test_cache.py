import os
import resource

import pytest

import pinfold
from pinfold import driver
from pinfold.codegen import cache

SOURCE = "sum(n * n for n in range(10))"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty cache. The runtime is already loaded, so only scripts go to it."""
    pinfold.run(SOURCE)
    monkeypatch.setenv("PINFOLD_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def entries(folder):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.iterdir()}


def test_a_script_is_compiled_once_for_each_text_and_mode(folder):
    pinfold.run(SOURCE, inference="on")
    first = entries(folder)
    assert first and folder.stat().st_mode & 0o077 == 0
    assert pinfold.run(SOURCE, name="other.py", inference="on").value == 285
    assert entries(folder) == first
    assert pinfold.run(SOURCE.replace("10", "11"), inference="on").value == 385
    pinfold.run(SOURCE, inference="off")
    assert len(list(folder.glob("script-*"))) == 3


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:99] + bytes([data[99] ^ 1]) + data[100:]]
)
def test_a_damaged_entry_is_made_again(folder, damage):
    pinfold.run(SOURCE)
    damaged = {path: damage(path.read_bytes()) for path in folder.iterdir()}
    for path, data in damaged.items():
        path.write_bytes(data)
    assert pinfold.run(SOURCE).value == 285
    assert all(path.read_bytes() != data for path, data in damaged.items())


@pytest.mark.parametrize("obstruct", [lambda folder: folder.mkdir(mode=0o500), lambda folder: folder.write_text("")])
def test_a_cache_that_cannot_be_written_is_only_slower(folder, obstruct):
    obstruct(folder)
    assert pinfold.run(SOURCE).value == 285


def test_old_scripts_make_room_for_new_ones_and_nothing_else_does(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 50_000)
    runtime = f"runtime-{cache.digest('')}"
    cache.write(runtime, "kept")
    (folder / "script-notes.txt").write_text("kept")
    keys = [f"script-{cache.digest(str(number))}" for number in range(1000)]
    for key in keys:
        cache.write(key, "the same" * 120)
    assert cache.read(keys[0]) is None and cache.read(keys[-1]) == "the same" * 120
    assert cache.read(runtime) == (folder / "script-notes.txt").read_text()
    assert len(list(folder.iterdir())) < 500


@pytest.mark.parametrize("expose", [lambda entry: entry.chmod(0o666), lambda entry: entry.parent.chmod(0o777)])
def test_an_entry_that_others_could_have_written_is_not_loaded(folder, expose):
    cache.write("script-1", "native code")
    assert cache.read("script-1") == "native code"
    expose(folder / "script-1")
    assert cache.read("script-1") is None


def test_another_users_entry_is_not_loaded(folder, monkeypatch):
    cache.write("script-1", "native code")
    if os.geteuid() == 0:
        os.chown(folder / "script-1", 1, 1)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: 0)
    assert cache.read("script-1") is None


def test_a_full_disk_leaves_the_old_entry_and_no_draft(folder):
    cache.write("script-1", "old")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        cache.write("script-1", "new" * 1000)
        value = pinfold.run(SOURCE).value
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (value, cache.read("script-1"), len(entries(folder))) == (285, "old", 1)


def test_an_entry_is_not_used_once_the_compiler_or_the_boundary_has_changed(folder, monkeypatch):
    pinfold.run(SOURCE)
    pinfold.run(SOURCE, inputs={"x": 1})
    monkeypatch.setattr(driver, "_compiler_digest", lambda: "another")
    pinfold.run(SOURCE)
    assert len(entries(folder)) == 3
