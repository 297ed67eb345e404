"""Exports in Chromium, opened from disk with the network blocked."""

import dataclasses
import importlib
import io
import pkgutil
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from etu_lab.teaching import Exercise, Slider, _exercises, check
from etu_lab.teaching._explorer import front
from etu_lab.teaching._export import answers, run
from etu_lab.teaching._export.command import export
from etu_lab.teaching._export.documents import Document, render
from etu_lab.teaching._export.tiles import TOLERANCE
from support import lab, lessons, small
from support.lab import state

pytestmark = pytest.mark.browser
own_notebook = pytest.mark.xdist_group("export")

SET_UP = """
import ipywidgets, matplotlib.pyplot as plt
from IPython.display import Math, display
from etu_lab.teaching import Choice, Exercise, Predict, Slider, check, explore, panels, steps

def lines(colour, **more):
    figure, axes = panels(2)
    for ax in axes:
        ax.set(xlim=(0, 100), ylim=(0, 50))
    def draw(left, right, x, y, mark):
        left.plot(x, y, mark, c=colour, ms=20)
        right.set_title(f"mark {mark}")
        return f"At </script> **{x}**, {y} and {mark}." + " A longer sentence." * (x // 10)
    return explore(
        figure, draw, alt="A mark", presets={"Odd": {"x": 71, "y": 13, "mark": "s"}},
        x=Slider("x", steps(0, 100), 18), y=Slider("y", steps(0, 50), 35), mark=Choice("m", "os^"),
        **more,
    )
"""
TWO_IN_A_CELL = """
for power in (1, 2):
    figure, ax = panels(height=1)
    display(explore(figure, lambda ax, x: f"**{x**power / (x - 3)}**", x=Slider("x", range(2, 5))))
"""
LARGER_THAN_THE_SENTENCE = """(node, text) => {
    const sentence = node.querySelector(".etu-sentence");
    const size = part => parseFloat(getComputedStyle(part).fontSize);
    sentence.innerHTML = text.replace(/\\*\\*(.+?)\\*\\*/g, "<b>$1</b>");
    return [...node.querySelectorAll(".etu-caption :not(.etu-room *)")]
        .filter(part => size(part) > size(sentence))
        .map(part => part.textContent);
}"""
NOTEBOOK_ONLY = {"slideshow": {"slide_type": "notes"}, "tags": ["notebook-only"]}


def cell(source, kind=None, **metadata):
    make = (
        new_markdown_cell
        if source.startswith(("#", "Say", "<")) and not metadata
        else new_code_cell
    )
    return make(source, metadata=metadata | ({"slideshow": {"slide_type": kind}} if kind else {}))


def exported(folder, cells, **options):
    nbformat.write(new_notebook(cells=cells), folder / "mine.ipynb")
    [page] = export([folder / "mine.ipynb"], folder, **options)
    return page


@pytest.fixture(scope="module")
def own_page(tmp_path_factory):
    cells = [
        cell("# Mine\n\nWith $\\hat\\eta_i$ and\n\n$$\\sum_k \\frac{k}{2}$$"),
        cell(SET_UP),
        cell("# Figure: lines\nlines('red')", jupyter={"source_hidden": True}),
        cell(TWO_IN_A_CELL),
        cell("power = None\ndisplay(ipywidgets.IntSlider(), ipywidgets.Text(), 'fallback')"),
        cell("plt.plot([1, 2])\nMath(r'\\alpha^2')"),
        cell("Say: Put your answer in place of `...` and run\nthe cell."),
        cell("answer = ...\ncheck('4.1', answer)"),
        cell("def f(x):\n    ...\ncheck(Exercise(abs, cases=[(1,)]), f)"),
        cell("given = 3\na, b = ..., ...\ncheck(Exercise([1200, 0.5], 'Try *again*.'), [a, b])"),
        cell("<details><summary>Solution</summary>\n\nIt is $7/12$.\n\n</details>"),
    ]
    return exported(tmp_path_factory.mktemp("page"), cells, frames=90)


@pytest.fixture(scope="module")
def own_slides(tmp_path_factory):
    cells = [
        cell(SET_UP + "print('set up')\nlines('green')", "skip"),
        cell("# A talk", "slide"),
        cell("## A scene\n\nOne line.", "slide"),
        cell("lines('red')"),
        cell("Say this aloud.", "notes"),
        new_markdown_cell("Choose Run All.", metadata=NOTEBOOK_ONLY),
        cell("## The end\n\n" + "- A point\n" * 20, "slide"),
    ]
    return exported(tmp_path_factory.mktemp("slides"), cells, frames=20, slides=True)


@pytest.fixture(scope="module")
def own_lecture(tmp_path_factory):
    cells = [cell("# A lecture"), cell(small.CODE), cell(small.FOLD)]
    cells.append(new_markdown_cell("## Remember\n\nThis.", metadata={"tags": ["slide"]}))
    folder = tmp_path_factory.mktemp("lecture")
    return exported(folder, cells, frames=300), exported(folder, cells, frames=1, slides=True)


@contextmanager
def opened(browser, path, width=1280, height=720, **options):
    """Yield the page, and fail afterwards on any error in the console or request for more."""
    page = browser.new_page(viewport={"width": width, "height": height}, offline=True, **options)
    faults = []
    page.on("console", lambda note: note.type == "error" and faults.append(note.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda r: r.url.startswith((path.as_uri(), "data:")) or faults.append(r.url))
    try:
        page.goto(path.as_uri())
        page.wait_for_function("!document.querySelector('.explorer:not([data-state])')")
        yield page
    finally:
        page.close()
    assert not faults


def assert_shows_what_python_draws(node, explorer):
    small.assert_shows_what_python_draws(node, explorer.scene, TOLERANCE)


def work_every_control(node, explorer):
    assert tuple(state(node)) == explorer.scene.state(explorer.scene.start)
    lab.skip_guess(node)
    assert_shows_what_python_draws(node, explorer)
    inputs = node.locator("input, select").all()
    for i, (control, widget) in enumerate(
        zip(explorer.scene.controls.values(), inputs, strict=True)
    ):
        last = len(control.values) - 1
        if isinstance(control, Slider):
            widget.press("Home")
            assert state(node)[i] == 0
            widget.press("End")
            assert state(node)[i] == last
            widget.press("ArrowLeft")
            assert state(node)[i] < last
        else:
            for stop in range(last + 1):
                widget.select_option(index=stop)
                assert state(node)[i] == stop
        if i in (0, len(inputs) - 1):
            assert_shows_what_python_draws(node, explorer)
    for text, values in [*explorer.scene.presets.items(), ("Reset", explorer.scene.start)]:
        node.get_by_role("button", name=text, exact=True).dispatch_event("click")
        assert tuple(state(node)) == explorer.scene.state(values)


def assert_no_raw_tex(page):
    prose = page.evaluate("""() => {
        const copy = document.querySelector("main").cloneNode(true);
        copy.querySelectorAll("pre, script").forEach(node => node.remove());
        return copy.textContent;
    }""")
    assert not re.findall(r"\\[A-Za-z]{2,}|[_^]\{|\$\S[^$\n]*\$", prose)


def assert_fits_the_window(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_fits_the_slide(page):
    outside = page.locator(".slide:visible .content").evaluate("""content => {
        const stage = document.querySelector("main").getBoundingClientRect();
        const window = new DOMRect(0, 0, innerWidth, innerHeight);
        const within = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1
            && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
        return [...content.querySelectorAll("h1, h2, p, li, table, pre, canvas, input, button")]
            .filter(node => node.offsetParent)
            .filter(node => node.scrollWidth > node.clientWidth + 2
                || ![stage, window].every(box => within(node.getBoundingClientRect(), box)))
            .map(node => node.outerHTML);
    }""")
    assert not outside


def slide_number(page):
    return int(page.locator("#count").text_content().split()[0])


def turn_every_slide(page):
    count = page.locator(".slide").count()
    while True:
        page.evaluate("new Promise(requestAnimationFrame)")
        assert_fits_the_slide(page)
        size = page.locator(".slide:visible .content").evaluate("n => parseFloat(n.style.fontSize)")
        assert size >= 0.7, f"slide {slide_number(page)} holds too much to be read from the back"
        asking = page.locator("[data-asking]:visible").count()
        for node in page.locator(".etu-explorer:visible").all():
            lab.assert_fills_the_slide(node)
            expect(page.locator(".slide:visible h2")).to_be_visible(visible=not asking)
        if slide_number(page) == count and not asking:
            return
        page.keyboard.press("1" if asking else "PageDown")  # a wrong guess takes the most room


@contextmanager
def stretched(explorer, shape):
    explorer.scene.stretch(front.ASPECTS[shape])
    try:
        yield explorer
    finally:
        explorer.scene.stretch(None)


def run_once(path, folder):
    """Lay out one run of a notebook as slides and as a page."""
    deck = Document(path, run.read(path), folder / "deck.html", True, 10**8)
    with ThreadPoolExecutor(1) as pool:  # Playwright's event loop holds this thread
        pool.submit(run.Run(path, deck.notebook).execute, 12, 10**8, True, lambda: None).result()
    page = dataclasses.replace(deck, target=folder / "page.html", slides=False)
    for document in deck, page:
        document.target.write_text(render(document, [document]), encoding="utf-8")
    return deck, page.target


def case(name):
    """In its group of test_lessons.py, where it has been run already. One stands for the rest."""
    sweep = [] if name == "04_expected_test_utility" else [pytest.mark.sweep]
    return pytest.param(name, marks=[pytest.mark.xdist_group(name), *sweep])


@pytest.mark.parametrize("name", list(map(case, lessons.NAMES)))
def test_every_control_of_the_course_shows_what_python_draws(browser, name, tmp_path):
    talk = name in ("talk", "one_class")
    document, page_path = run_once(lessons.NOTEBOOKS / f"{name}.ipynb", tmp_path)
    assert not document.warnings
    explorers = lessons.run(name).explorers
    if talk or name[0].isdigit():
        with opened(browser, document.target) as page:
            assert page.locator(".etu-explorer").count() == len(explorers)
            turn_every_slide(page)
            page.set_viewport_size({"width": 1024, "height": 768})
            page.keyboard.press("Home")
            turn_every_slide(page)
    with opened(browser, page_path) as page:
        assert_no_raw_tex(page)
        for node, explorer in zip(page.locator(".explorer").all(), explorers, strict=True):
            with stretched(explorer, "wide"):  # since the run was for slides
                work_every_control(node, explorer)
        if not talk:
            assert page.locator("img:not([alt]), img[alt='']").count() == 0
            assert not re.search(r"(?i)run the cell|Run All", page.locator("main").inner_text())
            page.set_viewport_size({"width": 390, "height": 720})
            for node in page.locator(".explorer").all():
                node.evaluate("node => node.scrollIntoView({block: 'end'})")
                state(node)
                top, end = (
                    node.locator(f".etu-{p}").bounding_box() for p in ("caption", "controls")
                )
                assert end["y"] + end["height"] - top["y"] <= 720
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert_fits_the_window(page)


@own_notebook
def test_a_thinned_explorer_shows_what_python_draws(browser, own_page):
    explorer = lessons.run_cell(SET_UP + "lines('red')", {})
    with opened(browser, own_page) as page:
        work_every_control(page.locator(".explorer").first, explorer)


@own_notebook
def test_from_any_state_every_key_moves_its_own_control_and_no_other(browser, own_page):
    rng, visited = np.random.default_rng(0), set()
    with opened(browser, own_page) as page:
        node = page.locator(".explorer").first
        inputs = node.locator("input, select").all()
        node.get_by_role("button", name="Odd").click()
        for _ in range(80):
            before, i, way = state(node), rng.integers(3), rng.choice([-1, 1])
            keys = ("ArrowUp", "ArrowDown") if i == 2 else ("ArrowLeft", "ArrowRight")
            inputs[i].press(keys[int(way > 0)])
            x, y, mark = after = state(node)
            at_the_end = before[i] == ([100, 50, 2][i] if way > 0 else 0)
            assert np.sign(after[i] - before[i]) == (0 if at_the_end else way)
            assert np.delete(after, i).tolist() == np.delete(before, i).tolist()
            assert f"> {x}, {y} and {'os^'[mark]}." in node.locator(".etu-sentence").text_content()
            visited.add((x, y, mark))
    assert len(visited) > 10


@own_notebook
def test_a_drag_follows_the_hand_and_the_slider_stays_under_it(browser, own_page):
    with opened(browser, own_page, width=700) as page:
        node = page.locator(".explorer").first
        slider = node.locator("input").first
        slider.scroll_into_view_if_needed()
        box, path = slider.bounding_box(), []

        def point_at(stop):
            page.mouse.move(box["x"] + 10 + (box["width"] - 20) * stop / 100, box["y"] + 14)

        point_at(18)
        page.mouse.down()
        for stop in range(20, 101, 4):
            point_at(stop)
            path.append(state(node)[0])
            assert abs(path[-1] - stop) <= 21  # half of the widest gap in a grid of 90
            assert slider.bounding_box() == box
        page.mouse.up()
        assert path == sorted(path)
        assert state(node) == [100, 35, 0]


@own_notebook
def test_explorers_are_drawn_as_shown_and_survive_a_function_that_raises(browser, own_page):
    with opened(browser, own_page) as page:
        for node, last in zip(page.locator(".explorer").all()[1:], ["4.0", "16.0"], strict=True):
            node.locator("input").press("ArrowRight")
            assert state(node) == [1]
            assert "ZeroDivisionError" in node.locator(".etu-sentence").text_content()
            node.locator("input").press("ArrowRight")
            assert state(node) == [2]
            assert node.locator(".etu-sentence").text_content() == last


@own_notebook
def test_maths_renders_things_fold_and_what_needs_a_kernel_says_so(browser, own_page):
    with opened(browser, own_page) as page:
        assert_no_raw_tex(page)
        assert page.locator("math").count() == 4
        assert page.evaluate("document.fonts.ready.then(f => [...f][0].status)") == "loaded"
        above, below = (part.bounding_box() for part in page.locator("mfrac > *").all())
        assert above["y"] + above["height"] <= below["y"]

        assert page.get_by_text("running notebook").count() == 2
        assert page.locator(".printed", has_text="fallback").is_visible()
        assert page.locator(".still img").is_visible()
        assert not page.get_by_text("It is").is_visible()
        page.get_by_text("Solution").click()
        assert page.get_by_text("It is").is_visible()

        assert page.locator(".code pre:visible").count() == page.locator(".code").count() - 1 == 6
        page.get_by_role("switch").click()
        page.reload()
        assert page.locator(".code:visible").count() == 0
        assert page.locator(".explorer:visible").count() == 3


@own_notebook
def test_a_phone_stacks_the_panels_and_keeps_them_up_to_date(browser, own_page):
    with opened(browser, own_page, 375, 667, color_scheme="dark") as page:
        node = page.locator(".explorer").first
        node.get_by_role("button", name="Odd").click()
        assert state(node) == [71, 13, 1]
        pieces = node.locator("canvas:visible").all()
        upper, lower = (piece.bounding_box() for piece in pieces)
        assert upper["y"] + upper["height"] <= lower["y"] + 1
        assert upper["width"] > 240
        joined = np.hstack([small.pixels(piece) for piece in pieces])
        assert np.array_equal(joined, small.pixels(node.locator(".etu-whole canvas")))
        page.locator(".still img").click()
        assert page.locator(".still img").bounding_box()["width"] > 600
        assert_fits_the_window(page)


@own_notebook
def test_a_clicker_always_turns_the_slide_and_arrows_move_a_focused_slider(browser, own_slides):
    with opened(browser, own_slides) as page:
        node = page.locator(".explorer")
        page.keyboard.press("ArrowRight")
        for control in node.locator("input, select, button").all():
            for there, back, number in [("PageDown", "PageUp", 3), ("PageUp", "PageDown", 1)]:
                control.press(there)
                assert slide_number(page) == number
                page.keyboard.press(back)
        assert (slide_number(page), state(node)) == (2, [18, 35, 0])

        node.locator("input").first.press("ArrowRight")
        x, *_ = state(node)
        assert (slide_number(page), node.locator(".etu-sentence b").inner_text()) == (2, str(x))
        assert x > 18
        page.keyboard.press("Escape")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("PageDown")
        page.reload()
        assert slide_number(page) == 3


@own_notebook
def test_a_clicker_that_sends_arrows_blanks_the_screen_and_presses_f5(browser, own_slides):
    with opened(browser, own_slides) as page:
        page.keyboard.press("ArrowRight")
        node = page.locator(".explorer")
        node.locator("input").first.click()
        page.keyboard.press("ArrowRight")
        assert slide_number(page) == 3
        page.keyboard.press("ArrowLeft")
        node.locator("select").dispatch_event("pointerdown")
        node.locator("select").focus()
        node.locator("select").select_option(index=2)
        page.keyboard.press("ArrowUp")
        assert slide_number(page) == 1
        for key in "b.":
            page.keyboard.press(key)
            assert Image.open(io.BytesIO(page.screenshot())).convert("L").getextrema() == (0, 0)
            page.keyboard.press("PageDown")
            assert slide_number(page) == 1 and not page.locator(".blank").count()
        page.keyboard.press("F5")
        page.wait_for_function("document.fullscreenElement")


@own_notebook
def test_slides_show_no_code_keep_notes_behind_a_key_and_fit_any_window(browser, own_slides):
    assert "set up" not in own_slides.read_text("utf-8")
    with opened(browser, own_slides) as page:
        assert (page.locator("pre").count(), page.locator(".explorer").count()) == (0, 1)
        page.keyboard.press("PageDown")
        assert not page.get_by_text("Say this aloud").filter(visible=True).count()
        page.keyboard.press("n")
        notes, stage = (page.locator(name).bounding_box() for name in ("#notes", "main"))
        assert page.locator("#notes").inner_text() == "Say this aloud."
        assert stage["y"] + stage["height"] <= notes["y"] + 1
        assert_fits_the_slide(page)
        page.keyboard.press("n")
        for width, height in [(1280, 720), (1024, 768), (2560, 1080)]:
            page.set_viewport_size({"width": width, "height": height})
            stage = page.locator("main").bounding_box()
            assert stage["width"] == pytest.approx(min(width, height * 16 / 9), abs=1)
            assert stage["height"] == pytest.approx(height, abs=1)
            for key in ("Home", "PageDown", "PageDown"):
                page.keyboard.press(key)
                assert_fits_the_slide(page)


@own_notebook
def test_a_deck_changes_its_figure_with_the_shape_of_the_window(browser, own_lecture):
    explorer = lessons.run_cell(small.CODE, {})
    with opened(browser, own_lecture[1]) as page:
        page.keyboard.press("PageDown")
        page.keyboard.press("PageDown")
        node = page.locator(".explorer")
        for shape, width, height in [("tall", 1024, 768), ("wide", 1280, 720)]:
            page.set_viewport_size({"width": width, "height": height})
            lab.assert_fills_the_slide(node)
            assert state(node) == [79, 0]
            with stretched(explorer, shape):
                assert_shows_what_python_draws(node, explorer)
                ax = explorer.scene.canvas.axes[0]
                above_the_foot = ax.transData.transform((0, 80))[1] / ax.figure.bbox.height
            grip, whole = (
                node.locator(f".etu-{part}").bounding_box() for part in ("grip", "whole")
            )
            assert grip["y"] + grip["height"] / 2 == pytest.approx(
                whole["y"] + whole["height"] * (1 - above_the_foot), abs=1
            )


@own_notebook
def test_only_a_sentences_first_bold_part_is_enlarged(browser, own_slides):
    with opened(browser, own_slides) as page:
        page.keyboard.press("PageDown")
        for sentence, enlarged in [("**a**, **b**", ["a"]), ("It is 0.5.", [])]:
            found = page.locator(".explorer").evaluate(LARGER_THAN_THE_SENTENCE, sentence)
            assert found == enlarged


@own_notebook
def test_guess_drag_and_play(browser, own_lecture):
    with opened(browser, own_lecture[0]) as page:
        small.guess_drag_and_play(page, TOLERANCE)


@own_notebook
def test_a_finger_drags_sideways_and_scrolls_up_and_down(browser, own_page, own_lecture):
    def swipe(page, target, dx, dy):
        target.evaluate("node => node.scrollIntoView({block: 'center'})")
        before = page.evaluate("scrollY")
        lab.swipe(target, dx, dy)
        return page.evaluate("scrollY") - before

    phone = {"has_touch": True, "is_mobile": True}
    with opened(browser, own_page, 390, 720, **phone) as page:
        node = page.locator(".explorer").first
        assert swipe(page, node.locator("input").first, 120, 5) == 0
        assert state(node) == [100, 35, 0]
        assert swipe(page, node.locator("input").first, 5, -150) > 100
        assert state(node) == [100, 35, 0]

        page.evaluate("scrollTo(0, 0)")
        node.locator("input").nth(1).focus()
        page.keyboard.press("Tab")
        for part in ".etu-sentence", ".etu-figure", "select":
            expect(node.locator(part)).to_be_in_viewport(ratio=0.99)
    with opened(browser, own_lecture[0], 390, 720, **phone) as page:
        lab.skip_guess(node := page.locator(".explorer"))
        assert swipe(page, node.locator(".etu-grip"), 0, -100) == 0
        assert state(node) == [99, 0]


@own_notebook
def test_a_room_votes_first_and_the_presenter_has_the_answer_and_a_clock(browser, own_lecture):
    with opened(browser, own_lecture[1]) as page:
        with page.expect_popup() as popup:
            page.keyboard.press("p")
        presenter, node = popup.value, page.locator(".explorer")
        presenter.keyboard.press("PageDown")
        expect(node.get_by_role("button", name="Yes")).to_be_visible()
        expect(presenter.locator("article")).to_contain_text("The answer is 2: Yes")
        expect(presenter.get_by_text("It grew.")).to_be_visible()
        expect(presenter.locator("footer")).to_have_text("Next: Remember")
        page.keyboard.press("PageDown")
        assert (slide_number(page), state(node)) == (2, [79, 0])
        page.keyboard.press("PageDown")
        expect(presenter.locator("#place")).to_have_text("3 / 3")
        expect(presenter.locator("#clock")).to_have_text(re.compile("0:(?!00)"))


@own_notebook
def test_a_deck_prints_a_slide_a_page_and_a_handout_keeps_its_solutions(
    browser, own_slides, own_page
):
    with opened(browser, own_slides) as page:
        pdf = page.pdf(prefer_css_page_size=True)
        assert re.findall(rb"/MediaBox \[(.*?)\]", pdf) == [b"0 0 960 540"] * 3
    with opened(browser, own_page) as page:
        page.emulate_media(media="print")
        assert not page.locator("button:visible, .bar:visible, footer:visible").count()
        assert not page.get_by_text("Solution").is_visible()
        assert page.locator("canvas:visible").count() == 3


@own_notebook
def test_values_are_checked_as_people_type_them(browser, own_page):
    with opened(browser, own_page) as page:
        assert "run the cell" not in " ".join(page.locator("main").inner_text().split())
        one, two = page.locator(".check").all()
        for form, texts, verdict in [
            *((one, [text], "Correct") for text in ("7/12", "0,58", " .583", "58 %", "1−5/12")),
            *((one, [text], "not a number") for text in ("<b>", "7//12", "1/0", "0.5 8", "e")),
            (one, [""], "Not attempted"),
            (two, ["1,200", "0,5"], "Correct"),
            (two, ["1200", ""], "The first is right. There is still a box"),
            (two, ["012", "1/2"], "You gave [12, 0.5]. The second is right. Try again."),
        ]:
            for field, text in zip(form.locator("input").all(), texts, strict=True):
                field.fill(text)
            field.press("Enter")
            assert verdict in form.locator("output").inner_text(), texts
        assert two.locator("label").all_inner_texts() == ["a ", "b "]
        assert page.get_by_text("given = 3").is_visible()


@own_notebook
def test_a_page_judges_every_value_exercise_as_check_does(browser):
    modules = [m.name for m in pkgutil.iter_modules(_exercises.__path__) if "lesson" in m.name]
    found = [importlib.import_module(f"{_exercises.__name__}.{name}") for name in modules]
    exercises = [e for module in found for e in module.EXERCISES.values()]
    values = [e for e in exercises if not (e.cases or e.judge)]
    assert len(values) >= 23
    script = (Path(answers.__file__).parent / "assets/check.js").read_text("utf-8")
    with browser.new_page() as page:
        page.add_script_tag(content=f"const marked = text => text;\n{script}")
        for exercise in [*values, Exercise("ETU", "No.", [("PU", "The other.")])]:
            form, right = answers.describe(exercise, []), np.asarray(exercise.answer)
            tries = [right, *(np.asarray(wrong) for wrong, _ in exercise.mistakes)]
            if right.dtype.kind != "U":
                tries += [right + k * form["tolerance"] for k in (-1.05, -0.95, 0.95, 1.05)]
                tries += [100 * right, right.round(1), right.round(2), right + 7 * (right > 0.3)]
            for given in (given for given in tries if given.shape == right.shape):
                texts = [str(part) for part in given.ravel().tolist()]
                status, message = page.evaluate("([a, b]) => judge(a, b)", [form, texts])
                verdict = check(exercise, given.tolist())
                assert status == verdict.status, (form, texts)
                ours = re.sub("^You gave <code>.*?</code>. ", "", message)
                assert ours == re.sub("^You gave `.*?`. ", "", verdict.message), (form, texts)
