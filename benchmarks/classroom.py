"""Eight learners run lesson 4 on a JupyterHub on loopback: memory each, and slider latency.

``python benchmarks/classroom.py`` needs `jupyterhub` on the PATH, in an environment that also holds
ETU Lab. It uses docs/jupyterhub_config.py, with made-up accounts in a temporary folder.
"""

import secrets
import socket
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
from explorers import lab, step, take_hold
from playwright.sync_api import TimeoutError as PlaywrightTimeout

LEARNERS = 8
CONFIG = Path(__file__).resolve().parent.parent / "docs" / "jupyterhub_config.py"
LESSON = "etu-lab-notebooks/04_expected_test_utility.ipynb"
KERNEL = f"{lab.PANEL}?.sessionContext?.session?.kernel"


def free_addresses(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [f"http://127.0.0.1:{one.getsockname()[1]}" for one in sockets]


@contextmanager
def hub(password):
    public, inner, proxy = free_addresses(3)
    with tempfile.TemporaryDirectory() as folder:
        trial = f"""
c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url = {public!r}, {inner!r}
c.ConfigurableHTTPProxy.api_url = {proxy!r}
c.JupyterHub.authenticator_class, c.DummyAuthenticator.password = "dummy", {password!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {folder + "/{username}"!r}
c.Spawner.args += ["--allow-root", "--LabApp.expose_app_in_browser=True"]
"""
        Path(folder, "jupyterhub_config.py").write_text(CONFIG.read_text() + trial)
        log = Path(folder, "log")
        with log.open("w") as out:
            process = subprocess.Popen(["jupyterhub"], cwd=folder, stdout=out, stderr=out)
        try:
            while "is now running" not in log.read_text():
                assert process.poll() is None, log.read_text()
                time.sleep(0.2)
            yield public, psutil.Process(process.pid)
        finally:
            process.terminate()
            process.wait(60)


def log_in(browser, url, name, password):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(300_000)
    page.goto(f"{url}/hub/login?next=/hub/user-redirect/lab/tree/{LESSON}")
    page.fill("[name=username]", name)
    page.fill("[name=password]", password)
    page.press("[name=password]", "Enter")
    page.wait_for_url(lambda url: "/hub/login" not in url)
    while "/spawn-pending/" in page.url:  # it waits for ever if the proxy cuts off a slow start
        try:
            page.wait_for_url(lambda url: "/spawn-pending/" not in url, timeout=15_000)
        except PlaywrightTimeout:
            page.reload()
    page.wait_for_function(f"window.jupyterapp && {KERNEL}", polling=500)
    lab.execute(page, "pass")  # the page shows no status until the kernel reports one
    lab.wait_until_idle(page)
    print(f"{name} has logged in", flush=True)
    return page


def megabytes(process):
    """Resident memory of a process and its children, with shared pages shared out."""
    return sum(p.memory_full_info().pss for p in [process, *process.children(recursive=True)]) / 1e6


def press_together(widgets, count):
    keys = [take_hold(widget) for widget in widgets]
    for i in range(count):
        for widget, key in zip(widgets, keys, strict=True):
            widget.page.keyboard.press(next(key))
        for widget in widgets:
            widget.page.wait_for_function(f"window.laps.length > {i}", polling=50)
        time.sleep(0.25)
    return [lap for widget in widgets for lap in widget.page.evaluate("window.laps")]


def report(who, laps):
    median, p95 = statistics.median(laps), statistics.quantiles(laps, n=20)[-1]
    print(f"{who} moving a slider: median {median:.0f} ms, 95% within {p95:.0f} ms", flush=True)


def main():
    password = secrets.token_hex(16)
    with hub(password) as (url, process), lab.chromium() as browser:
        empty = megabytes(process)
        pages = [log_in(browser, url, f"learner{i + 1}", password) for i in range(LEARNERS)]
        start = time.perf_counter()
        for page in pages:
            page.evaluate("void window.jupyterapp.commands.execute('notebook:run-all-cells')")
        for page in pages:  # asking at every screen refresh would take the kernels' time
            awake = "document.querySelectorAll('.etu-explorer').length == 4"
            page.wait_for_function(awake, polling=500)
            lab.wait_until_idle(page)
        print(f"Run All, {LEARNERS} at once: {time.perf_counter() - start:.0f} s", flush=True)
        widgets = [next(lab.explorers(page)) for page in pages]
        report("one", step(widgets[0], 30))
        report("all", press_together(widgets, 30))
        each = (megabytes(process) - empty) / LEARNERS
        print(f"memory: {empty:.0f} MB for the hub, {each:.0f} MB for each learner")
        theirs = sum(p.cpu_times()[0] for p in process.children(recursive=True))
        everyone = sum(p.cpu_times()[0] for p in psutil.Process().children(recursive=True))
        print(
            f"CPU: {theirs:.0f} s for servers and kernels, {everyone - theirs:.0f} s for browsers"
        )


if __name__ == "__main__":
    main()
