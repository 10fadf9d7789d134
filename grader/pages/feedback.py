"""A page for each student, and zips of them under the names that platforms match on."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from pathlib import Path

from grader.course.clashes import open_until
from grader.course.ledger import Ledger
from grader.course.outputs import require_ours
from grader.course.records import MarkSheet, Record
from grader.course.student_files import page_path, remove_empty_folders
from grader.pages.rendering import is_our_page, render
from grader.platforms import PLATFORMS, platform_of
from grader.writing import write_whole


def page(sheet: MarkSheet, record: Record, *, is_open: bool = False) -> bytes:
    """It is made from the student's record alone, which holds no solution."""
    answers = record.answers.values()
    return render(
        "feedback.html",
        course=sheet.course.title,
        title=sheet.outline.title,
        questions=sheet.outline.questions,
        record=record,
        is_open=is_open,
        final=mark_to_show(record),
        answers=[
            a for a in answers if record.has_verdicts or a.score is not None or a.by_hand.comment
        ],
    )


def mark_to_show(record: Record) -> float | None:
    """A student is not told a mark that a late penalty may yet lower."""
    return None if record.awaits_time else record.final_mark()


def zip_path(sheet: MarkSheet, platform: str) -> Path:
    return sheet.course.folder / "feedback" / f"{sheet.lab}_for_{platform}.zip"


def upload_names(sheet: MarkSheet) -> dict[str, list[str]]:
    """By student. A file that came by e-mail has no prefix, but an earlier one of theirs may."""
    ids, file = {record.student.id for record in sheet.records}, f"{sheet.lab}_feedback.html"
    return {
        r.student.id: platform_of(r.student.platform).feedback_names(
            r.sender, r.recipients, file, ids
        )
        for r in sheet.records
        if r.sender.prefix
    }


def feedback_files(sheet: MarkSheet, *, is_open: bool = False) -> Iterator[tuple[Path, bytes]]:
    """Every page, then a zip for each platform."""
    names = upload_names(sheet)
    uploads: dict[str, dict[str, bytes]] = defaultdict(dict)
    for record in sheet.records:
        html = page(sheet, record, is_open=is_open)
        yield page_path(sheet, record.folder), html
        for name in names.get(record.student.id, ()):
            uploads[record.student.platform][name] = html
    for platform, pages in uploads.items():
        yield zip_path(sheet, platform), zip_of_pages(pages)


def zip_of_pages(pages: Mapping[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, html in pages.items():
            archive.writestr(name, html)
    return data.getvalue()


def is_our_zip(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return all(name.endswith("_feedback.html") for name in archive.namelist())


def write_feedback(sheet: MarkSheet, ledger: Ledger) -> datetime | None:
    """Afterwards, feedback/ has no page of this lab but today's.

    If the pages hold back a secret input, it returns until when.
    """
    until = open_until(sheet.course, ledger)
    folders = {record.folder for record in sheet.records}
    for folder in folders:
        require_ours(page_path(sheet, folder), is_our_page)
    for platform in {record.student.platform for record in sheet.records}:
        require_ours(zip_path(sheet, platform), is_our_zip)
    on_disk = {path.parent.name for path in sheet.course.folder.glob(f"feedback/*/{sheet.lab}")}
    discard(sheet, on_disk - folders)
    for path, data in feedback_files(sheet, is_open=bool(until)):
        if not path.exists() or path.read_bytes() != data:
            write_whole(path, data)
    return until if any(m.secret for r in sheet.records for m in r.marks.values()) else None


def discard(sheet: MarkSheet, folders: Collection[str]) -> list[Path]:
    """These students' pages, and the zips, which hold copies. Returns what was removed."""
    pages = (path for folder in folders for path in page_path(sheet, folder).parent.glob("*.html"))
    zips = (zip_path(sheet, platform) for platform in PLATFORMS)
    removed = [*filter(is_our_page, pages), *filter(is_our_zip, zips)]
    for path in removed:
        path.unlink()
    for folder in folders:
        remove_empty_folders(sheet, "feedback", folder)
    return removed
