"""An upload button that sends a file in pieces.

ipywidgets.FileUpload sends a file as one message. Past the server's 10 MB limit on a message, it
shows nothing and never works again.
"""

import base64
import html
from collections.abc import Callable
from importlib.resources import files
from urllib.parse import unquote

import ipywidgets

from etu_lab._tables.source import MAX_MB

_SEND = files(__package__).joinpath("upload.js").read_text("utf-8").replace("LIMIT", f"{MAX_MB}e6")


class Upload:
    """Calls ``receive(name, size, data)`` after each piece, with all the bytes so far."""

    def __init__(self, text: str, receive: Callable[[str, int, bytearray], None]) -> None:
        self._receive = receive
        self._data = bytearray()
        self.pipe = ipywidgets.Text(layout={"display": "none"})
        self.pipe.observe(self._arrived, "value")
        button = ipywidgets.HTML(
            f'<label>{text}<input type="file" onchange="{html.escape(_SEND)}"></label>'
        )
        self.box = ipywidgets.Box([button, self.pipe]).add_class("etu-upload")

    def _arrived(self, change: dict[str, str]) -> None:
        if not change["new"]:
            return
        self.pipe.value = ""
        name, size, start, piece = change["new"].split(" ")
        if start == "0":
            self._data = bytearray()
        if int(start) == len(self._data):
            self._data += base64.b64decode(piece)
        self._receive(unquote(name), int(size), self._data)
        if len(self._data) >= int(size):
            self._data = bytearray()
