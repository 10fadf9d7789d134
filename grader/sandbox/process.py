"""The grader's end of one child: messages in and out, under a watch that enforces the limits."""

import contextlib
import os
import pickle
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

import psutil

RESULT_LIMIT = 2_000_000  # bytes in one message
SCRATCH_LIMITS = (2_000, 256 << 20)  # files, and bytes
WALL_FACTOR = 60  # past this many times its limit, it is the machine that is stuck
TICK = 0.05
PROC = Path("/proc")
EXIT_SECONDS = 30  # for a child that has closed its pipe to end
# What code brings on itself: SIGILL, SIGABRT, SIGFPE and SIGSEGV. Any other signal was sent to it.
CRASHES = (-4, -6, -8, -11)


class Limit(StrEnum):
    TIME = "time"
    MEMORY = "memory"
    DISK = "disk"
    SIZE = "size"
    EXIT = "exit"  # it ended, or crashed, by itself


class Stopped(Exception):
    """The child's own doing."""

    def __init__(self, limit: Limit) -> None:
        self.limit = limit


class SandboxFault(Exception):
    """Not the child's doing, so it must not cost a mark."""


@dataclass
class Step:
    """One allowance of time, counted from the watch's first look."""

    seconds: float
    deadline: float = 0  # by the clock; 0 until that look
    used: float = 0


class Process:
    """`status` gives the child's exit status as `Popen.poll` does."""

    def __init__(
        self,
        pid: int,
        to_child: BinaryIO,
        from_child: BinaryIO,
        scratch: Path,
        status: Callable[[], int | None],
    ) -> None:
        self.child = self.started = psutil.Process(pid)
        self.to_child, self.from_child, self.scratch = to_child, from_child, scratch
        self.status = status
        self.room, self.memory_limit = 0, float("inf")  # what an answer may take, and in all
        self.killed_for: Exception | None = None
        self.step: Step | None = None
        self.closed = threading.Event()
        threading.Thread(target=self.watch, daemon=True).start()

    def send(self, message: object) -> None:
        try:
            pickle.dump(message, self.to_child)
            self.to_child.flush()
        except OSError:
            raise self.ended() from None

    def receive(self) -> bytes:
        line = self.from_child.readline(RESULT_LIMIT)
        if len(line) == RESULT_LIMIT:
            raise Stopped(Limit.SIZE)
        if not line.endswith(b"\n"):
            raise self.ended()
        return line

    def ended(self) -> Exception:
        """Why the child's pipe has closed."""
        deadline = time.monotonic() + EXIT_SECONDS
        while not self.killed_for and (status := self.status()) is None:
            if time.monotonic() > deadline:
                return SandboxFault("a process stopped answering")
            time.sleep(0.002)
        if self.killed_for:
            return self.killed_for
        assert status is not None
        # Windows has no signals: there a process that was killed has a status of its killer's.
        if status == 0 or status in CRASHES or (status > 0 and os.name == "posix"):
            return Stopped(Limit.EXIT)
        return SandboxFault(f"a process was killed ({status}), perhaps for a lack of memory")

    def stopped(self, limit: Limit) -> Exception:
        """Running out of memory is the child's doing only if it had all that it was promised."""
        with contextlib.suppress(psutil.Error):
            if limit == Limit.MEMORY:
                free = psutil.virtual_memory().available + self.child.memory_info().rss
                if free < self.room or self.is_capped():
                    return SandboxFault("it has less memory to give than the lab allows")
        return Stopped(limit)

    def is_capped(self) -> bool:
        """Whether the grader itself was started under a lower limit, as by `ulimit -v`."""
        if not hasattr(psutil, "RLIMIT_AS"):
            return False
        _, hard = psutil.Process().rlimit(psutil.RLIMIT_AS)
        return hard != psutil.RLIM_INFINITY and self.child.rlimit(psutil.RLIMIT_AS)[1] == hard

    def require_disk_space(self) -> None:
        if shutil.disk_usage(self.scratch).free < 1 << 20 and any(self.scratch.iterdir()):
            raise SandboxFault(f"the disk that holds {self.scratch.parents[1]} is full")

    @contextlib.contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Kill the child if it uses more than this inside the block.

        Time spent computing or asleep counts. Time spent waiting for a processor does not, so a
        busy machine changes no mark.
        """
        self.step = Step(seconds)
        try:
            yield
        finally:
            self.step = None

    def watch(self) -> None:
        last = last_idle = 0.0
        with contextlib.suppress(psutil.Error, OSError):
            while not self.closed.wait(TICK):  # most children end before the first look
                if (step := self.step) is None:
                    continue
                before, last = last, self.cpu()
                idle_before, last_idle = last_idle, psutil.cpu_times().idle
                if not step.deadline:
                    step.deadline = time.monotonic() + WALL_FACTOR * step.seconds
                    continue
                step.used += last - before or TICK * self.is_asleep(last_idle - idle_before)
                over = {
                    Limit.TIME: step.used > step.seconds,
                    Limit.MEMORY: self.child.memory_info().rss > self.memory_limit,
                    Limit.DISK: self.scratch_is_full(),
                }
                if any(over.values()):
                    self.killed_for = Stopped(max(over, key=over.__getitem__))
                elif time.monotonic() > step.deadline:
                    self.killed_for = SandboxFault("it was too busy to finish a step")
                if self.killed_for:
                    self.child.kill()
                    return

    def is_asleep(self, idle_seconds: float) -> bool:
        """For a child that has used no time since the last look: whether none of it wanted any."""
        if not (threads := PROC / str(self.child.pid) / "task").exists():
            return idle_seconds > TICK / 2  # other systems do not say; but a processor stood idle
        try:
            states = [(t / "stat").read_bytes().rpartition(b") ")[2][:1] for t in threads.iterdir()]
        except OSError:  # a thread has just ended
            return False
        return set(states) == {b"S"}

    def cpu(self) -> float:
        times = self.child.cpu_times()
        return times.user + times.system

    def scratch_is_full(self) -> bool:
        files = size = 0
        try:
            for path in self.scratch.rglob("*"):
                files, size = files + 1, size + path.lstat().st_size
                if files > SCRATCH_LIMITS[0] or size > SCRATCH_LIMITS[1]:
                    return True
        except FileNotFoundError:
            return False
        except (OSError, RecursionError):
            return True
        return False

    def close(self) -> None:
        self.closed.set()
        with contextlib.suppress(psutil.Error):
            self.child.kill()
        with contextlib.suppress(psutil.Error):
            if self.started is not self.child:
                self.started.kill()
        for pipe in (self.to_child, self.from_child):
            with contextlib.suppress(OSError):
                pipe.close()
