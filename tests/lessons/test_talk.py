"""The talk: its numbers, which the README shares, and the live deck."""

import re
import shutil

import nbformat
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy import stats

from etu_lab.teaching._export.slides import kind
from support import lab, lessons, prose
from tools import make_animation

SCENES = ["accuracy_lies", "neighbours", "meeting", "calendar", "real_tags"]


@pytest.mark.slow
@pytest.mark.xdist_group("talk")
def test_the_notes_match_the_screen():
    talk = lessons.run("talk")

    def said(scene, preset=None, **values):
        return lessons.sentence(talk[scene], preset, **values)

    def numbers(*arguments, **values):
        return [float(x) for x in re.findall(r"\d+\.\d+", said(*arguments, **values))]

    notes = "".join(cell.source for cell in talk.cells)
    assert sum(map(int, re.findall(r"\*\*(\d+) minutes?\.\*\*", notes))) == 20
    assert talk.explorers == [talk[scene] for scene in SCENES]
    text = prose.of("talk")
    accuracy, f1 = numbers("accuracy_lies")
    text.says("A {} accurate model", accuracy / 100)
    lower = numbers("accuracy_lies", "A lower threshold")
    text.says("scores {} times the F1", lower[1] / f1)
    assert lower[0] < accuracy
    verdicts = [said("neighbours", f"A {day} day") for day in ("quiet", "busy")]
    text.says("Case A has a {} chance", talk["neighbours"].scene.start["a"])
    assert ["is flagged" in verdict for verdict in verdicts] == [True, False]
    n = text.read("By {} cases a day PU loses")
    text.says("PU loses only {},", numbers("meeting", n=n)[0])
    storm, calm = (
        numbers("calendar", "A storm"),
        numbers("calendar", **talk["calendar"].scene.settled),
    )
    text.says("in the storm it is {}, … it falls to {},", storm[0], calm[0])
    assert [day[0] / day[1] for day in (storm, calm)] == pytest.approx([0.5, 0.5], abs=0.07)
    text.says(
        "for each tag lifts it to {}.",
        lessons.run("13")["boards"]["per-item", "calibrated by tag"].F1["ETU"],
    )
    text.says(
        "ETU expects {} and earns {},", *numbers("calendar", "A bad morning that cleared")[1:]
    )
    text.says("the next {} days", len(talk["dates"]))


@pytest.mark.slow
@pytest.mark.xdist_group("talk")
def test_the_table_of_real_results():
    text = prose.of("talk")
    talk = lessons.run("talk")
    days, icons = dict(lessons.run("12")["every_f1"]), talk["icon_board"]
    by_etu = days.pop("ETU")
    duels = lessons.run("13")["duels"]["per-item"]
    icons = pd.concat([icons, duels["uncalibrated"].drop("ETU")])
    strongest = max(days, key=lambda rule: days[rule].mean()), icons.F1.drop("ETU").idxmax()
    assert strongest == ("above the day's mean", "rival")
    for row, (for_days, for_icons), verdicts in [
        ("threshold 0.5", ["cut at 0.5"] * 2, ["wins", "wins"]),
        ("tuned threshold", ["daily cut", "tuned threshold"], ["wins", "wins"]),
        ("strongest rival", strongest, ["ties", "loses"]),
    ]:
        gaps = by_etu - days[for_days]
        found = [(days[for_days].mean(), gaps.mean(), stats.sem(gaps)), icons.loc[for_icons]]
        text.says(f"| {row}" + " | {} | {} ± {}" * 2, *np.ravel(found))
        assert [prose.verdict(lead, error) for _, lead, error in found] == verdicts
        in_readme = row.replace("strongest", "strongest simple")
        prose.readme().says(f"| {in_readme}" + " | {} | {} |", *np.array(found)[:, 0])
    prose.readme().says("| ETU | {} | {} |", by_etu.mean(), icons.F1["ETU"])
    text.says("| ETU | {} | | {} |", by_etu.mean(), icons.F1["ETU"])
    repaired = duels["boosted and calibrated"]
    text.says("same boost, calibrated ETU scores {}", repaired.F1["ETU"])
    assert prose.verdict(*repaired.loc["rival"].iloc[1:]) == "ties"


@pytest.mark.slow
@pytest.mark.xdist_group("talk")
@pytest.mark.parametrize(
    ("judge", "row"), [("macro", "each tag (macro F1)"), ("micro", "everything (micro F1)")]
)
def test_where_etu_does_not_pay(judge, row):
    lesson = lessons.run("13")
    *unboosted, best = (board.loc["rival"] for board in lesson["duels"][judge].values())
    assert lesson["boards"][judge, "calibrated"].F1.max() < best.F1
    prose.of("talk").says(row + " | {} ± {} |", *best.iloc[1:])
    verdicts = [prose.verdict(lead, error) for _, lead, error in (*unboosted, best)]
    assert verdicts == ["loses", "loses", "ties"]


@pytest.mark.slow
@pytest.mark.xdist_group("talk")
def test_the_readme_counts_and_animates_the_real_data():
    talk = lessons.run("talk")
    counts = len(talk["dates"]), len(talk["icons"].y)
    prose.readme().says("over {} held-out days and {} held-out icons", *counts)
    shown = [lessons.sentence(talk["calendar"], **day) for day in make_animation.DECEMBER]
    assert [text.partition(",")[0] for text in shown] == [f"On {d + 1} December" for d in range(31)]
    with Image.open(make_animation.TARGET) as gif:
        assert gif.n_frames == len(shown)


@pytest.mark.browser
@pytest.mark.xdist_group("browser")
@pytest.mark.sweep  # tests/browser/test_room.py does the same to a small deck
@pytest.mark.parametrize("name", ["talk", "one_class"])
@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768)])
def test_the_live_deck_fits_the_screen_and_shows_no_code(browser, tmp_path, name, width, height):
    path = shutil.copy(lab.NOTEBOOKS / f"{name}.ipynb", tmp_path)
    slides = sum(kind(cell) == "slide" for cell in nbformat.read(path, 4).cells)
    # A server of its own, since JupyterLab remembers that a deck is showing.
    with lab.jupyterlab(tmp_path) as server, server.open(browser, f"{name}.ipynb") as page:
        page.set_viewport_size({"width": width, "height": height})
        assert not lab.run_all(page)
        page.evaluate(f"{lab.PANEL}.content.scrollToItem(0)")
        page.locator("h1").first.click()
        lab.command(page, "deck:start")
        shown, seen = page.locator(".jp-deck-mod-visible"), []
        explorer, heading = shown.locator(".etu-explorer"), shown.locator("h2")
        for _ in range(slides - 1):
            page.keyboard.press("PageDown")
            page.wait_for_timeout(200)
            expect(shown.locator(".jp-InputPlaceholder:visible")).to_have_count(0)
            if explorer.count():
                lab.assert_fills_the_slide(explorer)
                assert not lab.cut_off(explorer)
                expect(heading).to_be_hidden()
                page.keyboard.press("1")
                expect(explorer.locator(".etu-right")).to_be_visible()
                lab.assert_fills_the_slide(explorer)
                assert not lab.cut_off(explorer)
                expect(explorer).to_be_in_viewport(ratio=0.999)
                explorer.locator(".etu-preset").first.click()
                explorer.locator("input").first.click()  # the next Page Down must leave it alone
                lab.state(explorer)
                seen.append((explorer.element_handle(), explorer.get_attribute("data-state")))
            expect(heading).to_be_in_viewport(ratio=0.999)
        assert len(seen) == page.locator(".etu-explorer").count() >= len(SCENES)
        assert all(node.get_attribute("data-state") == state for node, state in seen)
        expect(heading).to_contain_text("how you will be judged")
