"""What a speaker's hand and clicker do to a deck, exported or live."""

import nbformat
import pytest
from playwright.sync_api import expect

from etu_lab.teaching._explorer import front
from etu_lab.teaching._export.command import export
from support import lab, lessons, small

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("room")]
PHONE = {"has_touch": True, "is_mobile": True}
CELLS = {
    "# One": "slide",
    "# Two": "slide",
    small.CODE: "fragment",
    '<p>Eighty it is, <a href="mine.ipynb">here</a> and <a href="#3">there</a>.</p>': "notes",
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
    expect(title).to_be_hidden()
    press(page, "1")
    expect(node.locator(".etu-wrong")).to_be_visible()
    expect(title).to_be_visible()
    press(page, "PageUp")
    expect(title).to_be_hidden()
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


def open_the_menu_and_go_on(page, title):
    """From an open vote. The menu closes with nothing chosen, and so with no event."""
    node = page.locator(".etu-explorer")
    press(page, "PageDown")
    node.locator("select").click()
    press(page, "Escape", "ArrowDown")
    expect(title).to_contain_text("Slide 3")
    assert lab.state(node) == [79, 0]


def click_on(page, part, **options):
    """With the bare mouse, which does not wait for `part` to be able to take the click."""
    box = part.bounding_box()
    page.mouse.click(box["x"] + 20, box["y"] + box["height"] / 2, **options)


@pytest.fixture(scope="module")
def live_window(browser, tmp_path_factory):
    write_talk(folder := tmp_path_factory.mktemp("live"))
    # A server of its own, since JupyterLab remembers that a deck is showing.
    with lab.jupyterlab(folder) as server, server.open(browser, "mine.ipynb") as page:
        assert not lab.run_all(page)
        node = page.locator(".etu-explorer")
        lab.skip_guess(node)  # the rehearsal
        lab.command(page, "deck:start")
        expect(node).to_have_attribute("data-asking", "covered")
        yield page


@pytest.fixture
def live(live_window):
    """The live deck, at its open vote."""
    live_window.evaluate(f"""() => {{
        document.activeElement.blur();
        {lab.PANEL}.content.activeCellIndex = 2;
        document.querySelector("etu-explorer").explorer.guess.ask();
    }}""")
    expect(live_window.locator(".etu-option").first).to_be_visible()
    return live_window


def live_title(page):
    return page.locator(".jp-deck-mod-visible h1")


def test_the_live_deck(live):
    node, title = live.locator(".etu-explorer"), live_title(live)
    press(live, "PageUp")
    expect(title).to_contain_text("One")
    press(live, "ArrowRight", "b", "x")  # a clicker's blank button must not edit the talk
    expect(node).to_be_visible()
    top = node.bounding_box()["y"]
    live.mouse.wheel(0, 3000)
    live.wait_for_timeout(300)
    assert node.bounding_box()["y"] == top
    vote_and_move_on(live, title)
    assert live.evaluate(f"{lab.PANEL}.content.widgets.length") == len(CELLS)


def test_a_live_menu_leaves_the_arrows_to_the_clicker(live):
    open_the_menu_and_go_on(live, live_title(live))


def test_a_click_on_a_live_heading_keeps_the_figure(live):
    press(live, "PageDown")
    click_on(live, live_title(live))
    assert live.evaluate(f"{lab.PANEL}.content.activeCellIndex") == 2
    expect(live.locator(".etu-whole canvas")).to_be_visible()


def test_the_live_corner_arrows_stop_at_the_answer(live):
    forward, back = (live.locator(f".jp-deck-mod-direction-{way}") for way in ("forward", "back"))
    forward.click()
    expect(live.locator(".etu-right")).to_be_visible()
    forward.click()
    expect(live_title(live)).to_contain_text("Slide 3")
    back.click(click_count=2)
    expect(live.locator(".etu-option").first).to_be_visible()


def test_a_live_figure_fills_either_screen_and_is_what_python_draws(live):
    node, scene = live.locator(".etu-explorer"), lessons.run_cell(small.CODE, {}).scene
    press(live, "PageDown")
    for shape, width, height in [("tall", 1024, 768), ("wide", 1280, 720)]:
        live.set_viewport_size({"width": width, "height": height})
        lab.assert_fills_the_slide(node)
        assert not lab.cut_off(node)
        scene.stretch(front.ASPECTS[shape])
        small.assert_shows_what_python_draws(node, scene)


def test_a_double_click_or_enter_opens_no_markdown(live):
    press(live, "PageDown", "PageDown")
    click_on(live, live_title(live), click_count=2)
    live.evaluate(f"{lab.PANEL}.content.activeCell.node.focus()")
    press(live, "Enter")
    assert live.evaluate(f"{lab.PANEL}.content.widgets.every(cell => cell.rendered !== false)")


def test_a_reload_asks_a_live_vote_over_its_opening_picture(live):
    node = live.locator(".etu-explorer")
    press(live, "PageDown")
    assert lab.state(node) == [79, 0]
    while lab.execute(live, "print(small.values['height'])") != "80":
        live.wait_for_timeout(50)
    lab.command(live, "docmanager:save")
    live.reload()
    expect(live.locator(".jp-Deck .etu-explorer")).to_be_attached(timeout=60_000)
    lab.wait_until_idle(live)
    live.evaluate(f"{lab.PANEL}.content.activeCellIndex = 2")
    expect(node.locator(".etu-option").first).to_be_visible()
    assert lab.state(node) == [49, 0]
    expect(live_title(live)).to_be_hidden()


def test_a_figure_has_its_own_shape_again_after_the_live_deck(live):
    lab.command(live, "deck:stop")
    try:
        live.locator(".etu-explorer").evaluate(lab.SCROLL_TO)
        expect(live.locator(".etu-whole canvas")).to_have_attribute("height", "700")
    finally:
        lab.command(live, "deck:start")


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


def test_an_exported_menu_leaves_the_arrows_to_the_clicker(page):
    open_the_menu_and_go_on(page, page.locator(".slide:visible h1"))


def test_a_link_in_the_notes_replaces_neither_window(page):
    with page.expect_popup() as popup:
        press(page, "p", "n", "PageDown")
    presenter, address = popup.value, page.url
    for notes in presenter.locator("article"), page.locator("#notes"):
        for words in "here", "there":
            with page.context.expect_page(timeout=5000) as opened:
                notes.get_by_role("link", name=words, exact=True).click()
            opened.value.close()
    expect(presenter.locator("#place")).to_have_text("2 / 29")
    assert page.url == address


def test_on_a_phone_a_swipe_turns_the_slide_and_a_drag_does_not(browser, deck):
    with browser.new_page(viewport={"width": 390, "height": 664}, **PHONE) as page:
        page.goto(deck.as_uri())
        node, count = page.locator(".etu-explorer"), page.locator("#count")
        lab.swipe(page.locator("h1").first, 10, -150)
        expect(count).to_have_text("1 / 29")
        lab.swipe(page.locator("h1").first, -150, 10)
        expect(count).to_have_text("2 / 29")
        lab.swipe(node.locator(".etu-figure"), -150, 10)
        assert lab.state(node) == [79, 0]

        lab.swipe(node.locator("input"), -150, 0)
        assert lab.state(node) == [0, 0]
        lab.swipe(node.locator(".etu-grip"), -200, -90)
        assert lab.state(node)[0] > 0
        expect(count).to_have_text("2 / 29")
        lab.swipe(node.locator(".etu-sentence"), 100, 0)
        expect(node.get_by_role("button", name="Yes")).to_be_visible()


def test_on_a_phone_the_arrows_suit_a_thumb_and_cover_nothing(browser, deck):
    with browser.new_page(**PHONE) as page:
        page.goto(f"{deck.as_uri()}#2")
        for width, height in (390, 664), (667, 375):
            page.set_viewport_size({"width": width, "height": height})
            stage = page.locator("main").bounding_box()
            for arrow in page.locator("nav button").all():
                expect(arrow).to_be_in_viewport(ratio=1)
                box = arrow.bounding_box()
                assert min(box["width"], box["height"]) >= 44
                below = box["y"] >= stage["y"] + stage["height"] - 1
                beside = box["x"] >= stage["x"] + stage["width"] - 1
                assert below or beside


def test_a_deck_with_no_course_beside_it_has_no_link_to_one(page):
    expect(page.get_by_role("link", name="Course")).to_have_count(0)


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
    notes = ["Eighty it is, here and there.", "✗ No. Count again.", "✓ Yes. It is."]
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
