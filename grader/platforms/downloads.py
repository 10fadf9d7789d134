"""What a download says about who sent a file, and when."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from grader.platforms.people import words

# In English, French, Spanish, Portuguese, Italian, German, Dutch and Scandinavian, without accents.
MONTHS = (
    "january janvier enero janeiro gennaio januari janner",
    "february fevrier febrero fevereiro febbraio februari",
    "march mars marzo marco marz maart mrt mrz marts",
    "april avril abril aprile",
    "may mayo maio maggio mei maj",
    "june juin junio junho giugno",
    "july juillet julio julho luglio",
    "august aout agosto augustus augusti",
    "september septembre septiembre setembro settembre",
    "october octobre octubre outubro ottobre oktober",
    "november novembre noviembre novembro",
    "december decembre diciembre dezembro dicembre dezember desember",
)
Parts = tuple[str, ...]  # the path given to the command, then each folder, zip and file in it


@dataclass(frozen=True)
class Student:
    id: str  # the platform's; with no platform, the name of the file or its folder
    name: str = ""
    platform: str = ""
    username: str = ""
    email: str = ""

    @property
    def label(self) -> str:
        return f"{self.id} ({self.name})" if self.name not in ("", self.id) else self.id


@dataclass(frozen=True)
class Receipt:
    prefix: str = ""  # the platform's part of the file's name, or its folder's
    submitted: datetime | None = None  # without a zone, where the platform gives none
    marked_late: bool = False  # by a platform that gives no time
    serial: int = 0  # where a platform numbers files in the order of their upload


class Attribution(NamedTuple):
    """What a platform says of one file."""

    student: Student
    receipt: Receipt
    parts: Parts


@dataclass(frozen=True)
class Download:
    files: Mapping[Parts, Callable[[], bytes]]  # one that cannot be read is empty
    is_generic: Callable[[str], bool]  # whether a name is the lab's, and so no student's

    @cached_property
    def names(self) -> dict[Parts, list[str]]:
        """Outermost first, since a student chooses the names inside their own zip."""
        given = {first: Path(first).absolute() for first in {parts[0] for parts in self.files}}
        return {
            parts: [
                as_id(n) for n in (given[parts[0]].parent.name, given[parts[0]].name, *parts[1:])
            ]
            for parts in self.files
        }

    def named(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], Parts]]:
        for parts, names in self.names.items():
            if match := next(filter(None, map(pattern.match, names)), None):
                yield match, parts


def outer(parts: Parts) -> Parts:
    """As far as the first zip within the download."""
    zips = (i for i, part in enumerate(parts) if i and part.lower().endswith(".zip"))
    return parts[: next(zips, len(parts)) + 1]


def as_id(name: str) -> str:
    """The same on every system, and fit to store even if the file's name is not UTF-8."""
    return unicodedata.normalize("NFC", name).encode(errors="backslashreplace").decode()


def spelled_time(date: str, time: str, half: str | None) -> datetime | None:
    """A date that could be read in two ways, or in none, is left unknown."""
    months = {month for word in words(date) for month in months_starting(word)}
    numbers = [int(digits) for digits in re.findall(r"[0-9]+", date)]
    hour, minute = divmod(int(re.sub(r"\D", "", time)), 100)
    hour = hour % 12 + 12 * half.lower().startswith("p") if half else hour
    try:
        if months:
            [month], (day, year) = months, sorted(numbers)
        else:
            month, day, year = sorted(numbers)
            if month != day <= len(MONTHS):
                return None
        return datetime(year, month, day, hour, minute)
    except (ValueError, OverflowError):
        return None


@cache
def months_starting(word: str) -> tuple[int, ...]:
    """The whole word must fit: Finnish marraskuu is November."""
    fitting = (n for n, names in enumerate(MONTHS, 1) if f" {word}" in f" {names}")
    return tuple(fitting) if len(word) > 2 else ()
