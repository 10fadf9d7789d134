"""Telling a student who is new to the course from a slip in typing a known one's ID."""

from collections.abc import Iterator
from os.path import commonprefix

from grader.course import store
from grader.course.attempts import senders
from grader.course.facts import Extension
from grader.course.folder import SETTINGS, Course
from grader.course.gradebook import opened
from grader.course.ledger import TermLedger
from grader.course.students import aliases, as_typed
from grader.errors import UsageError

SHORTEST = 3  # shorter IDs are all alike


def require_no_slip(course: Course, asked: str) -> None:
    """An ID that the course has never seen may not be one keystroke from a download's."""
    with opened(course) as db:
        term = store.load_term(db, course)
    id = as_typed(asked)
    typed = id.casefold()
    if len(typed) < SHORTEST or typed in map(str.casefold, known_ids(course, term)):
        return
    downloads = (d for ledger in term.labs.values() for d in ledger.deliveries if not d.by_hand)
    students = {file.student.id: file.student for d in downloads for file in d.files}.values()
    if close := [s.label for s in students if any(is_slip(typed, a) for a in aliases(s, {}))]:
        raise UsageError(
            f"The course has no student {id}, so nothing was changed. Did you mean "
            f"{' or '.join(close)}? If {id} is new, add the line "
            f'[students."{id}"] at the end of {SETTINGS}, and run this again.'
        )


def known_ids(course: Course, term: TermLedger) -> Iterator[str]:
    """With names, from any lab's work, roster or extensions, and from course.toml."""
    students = [each.student for assignment in term.stock for each in assignment.submissions]
    for ledger in term.labs.values():
        students += senders(ledger)
        students += [member for its in ledger.recipients.values() for member in its.members]
        yield from (id for ids in (*ledger.aliases.values(), *ledger.other_rows) for id in ids)
        yield from (extension.student for extension in ledger.every(Extension))
    yield from (alias for student in students for alias in aliases(student, {}))
    for id, its in course.settings.students.items():
        yield from (id, *its.also)
    for groups in course.settings.groups.values():
        yield from (id for name, members in groups.items() for id in (name, *members))


def is_slip(one: str, other: str) -> bool:
    """One character is added, dropped or changed, or two neighbours are swapped."""
    same = len(commonprefix([one, other]))  # noqa: RUF071
    a, b = one[same:], other[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[:2][::-1] + b[2:]
