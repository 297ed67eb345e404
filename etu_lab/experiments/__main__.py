"""``python -m etu_lab.experiments``: regenerate the stored results."""

import argparse
from pathlib import Path

from etu_lab import experiments
from etu_lab._shared.saving import check_new, save
from etu_lab.experiments import _RESULTS, _STORED_C


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m etu_lab.experiments",
        description="Rerun Tables 2 and 3 on the paper's seven data sets, and replace the stored "
        "results. It takes a few minutes.",
    )
    parser.add_argument(
        "--to",
        type=Path,
        default=_RESULTS / "stored.csv",
        metavar="FILE",
        help="write here instead",
    )
    path = parser.parse_args(arguments).to
    try:
        if path.resolve() != (_RESULTS / "stored.csv").resolve():
            check_new(path)
        table = experiments.run(C=_STORED_C).round(6).to_csv(index=False, lineterminator="\n")
        note = "# Stored results. Regenerate them with: python -m etu_lab.experiments\n"
        save(path, (note + table).encode(), replace=True)
    except (OSError, ValueError) as error:
        parser.exit(1, f"{error}\n")
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
