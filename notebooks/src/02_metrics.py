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
# *About 50 minutes.* Afterwards you can
#
# - say why the two numbers differ, and for which metrics they agree;
# - write any metric as a function $\Phi(u, v, p)$ of three shares, and read its map;
# - decide what 0/0 is worth, and define a metric of your own.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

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

# %% [markdown] heading="The same decisions earn two F1s" notes="Ask which of the two numbers they would put in the report." text="Ten cases a day. F1 = 2 TP / (flagged + frauds)"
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
# | **pooled**: add the counts first | 2 | 3 | 3 | 12 | **2/5** | 7/10 |

# %% [markdown]
# The same twenty decisions earn an F1 of 0.625 or of 0.4. The **mean** F1 scores each day and then averages. The **pooled** F1 adds up the
# counts and then scores them once. For accuracy the two agree.

# %%
labels = np.array([[1, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 0, 0, 0, 1, 1, 1, 0, 0, 0]])
flags = np.array([[1, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]])

for metric in metrics.get("f1"), metrics.get("accuracy"):
    mean = np.mean([metric.score(*day) for day in zip(labels, flags, strict=True)])
    pooled = metric.score(labels.ravel(), flags.ravel())
    print(f"{metric.name:>8}:  mean {mean:.3f}  pooled {pooled:.3f}")

# %% [markdown] heading="Pooling gives busy days more weight" text=["A day's weight is flagged + frauds: 2 for Monday, 8 for Tuesday.", "", "$$\\text{pooled F1} = \\frac{2 \\times \\text{Monday's F1} + 8 \\times \\text{Tuesday's F1}}{2 + 8}$$", "", "The **gap** is the difference between the pooled F1 and the mean."]
# ### Why mean and pooled differ
#
# The pooled F1 is an average of the days too, but a *weighted* one. Each day's weight is the denominator of its F1, flagged + frauds. That is 2 for Monday and 8 for Tuesday:
#
# $$\text{pooled F1} = \frac{2 + 2}{2 + 8} = \frac{2 \times \text{Monday's F1} + 8 \times \text{Tuesday's F1}}{2 + 8}.$$

# %% [markdown] tags=["notes-next"]
# Picture the two weights on a beam, each placed at its day's F1. The pooled F1 is where the beam balances. The mean is always halfway between the days. We call the difference between the pooled value and the mean the **gap**.

# %% [markdown] tags=["notes-next"]
# The same holds for other ratios of counts, such as accuracy, or **Jaccard**, which is TP / (TP + FP + FN). In the figure you can give Monday more frauds, all of them caught.

# %%
# What each TP, FP, FN and TN adds to a metric's numerator, and to its denominator.
numerators = {"f1": [2, 0, 0, 0], "jaccard": [1, 0, 0, 0], "accuracy": [1, 0, 0, 1]}
denominators = {"f1": [2, 1, 1, 0], "jaccard": [1, 1, 1, 0], "accuracy": [1, 1, 1, 1]}


def score_two_days(caught, metric):
    """Each day's counts, its value of the metric and its weight; then the pooled value."""
    counts = np.array([[caught, 0, 0, 10 - caught], [1, 3, 3, 3]])  # Monday, Tuesday
    tops, weights = counts @ numerators[metric], counts @ denominators[metric]
    return counts, tops / weights, weights, tops.sum() / weights.sum()


# %% heading="The pooled F1 leans towards the heavier day" jupyter={"source_hidden": true}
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
right.set(title="The two days, weighted by their denominators", yticks=[])
right.set_xlabel("Value of the metric")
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
            "It stays at 0.4": "The pooled F1 is made from the counts, and Monday now adds more true positives.",
            "It rises, but stays below the mean": "The pooled F1 lies nearer the heavier day, and Monday is now the heavier.",
            "It overtakes the mean": "Monday now weighs 16 against Tuesday's 8, so the pooled F1 lies nearer Monday's.",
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
# Drag Monday's frauds, and watch the blue triangle. With four frauds the days weigh the same, and there is no gap. But with five frauds or more, Monday outweighs Tuesday,
# and the pooled F1 is above the mean. So either number can be the higher. Pooling gives busy days more weight, while the mean treats all days alike.
#
# </details>
#
# Now choose accuracy. Its denominator is the number of cases, so days of equal size weigh the same, whatever
# happens on them, and there is no gap. Accuracy is **decomposable**: it is an average over the cases, of 1 for a right decision and 0 for a wrong one.
# F1 and Jaccard cannot be written as such an average.

# %% [markdown] heading="More days do not close the gap" notes="Repeat Monday and Tuesday for a whole year, and neither the mean nor the pooled F1 moves at all." text=["| Monday and Tuesday, as at first | mean F1 | pooled F1 |", "|:--|:-:|:-:|", "| once | 0.625 | 0.4 |", "| repeated all year | 0.625 | 0.4 |"]
# > **The misconception: "average enough daily F1 values and you get the overall F1."** More days make
# > the mean and the pooled F1 steadier, but they settle on different values. The same can happen when a data set is split into
# > parts and their F1 values are averaged, as in *cross-validation* ([Forman and Scholz, 2010](reading.ipynb)).

# %% [markdown] heading="Three shares fix the confusion matrix" notes="Have the room check the last column against Tuesday's counts."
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
# You cannot change $p$. You choose $v$, and a better ranking gives a larger $u$. The rest of the confusion matrix follows: the share of false alarms is $v - u$,
# of misses $p - u$, and of true negatives $1 - v - p + u$.

# %% [markdown]
# So every metric of the confusion matrix is a function $\Phi(u, v, p)$ ("phi").

# %% [markdown] tags=["not-in-deck"]
# The next two tables are for looking up. Most of the course needs only F1.

# %% [markdown] heading="Each metric is a function of the shares" notes="Most of the course needs only F1. Have the room check its formula against Tuesday."
# | metric | $\Phi(u, v, p)$ |
# |:--|:--|
# | accuracy | $1 + 2u - v - p$ |
# | precision | $u / v$ |
# | recall, or true positive rate (TPR) | $u / p$ |
# | F1 | $2u / (p + v)$ |
# | Jaccard | $u / (p + v - u)$ |

# %% [markdown] heading="Other metrics strike other balances" notes="These are for reference. F2 and balanced accuracy come back in the next two lessons."
# | metric | $\Phi(u, v, p)$ |
# |:--|:--|
# | $F_\beta$, which favours recall if $\beta > 1$ (F2 has $\beta = 2$) | $(1 + \beta^2) u / (\beta^2 p + v)$ |
# | true negative rate (TNR): the share of honest cases passed | $(1 - v - p + u) / (1 - p)$ |
# | balanced accuracy, the paper's AM (arithmetic mean) | $(\mathrm{TPR} + \mathrm{TNR}) / 2$ |
# | G-mean (geometric mean) | $\sqrt{\mathrm{TPR} \cdot \mathrm{TNR}}$ |

# %% [markdown] tags=["not-in-deck"]
# The library's metrics are these functions of $u$, $v$ and $p$. Ask `metrics.get` for one by its name, such as `"recall"`, `"f2"`, `"am"` or `"gmean"`.
# For Tuesday, the formula for F1 gives the 2/8 of the first table.


# %%
def shares(y, flags):
    """u, v and p, from the labels and the flags."""
    return (y * flags).mean(axis=-1), flags.mean(axis=-1), y.mean(axis=-1)


u, v, p = shares(labels[1], flags[1])
print(f"u = {u}, v = {v}, p = {p}:  ours {2 * u / (p + v)}, library {metrics.get('f1')(u, v, p)}")

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 2.1 · From counts to shares
#
# A day has TP = 6, FP = 9, FN = 4 and TN = 31. What are $u$, $v$ and $p$?
#
# Put your answer in place of `...` and run the cell.

# %%
u, v, p = ..., ..., ...
check("2.1", [u, v, p])

# %% [markdown] tags=["not-in-deck"]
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

# %% [markdown] heading="Only some pairs of shares can happen" notes="Ask the room for the four corners before the next slide: flag nothing, flag everything, flag just the frauds, and flag just the honest cases." text=["Fix $p$. Each way to flag a day is a point $(v, u)$, with", "", "$$0 \\le u \\le p, \\qquad 0 \\le v - u \\le 1 - p$$", "", "Shade each point by its metric, and you have the metric's **map**."]
# ## A metric is a map
#
# Fix $p$. Each way to flag a day's cases is then a point, with $v$ across and $u$ up. Shade each point by its value of the metric, and you have the metric's map.
#
# Not every point can happen. You cannot catch more frauds than you flag, or than there are, and the false alarms cannot outnumber the honest cases. The possible points form a
# parallelogram, the **feasible region**.

# %% [markdown] tags=["notes-next"]
# In the next figure, the white dots are two new days, of the same size and the same $p$. Pooling them gives the blue square, midway between.


# %%
def feasible(p, tpr, fpr):
    """u and v, if you flag a share tpr of the frauds and a share fpr of the honest cases."""
    return p * tpr, p * tpr + (1 - p) * fpr


def metric_map(metric, p):
    """u, v and the metric, at a grid of points that covers the feasible region."""
    # Shares from 0 to 1, closer together at the ends, where a metric can change fast.
    rates = np.sin(np.linspace(0.001, np.pi / 2 - 0.001, 31)) ** 2
    u, v = feasible(p, *np.meshgrid(rates, rates))
    return u, v, metrics.get(metric)(u, v, p)


def two_days_on(metric, p):
    """u, v and the metric for a day with few flags, both days pooled, and a day with many."""
    u, v = feasible(p, tpr=np.linspace(0.15, 0.9, 3), fpr=np.linspace(0.08, 0.8, 3))
    return u, v, metrics.get(metric)(u, v, p)


# %% heading="On these two days, recall has no gap" jupyter={"source_hidden": true}
# Figure: two metrics over the feasible region
mapped = {name: name.lower() for name in ["F1", "F2", "Jaccard", "Precision", "Recall"]}
mapped |= {"Balanced accuracy": "am", "G-mean": "gmean", "The paper's “AUC” (a loss)": "auc"}
title_of = {name: title for title, name in mapped.items()}
shades = LinearSegmentedColormap.from_list(
    "metric", ["#e9e6ec", "#d3a3cb", colors.OTHER, "#43153c"]
)
bands = np.linspace(0, 1, 11)

figure, (left, right) = panels(2, height=3.6)
for ax in left, right:
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.075, 0.57), xlabel="Share of cases flagged, v")
    ax.set_yticks([0, 0.1, 0.2, 0.3, 0.4, 0.5])
left.set(title="Accuracy", ylabel="Share flagged and fraud, u")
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
        mean, pooled = round((first + second) / 2, 9), round(pooled, 9)  # equals print alike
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
    return f"On the right, the two days (○) score {first:.2f} and {second:.2f}. There is **{gap}** between their mean and the pooled value (■)."


metric_maps = explore(
    figure,
    draw_maps,
    p=Slider("Prevalence, p", steps(0.2, 0.5, 0.05), 0.45, drag=Handle(left, "y", at=0.75)),
    metric=Choice("Metric on the right", mapped),
    predict=Predict(
        "For these two days, F1 has a gap between mean and pooled, and accuracy has none. What about **recall**, TP / frauds?",
        {
            "A gap: the mean is higher": "A gap needs unequal denominators, and these days hold equally many frauds.",
            "No gap": "Recall divides by the number of frauds. That is the same on both days, so they weigh the same.",
            "A gap: the pooled value is higher": "Recall weighs a day by its frauds, not its flags. These days weigh the same.",
        },
        answer="No gap",
        at={"metric": "recall"},
        show=True,
    ),
    presets={
        "Less fraud": {"p": 0.2},
        "Precision": {"metric": "precision"},
        "Recall": {"metric": "recall"},
    },
    alt="The feasible region, a parallelogram, shaded by accuracy and by F1. Accuracy's bands are "
    "parallel and F1's fan out. Both darken upwards, towards the perfect decision. The point "
    "midway between two days has their mean accuracy, but not their mean F1.",
)
metric_maps

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Look at the bands of colour. For accuracy and recall they are parallel and evenly spaced, because these metrics are *linear* in $u$ and $v$.
# A linear metric's value at the midpoint is the mean of its values at the two ends, so there is no gap. The bands of F1 and precision fan out: these metrics are not linear, and they have a gap.
#
# The days must be of equal size. Otherwise pooling does not land on the midpoint, and even accuracy has a gap. Recall and balanced accuracy
# also need days of equal prevalence, because they divide by $p$.
#
# </details>
#
# Now follow the arrow. On the map of every metric in the two tables, **straight up is better**. With $v$ and $p$ fixed, a
# larger $u$ means that you traded a false alarm for a catch. A metric that rises with $u$ in this way is **TP-monotonic**. That property
# is why the best decisions, in lessons 3 and 4, flag the likeliest cases first.
#
# At the corner "flag nothing", all the bands of precision meet. A single flag can make precision 0 or 1.
# Lessons 5 and 6 are about the trouble that this causes.
#
# <details><summary>Where we differ from the paper, and what its "AUC" is</summary>
#
# The paper's Table 1 gives for Jaccard the *distance*, 1 − Jaccard.
#
# Its "AUC" is (1 − TPR)(1 − TNR), a loss: choose it for the right-hand map, and up is worse. That is not lesson 1's AUC. The area
# under the ROC curve of a yes-or-no decision is balanced accuracy.
#
# Its G-mean may be `gmean` or `gmean_squared`: [the text we worked from](reading.ipynb#The-text-we-worked-from) does not let us tell.
#
# </details>

# %% [markdown] heading="On an empty day, F1 is 0/0" notes="Ask the room: should a day with nothing to find, and no false alarm, score 1 or 0?" text=["No fraud, and no flags:", "", "$$F_1 = \\frac{2 \\times 0}{0 + 0}$$", "", "This course scores it **0**, as scikit-learn does.", "", "Some contests score it **1**."]
# ## The empty day
#
# On a day with no fraud and no flags, F1 is 0/0. Call that an **empty day**. Mathematics gives 0/0 no value, so someone must choose one.
#
# **This course scores an empty day 0**, as scikit-learn and our library do by default. Some contests score it 1, since the team made no mistake.
# Both libraries let you choose, with `zero_division`.

# %%
f1_if_empty = {value: metrics.get("f1", zero_division=value) for value in (0, 1)}
for value in 0, 1:
    print(f"zero_division={value}:  F1 is {f1_if_empty[value].score([0, 0, 0], [0, 0, 0])}")

# %% [markdown] heading="Only one of two teams catches fraud" notes="The team that flags nothing never catches a fraud, so its pooled F1 is 0. Can it ever have the higher mean?" text=["We simulate 52 weeks, with 5% fraud.", "", "| | frauds flagged | honest cases flagged |", "|:--|:-:|:-:|", "| the working team | 70% | 10% |", "| the team that flags nothing | none | none |"]
# Does the choice matter? We simulate 52 weeks in which 5% of cases are fraud, and compare two teams.
#
# - **The working team** flags 70% of the frauds and 10% of the honest cases.
# - **The other team** flags nothing, ever.

# %% [markdown] tags=["notes-next"]
# In the next figure, each square is one day, shaded by its F1. A dot marks an empty day.

# %%
rng = np.random.default_rng(0)
fraud = rng.random((364, 200)) < 0.05
flagged = rng.random((364, 200)) < np.where(fraud, 0.7, 0.1)
teams = {"The working team": flagged, "The team that flags nothing": np.zeros_like(flagged)}


def daily_and_pooled(flags, n, empty):
    """Each day's F1 and the pooled F1, with n cases a day and this score for an empty day."""
    f1, (u, v, p) = f1_if_empty[empty], shares(fraud[:, :n], flags[:, :n])
    return f1(u, v, p), f1(u.mean(), v.mean(), p.mean())


def is_empty(flags, n):
    return ~(fraud | flags)[:, :n].any(axis=1)


# %% heading="If 0/0 scores 1, flagging nothing can win" jupyter={"source_hidden": true}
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
        "Let an empty day (dot) score 1. With 200 cases a day, the working team wins. With **ten** a day, whose mean F1 is higher?",
        {
            "The team that flags nothing": "Most days of ten cases hold no fraud, and on each of those, flagging nothing scores 1.",
            "The working team, narrowly": "Most days now hold no fraud. On those, one false alarm scores 0, while flagging nothing scores 1.",
            "The working team, by as much as before": "That is true of the pooled F1. But the mean gives the other team a 1 for every day with no fraud.",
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
# Ten cases hold no fraud with probability $0.95^{10} = 0.60$. If an empty day scores 1, the team that flags nothing is perfect on all those days, and wins.
#
# If it scores 0, *nobody* can score on those 60% of days, and the working team's mean falls to about 0.2. Its pooled F1, near 0.4, is the same under both choices.
#
# As the days grow, empty ones vanish, and the mean approaches the pooled F1, provided that the days are all alike. [Lesson 12](12_days_that_differ.ipynb) has days that differ.
#
# </details>

# %% [markdown] heading="Each score for 0/0 rewards something" notes="Neither choice is neutral. Ask which of the two would do more harm in their own work." text=["| an empty day scores | then it pays to |", "|:-:|:--|", "| 1 | flag nothing, when a day is likely to hold no fraud |", "| 0 | flag something in every batch |"]
# Each choice rewards something.
#
# - **Under 1, flagging nothing pays** whenever a day is likely to hold no fraud.
# - **Under 0, it pays to flag something in every batch.** Flagging nothing never scores, and false alarms on a day with no fraud cost nothing. So count the flags as well as the F1.

# %% [markdown] tags=["not-in-deck"]
# ## A metric of your own
#
# Any function of $(u, v, p)$ will do. Suppose that a missed fraud is five times as bad as a false alarm:


# %%
def cost_weighted(u, v, p):
    misses, false_alarms = p - u, v - u
    return 1 - 5 * misses - false_alarms


mine = metrics.Metric(cost_weighted)
print(f"Tuesday scores {mine.score(labels[1], flags[1]):.1f}")

# %% [markdown] tags=["not-in-deck"]
# A metric need not lie between 0 and 1. You can use your own wherever the library takes one. This one is linear, so between days of equal size it has no gap.

# %% [markdown] heading="\u201cMaximise F1\u201d can mean two things" notes="The annual report wants the first, and the daily dashboard the second. Ask the room which one their own work is judged by." text=["| maximise | as in | that is |", "|:--|:--|:--|", "| the **pooled** F1 | the annual report | Population Utility (PU) |", "| the **mean** F1 | the daily dashboard | Expected Test Utility (ETU) |"]
# ## Two ways to maximise F1
#
# When a metric has a gap, "maximise it" can mean two things, and they are the two halves of this course. (*Utility* is another word for the value of the metric.)
#
# - Maximise the **pooled** value over all cases. That is *Population Utility* (lesson 3, always in blue).
# - Maximise the **mean** of the values of the separate batches. That is *Expected Test Utility* (lesson 4, in orange).

# %% [markdown]
# ## Exercises
#
# ### Exercise 2.2 · Add a Wednesday
#
# Go back to the Monday and Tuesday of the first table. Wednesday is an empty day, and here it scores 1. What are the
# mean F1 and the pooled F1 of the three days?

# %%
mean, pooled = ..., ...
check("2.2", [mean, pooled])


# %% [markdown]
# <details><summary>Hint</summary>
#
# In the mean, Wednesday counts as much as any other day. What is its weight, flagged + frauds, in the pooled F1?
#
# </details>
# <details><summary>Solution</summary>
#
# Wednesday adds only true negatives, which F1 does not count. So the mean F1 rises, and the pooled F1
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
# The true negatives are a share $1 - v - p + u$ of all cases, and the passed cases a share $1 - v$. The ratio rises with $u$, so it is TP-monotonic. `metrics.Metric(npv, zero_division=1)` would also cover the day on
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
# pooled F1. Give each team as a list of two days, `[[TP, FP, FN], [TP, FP, FN]]`. Each day needs at least one fraud.

# %%
team_a, team_b = [..., ...], [..., ...]
check("2.4", [team_a, team_b])

# %% [markdown]
# <details><summary>Hint</summary>
#
# A day's weight in the pooled F1 is flagged + frauds, and each team sets its own number of flags. Can A make its worse day very heavy, and still win it?
#
# </details>
# <details><summary>Solution</summary>
#
# On the second day, A catches the one fraud with thirty false alarms, which still beats B's F1 of 0. But those flags give A's bad day most of the weight. Pooled, A has 0.42 against 0.90 for B.
# So the mean and the pooled F1 can rank two teams in opposite orders.
#
# ```python
# team_a, team_b = [[10, 0, 0], [1, 30, 0]], [[9, 0, 1], [0, 0, 1]]
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. Mean F1 and pooled F1 can differ. Say which you report.", "2. Every metric here is a function $\\Phi(u, v, p)$.", "3. In small batches, the score for 0/0 can decide who wins."]
# ## Remember
#
# 1. For a ratio such as F1, the mean over days can differ from the value of the pooled counts. Say which one you report.
# 2. Every metric here is a function $\Phi(u, v, p)$, and the sensible ones rise with $u$.
# 3. In small batches, the value of 0/0 can decide who wins. Ours is 0, unless we say otherwise.

# %% [markdown]
# *In the paper:* $(u, v, p)$ and Table 1 in Section 2, and TP monotonicity, Definition 3, in Section 2.2.
#
# ← [1 · Scores and thresholds](01_scores_and_thresholds.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [3 · Population Utility](03_population_utility.ipynb) →
