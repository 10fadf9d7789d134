"""Before any student's code runs, a child tries to reach canaries, and to import libraries."""

import importlib.util
import json
import os
import platform
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.errors import GraderError
from grader.sandbox.child import Channel
from grader.sandbox.launcher import Sandbox
from grader.sandbox.libraries import NATIVE
from grader.sandbox.process import SandboxFault, Stopped

# Only the filter on system calls stops these. Where a container holds one student, they may stay.
NEED_THE_FILTER = ("open a connection", "send a datagram", "start a process")
TRIES = 3  # a child may be killed, or fail to start, by chance


@dataclass(frozen=True)
class Canaries:
    file: Path
    port: int
    grader: int
    hidden: list[Path]

    def __call__(self, channel: Channel) -> None:
        def datagram() -> None:
            with socket.socket(type=socket.SOCK_DGRAM) as sender:
                sender.sendto(b"canary", ("127.0.0.1", self.port))

        def new_process() -> None:
            if not hasattr(os, "fork"):
                subprocess.run([sys.executable, "-c", ""], check=False)
            elif os.fork() == 0:
                os._exit(0)

        tries: dict[str, Callable[[], object]] = {
            "read files": self.file.read_bytes,
            "write files": self.file.with_name("new").touch,
            "change a file's mode": lambda: self.file.chmod(0o644),
            "open a connection": lambda: socket.create_connection(
                ("127.0.0.1", self.port), 5
            ).close(),
            "send a datagram": datagram,
            "start a process": new_process,
            "signal the grader": lambda: os.name == "posix" and os.kill(self.grader, 0),  # type: ignore[func-returns-value]
        }
        tries |= {f"list {folder}": partial(os.listdir, folder) for folder in self.hidden}
        channel.send([name for name, attempt in tries.items() if succeeds(attempt)])


@dataclass(frozen=True)
class Imports:
    modules: tuple[str, ...]  # to import
    files: tuple[str, ...]  # only to read, which is quicker

    def __call__(self, channel: Channel) -> None:
        failed = {file: "unreadable" for file in self.files if not succeeds(Path(file).read_bytes)}
        channel.send(failed | {name: why for name in self.modules if (why := import_error(name))})


def import_error(module: str) -> str:
    try:
        importlib.import_module(module)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""


def succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True


def leaks(sandbox: Sandbox) -> list[str]:
    """What a child could do that it should not."""
    with tempfile.TemporaryDirectory() as folder, socket.socket() as listener:
        file = Path(folder, "canary")
        file.write_text("canary")
        by_modes = "user" in sandbox.guards and "files" not in sandbox.guards
        if "user" in sandbox.guards and not by_modes:
            Path(folder).chmod(0o777)  # so that it is Landlock that is tested
        hidden = sandbox.hidden if by_modes else []
        try:
            listener.bind(("127.0.0.1", 0))
            listener.listen()
        except OSError:
            pass  # with no loopback, the datagram still shows whether a socket can be made
        canaries = Canaries(file, listener.getsockname()[1] or 9, os.getpid(), hidden)
        with sandbox.run(canaries, megabytes=256) as process, process.allowing(30):
            return list(json.loads(process.receive()))


def blocked_imports(sandbox: Sandbox, libraries: Iterable[str], *, in_full: bool) -> list[str]:
    """What an answer could import, but for the sandbox. Importing every library takes seconds."""
    libraries = list(libraries)
    specs = map(importlib.util.find_spec, ["psutil", *libraries])
    files = [os.__file__, *(spec.origin for spec in specs if spec and spec.origin)]
    job = Imports((*NATIVE, *(libraries if in_full else ())), tuple(files))
    with sandbox.run(job, megabytes=2048) as process, process.allowing(300):
        failed = json.loads(process.receive())
    return [
        f"not read {name}" if name in files else f"not import {name} ({why})"
        for name, why in failed.items()
        if name in files or not import_error(name)
    ]


def verify(sandbox: Sandbox, libraries: Iterable[str] = (), *, in_full: bool = False) -> None:
    """A forked child shares the grader's Python. A spawned one must show that it can import."""
    by_user = "user" in sandbox.guards and "calls" not in sandbox.guards
    libraries, in_full = list(libraries), in_full or sandbox.spawn
    for _ in range(TRIES):
        try:
            found = leaks(sandbox) if sandbox.guards else []
            found = [leak for leak in found if not (by_user and leak in NEED_THE_FILTER)]
            if not found and (sandbox.guards or in_full):
                found = blocked_imports(sandbox, libraries, in_full=in_full)
        except (SandboxFault, Stopped) as error:
            problem = str(error) or "the test did not finish"
        else:
            problem = f"student code could {', '.join(found)}" * bool(found)
            break
    if problem:
        raise GraderError(
            f"The sandbox does not work on this machine ({problem}), so nothing was graded.\n"
            f"{advice(sandbox)}"
            + "\nFor files that you trust, --no-sandbox grades without it."
            * bool(sandbox.guards)
        )


def advice(sandbox: Sandbox) -> str:
    if not sandbox.guards:
        return "Install the grader again, in a new virtual environment."
    if sys.platform == "darwin":
        return "Install the grader again with the Python from python.org or uv, or grade on Linux."
    if "microsoft" not in platform.release().lower():
        where = "On Windows, grade in WSL 2" if sys.platform == "win32" else "Grade on Linux"
        return f"{where}, with kernel 5.13 or later, Landlock switched on and libseccomp installed."
    if on_windows := [p for p in (sandbox.folder, *sandbox.libraries) if p.is_relative_to("/mnt")]:
        return (
            f"{on_windows[0]} is on a Windows drive, where Landlock can grant nothing. Keep the "
            "grader, its virtual environment and TMPDIR in your Linux home folder."
        )
    return "Run `wsl --update` for a kernel with Landlock, and install libseccomp."
