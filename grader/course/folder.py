"""A course: an nbgrader course folder, with course.toml and a secret seed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from grader.course.settings import CourseSettings, read_settings
from grader.errors import GraderError, UsageError
from grader.labs.content import BUNDLED, Content

SETTINGS, SEED = "course.toml", "secret-seed.txt"
COURSE_ID = "default_course"  # nbgrader's own default
GRADEBOOK, ATTEMPTS, EDITIONS = "gradebook.db", "attempts", "editions"


@dataclass(frozen=True)
class Course:
    folder: Path
    settings: CourseSettings

    @property
    def title(self) -> str:
        return self.settings.title or self.folder.name

    @property
    def content(self) -> Content:
        """The course's own labs and data come before the bundled ones, as those are today."""
        return Content((self.folder, BUNDLED))

    def labs(self) -> list[str]:
        """With any that an upgrade has dropped since the course released it."""
        editions = tuple(sorted(self.folder.glob(f"{EDITIONS}/*")))
        return Content((*self.content.roots, *editions)).labs()

    def require(self, lab: str) -> None:
        if lab not in self.labs():
            raise UsageError(f"There is no lab {lab!r}. The labs are: {', '.join(self.labs())}.")

    @property
    def seed(self) -> str:
        path = self.folder / SEED
        seed = path.read_text("utf-8-sig", "surrogateescape").strip() if path.is_file() else ""
        if not seed:
            raise GraderError(
                f"{path} is missing or empty. Restore it from a backup, "
                f"or make a new one with `grader init {self.folder}`."
            )
        if re.search("[\0\udc80-\udcff]", seed):
            raise GraderError(f"{path} is not UTF-8 text: it may be UTF-16. Save it as UTF-8.")
        return seed

    @property
    def cache(self) -> Path:
        """Nothing is lost by deleting it."""
        return self.folder / ".cache"

    def local(self, when: datetime) -> datetime:
        """A time with no zone is in the course's."""
        zone = self.settings.timezone
        return when.astimezone(zone) if when.tzinfo else when.replace(tzinfo=zone)

    def utc(self, when: datetime) -> datetime:
        """For arithmetic, which within one zone would ignore a change of the clocks."""
        return self.local(when).astimezone(UTC)

    def due(self, lab: str) -> datetime | None:
        due = self.settings.lab(lab).due
        return due and self.local(due)

    def skip(self, lab: str) -> list[str]:
        return self.settings.lab(lab).skip

    def points(self, lab: str, own: Mapping[str, float]) -> dict[str, float]:
        """`own` has the lab's points for every function and written question."""
        chosen, skip = self.settings.lab(lab).points, self.skip(lab)
        for key, names in {"points.": chosen, "skip: ": skip}.items():
            for name in sorted(set(names) - own.keys()):
                raise UsageError(
                    f"{self.folder / SETTINGS}: labs.{lab}.{key}{name}: {lab} has no such "
                    f"function or written question. It has {', '.join(own)}."
                )
        return {**own, **chosen, **dict.fromkeys(skip, 0.0)}


def open_course(folder: Path) -> Course:
    path = folder / SETTINGS
    if not path.is_file():
        raise UsageError(
            f"{folder.resolve()} has no {SETTINGS}. Give a course folder with --course DIR, "
            "or make one with `grader init DIR`."
        )
    course = Course(folder.resolve(), read_settings(path))
    labs = [*course.labs(), *(assignment.name for assignment in folder.glob("source/*"))]
    named = {lab: f"labs.{lab}" for lab in course.settings.labs}
    for id, student in course.settings.students.items():
        named |= {lab: f"students.{id}.excused: {lab}" for lab in student.excused}
    for lab in named.keys() - set(labs):
        there = ", ".join(sorted(set(labs)))
        raise UsageError(f"{path}: {named[lab]}: there is no such lab. There are {there}.")
    return course
