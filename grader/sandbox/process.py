"""The grader's end of one child: messages in and out, under a watch that enforces the limits."""

import contextlib
import os
import pickle
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import psutil

RESULT_LIMIT = 2_000_000  # bytes in one message
SCRATCH_LIMITS = (2_000, 256 << 20)  # files, and bytes
WALL_FACTOR = 60  # past this many times its limit, it is the machine that is stuck
TICK = 0.05


class Stopped(Exception):
    """The child's own doing. `cause` is time, memory, disk, size or exit."""

    def __init__(self, cause: str) -> None:
        self.cause = cause


class SandboxFault(Exception):
    """Not the child's doing, so it must not cost a mark."""


@dataclass
class Step:
    """One allowance of time, counted from the watch's first look."""

    seconds: float
    deadline: float = 0  # by the clock; 0 until that look
    used: float = 0


class Process:
    def __init__(self, pid: int, to_child: BinaryIO, from_child: BinaryIO, scratch: Path) -> None:
        self.child = psutil.Process(pid)
        self.to_child, self.from_child, self.scratch = to_child, from_child, scratch
        self.memory_limit = float("inf")
        self.cause = "exit"
        self.step: Step | None = None
        self.closed = threading.Event()
        threading.Thread(target=self.watch, daemon=True).start()

    def send(self, message: object) -> None:
        try:
            pickle.dump(message, self.to_child)
            self.to_child.flush()
        except OSError:
            raise self.stopped() from None

    def receive(self) -> bytes:
        line = self.from_child.readline(RESULT_LIMIT)
        if len(line) == RESULT_LIMIT:
            raise Stopped("size")
        if not line.endswith(b"\n"):
            raise self.stopped()
        return line

    def stopped(self) -> Exception:
        if self.cause == "wall":
            return SandboxFault("the machine was too busy to finish a step")
        return Stopped(self.cause)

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
        last = 0.0
        with contextlib.suppress(psutil.Error):
            while not self.closed.wait(TICK):  # most children end before the first look
                if (step := self.step) is None:
                    continue
                before, last = last, self.cpu()
                if not step.deadline:
                    step.deadline = time.monotonic() + WALL_FACTOR * step.seconds
                    continue
                # Windows calls every process running, and there a still clock has to do.
                sleeping = os.name == "nt" or self.child.status() not in ("running", "disk-sleep")
                step.used += max(last - before, TICK * sleeping)
                over = {
                    "time": step.used > step.seconds,
                    "memory": self.child.memory_info().rss > self.memory_limit,
                    "disk": self.scratch_is_full(),
                    "wall": time.monotonic() > step.deadline,
                }
                if any(over.values()):
                    self.cause = max(over, key=over.__getitem__)
                    self.child.kill()
                    return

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
        for pipe in (self.to_child, self.from_child):
            with contextlib.suppress(OSError):
                pipe.close()
