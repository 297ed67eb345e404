"""Pack pictures as square tiles, each stored once, so that a frame costs only what is new in it.

A *chunk* holds some frames: a WebP sheet of the tiles that first appear in them, and for each frame
a map of tile numbers. It needs only the chunks before it, so a budget can drop some from the end.
`assets/film.js` is the other half of the format.
"""

import base64
import hashlib
import io
import math
import zlib
from typing import Any

import numpy as np
from PIL import Image

TILE = 32  # pixels
TOLERANCE = 10  # of 255: how far the colour of an anti-aliased edge may move
_ACROSS = 32  # tiles in a row of a sheet
_WHITE = 0xFFFFFFFF
_BLANK = np.full((TILE, TILE), _WHITE, np.uint32)


class Packer:
    """Takes pictures of one size, and gives them back as chunks."""

    def __init__(self, width: int, height: int) -> None:
        rows, columns = math.ceil(height / TILE), math.ceil(width / TILE)
        self._shape = rows, TILE, columns, TILE
        self._last = np.full((rows * TILE, columns * TILE), _WHITE, np.uint32)
        self._changed = np.zeros(self._last.shape, bool)
        self.inked = np.zeros(self._last.shape[1], bool)  # columns that some frame draws on
        self._numbers: dict[bytes, int] = {}
        self._tiles: list[np.ndarray] = []
        self._maps: list[np.ndarray] = []
        self._map = np.full((rows, columns), self._number(_BLANK), "<u4")
        self._opening: np.ndarray | None = None

    @property
    def full(self) -> bool:
        """Whether it is time for `chunk`."""
        return len(self._tiles) >= 1500 or len(self._maps) >= 64

    def add(self, picture: np.ndarray) -> None:
        """Take a picture with one number for each RGBA pixel."""
        last = self._last[: picture.shape[0], : picture.shape[1]]
        np.not_equal(picture, last, out=self._changed[: last.shape[0], : last.shape[1]])
        changed = self._changed.reshape(self._shape).any(axis=1)
        self.inked |= changed.any(axis=0).ravel()
        last[:] = picture
        rows, columns = np.nonzero(np.any(changed, axis=2))
        tiles = self._last.reshape(self._shape)[rows, :, columns]
        self._map[rows, columns] = [self._number(tile) for tile in tiles]
        if self._opening is None:
            self._opening = self._map.copy()
            self._maps.append(self._opening)
        else:  # zero for "as in the opening frame", which compresses to nearly nothing
            self._maps.append(np.where(self._map == self._opening, 0, self._map))

    def chunk(self) -> dict[str, Any]:
        """Return the pictures added since the last call."""
        maps = zlib.compress(np.array(self._maps, "<u4").tobytes())
        chunk = {
            "tiles": len(self._tiles),
            "sheet": base64.b64encode(_sheet(self._tiles)).decode(),
            "maps": base64.b64encode(maps).decode(),
        }
        self._tiles, self._maps = [], []
        return chunk

    def _number(self, tile: np.ndarray) -> int:
        digest = hashlib.sha256(tile.data).digest()
        if digest not in self._numbers:
            self._numbers[digest] = len(self._numbers) + 1
            self._tiles.append(tile.copy())
        return self._numbers[digest]


def _sheet(tiles: list[np.ndarray]) -> bytes:
    grid = np.array(tiles + [_BLANK] * (_ACROSS - len(tiles) % _ACROSS))
    pixels = grid.reshape(-1, _ACROSS, TILE, TILE).swapaxes(1, 2).reshape(-1, _ACROSS * TILE)
    size = pixels.shape[::-1]
    picture = Image.frombytes("RGB", size, _fewer_colours(pixels).tobytes(), "raw", "RGBX")
    buffer = io.BytesIO()
    picture.save(buffer, "webp", lossless=True, method=1, quality=25)
    return buffer.getvalue()


def _fewer_colours(pixels: np.ndarray) -> np.ndarray:
    """Merge the shades of anti-aliased edges, which are most of a plot's bytes.

    The colours of lines and fills stay exact, or seams would show between tiles of two sheets.
    """
    runs, lengths = _runs(pixels.ravel())
    colours = np.unique(runs)
    if len(colours) > 50_000:  # a photograph, not a plot
        return pixels
    places = np.searchsorted(colours, runs)
    counts = np.bincount(places, lengths)
    a, b, c, d = (pixels[i::2, j::2] for i in (0, 1) for j in (0, 1))
    solid = np.isin(colours, _runs(a[(a == b) & (a == c) & (a == d)])[0])
    channels = colours.view(np.uint8).reshape(-1, 4).T[:3].astype(np.int16, order="C")
    merged = np.full_like(colours, _WHITE)
    error = (255 - channels).max(axis=0)
    for i in np.lexsort((-counts, ~solid)):
        if solid[i] or error[i] > TOLERANCE:
            distance = np.abs(channels - channels[:, i, None]).max(axis=0)
            merged[distance < error] = colours[i]
            error = np.minimum(error, distance)
    return merged[places].repeat(lengths).reshape(pixels.shape)


def _runs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the value and the length of each run of equal values. A plot is mostly long runs."""
    starts = np.flatnonzero(np.r_[True, values[1:] != values[:-1]])
    return values[starts], np.diff(starts, append=len(values))
