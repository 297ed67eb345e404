# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # Which cases do you call positive?
#
# You have a model's scores, and you are judged by F1.
#
# F1 = 2 × caught / (flagged + frauds)
#
# There are two right answers.

# %% [markdown] slideshow={"slide_type": "notes"}
# **Before you start.** Choose **Run ▸ Run All Cells**, click the title, and press the deck button in the
# toolbar. Page Down and Page Up turn the slides; click the heading first if a slider has the keyboard. For one file that needs no kernel, run
# `etu-lab export --slides --to DIR`.
#
# **1 minute.** A team reviews payments for fraud. Every day brings a batch of cases, each with a score, and
# the team must flag or pass each one. Ask the room: who cuts at 0.5? Who tunes a threshold? By the end,
# both groups will have something to check.

# %% gather="01" jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Gathered from 01_scores_and_thresholds by the build: edit it there.
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from etu_lab import datasets, metrics, populations, pu
from etu_lab.teaching import Slider, check, colors, explore, log_steps, panels, steps


# Figure: a thousand cases, and two verdicts on them
fraud_percents = log_steps(0.5, 50)
fraud_worlds = [populations.Binormal(percent / 100) for percent in fraud_percents]
crowd_y, crowd_x = np.divmod(np.random.default_rng(3).permutation(1000), 50)

figure, (left, right) = panels(2, widths=[4, 3])
left.set(title="1,000 typical cases (counts rounded)", xlim=(-1, 50), ylim=(-0.8, 19.8))
left.set_axis_off()
left.plot(crowd_x, crowd_y, "o", ms=4, color=colors.FAINT, mew=0)
right.set(title="Two verdicts", xlabel="Share of cases that are fraud", xscale="log")
right.set(xlim=(0.42, 60), ylim=(-0.05, 1.07), yticks=[0, 0.25, 0.5, 0.75, 1])
right.set_xticks([1, 3, 10, 50], ["1%", "3%", "10%", "50%"])
right.spines["left"].set_bounds(0, 1)
right.text(11, 0.98, "accuracy", color=colors.INK, weight="bold", size=14)


def draw_crowd(left, right, percent, threshold):
    p, now = percent / 100, fraud_percents.index(percent)
    u, v = np.transpose([world.rates(threshold) for world in fraud_worlds])
    shares = u, v, np.array(fraud_percents) / 100
    by_accuracy, by_f1 = metrics.get("accuracy")(*shares), metrics.get("f1")(*shares)
    frauds, caught, alarms = (round(1000 * share) for share in (p, u[now], v[now] - u[now]))
    kinds = [
        ("● {} caught", np.arange(caught), 0, {"color": colors.POSITIVE, "mew": 0}),
        (
            "○ {} missed",
            np.arange(caught, frauds),
            15.5,
            {"color": colors.POSITIVE, "mfc": "white"},
        ),
        ("× {} false alarm" + "s" * (alarms != 1), 999 - np.arange(alarms), 31.5, {"marker": "x"}),
    ]
    for label, cases, x, style in kinds:
        style = {"marker": "o", "color": colors.INK, "mew": 1.8, "ms": 7, "ls": ""} | style
        style["ms"] = 4.5 if style["marker"] == "x" else 6.5 if frauds > 100 else 9
        left.plot(crowd_x[cases], crowd_y[cases], **style)
        left.text(x - 0.5, -3.3, label.format(len(cases)), c=style["color"], weight="bold", size=13)
    for curve, color in (by_accuracy, colors.INK), (by_f1, colors.OTHER):
        right.plot(fraud_percents, curve, "o-", c=color, lw=3, ms=12, markevery=[now])
    right.text(0.55, by_f1[2] + 0.09, "F1", color=colors.OTHER, weight="bold", size=14)
    recall = f"{u[now] / p:.0%}" if u[now] / p >= 0.005 else "under 1%"
    return (
        f"The model is {by_accuracy[now]:.1%} accurate and **catches {recall}** of the fraud, "
        f"for an F1 of {by_f1[now]:.2f}."
    )


accuracy_lies = explore(
    figure,
    draw_crowd,
    percent=Slider("Fraud, % of cases", fraud_percents, 1),
    threshold=Slider("Threshold", steps(0.1, 0.7, 0.05), 0.5),
    presets={"Fraud is common": {"percent": 50}, "A lower threshold": {"threshold": 0.1}},
    alt="A thousand cases as dots, with the frauds caught and missed, beside accuracy and F1 "
    "against the share of fraud. As fraud grows rare, accuracy rises towards 1 and F1 falls towards 0.",
)

# %% gather="04" jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Gathered from 04_expected_test_utility by the build: edit it there.
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from etu_lab import datasets, etu, metrics, populations, pu
from etu_lab.teaching import Choice, Slider, check, colors, explore, log_steps, panels, steps


# Figure: case A and its four neighbours
conventions = Choice("An empty day (0/0)", {"scores 1": 1, "scores 0": 0})
grid = np.linspace(0.001, 0.999, 200)


def lowest_flagged(metric):
    """For each probability of the neighbours, the lowest probability at which A is flagged."""
    a, others = np.meshgrid(grid, grid)
    k = etu.curves(np.stack([a.ravel(), *[others.ravel()] * 4], axis=1), metric).argmax(axis=1)
    flagged = k.reshape(a.shape) >= np.where(a >= others, 1, 5)
    return grid[flagged.argmax(axis=1)]


hurdle = {z: lowest_flagged(metrics.get("f1", zero_division=z)) for z in (0, 1)}

figure, (left, right) = panels(2)
left.set(title="Today's batch", ylabel="Chance of fraud, η", xlim=(-0.6, 4.6), ylim=(0, 1.12))
left.set_xticks(range(5), list("ABCDE"))
left.set_xlabel("Case")
right.set(title="What happens to case A", xlim=(0, 1), ylim=(0, 1.12))
right.set(xlabel="Chance of fraud of the other four", ylabel="Chance of fraud of A")
for place, mood in (0.1, "quiet"), (0.35, "murky"), (0.8, "busy"):
    right.text(place, 1.04, mood, ha="center", color=colors.GREY)


def draw_neighbours(left, right, a, others, z):
    eta = np.array([a, *[others] * 4])
    best = etu.optimum(eta, metrics.get("f1", zero_division=z))
    left.bar(range(5), eta, color=np.where(best.labels, colors.ETU, colors.FAINT))
    for case in np.flatnonzero(best.labels):
        left.text(case, eta[case] + 0.03, "flag", ha="center", color=colors.ETU, weight="bold")
    right.fill_between(grid, hurdle[z], 1, color=colors.ETU, alpha=0.15, lw=0)
    right.plot(grid, hurdle[z], color=colors.ETU)
    high, low = 0.82 if a < 0.75 else 0.6, 0.08 if a > 0.2 else 0.27  # clear of the dotted line
    right.text(0.5, high, "A is flagged", ha="center", color=colors.ETU, weight="bold")
    right.text(0.98, low, "A is passed", ha="right", color=colors.GREY, weight="bold")
    right.axhline(a, color=colors.GREY, lw=1, ls=":")
    fill = colors.ETU if best.labels[0] else "white"
    right.plot(others, a, "o", ms=12, mfc=fill, mec=colors.INK, mew=2, clip_on=False)
    return (
        f"Beside four cases at {others:.2f}, case A at **{a:.2f} is "
        f"{'flagged' if best.labels[0] else 'passed'}**. "
        f"The best decision flags {best.k} of the 5, for an expected F1 of {best.utility:.3f}."
    )


neighbours = explore(
    figure,
    draw_neighbours,
    others=Slider("The other four cases", steps(0.01, 0.99, 0.01), 0.25),
    a=Slider("Case A", steps(0.05, 0.95, 0.05), 0.35),
    z=conventions,
    presets={
        "A quiet day": {"others": 0.1},
        "A murky day": {"others": 0.3},
        "A busy day": {"others": 0.8},
    },
    alt="Five cases as bars, and a map of when case A is flagged. The probability that A needs "
    "first falls and then rises as the other four grow more suspicious.",
)

# %% gather="05" jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Gathered from 05_precision_counterexample by the build: edit it there.
from functools import cache

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from etu_lab import etu, metrics, populations, pu
from etu_lab.counterexample import Counterexample
from etu_lab.teaching import Slider, check, colors, explore, panels, steps


# Figure: one day under both rules, and the mean of all days
trap = Counterexample(epsilon=0.1, alpha=0.0005)
trap_sizes = [1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 200, 300, 500, 1000]
trap_means = np.array([[(exact := trap.compare(n)).pu, exact.etu] for n in trap_sizes])
trap_rng = np.random.default_rng(33)
trap_eta = trap.population.sample((10, 1000), rng=trap_rng)
trap_fraud = trap_rng.random(trap_eta.shape) < trap_eta
trap_lines = {
    "PU": {"color": colors.PU, "ls": "--", "marker": "s", "ms": 10, "clip_on": False},
    "ETU": {"color": colors.ETU, "marker": "o", "ms": 10, "clip_on": False},
}

figure, (left, right) = panels(2, widths=[6, 5])
left.set(title="One day", xlim=(0, 2.16), ylim=(1.0, -0.3), xticks=[], yticks=[])
left.set_xlabel("★ a sure case     × false alarm     grey: passed", labelpad=8)
left.spines[:].set_visible(False)
right.set(title="The mean of all days", xlabel="Cases in a batch, n", ylabel="Adjusted precision")
right.set(xscale="log", xlim=(0.85, 1200), ylim=(0, 1.05), yticks=[0, 0.5, 1])
right.set_xticks([1, 5, 20, 200, 1000], [1, 5, 20, 200, "1,000"])
for means, line in zip(trap_means.T, trap_lines.values(), strict=True):
    right.plot(trap_sizes, means, markevery=[], **line)
right.text(2.2, 0.77, "ETU", color=colors.ETU, weight="bold")
right.text(2.2, 0.08, "PU", color=colors.PU, weight="bold")


def draw_trap(left, right, n, day):
    eta, fraud = trap_eta[day - 1, :n], trap_fraud[day - 1, :n]
    rules = {"PU": eta >= trap.rule.threshold, "ETU": etu.optimum(eta, trap.metric).labels == 1}
    across = max(int(np.ceil(np.sqrt(n))), 5)
    x, y = (np.arange(n) % across + 0.5) / across, (np.arange(n) // across + 0.5) / across
    size = 118 / across
    for side, (name, flags) in enumerate(rules.items()):
        line, at = trap_lines[name], x + 1.12 * side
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
        left.text(1.12 * side + 0.02, -0.05, verdict, c=line["color"], weight="bold")
        right.plot(n, trap_means[trap_sizes.index(n), side], **line)
    by_pu, by_etu = trap_means[trap_sizes.index(n)]
    return (
        f"In batches of {n:,}, PU and ETU average **{by_pu:.2f} and {by_etu:.2f}**. "
        f"PU flags nothing on {(1 - trap.population.mass[0]) ** n:.1%} of days."
    )


counterexample_batch = explore(
    figure,
    draw_trap,
    n=Slider("Cases in a batch, n", trap_sizes, 20),
    day=Slider("Day", steps(1, 10)),
    presets={"A sure case arrives": {"day": 5}, "A thousand a day": {"n": 1000}},
    alt="One day's cases under each rule, beside the mean daily metric against batch size. In small "
    "batches PU flags nothing and scores near 0, while ETU flags nearly all and scores 0.9.",
)

# %% gather="06" jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Gathered from 06_lipschitz_bounds by the build: edit it there.
import numpy as np

from etu_lab import bounds, etu, metrics, populations, pu
from etu_lab.teaching import Choice, Slider, check, colors, explore, log_steps, panels, show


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

# %% gather="09" jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Gathered from 09_misspecification by the build: edit it there.
import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from etu_lab import calibration, etu, populations, pu
from etu_lab.estimators import ETUClassifier, Isotron
from etu_lab.teaching import Choice, Slider, check, colors, explore, panels, steps


fraud_cases = populations.Beta(1, 9)
fraud_days = -np.sort(-fraud_cases.sample((400, 100), rng=0))
true_f1_by_k = etu.curves(fraud_days)

past_eta = fraud_cases.sample(10_000, rng=1)
past_labels = np.random.default_rng(2).random(10_000) < past_eta


def shifted(eta, shift):
    return expit(logit(eta) + shift)


def promise_and_earnings(shift, recalibrate):
    """The mean daily F1 that ETU promises, that ETU earns, and that PU earns."""
    scores, past_scores = shifted(fraud_days, shift), shifted(past_eta, shift)
    k_pu = (scores >= pu.tune(past_labels, past_scores).threshold).sum(axis=1)
    if recalibrate:
        repair = calibration.Isotonic().fit(past_scores, past_labels)
        scores = np.reshape(repair.predict(scores.ravel()), scores.shape)
    believed = etu.curves(scores)
    earned = true_f1_by_k[np.arange(len(scores)), [believed.argmax(axis=1), k_pu]]
    return believed.max(axis=1).mean(), *earned.mean(axis=1)


# Figure: what ETU promises, and what it earns
logit_shifts = steps(-1, 3, 0.2)
promises = {
    repaired: np.array([promise_and_earnings(shift, repaired) for shift in logit_shifts]).T
    for repaired in (False, True)
}
believer_day = fraud_days[0]
believer_repair = calibration.Isotonic().fit(past_eta, past_labels).predict(believer_day)
believer_k_pu = (believer_day >= pu.tune(past_labels, past_eta).threshold).sum()

figure, (left, right) = panels(2)
left.set(title="One day's 100 cases, likeliest first", ylabel="Chance of fraud")
left.set(xlim=(0, 100), ylim=(-0.3, 1), xticks=[], yticks=[0, 0.5, 1])
left.spines["bottom"].set_visible(False)
left.spines["left"].set_bounds(0, 1)
left.fill_between(np.arange(100) + 0.5, believer_day, color=colors.POSITIVE, alpha=0.3, lw=0)
left.text(100, 0.92, "━ the model", weight="bold", ha="right")
left.text(100, 0.8, "■ the truth", color=colors.POSITIVE, weight="bold", ha="right")
left.hlines(-0.24, 0, believer_k_pu, color=colors.PU, lw=14)
left.text(believer_k_pu + 2, -0.245, f"PU flags {believer_k_pu}", c=colors.PU, va="center")
right.set(title="Mean F1 over 400 days", xlabel="Shift in the model's logits", ylabel="F1")
right.set(xlim=(-1.12, 3.12), ylim=(0, 0.85))
right.text(2.85, 0.36, "retuned PU earns", color=colors.PU, weight="bold", ha="right")


def draw_believer(left, right, shift, repaired):
    said = believer_repair if repaired else shifted(believer_day, shift)
    k = etu.optimum(said).k
    left.plot(np.arange(100) + 0.5, said, color=colors.INK)
    left.plot([0, k], [-0.11, -0.11], color=colors.ETU, lw=14, solid_capstyle="butt")
    x, color, side = (k - 2, "white", "right") if k > 60 else (k + 2, colors.ETU, "left")
    left.text(x, -0.115, f"ETU flags {k}", color=color, ha=side, va="center")
    promised, by_etu, by_pu = promises[repaired]
    now = logit_shifts.index(shift)
    dot = {"markevery": [now], "ms": 10, "clip_on": False}
    right.fill_between(logit_shifts, by_etu, promised, color=colors.ETU, alpha=0.1, lw=0)
    right.plot(logit_shifts, by_pu, "s--", color=colors.PU, **dot | {"ms": 13, "lw": 4})
    right.plot(logit_shifts, promised, "o:", color=colors.ETU, mfc="white", mew=2, **dot)
    right.plot(logit_shifts, by_etu, "o-", color=colors.ETU, **dot)
    label = {"color": colors.ETU, "weight": "bold", "ha": "right"}
    right.text(*((0.8, 0.36) if repaired else (1.8, 0.66)), "ETU promises", **label)
    right.text(2.85, 0.24 if repaired else 0.15, "ETU earns", **label)
    return (
        f"ETU promises an F1 of {promised[now]:.2f} and earns **{by_etu[now]:.2f}**. "
        f"A threshold retuned on labels earns {by_pu[now]:.2f}."
    )


believer = explore(
    figure,
    draw_believer,
    shift=Slider("Shift in the model's logits", logit_shifts, 3),
    repaired=Choice("Probabilities", {"as the model gives them": False, "recalibrated": True}),
    presets={
        "A true model": {"shift": 0},
        "Too low": {"shift": -1},
        "Recalibrated": {"repaired": True},
    },
    alt="A day's true and reported probabilities, and F1 against the shift in the model's logits. "
    "As the shift grows ETU promises more and earns less, while a retuned threshold earns the "
    "same throughout.",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A 99% accurate model can be useless.

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
accuracy_lies

# %% [markdown] slideshow={"slide_type": "notes"}
# **3 minutes.** Each dot is a case, and the green rings are the frauds that got away. The scores are true
# probabilities, cut at 0.5.
#
# Ask: if fraud becomes common, does accuracy rise or fall? Drag the first slider to the right. It falls,
# while the model catches far more. So we use F1, which ignores the easy negatives.
#
# Press **A lower threshold**. The same scores, and nine times the F1. The cut matters, so which is best?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## "The best F1" can mean two things.
#
# | | Population Utility (PU) | Expected Test Utility (ETU) |
# |:--|:--|:--|
# | You are judged | once, on the whole year | on each day's batch |
# | The score is | the F1 of the mean counts | the mean of the daily F1 |
# | The best rule is | one fixed threshold | the top *k* of today's cases |

# %% [markdown] slideshow={"slide_type": "notes"}
# **2 minutes.** For accuracy the two are the same, because it is a sum over cases. F1 is a ratio, and a
# mean of ratios is not the ratio of the means.
#
# PU is what you do when you tune a threshold. ETU looks at today's probabilities and picks the decision
# with the highest expected F1. From here on PU is blue and ETU is orange.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Under ETU, a case's neighbours decide its fate.

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
neighbours

# %% [markdown] slideshow={"slide_type": "notes"}
# **4 minutes.** Case A has a 35% chance of fraud, and that never changes. Take a vote: as the other four
# grow more suspicious, is A more likely to be flagged, or less?
#
# Press the three presets in turn. On a quiet day, flag nothing and bet on a perfect, empty day. On a
# murky day, flag everything. On a busy day, A would only dilute a good score.
#
# Both halves of the room were right. No fixed threshold can do this.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The year's best rule can fail on most days.

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
counterexample_batch

# %% [markdown] slideshow={"slide_type": "notes"}
# **3 minutes.** This is the paper's Theorem 2, with the constants repaired as in lesson 5. Nearly every
# case is 90% likely to be fraud, and one in 200 is certain. The metric is precision, with a small fee in the
# denominator.
#
# Over the year it pays to wait for the certain cases, so on most days PU flags nothing and scores 0. Step
# through the days until a star arrives on day 5. Then press **A thousand a day**: PU catches up once
# every batch has its star.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Under F1, PU and ETU meet as the batch grows.

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
meeting

# %% [markdown] slideshow={"slide_type": "notes"}
# **3 minutes.** The dashed curve is F1 against the threshold for the whole year, and the staircase is one
# day. PU takes the peak of one and ETU the peak of the other. Ask: as the batch grows, which comes first,
# the two rules earning the same, or the staircase looking like the curve?
#
# Drag slowly to the right. By twenty cases a day PU loses only 0.01, while the curves need hundreds.
#
# That they must meet is the paper's Theorem 1. It holds for metrics with a limit on their slope. F1 has
# one. So has the last slide's metric, but a huge one, and there the two met late.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## ETU believes your probabilities.

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
believer

# %% [markdown] slideshow={"slide_type": "notes"}
# **3 minutes.** Somebody retrained the model after throwing away most of the honest cases. The ranking is
# untouched, and so is the AUC, but every probability is too high.
#
# Start from **A true model**, and drag to the right. ETU promises more and more, and earns less and less.
# The threshold is retuned on real labels, so it earns the same throughout.
#
# Press **Recalibrated**. Given the same labels, ETU recovers.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Ask how you will be judged.
#
# 1. Under F1, do not cut at 0.5 by habit.
# 2. On large batches, **tune a threshold**.
# 3. On small batches, **calibrate, then try ETU**.
#
# <small>After Dembczyński, Kotłowski, Koyejo and Natarajan, "Consistency Analysis for Binary Classification
# Revisited", ICML 2017. Figures from the course ETU Lab.</small>

# %% [markdown] slideshow={"slide_type": "notes"}
# **1 minute.** A batch is large when it holds plenty of the cases that you would flag. Also ask what a day
# with nothing to find scores, since much of ETU's gain in small batches comes from such days. A threshold
# tuned for the daily score collects most of that gain too.
#
# Lesson 11 runs the comparison on your own scores. The whole course begins at
# [Start here](00_start_here.ipynb).
