"""Stock Firefox, driven by WebDriver BiDi. Playwright needs a build of its own, or a newer one."""

import base64
import json
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import websocket

# A new profile would otherwise call home for its settings. The tests need only 127.0.0.1.
OFFLINE = """
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.trr.mode", 5);
user_pref("app.normandy.enabled", false);
user_pref("app.shield.optoutstudies.enabled", false);
user_pref("nimbus.rollouts.enabled", false);
"""


def find():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def window():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text(OFFLINE)
        flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        with subprocess.Popen([find(), *flags], stderr=subprocess.PIPE, text=True) as process:
            try:
                found = (re.search(r"ws://127\.0\.0\.1:\d+", line) for line in process.stderr)
                address = f"{next(filter(None, found))[0]}/session"
                socket = websocket.create_connection(address, timeout=120, suppress_origin=True)
                with closing(socket):
                    yield Window(socket)
            finally:
                process.terminate()


class Window:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.here("browsingContext.setViewport", viewport={"width": 1280, "height": 720})

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def here(self, method, **params):
        return self.send(method, context=self.context, **params)

    def goto(self, url):
        self.here("browsingContext.navigate", url=url, wait="complete")

    def evaluate(self, expression):
        code = f"(async () => JSON.stringify((await ({expression})) ?? null))()"
        target = {"context": self.context}
        reply = self.send("script.evaluate", expression=code, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def wait_for(self, expression):
        deadline = time.monotonic() + 120
        while not self.evaluate(f"Boolean({expression})"):
            assert time.monotonic() < deadline, expression
            time.sleep(0.2)

    def drag(self, selector, by=(0, 0)):
        """Press the mouse on the first match, move it `by` so many pixels, and let go."""
        node = f"document.querySelector({json.dumps(selector)})"
        for _ in range(2):  # in a notebook, cells find their height as they come into view
            self.evaluate(f"{node}.scrollIntoView({{block: 'center'}})")
            time.sleep(0.3)
        box = self.evaluate(f"{node}.getBoundingClientRect()")
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        actions = [
            {"type": "pointerMove", "x": x, "y": y},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerMove", "x": x + by[0], "y": y + by[1], "duration": 100},
            {"type": "pointerUp", "button": 0},
        ]
        self.here(
            "input.performActions", actions=[{"type": "pointer", "id": "m", "actions": actions}]
        )

    def press(self, selector, key):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.here("input.performActions", actions=[{"type": "key", "id": "k", "actions": actions}])

    def screenshot(self):
        return base64.b64decode(self.here("browsingContext.captureScreenshot")["data"])
