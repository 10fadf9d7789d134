"""The checks of a notebook that is built already. Running every mistake again takes seconds."""

import contextlib
import json
from collections.abc import Sequence

from grader.build.setup_cell import frozen_in
from grader.labs.freezing import check_of
from grader.labs.suite import Suite
from grader.runtime.judging import Check, thaw


def visible_checks(suite: Suite, secret: Sequence[Check]) -> list[Check]:
    """The notebook's checks. `secret` were frozen here, so they show what this machine gives."""
    built = built_checks(suite)
    return [
        known if (known := built.get(c.name)) and agree(known, c) else check_of(suite, c.name)
        for c in secret
    ]


def built_checks(suite: Suite) -> dict[str, Check]:
    """None, unless `grader build` made the notebook from these very sources."""
    lab = suite.lab
    if path := lab.content.find(f"notebooks/{lab.stem}.ipynb"):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            notebook = json.loads(path.read_bytes())
            if notebook["metadata"]["text_as_data"]["sources"] == suite.digest:
                cells = {cell["id"]: "".join(cell["source"]) for cell in notebook["cells"]}
                return {c["name"]: thaw(c) for c in frozen_in(cells["setup"])["checks"]}
    return {}


def agree(built: Check, secret: Check) -> bool:
    return (
        built.probes == secret.probes[: len(built.probes)]
        and (built.real, built.growth) == (secret.real, secret.growth)
        and not secret.challenge
    )
