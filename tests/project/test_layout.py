"""Imports run one way, down to the plumbing, and enter a folder by its face."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import etu_lab

PACKAGE = Path(etu_lab.__file__).parent
FLOORS = [
    {"_shared"},
    {"metrics", "_tables", "_course"},
    {"_maths"},
    {"pu", "etu", "calibration", "populations", "bounds", "counterexample"},
    {"rules", "estimators", "_isotron", "experiments", "datasets", "scores"},
    {"_job"},
    {"teaching"},
    {"_cli"},
]
FLOOR = {room: floor for floor, rooms in enumerate(FLOORS) for room in rooms}


def imported(code):
    """Each name that some code imports from the package, split at its dots, without "etu_lab"."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                package, *parts = f"{prefix}{alias.name}".split(".")
                if package == "etu_lab" and parts:
                    yield parts


def faults(room, code):
    for other, *inside in imported(code):
        if other != room and FLOOR[other] > FLOOR[room]:
            yield f"{other} is on a higher floor"
        if other != room and any(name.startswith("_") for name in inside):
            yield f"{'.'.join([other, *inside])} is private"


def sources():
    for path in sorted(PACKAGE.rglob("*.py")):
        room = path.relative_to(PACKAGE).with_suffix("").parts[0]
        if room != "__init__":
            yield room, path, path.read_text("utf-8")


def test_nothing_imports_from_above_or_from_behind_another_folders_face():
    assert [(path, fault) for room, path, code in sources() for fault in faults(room, code)] == []


def test_no_two_folders_need_each_other():
    needs = {room: set() for room in FLOOR}
    for room, _, code in sources():
        needs[room] |= {other for other, *_ in imported(code)} - {room}
    assert set(TopologicalSorter(needs).static_order()) == set(FLOOR)  # which refuses a cycle


@pytest.mark.parametrize(
    "code",
    [
        "import etu_lab.teaching",
        "import etu_lab.etu._integral as integral",
        "from etu_lab import teaching",
        "from etu_lab.etu import _integral",
        "def late():\n    from etu_lab.etu._integral import quadrature",
    ],
)
def test_every_way_to_import_is_seen(code):
    assert len(list(faults("rules", code))) == 1
