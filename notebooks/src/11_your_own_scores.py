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
# every morning. Which rule should turn the scores into flags? This lesson opens with a tool that
# tries four on your file. The rest explains how far to trust its answer.
#
# *About 30 minutes, and two when you come back with a file.* Afterwards you can
#
# - compare four rules on your own scores, save the best, and apply it tomorrow;
# - say why a file's days must be kept together;
# - tell a real gain from luck, and say how many labelled rows that takes.
#
# Choose **Run ▸ Run All Cells** to wake the tool and the sliders.

# %%
import tempfile
import warnings
from functools import cache

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from etu_lab import datasets, etu, metrics, populations, rules, scores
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
    workbench,
)

# %% [markdown] notes="Ask which of these the room uses today. Each needs more than the one above it: labels, then batches, then probabilities." tags=["slide"]
# ## Four rules, simplest first
#
# | rule | flags | aims at |
# |:--|:--|:--|
# | **cut at 0.5** | probabilities of 0.5 or more | accuracy |
# | **tuned PU** | scores from a tuned threshold up | one F1 of all rows: Population Utility |
# | **daily cut** | the same, tuned another way | the mean of the days' own F1 |
# | **calibrated ETU** | each day's top $k$, chosen afresh | this day's expected F1: Expected Test Utility |

# %% [markdown]
# A sceptic would ask whether one line of code does as well. So the tool also tunes two rivals. **Top share** flags the same share of
# every batch, highest scores first. **Near the top** flags every score above some fraction of its batch's highest.

# %% [markdown]
# ## The tool
#
# Bring a table with a row for each case, a column of scores and a column of true labels. The scores
# may be probabilities, or any numbers that rank the cases, but they must come from **rows that the
# model was not trained on**. No tool can check that for you. If you are judged by the day, bring the
# day too, and choose it as the **batch column**.
#
# It opens on an example: a weak model that looks for handwritten 8s, and sees only the top three rows
# of pixels. To open on your own files, write `workbench("last_year.csv", "today.csv")`.
#
# **In this lesson an empty day scores 0**, in the tool and in the code. That is scikit-learn's default,
# so it is probably how you are judged now. If not, change it, because the advice depends on it.

# %%
workbench()


# %% [markdown]
# The tool splits the rows into five folds. It judges each fold by rules fitted to the other four, so every
# row counts and none judges a rule that has seen it. It advises the best rule, or a simpler one within 0.002 of it.
#
# In step 2, the left chart is lesson 8's reliability graph. This model's low scores were calibrated already, so the two curves
# start alike. A hollow point stands for fewer than ten rows. On the right is the advised rule's lead over each other rule. A lead is *detectable* if its
# interval stays clear of zero. In batches of 5 the advice is ETU. In batches of 100 it is tuned PU.

# %% [markdown] notes="Before the last row, ask whether four wins out of four settles it." tags=["slide"]
# ## Four days, by hand
#
# Where does such an interval come from? Suppose that the team tries both rules for four days.
#
# | daily F1 | Monday | Tuesday | Wednesday | Thursday | mean |
# |:--|:-:|:-:|:-:|:-:|:-:|
# | tuned threshold | 0.5 | 0.4 | 0.7 | 0.8 | 0.6 |
# | ETU | 1.0 | 0.5 | 0.8 | 0.9 | 0.8 |
# | **gain** | 0.5 | 0.1 | 0.1 | 0.1 | **0.2** |

# %% [markdown] tags=["slide"]
# ### An interval for the gain
#
# Both rules met the same days, so take each day's gain. Call their mean $\bar g$, their standard deviation
# $\sigma$ and the number of days $m$. If days are independent, and not too few or too skewed, the 95% interval for the gain in the long run is
#
# $$\bar g \pm t \, \frac{\sigma}{\sqrt{m}},$$
#
# where $t$ comes from Student's distribution: 3.18 for four days, and close to 2 from thirty on.

# %% [markdown]
# Here $\sigma = 0.2$, so the interval is 0.2 ± 0.32. ETU won every day, and four days are still too few
# to rule out luck.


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
# First, the scores. `cross_val_predict` scores each row with a fit that never saw it, and `[:, 1]` keeps
# the chance of the positive class. This is how the example was made. `scores.read` takes a table or a file's path.

# %%
digits = datasets.load("digits")
model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
folds = KFold(shuffle=True, random_state=0)
chances = cross_val_predict(model, digits.X[:, :24], digits.y, cv=folds, method="predict_proba")

table = pd.DataFrame({"score": chances[:, 1].round(4), "label": digits.y})
history = scores.read(table)
history

# %% [markdown]
# The tool's comparison is one call. Here `utility` is a rule's mean F1 on a held-out batch, and `low` and `high` are its interval.

# %%
f1 = metrics.get("f1", zero_division=0)  # what an empty day scores
report = rules.compare(history.labels, history.scores, f1, batch_size=5)
report.table.round(3)

# %% [markdown]
# Those intervals overlap, because some days are easy and some hard for every rule. The *lead* compares two rules
# on the same days, as we did by hand, so it is much sharper.

# %%
np.round(report.lead("calibrated ETU", "daily cut"), 3)  # the lead, and its interval

# %% [markdown]
# Now decide this morning's batch, with the rules fitted to all the labelled rows. If the team can review only
# so many cases, give `rules.compare` a cap, `max_positives`. Where calibration gives several cases one probability, the
# higher raw score goes first.

# %%
today = pd.DataFrame({"score": [0.03, 0.34, 0.12, 0.41, 0.08]}, index=list("ABCDE"))
today["probability"] = report.decide(today.score).probabilities
for rule in rules.NAMES:
    today[rule] = report.decide(today.score, rule=rule).labels
today.round(2)

# %% [markdown]
# ## Which rule, for which batch?
#
# The advice belongs to one batch size and one convention for the empty day. Repeat the comparison for several, and
# keep ETU's lead over each rival.

# %%
batch_sizes = [2, 5, 10, 20, 50, 100]


def leads_of_etu(n, z):
    """A row for each rival: the lead, and the two ends of its interval."""
    metric = metrics.get("f1", zero_division=z)
    found = rules.compare(history.labels, history.scores, metric, batch_size=n)
    return [found.lead("calibrated ETU", rival) for rival in rules.NAMES[:3]]


@cache  # worked out when the figure first needs it, and then kept
def leads(z):
    return np.array([leads_of_etu(n, z) for n in batch_sizes])


# %% jupyter={"source_hidden": true}
# Figure: ETU's lead over three thresholds, against the size of the batch
rivals = {"cut at 0.5": marks.HALF, "tuned PU": marks.PU, "daily cut": marks.CUT}

figure, (left, right) = panels(2)
left.set(title="ETU's lead over each rival", xlim=(1.75, 114), ylabel="Lead in mean daily F1")
marks.log_axis(left, "Cases in a batch, n", batch_sizes)
right.set(title="At this n, with 95% intervals", xlim=(-0.2, 2.9), yticklabels=[], xticks=[])
right.set_xlabel("Filled: detectable.   Hollow: not")
for ax in left, right:
    ax.set(ylim=(-0.11, 0.36), yticks=[-0.1, 0, 0.1, 0.2, 0.3])
    ax.axhline(0, color=colors.INK, lw=1)
for place, (name, style) in enumerate(rivals.items()):
    marks.label(right, place - 0.1, -0.09, name, style)
    left.plot([], [], label=name, **style)
left.legend(loc="upper center", ncols=3, columnspacing=0.8, handlelength=1.4, borderaxespad=0)


def draw_rules(left, right, n, z):
    beaten = []
    for i, (name, style) in enumerate(rivals.items()):
        marks.line(left, batch_sizes, leads(z)[:, i, 0], style, now=n)
        lead, low, high = leads(z)[batch_sizes.index(n), i]
        fill = style["color"] if low > 0 or high < 0 else "white"
        marks.line(right, [i, i], [low, high], style["color"], lw=3)
        right.plot(i, lead, style["marker"], ms=11, mec=style["color"], mfc=fill, mew=2)
        text = f"{lead:+z.3f}".replace("-", "−")
        marks.label(right, i + 0.14, max(lead, 0.025), text, style, va="center")
        beaten += [name if name == "tuned PU" else f"the {name}"] * int(low > 0)
    which = f": {' and '.join(beaten)}" if 0 < len(beaten) < 3 else ""
    return f"In batches of {n}, with an empty day worth {z}, ETU detectably **beats {len(beaten)} of 3 rivals**{which}."


three_rules = explore(
    figure,
    draw_rules,
    n=Slider("Cases in a batch, n", batch_sizes, 5, drag=Handle(left)),
    z=Choice("An empty day (0/0)", {"scores 0": 0, "scores 1": 1}),
    predict=Predict(
        "At five a day, the cut at 0.5 is far the worst rule. Now the manager gives an empty day a 1. Which rival does ETU beat by most?",
        {
            "Still the cut at 0.5": "A rule is not good or bad by itself. This one seldom flags, so now it collects the empty days.",
            "Tuned PU": "Pooled rows have no empty days, so its threshold stays low, and its false alarms spoil them.",
            "The daily cut": "It is tuned for the daily score, so it rises to suit the new convention.",
        },
        answer="Tuned PU",
        at={"z": 1},
        show=True,
    ),
    presets={"A hundred a day": {"n": 100}, "Empty days score 1": {"z": 1}},
    alt="ETU's lead over three thresholds against batch size, and with intervals at one size. "
    "Which threshold falls furthest behind depends on the size and on what an empty day scores.",
)
three_rules

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The convention decides which plain threshold fails. While an empty day scores 0, the cut at 0.5 flags far too
# little. When it scores 1, that same caution collects the empty days, and tuned PU comes last.
#
# Drag the markers to a hundred a day, and tuned PU is as good as ETU. That takes two things: each batch now expects about
# ten positives, and all batches were dealt from one population.
#
# At five a day, with an empty day scoring 0, the daily cut earns 85% of ETU's gain over tuned PU. That is no law. With 10% fraud and true
# probabilities from lesson 3's binormal model, it earns 78% at two a day and 28% at twenty. So measure it on your own file.
#
# </details>
#
# A threshold is easier to explain, and can decide a case without waiting for the others. ETU needs no retuning when
# the batch size or the convention changes.
#
# ## Keep the days together
#
# So far the rows were dealt at random, which makes all batches alike. Real days are not. Each noon, a model scores the day's
# remaining flights from New York for the chance of a cancellation or a long delay. Suppose that you have labels for May to August.

# %%
flights = datasets.predictions("flights")
log = pd.DataFrame({"day": flights.by, "score": flights.scores, "label": flights.y})
summer, later = log[log.day < "2013-09-01"], log[log.day >= "2013-09-01"]

# %% [markdown]
# Compare the rules twice: on random batches as large as a day, and on the days themselves. With `by`, whole days are held out.
# With `forward`, each day is judged by rules fitted to earlier days only, as it would be in use.

# %%
dealt = rules.compare(summer.label, summer.score, f1, batch_size=576)
by_day = rules.compare(summer.label, summer.score, f1, by=summer.day, forward=True)
pd.DataFrame({"dealt at random": dealt.batches.mean(), "by day": by_day.batches.mean()}).round(2)

# %% [markdown] notes="These are real flights from New York, judged by each day's F1. Ask what a random batch of them looks like: a little storm and a lot of calm, which no real day has." tags=["slide"]
# ### Random batches are not your days
#
# Dealt at random, the flights advise tuned PU and forecast an F1 of 0.39. On the real days that rule earns 0.24, and
# ETU earns 0.30. Both one-line rivals tie with ETU. Shuffling mixed calm days with storms, and made a kind of day that never comes.
#
# **If you are judged by the day, compare by the day.**

# %% [markdown]
# ## Apply it tomorrow
#
# Save the fitted rule as a small JSON file. Tomorrow you load it, and need no labelled rows. Here it decides September to December.

# %%
with tempfile.TemporaryDirectory() as folder:
    by_day.save(f"{folder}/rule.json")
    saved_rule = rules.load(f"{folder}/rule.json")

with warnings.catch_warnings(action="ignore"):  # we print the warning ourselves
    autumn = saved_rule.decide(later.score, by=later.day)
earned = f1.score_batches(later.label, autumn.labels, by=later.day)
print(f"Mean daily F1: expected {autumn.expected.mean():.2f}, earned {earned.mean():.2f}")
print(*autumn.cautions)

# %% [markdown] notes="Ask what went wrong before you say that nothing did: the interval was about summer." tags=["slide"]
# ### An interval is not a forecast
#
# ETU's interval for the summer ran from 0.26 to 0.34. In the next four months it earned **0.19**. Disrupted flights
# fell from 18% to 10%, and F1 is harder to earn when positives are rare.
#
# The scores hinted at the change. Only new labels showed its size.

# %% [markdown]
# With ETU Lab installed, the same job in a terminal is `etu-lab compare summer.csv --by day --forward --save rule.json`, and then
# `etu-lab decide rule.json today.csv --to flags.csv`.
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
    both = etu.decide(eta, f1, axis=1).labels, eta >= 0.09
    by_etu, by_cut = (f1.score_batches(y, flags, axis=1) for flags in both)
    return by_etu - by_cut


# %% [markdown]
# The true gain needs no labels: it is the difference in *expected* F1, over very many days.

# %%
many_days = population.sample((40_000, 5), rng=2)
many_curves = etu.curves(many_days, f1)
of_threshold = many_curves[np.arange(40_000), (many_days >= 0.09).sum(axis=1)]
true_gain = (many_curves.max(axis=1) - of_threshold).mean()

# %% [markdown]
# Each team has two ways to get an interval. It can use each row once, or reshuffle its rows into 1,000 days and treat those as new.

# %%
row_counts = [200, 300, 500, 1000, 2000, 3000, 5000]
shuffle = np.random.default_rng(3).permutation
redealt = {rows: np.resize([shuffle(rows) for _ in range(50)], (1000, 5)) for rows in row_counts}

findings = {(rows, reuse): [] for rows in row_counts for reuse in (False, True)}
for days, y in zip(team_eta, team_y, strict=True):
    gains = daily_gains(days, y)
    for rows, picks in redealt.items():
        findings[rows, False].append(interval(gains[: rows // 5]))
        findings[rows, True].append(interval(daily_gains(days.ravel()[picks], y.ravel()[picks])))

# %% jupyter={"source_hidden": true}
# Figure: twenty teams, twenty intervals
figure, ax = panels()
ax.set(title="What each team finds, with its 95% interval", xlabel="Team")
ax.set(xlim=(0.3, 23), ylim=(-0.1, 0.175), xticks=range(1, 21), ylabel="Gain in F1 (empty day: 0)")
ax.spines["bottom"].set_bounds(0.3, 20.6)
ax.hlines([0, true_gain], 0.3, 20.6, colors=[colors.INK, colors.OTHER], lw=[1, 2])
marks.label(ax, 20.8, 0, "no gain", weight="normal", va="center")
marks.label(ax, 20.8, true_gain, "the truth", colors.OTHER, va="center")
ax.plot([], [], "o", color=colors.ETU, label="detected")
ax.plot([], [], "o", color=colors.GREY, mfc="white", mew=2, label="not detected")
marks.label(ax, 20.8, -0.07, "× misses\nthe truth", weight="normal", va="center")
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
        f"With {rows:,} rows {how}, **{found.sum()} of the 20 teams** detect the gain. "
        f"The interval misses the truth for {wrong.sum() or 'none'} of them."
    )


twenty_teams = explore(
    figure,
    draw_teams,
    rows=Slider("Held-out rows for each team", row_counts, 500, play=True),
    reuse=Choice("The rows are", {"used once": False, "reshuffled into 1,000 days": True}),
    predict=Predict(
        "Each team's 500 rows make only 100 days. Suppose that it reshuffles them into 1,000 days. What happens to the intervals?",
        {
            "Shorter, and they still hold the truth": "That takes new rows. Reshuffled days repeat the luck of the old ones.",
            "No change: the rows are the same": "The evidence is the same, but the formula counts days, and cannot know that they are copies.",
            "Shorter, and many miss the truth": "Each closes in on what that team's own rows say, which is not the truth.",
        },
        answer="Shorter, and many miss the truth",
        at={"reuse": True},
        show=True,
    ),
    presets={"Enough rows": {"rows": 5000}, "False confidence": {"rows": 200, "reuse": True}},
    alt="Twenty teams' intervals for the same true gain. With 500 rows many include zero. With "
    "5,000 none does. A menu reshuffles the same rows into more days.",
)
twenty_teams

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The gain is real for all twenty teams, and with 500 rows, used once, about half cannot see it.
# To be sure takes a few thousand. The width falls as $1/\sqrt{m}$, so halving it costs four times the rows.
#
# Reshuffling looks like a way round that. The intervals shrink, but each closes in on the luck of that
# team's own rows. Slide the rows down to 200, and half or more miss the truth, where one in twenty
# should. The tool does reshuffle, to steady its estimate, but its intervals count only the batches that your rows could fill once.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "no detectable difference means that the rules are equally good."** It means
# > that your rows cannot tell. Read the ends of the interval. If it runs from −0.004 to 0.003, the
# > choice does not matter. If it runs from −0.06 to 0.09, it may matter a good deal, and only more
# > labelled rows will say.

# %% [markdown]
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
# $\sqrt{m} = 2 \times 0.2 / 0.02 = 20$, so it takes 400 days of 10 rows. The tool holds out every row
# in turn, so a file of that size will do.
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
# the tie may only mean that the labelled rows were too few to tell these scores apart, so follow the model.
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
# On the example, at five cases a day, it lowers the cut from 0.17 to 0.10: a false alarm costs
# nothing on a day that would have scored 0 anyway. If an empty day scores 1, the cut rises instead. Unlike ETU,
# it cannot respond to a case's neighbours. `pu.tune(labels, scores, f1, by=days)` finds it exactly, with no list of cuts.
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
# ### Exercise 11.4 · An honest score
#
# *About ten minutes.* A colleague tunes a daily cut, and reports its mean daily F1 on the same days. That flatters it.
# Return a fair estimate of what the daily cut will earn on a **new** day, using every day to judge and wasting none.
# The arguments are those of Exercise 11.3, whose function you may call.


# %%
def honest_score(raw, y, cuts):
    return ...


check("11.4", honest_score)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Leave out one whole day, tune on the others, and score the day that you left out. Do that for every day.
# `np.delete(raw, i, axis=0)` is `raw` without day `i`.
#
# </details>
# <details><summary>Solution</summary>
#
# Each day is judged by a cut that never saw it. This is what `rules.compare` does, with five folds of days in place of
# single days. Leaving out rows would not do: half a day is a different batch, with a different F1.
#
# ```python
# def honest_score(raw, y, cuts):
#     daily = np.array([[f1.score(t, day >= cut) for cut in cuts] for day, t in zip(raw, y)])
#     chosen = [np.delete(daily, i, axis=0).mean(axis=0).argmax() for i in range(len(daily))]
#     return daily[np.arange(len(daily)), chosen].mean()
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. Before you tune anything, ask: **which metric, over which batches, and what does an empty day earn?**
# 2. Compare rules on rows that neither the model nor the rule was fitted to. If you have real days, hold out whole days.
# 3. Read the interval of the lead. It describes the labelled period, so keep checking what the rule earns later.

# %% [markdown]
# *In the paper:* Section 3.1 says why PU and ETU meet in large batches from one population, and Section 5.3 compares them
# when the probabilities are estimated. ETU's top $k$ also assumes that a day's cases are independent, which
# [lesson 14](14_masks.ipynb) puts to the test.
#
# On the flights, three rules whose cut moves with the day came out on top. The next lesson explains why.
#
# ← [10 · Real data](10_real_data.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [12 · Days that differ](12_days_that_differ.ipynb) →
