# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 4 · Expected Test Utility
#
# ### Can one case, with one probability, get two different decisions?
#
# In lesson 3 the review team was judged once, on a whole year of cases, and one threshold was the
# best it could do. Now the manager changes the rules: **each day's batch gets its own F1**, and the
# daily values are averaged. The model is the same. The best decisions are not.
#
# *About 30 minutes.* Afterwards you can
#
# - compute the expected F1 of a decision about a batch, by hand and in code;
# - find the best decision among $2^n$ by looking at only $n + 1$;
# - say what that gains over a threshold, and when it is not worth the trouble.
#
# Choose **Run ▸ Run All Cells** to wake the sliders.

# %% tags=["talk"]
from functools import cache
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from etu_lab import datasets, etu, metrics, populations, pu
from etu_lab.teaching import (
    Choice,
    Handle,
    Predict,
    Slider,
    check,
    colors,
    explore,
    log_steps,
    marks,
    panels,
    steps,
)

# %% [markdown] notes="Let the room fill in one column before you read out the last row." tags=["slide"]
# ## A batch of two, by hand
#
# Today two cases arrive. Case A is fraud with probability $\eta_A = 0.8$ and case B with
# probability $\eta_B = 0.3$, independently. You must decide now. For each way that the day can turn out,
# work out $F_1 = 2\,\mathrm{TP} / (\text{flagged} + \text{frauds})$, where TP counts the frauds that you
# flagged. Then weigh the four values by their chances.
#
# | the frauds are | chance | flag nothing | flag A | flag B | flag both |
# |:--|:--|:-:|:-:|:-:|:-:|
# | A and B | 0.8 × 0.3 = 0.24 | 0 | 2/3 | 2/3 | 1 |
# | A alone | 0.8 × 0.7 = 0.56 | 0 | 1 | 0 | 2/3 |
# | B alone | 0.2 × 0.3 = 0.06 | 0 | 0 | 1 | 2/3 |
# | neither | 0.2 × 0.7 = 0.14 | 1 | 0 | 0 | 0 |
# | **expected F1** | | 0.14 | **0.72** | 0.22 | 0.65 |

# %% [markdown]
# Flagging A alone wins. The 1 in the row "neither" is the 0/0 of lesson 2: nothing to find and
# nothing flagged, an *empty day*, counts as perfect. Keep an eye on it, because in small batches it matters.

# %% [markdown] tags=["slide"]
# ### The definition
#
# Take $n$ independent cases with probabilities $\eta_1, \dots, \eta_n$, and a
# decision $h$, which is now just a list of $n$ flags. Its **Expected Test Utility** (ETU) is the
# metric $\Phi$, averaged over every list of true labels $y$:
#
# $$\mathrm{ETU}(h) = \sum_{y} P(y) \, \Phi(\hat u, \hat v, \hat p), \qquad P(y) = \prod_{i=1}^{n} \eta_i^{y_i} (1 - \eta_i)^{1 - y_i}.$$
#
# The hats mark shares of *this batch*: $\hat u$ of it is true positives, $\hat v$ is flagged and
# $\hat p$ is fraud.

# %% [markdown]
# That is the bottom row of the table. Population Utility (PU) averages the counts and then scores them. ETU scores
# first and averages afterwards. From here on, each name also stands for the rule that maximises it:
# "PU" is lesson 3's threshold, and "ETU" takes the best decision for each batch. (Older papers
# call them EUM and DTA, for *empirical utility maximisation* and the *decision-theoretic approach*:
# [Ye and others, 2012](reading.ipynb).)
#
# In code, the sum is the table, row by row:

# %%
f1 = metrics.get("f1")


def expected_f1(eta, flags):
    outcomes = np.array(list(product([0, 1], repeat=len(eta))))
    chances = np.where(outcomes, eta, 1 - np.array(eta)).prod(axis=1)
    return sum(chance * f1.score(y, flags) for y, chance in zip(outcomes, chances, strict=True))


# %% [markdown]
# The library agrees, and it does not need the list of outcomes, so it also copes with large batches.

# %%
for flags in [0, 0], [1, 0], [0, 1], [1, 1]:
    ours, library = expected_f1([0.8, 0.3], flags), etu.utility([0.8, 0.3], flags)
    print(f"flags {flags}:  ours {ours:.4f}  library {library:.4f}")

# %% [markdown]
# ## One case, four neighbours
#
# Case A has a 35% chance of being fraud. Do you flag it? Here it arrives with four other cases, and `etu.optimum` picks the decision with the highest
# expected F1. To map what happens, we try every pair of probabilities, one for A and one for the other four.

# %% tags=["talk"]
grid = np.linspace(0.001, 0.999, 200)


def lowest_flagged(metric):
    """For each probability of the neighbours, the lowest probability at which A is flagged."""
    a, others = np.meshgrid(grid, grid)
    batches = np.stack([a, *[others] * 4], axis=-1)
    flagged = etu.decide(batches, metric, axis=-1).labels[..., 0]
    return grid[flagged.argmax(axis=1)]


hurdle = {z: lowest_flagged(metrics.get("f1", zero_division=z)) for z in (0, 1)}

# %% jupyter={"source_hidden": true} tags=["talk"]
# Figure: case A and its four neighbours
conventions = Choice("An empty day (0/0)", {"scores 1": 1, "scores 0": 0})

figure, (left, right) = panels(2)
left.set(title="Today's batch", ylabel="Chance of fraud, η", xlim=(-0.6, 4.6), ylim=(0, 1.12))
left.set(xlabel="Case", xticks=range(5), xticklabels=list("ABCDE"))
right.set(title="What happens to case A", xlim=(0, 1), ylim=(0, 1.12))
right.set(xlabel="Chance of fraud of the other four", ylabel="Chance of fraud of A")
for place, mood in (0.1, "quiet"), (0.35, "murky"), (0.8, "busy"):
    right.text(place, 1.04, mood, ha="center", color=colors.GREY)


def draw_neighbours(left, right, a, others, z):
    eta = np.array([a, *[others] * 4])
    best = etu.optimum(eta, metrics.get("f1", zero_division=z))
    left.bar(range(5), eta, color=np.where(best.labels, colors.ETU, colors.FAINT))
    for case in np.flatnonzero(best.labels):
        marks.label(left, case, 0.02, "flag", "white", ha="center")
    right.fill_between(grid, hurdle[z], 1, color=colors.ETU, alpha=0.15, lw=0)
    marks.line(right, grid, hurdle[z], marks.ETU)
    high, low = 0.82 if a < 0.75 else 0.6, 0.08 if a > 0.2 else 0.27  # clear of the dotted line
    marks.label(right, 0.5, high, "A is flagged", marks.ETU, ha="center")
    marks.label(right, 0.98, low, "A is passed", colors.GREY, ha="right")
    right.axhline(a, color=colors.GREY, lw=1, ls=":")
    fill = colors.ETU if best.labels[0] else "white"
    right.plot(others, a, "o", ms=12, mfc=fill, mec=colors.INK, mew=2, clip_on=False)
    return (
        f"Beside four cases at {others:.2f}, **case A at {a:.2f} is "
        f"{'flagged' if best.labels[0] else 'passed'}**. "
        f"The best decision flags {best.k} of the 5, for an expected F1 of {best.utility:.3f}."
    )


neighbours = explore(
    figure,
    draw_neighbours,
    others=Slider(
        "The other four cases",
        steps(0.01, 0.99, 0.01),
        0.25,
        drag=[Handle(left, "y", at=(0.6, 4.4)), Handle(right, "x")],
    ),
    a=Slider(
        "Case A", steps(0.05, 0.95, 0.05), 0.35, drag=[Handle(left, "y", at=0), Handle(right, "y")]
    ),
    z=conventions,
    predict=Predict(
        "Case A, at 35%, is flagged when the other four are at 25%. Now they rise to 80%. What is best for A?",
        {
            "Flag it: its own chance has not moved": "That would hold for accuracy. In F1, every case has a share in the denominator.",
            "Flag it: more fraud is about": "The cases are independent, so the others say nothing about A. They change what A is worth.",
            "Pass it: the others set a high bar": "Four likely cases already earn a high F1, and a long shot would dilute it.",
        },
        answer="Pass it: the others set a high bar",
        at={"others": 0.8},
    ),
    presets={
        "A quiet day": {"others": 0.1},
        "A murky day": {"others": 0.3},
        "A busy day": {"others": 0.8},
    },
    alt="Five cases as bars, and a map of when case A is flagged. The probability that A needs "
    "first falls and then rises as the other four grow more suspicious.",
)
neighbours

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag the four bars up and down, or the dot along its line. A is passed while its neighbours are at 0.17 or
# below, flagged from 0.18, and passed again from 0.59. Its own probability never moved.
#
# - **On a quiet day** there may well be no fraud at all. Flagging nothing is a bet on that perfect day.
# - **On a murky day** there is probably a fraud somewhere, and missing it scores 0. So flag them all.
# - **On a busy day** the other four already earn a high F1, and a long shot would only dilute it.
#
# The curve on the right is the hurdle that A must clear. Let the empty day score 0: the bet on a quiet
# day is gone, and the hurdle's high left end goes with it. The rising part stays. It is lesson 3's rule
# applied to one day: a case must beat about half the F1 that you expect.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "with true probabilities, each case can be decided on its own."** That
# > holds for accuracy, which is a sum over cases. F1 is a ratio, and every case in the batch has a
# > share in its denominator. No fixed threshold can be best for every batch.

# %% [markdown]
# ## Thirty-two decisions
#
# A batch of $n$ cases allows $2^n$ decisions: over a billion for 30 cases. With five cases we can value all 32,
# each against all 32 outcomes. An empty day scores 1.

# %%
decisions = np.array(list(product([0, 1], repeat=5)))
counts = decisions.sum(axis=1)


def value_of_each(eta, metric):
    chances = np.where(decisions, eta, 1 - eta).prod(axis=1)
    hits = decisions @ decisions.T  # a row for each decision, a column for each outcome
    return metrics.get(metric)(hits / 5, counts[:, None] / 5, counts / 5) @ chances


# %% jupyter={"source_hidden": true}
# Figure: all 32 decisions about five cases
named = {"F1": "f1", "F2": "f2", "Jaccard": "jaccard", "accuracy": "accuracy"}

figure, (left, right) = panels(2, widths=[2, 3])
left.set(title="Today's batch", ylabel="Chance of fraud, η", xlim=(-0.6, 4.6), ylim=(0, 1.12))
left.set(xlabel="Case", xticks=range(5), xticklabels=list("ABCDE"))
right.set(title="Every possible decision", xlabel="Number of cases flagged, k")
right.set(ylabel="Expected value of the metric", xlim=(-0.5, 5.5), ylim=(-0.03, 1))


def draw_decisions(left, right, e, metric):
    eta = np.array([0.75, 0.55, 0.25, 0.1, e])
    curve, best = etu.curve(eta, metric), etu.optimum(eta, metric)
    ranking = "".join("ABCDE"[case] for case in np.argsort(-eta, kind="stable"))
    left.bar(range(5), eta, color=np.where(best.labels, colors.ETU, colors.FAINT))
    right.plot(counts, value_of_each(eta, metric), "o", color=colors.GREY, alpha=0.5, mew=0)
    right.plot(curve, "o-", color=colors.ETU)
    right.plot(best.k, best.utility, "*", color=colors.ETU, ms=20, mec="white")
    for k in range(1, 6):
        marks.label(
            right, k, curve[k] + 0.085, ranking[:k], marks.ETU, ha="center", weight="normal"
        )
    return (
        f"The best of the 32 decisions is to **flag {', '.join(ranking[: best.k])}**, the "
        f"{best.k} likeliest. It expects {best.utility:.3f}."
    )


top_k = explore(
    figure,
    draw_decisions,
    e=Slider("Case E", steps(0.02, 0.98, 0.02), 0.4, drag=Handle(left, "y", at=4)),
    metric=Choice("Metric", named),
    predict=Predict(
        "Each dot is a decision, and the letters name the best in each column. Switch from F1 to **F2**, which favours recall. What changes?",
        {
            "The star moves right": "F2 pays more for a catch, so it flags one more case. The letters stay.",
            "The star moves left": "Flagging fewer helps precision. Favouring recall means fearing a miss more than a false alarm.",
            "Other cases lead the columns": "A metric says how many to flag, not which. For each k, the likeliest cases still lead.",
        },
        answer="The star moves right",
        at={"metric": "f2"},
        show=True,
    ),
    presets={"E is a long shot": {"e": 0.04}, "E is near certain": {"e": 0.96}},
    alt="The expected value of all 32 decisions about five cases, against the number flagged. "
    "For each number, the best decision flags the likeliest cases.",
)
top_k

# %% [markdown]
# <details><summary>What to notice</summary>
#
# F1 flags three cases. Accuracy stops at two cases and F2 goes on to four. Now drag case E up through the others.
# The metric changes which column wins, and never who leads it: that is always the $k$ likeliest cases.
#
# </details>
#
# Why are the likeliest cases the ones to flag? Suppose that you flag case $i$ and pass a likelier case $j$, and consider swapping
# them. If both are fraud, or neither is, nothing changes. If only $j$ is, you gain a true positive,
# and if only $i$ is, you lose one. The number flagged and the number of frauds stay as they were, so
# the gain and the loss are the same size. And as the cases are independent, the gain is the likelier.
# The swap therefore helps any metric that rises with true positives: the *TP monotonicity* of lesson 2
# ([Lewis, 1995; Natarajan and others, 2016](reading.ipynb)). Without independence the argument fails, as
# [lesson 14](14_masks.ipynb) shows.

# %% [markdown] tags=["slide"]
# For independent cases, the recipe is to **sort, compute the ETU of the top $k$ for $k = 0, \dots, n$, and take
# the best.** `etu.curve` is the middle step, and `etu.optimum` is all three.

# %% tags=["slide-more"]
batch = [0.25, 0.75, 0.1, 0.55, 0.4]
print(etu.curve(batch).round(3))
print(etu.optimum(batch).labels)

# %% [markdown]
# ## What the year's threshold leaves behind
#
# Go back to the binormal population of lesson 3, now with 10% fraud. Its best threshold earns this F1
# on a whole year's cases, pooled:

# %%
population = populations.Binormal(prevalence=0.1)
rule = pu.optimum(population)
print(f"threshold {rule.threshold:.3f}, pooled F1 {rule.utility:.3f}")


# %% [markdown] tags=["slide"]
# Now deal the year at random into days of $n$ cases. The best possible mean daily F1, minus what a rule earns, is
# that rule's **regret**.
#
# PU's threshold was chosen for the pooled F1. To be fair to thresholds, we also try a **daily cut**: the
# fixed threshold with the best mean daily F1 at this batch size.

# %% [markdown]
# A threshold also flags the top $k$ of each day, for some $k$, so every rule can be read off the same curves. ETU
# takes the peak of each. That makes it the best over all days as well, since no day's decision limits another's
# (the paper's Remark 1).


# %%
def mean_daily_f1(n, metric):
    """What PU's threshold, the daily cut and ETU each earn on days of n cases."""
    days = population.sample((max(40_000 // n, 200), n), rng=0)
    curves = etu.curves(days, metric)

    def earned(threshold):
        return curves[np.arange(len(days)), (days >= threshold).sum(axis=1)].mean()

    by_cut = max(map(earned, [rule.threshold, *steps(0, 0.5, 0.01)]))
    return earned(rule.threshold), by_cut, curves.max(axis=1).mean()


day_sizes = log_steps(1, 500)


@cache  # worked out when the figure first needs it, and then kept
def daily(z):
    return np.array([mean_daily_f1(n, metrics.get("f1", zero_division=z)) for n in day_sizes])


# %% jupyter={"source_hidden": true}
# Figure: mean daily F1 against the size of the batch
figure, (left, right) = panels(2)
for ax in left, right:
    marks.log_axis(ax, "Cases in a batch, n", [1, 5, 20, 100, 500])
left.set(title="The same cases, scored day by day", ylabel="Mean daily F1", ylim=(0, 1))
right.set(title="How far behind ETU", ylabel="Regret", ylim=(0, 0.09))
left.axhline(rule.utility, color=colors.GREY, lw=1.2, ls=":")
left.text(550, rule.utility + 0.06, f"pooled F1, {rule.utility:.3f}", ha="right", c=colors.GREY)
marks.label(right, 550, 0.078, "■ PU's threshold", marks.PU, ha="right")
marks.label(right, 550, 0.068, "◆ the daily cut", marks.CUT, ha="right")


def draw_daily(left, right, n, z):
    by_pu, by_cut, by_etu = daily(z).T
    marks.line(left, day_sizes, by_pu, marks.PU, now=n, name="PU", at=20 if z else 10, side="below")
    marks.line(
        left,
        day_sizes,
        by_etu,
        marks.ETU,
        now=n,
        name="ETU",
        at=2 if z else 3,
        side="right" if z else "above",
    )
    for earned, style in (by_pu, marks.PU), (by_cut, marks.CUT):
        right.fill_between(day_sizes, by_etu - earned, color=style["color"], alpha=0.12, lw=0)
        marks.line(right, day_sizes, by_etu - earned, style, now=n, clip_on=False)
    by_pu, by_cut, by_etu = daily(z)[day_sizes.index(n)].round(3)  # so that they add up as shown
    return (
        f"In batches of {n}, ETU averages {by_etu:.3f} a day and PU {by_pu:.3f}, "
        f"**a regret of {by_etu - by_pu:.3f}**. The daily cut's is {by_etu - by_cut:.3f}."
    )


batch_size = explore(
    figure,
    draw_daily,
    n=Slider("Cases in a batch, n", day_sizes, 5, drag=[Handle(left), Handle(right)], play=True),
    z=conventions,
    predict=Predict(
        "On a quiet day, ETU can bet on an empty one. Let the empty day score 0, so that the bet never pays. What happens to PU's regret at five cases a day?",
        {
            "It grows": "Only days with a fraud can score now, so it pays to flag far more boldly than PU does.",
            "It shrinks": "ETU loses one trick and gains a better one: on a day with no fraud, a false alarm now costs nothing.",
            "It vanishes": "Betting on an empty day is not ETU's only trick. It also knows when flagging is free.",
        },
        answer="It grows",
        at={"z": 0},
        show=True,
    ),
    presets={"The dip": {"n": 20}, "Large batches": {"n": 500}, "Empty days score 0": {"z": 0}},
    alt="Mean daily F1 against batch size, for the PU threshold and for ETU. ETU is higher in "
    "small batches, and both approach the pooled F1 as batches grow. Beside it, the regret of PU, "
    "and the smaller regret of a threshold tuned for the daily F1.",
)
batch_size

# %% [markdown]
# <details><summary>What to notice</summary>
#
# At $n = 5$, 59% of days have no fraud. If those can never score, only the days
# with a fraud count, and it pays to flag far more boldly than PU does. The level changes too: PU averages
# about 0.6 under one convention and 0.2 under the other, against its pooled 0.477. By $n = 20$ the free
# points have mostly run out, and the 0.6 has dipped to 0.42. A daily F1 means little until you know
# the batch size and the convention.
#
# </details>
#
# Now look at the purple curve. **In the very smallest batches, most of ETU's gain comes from aiming at the right
# target**, and a threshold can do that too. With an empty day at 0, the daily cut collects 78% of the gain at two cases a
# day, but only 28% at 20. The rest needs a look at the neighbours. And the cut must be tuned afresh for each
# batch size and convention, while ETU needs only the probabilities.

# %% [markdown] tags=["slide"]
# Both regrets fade as $n$ grows, because these batches come to look like the population. That takes two things:
#
# - **Every batch comes from one population.** Where days differ, ETU can keep its lead at any size: [lesson 12](12_days_that_differ.ipynb).
# - **A batch holds many frauds**, not just many cases. With one fraud in 1,000, days of 1,000 cases are still small:
#   ETU earns 0.37 and PU 0.12, if an empty day scores 1.

# %% [markdown]
# The fading is the paper's main theorem, and the subject of lesson 6.
#
# ## PU against ETU on a real model
#
# So far the probabilities were true. Real ones are estimates, so let us try some. Handwritten digits
# stand in for the cases, and an 8 is a fraud. One logistic model sees the whole 8 × 8 image, and a
# weak one sees only the top three rows. Each image is scored by a fit that never saw it.

# %%
digits = datasets.load("digits")
logistic = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
folds = KFold(shuffle=True, random_state=0)
scores = {
    model: cross_val_predict(logistic, pixels, digits.y, cv=folds, method="predict_proba")[:, 1]
    for model, pixels in {"weak": digits.X[:, :24], "strong": digits.X}.items()
}

# %% [markdown]
# PU tunes its threshold on half of the images, and we deal 20 days from the other half. One such split can
# be lucky, so we make 100. Every rule is judged against the **true labels**. ETU has no guarantee here: it
# knows only what the model believes.

# %%
rng = np.random.default_rng(0)
splits = [np.array_split(rng.permutation(len(digits.y)), 2) for _ in range(100)]
dealt = np.vstack([rng.choice(held_out, size=(20, 100)) for _, held_out in splits])
tuned = {
    model: np.repeat([pu.tune(digits.y[half], eta[half]).threshold for half, _ in splits], 20)
    for model, eta in scores.items()
}


def real_daily_f1(model, n, metric):
    """Each day's F1 under the PU threshold, under ETU, and under a plain cut at 0.5."""
    eta, y = scores[model][dealt[:, :n]], digits.y[dealt[:, :n]]
    rules = eta >= tuned[model][:, None], etu.decide(eta, metric, axis=1).labels, eta >= 0.5
    return [metric((h * y).mean(axis=1), h.mean(axis=1), y.mean(axis=1)) for h in rules]


real_sizes = [2, 3, 5, 7, 10, 20, 50, 100]


@cache
def real(model, z):
    metric = metrics.get("f1", zero_division=z)
    return np.array([real_daily_f1(model, n, metric) for n in real_sizes])


# %% jupyter={"source_hidden": true}
# Figure: one day of digits, and the mean of 2,000 days
figure, (left, right) = panels(2, widths=[4, 3], height=3.3)
left.set(title="One day, likeliest first", xticks=[])
left.set(xlim=(0, 1), ylim=(-0.38, 1.2), yticks=[0, 0.5, 1])
left.set_ylabel("Chance of an 8", y=0.56)
marks.label(left, 1, 1.06, "▲ a true 8", colors.POSITIVE, ha="right")
left.spines["bottom"].set_visible(False)
left.spines["left"].set_bounds(0, 1)
right.set(title="Mean of 2,000 days", ylabel="Lead over PU, in F1", ylim=(-0.22, 0.14))
right.axhline(0, color=colors.PU, ls="--", lw=2)
marks.label(right, 100, 0.125, "● ETU", marks.ETU, ha="right")
marks.label(right, 100, 0.085, "▲ cut at 0.5", marks.HALF, ha="right")
marks.log_axis(right, "Cases in a batch, n", [2, 5, 10, 20, 50, 100])


def draw_real(left, right, n, day, model, z):
    cases = sorted(dealt[day - 1, :n], key=lambda case: -scores[model][case])
    eta, cut, width = scores[model][cases], tuned[model][day - 1], 1 / max(n, 7)
    k_pu, k_etu = (eta >= cut).sum(), etu.optimum(eta, metrics.get("f1", zero_division=z)).k
    x = (np.arange(n) + 0.5) * width
    shades = np.where(np.arange(n) < k_etu, colors.ETU, "#b8bfc7")
    left.vlines(x, 0, eta, colors=shades, lw=250 * width)
    eights = x[digits.y[cases] == 1]
    left.plot(eights, np.full(len(eights), -0.06), "^", c=colors.POSITIVE, clip_on=False)
    if n <= 20:
        strip = np.hstack(digits.X[cases].reshape(n, 8, 8))
        seen = np.where((np.arange(8) < 3) | (model == "strong"), 1, 0.25)[:, None]
        box = 0, n * width, -0.12 - 1.8 * width, -0.12
        left.imshow(strip * seen, cmap="gray_r", extent=box, aspect="auto", interpolation="nearest")
    left.axhline(cut, color=colors.PU, ls="--", lw=2)
    marks.label(left, 1, cut + 0.06, f"PU flags {k_pu}", marks.PU, ha="right")
    marks.label(left, 0.02, 1.06, f"ETU flags {k_etu}", marks.ETU)
    now, (by_pu, by_etu, by_half) = real_sizes.index(n), real(model, z).mean(axis=2).T.round(3)
    right.fill_between(real_sizes, by_etu - by_pu, color=colors.ETU, alpha=0.12, lw=0)
    marks.line(right, real_sizes, by_half - by_pu, marks.HALF, now=n)
    marks.line(right, real_sizes, by_etu - by_pu, marks.ETU, now=n)
    today_pu, today_etu = real(model, z)[now, :2, day - 1]
    return (
        f"ETU averages {by_etu[now]:.3f} and PU {by_pu[now]:.3f}, "
        f"**a difference of {by_etu[now] - by_pu[now]:+.3f}**. ".replace("-", "−")
        + f"On day {day}, ETU scores {today_etu:.2f} and PU {today_pu:.2f}."
    )


real_batches = explore(
    figure,
    draw_real,
    n=Slider("Cases in a batch, n", real_sizes, 5, drag=Handle(right)),
    day=Slider("Day", steps(1, 10), 1),
    model=Choice("Model", {"weak: top three rows": "weak", "strong: whole image": "strong"}),
    z=conventions,
    predict=Predict(
        "This is the weak model, at five cases a day, and an empty day scores 1. Will the **strong** model gain more from ETU, or less?",
        {
            "Less: it has little to be unsure of": "It is sure of most cases, so PU too leaves the empty days alone.",
            "About the same: the batch is as small": "Size is only half of it. The weak model's gain came from days on which PU raised a false alarm.",
            "More: its probabilities are better": "Better probabilities lift both rules, and leave PU with fewer mistakes for ETU to avoid.",
        },
        answer="Less: it has little to be unsure of",
        at={"model": "strong"},
        show=True,
    ),
    presets={
        "Fifty a day": {"n": 50},
        "The strong model": {"model": "strong"},
        "Strong, and empty days score 0": {"model": "strong", "z": 0},
    },
    alt="One day's handwritten digits with the model's probabilities and the two decisions, beside "
    "the lead of ETU and of the cut at 0.5 over PU, against batch size. ETU leads only in small batches.",
)
real_batches

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The weak model gains about 0.1 at five cases a day. That gain comes from days with no 8, and a
# plain cut at 0.5 collects it too. Press **Reset**, and step through the days. PU's threshold is low, so it flags a doubtful digit
# even on a quiet day. ETU passes, and is usually right. On day 8 it is wrong: the best bet can lose. The strong
# model is sure of most cases. It gains next to nothing, and does at least as well with the cut at 0.5.
#
# If an empty day scores 0, ETU always flags its best guess, and both models gain: about 0.05 and 0.08, the strong one more. In
# batches this small, a daily cut would collect over half of that. What ETU offers is to adapt to the batch size by itself. At 100 a
# day, the weak model's cut at 0.5 earns only half as much.
#
# </details>
#
# These days, too, were dealt from one pool. By 50 cases a day, ETU and PU are within 0.02 of each other in every setting. Lesson 11 puts intervals on such
# a comparison, and lesson 9 shows how wrong probabilities can reverse it.
#
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 4.1 · Two coin flips
#
# Two cases are each fraud with probability ½, and you flag both. What is your expected F1?

# %%
answer = ...
check("4.1", answer)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Copy the table at the top of the lesson. There are four outcomes, equally likely.
#
# </details>
# <details><summary>Solution</summary>
#
# Two frauds score 1, one fraud scores 2/3 (in two ways), and no fraud scores 0. Putting the expected
# counts into the formula gives 2/3 instead, because a mean of ratios is not the ratio of the means.
#
# ```python
# answer = (1 + 2 / 3 + 2 / 3 + 0) / 4  # 7/12
# ```
#
# </details>
#
# ### Exercise 4.2 · The price of an empty day
#
# Two cases have probabilities 0.4 and 0.1. How many should you flag if a day with nothing to find and
# nothing flagged scores 1? How many if it scores 0?

# %%
k_if_1, k_if_0 = ..., ...
check("4.2", [k_if_1, k_if_0])


# %% [markdown]
# <details><summary>Hint</summary>
#
# Flagging nothing scores only when neither case is fraud. How likely is that? You can check your
# table with `etu.curve(eta, metrics.get("f1", zero_division=0))`.
#
# </details>
# <details><summary>Solution</summary>
#
# Flagging the first case expects 0.387, and flagging both 0.320. Flagging nothing expects
# 0.6 × 0.9 = 0.54 under the first convention, and 0 under the second. So ask how the empty day is
# scored before you decide anything.
#
# ```python
# k_if_1, k_if_0 = 0, 1
# ```
#
# </details>
#
# ### Exercise 4.3 · Short of staff
#
# Today the team can review at most `cap` cases. Using `etu.curve`, write a function that returns the
# best decision under F1: a 0 or a 1 for each case, in the order in which the cases came.


# %%
def decide(eta, cap):
    return ...


check("4.3", decide)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `etu.curve(eta)[k]` is the value of flagging the top `k`, starting from `k = 0`, and
# `np.argsort(-eta)` lists the cases from the likeliest down. You need not use the whole cap.
#
# </details>
# <details><summary>Solution</summary>
#
# Take the peak of the part of the curve that you can afford. The curve can dip, so that is not always
# the $k$ nearest to its overall peak. The library's name for this is
# `etu.optimum(eta, max_positives=cap)`.
#
# ```python
# def decide(eta, cap):
#     k = etu.curve(eta)[: cap + 1].argmax()
#     flags = np.zeros(len(eta), dtype=int)
#     flags[np.argsort(-eta)[:k]] = 1
#     return flags
# ```
#
# </details>
#
# ### Exercise 4.4 · Defeat every threshold
#
# *About ten minutes.* Let an empty day score 0, so that no bet on it is involved. Make up two batches. In the first,
# ETU must **flag** a case at 0.05 or below that is not its batch's likeliest. In the second, it must **pass** a case at
# 0.45 or above. Think before you try: what must each batch expect to earn?

# %%
first, second = ..., ...
check("4.4", [first, second])

# %% [markdown]
# <details><summary>Hint</summary>
#
# A case must beat about half the F1 that its batch expects. So one batch must be nearly hopeless, and the other nearly
# perfect. Try yours with `etu.optimum(first, metrics.get("f1", zero_division=0))`.
#
# </details>
# <details><summary>Solution</summary>
#
# Among long shots only, the expected F1 is tiny, and every one of them clears the hurdle. Beside ten sure cases it is
# nearly 1, and the hurdle nearly 0.5. So one rule flags 0.05 today and passes 0.45 tomorrow, which no threshold can do.
#
# ```python
# first, second = [0.06, 0.05, 0.05, 0.05], [1] * 10 + [0.45]
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. PU scores the average counts. ETU averages over the outcomes of one batch, so its decision about a case
#    depends on the other cases.
# 2. If the cases are independent and the metric rises with true positives, the best decision flags the $k$
#    likeliest. Only $k$ has to be found.
# 3. With true probabilities, ETU can gain much where a batch holds few frauds. A threshold catches up when batches hold
#    many, provided that they all come from one population.

# %% [markdown]
# *In the paper:* Definition 2 and Remark 1 in Section 2.1, and the top-$k$ rule in Section 4.1. On the practice path, go on to [lesson 8](08_calibration.ipynb).
#
# ← [3 · Population Utility](03_population_utility.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [5 · The precision counterexample](05_precision_counterexample.ipynb) →
