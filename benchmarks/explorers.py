"""Time the explorers from key press to painted picture, beside plain `ipywidgets.interact`.

``python benchmarks/explorers.py [04 … | all] [--minutes M]`` runs lessons (01 and 04 unless told)
in JupyterLab and Chromium, then the last one again with 100 ms of delay. It also compares Run All
with version 1.0.0, which it takes from git, and watches the memory over a drag of M minutes.
"""

import argparse
import asyncio
import collections
import copy
import os
import platform
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import nbformat
import numpy as np
import psutil

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
from support import lab  # noqa: E402

RELEASE = "7c86649"
TARGETS = {"a step": (10, 4), "a drag, second pass": (10, 4), "a jump": (4, None)}
BASELINE = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact

x = np.linspace(0, 1, 200)

@interact(a=(1, 40))
def plain(a=1):
    figure, axes = plt.subplots(1, 2, figsize=(9.6, 3.5), layout="constrained")
    for ax in axes:
        ax.plot(x, x ** (a / 20), label="one")
        ax.plot(x, 1 - x ** (a / 10), label="two")
        ax.set(xlabel="x", ylabel="y", title="A panel", ylim=(0, 1))
        ax.legend()
    plt.show()
"""

# The clock runs in the page: from the time stamp of the key or the mouse, until after the screen
# refresh that shows the picture of that move, or of a later one.
STOPWATCH = """node => {
    [window.laps, window.missed] = [[], []];
    if (node.timed) return;
    node.timed = true;
    let [hand, moves] = [0, []];
    const finish = done => requestAnimationFrame(() => setTimeout(() => {
        for (const move of done) {
            window.laps.push(performance.now() - move.hand);
            window.missed.push(move.missed);
        }
    }));
    for (const type of ['keydown', 'pointerdown', 'pointermove']) {
        node.addEventListener(type, event => { hand = event.timeStamp }, true);
    }
    node.addEventListener('load', () => finish([{hand}]), true);
    const arrive = () => {
        finish(moves.splice(0, moves.findLastIndex(move => move.state == node.dataset.state) + 1));
    };
    node.addEventListener('input', () => {
        if (!node.parentNode.explorer) return;
        const {state, source} = node.parentNode.explorer;
        moves.push({hand, state: String(state), missed: source.waiting});
        arrive();  // a frame that was ready has been drawn already
    });
    new MutationObserver(arrive).observe(node, {attributeFilter: ['data-state']});
}"""


def take_hold(widget):
    """Start the stopwatch, focus the first control, and return keys that step it to and fro."""
    lab.skip_guess(widget)
    widget.evaluate(STOPWATCH)
    control = widget.locator(".noUi-handle, input, select").first
    control.focus()
    stop, last, menu = control.evaluate(
        "n => [+(n.value ?? 0), n.options ? n.options.length - 1 : +(n.max ?? 39), !!n.options]"
    )

    def keys(stop, way=1):
        while True:
            way = -1 if stop == last else 1 if stop == 0 else way
            stop += way
            yield "Arrow" + (["Up", "Down"] if menu else ["Left", "Right"])[way > 0]

    return keys(stop)


def lap(page, key):
    count = page.evaluate("window.laps.length")
    page.keyboard.press(key)
    page.wait_for_timeout(200)  # asking sooner would take the page's time
    page.wait_for_function(f"window.laps.length > {count}", polling=100)


def step(widget, count):
    """Return the milliseconds that each step took, at about four a second."""
    keys = take_hold(widget)
    widget.page.wait_for_timeout(300)
    for _ in range(count):
        lap(widget.page, next(keys))
    return widget.page.evaluate("window.laps")


def jump(widget, count, pause):
    """Jump between the ends, `pause` ms after a cell has emptied the cache. Keep the misses."""
    page = widget.page
    widget.locator("input, select").first.press("Home")
    lab.state(widget)
    page.wait_for_timeout(100)
    take_hold(widget)
    for i in range(count):
        lab.execute(page, "pass")
        page.wait_for_timeout(pause + random.uniform(0, 50))
        lap(page, ("End", "Home")[i % 2])
    return page.evaluate("window.laps.filter((_, i) => window.missed[i])")


def drag(widget, grip, shares, seconds):
    """Drag `grip` across `widget`, through `shares` of its width and height."""
    page, box = widget.page, widget.bounding_box()
    grip.hover()
    page.mouse.down()
    start = time.perf_counter()
    for i, (x, y) in enumerate(shares, 1):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])
        time.sleep(max(0, start + seconds * i / len(shares) - time.perf_counter()))
    page.mouse.up()


def two_passes(widget):
    """Drag the first slider from end to end in two seconds, rest for one, and drag it back."""
    slider, passes = widget.locator("input").first, []
    for way in 1, -1:
        take_hold(widget)
        drag(slider, slider, [(x, 0.5) for x in np.linspace(0, 1, 80)[::way]], 2)
        widget.page.wait_for_timeout(1000)
        passes.append(widget.page.evaluate("window.laps"))
    return passes


def kernel(server):
    return max(psutil.Process(server.pid).children(), key=lambda child: child.create_time())


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status")
    if not status.exists():  # only Linux keeps the peak
        return process.memory_info().rss / 1e6
    line = next(line for line in status.read_text().splitlines() if line.startswith("VmHWM"))
    return int(line.split()[1]) * 1024 / 1e6


def timed_run_all(page):
    start = time.perf_counter()
    assert not lab.run_all(page)
    return time.perf_counter() - start - lab.SETTLE


def time_moves(server, browser, names):
    with server.open(browser, "baseline.ipynb", scale=2) as page:
        lab.run_all(page)
        page.wait_for_selector(".widget-interact img")
        plain = np.percentile(step(page.locator(".widget-interact"), 32)[2:], [50, 95])
    print("| lesson | Run All, s | peak MB | each explorer's jump, ms |\n|---|--:|--:|---|")
    laps = collections.defaultdict(list)
    for name in names:
        with server.open(browser, name, scale=2) as page:
            seconds, jumps = timed_run_all(page), []
            for explorer in lab.explorers(page):
                laps["a step"] += step(explorer, 12)
                laps["a jump"] += (own := jump(explorer, 6, 50))
                jumps.append(f"{statistics.median(own):.0f}")
                laps["a jump, while drawing ahead"] += jump(explorer, 3, 450)
                if explorer.locator("input").count():
                    first, second = two_passes(explorer)
                    laps["a drag, first pass"] += first
                    laps["a drag, second pass"] += second
            peak = peak_megabytes(kernel(server))
            print(f"| {name[:-6]} | {seconds:.0f} | {peak:.0f} | {', '.join(jumps)} |")
    print("\n| move | median, ms | p95, ms | faster, median | faster, p95 | target |")
    print(f"|---|--:|--:|--:|--:|---|\n| `interact` | {plain[0]:.0f} | {plain[1]:.0f} | | | |")
    for move, times in laps.items():
        ours = np.percentile(times, [50, 95])
        ratios, verdict = plain / ours, ""
        if goals := TARGETS.get(move):
            met = all(ratio >= (goal or 0) for ratio, goal in zip(ratios, goals, strict=True))
            verdict = f"{', '.join(f'{g}×' for g in goals if g)}: {'met' if met else 'NOT MET'}"
        row = *(f"{ms:.0f}" for ms in ours), *(f"{ratio:.1f}×" for ratio in ratios), verdict
        print(f"| {move} | {' | '.join(row)} |")


def delayed(server, seconds):
    """Return the server as seen through a relay on loopback, which adds `seconds` each way."""

    async def pass_on(reader, writer):
        later = asyncio.get_running_loop().call_later
        with suppress(ConnectionError):
            while data := await reader.read(1 << 20):
                later(seconds, lambda data=data: writer.is_closing() or writer.write(data))
        later(seconds, writer.close)

    async def relay(reader, writer):
        theirs, to_them = await asyncio.open_connection(*server.url[7:].split(":"))
        await asyncio.gather(pass_on(reader, to_them), pass_on(theirs, writer))

    loop, far = asyncio.new_event_loop(), copy.copy(server)
    threading.Thread(target=loop.run_forever, daemon=True).start()
    started = asyncio.run_coroutine_threadsafe(asyncio.start_server(relay, "127.0.0.1", 0), loop)
    far.url = f"http://127.0.0.1:{started.result().sockets[0].getsockname()[1]}"
    return far


def compare_run_all(server, browser):
    """Run two notebooks of version 1.0.0 with its package and with this one, the best of two."""
    old = server.folder / "release"
    old.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE, "etu_lab"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=old, check=True)
    seconds = collections.defaultdict(list)
    for path in sorted(ROOT.glob("tests/project/release_1/0[14]_*.ipynb")):
        for package in (old, ROOT) * 2:
            code = [cell.source for cell in nbformat.read(path, 4).cells]
            setup = f"import sys; sys.path.insert(0, {str(package)!r})"
            lab.write_notebook(server.folder / "run.ipynb", setup, *(f"\n{cell}" for cell in code))
            with server.open(browser, "run.ipynb", scale=2) as page:
                seconds[package, path].append(timed_run_all(page))
    then, now = (sum(min(s) for (p, _), s in seconds.items() if p == one) for one in (old, ROOT))
    verdict = "met" if now <= 1.1 * then else "NOT MET"
    print(
        f"Run All: {now:.1f} s, against {then:.1f} s with 1.0.0: {now / then:.2f} (1.10: {verdict})"
    )


def long_drag(server, browser, minutes):
    """Drag a point about among 1,881 states, which is more than the cache holds.

    Garbage is collected before each reading, so what goes on growing is a leak.
    """

    def report(moves):
        page.request_gc()
        page.wait_for_timeout(2000)
        family = psutil.Process().children(recursive=True)
        chromium = [one for one in family if "chrom" in one.name().lower()]
        heap, dom = tools.send("Runtime.getHeapUsage"), tools.send("Memory.getDOMCounters")
        sizes = [heap["usedSize"], heap["backingStorageSize"]]
        sizes += [sum(one.memory_full_info().uss for one in chromium), process.memory_info().rss]
        row = moves, dom["nodes"], dom["jsEventListeners"], *(f"{n / 1e6:.1f}" for n in sizes)
        print("|", " | ".join(map(str, row)), "|", flush=True)

    with server.open(browser, "04_expected_test_utility.ipynb", scale=2) as page:
        lab.run_all(page)
        explorer, process, rng = next(lab.explorers(page)), kernel(server), np.random.default_rng(0)
        lab.skip_guess(explorer)
        picture, tools = explorer.locator(".etu-whole"), page.context.new_cdp_session(page)
        print("| moves | DOM nodes | listeners | heap, MB | buffers | whole browser | kernel |")
        print("|--:" * 7 + "|")
        report(moves := 0)
        for _ in range(5):
            end = time.perf_counter() + 12 * minutes
            while time.perf_counter() < end:
                line = np.linspace(*rng.uniform([0.55, 0.1], [1, 0.85], (2, 2)), 40)
                drag(picture, picture.locator("[data-axis=xy]"), line, 1)
                moves += len(line)
            report(moves)
        drag(picture, picture.locator("[data-axis=xy]"), line[::-1], 1)
        stopped = busy = time.perf_counter()
        while time.perf_counter() < stopped + 5:
            busy = time.perf_counter() if process.cpu_percent(0.1) > 15 else busy
        print(f"\nThe kernel is idle {busy - stopped:.1f} s after the hand stops.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=["01", "04"])
    parser.add_argument("--minutes", type=float, default=0.5, help="the length of the long drag")
    parser.add_argument("--only", choices=["moves", "delay", "run-all", "drag"])
    options = parser.parse_args()
    prefixes = "" if options.lessons == ["all"] else tuple(options.lessons)
    names = sorted(path.name for path in lab.NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
    names = [name for name in names if name.startswith(prefixes)]
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder, lab.chromium() as browser:
        for notebook in lab.NOTEBOOKS.glob("*.ipynb"):
            shutil.copy(notebook, folder)
        lab.write_notebook(Path(folder, "baseline.ipynb"), BASELINE)
        with lab.jupyterlab(folder) as server:
            for part, measure in {
                "moves": lambda: time_moves(server, browser, names),
                "delay": lambda: time_moves(delayed(server, 0.05), browser, names[-1:]),
                "run-all": lambda: compare_run_all(server, browser),
                "drag": lambda: long_drag(server, browser, options.minutes),
            }.items():
                if options.only in (None, part):
                    print(f"\n## {part}\n")
                    measure()


if __name__ == "__main__":
    main()
