# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 5 · The precision counterexample
#
# ### Can the best rule for the population fail on nearly every batch?
#
# In lesson 4, with true probabilities, the PU threshold trailed the best daily decision by a few points of
# F1. You might hope that it is never much worse, since it is the best rule for the very population that the
# days come from. The paper's Theorem 2 ends that hope, with three kinds of case and one metric.
#
# *About 30 minutes.* Afterwards you can
#
# - build a population whose best rule scores 0 on nine days in ten;
# - prove Theorem 2 in four lines;
# - say which constants produce the effect, and which do not.
#
# Choose **Run ▸ Run All Cells** to wake the sliders.

# %%
from functools import cache

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from etu_lab import etu, metrics, populations, pu
from etu_lab.counterexample import Counterexample
from etu_lab.teaching import Handle, Predict, Slider, check, colors, explore, marks, panels, steps

# %% [markdown] tags=["slide"]
# ## Three kinds of case, by hand
#
# The team now reviews referrals from the police, and nearly all of them are fraud. Two small numbers
# describe them: a doubt $\varepsilon = 0.1$, and the share $a = 0.005$ of cases that are beyond doubt.
#
# | kind of case | chance of fraud, $\eta$ | share of all cases |
# |:--|:-:|:-:|
# | **sure** | $1$ | $a = 0.005$ |
# | **likely** | $1 - \varepsilon = 0.9$ | $1 - \varepsilon^2 = 0.99$ |
# | **innocent** | $0$ | $b = \varepsilon^2 - a = 0.005$ |

# %% [markdown] tags=["slide"]
# A false accusation is costly, so the manager asks for precision, $u / v$. As before, $u$ is the share
# of cases that are flagged and fraud, and $v$ is the share flagged. One lucky flag would make precision
# perfect, so she adds a small fee $\alpha$ to the denominator. The result is **adjusted precision**:
#
# $$\Phi = \frac{u}{v + \alpha}, \qquad \text{or, in a batch of } n \text{ cases,} \qquad \frac{\text{frauds flagged}}{\text{flagged} + n\alpha}.$$

# %% [markdown] notes="Let the room work out the last column before you read it." tags=["slide"]
# Take $\alpha = 0.0005$. Flagging nothing scores $0 / \alpha = 0$, so there is no 0/0 here, and no bet on an empty
# day. Flagging an innocent case never helps. So only two rules are worth comparing over the whole year.
#
# | flag | $u$ | $v$ | $u / (v + \alpha)$ |
# |:--|:-:|:-:|:-:|
# | the sure cases only | 0.005 | 0.005 | **0.909** |
# | the sure and the likely | 0.005 + 0.891 | 0.995 | 0.900 |

# %% [markdown]
# Population Utility (PU) prefers, narrowly, to wait for the sure cases. The library agrees: its
# threshold lies above 0.9.

# %%
referrals = populations.Discrete(eta=[1, 0.9, 0], mass=[0.005, 0.99, 0.005])
adjusted = metrics.adjusted_precision(0.0005)
pu.optimum(referrals, adjusted)

# %% [markdown]
# Now a day brings 20 cases, all of the likely kind. The PU rule flags none, and scores 0. Expected Test
# Utility (ETU) looks at the day that it has. It flags all 20, and expects 18 / 20.01.

# %%
today = etu.optimum([0.9] * 20, adjusted)
print(f"ETU flags {today.k} and expects {today.utility:.3f}")

# %% [markdown]
# ## An ordinary day
#
# That day was no freak: only one case in 200 is sure. `Counterexample` gives each rule's exact mean over all days, by summing
# over every mix of cases that a batch can hold. We also draw ten days to look at.

# %%
trap = Counterexample(epsilon=0.1, alpha=0.0005)
trap_sizes = [1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 200, 300, 500, 1000]
trap_means = np.array([[(exact := trap.compare(n)).pu, exact.etu] for n in trap_sizes])

trap_rng = np.random.default_rng(33)
trap_eta = trap.population.sample((10, 1000), rng=trap_rng)
trap_fraud = trap_rng.random(trap_eta.shape) < trap_eta


def both_decisions(eta):
    return eta >= trap.rule.threshold, etu.optimum(eta, trap.metric).labels == 1


# %% [markdown]
# Each mark is a case, and both rules are shown the same batch.

# %% jupyter={"source_hidden": true}
# Figure: one day under both rules, and the mean of all days
trap_styles = {"PU": marks.PU, "ETU": marks.ETU}
figure, (left, right) = panels(2, widths=[6, 5])
left.set(title="One day", xlim=(0, 2.16), ylim=(1.0, -0.3), xticks=[], yticks=[])
left.set_xlabel("★ a sure case     × false alarm     grey: passed", labelpad=8)
left.spines[:].set_visible(False)
right.set(title="The mean of all days", ylabel="Adjusted precision", ylim=(-0.04, 1.05))
marks.log_axis(right, "Cases in a batch, n", [1, 5, 20, 200, 1000])


def draw_trap(left, right, n, day):
    eta, fraud = trap_eta[day - 1, :n], trap_fraud[day - 1, :n]
    across = max(int(np.ceil(np.sqrt(n))), 5)
    x, y = (np.arange(n) % across + 0.5) / across, (np.arange(n) // across + 0.5) / across
    size = 118 / across
    for side, flags in enumerate(both_decisions(eta)):
        (name, line), at = list(trap_styles.items())[side], x + 1.12 * side
        cross = {"ms": size / 2.4, "mew": max(size / 9, 0.6)}
        star = {"ms": max(size, 13), "mec": colors.INK, "mew": 0.8, "clip_on": False}
        for cases, marker, color, style in [
            (~flags, line["marker"], colors.FAINT, {"ms": size, "mew": 0}),
            (flags, line["marker"], line["color"], {"ms": size, "mew": 0}),
            (flags & ~fraud, "x", "white", cross),
            (eta == 1, "*", "white" if size > 13 else line["color"], star),
        ]:
            if cases.any():
                left.plot(at[cases], y[cases], marker, color=color, **style)
        verdict = f"{name} flags {flags.sum():,}\nand scores {trap.metric.score(fraud, flags):.2f}"
        marks.label(left, 1.12 * side + 0.02, -0.05, verdict, line)
        place = {"at": 3, "side": "below" if side else "above"}
        marks.line(right, trap_sizes, trap_means[:, side], line, now=n, name=name, **place)
    by_pu, by_etu = trap_means[trap_sizes.index(n)]
    return (
        f"In batches of {n:,}, **PU averages {by_pu:.2f} and ETU {by_etu:.2f}**. "
        f"PU flags nothing on {(1 - trap.population.mass[0]) ** n:.1%} of days."
    )


counterexample_batch = explore(
    figure,
    draw_trap,
    n=Slider("Cases in a batch, n", trap_sizes, 20, drag=Handle(right), play=True),
    day=Slider("Day", steps(1, 10)),
    predict=Predict(
        "Today no case is sure. On day 5 **one sure case** arrives, and PU flags it alone. What does ETU flag?",
        {
            "The likely cases too, as today": "That takes ETU for the bolder rule. Here the likely cases would only pull its precision down.",
            "The sure case alone, like PU": "In so small a batch one sure case nearly pays the whole fee, and the others would dilute it.",
            "The sure case and a few more": "The likely cases are all alike. If one lowers the precision, so does each of the others.",
        },
        answer="The sure case alone, like PU",
        at={"day": 5},
        show=True,
    ),
    presets={"A sure case arrives": {"day": 5}, "A thousand a day": {"n": 1000}},
    alt="One day's cases under each rule, beside the mean daily metric against batch size. In small "
    "batches PU flags nothing and scores near 0, while ETU flags nearly all and scores 0.9.",
)
counterexample_batch


# %% [markdown]
# <details><summary>What to notice</summary>
#
# On day 5 both rules flag the sure case alone, and score 0.99. In a batch this small, ETU differs
# only in having a second plan. That is worth a mean of 0.91 against 0.09. The fault is not in using a threshold: a cut
# at 0.5 would average 0.90. It is in choosing one for the year when you are judged by the day.
#
# Now drag the batch size up. PU catches up only once **nearly all** batches hold a sure case, because each of the others scores 0. At $n = 200$,
# 63% of them do, and PU averages 0.59. At $n = 1000$, 99% do, and the means are 0.88 and 0.91. To this metric, a batch of a hundred is still tiny.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "the best rule for the population must do well on a typical batch."** Pool the
# > year, and a day with no flags adds only its tiny fee to the ratio: it all but vanishes. Average
# > the days, and it counts as a 0. PU's 0.909 is true, and it is all earned on one day in ten.

# %% [markdown]
# ## The theorem and its proof
#
# First, when does PU wait? Precision is an average, and new cases raise it only if their chance of fraud is above
# its value so far. (Lesson 3's *half* the value came from the 2 in F1's numerator. Precision has no 2.) The sure cases alone score
# $a / (a + \alpha)$, so PU leaves the likely ones out when that beats $1 - \varepsilon$. Rearranged, the condition is
#
# $$\alpha \lt \frac{a \varepsilon}{1 - \varepsilon}.$$

# %% [markdown] tags=["slide"]
# **Theorem 2.** If the fee is small enough for PU to wait, ETU beats PU on a random batch of $n$ cases by at least
# the *margin* $1 / (n (1 + \alpha))$, with probability at least
#
# $$(1 - a)^n - \left(b + (1 - \varepsilon^2) \varepsilon\right)^n.$$

# %% [markdown] tags=["slide"]
# *Proof.* Look at the days that have no sure case and at least one fraud.
#
# 1. PU flags nothing, and scores 0.
# 2. ETU flags all the likely cases, since each one spreads the fee more thinly.
# 3. Every fraud is among them, so ETU has at least 1 fraud in at most $n$ flags. It scores at least
#    $1 / (n + n\alpha)$, which is the margin.
# 4. The chance of no sure case is $(1 - a)^n$. Take away the chance that there is no fraud at all: each
#    case is then innocent, or likely and yet not fraud. ∎

# %% [markdown]
# Step 3 is very modest. It counts on one fraud, where a usual day has $0.9n$, so at $n = 20$ the margin is
# 0.05 while the real lead is about 0.9.
#
# A proof deserves a test. This simulation knows nothing of the argument. It draws days, asks the general
# PU and ETU code what to flag, and scores both against drawn labels.


# %%
def simulated_leads(population, metric, n, days):
    """What ETU earns minus what PU earns, on each day."""
    rng = np.random.default_rng(0)
    eta = -np.sort(-population.sample((days, n), rng=rng))  # a row per day, likeliest first
    y = rng.random(eta.shape) < eta
    by_pu = eta >= pu.optimum(population, metric).threshold
    by_etu = np.arange(n) < etu.curves(eta, metric).argmax(axis=1, keepdims=True)
    earned = [metric((h & y).mean(1), h.mean(1), y.mean(1)) for h in (by_etu, by_pu)]
    return earned[0] - earned[1]


# %% [markdown]
# The exact sum gives a third opinion.

# %%
leads = simulated_leads(referrals, adjusted, n=20, days=20_000)
print(f"the proof  {0.995**20 - (0.005 + 0.99 * 0.1) ** 20:.4f}")
print(f"exact      {Counterexample(epsilon=0.1, alpha=0.0005).compare(20).chance:.4f}")
print(f"simulated  {(leads >= 1 / (20 * 1.0005)).mean():.4f}")

# %% [markdown]
# ## When does the effect vanish?
#
# Our constants are a repair of the paper's. As printed, it ties the fee to the doubt by $\alpha = \varepsilon^2$,
# here 0.01, and claims a probability of at least $1 - \varepsilon^2 - \varepsilon^n$. So try every fee. From here on, the sure
# and the innocent cases have equal shares, $\varepsilon^2 / 2$.

# %%
fees = [m * 10.0**d for d in range(-4, 0) for m in (1, 2, 5)][:-1]
doubts = [0.07, 0.1, 0.15, 0.2, 0.3, 0.4]
chance_sizes = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200]
counterexample = cache(Counterexample)


@cache
def exact_chances(epsilon, n):
    """The fee at the cliff, and the chance at each fee, with one on either side of the cliff."""
    edge = epsilon**3 / 2 / (1 - epsilon)
    tried = sorted([2e-5, *fees, 0.5, edge * 0.999, edge * 1.001])
    return edge, {fee: counterexample(epsilon, fee).compare(n).chance for fee in tried}


# %% jupyter={"source_hidden": true}
# Figure: the chance that ETU leads by the margin
versions = {"Repaired: α = ε³/2": {"alpha": 0.0005}, "As printed: α = ε²": {"alpha": 0.01}}
figure, (left, right) = panels(2, widths=[6, 5])
left.set(title="Chance that ETU leads by the margin", ylabel="Probability")
marks.log_axis(left, "Fee, α", [1e-4, 1e-3, 0.01, 0.1])
left.set(xlim=(2e-5, 0.5), ylim=(-0.07, 1.18), yticks=[0, 0.5, 1])
right.set(title="400 simulated days", xlabel="Day", ylabel="ETU's lead over PU")
right.set(xlim=(-6, 500), ylim=(-0.29, 1.07), yticks=[0, 0.5, 1], xticks=[1, 200, 400])
right.spines["bottom"].set_bounds(-6, 400)


def draw_chance(left, right, alpha, n, epsilon):
    edge, exact = exact_chances(epsilon, n)
    left.axvspan(2e-5, edge, color=colors.PU, alpha=0.1, lw=0)
    marks.label(left, 2.4e-5, 1.07, "PU waits", marks.PU)
    marks.line(left, list(exact), list(exact.values()), marks.ETU, now=alpha, lw=3, ms=13)
    claim = 1 - epsilon**2 - epsilon**n
    left.plot(epsilon**2, claim, "D", color=colors.OTHER, ms=9)
    marks.label(
        left, epsilon**2, claim - 0.06, "printed\nclaim", colors.OTHER, ha="center", va="top"
    )

    example, margin = counterexample(epsilon, alpha), 1 / (n * (1 + alpha))
    leads = simulated_leads(example.population, example.metric, n, days=400)
    wins, days = leads >= margin - 1e-12, np.arange(1, 401)
    right.plot([-6, 406], [margin, margin], color=colors.INK, lw=1)
    right.text(412, margin, "margin", va="center")
    right.plot(days[~wins], leads[~wins], "o", color=colors.GREY, ms=3.5, mew=0)
    right.plot(days[wins], leads[wins], "o", color=colors.ETU, ms=3.5, mew=0)
    return (
        f"ETU leads by the margin with **probability {exact[alpha]:.3f}**. "
        f"In the simulation it did so on {wins.sum()} of 400 days."
    )


chance_of_lead = explore(
    figure,
    draw_chance,
    alpha=Slider("Fee, α", fees, 0.0005, drag=Handle(left)),
    n=Slider("Cases in a batch, n", chance_sizes, 20),
    epsilon=Slider("Doubt, ε", doubts, 0.1),
    predict=Predict(
        "As the fee rises, the chance of a lead falls off a cliff. The batch now grows from 20 to **100**. What happens to the cliff?",
        {
            "It moves left": "A day's fee, nα, does grow. But the cliff is PU's choice, and PU never sees n.",
            "It moves right": "More cases do share the fee, but the fee grows with them. PU's choice has no n in it.",
            "It stays, and gets lower": "PU waits for the same fees as before, but more days now hold a sure case.",
        },
        answer="It stays, and gets lower",
        at={"n": 100},
        show=True,
    ),
    presets=versions | {"A larger batch": {"n": 100}},
    alt="The exact chance that ETU leads, against the fee, beside 400 simulated days. The chance is "
    "high while PU waits, then falls off a cliff. At the printed fee it is near 0.",
)
chance_of_lead


# %% [markdown]
# <details><summary>What to notice</summary>
#
# The cliff is the condition for PU to wait, and it has no $n$ in it. Its top sinks because sooner or later a sure case turns up.
# Go back to batches of 20 and drag the fee. One step, to 0.001, takes the chance from 0.905
# to 0.055. At the printed fee it is 0.001, where the claim is 0.99.
#
# </details>
#
# That was one doubt. Next we map ETU's mean lead in batches of 20 for every doubt, with fees on both sides of its cliff.


# %%
def mean_lead(epsilon, alpha):
    exact = Counterexample(epsilon, alpha).compare(20)
    return exact.etu - exact.pu


map_doubts = np.geomspace(0.045, 0.45, 14)
cliff = map_doubts**3 / 2 / (1 - map_doubts)
map_fees = np.outer([1e-4, 0.01, 0.1, 0.3, 0.6, 0.999, 1.001, 2, 10, 1e4], cliff)
map_leads = np.vectorize(mean_lead)(map_doubts, map_fees)


# %% [markdown]
# Beside the map goes the choice that PU faces.


# %%
def yearly_scores(epsilon, alpha):
    """What the sure cases earn alone, and together with the likely ones."""
    sure, likely = epsilon**2 / 2, 1 - epsilon**2
    return sure / (sure + alpha), (sure + (1 - epsilon) * likely) / (sure + likely + alpha)


# %% jupyter={"source_hidden": true}
# Figure: where the effect lives
figure, (left, right) = panels(2, widths=[6, 5])
shades = LinearSegmentedColormap.from_list("lead", [(0, "white"), (0.05, "white"), (1, colors.ETU)])
mesh = np.broadcast_to(map_doubts, map_fees.shape), map_fees, map_leads
bands = left.contourf(*mesh, levels=np.linspace(0, 1, 11), cmap=shades)
figure.colorbar(bands, ax=left, ticks=[0, 0.5, 1], pad=0.02).outline.set_visible(False)
left.plot(map_doubts, cliff, color=colors.PU, ls="--", lw=2)
left.plot(map_doubts, map_doubts**2, color=colors.OTHER, ls=":", lw=2)
marks.label(left, 0.06, 0.011, "as printed, α = ε²", colors.OTHER, rotation=15)
marks.label(left, 0.43, 2.2e-5, "PU waits for\nthe sure cases", ha="right", weight="normal")
marks.log_axis(left, "Doubt, ε", [0.05, 0.1, 0.2, 0.4])
marks.log_axis(left, "Fee, α", [1e-5, 1e-3, 0.1], axis="y")
marks.log_axis(right, "Fee, α", [1e-5, 1e-3, 0.1])
left.set(title="ETU's mean lead at n = 20", xlim=(0.045, 0.45), ylim=(6e-6, 0.35))
right.set(title="PU's choice", ylabel="Metric over the year", xlim=(6e-6, 0.35), ylim=(0, 1.05))
right.plot([], [], color=colors.PU, ls="--", label="sure only")
right.plot([], [], color=colors.INK, label="sure and likely")
right.legend(loc="lower left", handlelength=1.4, borderpad=0, handletextpad=0.5)
fee_axis = np.geomspace(6e-6, 0.35, 80)


def draw_map(left, right, alpha, epsilon):
    sure_only, with_likely = yearly_scores(epsilon, alpha)
    for scores, style in zip(yearly_scores(epsilon, fee_axis), [marks.PU, colors.INK], strict=True):
        marks.line(right, fee_axis, scores, style)
    for ax, point in (left, (epsilon, alpha)), (right, (alpha, max(sure_only, with_likely))):
        ax.plot(*point, "o", ms=12, mfc="white", mec=colors.INK, mew=2)
    waits = counterexample(epsilon, alpha).rule.threshold > 1 - epsilon
    return (
        f"The sure cases score {sure_only:.3f}, against {with_likely:.3f}. So "
        f"**PU {'waits' if waits else 'does not wait'}**, and ETU leads by "
        f"{abs(mean_lead(epsilon, alpha)):.2f}."
    )


effect_map = explore(
    figure,
    draw_map,
    alpha=Slider("Fee, α", fees, 0.0005, drag=[Handle(left, "y"), Handle(right)]),
    epsilon=Slider("Doubt, ε", doubts, 0.1, drag=Handle(left)),
    predict=Predict(
        "Keep the printed fee, α = ε², and try every doubt ε from 0.05 to 0.4. Where does ETU get a large lead?",
        {
            "Nowhere": "The fee is always twice the share of sure cases, and they cannot pay it.",
            "At the small doubts": "The fee shrinks there, but the sure cases grow rare just as fast.",
            "At the large doubts": "The likely cases are worth less there, but still more than the sure ones after the fee.",
        },
        answer="Nowhere",
        at={"alpha": 0.01},
    ),
    presets=versions | {"More doubt": {"epsilon": 0.3}},
    alt="A map of ETU's mean lead over doubt and fee. It is large below the line where PU starts to "
    "wait for sure cases. The printed fee lies above that line all the way.",
)
effect_map


# %% [markdown]
# <details><summary>What to notice</summary>
#
# Under the printed fee the sure cases score $a / (a + \varepsilon^2) = 1/3$, whatever the doubt, so the dotted line
# stays in the white. PU flags the likely cases as well, just as ETU does, and the two rules
# all but agree. Drag the point: the lead is largest at the bottom left, where sure cases are rarest. As $\varepsilon$
# shrinks there, it approaches 1, the whole range of the metric.
#
# </details>
#
# To be fair to the paper, its *probability* is within reach too. It leaves the share of sure cases open, so let them grow rarer as the batch grows: $a = \varepsilon^2 / (2n)$,
# with a fee just under $a \varepsilon$.


# %%
def fair_chance(epsilon, n):
    a = epsilon**2 / (2 * n)
    return Counterexample(epsilon, 0.99 * a * epsilon, sure_share=a / epsilon**2).compare(n).chance


for n in 1, 2, 20, 1000:
    print(f"n = {n:<5} claimed {1 - 0.1**2 - 0.1**n:.3f}   exact {fair_chance(0.1, n):.3f}")

# %% [markdown]
# So for every batch size there is a trap.
#
# > **Where we differ from the paper.** Its construction and its conclusion stand. We change the fee, and state the probability that our own proof gives.
# > The paper's proof is in an appendix, and $\varepsilon = \sqrt{\alpha}$ is our reading of [the text we worked from](reading.ipynb#The-text-we-worked-from). Without the root, its fee is larger still.
#
# What let this happen? A rule that flags almost nothing, under a metric for which a handful of flags is
# the difference between 0 and 1. Lesson 6 measures that steepness, and shows that limiting it brings
# PU and ETU together in the end, if every batch comes from one population.
#
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 5.1 · Find the cliff
#
# Let $\varepsilon = 0.2$, with equal shares of sure and innocent cases. At what fee $\alpha$ does PU stop
# waiting for the sure cases?

# %%
answer = ...
check("5.1", answer)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Find $a$ first. At the cliff, the sure cases alone score exactly the chance of fraud of a likely case.
#
# </details>
# <details><summary>Solution</summary>
#
# Here $a = 0.2^2 / 2 = 0.02$, and $0.02 / (0.02 + \alpha) = 0.8$. The printed fee, 0.04, is eight times
# too large. You can see the tie on the map.
#
# ```python
# answer = 0.02 * 0.2 / 0.8  # 0.005
# ```
#
# </details>
#
# ### Exercise 5.2 · Work on half the days
#
# One case in 200 is sure, and PU waits for them. What is the smallest batch size at which it flags
# something on at least half of the days?

# %%
answer = ...
check("5.2", answer)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Step 4 of the proof has the chance of a day with no sure case.
#
# </details>
# <details><summary>Solution</summary>
#
# We need $0.995^n \le 1/2$. A batch of 100 holds half a sure case on average, which is not enough,
# because some days get two.
#
# ```python
# answer = np.ceil(np.log(0.5) / np.log(0.995))  # 139
# ```
#
# </details>
#
# ### Exercise 5.3 · ETU in one line
#
# For this metric ETU is easy, because the denominator does not depend on the labels. Without using
# `etu`, return the expected adjusted precision of flagging the top $k$ cases, for $k = 1, \dots, n$.
# The array `eta` comes sorted, likeliest first.


# %%
def expected_precision(eta, alpha):
    return ...


check("5.3", expected_precision)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The expected number of frauds among the top $k$ is the sum of their probabilities: see `np.cumsum`.
# Use the formula in counts from the top of the lesson.
#
# </details>
# <details><summary>Solution</summary>
#
# With a fixed denominator, the mean of the ratio *is* the ratio of the means. So the gap in this lesson
# owes nothing to the luck of the labels. It comes from which cases arrive.
#
# ```python
# def expected_precision(eta, alpha):
#     n = len(eta)
#     return np.cumsum(eta) / (np.arange(1, n + 1) + n * alpha)
# ```
#
# </details>
#
# ### Exercise 5.4 · A trap for a thousand
#
# *About ten minutes.* Our trap fails at $n = 1000$. Build one that holds. Keep equal shares of sure and innocent cases, and choose a doubt and a fee so
# that, in batches of 1,000, ETU's mean lead over PU is at least 0.9.

# %%
my_doubt, my_fee = ..., ...
check("5.4", [my_doubt, my_fee])

# %% [markdown]
# <details><summary>Hint</summary>
#
# Two things must hold at once: PU waits, and it nearly always waits in vain. The second fixes $\varepsilon$, and the first then limits $\alpha$.
#
# </details>
# <details><summary>Solution</summary>
#
# The lead is about $(1 - a)^n (1 - \varepsilon)$. With $\varepsilon = 0.01$, 95% of days have no sure case, and the lead is 0.94. The fee must
# then be tiny, so the metric is very steep.
#
# ```python
# my_doubt = 0.01
# my_fee = my_doubt**3 / 2
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. The best rule for the population can score 0 on nearly every batch, even with true probabilities.
# 2. It happens when the rule waits for cases so rare that most batches have none. ETU makes do with the
#    cases that it is given.
# 3. To such a rule, a batch is large only when it holds plenty of the cases that the rule flags.

# %% [markdown]
# *In the paper:* Section 3.2 and Theorem 2, where the sure, likely and innocent cases are $X_1$, $X_2$
# and $X_3$.
#
# ← [4 · Expected Test Utility](04_expected_test_utility.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [6 · Lipschitz bounds](06_lipschitz_bounds.ipynb) →
