"""Imports run one way, from the command line down to the plumbing."""

import ast
from pathlib import Path

import etu_lab

PACKAGE = Path(etu_lab.__file__).parent
FLOORS = {"_shared": 0, "rules": 2, "estimators": 2, "experiments": 2, "datasets": 2}
FLOORS |= {"scores": 3, "teaching": 4, "_cli": 5}  # the rest are the algorithms, on floor 1
OLD_NAMES = {"_isotron.py", "teaching/_cli.py"}  # which only point to the new ones


def test_nothing_imports_from_a_floor_above_it():
    upward = set()
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("etu_lab"):
                rooms = [f"{node.module}.{alias.name}".split(".")[1] for alias in node.names]
                if max(FLOORS.get(room, 1) for room in rooms) > FLOORS.get(name.parts[0], 1):
                    upward.add(name.as_posix())
    assert upward == OLD_NAMES
