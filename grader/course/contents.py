"""The sources that a course grades a lab with."""

from grader.course.editions import edition_folder
from grader.course.folder import Course
from grader.course.gradebook import read_ledger
from grader.course.own_data import prepare_data
from grader.labs.content import BUNDLED, Content


def content_with(course: Course, lab: str, edition: str) -> Content:
    """The course's own sources as they are today, over that edition of the bundled ones."""
    prepare_data(course)
    return Content((course.folder, edition_folder(course, lab, edition), BUNDLED))


def content_to_grade(course: Course, lab: str | None) -> Content:
    """Today's, unless the lab has been released or graded."""
    if lab and (outline := read_ledger(course, lab).outline):
        return content_with(course, lab, outline.edition)
    prepare_data(course)
    return course.content
