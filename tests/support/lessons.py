"""Run a lesson's cells in this process, so that tests can reach its variables and explorers."""

import ast
import collections
import contextlib
import functools
import io
import itertools
import linecache
import re
import symtable
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import jupytext
from matplotlib.text import Text

from etu_lab.teaching import Explorer, Slider

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
NAMES = [path.stem for path in sorted(NOTEBOOKS.glob("src/*.py"))]


@dataclass
class Lesson:
    cells: list
    names: dict = field(default_factory=lambda: {"__name__": "__main__"})
    results: dict = field(default_factory=dict)  # cell number → the value that the cell shows
    openings: list = field(default_factory=list)  # each explorer's picture when its cell ran

    def __getitem__(self, name):
        return self.names[name]

    @property
    def explorers(self):
        return [result for result in self.results.values() if isinstance(result, Explorer)]


def cells_of(name):
    return jupytext.read(NOTEBOOKS / "src" / f"{name}.py").cells


def run(prefix):
    """Run the lesson whose name starts with `prefix`, once for all tests."""
    return _run(next(name for name in NAMES if name.startswith(prefix)))


@functools.cache
def _run(name):
    lesson = Lesson(cells_of(name))
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        for number, cell in enumerate(lesson.cells):
            if cell.cell_type == "code":
                result = lesson.results[number] = run_cell(cell.source, lesson.names)
                if isinstance(result, Explorer):
                    lesson.openings.append(result.scene.canvas.render(result.values)[0].tobytes())
    return lesson


def run_cell(source, names):
    """Execute code as a notebook does, and return the value of a final expression."""
    filename = f"<cell {hash(source)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    tree = ast.parse(source)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, filename, "exec"), names)
    return last and eval(compile(ast.Expression(last.value), filename, "eval"), names)


def sentence(explorer, preset=None, **values):
    """The live sentence at a preset, or at the opening with some values changed."""
    start = explorer.scene.presets[preset] if preset else explorer.scene.start
    with explorer.scene.canvas.drawn(start | values) as (text, _):
        return text


def states(explorer):
    """The opening, a guess's answer, the presets, each option and slider end, and two corners."""
    start, controls = explorer.scene.start, explorer.scene.controls
    found = [start, explorer.scene.settled, *explorer.scene.presets.values()]
    for name, control in controls.items():
        ends = control.values[:: len(control.values) - 1] if isinstance(control, Slider) else None
        found += [start | {name: value} for value in ends or control.values]
    found += [{name: control.values[end] for name, control in controls.items()} for end in (0, -1)]
    return list({explorer.scene.state(values): values for values in found}.values())


def layout_faults(explorer, values):
    """Labels that leave the figure or run into each other. Render these values first."""
    canvas = explorer.scene.canvas
    with canvas.drawn(values):
        renderer = canvas.figure.canvas.get_renderer()
        boxes = [(text.get_text(), _box(text, renderer)) for text in _labels(canvas.figure)]
    page = canvas.figure.bbox.padded(2)
    faults = [
        f"{text!r} is cut off"
        for text, box in boxes
        if not (page.contains(*box.p0) and page.contains(*box.p1))
    ]
    faults += [
        f"{one!r} overlaps {other!r}"
        for (one, box), (other, other_box) in itertools.combinations(boxes, 2)
        if box.padded(-2).overlaps(other_box.padded(-2))
    ]
    return faults


def _labels(figure):
    texts = list(figure.texts)
    for ax in figure.axes:
        texts += [child for child in ax.get_children() if isinstance(child, Text)]
        if ax.get_legend():
            ax.get_legend().draw(figure.canvas.get_renderer())  # drawing places its entries
            texts += ax.get_legend().get_texts()
        for axis in (ax.xaxis, ax.yaxis):
            if ax.axison and axis.get_visible():
                texts += [axis.label, *(tick.label1 for tick in axis._update_ticks())]
    # A slanted label's upright box is mostly empty, so it would be a false alarm.
    return [t for t in texts if t.get_visible() and t.get_text() and t.get_rotation() % 90 == 0]


def _box(text, renderer):
    if hasattr(text, "update_positions"):
        text.update_positions(renderer)
    return Text.get_window_extent(text, renderer)  # without an annotation's arrow


def shared_names(cells):
    """Names that two cells set and that something else relies on: they make order matter."""
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    setters, relied_on = collections.Counter(), set()
    for source in sources:
        top = symtable.symtable(source, "cell", "exec")
        own = {s.get_name() for s in top.get_symbols() if s.is_assigned()}
        setters.update(own)
        relied_on |= {s.get_name() for s in top.get_symbols() if s.is_referenced()} - own
        for table in top.get_children():
            kind = table.get_name().strip("<>")  # newer Pythons write "<genexpr>"
            at_once = kind in ("listcomp", "dictcomp", "setcomp", "genexpr", "lambda")
            relied_on |= _globals_read(table) - (own if at_once else set())
    for cell in cells:  # a learner may paste in any solution
        for code in re.findall(
            r"Solution</summary>.*?```python\n(.*?)```", cell.source, flags=re.S
        ):
            symbols = symtable.symtable(code, "solution", "exec").get_symbols()
            setters.update(s.get_name() for s in symbols if s.is_assigned())
    return sorted(name for name in relied_on if setters[name] > 1)


def _globals_read(table):
    found = {s.get_name() for s in table.get_symbols() if s.is_global()}
    return found.union(*map(_globals_read, table.get_children()))
