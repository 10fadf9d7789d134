"""Telling the instructor what a command did to the course."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli.marks import print_concerns, print_results
from grader.cli.telling import about_lateness, about_moves, say
from grader.course.clashes import clashes
from grader.course.moves import shown
from grader.course.publishing import Standing
from grader.course.records import Record
from grader.errors import warn
from grader.intake.uploads import Upload
from grader.marking.results import Result
from grader.platforms import platform_of
from grader.text import spelled

if TYPE_CHECKING:
    from grader.course.releasing import Released
    from grader.course.runs import RunSummary


def print_release(released: "Released") -> None:
    sheet = released.standing.sheet
    due = f"due {spelled(time)}" if (time := sheet.course.due(sheet.lab)) else "no due date"
    say(f"{sheet.outline.title}: {sheet.max_score:g} points, {due}")
    say("  " + ", ".join(f"{name} = {value:g}" for name, value in sheet.points.items()))
    say("Hand out:", *(f"  {file}" for file in released.files))
    if released.changes:
        say("What this version changes:", *(f"  {change}" for change in released.changes))
    say(*about_moves(released.standing.moves))
    if released.superseded:
        warn(
            f"students hold another version of {sheet.lab}, if you handed out the earlier one. "
            "Work that passes its checkpoints is now graded by this one's, so give them the new "
            f"notebook. `grader grade {sheet.lab}` applies it to what was graded already."
        )
    if released.earlier:
        say(f"The earlier notebook is kept as {released.earlier}")
    for clash, message in clashes(sheet.course, sheet.lab):
        warn(message) if clash else say(f"Note: {message}")


def result_of(record: Record) -> Result:
    """With the course's concerns, which leave out those that a person has settled."""
    attempt = record.counted.attempt or next(iter(record.attempts), None)
    findings = record.counted.findings
    path, dated = (attempt.file.path, attempt.dated) if attempt else ("", datetime.min)
    marks = tuple(replace(m, concern="") if m.concern else m for m in findings.marking.marks)
    marking = replace(findings.marking, marks=marks, concerns=record.concerns)
    return Result(record.student.id, Upload((path,), dated, bytes), marking)


def print_run(summary: "RunSummary", *, as_json: bool) -> int:
    """Returns the exit status."""
    sheet, records = summary.standing.sheet, summary.records
    more = {
        record.student.id: {
            "name": record.student.name,
            "platform": record.student.platform or None,
            "status": record.status,
            "final_score": record.final_mark(),
            "late_penalty": round(record.penalty, 6),
        }
        for record in records
    }
    print_results(sheet.lab, list(map(result_of, records)), sheet.points, more, as_json=as_json)
    problems = [f"  {whose}: {problem}" for whose, problem in summary.problems]
    say(*(["\nAlso needs a person:", *problems] if problems else []), aside=as_json)
    print(file=sys.stderr if as_json else sys.stdout)
    say(*about_moves(summary.standing.moves), *remarks(summary), aside=as_json)
    say(*about_lateness(sheet), aside=as_json)
    return int(bool(problems) or any(record.concerns for record in records))


def remarks(summary: "RunSummary") -> Iterator[str]:
    sheet, records = summary.standing.sheet, summary.records
    delivered = {delivery.id for delivery in summary.deliveries}
    for record in records:
        for other in record.superseded:
            yield (
                f"{record.group}: {record.student.label}'s work counts for the group, and "
                f"{other.student.label}'s does not."
            )
        attempt = record.counted.attempt
        is_old = delivered and attempt and not delivered.intersection(attempt.deliveries)
        if is_old and attempt is record.attempts[0] and not record.superseded:
            yield (
                f"{record.student.label}: {record.file_name} still counts, being later or on time. "
                "To choose a file yourself, use --student."
            )
    platforms = Counter(platform_of(r.student.platform).title or "file names" for r in records)
    sources = ", ".join(f"{count} by {platform}" for platform, count in platforms.items())
    yield f"Stored {len(records)} of the course's {len(sheet.records)} students ({sources})."
    if summary.outdated:
        yield (
            f"{summary.outdated} others were graded before the lab or the grader changed. "
            f"`grader grade {sheet.lab}` grades everyone again."
        )


def print_withdrawal(summary: "RunSummary", *, discarded: bool) -> None:
    from grader.course.withdrawals import withdrawals

    ledger = summary.standing.ledger
    lab, left = ledger.lab, ledger.deliveries
    say(f"Forgot what it gave for {len(summary.students)} students. `grader grade` brings it back.")
    say(*about_moves(summary.standing.moves) or ["No mark changed."])
    gone = {delivery.id: delivery.source for delivery in summary.deliveries if delivery.source}
    for source in sorted({d.source for d in left if d.id not in gone} & set(gone.values())):
        first = "" if withdrawals(ledger, Path(source), None) else "move that file away and "
        say(f"Another delivery from {source} still counts. To withdraw it, {first}run this again.")
    if discarded:
        say(f"Their feedback pages and the zips were removed. Next: grader feedback {lab}")
    print_concerns((r.student.label, c) for r in summary.records for c in r.concerns)


def print_change(standing: Standing, student: str, *, overridden: bool = False) -> None:
    """`overridden` if the change was to their final mark."""
    moves = {(move.lab, move.student): move for move in standing.moves}
    records = [record for record in standing.sheet.records if record.student.id == student]
    for record in records:
        for each in record.credited:
            mark = shown(record.final_mark())
            unmoved = (
                f"{each.label}: {mark}, {'with no file' if record.has_no_file else 'as before'}"
            )
            say(str(moves.pop(("", each.id), unmoved)))
        say(record.lateness.allowances * bool(record.lateness.slip_days))
        if record.override.mark and not overridden:
            say("Their final mark is overridden, and that still holds.")
        print_concerns((record.student.label, concern) for concern in record.concerns)
    heading = (
        "Other marks that changed since the last command:" if records else "Marks that changed:"
    )
    say(*about_moves(moves.values(), heading))
