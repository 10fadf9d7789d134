"""What several tests share."""

import sys
from types import SimpleNamespace

import pytest

from benchmarks.synthetic import build_of
from grader.labs.content import BUNDLED, Content

ROOT = BUNDLED
LABS = Content().labs()
KERNELS = [pytest.param(sys.executable, id="installed")] + [
    pytest.param(str(ROOT / f".venv-{name}/bin/python"), marks=getattr(pytest.mark, name), id=name)
    for name in ("colab", "newest")
]


def reference(name):
    """A lab's solutions and provided functions, by name."""
    lab = build_of(name).lab
    return lab.load(lab.source)


def loaded(name, *modules):
    """What these files of baselines/ define, with that lab's solutions in place."""
    scope = {}
    for module in modules:
        scope |= build_of(name).lab.load(ROOT / f"baselines/{module}.py")
    return SimpleNamespace(**scope)


def figures(name):
    return {key: figure["value"] for key, figure in Content().baselines(name).items()}
