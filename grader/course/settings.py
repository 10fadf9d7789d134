"""course.toml."""

import re
import tomllib
from collections.abc import Set
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any, Literal, Self, cast, get_args
from zoneinfo import ZoneInfo

import pydantic
from pydantic import BeforeValidator, Field

from grader.errors import UsageError

FORMAT = 1
TEMPLATE = """\
format = {format}  # of this file: leave it as it is
title = {title}
timezone = {timezone}  # of the dates here and in file names, such as "America/Chicago"

# Your own data, in place of Shakespeare and of the clothing reviews.
# corpus = "mine.txt"
# topics = {{ file = "mine.csv", text = "body", label = "class" }}  # or "arxiv"

# Graded notebooks turn Colab's AI suggestions off, unless you allow them.
# ai_suggestions = true

[late]
policy = "none"  # or "percent_per_day", or "cutoff": late work earns nothing
# percent_per_day = 10  # of the lab's points, for each day begun
# grace_minutes = 15

# A lab needs an entry only to have a due date, or points of your own.
# [labs.lab01]
# due = 2027-02-05 23:59:00
# points = {{ prob = 2 }}  # by function or written question: `grader release` lists them
# skip = ["sample"]  # leave these out of the handout and the marks

# For weights, slip days, groups and a student's extra days, see "The term" in the manual.
"""


def moment(value: object) -> datetime:
    """A date alone means the end of that day. Only ISO is taken, since 01/02 has two readings."""
    text = str(value).strip()
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return datetime.combine(date.fromisoformat(text), time(23, 59, 59))
        if re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d", text):
            return datetime.fromisoformat(text)
    except ValueError:
        pass
    raise ValueError(f"{text} is not a date like 2027-02-05 or 2027-02-05 23:59:00")


def identifier(value: object) -> str:
    """An ID may be typed as a number."""
    if type(value) not in (str, int) or not str(value).strip():
        raise ValueError('write an ID or a name, in quotes, such as "4711"')
    return str(value).strip()


def listed_names(value: object) -> object:
    """As they are typed or pasted: one alone, several in one string, or with `...()` around."""
    texts = [value] if isinstance(value, str) else value
    if not (isinstance(texts, list) and all(isinstance(text, str) for text in texts)):
        raise ValueError('write a list of names, in quotes, such as ["prob", "sample"]')
    return [name for text in texts for name in re.findall(r"[^\s,;`()]+", text)]


Amount = Annotated[float, Field(ge=0, le=1e6, strict=True, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=0, le=366, strict=True)]
Flag = Annotated[bool, Field(strict=True)]
Moment = Annotated[datetime, BeforeValidator(moment)]
Identifier = Annotated[str, BeforeValidator(identifier)]


class Section(pydantic.BaseModel, extra="forbid", frozen=True):
    pass


class LatePolicy(Section, frozen=True):
    policy: Literal["none", "percent_per_day", "cutoff"] = "none"
    percent_per_day: Annotated[Amount, Field(le=100)] | None = None
    grace_minutes: Amount = 0
    max_slip_days: Count | None = None  # on one lab

    def share_lost(self, days: int) -> float:
        daily = {"none": 0, "cutoff": 100, "percent_per_day": self.percent_per_day or 0}
        return min(days * daily[self.policy] / 100, 1)

    def check(self, key: str, typed: Set[str]) -> None:
        """`typed` are the keys in its own table."""
        is_daily = self.policy == "percent_per_day"
        if is_daily and self.percent_per_day is None:
            raise ValueError(
                f"{key}: this policy needs percent_per_day, such as percent_per_day = 10"
            )
        implied = "percent_per_day" in typed and "policy" not in typed
        if implied and self.percent_per_day and not is_daily:
            raise ValueError(f'{key}: percent_per_day needs policy = "percent_per_day"')


class CourseLatePolicy(LatePolicy, frozen=True):
    slip_days: Count = 0  # each student's, for the whole term


class TotalSettings(Section, frozen=True):
    drop_lowest: Count = 0


def with_dotted_keys(table: object) -> object:
    """TOML reads `Model.fit = 2` as a table within a table."""
    if not isinstance(table, dict):
        return table
    flat = {name: value for name, value in table.items() if not isinstance(value, dict)}
    return flat | {f"{n}.{k}": v for n in table.keys() - flat for k, v in table[n].items()}


class LabSettings(Section, frozen=True):
    due: Moment | None = None
    points: Annotated[dict[str, Amount], BeforeValidator(with_dotted_keys)] = {}
    skip: Annotated[list[str], BeforeValidator(listed_names)] = []
    late: LatePolicy = LatePolicy()  # only the keys that differ from the course's
    weight: Amount | None = None
    never_drop: Flag = False
    groups: str = ""  # the name of a group set
    column: str = ""  # in a roster


USUAL_LAB = LabSettings()


class StudentSettings(Section, frozen=True):
    extra_days: Count = 0
    slip_days: Count | None = None  # in place of the course's
    excused: tuple[str, ...] = ()
    joined: Moment | None = None
    also: tuple[Identifier, ...] = ()  # their other IDs and names


class OwnTable(Section, frozen=True):
    file: str
    text: str | Annotated[list[str], Field(min_length=1)]
    label: str


def topic_set(value: object) -> object:
    """Checked here, so that an error names the key that is wrong and not both of its forms."""
    if isinstance(value, str):
        return value.strip().lower()
    try:
        return OwnTable.model_validate(value)
    except pydantic.ValidationError:
        raise ValueError(
            'write "arxiv", or { file = "mine.csv", text = "COLUMN", label = "COLUMN" }'
        ) from None


class CourseSettings(Section, frozen=True):
    format: Annotated[int, Field(ge=1, strict=True)]
    title: str = ""
    timezone: ZoneInfo = ZoneInfo("UTC")
    corpus: str = ""
    topics: Annotated[str | OwnTable, BeforeValidator(topic_set)] = ""
    ai_suggestions: Flag = False
    late: CourseLatePolicy = CourseLatePolicy()
    total: TotalSettings = TotalSettings()
    labs: dict[str, LabSettings] = {}
    students: dict[Identifier, StudentSettings] = {}
    groups: dict[str, dict[str, tuple[Identifier, ...]]] = {}  # by group set, and then by group

    def lab(self, name: str) -> LabSettings:
        return self.labs.get(name, USUAL_LAB)

    def late_policy(self, lab: str) -> LatePolicy:
        own = self.labs[lab].late.model_dump(exclude_unset=True) if lab in self.labs else {}
        return self.late.model_copy(update=own) if own else self.late

    @property
    def has_slip_days(self) -> bool:
        return bool(self.late.slip_days) or any(s.slip_days for s in self.students.values())

    @property
    def spans_labs(self) -> bool:
        """Whether one lab's marks can depend on the others: on who is who, or on days spent."""
        return bool(self.late.slip_days or self.students or self.groups)

    @pydantic.model_validator(mode="after")
    def fits_together(self) -> Self:
        self.late.check("late", self.late.model_fields_set)
        for name, lab in self.labs.items():
            self.late_policy(name).check(f"labs.{name}.late", lab.late.model_fields_set)
            if lab.groups and lab.groups not in self.groups:
                raise ValueError(f"labs.{name}.groups: there is no table [groups.{lab.groups}]")
        for name in self.groups.keys() - {lab.groups for lab in self.labs.values()}:
            raise ValueError(f'groups.{name}: no lab uses it. Give one groups = "{name}"')
        policies = {self.late.policy, *(self.late_policy(lab).policy for lab in self.labs)}
        if self.has_slip_days and policies == {"none"}:
            raise ValueError('slip_days need a late.policy: under "none", late work costs nothing')
        return self


def read_settings(path: Path) -> CourseSettings:
    try:
        found = tomllib.loads(text := path.read_text(encoding="utf-8-sig"))
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"line (\d+)", str(error))
        line = text.rstrip().split("\n")[int(at[1]) - 1 :][:1] if at else text.split("\n")[-1:]
        raise UsageError(f"{path}: {error}. Correct this line: {''.join(line)}") from None
    if isinstance(version := found.get("format"), int) and version > FORMAT:
        raise UsageError(f"{path}: format = {version} is from a later grader. Upgrade this one.")
    try:
        return CourseSettings.model_validate(found)
    except pydantic.ValidationError as error:
        raise UsageError("\n".join(f"{path}: {complaint(e)}" for e in error.errors())) from None


def complaint(error: Any) -> str:
    key, message = ".".join(map(str, error["loc"])), error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        keys = ", ".join(section_at(error["loc"][:-1]).model_fields)
        is_split = error["loc"][0] == "students" and isinstance(error["input"], dict)
        hint = ' An ID with a dot needs quotes: [students."a.doe"].' * is_split
        return f"{key}: there is no such key. The keys here are {keys}.{hint}"
    if key == "timezone":
        return f'{key}: {error["input"]!r} is not a time zone\'s name, such as "Europe/Berlin".'
    if error["type"] in ("model_type", "dict_type"):
        return f"{key}: this should be a table, headed [{key}]."
    if error["type"] == "tuple_type":
        return f'{key}: this should be a list, such as ["one", "another"].'
    return f"{key}: {message}." if key else f"{message}."


def section_at(keys: tuple[str, ...]) -> type[Section]:
    section: Any = CourseSettings
    for key in keys:
        named = get_args(section)  # a table of labs or students
        section = named[1] if named else section.model_fields[key].annotation
    return cast(type[Section], section)
