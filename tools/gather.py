"""Copy a lesson's figure into a deck, which must show the same picture and still run alone.

A cell marked ``gather="04.neighbours"`` gets the code of that explorer from lesson 4, with whatever
it needs from the cells above it. If the cell holds the line `OWN`, the lesson's call of `explore`
is left out, and what follows that line is kept, so that a deck can ask a question of its own.
"""

import ast
import subprocess
import symtable
import sys
from pathlib import Path

import jupytext

OWN = "# From here on, the code is this notebook's own."


def gather(source: Path) -> str:
    """Return a source's text, with each marked cell filled from its lesson."""
    notebook = jupytext.read(source)
    wanted = [cell for cell in notebook.cells if "gather" in cell.metadata]
    if not wanted:
        return source.read_text(encoding="utf-8")
    copied: list[str] = []
    for cell in wanted:
        number, name = cell.metadata.gather.split(".")
        [lesson] = source.parent.glob(f"{number}_*.py")
        above, figure = _cells_up_to(lesson, name)
        _, marker, own = cell.source.partition(OWN)
        if marker:
            figure = figure.partition(f"{name} = explore(")[0] + marker + own
        else:
            figure = figure.removesuffix(f"\n{name}")  # which would show the explorer too early
        heading = f"# Gathered from {lesson.stem} by the build: edit it there."
        needed = [text for text in _needed_by(figure, above) if text not in copied]
        copied += needed
        cell.source = _formatted("\n".join([heading, *needed, "", figure]))
    config = jupytext.config.load_jupytext_config(str(source))
    return jupytext.writes(notebook, "py:percent", config=config)


def _cells_up_to(lesson: Path, name: str) -> tuple[str, str]:
    """Return the code above an explorer's cell, and that cell's code."""
    cells = [cell.source for cell in jupytext.read(lesson).cells if cell.cell_type == "code"]
    [place] = (i for i, code in enumerate(cells) if f"\n{name} = explore(" in code)
    return "\n".join(cells[:place]), cells[place]


def _needed_by(code: str, above: str) -> list[str]:
    """Return, in order, the statements above some code that set the names that it reads."""
    sets, reads = _names(code)
    missing = reads - sets
    lines = above.splitlines()
    needed = []
    for statement in reversed(ast.parse(above).body):
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        text = "\n".join(lines[first - 1 : statement.end_lineno])
        sets, reads = _names(text)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            if sets & missing:
                statement.names = [n for n in statement.names if (n.asname or n.name) in missing]
                needed.append(ast.unparse(statement))
        elif sets & missing:
            needed.append(text)
            missing = (missing - sets) | reads
    return needed[::-1]


def _formatted(code: str) -> str:
    command = [sys.executable, "-m", "ruff", "format", "-"]
    root = Path(__file__).parents[1]  # which has the settings
    return subprocess.check_output(command, input=code, encoding="utf-8", cwd=root).strip()


class _AsGenerators(ast.NodeTransformer):
    """From Python 3.12, symtable lists a comprehension's variables among the notebook's own."""

    def visit(self, node: ast.AST) -> ast.AST:
        node = self.generic_visit(node)
        if isinstance(node, ast.ListComp | ast.SetComp):
            return ast.GeneratorExp(node.elt, node.generators)
        if isinstance(node, ast.DictComp):
            return ast.GeneratorExp(ast.Tuple([node.key, node.value]), node.generators)
        return node


def _names(code: str) -> tuple[set[str], set[str]]:
    """Return the notebook's names that some code sets, and those that it reads."""
    with_scopes = ast.unparse(_AsGenerators().visit(ast.parse(code)))
    top = symtable.symtable(with_scopes, "cell", "exec")
    sets = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    return sets, globals_read(top)


def globals_read(table: symtable.SymbolTable) -> set[str]:
    """Return the notebook's names that a scope reads, or any scope inside it."""
    found = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
    return found.union(*map(globals_read, table.get_children()))
