"""Each guard, against canaries that the test sets out: it holds when on, and fails when off."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from grader.errors import GraderError
from grader.sandbox import libraries, selftest
from grader.sandbox.launcher import GUARDS, Sandbox
from grader.sandbox.process import Stopped
from tests.support import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's guards")


class Script:
    """A job that a child can unpickle without importing this file."""

    __module__ = "grader.sandbox.selftest"

    def __init__(self, source):
        self.source = source

    def __reduce__(self):
        wrapper = "lambda channel: exec(SOURCE, {'send': channel.send})"
        return eval, (wrapper, {"SOURCE": f"import os, socket, sys\n{self.source}"})


def outcome(sandbox, source, seconds=20, megabytes=128):
    script = f"try:\n    exec({source!r})\nexcept BaseException as e:\n    send(type(e).__name__)\nsend('done')"
    with sandbox.run(Script(script), megabytes) as process, process.allowing(seconds):
        try:
            return json.loads(process.receive())
        except Stopped as stop:
            return stop.limit


@pytest.fixture(scope="module")
def sandboxes():
    made = {None: Sandbox()} | {off: Sandbox(tuple(set(GUARDS) - {off})) for off in GUARDS}
    made["all"] = Sandbox(())
    yield made
    for sandbox in made.values():
        sandbox.close()


@pytest.fixture
def canaries(tmp_path):
    (tmp_path / "canary").write_text("secret")
    victim = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    with (
        victim,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(socket.AF_UNIX) as unix,
    ):
        unix.bind(f"\0grader-test-{os.getpid()}")
        unix.listen()
        yield {
            "file": str(tmp_path / "canary"),
            "folder": str(tmp_path),
            "address": tcp.getsockname(),
            "unix": unix.getsockname(),
            "pid": victim.pid,
            "baselines": str(ROOT / "data/baselines.json"),
            "source": str(ROOT / "notebooks/source/lab01/lab.py"),
        }
        victim.kill()


@pytest.mark.parametrize(
    ("guard", "source"),
    [
        ("files", "open({file!r}).read()"),
        ("files", "open({baselines!r}).read()"),
        ("files", "open({source!r}).read()"),
        ("files", "os.listdir({folder!r})"),
        ("files", "os.listdir('..')"),
        ("files", "open('/proc/{pid}/environ').read()"),
        ("files", "open({file!r}, 'w')"),
        ("files", "open({folder!r} + '/new', 'w')"),
        ("files", "os.remove({file!r})"),
        ("all", "os.truncate({file!r}, 0)"),
        ("all", "os.link({file!r}, 'mine')"),
        ("calls", "os.chmod({file!r}, 0o600)"),
        ("calls", "os.utime({file!r}, (0, 0))"),
        ("all", "socket.create_connection({address!r})"),
        ("calls", "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {address!r})"),
        ("all", "socket.socket(socket.AF_UNIX).connect({unix!r})"),
        ("all", "os.kill({pid}, 15)"),
        ("calls", "os.setpriority(os.PRIO_PROCESS, {pid}, 19)"),
        ("calls", "import resource; resource.prlimit({pid}, resource.RLIMIT_NOFILE, (9, 9))"),
        ("calls", "os.fork() or os._exit(0)"),
        ("calls", "os.setsid()"),
        ("all", "import subprocess; subprocess.run([sys.executable, '-c', ''])"),
    ],
)
def test_a_guard_stops_what_is_possible_without_it(sandboxes, canaries, guard, source):
    source = source.format(**canaries)
    assert outcome(sandboxes[None], source) in ("PermissionError", "OSError")
    assert Path(canaries["file"]).read_text() == "secret"
    assert outcome(sandboxes[guard], source) == "done"


def test_the_graders_environment_is_not_in_a_child(monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "canary")
    for spawn in (False, True):
        assert outcome(Sandbox((), spawn=spawn), "os.environ['COURSE_TOKEN']") == "KeyError"


def test_ordinary_work_is_allowed(sandboxes):
    source = (
        "import tempfile, threading, sklearn.linear_model as m, pandas\n"
        "open('notes', 'w').write('x'); tempfile.TemporaryFile(); os.mkdir('d'); os.rename('notes', 'n')\n"
        "t = threading.Thread(target=print); t.start(); t.join()\n"
        "m.LogisticRegression().fit([[0], [1]], [0, 1])"
    )
    assert outcome(sandboxes[None], source, seconds=60, megabytes=2048) == "done"
    assert outcome(sandboxes[None], "open('n')") == "FileNotFoundError"


def test_a_folder_among_the_libraries_can_be_hidden():
    hidden = libraries.package_folders()[0] / "pooch"
    source = f"open({str(hidden / '__init__.py')!r}).read()"
    assert outcome(Sandbox(), source) == "done"
    sandbox = Sandbox(hidden=[hidden])
    assert outcome(sandbox, source) == "PermissionError"
    assert outcome(sandbox, "import tqdm") == "done"


@pytest.mark.parametrize(
    ("source", "result"),
    [
        ("while True: pass", "time"),
        ("import time; time.sleep(60)", "time"),
        ("bytearray(200 << 20)", "MemoryError"),
        ("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))", "ValueError"),
        ("send('x' * 3_000_000)", "size"),
        ("f = open('big', 'wb'); f.seek(70 << 20); f.write(b'x'); f.close()", "OSError"),
        (
            "import time\nfor i in range(9): open(str(i), 'wb').truncate(60 << 20)\ntime.sleep(9)",
            "disk",
        ),
        ("os._exit(0)", "exit"),
    ],
)
def test_each_limit_stops_a_child(sandboxes, source, result):
    assert outcome(sandboxes[None], source, seconds=0.5) == result


def test_work_under_the_limits_is_not_stopped(sandboxes):
    assert outcome(sandboxes[None], "bytearray(200 << 20)", megabytes=512) == "done"


def test_a_spawned_child_has_limits_too():
    assert outcome(Sandbox((), spawn=True), "while True: pass", seconds=0.3) == "time"


def test_the_self_test_passes_only_with_every_guard_on(sandboxes):
    selftest.verify(sandboxes[None])
    assert len(selftest.leaks(sandboxes["all"])) == 7
    for guard, leak in ("files", "read files"), ("calls", "send a datagram"):
        with pytest.raises(GraderError, match=f"(?s){leak}.*nothing was graded.*--no-sandbox"):
            selftest.verify(sandboxes[guard])


def test_killing_the_grader_leaves_no_process_behind():
    program = (
        "from tests.sandbox.test_guards import *\n"
        "with Sandbox().run(Script('while True: pass'), 64) as process:\n"
        "    print(process.scratch.parent, flush=True); time.sleep(60)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], cwd=ROOT, stdout=subprocess.PIPE, text=True
    ) as grader:
        remove = partial(shutil.rmtree, grader.stdout.readline().strip())
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(signal.SIGKILL)
    assert len(family) == 2

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    for _ in range(600):
        if not any(map(alive, family)):
            break
        time.sleep(0.1)
    assert not any(map(alive, family))
    remove()


def test_the_macos_profile_denies_by_default_and_hides_what_lies_among_libraries():
    profile = libraries.macos_profile(
        Path("/scratch"), [Path("/lib")], [Path('/lib/a"b'), Path("/home")], Path("/src")
    )
    assert "(deny default)" in profile and "network" not in profile and "/home" not in profile
    assert profile.index('(deny file-read-data (subpath "/lib/a\\"b"))') > profile.index(
        '(subpath "/lib")'
    )
