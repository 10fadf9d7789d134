"""What several tests share."""

import sys
from collections import ChainMap
from functools import cache
from types import SimpleNamespace

import pytest

from benchmarks.synthetic import build_of
from grader.labs.content import BUNDLED, Content

ROOT = BUNDLED
NEURAL = [name for name in Content().labs() if build_of(name).lab.extras]
LABS = [name for name in Content().labs() if name not in NEURAL]
EVERY_LAB = [*LABS, *(pytest.param(name, marks=pytest.mark.neural) for name in NEURAL)]
# For a test that takes many seconds for each lab: `make test` gives it only the first two.
SLOWLY = [
    *LABS[:2],
    *(pytest.param(name, marks=pytest.mark.thorough) for name in LABS[2:]),
    *EVERY_LAB[len(LABS) :],
]
KERNELS = [pytest.param(sys.executable, id="installed")] + [
    pytest.param(str(ROOT / f".venv-{name}/bin/python"), marks=getattr(pytest.mark, name), id=name)
    for name in ("colab", "newest")
]


def reference(name):
    """By name, all that a lab's notebook, solutions and provided modules define or import."""
    lab = build_of(name).lab
    importer = lab.importer()
    scopes = [importer.load(path) for path in [lab.source, *lab.folder.glob("provided/*.py")]]
    return dict(ChainMap(*scopes, *(vars(module) for module in importer.modules.values())))


@cache
def loaded(name):
    return SimpleNamespace(**reference(name))


def figures(name):
    return {key: figure["value"] for key, figure in Content().baselines(name).items()}
