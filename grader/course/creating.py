"""Making a course folder. What is there already is kept."""

import json
import secrets
from pathlib import Path
from zoneinfo import available_timezones

from grader.course.folder import (
    ATTEMPTS,
    COURSE_ID,
    GRADEBOOK,
    SEED,
    SETTINGS,
    Course,
    open_course,
)
from grader.course.settings import FORMAT, TEMPLATE
from grader.errors import UsageError
from grader.writing import write_whole

NBGRADER_CONFIG = f"""\
# For stock nbgrader and its formgrader. `grader` takes its settings from {SETTINGS}.
from pathlib import Path

c = get_config()
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "{COURSE_ID}"
c.Execute.timeout = 120
"""
FOLLOW_THE_COURSE = f"""\
# So that formgrader follows {SETTINGS}, and any command that runs while it is open.
import sys

if "nbgrader.server_extensions.formgrader.apihandlers" in sys.modules:
    try:
        from grader.course.formgrader import attach
    except ImportError:
        print("`grader` is not installed here. Restart formgrader after each of its commands.")
    else:
        attach()
"""
PRIVATE = f"""\
# The secret seed, and students' work and marks, stay out of version control.
/{SEED}
/{GRADEBOOK}*
/{ATTEMPTS}/
/submitted/
/autograded/
/feedback/
/reports/
/gradescope/
/grades*.csv
/.cache/
/.lock
.*.part
"""


def create_course(folder: Path, title: str | None = None, timezone: str | None = None) -> Course:
    if timezone is not None and timezone not in available_timezones() | {"UTC"}:
        raise UsageError(f"{timezone!r} is not a time zone's name, such as Europe/Berlin.")
    if has_text(folder / SETTINGS):
        refuse_changes(open_course(folder), title, timezone)
    for name in ("source", "release", "submitted"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    configure_tools(folder)
    if not has_text(folder / SEED):
        (folder / SEED).touch(0o600)
        (folder / SEED).write_text(f"{secrets.token_hex(16)}\n", encoding="utf-8")
    if not has_text(folder / SETTINGS):
        chosen = {"title": title or folder.resolve().name, "timezone": timezone or "UTC"}
        quoted = {key: json.dumps(text, ensure_ascii=False) for key, text in chosen.items()}
        write_whole(folder / SETTINGS, TEMPLATE.format(format=FORMAT, **quoted).encode())
    return open_course(folder)


def has_text(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def refuse_changes(course: Course, title: str | None, timezone: str | None) -> None:
    """Another time zone would move every deadline."""
    now = {"title": course.title, "timezone": str(course.settings.timezone)}
    for key, asked in {"title": title, "timezone": timezone}.items():
        if asked and asked != now[key]:
            raise UsageError(
                f"{course.folder / SETTINGS} exists, and its {key} is {now[key]!r}. Nothing was "
                f"changed. To change it, edit that file: {key} = {json.dumps(asked)}"
            )


def configure_tools(folder: Path) -> None:
    """Git and nbgrader. An instructor's own settings for them are added to."""
    if not has_text(config := folder / "nbgrader_config.py"):
        write_whole(config, NBGRADER_CONFIG.encode())
    if b"grader.course.formgrader" not in config.read_bytes():
        append(config, FOLLOW_THE_COURSE)
    ignore = folder / ".gitignore"
    lines = ignore.read_text("utf-8", "replace").splitlines() if ignore.exists() else []
    if not set(PRIVATE.splitlines()) <= set(lines):
        append(ignore, PRIVATE)


def append(path: Path, text: str) -> None:
    before = path.read_bytes().rstrip(b"\n") + b"\n\n" if has_text(path) else b""
    write_whole(path.resolve(), before + text.encode())
