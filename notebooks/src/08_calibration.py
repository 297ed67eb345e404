# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 8 · Calibration
#
# ### Does 0.8 mean 80%?
#
# ETU computes with the probabilities themselves, so they had better be right. So far we have mostly
# been handed each case's true chance of fraud, $\eta$. The review team has only a model, with a method
# called `predict_proba` that returns numbers between 0 and 1. Does the method deserve its name?
#
# *About 55 minutes.* Afterwards you can
#
# - draw a reliability graph, and tell a real fault in it from noise;
# - turn scores into probabilities, by Platt scaling or isotonic regression;
# - choose between the two.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

# %%
from functools import cache

import numpy as np
from scipy.special import expit, logit

from etu_lab import calibration, datasets, populations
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
    steps,
)

# %% [markdown] heading="Only a group can show if 0.8 was right" notes="Ask first: the model said 0.8 and the case was honest. Was the model wrong?" text="**Calibrated:** of the cases scored $s$, a share $s$ are fraud."
# ## Ten cases, by hand
#
# One case cannot tell you whether 0.8 was right: it is fraud or it is not. A group can. A model is
# **calibrated** if, among all the cases that it scores $s$, a share $s$ are fraud. So group last week's
# cases by their score, and count.
#
# | the model said | cases | frauds | observed share | gap |
# |:-:|:-:|:-:|:-:|:-:|
# | 0.25 | 4 | 1 | 0.25 | 0 |
# | 0.8 | 6 | 3 | 0.5 | 0.3 |

# %% [markdown] heading="The calibration error is the mean gap" notes="Each bin counts by its number of cases, so the larger group's gap matters more." text=["Group the scores into bins, with $n_j$ of the $n$ cases in bin $j$.", "", "$$\\mathrm{ECE} = \\sum_j \\frac{n_j}{n} \\, \\lvert \\text{mean score} - \\text{share of frauds} \\rvert$$", "", "Our ten cases have an **expected calibration error** of 0.18."]
# The *gap* is how far the observed share is from what the model said. Its mean over the cases is the **expected calibration error** (ECE). Here it is
# $(4 \times 0 + 6 \times 0.3) / 10 = 0.18$. Real scores are nearly all different, so we group them into
# *bins*: 0 to 0.1, 0.1 to 0.2, and so on. With $n_j$ of the $n$ cases in bin $j$,
#
# $$\mathrm{ECE} = \sum_j \frac{n_j}{n} \, \lvert \text{mean score in bin } j - \text{share of frauds in bin } j \rvert .$$

# %%
said = np.array([0.25] * 4 + [0.8] * 6)
fraud = np.array([1, 0, 0, 0, 1, 1, 1, 0, 0, 0])

bins = np.searchsorted(np.arange(1, 10) / 10, said)  # each case's bin, from 0 to 9
ece = 0
for j in np.unique(bins):
    in_bin = bins == j
    gap = abs(said[in_bin].mean() - fraud[in_bin].mean())
    ece += in_bin.sum() / len(said) * gap
print(f"{ece:.3f}")

# %% [markdown] tags=["not-in-deck"]
# The library's table, below, agrees. It also gives each bin a 95% interval: the range of true fraud rates that could well have produced these counts. The second interval contains
# 0.8, so six cases are too few to show that the model is wrong.

# %%
calibration.reliability(fraud, said)

# %% [markdown] heading="Two losses reward the true probability" notes="A forecaster who gives the yearly chance of rain every day is calibrated too." text=["| a score of 0.8 costs | on a fraud | on an honest case |", "|:--|:-:|:-:|", "| **Brier score** | 0.04 | 0.64 |", "| **log loss** | 0.22 | 1.61 |", "", "On average, the true chance costs least."]
# Calibration is not everything. A model that gives every case the overall fraud rate is calibrated,
# but useless, because it cannot tell cases apart.
#
# The **Brier score** is the mean of $(\text{score} - \text{label})^2$, so a score of 0.8 costs 0.04 on a fraud and 0.64 on an honest case.
# **Log loss** charges $-\ln 0.8 = 0.22$ and $-\ln 0.2 = 1.61$ instead. Both penalise poor calibration and poor ranking. They are **proper scoring rules**: on average, the true $\eta$ costs least.

# %% [markdown] heading="A calibrated model lies on the diagonal" notes="Sketch the two points on the board. A point's 95% interval holds the true fraud rates that could well have produced its counts. Six cases are too few to prove this model wrong." text=["A **reliability graph** plots the share of frauds against the score.", "", "| the model said | observed share | the point lies | the score is |", "|:-:|:-:|:--|:--|", "| 0.25 | 0.25 | on the diagonal | right |", "| 0.8 | 0.5 | below it | too high |"]
# ## The reliability graph
#
# Plot the table, with scores across and observed shares up, and you have a **reliability graph**. A
# calibrated model lies on the diagonal. A point *below* the diagonal is a score that is too high, and a point above it is too low.

# %% [markdown] heading="A bold model exaggerates every logit" notes="Multiplying the logit leaves 0.5 where it is, and moves every other probability away from it or towards it." text=["$$\\text{logit} = \\ln \\frac{\\eta}{1 - \\eta} \\quad \\longrightarrow \\quad a \\times \\text{logit}$$", "", "At a **boldness** of $a = 4$, a true 0.6 is reported as 0.84."]
# To spoil a perfect model, we need two functions. The **logit** of a probability is the log of its odds,
# $z = \ln(\eta / (1 - \eta))$, and can be any number. The **sigmoid**, $1 / (1 + e^{-z})$, is the S-shaped curve that turns a logit back into a probability. SciPy calls it `expit`.
#
# Now multiply every logit by a *boldness* $a$. At $a = 4$, a true 0.6 is reported as 0.84, and a true 0.4 as 0.16: the model is *bold*, or overconfident. Below
# $a = 1$ it is *timid*, and its scores huddle in the middle.

# %%
rng = np.random.default_rng(0)
eta = rng.random(50_000)
labels = rng.random(50_000) < eta


def boldly(eta, a):
    return expit(a * logit(eta))


@cache  # worked out when the figure first needs it, and then kept
def roc(n, a):
    """The ROC curve of the first n cases, thinned for drawing, and the area under it."""
    ranked = labels[:n][np.argsort(-boldly(eta[:n], a))]
    false_rate, true_rate = (np.r_[0, kind.cumsum() / kind.sum()] for kind in (~ranked, ranked))
    kept = np.linspace(0, len(true_rate) - 1, 300).round().astype(int)
    return false_rate[kept], true_rate[kept], np.trapezoid(true_rate, false_rate)


# %% heading="AUC is blind to calibration" jupyter={"source_hidden": true}
# Figure: a reliability graph beside the ROC curve
case_counts = [50, 100, 200, 500, 1000, 2000, 5000, 10_000, 50_000]


def reliability_axes(ax, title):
    ax.plot([0, 1], [0, 1], color=colors.GREY, lw=1.2, ls=":")
    ax.set(title=title, xlabel="What the model says", xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))


boldness = [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 2.8, 4]

figure, (left, right) = panels(2, widths=[3, 2])
reliability_axes(left, "Reliability, with 95% intervals")
left.set(ylabel="Share that are fraud", xlabel="What the model says (bars: share of the cases)")
right.plot([0, 1], [0, 1], color=colors.GREY, lw=1.2, ls=":")
right.set(title="ROC curve", xlabel="False positive rate", ylabel="Recall")
right.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))


def draw_reliability(left, right, a, n):
    scores = boldly(eta[:n], a)
    table = calibration.reliability(labels[:n], scores)
    middles = (np.floor(10 * table.predicted) + 0.5) / 10
    left.vlines(middles, 0, table.counts / n, color=colors.GREY, alpha=0.22, lw=28)
    left.vlines(table.predicted, table.low, table.high, color=colors.GREY, lw=1.2)
    left.plot(table.predicted, table.observed, "o-", color=colors.INK)
    false_rate, true_rate, auc = roc(n, a)
    right.plot(false_rate, true_rate, color=colors.INK)
    marks.label(right, 0.97, 0.08, f"AUC {auc:.3f}", ha="right", size=15)
    model = "perfect" if a == 1 else "bold" if a > 1 else "timid"
    return (
        f"On {n:,} cases this {model} model shows **an AUC of {auc:.2f} and an ECE of {table.ece:.2f}**, "
        f"and a Brier score of {np.mean((scores - labels[:n]) ** 2):.3f}."
    )


reliability_graph = explore(
    figure,
    draw_reliability,
    a=Slider("Boldness, a", boldness, 4),
    n=Slider("Labelled cases", case_counts, 50_000),
    predict=Predict(
        "This model is very bold. At a boldness of 1 its probabilities are perfect. What then happens to its **AUC** (right)?",
        {
            "It rises to 1": "Perfect probabilities are not perfect foresight. A case at 60% is still often honest.",
            "It rises a little": "AUC ignores the scores' values. It depends only on their order, which boldness does not change.",
            "It does not move": "AUC depends only on the order of the cases, and no two cases change places.",
        },
        answer="It does not move",
        at={"a": 1},
        show=True,
    ),
    presets={
        "Perfect": {"a": 1},
        "Timid": {"a": 0.25},
        "Perfect, on 100 cases": {"a": 1, "n": 100},
    },
    alt="A reliability graph and an ROC curve. As the model grows bolder the reliability graph "
    "bends away from the diagonal, and the ROC curve does not move.",
)
reliability_graph

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag the boldness from 1 to 4. The calibration error goes from 0 to 0.17, but the AUC stays at 0.83, because no two cases change places.
#
# The bold model piles its cases into the two end bins, as the grey bars show. Its high scores are too high: of the cases that it scores 0.85, only about six in ten are fraud.
#
# Now press **Timid**. The ECE is the same as the bold model's, and only the graph shows that the fault is the opposite.
#
# </details>

# %% [markdown] heading="Few cases make a true model look bad" notes="Go back one slide to show this." text=["| labelled cases | 100 | 1,000 | 10,000 |", "|:--|:-:|:-:|:-:|", "| a perfect model's mean ECE | **0.10** | 0.03 | 0.01 |", "", "So read the intervals before the ECE."]
# Now press **Perfect, on 100 cases**. These are the true probabilities, yet the graph is a mess, because
# each bin holds only about ten cases. The 95% intervals, too short to see until now, have become long vertical lines.

# %% [markdown] tags=["not-in-deck"]
# The ECE adds up gaps in either direction, so even a perfect model shows some:

# %%
noise = {}
for n in 100, 1000, 10_000:
    chances = rng.random((100, n))
    noise[n] = np.mean([calibration.reliability(rng.random(n) < row, row).ece for row in chances])
    print(f"{n:>6,} cases: ECE {noise[n]:.2f}")

# %% [markdown]
# So read the intervals before the ECE. If nearly all of them cross the diagonal, and the points
# fall on both sides of it in no pattern, you may be looking at noise.

# %% [markdown]
# > **The misconception: "a high AUC means good probabilities."** AUC, like average precision, depends only on the order of the
# > scores. Calibration is about their values. A model can have either without the other.

# %% [markdown] heading="Platt scaling fits a sigmoid to the scores" text=["$$\\text{probability} = \\mathrm{sigmoid}(\\text{slope} \\times s + \\text{intercept})$$", "", "The sigmoid turns a logit back into a probability.", "", "Fit it on **held-out** cases, which the model was not trained on."]
# ## Two repairs
#
# To **calibrate** a model (or *recalibrate* it) is to learn a map from its score to a probability. Learn the map from **held-out** cases: labelled ones that
# the model was not trained on. A model is too sure about the cases that it has seen.
#
# The first repair, **Platt scaling**, assumes that the map is $\mathrm{sigmoid}(\text{slope} \times s + \text{intercept})$.
# It finds the slope and intercept with the lowest log loss, which is logistic regression on $s$.

# %% [markdown]
# [Platt, 1999](reading.ipynb) used it on an SVM's *margins*, the signed distances from its boundary.
#
# <details><summary>A detail: Platt's softened labels</summary>
#
# If every fraud outscores every honest case, the best slope is infinite. So Platt fits targets a little short
# of 1 and 0. With $n_+$ frauds and $n_-$ honest cases, the targets are $(n_+ + 1)/(n_+ + 2)$ and
# $1/(n_- + 2)$.
#
# </details>

# %% [markdown] tags=["not-in-deck"]
# We give Platt scaling our bold model's logits, which are 4 times too large. It should find a slope of ¼.

# %%
platt = calibration.Platt().fit(4 * logit(eta), labels)
print(f"slope {platt.slope_:.2f}, intercept {platt.intercept_:z.2f}")

# %% [markdown] heading="Give Platt logits, not probabilities" notes="Given probabilities, Platt is no better than no repair. Given logits, it removes nearly all the error. A margin is a raw score with a sign, such as an SVM's." text=["A model with a boldness of 2, and 10% fraud", "", "| repair | off the true chances by |", "|:--|:-:|", "| none | 0.0538 |", "| Platt on probabilities | 0.0541 |", "| Platt on logits | **0.0011** |"]
# **Give Platt logits or margins, not probabilities.** Boldness multiplies the logit, so a slope on the logit can undo it. A slope on the probability cannot.
#
# Here a model has a boldness of 2, and 10% of cases are fraud. How far are its probabilities from the true ones, with each repair?

# %%
rare = populations.Binormal(prevalence=0.1).sample(50_000, rng=0)
rare_labels, bold = rng.random(50_000) < rare, boldly(rare, 2)

off_by = {"no repair": abs(bold - rare).mean()}
for given, s in {"Platt on probabilities": bold, "Platt on logits": logit(bold)}.items():
    off_by[given] = abs(calibration.Platt().fit(s, rare_labels).predict(s) - rare).mean()

# %%
for given, error in off_by.items():
    print(f"{given:>22}: off by {error:.4f} on average")


# %% [markdown] heading="An isotonic map need only rise" notes="A violator is a block that breaks the rule, by being higher than the next." text=["Sort the cases by score, each in a block of its own.", "", "Pool any block that has a higher share of frauds than the next:", "", "$$\\frac{\\text{frauds}_1}{\\text{cases}_1} > \\frac{\\text{frauds}_2}{\\text{cases}_2} \\quad \\longrightarrow \\quad \\frac{\\text{frauds}_1 + \\text{frauds}_2}{\\text{cases}_1 + \\text{cases}_2}$$"]
# The second repair, **isotonic regression**, assumes only that a higher score never means a lower chance. It finds the
# best such map by a method called *pool adjacent violators*.
#
# 1. Sort the cases by score, and make each case a block of its own.
# 2. Wherever a block has a higher share of frauds than the next, pool the two into one block.
# 3. When no such pair is left, each case's probability is its block's share of frauds.


# %%
def pool_adjacent_violators(sorted_labels):
    """Yield the blocks at the start, and again after each pooling."""
    blocks = [[label] for label in sorted_labels]
    yield blocks
    while True:
        shares = [np.mean(block) for block in blocks]
        drops = np.flatnonzero(np.diff(shares) < 0)  # the blocks that are higher than the next
        if len(drops) == 0:
            return
        i = drops[0]
        blocks = [*blocks[:i], blocks[i] + blocks[i + 1], *blocks[i + 2 :]]
        yield blocks


sixteen = [0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 1]
stages = list(pool_adjacent_violators(sixteen))

# %% heading="Pooling can reach back to an earlier block" jupyter={"source_hidden": true}
# Figure: pool adjacent violators, step by step
figure, ax = panels(height=3.1)
places, is_fraud = np.arange(1, 17), np.array(sixteen) == 1
ax.set(xlim=(0.4, 16.6), ylim=(-0.22, 1.22), xticks=places, yticks=[0, 0.5, 1])
ax.set(xlabel="Cases, from the lowest score to the highest (▲ fraud, ● honest)")
ax.set(ylabel="Share that are fraud")
ax.spines["left"].set_bounds(0, 1)
ax.plot(places[is_fraud], np.full(is_fraud.sum(), 1.13), "^", color=colors.POSITIVE, ms=10)
ax.plot(places[~is_fraud], np.full((~is_fraud).sum(), -0.13), "o", color=colors.GREY, ms=8)


def draw_pooling(ax, step):
    blocks = stages[step]
    shares = np.array([np.mean(block) for block in blocks])
    edges = np.cumsum([0, *map(len, blocks)]) + 0.5
    names = [f"{sum(block)}/{len(block)}" for block in blocks]
    ax.stairs(shares, edges, baseline=None, color=colors.OTHER, lw=1)
    ax.hlines(shares, edges[:-1] + 0.05, edges[1:] - 0.05, color=colors.OTHER, lw=5)
    for i in np.flatnonzero(np.diff(edges) > 1):
        middle = edges[i : i + 2].mean()
        marks.label(ax, middle, shares[i] + 0.06, names[i], colors.OTHER, ha="center")
    if step == len(stages) - 1:
        return f"No block is higher than the next, so we are done. The {len(places)} scores now share {len(set(shares))} probabilities, and cases 7 and 8 **end with probability {names[np.searchsorted(edges, 7) - 1]}**."
    i = np.flatnonzero(np.diff(shares) < 0)[0]
    ax.axvspan(edges[i], edges[i + 2], color=colors.OTHER, alpha=0.12, lw=0)
    pair = blocks[i] + blocks[i + 1]
    return (
        f"Each fraction is frauds/cases. In the shaded pair, {names[i]} is followed by the lower "
        f"{names[i + 1]}, so next we **pool them into {sum(pair)}/{len(pair)}**."
    )


pooling = explore(
    figure,
    draw_pooling,
    step=Slider("Poolings so far", steps(0, len(stages) - 1), 4, play=True),
    predict=Predict(
        "Cases 7 and 8 form a block whose share of frauds is 1/2. What will their probability be when the pooling is finished?",
        {
            "Still 1/2": "A block can be pooled again. Cases 9 to 11 pool to a lower share, and then this block must join them.",
            "Lower": "Cases 9 to 11 pool to a share below 1/2, so this block joins them and is pulled down.",
            "Higher": "A block rises only by pooling with a higher block on its left, and there is none.",
        },
        answer="Lower",
        at={"step": len(stages) - 1},
        show=True,
    ),
    presets={"The raw labels": {"step": 0}, "The finished fit": {"step": len(stages) - 1}},
    alt="Sixteen labels in order of score. Neighbouring blocks that step down are pooled, one pair "
    "at a time, until what is left is a rising staircase.",
)
pooling

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Go back to the raw labels, and press play. Cases 9 to 11 sink to 1/3. That is below the block
# before them, so the pooling reaches backwards, and all five cases end at 2/5. The finished fit is a reliability table whose bins were chosen by the data.
#
# </details>
#
# Different scores now share one probability, and these ties can change the AUC. If you must flag only some cases of a block, take those with the highest raw scores.

# %% [markdown] tags=["not-in-deck"]
# The library finds the same five probabilities as the figure.

# %%
fitted = calibration.Isotonic().fit(range(16), sixteen).predict(range(16))
np.unique(fitted).round(2)

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 8.1 · Pool by hand
#
# Put your answer in place of `...` and run the cell.
#
# From the lowest score to the highest, six cases have the labels 0, 1, 0, 0, 1, 1. What probability
# does isotonic regression give each case? List six numbers, to two decimals.

# %%
answer = ...
check("8.1", answer)

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Hint</summary>
#
# After each pooling, compare the new block with its neighbours again.
#
# </details>
# <details><summary>Solution</summary>
#
# The first 1 and the 0 after it pool to 1/2. That is still above the next 0, so the three pool to 1/3.
#
# ```python
# answer = [0, 1 / 3, 1 / 3, 1 / 3, 1, 1]
# ```
#
# </details>

# %% [markdown] heading="Only isotonic can take this shape" notes="The test is unfair to Platt on purpose. Only isotonic regression can take this shape." text=["Our true map rises from one fraud in five to four in five.", "", "| repair | it learns | its shape |", "|:--|:--|:--|", "| Platt | two numbers | a sigmoid from 0 to 1 |", "| isotonic | a whole curve | any rising staircase |"]
# ## Which repair?
#
# Platt has two numbers to learn, and isotonic regression a whole curve. To compare them, we invent a *true map*: the real chance of fraud at each score from −3 to 3.
#
# Our map has a floor and a ceiling. Even the lowest scores are fraud one time in five, and the
# highest only four times in five. Platt's sigmoid must run from 0 to 1, so it has the wrong shape.

# %% [markdown] tags=["notes-next"]
# We fit both repairs to 100 random samples, and measure how far each fitted map is from the true one. The measure is the *root mean squared error*: square the difference at each score, average, and take the square root.

# %%
truths = {
    "floor and ceiling": lambda s: 0.2 + 0.6 * expit(3 * s),
    "a sigmoid": expit,
}
score_range = np.linspace(-2.975, 2.975, 120)


def both_fits(truth, n, seed):
    """Platt's map and the isotonic map, learnt from n labelled scores."""
    draws = np.random.default_rng(seed).random((n, 2))
    s = 6 * draws[:, 0] - 3  # scores from −3 to 3
    y = draws[:, 1] < truths[truth](s)
    repairs = calibration.Platt(), calibration.Isotonic()
    return [repair.fit(s, y).predict(score_range) for repair in repairs]


race_sizes = [20, 50, 100, 200, 500, 1000, 2000, 5000]


@precomputed.cache  # stored with the course, and run again if you edit the simulation
def hundred_tries(truth):
    """At each size: the two repairs' errors, and their maps from one typical sample."""
    fits = np.array([[both_fits(truth, n, seed) for seed in range(100)] for n in race_sizes])
    squares = ((fits - truths[truth](score_range)) ** 2).mean(axis=3)  # size, sample, repair
    errors = np.sqrt(squares.mean(axis=1))
    # The typical sample is the one whose errors are closest to those means.
    typical = np.abs(np.sqrt(squares) - errors[:, None]).sum(axis=(0, 2)).argmin()
    return {"errors": errors.T, "maps": fits[:, typical].round(4)}


# %% heading="With few labels, Platt wins despite its shape" jupyter={"source_hidden": true}
# Figure: Platt against isotonic, as the labelled cases grow
figure, (left, right) = panels(2)
left.set(title="The maps from one sample", xlabel="Score, s", ylabel="Chance of fraud")
left.set(xlim=(-3, 3), ylim=(-0.03, 1.03))
marks.label(left, -2.85, 0.93, "truth", colors.POSITIVE)
marks.label(left, -2.85, 0.83, "isotonic", colors.OTHER)
marks.label(left, -2.85, 0.73, "Platt (dashed)", colors.GREY)
right.set(title="Error over 100 samples", ylabel="Root mean squared error", ylim=(0, 0.22))
marks.log_axis(right, "Labelled cases", [20, 200, 1000, 5000])


def draw_race(left, right, n, truth):
    now, ((by_platt, by_isotonic), maps) = race_sizes.index(n), hundred_tries(truth).values()
    left.plot(score_range, truths[truth](score_range), color=colors.POSITIVE, alpha=0.3, lw=8)
    by_platt_here, by_isotonic_here = maps[now]
    marks.line(left, score_range, by_platt_here, colors.GREY, ls="--")
    marks.line(left, score_range, by_isotonic_here, colors.OTHER)
    marks.line(right, race_sizes, by_platt, colors.GREY, now=n, ls="--", marker="D")
    marks.label(right, 19, by_platt[1] - 0.025, "Platt", colors.GREY)
    marks.line(
        right, race_sizes, by_isotonic, colors.OTHER, now=n, name="isotonic", at=20, side="right"
    )
    lead = by_isotonic[now] - by_platt[now]
    verdict = "a tie" if abs(lead) < 0.005 else "Platt wins" if lead > 0 else "isotonic wins"
    return (
        f"Fitted on {n:,} cases, Platt's map is off by {by_platt[now]:.3f} and the isotonic map by "
        f"{by_isotonic[now]:.3f}: **{verdict}**."
    )


race = explore(
    figure,
    draw_race,
    n=Slider("Labelled cases", race_sizes, 50, drag=Handle(right), play=True),
    truth=Choice("The true map", list(truths)),
    predict=Predict(
        "Isotonic regression can take the true map's shape, and Platt cannot. With **50** labelled cases, which comes closer?",
        {
            "Platt": "With only two numbers to learn, Platt fits little of the labels' noise. That outweighs its wrong shape.",
            "Isotonic": "Isotonic regression can fit any rising shape, so with few labels it fits their noise as well.",
            "They tie": "A shortage of labels does not hurt both alike. The more flexible method, isotonic, suffers more.",
        },
        answer="Platt",
        at={"n": 50},
    ),
    presets={"Plenty of labels": {"n": 5000}, "The truth is a sigmoid": {"truth": "a sigmoid"}},
    alt="Platt's and the isotonic fit beside the true map, and their errors against the number of "
    "labelled cases. Platt is better with few cases, and isotonic with many.",
)
race


# %% [markdown]
# <details><summary>What to notice</summary>
#
# On the left, the isotonic map jumps at every lucky run of labels. So while labels are scarce, Platt wins despite its wrong shape.
#
# Drag the number of cases up. Isotonic draws level at about 200 cases and keeps improving, while Platt stalls at the
# best that a sigmoid can do. When the truth is a sigmoid, Platt is better at every size.
#
# </details>
#
# You seldom know the true shape. As a rule of thumb, take Platt for up to about 200 labels and isotonic for a thousand or
# more, as [Niculescu-Mizil and Caruana, 2005](reading.ipynb) also found. Those counts suppose that about half the cases are fraud. Where fraud is rare,
# you need more labels, because what counts is the number of frauds.

# %% [markdown] heading="A tree's score is a share in one leaf" text=["$$\\text{score} = \\frac{\\text{positives in the leaf}}{\\text{training cases in the leaf}}$$", "", "We test a tree and naive Bayes on held-out handwritten digits."]
# ## Real models
#
# Are lesson 1's naive Bayes and decision tree calibrated? A tree's score is the share of positives among the training cases in one of its boxes, called a **leaf**. We vary the fewest training cases that a leaf may hold.

# %% [markdown]
# Two data sets come with the course: handwritten digits, where an 8 is positive, and breast cancer, where a malignant tumour is. You can also download
# Becker and Kohavi's Adult census data, where a high income is positive, as in the blog post *The Basics of Classifier Evaluation: Part 2*.
#
# A third of the cases train the model, a third fit the repairs and a third test them. The thirds take turns, so every
# case is tested once.


# %%
def logits(probabilities):
    return logit(probabilities.clip(1e-6, 1 - 1e-6))  # those of 0 and 1 would be infinite


def reliability_tables(model, X, y):
    """Reliability tables for the raw scores, for Platt and for isotonic."""
    thirds = np.array_split(np.random.default_rng(0).permutation(len(y)), 3)
    said = np.empty((3, len(y)))
    for turn in range(3):
        train, repair, test = thirds[turn], thirds[turn - 1], thirds[turn - 2]
        model.fit(X[train], y[train])
        known, new = (model.predict_proba(X[rows])[:, 1] for rows in (repair, test))
        said[0, test] = new
        said[1, test] = calibration.Platt().fit(logits(known), y[repair]).predict(logits(new))
        said[2, test] = calibration.Isotonic().fit(known, y[repair]).predict(new)
    return [calibration.reliability(y, row) for row in said]


names = [n for n in ("digits", "breast_cancer_diagnostic", "adult") if datasets.available(n)]

# %% tags=["notebook-only"]
if "adult" not in names:
    print("To add Adult, run `etu-lab data` in a terminal, then run this lesson again.")

# %% [markdown] tags=["not-in-deck"]
# We first *standardise* each feature, to a mean of 0 and a standard deviation of 1.


# %%
@cache
def standardised(name):
    from sklearn.preprocessing import StandardScaler

    data = datasets.load(name)
    return StandardScaler(copy=False).fit_transform(data.X), data.y


@cache
def bayes(name):
    from sklearn.naive_bayes import GaussianNB

    # var_smoothing widens each bell curve a little. Without it, features that are
    # nearly constant push almost every score to exactly 0 or 1.
    return reliability_tables(GaussianNB(var_smoothing=0.1), *standardised(name))


@cache
def trees(name, leaf):
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(min_samples_leaf=leaf, random_state=0)
    return reliability_tables(tree, *standardised(name))


leaf_sizes = [1, 5, 10, 20, 50]

# %% [markdown] tags=["notes-next"]
# In the next figure, each dot is a bin, and a larger dot holds more cases. A bar joins the dot to the diagonal, where it should be. Bins with fewer than 15 cases are not drawn.

# %% heading="Larger leaves bring this tree nearer the diagonal" jupyter={"source_hidden": true}
# Figure: naive Bayes and a decision tree, before and after calibration
figure, (left, right) = panels(2)
reliability_axes(left, "Naive Bayes")
reliability_axes(right, "Decision tree")
left.set(ylabel="Share that are positive")
for ax in left, right:
    ax.set(
        xlim=(-0.08, 1.08),
        ylim=(-0.11, 1.08),
    )


@precomputed.cache  # stored with the course, and run again if you edit the code
def bins_of(name, leaf):
    """Each bin's mean score, share of positives and count, for both models and each repair."""
    return {
        f"{model} {repair}": [table.predicted, table.observed, table.counts]
        for model, tables in (("Bayes", bayes(name)), ("tree", trees(name, leaf)))
        for repair, table in enumerate(tables)
    }


def ece_of(predicted, observed, counts):
    return np.average(abs(predicted - observed), weights=counts)


def draw_models(left, right, leaf, repair, name):
    for ax, model in (left, "Bayes"), (right, "tree"):
        raw, table = (bins_of(name, leaf)[f"{model} {each}"] for each in (0, repair))
        x, y, counts = table[:, table[2] >= 15]
        shares, color = counts / table[2].sum(), colors.OTHER if repair else colors.INK
        ax.vlines(x, x, y, color=color, alpha=0.15, lw=14)
        ax.scatter(x, y, 30 + 900 * shares, color, lw=0)
        before = f" (unrepaired: {ece_of(*raw):.3f})" if repair else ""
        marks.label(ax, -0.04, 0.97, f"ECE {ece_of(*table):.3f}{before}", color)
    return (
        f"In its highest bin, the {'repaired ' if repair else ''}tree **says {x[-1]:.0%}, and "
        f"{y[-1]:.0%} are positive**."
    )


titles = {"adult": "Adult", "digits": "digits", "breast_cancer_diagnostic": "breast cancer"}
real_models = explore(
    figure,
    draw_models,
    leaf=Slider("Fewest cases in a leaf", leaf_sizes, 1, play=True),
    repair=Choice("Repair", {"none": 0, "isotonic": 2, "Platt": 1}),
    name=Choice("Data", {titles[name]: name for name in names}),
    predict=Predict(
        "Make every leaf hold at least **50 cases**, so that the tree fits its training data worse. Where do the tree's dots (right) go?",
        {
            "Away from the diagonal": "A closer fit to the training cases is not a better probability. A leaf of one case can only say 0 or 1.",
            "Towards the diagonal": "The share of positives among 50 cases is a fair estimate of a chance.",
            "They stay where they are": "The size of the leaves matters a great deal. Larger leaves give scores between 0 and 1, and better ones.",
        },
        answer="Towards the diagonal",
        at={"leaf": 50},
        show=True,
    ),
    presets={"Large leaves": {"leaf": 50}, "Isotonic": {"repair": 2}, "Platt": {"repair": 1}},
    alt="Reliability graphs of naive Bayes and a decision tree, raw and after a repair. Raw "
    "naive Bayes and a tree with small leaves are far from the diagonal, and the repairs are close.",
)
real_models

# %% [markdown]
# <details><summary>What to notice</summary>
#
# With large leaves, the tree's dots lie near the diagonal. Now press **Reset**. This tree splits until
# a leaf's cases are all positive or all negative, so it says little but 0 and 1. Those leaves fit the training cases far better than new ones. On digits and Adult alike, a score of 1 comes true about
# six times in ten.
#
# </details>
#
# Naive Bayes treats the features as independent. When several features say the same thing, it counts that evidence several times over. On
# both digits and Adult its scores are far too high. Press **Isotonic**, which brings its ECE under 0.03.
#
# Before the repair, over a third of naive Bayes's scores are above 0.9. After it, under 5% are.
#
# <details><summary>Where we differ from the blog</summary>
#
# The blog finds trees well calibrated, which we see only at some leaf
# sizes. It describes overestimates as lying above the diagonal, and with our axes they lie
# below. And its formula for Platt scaling, a straight line, still needs the sigmoid around it.
#
# </details>
#
# ## Exercises
#
# ### Exercise 8.2 · Calibrated, or useful?
#
# Of 100 cases, 20 are fraud. One model says 0.2 about them all. Another says 0.7 about every fraud and
# 0.3 about every honest case. Give the ECE and the Brier score of each, to two decimals.

# %%
ece_flat, brier_flat, ece_other, brier_other = ..., ..., ..., ...
check("8.2", [ece_flat, brier_flat, ece_other, brier_other])


# %% [markdown]
# <details><summary>Hint</summary>
#
# The first model fills one bin, and the second fills two. What share of each bin is fraud?
#
# </details>
# <details><summary>Solution</summary>
#
# The flat model is calibrated, with a Brier score of $0.2 \times 0.8^2 + 0.8 \times 0.2^2 = 0.16$.
# The other is 0.3 away from every label. It has the worse ECE and is much the better model:
# calibration would make it perfect, and can do nothing for the flat one.
#
# ```python
# ece_flat, brier_flat, ece_other, brier_other = 0, 0.16, 0.3, 0.09
# ```
#
# </details>
#
# ### Exercise 8.3 · Bins of equal count
#
# When fraud is rare, most scores fall in the first bin, and the other bins are nearly empty. Write a
# reliability table that sorts the cases from the lowest score up, and splits them into `bins` groups of
# equal size. Return the groups' mean scores, and their shares of fraud. The arrays divide evenly, and
# have no tied scores.


# %%
def equal_count_table(y, scores, bins):
    return ..., ...


check("8.3", equal_count_table)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `np.argsort(scores).reshape(bins, -1)` has a row for each group, which lists its cases.
#
# </details>
# <details><summary>Solution</summary>
#
# In the library this is `calibration.reliability(y, scores, bins=bins, strategy="quantile")`.
#
# ```python
# def equal_count_table(y, scores, bins):
#     groups = np.argsort(scores).reshape(bins, -1)
#     return scores[groups].mean(axis=1), y[groups].mean(axis=1)
# ```
#
# </details>
#
# ### Exercise 8.4 · Right on average, wrong every day
#
# *About ten minutes.* Make up four lists: a model's scores and the 0/1 labels, for Monday and for Tuesday. Over both days together the model
# must be perfectly calibrated, and give at least two different scores. On each day alone, its ECE must be 0.2 or more.

# %%
monday_scores, monday_labels = ..., ...
tuesday_scores, tuesday_labels = ..., ...
check("8.4", [monday_scores, monday_labels, tuesday_scores, tuesday_labels])

# %% [markdown]
# <details><summary>Hint</summary>
#
# Start from a calibrated list, such as four cases at 0.25 and four at 0.75. Then deal the frauds unfairly between the days.
#
# </details>
# <details><summary>Solution</summary>
#
# Monday has more fraud than the scores say, at every score, and Tuesday less. A graph of both days hides it. ETU decides one day
# at a time, so it needs calibration *within* each day. [Lesson 12](12_days_that_differ.ipynb) shows real days on which that fails.
#
# ```python
# monday_scores, monday_labels = [0.25, 0.25, 0.75, 0.75], [1, 0, 1, 1]
# tuesday_scores, tuesday_labels = [0.25, 0.25, 0.75, 0.75], [0, 0, 1, 0]
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. A high AUC does not mean good probabilities.", "2. A reliability graph needs its intervals.", "3. Calibrate on held-out cases: Platt with few labels, isotonic with many."]
# ## Remember
#
# 1. Ranking and calibration are separate virtues. AUC measures only the ranking, and log loss measures both.
# 2. A reliability graph needs its intervals. On 100 cases even a perfect model shows an ECE near 0.1.
# 3. Calibrate on held-out cases. With few labels, use Platt scaling, on logits or margins. With many, use isotonic regression.

# %% [markdown]
# *In the paper:* the end of Section 4.2 recalibrates by pooling adjacent violators. The next lesson
# shows why ETU needs calibration.

# %% [markdown] tags=["not-in-deck"]
# ← [7 · Approximations](07_approximations.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [9 · Misspecification](09_misspecification.ipynb) →
