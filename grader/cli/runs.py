"""Telling the instructor what a command did to the course."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli.marks import print_concerns, print_results
from grader.course.clashes import clashes
from grader.course.folder import Course
from grader.course.moves import Move, shown
from grader.course.publishing import Standing, require_work, standing_of
from grader.course.records import MarkSheet, Record
from grader.errors import printable, warn
from grader.intake.uploads import Upload
from grader.marking.results import Result
from grader.platforms import platform_of
from grader.text import number, spelled

if TYPE_CHECKING:
    from grader.course.history import MarkHistory
    from grader.course.releasing import Released
    from grader.course.runs import RunSummary
    from grader.exports.export import Export


def say(*lines: str, aside: bool = False) -> None:
    for line in filter(None, lines):
        print(printable(line), file=sys.stderr if aside else sys.stdout)


def about_moves(moves: Iterable[Move], heading: str = "Marks that changed:") -> list[str]:
    lines = [f"  {move}" for move in moves]
    return [heading, *lines] if lines else []


def current_marks(course: Course, lab: str, *, for_nbgrader_too: bool = False) -> Standing:
    """For a command that only reads: course.toml or formgrader may have moved some."""
    standing = standing_of(course, lab, for_nbgrader_too=for_nbgrader_too)
    say(*about_moves(standing.moves, "Marks that changed since the last command:"))
    require_work(standing.sheet)
    return standing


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


def about_lateness(sheet: MarkSheet) -> Iterator[str]:
    if penalised := [r.student.label for r in sheet.records if r.penalty]:
        yield f"With a late penalty ({len(penalised)}): {', '.join(penalised)}"
    if slipped := [f"{r.student.label} {n}" for r in sheet.records if (n := r.lateness.slip_days)]:
        yield f"Slip days used ({len(slipped)}): {', '.join(slipped)}"
    if waiting := [r.student.platform for r in sheet.records if r.awaits_time]:
        yield (
            f"{len(waiting)} have no time of submission yet, so nothing was deducted. "
            f"`grader grade {sheet.lab} --roster FILE` reads it from "
            f"{platform_of(waiting[0]).title}'s worksheet."
        )
    untimed = [
        r for r in sheet.records if r.attempts and r.lateness.due and not r.lateness.submitted
    ]
    untimed = [
        r for r in untimed if not (r.awaits_time or platform_of(r.student.platform).marks_late)
    ]
    if untimed and sheet.has_late_policy:
        yield f"{len(untimed)} have no time of submission, so nothing was deducted."
    if sheet.unclaimed:
        yield f"With an extension, but no work under that ID: {', '.join(sheet.unclaimed)}"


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


def print_export(export: "Export", out: Path) -> int:
    """Returns the exit status. A student who handed in nothing is listed, but is no fault."""
    say(f"Wrote {export.filled} marks to {out}.", *export.notes, *about_lateness(export.sheet))
    if export.missing:
        say(f"No submission, so left as they were ({len(export.missing)}):")
        say(*(f"  {student}" for student in export.missing))
    concerns = export.sheet.concerns
    print_concerns(dict.fromkeys(export.problems + concerns))
    return int(bool(export.problems or concerns))


def print_history(history: "MarkHistory") -> None:
    say(history.student.label, *(f"  {spelled(time)}  {event}" for time, event in history.events))
    say(
        *(
            f"\n{student.label} is excused, so no total counts this lab."
            for student in history.excused
        )
    )
    if not (record := history.record):
        say("\nNo work of theirs counts.")
        return
    say("\nAs it stands, with today's course.toml:", *(f"  {line}" for line in sum_of(record)))
    print_concerns((record.student.label, concern) for concern in record.concerns)


def sum_of(record: Record) -> Iterator[str]:
    late = record.lateness
    if record.group:
        yield f"It is the work of {record.group}: {', '.join(s.label for s in record.credited)}."
    yield from (f"{other.student.label}'s file does not count." for other in record.superseded)
    if record.has_no_file:
        yield f"Final mark: {shown(record.final_mark(), record.max_score)}, given with no file"
        return
    yield f"{record.file_name or 'No file'} counts ({record.status.replace('_', ' ')})."
    yield from (f"{other.attempt.file.name} {other.reason}." for other in record.passed_over)
    for answer in record.answers.values():
        remarks = [answer.mark.status.replace("_", " ")] if answer.mark else []
        remarks += ["marked by hand"] * bool(answer.by_hand.mark)
        remarks += ["with extra credit"] * bool(answer.by_hand.extra)
        yield "  ".join([f"{answer.name}: {shown(answer.score, answer.points)}", *remarks])
    if late.due:
        handed_in = spelled(late.submitted) if late.submitted else "at a time that is not known"
        yield f"Due {spelled(late.due)}, and handed in {handed_in}."
    yield from filter(None, [late.allowances])
    if record.penalty:
        yield f"Late penalty: {number(record.penalty)}, for {late.days} days begun."
    overridden = ", by an override" * bool(record.override.mark)
    yield f"Final mark: {shown(record.final_mark(), record.max_score)}{overridden}"
