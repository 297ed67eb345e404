"""The export without a browser: which frames, how they are packed, and what gets written."""

import asyncio
import base64
import gc
import io
import itertools
import json
import math
import os
import re
import subprocess
import sys
import zlib
from pathlib import Path

import jupytext
import matplotlib
import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import same_color
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from etu_lab import _course
from etu_lab._cli import main
from etu_lab.teaching import Choice, Slider, colors, explore, panels, steps
from etu_lab.teaching._export import command, documents, films, plan, slides, targets
from etu_lab.teaching._export.maths import mathml
from etu_lab.teaching._export.prose import Prose, plain
from etu_lab.teaching._export.recorder import record
from etu_lab.teaching._export.tiles import TILE, TOLERANCE, Packer
from etu_lab.teaching._figures import as_picture

pytestmark = pytest.mark.xdist_group("export")

WAVES = """
import numpy as np
from matplotlib.figure import Figure
from etu_lab.teaching import Slider, explore, steps
figure = Figure(figsize=(2, 1))
figure.subplots().set(xlim=(0, 99), ylim=(-1, 1))
wave = lambda ax, k: ax.plot(np.sin(k * np.arange(100)))
explore(figure, wave, k=Slider("k", steps(0, 2, 0.01), 0.37), presets={"p": {"k": 1.234}})
"""


def notebook(path, *sources):
    cells = [new_markdown_cell(s) if s.startswith("# ") else new_code_cell(s) for s in sources]
    jupytext.write(
        new_notebook(cells=cells), path, fmt="py:percent" if path.suffix == ".py" else None
    )
    return path


def export(*arguments):
    main(["export", *map(str, arguments)])


def failure(*arguments):
    with pytest.raises(SystemExit) as error:
        export(*arguments)
    return str(error.value)


def films_in(page):
    found = re.findall('<script type="application/json">(.*?)</script>', page.read_text("utf-8"))
    return [json.loads(text) for text in found]


@st.composite
def explorers(draw):
    sizes = draw(st.lists(st.tuples(st.booleans(), st.integers(2, 9)), max_size=3))
    controls = [(Slider if slider else Choice)("c", range(size)) for slider, size in sizes]
    state = st.tuples(*(st.integers(0, size - 1) for _, size in sizes))
    return controls, draw(st.lists(state, min_size=1, max_size=4))


def planned(controls, anchors, frames=math.inf):
    """The states of as many whole batches as fit."""
    states = []
    for batch in plan.batches(controls, anchors):
        if states and len(states) + len(batch) > frames:
            break
        states += batch
    return states


@given(explorers())
def test_the_plan_has_every_state_once_and_the_opening_and_presets_first(explorer):
    controls, anchors = explorer
    order = planned(controls, anchors)
    assert sorted(order) == list(itertools.product(*(range(len(c.values)) for c in controls)))
    assert order[: len(set(anchors))] == list(dict.fromkeys(anchors))
    first = planned(controls, anchors, 1)
    for i, control in enumerate(controls):
        stops = control.values if isinstance(control, Choice) else [0, control.values[-1]]
        assert all((*anchors[0][:i], stop, *anchors[0][i + 1 :]) in first for stop in stops)


@given(st.integers(60, 1500))
def test_any_budget_leaves_a_grid_so_that_no_control_moves_another(frames):
    controls = [Slider("a", steps(0.01, 0.99, 0.01)), Slider("b", range(19)), Choice("c", "xy")]
    states = planned(controls, [(17, 6, 0), (79, 3, 1)], frames)
    assert set(states) == set(itertools.product(*map(set, zip(*states, strict=True))))
    assert 0.75 * frames <= len(states) <= frames


@pytest.mark.parametrize("count", [10, 25, 60])
def test_a_thinned_slider_has_no_wide_gap(count):
    stops = sorted(planned([Slider("a", range(1001))], [(170,)], count))
    assert np.diff(np.ravel(stops)).max() <= 2.5 * 1000 / (count - 1)


def test_a_vast_grid_is_not_listed():
    assert 150 <= len(set(planned([Slider("a", range(1000))] * 8, [(5,) * 8], 300))) <= 300


def numbers(pixels):
    return np.array(Image.fromarray(pixels).convert("RGBA")).view("<u4")[..., 0]


def unpack(chunks, width, height):
    """The pictures in some chunks, by a route that shares no code with the page's."""
    tiles, opening = [None], None
    shape = math.ceil(height / TILE), math.ceil(width / TILE)
    for chunk in chunks:
        sheet = np.array(Image.open(io.BytesIO(base64.b64decode(chunk["sheet"]))).convert("RGB"))
        corners = itertools.product(*(range(0, side, TILE) for side in sheet.shape[:2]))
        tiles += [sheet[y : y + TILE, x : x + TILE] for y, x in corners][: chunk["tiles"]]
        maps = np.frombuffer(zlib.decompress(base64.b64decode(chunk["maps"])), "<u4")
        for own in maps.reshape(-1, *shape):
            opening = own if opening is None else opening
            rows = [np.hstack([tiles[n] for n in row]) for row in np.where(own, own, opening)]
            yield np.vstack(rows)[:height, :width]


@given(st.integers(1, 70), st.integers(1, 70), st.lists(st.integers(0, 3), min_size=1, max_size=4))
@pytest.mark.slow
def test_any_picture_comes_back_within_the_tolerance(width, height, seeds):
    packer, pictures, chunks = Packer(width, height), [], []
    for seed in seeds:
        pixels = np.random.default_rng(seed).integers(220, 256, (height, width, 3), np.uint8)
        pixels[: 16 * seed] = 255
        pictures.append(pixels)
        packer.add(numbers(pixels))
        chunks.append(packer.chunk())
    for ours, back in zip(pictures, unpack(chunks, width, height), strict=True):
        assert np.abs(ours.astype(int) - back).max() <= TOLERANCE


def test_fills_keep_their_colour_and_a_background_is_stored_once():
    backgrounds = np.random.default_rng(0).integers(240, 256, (2, 16, 16, 3), np.uint8)
    backgrounds = backgrounds.repeat(8, axis=1).repeat(8, axis=2)
    packer, pictures, chunks = Packer(128, 128), [], []
    for i in range(6):
        pictures.append(backgrounds[i % 2].copy())
        pictures[-1][:4, :4] = i
        packer.add(numbers(pictures[-1]))
        chunks.append(packer.chunk())
    assert [chunk["tiles"] for chunk in chunks[1:]] == [16, 1, 1, 1, 1]
    assert np.array_equal(list(unpack(chunks, 128, 128)), pictures)


@pytest.mark.slow
def test_panels_are_cut_apart_only_where_no_frame_draws():
    def film(reach):
        figure, (left, _) = panels(2, height=1.5)
        left.set(xlim=(0, 1), ylim=(0, 1))

        def draw(left, right, x):
            left.plot([0, x], [0.5, 0.5], clip_on=False)

        return record(explore(figure, draw, x=Slider("x", [0.5, reach])).scene, 9, 10**6)

    assert film(1.5)["pieces"] == []
    parted = film(1)
    _, cut = (piece["left"] for piece in parted["pieces"])
    assert 860 < cut < 1060
    assert all((p[:, cut - 3 : cut + 3] == 255).all() for p in unpack(parted["chunks"], 1920, 300))


@pytest.mark.slow
def test_a_colour_bar_and_its_numbers_stay_with_their_panel():
    figure, (left, right) = panels(2, height=2)
    bar = figure.colorbar(left.pcolormesh([[0, 1]]), ax=left).ax
    first, _ = record(explore(figure, lambda *axes: None).scene, 1, 1)["pieces"]
    assert bar.get_tightbbox().x1 < first["right"] < right.get_tightbbox().x0


@pytest.mark.slow
def test_four_panels_stack_in_twos_and_keep_their_y_axis_and_their_caption():
    figure, axes = panels(4, height=2)
    for ax in axes[1:]:
        ax.tick_params(labelleft=False)
    figure.supxlabel("A caption under them all")
    upper, lower, caption = record(explore(figure, lambda *axes: None).scene, 1, 1)["pieces"]
    assert axes[1].bbox.x1 < upper["right"] == lower["left"] < axes[2].bbox.x0
    assert upper["ruler"] == 0 and 40 < lower["ruler"] < axes[0].bbox.x0
    assert caption["left"] < lower["left"] < caption["right"] and caption["top"] == lower["bottom"]


@pytest.mark.slow
def test_a_page_keeps_to_its_budget_and_shares_it(tmp_path, capsys):
    path = notebook(tmp_path / "waves.py", WAVES, WAVES)
    export(path, "--to", tmp_path, "--megabytes", 0.8)
    assert 0.5e6 < (tmp_path / "waves.html").stat().st_size <= 0.8e6
    one, other = films_in(tmp_path / "waves.html")
    assert abs(len(one["chunks"]) - len(other["chunks"])) <= 1
    for film in one, other:
        shown = [film["controls"][0]["texts"][frame["state"][0]] for frame in films.frames(film)]
        assert shown[:4] == ["0.370", "1.234", "0.000", "2.000"]
        assert 4 < len(shown) < 200
    assert "warning" not in capsys.readouterr().err

    export(path, "--to", tmp_path, "--megabytes", 0.01)
    assert [len(films.frames(film)) for film in films_in(tmp_path / "waves.html")] == [4, 4]
    assert "over its budget" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            "ratio = 1 / 0",
            "cell 3 (`ratio = 1 / 0`) failed with ZeroDivisionError: division by zero",
        ),
        ("import os\nos._exit(1)", "cell 3 (`import os`) ended its kernel"),
    ],
)
@pytest.mark.slow
def test_a_failing_notebook_names_its_cell_stops_the_rest_and_writes_nothing(
    tmp_path, source, cause
):
    earlier = tmp_path / "site" / "bad.html"
    targets.write({earlier: targets.MARK + "yesterday"})
    bad = notebook(tmp_path / "bad.ipynb", "# Title", "x = 1", source)
    endless = notebook(
        tmp_path / "endless.ipynb", "import time\ntime.sleep(200)\nopen('woke', 'x')"
    )
    assert f"bad.ipynb, {cause}" in failure(bad, endless, "--to", earlier.parent)
    assert os.listdir(earlier.parent) == ["bad.html"]
    assert earlier.read_text().endswith("yesterday")
    assert not (tmp_path / "woke").exists()


@pytest.mark.slow
def test_an_export_leaves_no_event_loop_open(tmp_path):
    def open_loops():
        loops = (item for item in gc.get_objects() if issubclass(type(item), asyncio.BaseEventLoop))
        return {loop for loop in loops if not loop.is_closed()}

    before = open_loops()
    gc.disable()  # or it might close a forgotten loop first
    try:
        export(notebook(tmp_path / "a.ipynb", "1"), "--to", tmp_path)
        assert open_loops() <= before
    finally:
        gc.enable()


V1, V2 = "memory/memory.limit_in_bytes", "memory.max"
CPU_V1 = {"cpu/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("files", "kernels"),
    [
        ({}, 4),
        ({"cpu.max": "max 100000", V2: "max"}, 4),
        ({"cpu.max": "100000 100000", V2: 2**33}, 1),
        ({"cpu.max": "200000 100000", V2: 2**33}, 2),
        ({"cpu.max": "max 100000", V2: 2**31}, 3),
        ({V2: 2**28}, 1),
        (CPU_V1 | {"cpu/cpu.cfs_quota_us": -1, V1: 2**63 - 4096}, 4),
        (CPU_V1 | {"cpu/cpu.cfs_quota_us": 50_000, V1: 2**33}, 1),
        (CPU_V1 | {"cpu/cpu.cfs_quota_us": 800_000, V1: 3 * 2**29}, 2),
    ],
)
def test_kernels_are_counted_by_the_containers_quota(tmp_path, monkeypatch, files, kernels):
    for name, value in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")

    def moved(function):
        return lambda path, *rest, **options: function(
            str(path).replace("/sys/fs/cgroup", str(tmp_path)), *rest, **options
        )

    with monkeypatch.context() as host:  # which shows 64 cores
        host.setattr(os, "cpu_count", lambda: 64)
        host.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
        host.delenv("LOKY_MAX_CPU_COUNT", raising=False)
        host.setattr(os.path, "exists", moved(os.path.exists))
        host.setattr("builtins.open", moved(open))
        host.setattr(command, "_CGROUP", tmp_path)
        assert command._kernels_at_once() == kernels


@pytest.mark.slow
def test_a_kernel_has_one_thread_whatever_the_shell_allows(tmp_path, monkeypatch):
    for name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS":
        monkeypatch.setenv(name, "2")
    code = "import numpy, threadpoolctl as t\n"
    code += "print('threads', max([1, *(pool['num_threads'] for pool in t.threadpool_info())]))"
    export(notebook(tmp_path / "a.ipynb", code), "--to", tmp_path)
    assert "threads 1" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.slow
def test_a_kernel_that_records_figures_loads_no_slow_library():
    code = "import sys; from etu_lab.teaching._export import answers, recorder"
    code += "; from etu_lab.teaching import panels; panels(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"nbformat", "seaborn", "pandas", "scipy", "sklearn"} & set(loaded)


def test_the_style_sheet_has_the_courses_colours():
    panels()
    style = matplotlib.rcParams
    named = [style[name] for name in ("text.color", "axes.edgecolor", "grid.color")]
    assert same_color(named, [colors.INK, colors.GREY, colors.FAINT])
    cycle = style["axes.prop_cycle"].by_key()["color"]
    assert same_color(cycle, [colors.INK, colors.POSITIVE, colors.OTHER, colors.GREY])


@pytest.mark.slow
def test_figures_that_share_a_renderer_do_not_show_in_each_other():
    def make(height, colour):
        figure, ax = panels(height=height)
        ax.set(facecolor=colour, title=colour)
        return explore(figure, lambda ax, x: ax.plot([0, x]), x=Slider("x", [1, 2])).scene

    scenes, alone = [], []
    for look in (1, "red"), (1, "blue"), (1.5, "green"):
        scenes.append(make(*look))
        alone.append(scenes[-1].render((1,))[0])
    for i in 0, 1, 0, 2, 2, 1:
        assert scenes[i].render((1,))[0] == alone[i]
        assert alone[i].height == (200, 200, 300)[i]
        as_picture(panels(height=1)[0])
        assert scenes[i].render((1,))[0] == alone[i]


def test_bad_input_is_refused_before_anything_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook(Path("a.ipynb"), "open('ran', 'x')")
    notebook(Path("a.py"), "open('ran', 'x')")
    nbformat.write(
        new_notebook(metadata={"kernelspec": {"name": "ir", "display_name": "R", "language": "R"}}),
        "r.ipynb",
    )
    for name, text in {"a.html": "mine", "cut.ipynb": '{"cells": [', "list.ipynb": "[]"}.items():
        Path(name).write_text(text)
    before = sorted(os.listdir())
    for arguments, message in {
        "a.ipynb --to .": "a.html exists, and no export wrote it",
        "a.ipynb --to a.html/deeper": "a.html is a file",
        "a.ipynb a.py --to out": "would both become",
        "a.ipynb b.ipynb --to out": "There is no file b.ipynb",
        "a.html --to out": "is not a notebook",
        "cut.ipynb --to out": "cut.ipynb cannot be read as a notebook",
        "list.ipynb --to out": "list.ipynb cannot be read as a notebook",
        "r.ipynb --to out": "Only Python",
        "a.ipynb --to out --frames 0": "--frames must be at least 1",
        "a.ipynb --to out --megabytes nan": "--megabytes must be above 0",
    }.items():
        assert message in failure(*arguments.split())
    assert sorted(os.listdir()) == before
    assert Path("a.html").read_text() == "mine"


def test_a_failure_while_writing_replaces_no_page(tmp_path):
    targets.write({tmp_path / "a.html": targets.MARK + "old"})
    with pytest.raises(UnicodeError):
        targets.write({tmp_path / "a.html": targets.MARK + "new", tmp_path / "b.html": "\ud800"})
    assert os.listdir(tmp_path) == ["a.html"]
    assert (tmp_path / "a.html").read_text().endswith("old")


@pytest.mark.slow
def test_with_no_notebook_named_the_course_becomes_a_linked_site(tmp_path, monkeypatch):
    course, site = tmp_path / "course", tmp_path / "new" / "site"
    course.mkdir()
    monkeypatch.setattr(_course, "FOLDER", course)
    links = "[one](01_a.ipynb#Part-two), [talk](talk.ipynb), [gone](07_gone.ipynb)"
    notebook(course / _course.START, f"# Start\n\n{links}\n\n[Onward](01_a.ipynb) →")
    notebook(course / "01_a.ipynb", "# First\n\n## Part two", "open('litter', 'x').close()")
    for name in ("which_rule", "glossary", "reading", "talk", "one_class", "lab"):
        notebook(course / f"{name}.ipynb", f"# {name}")
    export("--to", site)
    pages = [
        "01_a",
        "glossary",
        "index",
        "lab",
        "one_class.slides",
        "reading",
        "talk.slides",
        "which_rule",
    ]
    assert sorted(os.listdir(site)) == [f"{page}.html" for page in pages]
    assert not (course / "litter").exists()
    index, first = ((site / name).read_text("utf-8") for name in ("index.html", "01_a.html"))
    assert (
        '<a href="01_a.html#Part-two">one</a>, <a href="talk.slides.html">talk</a>, gone' in index
    )
    assert "Onward" not in index  # the page's own pager replaces the notebook's
    assert '<h2 id="Part-two">' in first
    assert 'rel="prev" href="index.html"' in first
    assert 'rel="next" href="which_rule.html"' in first

    export("--slides", "--to", tmp_path / "stage")
    assert os.listdir(tmp_path / "stage") == ["talk.slides.html"]
    export("--lectures", "--to", tmp_path / "all")
    decks = [f"{name}.slides.html" for name in ("00_start_here", "01_a", "one_class", "talk")]
    assert sorted(os.listdir(tmp_path / "all")) == decks


@pytest.mark.parametrize(
    ("tex", "characters"),
    [
        (r"\mathbb{E}[\mathbf{y}] \in \mathbb{R}", "𝔼[𝐲]∈ℝ"),
        (r"\boldsymbol\eta \in \mathcal H", "𝜼∈ℋ"),
        (r"\begin{aligned} a &< b \\ c &= d \end{aligned}", "a<bc=d"),
        (r"\arg\max_k h^*", "arg\u2009maxkh∗"),
        (r"\text{<b>} \hat u", "<b>uˆ"),
    ],
)
def test_maths_is_spelt_in_characters_that_any_browser_shows(tex, characters):
    assert plain(mathml(tex, display=True)) == characters


def test_an_operator_is_spaced_and_a_sign_is_not():
    assert "<mo>±</mo>" in mathml(r"a \pm b", display=False)
    assert '<mo lspace="0" rspace="0">−</mo>' in mathml("a = -b", display=False)


def rendered(markdown, folder=Path(), attachments=None):
    warnings = []
    return Prose(folder, lambda _: None, warnings.append).render(markdown, attachments), warnings


@pytest.mark.parametrize(
    "markdown",
    [
        "a $x_1 * y_1$ b",
        "text\n$$x_1$$\ntext",
        "> $$\n> x_1\n> $$",
        "| a |\n|--|\n| $x_1$ |",
        "<details><summary>Why $x_1$?</summary>\n\nSo.\n\n</details>",
        "\\begin{equation}\nx_1\n\\end{equation}",
    ],
)
def test_maths_is_found_wherever_jupyter_finds_it(markdown):
    text, warnings = rendered(markdown)
    assert "<msub><mi>x</mi><mn>1</mn></msub>" in text
    assert not (warnings or re.search(r"[$\\]|&gt;", text))


def test_dollars_in_code_are_left_alone_and_unknown_tex_is_reported():
    assert "<math" not in rendered("`$a$` and \\$5 or \\$6\n\n```\n$b$\n```")[0]
    for tex in (r"\nonsense x", r"\left( x^"):
        [warning] = rendered(f"${tex}$")[1]
        assert tex in warning


def test_images_go_into_the_page_and_none_is_fetched(tmp_path):
    (tmp_path / "my plot.png").write_bytes(b"abc")
    markdown = (
        "![](my%20plot.png) ![](attachment:a.png) ![logo](https://a.invalid/b.png) ![](no.png)"
    )
    text, warnings = rendered(markdown, tmp_path, {"a.png": {"image/png": "ZGVm"}})
    assert re.findall('src="(.*?)"', text) == [
        f"data:image/png;base64,{d}" for d in ("YWJj", "ZGVm")
    ]
    assert warnings == ["the image no.png was not found."]


def test_without_slide_types_each_figure_gets_a_slide():
    shown = nbformat.v4.new_output("display_data", {films.MIME: {}})
    cells = [
        new_markdown_cell("# Title\n## First\n```\n# a comment\n```"),
        new_code_cell(outputs=[shown]),
        new_code_cell("x = 1"),
        new_markdown_cell("## Second"),
        new_code_cell(outputs=[shown]),
        new_markdown_cell("Notice."),
    ]
    assert dealt(cells) == [["# Title"], ["## First", 1], ["## Second", 4]]
    assert dealt(cells, "notes")[2] == ["Notice."]


def dealt(cells, which="shown"):
    parts = (getattr(slide, which) for slide in slides.divide(cells, "Title"))
    return [[i if t is None else t.strip() for i, t in p if t is None or t.strip()] for p in parts]


def test_a_lessons_tags_make_its_lecture():
    def prose(text, *tags, **metadata):
        return new_markdown_cell(text, metadata={"tags": list(tags), **metadata})

    film, still = (
        nbformat.v4.new_output("display_data", {m: ""}) for m in (films.MIME, "image/png")
    )
    cells = [
        prose("# Title\n### Why?\nWelcome."),
        prose("## By hand\nA table.", "slide", notes="Slowly."),
        new_code_cell("1 + 1", metadata={"tags": ["slide-more"]}),
        prose("So it is.\n## Drag\nHere is a figure."),
        new_code_cell(outputs=[film]),
        prose("Press Shift+Enter.", "notebook-only"),
        prose("It moved."),
        prose("The library agrees.", "not-in-deck"),
        new_code_cell(outputs=[still]),
        prose("## Exercises\nWork.\n### Exercise 1.1\nMore work."),
        prose("## Remember\nThis.", "slide"),
    ]
    assert dealt(cells) == [
        ["# Title", "### Why?"],
        ["## By hand", "A table.", 2],
        ["## Drag", 4],
        ["## Remember", "This."],
    ]
    notes = [["Welcome."], ["Slowly.", "So it is."], ["Here is a figure.", "It moved."], []]
    assert dealt(cells, "notes") == notes


TABLE = "| a | b |\n|--|--|\n| 1 | 2 |"


def test_a_stated_heading_keeps_the_evidence_on_the_slide_and_the_paragraphs_in_the_notes():
    fold = "<details><summary>Proof</summary>\n\n$$z$$\n\n</details>"
    source = f"## Topic\nLong.\n\n{TABLE}\n\n{fold}\n\n$$x\n= y$$\n\nWith $x$.\n## Next\nLater."
    cells = [
        new_markdown_cell("# Title"),
        new_markdown_cell(source, metadata={"heading": "A claim", "text": ["- One", "- Two"]}),
        new_markdown_cell("All of it.", metadata={"heading": "Another", "tags": ["slide"]}),
    ]
    assert dealt(cells)[1:] == [
        ["## A claim", "- One\n- Two", f"{TABLE}\n\n$$x\n= y$$"],
        ["## Another", 2],
    ]
    _, [spoken], later = dealt(cells, "notes")
    assert spoken.split() == f"Long. {fold} With $x$.".split()
    assert later == ["Later."]


def test_a_table_in_the_short_text_takes_the_place_of_the_cells_own():
    long = new_markdown_cell("$$x$$", metadata={"heading": "A claim", "text": TABLE})
    cells = [new_markdown_cell("# Title"), long]
    assert dealt(cells)[1] == ["## A claim", TABLE]
    assert dealt(cells, "notes")[1] == ["$$x$$"]


def test_a_paragraph_about_a_figure_waits_for_that_figure():
    film = nbformat.v4.new_output("display_data", {films.MIME: ""})
    cells = [
        new_markdown_cell("# Title"),
        new_markdown_cell("Welcome."),
        new_markdown_cell("The left panel.", metadata={"tags": ["notes-next"]}),
        new_code_cell(outputs=[film], metadata={"heading": "It rises", "notes": "Vote."}),
        new_markdown_cell("It rose."),
    ]
    assert dealt(cells) == [["# Title"], ["## It rises", 3]]
    assert dealt(cells, "notes") == [["Welcome."], ["Vote.", "The left panel.", "It rose."]]


@pytest.mark.parametrize(("tags", "has_code"), [([], False), (["slide"], True)])
def test_a_computed_table_shows_its_code_only_if_tagged(tmp_path, tags, has_code):
    table = nbformat.v4.new_output("display_data", {"text/markdown": TABLE})
    cell = new_code_cell("tabulate", outputs=[table], metadata={"heading": "Two", "tags": tags})
    notebook = nbformat.v4.new_notebook(cells=[new_markdown_cell("# Title"), cell])
    deck = documents.Document(tmp_path / "a.ipynb", notebook, tmp_path / "a.html", True, 10**7)
    html = documents.render(deck, [deck])
    assert "<td>2</td>" in html and ">Two</h2>" in html
    assert ("tabulate" in html) == has_code


def test_a_formula_has_one_outer_row():
    assert re.fullmatch("<math[^>]*><mrow>.*</mrow></math>", mathml("a + b", display=True))
