"""Telling the instructor where the term stands."""

import json
from collections.abc import Iterator

from grader.cli.marks import by_concern
from grader.cli.tables import print_table
from grader.cli.telling import say
from grader.course.lab_grades import LabGrade, WorkState
from grader.course.moves import shown
from grader.course.status import LabStatus, TermStatus
from grader.course.term import Term, Transcript
from grader.text import number, plural, spelled

MOST = 10  # names or moves in a list of `status`


def print_status(status: TermStatus, *, as_json: bool) -> None:
    term = status.term
    if as_json:
        print(json.dumps(status_as_json(status), indent=1))
        return
    seen = {WorkState.GRADED, *(state for lab in status.labs for state in lab.students)}
    states = [state for state in WorkState if state in seen]
    heads = ["lab", "stage", "due", "weight", *states, "need a person", "export"]
    rows = [
        [
            *(lab.lab, lab.stage, spelled(term.course.local(lab.due)) if lab.due else ""),
            number(term.weights[lab.lab]) if lab.lab in term.weights else "",
            *(str(lab.students.get(state) or "") for state in states),
            str(len(dict(lab.concerns)) or ""),
            lab.export,
        ]
        for lab in status.labs
        if lab.lab in term.dues
    ]
    if rows:
        print_table(f"{term.course.title}: {plural(len(term.transcripts), 'student')}", heads, rows)
    if others := [lab.lab for lab in status.labs if lab.lab not in term.dues]:
        say(f"Not released: {', '.join(others)}\n")
    section("Needs a person:", [*waiting(status), *term.blockers])
    section(
        "Out of date:", [f"{lab.lab}: {what}" for lab in status.labs for what in lab.out_of_date]
    )
    moves = list(map(str, status.moves))
    more = [f"and {len(moves) - MOST} more, which `grader export` lists"] * (len(moves) > MOST)
    section("Marks that changed since they were last listed:", [*moves[:MOST], *more])
    if term.transcripts:
        totals = sum(transcript.total is not None for transcript in term.transcripts)
        withheld = sum(bool(transcript.withheld) for transcript in term.transcripts)
        say(f"Totals so far: {totals}" + f", and {withheld} withheld" * bool(withheld) + ".")


def section(heading: str, lines: list[str]) -> None:
    if lines:
        say(heading, *(f"  {line}" for line in lines))
        print()


def waiting(status: TermStatus) -> Iterator[str]:
    every = [(f"{lab.lab}: ", lab.concerns) for lab in status.labs]
    for where, concerns in [*every, ("", status.term.strangers)]:
        for concern, names in by_concern(concerns).items():
            whose = ", ".join(names) if len(names) <= MOST else plural(len(names), "student")
            yield f"{where}{whose}: {concern}"


def status_as_json(status: TermStatus) -> object:
    def of_lab(lab: LabStatus) -> object:
        return {
            "lab": lab.lab,
            "stage": lab.stage,
            "due": lab.due and lab.due.isoformat(),
            "weight": status.term.weights.get(lab.lab),
            "students": {state: lab.students.get(state, 0) for state in WorkState},
            "concerns": [{"student": who, "concern": what} for who, what in lab.concerns],
            "out_of_date": lab.out_of_date,
            "export": lab.export or None,
        }

    return {
        "labs": list(map(of_lab, status.labs)),
        "problems": [*status.term.blockers, *map(": ".join, status.term.strangers)],
        "moves": list(map(str, status.moves)),
        "students": list(map(transcript_as_json, status.term.transcripts)),
    }


def transcript_as_json(transcript: Transcript) -> object:
    return {
        "student": transcript.person.student.id,
        "name": transcript.person.student.name,
        "labs": {lab: {"state": g.state, "mark": g.mark} for lab, g in transcript.grades.items()},
        "total": transcript.total,
        "dropped": transcript.dropped,
        "withheld": transcript.withheld or None,
        "slip_days_left": transcript.slip_days_left,
    }


def print_transcript(term: Term, transcript: Transcript, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(transcript_as_json(transcript), indent=1))
        return
    rows = [
        [
            lab,
            str(g.state) if g.mark is None else shown(g.mark, term.sheets[lab].max_score),
            number(term.weights[lab]),
            "; ".join([*["dropped"] * (lab in transcript.dropped), *remarks_on(g, transcript)]),
        ]
        for lab, g in transcript.grades.items()
    ]
    print_table(transcript.person.student.label, ["lab", "mark", "weight", ""], rows)
    if transcript.total is not None:
        say(f"Total: {number(transcript.total)}%")
    else:
        say(f"No total: {transcript.withheld or 'nothing counts yet.'}")
    if transcript.slip_days_left is not None:
        say(f"Slip days left: {transcript.slip_days_left}")


def remarks_on(grade: LabGrade, transcript: Transcript) -> Iterator[str]:
    if not (record := grade.record):
        return
    if record.group or record.student.id != transcript.person.student.id:
        yield f"as {record.group or record.student.label}"
    if record.lateness.slip_days:
        yield plural(record.lateness.slip_days, "slip day")
    if record.penalty:
        yield f"{number(record.penalty)} off for {plural(record.lateness.days, 'day')} late"
    if record.override.mark:
        yield "overridden"
