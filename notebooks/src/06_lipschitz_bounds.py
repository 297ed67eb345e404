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
# ### How big must a batch be before PU and ETU agree?
#
# One threshold is easy to run, and the team would like to keep theirs. In lesson 4 it lost little to ETU in large batches.
# In lesson 5 it lost almost everything, until the batches were large indeed.
#
# The paper's main theorem gives two conditions under which that loss vanishes as batches grow. A few changed decisions must not move the metric far, and all cases must be drawn
# independently from one population. Definitions and results are numbered as in the paper.
#
# *About 55 minutes.* Afterwards you can
#
# - test a metric for the *p-Lipschitz* property, and say why precision fails;
# - explain Lemma 1 and Theorem 1 from one picture;
# - compare what a bound guarantees with what really happens.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

# %%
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

# %% [markdown] tags=["notes-next"]
# ## Watch PU and ETU meet
#
# In this population most chances of fraud, $\eta$, are small and a few are large: a Beta(1, 9) distribution, with 10% fraud. The best threshold for Population Utility (PU) is 0.165.
#
# A day brings two cases, at 0.15 and 0.1.

# %% [markdown] heading="On this tiny day, PU scores nothing" notes="Both cases fall below the threshold. ETU flags them anyway, since flagging nothing cannot score." text=["With 10% fraud, PU's threshold is 0.165.", "", "| cases at 0.15 and 0.1 | it flags | expected F1 |", "|:--|:-:|:-:|", "| PU | nothing | 0 |", "| ETU | both | **0.16** |", "", "The difference is PU's **regret**."]
# | rule | it flags | it scores | expected F1 |
# |:--|:--|:--|:-:|
# | PU's threshold | nothing | 0, whatever happens | 0 |
# | Expected Test Utility (ETU) | both | 2/3 if just one is fraud, 1 if both are | 0.22 × 2/3 + 0.015 × 1 = 0.16 |
#
# The threshold's *regret* on this day is the difference, 0.16.


# %%
def daily_regret(days, threshold):
    """For each day (a row of probabilities): ETU's expected F1 minus the threshold's."""
    curves = etu.curves(days)  # each day's expected F1 of its top k, for every k
    flagged = (days >= threshold).sum(axis=1)
    return curves.max(axis=1) - curves[np.arange(len(days)), flagged]


# %%
daily_regret(np.array([[0.15, 0.1]]), 0.165).round(2)

# %% [markdown] tags=["notes-next"]
# That was one tiny day. Now average each rule's expected F1 over many days, at each batch size $n$.

# %%
meeting_population = populations.Beta(1, 9)
meeting_rule = pu.optimum(meeting_population)
meeting_sizes = [2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000]


def pu_and_etu(n):
    """The mean daily F1 of PU's threshold and of ETU, on days of n cases."""
    count = max(30_000 // n, 30)  # small days vary more, so we draw more of them
    days = meeting_population.sample((count, n), rng=0)
    curves, flagged = etu.curves(days), (days >= meeting_rule.threshold).sum(axis=1)
    return curves[np.arange(len(days)), flagged].mean(), curves.max(axis=1).mean()


meeting_means = np.array([pu_and_etu(n) for n in meeting_sizes])

# %% [markdown] heading="Each rule takes the top of its own plot" notes="Both rules pick the highest point of a plot. They differ only in which plot." text=["Plot expected F1 against the threshold.", "", "| for | the plot is | its top is |", "|:--|:--|:--|", "| the whole year, pooled | a smooth **curve** | PU's choice |", "| one day | a **staircase** | ETU's choice |"]
# To see why the rules differ, plot expected F1 against the threshold.
#
# - **For the whole year, pooled,** the plot is a smooth *curve*, as in lesson 3. PU takes the threshold at its peak.
# - **For one day** it is a *staircase*, because the decision changes only when the threshold passes one of that day's cases. ETU takes the highest step.

# %%
meeting_thresholds = np.linspace(0, 0.6, 601)
meeting_year = pu.utility(meeting_population, meeting_thresholds)
meeting_day = meeting_population.sample(2000, rng=2344)  # a day whose regret is near the mean


def staircase(day, thresholds):
    """The day's expected F1 at each threshold."""
    flagged = len(day) - np.searchsorted(np.sort(day), thresholds)
    return etu.curve(day)[flagged]


# %% heading="The rules meet long before their plots do" jupyter={"source_hidden": true}
# Figure: a day's staircase closes in on the year's curve
figure, (left, right) = panels(2, widths=[4, 3])
left.set(title="One day", xlabel="Threshold", ylabel="Expected F1")
left.set(xlim=(0, 0.6), xticks=[0, 0.2, 0.4, 0.6])
left.plot([], [], color=colors.ETU, lw=3, label="this day's staircase")
left.plot([], [], color=colors.PU, ls="--", label="the year's curve")
left.legend(loc="upper right", borderpad=0, borderaxespad=0.4, labelspacing=0.3)
right.set_title("Mean F1 of all days")
marks.log_axis(right, "Cases in a batch, n", [2, 5, 20, 100, 2000])
for ax in left, right:
    ax.set(ylim=(-0.01, 0.48), yticks=[0, 0.2, 0.4])


def draw_meeting(left, right, n):
    day, pu_cut = meeting_day[:n], meeting_rule.threshold
    stairs = staircase(day, meeting_thresholds)
    left.fill_between(meeting_thresholds, stairs, meeting_year, color=colors.FAINT, alpha=0.6, lw=0)
    etu_cut = meeting_thresholds[stairs == stairs.max()].mean()
    marks.line(left, meeting_thresholds, meeting_year, marks.PU)
    marks.line(
        left, meeting_thresholds, stairs, marks.ETU, now=etu_cut, lw=3, ms=13, ds="steps-mid"
    )
    at_pu = np.interp(pu_cut, meeting_thresholds, stairs)
    marks.line(
        left, [pu_cut] * 2, [at_pu, 0], marks.PU, now=pu_cut, ls="-", lw=1, ms=14, zorder=1.9
    )
    marks.label(left, pu_cut - 0.008, 0.025, "PU", marks.PU, ha="right", size=14)
    curve = np.interp(etu_cut, meeting_thresholds, meeting_year)
    above = (curve if 0 < curve - stairs.max() < 0.1 else stairs.max()) + 0.03  # clear of both
    marks.label(left, etu_cut, above, "ETU", marks.ETU, ha="center", size=14)

    now, (by_pu, by_etu) = meeting_sizes.index(n), meeting_means.T
    right.fill_between(meeting_sizes, by_pu, by_etu, color=colors.ETU, alpha=0.15, lw=0)
    marks.line(right, meeting_sizes, by_pu, marks.PU, now=n, ms=14)
    marks.line(right, meeting_sizes, by_etu, marks.ETU, now=n, lw=3, ms=12)
    marks.label(right, 2.2, 0.27, "ETU", marks.ETU, size=14)
    marks.label(right, 5.6, 0.1, "PU", marks.PU, size=14)
    regret = by_etu[now] - by_pu[now]
    digits = max(2, int(np.ceil(-np.log10(regret) - 0.03)))
    return f"In batches of {n:,}, **PU trails ETU by {regret:.{digits}f}** of F1 a day."


meeting = explore(
    figure,
    draw_meeting,
    n=Slider("Cases in a batch, n", meeting_sizes, 5, drag=Handle(right), play=True),
    predict=Predict(
        "By **20** cases a day, PU and ETU earn nearly the same (right). How does the staircase of a 20-case day look (left)?",
        {
            "It lies along the year's curve": "That would make the rules agree, but they agree long before the staircase reaches the curve.",
            "It is still well off the curve": "To earn nearly as much as ETU, PU needs only a step that is nearly as high as the highest.",
            "It is flat from end to end": "Then every threshold would be equally good. A high threshold still flags too few, and scores less.",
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
# Drag the batch size, and watch the gap on the right close. PU's mean regret is 0.05 at five cases a day, 0.01 at
# twenty and 0.001 at a hundred. The grey gap on the left, between staircase and curve, closes much later.
#
# </details>
#
# The left panel shows both results that we will prove. As the batch grows, **the staircase closes in on the year's curve** (Lemma 1).
# So **a threshold that is best on one of them is nearly best on the other** (Theorem 1).

# %% [markdown] heading="One false alarm can halve precision" text="1,000 cases, 100 frauds. Flag one rightly, then one wrongly."
# ## A limit on the metric's slope
#
# A large batch has nearly the population's shares: $u$ flagged and fraud, $v$ flagged, $p$ fraud. Is its metric then nearly the population's too?
# Take 1,000 cases with 100 frauds, and flag just one, rightly. Then add one false alarm, which moves $v$ by 0.001.
#
# | | one flag | and a false alarm | change | slope: change ÷ 0.001 |
# |:--|:-:|:-:|:-:|:-:|
# | F1 | 2/101 | 2/102 | 0.0002 | 0.2 |
# | precision | 1/1 | 1/2 | 0.5 | 500 |

# %% [markdown]
# With a million cases, precision's slope would be 500,000. So nearly equal shares can give very different precisions, and the theorem must rule out such metrics.

# %% [markdown] heading="p-Lipschitz means a limited slope" notes="In words: a small change in the shares can make only a small change in the metric." text=["$$|\\Delta \\Phi| \\le U \\, |\\Delta u| + V \\, |\\Delta v| + P \\, |\\Delta p|$$", "", "$U$, $V$ and $P$ may depend on the prevalence $p$, and on nothing else.", "", "So a plot against $v$ stays inside a **cone** of slope $\\pm V$."]
# **Definition 4.** A metric $\Phi$ is **p-Lipschitz** if its slope in each share has a limit: $U$ for $u$, $V$ for $v$ and $P$ for $p$.
# That is, for any two sets of shares, $(u, v, p)$ and $(u', v', p')$,
#
# $$|\Phi(u, v, p) - \Phi(u', v', p')| \le U |u - u'| + V |v - v'| + P |p - p'|.$$
#
# The constants may depend on the first prevalence, $p$, hence the name, but on nothing else.

# %% [markdown] tags=["notes-next"]
# To picture the definition, start from one rule and add or remove false alarms, so that only $v$ changes. Plot the metric against $v$.
# Through the starting point, draw two lines of slope $+V$ and $-V$. The region between them, to the left and right, is a **cone**, with its *tip* at that point.
#
# A p-Lipschitz metric stays inside the cone, wherever you put the tip.

# %% [markdown] tags=["notes-next"]
# In the figure, 10% of cases are fraud, and at the tip half the flags are false alarms. Removing them all takes you to the plot's left end, where it is steepest.
# If the cone holds that end, it holds the whole plot.
#
# Precision can also be given lesson 5's fee, $\alpha$, which starts at 0.


# %%
def slope_needed(metric, v):
    """The metric's slope from a rule whose flags are half right to one with no false alarms."""
    u = v / 2
    return (metric(u, u, 0.1) - metric(u, v, 0.1)) / (v - u)


# %% heading="A small fee leaves precision almost as steep" jupyter={"source_hidden": true}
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
        verdict = ("goes outside", colors.OTHER) if outside.any() else ("stays inside", colors.INK)
        marks.label(ax, 0.2, 1.09, *verdict, ha="right")
        needs.append(slope_needed(metric, v))
    return (
        f"To stay inside, {'adjusted ' * (alpha > 0)}**precision needs a slope of {needs[1]:.1f}**, "
        f"and F1 a slope of {needs[0]:.1f}. The grey cone has a slope of {slope}."
    )


cone = explore(
    figure,
    draw_cone,
    v=Slider(
        "Share flagged at the tip", log_steps(0.004, 0.12), 0.03, drag=[Handle(left), Handle(right)]
    ),
    slope=Slider("Slope of the cone, V", [5, 10, 20, 40, 80], 10),
    alpha=Slider("Fee, α", [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1]),
    predict=Predict(
        "Precision leaves the cone. Add a small fee, **α = 0.001**, to its denominator, as in lesson 5. Is it then inside the cone?",
        {
            "Yes, with room to spare": "A fee does limit the slope, to 1/α. But that limit is 1,000, far steeper than this cone.",
            "Yes, but only just": "The fee is tiny beside the share flagged at this tip, so it hardly changes the slope.",
            "No, it is almost as steep": "The fee limits the slope to 1/α, which is 1,000. A small fee gives a very high limit.",
        },
        answer="No, it is almost as steep",
        at={"alpha": 0.001},
        show=True,
    ),
    presets={
        "A steeper cone": {"slope": 40},
        "Steeper, with fewer flags": {"slope": 40, "v": 0.008},
        "A large fee": {"alpha": 0.1},
    },
    alt="F1 and precision against the share flagged, each with a cone around one point. F1 stays "
    "inside its cone. Precision leaves any cone once the share flagged is small enough.",
)
cone

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Press **A steeper cone**, and plain precision fits inside. Now drag the tip left, and it escapes again. It needs a slope of $1/v$, which outgrows any cone as $v$ nears 0.
#
# F1 is safe because its denominator, $p + v$, never falls below $p$. A fee also keeps the denominator away from 0, so adjusted precision is p-Lipschitz.
# But lesson 5's fee gives $U = 1/\alpha = 2000$, and with so high a limit PU and ETU can differ even in large batches.
#
# </details>

# %% [markdown] heading="With rare fraud, F1 can be steep" text=["F1's denominator, $p + v$, never falls below $p$. So", "", "$$U = \\frac{2}{p}, \\qquad V = P = \\frac{1}{p}$$", "", "F1 is p-Lipschitz, as are accuracy, balanced accuracy and Jaccard."]
# **Proposition 1** says that accuracy, balanced accuracy, Fβ and Jaccard are p-Lipschitz. Each is a ratio whose denominator has a *floor*, a lowest value, that depends only on $p$.
#
# <details><summary>Proof: a floor under the denominator</summary>
#
# For two ratios $R = N/D$ and $R' = N'/D'$ between 0 and 1,
#
# $$|R - R'| = \frac{|(N - N') - R' (D - D')|}{D} \le \frac{|N - N'| + |D - D'|}{D}.$$
#
# If $N$ and $D$ are linear in the shares, and $D$ has a floor that depends on $p$ alone, this is Definition 4. F1 has $N = 2u$ and $D = p + v \ge p$.
# Balanced accuracy averages two such ratios, with floors $p$ and $1 - p$.
#
# All four metrics are linear-fractional, in lesson 3's sense ([Koyejo and others, 2014](reading.ipynb)). The paper adds that this whole family is p-Lipschitz under mild
# conditions. Precision belongs to the family too, which shows that some condition is needed.
#
# </details>
#
# For F1 the floor is $p$, which gives $U = 2/p$ and $V = P = 1/p$. So the rarer the fraud, the steeper F1 can be.

# %%
for name in "accuracy", "f1", "jaccard", "am":  # the library knows each metric's constants
    common, rare = (np.round(metrics.get(name).lipschitz(p), 1).tolist() for p in (0.5, 0.01))
    print(f"{name:9} U, V, P at p = 0.5: {common}   at p = 0.01: {rare}")

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 6.1 · Use the limit on the slope
#
# A population has 20% fraud. A batch's $u$ is off by 0.01, its $v$ by 0.02 and its $p$ by 0.01. By Definition 4, with this lesson's
# constants, how far can the batch's F1 be from the population's?
#
# Put your answer in place of `...` and run the cell.

# %%
answer = ...
check("6.1", answer)

# %% [markdown] tags=["not-in-deck"]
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

# %% [markdown] tags=["notes-next"]
# ## Lemma 1: the staircase closes in
#
# Call the largest vertical gap between a day's staircase and the year's curve their **distance**. It arises in three steps.
#
# 1. **The cases.** By luck, the cases that arrive today are not quite like the year's.
# 2. **The labels.** By luck again, more or fewer of them are fraud than expected. The staircase averages the metric over this luck, which need not cancel.
# 3. **The slope.** Both kinds of luck move $u$, $v$ and $p$. The metric moves by at most $L$ times the sum of those moves, where $L$ is the largest of $U$, $V$ and $P$.

# %% [markdown] heading="Lemma 1: the staircase nears the curve" notes="The distance is the largest vertical gap between staircase and curve. Point to each of the formula's three parts as you explain it." text=["Take slopes of at most $L$, and $n$ independent cases from one population.", "", "On all but a share $\\delta$ of days, the **distance** is at most", "", "$$d = \\underbrace{L}_{\\text{the slope}} \\times \\Bigg( \\underbrace{4 \\sqrt{\\frac{2 \\ln(n + 1)}{n}} + 3 \\sqrt{\\frac{\\ln(4/\\delta)}{2n}}}_{\\text{the cases}} + \\underbrace{\\frac{1}{\\sqrt{n}}}_{\\text{the labels}} \\Bigg)$$"]
# **Lemma 1.** Let the metric be p-Lipschitz, and let **every day's $n$ cases be drawn independently from one population**. Choose a small share $\delta$, such as 5%. On all but that share of days, the distance is at most
#
# $$d = \underbrace{L}_{\text{the slope}} \times \Bigg( \underbrace{4 \sqrt{\frac{2 \ln(n + 1)}{n}} + 3 \sqrt{\frac{\ln(4/\delta)}{2n}}}_{\text{the cases}} + \underbrace{\frac{1}{\sqrt{n}}}_{\text{the labels}} \Bigg).$$
#
# Every term is divided by $\sqrt{n}$, so the bound $d$ shrinks about as fast as $L / \sqrt{n}$.

# %% [markdown]
# <details><summary>Proof of Lemma 1</summary>
#
# Fix a threshold $t$. Write $u$, $v$, $p$ for the population's shares, and $\hat u$, $\hat v$, $\hat p$ for the day's. Write $\tilde u$ and $\tilde p$ for the means of $\hat u$ and $\hat p$ over the labels, given the cases.
#
# **1. The slope.** Apply Definition 4 to each outcome of the labels, and average. The constants are those of the population's $p$, so they are not random. The gap at $t$ is then at most
#
# $$U |u - \tilde u| + V |v - \hat v| + P |p - \tilde p| \; + \; U \, E|\tilde u - \hat u| + P \, E|\tilde p - \hat p|.$$
#
# **2. The labels.** Given the cases, $\hat u$ is a mean of $n$ independent 0s and 1s, so its variance is at most $1/(4n)$. By Jensen's inequality, $E|\tilde u - \hat u| \le 1/(2\sqrt{n})$. The same holds for $\hat p$, so the last two terms add up to at most $L/\sqrt{n}$.
#
# **3. The cases.** Let $f_t(\eta) = \eta$ if $\eta \ge t$, and 0 otherwise. Then $\tilde u$ is the day's mean of $f_t$, and $u$ is the population's. We need to bound $Z = \sup_t \, (u - \tilde u)$.
# Thresholds split $n$ cases in only $n + 1$ ways, but those splits depend on the cases, so a union bound over them is not valid. Three tools take its place.
#
# - **Symmetrisation.** Write $u$ as the expected mean of a second, independent day, and move that expectation outside the supremum. Swapping case $i$ between the two days changes no probability, so each difference can be given a random sign $s_i = \pm 1$.
#   Splitting the two days apart again gives $E Z \le 2 \, E \sup_t \frac{1}{n} \sum_i s_i f_t(\eta_i)$.
# - **Massart's lemma.** For $m$ fixed vectors $a$ of length at most $r$, the mean of the largest $\sum_i s_i a_i$ is at most $r \sqrt{2 \ln m}$. Hold the cases still, so that only the signs are random.
#   Now the splits are fixed, with $m = n + 1$ and $r = \sqrt{n}$. So $E Z \le 2 \sqrt{2 \ln(n + 1) / n}$.
# - **McDiarmid's inequality.** The cases are independent, and changing one moves $Z$ by at most $1/n$. So $Z$ exceeds its mean by more than $\epsilon$ with probability at most $e^{-2n\epsilon^2}$.
#
# The same argument bounds $\tilde u - u$, and both signs of $v - \hat v$, with $f_t(\eta) = 1$ for $\eta \ge t$. The difference $p - \tilde p$ involves no threshold and has mean 0, so it needs only the last tool.
#
# **4. Add up.** Each of three differences can fail in two directions. Allow each failure the probability $\delta/6$, so that $\epsilon = \sqrt{\ln(6/\delta)/(2n)}$.
# The cases then contribute at most $L \, (4 \sqrt{2 \ln(n + 1)/n} + 3\epsilon)$. ∎
#
# This gives $\ln(6/\delta)$ where we read $\ln(4/\delta)$ in the paper, and we could not derive its 4 by this route. The lemma is true as stated all the same, because the DKW bound, proved below, is smaller still.
#
# </details>
# <details><summary>Remark 2: no faster rate is possible</summary>
#
# The paper's example is in an appendix that we lack, so here is our own. Let $\eta$ be uniform between 0 and 1, let the metric be accuracy, and flag everything.
#
# The year's accuracy is then ½. A day's expected accuracy is the mean of its $n$ values of $\eta$, which has a standard deviation of $1/\sqrt{12n}$.
# By the central limit theorem, about 32% of large days are further than that from ½. So for a smaller $\delta$, no bound on the distance can shrink faster than $1/\sqrt{n}$.
#
# [Ye and others, 2012](reading.ipynb) had proved a result like Lemma 1 for Fβ alone.
#
# </details>

# %% [markdown] tags=["notes-next"]
# ## Theorem 1: so the peaks agree
#
# We can judge PU by the day, and ETU by the year. That gives two regrets.
#
# - The **daily regret** is what PU's threshold loses on a day, against that day's highest step.
# - The **yearly regret** is what a threshold in the middle of that step would lose over the year, against the curve's peak.

# %% [markdown] heading="Theorem 1: regrets fade as n grows" notes="Stress that the cases are drawn independently from one population. The last example will break that condition." text=["| regret | what is lost by |", "|:--|:--|", "| daily | PU's threshold, on one day |", "| yearly | that day's best threshold, over the year |", "", "The metric is p-Lipschitz and rises with true positives. Cases come independently from one population, where $\\eta$ has a density."]
# **Theorem 1.** Let the metric be p-Lipschitz and rise with true positives. Let **all cases be drawn independently from one population**, in which $\eta$ has a density
# (**Assumption 1**: no single value holds a lump of the cases). As $n$ grows, both regrets go to 0, with high probability.

# %% [markdown] tags=["notes-next"]
# For the daily regret, the proof fits in a sketch. By Lemma 1, the staircase stays within $d$ of the curve, in the grey band. Follow the three arrows from ETU's choice to PU's: in all you lose at most $2d$. And $d$ goes to 0 as $n$ grows.

# %% heading="From ETU's choice to PU's, you lose at most 2d" jupyter={"source_hidden": true}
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
    (2, (0.5, 0.635), 0.61, "Move to its peak:\nyou can only climb."),
    (3, (peak - 0.035, 0.52), 0.46, "Cross back:\nyou drop at most d."),
]:
    ax.text(*place, number, **badge)
    ax.text(1.07, y, number, **badge)
    ax.text(1.11, y, words, va="center")
marks.label(ax, 1.05, 0.3, "So the daily regret\nis at most 2d.", va="center")
ax.set(xlim=(0, 1.42), ylim=(0.15, 0.83), xticks=[], yticks=[], ylabel="Metric")
ax.set_xlabel("Threshold", x=0.35)
ax.spines["bottom"].set_bounds(0, 1)
show(
    figure,
    alt="A staircase inside a band of half-width d around a curve. Three arrows lead from the top "
    "step down to the curve, up to the curve's peak, and down to the staircase at PU's threshold.",
)

# %% [markdown]
# <details><summary>The rest of the proof</summary>
#
# The metric rises with true positives and $\eta$ has a density, so both best rules are thresholds. That is why both appear in the sketch.
#
# For the yearly regret, swap the roles. Start at the curve's peak, cross to the staircase, climb to its highest step, and cross back to the curve.
# Again each crossing loses at most $d$. ∎
#
# </details>

# %% [markdown] heading="The DKW bound is tighter" text=["$$\\text{distance} \\le (U + V + P) \\sqrt{\\frac{\\ln(2/\\delta)}{2n}} + \\frac{U + P}{2\\sqrt{n}}$$", "", "We take $\\delta = 0.05$, so both bounds cover 95% of days.", "", "A bound of 1 or more is **vacuous**."]
# ## The bounds against the facts
#
# Lemma 1 allows for more luck in the cases than it needs to. The Dvoretzky–Kiefer–Wolfowitz inequality limits that luck more sharply, and gives a tighter **DKW bound** on the same distance:
#
# $$(U + V + P) \sqrt{\frac{\ln(2/\delta)}{2n}} + \frac{U + P}{2\sqrt{n}}.$$
#
# We take $\delta = 0.05$, so both bounds cover 95% of days. To match, the *real distance* is the one that 95% of simulated days stay within.
# A bound of 1 or more is **vacuous**: it says nothing, since F1 lies between 0 and 1.

# %% [markdown]
# <details><summary>Proof of the DKW bound</summary>
#
# Keep steps 1 and 2 of Lemma 1's proof, which give the last term. Only step 3 changes.
#
# Let $G(t)$ be the population's share of cases with $\eta \ge t$, and $\hat G(t)$ the day's. For independent cases, the inequality says that $\sup_t |\hat G(t) - G(t)|$ exceeds $\epsilon$ with probability at most $2 e^{-2n\epsilon^2}$.
# That probability is $\delta$ when $\epsilon = \sqrt{\ln(2/\delta)/(2n)}$.
#
# On all other days $|v - \hat v| \le \epsilon$ at every threshold, since $v = G(t)$. For $u$, note that $f_t(\eta)$ is the length of the set of levels $s$ in $[0, 1]$ with $\eta \ge \max(t, s)$. Averaging over the population, and over the day, gives
#
# $$u = \int_0^1 G(\max(t, s)) \, ds, \qquad \tilde u = \int_0^1 \hat G(\max(t, s)) \, ds.$$
#
# The two integrands differ by at most $\epsilon$, so $|u - \tilde u| \le \epsilon$. Taking $t = 0$ gives $|p - \tilde p| \le \epsilon$. One event has bounded all three differences, and together they contribute $(U + V + P) \, \epsilon$. ∎
#
# </details>
#
# We measure the distance and both regrets on each simulated day.


# %%
def distance_and_regrets(population, days):
    """For each day: its distance from the year's curve, its daily regret and its yearly regret."""
    best, rows = pu.optimum(population), np.arange(len(days))
    stairs = etu.curves(days)  # the height of each step
    # Step k runs between the thresholds edges[k + 1] and edges[k].
    edges = -np.sort(-np.c_[np.ones(len(days)), days, np.zeros(len(days))])
    year = pu.utility(population, edges)
    pu_step = stairs[rows, (days >= best.threshold).sum(axis=1)]

    # The gap is widest at one end of a step, or at the curve's peak.
    gaps = np.c_[stairs - year[:, :-1], stairs - year[:, 1:], pu_step - best.utility]
    k = stairs.argmax(axis=1)
    middle_of_highest = (edges[rows, k] + edges[rows, k + 1]) / 2
    yearly = best.utility - pu.utility(population, middle_of_highest)
    return abs(gaps).max(axis=1), stairs.max(axis=1) - pu_step, yearly


# %% [markdown] tags=["notes-next"]
# We try two populations: our Beta(1, 9), and one with $\eta$ uniform between 0 and 1. The left panel shows ten days' staircases, inside the bands that the bounds allow. On the right both axes are logarithmic.

# %%
crowds = {
    "uniform: 50% fraud": populations.Beta(1, 1),
    "Beta(1, 9): 10% fraud": populations.Beta(1, 9),
}
bound_sizes = [10, 30, 100, 300, 1000, 3000, 10_000]
threshold_grid = np.linspace(0, 1, 201)


@cache
def observed(name):
    """At each batch size: the real distance, and the means of the two regrets."""
    samples = (crowds[name].sample((max(50_000 // n, 60), n), rng=0) for n in bound_sizes)
    runs = [distance_and_regrets(crowds[name], days) for days in samples]
    return np.array([[np.quantile(d, 0.95), a.mean(), b.mean()] for d, a, b in runs]).T


def staircases(days):
    """Each day's expected F1 at every threshold."""
    flagged = [len(day) - np.searchsorted(np.sort(day), threshold_grid) for day in days]
    return np.take_along_axis(etu.curves(days), np.array(flagged), axis=1)


@cache
def ten_days(name, n):
    return staircases(crowds[name].sample((10, n), rng=0))


# %% heading="Rarer fraud lifts the bounds, not the real distance" jupyter={"source_hidden": true}
# Figure: the bounds, the real distance and the two regrets
figure, (left, right) = panels(2, widths=[4, 5], height=3.8)
left.set(title="Ten days, and the bounds", xlabel="Threshold", xlim=(0, 1), ylim=(0, 1.3))
left.set(ylabel="Expected F1", yticks=[0, 0.5, 1])
left.spines["left"].set_bounds(0, 1)
for name, alpha in ("Lemma 1", 0.1), ("DKW", 0.28):
    left.fill_between([], [], color=colors.OTHER, alpha=alpha, lw=0, label=name)
left.plot([], [], color=colors.PU, ls="--", label="the year")
left.plot([], [], color=colors.ETU, lw=1, label="a day")
left.legend(loc="upper left", ncols=2, borderpad=0, borderaxespad=0.3, labelspacing=0.3)
marks.log_axis(right, "Cases in a batch, n", [10, 100, 1000, 10_000])
marks.log_axis(right, "", [1e-6, 1e-4, 0.01, 1, 100], axis="y")
right.set(title="Differences in F1", xlim=(8.5, 2e6), ylim=(1e-7, 300))
right.spines["bottom"].set_bounds(8.5, 11_500)
right.fill_between([8.5, 11_500], 1, 300, color=colors.FAINT, alpha=0.5, lw=0)
right.text(8000, 60, "vacuous", color=colors.GREY, ha="right", style="italic")


def draw_bounds(left, right, n, crowd):
    (distance, on_day, on_year), p = observed(crowd), crowds[crowd].prevalence
    lemma, dkw = bounds.lemma_1(bound_sizes, p=p), bounds.dkw(bound_sizes, p=p)
    now, year = bound_sizes.index(n), pu.utility(crowds[crowd], threshold_grid)
    for room, alpha in (lemma[now], 0.1), (dkw[now], 0.2):
        band = np.clip([year - room, year + room], 0, 1)
        left.fill_between(threshold_grid, *band, color=colors.OTHER, alpha=alpha, lw=0)
    left.plot(threshold_grid, ten_days(crowd, n).T, color=colors.ETU, lw=1, ds="steps-mid")
    left.plot(threshold_grid, year, color=colors.PU, ls="--")
    hollow = {"ls": ":", "ms": 14, "mfc": "white", "mec": colors.GREY, "mew": 1.5}
    for values, style, label, height, changes in [
        (lemma, colors.OTHER, "Lemma 1", lemma[-1] * 1.3, {"ls": ":", "marker": "v"}),
        (dkw, colors.OTHER, "DKW", dkw[-1], {"ls": "-.", "marker": "^"}),
        (distance, colors.INK, "real distance", distance[-1] * 0.7, {"marker": "D"}),
        (on_year, colors.GREY, "○ yearly regret", on_day[-1] / 2.4, hollow),
        (on_day, colors.GREY, "■ daily regret", on_day[-1] * 2.4, {"marker": "s", "ms": 7}),
    ]:
        marks.line(right, bound_sizes, values, style, now=n, **changes)
        marks.label(right, 16_000, height, label, style, va="center")
    return (
        f"At n = {n:,} the real distance is {distance[now]:.2f}. The DKW bound is {dkw[now]:.2f}. "
        f"Lemma 1's is {lemma[now]:.1f}, **a bound {lemma[now] / distance[now]:.0f} times the real distance**."
    )


bounds_and_facts = explore(
    figure,
    draw_bounds,
    n=Slider("Cases in a batch, n", bound_sizes, 1000, drag=Handle(right), play=True),
    crowd=Choice("Population", list(crowds)),
    predict=Predict(
        "Half of these cases are fraud. At **10% fraud**, both bounds are five times as large. What does the real distance do?",
        {
            "It hardly moves": "The bounds allow for the worst that F1's slope could do. The real distance is far from that worst case.",
            "It grows five times too": "A bound is a ceiling, not a forecast. It can rise while the real distance stays where it is.",
            "It overtakes the DKW bound": "The DKW bound is proved, so the real distance stays under it. The bound has even risen.",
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
# From a hundred cases on, rarer fraud hardly moves the real distance. The regrets grow about tenfold, but remain tiny.
#
# Both bounds are far too cautious. At 50% fraud, Lemma 1's is some 40 times the real distance. It
# first drops below 1 at $n = 8031$, and the DKW bound at $n = 193$. At 10% fraud, Lemma 1 is vacuous up to about 260,000 cases a day.
#
# The bounds do get the *rate* right, since their lines run parallel to the real distance: a hundred times the cases, a tenth of the distance.
#
# The regrets fall faster, as $1/n$. A day's best threshold misses the year's by about $1/\sqrt{n}$. Near its peak the curve is like a parabola, so the F1 lost is about the square of that miss.
#
# </details>

# %% [markdown] heading="The bound asks for far too many cases" notes="The two rules nearly agreed at twenty cases a day, in a population where Lemma 1 is still vacuous at a hundred thousand." text=["| with 10% fraud | cases a day |", "|:--|:-:|", "| PU and ETU earn nearly the same | 20 |", "| Lemma 1's bound drops below 1 | about 260,000 |"]
# > **The misconception: "the bound tells me how many cases I need."** The bound shows that some batch size is enough, but it names one that is far too large.
# > To find the real size, measure the regret: by simulation if you have true probabilities, or with lesson 11's tool if you have labels.

# %% [markdown] tags=["notes-next"]
# ## When a thousand cases are not enough
#
# In our first figure, twenty cases were enough. Is a thousand always enough? Here is PU's mean daily regret in three settings.


# %%
def regret_at_1000(*kinds):
    """The regret of one threshold, tuned on 100 days that are shared among these kinds."""
    days = np.concatenate([kind.sample((100 // len(kinds), 1000), rng=0) for kind in kinds])
    threshold = pu.optimum(populations.Discrete(days.ravel())).threshold
    return daily_regret(days, threshold).mean()


quiet, busy = populations.Beta(1, 49), populations.Beta(1, 1.5)  # 2% and 40% fraud
settings = {
    "10% fraud every day": [populations.Beta(1, 9)],
    "0.1% fraud every day": [populations.Binormal(0.001, separation=3)],
    "2% or 40%, by the day": [quiet, busy],
}

# %%
for setting, kinds in settings.items():
    print(f"{setting:23} {regret_at_1000(*kinds):.4f}")

# %% [markdown] heading="A thousand cases may not be enough" notes="Ask why the last two settings have so much more regret. With rare fraud the theorem holds, but the batch is still too small. With days that differ it does not apply." text=["| 1,000 cases a day | PU's regret | why |", "|:--|:-:|:--|", "| 10% fraud | 0.0001 | |", "| 0.1% fraud | **0.0624** | too few frauds |", "| 2% or 40%, by the day | **0.0557** | not one population |"]
# **For F1, "large" means many frauds.** At 0.1% fraud, a day of a thousand cases holds about one. With this good model, PU's regret is above 0.05. Larger days would cure that.
#
# **Days that differ are outside the theorem**, even if a coin picks each day's kind. All of a day's cases share that one toss, so they are not independent.
# Quiet days and busy days peak at different thresholds, and a fixed threshold cannot be at both peaks. The regret is 0.056, and no batch size cures it. [Lesson 12](12_days_that_differ.ipynb) is about such days.

# %% [markdown]
# <details><summary>Where we differ from the paper</summary>
#
# Lemma 1's formula is our reading of [the text we worked from](reading.ipynb#The-text-we-worked-from), and the DKW bound is our addition. For F1 the paper
# takes the looser $2/p$ for all three constants. Its Proposition 1 also covers its AUC formula. It lists the G-mean too, which is p-Lipschitz only without its square root.
#
# </details>
#
# ## Exercises
#
# ### Exercise 6.2 · Break any cone
#
# A colleague says that $V = 100$ will do for precision. Take a rule whose flags are all right, so $u = v$,
# and double its flags by adding false alarms. Below what starting value of $v$ does precision fall by more than that cone allows?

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
# a fall of $100v$. That is less than 1/2 when $v$ is below 0.005. With a small enough $v$, the same two rules break any other cone.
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
# Both terms of the bound are divided by $\sqrt{n}$. So it is a constant over $\sqrt{n}$, and the constant is its value at $n = 1$: `bounds.dkw(1, p=p)`.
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
# *About ten minutes.* Every day has 1,000 cases. On half the days every case has the chance of fraud `low`, and on the rest `high`.
# Choose the two chances so that PU's mean daily regret in F1 is at least 0.25.

# %%
low, high = ..., ...
check("6.4", [low, high])

# %% [markdown]
# <details><summary>Hint</summary>
#
# ETU flags every case, every day. So make PU pass the low days, with `low` as high as you can. By lesson 3, PU passes the cases whose chance is under half its F1.
#
# </details>
# <details><summary>Solution</summary>
#
# Call the chances $l$ and $h$. Flagging the high days alone earns an F1 of $2h / (1 + h + l)$ over the year. PU passes the low days if $l$ is under half of that F1.
#
# On each low day PU then scores 0, while ETU flags everything and earns about $2l / (1 + l)$, however large the day. Half the days are low, so a mean regret of 0.25 needs
# $l$ a little above 1/3. For PU to pass such cases, $h$ must be well above 2/3. Here the mean regret is 0.26.
#
# ```python
# low, high = 0.35, 0.9
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. F1's slope has a limit. Precision's has none.", "2. With such a limit, PU and ETU agree in large batches from one population.", "3. To learn how large, simulate. The bounds are far too cautious."]
# ## Remember
#
# 1. A p-Lipschitz metric has a limit on its slope, which may depend on the share of fraud. F1 has one, and
#    precision has none.
# 2. For such a metric, PU and ETU agree in large batches, if the cases are drawn independently from one population whose chances have a density. For F1, large means many positives.
# 3. The bounds prove that the two rules meet. To learn at what batch size, simulate: they meet far sooner than the bounds say.

# %% [markdown]
# *In the paper:* Definition 4 and Proposition 1 in Section 2.2, and Lemma 1, Remark 2, Assumption 1 and Theorem 1 in Section 3.1.
#
# ← [5 · The precision counterexample](05_precision_counterexample.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [7 · Approximations](07_approximations.ipynb) →
