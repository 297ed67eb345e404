"""Build the notebooks from their text sources: ``python tools/build.py [04 …]``.

The build goes one way, by executing, because `jupytext --sync` goes by file times: it can discard
an edit and keep stale outputs.
"""

import subprocess
import sys
import time
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from etu_lab._course.copies import built_from, digest

sys.path.insert(0, str(Path(__file__).parents[1]))
from tools.gather import gather  # noqa: E402

WIDGET = "application/vnd.jupyter.widget-view+json"
STILLS = "__import__('importlib').import_module('etu_lab.teaching._explorer.unrun').install()"


def build(source: Path) -> None:
    """Execute ``src/NAME.py`` and write ``NAME.ipynb``, with stills in place of each widget."""
    target = source.parent.parent / f"{source.stem}.ipynb"
    if (gathered := gather(source)) != source.read_text(encoding="utf-8"):
        source.write_text(gathered, encoding="utf-8", newline="\n")
    notebook = jupytext.read(source)
    _protect_edits(target, notebook)
    metadata = {
        "kernelspec": notebook.metadata.kernelspec,
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        "etu_lab": {"built_from": digest(notebook)},
    }
    client = NotebookClient(
        notebook,
        timeout=300,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=[f"--IPKernelApp.exec_lines={STILLS}"],
    )
    client.execute(cwd=str(target.parent), stderr=subprocess.DEVNULL)  # the kernel's own log
    notebook.metadata = nbformat.from_dict(metadata)  # without versions, which differ by machine
    for number, cell in enumerate(notebook.cells):
        cell.id = f"{source.stem[:2]}-{number}"  # random ids would change with every build
        if cell.cell_type == "code":
            _keep_stills(cell)
    nbformat.write(notebook, target)


def _protect_edits(target: Path, notebook: NotebookNode) -> None:
    """Refuse to replace a notebook that was edited apart from its source."""
    if target.exists():
        old = nbformat.read(target, 4)
        if digest(old) not in (digest(notebook), built_from(old)):
            raise ValueError(
                f"{target} has edits that its source lacks. Copy across what you want to keep, "
                "then move or delete the notebook and build again."
            )


def _keep_stills(cell: NotebookNode) -> None:
    for output in cell.outputs:
        if output.get("name") == "stderr":
            raise ValueError(f"A lesson must run without warnings, but printed:\n{output.text}")
        if "explorer" in output.get("metadata", {}).get("etu_lab", {}) and WIDGET in output.data:
            raise ValueError("The kernel could not load the stills. Is this checkout installed?")
    cell.outputs = [output for output in cell.outputs if WIDGET not in output.get("data", {})]


def main(prefixes: list[str]) -> None:
    """Build the sources whose names start with one of `prefixes`, or all of them."""
    sources = sorted(Path("notebooks/src").glob("*.py"))
    chosen = [source for source in sources if source.name.startswith(tuple(prefixes) or "")]
    if not chosen:
        sys.exit("No such source in notebooks/src. Run this from the root of a checkout.")
    for source in chosen:
        start = time.perf_counter()
        try:
            build(source)
        except (CellExecutionError, ValueError) as error:
            sys.exit(f"{source}: {error}")
        print(f"{source.stem}: {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
