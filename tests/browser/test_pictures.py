"""What the front end lays over a picture, and what a phone makes of three panels."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from etu_lab.teaching._export.command import export
from support import lab

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("pictures")]
THREE_PANELS = """
from etu_lab.teaching import Handle, Predict, Slider, explore, panels, steps

figure, axes = panels(3)
for ax in axes:
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="Across", ylabel="Up")

def draw(left, middle, right, x, y):
    for ax, height in (left, 0), (middle, 0.5), (right, y):
        ax.plot(x, height, "o", color="red", ms=8, clip_on=False)
    return f"The mark is **at {x} by {y}**."

handles = [Handle(axes[0]), Handle(axes[1], at=0.5), Handle(axes[2])]
explore(
    figure,
    draw,
    x=Slider("x", steps(0, 1, 0.5), 0.5, drag=handles),
    y=Slider("y", steps(0, 1, 0.5), 0.5, drag=Handle(axes[2], "y")),
    predict=Predict("Which?", {"This": "Yes.", "That": "No."}, answer="This"),
)
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    lab.write_notebook(folder / "three.ipynb", THREE_PANELS, "# After\n\n" + "Words.\n\n" * 40)
    return export([folder / "three.ipynb"], folder)[0].as_uri()


def photograph(node):
    return np.array(Image.open(io.BytesIO(node.screenshot())).convert("RGB"), dtype=int)


def test_nothing_hides_the_axes_before_a_guess_and_no_grip_hides_its_mark(browser, address):
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(address)
        node = page.locator(".explorer")
        covered = photograph(node.locator(".etu-whole"))
        height, width, _ = covered.shape  # the middle of the middle panel is bare
        assert covered[height // 2 - 40 : height // 2, width // 2 : width // 2 + 40].min() == 255

        lab.skip_guess(node)
        lab.state(node)
        pictures = [photograph(node.locator(".etu-whole"))]
        page.add_style_tag(content=".etu-grip { display: none }")
        pictures.append(photograph(node.locator(".etu-whole")))
        for gripped, bare in zip(*(np.array_split(p, 3, axis=1) for p in pictures), strict=True):
            red = [((p[..., 0] > 200) & (p[..., 1] < 90)).sum() for p in (gripped, bare)]
            assert red[0] >= 0.8 * red[1] > 0
            assert (np.abs(gripped - bare).max(axis=2) > 100).sum() >= 120  # pixels of grip


@pytest.mark.parametrize("size", [(390, 720), (360, 560)])
def test_on_a_phone_three_panels_are_readable_between_sentence_and_controls(browser, address, size):
    with browser.new_page(viewport={"width": size[0], "height": size[1]}) as page:
        page.goto(address)
        lab.skip_guess(node := page.locator(".explorer"))
        pieces = node.locator("canvas:visible").all()
        assert len(pieces) == 3
        for piece in pieces:
            assert piece.evaluate("canvas => 2 * canvas.clientWidth / canvas.width") >= 0.75
            piece.evaluate("canvas => canvas.scrollIntoView({block: 'center'})")
            for part in ".etu-sentence", ".etu-controls":
                expect(node.locator(part)).to_be_in_viewport(ratio=0.99)
