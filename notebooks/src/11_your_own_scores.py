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
# You have a model that scores cases, and a file of its past scores with the true answers. Which cases should you **flag**, that is, call positive?
# This lesson's tool compares several rules on your file. The rest of the lesson explains how far to trust its advice.
#
# *About 50 minutes.* Afterwards you can
#
# - compare rules on your own scores, save the best, and apply it tomorrow;
# - say why each day's rows must stay together;
# - tell a real gain from luck.
#
# Choose **Run ▸ Run All Cells** to wake the tool and the sliders. The [glossary](glossary.ipynb) has the terms.

# %%
import tempfile
import warnings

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
    precomputed,
    workbench,
)

# %% [markdown] heading="You are judged by the mean daily F1" notes="Ask who in the room knows what their own metric gives an empty day." text="A **batch** is, say, one day's payments. An empty day, 0/0, scores 0."
# ## How you are judged
#
# Cases arrive in **batches**, such as one day's payments to check for fraud. You are judged by the mean of the batches' **F1**:
#
# $$F_1 = \frac{2 \times \text{positives flagged}}{\text{flags} + \text{positives}}.$$
#
# On an **empty day**, with no positives and no flags, F1 is 0/0. We score it 0, as scikit-learn does.
# Check what yours scores, because the best rule depends on it.

# %% [markdown] heading="Four rules compete for the job" notes="Ask which of these the room uses today. Each needs more than the one above it: labels, then batches, then probabilities." text=["| rule | it flags |", "|:--|:--|", "| **cut at 0.5** | probabilities of 0.5 or more |", "| **tuned PU** | above a threshold tuned for pooled F1 |", "| **daily cut** | above a threshold tuned for mean daily F1 |", "| **calibrated ETU** | as many as give each day its best expected F1 |"]
# ## Four rules, simplest first
#
# | rule | what it flags |
# |:--|:--|
# | **cut at 0.5** | probabilities of 0.5 or more |
# | **tuned PU** | scores above one fixed threshold, tuned for the F1 of all past cases pooled |
# | **daily cut** | scores above one fixed threshold, the same every day, tuned for the mean daily F1 |
# | **calibrated ETU** | each day's likeliest cases, as many as give that day the highest expected F1 |

# %% [markdown]
# PU stands for Population Utility (lesson 3), and ETU for Expected Test Utility (lesson 4). ETU needs probabilities, so the tool first **calibrates**
# your scores: it learns what share of the cases at each score are positive.

# %% [markdown] tags=["not-in-deck"]
# The tool also tunes two **one-line rules**. Suppose that a batch has the scores 0.8, 0.5, 0.3 and 0.1.
#
# - **Top share** flags a fixed share of every batch. Set to a quarter, it flags only the 0.8.
# - **Near the top** flags scores that reach a fixed fraction of the batch's highest. Set to a half, it flags 0.8 and 0.5.
#
# The baseline, **flag everything**, ignores your model.

# %% [markdown] tags=["not-in-deck"]
# ## The tool
#
# Bring a table with a row for each case. The tool finds columns with usual names, such as `score` and `label`, and otherwise asks.
# Any scores that rank the cases will do, but they must come from **rows that the model was not trained on**.
#
# If a column holds days, choose it as the **batch column**. Otherwise rows are dealt at random into batches, of five in the opening example: a weak model that looks for handwritten 8s.
#
# Upload your files, or write `workbench("labelled.csv", "to_decide.csv")`. The second holds new cases' scores. Without a batch column, its length sets the batch size.
# Step 1 loads the labelled rows, step 2 compares the rules, and step 3 flags the new cases.

# %%
workbench()

# %% [markdown] tags=["not-in-deck"]
# ### Reading the result
#
# The tool splits the rows into five parts, called **folds**. It tests each fold with rules tuned on the other four, so every test is on **held-out** rows.
#
# It advises the best of the four rules, or a simpler one within 0.002 of its mean F1. If a one-line rule or the baseline clearly beats that rule, it is advised instead.
#
# The advised rule's **lead** over another is the difference in their mean F1. The right chart gives each lead a **95% interval**, the range of
# true leads that fit your rows. A lead is **detectable** if its interval excludes zero. Otherwise the table says that the rules **tie**.
#
# The left chart groups the rows by probability, and plots the share of each group that is positive. Reliable probabilities lie on the diagonal.
# A hollow point has fewer than ten rows.

# %% [markdown] heading="Suppose that ETU wins on four days" notes="Ask whether four wins out of four settles it."
# ## A real lead, or luck?
#
# Suppose that you try two rules on the same four days.
#
# | daily F1 | Monday | Tuesday | Wednesday | Thursday | mean |
# |:--|:-:|:-:|:-:|:-:|:-:|
# | tuned PU | 0.5 | 0.4 | 0.7 | 0.8 | 0.6 |
# | ETU | 1.0 | 0.5 | 0.8 | 0.9 | 0.8 |
# | **ETU's lead** | 0.5 | 0.1 | 0.1 | 0.1 | **0.2** |

# %% [markdown] heading="Four wins out of four could be luck" notes="Four times the days roughly halve the interval. If an interval includes zero, we say that the two rules tie." text=["The 95% interval, from $m$ independent daily leads with standard deviation $\\sigma$:", "", "$$\\text{mean lead} \\pm t \\, \\frac{\\sigma}{\\sqrt{m}} = 0.2 \\pm 0.32$$", "", "It includes zero, so the rules **tie**."]
# Take the leads on $m$ days, with standard deviation $\sigma$. If the days are independent, and the leads not too few or too skewed, the 95% interval is
#
# $$\text{mean lead} \pm t \, \frac{\sigma}{\sqrt{m}}.$$
#
# The factor $t$, from Student's distribution, is 3.18 for four days, and close to 2 from thirty on.
#
# Here $\sigma = 0.2$, so the interval is 0.2 ± 0.32. It includes zero, so the lead is not detectable: four wins could be luck.


# %%
def interval(daily_leads):
    m = len(daily_leads)
    t = stats.t.ppf(0.975, m - 1)
    half_width = t * np.std(daily_leads, ddof=1) / np.sqrt(m)
    return np.mean(daily_leads) + np.array([-half_width, half_width])


by_pu, by_etu = np.array([0.5, 0.4, 0.7, 0.8]), np.array([1.0, 0.5, 0.8, 0.9])
print("ours ", interval(by_etu - by_pu).round(3))
print("SciPy", np.round(stats.ttest_rel(by_etu, by_pu).confidence_interval(), 3))

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 11.1 · The price of proof
#
# Put your answer in place of `...` and run the cell.
#
# A team gets 10 cases a day, and its daily leads have a standard deviation of 0.2. How many labelled
# **rows** does it need for an interval of ± 0.02? Take $t = 2$.

# %%
rows_needed = ...
check("11.1", rows_needed)

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Hint</summary>
#
# Set $t \, \sigma / \sqrt{m}$ equal to 0.02 and solve for $m$. What does $m$ count?
#
# </details>
# <details><summary>Solution</summary>
#
# $\sqrt{m} = 2 \times 0.2 / 0.02 = 20$, so it takes 400 days of 10 rows. The tool holds out every row
# in turn, so the team needs no further rows for tuning.
#
# ```python
# rows_needed = 400 * 10
# ```
#
# </details>

# %% [markdown] tags=["not-in-deck"]
# ## The tool's work, in code
#
# First we make the example's scores. `cross_val_predict` scores each row with a model that was not trained on it.

# %%
digits = datasets.load("digits")
top_rows = digits.X[:, :24]  # the model is weak because it sees only the top three rows of pixels
model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
folds = KFold(shuffle=True, random_state=0)
chances = cross_val_predict(model, top_rows, digits.y, cv=folds, method="predict_proba")

table = pd.DataFrame({"score": chances[:, 1].round(4), "label": digits.y})  # the chance of an 8
history = scores.read(table)  # a file's path works too
history

# %% [markdown] tags=["not-in-deck"]
# One call compares the rules. In its table, `utility` is the mean F1, with an interval from `low` to `high`.

# %%
f1 = metrics.get("f1")
report = rules.compare(history.labels, history.scores, batch_size=5)
report.summary.round(3)

# %% [markdown] heading="ETU's lead has a price in reviews" notes="The lesson's tool makes this table from any file of scores and labels. It tests each rule on rows that the rule was not tuned on." text=["A weak model looks for handwritten 8s, in held-out batches of five.", "", "| rule | mean F1 | flags a batch | pooled F1 |", "|:--|:-:|:-:|:-:|", "| cut at 0.5 | 0.055 | 0.1 | 0.211 |", "| tuned PU | 0.198 | 0.8 | **0.411** |", "| daily cut | 0.247 | 1.5 | 0.399 |", "| calibrated ETU | **0.256** | 1.8 | 0.326 |"]
# **ETU's lead has a price.** It flags something every day, and needs 1.8 flags a batch to tuned PU's 0.8. Its pooled F1 is lower, 0.33 against 0.41.
#
# The intervals are wide, because some days are hard for every rule. A lead compares two rules on the same days, so its interval is narrower.
# Even so, ETU's lead over the daily cut is not detectable.

# %%
lead_and_interval = report.lead("calibrated ETU", "daily cut")
print("ETU's lead is {:.3f}, with an interval from {:.3f} to {:.3f}".format(*lead_and_interval))

# %% [markdown] tags=["not-in-deck"]
# Now decide a new batch of five cases. A 1 is a flag, and the rules disagree about B, C and D.

# %%
today = pd.DataFrame({"score": [0.03, 0.34, 0.12, 0.41, 0.08]}, index=list("ABCDE"))
today["calibrated probability"] = report.decide(today.score).probabilities
for rule in rules.NAMES:
    today[rule] = report.decide(today.score, rule=rule).labels
today.round(2)

# %% [markdown] tags=["notes-next"]
# ## Does the advice depend on the batch?
#
# A weak model looks for handwritten 8s. We deal its scores at random into batches of several sizes. At each size, we measure ETU's lead over the three threshold rules.

# %%
labels, raw_scores = history.labels, history.scores
batch_sizes = [2, 5, 10, 20, 50, 100]
threshold_rules = ["cut at 0.5", "tuned PU", "daily cut"]


@precomputed.cache  # stored with the course, and run again if you change the scores
def leads_of_etu(n):
    """For each threshold rule: ETU's lead over it, and the two ends of the interval."""
    found = rules.compare(labels, raw_scores, batch_size=n)
    return {rule: found.lead("calibrated ETU", rule) for rule in threshold_rules}


# %% heading="In large, alike batches, tuned PU ties ETU" jupyter={"source_hidden": true} notes="The model sees only the top three rows of pixels. About one image in ten is an 8, so many days of five hold none."
# Figure: ETU's lead over three thresholds, against the size of the batch
rivals = {"cut at 0.5": marks.HALF, "tuned PU": marks.PU, "daily cut": marks.CUT}

figure, (left, right) = panels(2)
left.set(title="ETU's lead over each threshold", xlim=(1.75, 114), ylabel="Lead in mean daily F1")
marks.log_axis(left, "Cases in a batch, n", batch_sizes)
right.set(title="At this size, with 95% intervals", xlim=(-0.2, 2.9), yticklabels=[], xticks=[])
right.set_xlabel("A filled marker is a detectable lead")
for ax in left, right:
    ax.set(ylim=(-0.11, 0.36), yticks=[-0.1, 0, 0.1, 0.2, 0.3])
    ax.axhline(0, color=colors.INK, lw=1)
for place, (name, style) in enumerate(rivals.items()):
    marks.label(right, place - 0.1, -0.09, name, style)
    left.plot([], [], label=name, **style)
left.legend(loc="upper center", ncols=3, columnspacing=0.8, handlelength=1.4, borderaxespad=0)


def draw_rules(left, right, n):
    beaten = []
    for i, (name, style) in enumerate(rivals.items()):
        marks.line(
            left, batch_sizes, [leads_of_etu(size)[name][0] for size in batch_sizes], style, now=n
        )
        lead, low, high = leads_of_etu(n)[name]
        fill = style["color"] if low > 0 or high < 0 else "white"
        marks.line(right, [i, i], [low, high], style["color"], lw=3)
        right.plot(i, lead, style["marker"], ms=11, mec=style["color"], mfc=fill, mew=2)
        text = f"{lead:+z.3f}".replace("-", "−")
        marks.label(right, i + 0.14, max(lead, 0.025), text, style, va="center")
        beaten += [name if name == "tuned PU" else f"the {name}"] * int(low > 0)
    which = f": {' and '.join(beaten)}" if 0 < len(beaten) < 3 else ""
    return f"In batches of {n}, **ETU beats {len(beaten)} of 3 thresholds** detectably{which}."


three_rules = explore(
    figure,
    draw_rules,
    n=Slider("Cases in a batch, n", batch_sizes, 5, drag=Handle(left)),
    predict=Predict(
        "In batches of five, ETU beats both the cut at 0.5 and tuned PU. Which of them does it still beat in batches of **100**?",
        {
            "Both": "A batch of 100 is much like all the rows pooled, for which PU's threshold was tuned.",
            "Only the cut at 0.5": "Tuned PU catches up as the batches grow. The threshold 0.5 is too high for F1 at any size.",
            "Neither": "Only a tuned threshold catches up. The threshold 0.5 flags too little at any size.",
        },
        answer="Only the cut at 0.5",
        at={"n": 100},
    ),
    presets={"Two a day": {"n": 2}, "A hundred a day": {"n": 100}},
    alt="ETU's lead over three thresholds against batch size, and with intervals at one size. "
    "Its lead over the tuned thresholds fades as batches grow, and its lead over the cut at 0.5 stays.",
)
three_rules

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Tuned PU ties ETU at 100, because these batches are all alike and each holds about ten positives. The tool then advises tuned PU, as the simpler rule.
# The daily cut is retuned for each size, and ties ETU from five cases on.
#
# </details>
#
# If a threshold ties ETU, remember that it is easier to explain, and can decide a case without waiting for the batch. But ETU needs no retuning when
# the batch size changes.

# %% [markdown] tags=["notes-next"]
# ## Keep the days together
#
# So far we dealt rows into batches at random, which makes all batches alike. Real days differ.
#
# Take flights from New York. Each noon, a model scores the day's remaining flights. A positive is a **disrupted** flight: cancelled, or badly delayed.
# With the labels for May to August, we compare the rules twice: on random batches as large as a day, and on the real days.

# %%
flights = datasets.predictions("flights")
log = pd.DataFrame({"day": flights.by, "score": flights.scores, "label": flights.y})
summer, later = log[log.day < "2013-09-01"], log[log.day >= "2013-09-01"]

# %% [markdown] tags=["notes-next"]
# In the second comparison, each day is tested with rules that were tuned on earlier days only, as it would be in real use.

# %%
dealt = rules.compare(summer.label, summer.score, batch_size=576)  # an average day's flights
# `by` keeps each day's rows together, and `forward` tunes on earlier days only.
by_day = rules.compare(summer.label, summer.score, by=summer.day, forward=True)
print(f"Advice: {dealt.best} on random batches, and {by_day.best} on real days")
pd.DataFrame(
    {"mean F1, random batches": dealt.batches.mean(), "mean F1, real days": by_day.batches.mean()}
).round(2)

# %% [markdown] heading="Here random batches flatter every rule" notes="Random batches flatter every rule, and hide the differences between the tuned rules and ETU." text=["New York's flights, May to August: which will be disrupted?", "", "| mean F1 | random batches | real days |", "|:--|:-:|:-:|", "| cut at 0.5 | 0.23 | 0.10 |", "| tuned PU | 0.39 | 0.24 |", "| daily cut | 0.39 | 0.29 |", "| calibrated ETU | 0.39 | 0.30 |"]
# On random batches, the advice is tuned PU, with a mean F1 of 0.39. On the real days that rule earns only 0.24, and ETU earns 0.30.
# Every random batch mixes calm weather with storms, so it is unlike any real day.
#
# **If you are judged by the day, compare by the day.**

# %% [markdown]
# On the real days, both one-line rules tie ETU. [Lesson 12](12_days_that_differ.ipynb) explains why.

# %% [markdown] tags=["not-in-deck"]
# ## Apply it tomorrow
#
# Save the advised rule, here ETU, in a small file. Once loaded, it needs no labels. We let it decide September to December.

# %%
with tempfile.TemporaryDirectory() as folder:
    by_day.save(f"{folder}/rule.json")
    saved_rule = rules.load(f"{folder}/rule.json")

# `decide` warns that the new scores look different. We print that warning ourselves, below.
with warnings.catch_warnings(action="ignore"):
    autumn = saved_rule.decide(later.score, by=later.day)
actual = f1.score_batches(later.label, autumn.labels, by=later.day)
low, high = by_day.table.loc["calibrated ETU", ["low", "high"]]
print(f"Interval for the mean daily F1 in the summer: {low:.2f} to {high:.2f}")
print(f"Mean daily F1 that ETU expects, from its probabilities: {autumn.expected.mean():.2f}")
print(f"Mean daily F1 on the true labels: {actual.mean():.2f}")
print("Warning:", *autumn.cautions)

# %% [markdown] heading="An interval is not a forecast" notes="We saved the summer's rule, and let it decide the autumn. Ask what went wrong. The calculation was right, but the interval described the summer." text=["| | May to August | September to December |", "|:--|:-:|:-:|", "| ETU's mean daily F1 | 0.26 to 0.34 | **0.19** |", "| flights disrupted | 18% | 10% |"]
# ### An interval is not a forecast
#
# On the summer's days, the interval for ETU's mean F1 ran from 0.26 to 0.34. In the next four months ETU earned only **0.19**.
#
# The **prevalence**, the share of cases that are positive, fell from 18% to 10%. F1 is harder to earn when positives are rare.
# The scores hinted at the change, but only new labels showed its size.

# %% [markdown] tags=["not-in-deck"]
# ### A cap on flags, and the terminal
#
# If you can review only so many cases in a batch, pass that number to `rules.compare` as `max_positives`. A saved rule's `decide` takes today's cap in the same way.
#
# In a terminal, `etu-lab compare summer.csv --by day --forward --save rule.json` compares the rules and saves the advised one. Then
# `etu-lab decide rule.json today.csv --cap 40 --to flags.csv` flags at most 40 new cases a day.

# %% [markdown] heading="In a simulation, we know the true lead" text=["10% fraud, true probabilities, five cases a day:", "", "$$\\text{ETU's mean F1} - \\text{the daily cut's} \\approx 0.03$$", "", "Twenty teams each compute an interval from their own rows."]
# ## How many rows does it take?
#
# A lead that is not detectable may still be real. To see this, we simulate a model that gives true probabilities, with 10% fraud, at five cases a day. Here we know the truth:
# ETU leads the best daily cut, a threshold of 0.09, by about 0.03 in mean F1.
#
# Twenty teams each collect their own labelled rows, and compute an interval for that lead.

# %% jupyter={"source_hidden": true}
# Simulation: twenty teams' rows, and the true lead
population = populations.Binormal(prevalence=0.1)  # lesson 3's simulated model
team_chances = population.sample((20, 1000, 5), rng=0)  # 20 teams, 1,000 days, 5 cases a day
team_labels = np.random.default_rng(1).random(team_chances.shape) < team_chances


@precomputed.cache
def over_many_days():
    """Expected daily F1, over very many days: ETU's, and that of each threshold up to 0.3."""
    days = population.sample((40_000, 5), rng=2)
    curves = etu.curves(days)  # each day's expected F1 with 0, 1, ..., 5 flags
    flagged = [(days >= percent / 100).sum(axis=1) for percent in range(31)]
    by_threshold = [curves[np.arange(len(days)), k].mean() for k in flagged]
    return {"ETU": curves.max(axis=1).mean(), "thresholds": by_threshold}


true_lead = over_many_days()["ETU"] - over_many_days()["thresholds"].max()

# %% [markdown] tags=["notes-next"]
# More days give a narrower interval. So a team might be tempted to **reshuffle**: deal the same rows again and again, into 1,000 days. We try that too.


# %%
def leads_by_day(chances, y):
    """Each day's F1 under ETU, minus its F1 under the daily cut. Each row is a day."""
    both = etu.decide(chances, axis=1).labels, chances >= 0.09
    by_etu, by_threshold = (metrics.get("f1").score_batches(y, flags, axis=1) for flags in both)
    return by_etu - by_threshold


@precomputed.cache
def findings(rows):
    """Each team's interval from its first rows: used once, and reshuffled into 1,000 days."""
    shuffle = np.random.default_rng(3).permutation
    deals = {
        "once": np.arange(rows).reshape(-1, 5),
        "reshuffled": np.resize([shuffle(rows) for _ in range(50)], (1000, 5)),
    }
    teams = list(zip(team_chances.reshape(20, -1), team_labels.reshape(20, -1), strict=True))
    return {
        how: [interval(leads_by_day(eta[days], y[days])) for eta, y in teams]
        for how, days in deals.items()
    }


row_counts = [200, 300, 500, 1000, 2000, 3000, 5000]

# %% heading="Reused rows give narrow intervals that often miss" jupyter={"source_hidden": true}
# Figure: twenty teams, twenty intervals
figure, ax = panels()
ax.set(title="What each team finds, with its 95% interval", xlabel="Team")
ax.set(xlim=(0.3, 23.4), ylim=(-0.1, 0.175), xticks=range(1, 21), ylabel="ETU's lead in F1")
ax.spines["bottom"].set_bounds(0.3, 20.6)
ax.hlines([0, true_lead], 0.3, 20.6, colors=[colors.INK, colors.OTHER], lw=[1, 2])
marks.label(ax, 20.8, 0, "no lead", weight="normal", va="center")
marks.label(ax, 20.8, true_lead, "true lead", colors.OTHER, va="center")
ax.plot([], [], "o", color=colors.ETU, label="detected")
ax.plot([], [], "o", color=colors.GREY, mfc="white", mew=2, label="not detected")
marks.label(ax, 20.8, -0.07, "× misses the\ntrue lead", weight="normal", va="center")
ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, handletextpad=0, borderaxespad=0.1)


def draw_teams(ax, rows, reuse):
    low, high = findings(rows)["reshuffled" if reuse else "once"].T
    team, middle = np.arange(1, 21), (low + high) / 2
    found, wrong = low > 0, (low > true_lead) | (high < true_lead)
    ax.vlines(team, low, high, colors=np.where(found, colors.ETU, colors.GREY), lw=2.5)
    ax.plot(team[found], middle[found], "o", color=colors.ETU)
    ax.plot(team[~found], middle[~found], "o", color=colors.GREY, mfc="white", mew=2)
    ax.plot(team[wrong], np.full(wrong.sum(), -0.088), "x", color=colors.INK, mew=2)
    how = "reshuffled into 1,000 days" if reuse else f"dealt once into {rows // 5:,} days"
    detect = f"{found.sum()} of 20 teams detect the lead"
    verb = "misses" if wrong.sum() < 2 else "miss"
    miss = f"{wrong.sum() or 'none'} of the 20 intervals {verb} the true lead"
    if reuse:
        return f"With {rows:,} rows {how}, {detect}, and **{miss}**."
    return f"With {rows:,} rows {how}, **{detect}**, and {miss}."


twenty_teams = explore(
    figure,
    draw_teams,
    rows=Slider("Labelled rows for each team", row_counts, 500, play=True),
    reuse=Choice("The rows are", {"used once": False, "reshuffled into 1,000 days": True}),
    predict=Predict(
        "Each team's 500 rows make only 100 days. Now each team deals the same rows into 1,000 days. What happens to the intervals?",
        {
            "Narrower, and still right": "That would take new rows. Reshuffled days repeat the luck of the old rows.",
            "No change": "The evidence is the same. But the formula counts days, and cannot know that they share their rows.",
            "Narrower, and often wrong": "Each interval narrows around the lead in that team's own rows, which is partly luck.",
        },
        answer="Narrower, and often wrong",
        at={"reuse": True},
        show=True,
    ),
    presets={"Enough rows": {"rows": 5000}, "Few rows, reshuffled": {"rows": 200, "reuse": True}},
    alt="Twenty teams' intervals for the same true lead. With 500 rows many include zero. With "
    "5,000 none does. A menu reshuffles the same rows into more days.",
)
twenty_teams

# %% [markdown]
# <details><summary>What to notice</summary>
#
# With 500 rows, used once, about half of the teams cannot detect the real lead. Nearly all can with a few thousand rows.
#
# Reshuffling narrows the intervals, but around each team's own luck. Slide the rows down to 200, and over half of the intervals miss the true lead, where one in twenty
# should. The tool avoids this mistake: its intervals count each row once.
#
# </details>

# %% [markdown] heading="A tie does not mean \u201cequally good\u201d" notes="Both intervals are ties. Ask which of the two would justify paying for more labels." text=["| the lead's interval | verdict | what it tells you |", "|:--|:--|:--|", "| \u22120.004 to 0.003 | a tie | the choice hardly matters |", "| \u22120.06 to 0.09 | a tie | you need more labelled rows |"]
# > **The misconception: "if two rules tie, they are equally good."** A tie means only that no lead is detectable in your rows. Read the ends of the interval.
# > If it runs from −0.004 to 0.003, the choice hardly matters. If it runs from −0.06 to 0.09, you need more labelled rows.

# %% [markdown]
# ## Exercises
#
# ### Exercise 11.2 · A tie at the cap
#
# Four cases have scores 0.62, 0.55, 0.71 and 0.68, and calibration gives them all the
# probability 0.6. You may flag at most two. Which flags are best for F1? Give a 0 or a 1 for each case.

# %%
flags = [..., ..., ..., ...]
check("11.2", flags)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `etu.curve([0.6] * 4, f1)` gives the expected F1 with no flags, one flag, and so on. That says how many to flag. What else do you know about the four cases?
#
# </details>
# <details><summary>Solution</summary>
#
# Each extra flag raises the expected F1, so use both flags. The calibrated probabilities cannot say which two cases to take. But they may be equal
# only because there were too few labelled rows to tell these scores apart. So take the two highest scores, as the tool does.
#
# ```python
# flags = [0, 0, 1, 1]
# ```
#
# </details>
#
# ### Exercise 11.3 · The daily cut
#
# The scores `raw` and the labels `y` are arrays with a row for each day, and `cuts` lists thresholds. Return the threshold for which
# flagging `raw >= threshold` has the highest mean daily F1. `f1.score(labels, flags)` gives one day's F1.


# %%
def best_daily_cut(raw, y, cuts):
    return ...


check("11.3", best_daily_cut)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Write a function that takes a threshold, scores each day, and returns the mean. `max(cuts, key=that_function)` then picks the best threshold.
#
# </details>
# <details><summary>Solution</summary>
#
# On the handwritten 8s, at five cases a day, tuning for the daily F1 lowers the threshold from 0.17 to 0.10. The reason is that a day with no
# positives scores 0 anyway, so a wrong flag on it costs nothing.
#
# In the library, `pu.tune(labels, scores, f1, by=days)` finds the daily cut, and needs no list of thresholds.
#
# ```python
# def best_daily_cut(raw, y, cuts):
#     def mean_daily_f1(threshold):
#         return np.mean([f1.score(labels, day >= threshold) for day, labels in zip(raw, y)])
#
#     return max(cuts, key=mean_daily_f1)
# ```
#
# </details>
#
# ### Exercise 11.4 · An honest score
#
# *About ten minutes.* A daily cut looks too good on the days that tuned it. Return a fair estimate of its mean F1 on **new** days.
# Test on every day, and tune on as many as you fairly can. The arguments are those of Exercise 11.3.


# %%
def honest_score(raw, y, cuts):
    return ...


check("11.4", honest_score)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Leave out one whole day, tune on the others with `best_daily_cut`, and score the day that you left out. Do that for every day.
# `np.delete(raw, i, axis=0)` is `raw` without day `i`.
#
# </details>
# <details><summary>Solution</summary>
#
# Each day is tested with a threshold that was tuned without it. `rules.compare` does the same, but leaves out a fifth of the days at a time.
# Leaving out single rows would not do, because part of a day is a different batch, with a different F1.
#
# ```python
# def honest_score(raw, y, cuts):
#     # A row for each day, and a column for each threshold.
#     daily = np.array([[f1.score(labels, day >= t) for t in cuts] for day, labels in zip(raw, y)])
#     held_out = []
#     for i in range(len(daily)):
#         best = np.delete(daily, i, axis=0).mean(axis=0).argmax()
#         held_out.append(daily[i, best])
#     return np.mean(held_out)
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. Ask: which metric, over which batches, and what does an empty day score?", "2. Compare rules on held-out rows. Keep real days whole.", "3. Read the lead's interval, and keep checking later."]
# ## Remember
#
# 1. First ask: **which metric, over which batches, and what does an empty day score?**
# 2. Compare rules on rows that neither the model nor the rule was fitted to. If you have real days, hold out whole days.
# 3. Read the interval of the lead. It describes only the period that you have labels for, so keep checking later.

# %% [markdown]
# *In the paper:* Section 3.1 says why PU and ETU agree in large batches from one population. Section 5.3 compares them
# on estimated probabilities. ETU also assumes that a day's cases are independent, which [lesson 14](14_masks.ipynb) tests.
#
# ← [10 · Real data](10_real_data.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [12 · Days that differ](12_days_that_differ.ipynb) →
