"""List the numbers in a lesson's prose that its tests never read: ``python tools/unread.py 04``."""

import sys
from pathlib import Path

import pytest

if __name__ == "__main__":
    prefix = sys.argv[1]
    [tests] = (Path(__file__).parents[1] / "tests/lessons").glob(f"test*_{prefix}*.py")
    status = pytest.main(["-q", "--tb=short", str(tests)])
    print(*sys.modules["support.prose"].of(prefix).unread(), sep="\n")
    sys.exit(status)
