"""What a speaker's hand and clicker do to a deck, exported or live."""

import nbformat
import pytest
from playwright.sync_api import expect

from etu_lab.teaching._export.command import export
from support import lab, small

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("room")]
CELLS = {
    "# One": "slide",
    "# Two": "slide",
    small.CODE: "fragment",
    "<p>Eighty it is.</p>": "notes",
    **{f"# Slide {number}\n\nWords.": "slide" for number in range(3, 30)},
}


def write_talk(folder):
    lab.write_notebook(path := folder / "mine.ipynb", *CELLS)
    notebook = nbformat.read(path, 4)
    for cell, kind in zip(notebook.cells, CELLS.values(), strict=True):
        cell.metadata.slideshow = {"slide_type": kind}
    nbformat.write(notebook, path)
    return path


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def vote_and_move_on(page, title):
    """From an open vote. `title` finds the heading of the slide in view."""
    node = page.locator(".etu-explorer")
    press(page, "1")
    expect(node.locator(".etu-wrong")).to_be_visible()
    press(page, "PageUp")
    expect(node.get_by_role("button", name="Yes")).to_be_visible()
    press(page, "ArrowRight")
    expect(node.locator(".etu-right")).to_be_visible()
    for control in ".etu-preset", "input", ".etu-grip", ".etu-reset":
        for there, back in ("Space", "Shift+Space"), ("ArrowRight", "ArrowLeft"):
            node.locator(control).click()
            before = lab.state(node)
            press(page, there)
            expect(title).to_contain_text("Slide 3")
            expect(title).to_be_in_viewport()
            press(page, back)
            expect(title).to_contain_text("Two")
            assert lab.state(node) == before
    node.locator("input").focus()  # as Tab would
    press(page, "Shift", "ArrowRight")
    assert lab.state(node)[0] > before[0]


def test_the_live_deck(browser, tmp_path):
    write_talk(tmp_path)
    # A server of its own, since JupyterLab remembers that a deck is showing.
    with lab.jupyterlab(tmp_path) as server, server.open(browser, "mine.ipynb") as page:
        assert not lab.run_all(page)
        node, title = page.locator(".etu-explorer"), page.locator(".jp-deck-mod-visible h1")
        lab.skip_guess(node)  # the rehearsal
        lab.command(page, "deck:start")
        expect(node).to_have_attribute("data-asking", "covered")
        press(page, "PageDown")
        expect(title).to_contain_text("Two")
        box = node.locator(".etu-option").first.bounding_box()
        page.mouse.click(box["x"] + 20, box["y"] + 20)
        expect(node).to_be_hidden()
        expect(node).to_have_attribute("data-asking", "covered")

        press(page, "ArrowRight", "b", "x")  # a clicker's blank button must not edit the talk
        expect(node).to_be_visible()
        top = title.bounding_box()["y"]
        page.mouse.wheel(0, 3000)
        page.wait_for_timeout(300)
        assert title.bounding_box()["y"] == top
        vote_and_move_on(page, title)
        assert page.evaluate(f"{lab.PANEL}.content.widgets.length") == len(CELLS)


@pytest.fixture(scope="module")
def deck(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deck")
    return export([write_talk(folder)], folder, slides=True, frames=1)[0]


@pytest.fixture
def page(browser, deck):
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(f"{deck.as_uri()}#2")
        expect(page.get_by_role("button", name="Yes")).to_be_visible()
        yield page


def test_an_exported_deck(page):
    vote_and_move_on(page, page.locator(".slide:visible h1"))
    press(page, "Escape", "End", "Home", "PageDown")
    expect(page.get_by_role("button", name="Yes")).to_be_visible()


def test_the_room_sees_no_answer_early_and_the_presenter_sees_what_the_room_does(page):
    node = page.locator(".etu-explorer")
    with page.expect_popup() as popup:
        press(page, "p")
    presenter = popup.value
    press(page, "n")
    expect(page.locator("#notes")).to_contain_text("hidden until")
    expect(presenter.locator("article")).to_contain_text("Take a vote")

    option = page.get_by_role("button", name="Yes").bounding_box()
    for wake in (
        lambda: press(page, "Space"),
        lambda: press(page, "2"),
        lambda: press(presenter, "End"),
        presenter.locator("#forward").click,
        lambda: page.mouse.click(option["x"] + 9, option["y"] + 9),
    ):
        press(page, "b")
        expect(presenter.get_by_text("The screen is blank")).to_be_visible()
        wake()
        expect(presenter.get_by_text("The screen is blank")).to_be_hidden()
        assert node.is_visible() and node.get_attribute("data-asking")

    page.get_by_role("button", name="No").click()
    expect(presenter.locator("article")).to_contain_text("The vote is over")
    notes = ["Eighty it is.", "✗ No. Count again.", "✓ Yes. It is."]
    expect(page.locator("#notes :is(p, li)")).to_have_text(notes)


def test_a_printed_deck_has_the_answers_and_printing_spends_no_vote(page):
    press(page, "End")  # far from the explorer, whose frames are then let go
    page.wait_for_timeout(200)
    page.evaluate("""addEventListener("beforeprint", () => {
        const node = document.querySelector(".etu-explorer");
        window.printed = [node.dataset.state, node.querySelector(".etu-reasons").textContent];
    })""")
    page.pdf()
    assert page.evaluate("printed") == ["79,0", "✓Yes. It is."]
    assert page.locator(".etu-explorer").get_attribute("data-asking")
    assert lab.state(page.locator(".etu-explorer")) == [49, 0]
