"""Turns data/colab.toml into requirements: the package's own, and those of a kernel like Colab's.

`python hatch_build.py colab` prints the kernel's, and `newest` prints them without versions.
"""

import sys
import tomllib
from pathlib import Path
from typing import Any

COLAB = tomllib.loads((Path(__file__).parent / "data/colab.toml").read_text(encoding="utf-8"))


def pinned(versions: dict[str, str]) -> list[str]:
    return [f"{name}=={version}" if version else name for name, version in versions.items()]


def get_metadata_hook() -> type:
    from hatchling.metadata.plugin.interface import MetadataHookInterface

    class ColabLibraries(MetadataHookInterface):
        def update(self, metadata: dict[str, Any]) -> None:
            metadata["dependencies"] = self.config["dependencies"] + pinned(COLAB["libraries"])

    return ColabLibraries


if __name__ == "__main__":
    everything = COLAB["libraries"] | COLAB["kernel"]
    print(*{"colab": pinned(everything), "newest": list(everything)}[sys.argv[1]])
