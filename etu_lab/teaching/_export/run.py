"""Read a notebook, and execute it in a kernel that records its explorers."""

import contextlib
import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jupytext
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode, v4

from etu_lab import _course
from etu_lab.teaching._export import answers, slides


def read(path: Path) -> NotebookNode:
    """Return the notebook in an .ipynb file or a jupytext .py file."""
    if not path.is_file():
        raise ValueError(f"There is no file {path}. Name a notebook, or none for the whole course.")
    if path.suffix not in (".ipynb", ".py"):
        raise ValueError(f"{path} is not a notebook: its name must end in .ipynb or .py.")
    try:
        notebook = jupytext.reads(path.read_text(encoding="utf-8-sig"), fmt=path.suffix[1:])
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs = []
    except Exception as error:  # the readers raise whatever a broken file leads them to
        raise ValueError(f"{path} cannot be read as a notebook: {str(error)[:200]}") from None
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise ValueError(f"{path} is a notebook in {language}. Only Python can be exported.")
    return notebook


def name_cell(path: Path, notebook: NotebookNode, index: int) -> str:
    """Say which cell is meant: by its place, counting from 1, and by its first line."""
    first = notebook.cells[index].source.strip().partition("\n")[0]
    return f"{path}, cell {index + 1} (`{first[:60]}{'…' if len(first) > 60 else ''}`)"


class Run:
    """One execution of a notebook, which another thread may stop."""

    def __init__(self, path: Path, notebook: NotebookNode) -> None:
        self.path = path
        self.notebook = notebook
        self._stopped = threading.Event()
        # With no folders to search, the only kernel is this Python, which surely has etu_lab.
        specs = KernelSpecManager(kernel_dirs=[])
        self._manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)

    def execute(self, frames: int, budget: int, as_slides: bool, tick: Callable[[], Any]) -> None:
        """Fill in the notebook's outputs, calling `tick` after each cell of code."""
        if self._stopped.is_set():
            return
        client = NotebookClient(
            self.notebook,
            km=self._manager,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
        )
        # The cores go to other notebooks, whatever the shell allows a single one.
        env = os.environ | {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
        env.pop("MPLBACKEND", None)  # or pyplot's figures would not reach the page
        with contextlib.ExitStack() as stack:
            # On Windows, ZeroMQ needs a selector loop. nbclient would leave this thread's open.
            stack.callback(ensure_event_loop(prefer_selector_loop=True).close)
            folder = self.path.resolve().parent
            if folder == _course.FOLDER.resolve():  # an installed package is no place to write in
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            kernel = client.setup_kernel(cwd=folder, env=env, cleanup_kc=True, **quiet)
            try:
                stack.enter_context(kernel)
            except RuntimeError as error:
                raise ValueError(f"No kernel could be started for {self.path}: {error}") from None
            for index, cell in enumerate(self.notebook.cells):
                if cell.cell_type == "code" and not self._stopped.is_set():
                    unseen = as_slides and slides.kind(cell) == "skip"
                    self._execute_cell(client, index, 0 if unseen else frames, budget, as_slides)
                    tick()

    def stop(self) -> None:
        """Make `execute` end soon."""
        self._stopped.set()
        if process := getattr(self._manager.provisioner, "process", None):
            process.kill()

    def _execute_cell(
        self, client: Any, index: int, frames: int, budget: int, as_slides: bool
    ) -> None:
        cell = self.notebook.cells[index]
        where = name_cell(self.path, self.notebook, index)
        try:
            install = _call("recorder", f"install({frames}, {budget}, {as_slides})")
            request = client.kc.execute(install, silent=True)
            reply = client.wait_for_reply(request)["content"]
            if reply["status"] != "ok":
                raise ValueError(f"{where} cannot be recorded: {reply.get('evalue')}")
            client.execute_cell(cell, index)
            if arguments := answers.arguments(cell):
                form = v4.new_code_cell(_call("answers", f"show({arguments})"))
                client.execute_cell(form, index, store_history=False)
                self.notebook.cells[index] = cell  # nbclient has put the other in its place
                cell.outputs[-1:] = form.outputs or cell.outputs[-1:]
        except CellExecutionError as error:
            raise _failure(where, error.ename, error.evalue) from None
        except DeadKernelError:
            raise ValueError(f"{where} ended its kernel. Did it run out of memory?") from None
        for output in cell.outputs:  # IPython reports a failure to display, and then carries on
            if output.output_type == "error" and "raises-exception" not in slides.tags(cell):
                raise _failure(where, output.ename, output.evalue)


def without_colours(text: str) -> str:
    """Remove a terminal's escape codes."""
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text)


def _call(module: str, call: str) -> str:
    """Return code that calls into one of our modules, and binds no name in the notebook."""
    return f"__import__('importlib').import_module('{__package__}.{module}').{call}"


def _failure(where: str, name: str, value: str) -> ValueError:
    return ValueError(f"{where} failed with {name}: {without_colours(value)}".rstrip(": "))
