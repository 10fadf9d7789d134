"""The TOML files that a lab's author types. A fault is reported by its file and its place."""

import re
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from grader.errors import GraderError

if TYPE_CHECKING:
    from pydantic import BaseModel

Model = TypeVar("Model", bound="BaseModel")


def toml_source(path: Path) -> str:
    """A file that does not exist is as good as an empty one."""
    try:
        return path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except UnicodeError:
        raise GraderError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def read_toml(path: Path) -> dict[str, Any]:
    text = toml_source(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        at, lines = re.search(r"at line (\d+)", str(error)), text.rstrip().split("\n")
        line = lines[: int(at[1]) if at else None][-1]
        raise GraderError(f"{path}: {error}. Correct this line: {line}") from None


def line_with(text: str, source: str) -> int:
    """Where a file's source first has this text, or else its first line."""
    return source.count("\n", 0, max(source.find(text), 0)) + 1


def validated(entry: object, model: type[Model], where: str) -> Model:
    """A table as a pydantic model. Each of the model's fields has a `description` of its kind."""
    from pydantic import ValidationError  # slow to import

    keys = model.model_fields
    if not isinstance(entry, dict):
        raise GraderError(f"{where}: this should be a table, with the keys {', '.join(keys)}.")
    for key in (key for key in entry if key not in keys):
        raise GraderError(f"{where}: there is no key {key!r}. The keys are {', '.join(keys)}.")
    try:
        return model.model_validate(entry)
    except ValidationError as error:
        first = error.errors()[0]
        key = str(first["loc"][0])
        found = "is missing" if first["type"] == "missing" else f"cannot hold {first['input']!r}"
        raise GraderError(f"{where}: {key} {found}. It is {keys[key].description}.") from None
