# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 6 · Lipschitz bounds
#
# ### How big must a batch be before the two agree?
#
# A fixed threshold is easy to run and to explain, and the team would like to keep theirs. Lesson 4
# found that it loses little in large batches. Lesson 5 found a case in which it loses almost
# everything. The paper's main theorem says what separates the two: how steep the metric is.
#
# *About 25 minutes.* Afterwards you can
#
# - test a metric for the *p-Lipschitz* property, and say why precision fails;
# - explain Lemma 1 and Theorem 1 from one picture;
# - tell what a bound guarantees from what really happens, and measure the second.
#
# Choose **Run ▸ Run All Cells** to wake the sliders.

# %% tags=["talk"]
import numpy as np

from etu_lab import bounds, etu, metrics, populations, pu
from etu_lab.teaching import Choice, Slider, check, colors, explore, log_steps, panels

# %% [markdown]
# ## Watch them meet
#
# Take a population with 10% fraud, most of it hard to spot: the chance of fraud $\eta$ follows a
# Beta(1, 9) distribution. Its best threshold for Population Utility (PU) is 0.165.
#
# A day brings two cases, at 0.2 and 0.1. The threshold flags the first, and expects an F1 of
# 0.2 × (0.9 × 1 + 0.1 × 2/3) = 0.19. Expected Test Utility (ETU) flags nothing and bets on an empty day,
# for 0.8 × 0.9 = 0.72. The threshold's *loss* on this day is the difference, 0.53. Here it is for many
# days at once:


# %% tags=["talk"]
def daily_loss(days, threshold, metric):
    """For each row of probabilities, the best expected score minus the threshold's."""
    curves = etu.curves(days, metric)
    return curves.max(axis=1) - curves[np.arange(len(days)), (days >= threshold).sum(axis=1)]


# %%
daily_loss(np.array([[0.2, 0.1]]), 0.165, "f1").round(2)

# %% [markdown]
# Now try every threshold. On the population, that traces the curve of lesson 3, and PU takes its peak.
# On one day it traces a staircase, which steps each time the threshold passes a case. ETU takes the peak
# of that.
#
# **Predict.** When does the mean loss fall to about 0.01? At 20 cases a day, at 200, or at 2,000?

# %% jupyter={"source_hidden": true} tags=["talk"]
# Figure: eight days' curves close in on the population's
meeting_population = populations.Beta(1, 9)
meeting_rule = pu.optimum(meeting_population)
meeting_sizes = [5, 6, 8, 10, 12, 15, 20, 30, 50, 100, 200, 500, 1000, 2000]
meeting_f1 = {z: metrics.get("f1", zero_division=z) for z in (0, 1)}
meeting_cuts = np.linspace(0, 0.6, 241)
meeting_days = meeting_population.sample((8, 2000), rng=3)
meeting_losses = {z: [] for z in (0, 1)}
for n in meeting_sizes:
    days = meeting_population.sample((max(400_000 // n**2, 30_000 // n, 30), n), rng=0)
    for z, losses in meeting_losses.items():
        losses.append(daily_loss(days, meeting_rule.threshold, meeting_f1[z]).mean())

figure, (left, right) = panels(2, widths=[3, 2])
left.set(title="The population, and eight of its days", xlabel="Threshold", ylabel="F1")
left.set(xlim=(0, 0.6), ylim=(0, 0.86), xticks=[0, 0.2, 0.4, 0.6], yticks=[0, 0.4, 0.8])
left.plot([], [], "o-", color=colors.ETU, lw=1.4, label="a day, and ETU's peak")
left.plot([], [], "s--", color=colors.PU, label="the year, and PU's peak")
left.legend(loc="upper left", ncols=2, borderpad=0, borderaxespad=0.3, columnspacing=1)
right.set(
    title="What the PU threshold loses", xlabel="Cases in a batch, n", ylabel="Mean daily F1 lost"
)
right.set(xscale="log", xlim=(4.2, 2500), ylim=(0, 0.2), yticks=[0, 0.1, 0.2])
right.set_xticks([5, 20, 100, 2000], [5, 20, 100, "2,000"])


def draw_meeting(left, right, n, z):
    days = np.sort(meeting_days[:, :n])
    curves = etu.curves(days, meeting_f1[z])
    flagged = np.array([n - np.searchsorted(day, meeting_cuts) for day in days])
    stairs = np.take_along_axis(curves, flagged, axis=1)
    left.plot(meeting_cuts, stairs.T, color=colors.ETU, lw=1.5, alpha=0.65, ds="steps-mid")
    year = pu.utility(meeting_population, meeting_cuts)
    left.plot(meeting_cuts, year, color=colors.PU, ls="--", lw=3.2)
    tops = stairs == stairs.max(axis=1, keepdims=True)
    middles = (tops * meeting_cuts).sum(axis=1) / tops.sum(axis=1)
    left.plot(middles, stairs.max(axis=1), "o", color=colors.ETU, ms=9, mec="white")
    left.plot(meeting_rule.threshold, meeting_rule.utility, "s", c=colors.PU, ms=11, mec="white")
    now, losses = meeting_sizes.index(n), meeting_losses[z]
    right.fill_between(meeting_sizes, losses, color=colors.PU, alpha=0.12, lw=0)
    right.plot(meeting_sizes, losses, "s--", c=colors.PU, ms=10, markevery=[now], clip_on=False)
    digits = max(2, int(np.ceil(-np.log10(losses[now]) - 0.03)))
    return (
        f"In batches of {n:,}, the PU threshold loses **{losses[now]:.{digits}f}** of F1 a day "
        "to the best decision for each batch."
    )


meeting = explore(
    figure,
    draw_meeting,
    n=Slider("Cases in a batch, n", meeting_sizes, 5),
    z=Choice("An empty day (0/0)", {"scores 1": 1, "scores 0": 0}),
    presets={"Twenty a day": {"n": 20}, "A hundred": {"n": 100}, "Two thousand": {"n": 2000}},
    alt="Expected F1 against the threshold for eight batches, over the population's curve. As the "
    "batches grow, their curves close in on it and the loss of the PU threshold falls to zero.",
)
meeting

# %% [markdown]
# **Notice** that 20 is enough, for this population. The loss is 0.18 at five cases a day, 0.01 at twenty and 0.001 at a
# hundred. Most of the 0.18 is the bet on an empty day: let that score 0, and it is 0.05.
#
# The left panel holds the whole theory. As $n$ grows, **every staircase closes in on the population's
# curve, along its whole length**. That is Lemma 1. So **the peak of one is nearly a peak of the other**.
# That is Theorem 1. It remains to see why the staircases must close in.
#
# ## A speed limit for metrics
#
# A large batch has nearly the population's shares: $u$ flagged and fraud, $v$ flagged, $p$ fraud. But do
# nearly equal shares get nearly equal scores? Take 1,000 cases with 100 frauds, and flag just one,
# rightly. Then add one false alarm, which moves $v$ by 0.001.
#
# | | one flag | and a false alarm | change | change ÷ 0.001 |
# |:--|:-:|:-:|:-:|:-:|
# | F1 | 2/101 | 2/102 | 0.0002 | 0.2 |
# | precision | 1/1 | 1/2 | 0.5 | 500 |
#
# With a million cases, precision's slope would be 500,000. We need to rule that out.
#
# **Definition 4.** A metric $\Phi$ is **p-Lipschitz** if there are constants $U$, $V$ and $P$, which may
# depend on $p$ and on nothing else, such that for any two confusion matrices
#
# $$|\Phi(u, v, p) - \Phi(u', v', p')| \le U |u - u'| + V |v - v'| + P |p - p'|.$$
#
# Move $v$ alone, and this says that the graph stays inside a *cone* of slope $V$, wherever on the graph
# you put the tip. Below, the cone is grey. Its tip is a rule whose flags are half right, at 10% fraud, and the curve adds or
# removes false alarms. The right panel has lesson 5's metric, $u / (v + \alpha)$.
#
# **Predict.** Precision has burst out of its cone. Can you make the cone steep enough to hold it, wherever
# the tip goes?

# %% jupyter={"source_hidden": true}
# Figure: the cone of Definition 4
figure, (left, right) = panels(2)
for ax, title in (left, "F1"), (right, "Precision, u / (v + α)"):
    ax.set(title=title, xlabel="Share flagged, v", xlim=(0, 0.2), ylim=(0, 1.04))
    ax.set(xticks=[0, 0.1, 0.2], yticks=[0, 0.5, 1])
left.set_ylabel("Score")


def draw_cone(left, right, v, slope, alpha):
    u, needs = v / 2, []
    moved = np.geomspace(u, 0.2, 300)  # no rule flags fewer cases than it catches
    for ax, metric in (left, metrics.get("f1")), (right, metrics.adjusted_precision(alpha)):
        tip, curve = metric(u, v, 0.1), metric(u, moved, 0.1)
        reach = slope * np.array([v, 0, 0.2 - v])
        ax.fill_between([0, v, 0.2], tip - reach, tip + reach, color=colors.FAINT, alpha=0.7, lw=0)
        outside = abs(curve - tip) > slope * abs(moved - v) + 1e-12
        ax.plot(moved, curve, color=colors.INK)
        ax.plot(moved, np.where(outside, curve, np.nan), color=colors.OTHER, lw=6)
        ax.plot(v, tip, "o", ms=10, mfc="white", mec=colors.INK, mew=2, clip_on=False)
        verdict = ("bursts out", colors.OTHER) if outside.any() else ("stays inside", colors.INK)
        ax.text(0.195, 0.93, verdict[0], color=verdict[1], ha="right", weight="bold")
        needs.append((curve[0] - tip) / (v - u))
    return (
        f"At this tip F1 needs a slope of {needs[0]:.1f}, and {'adjusted ' * (alpha > 0)}precision "
        f"needs **{needs[1]:.1f}**. The grey cone allows {slope}."
    )


cone = explore(
    figure,
    draw_cone,
    v=Slider("The tip, v", log_steps(0.004, 0.12), 0.03),
    slope=Slider("Slope of the cone, V", [5, 10, 20, 40, 80], 10),
    alpha=Slider("Fee, α", [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1]),
    presets={
        "A steeper cone": {"slope": 40},
        "Then fewer flags": {"slope": 40, "v": 0.008},
        "A fee tames it": {"alpha": 0.1},
    },
    alt="F1 and precision against the share flagged, each with a cone around one point. F1 stays "
    "inside its cone. Precision leaves any cone once the share flagged is small enough.",
)
cone

# %% [markdown]
# **Notice** that you cannot. Precision needs a slope of $1/v$, so whatever cone you choose, a smaller $v$
# breaks it. F1 is safe because its denominator, $p + v$, never falls below $p$. The fee $\alpha$ puts a
# floor under precision's denominator in the same way.
#
# That floor is the proof of **Proposition 1**, that the metrics of the paper's Table 1 are p-Lipschitz. For
# two ratios $R = N/D$ and $R' = N'/D'$ between 0 and 1,
#
# $$|R - R'| = \frac{|(N - N') - R' (D - D')|}{D} \le \frac{|N - N'| + |D - D'|}{D}.$$
#
# F1 has $N = 2u$ and $D = p + v \ge p$, so $U = 2/p$ and $V = P = 1/p$. No constant serves every $p$,
# hence the name. The rarer the fraud, the steeper the metric:

# %%
for name in "accuracy", "f1", "jaccard", "am":
    common, rare = (np.round(metrics.get(name).lipschitz(p), 1).tolist() for p in (0.5, 0.01))
    print(f"{name:9} U, V, P at p = 0.5: {common}   at p = 0.01: {rare}")

# %% [markdown]
# Adjusted precision is p-Lipschitz too, with $U = 1/\alpha$. In lesson 5 that was 2,000, so the two rules
# did meet there, but late.
#
# ## From a speed limit to a theorem
#
# **Lemma 1.** For a p-Lipschitz metric, let $L$ be the largest of $U$, $V$ and $P$. On all but a share
# $\delta$ of days, the staircase is within this distance of the population's curve, at every threshold:
#
# $$d = 4L \sqrt{\frac{2 \ln(n + 1)}{n}} + 3L \sqrt{\frac{\ln(4/\delta)}{2n}} + \frac{L}{\sqrt{n}}.$$
#
# The argument has three steps.
#
# 1. **The cases.** A batch's expected shares differ from the population's by about $1/\sqrt{n}$. This holds
#    for all thresholds at once, because thresholds can split $n$ cases in only $n + 1$ ways.
# 2. **The labels.** Given the cases, luck moves $u$ and $p$ by at most $1/(2\sqrt{n})$ each, on average.
# 3. **The metric.** The cone turns those small errors in the shares into a small error in the score.
#
# A sharper tool for step 1, the Dvoretzky–Kiefer–Wolfowitz (DKW) inequality, puts each share within
# $\sqrt{\ln(2/\delta) / (2n)}$. The same three steps then give a tighter bound:
#
# $$d = (U + V + P) \sqrt{\frac{\ln(2/\delta)}{2n}} + \frac{U + P}{2\sqrt{n}}.$$
#
# **Theorem 1.** Let the metric be p-Lipschitz and rise with true positives, and let $\eta$ have a density.
# As $n$ grows, two gaps go to 0, with high probability: what the PU threshold loses on a day, and what that
# day's ETU threshold would lose over the year.
#
# *Proof.* The last two conditions make both best rules thresholds, so both are on our picture. Start at the
# peak of the staircase, and cross to the population's curve: you drop at most $d$. Walk to that curve's peak:
# you can only climb. Cross back: you drop at most $d$. You are now on the staircase at the PU threshold, and
# at most $2d$ below its peak. Swap the curves for the other gap. And $d$ goes to 0. ∎
#
# ## The bounds against the facts
#
# We can measure the distance and both gaps. A day's ETU threshold is any cut between its last flagged case
# and the next, so we take the midpoint. We average each gap over the days. From here on the metric is F1, and an empty day scores 0.

# %%
f1 = metrics.get("f1", zero_division=0)


def distance_and_gaps(population, days):
    best, rows = pu.optimum(population, f1), np.arange(len(days))
    stairs = etu.curves(days, f1)  # step k runs from edges[k + 1] to edges[k]
    edges = -np.sort(-np.c_[np.ones(len(days)), days, np.zeros(len(days))])
    year = pu.utility(population, edges, f1)
    k_etu, at_pu = stairs.argmax(axis=1), stairs[rows, (days >= best.threshold).sum(axis=1)]
    # The curves are furthest apart at the end of a step, or at the population's peak.
    apart = np.c_[stairs - year[:, :-1], stairs - year[:, 1:], at_pu - best.utility]
    etu_cut = (edges[rows, k_etu] + edges[rows, k_etu + 1]) / 2
    lost_on_year = best.utility - pu.utility(population, etu_cut, f1)
    return abs(apart).max(axis=1), stairs.max(axis=1) - at_pu, lost_on_year


# %% [markdown]
# Start with a kind population: $\eta$ is uniform, so half of the cases are fraud. We set $\delta = 0.05$, and
# compare each bound with the distance that 95% of simulated days stay within.
#
# **Predict.** F1 lies between 0 and 1, so a bound of 1 or more is *vacuous*: true, and no news. At what batch
# size does Lemma 1 first say something?

# %% jupyter={"source_hidden": true}
# Figure: the bounds, the real distance and the two gaps
crowds = {
    "uniform: 50% fraud": populations.Beta(1, 1),
    "Beta(1, 9): 10% fraud": populations.Beta(1, 9),
}
bound_sizes = [10, 30, 100, 300, 1000, 3000, 10_000]
observed = {}
for name, crowd in crowds.items():
    runs = [
        distance_and_gaps(crowd, crowd.sample((max(50_000 // n, 60), n), rng=0))
        for n in bound_sizes
    ]
    observed[name] = np.array([[np.quantile(d, 0.95), a.mean(), b.mean()] for d, a, b in runs]).T

figure, ax = panels(height=4)
ax.set(xscale="log", yscale="log", xlim=(8.5, 300_000), ylim=(1e-7, 300))
ax.set(xlabel="Cases in a batch, n", ylabel="Difference in F1")
ax.set_xticks([10, 100, 1000, 10_000], [10, 100, "1,000", "10,000"])
ax.set_yticks([1e-6, 1e-4, 0.01, 1, 100], ["0.000001", "0.0001", "0.01", "1", "100"])
ax.minorticks_off()
ax.spines["bottom"].set_bounds(8.5, 11_500)
ax.fill_between([8.5, 11_500], 1, 300, color=colors.FAINT, alpha=0.5, lw=0)
ax.text(10_500, 60, "vacuous", color=colors.GREY, ha="right", style="italic")


def draw_bounds(ax, n, crowd):
    (distance, on_day, on_year), p = observed[crowd], crowds[crowd].prevalence
    lemma, dkw = bounds.lemma_1(bound_sizes, p=p), bounds.dkw(bound_sizes, p=p)
    now = bound_sizes.index(n)
    for values, style, color, size, label, height in [
        (lemma, "v:", colors.OTHER, 9, "Lemma 1's bound", lemma[-1] * 1.2),
        (dkw, "^-.", colors.OTHER, 9, "the DKW bound", dkw[-1]),
        (distance, "D-", colors.INK, 8, "the real distance", distance[-1] * 0.8),
        (on_year, "o-", colors.ETU, 13, "gap: ETU's cut, on the year", on_day[-1] / 2),
        (on_day, "s--", colors.PU, 7, "gap: PU's cut, on a day", on_day[-1] * 2),
    ]:
        ax.plot(bound_sizes, values, style, color=color, ms=size, markevery=[now])
        ax.text(12_500, height, label, color=color, va="center", weight="bold")
    return (
        f"At n = {n:,} the distance is {distance[now]:.2f}. Lemma 1 allows {lemma[now]:.1f}, "
        f"**{lemma[now] / distance[now]:.0f} times as much**, and DKW {dkw[now]:.2f}."
    )


bounds_and_facts = explore(
    figure,
    draw_bounds,
    n=Slider("Cases in a batch, n", bound_sizes, 1000),
    crowd=Choice("Population", list(crowds)),
    presets={"Ten thousand a day": {"n": 10_000}, "Rarer fraud": {"crowd": list(crowds)[1]}},
    alt="On log axes, Lemma 1 and the DKW bound run parallel to the simulated distance and far above "
    "it. The two gaps of Theorem 1 are far smaller again, and fall twice as steeply.",
)
bounds_and_facts

# %% [markdown]
# **Notice** that Lemma 1 is vacuous almost all the way. It first drops below 1 at $n = 8031$, and the DKW
# bound at $n = 193$. With 10% fraud the constants are five times as large, and Lemma 1 says nothing until
# about 260,000 cases a day. Yet we saw that 20 will do.
#
# The bounds do get the *rate* right. The top three lines are nearly parallel: a hundred times the cases,
# a tenth of the distance. Lemma 1 is some 40 times too high for the uniform population, because it must
# cover every population and takes the worst at each step.
#
# The two gaps fall twice as steeply, as $1/n$, and the proof misses why. A smooth peak is flat. A day's best
# threshold is off by about $1/\sqrt{n}$, and near the top, a small step sideways costs only its square.
#
# > **The misconception: "the bound tells me how many cases I need."** It tells you that enough cases exist,
# > and what makes the number grow: a steep metric, which for F1 means rare fraud. (At 2% fraud, Beta(1, 49),
# > the first explorer's loss at twenty cases a day would be 0.4.) For the number itself, run
# > `daily_loss` on batches of your own probabilities.
#
# > **Where we differ from the paper.** Our copy of Lemma 1's formula is damaged, so the form above is our
# > reading of it. The DKW bound is our addition. For F1 the paper takes $2/p$ for all three constants,
# > which is valid and looser. Its G-mean, as our copy reads, has no square root. With the root, the G-mean
# > is not p-Lipschitz.
#
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 6.1 · Use the speed limit
#
# A population has 20% fraud. A batch's $u$ is off by 0.01, its $v$ by 0.02 and its $p$ by 0.01. By our
# constants, how far can its F1 be from the population's?

# %%
answer = ...
check("6.1", answer)

# %% [markdown]
# <details><summary>Hint</summary>
#
# F1 has $U = 2/p$ and $V = P = 1/p$. Put them into Definition 4.
#
# </details>
# <details><summary>Solution</summary>
#
# The constants are 10, 5 and 5. The errors add, since the definition must allow for all three pushing the
# same way.
#
# ```python
# answer = 10 * 0.01 + 5 * 0.02 + 5 * 0.01  # 0.25
# ```
#
# </details>
#
# ### Exercise 6.2 · Break any cone
#
# A colleague says that $V = 100$ will do for precision. Take a rule whose flags are all right, so $u = v$,
# and double its flags by adding false alarms. Below what $v$ does this pair of rules refute the claim?

# %%
answer = ...
check("6.2", answer)

# %% [markdown]
# <details><summary>Hint</summary>
#
# How far does precision fall? How far does $v$ move, and what fall does the cone allow for that?
#
# </details>
# <details><summary>Solution</summary>
#
# Precision falls from 1 to 1/2, however small $v$ is. The share flagged moves by $v$, so the cone allows
# $100v$. The same pair breaks any other constant.
#
# ```python
# answer = 0.5 / 100
# ```
#
# </details>
#
# ### Exercise 6.3 · The price of a guarantee
#
# Write a function that returns the smallest batch size at which the DKW bound for F1 is at most `distance`,
# when a share `p` of cases is fraud and $\delta = 0.05$.


# %%
def cases_needed(distance, p):
    return ...


check("6.3", cases_needed)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The bound is a constant over $\sqrt{n}$, and `bounds.dkw(1, p=p)` is that constant.
#
# </details>
# <details><summary>Solution</summary>
#
# Halve the distance, or the share of fraud, and you need four times the cases. A distance of 0.1 at 10%
# fraud takes nearly half a million.
#
# ```python
# def cases_needed(distance, p):
#     return np.ceil((bounds.dkw(1, p=p) / distance) ** 2)
# ```
#
# </details>
#
# ## Remember
#
# 1. A p-Lipschitz metric has a limit on its slope, which may depend on the share of fraud. F1 has one, and
#    precision has none.
# 2. With that limit, a large batch's curve is near the population's at every threshold. So each one's best
#    threshold is nearly best for the other.
# 3. The bounds prove that PU and ETU meet. To learn when, simulate: it is far sooner.
#
# *In the paper:* Definition 4 and Proposition 1 in Section 2.2, and Lemma 1 and Theorem 1 in Section 3.1.
#
# ← [5 · The precision counterexample](05_precision_counterexample.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [7 · Approximations](07_approximations.ipynb) →
