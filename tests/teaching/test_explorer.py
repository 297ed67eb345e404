"""`explore`, without a browser."""

import gc
import io
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image, ImageChops

from etu_lab.teaching import Choice, Handle, Predict, Slider, explore, log_steps, panels, steps
from etu_lab.teaching._explorer import front, stills, widget
from etu_lab.teaching._figures import as_picture, with_palette


def line(ax, slope, style):
    ax.plot([0, 1], [0, slope], style)
    ax.bar([0.5], [slope / 3], width=0.1)
    ax.text(0.1, 2.5, f"slope {slope}")
    return f"It ends at **{slope}**."


def make(draw=line, **options):
    figure, ax = panels()
    ax.set(xlim=(0, 1), ylim=(0, 3))
    slope = Slider("Slope", steps(0, 3, 0.5), 1)
    return explore(figure, draw, slope=slope, style=Choice("Style", ["-", ":"]), **options)


def sent(shown, state, ahead=False):
    """What a widget answers, unpacked by a route that shares no code with the browser's."""
    replies = []
    shown.send = lambda message, buffers=(): replies.append((message, *buffers))
    shown.answer(state, ahead)
    [(message, *frame)] = replies
    pixels = np.full((700 * 1920, 4), 255, np.uint8)
    for packed in shown.opening, *frame:
        raw = np.frombuffer(zlib.decompress(packed), np.uint8)
        colours, marks = np.split(raw, [-len(pixels) // 8])
        pixels[np.unpackbits(marks) == 1] = colours.reshape(-1, 4)
    return message, Image.fromarray(pixels.reshape(700, 1920, 4)[..., :3])


def dragged(values, elsewhere=None, **options):
    figure, ax = panels()
    slider = Slider("x", values, drag=Handle(elsewhere or ax, **options))
    return explore(figure, lambda ax, x: None, x=slider)


def guess(**changes):
    arguments = {"question": "Up?", "options": {"Yes": "So.", "No": "Not so."}, "answer": "Yes"}
    return Predict(**arguments | changes)


def difference(one, other):
    return np.asarray(ImageChops.difference(one, other)).max()


def changes_the_frame(ax, slope, style):
    ax.set(title=f"Slope {slope}", ylim=(0, slope + 1))
    ax.plot([0.1, 0.9], [0.2, 0.2 + slope], style, label=f"{slope}")
    ax.legend(loc="upper left")


def plain_curve(ax, slope, style):
    ax.plot([0.1, 0.9], [0.2, 0.2 + slope / 2], style)


CHANGES = {
    "figure title": lambda ax, x: ax.figure.suptitle(f"At {x}"),
    "figure label": lambda ax, x: ax.figure.supxlabel(f"At {x}"),
    "figure colour": lambda ax, x: ax.figure.set_facecolor(str(1 - x / 10)),
    "axes colour": lambda ax, x: ax.set_facecolor(str(1 - x / 10)),
    "colour at one state": lambda ax, x: x == 3 and ax.set(facecolor="red", title="Steep"),
    "title colour": lambda ax, x: ax.set_title("Same", color=str(x / 5)),
    "tick labels": lambda ax, x: ax.set_xticklabels(["low", f"{x}"]),
    "tick format": lambda ax, x: ax.yaxis.set_major_formatter(f"{{x:.{x}f}}"),
    "tick colour": lambda ax, x: ax.tick_params(labelcolor=str(x / 5)),
    "spine": lambda ax, x: ax.spines["left"].set_linewidth(x),
    "grid": lambda ax, x: ax.grid(x == 2),
    "standing line": lambda ax, x: ax.lines[0].set_ydata([1, x]),
    "standing legend": lambda ax, x: ax.get_legend().get_texts()[0].set_text(f"{x}"),
    "standing inset": lambda ax, x: ax.child_axes[0].plot([0.2, 0.8], [0.2, x / 4]),
    "new inset": lambda ax, x: ax.inset_axes([0.1, 0.6, 0.2, 0.3]).plot([0, x]),
}


@pytest.mark.slow
@pytest.mark.parametrize("titled", [False, True])
@pytest.mark.parametrize("change", CHANGES)
def test_any_change_shows_and_none_piles_up(change, titled):
    def set_up():
        figure = Figure(figsize=(4, 2), dpi=200)
        ax = figure.subplots()
        ax.set(xlim=(0, 1), ylim=(0, 4), xticks=[0, 1])
        ax.legend(ax.plot([0.4, 0.5], [1, 1]), ["line"], loc="lower left")
        ax.inset_axes([0.6, 0.5, 0.3, 0.4], xlim=(0, 1), ylim=(0, 1))
        if titled:
            figure.suptitle("Standing")
        return figure, ax

    canvas = explore(set_up()[0], CHANGES[change], x=Slider("x", [1, 2, 3])).scene.canvas
    for x in 1, 3, 2:
        picture, _ = canvas.render({"x": x})
    figure, ax = set_up()
    CHANGES[change](ax, 2)
    assert difference(picture, as_picture(figure).convert("RGB")) == 0


@pytest.mark.slow
def test_a_new_colour_bar_takes_its_room_only_once():
    canvas = make(lambda ax, slope, style: ax.figure.colorbar(ax.scatter(1, 1, c=1))).scene.canvas
    first, *_, last = (canvas.render({"slope": 1, "style": "-"})[0] for _ in range(3))
    assert difference(first, last) == 0


@pytest.mark.slow
@pytest.mark.parametrize("draw", [plain_curve, changes_the_frame])
def test_a_frame_is_what_matplotlib_draws_from_scratch(draw):
    canvas = make(draw).scene.canvas
    for slope in 3.0, 0.0, 2.0:
        picture, _ = canvas.render({"slope": slope, "style": ":"})
    figure, ax = panels()
    ax.set(xlim=(0, 1), ylim=(0, 3))
    figure.set_layout_engine("none")
    ax.set_position(canvas.axes[0].get_position())
    draw(ax, 2.0, ":")
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    assert difference(picture, Image.open(buffer).convert("RGB")) == 0


@pytest.mark.slow
def test_moves_leave_nothing_behind():
    canvas = make().scene.canvas
    first, _ = canvas.render({"slope": 1.0, "style": "-"})
    gc.collect()
    before = len(gc.get_objects())
    for i in range(100):
        canvas.render({"slope": i % 7 / 2, "style": ":"})
    gc.collect()
    assert len(gc.get_objects()) - before < 500  # one leaked artist a move would be thousands
    assert difference(first, canvas.render({"slope": 1.0, "style": "-"})[0]) == 0


def test_a_frame_arrives_without_loss_and_leaves_the_controls_where_they_are():
    explorer = make(presets={"Steep": {"slope": 2.75}})
    shown = widget.Widget(explorer.scene)
    message, picture = sent(shown, shown.spec["presets"][0]["state"], ahead=True)
    assert message["sentence"] == "It ends at **2.75**."
    assert difference(picture, explorer.scene.canvas.render({"slope": 2.75, "style": "-"})[0]) == 0
    assert explorer.values == {"slope": 1, "style": "-"}


def test_nothing_is_drawn_ahead_between_cells_and_a_slow_function_says_so(monkeypatch):
    shown = widget.Widget(make().scene)
    monkeypatch.setattr(widget, "_BETWEEN_CELLS", 60)
    shown.forget_frames()
    assert sent(shown, (0, 0), ahead=True)[0] == {"state": (0, 0), "declined": True}
    for limit in 0, 60:
        monkeypatch.setattr(widget, "SLOW", limit)
        assert sent(shown, (0, 0))[0]["slow"] == (limit == 0)


def test_an_error_is_shown_and_the_explorer_recovers():
    def fragile(ax, slope, style):
        ax.plot([0, 1], [0, 2])
        return f"{1 / slope}"

    shown = widget.Widget(make(fragile).scene)
    _, opening = sent(shown, (2, 0))
    message, _ = sent(shown, (0, 0))
    assert message["failed"]
    assert "ZeroDivisionError" in message["sentence"] and "1 / slope" in message["sentence"]
    message, picture = sent(shown, (2, 0))
    assert message["sentence"] == "1.0" and difference(picture, opening) == 0


@pytest.mark.parametrize("asked_by", [{}, {"deletedCells": []}])
def test_an_explorer_is_one_output_with_a_widget_only_where_one_is_needed(monkeypatch, asked_by):
    outputs, shell = [], type("Shell", (), {"parent_header": {"metadata": asked_by}})
    monkeypatch.setattr(widget, "display", lambda data, **_: outputs.append(data))
    widget._open_widgets()
    monkeypatch.setattr(widget, "get_ipython", lambda: shell)
    widget.show(make().scene)
    [data] = outputs
    assert set(data) == {"image/png", "text/plain", "text/html" if asked_by else widget.WIDGET}


@pytest.mark.parametrize("axis", "xy")
def test_a_handle_lies_where_matplotlib_draws_its_value(axis):
    figure, ax = panels()
    ax.set(xlim=(100, 0.5), ylim=(0.5, 100), xscale="log", yscale="log")
    handle = Handle(ax, axis, at=7, place=lambda k: 3 * k)

    def dot(ax, k):
        ax.plot(*(3 * k, 7)[:: 1 if axis == "x" else -1], "o", color="#ff0000")

    scene = explore(figure, dot, k=Slider("k", [1, 4, 20], drag=handle)).scene
    [placed] = scene.handles
    for stop in range(3):
        red = (np.array(scene.render((stop,))[0]) == (255, 0, 0)).all(axis=2)
        y, x = np.argwhere(red).mean(axis=0) / red.shape
        along, across = (x, y) if axis == "x" else (y, x)
        assert (placed["stops"][stop], *placed["span"]) == pytest.approx(
            (along, across, across), abs=0.003
        )


def test_a_prediction_adds_its_stop_and_is_folded_in_the_still():
    scene = make(predict=guess(question="Is **<b>** $5?", at={"slope": 2.2})).scene
    assert scene.values(scene.state(scene.settled)) == {"slope": 2.2, "style": "-"}
    question, answer = stills.prediction(scene)
    assert "<b>&lt;b&gt;</b>" in question and "No" in question and "So." not in question
    assert answer.startswith("<details>") and "✓ So." in answer and "✗ Not so." in answer


def test_a_learners_run_does_not_draw_the_answer(monkeypatch):
    slopes = []
    explorer = make(lambda ax, slope, style: slopes.append(slope), predict=guess(at={"slope": 2}))
    monkeypatch.setattr(widget, "display", lambda *_, **__: None)
    widget.show(explorer.scene)
    assert set(slopes) == {1}


@pytest.mark.parametrize("name", ["predict", "ahead"])
def test_a_control_may_not_have_the_name_of_an_option(name):
    with pytest.raises(ValueError, match=f"{name} is .* but must be"):
        explore(panels()[0], lambda ax, **values: None, **{name: Slider("p", [1, 2])})


def test_a_figure_stretched_for_a_slide_keeps_its_labels_and_is_saved_as_it_was(tmp_path):
    def draw(ax, slope, style):
        ax.text(0.5, 3.1, "above the axes", color="red", va="bottom")

    def red_pixels():
        return (np.array(scene.render(scene.now)[0]) == (255, 0, 0)).all(axis=2).sum()

    figure, ax = panels(height=2)
    ax.set(xlim=(0, 1), ylim=(0, 3))
    ax.set_title("Room for the label", pad=12)
    explorer = explore(figure, draw, slope=Slider("s", [1, 2]), style=Choice("s", "-"))
    scene = explorer.scene
    before, label = explorer.save(tmp_path / "before.png").read_bytes(), red_pixels()
    scene.stretch(1.2)
    assert scene.render(scene.now)[0].size == (1920, 1600)
    assert red_pixels() == pytest.approx(label, rel=0.1)
    assert explorer.save(tmp_path / "after.png").read_bytes() == before


@pytest.mark.parametrize(
    "kind", [np.array, lambda v: {"a": np.array(v)}, lambda v: (np.array(v), 1)]
)
def test_a_choice_holds_arrays(tmp_path, kind):
    rows = Choice("Rows", {"one": kind([1, 2]), "two": kind([1, 2, 3])}, start=kind([1, 2, 3]))
    presets = {"First": {"rows": kind([1, 2])}}
    explorer = explore(Figure(figsize=(2, 1)), lambda rows: None, rows=rows, presets=presets)
    assert "two" in explorer.save(tmp_path / "rows.svg").read_text("utf-8")
    assert front.describe(explorer.scene, np.ones(400))["presets"][0]["state"] == (0,)


def test_a_pyplot_figure_works_but_drawing_through_pyplot_is_explained():
    import matplotlib.pyplot as plt

    slope = Slider("Slope", [1, 2])
    explore(plt.subplots()[0], lambda ax, slope: ax.plot([0, slope]), slope=slope)
    with pytest.raises(ValueError, match="ax.plot, not plt.plot"):
        explore(plt.subplots()[0], lambda ax, slope: plt.plot([0, slope]), slope=slope)
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("suffix", "signature"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("PDF", b"%PDF")]
)
def test_save_writes_a_new_file_and_overwrites_none(tmp_path, suffix, signature):
    explorer, path = make(), tmp_path / f"figure.{suffix}"
    content = explorer.save(path).read_bytes()
    assert content.startswith(signature)
    with pytest.raises(FileExistsError):
        explorer.save(path)
    assert path.read_bytes() == content


def test_save_shows_the_present_state_and_leaves_the_explorer_as_it_was(tmp_path):
    explorer = make()
    _, before = sent(shown := widget.Widget(explorer.scene), (5, 0))
    shown.state = [5, 0]
    assert "It ends at 2.5." in explorer.save(tmp_path / "now.svg").read_text(encoding="utf-8")
    assert difference(before, explorer.scene.canvas.render(explorer.values)[0]) == 0


def test_a_pale_fill_does_not_tint_the_paper():
    picture = Image.new("RGB", (10, 10), (243, 250, 252))
    picture.putpixel((0, 0), (255, 255, 255))
    assert with_palette(picture).convert("RGB").getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.slow
def test_sweep_has_a_frame_for_each_stop(tmp_path):
    explorer = make()
    with Image.open(explorer.sweep("slope", tmp_path / "sweep.gif")) as gif:
        assert gif.n_frames == 7
        gif.seek(6)
        last = stills.picture(explorer.scene, (6, 0))
        error = ImageChops.difference(gif.convert("RGB"), last.convert("RGB").reduce(2))
    assert np.asarray(error).mean() < 0.5
    assert explorer.values["slope"] == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore(line, panels()[0]), "a figure first"),
        (lambda: explore(panels()[0], line, slope=(0, 1)), "slope is .* Slider or a Choice"),
        (lambda: make(presets={"x": {"slop": 1}}), "no control called 'slop'"),
        (lambda: make(presets={"x": {"slope": 9}}), "outside the slider"),
        (lambda: make(presets={"x": {"style": "?"}}), "not an option"),
        (lambda: make().save("figure.bmp"), r"must end in \.png"),
        (lambda: make().sweep("slop", "sweep.gif"), "no control called 'slop'"),
        (lambda: Slider("x", [1]), "at least two"),
        (lambda: Slider("x", [0, np.nan]), "finite numbers"),
        (lambda: Slider("x", ["a", "b"]), "use a Choice"),
        (lambda: Choice("x", []), "at least one"),
        (lambda: steps(1, 0), "low < high"),
        (lambda: log_steps(0, 1), "0 < low"),
        (lambda: log_steps(1, np.inf), "0 < low"),
        (lambda: steps(0, 1, 1e-9), "a larger step"),
        (lambda: steps(0, np.inf), "a larger step"),
        (lambda: Slider("x", range(10**12)), "over 1,000,000 steps"),
        (lambda: Slider("x", [0, 1], drag="x"), "takes a Handle"),
        (lambda: Handle(None), "figure's axes"),
        (lambda: Handle(panels()[1], "z"), '"x" or "y"'),
        (lambda: Handle(panels()[1], at=(1, 2, 3)), "low, high"),
        (lambda: dragged([0, 1], panels()[1]), "another figure"),
        (lambda: dragged([5, 6]), "lie off the x axis"),
        (lambda: dragged([0, 1], place=lambda x: None), "finite number"),
        (lambda: guess(options={"Yes": "So."}), "two to four"),
        (lambda: guess(options={"Yes": "So.", "No": ""}), "its reason"),
        (lambda: guess(answer="yes"), "not among the options"),
        (lambda: make(predict="Up?"), "must be a Predict"),
        (lambda: make(predict=guess(at={"slop": 1})), "no control called 'slop'"),
        (lambda: make(ahead="no"), "True or False"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@given(st.lists(st.floats(-1e9, 1e9), min_size=2, unique_by=lambda x: f"{x + 0.0:.9g}"))
def test_a_sliders_stops_all_read_differently(values):
    slider = Slider("x", values)
    assert len(set(slider.texts())) == len(slider.values) == len(values)


@given(st.integers(-50, 50), st.integers(1, 200), st.sampled_from([1, 10, 100, 1000]))
def test_steps_are_the_decimals_that_one_would_type(low, count, per_unit):
    found = steps(low / per_unit, (low + count) / per_unit, 1 / per_unit)
    assert found == [(low + i) / per_unit for i in range(count + 1)]


@pytest.mark.slow
def test_the_algorithms_do_not_import_the_teaching_tools():
    code = (
        "import sys, pkgutil, importlib, etu_lab\n"
        "for m in pkgutil.iter_modules(etu_lab.__path__):\n"
        "    m.name == 'teaching' or importlib.import_module('etu_lab.' + m.name)\n"
        "print({'matplotlib', 'ipywidgets', 'etu_lab.teaching'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
