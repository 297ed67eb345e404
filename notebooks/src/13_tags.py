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
# and a column for each tag. Giving a tag is like flagging a case. But "maximise F1" is now ambiguous, because a matrix has three F1s.
#
# *About 50 minutes.* Afterwards you can
#
# - tell per-item, macro and micro F1 apart, and decide for each;
# - beat a tuned threshold on real tags, with ETU or a one-line rule;
# - say when ETU gains nothing, and when it loses.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

# %%
import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection
from scipy.special import logit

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
    precomputed,
    show,
    steps,
)

tag_f1 = metrics.get("f1")
# For each kind of F1, the axis of the matrix along which one batch lies.
batch_axis = {"per-item": 1, "macro": 0, "micro": None}

# %% [markdown] heading="One matrix of tags has three F1s" notes="Ask a third of the room to score the rows, a third the columns, and a third the whole." text=["| \u2713 right, \u2717 wrong, \u25cb missed | beach | sunset | dog | row's F1 |", "|:--|:-:|:-:|:-:|:-:|", "| photo A | \u2713 | \u2713 | \u25cb | 0.80 |", "| photo B | \u2713 | \u2717 | | 0.67 |", "| column's F1 | 1 | 0.67 | 0 | |", "", "**Per-item** F1 averages the rows, and **macro** F1 the columns.", "", "**Micro** F1 pools all cells. They come to 0.73, 0.56 and 0.75."]
# ## Three F1s, by hand
#
# Here ✓ is a tag rightly given, ✗ one wrongly given, and ○ one missed. Photo A was given two of its three true tags, so its F1 is 2 × 2 / (2 + 3).
#
# | | beach | sunset | dog | F1 of the row |
# |:--|:-:|:-:|:-:|:-:|
# | photo A | ✓ | ✓ | ○ | 0.80 |
# | photo B | ✓ | ✗ | | 0.67 |
# | F1 of the column | 1 | 0.67 | 0 | |
#
# **Per-item F1** is the mean over rows, 0.73. **Macro F1** is the mean over columns, 0.56. **Micro F1** pools all the cells, and is 0.75.

# %% [markdown]
# Each is a mean over batches, like the mean daily F1. Only the batch changes: a row, a column or the whole matrix.

# %%
true_tags, given_tags = np.array([[1, 1, 1], [1, 0, 0]]), np.array([[1, 1, 0], [1, 1, 0]])
scikit_names = {"per-item": "samples", "macro": "macro", "micro": "micro"}
for kind, axis in batch_axis.items():
    score = tag_f1.score_batches(true_tags, given_tags, axis=axis).mean()
    print(f"{kind:>8}: {score:.2f}  (in scikit-learn, average={scikit_names[kind]!r})")

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 13.1 · A blurred photo
#
# Put your answer in place of `...` and run the cell.
#
# A photo has two possible tags, with independent chances of 0.3 and 0.25. What is its row's expected F1 if you give both? Give two decimals.

# %%
answer = ...
check("13.1", answer)

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Hint</summary>
#
# As in lesson 4, list the four outcomes. If you give two tags and exactly one is true, F1 is 2/3.
#
# </details>
# <details><summary>Solution</summary>
#
# Both tags are true with chance 0.075, for an F1 of 1. Exactly one is true with chance 0.4, for an F1 of two thirds. The expected F1 is 0.342, against 0.275 for giving only the first tag.
# The threshold 0.5 would give neither, and score 0.
#
# ```python
# answer = 0.075 + 0.4 * 2 / 3
# ```
#
# </details>

# %% [markdown] tags=["notes-next"]
# ## One matrix, three decisions
#
# ETU chooses the tags with the best expected F1 in each batch: a row, a column or the whole matrix. So each kind of F1 gets its own decision. Since 0/0 scores 0, giving no tags in a batch always scores 0.
#
# Take five photos and four tags. Photo E is blurred, so all its probabilities are low. The puffin is a rare bird, with a chance of 3% in every photo.

# %% heading="Each F1 gives ETU a different batch" notes="Make sure that the room sees why giving nothing scores 0. The next vote turns on it." text="Per-item: a row. Macro: a column. Micro: all. 0/0 scores 0."
album = pd.DataFrame(
    {
        "beach": [0.95, 0.90, 0.10, 0.85, 0.20],
        "sunset": [0.90, 0.05, 0.30, 0.80, 0.15],
        "dog": [0.35, 0.10, 0.80, 0.05, 0.05],
        "puffin": [0.03, 0.03, 0.03, 0.03, 0.03],
    },
    index=list("ABCDE"),
)
album

# %% heading="Macro F1 gives the puffin to all five photos" jupyter={"source_hidden": true}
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
headings = {
    "macro": "Macro F1: each column is a batch",
    "micro": "Micro F1: the matrix is one batch",
}


def draw_album(left, right, puffin, beach, judge):
    eta = album.to_numpy(copy=True)
    eta[0, 3], eta[4, 0] = puffin, beach
    marks.label(right, -0.55, -0.78, headings[judge], size=12.5)
    counts = []
    for ax, name in (left, "per-item"), (right, judge):
        flags = etu.decide(eta, axis=batch_axis[name]).labels
        cells = [(tag, photo) + corners * [0.41, 0.37] for photo, tag in np.argwhere(flags)]
        ax.add_collection(PolyCollection(blocks[name], fc=(colors.GREY, 0.14), lw=0))
        ax.add_collection(PolyCollection(cells, fc=(colors.ETU, 0.3), ec=colors.ETU, lw=2.5))
        for photo, tag in (0, 3), (4, 0):
            marks.label(ax, tag, photo, f"{eta[photo, tag]:.2f}", ha="center", va="center")
        counts.append(flags.sum())
    puffins = flags[:, 3].sum()  # in the right panel
    return (
        f"ETU gives the framed tags: {counts[0]} for per-item F1, and {counts[1]} for {judge} F1. "
        f"Under {judge} F1, **the puffin goes to {puffins} of the photos**. "
        "The sliders set the two bold probabilities."
    )


three_judges = explore(
    figure,
    draw_album,
    puffin=Slider("Chance of a puffin in A", [0.03, *steps(0.05, 0.95, 0.05)], 0.03),
    beach=Slider("Chance of a beach in E", steps(0.05, 0.95, 0.05), 0.2),
    judge=Choice("The right panel shows", {"macro F1": "macro", "micro F1": "micro"}),
    predict=Predict(
        "Every photo has a 3% chance of showing a puffin. Under **macro F1**, how many of the five should get that tag?",
        {
            "None": "That is right for accuracy. Under macro F1, a column with no tag given scores 0 for certain.",
            "Just one": "One tag scores only if the puffin is in that very photo. Five tags catch it wherever it is.",
            "All five": "The column scores 0 unless a puffin is caught, and if there is none, wrong tags cost nothing.",
        },
        answer="All five",
        at={"puffin": 0.03, "judge": "macro"},
    ),
    presets={
        "A likely puffin": {"puffin": 0.9},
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
# ETU gives at least one tag in every batch, because giving none is certain to score 0.
#
# - Under **per-item F1**, every photo gets a tag. Blurred photo E gets two, at 0.20 and 0.15, while A's dog at 0.35 is refused.
# - Under **macro F1**, every tag is used. Make the puffin likely in photo A, and the other four photos lose theirs.
# - **Micro F1** has one batch, and so one threshold for the whole matrix.
#
# </details>

# %% [markdown]
# > **The misconception: "good tags are good under any F1."** The same probabilities can serve all three F1s. The same *decisions* cannot. Ask which
# > F1 is meant before you give any tags.

# %% [markdown] tags=["notes-next"]
# ## One rare tag
#
# Macro F1 gives a rare tag's column the same weight as a common one's. So we simulate one rare tag, true of 2% of 1,000 photos, and let ETU decide that column.
# The model's **skill** is lesson 3's separation: at 0 it knows nothing.

# %% heading="With a useless model, ETU tags every photo" jupyter={"source_hidden": true} notes="Twenty photos have the tag. The more skill the model has, the further their scores lie above the rest." text="One rare tag, true of 2% of 1,000 photos, judged by its own F1"
# Figure: a thousand photos, and which of them get the rare tag
has_tag = np.arange(1000) % 50 == 24
luck = np.random.default_rng(1).normal(size=1000)


def rare_column(separation):
    eta = Binormal(0.02, max(separation, 1e-9)).eta(luck + separation * has_tag)
    return etu.optimum(eta)


skills = [*steps(0, 1, 0.1), *steps(1.25, 4, 0.25)]
columns = {separation: rare_column(separation) for separation in skills}

figure, (left, right) = panels(2, widths=[5, 4])
spot = np.divmod(np.random.default_rng(0).permutation(1000), 25)
left.set(title="1,000 photos: ▲ true, ■ tagged", xlim=(-1, 40), ylim=(-1, 25))
left.axis("off")
left.plot(*spot, "s", color="#eef1f4", ms=5.5)
right.set(title="Photos given the tag", xlabel="The model's skill (separation)", xlim=(-0.12, 4.1))
marks.log_axis(right, "Photos", [10, 20, 100, 1000], axis="y")
right.axhline(20, color=colors.POSITIVE, lw=1.5)
marks.label(right, 0.0, 14.5, "20 are true", colors.POSITIVE)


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
        f"It expects an F1 of {best.utility:.2f}."
    )


giveaway = explore(
    figure,
    draw_rare,
    separation=Slider("The model's skill", skills, 3, drag=Handle(right)),
    predict=Predict(
        "With a good model, ETU tags about as many of the 1,000 photos as have the tag. How many does it tag if the model knows nothing?",
        {
            "All 1,000": "With no way to choose, tagging every photo catches all 20. That has the highest expected F1.",
            "About 20, at random": "That matches the true count. But 20 random tags have only half the expected F1 of tagging every photo.",
            "None": "Giving no tags is certain to score 0, while tagging every photo scores a little.",
        },
        answer="All 1,000",
        at={"separation": 0},
    ),
    presets={"A poor model": {"separation": 0.5}, "A useless model": {"separation": 0}},
    alt="A thousand photos, of which twenty have a rare tag. As the model's skill falls, "
    "the best decision under F1 in the end gives the tag to all of them.",
)
giveaway

# %% [markdown]
# <details><summary>What to notice</summary>
#
# As the skill falls, ETU first tags fewer photos, and then far more. With a useless model it tags every photo, for an F1 of 0.04.
# Tuned thresholds do the same ([Lipton, Elkan and Narayanaswamy, 2014](reading.ipynb)).
#
# </details>
#
# **If you maximise macro F1, check how often each tag is given.**

# %% [markdown]
# ## Real tags
#
# The makers of [Font Awesome](https://fontawesome.com) sorted their icons into categories, which are our true tags: 1,405 icons and 59 tags.
# For each tag, a logistic regression reads the icon's name and keywords.
#
# Icons come in **families** of near copies, such as `file` and `file-pdf`. A near copy would give the answer away, so each icon was scored by a model that never saw its family.
#
# *Font Awesome Free 7.3.1, © Fonticons, Inc. The icons are under [CC BY 4.0](https://creativecommons.org/licenses/by/4.0/), and we redrew them as bitmaps.*

# %%
icons = datasets.predictions("icons")
_, family = np.unique([name.split("-")[0] for name in icons.names], return_inverse=True)
icon_row = {name: row for row, name in enumerate(icons.names)}

# %% heading="Real icons have about two tags each" jupyter={"source_hidden": true} notes="Under each icon are its true tags. The model reads words, and never sees the picture." text="1,405 icons and 59 tags. Font Awesome Free, \u00a9 Fonticons, Inc., CC BY 4.0"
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

# %% [markdown] heading="Two of ETU's rivals look at the top score" notes="Ask which of the four can leave an icon with no tag. The two plain thresholds can." text=["| an icon's chances | 0.2 | 0.15 | 0.05 |", "|:--|:-:|:-:|:-:|", "| **tuned threshold**, at 0.3 | | | |", "| **threshold or top one** | give | | |", "| **near the top**, at a half | give | give | |", "", "A fourth rival tunes **a threshold per tag**."]
# ## Four rivals for ETU
#
# An icon's **top score** is its highest probability. Suppose that its tags have the probabilities 0.2, 0.15 and 0.05.
#
# - A **tuned threshold** is the same for all tags. At 0.3 it gives this icon nothing.
# - **A threshold per tag** is tuned for that tag's own F1.
# - **Threshold or top one** is a tuned threshold that always gives the likeliest tag too, here the 0.2.
# - **Near the top** gives the tags that reach a fixed fraction of the top score. At a half, it gives 0.2 and 0.15.

# %% [markdown]
# We split the families into two halves, and decide each half with rules tuned on the other. So every icon is **held out**: its true tags play no part in deciding it.

# %%
first_half = np.random.default_rng(0).permutation(family.max() + 1)[family] % 2 == 0


def from_other_half(fit):
    """Answer for each half by learning from the other. `fit(rows)` learns from `rows` alone."""
    return np.where(first_half[:, None], fit(~first_half), fit(first_half))


def held_out_tags(scores, axis, y=icons.y):
    """Give the tags whose `scores` reach a threshold that was tuned on the other half."""

    def fit(rows):
        return scores >= pu.tune(y[rows], scores[rows], axis=axis).threshold

    return from_other_half(fit)


# %%
top_score = icons.scores.max(axis=1, keepdims=True)
is_top = icons.scores == top_score
# A top tag raised to 1 passes any threshold, which makes the rule "threshold or top one".
top_made_certain = np.where(is_top, 1, icons.scores)
tag_by_tag = np.hstack([held_out_tags(icons.scores[:, [j]], 0, icons.y[:, [j]]) for j in range(59)])


def tag_rules(axis):
    """The tags that each rule gives, for the F1 whose batches lie along `axis`."""
    return {
        "cut at 0.5": icons.scores >= 0.5,
        "tuned threshold": held_out_tags(icons.scores, axis),
        "a threshold per tag": tag_by_tag,
        "threshold or top one": held_out_tags(top_made_certain, axis) | is_top,
        "near the top": held_out_tags(icons.scores / top_score, axis),
        "ETU": etu.decide(icons.scores, axis=axis).labels,
    }


by_icon = tag_rules(axis=1)

# %% [markdown]
# ## Per-item F1 on held-out icons
#
# ETU's **lead** over a rival is its F1 minus the rival's. To see how much of a lead could be luck, we **bootstrap**: we draw the families at random, with replacement, 500 times,
# and find the lead in each draw.
#
# The standard deviation of those leads is the **paired standard error**, written after ±. A lead within two standard errors of zero is a tie.

# %%
families = family.max() + 1
times_drawn = np.random.default_rng(0).multinomial(families, [1 / families] * families, size=500)
# How many copies of each icon each draw holds. Row 0 is the real data, with one copy of each.
copies = np.vstack([np.ones(len(family)), times_drawn[:, family]])


def f1_by_draw(given, axis):
    """The F1 of the tags `given`, in each row of `copies`."""
    if axis == 1:  # per-item
        return copies @ tag_f1.score_batches(icons.y, given, axis=1) / copies.sum(axis=1)
    right, true_plus_given = copies @ (icons.y * given), copies @ (icons.y + given)
    if axis == 0:  # macro
        return (2 * right / true_plus_given.clip(1)).mean(axis=1)
    return 2 * right.sum(axis=1) / true_plus_given.sum(axis=1)  # micro


def tag_board(decisions, axis):
    """A table of each rule's F1, ETU's lead over it, and the lead's standard error."""
    draws = pd.DataFrame({rule: f1_by_draw(given, axis) for rule, given in decisions.items()})
    leads = draws.apply(lambda rival: draws["ETU"] - rival)
    columns = {"F1": draws.loc[0], "ETU's lead": leads.loc[0], "standard error": leads[1:].std()}
    return pd.DataFrame(columns)


icon_board = tag_board(by_icon, axis=1)

# %% [markdown] heading="Per item, ETU beats the fixed thresholds" text="Held-out icons. A lead within two standard errors (\u00b1) is a tie."
# | rule | per-item F1 | ETU's lead |
# |:--|:-:|:-:|
# | cut at 0.5 | 0.300 | +0.238 ± 0.013 |
# | a threshold per tag | 0.399 | +0.139 ± 0.012 |
# | tuned threshold | 0.516 | +0.022 ± 0.006 |
# | threshold or top one | 0.535 | +0.003 ± 0.005 |
# | near the top | 0.541 | −0.004 ± 0.005 |
# | **ETU** | 0.538 | |

# %% [markdown]
# With no tuning, ETU beats the fixed thresholds. It ties the two rules that look at the top score.
#
# <details><summary>Why a threshold per tag does badly</summary>
#
# Where the model knows nothing about a tag, that tag's threshold gives it to a great many icons, as in the simulation of one rare tag. Take the tag Emoji, whose 36 icons are one family.
# The model that scores them has never seen an emoji, and the tag's own threshold gives it to 735 icons.
#
# </details>

# %% [markdown] tags=["notes-next"]
# Now step through some icons. We picked them to show both wins and losses.

# %% heading="ETU's threshold rises with the icon's top score" jupyter={"source_hidden": true}
# Figure: one icon, its true tags, and the tags that three rules give it
gallery = """ghost chess-knight fish frog ice-cream bicycle anchor mug-hot tree rocket otter motorcycle
    plane hammer piggy-bank flask kiwi-bird umbrella tractor tent cat dragon hippo compass vials
    stethoscope""".split()  # noqa: SIM905
gallery.sort(key=lambda name: top_score[icon_row[name], 0])
taggers = {"tuned threshold": colors.OTHER, "near the top": colors.INK, "ETU": colors.ETU}
tagger_x = dict(zip(taggers, [1.25, 1.64, 1.98], strict=True))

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
    return (
        f"For the {name}, **ETU gives tags down to {chosen.min():.0%}**. "
        "A filled square is a tag that the rule gives."
    )


real_tags = explore(
    figure,
    draw_icon,
    number=Slider(
        "Icon, by rising top score", steps(1, len(gallery)), gallery.index("bicycle") + 1, play=True
    ),
    predict=Predict(
        "ETU gives the bicycle a tag whose chance is 12%. Another icon has two very likely tags, and a third at 38%. Does ETU give the third?",
        {
            "Yes: it is three times as likely": "That would hold for one fixed threshold. ETU sets a new threshold for each icon.",
            "No: this icon's threshold is higher": "Its two likely tags already give a high expected F1, which a doubtful tag would lower.",
        },
        answer="No: this icon's threshold is higher",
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
# The tuned threshold, near 0.09, gives the ghost no tags and the vials too many. ETU's threshold rises with the top score.
# That helps only on average: the compass's top tag is wrong, and ETU refuses the true tag below it.
#
# </details>

# %% [markdown] heading="ETU is nearly a one-line rule" text=["An icon's expected F1 is roughly its top score. So give a tag if", "", "$$\\text{its chance} \\ge \\frac{\\text{the top score}}{2}$$", "", "For **86%** of the icons, that gives exactly ETU's tags."]
# ## Why "near the top" ties ETU
#
# By [lesson 3](03_population_utility.ipynb#Half-the-best-F1), a tag is worth giving if its probability beats half of the best F1. Here each icon has its own best F1.
#
# An icon has few true tags. If you give only the top tag, F1 is 0 when that tag is wrong, and high when it is right. So the icon's expected F1 is roughly its top score.
#
# That suggests a rule: **give the tags that reach half of the top score.**

# %%
expected_f1 = etu.decide(icons.scores, axis=1).utility
half_the_top = icons.scores >= top_score / 2
agreement = (half_the_top == by_icon["ETU"]).all(axis=1).mean()
print(f"For {agreement:.0%} of the icons, this rule gives exactly the same tags as ETU.")

# %% [markdown] tags=["notes-next"]
# On the left, each dot is an icon. On the right, each mark is a tag other than the top one.

# %% heading="ETU's threshold is about half the top score" jupyter={"source_hidden": true}
# Figure: the top score predicts both the expected F1 and ETU's threshold
figure, (left, right) = panels(2, height=3.7)
for ax in left, right:
    ax.set(xlim=(0, 1.02), ylim=(0, 1.02), xlabel="The icon's top score")
left.set(title="Expected F1 follows the top score", ylabel="The icon's expected F1")
left.plot(top_score, expected_f1, ".", color=colors.ETU, ms=4, alpha=0.4, mew=0)
left.plot([0, 1], [0, 1], color=colors.INK, ls="--", lw=1.5)
marks.label(left, 0.66, 0.72, "equal to the top score", ha="right")
right.set(title="So does ETU's threshold", ylabel="Probability of another of its tags")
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
# Giving the tags that reach half of the top score needs no tuning, and is only 0.005 ± 0.002 behind ETU in per-item F1. "Near the top" tunes that fraction to about 0.3, and closes the gap.
#
# <details><summary>With two tags, the rule is exactly ETU</summary>
#
# Take two independent tags with probabilities $\eta_1 \ge \eta_2$. Giving the second as well as the first changes the expected F1 by $(2 \eta_2 - \eta_1) / 3$.
# That is a gain exactly when $\eta_2$ is more than half of $\eta_1$.
#
# </details>

# %% [markdown] heading="These probabilities are too low" notes="Ask what probabilities that are too low will do to the number of tags that ETU gives." text=["| | tags an icon |", "|:--|:-:|", "| the probabilities add up to | 1.3 |", "| the truth is | 2.0 |", "", "We can calibrate with **one map** for all tags, or **a map for each tag**."]
# ## Macro F1, micro F1 and calibration
#
# ETU trusts the probabilities, and these are too low: they add up to 1.3 tags an icon, and the truth is 2.0.
#
# So we **calibrate** them, by [lesson 8](08_calibration.ipynb)'s Platt scaling on the logit, fitted on the other half of the families. We try **one map** for all tags, and **a map for each tag**.
# The rivals are tuned afresh for each kind of F1.


# %%
def held_out_platt(scores, y=icons.y):
    """Calibrate `scores` with one sigmoid, fitted on the other half."""

    def fit(rows):
        return calibration.Platt().fit(scores[rows], y[rows]).predict(scores).reshape(y.shape)

    return from_other_half(fit)


tag_logits = logit(icons.scores.clip(0.0001, 0.9999))
calibrated = held_out_platt(tag_logits)
each_tag = np.hstack([held_out_platt(tag_logits[:, [j]], icons.y[:, [j]]) for j in range(59)])
chances = {"uncalibrated": icons.scores, "calibrated": calibrated, "calibrated by tag": each_tag}


# %%
@precomputed.cache  # stored with the course, and run again if you edit the code
def against_rivals(kind):
    """Every rule's results under this kind of F1, with ETU given each set of probabilities."""
    axis = batch_axis[kind]
    decisions = tag_rules(axis)
    by_etu = {given: etu.decide(eta, axis=axis).labels for given, eta in chances.items()}
    return {given: tag_board(decisions | {"ETU": ours}, axis) for given, ours in by_etu.items()}


boards = {
    (kind, given): pd.DataFrame(rows, icon_board.index, icon_board.columns)
    for kind in batch_axis
    for given, rows in against_rivals(kind).items()
}

# %% heading="Under micro F1, uncalibrated ETU loses" jupyter={"source_hidden": true}
# Figure: each rule's F1 on held-out icons, and ETU's lead over it
figure, (left, right) = panels(2, height=3.6)
for ax in left, right:
    ax.set(ylim=(5.6, -0.6), yticks=[])
    ax.spines["left"].set_visible(False)
left.set(title="What each rule earns", xlabel="F1 on held-out icons", xlim=(0, 0.66))
left.set_yticks(range(6), icon_board.index)
left.tick_params(axis="y", length=0)
right.set(
    title="ETU's lead over each rule", xlabel="Lead in F1, ± two standard errors", xlim=(-0.1, 0.3)
)
right.axvline(0, color=colors.ETU, lw=1.5)
marks.label(right, -0.008, 5, "behind", colors.ETU, ha="right", va="center")
marks.label(right, 0.008, 5, "ETU is ahead", colors.ETU, va="center")
rule_shades = [taggers.get(rule, "#9aa3ad") for rule in icon_board.index]
map_names = ["uncalibrated", "one map for all tags", "a map for each tag"]


def draw_board(left, right, judge, probabilities):
    board = boards[judge, probabilities]
    earned, leads, errors = board.to_numpy().T
    left.hlines(range(6), 0, earned, rule_shades, lw=17)
    for place, score in enumerate(earned):
        left.text(score + 0.01, place, f"{score:.3f}", va="center")
    low, high = (leads - 2 * errors)[:5], (leads + 2 * errors)[:5]
    right.hlines(range(5), low, high, rule_shades[:5], lw=3)
    right.scatter(leads[:5], range(5), 70, rule_shades[:5], ec="white", zorder=3)
    _, lead, error = board.loc["tuned threshold"]
    verdict = "ties" if abs(lead) < 2 * error else "beats" if lead > 0 else "loses to"
    words = f"{lead:+z.3f}".replace("-", "−")
    return f"Under {judge} F1, ETU ({probabilities}) {verdict} the tuned threshold. **ETU's lead is {words}** ± {error:.3f}."


scoreboard = explore(
    figure,
    draw_board,
    judge=Choice("Judged by", {f"{judge} F1": judge for judge in batch_axis}),
    probabilities=Choice("ETU's probabilities", dict(zip(map_names, chances, strict=True))),
    predict=Predict(
        "Under per-item F1, uncalibrated ETU beats the tuned threshold. How does it do under **micro F1**?",
        {
            "It wins again": "ETU's lead came from giving each icon its own threshold. Micro F1 has only one batch.",
            "It ties": "ETU would tie with calibrated probabilities. These are too low, so ETU gives too few tags.",
            "It loses": "One large batch needs one threshold. Tuning finds it from labels, while ETU is misled by the low probabilities.",
        },
        answer="It loses",
        at={"judge": "micro", "probabilities": "uncalibrated"},
        show=True,
    ),
    presets={
        "Micro, one map": {"judge": "micro", "probabilities": "calibrated"},
        "Macro": {"judge": "macro", "probabilities": "uncalibrated"},
        "Per-item, a map for each tag": {"probabilities": "calibrated by tag"},
    },
    alt="The F1 of six rules on held-out icons, beside ETU's lead over each with error bars. ETU beats the tuned threshold "
    "under per-item F1. Under macro and micro F1 it loses, or ties once it is calibrated.",
)
scoreboard

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Calibration improves ETU under all three F1s, and least under per-item F1. There, ETU mostly compares an icon's tags with each other: halve them all, and the same tags reach half of the top score.
#
# </details>

# %% [markdown] heading="Calibration turns losses into ties" text=["ETU's lead over the tuned threshold", "", "| F1 | uncalibrated | one map | a map each |", "|:--|:-:|:-:|:-:|", "| per-item | +0.022 \u00b1 0.006 | +0.032 \u00b1 0.005 | +0.040 \u00b1 0.007 |", "| macro | \u22120.053 \u00b1 0.008 | \u22120.010 \u00b1 0.006 | \u22120.008 \u00b1 0.006 |", "| micro | \u22120.047 \u00b1 0.009 | \u22120.006 \u00b1 0.004 | 0.000 \u00b1 0.008 |"]
# | ETU's lead over the tuned threshold | uncalibrated | one map | a map for each tag |
# |:--|:-:|:-:|:-:|
# | per-item F1 | +0.022 ± 0.006 | +0.032 ± 0.005 | +0.040 ± 0.007 |
# | macro F1 | −0.053 ± 0.008 | −0.010 ± 0.006 | −0.008 ± 0.006 |
# | micro F1 | −0.047 ± 0.009 | −0.006 ± 0.004 | 0.000 ± 0.008 |
#
# **Under macro and micro F1, ETU loses to a tuned threshold until it is calibrated, and then ties.** These batches hold many positives.

# %% [markdown]
# In random sets of 30 icons, a tag has about one positive. There ETU with one map wins on macro F1, 0.32 to 0.27, mostly because it uses every tag.

# %% [markdown] heading="This model underrates rare tags" notes="One map for all tags treats rare and common tags alike." text=["| calibrated chances of 0.2 to 0.5 | come true |", "|:--|:-:|", "| the commoner half of the tags | 34% |", "| the rarer half | **52%** |", "", "The **boosted rule** divides each chance by the square root of its tag's mean, then tunes a threshold."]
# ## A rule that beats ETU
#
# **This model underrates rare tags**, which one map cannot mend. Take its calibrated probabilities from 0.2 to 0.5.
# For the commoner half of the tags, 34% come true. For the rarer half, 52% do.
#
# So we **boost** rare tags: we divide each probability by the square root of its tag's mean probability. A tag with a mean of 0.01 then gains twice as much as one with a mean of 0.04.
# The **boosted rule** is a tuned threshold on the result.

# %% [markdown]
# For per-item F1, the rule's threshold should also move with the icon. So we multiply the threshold by the square root of the icon's top boosted score.
# Without the boost, that only ties calibrated ETU.
#
# We found the boosted rule by trying about fifteen rules on these same icons, which flatters it a little.

# %%
boosted = icons.scores / np.sqrt(icons.scores.mean(axis=0))


@precomputed.cache
def against_boost(kind):
    """The boosted rule against ETU, with ETU given each of three sets of probabilities."""
    axis = batch_axis[kind]
    scale = np.sqrt(boosted.max(axis=1, keepdims=True)) if kind == "per-item" else 1
    rival = held_out_tags(boosted / scale, axis)
    given = {
        "uncalibrated": icons.scores,
        "calibrated": calibrated,
        "boosted and calibrated": held_out_platt(np.log(boosted.clip(0.0001))),
    }
    by_etu = {name: etu.decide(eta, axis=axis).labels for name, eta in given.items()}
    return {name: tag_board({"rival": rival, "ETU": ours}, axis) for name, ours in by_etu.items()}


duels = {
    kind: {
        name: pd.DataFrame(rows, ["rival", "ETU"], icon_board.columns)
        for name, rows in against_boost(kind).items()
    }
    for kind in batch_axis
}

# %% [markdown] heading="The boost wins, until ETU gets it too" text=["| ETU's lead | calibrated | boosted and calibrated |", "|:--|:-:|:-:|", "| per-item F1 | \u22120.026 \u00b1 0.006 | +0.002 \u00b1 0.002 |", "| macro F1 | \u22120.022 \u00b1 0.007 | \u22120.003 \u00b1 0.004 |", "| micro F1 | \u22120.019 \u00b1 0.006 | \u22120.007 \u00b1 0.004 |", "", "We chose the boost on these icons, which flatters it a little."]
# | ETU's lead over the boosted rule | uncalibrated | one map | boosted, then one map |
# |:--|:-:|:-:|:-:|
# | per-item F1 | −0.035 ± 0.006 | −0.026 ± 0.006 | +0.002 ± 0.002 |
# | macro F1 | −0.064 ± 0.010 | −0.022 ± 0.007 | −0.003 ± 0.004 |
# | micro F1 | −0.061 ± 0.011 | −0.019 ± 0.006 | −0.007 ± 0.004 |
#
# **The boosted rule wins until ETU gets the same boost.** Then they tie.

# %% [markdown]
# Per-item F1 is then 0.573 for the boosted rule and 0.575 for ETU. With a map for each tag, which needs no such insight, ETU earns 0.556.

# %% [markdown] tags=["not-in-deck"]
# ## Room for only a few tags
#
# A screen may have room for only a few tags on each icon. `max_positives` caps the number that ETU gives in a batch. With a cap of one, ETU gives just the top tag.

# %%
for cap in 1, 2, 3, 59:
    capped = etu.decide(calibrated, axis=1, max_positives=cap).labels
    score = tag_f1.score_batches(icons.y, capped, axis=1).mean()
    tags_an_icon = capped.sum(axis=1).mean()
    print(f"at most {cap:>2}: {tags_an_icon:.1f} tags an icon, per-item F1 {score:.3f}")

# %% [markdown] tags=["not-in-deck"]
# A cap on each *icon* under *macro* F1 is harder, because the columns then compete for room. The library xCOLUMNs searches
# for such decisions ([Schultheis and others, 2023](reading.ipynb)).
#
# ## Exercises
#
# ### Exercise 13.2 · Macro F1 by a loop
#
# `eta` is a matrix of probabilities, with a column for each tag. Return the matrix of 0s and 1s that is best under macro F1. Use `etu.optimum(batch).labels`, but not `etu.decide`.


# %%
def macro_decision(eta):
    return ...


check("13.2", macro_decision)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Each column is a batch, and `etu.optimum(column).labels` is its best decision. `eta.T` runs through the columns, and `np.column_stack` puts them back together.
#
# </details>
# <details><summary>Solution</summary>
#
# Macro F1 is a mean over columns, and no column's decision limits another's. So each column can be decided alone.
#
# ```python
# def macro_decision(eta):
#     return np.column_stack([etu.optimum(column).labels for column in eta.T])
# ```
#
# </details>
#
# ### Exercise 13.3 · Make the three F1s disagree
#
# *About ten minutes.* Make up probabilities for two photos and two tags, on which per-item, macro and micro F1 each have a different best decision.

# %%
matrix = [[..., ...], [..., ...]]
check("13.3", matrix)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Under per-item F1 every row gets a tag, and under macro F1 every column does. Micro F1 requires neither. How few high probabilities can you have?
#
# </details>
# <details><summary>Solution</summary>
#
# One high probability is enough. Under micro F1, ETU gives only that tag. Under per-item F1 it also tags the other row, and under macro F1 the other column.
#
# ```python
# matrix = [[0.9, 0.1], [0.1, 0.1]]
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. Per-item, macro and micro F1 each have their own best decision.", "2. Per item, ETU and \u201cnear the top\u201d beat a fixed threshold on the icons.", "3. Under macro and micro F1, calibrated ETU only tied one."]
# ## Remember
#
# 1. Per-item, macro and micro F1 take a row, a column or the whole matrix as the batch. Each has its own best decision.
# 2. Under per-item F1, ETU and "near the top" beat a fixed threshold on the icons. Boosting rare tags gained about as much again.
# 3. Under macro and micro F1, with many positives for each tag, calibrated ETU only tied a tuned threshold. Macro F1 rewards giving a tag to nearly every item when the model knows nothing about it.

# %% [markdown]
# *In the paper:* Section 5 reports macro F1 on two tagged data sets. ETU treats a batch's tags as independent, which they seldom are. The next lesson
# tests that assumption.
#
# ← [12 · Days that differ](12_days_that_differ.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [14 · Masks](14_masks.ipynb) →
