"""Everything that marking needs from a lab, worked out once and kept between runs."""

import contextlib
import hashlib
import os
import pickle
import secrets
import sys
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import metadata
from pathlib import Path

from grader.answers.release import Release
from grader.labs.content import COLAB, PACKAGE, Content
from grader.marking.cache import read_sealed, write_sealed
from grader.marking.preloading import Preload
from grader.runtime.fetching import DataSet, cache_folder
from grader.runtime.judging import Check
from grader.runtime.probes import Probe
from grader.runtime.values import Plain

# What the sandbox gets of a probe, and its pickled arguments: empty where they cannot be pickled.
Call = tuple[Probe, bytes]


def without_answer(probe: Probe) -> Probe:
    return replace(probe, story="", expected=None, parts=[])


@dataclass(frozen=True)
class HiddenSplit:
    """Of a challenge. Only `inputs` goes to the sandbox."""

    inputs: bytes
    labels: Plain
    metric: str  # its source


@dataclass(frozen=True)
class Task:
    visible: Check  # as in the notebook
    secret: Check  # the same probes, then those of the secret seed
    calls: tuple[Call, ...]  # one for each of those, and for each on the real data
    vias: str  # the source of their `via` functions
    reference: str  # the source that stands in for this answer, when others call it
    hidden_split: HiddenSplit | None = None


@dataclass(frozen=True)
class Exam:
    key: str  # changes whenever a mark could
    lab: str
    title: str
    stem: str
    points: Mapping[str, float]  # the lab's own
    tasks: Mapping[str, Task]
    release: Release
    datasets: Mapping[str, DataSet]
    libraries: tuple[str, ...]  # those that are to be at Colab's versions
    strays: Mapping[str, str]  # by module: what to say of any that is not
    megabytes: int
    preload: Preload

    @property
    def large(self) -> dict[str, DataSet]:
        return {name: data for name, data in self.datasets.items() if data.large}

    def skipping(self, names: Collection[str]) -> "Exam":
        """They have no marks. Their tasks stay, for the references that later answers are given."""
        if not (skipped := frozenset(names)):
            return self
        questions = {n: text for n, text in self.release.questions.items() if n not in skipped}
        return replace(
            self,
            key=digest((self.key, sorted(skipped)), []),
            points={name: points for name, points in self.points.items() if name not in skipped},
            release=replace(self.release, skipped=skipped, questions=questions),
        )


def digest(facts: object, files: list[Path]) -> str:
    contents = [(path.parts[-2:], hashlib.sha256(path.read_bytes()).digest()) for path in files]
    return hashlib.sha256(repr((facts, contents)).encode()).hexdigest()


def installed(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "missing"


@cache
def code_version(libraries: tuple[str, ...]) -> str:
    """Of all that runs a check, to the letter: a version number would miss an edited checkout."""
    stages = ("runtime", "labs", "build", "answers", "sandbox", "marking")
    files = [path for stage in ("", *stages) for path in sorted((PACKAGE / stage).glob("*.py"))]
    return digest((sys.version_info[:2], list(map(installed, libraries))), files)


def exam_key(content: Content, lab: str, seed: str) -> str:
    files = content.sources() + content.every(COLAB)
    extras = list(map(installed, content.neural_libraries()))
    return digest((lab, seed, code_version(tuple(content.colab_libraries())), extras), files)


def private(name: str) -> Path:
    folder = cache_folder() / "grader"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / name


def machine_seed() -> str:
    """The secret seed where there is no course. It is kept, so that a file's mark never varies."""
    try:
        path = private("seed")
        if not path.exists():
            with (
                tempfile.NamedTemporaryFile("w", dir=path.parent) as file,
                contextlib.suppress(FileExistsError),
            ):
                file.write(secrets.token_hex(16))
                file.flush()
                os.link(file.name, path)  # of two runs at once, the first wins
        return path.read_text("ascii", errors="replace")
    except OSError:
        return secrets.token_hex(16)


def load_exam(content: Content, lab: str, seed: str) -> Exam:
    content.folder(lab)
    key = exam_key(content, lab, seed)
    name = f"{lab}-{hashlib.sha256(repr((content, seed)).encode()).hexdigest()[:16]}.pickle"
    with contextlib.suppress(OSError):
        if data := read_sealed(private(name), key):
            kept: Exam = pickle.loads(data)
            return kept

    from grader.marking.assembling import assemble_exam  # slow to import

    with contextlib.redirect_stdout(sys.stderr):
        exam = assemble_exam(content, lab, seed)
    with contextlib.suppress(OSError):
        write_sealed(private(name), exam.key, pickle.dumps(exam))
    return exam
