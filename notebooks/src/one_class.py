# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # Which payments do you flag?
#
# ### Evaluation, thresholds and calibration, in one class
#
# Your team reviews card payments for fraud. Of every 1,000 payments, 50 are fraud.
#
# A vendor offers you a model that is **95% accurate**.

# %% [markdown] slideshow={"slide_type": "notes"} tags=["notebook-only"]
# **Before you start.** Choose **Run ▸ Run All Cells**, click the title, and press the deck button in the
# toolbar. Page Down and Page Up turn the slides. For one file that needs no kernel, and shows these notes in a presenter's window, run
# `etu-lab export one_class.ipynb --slides --to DIR`. To read the class, [skip past the figures' code](#A-model-gives-scores-and-a-threshold-decides).

# %% [markdown] slideshow={"slide_type": "notes"}
# **2 minutes, to 0:02.** Ask who would buy this model, and what else they would want to know first. Collect answers, and judge none yet.
#
# We keep this team and this model for the whole class. The payments are simulated, so that we can check each method against the truth. The [lab](lab.ipynb) then repeats the steps on real data.
#
# There are nine votes. For each, let students think alone, argue with a neighbour, and raise one, two or three fingers. Press that number to show the answer.
# The clock leaves little time for questions. If you fall behind, skip slide 5, and then slides 15 to 17.

# %% gather="01.accuracy_lies" jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Gathered from 01_scores_and_thresholds by the build: edit it there.
import numpy as np
from etu_lab import populations
from etu_lab.teaching import (
    Handle,
    Predict,
    Slider,
    colors,
    explore,
    log_steps,
    marks,
    panels,
    steps,
)

fraud_percents = log_steps(0.5, 50)
fraud_worlds = [populations.Binormal(percent / 100) for percent in fraud_percents]


def verdicts(threshold):
    """At each prevalence: the shares of all cases caught and flagged, the accuracy and the F1."""
    caught, flagged = np.transpose([world.rates(threshold) for world in fraud_worlds])
    frauds = np.array(fraud_percents) / 100
    mistakes = (flagged - caught) + (frauds - caught)  # false alarms + misses
    return caught, flagged, 1 - mistakes, 2 * caught / (flagged + frauds)


# Figure: a thousand cases, with their accuracy and F1
crowd_y, crowd_x = np.divmod(np.random.default_rng(3).permutation(1000), 50)

figure, (left, right) = panels(2, widths=[4, 3])
left.set(title="1,000 typical cases (counts rounded)", xlim=(-1, 50), ylim=(-0.8, 19.8))
left.set_axis_off()
left.plot(crowd_x, crowd_y, "o", ms=4, color=colors.FAINT, mew=0)
right.set(title="Accuracy and F1", ylim=(-0.05, 1.07), yticks=[0, 0.25, 0.5, 0.75, 1])
marks.log_axis(right, "Fraud, % of cases", [0.5, 1, 3, 10, 50])
right.spines["left"].set_bounds(0, 1)
marks.label(right, 11, 0.98, "accuracy", colors.INK, size=14)


def draw_crowd(left, right, percent, threshold):
    p, now = percent / 100, fraud_percents.index(percent)
    u, v, by_accuracy, by_f1 = verdicts(threshold)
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
        marks.label(left, x - 0.5, -3.3, label.format(len(cases)), style["color"], size=13)
    for curve, color in (by_accuracy, colors.INK), (by_f1, colors.OTHER):
        marks.line(right, fraud_percents, curve, color, now=percent, lw=3, ms=13)
    marks.label(right, 0.55, by_f1[2] + 0.09, "F1", colors.OTHER, size=14)
    recall = f"{u[now] / p:.0%}" if u[now] / p >= 0.005 else "under 1%"
    return (
        f"The model is {by_accuracy[now]:.1%} accurate and **catches {recall} of the fraud**, "
        f"for an F1 of {by_f1[now]:.2f}."
    )


# From here on, the code is this notebook's own.
left.set_title("1,000 typical payments")
right.set_xlabel("Fraud, % of payments")
vendors_model = explore(
    figure,
    draw_crowd,
    percent=Slider("Fraud, % of payments", fraud_percents, 5, drag=Handle(right)),
    threshold=Slider("Threshold", steps(0.1, 0.7, 0.05), 0.5),
    predict=Predict(
        "Of 1,000 payments, 50 are fraud. At the threshold 0.5, the vendor's model is **95% accurate**. What does that tell you about the 50?",
        {
            "It must catch 47 or 48": "That is 95% of the frauds. But accuracy counts all payments, and nearly all are honest.",
            "It must catch about half": "It could be fewer still. Passing every payment is already 95% accurate.",
            "A model so accurate need catch none": "Passing every payment is already 95% accurate. This model catches about 6.",
        },
        answer="A model so accurate need catch none",
        at={"threshold": 0.5},
    ),
    presets={"Rarer fraud": {"percent": 1}, "Half are fraud": {"percent": 50}},
    alt="A thousand payments as dots, of which 6 frauds are caught and 44 missed, beside accuracy and F1 "
    "against the share of fraud. As fraud grows rare, accuracy rises towards 1 and F1 falls towards 0.",
)

# %% gather="01.ten_cases" jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Gathered from 01_scores_and_thresholds by the build: edit it there.
from etu_lab.teaching import Handle, Predict, Slider, colors, explore, marks, panels, steps

ten_scores = np.array([0.9, 0.6, 0.45, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05, 0.02])
ten_labels = np.array([1, 0, 1, 1, 0, 0, 0, 0, 0, 0])  # 1 for fraud


def outcomes(y, flags):
    """Each case's cell of the confusion matrix."""
    if_flagged, if_passed = np.where(y, "TP", "FP"), np.where(y, "FN", "TN")
    return np.where(flags, if_flagged, if_passed)


# Figure: the ten cases, and the fraction for F1
figure, (left, right) = panels(2, widths=[3, 2], height=3)
left.set(title="Ten cases, with the frauds in green", ylabel="Score", yticks=[0, 0.5, 1])
left.set(xlim=(-0.6, 9.6), ylim=(-0.13, 1), xticks=range(10), xticklabels=list("ABCDEFGHIJ"))
left.spines["left"].set_bounds(0, 1)
right.set_axis_off()


def draw_ten(left, right, threshold):
    flags = ten_scores >= threshold
    caught, shades = ten_labels[flags].sum(), np.where(ten_labels, colors.POSITIVE, colors.GREY)
    left.vlines(range(10), 0, ten_scores, shades, lw=26, alpha=np.where(flags, 1, 0.3))
    left.axhline(threshold, color=colors.INK, lw=1.5)
    for case, cell in enumerate(outcomes(ten_labels, flags)):
        left.text(case, -0.09, cell, ha="center", size=11, color=shades[case])
    value = marks.f1_fraction(right, caught, flags.sum(), ten_labels.sum(), colors.OTHER)
    return (
        f"The threshold {threshold:.2f} flags {flags.sum()} of the 10 cases and catches {caught} "
        f"of the 3 frauds, for **an F1 of {value:.2f}**."
    )


# From here on, the code is this notebook's own.
left.set_title("Ten payments, with the frauds in green")
ten_payments = explore(
    figure,
    draw_ten,
    threshold=Slider("Threshold", steps(0, 0.95, 0.05), 0.5, drag=Handle(left, "y")),
    predict=Predict(
        "At the threshold 0.5, these ten payments have an F1 of 0.40. Work it out: which threshold gives the **highest F1**?",
        {
            "0.75, for no false alarms": "Flagging A alone has a precision of 1, but misses two of the three frauds. Its F1 is 0.50.",
            "0.35, for one false alarm": "It catches all three frauds with four flags, for an F1 of 6/7.",
            "0, to be sure of every fraud": "Flagging everything has a recall of 1, but seven false alarms. Its F1 is 0.46.",
        },
        answer="0.35, for one false alarm",
        at={"threshold": 0.35},
        show=True,
    ),
    presets={"No false alarms": {"threshold": 0.75}, "Flag everything": {"threshold": 0}},
    alt="Ten payments as bars with a threshold across them, beside the fraction for F1. Lowering the "
    "threshold from 0.5 to 0.35 catches all three frauds, and lifts F1 from 0.40 to 0.86.",
)

# %% gather="03.best_cut" jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Gathered from 03_population_utility by the build: edit it there.
from etu_lab import populations, pu


def bell(x, centre):
    return np.exp(-((x - centre) ** 2) / 2) / np.sqrt(2 * np.pi)


worlds = {p: populations.Binormal(p) for p in [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5]}
peaks = {p: pu.optimum(world) for p, world in worlds.items()}
thresholds = np.linspace(0, 1, 201)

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


# From here on, the code is this notebook's own.
left.set(title="Flagged, in every 10,000 payments", xlabel="How suspicious a payment looks")
left.set(ylabel="Payments (zoomed in)", xticks=[])
right.set(title="F1 at each threshold", xlabel="Threshold")


def draw_peak(left, right, threshold, p):
    draw_threshold(left, right, threshold, p)
    return (
        f"The threshold {threshold:.2f} earns **an F1 of {pu.utility(worlds[p], threshold):.2f}**. "
        f"The best threshold, {peaks[p].threshold:.2f}, earns {peaks[p].utility:.2f}."
    )


f1_peak = explore(
    figure,
    draw_peak,
    threshold=Slider("Threshold", steps(0.02, 0.8, 0.01), 0.19, drag=Handle(right)),
    p=Slider("Share that are fraud", worlds, 0.05),
    predict=Predict(
        "Suppose that the vendor's scores are **true probabilities**: a payment scored 0.3 has a 30% chance of being fraud. Which threshold gives the highest F1?",
        {
            "About 0.2": "Few frauds ever score 0.5. The extra catches outweigh the false alarms, down to about 0.2.",
            "0.5, where fraud is as likely as not": "That threshold makes the fewest mistakes, so it is the best for accuracy. F1 needs more catches.",
            "About 0.8": "Hardly any payment scores so high, so you would catch almost nothing.",
        },
        answer="About 0.2",
        at={"threshold": 0.19},
    ),
    presets={"The usual 0.5": {"threshold": 0.5}, "Too low": {"threshold": 0.03}},
    alt="Bell curves for frauds and honest payments, with the flagged tails filled, beside "
    "F1 against the threshold. F1 is 0.19 at the threshold 0.5, and peaks at 0.37 near 0.19.",
)

# %% gather="03.tuning" jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Gathered from 03_population_utility by the build: edit it there.
p, evidence = 0.05, 2.0
population = populations.Binormal(prevalence=p)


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


# From here on, the code is this notebook's own.
lucky_peak = explore(
    figure,
    draw_tuning,
    n=Slider("Cases in the validation set", set_sizes, 100, drag=Handle(right), play=True),
    shown=Slider("Set shown on the left", steps(1, 10), 5),
    predict=Predict(
        "On new cases, no threshold beats an F1 of 0.37. You try every threshold on **100** labelled cases, a validation set, and keep the best. What F1 do you see there, on average?",
        {
            "Less than 0.37": "That is true on new cases. But these cases chose the threshold, so it suits them unusually well.",
            "About 0.37": "Each threshold's F1 on 100 cases is partly luck, and the highest of many tends to be a lucky one.",
            "More than 0.37": "You kept the threshold that was luckiest on these cases, and its F1 there includes the luck.",
        },
        answer="More than 0.37",
        at={"n": 100},
    ),
    presets={"A thousand cases": {"n": 1000}, "Five thousand cases": {"n": 5000}},
    alt="The jagged F1 curve of one validation set over the smooth curve for new cases, beside "
    "the mean F1 on the validation set and on new cases, which close in on the best possible as the set grows.",
)

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Simulation: the team's money, and the vendor's model trained with class weights
from scipy.special import expit, logit

from etu_lab import calibration, metrics
from etu_lab.teaching import precomputed

payments = populations.Binormal(prevalence=0.05)
REVIEW, CATCH = 10, 100  # in euros: what a review costs, and what a caught fraud saves
BALANCED = 19  # class_weight="balanced": there are 19 honest payments for each fraud


def net_saving(threshold, catch=CATCH):
    """Euros saved in 1,000 payments, by flagging those whose true chance reaches the threshold."""
    caught, flagged = payments.rates(threshold)
    return 1000 * (catch * caught - REVIEW * flagged)


def weighted(chance, weight):
    """What a model learns to say if each fraud counts `weight` times: its odds are multiplied."""
    return expit(logit(chance) + np.log(weight))


def unweighted(score, weight):
    """The true chance behind such a score."""
    return weighted(score, 1 / weight)


def euros(amount):
    return f"{'−' if amount <= -5 else ''}€{abs(round(amount, -1)):,.0f}"


every_threshold = np.linspace(0, 1, 401)

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: what one review is worth, and the saving at each threshold
figure, (left, right) = panels(2)
left.set(title="One review", xlabel="The payment's chance of fraud", ylabel="Euros")
left.set(xlim=(0, 0.6), ylim=(0, 70))
left.axhline(REVIEW, color=colors.GREY, lw=2)
right.set(title="Net saving in 1,000 payments", xlabel="Threshold", ylabel="Euros")
right.set(xlim=(0, 0.6), ylim=(-1500, 4400))
right.axhline(0, color=colors.FAINT, lw=1.5)


def draw_costs(left, right, threshold, catch):
    even = REVIEW / catch
    left.fill_between([even, 1], REVIEW, [REVIEW, catch], fc=(colors.POSITIVE, 0.15), lw=0)
    left.plot([0, 1], [0, catch], color=colors.POSITIVE)
    left.axvline(threshold, color=colors.INK, lw=1.5)
    backed = {"bbox": {"fc": "white", "pad": 2, "lw": 0}}
    marks.label(left, 0.015, 63, "what it saves, on average", colors.POSITIVE, **backed)
    marks.label(left, 0.59, 3.5, "what it costs", colors.GREY, ha="right", **backed)
    right.plot(every_threshold, net_saving(every_threshold, catch), color=colors.POSITIVE)
    right.plot(even, net_saving(even, catch), "s", color=colors.POSITIVE, ms=12)
    marks.label(right, even, net_saving(even, catch) + 330, "best", colors.POSITIVE, ha="center")
    saving = net_saving(threshold, catch)
    right.plot([threshold] * 2, [-1500, saving], color=colors.INK, lw=1.5)
    right.plot(threshold, saving, "o", color=colors.INK, ms=8)
    caught, flagged = payments.rates(threshold)
    return (
        f"The threshold {threshold:.2f} averages {1000 * flagged:.1f} reviews and {1000 * caught:.1f} catches, "
        f"and **{'saves' if saving > 0 else 'loses'} {euros(abs(saving))}**. The best threshold is {even:.2f}."
    )


money = explore(
    figure,
    draw_costs,
    threshold=Slider("Threshold", steps(0.04, 0.55, 0.01), 0.1, drag=[Handle(left), Handle(right)]),
    catch=Slider("A caught fraud saves, €", [20, 30, 50, 75, 100, 150], CATCH),
    predict=Predict(
        "A review costs **€10**, and a caught fraud saves **€100**. The scores are still true probabilities. Which threshold saves the most money?",
        {
            "0.5": "A review at a chance of 0.3 saves €30 on average, and costs €10. You would leave that undone.",
            "0.19": "That is the best for F1, which knows nothing of euros. A review at a chance of 0.15 still saves more than it costs.",
            "0.1": "At a chance of 0.1, a review saves €10 on average, which is just what it costs.",
        },
        answer="0.1",
        at={"threshold": 0.1},
    ),
    presets={
        "The best for F1": {"threshold": 0.19},
        "The usual 0.5": {"threshold": 0.5},
        "Small frauds": {"catch": 30},
    },
    alt="What one review costs and saves against the payment's chance of fraud, beside the net saving "
    "against the threshold. The saving peaks at 0.1, where the two lines of the first panel cross.",
)

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: the scores of each class, and F1, as the class weight grows
class_weights = [1, 2, 3, 5, 10, BALANCED, 50]
score_edges = np.linspace(0, 1, 21)
unweighted_peak = pu.optimum(payments).threshold

figure, (left, right) = panels(2)
left.set(title="Where each class scores", xlabel="Score", xlim=(0, 1), ylim=(-0.4, 0.4), yticks=[])
left.spines["left"].set_visible(False)
left.axvline(0.5, color=colors.INK, lw=1.5, zorder=3)
marks.label(left, 0.52, 0.33, "flagged at 0.5 →")
marks.label(left, 0.48, 0.33, "frauds", colors.POSITIVE, ha="right")
marks.label(left, 0.48, -0.35, "honest", colors.GREY, ha="right")
right.set(title="F1 at each threshold", xlabel="Threshold", ylabel="F1", xlim=(0, 1), ylim=(0, 0.5))


def draw_weights(left, right, weight):
    caught, flagged = payments.rates(unweighted(score_edges, weight))
    frauds, honest = caught / caught[0], (flagged - caught) / (1 - caught[0])
    left.stairs(-np.diff(frauds), score_edges, fill=True, color=colors.POSITIVE)
    left.stairs(np.diff(honest), score_edges, fill=True, color=colors.GREY, alpha=0.5)
    if (tallest := honest[0] - honest[1]) > 0.4:  # it runs off the panel
        marks.label(left, 0.06, -0.37, f"↓ {tallest:.0%}", colors.GREY)
    curve = pu.utility(payments, unweighted(every_threshold, weight))
    peak, at_half = weighted(unweighted_peak, weight), curve[200]
    right.plot(every_threshold, pu.utility(payments, every_threshold), color=colors.FAINT)
    marks.line(right, every_threshold, curve, marks.PU, now=peak)
    marks.label(
        right, np.clip(peak, 0.15, 0.87), 0.405, f"best {curve.max():.2f}", marks.PU, ha="center"
    )
    right.plot([0.5, 0.5], [0, at_half], color=colors.INK, lw=1.5)
    right.plot(0.5, at_half, "o", color=colors.INK, ms=8)
    return (
        f"The threshold 0.5 catches {frauds[10]:.0%} of the fraud, for an F1 of {at_half:.2f}. "
        f"**F1 peaks at {curve.max():.2f}, at the threshold {peak:.2f}**."
    )


weights_move = explore(
    figure,
    draw_weights,
    weight=Slider("Each fraud counts, times", class_weights, 1, play=True),
    predict=Predict(
        "Our model learns its data perfectly. A colleague retrains it with **class weights**: each fraud counts 19 times. What happens to the best F1 that any threshold can reach?",
        {
            "It rises": "More fraud is caught at 0.5, but only because every score went up. A lower threshold did the same.",
            "It stays the same": "Every score goes up, and the payments keep their order. The peak moves sideways.",
            "It falls": "The ranking is unharmed, so a higher threshold flags the same payments as before.",
        },
        answer="It stays the same",
        at={"weight": BALANCED},
        show=True,
    ),
    presets={"Balanced weights": {"weight": BALANCED}, "A weight of 5": {"weight": 5}},
    alt="The scores of frauds and of honest payments, beside F1 against the threshold. Class weights push "
    "both classes to higher scores, and the peak of F1 moves from 0.19 to 0.81 without growing.",
)

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: the weighted model's reliability graph, and a hundred payments that it scores 0.8
score_marks = steps(0.1, 0.9, 0.1)
hundred_y, hundred_x = np.divmod(np.arange(100), 10)


def reliability_axes(ax):
    ax.plot([0, 1], [0, 1], color=colors.GREY, lw=1.2, ls=":")
    ax.set(title="Reliability graph", xlabel="What the model says", ylabel="Share that are fraud")
    ax.set(xlim=(0, 1), ylim=(0, 1))


figure, (left, right) = panels(2, widths=[2, 3])
left.set(title="100 payments with this score", xlim=(-0.7, 9.7), ylim=(9.7, -0.7))
left.set_axis_off()
left.plot(hundred_x, hundred_y, "o", ms=13, color=colors.FAINT, mew=0)
reliability_axes(right)
right.text(0.66, 0.72, "calibrated", color=colors.GREY, ha="right")


def draw_promise(left, right, score, weight):
    truth = unweighted(score, weight)
    frauds = round(100 * truth)
    left.plot(hundred_x[:frauds], hundred_y[:frauds], "o", ms=16, color=colors.POSITIVE, mew=0)
    right.plot(every_threshold, unweighted(every_threshold, weight), color=colors.INK)
    right.plot(
        [score, score], [truth, score], color=colors.INK, alpha=0.15, lw=12, solid_capstyle="butt"
    )
    right.plot(score, truth, "o", ms=13, color=colors.POSITIVE, mec="white", clip_on=False)
    return f"Of the payments that the model scores {score:.1f}, **{truth:.0%} are fraud**."


broken_promise = explore(
    figure,
    draw_promise,
    score=Slider("Score", score_marks, 0.8, drag=Handle(right)),
    weight=Slider("Each fraud counts, times", class_weights, BALANCED),
    predict=Predict(
        "Take 100 payments that the **weighted** model scores **0.8**. How many are fraud?",
        {
            "About 17": "Counted 19 times each, 17 frauds outweigh 83 honest payments by about four to one.",
            "About 80": "That would be so in the world that the model was shown, where half the payments are fraud.",
            "About 95": "The weights make the model readier to say fraud, so its scores are too high, not too low.",
        },
        answer="About 17",
        at={"score": 0.8},
    ),
    presets={"A score of 0.5": {"score": 0.5}, "No weights": {"weight": 1}},
    alt="A hundred payments scored 0.8, of which 17 are fraud, beside a reliability graph whose curve "
    "sags far below the diagonal. Without class weights the curve lies on the diagonal.",
)

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Figure: calibrating the weighted model on a validation set, and what that saves
validation_sizes = [100, 200, 500, 1000, 2000, 5000]
pays_from = REVIEW / CATCH
saving_metric = metrics.Metric(lambda u, v, p: CATCH * u - REVIEW * v)


def two_repairs(n, seed):
    """From one validation set: Platt's slope and intercept, and each repair's net saving."""
    rng = np.random.default_rng([n, seed])
    chances = payments.sample(n, rng=rng)
    labels, scores = rng.random(n) < chances, weighted(chances, BALANCED)
    if not labels.any():  # with no fraud to learn from, flag nothing
        return 0, -9, 0, 0
    platt = calibration.Platt().fit(logit(scores), labels)
    # Platt's map rises, so flagging where it reaches 0.1 is a threshold on the score.
    calibrated = expit((logit(pays_from) - platt.intercept_) / max(platt.slope_, 1e-9))
    tuned = np.clip(pu.tune(labels, scores, saving_metric).threshold, 0, 1)
    savings = net_saving(unweighted(np.array([calibrated, tuned]), BALANCED))
    return platt.slope_, platt.intercept_, *savings


@precomputed.cache  # stored with the course, and run again if you edit the simulation
def repairs(n):
    """Ten of Platt's maps, and the mean savings, from 200 validation sets of n payments."""
    found = np.array([two_repairs(n, seed) for seed in range(200)])
    return {"maps": found[:10, :2], "savings": found[:, 2:].mean(axis=0)}


unrepaired = net_saving(unweighted(pays_from, BALANCED))
inner = every_threshold[1:-1]

figure, (left, right) = panels(2, widths=[4, 5])
reliability_axes(left)
left.plot(every_threshold, unweighted(every_threshold, BALANCED), color=colors.INK)
marks.label(left, 0.99, 0.03, "weighted", ha="right")
right.set(title="Net saving in 1,000 payments", xlim=(-3000, 3000), ylim=(2.6, -1), yticks=[])
right.set(xlabel="Euros, averaged over 200 validation sets", xticks=[-2000, 0, 2000])
right.spines["left"].set_visible(False)
right.axvline(0, color=colors.GREY, lw=1.2)
right.plot([net_saving(pays_from)] * 2, [-0.5, 2.6], color=colors.GREY, lw=1.2, ls=":")
right.text(net_saving(pays_from), -0.6, "best possible", color=colors.GREY, ha="center")
right.barh(0, unrepaired, 0.6, color=colors.INK)
marks.label(right, unrepaired + 80, 0, f"weighted: {euros(unrepaired)}", "white", va="center")


def draw_repair(left, right, n):
    maps, savings = repairs(n).values()
    says = expit(maps[:, 0] * logit(inner)[:, None] + maps[:, 1])
    left.plot(says, unweighted(inner, BALANCED), color=colors.OTHER, alpha=0.55, lw=1.3)
    right.barh([1, 2], savings, 0.6, color=[colors.OTHER, colors.PU])
    marks.label(left, 0.03, 0.9, "ten repairs", colors.OTHER)
    for row, name, color in (
        (1, "calibrated", colors.OTHER),
        (2, "threshold tuned\nfor the saving", colors.PU),
    ):
        marks.label(right, -100, row, name, color, ha="right", va="center")
        marks.label(right, 1800, row, euros(savings[row - 1]), color, va="center")
    return f"Calibrated on {n:,} payments, the model **saves {euros(savings[0])}**, on average."


repaired = explore(
    figure,
    draw_repair,
    n=Slider("Payments in the validation set", validation_sizes, 2000, play=True),
    predict=Predict(
        "At the threshold 0.1, the weighted model **loses €2,810**. You cannot retrain it. You learn from 2,000 labelled payments what each score really means. How much of the €1,690 saving comes back?",
        {
            "None: the model is spoilt": "The weights spoilt only the scale. The order of the payments is as good as ever.",
            "About half": "More comes back. Only the scale was wrong, and these payments hold about a hundred frauds to learn it from.",
            "Nearly all": "The order of the payments was never harmed, and a hundred frauds are enough to mend the scale.",
        },
        answer="Nearly all",
        at={"n": 2000},
    ),
    presets={"Only 100 payments": {"n": 100}, "5,000 payments": {"n": 5000}},
    alt="A reliability graph in which ten repaired models lie along the diagonal, beside bars of the net saving. "
    "The weighted model loses money. Calibrated, or with a tuned threshold, it saves nearly the most possible.",
)

# %% gather="04.neighbours" jupyter={"source_hidden": true} slideshow={"slide_type": "skip"}
# Gathered from 04_expected_test_utility by the build: edit it there.
from etu_lab import etu

grid = np.linspace(0.001, 0.999, 40)


def lowest_flagged():
    """For each probability of the other four, the lowest probability at which A is flagged."""
    tried = np.linspace(0, 0.51, 256)
    a, others = np.meshgrid(tried, grid)  # every pair of probabilities
    batches = np.stack([a, *[others] * 4], axis=-1)
    flags = etu.decide(batches, axis=-1).labels  # ETU's decision for each batch
    return tried[flags[..., 0].argmax(axis=1)]  # the first that flags A


lowest_for_a = lowest_flagged()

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


# From here on, the code is this notebook's own.
left.set(title="Today's five cases", ylabel="Chance of fraud")
two_decisions = explore(
    figure,
    draw_neighbours,
    others=Slider(
        "The other four cases",
        steps(0.01, 0.99, 0.01),
        0.1,
        drag=[Handle(left, "y", at=(0.6, 4.4)), Handle(right, "x")],
    ),
    a=Slider("Case A", steps(0.05, 0.95, 0.05), 0.35, drag=Handle(left, "y", at=0)),
    predict=Predict(
        "Only today's F1 counts, and the five cases are independent. A has a **35%** chance of fraud. Beside four cases at 10%, it is best to flag A. And beside four at **80%**?",
        {
            "Flag A: its own chance has not moved": "A's chance is the same, but the F1 that it must improve on is now much higher.",
            "Pass A: it would now lower the F1": "The four likely cases already give a high F1. Adding A, probably a false alarm, lowers it.",
            "It makes no difference": "It does: with A, the expected F1 is lower than without it.",
        },
        answer="Pass A: it would now lower the F1",
        at={"others": 0.8},
    ),
    presets={"A quiet day": {"others": 0.1}, "A busy day": {"others": 0.8}},
    alt="Five cases as bars, and a map of when case A is flagged. The probability that A needs "
    "rises as the other four grow more suspicious.",
)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A model gives scores and a threshold decides
#
# | payment | A | B | C | D | E | F | G | H | I | J |
# |:--|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|
# | score | 0.9 | 0.6 | 0.45 | 0.4 | 0.3 | 0.2 | 0.15 | 0.1 | 0.05 | 0.02 |
# | flag, at 0.5? | **yes** | **yes** | no | no | no | no | no | no | no | no |
# | fraud? | **yes** | no | **yes** | **yes** | no | no | no | no | no | no |
# | outcome | **TP** | **FP** | **FN** | **FN** | TN | TN | TN | TN | TN | TN |
#
# TP: caught. FP: a false alarm. FN: missed. TN: rightly passed. The **accuracy** is 7/10.

# %% [markdown] slideshow={"slide_type": "notes"}
# **4 minutes, to 0:06.** The model gives each payment, or *case*, a score that is higher for the more suspicious. To *flag* a payment is to send it for review, and otherwise we *pass* it.
# A *threshold* flags every payment that scores at least that much. scikit-learn's `predict` uses 0.5, without asking you.
#
# The truth, or *label*, comes out later. These ten are picked to show each outcome, so they hold far more fraud than usual.
#
# A caught fraud is a *true positive* (TP), a false alarm a *false positive* (FP), a miss a *false negative* (FN), and an honest payment passed a *true negative* (TN). Have the room count them into a 2×2 table on the board, the *confusion matrix*. Accuracy is the share of decisions that were right.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## 95% accurate, and it misses most of the fraud

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
vendors_model

# %% [markdown] slideshow={"slide_type": "notes"}
# **6 minutes, to 0:12.** Each dot is a payment, and the rings are frauds that got away. The model catches 6, misses 44 and raises 3 false alarms.
#
# Ask how accurate a "model" would be that flags nothing. It would be 95% accurate too. Accuracy mostly counts the honest payments, which anyone can get right.
#
# Press **Rarer fraud**. Accuracy climbs to 99% while the model catches almost nothing. The purple curve, F1, is a measure that notices. It comes next.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Precision, recall and F1 look at the fraud
#
# | metric | formula | long run | flag nothing |
# |:--|:--|:-:|:-:|
# | accuracy | right / all | 0.95 | 0.95 |
# | **precision** | caught / flagged | 0.64 | 0 |
# | **recall** | caught / frauds | 0.11 | 0 |
# | **F1** | 2 × caught / (flagged + frauds) | 0.19 | 0 |
#
# F1 is also 2 × precision × recall / (precision + recall).

# %% [markdown] slideshow={"slide_type": "notes"}
# **4 minutes, to 0:16.** Precision is the reviewers' question: how many of our flags are fraud? Recall is the manager's: how much of the fraud do we flag?
#
# Ask how to cheat on each. Flag everything, and recall is 1. Flag only the surest payment, and precision is nearly 1. F1 is high only when both are high: it is their *harmonic mean*, which stays near the lower one.
#
# The table has the vendor's model in the long run, so its values differ a little from the rounded counts of the picture. With no flags, precision is 0/0, which we score as 0.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The same scores can give twice the F1

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
ten_payments

# %% [markdown] slideshow={"slide_type": "notes"}
# **6 minutes, to 0:22.** Give pairs two minutes to work out all three fractions before the vote. The formula is on the slide.
#
# Then drag the line slowly from top to bottom, and have the room call "up" or "down" before it passes each bar. F1 rises at every fraud, and falls at every honest payment.
#
# F1 went from 0.40 to 0.86, and nobody retrained anything. The threshold is ours to choose.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## For rare fraud and true chances, F1 peaks far below 0.5

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
f1_peak

# %% [markdown] slideshow={"slide_type": "notes"}
# **7 minutes, to 0:29.** Now take all the team's payments. On the left, the honest ones (grey) are so many that their curve runs off the top. The darker tails are flagged.
#
# Press **The usual 0.5**: few false alarms, few catches, and an F1 of 0.19. Press **Too low**: most fraud is caught, in a flood of false alarms. Between them is the peak, an F1 of 0.37 at the threshold 0.19.
#
# Ask if anyone sees a link between the best F1 and its threshold. With true probabilities, the best threshold is always half the best F1, so it is never above 0.5. Move the share of fraud to check: the rarer the fraud, the more the usual threshold loses. [Lesson 3](03_population_utility.ipynb) proves it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A tuned F1 looks better than it is

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
lucky_peak

# %% [markdown] slideshow={"slide_type": "notes"}
# **7 minutes, to 0:36.** In real life nobody hands you the smooth curve. You have some labelled cases, you try every threshold on them, and you keep the best. That is *tuning*.
#
# On the left, purple is what you see on 100 cases, and blue is what each threshold earns on new ones. Step through the sets. With five frauds or so, the highest spike is mostly luck.
#
# On the right is the mean of many sets. You would report 0.49, and earn 0.32. Press **Five thousand cases**, and the gap nearly closes. What counts is the number of frauds in the set.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Three sets of data, with one job each
#
# | set | for our team | its job | if you skip it |
# |:--|:--|:--|:--|
# | **training** | January to June | fit the model | |
# | **validation** | July to September | choose the threshold | you tune on cases that the model has memorised |
# | **test** | October to December | measure, **once** | you report your own luck |

# %% [markdown] slideshow={"slide_type": "notes"}
# **3 minutes, to 0:39.** Whatever made a choice cannot also judge it. If you look at the test set and then change something, it has become a second validation set.
#
# Ask why we split by month, and not at random. The model will be used on later payments. And one gang's payments come on one day, so a shuffle would put some in training and the rest in the test.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## If you know the costs, they set the threshold

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
money

# %% [markdown] slideshow={"slide_type": "notes"}
# **7 minutes, to 0:46.** The manager has never heard of F1, and asks about money. Start on the left, with one payment. A review always costs €10. At a 30% chance of fraud, it saves €30 on average.
#
# So review every payment to the right of the crossing. Drag the line, and watch the total on the right peak just there.
#
# The best threshold saves €1,690, F1's threshold saves €1,430, and the usual 0.5 saves €470. Before you press **Small frauds**, ask which way the peak will move. F1's threshold would not move at all, and F1 is only a stand-in for costs that you do not know.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Flag when a review saves more than it costs
#
# $$\text{chance of fraud} \times \text{saving} > \text{cost}$$
#
# $$\text{threshold} = \frac{\text{cost}}{\text{saving}} = \frac{10}{100} = 0.1$$
#
# This needs no tuning. But **the score must be a true chance**.

# %% [markdown] slideshow={"slide_type": "notes"}
# **4 minutes, to 0:50.** Give them one to do: a review costs €10, and this payment is for €2,000. What chance makes it worth a look? A chance of 0.5%. So each payment can have its own threshold.
#
# Books write the same rule as the cost of a false alarm over the sum of both mistakes' costs. Here a false alarm wastes €10 and a miss forgoes €90, which gives 0.1 again.
#
# Tuning used only the order of the scores. This rule does arithmetic with their values. So can we trust the values?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Here, class weights move the scores, and not the best F1

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
weights_move

# %% [markdown] slideshow={"slide_type": "notes"}
# **7 minutes, to 0:57.** On the left are the scores of frauds, upwards, and of honest payments, downwards, each as a share of its own class. Hardly any reach 0.5.
#
# The usual advice for a rare class is `class_weight="balanced"`. With 19 honest payments to each fraud, it counts each fraud 19 times in training.
#
# It seems to work: at 0.5, recall leaps from 11% to 77%. But play the slider. Both classes slide to the right, and the peak slides with them. The weights did what a lower threshold does.
#
# That is exact for a model that can learn the true chances, as ours can. In other models, weights also change the ranking a little, for better or worse, so compare the two with a tuned threshold for each.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A calibrated model means what it says
#
# | the vendor's model said | payments | frauds | share that are fraud |
# |:-:|--:|--:|:-:|
# | about 0.1 | 2,883 | 287 | **0.10** |
# | about 0.3 | 343 | 103 | **0.30** |
# | about 0.5 | 102 | 51 | **0.50** |
#
# Plot the last column against the first, and you have a **reliability graph**.

# %% [markdown] slideshow={"slide_type": "notes"}
# **4 minutes, to 1:01.** Ask: the model said 0.3, and the payment was fraud. Was the model wrong? One payment cannot tell you. A group can.
#
# So group the payments by score, and count. These are the counts to expect in 100,000 payments, for scores within 0.01 of each value. A model is *calibrated* if each group's share of fraud matches its score. Its reliability graph is then the diagonal.
#
# Calibrated does not mean useful. A model that says 0.05 about every payment is calibrated too.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## After class weights, 0.8 does not mean 80%

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
broken_promise

# %% [markdown] slideshow={"slide_type": "notes"}
# **6 minutes, to 1:07.** The dotted diagonal is what the model promises, and the curve is what happens. Below the diagonal, scores are too high.
#
# Work it on the board. A score of 0.8 means that the model saw 4 frauds for each honest payment. But it counted every fraud 19 times, so there were really 4 for every 19 honest ones. That is 4 in 23, or 17%. Press **A score of 0.5**: that now means 5%, no more than a payment picked at random.
#
# Dropping honest payments from the training set (*undersampling*) does the same. Other models are miscalibrated for reasons of their own, so always draw this graph before you do arithmetic with scores.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Calibrate on the validation set, and the saving returns

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
repaired

# %% [markdown] slideshow={"slide_type": "notes"}
# **8 minutes, to 1:15.** Before the vote, say why it loses money: its 0.1 is a true chance of 0.6%, so the team reviews 77% of all payments.
#
# To *calibrate* is to learn the reliability curve, and replace each score by its true share. *Platt scaling*, used here, fits an S-shaped curve. *Isotonic regression* fits a rising staircase, and needs more labels. scikit-learn has both, in `CalibratedClassifierCV`.
#
# Use the validation set, with no weights. A model is too sure of the cases that it was trained on.
#
# Each purple line is the repair from one validation set. Press **Only 100 payments**: with five frauds or so, the repairs scatter.
#
# Point to the blue bar. Simply tuning the threshold for the saving does nearly as well. Calibration adds probabilities, which still serve when the costs change. Both go stale when the rate of fraud changes, as real rates do.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A daily F1 is a different target
#
# | | caught | flagged | frauds | F1 |
# |:--|:-:|:-:|:-:|:-:|
# | a quiet day | 0 | 0 | 1 | 0 |
# | a busy day | 4 | 4 | 4 | 1 |
# | both days **pooled** | 4 | 4 | 5 | **0.89** |
# | the **mean** of the two days | | | | **0.50** |

# %% [markdown] slideshow={"slide_type": "notes"}
# **3 minutes, to 1:18.** One last twist. The hardest payments go to a specialist, about five a day, and the manager averages that specialist's *daily* F1.
#
# So far we pooled all the cases into one F1. One fixed threshold is then the best rule. But in the mean, the quiet day counts as much as the busy one, and its one missed fraud costs half the score.
#
# Is one fixed threshold still the best?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Expected Test Utility (ETU) decides for today's batch

# %% jupyter={"source_hidden": true} slideshow={"slide_type": "fragment"}
two_decisions

# %% [markdown] slideshow={"slide_type": "notes"}
# **6 minutes, to 1:24.** With calibrated probabilities, we can work out the F1 to expect from each possible decision today, and take the best. That rule is called *Expected Test Utility*, or ETU. Orange bars are the cases that it flags.
#
# Drag the four bars down and up. On a quiet day, A is the best chance to score at all. On a busy day, the others already give a high F1, and A would lower it.
#
# The orange curve on the right is the threshold, which now moves with the day. It is again about half the F1 that you can expect. No fixed threshold can do that.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## On real days, ETU adds a little
#
# Which of today's flights from New York will be disrupted?
#
# | rule | mean daily F1 | ETU's lead |
# |:--|:-:|:-:|
# | the threshold 0.5 | 0.009 | +0.177 ± 0.015 |
# | a tuned threshold | 0.172 | +0.014 ± 0.005 |
# | flag scores above the day's mean score | 0.186 | +0.001 ± 0.002 |
# | ETU | 0.186 | |

# %% [markdown] slideshow={"slide_type": "notes"}
# **3 minutes, to 1:27.** These are 122 test days of real flights, from [lesson 12](12_days_that_differ.ipynb), with calibrated probabilities. Leads are computed before rounding. The ± is a *standard error*: about how far a lead would move on another set of days. A lead of less than two of them could be luck.
#
# Most of the gain comes from the first half of this class: give up the threshold 0.5. ETU adds a little, with nothing to tune, and a one-line rule that we picked afterwards ties it.
#
# When does ETU pay, and when does it lose? That is the subject of [the course](00_start_here.ipynb).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Ask how you will be judged
#
# | you are judged by | so you |
# |:--|:--|
# | accuracy, on a rare class | first ask what flagging nothing scores |
# | one F1 | **tune a threshold** on a validation set |
# | money | **calibrate**, and flag above cost / saving |
# | each day's F1 | calibrate, and try **ETU** against a tuned threshold |
#
# Then test once, on later data.
#
# <small>ETU: Dembczyński and others, ICML 2017. Flights: nycflights13, CC0.</small>

# %% [markdown] slideshow={"slide_type": "notes"}
# **3 minutes, to 1:30.** Go back to the vendor. Ask again what they would want to know, and compare with the answers from the start: how rare is the fraud, how much is caught, at which threshold, on which data, and does 0.8 mean 80%?
#
# The model saves €1,690 in every 1,000 payments, which its accuracy could not have told us. In the [lab](lab.ipynb), each student takes these steps with a model of their own, on real flights.
