"""The published site as a visitor meets it, and the first screen of the start page."""

import functools
import shlex
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from etu_lab import _course
from etu_lab._cli import main
from support import lab

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("site")]
WORKFLOW = Path(__file__).parents[2] / ".github/workflows/pages.yml"
LAPTOP = {"width": 1280, "height": 800}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Run the workflow's exports on the start notebook, and serve them under a sub-path."""
    root = tmp_path_factory.mktemp("pages")
    *_, exports, upload = yaml.safe_load(WORKFLOW.read_text("utf-8"))["jobs"]["export"]["steps"]
    script = exports["run"].replace("$GITHUB_SERVER_URL", "https://github.com")
    script = script.replace("$GITHUB_REPOSITORY", "me/fork")
    script = script.replace(f"--to {upload['with']['path']}", f"--to '{root / 'fork'}'")
    for line in script.splitlines():
        main(["export", str(_course.FOLDER / _course.START), *shlex.split(line)[2:], "--frames=20"])
    handler = functools.partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/fork/"
        server.shutdown()


def drag_without_scrolling(page):
    node = page.locator(".etu-explorer").first
    before, grip = lab.state(node), node.locator(".etu-whole .etu-grip").first
    expect(grip).to_be_in_viewport(ratio=1)
    expect(node.locator(".etu-whole")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("h1").first).to_be_in_viewport()
    box = grip.bounding_box()
    page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(x + 60, y - 60, steps=5)
    page.mouse.up()
    assert lab.state(node) != before


def test_the_sites_first_screen_has_something_to_drag(browser, site):
    with browser.new_page(viewport=LAPTOP) as page:
        page.goto(site)
        drag_without_scrolling(page)


def test_jupyterlabs_first_screen_has_something_to_drag(browser, server):
    with server.open(browser, _course.START) as page:
        page.set_viewport_size(LAPTOP)
        assert not lab.run_all(page)
        drag_without_scrolling(page)


@pytest.mark.parametrize("width", [1280, 320])
def test_a_page_links_to_its_notebook_on_binder_and_to_its_deck(browser, site, width):
    with browser.new_page(viewport=LAPTOP | {"width": width}) as page:
        page.goto(site)
        expect(page.locator("header").get_by_role("link", name="Binder")).to_have_attribute(
            "href",
            "https://mybinder.org/v2/gh/me/fork/HEAD?labpath=notebooks%2F00_start_here.ipynb",
        )
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.get_by_role("link", name="Slides").click()
        expect(page.locator(".slide h1").first).to_have_text("Start here")
        page.get_by_role("link", name="Course").click()
        expect(page).to_have_url(f"{site}index.html")
