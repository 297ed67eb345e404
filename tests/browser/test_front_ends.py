"""Explorers away from JupyterLab in Chromium: in Notebook 7, in Voilà and in Firefox."""

import importlib.util
import os
import sys
import time
from contextlib import contextmanager

import pytest

from etu_lab.teaching._export.command import export
from support import firefox, lab, lessons, small

pytestmark = pytest.mark.browser
LESSON = "04_expected_test_utility"


def need(present, name):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed.")


def test_notebook_7_whose_messages_come_on_a_second_thread(browser, tmp_path):
    need(importlib.util.find_spec("notebook"), "Notebook")
    code = small.CODE.replace("append(height)", "append(__import__('threading').get_ident())")
    lab.write_notebook(tmp_path / "small.ipynb", code, small.FOLD)
    settings = tmp_path / "settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    (settings / "kernels-settings.jupyterlab-settings").write_text(
        '{"commsOverSubshells": "perCommTarget"}'
    )
    variables = {"JUPYTERLAB_SETTINGS_DIR": str(tmp_path / "settings")}
    with (
        lab.jupyterlab(tmp_path, (sys.executable, "-m", "notebook"), **variables) as server,
        server.open(browser, "small.ipynb", app="notebook") as page,
    ):
        assert not lab.run_all(page)
        small.guess_drag_and_play(page)
        assert lab.execute(page, "print(len(set(calls)))") == "1"


def test_voila(server, browser):
    need(importlib.util.find_spec("voila"), "Voilà")
    lab.write_notebook(server.folder / "small.ipynb", small.CODE, small.FOLD)
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(f"{server.url}/voila/render/small.ipynb?token={server.token}", timeout=90_000)
        page.wait_for_selector(".etu-explorer", timeout=90_000)
        small.guess_drag_and_play(page)
        assert page.locator("img:visible, canvas:visible").count() == 1


def guess_and_drag(window):
    first = "document.querySelector('.etu-explorer')"
    window.wait_for(f"{first}?.dataset.state == '24,6'")
    window.drag(".etu-option")
    window.wait_for(f"{first}.dataset.state == '79,6'")
    window.drag(".etu-whole .etu-grip[data-axis=xy]", (160, -250))
    window.wait_for(f"{first}.dataset.state == '98,18'")
    shown = window.evaluate(f"{first}.innerText")
    assert "At 0.95," in shown and "case A is flagged" in shown


def work_each_kind_of_control(window):
    state = "document.querySelector('.etu-explorer')?.dataset.state"
    window.wait_for(f"{state} == '49,0'")
    window.drag(".etu-option")
    window.wait_for(f"{state} == '79,0'")
    window.drag(".etu-whole .etu-grip", (0, 280))
    window.wait_for(f"parseInt({state}) < 10")
    window.drag(".etu-explorer input")
    window.wait_for(f"Math.abs(parseInt({state}) - 50) < 3")
    window.press(".etu-explorer select", "r")
    window.wait_for(f"{state}.endsWith(',1')")
    window.drag(".etu-play")
    window.wait_for(f"parseInt({state}) > 55")
    window.drag(".etu-preset")
    window.wait_for(f"{state} == '8,0'")
    assert "Height 9 cm" in window.evaluate("document.querySelector('.etu-sentence').innerText")


@contextmanager
def after_run_all(window, server, name, explorers):
    window.goto(
        f"{server.url}/lab/workspaces/firefox-{name}/tree/{name}.ipynb?token={server.token}"
    )
    session = f"{lab.PANEL.replace('app.', 'app?.')}?.sessionContext"
    window.wait_for(f"{session}?.session?.kernel?.status == 'idle'")
    window.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
    window.wait_for("!document.querySelector('#jupyterlab-splash')")
    window.wait_for(f"document.querySelectorAll('.etu-explorer').length == {explorers}")
    time.sleep(2 * lab.SETTLE)
    window.evaluate(f"({lab.SCROLL_TO})(document.querySelector('.etu-explorer'))")
    yield
    window.evaluate(f"{session}.shutdown()")


def test_firefox_works_each_kind_of_control_on_a_page_and_in_jupyterlab(server):
    need(firefox.find(), "Firefox")
    long = "$$a + b + c = \\frac{d}{e} + f - g \\le h + i + j$$"
    maths = f"# Maths\n\n{long}\n\n{long.replace('a', 'a+' * 40 + 'a', 1)}"
    lab.write_notebook(notebook := server.folder / "kinds.ipynb", maths, small.CODE)
    [page] = export([notebook], server.folder / "kinds", frames=300)
    with firefox.window() as window:
        window.goto(page.as_uri())
        heights = window.evaluate("[...document.querySelectorAll('math')].map(m => m.clientHeight)")
        assert 0 < heights[1] <= heights[0] < 60  # one line each
        work_each_kind_of_control(window)
        with after_run_all(window, server, "kinds", explorers=1):
            work_each_kind_of_control(window)


@pytest.mark.sweep
def test_firefox_runs_a_lesson_and_its_export(server, tmp_path):
    need(firefox.find(), "Firefox")
    [page] = export([lessons.NOTEBOOKS / f"{LESSON}.ipynb"], tmp_path, frames=60)
    with firefox.window() as window:
        window.goto(page.as_uri())
        guess_and_drag(window)
        with after_run_all(window, server, LESSON, explorers=4):
            guess_and_drag(window)
