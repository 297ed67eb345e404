"""Real JupyterLab, on loopback, in real Chromium: for the browser tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
PANEL = "window.jupyterapp.shell.currentWidget"
KERNEL = f"{PANEL}.sessionContext.session.kernel"
SETTLE = 0.5  # seconds after Run All, in which the cells find their heights
# JupyterLab skips the cells that are far from the window, so it must do the scrolling itself.
SCROLL_TO = f"""node => {{
    const notebook = {PANEL}.content
    return notebook.scrollToCell(notebook.widgets.find(c => c.node.contains(node)))
}}"""


def find_chromium():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def jupyterlab(folder, command=(sys.executable, "-m", "jupyterlab"), **variables):
    """Serve `folder` with settings of its own, and yield a `Server`."""
    with tempfile.TemporaryDirectory() as home:
        token = secrets.token_hex(16)
        env = os.environ | variables
        env |= {"JUPYTER_TOKEN": token, "JUPYTERLAB_WORKSPACES_DIR": f"{home}/spaces"}
        env |= {f"JUPYTER_{kind}_DIR": f"{home}/{kind}" for kind in ("CONFIG", "DATA", "RUNTIME")}
        env.pop("MPLBACKEND", None)
        flags = ["--no-browser", "--allow-root", "--port=0", "--expose-app-in-browser"]
        log = Path(home, "log")
        with log.open("w") as out:
            process = subprocess.Popen([*command, *flags], cwd=folder, env=env, stderr=out)
        try:
            yield Server(Path(folder), _wait_for_port(home, process, log), token, process.pid)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(15)
            process.kill()  # now and then, a server hangs as it stops
            process.wait()


def _wait_for_port(home, process, log):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline and process.poll() is None:
        for info in Path(home, "RUNTIME").glob("jpserver-*.json"):
            # The server makes this file a moment before it fills it, and before it listens.
            with suppress(json.JSONDecodeError, ConnectionRefusedError):
                port = json.loads(info.read_text(encoding="utf-8"))["port"]
                socket.create_connection(("127.0.0.1", port)).close()
                return port
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")


class Server:
    def __init__(self, folder, port, token, pid):
        self.folder, self.token, self.pid = folder, token, pid
        self.url = f"http://127.0.0.1:{port}"

    @contextmanager
    def open(self, browser, notebook, scale=1, app="lab"):
        """Open a notebook in a 1280×720 window, yield the page, and stop its kernel afterwards."""
        page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=scale)
        page.set_default_timeout(90_000)
        path = f"lab/workspaces/{secrets.token_hex(4)}/tree" if app == "lab" else "notebooks"
        try:
            page.goto(f"{self.url}/{path}/{notebook}?token={self.token}")
            page.wait_for_selector(".jp-Notebook .jp-Cell, .jp-Dialog")
            assert not page.locator(".jp-Dialog").all_inner_texts()
            wait_until_idle(page)
            page.set_default_timeout(30_000)
            yield page
        finally:
            page.evaluate(f"{PANEL}?.sessionContext?.shutdown()")
            page.close()


@contextmanager
def tab(page, notebook):
    """Open a notebook in a window that has loaded already, and afterwards stop it and close it."""
    command(page, "docmanager:open", path=notebook)
    try:
        page.wait_for_selector(".jp-Notebook .jp-Cell, .jp-Dialog")
        assert not page.locator(".jp-Dialog").all_inner_texts()
        wait_until_idle(page)
        yield
    finally:
        close_tab(page)


def close_tab(page):
    page.evaluate(f"""async () => {{
        const panel = {PANEL};
        await panel.sessionContext?.shutdown();
        panel.dispose();
    }}""")


def write_notebook(path, *sources):
    """Write cells of code, and of markdown where a source starts with `<` or `# `."""
    v4 = nbformat.v4
    kinds = {True: v4.new_markdown_cell, False: v4.new_code_cell}
    cells = [kinds[source.startswith(("<", "# "))](source.strip()) for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def execute(page, code):
    """Run code in the page's kernel as a cell would, and return what it printed."""
    return page.evaluate(
        f"""async code => {{
            const future = {PANEL}.sessionContext.session.kernel.requestExecute({{code}});
            let text = "";
            future.onIOPub = ({{content}}) => {{ text += content.text ?? content.evalue ?? "" }};
            await future.done;
            return text.trim();
        }}""",
        code,
    )


def wait_until_idle(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'",
        timeout=120_000,
        polling=50,
    )
    page.wait_for_selector("#jupyterlab-splash", state="detached")


def command(page, name, **arguments):
    page.evaluate(
        """([name, args]) => new Promise((done, fail) => {
            window.jupyterapp.commands.execute(name, args).then(() => done(), fail);
            setTimeout(() => fail(Error(`${name} hangs`)), 300_000);
        })""",
        [name, arguments],
    )


def run_all(page):
    """Run every cell, wait for the widgets, and return the text of any errors and warnings."""
    command(page, "notebook:run-all-cells")
    wait_until_idle(page)
    cells = page.evaluate(f"{PANEL}.content.model.toJSON().cells")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    stills = sum("explorer" in output.get("metadata", {}).get("etu_lab", {}) for output in outputs)
    page.wait_for_function(f"document.querySelectorAll('.etu-explorer').length >= {stills}")
    page.wait_for_timeout(1000 * SETTLE)
    return [
        output.get("evalue", output.get("text"))
        for output in outputs
        if output["output_type"] == "error" or output.get("name") == "stderr"
    ]


def explorers(page):
    """Yield each explorer, scrolled into view."""
    for explorer in page.locator(".etu-explorer").all():
        explorer.evaluate(SCROLL_TO)
        for _ in range(2):  # cells find their true height as they come near the window
            explorer.evaluate("node => node.scrollIntoView({block: 'center'})")
            page.wait_for_timeout(200)
        yield explorer


def state(explorer):
    """Wait until the picture is that of the controls, and return their stops."""
    return explorer.evaluate("""async node => {
        const stops = () => [...node.querySelectorAll("input, select")].map(i => Number(i.value));
        const end = performance.now() + 30000;
        do await new Promise(requestAnimationFrame);
        while (node.dataset.state !== String(stops()) && performance.now() < end);
        if (node.dataset.state !== String(stops())) throw Error(`no picture for ${stops()}`);
        return stops();
    }""")


def assert_fills_the_slide(explorer):
    """The picture itself has two thirds of the window's height, and the words are legible."""
    height = explorer.page.viewport_size["height"]
    explorer.page.wait_for_function(
        "([node, least]) => node.querySelector('.etu-whole').offsetHeight >= least",
        arg=[explorer.element_handle(), height * 2 / 3],
        timeout=10_000,
    )
    state(explorer)
    for words in explorer.locator(".etu-question, .etu-sentence, .etu-outcome").all():
        if words.is_visible():
            size = words.evaluate("node => parseFloat(getComputedStyle(node).fontSize)")
            assert size >= height / 40, words.inner_text()


def cut_off(explorer):
    """Return its words whose last letter cannot be seen: past an edge, or under something else."""
    return explorer.evaluate("""node => {
        const cut = [], walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
        while (walker.nextNode()) {
            const text = walker.currentNode, end = text.data.trimEnd().length, range = new Range();
            if (!end || !text.parentNode.checkVisibility({ visibilityProperty: true })) continue;
            range.setStart(text, end - 1);
            range.setEnd(text, end);
            const { right, top, height } = range.getBoundingClientRect();
            const there = document.elementFromPoint(right - 1, top + height / 2);
            if (height && !node.contains(there)) cut.push(text.data);
        }
        return cut;
    }""")


def swipe(target, dx, dy):
    """Draw a finger from a little right of the middle of `target`."""
    box, touch = target.bounding_box(), target.page.context.new_cdp_session(target.page)
    x, y = box["x"] + 0.7 * box["width"], box["y"] + box["height"] / 2
    for i, kind in enumerate(["touchStart", *["touchMove"] * 10, "touchEnd"]):
        points = [{"x": x + dx * i / 10, "y": y + dy * i / 10}] if i < 11 else []
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def skip_guess(explorer):
    if explorer.get_attribute("data-asking"):
        explorer.locator(".etu-skip").dispatch_event("click")
