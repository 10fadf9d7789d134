"""Markdown cells: measured figures filled in, hints folded, and links to Colab and the briefing."""

import re
import textwrap
from typing import Any

from grader.build import addresses
from grader.build.filling import NOT_MEASURED, cited_in, fill_in
from grader.build.scoreboard import scoreboard
from grader.labs.content import SCOREBOARD
from grader.labs.lab import Lab, SourceCell
from grader.runtime.values import show

HINTS = ("a nudge", "the plan", "nearly the line")


def figures(lab: Lab) -> dict[str, Any]:
    """What a lab's prose may quote: its data sets, its figures, and its scoreboard."""
    board = {"scoreboard": scoreboard(lab)} if (lab.folder / SCOREBOARD).exists() else {}
    return (
        lab.datasets | {n: f["value"] for n, f in lab.content.baselines(lab.name).items()} | board
    )


def filled(lab: Lab, cell: SourceCell) -> str:
    values = figures(lab) if cited_in(cell.text) else {}  # which are read from several files
    return fill_in(cell.text, values, lab.source, cell.line)


def commentary(lab: Lab, cell: SourceCell) -> str:
    """Remarks on results. They may be untrue of a course's own data, so there only figures stay."""
    swapped, baselines = lab.content.swapped(), lab.content.baselines(lab.name)
    cited = cited_in(cell.text)
    theirs = [baselines[n] for n in cited if n in baselines and swapped & set(baselines[n]["data"])]
    if not theirs:
        return filled(lab, cell)
    lines = [
        f"- {figure['label']}: "
        + (
            NOT_MEASURED
            if figure["value"] is None
            else f"`{show(figure['value']).replace('`', '')}`"
        )
        for figure in theirs
    ]
    return "On this course's data, the reference solutions measure:\n\n" + "\n".join(lines)


def folded(summary: str, text: str) -> str:
    return f"<details>\n<summary><b>{summary}</b></summary>\n\n{text.strip()}\n\n</details>"


def hints(text: str, function: str, count: int) -> str:
    items = [textwrap.dedent("   " + item) for item in re.split(r"^\d\. ", text, flags=re.M)[1:]]
    titles = [f"Hint {i + 1} for <code>{function}</code>: {HINTS[i]}" for i in range(count)]
    return "\n\n".join(map(folded, titles, items))


def links(lab: Lab, *, badge: bool) -> str:
    return "\n\n".join(filter(None, [to_colab(lab, badge=badge), to_briefing(lab)]))


def to_colab(lab: Lab, *, badge: bool) -> str:
    if badge and (address := addresses.on_colab(lab)):
        return f"[![Open in Colab]({addresses.COLAB}/assets/colab-badge.svg)]({address})"
    return (
        f"*Not in Colab or Jupyter yet? Open [colab.research.google.com]({addresses.COLAB}), "
        "choose* **File > Upload notebook**, *and give it this file.*"
    )


def to_briefing(lab: Lab) -> str:
    if not (briefing := addresses.briefing(lab)):
        return ""
    page = named(briefing.title, briefing.address())
    return f"**Before you start**, read the briefing, {page}, on the course site."


def to_sections(lab: Lab, cell: SourceCell) -> str:
    """If the cell opens an exercise, the sections of the briefing that teach it."""
    heading = re.search(r"^#+ (Exercise \d+|Stretch)\b", cell.text, flags=re.M)
    if not heading or not (briefing := addresses.briefing(lab)):
        return ""
    found = [
        named(title, briefing.address(title)) for title in briefing.sections.get(heading[1], [])
    ]
    return f"*In the briefing: {' and '.join(found)}.*" if found else ""


def named(title: str, address: str) -> str:
    return f"[{title}]({address})" if address else f"“{title}”"
