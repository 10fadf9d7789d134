"""A file's Work: the student's own statements, and those of the lab's that they need."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

from grader.answers.cells import Document, SubmittedCell
from grader.answers.dependencies import Dependencies, is_data_work
from grader.answers.identity import check_lab, checked_in, may_be_an_answer
from grader.answers.release import Release, is_machinery
from grader.answers.statements import STATEMENT_LIMIT, Statement, require_few, statements_of
from grader.answers.written import written_answers

Found = Sequence[tuple[SubmittedCell, Statement]]
# A checkpoint's title or a row of the closing table, as every release has shown them.
SHOWN = re.compile(r"(?m)^ {0,2}([✓✗]) ([\w.]+)(?:: | \(stretch\)|  )")
ANY = "*"  # among the data sets
CARD_LIMIT = 2_000  # characters
STILL_RAISES = re.compile(r"(?m)^\s*raise NotImplementedError")


@dataclass(frozen=True)
class Work:
    statements: tuple[Statement, ...]
    # As the cells were last run, if that is known; and as they stand.
    orders: tuple[tuple[int, ...], ...]
    datasets: frozenset[str]  # and other strings, in the loaders that the answers come to use
    stubs: frozenset[str]  # those that are still in the file
    in_prose: frozenset[str]  # answers in a text cell
    used_reference: frozenset[str]
    shown_passed: Mapping[str, str]  # the saved output that says so; it can only ask for a person
    shown_failed: frozenset[str]
    # Neither of these bears on a mark.
    written: Mapping[str, str] = field(compare=False)
    notes: tuple[str, ...] = field(compare=False)

    def finished(self, release: Release) -> int:
        """How many of the lab's answers have been written, rightly or not."""
        written = dict.fromkeys(release.graded, 0)
        for s in (s for s in self.statements if may_be_an_answer(s, release)):
            for name in s.binds & written.keys():
                parts = sum(n.startswith(f"{name}.") for n in release.functions[release.lab])
                returns = (
                    s.kind != "definition" or parts or re.search(r"\b(return|yield)\b", s.source)
                )
                left = len(STILL_RAISES.findall(s.source))
                written[name] = max(written[name], (parts or 1) - left if returns else 0)
        return sum(written.values())


def every_statement(document: Document) -> Iterator[tuple[SubmittedCell, Statement]]:
    for cell in document.cells:
        found = statements_of(cell.text) if cell.is_code else [Statement("prose", cell.text)]
        yield from ((cell, statement) for statement in found)


def find_work(document: Document, release: Release) -> Work:
    found = list(islice(every_statement(document), STATEMENT_LIMIT + 1))
    require_few(len(found))
    check_lab([statement for _, statement in found], release, document.is_script)

    stubs = {stub.fingerprint: name for name, stub in release.stubs.items()}
    provided = {statement.fingerprint for statement in release.provided}
    code = [
        (cell, as_provided(s) if s.fingerprint in provided else s)
        for cell, s in found
        if s.kind not in ("prose", "magic") and s.fingerprint not in stubs
    ]
    own = [(cell, s) for cell, s in code if not (s.provided or is_machinery(s))]
    kept, reached = relevant([*missing(code, release), *code], release)
    as_they_stand = tuple(range(len(kept)))
    as_run = tuple(sorted(as_they_stand, key=lambda i: kept[i][0].count or math.inf))

    prose = "\n".join(s.source for _, s in found if s.kind == "prose")
    passed, failed = saved_verdicts(document)
    loaders = "".join(s.source for name in reached for s in release.setup_code.get(name, ()))
    is_computed = re.search(r"""dataset\((?!["'])""", loaders)  # so it could be any of them
    return Work(
        statements=tuple(statement for _, statement in kept),
        orders=tuple(dict.fromkeys([as_run, as_they_stand])),
        datasets=frozenset(
            re.findall(r"""["']([\w-]+)["']""", loaders) + [ANY] * bool(is_computed)
        ),
        stubs=frozenset(stubs[s.fingerprint] for _, s in found if s.fingerprint in stubs),
        in_prose=frozenset(re.findall(r"\b(?:def|class) +(\w+) *[(:]", prose))
        & release.stubs.keys(),
        used_reference=frozenset(n for _, s in code for f, n in s.calls if f == "use_reference"),
        shown_passed=passed,
        shown_failed=failed,
        written=written_answers(document, release),
        notes=tuple(repairs(document, found, own, release.graded)),
    )


def saved_verdicts(document: Document) -> tuple[dict[str, str], frozenset[str]]:
    """The passes, each with its cards, and the failures. The cell that was run last decides."""
    passed, failed = dict[str, str](), set[str]()
    for cell in sorted(document.cells, key=lambda cell: cell.count):
        for sign, name in dict.fromkeys(SHOWN.findall(cell.shown)):
            if sign == "✓":
                card = " ".join(cell.shown[:CARD_LIMIT].split())
                passed[name] = f"{passed.get(name, '')} {card}"[:CARD_LIMIT]
            else:
                passed.pop(name, None)
                failed.add(name)
    return passed, frozenset(failed - passed.keys())


@cache
def as_provided(statement: Statement) -> Statement:
    return replace(statement, provided=True)


def missing(code: Found, release: Release) -> Found:
    """The lab's own statements that the file has lost. They were once in the student's kernel."""
    present = {s.fingerprint for _, s in code}
    bound = set[str]().union(*(s.binds for _, s in code))
    return [
        (SubmittedCell(True, "", count=-1), s)
        for s in release.provided
        if s.fingerprint not in present and not (is_data_work(s) and (s.binds | s.changes) & bound)
    ]


def relevant(code: Found, release: Release) -> tuple[Found, set[str]]:
    """Without the lab's statements that nothing needs; and the names that the answers reach."""
    statements = [statement for _, statement in code]
    order = [i for i, statement in enumerate(statements) if not is_machinery(statement)]
    dependencies = Dependencies(statements, order)
    reached = dependencies.reach(release.stubs)
    chosen = dependencies.with_makers({i for i in order if not statements[i].provided}, ())
    chosen |= dependencies.making(reached)
    return [pair for i, pair in enumerate(code) if i in chosen or pair[1].calls], reached


def repairs(
    document: Document, found: Found, own: Found, functions: Sequence[str]
) -> Iterator[str]:
    """What was out of the ordinary. None of it costs a mark."""
    labelled = any(cell.grade_id for cell in document.cells)
    defined = Counter(name for _, s in own if s.kind == "definition" for name in s.binds)
    moved = {n for cell, s in own if s.kind == "definition" for n in s.binds if cell.grade_id != n}
    assigned = {name for _, s in own if s.kind == "other" for name in s.binds}
    checked = checked_in(s for _, s in found)
    if document.is_script:
        yield "The file was read as a Python script."
    elif not labelled:
        yield "The cells have lost their metadata; the answers were found by name."
    if labelled and (names := [name for name in functions if name in moved]):
        yield f"Found outside their own cells: {', '.join(names)}."
    if names := [name for name in functions if defined[name] > 1]:
        yield (
            f"Defined more than once: {', '.join(names)}. A function counts as it stood at its "
            "checkpoint, or at the end of the file."
        )
    if names := [name for name in functions if name in assigned and defined[name]]:
        yield f"Assigned to as well as defined: {', '.join(names)}. The function still counts."
    if names := [name for name in functions if name not in checked]:
        yield f"Graded though the checkpoint cell is gone: {', '.join(names)}."
    if count := sum(s.kind == "magic" for _, s in found):
        yield f"Magics and shell lines were left out ({count}); code under %time still ran."
    if broken := [s for _, s in found if s.kind == "broken"]:
        first = " ".join(broken[0].problem.split())
        yield f"Statements with a syntax error were left out ({len(broken)}). The first: {first}"
