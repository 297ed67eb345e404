# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 11 · Your own scores
#
# ### What should I do with my model?
#
# The review team has a model, a file of last year's scores with the true answers, and a new batch
# every morning. It could cut at 0.5, tune a threshold for Population Utility (PU), or calibrate the
# scores and decide each batch by Expected Test Utility (ETU). So could you. This lesson opens with a
# tool that tries all three on your file. The rest explains how far to trust its answer.
#
# *About 25 minutes, and two when you come back with a file.* Afterwards you can
#
# - compare the three rules on your own scores, and save the decisions;
# - tell a real gain from luck, and say how many labelled rows that takes;
# - do the same in a few lines of your own code.
#
# Choose **Run ▸ Run All Cells** to wake the tool and the sliders.

# %%
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from etu_lab import calibration, datasets, etu, metrics, populations, pu, scores
from etu_lab.teaching import Choice, Slider, check, colors, explore, panels, workbench

# %% [markdown]
# ## The tool
#
# Bring a table with a row for each case, a column of scores and a column of true labels. The scores
# may be probabilities or raw margins, but they must come from **rows that the model was not trained
# on**. No tool can check that for you.
#
# It opens on an example: lesson 4's weak model, which looks for handwritten 8s. An *empty day*, with
# nothing to find and nothing flagged, scores 0 here to begin with, as it does in scikit-learn. To open
# on your own files, write `workbench("last_year.csv", "today.csv")`.

# %%
workbench()

# %% [markdown]
# The tool fits the threshold and an isotonic calibration on half of the rows, and deals the other
# half into batches. On the left is lesson 8's reliability graph, where a hollow point stands for fewer
# than ten rows. On the right is each rule's gain over another. A gain is *detectable* if its interval
# stays clear of zero.
#
# For the example, in batches of 5, it recommends ETU. Type 100 for the batch size, and it finds no
# detectable difference between ETU and the tuned threshold. The same happened to a neural network's
# 6,512 [predictions of income](https://github.com/mljar/mljar-examples) from the Adult census data:
# ETU gained 0.05 in batches of 5, and nothing detectable in batches of 100.
#
# ## Four days, by hand
#
# Where does such an interval come from? Suppose that the team tries both rules for four days.
#
# | daily F1 | Monday | Tuesday | Wednesday | Thursday | mean |
# |:--|:-:|:-:|:-:|:-:|:-:|
# | tuned threshold | 0.5 | 0.4 | 0.7 | 0.8 | 0.6 |
# | ETU | 1.0 | 0.5 | 0.8 | 0.9 | 0.8 |
# | **gain** | 0.5 | 0.1 | 0.1 | 0.1 | **0.2** |
#
# Some days are hard for both rules. Subtracting day by day cancels that, and leaves one list of gains.
# Call their mean $\bar g$, their standard deviation $s$ and the number of days $m$. The 95% interval
# for the gain in the long run is
#
# $$\bar g \pm t \, \frac{s}{\sqrt{m}},$$
#
# where $t$ comes from Student's distribution: 3.18 for four days, and close to 2 from thirty on. Here
# $s = \sqrt{(0.3^2 + 3 \times 0.1^2) / 3} = 0.2$, so the interval is 0.2 ± 0.32. ETU won every day,
# and four days are still too few to rule out luck.


# %%
def interval(gains):
    m = len(gains)
    margin = stats.t.ppf(0.975, m - 1) * np.std(gains, ddof=1) / np.sqrt(m)
    return np.mean(gains) + np.array([-margin, margin])


by_pu, by_etu = np.array([0.5, 0.4, 0.7, 0.8]), np.array([1.0, 0.5, 0.8, 0.9])
print("ours ", interval(by_etu - by_pu).round(3))
print("SciPy", np.round(stats.ttest_rel(by_etu, by_pu).confidence_interval(), 3))

# %% [markdown]
# ## The same in your own code
#
# First, the file. `cross_val_predict` scores each row with a fit that never saw it, and `[:, 1]` keeps
# the chance of the positive class. This is how the example was made.

# %%
digits = datasets.load("digits")
model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
folds = KFold(shuffle=True, random_state=0)
chances = cross_val_predict(model, digits.X[:, :24], digits.y, cv=folds, method="predict_proba")

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "last_year.csv")
    pd.DataFrame({"score": chances[:, 1].round(4), "label": digits.y}).to_csv(path)
    history = scores.read(path)
history

# %% [markdown]
# Next, fit the two things that need labels. Keep half of the rows back, because a threshold flatters
# itself on the rows that it was tuned on (lesson 3).

# %%
f1 = metrics.get("f1")  # add zero_division=0 if an empty day scores 0
fitting, held_out = np.array_split(np.random.default_rng(0).permutation(len(history.labels)), 2)
threshold = pu.tune(history.labels[fitting], history.scores[fitting], f1).threshold
calibrator = calibration.Isotonic().fit(history.scores[fitting], history.labels[fitting])

# %% [markdown]
# Now decide this morning's batch. Isotonic calibration gives many scores the same probability, and of
# equals `etu.optimum` takes the earlier. So hand it the cases in order of raw score. If the team can
# review only so many, `max_positives` is the cap.

# %%
today = pd.DataFrame({"score": [0.03, 0.34, 0.12, 0.41, 0.28]}, index=list("ABCDE"))
today = today.sort_values("score", ascending=False)
today["probability"] = calibrator.predict(today.score)
today["PU"] = (today.score >= threshold).astype(int)
today["ETU"] = etu.optimum(today.probability, f1).labels
today["ETU, cap 1"] = etu.optimum(today.probability, f1, max_positives=1).labels
today.sort_index().round(2)

# %% [markdown]
# ## Which rule, for which batch?
#
# To compare the rules, deal the held-out rows into days of $n$ cases, each row once. Every rule flags
# the top $k$ of a day, so they differ only in $k$.


# %%
def daily_scores(n, metric):
    """Each day's score under the cut at 0.5, the tuned threshold and calibrated ETU."""
    days = held_out[: len(held_out) // n * n].reshape(-1, n)
    raw, y = history.scores[days], history.labels[days]
    eta = calibrator.predict(raw.ravel()).reshape(raw.shape)
    rank = np.argsort(np.argsort(-raw, axis=1), axis=1)
    k = etu.curves(eta, metric).argmax(axis=1, keepdims=True)
    rules = raw >= 0.5, raw >= threshold, rank < k
    return np.array([metric((h * y).mean(axis=1), h.mean(axis=1), y.mean(axis=1)) for h in rules])


# %% [markdown]
# **Predict.** Go back to the course's convention, where an empty day scores 1. At five cases a day,
# which rule comes last? And at fifty?

# %% jupyter={"source_hidden": true}
# Figure: three rules against the size of the batch
batch_sizes = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50]
dealt = {
    z: [daily_scores(n, metrics.get("f1", zero_division=z)) for n in batch_sizes] for z in (0, 1)
}
means = {z: np.array([days.mean(axis=1) for days in dealt[z]]).T for z in dealt}
styles = [
    {"color": colors.GREY, "ls": ":", "marker": "D", "ms": 7, "zorder": 3},
    {"color": colors.PU, "ls": "--", "marker": "s", "ms": 10},
    {"color": colors.ETU, "marker": "o", "ms": 10},
]
label_spots = {1: [(21, 0.07), (2, 0.52), (11, 0.46)], 0: [(21, 0.06), (13, 0.25), (3, 0.3)]}

figure, (left, right) = panels(2, widths=[6, 5])
left.set(title="Held-out digits, day by day", xlabel="Cases in a batch, n", ylabel="Mean daily F1")
left.set(xscale="log", xlim=(0.9, 56), ylim=(-0.03, 1))
left.set_xticks([1, 2, 5, 10, 20, 50], [1, 2, 5, 10, 20, 50])
right.set(title="What ETU gains", xlabel="Gain in F1, with its 95% interval")
right.set(xlim=(-0.13, 0.4), ylim=(1.5, -0.6))
right.set_yticks([0, 1], ["over\nPU", "over\n0.5"])
right.axvline(0, color=colors.INK, lw=1)


def draw_rules(left, right, n, z):
    now = batch_sizes.index(n)
    names = "cut at 0.5", "PU", "ETU"
    for name, curve, style, spot in zip(names, means[z], styles, label_spots[z], strict=True):
        left.plot(batch_sizes, curve, markevery=[now], **style)
        left.text(*spot, name, color=style["color"], weight="bold")
    by_half, by_pu, by_etu = dealt[z][now]
    beaten, loss = [], ""
    for row, (rival, theirs) in enumerate({"PU": by_pu, "the cut at 0.5": by_half}.items()):
        low, high = interval(by_etu - theirs)
        clear, color = low > 0 or high < 0, colors.ETU if low > 0 else colors.GREY
        right.plot([low, high], [row, row], color=color, lw=3.5)
        right.plot(
            (low + high) / 2, row, "o", ms=12, mec=color, mfc=color if clear else "white", mew=2.5
        )
        text = f"{(low + high) / 2:+z.3f}, {'' if clear else 'not '}detectable".replace("-", "−")
        right.text(0.02, row - 0.2, text, color=color, weight="bold")
        beaten += [rival] * int(low > 0)
        loss += f", and loses to {rival}" * int(high < 0)
    verdict = ["neither rule", f"only {''.join(beaten)}", "both rules"][len(beaten)]
    return (
        f"Over {len(by_etu)} batches of {n}, the cut at 0.5 averages {by_half.mean():.2f}, PU "
        f"{by_pu.mean():.2f} and ETU {by_etu.mean():.2f}. ETU detectably beats **{verdict}**{loss}."
    )


three_rules = explore(
    figure,
    draw_rules,
    n=Slider("Cases in a batch, n", batch_sizes, 5),
    z=Choice("An empty day (0/0)", {"scores 1": 1, "scores 0": 0}),
    presets={"Fifty a day": {"n": 50}, "Empty days score 0": {"z": 0, "n": 2}},
    alt="Mean daily F1 of three rules against batch size, and ETU's gain over the other two with "
    "intervals. ETU keeps up with the cut at 0.5 in small batches and with PU in large ones.",
)
three_rules

# %% [markdown]
# **Notice** that the two thresholds swap places. At five a day the *tuned* one comes last. It was
# tuned for the pooled F1, which knows nothing of empty days, while the timid cut at 0.5 flags almost
# nothing and collects them. At fifty a day there are no empty days to collect, and that cut earns half
# of what the others do.
#
# ETU stays close to whichever is ahead, because it takes the batch size and the convention into
# account. Its probabilities are only estimates, so it can also fall a little behind. Let the empty day
# score 0, and in the smallest batches it beats both. Where a threshold does as well, the tool recommends
# the threshold: it is easier to explain, and it can decide a case without waiting for the others.
#
# The tool's figures differ from these, since it splits the rows in another way. An interval is about
# the rules *as fitted*, and other fitting rows would give another threshold. The tool also widens its
# intervals, so that all three comparisons hold together with 95% confidence.
#
# ## How many rows does it take?
#
# "Not detectable" may mean that there is no gain, or that you have too few rows to see it. To tell
# these apart we need a world where the truth is known. In lesson 4's binormal population, at five
# cases a day, ETU really does gain about 0.05 over the best threshold for PU. Twenty teams each
# collect their own labelled rows from it.

# %%
population = populations.Binormal(prevalence=0.1)
pu_threshold = pu.optimum(population).threshold
team_eta = population.sample((20, 1000, 5), rng=0)  # team, day, case
team_y = np.random.default_rng(1).random(team_eta.shape) < team_eta


def daily_gains(eta, y):
    """Each day's F1 under ETU, less its F1 under the threshold."""
    rank = np.argsort(np.argsort(-eta, axis=1), axis=1)
    rules = rank < etu.curves(eta).argmax(axis=1, keepdims=True), eta >= pu_threshold
    by_etu, by_pu = (f1((h * y).mean(axis=1), h.mean(axis=1), y.mean(axis=1)) for h in rules)
    return by_etu - by_pu


# %% [markdown]
# **Predict.** Each team has 500 held-out rows, which make 100 days. How many of the twenty will detect
# the gain? And can a team do better by reshuffling its rows into 1,000 days?

# %% jupyter={"source_hidden": true}
# Figure: twenty teams, twenty intervals
row_counts = [100, 200, 300, 500, 1000, 2000, 3000, 5000]
many_days = population.sample((40_000, 5), rng=2)
many_curves = etu.curves(many_days)
of_threshold = many_curves[np.arange(40_000), (many_days >= pu_threshold).sum(axis=1)]
true_gain = (many_curves.max(axis=1) - of_threshold).mean()
shuffle = np.random.default_rng(3).permutation
redealt = {rows: np.resize([shuffle(rows) for _ in range(50)], (1000, 5)) for rows in row_counts}

findings = {(rows, reuse): [] for rows in row_counts for reuse in (False, True)}
for eta, y in zip(team_eta, team_y, strict=True):
    gains = daily_gains(eta, y)
    for rows, picks in redealt.items():
        findings[rows, False].append(interval(gains[: rows // 5]))
        findings[rows, True].append(interval(daily_gains(eta.ravel()[picks], y.ravel()[picks])))

figure, ax = panels()
ax.set(
    title="What each team finds, with its 95% interval", xlabel="Team", ylabel="ETU's gain in F1"
)
ax.set(xlim=(0.3, 23), ylim=(-0.22, 0.3), xticks=range(1, 21))
ax.spines["bottom"].set_bounds(0.3, 20.6)
ax.hlines([0, true_gain], 0.3, 20.6, colors=[colors.INK, colors.OTHER], lw=[1, 2])
ax.text(20.8, 0, "no gain", va="center")
ax.text(20.8, true_gain, "the truth", va="center", color=colors.OTHER, weight="bold")
ax.plot([], [], "o", color=colors.ETU, label="detected")
ax.plot([], [], "o", color=colors.GREY, mfc="white", mew=2, label="not detected")
ax.text(20.8, -0.16, "× misses\nthe truth", va="center")
ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, handletextpad=0, borderaxespad=0.1)


def draw_teams(ax, rows, reuse):
    low, high = np.transpose(findings[rows, reuse])
    team, middle = np.arange(1, 21), (low + high) / 2
    found, wrong = low > 0, (low > true_gain) | (high < true_gain)
    ax.vlines(team, low, high, colors=np.where(found, colors.ETU, colors.GREY), lw=2.5)
    ax.plot(team[found], middle[found], "o", color=colors.ETU)
    ax.plot(team[~found], middle[~found], "o", color=colors.GREY, mfc="white", mew=2)
    ax.plot(team[wrong], np.full(wrong.sum(), -0.19), "x", color=colors.INK, mew=2)
    how = "reshuffled into 1,000 days" if reuse else f"dealt once into {rows // 5:,} days"
    return (
        f"With {rows:,} rows {how}, **{found.sum()} of the 20** teams detect the gain. "
        f"The interval misses the truth for {wrong.sum() or 'none'} of them."
    )


twenty_teams = explore(
    figure,
    draw_teams,
    rows=Slider("Held-out rows for each team", row_counts, 500),
    reuse=Choice("The rows are", {"used once": False, "reshuffled into 1,000 days": True}),
    presets={"Enough rows": {"rows": 5000}, "False confidence": {"rows": 100, "reuse": True}},
    alt="Twenty teams' intervals for the same true gain. With 500 rows most include zero. With "
    "5,000 none does. Reshuffling a few rows makes the intervals short, and many miss the truth.",
)
twenty_teams

# %% [markdown]
# **Notice** that the gain is real for all twenty teams, and with 500 rows most of them cannot see it.
# It takes a few thousand. The width falls as $1/\sqrt{m}$, so halving it costs four times the rows.
#
# Reshuffling looks like a way round that. The intervals shrink, but each closes in on the luck of that
# team's own rows. With 100 rows, most of them miss the truth, where one in twenty should. That is
# why the tool uses each held-out row once, and why lesson 4 made no claim for its smallest gains.
#
# > **The misconception: "no detectable difference means that the rules are equally good."** It means
# > that your rows cannot tell. Read the ends of the interval. If it runs from −0.004 to 0.003, the
# > choice does not matter. If it runs from −0.06 to 0.09, it may matter a good deal, and only more
# > labelled rows will say.
#
# One assumption remains. The tool deals its batches at random, and ETU takes the labels in a batch to
# be independent. If your frauds come in rings, or this year is unlike last year, compare the rules on
# real, recent days: `interval` needs only the list of gains.
#
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 11.1 · The price of proof
#
# A team gets 10 cases a day, and its daily gains have a standard deviation of 0.2. How many held-out
# **rows** does it need for an interval of ± 0.02? Take $t = 2$.

# %%
rows_needed = ...
check("11.1", rows_needed)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Set $t \, s / \sqrt{m}$ equal to 0.02 and solve for $m$. What does $m$ count?
#
# </details>
# <details><summary>Solution</summary>
#
# $\sqrt{m} = 2 \times 0.2 / 0.02 = 20$, so it takes 400 days of 10 rows. The tool holds out half of a
# file, so it would need a file of 8,000.
#
# ```python
# rows_needed = 400 * 10
# ```
#
# </details>
#
# ### Exercise 11.2 · A tie at the cap
#
# Four cases have raw scores 0.62, 0.55, 0.71 and 0.68, and isotonic calibration gives them all the
# probability 0.6. The team is judged by F1 and can review at most two. Give a 0 or a 1 for each case.

# %%
flags = [..., ..., ..., ...]
check("11.2", flags)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `etu.curve([0.6] * 4)` says how many to flag. What do you know about the cases that it does not?
#
# </details>
# <details><summary>Solution</summary>
#
# The curve rises all the way, so use the whole cap. To ETU any two are as good as any other two. But
# the tie only means that the labelled rows were too few to tell these scores apart, so follow the model.
#
# ```python
# flags = [0, 0, 1, 1]
# ```
#
# </details>
#
# ### Exercise 11.3 · A fourth rule
#
# A threshold could be tuned for the mean *daily* F1 instead of the pooled one. `raw` and `y` are arrays
# with a row for each day. Return the one of the `cuts` for which flagging `raw >= cut` has the highest
# mean daily F1. `f1.score(labels, flags)` scores one day.


# %%
def best_daily_cut(raw, y, cuts):
    return ...


check("11.3", best_daily_cut)

# %% [markdown]
# <details><summary>Hint</summary>
#
# For each cut, score every day by itself and average the scores. `max(cuts, key=...)` picks the best.
#
# </details>
# <details><summary>Solution</summary>
#
# This is the strongest rival to ETU that is still a threshold. On the example, at five cases a day, it
# moves the cut from 0.15 to about 0.3 and earns most of what ETU gains. It must be tuned again whenever the
# batch size changes, and it cannot respond to a case's neighbours.
#
# ```python
# def best_daily_cut(raw, y, cuts):
#     def mean_daily_f1(cut):
#         return np.mean([f1.score(labels, day >= cut) for day, labels in zip(raw, y)])
#
#     return max(cuts, key=mean_daily_f1)
# ```
#
# </details>
#
# ## Remember
#
# 1. Compare rules on rows that neither the model nor the rule was fitted to, at your own batch size and
#    with your own 0/0.
# 2. Put an interval on the daily gains, and use each row once. "No detectable difference" is an answer.
# 3. In large batches, tune a threshold. In small ones, calibrate and try ETU.
#
# *In the paper:* Section 3.1 says why the rules meet in large batches, and Section 5.3 compares them
# when the probabilities are estimated.
#
# ## The end of the course
#
# We began by asking which cases to call positive, and found two right answers. If you are judged once,
# on everything, the answer is a threshold, and seldom 0.5. If you are judged batch by batch, it is the
# top $k$, with $k$ chosen afresh from probabilities that you have checked. So before you tune anything,
# ask whoever keeps the score three questions: **which metric, over how many cases at a time, and what
# does an empty day earn?**
#
# ← [10 · Real data](10_real_data.ipynb) ·
# [Contents](00_start_here.ipynb)
