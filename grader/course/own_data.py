"""An instructor's own text or labelled CSV, made into a data set that replaces one of ours."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path

from grader.course.folder import Course
from grader.course.own_text import corpus
from grader.course.own_topics import documents
from grader.course.settings import OwnTable
from grader.errors import UsageError
from grader.labs.content import SWAPPED, keep_in_cache
from grader.runtime.fetching import DataSet
from grader.writing import write_whole


def prepare_data(course: Course) -> None:
    """Bring the course's data/swapped.json into line with course.toml."""
    folder, content, settings = course.folder, course.content, course.settings
    replaces = content.settings()["swappable"]
    swaps: dict[str, DataSet] = {}
    if settings.corpus:
        about = "It is a text that your instructor chose."
        swaps[replaces["corpus"]] = kept(
            settings.corpus, ".txt", corpus(folder / settings.corpus), about
        )
    if isinstance(table := settings.topics, OwnTable):
        about = "Each document comes with the class that it belongs to."
        data = json.dumps(documents(folder / table.file, table), ensure_ascii=False)
        swaps[replaces["topics"]] = kept(table.file, ".json", data, about)
    elif table and table != replaces["topics"]:
        if table not in (known := content.settings()["topic_sets"]):
            raise UsageError(
                f"course.toml: topics: {table!r} is not one of {', '.join(known)}. "
                'A file is given as { file = "mine.csv", text = "COLUMN", label = "COLUMN" }.'
            )
        swaps[replaces["topics"]] = content.datasets()[table]

    path, text = folder / SWAPPED, json.dumps({k: asdict(v) for k, v in swaps.items()}, indent=1)
    if not swaps:
        path.unlink(missing_ok=True)
    elif not path.exists() or path.read_text(encoding="utf-8") != text:
        write_whole(path, text.encode())


def kept(source: str, suffix: str, text: str, about: str) -> DataSet:
    data = text.encode()
    digest, title = hashlib.sha256(data).hexdigest(), Path(source).name.partition(".")[0]
    dataset = DataSet(
        title,
        f"course-data-{digest[:12]}{suffix}",
        digest,
        megabytes=round(len(data) / 1e6, 1),
        about=about,
        licence="the course's own",
    )
    keep_in_cache(dataset, data)
    return dataset
