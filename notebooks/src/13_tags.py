# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 13 · Tags
#
# ### Which tags does this picture get?
#
# A picture library runs one model for each tag: beach, sunset, dog. So it holds a matrix of probabilities, with a row for each picture
# and a column for each tag. You are told to maximise F1. That is not yet an instruction, because a matrix has three F1s.
#
# *About 50 minutes.* Afterwards you can
#
# - tell per-item, macro and micro F1 apart, and decide for each;
# - beat a tuned threshold on real tags, with ETU or with a one-line rule;
# - say when ETU gains nothing, and how poor calibration lets a one-line rule beat it.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) recalls earlier terms.

# %% tags=["talk"]
import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection
from scipy.special import logit
from sklearn.metrics import f1_score

from etu_lab import calibration, datasets, etu, metrics, pu
from etu_lab.populations import Binormal
from etu_lab.teaching import (
    Choice,
    Handle,
    Predict,
    Slider,
    check,
    colors,
    explore,
    marks,
    panels,
    show,
    steps,
)

tag_f1 = metrics.get("f1", zero_division=0)  # 0/0 scores 0, all through this lesson
judges = {"per-item": 1, "macro": 0, "micro": None}  # the axis along which each F1 counts

# %% [markdown] notes="Ask a third of the room to score the rows, a third the columns, and a third the whole." tags=["slide"]
# ## Three F1s, by hand
#
# Two photos have been tagged. ✓ is a tag rightly given, ✗ one wrongly given, and ○ one missed.
#
# | | beach | sunset | dog | F1 of the row |
# |:--|:-:|:-:|:-:|:-:|
# | photo A | ✓ | ✓ | ○ | 0.80 |
# | photo B | ✓ | ✗ | | 0.67 |
# | F1 of the column | 1 | 0.67 | 0 | |
#
# **Per-item F1** is the mean over rows, 0.73. **Macro F1** is the mean over columns, 0.56. **Micro F1** pools all the cells, and is 0.75.

# %% [markdown]
# Each is a mean over batches, as the daily F1 was. Only the batch changes: a row, a column or the whole matrix. In NumPy's terms, that is
# the `axis` along which we count. scikit-learn agrees, and calls the first one `"samples"`. As it does, we score 0/0 as 0.

# %%
true_tags, given_tags = np.array([[1, 1, 1], [1, 0, 0]]), np.array([[1, 1, 0], [1, 1, 0]])
for (judge, axis), average in zip(judges.items(), ["samples", "macro", "micro"], strict=True):
    ours = tag_f1.score_batches(true_tags, given_tags, axis=axis).mean()
    theirs = f1_score(true_tags, given_tags, average=average, zero_division=0)
    print(f"{judge:>8}: ours {ours:.3f}  scikit-learn {theirs:.3f}")

# %% [markdown] tags=["slide"]
# ## One matrix, three decisions
#
# ETU finds the decision with the best expected F1 in each batch: `etu.decide(eta, tag_f1, axis=…)`. Here are made-up probabilities for five photos and four tags. Photo E is blurred, and
# the model is unsure of everything in it. The puffin is a rare bird.

# %%
album = pd.DataFrame(
    {
        "beach": [0.95, 0.90, 0.10, 0.85, 0.20],
        "sunset": [0.90, 0.05, 0.30, 0.80, 0.15],
        "dog": [0.35, 0.10, 0.80, 0.05, 0.05],
        "puffin": [0.03, 0.03, 0.03, 0.03, 0.03],
    },
    index=list("ABCDE"),
)

# %% tags=["slide-more"]
album

# %% jupyter={"source_hidden": true}
# Figure: the same probabilities, decided by row and then by column or as a whole
figure, axes = panels(2, height=3.4)
for ax in axes:
    ax.set(xlim=(-0.55, 3.55), ylim=(4.55, -0.55))
    ax.set(xticks=range(4), xticklabels=album.columns, yticks=range(5), yticklabels=album.index)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    for (photo, tag), chance in np.ndenumerate(album):
        if (photo, tag) not in [(0, 3), (4, 0)]:  # those two are the sliders'
            ax.text(tag, photo, f"{chance:.2f}", ha="center", va="center")
axes[0].set(title="Per-item F1: each row is a batch", ylabel="Photo")
corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
blocks = {  # a grey block for each batch
    "per-item": [(1.5, row) + corners * [2, 0.43] for row in range(5)],
    "macro": [(tag, 2) + corners * [0.45, 2.5] for tag in range(4)],
    "micro": [(1.5, 2) + corners * [2, 2.5]],
}
headings = {"macro": "Macro F1: each column is a batch", "micro": "Micro F1: all is one batch"}


def draw_album(left, right, puffin, beach, judge):
    eta = album.to_numpy(copy=True)
    eta[0, 3], eta[4, 0] = puffin, beach
    marks.label(right, -0.55, -0.78, headings[judge], size=12.5)
    counts = []
    for ax, name in (left, "per-item"), (right, judge):
        flags = etu.decide(eta, tag_f1, axis=judges[name]).labels
        cells = [(tag, photo) + corners * [0.41, 0.37] for photo, tag in np.argwhere(flags)]
        ax.add_collection(PolyCollection(blocks[name], fc=(colors.GREY, 0.14), lw=0))
        ax.add_collection(PolyCollection(cells, fc=(colors.ETU, 0.3), ec=colors.ETU, lw=2.5))
        for photo, tag in (0, 3), (4, 0):
            marks.label(ax, tag, photo, f"{eta[photo, tag]:.2f}", ha="center", va="center")
        counts.append(flags.sum())
    return f"ETU's tags are framed. It gives {counts[0]} for per-item F1, and **{counts[1]} tags for {judge} F1**. Here 0/0 scores 0."


three_judges = explore(
    figure,
    draw_album,
    puffin=Slider("Puffin in photo A", [0.03, *steps(0.05, 0.95, 0.05)], 0.03),
    beach=Slider("Beach in photo E", steps(0.05, 0.95, 0.05), 0.2),
    judge=Choice("Compare with", {"macro F1": "macro", "micro F1": "micro"}),
    predict=Predict(
        "Every photo has a 3% chance of showing a puffin. Under **macro F1**, how many of the five should be tagged with one?",
        {
            "None": "That is right for accuracy. Under macro F1, a column with no tag given scores 0 for certain.",
            "One, in case": "One tag scores only if the puffin is in that very photo. Five cover every chance.",
            "All five": "The column scores 0 unless a puffin is caught, and if there is none, wrong tags cost nothing.",
        },
        answer="All five",
        at={"puffin": 0.03, "judge": "macro"},
    ),
    presets={
        "A real puffin": {"puffin": 0.9},
        "Photo E in focus": {"beach": 0.9},
        "Micro F1": {"judge": "micro"},
    },
    alt="One matrix of five photos by four tags, twice over, with the tags that two kinds of F1 would give. "
    "Per-item F1 tags every photo, macro F1 uses every tag, and micro F1 takes only the likeliest cells.",
)
three_judges

# %% [markdown]
# <details><summary>What to notice</summary>
#
# - **Per-item F1** leaves no photo bare. It gives blurred photo E two tags, at 0.20 and 0.15, yet refuses A's dog at 0.35.
# - **Macro F1** leaves no tag unused. Make the puffin in photo A likely, and the other four lose theirs.
# - **Micro F1** has one batch, and so one cut across the whole matrix.
#
# The first two come from scoring 0/0 as 0. If it scored 1, no photo would get a puffin.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "good tags are good under any F1."** The same probabilities can serve all three averages. The same *decisions* cannot. Ask which
# > average is meant before you choose a single tag.

# %% [markdown] tags=["slide"]
# ## Real tags
#
# The makers of [Font Awesome](https://fontawesome.com) sorted their icons into categories, which are our true tags: 1,405 icons and 59 tags.
# A logistic regression for each tag reads an icon's name and search words, not its picture.
# Icons come in *families* of near copies, such as `file` and `file-pdf`, so each was scored by a model that never saw its family.
#
# *Font Awesome Free 7.3.1, © Fonticons, Inc. The icons are under [CC BY 4.0](https://creativecommons.org/licenses/by/4.0/), and we redrew them as bitmaps.*

# %% tags=["talk"]
icons = datasets.predictions("icons")
_, family = np.unique([name.split("-")[0] for name in icons.names], return_inverse=True)
icon_row = {name: row for row, name in enumerate(icons.names)}

# %% jupyter={"source_hidden": true} tags=["slide"]
# Figure: six icons and their true tags
figure, ax = panels(height=2.3)
ax.set(xlim=(0, 6), ylim=(-0.72, 0.72), aspect="equal")
ax.axis("off")
for place, name in enumerate(["hippo", "rocket", "tent", "bicycle", "dragon", "piggy-bank"]):
    box = place + 0.15, place + 0.85, 0, 0.7
    ax.imshow(icons.pictures[icon_row[name]], cmap="Greys", vmax=290, extent=box)
    marks.label(ax, place + 0.5, -0.13, name, ha="center")
    words = "\n".join(icons.tags[icons.y[icon_row[name]] == 1])
    ax.text(place + 0.5, -0.2, words, color=colors.POSITIVE, ha="center", va="top", size=11.5)
show(figure, alt="Six icons, from a hippo to a piggy bank, each above its one to three true tags.")

# %% [markdown] tags=["slide"]
# ## The rivals
#
# An icon's *top score* is its highest probability. ETU must face these rules:
#
# | rule | gives a tag if | tunes |
# |:--|:--|:--|
# | tuned cut | it passes one threshold | that threshold |
# | a cut for each tag | it passes that tag's threshold | each, for its own column's F1 |
# | top tag alone | it has the top score | nothing |
# | cut, or else the top | it passes one threshold, or has the top score | that threshold |
# | near the top | it reaches a fraction of the top score | that fraction |

# %% [markdown]
# We split the families into two halves, and decide each half with what was tuned on the other. So every icon is held out.
# Three of the rules are just a tuned threshold, on differently prepared scores.

# %% tags=["talk"]
first_half = np.random.default_rng(0).permutation(family.max() + 1)[family] % 2 == 0


def from_other_half(fit):
    """`fit(rows)` learns from those rows and answers for all. Keep the held-out answers."""
    return np.where(first_half[:, None], fit(~first_half), fit(first_half))


def held_out_cut(scores, axis, y=icons.y):
    def fit(rows):
        return scores >= pu.tune(y[rows], scores[rows], tag_f1, axis=axis).threshold

    return from_other_half(fit)


# %% tags=["talk"]
top_score = icons.scores.max(axis=1, keepdims=True)
is_top = icons.scores == top_score
own_cuts = np.hstack([held_out_cut(icons.scores[:, [j]], 0, icons.y[:, [j]]) for j in range(59)])


def tag_rules(axis):
    return {
        "cut at 0.5": icons.scores >= 0.5,
        "tuned cut": held_out_cut(icons.scores, axis),
        "a cut for each tag": own_cuts,
        "top tag alone": is_top,
        "cut, or else the top": held_out_cut(np.where(is_top, 1, icons.scores), axis) | is_top,
        "near the top": held_out_cut(icons.scores / top_score, axis),
        "ETU": etu.decide(icons.scores, tag_f1, axis=axis).labels,
    }


by_icon = tag_rules(axis=1)

# %% [markdown]
# A lead could be luck. So we *bootstrap*: draw the families again at random, with replacement, 500 times, and score every rule on the same draws.
# The standard deviation of a lead over the draws is its *paired standard error*. We call a lead within two standard errors a tie.

# %% tags=["talk"]
even_odds = np.full(family.max() + 1, 1 / (family.max() + 1))
redrawn = np.random.default_rng(0).multinomial(len(even_odds), even_odds, size=500)
copies = np.vstack([np.ones(len(family)), redrawn[:, family]])  # row 0: the icons as they are


def f1_by_draw(given, axis):
    if axis == 1:
        return copies @ tag_f1.score_batches(icons.y, given, axis=1) / copies.sum(axis=1)
    hits, sizes = copies @ (icons.y * given), copies @ (icons.y + given)
    if axis == 0:
        return (2 * hits / sizes.clip(1)).mean(axis=1)
    return 2 * hits.sum(axis=1) / sizes.sum(axis=1)


def tag_board(decisions, axis):
    draws = pd.DataFrame({rule: f1_by_draw(given, axis) for rule, given in decisions.items()})
    leads = draws.rsub(draws["ETU"], axis=0)
    columns = {"F1": draws.loc[0], "ETU's lead": leads.loc[0], "standard error": leads[1:].std()}
    return pd.DataFrame(columns)


icon_board = tag_board(by_icon, axis=1)

# %% [markdown] tags=["slide"]
# ## Per-item F1 on held-out icons

# %% tags=["slide-more"]
icon_board.round(3)

# %% [markdown] tags=["slide-more"]
# ETU beats the tuned cut by 0.022 ± 0.006, with no tuning. It only ties "cut, or else the top" and "near the top".

# %% [markdown]
# Scoring 0/0 as 0 matters, since every icon has a tag. With the library's default of 1, ETU would bet on no tags for 40% of the icons, and earn 0.397.
#
# To see what the rules do, step through some icons. We picked them to show wins and losses, and put the lowest top score first.

# %% jupyter={"source_hidden": true} tags=["talk"]
# Figure: one icon, its true tags, and the tags that three rules give it
gallery = """ghost chess-knight fish frog ice-cream bicycle anchor mug-hot tree rocket otter motorcycle
    plane hammer piggy-bank flask kiwi-bird umbrella tractor tent cat dragon hippo compass vials
    stethoscope""".split()  # noqa: SIM905
gallery.sort(key=lambda name: top_score[icon_row[name], 0])
taggers = {"tuned cut": colors.OTHER, "near the top": colors.INK, "ETU": colors.ETU}
tagger_x = dict(zip(taggers, [1.25, 1.6, 1.95], strict=True))

figure, (left, right) = panels(2, widths=[2, 8], height=4)
left.set(xlim=(0, 1), ylim=(-1.15, 1.05), aspect="equal")
right.set(xlim=(-0.82, 2.13), ylim=(9.1, -1.9))
left.axis("off")
right.axis("off")
left.text(0.5, -1.15, "Font Awesome, CC BY 4.0", color=colors.GREY, ha="center", size=9)
marks.label(right, -0.04, -1, "Tag (✓ if true)", ha="right", va="center")
marks.label(right, 0.5, -1, "Probability", ha="center", va="center")
right.barh(range(7), 1, 0.68, color="#eef1f4", lw=0)
right.hlines(6.85, -0.8, 2.1, colors.FAINT, lw=1)
right.text(1.03, 7.5, "F1 of this icon", ha="right", va="center")
right.text(1.03, 8.5, f"Mean F1 of all {len(family):,} icons", ha="right", va="center")
for tagger, x in tagger_x.items():
    marks.label(
        right, x, -0.6, tagger.replace(" ", "\n", 1), taggers[tagger], ha="center", va="bottom"
    )
    right.plot([x] * 7, range(7), "s", color=colors.FAINT, mfc="none", ms=15)
    right.text(x, 8.5, f"{icon_board.F1[tagger]:.3f}", ha="center", va="center")


def draw_icon(left, right, number):
    name = gallery[number - 1]
    row = icon_row[name]
    y, eta = icons.y[row], icons.scores[row]
    left.imshow(icons.pictures[row], cmap="Greys", vmax=290, extent=(0, 1, 0, 1))
    marks.label(left, 0.5, -0.1, name, ha="center", size=14)
    words = "\n".join(icons.tags[y == 1])
    left.text(0.5, -0.2, words, color=colors.POSITIVE, ha="center", va="top", size=11.5)

    best = np.argsort(-eta, kind="stable")[:7]
    shades = np.where(y[best], colors.POSITIVE, "#9aa3ad")
    right.hlines(range(7), 0, eta[best], shades, lw=17)
    for place, tag in enumerate(best):
        words, shade = ("✓ ", colors.POSITIVE) if y[tag] else ("", colors.INK)
        right.text(-0.04, place, words + icons.tags[tag], color=shade, ha="right", va="center")
        x, shade = (eta[tag] + 0.02, colors.INK) if eta[tag] < 0.8 else (0.02, "white")
        right.text(x, place, f"{eta[tag]:.0%}", color=shade, va="center", size=11)
    for tagger, x in tagger_x.items():
        given, shade = by_icon[tagger][row], taggers[tagger]
        right.plot(np.where(given[best], x, np.nan), range(7), "s", color=shade, ms=15)
        marks.label(right, x, 7.5, f"{tag_f1.score(y, given):.2f}", shade, ha="center", va="center")
    chosen = eta[by_icon["ETU"][row] == 1]
    count = "one tag" if len(chosen) == 1 else f"{len(chosen)} tags"
    lead, error = icon_board.loc["tuned cut", ["ETU's lead", "standard error"]]
    return (
        f"For the {name}, **ETU stops at {chosen.min():.0%}** and gives {count} (filled squares). "
        f"Over all icons ETU leads the tuned cut by {lead:.3f} ± {error:.3f} (0/0 scores 0)."
    )


real_tags = explore(
    figure,
    draw_icon,
    number=Slider("Icon", steps(1, len(gallery)), gallery.index("bicycle") + 1, play=True),
    predict=Predict(
        "ETU gives the bicycle a tag whose probability is only 12%. The vials have a tag at 38%, below two very likely ones. Does ETU give it?",
        {
            "Yes: it is three times as likely": "That would hold for one fixed threshold. ETU sets a new threshold for each icon.",
            "No: the vials set a higher bar": "They already expect a high F1 from their best tags, so a doubtful one has more to spoil.",
        },
        answer="No: the vials set a higher bar",
        at={"number": gallery.index("vials") + 1},
        show=True,
    ),
    presets={
        f"The {name}": {"number": gallery.index(name) + 1} for name in ("ghost", "vials", "compass")
    },
    alt="An icon with its true tags, beside the probabilities of its seven likeliest tags and the tags that "
    "three rules give it. ETU gives unlikely tags to an icon with a low top score, and refuses them to one with a high top score.",
)
real_tags

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The tuned cut, near 0.09, is too strict for the ghost and too generous for the vials. ETU's threshold rises with the top score.
# That helps on average, not always: the compass's top tag is wrong, and ETU refuses the true tag below it.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Why "near the top" ties ETU
#
# By [lesson 3](03_population_utility.ipynb#Half-the-best-F1), a tag is worth giving if its probability beats half of the best F1. Here each icon has its own best F1.
# An icon has few true tags, so the F1 within its reach is roughly its top score. That suggests a rule: **give the tags that reach half of the top score.**
#
# With just two independent tags, $\eta_1 \ge \eta_2$, that is exactly ETU: adding the second changes the expected F1 by $(2 \eta_2 - \eta_1) / 3$.

# %%
expected_f1 = etu.decide(icons.scores, tag_f1, axis=1).utility
half_the_top = icons.scores >= top_score / 2
agreement = (half_the_top == by_icon["ETU"]).all(axis=1).mean()
print(f"Half the top score gives exactly ETU's tags to {agreement:.0%} of the icons.")

# %% jupyter={"source_hidden": true} tags=["slide"]
# Figure: the top score predicts both the expected F1 and ETU's threshold
figure, (left, right) = panels(2, height=3.7)
for ax in left, right:
    ax.set(xlim=(0, 1.02), ylim=(0, 1.02), xlabel="The icon's top score")
left.set(title="Each dot is an icon", ylabel="F1 that ETU expects")
left.plot(top_score, expected_f1, ".", color=colors.ETU, ms=4, alpha=0.4, mew=0)
left.plot([0, 1], [0, 1], color=colors.INK, ls="--", lw=1.5)
marks.label(left, 0.66, 0.72, "equal to the top score", ha="right")
right.set(title="Each mark is one of its other tags", ylabel="The tag's probability")
tops, others = np.broadcast_to(top_score, is_top.shape), ~is_top & (icons.scores > 0.02)
for chosen, mark, shade in (0, "x", "#9aa3ad"), (1, "o", colors.ETU):
    these = others & (by_icon["ETU"] == chosen)
    words = "ETU gives it" if chosen else "ETU refuses it"
    right.plot(tops[these], icons.scores[these], mark, color=shade, ms=2.5, mew=0.5, label=words)
right.plot([0, 1], [0, 0.5], color=colors.INK, ls="--", lw=1.5, label="half the top score")
right.legend(loc="upper left", markerscale=2.5, reverse=True)
show(
    figure,
    alt="The F1 that ETU expects of an icon rises in step with its top score, and lies a little below it. "
    "The line at half the top score nearly separates the tags that ETU gives from those that it refuses.",
)

# %% [markdown]
# Untuned, that rule is only 0.005 ± 0.002 behind ETU. Tuning lowers the fraction to about 0.3, and closes the gap. So what earns the gain is a threshold that moves
# with the icon. ETU finds one without being told its form.

# %% [markdown] tags=["slide"]
# ## Macro F1, micro F1 and calibration
#
# ETU takes the probabilities at their word, and these are too low: they add up to 1.3 tags an icon, and the truth is 2.0.
# Platt scaling, from [lesson 8](08_calibration.ipynb), repairs the total with one sigmoid for all tags. Like a tuned cut, it needs labels, so we fit it on the other half.


# %%
def held_out_platt(scores):
    def fit(rows):
        return calibration.Platt().fit(scores[rows], icons.y[rows]).predict(scores)

    return from_other_half(fit)


calibrated = held_out_platt(logit(icons.scores.clip(0.0001, 0.9999)))
print(f"Calibrated, they add up to {calibrated.sum(axis=1).mean():.1f} tags an icon.")

# %% [markdown]
# For each kind of F1, we tune the rivals for it, and let ETU decide for it from either set of probabilities.

# %%
plain, repaired, boards = {}, {}, {}  # ETU's tags before and after calibration, and the results
for judge, axis in judges.items():
    decisions = by_icon if axis == 1 else tag_rules(axis)
    repaired[judge] = etu.decide(calibrated, tag_f1, axis=axis).labels
    plain[judge] = decisions["ETU"]
    boards[judge, "uncalibrated"] = icon_board if axis == 1 else tag_board(decisions, axis)
    boards[judge, "calibrated"] = tag_board(decisions | {"ETU": repaired[judge]}, axis)

# %% jupyter={"source_hidden": true}
# Figure: each rule's F1 on held-out icons, and ETU's lead over it
figure, (left, right) = panels(2, height=3.6)
for ax in left, right:
    ax.set(ylim=(6.6, -0.6), yticks=[])
    ax.spines["left"].set_visible(False)
left.set(title="What each rule earns", xlabel="F1 on held-out icons", xlim=(0, 0.66))
left.set_yticks(range(7), icon_board.index)
left.tick_params(axis="y", length=0)
right.set(title="ETU's lead over it", xlabel="Lead in F1, ± two standard errors", xlim=(-0.1, 0.3))
right.axvline(0, color=colors.ETU, lw=1.5)
marks.label(right, -0.008, 6, "behind", colors.ETU, ha="right", va="center")
marks.label(right, 0.008, 6, "ahead", colors.ETU, va="center")
rule_shades = [taggers.get(rule, "#9aa3ad") for rule in icon_board.index]


def draw_board(left, right, judge, probabilities):
    board = boards[judge, probabilities]
    earned, leads, errors = board.to_numpy().T
    left.hlines(range(7), 0, earned, rule_shades, lw=17)
    for place, score in enumerate(earned):
        left.text(score + 0.01, place, f"{score:.3f}", va="center")
    low, high = (leads - 2 * errors)[:6], (leads + 2 * errors)[:6]
    right.hlines(range(6), low, high, rule_shades[:6], lw=3)
    right.scatter(leads[:6], range(6), 70, rule_shades[:6], ec="white", zorder=3)
    _, lead, error = board.loc["tuned cut"]
    verdict = "ties" if abs(lead) < 2 * error else "beats" if lead > 0 else "loses to"
    words = f"{lead:+.3f}".replace("-", "−")
    return f"Under {judge} F1, {probabilities} ETU {verdict} the tuned cut. **ETU's lead is {words}** ± {error:.3f}. Here 0/0 scores 0."


scoreboard = explore(
    figure,
    draw_board,
    judge=Choice("Judged by", {f"{judge} F1": judge for judge in judges}),
    probabilities=Choice("ETU's probabilities", ["uncalibrated", "calibrated"]),
    predict=Predict(
        "Now judge by **micro F1**, with the uncalibrated probabilities. How does ETU do against the tuned cut?",
        {
            "It wins again": "Its gain came from treating batches differently. Micro F1 has only one batch.",
            "It ties": "It would with calibrated probabilities. These are too low, so ETU gives too few tags.",
            "It loses": "One large batch needs one threshold. Tuning finds it from labels, while ETU is misled by the low probabilities.",
        },
        answer="It loses",
        at={"judge": "micro", "probabilities": "uncalibrated"},
        show=True,
    ),
    presets={
        "Micro, calibrated": {"judge": "micro", "probabilities": "calibrated"},
        "Macro": {"judge": "macro", "probabilities": "uncalibrated"},
        "Macro, calibrated": {"judge": "macro", "probabilities": "calibrated"},
    },
    alt="The F1 of seven rules on held-out icons, beside ETU's lead over each with error bars. ETU beats the tuned cut "
    "under per-item F1. Under macro and micro F1 it loses, or ties once it is calibrated.",
)
scoreboard

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Switch to calibrated probabilities under each F1. ETU improves under all three, and least under per-item F1.
#
# </details>

# %% [markdown]
# Per-item F1 forgives low probabilities, because ETU mostly compares an icon's tags with each other: halve them all, and the same tags reach half of the top score.
#
# To be fair, "near the top" gets the calibrated probabilities too. We also try a compromise between it and a fixed cut: a tuned cut on each score divided by the square root of the top score.
# Under per-item F1, both tie calibrated ETU.

# %%
challengers = {
    "near the top, calibrated": held_out_cut(calibrated / calibrated.max(axis=1, keepdims=True), 1),
    "score / √(top score)": held_out_cut(icons.scores / np.sqrt(top_score), 1),
    "ETU": repaired["per-item"],
}
tag_board(challengers, axis=1).round(3)

# %% [markdown] tags=["slide"]
# ## What calibration changes
#
# | ETU's lead over the tuned cut | uncalibrated | calibrated |
# |:--|:-:|:-:|
# | per-item F1 | +0.022 ± 0.006 | +0.032 ± 0.005 |
# | macro F1 | −0.053 ± 0.008 | −0.010 ± 0.006 |
# | micro F1 | −0.047 ± 0.009 | −0.006 ± 0.004 |
#
# **Under macro and micro F1, ETU gains nothing here.** Their batches are large, and the same tags come back, so a threshold can be tuned in advance.
# Calibration only brings ETU level with the tuned cut.

# %% [markdown] tags=["slide"]
# ## A rule that beats ETU
#
# One sigmoid for all tags is right only on average, and **this model underrates rare tags**. Take the calibrated probabilities from 0.2 to 0.5.
# For the commoner half of the tags, 34% come true. For the rarer half, 52% do.
#
# So *boost* the rare tags: divide each score by the square root of its tag's mean score. That needs no labels. Then tune a cut.
# For per-item F1, first divide by the square root of the icon's top boosted score too.

# %% [markdown]
# We found this rival by trying about fifteen rules on these same icons, which flatters it a little.
# It faces ETU with three sets of probabilities. The last set is the boosted scores, calibrated.

# %%
boosted = icons.scores / np.sqrt(icons.scores.mean(axis=0))
recalibrated = held_out_platt(np.log(boosted.clip(0.0001)))


def against_boost(judge, axis):
    scale = np.sqrt(boosted.max(axis=1, keepdims=True)) if axis == 1 else 1
    rival = held_out_cut(boosted / scale, axis)
    by_etu = {
        "uncalibrated": plain[judge],
        "calibrated": repaired[judge],
        "boosted and calibrated": etu.decide(recalibrated, tag_f1, axis=axis).labels,
    }
    return {name: tag_board({"rival": rival, "ETU": ours}, axis) for name, ours in by_etu.items()}


duels = {judge: against_boost(judge, axis) for judge, axis in judges.items()}

# %% [markdown] tags=["slide"]
# | ETU's lead | uncalibrated | calibrated | boosted and calibrated |
# |:--|:-:|:-:|:-:|
# | per-item F1 | −0.035 ± 0.006 | −0.026 ± 0.006 | +0.002 ± 0.002 |
# | macro F1 | −0.064 ± 0.010 | −0.022 ± 0.007 | −0.003 ± 0.004 |
# | micro F1 | −0.061 ± 0.011 | −0.019 ± 0.006 | −0.007 ± 0.004 |
#
# **The rival wins, until ETU gets the same boost.** Under per-item F1 the rival earns 0.573, and boosted ETU 0.575.
# ETU trusts its probabilities, so check the calibration of rare tags separately.

# %% [markdown]
# ## One rare tag
#
# Macro F1 gives the puffin's column the same weight as the beach's. We simulate one rare tag, on 2% of 1,000 photos, and decide its column. *Separation* is the skill of the
# model, as in lesson 3: at 0 it knows nothing.

# %%
has_tag = np.arange(1000) % 50 == 24
luck = np.random.default_rng(1).normal(size=1000)


def rare_column(separation):
    eta = Binormal(0.02, max(separation, 1e-9)).eta(luck + separation * has_tag)
    return etu.optimum(eta, tag_f1)


skills = [*steps(0, 1, 0.1), *steps(1.25, 4, 0.25)]
columns = {separation: rare_column(separation) for separation in skills}

# %% jupyter={"source_hidden": true}
# Figure: a thousand photos, and which of them get the rare tag
figure, (left, right) = panels(2, widths=[5, 4])
spot = np.divmod(np.random.default_rng(0).permutation(1000), 25)
left.set(title="1,000 photos: ▲ has it, ■ is given it", xlim=(-1, 40), ylim=(-1, 25))
left.axis("off")
left.plot(*spot, "s", color="#eef1f4", ms=5.5)
right.set(title="Photos given the tag", xlabel="The model's skill (separation)", xlim=(-0.12, 4.1))
marks.log_axis(right, "Photos", [10, 20, 100, 1000], axis="y")
right.axhline(20, color=colors.POSITIVE, lw=1.5)
marks.label(right, 0.15, 14.5, "20 have it", colors.POSITIVE)


def draw_rare(left, right, separation):
    best = columns[separation]
    left.plot(*(side[best.labels == 1] for side in spot), "s", color=colors.ETU, ms=6, mew=0)
    left.plot(
        *(side[has_tag] for side in spot), "^", color=colors.POSITIVE, mec="white", mew=0.6, ms=6
    )
    counts = [column.k for column in columns.values()]
    marks.line(right, skills, counts, marks.ETU, now=separation, ms=12, clip_on=False)
    return (
        f"**ETU tags {best.k:,} photos**, and {best.labels @ has_tag} of them truly have the tag. "
        f"It expects an F1 of {best.utility:.2f} (0/0 scores 0)."
    )


giveaway = explore(
    figure,
    draw_rare,
    separation=Slider("The model's skill", skills, 3, drag=Handle(right)),
    predict=Predict(
        "A good model gives this tag to about as many photos as have it. The model gets worse, until it knows nothing. How many photos get the tag?",
        {
            "All 1,000": "With no way to choose, the surest catch is everything.",
            "About 20, at random": "Matching the true count feels honest, but 20 random tags expect only half of what tagging everything does.",
            "None": "A careful person would stop. But F1 pays nothing for silence, and a little for any catch.",
        },
        answer="All 1,000",
        at={"separation": 0},
    ),
    presets={"A poor model": {"separation": 0.5}, "A useless one": {"separation": 0}},
    alt="A thousand photos, of which twenty have a rare tag. As the model's skill falls, "
    "the best decision under F1 in the end gives the tag to all of them.",
)
giveaway

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag the skill down from the right. At first the decision grows a little more careful. Then the tags pour out, and a useless model tags everything, to earn 0.04 in that column.
# [Lipton, Elkan and Narayanaswamy, 2014](reading.ipynb) warned of this.
#
# </details>

# %% [markdown] tags=["slide"]
# **An optimiser shows what a metric really asks for.** Tuned thresholds do this too: the model knows nothing about the tag Emoji, whose 36 icons are one family, so
# "a cut for each tag" gives it to 735 icons. Such tags are why that rule does badly under the other two F1s. Before you ship decisions made for macro F1, count the tags.

# %% [markdown]
# ## Room for only a few tags
#
# A screen may have room for only a few tags. `max_positives` caps each batch, which here is an icon. A cap of one leaves the top tag alone.

# %%
for cap in 1, 2, 3, 59:
    capped = etu.decide(calibrated, tag_f1, axis=1, max_positives=cap).labels
    score = tag_f1.score_batches(icons.y, capped, axis=1).mean()
    print(f"at most {cap:>2}: {capped.sum(axis=1).mean():.1f} tags an icon, F1 {score:.3f}")

# %% [markdown]
# A cap on each *icon* under *macro* F1 is harder, because the columns then compete for room. The library xCOLUMNs searches
# for such decisions ([Schultheis and others, 2023](reading.ipynb)).
#
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 13.1 · A blurred photo
#
# A photo has two possible tags, with independent chances of 0.3 and 0.25. What per-item F1 do you expect if you give both?

# %%
answer = ...
check("13.1", answer)


# %% [markdown]
# <details><summary>Hint</summary>
#
# As in lesson 4, list the four outcomes. One true tag and two given is an F1 of 2/3.
#
# </details>
# <details><summary>Solution</summary>
#
# Both are true with chance 0.075, and exactly one with chance 0.4. That expects 0.342, against 0.275 for the first tag alone, and 0 for the cut at 0.5.
#
# ```python
# answer = 0.075 + 0.4 * 2 / 3
# ```
#
# </details>
#
# ### Exercise 13.2 · Macro F1 by a loop
#
# Without `etu.decide`, write the best decision under macro F1 for a matrix of items by tags. Use `etu.optimum` and the `f1` below, which scores 0/0 as 0.

# %%
f1 = metrics.get("f1", zero_division=0)


def macro_decision(eta):
    return ...


check("13.2", macro_decision)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Each column is a batch. `eta.T` runs through the columns, and `np.column_stack` puts them back.
#
# </details>
# <details><summary>Solution</summary>
#
# Macro F1 is a mean over columns, and no column's decision limits another's. So each can be maximised alone.
#
# ```python
# def macro_decision(eta):
#     return np.column_stack([etu.optimum(column, f1).labels for column in eta.T])
# ```
#
# </details>
#
# ### Exercise 13.3 · Make the three F1s disagree
#
# *About ten minutes.* Make up a matrix with two photos and two tags, on which per-item, macro and micro F1 each want a different decision.

# %%
matrix = [[..., ...], [..., ...]]
check("13.3", matrix)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Per-item F1 leaves no row empty, and macro F1 no column. Micro F1 has no such duty. How few strong cells can you have?
#
# </details>
# <details><summary>Solution</summary>
#
# One strong cell is enough. Micro F1 takes it alone. Per-item F1 adds the weak row, and macro F1 the weak column.
#
# ```python
# matrix = [[0.9, 0.1], [0.1, 0.1]]
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. Per-item, macro and micro F1 take rows, columns or the whole matrix as the batch. Each can want a different decision from the same probabilities.
# 2. Under per-item F1, a threshold that moves with the item beat a fixed one on the icons. ETU finds it with no tuning, and "near the top" does as well. Correcting the rare tags' probabilities gained about as much again.
# 3. Under macro and micro F1, ETU at best tied a tuned cut. If 0/0 scores 0, macro F1 also rewards giving away the tags that the model knows least about.

# %% [markdown]
# *In the paper:* Section 5 averages F1 over the tags of scene and yeast, which is macro F1. ETU still treats the cells of a batch as independent, and tags seldom are. The next lesson
# takes that up.
#
# ← [12 · Days that differ](12_days_that_differ.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [14 · Masks](14_masks.ipynb) →
