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
# One threshold is easy to run, and the team would like to keep theirs. In lesson 4 it lost
# little in large batches. In lesson 5 it lost almost everything, until the batches were large indeed. The
# paper's main theorem says when the loss must vanish: the metric's slope has a limit, and every batch comes from one population.
#
# *About 35 minutes.* Afterwards you can
#
# - test a metric for the *p-Lipschitz* property, and say why precision fails;
# - explain Lemma 1 and Theorem 1 from one picture;
# - tell what a bound guarantees from what really happens, and measure the second.
#
# Choose **Run ▸ Run All Cells** to wake the sliders.

# %% tags=["talk"]
from functools import cache

import numpy as np

from etu_lab import bounds, etu, metrics, populations, pu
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
    show,
)

# %% [markdown] notes="Let the room work out both values before you give them." tags=["slide"]
# ## Watch them meet
#
# Let the chance of fraud $\eta$ follow a Beta(1, 9) distribution, for 10% fraud. The best threshold for Population Utility (PU) is 0.165.
#
# A day brings two cases, at 0.2 and 0.1. The threshold flags the first, and expects an F1 of
# 0.2 × (0.9 × 1 + 0.1 × 2/3) = 0.19. Expected Test Utility (ETU) flags nothing and bets on an empty day,
# which scores 1, for 0.8 × 0.9 = 0.72. The threshold's *regret* on this day is the difference, 0.53.


# %%
def daily_regret(days, threshold, metric):
    """For each row of probabilities, the best expected value minus the threshold's."""
    curves = etu.curves(days, metric)
    return curves.max(axis=1) - curves[np.arange(len(days)), (days >= threshold).sum(axis=1)]


# %%
daily_regret(np.array([[0.2, 0.1]]), 0.165, "f1").round(2)

# %% [markdown]
# Now average both rules over many days, of each size.

# %% tags=["talk"]
meeting_population = populations.Beta(1, 9)
meeting_rule = pu.optimum(meeting_population)
meeting_sizes = [5, 6, 8, 10, 12, 15, 20, 30, 50, 100, 200, 500, 1000, 2000]
meeting_f1 = {z: metrics.get("f1", zero_division=z) for z in (0, 1)}


def pu_and_etu(n, metric):
    days = meeting_population.sample((max(400_000 // n**2, 30_000 // n, 30), n), rng=0)
    curves, flagged = etu.curves(days, metric), (days >= meeting_rule.threshold).sum(axis=1)
    return curves[np.arange(len(days)), flagged].mean(), curves.max(axis=1).mean()


@cache  # worked out when the figure first needs it, and then kept
def meeting_means(z):
    return [pu_and_etu(n, meeting_f1[z]) for n in meeting_sizes]


# %% [markdown]
# To see why they differ, try every threshold. Over the year that traces lesson 3's curve, and PU takes its peak.
# On one day it traces a staircase, with a step at each case, and ETU takes the top step.

# %% tags=["talk"]
meeting_cuts = np.linspace(0, 0.6, 601)
meeting_year = pu.utility(meeting_population, meeting_cuts)
meeting_day = meeting_population.sample(2000, rng=46)  # at n = 5, its regret is near the mean


def staircase(day, cuts, metric):
    flagged = len(day) - np.searchsorted(np.sort(day), cuts)
    return etu.curve(day, metric)[flagged]


# %% jupyter={"source_hidden": true} tags=["talk"]
# Figure: a day's staircase closes in on the year's curve
figure, (left, right) = panels(2, widths=[4, 3])
left.set(title="One day", xlabel="Threshold", ylabel="Expected F1")
left.set(xlim=(0, 0.6), xticks=[0, 0.2, 0.4, 0.6])
left.plot([], [], color=colors.ETU, lw=3, label="this day")
left.plot([], [], color=colors.PU, ls="--", label="the whole year")
left.legend(loc="upper left", borderpad=0, borderaxespad=0.4, labelspacing=0.3)
right.set_title("The mean of all days")
marks.log_axis(right, "Cases in a batch, n", [5, 20, 100, 2000])
for ax in left, right:
    ax.set(ylim=(-0.01, 0.7), yticks=[0, 0.2, 0.4, 0.6])


def draw_meeting(left, right, n, z):
    day, pu_cut = meeting_day[:n], meeting_rule.threshold
    stairs = staircase(day, meeting_cuts, meeting_f1[z])
    left.fill_between(meeting_cuts, stairs, meeting_year, color=colors.FAINT, alpha=0.6, lw=0)
    etu_cut = meeting_cuts[stairs == stairs.max()].mean()
    marks.line(left, meeting_cuts, meeting_year, marks.PU)
    marks.line(left, meeting_cuts, stairs, marks.ETU, now=etu_cut, lw=3, ms=13, ds="steps-mid")
    at_pu = np.interp(pu_cut, meeting_cuts, stairs)
    marks.line(
        left, [pu_cut] * 2, [at_pu, 0], marks.PU, now=pu_cut, ls="-", lw=1, ms=14, zorder=1.9
    )
    marks.label(left, pu_cut - 0.008, 0.025, "PU", marks.PU, ha="right", size=14)
    above = max(stairs.max(), np.interp(etu_cut, meeting_cuts, meeting_year)) + 0.05
    choice = "ETU" if etu_cut <= day.max() else "ETU flags nothing"
    marks.label(left, etu_cut, above, choice, marks.ETU, ha="center", size=14)

    now, (by_pu, by_etu) = meeting_sizes.index(n), np.transpose(meeting_means(z))
    right.fill_between(meeting_sizes, by_pu, by_etu, color=colors.ETU, alpha=0.15, lw=0)
    marks.line(right, meeting_sizes, by_pu, marks.PU, now=n, ms=14)
    marks.line(right, meeting_sizes, by_etu, marks.ETU, now=n, lw=3, ms=12)
    marks.label(right, 5.6, by_etu[:6].max() + 0.04, "ETU", marks.ETU, size=14)
    marks.label(right, 5.6, by_pu.min() - 0.09, "PU", marks.PU, size=14)
    regret = by_etu[now] - by_pu[now]
    digits = max(2, int(np.ceil(-np.log10(regret) - 0.03)))
    return f"In batches of {n:,}, **PU trails ETU by {regret:.{digits}f}** of F1 a day."


meeting = explore(
    figure,
    draw_meeting,
    n=Slider("Cases in a batch, n", meeting_sizes, 5, drag=Handle(right), play=True),
    z=Choice("An empty day (0/0)", {"scores 1": 1, "scores 0": 0}),
    predict=Predict(
        "On the right, the two rules earn nearly the same by **20** cases a day. How does that day's staircase look, on the left?",
        {
            "It lies along the year's curve": "Close curves would make the rules agree, but the rules can agree long before that.",
            "It is still well off the curve": "The rules agree first. PU needs only a step that is nearly as high as the top one.",
            "It is flat from end to end": "That would make every threshold equally good. Flagging too few still costs dearly.",
        },
        answer="It is still well off the curve",
        at={"n": 20},
        show=True,
    ),
    presets={"Twenty a day": {"n": 20}, "A hundred": {"n": 100}, "Two thousand": {"n": 2000}},
    alt="One day's expected F1 against the threshold is a staircase, which closes in on the year's "
    "curve as the batch grows. Beside it, the mean daily F1 of PU and ETU meet at about 20 cases.",
)
meeting


# %% [markdown]
# <details><summary>What to notice</summary>
#
# The rules agree long before the curves do. Drag the batch size: the mean regret is 0.18 at five cases a day, 0.01 at
# twenty and 0.001 at a hundred. Most of the 0.18 is the bet on an empty day: let that score 0, and it is 0.05. A threshold of 0.43, tuned for
# days of five, makes that bet too, and comes within 0.005 of ETU.
#
# </details>
#
# The left panel holds the whole theory. In the end **the staircase closes in on the year's curve**: the paper's Lemma 1.
# So **the peak of one is nearly a peak of the other**: Theorem 1.

# %% [markdown] tags=["slide"]
# ## A speed limit for metrics
#
# A large batch has nearly the population's shares: $u$ flagged and fraud, $v$ flagged, $p$ fraud. Is its metric then nearly the same?
# Take 1,000 cases with 100 frauds, and flag just one, rightly. Then add one false alarm, which moves $v$ by 0.001.
#
# | | one flag | and a false alarm | change | change ÷ 0.001 |
# |:--|:-:|:-:|:-:|:-:|
# | F1 | 2/101 | 2/102 | 0.0002 | 0.2 |
# | precision | 1/1 | 1/2 | 0.5 | 500 |

# %% [markdown]
# With a million cases, precision's slope would be 500,000. We need to rule that out.

# %% [markdown] tags=["slide"]
# **Definition 4.** A metric $\Phi$ is **p-Lipschitz** if there are constants $U$, $V$ and $P$, which may
# depend on $p$ and on nothing else, such that for any two confusion matrices
#
# $$|\Phi(u, v, p) - \Phi(u', v', p')| \le U |u - u'| + V |v - v'| + P |p - p'|.$$

# %% [markdown]
# Move $v$ alone, and this keeps the graph inside a *cone* of slope $V$, wherever on it
# you put the tip. Our tip is a rule whose flags are half right, at 10% fraud. Dropping its false alarms needs the steepest slope:


# %%
def slope_needed(metric, v):
    u = v / 2
    return (metric(u, u, 0.1) - metric(u, v, 0.1)) / (v - u)


# %% jupyter={"source_hidden": true}
# Figure: the cone of Definition 4
figure, (left, right) = panels(2)
for ax, title in (left, "F1"), (right, "Precision, u / (v + α)"):
    ax.set(title=title, xlabel="Share flagged, v", xlim=(0, 0.2), ylim=(0, 1.04))
    ax.set(xticks=[0, 0.1, 0.2], yticks=[0, 0.5, 1])
left.set_ylabel("Metric")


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
        marks.label(ax, 0.2, 1.09, *verdict, ha="right")
        needs.append(slope_needed(metric, v))
    return (
        f"At this tip F1 needs a slope of {needs[0]:.1f}, and {'adjusted ' * (alpha > 0)}**precision "
        f"needs {needs[1]:.1f}**. The grey cone allows {slope}."
    )


cone = explore(
    figure,
    draw_cone,
    v=Slider("The tip, v", log_steps(0.004, 0.12), 0.03, drag=[Handle(left), Handle(right)]),
    slope=Slider("Slope of the cone, V", [5, 10, 20, 40, 80], 10),
    alpha=Slider("Fee, α", [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1]),
    predict=Predict(
        "Precision bursts out of this cone. Give it a small fee, **α = 0.001**, much as in lesson 5. Does the cone now hold it, wherever the tip goes?",
        {
            "Yes: a fee limits the slope": "There is now a limit, but so small a fee sets it far above this cone's slope.",
            "No, and no cone ever will": "That is true of plain precision. Any fee keeps the denominator away from 0.",
            "No, but a steeper one would": "The slope is now at most 1/α. That is a limit, though a very high one.",
        },
        answer="No, but a steeper one would",
        at={"alpha": 0.001},
        show=True,
    ),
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
# <details><summary>What to notice</summary>
#
# Take the fee away, and drag the tip left. Precision needs a slope of $1/v$, which breaks any cone. F1 is safe because its denominator, $p + v$,
# never falls below $p$. A fee is such a floor too, but a low one: lesson 5's gives $U = 1/\alpha = 2000$.
#
# </details>
#
# **Proposition 1** says that accuracy, AM, Fβ and Jaccard are p-Lipschitz. They are all linear-fractional ([Koyejo and others, 2014](reading.ipynb)), and
# the paper adds that the whole family is p-Lipschitz under mild conditions. Precision, a member too, shows that some condition is needed.
#
# <details><summary>Proof: a floor under the denominator</summary>
#
# For two ratios $R = N/D$ and $R' = N'/D'$ between 0 and 1,
#
# $$|R - R'| = \frac{|(N - N') - R' (D - D')|}{D} \le \frac{|N - N'| + |D - D'|}{D}.$$
#
# If $N$ and $D$ are linear in the shares, and $D$ has a floor that depends on $p$ alone, this is Definition 4. F1 has $N = 2u$ and $D = p + v \ge p$.
# AM averages two such ratios, with floors $p$ and $1 - p$.
#
# </details>
#
# F1 has $U = 2/p$ and $V = P = 1/p$. The rarer the fraud, the steeper the metric:

# %%
for name in "accuracy", "f1", "jaccard", "am":
    common, rare = (np.round(metrics.get(name).lipschitz(p), 1).tolist() for p in (0.5, 0.01))
    print(f"{name:9} U, V, P at p = 0.5: {common}   at p = 0.01: {rare}")

# %% [markdown] tags=["slide"]
# ## Lemma 1: the staircase closes in
#
# Call the largest vertical gap between the staircase and the curve their *distance*, and let $L$ be the largest of $U$, $V$ and $P$.
#
# **Lemma 1.** Let the metric be p-Lipschitz, and let **every day's cases be drawn independently from one population**. On all but a share $\delta$ of days, the distance is at most
#
# $$d = \underbrace{L}_{\text{3. the cone}} \times \Bigg( \underbrace{4 \sqrt{\frac{2 \ln(n + 1)}{n}} + 3 \sqrt{\frac{\ln(4/\delta)}{2n}}}_{\text{1. the cases}} + \underbrace{\frac{1}{\sqrt{n}}}_{\text{2. the labels}} \Bigg).$$

# %% [markdown]
# Every term has $\sqrt{n}$ beneath it, so the distance shrinks about as fast as $L / \sqrt{n}$. The paper's Remark 2 adds that no faster rate holds in general, and that
# [Ye and others, 2012](reading.ipynb) had proved such a lemma for Fβ.
#
# <details><summary>Why: two kinds of luck, and the cone</summary>
#
# 1. **Which cases arrive.** Fix a threshold. Each of the day's expected shares is an average of $n$ independent numbers
#    between 0 and 1. So its standard deviation is at most $1 / (2\sqrt{n})$, or 0.05 for a hundred cases.
#    We need *every* threshold to behave, and the more tries, the likelier a fluke. But thresholds can split $n$ cases
#    in only $n + 1$ ways, and large flukes are so rare that the worst of these is only about $\sqrt{\ln(n + 1)}$ times as large.
# 2. **Which of them are fraud.** Given the cases, $v$ is fixed. The labels move $u$ and $p$, which are averages again, by at most
#    $1 / (2\sqrt{n})$ each on average. Together that is $1 / \sqrt{n}$.
# 3. **The cone.** The metric moves by at most $L$ times the sum of these errors.
#
# The first root pays for covering every threshold, and the second for covering nearly every day.
#
# </details>
# <details><summary>The DKW bound: the same three steps, with a sharper first</summary>
#
# The Dvoretzky–Kiefer–Wolfowitz (DKW) inequality puts each share within $\sqrt{\ln(2/\delta) / (2n)}$ of the year's, at
# all thresholds at once. Give each share its own constant, and the distance is at most
#
# $$(U + V + P) \sqrt{\frac{\ln(2/\delta)}{2n}} + \frac{U + P}{2\sqrt{n}}.$$
#
# </details>

# %% [markdown] tags=["slide"]
# ## Theorem 1: so the peaks agree
#
# **Theorem 1.** Let the metric be p-Lipschitz and rise with true positives. Let **every day be drawn from one population**, in which $\eta$ has a density
# (**Assumption 1**: no single value holds a lump of the cases). As $n$ grows, two regrets go to 0, with high probability: that of PU's threshold on a
# day, and that of the day's ETU threshold over the year.

# %% [markdown]
# The proof is a walk from ETU's choice to PU's, inside Lemma 1's grey band.

# %% jupyter={"source_hidden": true} tags=["slide"]
# Figure: the proof of Theorem 1, as a walk
sketch_edges = np.array([0, 0.11, 0.24, 0.46, 0.58, 0.7, 0.86, 1])
sketch_steps = np.array([0.45, 0.5, 0.42, 0.48, 0.61, 0.65, 0.33])
sketch_d, start, peak = 0.2, 0.78, 0.35


def sketch_curve(cut):
    return 0.6 - 0.55 * (cut - peak) ** 2


figure, ax = panels()
cuts, walk = np.linspace(0, 1, 101), np.linspace(start, peak + 0.02, 30)
year, top, end = sketch_curve(cuts), sketch_steps.max(), sketch_steps[2]
ax.fill_between(cuts, year - sketch_d, year + sketch_d, color=colors.FAINT, alpha=0.5, lw=0)
ax.plot(cuts, year, color=colors.PU, ls="--")
ax.stairs(sketch_steps, sketch_edges, baseline=None, color=colors.ETU, lw=3)
ax.plot(walk, sketch_curve(walk), color=colors.INK, zorder=3)
marks.line(ax, [start], [top], marks.ETU, now=start, ms=13)
marks.line(ax, [peak], [end], marks.PU, now=peak, ms=14)
for tail, head, style, color in [
    ((start, top - 0.015), (start, sketch_curve(start)), "-|>", colors.INK),
    ((walk[-1], sketch_curve(walk[-1])), (peak, 0.6), "-|>", colors.INK),
    ((peak, 0.6), (peak, end + 0.015), "-|>", colors.INK),
    ((0.2, sketch_curve(0.2)), (0.2, sketch_curve(0.2) + sketch_d), "<->", colors.GREY),
]:
    arrow = {"arrowstyle": style, "color": color, "lw": 2.2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", head, tail, arrowprops=arrow)
for x, y, label, color in [
    (0.225, 0.68, "d", colors.GREY),
    (0.09, 0.615, "the year", colors.PU),
    (0.09, 0.41, "one day", colors.ETU),
    (start + 0.07, top + 0.075, "ETU's choice", colors.ETU),
    (peak, end - 0.06, "PU's choice", colors.PU),
]:
    marks.label(ax, x, y, label, color, ha="center", va="center")
badge = {"color": "white", "weight": "bold", "ha": "center", "va": "center"}
badge["bbox"] = {"boxstyle": "circle,pad=0.2", "color": colors.INK}
for number, place, y, words in [
    (1, (start + 0.035, 0.575), 0.76, "Cross to the curve:\nyou drop at most d."),
    (2, (0.5, 0.635), 0.61, "Walk to its peak:\nyou can only climb."),
    (3, (peak - 0.035, 0.52), 0.46, "Cross back:\nyou drop at most d."),
]:
    ax.text(*place, number, **badge)
    ax.text(1.07, y, number, **badge)
    ax.text(1.11, y, words, va="center")
marks.label(ax, 1.05, 0.3, "So PU's regret is\nat most 2d.", va="center")
ax.set(xlim=(0, 1.42), ylim=(0.15, 0.83), xticks=[], yticks=[], ylabel="Metric")
ax.set_xlabel("Threshold", x=0.35)
ax.spines["bottom"].set_bounds(0, 1)
show(
    figure,
    alt="A staircase inside a band of half-width d around a curve. Three arrows lead from the top "
    "step down to the curve, up to the curve's peak, and down to the staircase at PU's threshold.",
)

# %% [markdown]
# <details><summary>The proof in words</summary>
#
# As the metric rises with true positives and $\eta$ has a density, both best rules are thresholds, so both are in the sketch.
# You end on the staircase at PU's threshold, at most $2d$ below the top. For the other regret, swap the roles: start at the curve's peak, cross, climb
# the staircase, and cross back. And $d$ goes to 0 as $n$ grows. ∎
#
# </details>
#
# ## The bounds against the facts
#
# We can measure the distance and both regrets. An empty day now scores 0, to keep that bet out of it.

# %%
f1 = metrics.get("f1", zero_division=0)


def distance_and_regrets(population, days):
    best, rows = pu.optimum(population, f1), np.arange(len(days))
    stairs = etu.curves(days, f1)  # step k runs from edges[k + 1] to edges[k]
    edges = -np.sort(-np.c_[np.ones(len(days)), days, np.zeros(len(days))])
    year = pu.utility(population, edges, f1)
    k_etu, at_pu = stairs.argmax(axis=1), stairs[rows, (days >= best.threshold).sum(axis=1)]
    # The curves are furthest apart at the end of a step, or at the population's peak.
    apart = np.c_[stairs - year[:, :-1], stairs - year[:, 1:], at_pu - best.utility]
    etu_cut = (edges[rows, k_etu] + edges[rows, k_etu + 1]) / 2  # the middle of the top step
    lost_on_year = best.utility - pu.utility(population, etu_cut, f1)
    return abs(apart).max(axis=1), stairs.max(axis=1) - at_pu, lost_on_year


# %% [markdown]
# We keep the distance that 95% of days stay within, to set beside Lemma 1 and the tighter DKW bound at $\delta = 0.05$. A bound of 1 or more on F1 is
# *vacuous*: true, and no news.

# %%
crowds = {
    "uniform: 50% fraud": populations.Beta(1, 1),
    "Beta(1, 9): 10% fraud": populations.Beta(1, 9),
}
bound_sizes = [10, 30, 100, 300, 1000, 3000, 10_000]
cut_grid = np.linspace(0, 1, 201)


@cache
def observed(name):
    samples = (crowds[name].sample((max(50_000 // n, 60), n), rng=0) for n in bound_sizes)
    runs = [distance_and_regrets(crowds[name], days) for days in samples]
    return np.array([[np.quantile(d, 0.95), a.mean(), b.mean()] for d, a, b in runs]).T


def staircases(days):
    """Each day's expected F1 at every threshold."""
    flagged = [len(day) - np.searchsorted(np.sort(day), cut_grid) for day in days]
    return np.take_along_axis(etu.curves(days, f1), np.array(flagged), axis=1)


@cache
def ten_days(name, n):
    return staircases(crowds[name].sample((10, n), rng=0))


# %% jupyter={"source_hidden": true}
# Figure: the bounds, the real distance and the two regrets
figure, (left, right) = panels(2, widths=[4, 5], height=3.8)
left.set(title="Ten days, and the room allowed", xlabel="Threshold", xlim=(0, 1), ylim=(0, 1.3))
left.set(ylabel="Expected F1", yticks=[0, 0.5, 1])
left.spines["left"].set_bounds(0, 1)
marks.label(left, 0.02, 1.19, "░ Lemma 1    ▓ DKW", colors.OTHER)
marks.label(left, 0.02, 1.06, "╍ the year", colors.PU)
marks.label(left, 0.45, 1.06, "━ a day", colors.ETU)
marks.log_axis(right, "Cases in a batch, n", [10, 100, 1000, 10_000])
marks.log_axis(right, "", [1e-6, 1e-4, 0.01, 1, 100], axis="y")
right.set(title="Differences in F1", xlim=(8.5, 1e6), ylim=(1e-7, 300))
right.spines["bottom"].set_bounds(8.5, 11_500)
right.fill_between([8.5, 11_500], 1, 300, color=colors.FAINT, alpha=0.5, lw=0)
right.text(8000, 60, "vacuous", color=colors.GREY, ha="right", style="italic")


def draw_bounds(left, right, n, crowd):
    (distance, on_day, on_year), p = observed(crowd), crowds[crowd].prevalence
    lemma, dkw = bounds.lemma_1(bound_sizes, p=p), bounds.dkw(bound_sizes, p=p)
    now, year = bound_sizes.index(n), pu.utility(crowds[crowd], cut_grid, f1)
    for room, alpha in (lemma[now], 0.1), (dkw[now], 0.2):
        band = np.clip([year - room, year + room], 0, 1)
        left.fill_between(cut_grid, *band, color=colors.OTHER, alpha=alpha, lw=0)
    left.plot(cut_grid, ten_days(crowd, n).T, color=colors.ETU, lw=1, ds="steps-mid")
    left.plot(cut_grid, year, color=colors.PU, ls="--")
    for values, style, label, height, changes in [
        (lemma, colors.OTHER, "Lemma 1", lemma[-1] * 1.3, {"ls": ":", "marker": "v"}),
        (dkw, colors.OTHER, "DKW", dkw[-1], {"ls": "-.", "marker": "^"}),
        (distance, colors.INK, "real distance", distance[-1] * 0.7, {"marker": "D"}),
        (on_year, marks.ETU, "ETU's regret", on_day[-1] / 2.4, {"ms": 14}),
        (on_day, marks.PU, "PU's regret", on_day[-1] * 2.4, {"ms": 8}),
    ]:
        marks.line(right, bound_sizes, values, style, now=n, **changes)
        marks.label(right, 16_000, height, label, style, va="center")
    return (
        f"At n = {n:,} the distance is {distance[now]:.2f}. Lemma 1 allows {lemma[now]:.1f}, "
        f"**{lemma[now] / distance[now]:.0f} times as much**, and DKW {dkw[now]:.2f}."
    )


bounds_and_facts = explore(
    figure,
    draw_bounds,
    n=Slider("Cases in a batch, n", bound_sizes, 1000, drag=Handle(right), play=True),
    crowd=Choice("Population", list(crowds)),
    predict=Predict(
        "Half of these cases are fraud. At **10% fraud**, F1's constants and both bounds are five times as large. What does the real distance do?",
        {
            "It hardly moves": "The constants allow for the worst population, and this is not it.",
            "It grows five times too": "That reads a bound as a forecast. It is only a ceiling.",
            "It overtakes the DKW bound": "The bound is a theorem, and it has just risen. The distance stays under it.",
        },
        answer="It hardly moves",
        at={"crowd": "Beta(1, 9): 10% fraud"},
        show=True,
    ),
    presets={"Ten thousand a day": {"n": 10_000}, "Rarer fraud": {"crowd": list(crowds)[1]}},
    alt="Ten days' curves hug the year's, deep inside the bands that Lemma 1 and the DKW bound allow. On log axes, the bounds "
    "run parallel to the real distance and far above it. The two regrets of Theorem 1 are far smaller again, and fall twice as steeply.",
)
bounds_and_facts


# %% [markdown]
# <details><summary>What to notice</summary>
#
# Rarer fraud hardly moves the distance, from a hundred cases on. The regrets grow about tenfold, but remain tiny. At 50% fraud, Lemma 1 is some 40 times too high. It
# first drops below 1 at $n = 8031$, and the DKW bound at $n = 193$. At 10% it needs about 260,000 cases a day.
#
# The bounds do get the *rate* right: a hundred times the cases, a tenth of the distance. The regrets fall faster, as $1/n$, because a smooth peak is flat.
# A day's best threshold is off by about $1/\sqrt{n}$, and that small step sideways costs only its square.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "the bound tells me how many cases I need."** It tells you only that enough cases exist.
# > The number comes from `daily_regret` on true probabilities, or from lesson 11's tool on labels.

# %% [markdown] notes="Ask which of the three will have the largest regret before you show the output." tags=["slide"]
# ## The small print
#
# Twenty a day was enough at 10% fraud. Is a thousand always enough? An empty day scores 1 again.


# %% tags=["slide-more"]
def regret_at_1000(*kinds):
    days = np.concatenate([kind.sample((50, 1000), rng=0) for kind in kinds])
    threshold = pu.optimum(populations.Discrete(days.ravel())).threshold
    return daily_regret(days, threshold, "f1").mean()


quiet, busy = populations.Beta(1, 49), populations.Beta(1, 1.5)
print(f"10% fraud every day     {regret_at_1000(populations.Beta(1, 9)):.4f}")
print(f"0.1% fraud every day    {regret_at_1000(populations.Beta(1, 999)):.4f}")
print(f"2% or 40%, by the day   {regret_at_1000(quiet, busy):.4f}")

# %% [markdown]
# **For F1, "large" means many frauds.** With one fraud in a thousand cases, the bet on an empty day is back, and the regret is 0.36. Still larger days would cure that.
#
# **Days that differ** are outside the theorem. Each kind has its own curve, and its own peak. The regret is 0.06, and no batch size cures it.
# There, a cut that moves with the day can beat any fixed one, and ETU finds such a cut: see [lesson 12](12_days_that_differ.ipynb).
#
# > **Where we differ from the paper.** Lemma 1's formula is our reading of [the text we worked from](reading.ipynb#The-text-we-worked-from), and the DKW bound is our addition. For F1 the paper
# > takes the looser $2/p$ for all three constants. Proposition 1 also covers the AUC formula, and the G-mean, but only without its square root.
#
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 6.1 · Use the speed limit
#
# A population has 20% fraud. A batch's $u$ is off by 0.01, its $v$ by 0.02 and its $p$ by 0.01. By our
# constants, what limit does Definition 4 put on the difference between its F1 and the population's?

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
# ### Exercise 6.4 · Two kinds of day
#
# *About ten minutes.* Every day has 1,000 cases. On half the days all of them have the chance of fraud `low`, and on the rest `high`. An empty day scores 0.
# Choose both so that PU's mean regret in F1 is at least 0.25.

# %%
low, high = ..., ...
check("6.4", [low, high])

# %% [markdown]
# <details><summary>Hint</summary>
#
# ETU flags every case, every day. Make PU pass the low days, while they are still worth as much as possible. Lesson 3 says what a case must beat.
#
# </details>
# <details><summary>Solution</summary>
#
# Call the chances $l$ and $h$. Flagging the high days alone earns $2h / (1 + h + l)$ over the year, and PU passes the low days if $l$ is under half of that. On each of them it
# then loses about $2l / (1 + l)$, however large the day. So we need $l$ a little above 1/3, and $h$ well above 2/3. Here the mean regret is 0.26.
#
# ```python
# low, high = 0.35, 0.9
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. A p-Lipschitz metric has a limit on its slope, which may depend on the share of fraud. F1 has one, and
#    precision has none.
# 2. With that limit, and a density, PU and ETU meet in large batches from one population. For F1, large means many positives.
# 3. The bounds prove that they meet. To learn when, simulate: it is far sooner.

# %% [markdown]
# *In the paper:* Definition 4 and Proposition 1 in Section 2.2, and Lemma 1, Remark 2, Assumption 1 and Theorem 1 in Section 3.1.
#
# ← [5 · The precision counterexample](05_precision_counterexample.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [7 · Approximations](07_approximations.ipynb) →
