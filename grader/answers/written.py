"""Written answers: all that a student has typed below a question, in any kind of cell."""

import re
from collections import defaultdict
from collections.abc import Iterator

from grader.answers.cells import Cell, Document
from grader.answers.release import Release

PLACEHOLDER = "YOUR ANSWER HERE"
ELSEWHERE = "(Nothing was typed under the question. This is from elsewhere in the file.)"
SCRIPT_TEXT = re.compile(r'(?ms)(?<=\n\n)"""(.*?)"""$')  # Colab's "Download .py" has text cells so
# A comment, a string or a bare line of three words or more, in any script.
WORDS = re.compile(
    r"""(?m)(?:#|["']|^)[ \t]*(?:[^\s=#"']{1,40} +[^\s=#]{1,40} +[^\s=#]|[^\0-\u2e7f]{3})"""
)
CODE = re.compile(r"\s*(for|if|elif|while|with|from|import|return|def|class|assert|del)\b[^#]*$")


def written_answers(document: Document, release: Release) -> dict[str, str]:
    typed: dict[str, list[str]] = defaultdict(list)  # by question; elsewhere is ""
    question = ""
    for cell in cells_of(document) if release.questions else ():
        if cell.grade_id in release.questions:
            question = cell.grade_id
            typed[question].append(cell.text)
        elif not cell.is_code:
            question = read_text(cell.text, question, release, typed)
        elif not cell.text.lstrip().startswith("#@title Setup"):
            question = read_code(cell.text, question, release, typed)

    def joined(texts: list[str]) -> str:
        texts = [text.replace(PLACEHOLDER, "").strip() for text in texts]
        return "\n\n".join(dict.fromkeys(filter(None, texts)))

    elsewhere = joined(typed[""]) and f"{ELSEWHERE}\n\n{joined(typed[''])}"
    answers = {name: joined(typed[name]) or elsewhere for name in release.questions}
    return {name: text for name, text in answers.items() if text}


def cells_of(document: Document) -> Iterator[Cell]:
    if not document.is_script:
        yield from document.cells
        return
    script = "\n".join(cell.text for cell in document.cells)
    pieces = SCRIPT_TEXT.split(script.removeprefix("# -*- coding: utf-8 -*-"))
    yield from (Cell(i % 2 == 0, text) for i, text in enumerate(pieces))


def read_text(text: str, question: str, release: Release, typed: dict[str, list[str]]) -> str:
    """Add the lines that are not the handout's. Returns the question that is then open."""
    own: dict[str, list[str]] = defaultdict(list)
    for line in text.split("\n"):
        known, rest = split_line(line, release)
        if known and (asked := release.lines[known]) is not None:
            question = asked
        if rest or not known:
            own[question].append(rest)
    for name, lines in own.items():
        typed[name].append("\n".join(lines))
    return question


def split_line(line: str, release: Release) -> tuple[str, str]:
    """The part that is the handout's, and what was typed after it."""
    if not (bare := line.strip()) or bare in release.lines:
        return bare, ""
    asked = (asked.strip() for text in release.questions.values() for asked in text.split("\n"))
    known = max((start for start in asked if bare.startswith(start)), key=len, default="")
    return known, bare.removeprefix(known).strip() if known else line


def read_code(text: str, question: str, release: Release, typed: dict[str, list[str]]) -> str:
    """Scratch work leaves the question open, and the lab's next cell closes it."""
    defined = set(re.findall(r"(?m)^def (\w+)", text))
    if defined & release.stubs.keys():
        return ""
    lines = text.split("\n")
    own = [line for line in lines if line.strip() not in release.lines]
    only_comments = all(line.lstrip()[:1] in ("#", "") for line in lines)
    if only_comments or (question and any(WORDS.search(s) and not CODE.match(s) for s in own)):
        typed[question].append("\n".join(own))
    return "" if '"checkpoint" not in globals()' in text else question
