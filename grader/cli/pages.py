"""`grader feedback` and `grader report`."""

from pathlib import Path

import typer

from grader.cli.checking import CourseFolder, LabName
from grader.text import spelled

app = typer.Typer()


@app.command()
def feedback(lab: LabName, course: CourseFolder = Path()) -> None:
    """Write a page for each student, and a zip of them where the platform takes one."""
    from grader.cli.telling import current_marks, say
    from grader.course.folder import open_course
    from grader.course.student_files import page_path
    from grader.pages.feedback import upload_names, write_feedback, zip_path
    from grader.platforms import PLATFORMS

    standing = current_marks(open_course(course), lab)
    sheet = standing.sheet
    held_until = write_feedback(sheet, standing.ledger)
    records, names = sheet.records, upload_names(sheet)
    example = page_path(sheet, records[0].folder)
    say(f"Wrote a page for each student ({len(records)}), such as {example}")
    with_zips = [r for r in records if r.student.platform in PLATFORMS and names.get(r.student.id)]
    for platform in (PLATFORMS[name] for name in sorted({r.student.platform for r in with_zips})):
        where = f"In {platform.title}, choose “{platform.upload_feedback_with}”"
        say(f"{where}, and give it {zip_path(sheet, platform.name)}", platform.feedback_advice)
        if not all(r.recipients for r in with_zips if r.student.platform == platform.name):
            say(platform.group_advice)
    with_roster = f"grader grade {lab} --roster FILE"
    unsure = [r.student for r in records if names.get(r.student.id) == []]
    if labels := [s.label for s in unsure if PLATFORMS[s.platform].upload_feedback_with]:
        say(f"Not in a zip, since a stranger might get them (`{with_roster}` names the members):")
        say(*(f"  {label}" for label in labels))
    if with_zips and (rest := len(records) - len(with_zips) - len(labels)):
        say(f"Not in a zip, since their files did not come from that platform: {rest}.")
    if waiting := sum(record.final_mark() is None for record in records):
        say(f'Pages that say "No mark yet": {waiting}. `grader report {lab}` shows why.')
    if held_until:
        say(f"Secret inputs are left out. To show them, run this after {spelled(held_until)}.")
    if untimed := sum(record.awaits_time for record in records):
        how = with_roster if any(r.awaits_roster for r in records) else "grader handed-in"
        say(f"Totals held back, since the work may be late: {untimed}. Run `{how}`.")
    if late := [r.student.label for r in records if r.lateness.is_marked_late_with_no_time]:
        say(f"Marked LATE, with nothing deducted until `grader handed-in`: {', '.join(late)}.")


@app.command()
def report(lab: LabName, course: CourseFolder = Path()) -> None:
    """Write a page for the class: what to reteach, the marks, who is behind, and similar work."""
    from grader.cli.telling import current_marks
    from grader.course.folder import open_course
    from grader.course.outputs import require_ours
    from grader.pages.falling_behind import stragglers
    from grader.pages.lab_text import lab_of
    from grader.pages.rendering import is_our_page
    from grader.pages.report import report_on
    from grader.writing import write_whole

    sheet = current_marks(open_course(course), lab).sheet
    path = sheet.course.folder / "reports" / f"{lab}.html"
    require_ours(path, is_our_page)
    write_whole(path, report_on(sheet, lab_of(sheet), stragglers(sheet.course, lab)).page())
    print(f"Wrote the class report, which is not for students: {path}")
