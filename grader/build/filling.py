"""`{{name:format}}` in a text stands for a measured figure."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grader.errors import SourceError

FIGURE = re.compile(r"\{\{([a-z_][^{}\n]*)\}\}")
NOT_MEASURED = "(not measured)"  # for want of a model


def cited_in(text: str) -> list[str]:
    return list(dict.fromkeys(re.split(r"\W", inner)[0] for inner in FIGURE.findall(text)))


def fill_in(text: str, values: Mapping[str, Any], path: Path, start: int = 1) -> str:
    """Replace each `{{name:format}}` with that value. The text is from line `start` of `path`."""

    def fill(match: re.Match[str]) -> str:
        if values.get(cited_in(match[0])[0], "") is None:
            return NOT_MEASURED
        try:
            return f"{{{match[1]}}}".format(**values)
        except (LookupError, AttributeError, TypeError, ValueError) as error:
            line = start + text.count("\n", 0, match.start())
            problem = f"cannot fill in {match[0]} ({error!r}). There are: {', '.join(values)}"
            raise SourceError(path, line, problem) from None

    return FIGURE.sub(fill, text)
