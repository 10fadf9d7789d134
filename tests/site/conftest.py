import os
import subprocess
import sys

import pytest
from filelock import FileLock

from tests.site.browsers import ENGINES, Tab, serving
from tests.support import ROOT


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built site. Tests that run side by side share one build, which may give no warning."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "site"
    log = folder.with_suffix(".log")
    with FileLock(folder.with_suffix(".lock")):
        if not log.exists():
            command = [sys.executable, "-m", "sphinx", "-q", "-W", ROOT / "docs", folder]
            done = subprocess.run(command, capture_output=True, text=True)
            log.write_text(f"The build failed:\n{done.stderr}" if done.returncode else "")
    assert not log.read_text(), log.read_text()
    return folder


@pytest.fixture(
    scope="session", params=[pytest.param(e, marks=pytest.mark.thorough) for e in ENGINES]
)
def tab(request, site):
    with request.param() as browser, serving(site) as address:
        yield Tab(browser, address)
