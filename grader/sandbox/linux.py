"""The walls on Linux: Landlock for files, seccomp for everything else, and resource limits."""

import contextlib
import errno
import os
import resource
import termios
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from grader.sandbox.user import become

FILE_SIZE_LIMIT = 64 << 20
CPU_BACKSTOP = 1800  # seconds; the grader's own watch stops a child long before
CLONE_THREAD = 0x10000

# What computing needs. Everything else fails with EPERM: sockets, new processes, signals,
# changing a file's owner, mode or times, and whatever a later kernel adds.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 close lseek dup dup2 dup3 pipe pipe2 fsync fdatasync
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents64
    readlink readlinkat getcwd chdir fchdir umask ftruncate
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise mincore membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall
    alarm setitimer getitimer pause poll ppoll select pselect6 nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid exit exit_group
""".split()


@cache
def system_call_filter() -> Any:
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in SYSTEM_CALLS:
        allow(name)
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # the C library then uses clone
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))  # only to read
    for command in (0, 1, 2, 3, 4, 1030):  # duplicate, and flags; F_SETOWN could send a signal
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    # Landlock before ABI 3 lets a file that may only be read be opened with O_TRUNC.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    return rules


def file_rules(readable: Iterable[str]) -> Any:
    """All but the scratch folder. They can be applied once in a process."""
    from py_landlock import AccessFs, Landlock

    rules, paths = Landlock(strict=False), list(map(Path, readable))
    for path in paths:
        listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | listing)
    # A folder with a hidden child is not in `readable` itself, but Python must list it to import.
    carved = {path.parent for path in paths if path.parent.name.endswith("-packages")}
    rules.add_path_rule(*carved, access=AccessFs.READ_DIR)
    return rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)


child_rules = cache(file_rules)  # made in the server, and applied by each child to its own copy


def prepare(scratch: Path, libraries: list[str], readable: list[str]) -> None:
    """In the server, what every child inherits: the walls that they share, and the others ready."""
    with contextlib.suppress(Exception):  # a child that needs the filter reports why there is none
        system_call_filter()
    child_rules(tuple(libraries))
    file_rules(readable).allow_read_write(scratch).apply()


def confine(
    scratch: Path,
    address_space: int | None,
    libraries: tuple[str, ...],
    guards: tuple[str, ...],
    user: int | None,
) -> None:
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: CPU_BACKSTOP}
    limits[resource.RLIMIT_FSIZE] = FILE_SIZE_LIMIT
    limits |= {resource.RLIMIT_AS: address_space} if address_space else {}
    for kind, limit in limits.items():
        hard = resource.getrlimit(kind)[1]
        lowest = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (lowest, lowest))
    if "files" in guards:
        child_rules(libraries).allow_read_write(scratch).apply()
    if user is not None:
        become(user)
    if "calls" in guards:
        system_call_filter().load()
