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
# ### With perfect probabilities, is 0.5 the right threshold?
#
# In lesson 1 the threshold 0.5 failed on the digits, and you might blame the model. So give the review team a model whose
# scores are exactly right: each is the case's true chance of fraud. The team will be **judged once, by
# the F1 of a whole year's cases, pooled**. Should it flag just the cases that are more likely fraud than not?
#
# *About 55 minutes.* Afterwards you can
#
# - compute the Population Utility of a rule, by hand and in code;
# - explain why the best threshold for F1 is half the best F1;
# - tune a threshold on labelled cases, and estimate fairly what it will earn.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

# %%
import numpy as np

from etu_lab import populations, pu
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

# %% [markdown] heading="Doubtful cases hold half of the fraud" notes="Ask the room: would you flag the doubtful cases?" text="$\\eta$ is a case's true chance of fraud. In every 1,000 cases:"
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

# %% [markdown] heading="F1 and accuracy choose different rules" text=["F1 = 2 TP / (flagged + frauds), with 180 frauds", "", "| flag | flagged | TP | F1 | accuracy |", "|:--|:-:|:-:|:-:|:-:|", "| nothing | 0 | 0 | 0 | 0.82 |", "| suspicious | 100 | 60 | 0.43 | **0.84** |", "| suspicious and doubtful | 400 | 150 | **0.52** | 0.72 |", "| everything | 1,000 | 180 | 0.31 | 0.18 |"]
# That makes 180 frauds. A year holds so many cases that luck averages out, so we can score a rule on these
# average counts, with $F_1 = 2\,\mathrm{TP} / (\text{flagged} + \text{frauds})$.
#
# | flag | flagged | TP | F1 | accuracy |
# |:--|:-:|:-:|:-:|:-:|
# | nothing | 0 | 0 | 0 | 0.82 |
# | suspicious (the threshold 0.5) | 100 | 60 | 120/280 = 0.43 | **0.84** |
# | suspicious and doubtful | 400 | 150 | 300/580 = **0.52** | 0.72 |
# | everything | 1,000 | 180 | 360/1180 = 0.31 | 0.18 |

# %% [markdown] tags=["notes-next"]
# Accuracy is highest at the threshold 0.5. F1 is highest if you flag the doubtful cases too, though 7 in 10 of them are honest. Drag the threshold to check each row.

# %%
eta = np.array([0.6, 0.3, 0.05])
mass = np.array([0.1, 0.3, 0.6])  # each kind's share of the cases


def shares(threshold):
    """The shares of all cases that are caught, that are flagged, and that are fraud."""
    flagged, frauds = eta >= threshold, mass * eta
    return np.array([frauds[flagged].sum(), mass[flagged].sum(), frauds.sum()])


# %% heading="Flagging the doubtful cases raises F1" jupyter={"source_hidden": true}
# Figure: three kinds of case, and the fraction for F1
figure, (left, right) = panels(2, widths=[3, 2], height=3)
left.set(title="1,000 cases: the green area is fraud", ylabel="Chance of fraud, η")
left.set(xlim=(0, 1000), ylim=(0, 1), yticks=[0.05, 0.3, 0.6, 1])
left.set_xticks([30, 270, 700], ["100\nsuspicious", "300\ndoubtful", "600\nordinary"])
left.tick_params(axis="x", length=0)
right.set_axis_off()


def draw_kinds(left, right, threshold):
    caught, flagged, frauds = 1000 * shares(threshold)
    left.axvspan(0, flagged, color=colors.PU, alpha=0.15, lw=0)
    shades = [(colors.POSITIVE, 1 if chance >= threshold else 0.3) for chance in eta]
    left.bar(1000 * (mass.cumsum() - mass / 2), eta, 1000 * mass, color=shades, lw=0)
    left.axhline(threshold, color=colors.PU, ls="--", lw=2)
    marks.label(left, 12, 0.89, f"{flagged:,.0f} flagged", marks.PU)
    value = marks.f1_fraction(right, caught, flagged, frauds, marks.PU)
    return (
        f"The threshold {threshold:.2f} flags {flagged:,.0f} cases and catches {caught:.0f} "
        f"of the {frauds:.0f} frauds, for **an F1 of {value:.2f}**."
    )


three_kinds_of_case = explore(
    figure,
    draw_kinds,
    threshold=Slider("Threshold on η", steps(0, 0.8, 0.05), 0.2, drag=Handle(left, "y")),
    presets={"The usual 0.5": {"threshold": 0.5}, "Flag everything": {"threshold": 0}},
    alt="Three kinds of case as blocks with a threshold across them, beside the fraction for F1. "
    "Lowering the threshold from 0.5 to 0.2 flags the doubtful cases, and lifts F1 from 0.43 to 0.52.",
)
three_kinds_of_case

# %% [markdown] heading="PU judges by the whole population" text=["The **Population Utility** of a rule $h$, under a metric $\\Phi$:", "", "$$\\mathrm{PU}(h) = \\Phi(u, v, p)$$", "", "$u$, $v$, $p$: the shares of all cases that are caught, flagged, and fraud."]
# ### The definition
#
# The **population** is all the cases that could arrive, in their long-run shares. Let $h$ be a rule that gives each case a 1 (flag) or a 0 (pass), and let
# $y$ be 1 for fraud. The rule's **Population Utility** (PU) is its metric $\Phi$, computed from the shares $u$, $v$ and $p$ of the
# whole population:
#
# $$\mathrm{PU}(h) = \Phi(u, v, p), \qquad u = P(h = 1, y = 1), \quad v = P(h = 1), \quad p = P(y = 1).$$

# %% [markdown]
# The table's F1 column is the PU of four rules. It needed no labels, because a case with chance $\eta$ adds $\eta$ frauds on average.
# So $u$ is a sum over the flagged kinds, of each kind's share of the cases times its $\eta$.


# %%
def population_f1(threshold):
    u, v, p = shares(threshold)
    return 2 * u / (p + v)


# %% [markdown] tags=["not-in-deck"]
# In the library, `pu.utility` gives the PU of a threshold, and `pu.optimum` finds the best threshold. Both use F1 unless you name another metric.

# %%
three_kinds = populations.Discrete(eta, mass)
for threshold in 0.5, 0.2, 0.0:
    ours, library = population_f1(threshold), pu.utility(three_kinds, threshold)
    print(f"threshold {threshold}:  ours {ours:.4f}  library {library:.4f}")
print(f"the best F1 is {pu.optimum(three_kinds).utility:.4f}")

# %% [markdown] heading="The best rule flags the likeliest first" text=["Swap some flagged cases for as many likelier ones:", "", "| flagged, $v$ | fraud, $p$ | caught, $u$ | F1 |", "|:-:|:-:|:-:|:-:|", "| the same | the same | **rises** | **rises** |", "", "So the only question is where to stop."]
# ### Why try only thresholds?
#
# Suppose that a rule flags some cases, and passes the same number of likelier ones. Swap the two groups.
# Then $v$ and $p$ stay the same while $u$ rises, which improves every metric that rises with true positives (every *TP-monotonic* metric). So the best rule flags from
# the likeliest case down, and the only question is where to stop.
#
# For F1, Jaccard and accuracy, if one case is worth flagging, then so is every case with the same $\eta$. So their best rule is a threshold on $\eta$.

# %% [markdown]
# <details><summary>An exception, and the paper's Assumption 1</summary>
#
# Under another metric, the best place to stop may lie *inside* a group of equal $\eta$. Take the G-mean: with 10% of cases at 0.6 and the rest at 0.3, the best threshold earns
# 0.413, and flagging part of the second group earns 0.536. The paper rules this out by its Assumption 1: $\eta$ has a
# density, so no single value of $\eta$ is shared by a whole group.
#
# </details>

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 3.1 · Another population
#
# Three kinds of case make up 10%, 20% and 70% of a population, with $\eta$ = 0.8, 0.4 and 0.1. What is the best
# F1 that any rule can reach? Give a fraction, or three decimals.
#
# Put your answer in place of `...` and run the cell.

# %%
answer = ...
check("3.1", answer)

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Hint</summary>
#
# Copy the two tables above, for 1,000 cases. Only three rules are worth trying.
#
# </details>
# <details><summary>Solution</summary>
#
# The kinds hold 80, 80 and 70 frauds. Flagging the first kind alone scores 160/330 = 0.48. Flagging the second kind too
# raises F1 to 0.604, and flagging everything lowers it to 0.37.
#
# ```python
# answer = 2 * 160 / (300 + 230)  # 32/53
# ```
#
# </details>

# %% [markdown] heading="More evidence makes fraud likelier" text=["| a simulated model | evidence: a bell curve at | share of cases |", "|:--|:-:|:-:|", "| honest | 0 | the rest |", "| fraud | 1.5 | 5% |", "", "By Bayes' rule, evidence of 2 gives $\\eta = 0.2555$."]
# ## Where to stop
#
# Real scores vary smoothly, so here is a smooth population, called **binormal**. The model measures one
# number for each case, its *evidence*. For honest cases the evidence follows a bell curve centred on 0, and
# for frauds one centred on 1.5, both with a standard deviation of 1.
#
# Bayes' rule turns evidence into $\eta$: of all the cases with this evidence, what share is fraud? More evidence means a higher $\eta$, so a threshold on $\eta$ is also a threshold on the evidence.

# %% [markdown]
# For example, let 5% of cases be fraud, and take a case whose evidence is 2. Weigh the height of each bell curve there by its share of the cases.


# %%
def bell(x, centre):
    return np.exp(-((x - centre) ** 2) / 2) / np.sqrt(2 * np.pi)


p, evidence = 0.05, 2.0
fraud, honest = p * bell(evidence, 1.5), (1 - p) * bell(evidence, 0)

population = populations.Binormal(prevalence=p)
print(f"η:  ours {fraud / (fraud + honest):.4f}  library {population.eta(evidence):.4f}")

# %% [markdown]
# Evidence of 2 is high even for a fraud. Yet such a case is probably honest, because honest cases are 19 times as common. (This is the simulated model of lesson 1.)

# %% [markdown] tags=["notes-next"]
# The left panel shows the two bell curves to scale, so the honest one runs off the top. They cross where $\eta = 0.5$. The flagged cases are shaded darker.

# %%
worlds = {p: populations.Binormal(p) for p in [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5]}
peaks = {p: pu.optimum(world) for p, world in worlds.items()}
thresholds = np.linspace(0, 1, 201)

# %% heading="The rarer the fraud, the more 0.5 loses" jupyter={"source_hidden": true}
# Figure: the binormal population, and F1 against the threshold
line = np.linspace(-3.2, 6.5, 200)

figure, (left, right) = panels(2)
left.set(title="Flagged, in every 10,000 cases", xlabel="Evidence", yticks=[])
left.set(ylabel="Number of cases (zoomed in)", xlim=(-2, 6.5), ylim=(0, 1.6))
right.set(
    title="Population Utility", xlabel="Threshold on η", ylabel="F1", xlim=(0, 1), ylim=(0, 0.9)
)


def draw_threshold(left, right, threshold, p):
    world, peak = worlds[p], peaks[p]
    (u, v), cut = world.rates(threshold), world.score(threshold)
    tail, value = np.linspace(cut, 6.5, 120), pu.utility(world, threshold)
    for name, centre, flagged, share, y, color in [
        ("honest cases", 0, v - u, 1 - p, 1.28, colors.GREY),
        ("frauds", 1.5, u, p, 0.86, colors.POSITIVE),
    ]:
        scale = share / p  # the frauds' curve keeps its height
        left.fill_between(line, scale * bell(line, centre), fc=(color, 0.12), ec=color, lw=2)
        left.fill_between(tail, scale * bell(tail, centre), color=color, alpha=0.55, lw=0)
        amount = f"{10_000 * flagged:,.0f} of {10_000 * share:,.0f}"
        marks.label(left, 6.5, y, f"{amount}\n{name}", color, ha="right")
    left.plot([cut, cut], [0, max((1 - p) / p * bell(cut, 0), 0.6)], color=colors.INK, lw=1.5)
    marks.line(right, thresholds, pu.utility(world, thresholds), marks.PU, now=peak.threshold)
    marks.label(right, peak.threshold, peak.utility + 0.05, "best", colors.PU, ha="center")
    right.plot([threshold] * 2, [0, value], color=colors.INK, lw=1.5)
    right.plot(threshold, value, "o", color=colors.INK, ms=9, clip_on=False)
    return (
        f"The threshold {threshold:.2f} earns an F1 of {value:.3f}, "
        f"**{value / peak.utility:.0%} of the best F1**. "
        f"The best threshold, {peak.threshold:.3f}, earns {peak.utility:.3f}."
    )


best_cut = explore(
    figure,
    draw_threshold,
    threshold=Slider("Threshold on η", steps(0.02, 0.8, 0.01), 0.5, drag=Handle(right)),
    p=Slider("Prevalence, p", worlds, 0.05),
    predict=Predict(
        "With 5% fraud, the threshold 0.5 earns about half of the best F1. What share of the best F1 does it earn with **1%** fraud?",
        {
            "About a tenth": "Hardly any case is now more likely fraud than not, so the threshold 0.5 flags almost nothing.",
            "Still half: the model is the same": "The bell curves are the same, but rarer fraud needs far more evidence to reach a chance of 0.5.",
            "Nearly all: there is less fraud to miss": "F1 depends on the share of the fraud that is caught, and hardly any fraud now reaches 0.5.",
        },
        answer="About a tenth",
        at={"p": 0.01},
        show=True,
    ),
    presets={
        "At the peak": {"threshold": 0.19},
        "Rare fraud": {"p": 0.01},
        "Half are fraud": {"p": 0.5},
    },
    alt="Bell curves of the evidence for frauds and honest cases, drawn to scale with the flagged tails filled, beside "
    "F1 against the threshold. With 5% fraud, F1 is 0.19 at 0.5 and peaks at 0.371 near 0.186.",
)
best_cut

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Change the prevalence, and compare the black dot with the peak. The rarer the fraud, the more of the best F1 the threshold 0.5 loses. At 5% fraud, that threshold needs such strong evidence that
# it catches one fraud in nine. At 1% it loses nine tenths of the best F1.
#
# Even when half the cases are fraud, the peak is to the left of 0.5, though by then little is lost.
#
# </details>

# %% [markdown]
# > **The misconception: "if the probabilities are right, use the threshold 0.5."** That threshold makes the fewest mistakes,
# > so it is the best for accuracy. Another metric can need a very different threshold.

# %% [markdown] heading="A flag pays above half your F1" notes="With 5% fraud the best threshold was half the best F1. Let the room spot that first." text=["Your F1 is $F$. Flag a further share $m$ of cases, each with chance $\\eta$:", "", "$$F = \\frac{2u}{p + v} \\quad \\longrightarrow \\quad \\frac{2u + 2 \\eta m}{(p + v) + m}$$", "", "F1 rises exactly when $\\eta > F / 2$."]
# ## Half the best F1
#
# When does it pay to flag more cases? Suppose that your F1 is now $F = 2u / (p + v)$. Flag a further share $m$ of the cases, each with chance $\eta$.
# That adds $m$ to $v$, and $\eta m$ to $u$, so F1 becomes
#
# $$\frac{2u + 2 \eta m}{(p + v) + m}.$$
#
# This pools two ratios: the old $F$, and $2 \eta m / m = 2 \eta$ from the new cases. As in lesson 2, the pooled value lies between the two. So **F1 rises exactly when $\eta > F / 2$**.

# %% [markdown] heading="The best threshold is half the best F1" text=["With true probabilities and 5% fraud:", "", "$$\\text{best threshold} = \\frac{\\text{best F1}}{2}, \\qquad 0.186 \\approx \\frac{0.371}{2}$$", "", "F1 is at most 1, so this is never above 0.5."]
# So keep lowering the threshold while the next cases have an $\eta$ above half your current F1. You stop at the peak, where
#
# $$\text{the best threshold} = \frac{\text{the best F1}}{2}.$$
#
# This law is from [Lipton and others, 2014](reading.ipynb). In the last figure, with 5% fraud, the best threshold was 0.186 and the best F1 0.371.

# %% [markdown]
# Check the law on the three kinds of case. The suspicious cases alone scored 0.43. The doubtful ones, at 0.3, beat half of that, so flagging them
# raised F1. The ordinary ones, at 0.05, did not beat half of 0.52.
#
# F1 is at most 1, so half of it is **never above 0.5**. A case that is more likely fraud than not is always worth flagging.

# %%
for prevalence in 0.01, 0.05, 0.5:
    best = pu.optimum(populations.Binormal(prevalence))
    half = best.utility / 2
    print(f"{prevalence:4.0%} fraud:  best threshold {best.threshold:.3f}, half its F1 {half:.3f}")

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Why the library can still return a threshold above 0.5</summary>
#
# For two groups at 0.95 and 0.3, `pu.optimum` gives 0.62. Every threshold between the groups makes the same decisions, and it picks one near the middle.
#
# </details>

# %% [markdown] tags=["notes-next"]
# ### Better models, and other metrics
#
# The best F1 depends on how well the evidence tells frauds from honest cases. In the binormal population, that is set by the **separation**: the distance between
# the centres of the two bell curves, so far 1.5.
#
# The next figure plots the metric against the threshold for several separations, with a square at each peak. In all of them, 20% of cases are fraud.

# %%
separations = steps(0.5, 4, 0.25)
models = {s: populations.Binormal(0.2, s) for s in separations}
five_metrics = ["f1", "f2", "jaccard", "am", "accuracy"]
optima, curves = {}, {}
for name in five_metrics:
    optima[name] = {s: pu.optimum(model, name) for s, model in models.items()}
    curves[name] = {s: pu.utility(model, thresholds, name) for s, model in models.items()}

# %% heading="Each metric has its own law for the threshold" jupyter={"source_hidden": true} notes="Ask first: under F1, should a better model have a higher threshold, or a lower one? The law gives the answer." text="20% fraud. A larger **separation** of the bell curves is a better model."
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
left.fill_between(line, -bell(line, 0), color=colors.GREY, alpha=0.5, lw=0)
marks.label(left, 0, -0.51, "honest", colors.GREY, ha="center")
right.set(title="Every model's peak lies on one line", xlabel="Threshold on η")
right.set(ylabel="Value of the metric", xlim=(0, 1), ylim=(0, 1.15))
right.spines["left"].set_bounds(0, 1)


def draw_peaks(left, right, separation, metric):
    (law, words), best = laws[metric], optima[metric][separation]
    left.fill_between(line + separation, bell(line, 0), color=colors.POSITIVE, alpha=0.7, lw=0)
    marks.label(left, separation, 0.45, "fraud", colors.POSITIVE, ha="center")
    others = separations[::2]
    right.plot(thresholds, np.transpose([curves[metric][s] for s in others]), c="#bcc4cd", lw=1.2)
    right.plot(law, heights, color=colors.INK, lw=1.3)
    tops = [(optima[metric][s].threshold, optima[metric][s].utility) for s in others]
    right.plot(*np.transpose(tops), "s", color=colors.GREY, ms=5)
    marks.line(right, thresholds, curves[metric][separation], marks.PU, now=best.threshold, ms=12)
    right.text(max(law[-1] - 0.3, 0.03), 1.06, f"threshold = {words}")
    return f"The blue curve, for the model on the left, peaks at {best.utility:.3f}. **The best threshold is {best.threshold:.3f}**."


half_the_best = explore(
    figure,
    draw_peaks,
    separation=Slider("Separation", separations, 1.5, drag=Handle(left, at=(0, 0.4))),
    metric=Choice(
        "Metric",
        dict(zip(["F1", "F2", "Jaccard", "balanced accuracy", "accuracy"], laws, strict=True)),
    ),
    predict=Predict(
        "Under F1, the best threshold rises as the model improves. What does it do under **balanced accuracy**, the mean of recall and true negative rate?",
        {
            "It stays at the prevalence": "It weighs a catch by 1/p and a false alarm by 1/(1 − p), so a flag pays whenever η is above p.",
            "It stays at 0.5": "That is true of plain accuracy. Here a rare fraud counts for more than a common honest case.",
            "It rises too": "Here, what a catch gains and a false alarm costs depend on the prevalence, not on the model.",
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
# Under balanced accuracy the peaks lie on a vertical line: the best threshold is the prevalence, however good the model is. Under accuracy it is always 0.5.
#
# Now choose F1, and drag the green bell curve away from the grey one. The peak climbs the sloping line, so the best threshold rises. The same case, at $\eta = 0.3$, is flagged with the poor model and passed with the superb one.
#
# Jaccard has the same best threshold as F1. For $F_\beta$, such as F2, the best threshold is the best $F_\beta$ divided by $1 + \beta^2$.
#
# </details>
#
# All five metrics are **linear-fractional**: each is a ratio of two linear functions of $u$ and $v$. The argument that we used for F1 works for any such metric that rises with true positives, and gives
# each its own law for the best threshold ([Koyejo and others, 2014](reading.ipynb)).

# %% [markdown] heading="A tuned threshold has two F1 values" text=["**Tuning:** try every threshold on a labelled validation set, and keep the best.", "", "| its F1 on | is |", "|:--|:--|", "| the validation set | what you can see |", "| new cases | what you care about |"]
# ## Tuning on labelled cases
#
# These laws need true probabilities, and you will seldom have them. **Tuning** needs only a ranking.
# Set aside some labelled cases that the model was not trained on, a **validation set**. Try every threshold on
# it, and keep the best.
#
# The tuned threshold then has two F1 values:
#
# - its **F1 on the validation set**, which you can see;
# - its **F1 on new cases**, the Population Utility, which is what you care about.

# %% [markdown] tags=["notes-next"]
# A simulation can show both values. We draw many validation sets from the population with 5% fraud, and tune a threshold on each.


# %%
def validation_sets(n):
    """The labels and the scores of many sets of n cases: a row for each set, likeliest first."""
    rng = np.random.default_rng(n)
    scores = -np.sort(-population.sample((min(500_000 // n, 1000), n), rng=rng))
    return rng.random(scores.shape) < scores, scores  # each is fraud with its own chance


def f1_of_top_k(y):
    """What tuning sees: a set's F1 for k = 1 … n flags."""
    return 2 * y.cumsum(axis=-1) / (np.arange(1, y.shape[-1] + 1) + y.sum(axis=-1, keepdims=True))


def tune(y, scores):
    """Each set's tuned threshold, its F1 on that set, and its F1 on new cases."""
    seen, rows = f1_of_top_k(y), np.arange(len(y))
    last = seen[:, :-1].argmax(axis=1)
    threshold = (scores[rows, last] + scores[rows, last + 1]) / 2  # halfway to the next case
    return np.array([threshold, seen[rows, last], pu.utility(population, threshold)])


set_sizes = [50, 100, 200, 500, 1000, 2000, 5000]
sets = {n: validation_sets(n) for n in set_sizes}
tunings = {n: tune(*sets[n]) for n in set_sizes}
_, mean_on_tuning, mean_on_new = np.transpose([tunings[n].mean(axis=1) for n in set_sizes])

# %% heading="A small validation set flatters its threshold" jupyter={"source_hidden": true}
# Figure: F1 on the validation set, and on new cases
figure, (left, right) = panels(2)
left.set(title="One validation set", xlabel="Threshold", ylabel="F1")
left.set(xlim=(0, 0.8), ylim=(0, 1.3), yticks=[0, 0.5, 1])
left.plot(
    thresholds, pu.utility(population, thresholds), color=colors.PU, ls="--", label="on new cases"
)
left.plot([], [], color=colors.OTHER, lw=1.8, label="on the validation set")
left.legend(loc="upper right", reverse=True, borderaxespad=0, labelcolor="linecolor")
right.set(title="Tuned F1, the mean of many sets", ylim=(0.25, 0.55), yticks=[0.3, 0.4, 0.5])
marks.log_axis(right, "Cases in the validation set", [50, 200, 1000, 5000])
right.axhline(pu.optimum(population).utility, color=colors.GREY, lw=1.2, ls=":")
right.text(54, 0.381, "best possible", color=colors.GREY)


def draw_tuning(left, right, n, shown):
    now, (y, falling) = set_sizes.index(n), (rows[shown - 1] for rows in sets[n])
    seen, (threshold, on_tuning, on_new) = f1_of_top_k(y), tunings[n][:, shown - 1]
    left.step(np.r_[1, falling, 0], np.r_[0, 0, seen], where="pre", c=colors.OTHER, lw=1.8)
    left.plot([threshold] * 2, [on_tuning, on_new], color=colors.INK, lw=1.2)
    left.plot(threshold, on_tuning, "D", color=colors.OTHER, ms=9, clip_on=False)
    left.plot(threshold, on_new, **marks.PU, ms=10, clip_on=False)
    right.fill_between(set_sizes, mean_on_tuning, mean_on_new, color=colors.OTHER, alpha=0.08, lw=0)
    marks.label(right, 230, 0.475, "on the validation set", colors.OTHER)
    marks.label(right, 230, 0.29, "on new cases", colors.PU)
    marks.line(right, set_sizes, mean_on_tuning, colors.OTHER, now=n, marker="D")
    marks.line(right, set_sizes, mean_on_new, marks.PU, now=n)
    return (
        f"Tuned on {n:,} cases, **F1 averages {mean_on_tuning[now]:.2f} on the validation set** and "
        f"{mean_on_new[now]:.2f} on new ones. "
        f"The set on the left holds {y.sum()} fraud{'s' * int(y.sum() != 1)}."
    )


tuning = explore(
    figure,
    draw_tuning,
    n=Slider("Cases in the validation set", set_sizes, 100, drag=Handle(right), play=True),
    shown=Slider("Set shown on the left", steps(1, 10), 5),
    predict=Predict(
        "On new cases, no threshold beats an F1 of 0.371. Tune one on **100** cases. What is its F1 on those same cases, on average?",
        {
            "Less than 0.371": "That is true on new cases. But the validation set chose the threshold, so it suits those cases unusually well.",
            "About 0.371": "Each threshold's F1 on 100 cases is partly luck, and the highest of many tends to be a lucky one.",
            "More than 0.371": "Tuning picks the threshold that was luckiest on these cases, and its F1 there includes the luck.",
        },
        answer="More than 0.371",
        at={"n": 100},
    ),
    presets={"A thousand cases": {"n": 1000}, "Five thousand cases": {"n": 5000}},
    alt="The jagged F1 curve of one validation set over the smooth curve of the population, beside "
    "the mean F1 on the validation set and on new cases, which close in on the best possible as the set grows.",
)
tuning

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The purple curve on the left is what tuning sees. A set of 100 cases holds only five frauds or so, and the curve is mostly luck. Tuning picks its highest spike (◆), and the blue square is what that threshold earns on new cases.
# Step through the sets: the tuned thresholds range from below 0.1 to above 0.4.
#
# On average, F1 is about 0.5 on the validation set, more than any threshold can really earn. On new cases it is little over 0.3, because the tuned threshold misses the true peak.
#
# Both values approach the best possible F1 as the set grows. The F1 on new cases gets there first, since the true peak is broad and a
# threshold near it is almost as good.
#
# </details>
#
# This is **overfitting**: the threshold has fitted the set's luck. It is worst when the set holds few *frauds*. So report the F1 of cases that played no part in the tuning.
#
# Lesson 4 asks what to do when each day is judged alone.
#
# ## Exercises
#
# ### Exercise 3.2 · Advice over the phone
#
# A colleague's model gives true probabilities. She uses the threshold 0.5, and gets a pooled F1 of 0.6. You know nothing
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
# Her best F1 is at least the 0.6 that she has, and the best threshold is half the best F1. So she need only search from half of 0.6 up to 0.5.
#
# ```python
# lowest = 0.6 / 2
# ```
#
# </details>
#
# ### Exercise 3.3 · Climb to the peak
#
# The best threshold is half the best F1, which suggests an algorithm. Start with a threshold of 0.5, compute its F1, and take half of that as the new
# threshold. Do this 20 times, and return the last threshold. `pu.utility(population, threshold)` gives the F1 of a threshold.


# %%
def climb(population):
    return ...


check("3.3", climb)


# %% [markdown]
# <details><summary>Hint</summary>
#
# You need one loop, with one line in it. That line replaces the threshold.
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
# *About ten minutes.* A bank fines the team for each false alarm, and judges it by $(\mathrm{TP} - \text{fine} \times \mathrm{FP}) / (\mathrm{TP} + \mathrm{FP} + \mathrm{FN})$. As we did for F1, ask when it pays to flag one more case.
# Return the best threshold, given the `fine` and the `best` value that the metric can reach.


# %%
def law(best, fine):
    return ...


check("3.4", law)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Flag one more case, with chance $\eta$. On average, what does it add to the numerator, and what to the denominator? A fraud was in the denominator already, as a miss. With no fine, the metric is Jaccard, and you should get `best / (1 + best)`.
#
# </details>
# <details><summary>Solution</summary>
#
# On average, the case adds $\eta - \text{fine} \times (1 - \eta)$ to the numerator and $1 - \eta$ to the denominator. Flagging it helps if the ratio of those two beats the best value.
# That means $\eta / (1 - \eta) > \text{best} + \text{fine}$, and solving for $\eta$ gives the threshold.
#
# ```python
# def law(best, fine):
#     return (best + fine) / (1 + best + fine)
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. For pooled F1, the best rule is one fixed threshold.", "2. With true probabilities, it is half the best F1.", "3. Tuning needs only a ranking. Report F1 on new cases."]
# ## Remember
#
# 1. Population Utility scores the pooled counts. For F1, Jaccard and accuracy, the best rule is one fixed threshold on $\eta$.
# 2. For F1, with true probabilities, flag the cases whose $\eta$ is above half the best F1. That includes every case above 0.5.
# 3. Tuning on labelled cases needs only a ranking. With few positives, F1 on the validation set is well above F1 on new cases.

# %% [markdown]
# *In the paper:* Definition 1 in Section 2.1, thresholds and Assumption 1 in Section 3.1, and tuning in Sections 4 and 4.2.
#
# ← [2 · Metrics](02_metrics.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [4 · Expected Test Utility](04_expected_test_utility.ipynb) →
