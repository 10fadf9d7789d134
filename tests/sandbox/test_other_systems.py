"""What macOS, Windows and WSL need. On Linux their ways are emulated."""

import os
import sys
from pathlib import Path

import pytest

from grader.errors import GraderError
from grader.labs.content import Content
from grader.runtime.scopes import module_of
from grader.sandbox import launcher, libraries, process, selftest
from grader.sandbox.launcher import Sandbox
from tests.sandbox.test_guards import outcome

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it is emulated on Linux")


def test_a_spawned_child_can_import_every_library():
    sandbox = Sandbox(launcher.GUARDS if sys.platform == "darwin" else (), spawn=True)
    modules = list(map(module_of, Content().colab_libraries()))
    assert selftest.blocked_imports(sandbox, modules, in_full=True) == []


@on_linux
@pytest.mark.parametrize("in_full", [False, True])
def test_the_self_test_finds_a_library_that_the_sandbox_hides(in_full):
    inner = libraries.package_folders()[0] / "tqdm"
    sandbox = Sandbox(hidden=[inner / "std.py", inner / "__pycache__"] if in_full else [inner])
    with pytest.raises(GraderError, match=r"could not (import|read) \S*tqdm"):
        selftest.verify(sandbox, ["tqdm"], in_full=in_full)


def test_a_child_has_the_folders_that_windows_libraries_look_for():
    names = ("USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP")
    source = f"assert all(os.path.samefile(os.environ[name], '.') for name in {names})"
    assert outcome(Sandbox((), spawn=True), source) == "done"


def test_limits_hold_where_python_is_a_redirector(monkeypatch):
    redirect = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"
    monkeypatch.setattr(launcher, "CHILD", [sys.executable, "-c", redirect, *launcher.CHILD])
    sandbox = Sandbox((), spawn=True)
    assert outcome(sandbox, "while True: pass", seconds=0.3) == "time"
    hoard = "import time; hoard = b'x' * (600 << 20); time.sleep(60)"
    assert outcome(sandbox, hoard, megabytes=16) == "memory"


@pytest.mark.parametrize(("idle", "result"), [(0.05, "time"), (0, "done")])
def test_where_threads_cannot_be_seen_sleep_counts_only_beside_an_idle_processor(
    monkeypatch, idle, result
):
    looks = iter(range(10**6))
    monkeypatch.setattr(process, "PROC", Path(os.devnull))
    monkeypatch.setattr("psutil.Process.status", lambda _: "running")
    monkeypatch.setattr("psutil.cpu_times", lambda: type("Times", (), {"idle": idle * next(looks)}))
    assert outcome(Sandbox((), spawn=True), "import time; time.sleep(3)", seconds=0.5) == result


@on_linux
def test_the_macos_profile_lets_python_find_the_package_and_what_it_is_linked_to(monkeypatch):
    homebrew = Path("/opt/homebrew/Cellar")
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(Path, "exists", lambda path: path == homebrew)
    profile = libraries.macos_profile(Path("/s"), libraries.library_folders(), [], Path("/src"))
    assert f'file-map-executable process-exec (subpath "{homebrew}")' in profile
    assert '(literal "/src")' in profile and '(subpath "/src")' not in profile


@on_linux
def test_in_wsl_the_advice_is_to_leave_the_windows_drive(monkeypatch):
    monkeypatch.setattr("platform.release", lambda: "6.6.87.2-microsoft-standard-WSL2")
    sandbox = Sandbox()
    assert "WSL 2" not in selftest.advice(sandbox)
    sandbox.libraries.append(Path("/mnt/c/course/.venv"))
    assert "/mnt/c/course/.venv is on a Windows drive" in selftest.advice(sandbox)
