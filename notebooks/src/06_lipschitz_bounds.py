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
# One threshold is easy to run and to explain, and the team would like to keep theirs. In lesson 4 it lost
# little in large batches. In lesson 5 it lost almost everything, until the batches were large indeed. The
# paper's main theorem says that the loss must vanish as batches grow, if the metric's slope has a limit.
# The steeper the metric, the longer that may take.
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
from etu_lab.teaching import Choice, Slider, check, colors, explore, log_steps, panels, show

# %% [markdown]
# ## Watch them meet
#
# Take a population with 10% fraud. The chance of fraud $\eta$ follows a Beta(1, 9) distribution: most cases
# are near 0, and few are above 0.3. Its best threshold for Population Utility (PU) is 0.165.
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
# Now try every threshold. Over the year, that traces the curve of lesson 3, and PU cuts at its peak.
# On one day it traces a staircase, which steps each time the threshold passes a case. ETU takes the top step.
#
# **Predict.** Enlarge the batch, and watch the staircase. Which comes first: the two rules earn the same,
# or the staircase looks like the curve?

# %% jupyter={"source_hidden": true} tags=["talk"]
# Figure: a day's staircase closes in on the year's curve
meeting_population = populations.Beta(1, 9)
meeting_rule = pu.optimum(meeting_population)
meeting_sizes = [5, 6, 8, 10, 12, 15, 20, 30, 50, 100, 200, 500, 1000, 2000]
meeting_f1 = {z: metrics.get("f1", zero_division=z) for z in (0, 1)}
meeting_cuts = np.linspace(0, 0.6, 601)
meeting_year = pu.utility(meeting_population, meeting_cuts)
meeting_day = meeting_population.sample(2000, rng=46)  # at n = 5, its regret is near the mean
meeting_means = {z: [] for z in (0, 1)}
for n in meeting_sizes:
    days = meeting_population.sample((max(400_000 // n**2, 30_000 // n, 30), n), rng=0)
    flagged = (days >= meeting_rule.threshold).sum(axis=1)
    for z, means in meeting_means.items():
        curves = etu.curves(days, meeting_f1[z])
        means.append([curves[np.arange(len(days)), flagged].mean(), curves.max(axis=1).mean()])
meeting_pu = {"color": colors.PU, "marker": "s", "ms": 14}
meeting_etu = {"color": colors.ETU, "marker": "o", "ms": 12, "mec": "white"}

figure, (left, right) = panels(2, widths=[4, 3])
left.set(title="One day", xlabel="Threshold", ylabel="Expected F1")
left.set(xlim=(0, 0.6), xticks=[0, 0.2, 0.4, 0.6])
left.plot([], [], color=colors.ETU, lw=3, label="this day")
left.plot([], [], color=colors.PU, ls="--", label="the whole year")
left.legend(loc="upper left", borderpad=0, borderaxespad=0.4, labelspacing=0.3)
right.set(title="The mean of all days", xlabel="Cases in a batch, n", xscale="log", xlim=(4, 2600))
right.set_xticks([5, 20, 100, 2000], [5, 20, 100, "2,000"])
right.minorticks_off()
for ax in left, right:
    ax.set(ylim=(-0.01, 0.7), yticks=[0, 0.2, 0.4, 0.6])


def draw_meeting(left, right, n, z):
    day = np.sort(meeting_day[:n])
    curve = etu.curve(day, meeting_f1[z])
    stairs = curve[n - np.searchsorted(day, meeting_cuts)]
    left.fill_between(meeting_cuts, stairs, meeting_year, color=colors.FAINT, alpha=0.6, lw=0)
    left.plot(meeting_cuts, stairs, color=colors.ETU, lw=3, ds="steps-mid")
    left.plot(meeting_cuts, meeting_year, color=colors.PU, ls="--")
    pu_cut, etu_cut = meeting_rule.threshold, meeting_cuts[stairs == stairs.max()].mean()
    at_pu = curve[(day >= pu_cut).sum()]
    left.plot([pu_cut, pu_cut], [0, at_pu], lw=1, markevery=[1], **meeting_pu)
    left.plot(etu_cut, stairs.max(), **meeting_etu)
    left.text(pu_cut - 0.008, 0.025, "PU", color=colors.PU, weight="bold", ha="right", size=14)
    above = max(stairs.max(), np.interp(etu_cut, meeting_cuts, meeting_year)) + 0.05
    choice = "ETU" if curve.argmax() else "ETU flags nothing"
    left.text(etu_cut, above, choice, color=colors.ETU, weight="bold", ha="center", size=14)

    now, (by_pu, by_etu) = meeting_sizes.index(n), np.transpose(meeting_means[z])
    right.fill_between(meeting_sizes, by_pu, by_etu, color=colors.ETU, alpha=0.15, lw=0)
    right.plot(meeting_sizes, by_pu, ls="--", markevery=[now], **meeting_pu)
    right.plot(meeting_sizes, by_etu, lw=3, markevery=[now], **meeting_etu)
    right.text(5.6, by_etu[:6].max() + 0.04, "ETU", color=colors.ETU, weight="bold", size=14)
    right.text(5.6, by_pu.min() - 0.09, "PU", color=colors.PU, weight="bold", size=14)
    regret = by_etu[now] - by_pu[now]
    digits = max(2, int(np.ceil(-np.log10(regret) - 0.03)))
    return (
        f"In batches of {n:,}, the PU threshold trails ETU by **{regret:.{digits}f}** of F1 a day."
    )


meeting = explore(
    figure,
    draw_meeting,
    n=Slider("Cases in a batch, n", meeting_sizes, 5),
    z=Choice("An empty day (0/0)", {"scores 1": 1, "scores 0": 0}),
    presets={"Twenty a day": {"n": 20}, "A hundred": {"n": 100}, "Two thousand": {"n": 2000}},
    alt="One day's expected F1 against the threshold is a staircase, which closes in on the year's "
    "curve as the batch grows. Beside it, the mean daily F1 of PU and ETU meet at about 20 cases.",
)
meeting

# %% [markdown]
# **Notice** that the rules agree long before the curves do. The mean regret is 0.18 at five cases a day, 0.01 at
# twenty and 0.001 at a hundred. Most of the 0.18 is the bet on an empty day: let that score 0, and it is 0.05. Nor does
# the bet need ETU. A threshold of 0.43, tuned for days of five, comes within 0.005 of it.
#
# The left panel holds the whole theory. As $n$ grows, **the staircase closes in on the year's curve, along its
# whole length**. That is the paper's Lemma 1 (we keep its numbering). So **the peak of one is nearly a peak of
# the other**. That is Theorem 1. It remains to see why the staircase must close in.
#
# ## A speed limit for metrics
#
# A large batch has nearly the population's shares: $u$ flagged and fraud, $v$ flagged, $p$ fraud. But do
# nearly equal shares get nearly equal values of the metric? Take 1,000 cases with 100 frauds, and flag just one,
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
        ax.text(0.2, 1.09, verdict[0], color=verdict[1], ha="right", weight="bold")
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
# Such a floor is the proof of **Proposition 1**: accuracy, AM, Fβ and Jaccard are p-Lipschitz. For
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
# Plain precision has no such constants. With lesson 5's fee it does, but they are huge: $U = 1/\alpha = 2000$.
#
# ## Lemma 1: the staircase closes in
#
# Call the largest vertical gap between the staircase and the curve their *distance*. Let $L$ be the largest of $U$,
# $V$ and $P$. Lemma 1 says that **the distance shrinks about as fast as $L / \sqrt{n}$**. Two kinds of luck
# separate a day from the year, and the cone limits what they can do.
#
# 1. **Which cases arrive.** Fix a threshold. Each of the day's expected shares is an average of $n$ independent numbers
#    between 0 and 1. So its standard deviation is at most $1 / (2\sqrt{n})$, or 0.05 for a hundred cases.
#    We need *every* threshold to behave, and the more tries, the likelier a fluke. But thresholds can split $n$ cases
#    in only $n + 1$ ways, and large flukes are so rare that the worst of these is only about $\sqrt{\ln(n + 1)}$ times as large.
# 2. **Which of them are fraud.** Given the cases, $v$ is fixed. The labels move $u$ and $p$, which are averages again, by at most
#    $1 / (2\sqrt{n})$ each on average. Together that is $1 / \sqrt{n}$.
# 3. **The cone.** The metric moves by at most $L$ times the sum of these errors.
#
# **Lemma 1.** For a p-Lipschitz metric, on all but a share $\delta$ of days, the distance is at most
#
# $$d = \underbrace{L}_{\text{3. the cone}} \times \Bigg( \underbrace{4 \sqrt{\frac{2 \ln(n + 1)}{n}} + 3 \sqrt{\frac{\ln(4/\delta)}{2n}}}_{\text{1. the cases}} + \underbrace{\frac{1}{\sqrt{n}}}_{\text{2. the labels}} \Bigg).$$
#
# The first root pays for covering every threshold, and the second for covering nearly every day. What matters is that each term has
# $\sqrt{n}$ beneath it.

# %% [markdown]
# <details><summary>The DKW bound: the same three steps, with a sharper first</summary>
#
# The Dvoretzky–Kiefer–Wolfowitz (DKW) inequality puts each share within $\sqrt{\ln(2/\delta) / (2n)}$ of the year's, at
# all thresholds at once. Give each share its own constant, and the distance is at most
#
# $$(U + V + P) \sqrt{\frac{\ln(2/\delta)}{2n}} + \frac{U + P}{2\sqrt{n}}.$$
#
# </details>
#
# ## Theorem 1: so the peaks agree
#
# **Theorem 1.** Let the metric be p-Lipschitz and rise with true positives. Let $\eta$ have a density, so that no single
# value holds a lump of the cases. As $n$ grows, two regrets go to 0, with high probability: that of PU's threshold on a
# day, and that of the day's ETU threshold over the year.
#
# *Proof.* The last two conditions make both best rules thresholds, so both are in this sketch. By Lemma 1, the
# staircase stays in the grey band. Walk from ETU's choice to PU's.

# %% jupyter={"source_hidden": true}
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
ax.plot(start, top, **meeting_etu)
ax.plot(peak, end, **meeting_pu)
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
    ax.text(x, y, label, color=color, weight="bold", ha="center", va="center")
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
ax.text(1.05, 0.3, "So PU's regret is\nat most 2d.", weight="bold", va="center")
ax.set(xlim=(0, 1.42), ylim=(0.15, 0.83), xticks=[], yticks=[], ylabel="Metric")
ax.set_xlabel("Threshold", x=0.35)
ax.spines["bottom"].set_bounds(0, 1)
show(
    figure,
    alt="A staircase inside a band of half-width d around a curve. Three arrows lead from the top "
    "step down to the curve, up to the curve's peak, and down to the staircase at PU's threshold.",
)

# %% [markdown]
# You end on the staircase at PU's threshold, at most $2d$ below the top. For the other regret, swap the roles: start at the curve's peak, cross, climb
# the staircase, and cross back. And $d$ goes to 0 as $n$ grows. ∎
#
# ## The bounds against the facts
#
# We can measure the distance and both regrets. A day's ETU threshold is any cut between its last flagged case
# and the next, so we take the midpoint. We set $\delta = 0.05$, and compare Lemma 1 and the tighter DKW bound with the distance that 95% of
# simulated days stay within. F1 lies between 0 and 1, so a bound of 1 or more is *vacuous*: true, and no news.
#
# Start with a kind population: $\eta$ is uniform, so half of the cases are fraud. An empty day now scores 0, to keep
# the bet on it out of the comparison.
#
# **Predict.** With 10% fraud, F1's constants are five times as large, and so are the bounds. Will the real distance
# follow them? Will the regrets?

# %% jupyter={"source_hidden": true}
# Figure: the bounds, the real distance and the two regrets
f1 = metrics.get("f1", zero_division=0)


def distance_and_regrets(population, days):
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


crowds = {
    "uniform: 50% fraud": populations.Beta(1, 1),
    "Beta(1, 9): 10% fraud": populations.Beta(1, 9),
}
bound_sizes = [10, 30, 100, 300, 1000, 3000, 10_000]
observed = {}
for name, crowd in crowds.items():
    runs = [
        distance_and_regrets(crowd, crowd.sample((max(50_000 // n, 60), n), rng=0))
        for n in bound_sizes
    ]
    observed[name] = np.array([[np.quantile(d, 0.95), a.mean(), b.mean()] for d, a, b in runs]).T

figure, ax = panels(height=4)
ax.set(xscale="log", yscale="log", xlim=(8.5, 300_000), ylim=(1e-7, 300))
ax.set(xlabel="Cases in a batch, n", ylabel="Difference in F1 (empty day = 0)")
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
        (on_year, "o-", colors.ETU, 13, "ETU's regret on the year", on_day[-1] / 2),
        (on_day, "s--", colors.PU, 7, "PU's regret on a day", on_day[-1] * 2),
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
    "it. The two regrets of Theorem 1 are far smaller again, and fall twice as steeply.",
)
bounds_and_facts

# %% [markdown]
# **Notice** that the distance hardly moves from a hundred cases on. The regrets grow about tenfold, but remain tiny. Lemma 1 is vacuous almost
# all the way. At 50% fraud it first drops below 1 at $n = 8031$, and the DKW bound at $n = 193$. At 10% it needs about
# 260,000 cases a day: at 10,000 it allows 4.5, and the real distance is 0.02.
#
# The bounds do get the *rate* right. The top three lines are nearly parallel: a hundred times the cases,
# a tenth of the distance. Lemma 1 is some 40 times too high for the uniform population, because it must
# cover every population and takes the worst at each step.
#
# The mean regrets fall twice as steeply, as $1/n$, which is why the rules agreed before the curves did. The proof misses it: a
# smooth peak is flat. A day's best threshold is off by about $1/\sqrt{n}$, and near the top, a small step sideways costs only its square.
#
# > **The misconception: "the bound tells me how many cases I need."** It tells you only that enough cases exist.
# > For the number, run `daily_regret` on batches of your own probabilities.
#
# Twenty a day was enough at 10% fraud, with a regret of 0.01 under either convention. At 2% fraud, Beta(1, 49), it is 0.02 if an
# empty day scores 0, and 0.4 if it scores 1. The constants are the same for both, so they cannot tell you that.
#
# > **Where we differ from the paper.** Our copy has lost symbols from Lemma 1, so the formula is our
# > reading. The DKW bound is our addition. For F1 the paper takes $2/p$ for all three constants,
# > which is valid and looser. Proposition 1 also covers the AUC formula, and the G-mean without its square root. With the root, it
# > is not p-Lipschitz.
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
