"""Telling the instructor what an export wrote, and what it left out."""

from collections.abc import Iterator
from pathlib import Path

from grader.cli.marks import print_concerns
from grader.cli.telling import about_lateness, say
from grader.course.lab_grades import WorkState
from grader.course.term import Term
from grader.exports.export import Export
from grader.exports.whole_term import TermExport
from grader.text import plural


def print_export(export: Export, out: Path) -> int:
    """Returns the exit status. A student who handed in nothing is listed, but is no fault."""
    wrote = f"Wrote {plural(export.filled, 'mark')} to {out}."
    say(wrote, *export.notes, *about_lateness(export.sheet))
    if export.missing:
        say(f"No submission, so left as they were ({len(export.missing)}):")
        say(*(f"  {student}" for student in export.missing))
    concerns = export.sheet.concerns
    print_concerns(dict.fromkeys(export.problems + concerns))
    return int(bool(export.problems or concerns))


def print_term_export(term: Term, export: TermExport, out: Path) -> int:
    """Returns the exit status."""
    totals = "" if export.totals is None else f", and {plural(export.totals, 'total')},"
    if export.labs:
        marks = sum(its.filled for its in export.labs.values())
        say(
            f"Wrote {plural(marks, 'mark')} for {plural(len(export.labs), 'lab')}{totals} to {out}."
        )
    else:
        say(f"Wrote {plural(len(term.transcripts), 'student')}{totals} to {out}.")
    say(*export.notes)
    problems = list(export.problems)
    for lab, sheet in term.sheets.items():
        its = export.labs.get(lab)
        say(*(f"{lab}: {line}" for line in about_lab(term, export, lab)))
        found = [*(its.problems if its else ()), *sheet.concerns]
        problems += [(who, f"{lab}: {what}") for who, what in found]
    if export.totals is not None:
        problems += [("No totals", blocker) for blocker in term.blockers]
    if export.totals is not None or term.course.settings.spans_labs:
        problems += term.strangers
    print_concerns(dict.fromkeys(problems))
    return int(bool(problems))


def about_lab(term: Term, export: TermExport, lab: str) -> Iterator[str]:
    states = [(t.person.student.label, t.grades[lab].state) for t in term.transcripts]
    missing, treated = [who for who, state in states if state == WorkState.MISSING], "missing"
    if its := export.labs.get(lab):
        yield from its.notes
        missing, treated = its.missing, "no submission, so left as they were"
    if missing:
        yield f"{treated} ({len(missing)}): {', '.join(missing)}"
    if export.totals is not None and (count := sum(s == WorkState.NOT_DUE for _, s in states)):
        yield f"not due yet for {count}, so left out of their totals."
    yield from about_lateness(term.sheets[lab])
