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
# daily values are averaged. The model is the same, but the best decisions change.
#
# *About 55 minutes.* Afterwards you can
#
# - compute the expected F1 of a decision about a batch, by hand and in code;
# - find the best decision among $2^n$ by looking at only $n + 1$;
# - say what that gains over a threshold, and when it is not worth the trouble.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

# %%
from functools import cache
from itertools import product

import numpy as np

from etu_lab import etu, metrics, populations, pu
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

# %% [markdown] heading="Each outcome of a day gets its own F1" notes="Let the room work out the expected F1 of flagging A alone before you show the table." text=["Two independent cases: A is fraud with chance 0.8, and B with 0.3.", "", "$$F_1 = \\frac{2 \\times \\text{frauds caught}}{\\text{flagged} + \\text{frauds}}$$", "", "Weigh the four outcomes by their chances. 0/0 scores 0."]
# ## A batch of two, by hand
#
# Today two cases arrive. Case A is fraud with probability $\eta_A = 0.8$ and case B with
# probability $\eta_B = 0.3$, independently. For each possible outcome,
# work out $F_1 = 2\,\mathrm{TP} / (\text{flagged} + \text{frauds})$. Then weigh the four values by their chances.
#
# An *empty day*, with no fraud and no flags, has an F1 of 0/0. It scores 0, as lesson 2 explained.

# %% [markdown] heading="Flagging A alone is best on average" notes="Flagging nothing never scores. Ask why flagging both loses: B is probably a false alarm." text=["| frauds | chance | flag A | flag B | flag both |", "|:--|:-:|:-:|:-:|:-:|", "| A and B | 0.24 | 2/3 | 2/3 | 1 |", "| A alone | 0.56 | 1 | 0 | 2/3 |", "| B alone | 0.06 | 0 | 1 | 2/3 |", "| neither | 0.14 | 0 | 0 | 0 |", "| **expected F1** | | **0.72** | 0.22 | 0.65 |"]
# | frauds | chance | flag nothing | flag A | flag B | flag both |
# |:--|:--|:-:|:-:|:-:|:-:|
# | A and B | 0.8 × 0.3 = 0.24 | 0 | 2/3 | 2/3 | 1 |
# | A alone | 0.8 × 0.7 = 0.56 | 0 | 1 | 0 | 2/3 |
# | B alone | 0.2 × 0.3 = 0.06 | 0 | 0 | 1 | 2/3 |
# | neither | 0.2 × 0.7 = 0.14 | 0 | 0 | 0 | 0 |
# | **expected F1** | | 0 | **0.72** | 0.22 | 0.65 |

# %% [markdown]
# Flagging A alone wins.

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 4.1 · Two coin flips
#
# Two cases are each fraud with probability ½, and you flag both. What is your expected F1? Give a fraction, or two decimals.
#
# Put your answer in place of `...` and run the cell.

# %%
answer = ...
check("4.1", answer)

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Hint</summary>
#
# Copy the table above. There are four outcomes, equally likely.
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

# %% [markdown] heading="ETU averages over all outcomes" notes="The sum is one column of the table, so the bottom row held the ETU of each of the four decisions." text=["The **Expected Test Utility** of a decision $h$ about one batch:", "", "$$\\mathrm{ETU}(h) = \\sum_{\\text{outcomes } y} P(y) \\, \\Phi(\\hat u, \\hat v, \\hat p)$$", "", "$\\hat u$, $\\hat v$, $\\hat p$: the shares of this batch that are caught, flagged, and fraud."]
# ### The definition
#
# Take $n$ independent cases with probabilities $\eta_1, \dots, \eta_n$. A *decision* $h$ flags or passes each one. Its **Expected Test Utility** (ETU) is the
# metric $\Phi$, averaged over every outcome $y$, a list of true labels:
#
# $$\mathrm{ETU}(h) = \sum_{y} P(y) \, \Phi(\hat u, \hat v, \hat p), \qquad P(y) = \prod_{i=1}^{n} \eta_i^{y_i} (1 - \eta_i)^{1 - y_i}.$$
#
# $P(y)$ is the table's "chance": multiply $\eta_i$ for each fraud and $1 - \eta_i$ for each honest case. The hats show that $u$, $v$ and $p$ are shares of *this batch*, which is the "test" in the name.

# %% [markdown] tags=["not-in-deck"]
# The table's bottom row is the ETU of each of the four decisions, with F1 as the metric.

# %%
f1 = metrics.get("f1")


def expected_f1(eta, flags):
    """One column of the table: the F1 of each outcome, weighed by its chance."""
    outcomes = np.array(list(product([0, 1], repeat=len(eta))))
    chances = np.where(outcomes, eta, 1 - np.array(eta)).prod(axis=1)
    return sum(chance * f1.score(y, flags) for y, chance in zip(outcomes, chances, strict=True))


# %% [markdown] tags=["not-in-deck"]
# The library gets the same values without listing the outcomes, so it copes with large batches.

# %%
for flags in [0, 0], [1, 0], [0, 1], [1, 1]:
    ours, library = expected_f1([0.8, 0.3], flags), etu.utility([0.8, 0.3], flags)
    print(f"flags {flags}:  ours {ours:.4f}  library {library:.4f}")

# %% [markdown] heading="PU and ETU average in opposite orders" notes="These are the pooled F1 and the mean F1 of lesson 2. PU is always blue in the figures, and ETU orange." text=["| | first | then | its best rule |", "|:--|:--|:--|:--|", "| **PU** | average the counts | apply the metric | one threshold |", "| **ETU** | apply the metric | average | a decision for each batch |"]
# ### Two averages, two rules
#
# Population Utility (PU) averages the counts and then applies the metric. ETU applies the metric to each outcome and then averages.
#
# From here on, each name also means the rule that maximises it. **PU** is lesson 3's threshold, and **ETU** takes the best decision for each batch.

# %% [markdown] tags=["notes-next"]
# ## One case, four others
#
# Case A has a 35% chance of being fraud. Do you flag it? It arrives with four other cases, whose chances of fraud are all equal: low on a *quiet* day, and high on a *busy* day.
#
# The next figure's left panel shows ETU's decision. In the right panel, the orange curve is the lowest probability at which A is flagged, and the dot is today's batch.

# %%
grid = np.linspace(0.001, 0.999, 40)


def lowest_flagged():
    """For each probability of the other four, the lowest probability at which A is flagged."""
    tried = np.linspace(0, 0.51, 256)
    a, others = np.meshgrid(tried, grid)  # every pair of probabilities
    batches = np.stack([a, *[others] * 4], axis=-1)
    flags = etu.decide(batches, axis=-1).labels  # ETU's decision for each batch
    return tried[flags[..., 0].argmax(axis=1)]  # the first that flags A


lowest_for_a = lowest_flagged()

# %% heading="One case, one probability, two decisions" jupyter={"source_hidden": true} notes="Take a show of hands on case A before the vote."
# Figure: case A beside four other cases
figure, (left, right) = panels(2)
left.set(title="Today's batch", ylabel="Chance of fraud, η", xlim=(-0.6, 4.6), ylim=(0, 1.12))
left.set(xlabel="Case", xticks=range(5), xticklabels=list("ABCDE"))
right.set(title="What happens to case A", xlim=(0, 1), ylim=(0, 1.12))
right.set(xlabel="Chance of fraud of each other case", ylabel="Chance of fraud of A")
for place, mood in (0.2, "quiet"), (0.8, "busy"):
    right.text(place, 1.04, mood, ha="center", color=colors.GREY)


def draw_neighbours(left, right, a, others):
    eta = np.array([a, *[others] * 4])
    best = etu.optimum(eta)
    left.bar(range(5), eta, color=np.where(best.labels, colors.ETU, colors.FAINT))
    for case in np.flatnonzero(best.labels):
        marks.label(left, case, 0.02, "flag", "white", ha="center")
    right.fill_between(grid, lowest_for_a, 1, color=colors.ETU, alpha=0.15, lw=0)
    marks.line(right, grid, lowest_for_a, marks.ETU)
    high, low = 0.82 if a < 0.75 else 0.6, 0.08 if a > 0.2 else 0.27  # clear of the dotted line
    marks.label(right, 0.5, high, "A is flagged", marks.ETU, ha="center")
    marks.label(right, 0.98, low, "A is passed", colors.GREY, ha="right")
    right.axhline(a, color=colors.GREY, lw=1, ls=":")
    fill = colors.ETU if best.labels[0] else "white"
    right.plot(others, a, "o", ms=12, mfc=fill, mec=colors.INK, mew=2, clip_on=False)
    return (
        f"At {a:.2f}, beside four cases at {others:.2f}, **case A is "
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
    predict=Predict(
        "Case A, at 35%, is flagged when the other four are at 25%. Now they rise to 80%. Which gives the higher expected F1?",
        {
            "Flag A: its own chance has not moved": "A's chance is the same, but the F1 that it must improve on is now much higher.",
            "Flag A: more fraud is about": "The cases are independent, so the other four tell you nothing about whether A is fraud.",
            "Pass A: it would now lower the F1": "The four likely cases already give a high F1. Adding A, probably a false alarm, lowers it.",
        },
        answer="Pass A: it would now lower the F1",
        at={"others": 0.8},
    ),
    presets={
        "A quiet day": {"others": 0.1},
        "A busy day": {"others": 0.8},
    },
    alt="Five cases as bars, and a map of when case A is flagged. The probability that A needs "
    "rises as the other four grow more suspicious.",
)
neighbours

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag the four bars up and down. A is flagged while the others are at 0.58 or below, and passed from 0.59. Its own probability never moved.
#
# On a quiet day, A is one of your best chances to score at all. On a busy day the other four already give a high F1, and flagging A would lower it.
#
# </details>

# %% [markdown] tags=["notes-next"]
# The orange curve is lesson 3's law, applied to one batch: **flag a case if its probability is above about half the batch's expected F1.**
# A busy day has a high expected F1, so a case needs a high probability to be worth flagging.

# %% [markdown] heading="No threshold is best for every batch" notes="Case A was flagged and then passed, and its probability never moved. No threshold can do that." text=["ETU flags a case when, roughly,", "", "$$\\text{its chance} > \\frac{\\text{the batch's expected F1}}{2}$$", "", "A busy day has a high expected F1, so its threshold is high."]
# > **The misconception: "with true probabilities, each case can be decided on its own."** That
# > is true for accuracy, a sum over cases. But F1 is a ratio, so what a flag adds depends on the rest of the batch.
# > No fixed threshold is best for every batch.

# %% [markdown] tags=["notes-next"]
# ## Thirty-two decisions
#
# A batch of $n$ cases allows $2^n$ decisions: over a billion for 30 cases. Five cases allow only 32, so we can try them all.
#
# In the next figure, each dot is a decision, in the column for its number of flags, $k$. Letters name the cases flagged by each column's best decision. The star is the best of all.

# %%
decisions = outcomes = np.array(list(product([0, 1], repeat=5)))  # all 32 lists of 0s and 1s
counts = decisions.sum(axis=1)


def value_of_each(eta, metric):
    """The ETU of each of the 32 decisions."""
    chances = np.where(outcomes, eta, 1 - eta).prod(axis=1)
    tp = decisions @ outcomes.T  # a row for each decision, a column for each outcome
    u, v, p = tp / 5, counts[:, None] / 5, outcomes.mean(axis=1)
    return metrics.get(metric)(u, v, p) @ chances


# %% heading="The metric decides how many cases to flag" jupyter={"source_hidden": true} notes="Ask how many of the 32 decisions could be ruled out without computing anything." text="Five cases allow 32 decisions. Each dot is one of them."
# Figure: all 32 decisions about five cases
named = {"F1": "f1", "F2": "f2", "Jaccard": "jaccard", "accuracy": "accuracy"}

figure, (left, right) = panels(2, widths=[2, 3])
left.set(title="Today's batch", ylabel="Chance of fraud, η", xlim=(-0.6, 4.6), ylim=(0, 1.12))
left.set(xlabel="Case", xticks=range(5), xticklabels=list("ABCDE"))
right.set(title="Every possible decision", xlabel="Number of cases flagged, k")
right.set(ylabel="Expected metric", xlim=(-0.5, 5.5), ylim=(-0.03, 1))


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
        f"{best.k} likeliest. Its ETU is {best.utility:.3f}."
    )


top_k = explore(
    figure,
    draw_decisions,
    e=Slider("Case E", steps(0.02, 0.98, 0.02), 0.4, drag=Handle(left, "y", at=4)),
    metric=Choice("Metric", named),
    predict=Predict(
        "Under F1, the best decision (★) flags A, B and E. Switch to **F2**, which favours recall. What changes?",
        {
            "More cases are flagged": "F2 punishes a miss more than F1 does, so flagging C as well now pays.",
            "Fewer cases are flagged": "Fewer flags would help precision. Recall needs more flags, so the star moves right.",
            "Three are flagged, but different ones": "Among decisions with three flags, the three likeliest cases are still the best. Only the number changes.",
        },
        answer="More cases are flagged",
        at={"metric": "f2"},
        show=True,
    ),
    presets={"E is unlikely": {"e": 0.04}, "E is near certain": {"e": 0.96}},
    alt="The expected value of all 32 decisions about five cases, against the number flagged. "
    "For each number, the best decision flags the likeliest cases.",
)
top_k

# %% [markdown]
# <details><summary>What to notice</summary>
#
# F1 flags three cases. Accuracy stops at two cases and F2 goes on to four. So the metric decides how many cases to flag.
#
# Now drag case E up past the others, and read the letters. Whichever metric you choose, the best decision in column $k$ always flags the $k$ likeliest cases.
#
# </details>

# %% [markdown] tags=["notes-next"]
# Why the likeliest? If you flag one case and pass a likelier one, swap them. The number of flags stays the same, and you are more likely to gain a true positive than to lose one.
# That helps any metric that rises with true positives ([Lewis, 1995; Natarajan and others, 2016](reading.ipynb)). The argument needs independent cases: [lesson 14](14_masks.ipynb) shows it failing without them.
#
# <details><summary>The swap, step by step</summary>
#
# Suppose that you flag case $i$ and pass a likelier case $j$. Move the flag from $i$ to $j$, and fix the labels of all the other cases.
#
# 1. If both cases are fraud, or neither is, nothing changes.
# 2. If only $j$ is fraud, you gain a true positive. If only $i$ is, you lose one.
# 3. Both outcomes have the same number of flags and of frauds, so the gain and the loss in the metric are the same size.
# 4. As the cases are independent, the gain has chance $\eta_j (1 - \eta_i)$ and the loss $\eta_i (1 - \eta_j)$. The gain is the likelier, since $\eta_j > \eta_i$.
#
# </details>

# %% [markdown] heading="The best decision flags the k likeliest" notes="The table is the orange curve of the last figure, under F1. Its highest value is at three flags." text=["Under F1, with independent cases: $n + 1$ tries, not $2^n$.", "", "| flag the top $k$ | 0 | 1 | 2 | 3 | 4 | 5 |", "|:--|:-:|:-:|:-:|:-:|:-:|:-:|", "| expected F1 | 0 | 0.49 | 0.617 | **0.641** | 0.612 | 0.553 |"]
# If the cases are independent and the metric rises with true positives, the best decision flags the $k$ likeliest, the **top $k$**, for some $k$.
# So you need only $n + 1$ tries: **sort the cases, compute the ETU of the top $k$ for $k = 0, \dots, n$, and take
# the best.** The library's `etu.curve` gives those values, and `etu.optimum` the best decision.

# %%
batch = [0.25, 0.75, 0.1, 0.55, 0.4]
print("expected F1 for k = 0 to 5:", etu.curve(batch).round(3))
print("best decision (1 = flag):  ", etu.optimum(batch).labels)

# %% [markdown]
# ## How much does a threshold lose?

# %% [markdown] tags=["not-in-deck"]
# Take lesson 3's binormal population, now with 10% fraud, and find PU's threshold.

# %%
population = populations.Binormal(prevalence=0.1)
rule = pu.optimum(population)
print(f"threshold {rule.threshold:.3f}, pooled F1 {rule.utility:.3f}")


# %% [markdown] heading="No rule can expect to beat ETU here" notes="The cases come from the binormal population of lesson 3. The daily cut is the fairest threshold to compare with, since it is tuned for the very score that we judge by." text=["True probabilities, independent cases and 10% fraud", "", "| rule | what it uses |", "|:--|:--|", "| PU | the best threshold for the pooled F1 |", "| the daily cut | the best fixed threshold for the mean daily F1 |", "| ETU | the best decision for each day |", "", "A rule's **regret** is how far it falls below ETU, on average."]
# Each day brings $n$ random cases with true probabilities, 10% of them fraud. We compare three rules by their mean daily F1:
#
# - **PU:** the best threshold for the pooled F1.
# - **The daily cut:** the fixed threshold with the best mean daily F1 at this batch size. Despite its name, it is the same every day.
# - **ETU:** the best decision for each day.
#
# No rule can expect a higher mean than ETU's. A rule's **regret** is how far its mean falls below that best possible value.


# %%
def mean_daily_f1(n, metric):
    """The mean daily F1 of PU, of the daily cut and of ETU, on days of n cases."""
    days = population.sample((max(40_000 // n, 200), n), rng=0)  # a row of probabilities a day
    curves = etu.curves(days, metric)  # each day's expected F1 for the top k, for every k

    def earned(threshold):
        k = (days >= threshold).sum(axis=1)  # a threshold also flags each day's top k
        return curves[np.arange(len(days)), k].mean()

    by_cut = max(map(earned, [rule.threshold, *steps(0, 0.5, 0.01)]))
    return earned(rule.threshold), by_cut, curves.max(axis=1).mean()


day_sizes = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500]


@precomputed.cache  # stored with the course, and run again if you edit the simulation
def daily(z):
    """The three means at every size of day, if an empty day scores z."""
    return {"means": [mean_daily_f1(n, metrics.get("f1", zero_division=z)) for n in day_sizes]}


# %% heading="Here PU loses more when an empty day scores 0" jupyter={"source_hidden": true}
# Figure: mean daily F1 against the size of the batch
figure, (left, right) = panels(2)
for ax in left, right:
    marks.log_axis(ax, "Cases in a batch, n", [1, 5, 20, 100, 500])
left.set(title="The same cases, scored day by day", ylabel="Mean daily F1", ylim=(0, 1))
right.set(title="How far behind ETU", ylabel="Regret, in mean daily F1", ylim=(0, 0.1))
left.axhline(rule.utility, color=colors.GREY, lw=1.2, ls=":")
left.text(550, rule.utility + 0.06, f"pooled F1, {rule.utility:.3f}", ha="right", c=colors.GREY)
marks.label(right, 550, 0.088, "■ PU's threshold", marks.PU, ha="right")
marks.label(right, 550, 0.077, "◆ the daily cut", marks.CUT, ha="right")


def draw_daily(left, right, n, z):
    by_pu, by_cut, by_etu = daily(z)["means"].T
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
    by_pu, by_cut, by_etu = daily(z)["means"][day_sizes.index(n)].round(3)  # so they add up
    return (
        f"In batches of {n}, mean F1 is {by_etu:.3f} for ETU and {by_pu:.3f} for PU, so "
        f"**PU has a regret of {by_etu - by_pu:.3f}**. The daily cut's regret is {by_etu - by_cut:.3f}."
    )


batch_size = explore(
    figure,
    draw_daily,
    n=Slider("Cases in a batch, n", day_sizes, 5, drag=[Handle(left), Handle(right)], play=True),
    z=Choice("An empty day (0/0)", {"scores 0": 0, "scores 1": 1}),
    predict=Predict(
        "If an empty day scored 1, PU's regret at five cases a day would be 0.054. What is it when an empty day scores **0**, as it does here?",
        {
            "Larger": "A day with no fraud scores 0 whatever you do, so it pays to flag far more than PU does.",
            "Smaller": "False alarms cost nothing on a day with no fraud. ETU flags more and gains, while PU does not adapt.",
            "Zero": "PU flags nothing on many days, which always scores 0. ETU flags at least one case.",
        },
        answer="Larger",
        at={"z": 0},
    ),
    presets={
        "Twenty a day": {"n": 20},
        "Large batches": {"n": 500},
        "Empty days score 1": {"z": 1},
    },
    alt="Mean daily F1 against batch size, for the PU threshold and for ETU. ETU is higher in "
    "small batches, and both approach the pooled F1 as batches grow. Beside it, the regret of PU, "
    "and the smaller regret of a threshold tuned for the daily F1.",
)
batch_size

# %% [markdown]
# <details><summary>What to notice</summary>
#
# At $n = 5$, 59% of days have no fraud, and score 0 whatever you do. So PU's mean daily F1 is only 0.2, although its pooled F1 is 0.477.
# If an empty day scores 1, that mean is 0.6. A mean daily F1 says little until you know the batch size and the score for 0/0.
#
# </details>
#
# **In the very smallest batches, a better threshold gets most of ETU's gain.** The daily cut removes 78% of PU's regret at two cases a day, but only 28% at 20.
# It must also be tuned again for each batch size, while ETU needs only the probabilities.

# %% [markdown] heading="PU catches up, on two conditions" notes="Ask the room how many positives one of their own batches holds. That number matters more than the number of cases." text=["| large batches must | otherwise |", "|:--|:--|", "| come from one population | ETU can lead at any size |", "| hold many frauds | 1,000 cases a day can be too few |"]
# Both regrets fade as $n$ grows, because each batch comes to look like the population (lesson 6). There are two conditions:
#
# - **Every case is drawn independently from one population.** Where days differ, ETU can stay ahead at any size ([lesson 12](12_days_that_differ.ipynb)).
# - **A batch holds many frauds**, not just many cases. With one fraud in 1,000, a day of 1,000 cases holds about one.
#   For a good model (separation 3), PU's regret is then still above 0.05.

# %% [markdown] heading="A real model only estimates chances" text=["Handwritten digits: the eights are the positives.", "", "| logistic regression | it sees |", "|:--|:--|", "| weak | the top three rows of pixels |", "| strong | the whole image |", "", "Each day's F1 comes from the true labels."]
# ## PU against ETU on a real model
#
# A real model's probabilities are only estimates, so ETU can lose. As in lesson 1, the cases are handwritten digits and the positives are the eights.
# A **strong** logistic regression sees the whole image. A **weak** one sees only the top three rows of pixels.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from etu_lab import datasets

digits = datasets.load("digits")
logistic = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
pixels = {"weak": digits.X[:, :24], "strong": digits.X}


@cache
def scores(model):
    """Score each fifth of the images with a model trained on the other four fifths."""
    folds = KFold(shuffle=True, random_state=0)
    both = cross_val_predict(logistic, pixels[model], digits.y, cv=folds, method="predict_proba")
    return both[:, 1]


# %% [markdown]
# We tune both thresholds on half of the images, and draw 80 days of cases from the other half. We repeat that for 25 random splits, and compute each day's F1 from the **true labels**.

# %% jupyter={"source_hidden": true}
# Simulation: split the images, tune on one half, and deal days from the other
rng = np.random.default_rng(0)
splits = [np.array_split(rng.permutation(len(digits.y)), 2) for _ in range(25)]
# A row of 100 images for each day. A day of n cases uses the first n.
dealt = np.vstack([rng.choice(held_out, size=(80, 100)) for _, held_out in splits])


@cache
def tuned(model, n=None):
    """Each day's threshold: the daily cut for days of n cases, or with no n, PU's."""
    halves = [half[: len(half) // n * n].reshape(-1, n) if n else half for half, _ in splits]
    rules = [pu.tune(digits.y[half], scores(model)[half], axis=-1) for half in halves]
    return np.repeat([rule.threshold for rule in rules], 80)[:, None]


# %%
# The folded cell gives each day its images (`dealt`) and its thresholds (`tuned`).
real_sizes = [2, 5, 10, 20, 50]


def real_daily_f1(model, n):
    """Each day's F1 under PU, the daily cut and ETU."""
    eta, y = scores(model)[dealt[:, :n]], digits.y[dealt[:, :n]]
    rules = eta >= tuned(model), eta >= tuned(model, n), etu.decide(eta, axis=1).labels
    return np.array([metrics.get("f1").score_batches(y, flags, axis=1) for flags in rules])


@precomputed.cache
def real_f1(model):
    """At each size of day: each rule's mean F1, and its F1 on the first ten days."""
    days = np.array([real_daily_f1(model, n) for n in real_sizes])
    return {"means": days.mean(axis=2), "first days": days[..., :10]}


# %% [markdown] tags=["notes-next"]
# The left panel shows one day. ETU flags the orange bars, and PU flags those above its dashed threshold. The pixels that the weak model cannot see are faded.
# The right panel shows each rule's mean F1 minus PU's, so a rule above the blue line beats PU.

# %% heading="At five cases a day, ETU leads with either model" jupyter={"source_hidden": true}
# Figure: one day of digits, and the mean of 2,000 days
figure, (left, right) = panels(2, widths=[4, 3], height=3.3)
left.set(title="One day, likeliest first", xticks=[])
left.set(xlim=(0, 1), ylim=(-0.38, 1.2), yticks=[0, 0.5, 1])
left.set_ylabel("Chance of an 8", y=0.56)
marks.label(left, 1, 1.06, "▲ marks each true 8", colors.POSITIVE, ha="right")
left.spines["bottom"].set_visible(False)
left.spines["left"].set_bounds(0, 1)
right.set(title="Mean of 2,000 days", ylabel="Lead over PU, in mean F1", ylim=(-0.015, 0.11))
right.set_yticks([0, 0.05, 0.1])
right.axhline(0, color=colors.PU, ls="--", lw=2)
marks.label(right, 50, 0.098, "● ETU", marks.ETU, ha="right")
marks.label(right, 50, 0.085, "◆ the daily cut", marks.CUT, ha="right")
marks.log_axis(right, "Cases in a batch, n", real_sizes)


def draw_real(left, right, n, day, model):
    cases = sorted(dealt[day - 1, :n], key=lambda case: -scores(model)[case])
    eta, cut, width = scores(model)[cases], tuned(model)[day - 1, 0], 1 / max(n, 7)
    k_pu, k_etu = (eta >= cut).sum(), etu.optimum(eta).k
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
    now, (by_pu, by_cut, by_etu) = real_sizes.index(n), real_f1(model)["means"].T.round(3)
    right.fill_between(real_sizes, by_etu - by_pu, color=colors.ETU, alpha=0.12, lw=0)
    marks.line(right, real_sizes, by_cut - by_pu, marks.CUT, now=n)
    marks.line(right, real_sizes, by_etu - by_pu, marks.ETU, now=n)
    today_pu, _, today_etu = real_f1(model)["first days"][now, :, day - 1]
    return (
        f"With the {model} model, mean F1 is {by_etu[now]:.3f} for ETU and {by_pu[now]:.3f} for PU, "
        f"so **ETU's lead is {by_etu[now] - by_pu[now]:+.3f}**. ".replace("-", "−")
        + f"On day {day}, ETU scores {today_etu:.2f} and PU {today_pu:.2f}."
    )


real_batches = explore(
    figure,
    draw_real,
    n=Slider("Cases in a batch, n", real_sizes, 5, drag=Handle(right)),
    day=Slider("Day", steps(1, 10), 7),
    model=Choice("Model", {"weak: top three rows": "weak", "strong: whole image": "strong"}),
    predict=Predict(
        "With the weak model, ETU leads PU by 0.05 in mean F1, at five cases a day. How large is its lead with the **strong** model?",
        {
            "None: few cases are in doubt": "Few are. But PU now flags nothing on most days, and on some of those the likeliest image is an eight.",
            "Half as large": "A better model does not close the gap. PU's threshold is now high, and it passes eights that ETU catches.",
            "Larger": "PU's threshold is now high, so on most days it flags nothing. ETU always flags the likeliest image, which is sometimes an eight.",
        },
        answer="Larger",
        at={"model": "strong"},
        show=True,
    ),
    presets={
        "Fifty a day": {"n": 50},
        "The strong model": {"model": "strong"},
    },
    alt="One day's handwritten digits with the model's probabilities and the two decisions, beside "
    "the lead of ETU and of the daily cut over PU, against batch size. ETU leads only in small batches.",
)
real_batches

# %% [markdown]
# <details><summary>What to notice</summary>
#
# At five cases a day, ETU leads by 0.05 with the weak model and 0.07 with the strong one, each with a standard error under 0.01. (A *standard error* is how much a mean would typically change with a fresh sample.) A daily cut gets over half of each lead.
#
# Nearly all of the lead comes from days like the strong model's day 7, on which PU flags nothing and so cannot score. ETU always flags the likeliest image. Adding just that one flag to PU brings it within 0.01 of ETU.
#
# Those guesses are free in F1, but someone must review them. With the strong model, ETU makes three times as many flags as PU.
#
# </details>
#
# So **ETU can help a real model in small batches**. In the smallest, it helps mostly by flagging something every day. These days all come from one population, and by 50 cases a day, ETU and PU are within 0.02 of each other.
# Lesson 9 shows how wrong probabilities can put ETU behind, and lesson 11 how to compare the rules on your own data.
#
# ## Exercises
#
# ### Exercise 4.2 · The price of an empty day
#
# Two cases have probabilities 0.4 and 0.1. How many should you flag if an empty day scores 1? How many if it scores 0?

# %%
k_if_1, k_if_0 = ..., ...
check("4.2", [k_if_1, k_if_0])


# %% [markdown]
# <details><summary>Hint</summary>
#
# Flagging nothing scores only when neither case is fraud. How likely is that? You can check your
# table with `etu.curve([0.4, 0.1], metrics.get("f1", zero_division=1))`.
#
# </details>
# <details><summary>Solution</summary>
#
# Flagging the first case has an expected F1 of 0.387, and flagging both 0.320. If an empty day scores 1, flagging nothing has
# 0.6 × 0.9 = 0.54, and wins. If an empty day scores 0, flagging nothing has 0, and one flag is best. So ask how the empty day is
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
# The team can review at most `cap` cases, whose probabilities are the array `eta`. Here an empty day scores 1, so that flagging nothing can be best. Using `etu.curve`, return the
# best decision under F1: a 0 or a 1 for each case, in the order of `eta`.

# %%
f1_or_1 = metrics.get("f1", zero_division=1)


def decide(eta, cap):
    return ...


check("4.3", decide)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `etu.curve(eta, f1_or_1)[k]` is the expected F1 of flagging the top `k`, starting from `k = 0`, and
# `np.argsort(-eta)` lists the cases from the likeliest down. You need not use the whole cap.
#
# </details>
# <details><summary>Solution</summary>
#
# Take the highest point of the curve among $k = 0$ to `cap`. The curve can dip, so when its overall peak lies beyond the cap, the best $k$
# need not be the cap itself. The library's name for this is
# `etu.optimum(eta, f1_or_1, max_positives=cap)`.
#
# ```python
# def decide(eta, cap):
#     k = etu.curve(eta, f1_or_1)[: cap + 1].argmax()
#     flags = np.zeros(len(eta), dtype=int)
#     flags[np.argsort(-eta)[:k]] = 1
#     return flags
# ```
#
# </details>
#
# ### Exercise 4.4 · Defeat every threshold
#
# *About ten minutes.* Make up two batches, as lists of probabilities. In the first,
# ETU must **flag** a case at 0.05 or below that is not the batch's likeliest. In the second, it must **pass** a case at
# 0.45 or above.

# %%
first, second = ..., ...
check("4.4", [first, second])

# %% [markdown]
# <details><summary>Hint</summary>
#
# A case is flagged if its probability is above about half the batch's expected F1. So the first batch needs an expected F1 near 0, and the second
# one near 1. Try yours with `etu.optimum(first)`.
#
# </details>
# <details><summary>Solution</summary>
#
# When every case is unlikely, the expected F1 is tiny, and even 0.05 is above half of it. Beside ten sure cases the expected F1 is
# nearly 1, so a case needs nearly 0.5. So one rule flags 0.05 today and passes 0.45 tomorrow, which no threshold can do.
#
# ```python
# first, second = [0.06, 0.05, 0.05, 0.05], [1] * 10 + [0.45]
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. ETU's decision about a case depends on the other cases.", "2. With independent cases, the best decision flags the $k$ likeliest.", "3. With true probabilities, ETU can gain much where a batch holds few frauds."]
# ## Remember
#
# 1. PU applies the metric to average counts. ETU averages it over the outcomes of one batch, so its decision about a case
#    depends on the other cases.
# 2. If the cases are independent and the metric rises with true positives, the best decision flags the $k$
#    likeliest. Only $k$ has to be found.
# 3. With true probabilities, ETU can gain much where a batch holds few frauds. A threshold catches up when batches hold
#    many, provided that their cases are drawn independently from one population.

# %% [markdown]
# *In the paper:* Definition 2 and Remark 1 in Section 2.1, and the top-$k$ rule in Section 4.1. On the practice path, go on to [lesson 8](08_calibration.ipynb).
#
# <details><summary>Older names for PU and ETU</summary>
#
# [Ye and others, 2012](reading.ipynb), who drew the distinction, call PU *empirical utility maximisation* (EUM), and ETU the *decision-theoretic approach* (DTA).
#
# </details>
#
# ← [3 · Population Utility](03_population_utility.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [5 · The precision counterexample](05_precision_counterexample.ipynb) →
