# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 3 · Population Utility
#
# ### With perfect probabilities, is 0.5 the right cut?
#
# In lesson 1 the cut at 0.5 failed on the digits, and you might blame the model. So give the review team a model that
# cannot be improved: for each case it knows the true chance of fraud. The team will be **judged once, by
# the F1 of a whole year's cases, pooled**. Should it flag just the cases that are more likely fraud than not?
#
# *About 30 minutes.* Afterwards you can
#
# - compute the Population Utility of a rule, by hand and in code;
# - explain why the best threshold for F1 is half the best F1;
# - tune a threshold on labelled cases, and know how far to trust the F1 that it promises.
#
# Choose **Run ▸ Run All Cells** to wake the sliders.

# %%
import numpy as np
from scipy.stats import norm

from etu_lab import metrics, populations, pu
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
    steps,
)

# %% [markdown] notes="Take a vote on the doubtful cases before the next slide." tags=["slide"]
# ## Three kinds of case, by hand
#
# Write $\eta$ ("eta") for a case's true chance of being fraud, given all that the model can see. Suppose
# that cases come in just three kinds. In every 1,000 there are, on average:
#
# | kind | cases | $\eta$ | frauds |
# |:--|:-:|:-:|:-:|
# | suspicious | 100 | 0.6 | 60 |
# | doubtful | 300 | 0.3 | 90 |
# | ordinary | 600 | 0.05 | 30 |

# %% [markdown] tags=["slide"]
# That makes 180 frauds. A year holds so many cases that luck averages out, so we can score a rule on these
# average counts, with $F_1 = 2\,\mathrm{TP} / (\text{flagged} + \text{frauds})$.
#
# | flag | flagged | TP | F1 | accuracy |
# |:--|:-:|:-:|:-:|:-:|
# | nothing | 0 | 0 | 0 | 0.82 |
# | suspicious (the cut at 0.5) | 100 | 60 | 120/280 = 0.43 | **0.84** |
# | suspicious and doubtful | 400 | 150 | 300/580 = **0.52** | 0.72 |
# | everything | 1,000 | 180 | 360/1180 = 0.31 | 0.18 |
#
# Accuracy likes the cut at 0.5. F1 wants the doubtful cases too, though 7 in 10 of them are honest.

# %% [markdown] tags=["slide"]
# ### The definition
#
# Let $h$ be a rule that gives each case a 1 (flag) or a 0 (pass), and let
# $y$ be 1 for fraud. The rule's **Population Utility** (PU) is lesson 2's $\Phi$, applied to the shares of the
# whole population:
#
# $$\mathrm{PU}(h) = \Phi(u, v, p), \qquad u = P(h = 1, y = 1), \quad v = P(h = 1), \quad p = P(y = 1).$$

# %% [markdown]
# That is what the table computed. If you know $\eta$, you need no labels, because a case adds $\eta$ of a fraud on average. In code, with `mass` for each
# kind's share of the cases:

# %%
eta, mass = np.array([0.6, 0.3, 0.05]), np.array([0.1, 0.3, 0.6])


def population_f1(threshold):
    h = eta >= threshold
    u, v, p = mass @ (h * eta), mass @ h, mass @ eta
    return 2 * u / (p + v)


# %% [markdown]
# The library agrees, and `pu.optimum` finds the best rule.

# %%
three_kinds = populations.Discrete(eta, mass)
for threshold in 0.5, 0.2, 0.0:
    ours, library = population_f1(threshold), pu.utility(three_kinds, threshold)
    print(f"threshold {threshold}:  ours {ours:.4f}  library {library:.4f}")
print(f"the best F1 is {pu.optimum(three_kinds).utility:.4f}")

# %% [markdown]
# Why try only thresholds? Suppose that a rule flags some cases and passes as many likelier ones. Swap them:
# $v$ and $p$ stay the same and $u$ rises, which helps every TP-monotonic metric. So the best rule flags from
# the likeliest down, and the only question is where to stop.
#
# For F1, Jaccard and accuracy, that makes it a threshold.
#
# <details><summary>An exception, and the paper's Assumption 1</summary>
#
# Under another metric, the best place to stop may lie *inside* a group of equal $\eta$. The paper rules that out by its Assumption 1: $\eta$ has a
# density, so no group has any weight. Take the G-mean: with 10% of cases at 0.6 and the rest at 0.3, the best threshold earns
# 0.413, and flagging part of the second group earns 0.536.
#
# </details>
#
# ## Where to stop
#
# Real scores vary smoothly, so here is a smooth population, called **binormal**. The model measures one
# number for each case, its *evidence*. For honest cases the evidence follows a bell curve centred on 0, and
# for frauds one centred on 1.5, both with a standard deviation of 1. Bayes' rule turns evidence into $\eta$:
# of all the cases with this evidence, what share is fraud?

# %%
p, evidence = 0.05, 2.0
fraud, honest = p * norm.pdf(evidence, loc=1.5), (1 - p) * norm.pdf(evidence, loc=0)

population = populations.Binormal(prevalence=p)
print(f"η:  ours {fraud / (fraud + honest):.4f}  library {population.eta(evidence):.4f}")

# %% [markdown]
# This is the simulated model of lesson 1. Evidence of 2 is high even for a fraud, and yet such a case is
# probably honest, because honest cases are 19 times as common. The two bells below are drawn the same size, so
# read their counts.

# %%
worlds = {p: populations.Binormal(p) for p in [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5]}
peaks = {p: pu.optimum(world) for p, world in worlds.items()}
cuts = np.linspace(0, 1, 201)

# %% jupyter={"source_hidden": true}
# Figure: the binormal population, and F1 against the threshold
line = np.linspace(-3.2, 5, 200)
bells = norm.pdf(line, loc=1.5), -norm.pdf(line)

figure, (left, right) = panels(2)
left.set(title="Flagged, in every 10,000 cases", xlabel="Evidence", yticks=[])
left.set(xlim=(-3.2, 5), ylim=(-0.58, 0.58))
left.spines["left"].set_visible(False)
for bell, color in zip(bells, [colors.POSITIVE, colors.GREY], strict=True):
    left.fill_between(line, bell, color=color, alpha=0.15, lw=0)
    left.plot(line, bell, color=color, lw=1.5)
right.set(
    title="Population Utility", xlabel="Threshold on η", ylabel="F1", xlim=(0, 1), ylim=(0, 0.9)
)


def draw_threshold(left, right, threshold, p):
    world, peak = worlds[p], peaks[p]
    (u, v), cut = world.rates(threshold), world.score(threshold)
    tail, value = np.linspace(cut, 5, 80), pu.utility(world, threshold)
    left.fill_between(tail, norm.pdf(tail, loc=1.5), color=colors.POSITIVE, lw=0)
    left.fill_between(tail, -norm.pdf(tail), color=colors.GREY, lw=0)
    left.plot([cut, cut], [-0.42, 0.42], color=colors.INK, lw=1.5)
    for name, flagged, share, y, color in [
        ("frauds", u, p, 0.47, colors.POSITIVE),
        ("honest cases", v - u, 1 - p, -0.53, colors.GREY),
    ]:
        amount = f"{10_000 * flagged:,.0f} of {10_000 * share:,.0f}"
        marks.label(left, -3.1, y, f"{amount} {name}", color)
    marks.line(right, cuts, pu.utility(world, cuts), marks.PU, now=peak.threshold)
    marks.label(right, peak.threshold, peak.utility + 0.05, "best", colors.PU, ha="center")
    right.plot([threshold] * 2, [0, value], color=colors.INK, lw=1.5)
    right.plot(threshold, value, "o", color=colors.INK, ms=9, clip_on=False)
    return (
        f"The cut at {threshold:.2f} earns an F1 of {value:.3f}. "
        f"The best cut, at {peak.threshold:.3f}, earns **an F1 of {peak.utility:.3f}**."
    )


best_cut = explore(
    figure,
    draw_threshold,
    threshold=Slider("Threshold on η", steps(0.02, 0.8, 0.01), 0.5, drag=Handle(right)),
    p=Slider("Prevalence, p", worlds, 0.05),
    predict=Predict(
        "With 5% fraud, the cut at 0.5 gives away half of the best F1. What share does it give away with **1%** fraud?",
        {
            "Nine tenths": "Hardly any case is more likely fraud than not, so the cut at 0.5 flags almost nothing.",
            "Still half: the model is the same": "The evidence is as good, but it takes far more of it to make a rare thing likely.",
            "A tenth: there is less to lose": "Fewer frauds are missed, but F1 is a share. The rarer they are, the fewer cases ever reach 0.5.",
        },
        answer="Nine tenths",
        at={"p": 0.01},
        show=True,
    ),
    presets={
        "At the peak": {"threshold": 0.19},
        "Rare fraud": {"p": 0.01},
        "Half are fraud": {"p": 0.5},
    },
    alt="Bell curves of the evidence for frauds and honest cases, with the flagged tails filled, beside "
    "F1 against the threshold. With 5% fraud, F1 is 0.19 at 0.5 and peaks at 0.371 near 0.186.",
)
best_cut

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag the threshold to the peak at each prevalence. The rarer the fraud, the worse it gets. At 5% the cut at 0.5 waits for such strong evidence that
# it catches one fraud in nine. At 1% it gives away nine tenths of the best F1. Even when half the cases are
# fraud, the peak is to the left of 0.5, though by then little is lost.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "if the probabilities are right, cut at 0.5."** That cut makes the fewest mistakes,
# > so it is the best for accuracy. The right threshold belongs to the metric as much as to the model.

# %% [markdown] notes="With 5% fraud the best threshold was half the best F1. Let the room spot that first." tags=["slide"]
# ## Half the best F1
#
# Suppose that your F1 is now
# $F = 2u / (p + v)$, and that you flag a few more cases, a share $m$, each with probability $\eta$. You get
#
# $$\frac{2u + 2 \eta m}{p + v + m}.$$
#
# This pools two ratios, as on lesson 2's beam: the old one, $F$, and the newcomers' own, $2 \eta m / m = 2 \eta$.
# It rises exactly when $2 \eta > F$. So keep lowering the threshold while the next cases beat half your
# current F1. At the peak they no longer do. With a star for "best", the threshold $t$ obeys
#
# $$t^\ast = F_1^\ast / 2.$$

# %% [markdown]
# With 5% fraud, the best threshold was 0.186 and the best F1 0.371 ([Lipton and others, 2014](reading.ipynb), give the law). In the table, the suspicious cases alone scored 0.43. The doubtful ones, at 0.3, beat half of that, so they
# came in. The ordinary ones, at 0.05, did not beat half of 0.52.
#
# The best F1 depends on how good the model is. In the binormal population that is the **separation** between
# the two bell curves, so far 1.5. Below, 20% of cases are fraud.

# %%
separations = steps(0.5, 4, 0.25)
models = {gap: populations.Binormal(0.2, gap) for gap in separations}
five_metrics = ["f1", "f2", "jaccard", "am", "accuracy"]
summits = {name: {gap: pu.optimum(models[gap], name) for gap in models} for name in five_metrics}
ridges = {
    name: {gap: pu.utility(models[gap], cuts, name) for gap in models} for name in five_metrics
}

# %% jupyter={"source_hidden": true}
# Figure: the peaks of better and better models
heights = np.linspace(0, 1, 50)
laws = {  # the best threshold for each best value, and that law in words
    "f1": (heights / 2, "half the best F1"),
    "f2": (heights / 5, "a fifth of the best F2"),
    "jaccard": (heights / (1 + heights), "J / (1 + J), for the best Jaccard J"),
    "am": (0.2 + 0 * heights, "the prevalence"),
    "accuracy": (0.5 + 0 * heights, "0.5, always"),
}

figure, (left, right) = panels(2, widths=[1, 2])
left.set(title="The model", xlabel="Evidence", xlim=(-3.2, 7.2), ylim=(-0.55, 0.55), yticks=[])
left.spines["left"].set_visible(False)
left.fill_between(line, bells[1], color=colors.GREY, alpha=0.5, lw=0)
marks.label(left, 0, -0.51, "honest", colors.GREY, ha="center")
right.set(title="Every model's peak lies on one line", xlabel="Threshold on η")
right.set(ylabel="Population Utility", xlim=(0, 1), ylim=(0, 1.15))
right.spines["left"].set_bounds(0, 1)


def draw_peaks(left, right, separation, metric):
    (law, words), best = laws[metric], summits[metric][separation]
    left.fill_between(line + separation, -bells[1], color=colors.POSITIVE, alpha=0.7, lw=0)
    marks.label(left, separation, 0.45, "fraud", colors.POSITIVE, ha="center")
    others = separations[::2]
    right.plot(cuts, np.transpose([ridges[metric][gap] for gap in others]), c="#bcc4cd", lw=1.2)
    right.plot(law, heights, color=colors.INK, lw=1.3)
    tops = [(summits[metric][gap].threshold, summits[metric][gap].utility) for gap in others]
    right.plot(*np.transpose(tops), "s", color=colors.GREY, ms=5)
    marks.line(right, cuts, ridges[metric][separation], marks.PU, now=best.threshold, ms=12)
    right.text(max(law[-1] - 0.3, 0.03), 1.06, f"threshold = {words}")
    return (
        f"At best this model earns {best.utility:.3f}, at **a threshold of {best.threshold:.3f}**."
    )


half_the_best = explore(
    figure,
    draw_peaks,
    separation=Slider("Separation", separations, 1.5, drag=Handle(left, at=(0, 0.4))),
    metric=Choice(
        "Metric", dict(zip(["F1", "F2", "Jaccard", "AM", "accuracy"], laws, strict=True))
    ),
    predict=Predict(
        "Under F1, a better model uses a higher threshold. What happens under **AM**, the balanced accuracy?",
        {
            "It stays at the prevalence": "A case is worth flagging as soon as it is more suspicious than the average one.",
            "It stays at 0.5": "That is plain accuracy. AM makes a rare fraud count for more than a common honest case.",
            "It rises too": "That happens when your own flags are in the denominator. AM divides only by things that you cannot change.",
        },
        answer="It stays at the prevalence",
        at={"metric": "am"},
        show=True,
    ),
    presets={
        "A poor model": {"separation": 0.5},
        "A superb model": {"separation": 4},
        "Accuracy": {"metric": "accuracy"},
    },
    alt="Curves of F1 against the threshold for models from poor to superb. Their peaks all lie on "
    "the straight line where the threshold is half the F1.",
)
half_the_best

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag the green bell away from the grey one. $F_\beta$ cuts at $F_\beta^\ast / (1 + \beta^2)$, and
# Jaccard ends up with the same threshold as F1. But accuracy always cuts at 0.5, and AM at the prevalence, however
# good the model is. Under F1, the same case at $\eta = 0.3$ is flagged by the poor model and passed by the superb one, which can
# afford to be choosier.
#
# </details>
#
# All five of these metrics are **linear-fractional**: a ratio of two linear functions of $u$ and $v$. The argument of the newcomers works for that whole family, so each member that rises with true positives has a law
# of this kind ([Koyejo and others, 2014](reading.ipynb)).
#
# F1 is at most 1, so half of it is **never above 0.5**: a case that is more likely fraud than not is always flagged. You may still see `pu.optimum` return more. For two groups at 0.95 and 0.3, it gives 0.62. Every
# threshold between the groups makes the same decisions, and it picks one near the middle.

# %% [markdown] tags=["slide"]
# ## Tuning, and what it promises
#
# The law needs true probabilities, and you will seldom have them. There is a way that needs only a ranking.
# Set aside some labelled cases that the model was not trained on, a **validation set**. Try every threshold on
# them, and keep the best. That is `pu.tune`.

# %% [markdown]
# In a simulation we can audit it. The tuned threshold *promises* the F1 seen on the validation set, and
# *earns* its Population Utility. A set with no fraud tells us nothing, so here 0/0 scores 0.

# %%
f1 = metrics.get("f1", zero_division=0)


def validation_set(n, seed):
    luck = np.random.default_rng([seed, 1]).random(n)
    scores = population.sample(n, rng=seed)
    return luck < scores, scores


def f1_at_every_cut(y, scores):
    """What tuning sees: each score as a threshold, and its F1 on this set."""
    order, n = np.argsort(-scores), len(y)
    return scores[order], f1(y[order].cumsum() / n, np.arange(1, n + 1) / n, y.mean())


def audit(n, seed):
    rule = pu.tune(*validation_set(n, seed), f1)
    return rule.threshold, rule.utility, pu.utility(population, rule.threshold, f1)


set_sizes = [50, 100, 200, 500, 1000, 2000, 5000]
audits = np.array([[audit(n, seed) for seed in range(1, 401)] for n in set_sizes])
_, mean_promised, mean_earned = audits.mean(axis=1).T

# %% jupyter={"source_hidden": true}
# Figure: what tuning promises, and what it earns
figure, (left, right) = panels(2)
left.set(title="One validation set", xlabel="Threshold", ylabel="F1", xlim=(0, 0.8), ylim=(0, 1))
left.plot(cuts, pu.utility(population, cuts), color=colors.PU, ls="--", label="on the population")
left.plot([], [], color=colors.OTHER, lw=1.8, label="on this set")
left.legend(loc="upper right", reverse=True, borderaxespad=0, labelcolor="linecolor")
right.set(title="Mean of 400 sets", ylim=(0.25, 0.55), yticks=[0.3, 0.4, 0.5])
marks.log_axis(right, "Cases in the validation set", [50, 200, 1000, 5000])
right.axhline(pu.optimum(population).utility, color=colors.GREY, lw=1.2, ls=":")
right.text(54, 0.381, "best possible", color=colors.GREY)


def draw_tuning(left, right, n, seed):
    now, (y, scores) = set_sizes.index(n), validation_set(n, seed)
    threshold, promised, earned = audits[now, seed - 1]
    falling, seen = f1_at_every_cut(y, scores)
    left.step(np.r_[1, falling, 0], np.r_[0, 0, seen], where="pre", c=colors.OTHER, lw=1.8)
    left.plot([threshold] * 2, [promised, earned], color=colors.INK, lw=1.2)
    left.plot(threshold, promised, "D", color=colors.OTHER, ms=9, clip_on=False)
    left.plot(threshold, earned, **marks.PU, ms=10, clip_on=False)
    right.fill_between(set_sizes, mean_promised, mean_earned, color=colors.OTHER, alpha=0.08, lw=0)
    marks.label(right, 230, 0.475, "promised", colors.OTHER)
    marks.label(right, 230, 0.29, "earned", colors.PU)
    marks.line(right, set_sizes, mean_promised, colors.OTHER, now=n, marker="D")
    marks.line(right, set_sizes, mean_earned, marks.PU, now=n)
    return (
        f"On average, {n:,} cases **promise {mean_promised[now]:.2f} and earn "
        f"{mean_earned[now]:.2f}**. This set holds {y.sum()} fraud{'s' * int(y.sum() != 1)}."
    )


tuning = explore(
    figure,
    draw_tuning,
    n=Slider("Cases in the validation set", set_sizes, 100, drag=Handle(right), play=True),
    seed=Slider("Which set", steps(1, 10), 4),
    predict=Predict(
        "No threshold can earn more than 0.371 here. We tune one on **100** labelled cases, many times over. What F1 does it promise, on average?",
        {
            "Less than 0.371": "It does earn less. But the promise is measured on the very cases that chose the threshold.",
            "About 0.371": "That would be so for a threshold fixed in advance. Choosing the best of many picks up their luck.",
            "More than 0.371": "Tuning picks the luckiest cut, and then reports the luck as skill.",
        },
        answer="More than 0.371",
        at={"n": 100},
    ),
    presets={"A thousand cases": {"n": 1000}, "Five thousand": {"n": 5000}},
    alt="The jagged F1 curve of one validation set over the smooth curve of the population, beside "
    "the mean promised and earned F1, which close in on the best possible as the set grows.",
)
tuning

# %% [markdown]
# <details><summary>What to notice</summary>
#
# On average, 100 cases promise about 0.5, more than is possible, and earn little over 0.3. Step through the sets: the thresholds
# land on both sides, from below 0.1 to above 0.5. With five frauds or so, the curve is mostly luck, and tuning picks its luckiest spike. You
# pay twice: the threshold is off the true peak, and the luck does not come back.
#
# Both errors fade as the set grows. The earned F1 recovers first, since the true peak is broad and a
# threshold near it is almost as good. In practice, judge a validation set by how many *frauds* it holds, and
# report the F1 of cases that played no part in the tuning.
#
# </details>
#
# All this assumed one verdict, on a very large number of cases. Lesson 4 asks what to do when each day is
# judged alone.
#
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 3.1 · Another population
#
# Three kinds of case make up 10%, 20% and 70% of a population, with $\eta$ = 0.8, 0.4 and 0.1. What is the best
# F1 that any rule can reach?

# %%
answer = ...
check("3.1", answer)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Copy the two tables at the top of the lesson, for 1,000 cases. Only three rules are worth trying.
#
# </details>
# <details><summary>Solution</summary>
#
# The kinds hold 80, 80 and 70 frauds. The first alone scores 160/330 = 0.48. The second beats half of that, so
# it comes in, for 0.60. The third does not beat half of 0.60.
#
# ```python
# answer = 2 * 160 / (300 + 230)  # 32/53
# ```
#
# </details>
#
# ### Exercise 3.2 · Advice over the phone
#
# A colleague's model gives true probabilities. She cuts at 0.5 and gets a pooled F1 of 0.6. You know nothing
# else. She asks how far down she needs to search for the best threshold. What is the lowest that it can be?

# %%
lowest = ...
check("3.2", lowest)


# %% [markdown]
# <details><summary>Hint</summary>
#
# You do not know her best F1. What is the least that it can be?
#
# </details>
# <details><summary>Solution</summary>
#
# The best F1 is at least the 0.6 that she has, so she need only search from half of that up to 0.5.
#
# ```python
# lowest = 0.6 / 2
# ```
#
# </details>
#
# ### Exercise 3.3 · Climb to the peak
#
# The law suggests an algorithm. Start with a threshold of 0.5, compute its F1, and take half of that as the new
# threshold. Do this 20 times, and return the last threshold.


# %%
def climb(population):
    return ...


check("3.3", climb)


# %% [markdown]
# <details><summary>Hint</summary>
#
# `pu.utility(population, threshold)` is the F1 of a threshold. You need one loop, with one line in it.
#
# </details>
# <details><summary>Solution</summary>
#
# Each round flags exactly the cases that beat half the current F1, so F1 never falls. Print the thresholds: a
# few rounds are enough to match `pu.optimum(population)`.
#
# ```python
# def climb(population):
#     threshold = 0.5
#     for _ in range(20):
#         threshold = pu.utility(population, threshold) / 2
#     return threshold
# ```
#
# </details>
#
# ### Exercise 3.4 · A law of your own
#
# *About ten minutes.* A bank fines the team for each false alarm, and judges it by $(\mathrm{TP} - \text{fine} \times \mathrm{FP}) / (\mathrm{TP} + \mathrm{FP} + \mathrm{FN})$. Follow the argument of the newcomers,
# and write the best threshold as a function of the fine and of the best value that the metric can reach.


# %%
def law(best, fine):
    return ...


check("3.4", law)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Flag one more case, with chance $\eta$. On average, what does it add above the line, and what below? A fraud was in the denominator already, as a miss. With no fine, you should get Jaccard's law.
#
# </details>
# <details><summary>Solution</summary>
#
# It adds $\eta - \text{fine} \times (1 - \eta)$ above and $1 - \eta$ below. It helps if that ratio beats the best value, which is when its odds, $\eta / (1 - \eta)$, beat best + fine.
#
# ```python
# def law(best, fine):
#     return (best + fine) / (1 + best + fine)
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. Population Utility scores the pooled counts. For F1 and its relatives, the best rule is one fixed threshold on $\eta$.
# 2. For F1, with true probabilities, flag the cases that beat half the best F1. That takes in every case above 0.5.
# 3. Tuning on labelled cases needs only a ranking. With few positives, it promises more than it earns.

# %% [markdown]
# *In the paper:* Definition 1 in Section 2.1, thresholds and Assumption 1 in Section 3.1, and tuning in Sections 4 and 4.2.
#
# ← [2 · Metrics](02_metrics.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [4 · Expected Test Utility](04_expected_test_utility.ipynb) →
