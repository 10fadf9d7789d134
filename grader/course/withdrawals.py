"""Finding again, for `grader forget`, what a path gave to `grader grade`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.course.copies import contents
from grader.course.deliveries import inside, source_of
from grader.course.facts import Delivery, File, Withdrawal
from grader.course.ledger import Ledger
from grader.intake.submissions import could_be_work
from grader.intake.uploads import Upload, find_uploads
from grader.platforms.downloads import Parts

Held = Mapping[tuple[Parts, str], Upload]  # what is at a path today, by place and digest


def withdrawals(ledger: Ledger, path: Path, student: str | None) -> list[Withdrawal]:
    """Of the latest delivery that was made from this path, or with these contents."""
    source = source_of(path)
    if worksheets := [w for w in ledger.worksheets if w.source == source and not student]:
        return [Withdrawal(max(reversed(worksheets), key=lambda w: bool(w.stamps)).id)]
    uploads = find_uploads(path) if path.exists() else []
    given = {(inside(upload.parts), contents(upload)[2]): upload for upload in uploads}

    def theirs(delivery: Delivery) -> list[File]:
        return [file for file in delivery.files if student in (None, file.student.id)]

    every = [d for d in ledger.every(Delivery) if d.source and theirs(d)]
    same = [delivery for delivery in every if holds_the_same(delivery, given, source)]
    here = [delivery for delivery in every if delivery.source == source]
    around = [delivery for delivery in every if Path(delivery.source) in Path(source).parents]
    # The closest kind of match decides even if all of it is withdrawn, so a repeat does no harm.
    closest = [delivery for delivery in same if delivery.source == source] or here or around or same
    ids = {delivery.id for delivery in closest}
    for delivery in (delivery for delivery in reversed(ledger.deliveries) if delivery.id in ids):
        files = [
            f for f in theirs(delivery) if closest is not around or lies_in(source, delivery, f)
        ]
        if files:
            some = tuple(file.path for file in files) if len(files) < len(delivery.files) else ()
            return [Withdrawal(delivery.id, some)]
    return [] if closest else list(of_unknown_source(ledger, given, student))


def holds_the_same(delivery: Delivery, given: Held, source: str) -> bool:
    """A folder may have gained files since it was graded."""
    held = {(inside(file.parts), file.digest) for file in delivery.files}
    work = {key for key, upload in given.items() if could_be_work(upload)}
    return held <= given.keys() and (delivery.source == source or work <= held)


def lies_in(source: str, delivery: Delivery, file: File) -> bool:
    return Path(delivery.source, *file.parts[1:]).is_relative_to(source)


def of_unknown_source(ledger: Ledger, given: Held, student: str | None) -> Iterator[Withdrawal]:
    """An earlier format kept each file's path, but not which were delivered together."""
    ends = {("/".join(place) or upload.name, digest) for (place, digest), upload in given.items()}
    for delivery in (delivery for delivery in ledger.deliveries if not delivery.source):
        paths = tuple(
            file.path
            for file in delivery.files
            if student in (None, file.student.id)
            and any(("/".join(file.parts[i:]), file.digest) in ends for i in range(len(file.parts)))
        )
        if paths:
            yield Withdrawal(delivery.id, paths)
