"""The numbers that lesson 13 states."""

import inspect
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from etu_lab import etu, pu
from etu_lab.populations import Binormal
from etu_lab.teaching._exercises.checker import find
from support import lessons, prose

pytestmark = [pytest.mark.xdist_group("13_tags"), pytest.mark.slow]
TEXT = prose.of("13")
AVERAGES = {"per-item": "samples", "macro": "macro", "micro": "micro"}


@pytest.fixture
def lesson():
    return lessons.run("13")


def lead(board, rule):
    return tuple(board.loc[rule, ["ETU's lead", "standard error"]])


def verdict(board, rule):
    return prose.verdict(*lead(board, rule))


def test_three_f1s_by_hand(lesson):
    y, given = lesson["true_tags"], lesson["given_tags"]
    TEXT.says("✓ | ○ | {} | | photo B | ✓ | ✗ | | {} |", *map(f1_score, y, given))
    TEXT.says("column | {} | {} | {} |", *f1_score(y, given, average=None))
    TEXT.says("its F1 is 2 × {} / ({} + {})", y[0] @ given[0], given[0].sum(), y[0].sum())
    means = [f1_score(y, given, average=average) for average in AVERAGES.values()]
    TEXT.says("over rows, {}. … over columns, {}. … and is {}.", *means)
    assert lesson["scikit_names"] == AVERAGES


def test_the_album(lesson):
    def decided(axis, **cell):
        album = lesson["album"].copy()
        for tag, (photo, chance) in cell.items():
            album.loc[photo, tag] = chance
        return album.where(etu.decide(album.to_numpy(), lesson["tag_f1"], axis=axis).labels == 1)

    album, by_row, by_column, whole = lesson["album"], decided(1), decided(0), decided(None)
    assert (by_column.puffin == TEXT.read("Every photo has a {} chance")).all()  # the prediction
    TEXT.says("gets two, at {} and {}, while … at {}", *by_row.loc["E"].dropna(), album.dog.A)
    assert np.isnan(by_row.dog.A) and by_row.count(axis=1).all() and by_column.count().all()
    assert decided(1, beach=("E", 0.9)).loc["E"].count() == 1
    assert decided(0, puffin=("A", 0.9)).puffin.count() == 1
    TEXT.says("a chance of {} in every photo", album.puffin.max())
    assert whole.min(axis=None) > album[whole.isna()].max(axis=None)


@pytest.mark.parametrize("judge", AVERAGES)
def test_the_scores_and_the_redrawn_scores_are_scikit_learns(lesson, judge):
    y, axis = lesson["icons"].y, lesson["batch_axis"][judge]
    for rule, given in lesson["tag_rules"](axis).items():
        theirs = f1_score(y, given, average=AVERAGES[judge], zero_division=0)
        assert lesson["boards"][judge, "uncalibrated"].F1[rule] == approx(theirs, abs=1e-6)
    rows = np.repeat(np.arange(len(y)), lesson["copies"][7].astype(int))
    theirs = f1_score(y[rows], given[rows], average=AVERAGES[judge], zero_division=0)
    assert lesson["f1_by_draw"](given, axis)[7] == approx(theirs)


def test_the_standard_error_is_the_formula_for_clusters(lesson):
    y, given, family = lesson["icons"].y, lesson["by_icon"], lesson["family"]
    ours, theirs = (
        lesson["tag_f1"].score_batches(y, given[rule], axis=1)
        for rule in ("ETU", "tuned threshold")
    )
    gaps = ours - theirs
    error = np.linalg.norm(np.bincount(family, gaps - gaps.mean())) / len(y)
    assert lead(lesson["icon_board"], "tuned threshold")[1] == approx(error, rel=0.1)
    TEXT.says("with replacement, {} times", len(lesson["times_drawn"]))


def test_no_rule_sees_the_tags_of_the_icons_that_it_decides(lesson):
    icons, half, family = lesson["icons"], lesson["first_half"], lesson["family"]
    assert not set(family[half]) & set(family[~half])
    changed = np.where(half[:, None], 1 - icons.y, icons.y)
    before, after = (lesson["held_out_tags"](icons.scores, 1, y) for y in (icons.y, changed))
    assert (before == after)[half].all() and (before != after)[~half].any()


def test_per_item_f1_on_the_icons(lesson):
    icons, board = lesson["icons"], lesson["icon_board"]
    TEXT.says("{} icons and {} tags", *icons.y.shape)
    for rule in board.index[:-1]:
        TEXT.says(f"| {rule}" + " | {} | {} ± {} |", *board.loc[rule])
    TEXT.says("| ETU | {} | |", board.F1["ETU"])
    tags = np.array(TEXT.read("have the probabilities {}, {} and {}."))
    assert tags.max() < TEXT.read("At {} it gives this icon nothing")
    TEXT.says("At a half, it gives {} and {}.", *tags[tags >= tags.max() / 2])
    verdicts = [verdict(board, rule) for rule in board.index[:-1]]
    assert verdicts == ["wins"] * 3 + ["ties"] * 2


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_verdicts_do_not_hang_on_the_split(lesson, monkeypatch, seed):
    family = lesson["family"]
    half = np.random.default_rng(seed).permutation(family.max() + 1)[family] % 2 == 0
    monkeypatch.setitem(lesson.names, "first_half", half)
    by_row, by_column, whole = (
        lesson["tag_board"](lesson["tag_rules"](a), a) for a in (1, 0, None)
    )
    assert (
        verdict(by_row, "tuned threshold") == "wins" and verdict(by_row, "near the top") == "ties"
    )
    assert verdict(by_column, "tuned threshold") == verdict(whole, "tuned threshold") == "loses"


def test_the_gallery(lesson):
    icons, rows, given = lesson["icons"], lesson["icon_row"], lesson["by_icon"]

    def ranked(name):
        """An icon's probabilities, true tags, ETU's tags and the threshold's, likeliest first."""
        order = np.argsort(-icons.scores[rows[name]])
        tables = icons.scores, icons.y, given["ETU"], given["tuned threshold"]
        return [table[rows[name], order] for table in tables]

    eta, _, ours, _ = ranked("bicycle")
    lowest = eta[ours == 1].min()
    TEXT.says("a tag whose chance is {}", lowest)
    eta, y, ours, cut = ranked("vials")  # the prediction
    TEXT.says("has {} very likely tags, and a third at {}", ours.sum(), eta[2])
    TEXT.says("it is {} times as likely", eta[2] / lowest)
    assert (ours == y).all() and cut.sum() > y.sum()
    _, y, ours, cut = ranked("ghost")
    assert ours @ y and not cut.any()
    _, y, ours, _ = ranked("compass")
    assert list(y[:2]) == [0, 1] and list(ours[:2]) == [1, 0]
    shown = [rows[name] for name in lesson["gallery"]]
    assert all(given[rule][shown].sum(axis=1).max() <= 7 for rule in lesson["taggers"])
    for half in lesson["first_half"], ~lesson["first_half"]:
        for template, scale in (
            ("The tuned threshold, near {}", 1),
            ("about {}, and", lesson["top_score"]),
        ):
            rule = pu.tune(icons.y[half], (icons.scores / scale)[half], lesson["tag_f1"], axis=1)
            TEXT.says(template, rule.threshold)


def test_with_two_tags_etu_is_half_the_top(lesson):
    for first, second in np.sort(np.random.default_rng(0).random((50, 2)))[:, ::-1]:
        _, one, both = etu.curve([first, second], lesson["tag_f1"])
        assert both - one == approx((2 * second - first) / 3)


def test_the_top_score_stands_for_the_f1_within_reach(lesson):
    top, expected = lesson["top_score"][:, 0], lesson["expected_f1"]
    assert np.corrcoef(top, expected)[0, 1] > 0.95 and 0.8 < np.median(expected / top) < 1
    assert lesson["agreement"] > 0.8
    board = lesson["tag_board"](lesson["by_icon"] | {"half": lesson["half_the_top"]}, 1)
    TEXT.says("only {} ± {} behind ETU", *lead(board, "half"))


def test_what_calibration_changes(lesson):
    icons, boards = lesson["icons"], lesson["boards"]
    sums = [table.sum(axis=1).mean() for table in (icons.scores, icons.y, lesson["calibrated"])]
    TEXT.says("add up to {} tags an icon, and the truth is {}.", *sums[:2])
    assert sums[2] == approx(sums[1], abs=0.05)
    gains = {}
    for judge in AVERAGES:
        raw, repaired = boards[judge, "uncalibrated"], boards[judge, "calibrated"]
        three = raw, repaired, boards[judge, "calibrated by tag"]
        told = np.ravel([lead(board, "tuned threshold") for board in three])
        TEXT.says(f"a map for each tag | … | {judge} F1" + " | {} ± {}" * 3, *told)
        verdicts = [verdict(board, "tuned threshold") for board in three]
        assert verdicts == (["wins"] * 3 if judge == "per-item" else ["loses", "ties", "ties"])
        gains[judge] = repaired.F1["ETU"] - raw.F1["ETU"]
    assert 0 < gains["per-item"] == min(gains.values())
    whole = lesson["tag_rules"](None)
    assert whole["ETU"].sum() < whole["tuned threshold"].sum() < icons.y.sum()  # "too few tags"
    eta = lesson["calibrated"]
    near = lesson["held_out_tags"](eta / eta.max(axis=1, keepdims=True), 1)
    board = lesson["tag_board"]({"near": near, "ETU": etu.decide(eta, axis=1).labels}, 1)
    assert verdict(board, "near") == "ties"
    compromise = lesson["held_out_tags"](icons.scores / np.sqrt(lesson["top_score"]), 1)
    board = lesson["tag_board"]({"root": compromise, "ETU": etu.decide(eta, axis=1).labels}, 1)
    assert verdict(board, "root") == "ties"


def test_a_map_for_each_tag_is_a_logistic_regression_on_other_families(lesson):
    icons, half, z = lesson["icons"], lesson["first_half"], lesson["tag_logits"]
    theirs = np.empty(z.shape)
    for rows, tag in product((half, ~half), range(z.shape[1])):
        x, y = z[rows, tag], icons.y[rows, tag]
        targets = np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / (len(y) - y.sum() + 2))
        model = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10)
        model.fit(np.r_[x, x][:, None], np.repeat([1, 0], len(x)), np.r_[targets, 1 - targets])
        theirs[~rows, tag] = model.predict_proba(z[~rows, tag, None])[:, 1]
    assert lesson["each_tag"] == approx(theirs, abs=1e-4)

    flags = etu.decide(theirs, axis=1).labels
    TEXT.says("no such insight, ETU earns {}", f1_score(icons.y, flags, average="samples"))
    boosted = lesson["boosted"]
    rival = lesson["held_out_tags"](boosted / np.sqrt(boosted.max(axis=1, keepdims=True)), 1)
    board = lesson["tag_board"]({"rival": rival, "ETU": flags}, 1)
    assert lead(board, "rival") == approx((-0.017, 0.005), abs=5e-4)


def test_etu_wins_on_macro_f1_where_a_tag_has_one_positive(lesson):
    icons, half, size = lesson["icons"], lesson["first_half"], TEXT.read("sets of {} icons")
    TEXT.says("a tag has about {} positive", size * icons.y.mean())

    def sets(rows):
        """Random sets of icons from one half, as sets × icons."""
        order = np.random.default_rng(0).permutation(np.flatnonzero(rows))
        return order[: len(order) // size * size].reshape(-1, size)

    earned = []
    for past, new in (sets(half), sets(~half)), (sets(~half), sets(half)):
        cut = pu.tune(icons.y[past], icons.scores[past], axis=1).threshold
        scores = icons.scores[new]
        top_one = scores == scores.max(axis=1, keepdims=True)
        rules = etu.decide(lesson["calibrated"][new], axis=1).labels, scores >= cut
        for i, y in enumerate(icons.y[new]):
            given = rules[0][i], rules[1][i], rules[1][i] | top_one[i]
            earned.append([f1_score(y, h, average="macro", zero_division=0) for h in given])
    by_etu, by_cut, with_top_one = np.transpose(earned)
    TEXT.says("wins on macro F1, {} to {},", by_etu.mean(), by_cut.mean())
    assert stats.ttest_rel(by_etu, by_cut).statistic > 4
    assert (with_top_one - by_cut).mean() > (by_etu - by_cut).mean() / 2  # "mostly because"


def test_the_model_underrates_rare_tags(lesson):
    icons, eta = lesson["icons"], lesson["calibrated"]
    low, high = TEXT.read("calibrated probabilities from {} to {}.")
    rare = icons.scores.mean(axis=0) < np.median(icons.scores.mean(axis=0))
    cells = [(eta > low) & (eta < high) & tags for tags in (~rare, rare)]
    assert eta[cells[0]].mean() == approx(eta[cells[1]].mean(), abs=0.01)
    TEXT.says("{} come true. For the rarer half, {} do", *(icons.y[c].mean() for c in cells))
    small, large = TEXT.read("a mean of {} then gains twice as much as one with a mean of {}.")
    assert np.sqrt(large / small) == approx(2)
    assert icons.y[:, rare].mean() < icons.y[:, ~rare].mean() / 2


def test_the_boosted_rival_wins_until_etu_is_boosted_too(lesson):
    for judge, boards in lesson["duels"].items():
        told = np.ravel([lead(board, "rival") for board in boards.values()])
        TEXT.says(f"lead over the boosted rule … | {judge} F1" + " | {} ± {}" * 3, *told)
        assert [verdict(board, "rival") for board in boards.values()] == ["loses", "loses", "ties"]
    _, calibrated, repaired = lesson["duels"]["per-item"].values()
    TEXT.says("is then {} for the boosted rule and {} for ETU.", *repaired.F1)
    moving = lead(lesson["boards"]["per-item", "calibrated"], "tuned threshold")[0]
    assert repaired.F1["ETU"] - calibrated.F1["ETU"] == approx(moving, abs=0.01)  # "as much again"


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_boosted_rival_wins_on_other_splits(lesson, monkeypatch, seed):
    family = lesson["family"]
    half = np.random.default_rng(seed).permutation(family.max() + 1)[family] % 2 == 0
    monkeypatch.setitem(lesson.names, "first_half", half)
    uncalibrated = inspect.unwrap(lesson["against_boost"])("per-item")["uncalibrated"]
    assert verdict(uncalibrated, "rival") == "loses"


def test_a_cut_for_each_tag_gives_away_the_hopeless_tags(lesson):
    icons, given = lesson["icons"], lesson["tag_by_tag"]
    emoji = list(icons.tags).index("Emoji")
    assert len(set(lesson["family"][icons.y[:, emoji] == 1])) == 1
    told = icons.y[:, emoji].sum(), given[:, emoji].sum()
    TEXT.says("whose {} icons are one family. … gives it to {} icons", *told)
    kept = given.sum(axis=0) < 10 * icons.y.sum(axis=0)
    for average in "samples", "micro":
        before, after = (
            f1_score(icons.y, flags, average=average, zero_division=0)
            for flags in (given, given * kept)
        )
        assert after > before + 0.08


def test_a_cap_of_one_is_the_top_tag(lesson):
    capped = etu.decide(lesson["icons"].scores, lesson["tag_f1"], axis=1, max_positives=1)
    assert (capped.k == 1).all() and lesson["is_top"][capped.labels == 1].all()


def test_a_useless_model_tags_everything(lesson):
    share, n = TEXT.read("true of {} of {} photos")
    assert lesson["has_tag"].sum() == share * n
    counts = {skill: best.k for skill, best in lesson["columns"].items()}
    assert counts[0] == n and counts[2] < counts[4] <= 20 < counts[1]
    TEXT.says("every photo, for an F1 of {}.", f1_score(lesson["has_tag"], np.ones(n)))
    curve = etu.curve(np.full(n, share), lesson["tag_f1"])
    assert curve[20] / curve[n] == approx(0.5, abs=0.02)
    assert Binormal(share, 0.001).rates(pu.optimum(Binormal(share, 0.001)).threshold)[1] > 0.99


def test_the_blurred_photo():
    eta = np.array(TEXT.read("independent chances of {} and {}"))
    chance = {y: np.where(y, eta, 1 - eta).prod() for y in product([0, 1], repeat=2)}
    both, first = (
        sum(p * f1_score(y, h, zero_division=0) for y, p in chance.items())
        for h in ([1, 1], [1, 0])
    )
    told = chance[1, 1], chance[1, 0] + chance[0, 1], both, first
    TEXT.says("are true with chance {}, … is true with chance {}, … F1 is {}, against {}", *told)
    assert find("13.1").answer == approx(both)
