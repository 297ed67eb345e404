# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 2 · Metrics
#
# ### Why is my daily F1 not my yearly F1?
#
# The review team gets a batch of cases each day, and its dashboard shows the mean of the daily F1
# values. The annual report puts all the cases together and computes F1 once. The two numbers are far
# apart, and nobody can find the bug. There is none.
#
# *About 30 minutes.* Afterwards you can
#
# - say why the two differ, and for which metrics they cannot;
# - write any metric as a function $\Phi(u, v, p)$ of three shares, and read its map;
# - decide what 0/0 is worth, and define a metric of your own.
#
# Choose **Run ▸ Run All Cells** to wake the sliders.

# %%
import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, LinearSegmentedColormap

from etu_lab import metrics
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

# %% [markdown] notes="Ask which of the two numbers they would put in the report." tags=["slide"]
# ## Two days, by hand
#
# Ten cases arrive each day. On Monday there is one fraud, and the team flags just that one. On Tuesday it
# catches one fraud (TP), raises three false alarms (FP) and misses three frauds (FN). From lesson 1,
# F1 = 2 TP / (flagged + frauds).
#
# | | TP | FP | FN | TN | F1 | accuracy |
# |:--|:-:|:-:|:-:|:-:|:-:|:-:|
# | Monday | 1 | 0 | 0 | 9 | 2/2 | 10/10 |
# | Tuesday | 1 | 3 | 3 | 3 | 2/8 | 4/10 |
# | **mean** of the two days | | | | | **5/8** | 7/10 |
# | **pooled**: add the counts, then score | 2 | 3 | 3 | 12 | **2/5** | 7/10 |

# %% [markdown]
# The same twenty decisions earn an F1 of 0.625 or of 0.4, depending on whether you score first or add
# first. Accuracy does not care.

# %%
labels = np.array([[1, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 1, 1, 1, 0, 0, 0]])
flags = np.array([[1, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]])

for metric in metrics.get("f1"), metrics.get("accuracy"):
    mean = np.mean([metric.score(*day) for day in zip(labels, flags, strict=True)])
    pooled = metric.score(labels.ravel(), flags.ravel())
    print(f"{metric.name:>8}:  mean {mean:.3f}  pooled {pooled:.3f}")

# %% [markdown]
# Now let Monday have more frauds, all of them caught. We will also want each day's *denominator*: for F1, flagged + frauds.

# %%
# What TP, FP, FN and TN each add to a metric's denominator.
denominators = {"f1": [2, 1, 1, 0], "jaccard": [1, 1, 1, 0], "accuracy": [1, 1, 1, 1]}


def score_two_days(caught, metric):
    """Each day's counts, its score and its denominator, and the pooled score."""
    counts = np.array([[caught, 0, 0, 10 - caught], [1, 3, 3, 3]])
    tp, fp, fn, _ = np.vstack([counts, counts.mean(axis=0)]).T / 10
    *daily, pooled = metrics.get(metric)(tp, tp + fp, tp + fn)
    return counts, daily, counts @ denominators[metric], pooled


# %% jupyter={"source_hidden": true}
# Figure: two days on a balance
kinds = {
    "caught": {"marker": "o", "color": colors.POSITIVE, "ms": 15, "mew": 0},
    "false alarm": {"marker": "x", "color": colors.INK, "ms": 11, "mew": 2.5},
    "missed": {"marker": "o", "color": colors.POSITIVE, "ms": 13, "mew": 2.5, "mfc": "white"},
    "cleared": {"marker": "o", "color": colors.FAINT, "ms": 11, "mew": 0},
}

figure, (left, right) = panels(2, widths=[2, 3], height=3.3)
left.set(title="The cases", xlim=(-0.6, 9.6), ylim=(-1.5, 2.9))
left.set_axis_off()
left.text(-0.4, 2.4, "Monday")
left.text(-0.4, 1.1, "Tuesday")
for i, (kind, style) in enumerate(kinds.items()):
    x, y = 4 * (i % 2), -0.7 - 0.55 * (i // 2)
    left.plot(x, y, **style | {"ms": style["ms"] * 0.7, "mew": style["mew"] * 0.7})
    left.text(x + 0.55, y, kind, va="center", color=colors.GREY, size=11)
right.set(title="The two days, weighted by their denominators", xlabel="Metric", yticks=[])
right.set(xlim=(0, 1.12), ylim=(-6.3, 21), xticks=[0, 0.25, 0.5, 0.75, 1])
right.spines["left"].set_visible(False)
right.spines["bottom"].set_bounds(0, 1)


def draw_two_days(left, right, caught, metric):
    counts, daily, weights, pooled = score_two_days(caught, metric)
    cells = np.array([np.repeat(range(4), day) for day in counts])
    for kind, style in enumerate(kinds.values()):
        day, place = np.nonzero(cells == kind)
        left.plot(place, 1.85 - 1.3 * day, ls="", **style)
    mean = np.mean(daily)
    right.bar(daily, weights, width=0.1, color=colors.GREY, lw=0)
    right.hlines(range(1, 16), 0, 1.1, color="white", lw=1)
    right.plot([daily[1] - 0.05, 1.05], [0, 0], color=colors.INK, lw=3)
    for name, value, weight in zip(["Monday", "Tuesday"], daily, weights, strict=True):
        right.text(value, weight + 0.7, f"{name}\nweighs {weight}", ha="center")
    right.plot(pooled, -1.9, "^", color=colors.PU, ms=19, mew=0)
    marks.label(right, pooled, -5.5, "pooled", colors.PU, ha="center")
    right.plot(mean, 1.3, "o", color=colors.ETU, ms=13, mew=0)
    marks.label(right, mean, 3.1, "mean", colors.ETU, ha="center")
    apart = abs(round(mean, 3) - round(pooled, 3))
    gap = f"a gap of {apart:.3f}" if apart else "no gap"
    return (
        f"The mean of the two days is {mean:.3f} and the pooled value is {pooled:.3f}: **{gap}**."
    )


two_days = explore(
    figure,
    draw_two_days,
    caught=Slider(
        "Monday's frauds, all caught",
        steps(1, 8),
        1,
        drag=Handle(left, at=1.85, place=lambda caught: caught - 1),
    ),
    metric=Choice("Metric", {"F1": "f1", "Jaccard": "jaccard", "accuracy": "accuracy"}),
    predict=Predict(
        "Give Monday **eight** frauds, all caught. Its F1 stays at 1, so the mean cannot move. What does the pooled F1 do?",
        {
            "It stays at 0.4": "The pooled F1 is made from the counts, not from the days' scores, and the counts have changed.",
            "It rises, but stays below the mean": "Nothing holds it below the mean. It leans towards whichever day weighs more.",
            "It overtakes the mean": "Monday now outweighs Tuesday, and pulls the pooled value its way.",
        },
        answer="It overtakes the mean",
        at={"caught": 8},
        show=True,
    ),
    presets={
        "Equal weights": {"caught": 4},
        "A busy Monday": {"caught": 8},
        "Accuracy": {"metric": "accuracy"},
    },
    alt="Two days of ten cases, and their F1 values as weights on a beam. The mean lies halfway "
    "between the two. The pooled value lies where the beam balances, nearer the heavier day.",
)
two_days


# %% [markdown]
# <details><summary>What to notice</summary>
#
# The pooled F1 is where the beam balances. Either number can be the higher: with five frauds or more, Monday outweighs Tuesday.
#
# </details>

# %% [markdown] tags=["slide"]
# The pooled F1 is a mean too, but one that weighs each day by its denominator. For the first table:
#
# $$\frac{2 + 2}{2 + 8} = \frac{2}{10} \cdot \frac{2}{2} + \frac{8}{10} \cdot \frac{2}{8}.$$
#
# For F1 that weight is flagged + frauds, so busy days count for more. The dashboard gives every day one
# vote.

# %% [markdown]
# For accuracy the denominator is the number of cases, so days of equal size weigh the same, whatever
# happens on them. Accuracy is **decomposable**: it is an average of one mark per case, so over days of equal size you may
# average in any order. F1 is not, and nor is Jaccard, TP / (TP + FP + FN).

# %% [markdown] tags=["slide"]
# > **The misconception: "average enough daily F1 values and you get the overall F1."** More days make
# > each number steadier, and they settle on different values. The same goes for an F1 that is averaged over
# > mini-batches, or over the folds of a cross-validation ([Forman and Scholz, 2010](reading.ipynb)).

# %% [markdown] tags=["slide"]
# ## Three numbers are enough
#
# To compare metrics we need a common language. Divide the four counts by the number of cases, $n$. They
# then add up to 1, so three numbers fix them all. The course, like the paper, uses these:
#
# | symbol | the share of all cases that are | from the counts | on Tuesday |
# |:-:|:--|:--|:-:|
# | $u$ | flagged *and* fraud | TP / n | 0.1 |
# | $v$ | flagged | (TP + FP) / n | 0.4 |
# | $p$ | fraud (the prevalence) | (TP + FN) / n | 0.4 |

# %% [markdown]
# The world sets $p$, you choose $v$, and your skill shows in $u$. Going back, the false alarms are $v - u$,
# the misses $p - u$ and the true negatives $1 - v - p + u$. So every metric of the confusion matrix is a
# function $\Phi(u, v, p)$ ("phi"). Here are the usual ones.

# %% [markdown] tags=["slide"]
# | metric | its name in `metrics.get` | $\Phi(u, v, p)$ |
# |:--|:--|:--|
# | accuracy | `accuracy` | $1 + 2u - v - p$ |
# | precision | `precision` | $u / v$ |
# | recall, or true positive rate (TPR) | `recall` | $u / p$ |
# | true negative rate (TNR): honest cases passed | | $(1 - v - p + u) / (1 - p)$ |
# | F1 | `f1` | $2u / (p + v)$ |
# | $F_\beta$, which favours recall if $\beta > 1$ | `f2` has $\beta = 2$ | $(1 + \beta^2) u / (\beta^2 p + v)$ |
# | Jaccard | `jaccard` | $u / (p + v - u)$ |
# | AM (arithmetic mean), or balanced accuracy | `am` | $(\mathrm{TPR} + \mathrm{TNR}) / 2$ |
# | G-mean (geometric mean) | `gmean` | $\sqrt{\mathrm{TPR} \cdot \mathrm{TNR}}$ |

# %% [markdown]
# A library metric is that very function. Here is Tuesday again:


# %%
def shares(y, flags):
    return (y * flags).mean(axis=-1), flags.mean(axis=-1), y.mean(axis=-1)


u, v, p = shares(labels[1], flags[1])
print(f"u = {u}, v = {v}, p = {p}:  ours {2 * u / (p + v)}, library {metrics.get('f1')(u, v, p)}")

# %% [markdown]
# ## A metric is a map
#
# Fix $p$, and each decision is a point $(v, u)$. Not every point can happen, since none of the four cells
# can be negative. You cannot catch more than you flag, nor more than there is. The points that remain form a
# parallelogram, the **feasible region**, and a metric gives each of them a height.
#
# The two white dots are two days with the same size and the same $p$. Pooling them takes you to the blue
# square, midway between.

# %%
mapped = {name: name.lower() for name in ["F1", "F2", "Jaccard", "AM", "Precision", "Recall"]}
mapped |= {"G-mean": "gmean", "The paper's “AUC”": "auc"}
edge = (1 - np.cos(np.linspace(0.002, np.pi - 0.002, 31))) / 2  # from 0 to 1, finer at the ends


def feasible(p, tpr, fpr):
    """The point (u, v) of a rule that flags these shares of the frauds and of the honest cases."""
    return p * tpr, p * tpr + (1 - p) * fpr


def metric_map(metric, p):
    u, v = feasible(p, *np.meshgrid(edge, edge))
    return u, v, metrics.get(metric)(u, v, p)


def two_days_on(metric, p):
    """The points of one day, the pool and another day; then the metric at each."""
    u, v = feasible(p, tpr=np.linspace(0.15, 0.9, 3), fpr=np.linspace(0.08, 0.8, 3))
    return u, v, metrics.get(metric)(u, v, p)


# %% jupyter={"source_hidden": true}
# Figure: two metrics over the feasible region
title_of = {name: title for title, name in mapped.items()}
shades = LinearSegmentedColormap.from_list(
    "metric", ["#e9e6ec", "#d3a3cb", colors.OTHER, "#43153c"]
)
bands = np.linspace(0, 1, 11)

figure, (left, right) = panels(2, height=3.6)
for ax in left, right:
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.075, 0.57), xlabel="Share flagged, v")
    ax.set_yticks([0, 0.1, 0.2, 0.3, 0.4, 0.5])
left.set(title="Accuracy", ylabel="Share caught, u")
left.text(-0.01, -0.055, "flag nothing")
right.tick_params(labelleft=False)
key = ScalarMappable(BoundaryNorm(bands, 256), shades)
figure.colorbar(key, ax=right, label="Metric, Φ", ticks=[0, 0.5, 1]).outline.set_visible(False)


def draw_maps(left, right, p, metric):
    for ax, name in (left, "accuracy"), (right, metric):
        u, v, heights = metric_map(name, p)
        ax.contourf(v, u, heights.clip(1e-9, 1 - 1e-9), bands, colors=shades(np.linspace(0, 1, 10)))
        ax.plot([0, p, 1, 1 - p, 0], [0, p, p, 0, 0], "o-", color=colors.INK, lw=1, ms=5)
        trio_u, trio_v, (first, pooled, second) = two_days_on(name, p)
        mean = (first + second) / 2
        ax.plot(trio_v[::2], trio_u[::2], "o-", color=colors.INK, lw=1, ms=8, mfc="white")
        ax.plot(trio_v[1], trio_u[1], "s", color=colors.PU, ms=10, mec="white", mew=1.5)
        marks.label(ax, 0, 0.53, f"mean {mean:.2f}", colors.ETU, size=11)
        marks.label(ax, 0, 0.475, f"pooled {pooled:.2f}", colors.PU, size=11)
    marks.label(right, 0, 1.043, title_of[metric], transform=right.transAxes, size=12.5)
    right.annotate(
        "",
        (0.6, 0.55 * p),
        (0.6, 0.2 * p),
        arrowprops={"arrowstyle": "-|>", "color": colors.INK, "lw": 2},
    )
    left.text(p, p + 0.022, "perfect", ha="center")
    left.text(1.02, p + 0.022, "flag all", ha="right")
    left.text(1 - p, -0.055, "all wrong", ha="center")
    right.text(0.62, 0.2 * p, "more caught", size=10, bbox={"fc": "w", "ec": "none", "pad": 1.5})
    apart = abs(round(mean, 2) - round(pooled, 2))
    gap = f"a gap of {apart:.2f}" if apart else "a gap under 0.01"
    gap = "no gap" if np.isclose(mean, pooled) else gap
    return f"On the right, the two days (○) score {first:.2f} and {second:.2f}. Mean and pooled have **{gap}**."


metric_maps = explore(
    figure,
    draw_maps,
    p=Slider("Prevalence, p", steps(0.2, 0.5, 0.05), 0.45, drag=Handle(left, "y", at=0.75)),
    metric=Choice("Metric on the right", mapped),
    predict=Predict(
        "For these two days, mean and pooled agree under accuracy and differ under F1. Which of **precision** and **recall** will show a gap?",
        {
            "Both: each is a ratio": "A ratio is harmless if its denominator is the same on both days, and these have the same number of frauds.",
            "Precision alone": "The days flag different numbers of cases, so precision weighs them differently. Recall weighs them alike.",
            "Recall alone": "Recall divides by the frauds, which are the same on both days. It is the flags that differ.",
        },
        answer="Precision alone",
        at={"metric": "precision"},
        show=True,
    ),
    presets={
        "Less fraud": {"p": 0.2},
        "Precision": {"metric": "precision"},
        "The odd one out": {"metric": "auc"},
    },
    alt="The feasible region, a parallelogram, shaded by accuracy and by F1. Accuracy's bands are "
    "parallel and F1's fan out. Both darken upwards, towards the perfect decision. The point "
    "midway between two days has their mean accuracy, but not their mean F1.",
)
metric_maps

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Accuracy's bands are parallel and evenly spaced: its map is a flat ramp,
# and on a ramp the midpoint has the mean height. (The days must be of equal size. Otherwise pooling does not land on the midpoint, and even accuracy has a gap.) The bands of F1 and precision fan out, so their maps are
# warped. Recall and AM are ramps too, but their slopes change with $p$. They have a gap only between days
# of different prevalence, such as Monday and Tuesday.
#
# </details>
#
# Now follow the arrow. On the map of every usual metric, **straight up is better**. With $v$ and $p$ fixed, a
# larger $u$ means that you traded a false alarm for a catch. The property is called **TP monotonicity**, and it
# is why the best decisions, in lessons 3 and 4, flag the likeliest cases first.
#
# Last, two corners. Flagging all takes no skill, yet it earns an F1 of $2p / (1 + p)$, which passes ½ once a third
# of the cases are fraud. And at "flag nothing" precision's bands all meet, so a tiny step changes it from 0 to 1.
# Lessons 5 and 6 are about the trouble that this causes.
#
# <details><summary>Where we differ from the paper</summary>
#
# Its Table 1 gives for Jaccard the *distance*,
# 1 − Jaccard. Its "AUC" is (1 − TPR)(1 − TNR), a loss: press **The odd one out**, and up is worse. The area
# under the ROC curve of a yes-or-no decision is AM. The table's G-mean
# may be `gmean` or `gmean_squared`, because of [the text we worked from](reading.ipynb#The-text-we-worked-from).
#
# </details>

# %% [markdown] tags=["slide"]
# ## The empty day
#
# One point is on no map. On a day with no fraud and no flags, $u = v = p = 0$ and F1 is 0/0. Call that an
# **empty day**. Mathematics has no answer, so someone must choose. This course scores it 1 unless it says
# otherwise, since the team made no mistake. scikit-learn scores it 0, with a warning. Both let you set
# `zero_division`:

# %% tags=["slide-more"]
f1 = {z: metrics.get("f1", zero_division=z) for z in (1, 0)}
f1[1].score([0, 0, 0], [0, 0, 0]), f1[0].score([0, 0, 0], [0, 0, 0])

# %% [markdown]
# It looks like a detail. To test that, simulate 52 weeks in which 5% of cases are fraud. One team flags 70%
# of the frauds and 10% of the honest cases. A second team flags nothing, ever.

# %%
rng = np.random.default_rng(0)
fraud = rng.random((364, 200)) < 0.05
flagged = rng.random((364, 200)) < np.where(fraud, 0.7, 0.1)
teams = {"The working team": flagged, "The team that flags nothing": np.zeros_like(flagged)}


def daily_and_pooled(flags, n, z):
    u, v, p = shares(fraud[:, :n], flags[:, :n])
    return f1[z](u, v, p), f1[z](u.mean(), v.mean(), p.mean())


def is_empty(flags, n):
    return ~(fraud | flags)[:, :n].any(axis=1)


# %% [markdown]
# Below, each square is one day, and a dot marks an empty one.

# %% jupyter={"source_hidden": true}
# Figure: a year of daily F1, for two teams
row, column = np.divmod(np.arange(364), 28)

figure, axes = panels(2, height=3.1)
for ax, team in zip(axes, teams, strict=True):
    ax.set(title=team, xlim=(-0.6, 27.6), ylim=(15.4, -0.7))
    ax.set_axis_off()
bar = figure.colorbar(key, ax=axes[1], label="A day's F1", ticks=[0, 0.5, 1])
bar.outline.set_visible(False)


def draw_year(*axes, n, z):
    means = []
    for ax, flags in zip(axes, teams.values(), strict=True):
        daily, pooled = daily_and_pooled(flags, n, z)
        empty = is_empty(flags, n)
        ax.pcolormesh(
            range(28), range(13), daily.reshape(13, 28), cmap=shades, norm=key.norm, ec="w", lw=1.2
        )
        ax.plot(column[empty], row[empty], "o", ms=3, mew=0, color="white" if z else colors.GREY)
        marks.label(ax, -0.5, 14.8, f"mean {daily.mean():.2f}", colors.ETU, size=15)
        marks.label(ax, 27.5, 14.8, f"pooled {pooled:.2f}", colors.PU, ha="right", size=15)
        means.append(daily.mean())
    winner = "the team that flags nothing" if means[1] > means[0] else "the working team"
    return f"With {n} cases a day, **{winner} wins** on mean daily F1."


empty_days = explore(
    figure,
    draw_year,
    n=Slider("Cases in a day, n", log_steps(2, 200), 200, play=True),
    z=Choice("An empty day (0/0)", {"scores 1": 1, "scores 0": 0}),
    predict=Predict(
        "With 200 cases a day, work pays. Cut the days to **ten** cases, and let an empty one score 1. Who has the higher mean daily F1?",
        {
            "The team that flags nothing": "Most small days hold no fraud, and on each of those, doing nothing is perfect.",
            "The working team, narrowly": "Its false alarms spoil most of the days with no fraud, and those are most of the days.",
            "The working team, as clearly": "That holds for the pooled F1. The daily mean also pays for every empty day.",
        },
        answer="The team that flags nothing",
        at={"n": 10},
        show=True,
    ),
    presets={"Ten a day": {"n": 10}, "Ten, and empty days score 0": {"n": 10, "z": 0}},
    alt="Two calendars of daily F1. With ten cases a day, the team that flags nothing has so many "
    "empty days that its mean is higher than the working team's, though its pooled F1 is 0.",
)
empty_days


# %% [markdown]
# <details><summary>What to notice</summary>
#
# Ten cases hold no fraud with probability $0.95^{10} = 0.60$, and on
# each such day the idle team is perfect. Scoring the empty day 0 has its own injustice: on those 60% of days *nobody*
# can score, and the working team's mean falls to about 0.2. The pooled F1, near 0.4, ignores the choice.
#
# Now press play. The working team is still behind at 12 cases a day, and ahead at 30. Empty days vanish, each day comes to look like the year that it was dealt from, and the mean closes in on the
# pooled F1. What shuts the gap is more cases in a day, not more days. If the days really differ, not even that will: see [lesson 12](12_days_that_differ.ipynb).
#
# </details>
#
# ## A metric of your own
#
# Any function of $(u, v, p)$ will do. Suppose that a missed fraud is five times as bad as a false alarm:


# %%
def cost_weighted(u, v, p):
    return 1 - 5 * (p - u) - (v - u)


mine = metrics.Metric(cost_weighted)
print(f"Tuesday scores {mine.score(labels[1], flags[1]):.1f}")

# %% [markdown]
# You can pass `mine` wherever the course takes a metric. This one is a flat ramp, so between days of equal size it has no gap.

# %% [markdown] tags=["slide"]
# For a warped metric, "maximise it" can mean two things, and they are the two halves of this course. Aim at
# the **pooled** value, and you have *Population Utility* (lesson 3, always in blue). Aim at the **mean** value
# of a batch, and you have *Expected Test Utility* (lesson 4, in orange).

# %% [markdown]
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 2.1 · From counts to shares
#
# A day has TP = 6, FP = 9, FN = 4 and TN = 31. What are $u$, $v$ and $p$?

# %%
u, v, p = ..., ..., ...
check("2.1", [u, v, p])

# %% [markdown]
# <details><summary>Hint</summary>
#
# All three are shares of *all* the cases. How many are there, how many are flagged, and how many are fraud?
#
# </details>
# <details><summary>Solution</summary>
#
# Of 50 cases, 15 are flagged and 10 are fraud.
#
# ```python
# u, v, p = 6 / 50, 15 / 50, 10 / 50
# ```
#
# </details>
#
# ### Exercise 2.2 · Add a Wednesday
#
# Go back to the Monday and Tuesday of the first table. Wednesday is an empty day, and scores 1. What are the
# mean F1 and the pooled F1 of the three days?

# %%
mean, pooled = ..., ...
check("2.2", [mean, pooled])


# %% [markdown]
# <details><summary>Hint</summary>
#
# The mean gives Wednesday a vote. What weight does it get on the beam?
#
# </details>
# <details><summary>Solution</summary>
#
# Wednesday adds only true negatives, which F1 does not count. The dashboard jumps, and the annual report
# does not move.
#
# ```python
# mean, pooled = (1 + 1 / 4 + 1) / 3, 2 / 5
# ```
#
# </details>
#
# ### Exercise 2.3 · Can a pass be trusted?
#
# The *negative predictive value* is the share of passed cases that are honest: TN / (TN + FN). Write it as a
# function of $u$, $v$ and $p$. You may assume that some case is passed.


# %%
def npv(u, v, p):
    return ...


check("2.3", npv)

# %% [markdown]
# <details><summary>Hint</summary>
#
# What share of all cases is passed? What share is passed and yet fraud?
#
# </details>
# <details><summary>Solution</summary>
#
# It rises with $u$, so it is TP-monotonic. `metrics.Metric(npv, zero_division=1)` would also cover the day on
# which everything is flagged.
#
# ```python
# def npv(u, v, p):
#     return (1 - v - p + u) / (1 - v)
# ```
#
# </details>
#
# ### Exercise 2.4 · Win every day, lose the year
#
# *About ten minutes.* Two teams review the same two days, so they face the same frauds. Make up their counts so that team A has the higher F1 on **both** days, and team B the higher
# pooled F1. Write each day as `[TP, FP, FN]`, with at least one fraud.

# %%
team_a, team_b = [..., ...], [..., ...]
check("2.4", [team_a, team_b])

# %% [markdown]
# <details><summary>Hint</summary>
#
# A day's weight on the beam is flagged + frauds, and each team sets its own number of flags. Can A make its worse day very heavy, and still win it?
#
# </details>
# <details><summary>Solution</summary>
#
# On the second day A buys one catch with thirty false alarms, which beats B's 0. But that makes its bad day the heavy one: pooled, it has 0.42 against 0.90. The two verdicts
# can rank two teams in opposite orders.
#
# ```python
# team_a, team_b = [[10, 0, 0], [1, 30, 0]], [[9, 0, 1], [0, 0, 1]]
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. For a ratio such as F1, the mean over days is not the value of the pooled counts. Say which you mean.
# 2. Every metric here is a function $\Phi(u, v, p)$, and the sensible ones rise with $u$.
# 3. In small batches, the value of 0/0 can decide who wins. State it beside the result.

# %% [markdown]
# *In the paper:* $(u, v, p)$ and Table 1 in Section 2, and TP monotonicity, Definition 3, in Section 2.2.
#
# ← [1 · Scores and thresholds](01_scores_and_thresholds.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [3 · Population Utility](03_population_utility.ipynb) →
