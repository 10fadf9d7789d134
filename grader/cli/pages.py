"""`grader feedback` and `grader report`."""

from pathlib import Path

import typer

from grader.cli.checking import CourseFolder, LabName

app = typer.Typer()

UPLOAD_WITH = {
    "canvas": "Re-Upload Submissions",
    "moodle": "Upload multiple feedback files in a zip",
    "brightspace": "Add Feedback Files",
}


@app.command()
def feedback(lab: LabName, course: CourseFolder = Path()) -> None:
    """Write a page for each student, and a zip of them where the platform takes one."""
    from grader.course.folder import open_course
    from grader.course.records import read_marks
    from grader.pages.feedback import files, page_path, upload_name, zip_path
    from grader.writing import write_whole

    sheet = read_marks(open_course(course), lab)
    for path, data in files(sheet):
        write_whole(path, data)
    records = sheet.records
    print(f"Wrote a page for each student ({len(records)}), such as {page_path(sheet, records[0])}")
    zipped = [record.student.platform for record in records if upload_name(lab, record)]
    for platform in sorted(set(zipped)):
        where = f"In {platform.title()}, choose “{UPLOAD_WITH[platform]}”"
        print(f"{where}, and give it {zip_path(sheet, platform)}")
    if "canvas" in zipped:
        print(
            "Canvas gives each page the name of the student's own file: have them add .html to it."
        )
    if zipped and (rest := len(records) - len(zipped)):
        print(f"Not in a zip, since their files did not come from that platform: {rest}.")
    if waiting := sum(record.score is None for record in records):
        print(f'Pages that say "No mark yet": {waiting}. `grader report {lab}` shows why.')


@app.command()
def report(lab: LabName, course: CourseFolder = Path()) -> None:
    """Write a page for the class: what to reteach, the marks, and similar work."""
    from grader.course.folder import open_course
    from grader.course.records import read_marks
    from grader.labs.reading import read_lab
    from grader.pages.report import report_on
    from grader.writing import write_whole

    sheet = read_marks(open_course(course), lab)
    path = sheet.course.folder / "reports" / f"{lab}.html"
    write_whole(path, report_on(sheet, read_lab(sheet.course.content, lab)).page())
    print(f"Wrote the class report, which is not for students: {path}")
