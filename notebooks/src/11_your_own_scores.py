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
# may be probabilities, or any numbers that rank the cases, but they must come from **rows that the
# model was not trained on**. No tool can check that for you.
#
# It opens on an example: a weak model that looks for handwritten 8s, and sees only the top three rows
# of pixels. To open on your own files, write `workbench("last_year.csv", "today.csv")`.
#
# **In this lesson an empty day scores 0**, in the tool and in the code. That is scikit-learn's default,
# so it is probably how you are judged now. If not, change it, because the advice depends on it.

# %%
workbench()

# %% [markdown]
# The tool fits the threshold and an isotonic calibration on half of the rows, and deals the other
# half into batches. On the left is lesson 8's reliability graph. This model was nearly calibrated
# already, so the two curves are alike. Ignore the hollow points, which stand for fewer than ten rows. On
# the right is each rule's gain over another. A gain is *detectable* if its interval stays clear of zero.
#
# For the example, in batches of 5, it recommends ETU. Type 100 for the batch size, and it finds no
# detectable difference between ETU and the tuned threshold. The same happened to a neural network's
# 6,512 [predictions of income](https://github.com/mljar/mljar-examples) from the Adult census data:
# ETU gained 0.05 in batches of 5, and nothing detectable in batches of 100. With an empty day scoring 1,
# it had no detectable gain in batches of 5 either.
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
# This is lesson 10's paired comparison. There the splits shared rows, so we could only describe their
# spread. Days share none, so we can say how sure their mean is. Call the mean gain $\bar g$, the gains'
# standard deviation $\sigma$ and the number of days $m$. The 95% interval for the gain in the long run is
#
# $$\bar g \pm t \, \frac{\sigma}{\sqrt{m}},$$
#
# where $t$ comes from Student's distribution: 3.18 for four days, and close to 2 from thirty on. Here
# $\sigma = \sqrt{(0.3^2 + 3 \times 0.1^2) / 3} = 0.2$, so the interval is 0.2 ± 0.32. ETU won every day,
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
f1 = metrics.get("f1", zero_division=0)  # what an empty day scores
fitting, held_out = np.array_split(np.random.default_rng(9).permutation(len(history.labels)), 2)
threshold = pu.tune(history.labels[fitting], history.scores[fitting], f1).threshold
calibrator = calibration.Isotonic().fit(history.scores[fitting], history.labels[fitting])

# %% [markdown]
# Now decide this morning's batch. Isotonic calibration gives many scores the same probability, and
# `etu.optimum` breaks ties in favour of the earlier case. So hand it the cases in order of raw score. If
# the team can review only so many, `max_positives` is the cap.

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
def deal(rows, n):
    """Scores and labels, with a row for each day."""
    days = rows[: len(rows) // n * n].reshape(-1, n)
    return history.scores[days], history.labels[days]


def etu_flags(raw, eta, metric):
    rank = np.argsort(np.argsort(-raw, axis=1), axis=1)  # 0 for the day's likeliest case
    return rank < etu.curves(eta, metric).argmax(axis=1, keepdims=True)


def by_day(flags, y, metric):
    return metric((flags * y).mean(axis=-1), flags.mean(axis=-1), y.mean(axis=-1))


raw, y = deal(held_out, 5)
flags = etu_flags(raw, calibrator.predict(raw.ravel()).reshape(raw.shape), f1)
interval(by_day(flags, y, f1) - by_day(raw >= threshold, y, f1)).round(3)

# %% [markdown]
# That is ETU's gain over PU at five a day. It differs a little from the tool's, which splits the rows
# in another way and widens its three intervals so that they hold together. An interval is about the
# rules *as fitted*, so we chose a split on which this gain is typical.
#
# PU is not ETU's strongest rival, though. Its threshold was tuned for the pooled F1, and the team is
# judged by the day. So the picture adds a *daily cut*: the threshold with the best mean daily F1 on the
# fitting rows. You will write it in Exercise 11.3.
#
# **Predict.** At five a day, the cut at 0.5 is far the worst rule. Now suppose that the team's manager
# gives an empty day a 1. Which rival does ETU then beat by most?

# %% jupyter={"source_hidden": true}
# Figure: ETU's gain over three thresholds, against the size of the batch
batch_sizes = [1, 2, 3, 5, 8, 12, 20, 30, 50]


def four_rules(n, z):
    """Each held-out day's F1 under the cut at 0.5, PU, the daily cut and ETU."""
    metric, cuts = metrics.get("f1", zero_division=z), np.arange(1, 100) / 100
    raw, y = deal(fitting, n)
    daily_cut = cuts[by_day(raw >= cuts[:, None, None], y[None], metric).mean(axis=1).argmax()]
    raw, y = deal(held_out, n)
    rules = [raw >= cut for cut in (0.5, threshold, daily_cut)]
    rules.append(etu_flags(raw, calibrator.predict(raw.ravel()).reshape(raw.shape), metric))
    return np.array([by_day(flags, y, metric) for flags in rules])


dealt = {z: [four_rules(n, z) for n in batch_sizes] for z in (0, 1)}
leads = {z: np.array([(days[3] - days[:3]).mean(axis=1) for days in dealt[z]]).T for z in dealt}
rivals = {
    "cut at 0.5": {"color": colors.GREY, "ls": ":", "marker": "D"},
    "PU": {"color": colors.PU, "ls": "--", "marker": "s"},
    "daily cut": {"color": colors.OTHER, "marker": "^"},
}

figure, (left, right) = panels(2)
left.set(title="What ETU gains over each rival", xlabel="Cases in a batch, n")
left.set(xscale="log", xlim=(0.88, 57), ylabel="Gain in mean daily F1")
left.set_xticks([1, 2, 5, 10, 20, 50], [1, 2, 5, 10, 20, 50])
left.minorticks_off()
right.set(title="At this n, with 95% intervals", xlim=(-0.2, 2.9), yticklabels=[])
right.set_xticks([0.25, 1.25, 2.25], list(rivals), weight="bold", size=12)
right.tick_params(axis="x", length=0)
right.set_xlabel("Filled: detectable.   Hollow: not")
for label, look in zip(right.get_xticklabels(), rivals.values(), strict=True):
    label.set_color(look["color"])
for ax in left, right:
    ax.set(ylim=(-0.11, 0.35), yticks=[-0.1, 0, 0.1, 0.2, 0.3])
    ax.axhline(0, color=colors.INK, lw=1)
keys = [left.plot([], [], label=name, **look)[0] for name, look in rivals.items()]
left.legend(
    handles=keys,
    loc="upper center",
    ncols=3,
    columnspacing=1,
    borderaxespad=0,
    labelcolor="linecolor",
)


def draw_rules(left, right, n, z):
    now, beaten, loss = batch_sizes.index(n), [], ""
    days = dealt[z][now]
    for i, (name, look) in enumerate(rivals.items()):
        left.plot(batch_sizes, leads[z][i], markevery=[now], ms=9, **look)
        low, high = interval(days[3] - days[i])
        gain, color = leads[z][i, now], look["color"]
        fill = color if low > 0 or high < 0 else "white"
        right.plot([i, i], [low, high], color=color, lw=3)
        right.plot(i, gain, look["marker"], ms=11, mec=color, mfc=fill, mew=2)
        text = f"{gain:+z.3f}".replace("-", "−")
        right.text(i + 0.14, max(gain, 0.025), text, color=color, weight="bold", va="center")
        spoken = name if name == "PU" else f"the {name}"
        beaten += [spoken] * int(low > 0)
        loss += f", and loses to {spoken}" * int(high < 0)
    verdict = "all three" if len(beaten) == 3 else " and ".join(beaten) or "none of them"
    return (
        f"Over {days.shape[1]} batches of {n}, ETU earns a mean F1 of {days[3].mean():.2f}. "
        f"It detectably beats **{verdict}**{loss}."
    )


three_rules = explore(
    figure,
    draw_rules,
    n=Slider("Cases in a batch, n", batch_sizes, 5),
    z=Choice("An empty day (0/0)", {"scores 0": 0, "scores 1": 1}),
    presets={"Fifty a day": {"n": 50}, "Empty days score 1": {"z": 1}},
    alt="ETU's gain over three thresholds against batch size, and with intervals at one size. It "
    "beats the cut at 0.5, beats PU in small batches, and is level with a cut tuned for the daily F1.",
)
three_rules

# %% [markdown]
# **Notice** that the convention decides which plain threshold fails. While an empty day scores 0, the cut
# at 0.5 flags far too little. When it scores 1, that same caution collects the empty days, and PU comes
# last at five a day. At fifty there are no empty days, and PU is as good as ETU.
#
# The daily cut stays close to ETU under both conventions, give or take the luck of its tuning.
# **Most of ETU's gain comes from aiming at the right
# target**, which a threshold can do too. ETU's convenience is that it needs no retuning when the batch
# size or the convention changes. A threshold is easier to explain, and can decide a case without waiting
# for the others. If the tool recommends ETU, try a daily cut as well.
#
# ## How many rows does it take?
#
# "Not detectable" may mean that there is no gain, or that you have too few rows to see it. To tell
# these apart we need a world where the truth is known. Take a binormal population (lesson 3) with 10%
# fraud, at five cases a day. The best daily cut is 0.09, and with true probabilities ETU really does beat
# it, by about 0.03. Twenty teams each collect their own labelled rows.

# %%
population = populations.Binormal(prevalence=0.1)
team_eta = population.sample((20, 1000, 5), rng=0)  # team, day, case
team_y = np.random.default_rng(1).random(team_eta.shape) < team_eta


def daily_gains(eta, y):
    """Each day's F1 under ETU, less its F1 under the daily cut."""
    return by_day(etu_flags(eta, eta, f1), y, f1) - by_day(eta >= 0.09, y, f1)


# %% [markdown]
# **Predict.** Each team has 500 held-out rows, which make only 100 days. Suppose that it reshuffles them
# into 1,000 days. Will more teams detect the gain? Will more of their intervals hold the truth?

# %% jupyter={"source_hidden": true}
# Figure: twenty teams, twenty intervals
row_counts = [200, 300, 500, 1000, 2000, 3000, 5000]
many_days = population.sample((40_000, 5), rng=2)
many_curves = etu.curves(many_days, f1)
of_threshold = many_curves[np.arange(40_000), (many_days >= 0.09).sum(axis=1)]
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
ax.set(title="What each team finds, with its 95% interval", xlabel="Team")
ax.set(xlim=(0.3, 23), ylim=(-0.1, 0.175), xticks=range(1, 21), ylabel="Gain in F1 (empty day: 0)")
ax.spines["bottom"].set_bounds(0.3, 20.6)
ax.hlines([0, true_gain], 0.3, 20.6, colors=[colors.INK, colors.OTHER], lw=[1, 2])
ax.text(20.8, 0, "no gain", va="center")
ax.text(20.8, true_gain, "the truth", va="center", color=colors.OTHER, weight="bold")
ax.plot([], [], "o", color=colors.ETU, label="detected")
ax.plot([], [], "o", color=colors.GREY, mfc="white", mew=2, label="not detected")
ax.text(20.8, -0.07, "× misses\nthe truth", va="center")
ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, handletextpad=0, borderaxespad=0.1)


def draw_teams(ax, rows, reuse):
    low, high = np.transpose(findings[rows, reuse])
    team, middle = np.arange(1, 21), (low + high) / 2
    found, wrong = low > 0, (low > true_gain) | (high < true_gain)
    ax.vlines(team, low, high, colors=np.where(found, colors.ETU, colors.GREY), lw=2.5)
    ax.plot(team[found], middle[found], "o", color=colors.ETU)
    ax.plot(team[~found], middle[~found], "o", color=colors.GREY, mfc="white", mew=2)
    ax.plot(team[wrong], np.full(wrong.sum(), -0.088), "x", color=colors.INK, mew=2)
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
    presets={"Enough rows": {"rows": 5000}, "False confidence": {"rows": 200, "reuse": True}},
    alt="Twenty teams' intervals for the same true gain. With 500 rows many include zero. With "
    "5,000 none does. Reshuffling a few rows makes the intervals short, and many miss the truth.",
)
twenty_teams

# %% [markdown]
# **Notice** that the gain is real for all twenty teams, and with 500 rows about half cannot see it.
# To be sure takes a few thousand. The width falls as $1/\sqrt{m}$, so halving it costs four times the rows.
#
# Reshuffling looks like a way round that. The intervals shrink, but each closes in on the luck of that
# team's own rows. Drag the rows down to 200, and half or more miss the truth, where one in twenty
# should. That is why the tool uses each held-out row once.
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
# Set $t \, \sigma / \sqrt{m}$ equal to 0.02 and solve for $m$. What does $m$ count?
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
# ### Exercise 11.3 · The daily cut
#
# Tune a threshold for the mean *daily* F1. `raw` and `y` are arrays with a row for each day. Return the
# one of the `cuts` for which flagging `raw >= cut` has the highest mean daily F1.
# `f1.score(labels, flags)` gives one day's F1, with 0 for an empty day.


# %%
def best_daily_cut(raw, y, cuts):
    return ...


check("11.3", best_daily_cut)

# %% [markdown]
# <details><summary>Hint</summary>
#
# For each cut, take every day's F1 and average them. `max(cuts, key=...)` picks the best.
#
# </details>
# <details><summary>Solution</summary>
#
# On the example, at five cases a day, it lowers the cut from about 0.17 to about 0.1: a false alarm costs
# nothing on a day that would have scored 0 anyway. If an empty day scores 1, the cut rises instead. Over
# many splits it typically earns three quarters of what ETU gains over PU. Unlike ETU, it cannot
# respond to a case's neighbours.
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
# 3. In large batches, tune a threshold. In small ones, calibrate and try ETU, against a threshold tuned
#    for your batch size.
#
# *In the paper:* Section 3.1 says why the rules meet in large batches, and Section 5.3 compares them
# when the probabilities are estimated.
#
# ## The end of the course
#
# We began by asking which cases to call positive, and found two right answers. If you are judged once,
# on everything, the answer is a threshold, and seldom 0.5. If you are judged batch by batch, it is the
# top $k$, with $k$ chosen afresh from probabilities that you have checked. So before you tune anything,
# ask whoever judges you three questions: **which metric, over how many cases at a time, and what
# does an empty day earn?**
#
# ← [10 · Real data](10_real_data.ipynb) ·
# [Contents](00_start_here.ipynb)
