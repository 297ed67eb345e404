"""Settings that every test shares."""

import os
import shutil
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("MPLBACKEND", "Agg")
# Two test processes on two cores gain nothing from more threads.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def real_predictions():
    """Gives the path of a file in the folder `predictions` beside ETU_LAB_DATA, or skips."""

    def path(name):
        folder = os.environ.get("ETU_LAB_DATA")
        if not folder or not (found := Path(folder).parent / "predictions" / name).is_file():
            pytest.skip(f"There is no predictions/{name} beside ETU_LAB_DATA.")
        return found

    return path


def pytest_addoption(parser):
    parser.addoption("--sweep", action="store_true", help="add the tests that are marked `sweep`")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "real_predictions" in getattr(item, "fixturenames", ()):
            item.add_marker("data")
    if not config.getoption("sweep"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("sweep")])
        items[:] = [item for item in items if not item.get_closest_marker("sweep")]


@pytest.fixture(scope="session")
def browser():
    from support import lab

    if lab.find_chromium() is None:
        verdict = pytest.fail if os.environ.get("CI") else pytest.skip
        verdict("No Chromium: put it on PATH, or give its path in the variable CHROMIUM.")
    with lab.chromium() as instance:
        yield instance


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """JupyterLab on a copy of the notebooks folder, with file times as a fresh clone may have."""
    from support import lab

    folder = tmp_path_factory.mktemp("notebooks")
    shutil.copytree(lab.NOTEBOOKS, folder, dirs_exist_ok=True)
    for source in folder.glob("src/*.py"):
        os.utime(source, (0, time.time() - 3600))
    for notebook in folder.glob("*.ipynb"):
        notebook.touch()
    with lab.jupyterlab(folder) as instance:
        yield instance
