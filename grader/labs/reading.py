"""Reading and checking lab.py, a jupytext notebook in the percent format."""

import re
from dataclasses import fields
from pathlib import Path
from typing import Any

from grader.errors import SourceError
from grader.labs.content import MANIFEST, NOTEBOOK, OWN_DATA, Content
from grader.labs.definitions import definitions, parse
from grader.labs.exercises import read_exercises
from grader.labs.lab import Lab, SourceCell
from grader.labs.toml_files import line_with, read_toml, toml_source
from grader.runtime.fetching import DataSet

# For each type of cell, its roles (the first is the default) and the options that they take.
ROLES: dict[str, dict[str, dict[str, Any]]] = {
    "markdown": {
        "prose": {"only": str},
        "hints": {},
        "reveal": {"summary": str, "only": str},
        "written": {"name": str},
        "note": {},
    },
    "code": {
        "provided": {"folded": str, "only": str},
        "setup": {},
        "answer": {
            "points": int | float | dict,
            "stretch": bool,
            "choices": list,
            "tolerance": int | float,
        },
    },
}
KINDS = {
    str: "text in quotes",
    list: "a list, [a, b]",
    list[str]: 'a list of texts in quotes, ["a", "b"]',
    int: "a whole number",
    int | float: "a number",
    int | float | dict: "a number, or one for each method",
    bool: "true or false",
}
HEADER = {"title": str, "slug": str, "data": list, "megabytes": int}
DATA_SET = {
    f.name: int | float if f.type is float else f.type for f in fields(DataSet) if f.compare
}


def read_lab(content: Content, name: str) -> Lab:
    import jupytext

    path = content.folder(name) / NOTEBOOK
    text = path.read_text(encoding="utf-8-sig")
    parse(text, path)
    try:
        notebook = jupytext.reads(text, fmt="py:percent")
    except Exception as error:
        raise SourceError(path, 1, f"the header is not valid YAML: {error}") from None
    for manifest in *content.every(MANIFEST), path.parent / OWN_DATA:
        check_data_sets(manifest)
    header = read_header(notebook.metadata.get("lab"), path, content)
    markers = [n for n, line in enumerate(text.split("\n"), 1) if re.match(r"\s*# ?%%(\s|$)", line)]
    if len(markers) != len(notebook.cells):
        raise SourceError(path, 1, "all text after the header must be in a cell that starts `# %%`")
    cells = tuple(read_cell(*pair, path) for pair in zip(notebook.cells, markers, strict=True))
    check_order(cells, path)
    answers, own = [c for c in cells if c.role == "answer"], content.own_datasets(name)
    return Lab(
        name=name,
        title=header["title"],
        stem=f"{name}_{header['slug']}",
        cells=cells,
        exercises=tuple(e for c in answers for e in read_exercises(c, path, content)),
        datasets={key: content.dataset(key) for key in header.get("data", []) if key not in own}
        | own,
        megabytes=header.get("megabytes", 1024),
        folder=path.parent,
        content=content,
    )


def read_header(header: Any, path: Path, content: Content) -> dict[str, Any]:
    if not isinstance(header, dict) or not {"title", "slug"} <= set(header):
        raise SourceError(path, 1, "the header needs `jupyter: lab:` with a `title` and a `slug`")
    check_options(header, HEADER, "the header", path, 1)
    if not re.fullmatch(r"\w+", header["slug"]):
        raise SourceError(path, 1, "`slug` is part of a file name: use letters, digits and _")
    for name in header.get("data", []):
        if name not in content.datasets() | content.own_datasets(path.parent.name):
            raise SourceError(path, 1, f"there is no data set {name!r}: list it in {MANIFEST}")
    return header


def check_data_sets(path: Path) -> None:
    source = toml_source(path)
    for name, entry in read_toml(path).items():
        if not isinstance(entry, dict):
            problem = f"{name} is not a data set: each starts with one line, [its_name]"
            raise SourceError(path, line_with(name, source), problem)
        line = line_with(f"[{name}]", source)
        check_options(entry, DATA_SET, f"[{name}]", path, line)
        for key in "title", "model" if entry.get("model") else "file":
            if not entry.get(key):
                raise SourceError(path, line, f'[{name}] needs {key} = "..."')


def is_of(value: object, kind: Any) -> bool:
    if kind == list[str]:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return isinstance(value, kind)


def check_options(
    given: dict[str, Any], known: dict[str, Any], of: str, path: Path, line: int
) -> None:
    for key, value in given.items():
        if key not in known:
            takes = ", ".join(known) or "no options"
            raise SourceError(path, line, f"{of} has an unknown option {key!r}; it takes {takes}")
        if not is_of(value, known[key]):
            raise SourceError(
                path, line, f"{key}={value!r} has the wrong type: it is {KINDS[known[key]]}"
            )


def read_cell(cell: Any, marker: int, path: Path) -> SourceCell:
    options = {k: v for k, v in cell.metadata.items() if k != "lines_to_next_cell"}
    if "incorrectly_encoded_metadata" in options:
        problem = 'each option is name=value, in JSON: points=2, stretch=true, choices=["A", "B"]'
        raise SourceError(path, marker, problem)
    roles = ROLES.get(cell.cell_type)
    if roles is None:
        raise SourceError(path, marker, "a cell is code or [markdown]")
    role = options.pop("role", next(iter(roles)))
    if not isinstance(role, str) or role not in roles:
        raise SourceError(
            path, marker, f"a {cell.cell_type} cell's role is one of {', '.join(roles)}"
        )
    check_options(options, roles[role], f"this {role} cell", path, marker)
    if role == "written" and not re.fullmatch(r"\w+", options.get("name", "")):
        raise SourceError(path, marker, 'a written question needs name="one_word"')
    if role == "hints" and re.findall(r"^(\d)\. ", cell.source, re.M) != ["1", "2", "3"]:
        raise SourceError(
            path, marker, "hints are a list 1. 2. 3.: a nudge, the plan, nearly the line"
        )
    versions = ("instructor",) if role == "provided" else ("workshop", "graded")
    if options.get("only", versions[0]) not in versions:
        raise SourceError(path, marker, f"here, `only` is {' or '.join(map(repr, versions))}")
    if role != "answer" and re.search(r"(BEGIN|END) SOLUTION", cell.source):
        raise SourceError(path, marker, 'a solution belongs in a cell with role="answer"')
    blank = len(cell.source) - len(cell.source.lstrip("\n"))
    return SourceCell(role, cell.source.strip("\n"), marker + 1 + blank, options)


def check_order(cells: tuple[SourceCell, ...], path: Path) -> None:
    if not cells or cells[0].role != "prose":
        raise SourceError(path, 1, "a lab starts with a [markdown] cell: its title")
    roles = [cell.role for cell in cells]
    if roles.count("setup") != 1 or "answer" not in roles:
        raise SourceError(path, 1, 'a lab needs one role="setup" cell and a role="answer" cell')
    names = set(definitions(path))
    for i, cell in enumerate(cells):
        if cell.role in ("provided", "answer") and i < roles.index("setup"):
            raise SourceError(path, cell.line - 1, "the setup cell comes before all other code")
        if cell.role == "hints" and "answer" not in roles[i:]:
            raise SourceError(path, cell.line - 1, "hints come before their answer")
        if cell.role == "note" and roles[i - 1] != "answer":
            raise SourceError(path, cell.line - 1, "a teaching note comes right after an answer")
        if cell.role == "written":
            if cell.options["name"] in names:
                raise SourceError(path, cell.line - 1, f"the name {cell.options['name']} is taken")
            names.add(cell.options["name"])
