"""What a sandboxed Python may read: its libraries, less whatever is hidden among them."""

import json
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /nix/store /System/Library
    /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup
""".split()

# The fork server imports these when a submission does, so that each child need not.
SLOW_IMPORTS = """
    pandas matplotlib.pyplot nltk tqdm tqdm.auto tqdm.notebook ipywidgets IPython.display
    scipy.linalg scipy.special scipy.stats scipy.sparse.linalg scipy.spatial scipy.optimize
    sklearn sklearn.preprocessing sklearn.metrics sklearn.feature_extraction.text
    sklearn.linear_model sklearn.naive_bayes sklearn.decomposition
""".split()


def worth_preloading(modules: Iterable[str]) -> list[str]:
    paths = [module.split(".") for module in set(modules)]
    packages = {".".join(path[:end]) for path in paths for end in range(1, len(path) + 1)}
    return [slow for slow in SLOW_IMPORTS if slow in packages]


def package_folders() -> list[Path]:
    return [Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]


def library_folders() -> list[Path]:
    python = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "lib"), *package_folders()]
    return list(
        dict.fromkeys(path.resolve() for path in [*python, *map(Path, SYSTEM)] if path.exists())
    )


def without(folder: Path, hidden: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds a hidden one is allowed child by child."""
    if folder in hidden:
        return
    if not any(path.is_relative_to(folder) for path in hidden):
        yield folder
        return
    for child in folder.iterdir():
        if not child.is_symlink():
            yield from without(child, hidden)


def macos_profile(scratch: Path, readable: list[Path], hidden: list[Path]) -> str:
    """For sandbox-exec, where the last rule that matches wins."""

    def under(paths: Iterable[Path]) -> str:
        return " ".join(f"(subpath {json.dumps(str(path), ensure_ascii=False)})" for path in paths)

    inside = [path for path in hidden if any(path.is_relative_to(folder) for folder in readable)]
    return "\n".join(
        [
            "(version 1) (deny default) (allow sysctl-read) (allow file-read-metadata)",
            '(allow file-read* (literal "/"))',
            '(allow file-read* file-write-data (literal "/dev/null"))',
            f"(allow file-read* file-map-executable process-exec {under(readable)})",
            f"(deny file-read-data {under(inside)})" * bool(inside),
            f"(allow file-read* file-write* {under([scratch])})",
        ]
    )
