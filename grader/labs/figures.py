"""figures.toml: the label, tolerance, data and settings of each figure that a lab measures."""

import json
import re
import string
from collections.abc import Mapping
from typing import Annotated, Any

import pydantic
from pydantic import Field

from grader.errors import GraderError
from grader.labs.content import FIGURES
from grader.labs.lab import Lab
from grader.labs.toml_files import read_toml, validated
from grader.runtime.values import Plain, leaves, plain, rounded, uncomparable

Baseline = dict[str, Any]  # a figure's entry in data/baselines.json
PRECISION = 1e-4  # of a float that has no stated tolerance, relative to its size

Margin = Annotated[int | float, Field(ge=0, allow_inf_nan=False)]
Share = Annotated[str, Field(pattern=r"^\d+(\.\d+)? ?%$")]


class Figure(pydantic.BaseModel, strict=True):
    label: str = Field(default="", description="text in quotes")
    tolerance: Margin | Share = Field(default="", description='0 or more, or a share, "25%"')
    # By default, all of the lab's.
    data: str | None = Field(default=None, description='names in one text, "first second"')
    settings: dict[str, Any] = Field(default={}, description="a table, { name = value }")
    # In the closing table, where the rest are folded.
    headline: bool = Field(default=False, description="true or false")


def declared(lab: Lab) -> dict[str, Figure]:
    path = lab.folder / FIGURES
    entries = read_toml(path).items()
    figures = {name: validated(entry, Figure, f"{path}: {name}") for name, entry in entries}
    for name, figure in figures.items():
        for stray in set((figure.data or "").split()) - lab.datasets.keys():
            raise GraderError(f"{path}: {name}: {stray!r} is not in the lab's `data`.")
    return figures


def baselines_of(lab: Lab, measured: Mapping[str, Any]) -> dict[str, Baseline]:
    """In the order of figures.toml, and then any that it does not describe."""
    figures, values = declared(lab), {name: rounded(plain(v)) for name, v in measured.items()}
    for name in figures.keys() - values.keys():
        raise GraderError(
            f"{lab.folder / FIGURES}: nothing measures {name}. Remove it there, or give it to "
            f"checkpoint.record({name}=...) in a provided cell."
        )
    for name in (name for name in values if uncomparable(values[name])):
        problem = f"is {uncomparable(values[name])}, which cannot be compared"
        raise GraderError(f"{lab.source}: the figure {name} {problem}. Use numbers or strings.")
    baselines = {}
    for name in figures | values:
        figure = figures.get(name, Figure())
        data = lab.handed_out if figure.data is None else figure.data.split()
        baselines[name] = {
            "label": figure.label or name.replace("_", " "),
            "value": values[name],
            "tolerance": tolerance_of(figure, values[name]),
            "data": {key: lab.datasets[key].digest for key in data},
            "settings": {key: filled(v, values) for key, v in figure.settings.items()},
        }
    return dict(json.loads(json.dumps(baselines, default=str)))


def tolerance_of(figure: Figure, value: Plain) -> float:
    if not isinstance(figure.tolerance, str):
        return figure.tolerance
    size = max((abs(leaf) for leaf in leaves(value) if isinstance(leaf, float)), default=0)
    share = float(figure.tolerance[:-1]) / 100 if figure.tolerance else PRECISION
    return float(f"{share * size:.2g}") if size else 0


def filled(setting: Any, values: Mapping[str, Plain]) -> Any:
    """A setting that was itself measured is written as in prose: "{{best[0]}}"."""
    quoted = isinstance(setting, str) and re.fullmatch(r"\{\{(.+)\}\}", setting)
    try:
        return string.Formatter().get_field(quoted[1], (), values)[0] if quoted else setting
    except (LookupError, AttributeError, TypeError, ValueError):
        raise GraderError(f"{FIGURES}: the setting {setting} is not a measured figure.") from None
