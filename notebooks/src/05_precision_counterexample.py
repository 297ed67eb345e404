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
# In lesson 4, with true probabilities and 10% fraud, the PU threshold trailed ETU by less than 0.1 in mean daily
# F1. You might hope that PU is never much worse, since it is the best rule for the very population that the
# days come from. The paper's Theorem 2 ends that hope, with three kinds of case and one metric.
#
# *About 55 minutes.* Afterwards you can
#
# - build a population whose best rule scores 0 on nine days in ten;
# - prove Theorem 2 in four lines;
# - say which constants produce the effect, and which do not.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

# %%
from functools import cache

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from etu_lab import etu, metrics, populations, pu
from etu_lab.counterexample import Counterexample
from etu_lab.teaching import Handle, Predict, Slider, check, colors, explore, marks, panels, steps

# %% [markdown] heading="Most cases are likely, and few are sure" notes="Nearly every referral is of the likely kind. The sure cases are rare, and the whole effect comes from them." text="Referrals from the police. The **doubt** is $\\varepsilon = 0.1$."
# ## Three kinds of case, by hand
#
# The team now reviews referrals from the police. A small share $a$ are sure to be fraud, and a small share $b$ are sure to be innocent.
# The rest are likely to be fraud: each is honest with a small chance $\varepsilon = 0.1$, the **doubt**. Following the paper, we set $a + b = \varepsilon^2$.
#
# | kind of case | chance of fraud, $\eta$ | share of all cases |
# |:--|:-:|:-:|
# | **sure** | $1$ | $a = 0.005$ |
# | **likely** | $1 - \varepsilon = 0.9$ | $1 - \varepsilon^2 = 0.99$ |
# | **innocent** | $0$ | $b = \varepsilon^2 - a = 0.005$ |

# %% [markdown] heading="With a fee, one lucky flag is not perfect" notes="The fee acts like a few extra flags that never catch anything. It hurts most a rule that flags very little." text=["**Adjusted precision** adds a **fee**, $\\alpha$, to precision's denominator:", "", "$$\\Phi = \\frac{u}{v + \\alpha} = \\frac{\\text{frauds flagged}}{\\text{flagged} + n\\alpha}$$"]
# A false accusation is costly, so the manager asks for precision, $u / v$. As before, $u$ is the share
# of cases that are flagged and fraud, and $v$ is the share flagged. One lucky flag would make precision
# perfect, so she adds a small constant $\alpha$ ("alpha"), the **fee**, to the denominator. The result is **adjusted precision**:
#
# $$\Phi = \frac{u}{v + \alpha}, \qquad \text{or, in a batch of } n \text{ cases,} \qquad \frac{\text{frauds flagged}}{\text{flagged} + n\alpha}.$$

# %% [markdown] heading="PU waits for the sure cases" notes="Let the room work out the last column before you read it." text="The fee is $\\alpha = 0.0005$. Pooled over the year:"
# Take $\alpha = 0.0005$. Flagging nothing scores 0, and flagging an innocent case never helps. So only two rules are worth comparing over the whole year.
#
# | flag | $u$ | $v$ | $u / (v + \alpha)$ |
# |:--|:-:|:-:|:-:|
# | the sure cases only | 0.005 | 0.005 | **0.909** |
# | the sure and the likely | 0.005 + 0.99 × 0.9 | 0.995 | 0.900 |

# %% [markdown]
# Flagging only the sure cases wins, narrowly, so PU's threshold lies above 0.9. We say that PU **waits** for the sure cases.

# %%
referrals = populations.Discrete(eta=[1, 0.9, 0], mass=[0.005, 0.99, 0.005])
adjusted = metrics.adjusted_precision(0.0005)
pu.optimum(referrals, adjusted)

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 5.1 · When to stop waiting
#
# Let $\varepsilon = 0.2$, with equal shares of sure and innocent cases. At what fee $\alpha$ does PU stop
# waiting for the sure cases?
#
# Put your answer in place of `...` and run the cell.

# %%
answer = ...
check("5.1", answer)

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Hint</summary>
#
# Find $a$ first. As in lesson 3, more flags help only if their chance of fraud beats the score so far. At what fee does flagging only the sure cases score exactly $1 - \varepsilon$?
#
# </details>
# <details><summary>Solution</summary>
#
# Here $a = 0.2^2 / 2 = 0.02$, and PU stops waiting where $0.02 / (0.02 + \alpha) = 0.8$. At that fee, both rules of the table score the same.
#
# ```python
# answer = 0.02 * 0.2 / 0.8  # 0.005
# ```
#
# </details>

# %% [markdown] heading="On an ordinary day, PU scores 0" text=["A day brings 20 cases, all of the likely kind.", "", "| rule | flags | expected adjusted precision |", "|:--|:-:|:-:|", "| PU | none | 0 |", "| ETU | all 20 | **0.900** |"]
# ## An ordinary day
#
# Now a day brings 20 cases, all of the likely kind. PU flags none, and scores 0.
#
# ETU makes the best of the cases that it has, and flags all 20. It expects 18 frauds among them, and the day's fee is $n\alpha = 0.01$. So its expected adjusted precision is 18 / 20.01. With fewer flags, the same fee would weigh more.
#
# Such a day is the usual one, since only one case in 200 is sure.

# %%
today = etu.optimum([0.9] * 20, adjusted)
print(f"ETU flags {today.k}, for an expected adjusted precision of {today.utility:.3f}")

# %% [markdown] tags=["not-in-deck"]
# The library's `Counterexample` holds this population and metric. Its `compare(n)` gives each rule's exact mean over all days of $n$ cases, by summing over every mix of cases that a batch can hold. We also draw ten days to look at.

# %%
example = Counterexample(epsilon=0.1, alpha=0.0005)
day_sizes = [1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 200, 300, 500, 1000]
day_means = np.array([[exact.pu, exact.etu] for exact in map(example.compare, day_sizes)])

day_rng = np.random.default_rng(33)
day_eta = example.population.sample((10, 1000), rng=day_rng)  # a row for each day
day_fraud = day_rng.random(day_eta.shape) < day_eta


def both_decisions(eta):
    """PU's flags and ETU's flags, for one batch."""
    return eta >= example.rule.threshold, etu.optimum(eta, example.metric).labels == 1


# %% [markdown] tags=["notes-next"]
# The left panel shows one day's batch twice: as squares with PU's decisions, and as circles with ETU's. The right panel shows each rule's mean over all days.

# %% heading="Given a sure case, ETU agrees with PU" jupyter={"source_hidden": true}
# Figure: one day under both rules, and the mean of all days
rule_styles = {"PU": marks.PU, "ETU": marks.ETU}
figure, (left, right) = panels(2, widths=[6, 5])
left.set(
    title="One day's cases, under each rule", xlim=(0, 2.16), ylim=(1.0, -0.3), xticks=[], yticks=[]
)
left.set_xlabel("★ a sure case     × false alarm     grey: passed", labelpad=8)
left.spines[:].set_visible(False)
right.set(title="The mean of all days", ylabel="Adjusted precision", ylim=(-0.04, 1.05))
marks.log_axis(right, "Cases in a batch, n", [1, 5, 20, 200, 1000])


def draw_day(left, right, n, day):
    eta, fraud = day_eta[day - 1, :n], day_fraud[day - 1, :n]
    across = max(int(np.ceil(np.sqrt(n))), 5)
    x, y = (np.arange(n) % across + 0.5) / across, (np.arange(n) // across + 0.5) / across
    size = 118 / across
    pu_flags, etu_flags = both_decisions(eta)
    for side, flags in enumerate([pu_flags, etu_flags]):
        (name, line), at = list(rule_styles.items())[side], x + 1.12 * side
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
        verdict = (
            f"{name} flags {flags.sum():,}\nand scores {example.metric.score(fraud, flags):.2f}"
        )
        marks.label(left, 1.12 * side + 0.02, -0.05, verdict, line)
        place = {"at": 3, "side": "below" if side else "above"}
        marks.line(right, day_sizes, day_means[:, side], line, now=n, name=name, **place)
    by_pu, by_etu = day_means[day_sizes.index(n)]
    return (
        f"On day {day}, **PU flags {pu_flags.sum():,} and ETU flags {etu_flags.sum():,}**. "
        f"In batches of {n:,}, PU averages {by_pu:.2f} and ETU {by_etu:.2f}. "
        f"PU flags nothing on {(1 - example.population.mass[0]) ** n:.1%} of days."
    )


counterexample_batch = explore(
    figure,
    draw_day,
    n=Slider("Cases in a batch, n", day_sizes, 20, drag=Handle(right), play=True),
    day=Slider("Day", steps(1, 10)),
    predict=Predict(
        "Today no case is sure. On day 5 the batch holds **one sure case**, and PU flags only that one. What does ETU flag?",
        {
            "The likely cases too, as today": "The sure case alone scores 0.99. Adding cases at 0.9 would pull that down.",
            "The sure case alone, like PU": "The day's fee is tiny, so the sure case alone scores 0.99. Cases at 0.9 would lower that.",
            "The sure case and a few more": "The sure case alone scores 0.99, so even one more case at 0.9 lowers the expected score.",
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
# On day 5 both rules flag the sure case alone, and score 0.99. In batches of 20, the rules differ only on days with no sure case, when ETU flags the likely cases and PU flags nothing.
# Nine days in ten are like that, so over all days ETU has a mean of 0.91 against 0.09 for PU.
#
# A threshold can do well here: the threshold 0.5 would average 0.90. PU fails because its threshold was chosen for the pooled year, while the team is judged by the day.
#
# Now drag the batch size up. PU catches up only once **nearly all** batches hold a sure case, because it scores 0 on the rest. At $n = 200$,
# 63% of batches hold one, and PU averages 0.59. At $n = 1000$, 99% do, and the means are 0.88 for PU and 0.91 for ETU.
#
# </details>

# %% [markdown] heading="PU wins the year, but fails most days" notes="The annual report would call this rule excellent, and the daily dashboard would call it useless. Both have their sums right." text=["| at 20 cases a day | adjusted precision |", "|:--|:-:|", "| PU, pooled over the year | 0.909 |", "| PU, mean of the days | **0.09** |", "| ETU, mean of the days | 0.91 |"]
# > **The misconception: "the best rule for the population must do well on a typical batch."** In the pooled
# > year, a day with no flags hardly counts: it adds only its tiny fee to the denominator. In the mean of
# > the days, it counts as a full day with a score of 0. PU's pooled 0.909 is true, but it is all earned on one day in ten.

# %% [markdown] heading="PU waits only if the fee is small enough" notes="With our numbers, the sure cases alone score 0.909, and a likely case's chance of 0.9 falls just short of that." text=["The sure cases alone must score more than a likely case's chance:", "", "$$\\frac{a}{a + \\alpha} > 1 - \\varepsilon \\quad \\iff \\quad \\alpha \\lt \\frac{a \\varepsilon}{1 - \\varepsilon}$$", "", "$a$ is the share of sure cases, and $\\varepsilon$ the doubt."]
# ## The theorem and its proof
#
# First, when does PU wait? Flagging only the sure cases scores $a / (a + \alpha)$. Each further flag adds 1 to the number flagged, and its chance of fraud to the expected catch. As in lesson 3, the flag helps only if that chance is above the score so far.
#
# The likely cases have chance $1 - \varepsilon$. So PU waits when $a / (a + \alpha) > 1 - \varepsilon$, that is, when
#
# $$\alpha \lt \frac{a \varepsilon}{1 - \varepsilon}.$$

# %% [markdown] heading="Theorem 2: if PU waits, ETU can lead" notes="In words: ETU leads on every day that has no sure case and at least one fraud. The formula is the chance of such a day." text="On a batch of $n$, ETU leads by $d = 1 / (n + n\\alpha)$ or more, with probability at least"
# ETU's **lead** on a batch is its adjusted precision minus PU's. The theorem is about a lead of at least $d = 1 / (n + n\alpha)$, which is what one fraud earns among $n$ flags.
#
# **Theorem 2.** If the fee is small enough for PU to wait, then on a random batch of $n$ cases, ETU's lead is at least $d$ with probability at least
#
# $$(1 - a)^n - \left(b + (1 - \varepsilon^2) \varepsilon\right)^n.$$

# %% [markdown] heading="Proof: take the days with no sure case" text=["| if such a day holds a fraud | flags | scores |", "|:--|:--|:--|", "| PU | nothing | 0 |", "| ETU | every likely case | at least $d$ |", "", "The theorem's formula is the chance of such a day.", "", "At $n = 20$, it is **0.9046**."]
# *Proof.* Look at the days that have no sure case and at least one fraud.
#
# 1. PU flags nothing, and scores 0.
# 2. ETU flags all the likely cases, because flagging $k$ of them has an expected score of $(1 - \varepsilon) k / (k + n\alpha)$, which grows with $k$.
# 3. So ETU catches at least one fraud, with at most $n$ flags. It scores at least $1 / (n + n\alpha) = d$.
# 4. A day has no sure case with chance $(1 - a)^n$. Subtract the chance that it also has no fraud, so that each
#    case is innocent (chance $b$) or likely but honest (chance $(1 - \varepsilon^2) \varepsilon$). ∎

# %% [markdown]
# Step 3 counts on only one fraud, where a usual day has $0.9n$. So at $n = 20$ the theorem's $d$ is
# 0.05, while the real lead is about 0.9.

# %% [markdown] tags=["not-in-deck"]
# A simulation can test the proof. It draws days at random, lets the library's PU and ETU decide, and scores both against drawn labels.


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


# %% [markdown] tags=["not-in-deck"]
# How often is ETU's lead at least $d$, in batches of 20? The theorem, the exact sum over all batches and the simulation agree: on nine days in ten.

# %%
leads = simulated_leads(referrals, adjusted, n=20, days=20_000)
print(f"theorem    {0.995**20 - (0.005 + 0.99 * 0.1) ** 20:.4f}")
print(f"exact      {Counterexample(epsilon=0.1, alpha=0.0005).compare(20).chance:.4f}")
print(f"simulated  {(leads >= 1 / (20 * 1.0005)).mean():.4f}")

# %% [markdown] heading="Past a certain fee, PU stops waiting" text=["With as many sure cases as innocent ones, that fee is", "", "$$\\text{the cliff} = \\frac{\\varepsilon^3}{2 (1 - \\varepsilon)}$$", "", "Our fee, $\\varepsilon^3 / 2$, is just below it. The paper prints $\\varepsilon^2$."]
# ## When does the effect vanish?
#
# The paper, as printed, uses a larger fee than ours: $\alpha = \varepsilon^2$, here 0.01. It claims a lead of at least $d$ with probability at least $1 - \varepsilon^2 - \varepsilon^n$. But that fee is too large for PU to wait.
#
# Keep the sure and the innocent cases in equal shares, $a = b = \varepsilon^2 / 2$. The condition for PU to wait is then $\alpha \lt \varepsilon^3 / (2 (1 - \varepsilon))$. We call that limit on the fee the **cliff**. Our fee, $\varepsilon^3 / 2$, is just below it.

# %% [markdown] tags=["notes-next"]
# The figure's left panel shows the exact chance of a lead of at least $d$, for every fee. The diamond marks the paper's fee and the chance that it claims. The right panel shows ETU's lead on each of 400 simulated days.

# %%
fees = [0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2]
doubts = [0.07, 0.1, 0.15, 0.2, 0.3, 0.4]
chance_sizes = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200]
counterexample = cache(Counterexample)


@cache
def exact_chances(epsilon, n):
    """The cliff, and for each fee the chance that ETU's lead is at least d."""
    edge = epsilon**3 / 2 / (1 - epsilon)
    # Add the ends of the axis, and a fee just either side of the cliff.
    tried = sorted([2e-5, *fees, 0.5, edge * 0.999, edge * 1.001])
    return edge, {fee: counterexample(epsilon, fee).compare(n).chance for fee in tried}


# %% heading="The batch size does not move the cliff" jupyter={"source_hidden": true}
# Figure: the chance that ETU's lead is at least d
versions = {"Our fee: α = ε³/2": {"alpha": 0.0005}, "The paper's fee: α = ε²": {"alpha": 0.01}}
figure, (left, right) = panels(2, widths=[6, 5])
left.set(title="Chance that ETU's lead is at least d", ylabel="Probability")
marks.log_axis(left, "Fee, α", [1e-4, 1e-3, 0.01, 0.1])
left.set(xlim=(2e-5, 0.5), ylim=(-0.07, 1.18), yticks=[0, 0.5, 1])
right.set(title="400 simulated days", xlabel="Day", ylabel="ETU's lead over PU")
right.set(xlim=(-6, 440), ylim=(-0.29, 1.07), yticks=[0, 0.5, 1], xticks=[1, 200, 400])
right.spines["bottom"].set_bounds(-6, 400)


def draw_chance(left, right, alpha, n, epsilon):
    edge, exact = exact_chances(epsilon, n)
    left.axvspan(2e-5, edge, color=colors.PU, alpha=0.1, lw=0)
    marks.label(left, 2.4e-5, 1.07, "PU waits", marks.PU)
    marks.line(left, list(exact), list(exact.values()), marks.ETU, now=alpha, lw=3, ms=13)
    if n != 20:  # the opening size, to compare
        before = exact_chances(epsilon, 20)[1]
        marks.line(left, list(before), list(before.values()), colors.GREY, lw=1.2)
        left.text(0.45, 0.3, "grey: n = 20", color=colors.GREY, ha="right", size=11)
    claim = 1 - epsilon**2 - epsilon**n
    left.plot(epsilon**2, claim, "D", color=colors.OTHER, ms=9)
    marks.label(
        left, epsilon**2, claim - 0.06, "the paper's\nclaim", colors.OTHER, ha="center", va="top"
    )

    chosen, d = counterexample(epsilon, alpha), 1 / (n * (1 + alpha))
    leads = simulated_leads(chosen.population, chosen.metric, n, days=400)
    wins, days = leads >= d - 1e-12, np.arange(1, 401)
    right.plot([-6, 406], [d, d], color=colors.INK, lw=1)
    right.text(412, d, "d", va="center")
    right.plot(days[~wins], leads[~wins], "o", color=colors.GREY, ms=3.5, mew=0)
    right.plot(days[wins], leads[wins], "o", color=colors.ETU, ms=3.5, mew=0)
    return (
        f"With d = {d:.3f}, **ETU leads by d or more with probability {exact[alpha]:.3f}**. "
        f"That happened on {wins.sum()} of 400 simulated days."
    )


chance_of_lead = explore(
    figure,
    draw_chance,
    alpha=Slider("Fee, α", fees, 0.0005, drag=Handle(left)),
    n=Slider("Cases in a batch, n", chance_sizes, 20),
    epsilon=Slider("Doubt, ε", doubts, 0.1),
    predict=Predict(
        "The curve drops at the cliff, the fee at which PU stops waiting. What happens to the cliff if batches grow from 20 to **100**?",
        {
            "It moves to a smaller fee": "PU chooses its threshold for the whole population, so the batch size cannot move the cliff.",
            "It moves to a larger fee": "The condition for PU to wait has no n in it, so the cliff stays at the same fee.",
            "It stays put, but its top is lower": "PU waits at the same fees, but more days now hold a sure case for it to flag.",
        },
        answer="It stays put, but its top is lower",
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
# The orange curve is now for batches of 100, and the grey one for batches of 20. Both drop at the same fee, because the condition for PU to wait has no $n$ in it. The orange curve starts lower, because a larger batch is more likely to hold a sure case.
#
# Go back to batches of 20, and drag the fee over the cliff. One step, to 0.001, takes the chance from 0.905
# to 0.055. At the paper's fee the chance is 0.001, where the claim is 0.99.
#
# </details>

# %% [markdown] tags=["notes-next"]
# ### Every doubt and every fee
#
# So far the doubt was $\varepsilon = 0.1$. Might the paper's fee work at another doubt?
#
# The next figure maps ETU's mean lead in batches of 20, for every doubt and fee. Darker orange is a larger lead. The dashed line is the cliff, and the dotted line is the paper's fee.


# %%
def mean_lead(epsilon, alpha):
    exact = Counterexample(epsilon, alpha).compare(20)
    return exact.etu - exact.pu


map_doubts = np.geomspace(0.045, 0.45, 14)
cliff = map_doubts**3 / 2 / (1 - map_doubts)
# At each doubt, try these multiples of the cliff.
map_fees = np.outer([1e-4, 0.01, 0.1, 0.3, 0.6, 0.999, 1.001, 2, 10, 1e4], cliff)
map_leads = np.vectorize(mean_lead)(map_doubts, map_fees)


# %% [markdown] tags=["notes-next"]
# The right panel shows why PU waits or not. It compares the pooled adjusted precision of the two rules that PU chooses between, as the fee changes.


# %%
def yearly_scores(epsilon, alpha):
    """Pooled adjusted precision: flagging the sure cases only, and the likely ones too."""
    sure, likely = epsilon**2 / 2, 1 - epsilon**2
    return sure / (sure + alpha), (sure + (1 - epsilon) * likely) / (sure + likely + alpha)


# %% heading="At each doubt here, the paper's fee is too large" jupyter={"source_hidden": true}
# Figure: ETU's mean lead, for every doubt and fee
figure, (left, right) = panels(2, widths=[6, 5])
shades = LinearSegmentedColormap.from_list("lead", [(0, "white"), (0.05, "white"), (1, colors.ETU)])
mesh = np.broadcast_to(map_doubts, map_fees.shape), map_fees, map_leads
bands = left.contourf(*mesh, levels=np.linspace(0, 1, 11), cmap=shades)
figure.colorbar(bands, ax=left, ticks=[0, 0.5, 1], pad=0.02).outline.set_visible(False)
left.plot(map_doubts, cliff, color=colors.PU, ls="--", lw=2)
marks.label(left, 0.43, 2.2e-5, "PU waits for\nthe sure cases", ha="right", weight="normal")
marks.log_axis(left, "Doubt, ε", [0.05, 0.1, 0.2, 0.4])
marks.log_axis(left, "Fee, α", [1e-5, 1e-3, 0.1], axis="y")
marks.log_axis(right, "Fee, α", [1e-5, 1e-3, 0.1])
left.set(title="ETU's mean lead at n = 20", xlim=(0.045, 0.45), ylim=(6e-6, 0.35))
right.set(
    title="PU's choice", ylabel="Pooled adjusted precision", xlim=(6e-6, 0.35), ylim=(0, 1.05)
)
right.plot([], [], color=colors.PU, ls="--", label="flag sure only")
right.plot([], [], color=colors.INK, label="flag likely too")
right.legend(loc="lower left", handlelength=1.4, borderpad=0, handletextpad=0.5)
fee_axis = np.geomspace(6e-6, 0.35, 80)


def draw_map(left, right, alpha, epsilon):
    left.plot(map_doubts, map_doubts**2, color=colors.OTHER, ls=":", lw=2)  # hidden until the guess
    marks.label(left, 0.055, 0.01, "the paper's fee, α = ε²", colors.OTHER, rotation=15)
    sure_only, with_likely = yearly_scores(epsilon, alpha)
    for scores, style in zip(yearly_scores(epsilon, fee_axis), [marks.PU, colors.INK], strict=True):
        marks.line(right, fee_axis, scores, style)
    for ax, point in (left, (epsilon, alpha)), (right, (alpha, max(sure_only, with_likely))):
        ax.plot(*point, "o", ms=12, mfc="white", mec=colors.INK, mew=2)
    waits = counterexample(epsilon, alpha).rule.threshold > 1 - epsilon
    return (
        f"Pooled, flagging only the sure cases scores {sure_only:.3f}, and the likely ones too {with_likely:.3f}. So "
        f"**PU {'waits' if waits else 'does not wait'}**, and ETU's mean lead is "
        f"{abs(mean_lead(epsilon, alpha)):.2f}."
    )


effect_map = explore(
    figure,
    draw_map,
    alpha=Slider(
        "Fee, α", [1e-5, 2e-5, 5e-5, *fees], 0.0005, drag=[Handle(left, "y"), Handle(right)]
    ),
    epsilon=Slider("Doubt, ε", [0.05, *doubts], 0.1, drag=Handle(left)),
    predict=Predict(
        "With the paper's fee, α = ε², at which doubts ε between 0.05 and 0.4 does ETU get a large lead over PU?",
        {
            "At none": "The fee is always twice the share of sure cases, so flagging only those scores 1/3. PU never waits.",
            "At the small doubts": "The fee is smaller there, but the sure cases are rarer in proportion, so PU still does not wait.",
            "At the large doubts": "The likely cases are less often fraud there, but flagging them still beats waiting for the sure ones.",
        },
        answer="At none",
        at={"alpha": 0.01},
    ),
    presets=versions | {"The bottom left": {"epsilon": 0.05, "alpha": 1e-5}},
    alt="A map of ETU's mean lead over doubt and fee. It is large below the line where PU starts to "
    "wait for sure cases. The printed fee lies above that line all the way.",
)
effect_map


# %% [markdown]
# <details><summary>What to notice</summary>
#
# The dotted line never enters the orange region. With the paper's fee, flagging only the sure cases scores $a / (a + \varepsilon^2) = 1/3$, whatever the doubt.
# So PU flags the likely cases as well, just as ETU usually does, and ETU has almost no lead.
#
# Now drag the point to the bottom left, where the sure cases are rarest. The lead is largest there. As $\varepsilon$
# shrinks further, with the fee below the cliff, the lead approaches 1, the whole range of the metric.
#
# </details>

# %% [markdown] heading="Other constants meet the paper's claim" notes="Equal shares were our choice, not the paper's. The larger the batch, the rarer the sure cases must be." text=["Take $a = \\varepsilon^2 / (2n)$, and a fee just under $a \\varepsilon$. Here $\\varepsilon = 0.1$.", "", "| chance of the lead, at $n$ = | 1 | 2 | 20 | 1000 |", "|:--|:-:|:-:|:-:|:-:|", "| claimed | 0.890 | 0.980 | 0.990 | 0.990 |", "| exact | 0.891 | 0.984 | 0.995 | 0.995 |"]
# ### Constants that meet the claim
#
# The probability that the paper claims can still be reached. The paper does not fix the share $a$ of sure cases, so we can choose it to suit the batch size.
#
# Take $a = \varepsilon^2 / (2n)$, so that few batches hold a sure case, and a fee just under $a \varepsilon$, so that PU waits. The exact chance of a lead of at least $d$ then meets the claim.


# %%
def lead_chance(epsilon, n):
    """The exact chance of a lead of at least d, with the share and the fee above."""
    a = epsilon**2 / (2 * n)
    sure_share = a / epsilon**2  # the sure cases, as a share of the two rare kinds
    return Counterexample(epsilon, 0.99 * a * epsilon, sure_share=sure_share).compare(n).chance


for n in 1, 2, 20, 1000:
    print(f"n = {n:<5} claimed {1 - 0.1**2 - 0.1**n:.3f}   exact {lead_chance(0.1, n):.3f}")

# %% [markdown]
# So for every batch size, there is a population and a fee for which PU fails on nearly every batch.

# %% [markdown]
# > **Where we differ from the paper.** Its construction and its conclusion stand. We change the fee, and state the probability that our own proof gives.
# > (The paper's proof is in an appendix.) In [the text we worked from](reading.ipynb#The-text-we-worked-from), we read the fee as $\varepsilon = \sqrt{\alpha}$, that is, $\alpha = \varepsilon^2$. If the paper means $\varepsilon = \alpha$, the fee is larger still, and PU still does not wait.
#
# PU could fail so badly because adjusted precision is very steep near "flag nothing": a handful of flags takes it from 0 to nearly 1.
# Lesson 6 measures that steepness. It shows that when the steepness is limited, PU and ETU agree in large enough batches, if the cases are drawn independently from one population.
#
# ## Exercises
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
# For this metric ETU is easy, because the denominator does not depend on the labels. The array `eta` holds a batch's $n$ probabilities, likeliest first, and `alpha` is the fee. Without using
# `etu`, return an array of the expected adjusted precision of flagging the top $k$ cases, for $k = 1, \dots, n$.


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
# With a fixed denominator, the mean of the ratio *is* the ratio of the means. So ETU's mean lead in this lesson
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
# ### Exercise 5.4 · A counterexample for batches of 1,000
#
# *About ten minutes.* With our constants, PU has nearly caught up by $n = 1000$. Keep equal shares of sure and innocent cases, and choose a doubt and a fee so
# that, in batches of 1,000, ETU's mean lead over PU is at least 0.9.

# %%
my_doubt, my_fee = ..., ...
check("5.4", [my_doubt, my_fee])

# %% [markdown]
# <details><summary>Hint</summary>
#
# Two things must hold at once: almost no batch has a sure case, and PU waits for one all the same. Choose $\varepsilon$ for the first, and then a fee below the cliff for the second.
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

# %% [markdown] heading="Remember" text=["1. The best rule for the population can score 0 on nearly every batch.", "2. It waits for cases that most batches lack.", "3. It catches up only when nearly every batch holds some."]
# ## Remember
#
# 1. The best rule for the population can score 0 on nearly every batch, even with true probabilities.
# 2. It happens when the rule waits for cases so rare that most batches have none. ETU flags the best
#    cases that each batch has.
# 3. Such a rule catches up only when nearly every batch holds some of the cases that it flags.

# %% [markdown]
# *In the paper:* Section 3.2 and Theorem 2, where the sure, likely and innocent cases are $X_1$, $X_2$
# and $X_3$.
#
# ← [4 · Expected Test Utility](04_expected_test_utility.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [6 · Lipschitz bounds](06_lipschitz_bounds.ipynb) →
