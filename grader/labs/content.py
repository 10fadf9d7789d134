"""Where the labs, the data manifest and the baselines are."""

import hashlib
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.errors import GraderError, UsageError
from grader.runtime.fetching import DataSet, cache_folder
from grader.writing import write_whole

PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED = PACKAGE / "content" if (PACKAGE / "content").is_dir() else PACKAGE.parent
SOURCES, MANIFEST, BASELINES = "notebooks/source", "data/datasets.toml", "data/baselines.json"
COLAB = "data/colab.toml"
SWAPPED = "data/swapped.json"  # in a course: the data sets that stand in for the manifest's


def keep_in_cache(data: DataSet, contents: bytes) -> None:
    """As if it had been downloaded."""
    if not (path := cache_folder() / data.file).exists() or path.read_bytes() != contents:
        write_whole(path, contents)


@dataclass(frozen=True)
class Content:
    """Folders laid out like the repository. What an earlier one holds hides a later one's."""

    roots: tuple[Path, ...] = (BUNDLED,)

    def find(self, relative: str) -> Path | None:
        return next((root / relative for root in self.roots if (root / relative).exists()), None)

    def every(self, pattern: str) -> list[Path]:
        """Matching files, the ones that win last."""
        return [path for root in reversed(self.roots) for path in sorted(root.glob(pattern))]

    def labs(self) -> list[str]:
        return sorted({path.parent.name for path in self.every(f"{SOURCES}/*/lab.py")})

    def folder(self, lab: str) -> Path:
        if lab not in self.labs() or not (source := self.find(f"{SOURCES}/{lab}/lab.py")):
            raise UsageError(f"There is no lab {lab!r}. The labs are: {', '.join(self.labs())}.")
        return source.parent

    def datasets(self) -> dict[str, DataSet]:
        found = {}
        for name, entry in (self.merged(MANIFEST) | self.merged(SWAPPED)).items():
            try:
                found[name] = DataSet(**{"sha256": "", **entry})
            except TypeError as error:
                problem = str(error).removeprefix("DataSet.__init__() ")
                raise GraderError(f"{self.find(MANIFEST)}: [{name}]: {problem}.") from None
        return found

    def dataset(self, name: str) -> DataSet:
        """One with no source to fetch is a file in these folders, which is put in the cache."""
        data = self.datasets()[name]
        path = self.find(data.file) or self.find(f"data/{data.file}")
        if path and not (data.wheel or data.url):
            contents = path.read_bytes()
            if (digest := hashlib.sha256(contents).hexdigest()) != data.sha256:
                raise GraderError(
                    f"{path} is new or has changed. "
                    f'In {MANIFEST}, under [{name}], write sha256 = "{digest}"'
                )
            keep_in_cache(data, contents)
        elif not data.sha256:
            raise GraderError(
                f"{self.find(MANIFEST)}: [{name}] needs a sha256, or its file in data/."
            )
        return data

    def swapped(self) -> set[str]:
        return set(self.merged(SWAPPED))

    def baselines(self, lab: str) -> dict[str, dict[str, Any]]:
        return dict(self.merged(BASELINES).get(lab, {}))

    def colab_libraries(self) -> dict[str, str]:
        """Those that the grader shares with Colab, with their versions."""
        return dict(self.merged(COLAB)["libraries"])

    def colab_versions(self) -> dict[str, str]:
        return self.colab_libraries() | dict(self.merged(COLAB)["kernel"])

    def settings(self) -> dict[str, Any]:
        return self.merged(f"{SOURCES}/series.toml")

    def merged(self, relative: str) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for path in self.every(relative):
            text = path.read_text(encoding="utf-8-sig")
            try:
                merged |= json.loads(text) if path.suffix == ".json" else tomllib.loads(text)
            except ValueError as error:
                raise GraderError(f"{path}: {error}") from None
        return merged
