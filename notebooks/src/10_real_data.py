# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 10 · Real data
#
# ### Does any of this matter on real data?
#
# In lesson 9 we broke a model on purpose, and ETU suffered. The review team's manager is not
# impressed. Their model is an ordinary logistic regression on ordinary data. Is recalibrating it
# worth a day's work? The paper ran that experiment on seven public data sets, and so shall we.
#
# *About 35 minutes.* Afterwards you can
#
# - compare two methods fairly, and tell a gain from the luck of the split;
# - say when recalibration pays;
# - say which of the paper's findings held when we reran them.
#
# Choose **Run ▸ Run All Cells** to wake the sliders.

# %%
import numpy as np
import pandas as pd
from IPython.display import HTML
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from etu_lab import calibration, datasets, etu, experiments, pu
from etu_lab.estimators import Isotron
from etu_lab.teaching import Choice, Handle, Predict, Slider, check, colors, explore, marks, panels

# %% [markdown] tags=["slide"]
# ## The experiment, once
#
# Nobody knows the true $\eta$ of real data, so we cannot compute a regret. We can only hide some
# labels, decide, and score the decisions. The hidden *test* rows are one large batch, and nothing
# may be chosen by looking at their labels. Here an 8 among the handwritten digits stands in for a
# fraud.


# %%
def split(name):
    data = datasets.load(name)
    X, X_test, y, y_test = train_test_split(data.X, data.y, test_size=1 / 3, random_state=0)
    scaler = StandardScaler().fit(X)
    return scaler.transform(X), scaler.transform(X_test), y, y_test


X, X_test, y, y_test = split("digits")

# %% [markdown]
# The paper compares four methods. Three give probabilities to ETU: plain **logistic** regression,
# the same model **recalibrated** by one isotonic fit to its training scores, and the **Isotron**.
# The fourth is **PU**, which sets some training rows aside to tune a threshold. We set aside a
# third. (Calibrating on training scores goes against lesson 8's advice. It is the paper's recipe,
# and fairly safe for a model that hardly overfits.)

# %%
model = LogisticRegression().fit(X, y)
repair = calibration.Isotonic().fit(model.decision_function(X), y)
chances = {
    "logistic": model.predict_proba(X_test)[:, 1],
    "recalibrated": repair.predict(model.decision_function(X_test)),
    "isotron": Isotron().fit(X, y).predict_proba(X_test)[:, 1],
}
flags = {method: etu.optimum(eta).labels for method, eta in chances.items()}

X_fit, X_tune, y_fit, y_tune = train_test_split(X, y, test_size=1 / 3, random_state=0)
score = LogisticRegression().fit(X_fit, y_fit).decision_function
flags["pu"] = score(X_test) >= pu.tune(y_tune, score(X_tune)).threshold

for method, decision in flags.items():
    print(f"{method:>12}: F1 {f1_score(y_test, decision):.3f}")

# %% [markdown] notes="Cover the last row, and ask whether B is better." tags=["slide"]
# ## One split is an anecdote
#
# It is tempting to rank those four. But the test set holds only about 70 eights, so one of them is
# worth about 0.01 of F1. Other random splits give a table like this made-up one:
#
# | | split 1 | split 2 | split 3 | mean | standard deviation |
# |:--|:-:|:-:|:-:|:-:|:-:|
# | method A | 0.70 | 0.60 | 0.65 | 0.65 | 0.05 |
# | method B | 0.72 | 0.61 | 0.68 | 0.67 | 0.06 |
# | **B minus A** | 0.02 | 0.01 | 0.03 | **0.02** | **0.01** |

# %% [markdown]
# Row by row, the difference of 0.02 drowns in the spread. But a hard split is hard for both methods, so
# subtract first, and that luck cancels. B wins every time. This is a **paired** comparison.
#
# `experiments.run` repeats our experiment over splits, for F1 and for Jaccard. It also takes
# logistic regression's one setting, $C$. The fit is *regularised*: it pays a penalty for large
# weights, and the smaller $C$ is, the heavier the penalty. This cell runs it all, live, on the two
# bundled data sets.

# %%
bundled = {"digits": "digits", "breast cancer (diagnostic)": "breast_cancer_diagnostic"}
strengths = [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
live = experiments.run(bundled.values(), C=strengths, splits=5, progress=False)


def by_split(results):
    """A row for each data set, C, metric and split, and a column for each method."""
    return results.set_index(["dataset", "C", "metric", "split", "method"]).score.unstack()


def gain(results, method, baseline):
    """The mean and standard deviation of the paired differences."""
    values = by_split(results)
    return (values[method] - values[baseline]).groupby(level=[0, 1, 2]).agg(["mean", "std"])


gain(live, "recalibrated", "logistic").loc["digits", 1, "f1"].round(3).to_dict()


# %% [markdown]
# At scikit-learn's default of $C = 1$, recalibration has nothing to show on digits: the mean gain
# is no larger than its spread.
#
# ## When recalibration pays
#
# To see what a penalty does, we keep one test set's probabilities at each $C$, and the number that ETU flags.


# %%
def one_batch(name):
    """For each C: the test rows' probabilities, raw and recalibrated, from the highest down."""
    X, X_test, y, y_test = split(name)
    for C in strengths:
        model = LogisticRegression(max_iter=1000).fit(X, y, sample_weight=C)  # the same as C=C
        repair = calibration.Isotonic().fit(model.predict_proba(X)[:, 1], y)
        eta = np.sort(model.predict_proba(X_test)[:, 1])[::-1]
        both = eta, repair.predict(eta)
        yield both, [etu.optimum(chances).k for chances in both], y_test.sum()


batches = {name: list(one_batch(name)) for name in bundled.values()}
live_f1 = by_split(live).xs("f1", level="metric").groupby(level=[0, 1]).mean()
live_curves = {name: live_f1.loc[name].to_dict("list") for name in batches}

# %% jupyter={"source_hidden": true}
# Figure: the experiment on the bundled data, against C
shades = {
    "logistic": colors.ETU,
    "recalibrated": colors.OTHER,
    "pu": colors.PU,
    "isotron": colors.INK,
}
lines = {"logistic": marks.ETU, "recalibrated": colors.OTHER, "pu": marks.PU}

figure, (left, right) = panels(2)
left.set(title="One test set, likeliest first", ylabel="Probability")
left.set(xlim=(0, 1), ylim=(-0.44, 1.03), xticks=[], yticks=[0, 0.5, 1])
left.spines["bottom"].set_visible(False)
left.spines["left"].set_bounds(0, 1)
marks.log_axis(right, "C (smaller is a heavier penalty)", [0.001, 0.01, 0.1, 1])
right.set(title="Mean of five splits", ylabel="Test F1", xlim=(0.00022, 4), ylim=(0.15, 1.02))
for method, name in zip(lines, ["● ETU, logistic", "◆ ETU, recalibrated", "■ PU"], strict=True):
    marks.label(right, 0.02, 0.4 - 0.09 * list(lines).index(method), name, lines[method])


def draw_strength(left, right, C, name):
    now, means = strengths.index(C), live_curves[name]
    (raw, repaired), (k_raw, k_repaired), positives = batches[name][now]
    left.plot(np.linspace(0, 1, len(raw)), repaired, color=colors.OTHER)
    left.plot(np.linspace(0, 1, len(raw)), raw, color=colors.ETU)
    bars = (
        (-0.12, k_raw, colors.ETU, f"logistic flags {k_raw}"),
        (-0.25, k_repaired, colors.OTHER, f"recalibrated flags {k_repaired}"),
        (-0.38, positives, colors.POSITIVE, f"{positives} are positive"),
    )
    for row, count, color, text in bars:
        end = count / len(raw)
        left.plot([0, end], [row, row], color=color, lw=14, solid_capstyle="butt")
        x, color, side = (
            (end - 0.02, "white", "right") if end > 0.55 else (end + 0.02, color, "left")
        )
        left.text(x, row - 0.005, text, color=color, ha=side, va="center", size=11)
    for (method, style), marker in zip(lines.items(), "oDs", strict=True):
        marks.line(right, strengths, means[method], style, now=C, marker=marker)
    plain, better = means["logistic"][now], means["recalibrated"][now]
    return (
        f"Recalibration takes ETU's F1 from {plain:.3f} to {better:.3f}, "
        f"**a change of {better - plain:+.3f}**. PU earns {means['pu'][now]:.3f}."
    ).replace("-", "−")


regularisation = explore(
    figure,
    draw_strength,
    C=Slider("Regularisation, C", strengths, 0.001, drag=Handle(right)),
    name=Choice("Data", bundled),
    predict=Predict(
        "On digits, this heavy penalty costs plain ETU dearly. The **breast cancer** classes are easier to tell apart. What does the same penalty do there?",
        {
            "More harm: there is more to lose": "The loss comes from flat probabilities, and a strong signal resists being flattened.",
            "The same harm: C is the same": "A penalty is weighed against the evidence, and each of these rows holds more of it.",
            "Less harm: the signal is stronger": "The probabilities flatten less, so ETU still sees where the positives end.",
        },
        answer="Less harm: the signal is stronger",
        at={"name": "breast_cancer_diagnostic"},
        show=True,
    ),
    presets={"The default, C = 1": {"C": 1}, "Crushed": {"C": 0.0003}},
    alt="One test set's probabilities, and the F1 of three methods against C. Under a heavy penalty "
    "plain logistic ETU flags far too many and its F1 collapses. Under a light one all three agree.",
)
regularisation

# %% [markdown]
# <details><summary>What to notice</summary>
#
# On digits at $C = 0.001$, every image gets nearly the same chance of being an 8, although their order is still
# good. ETU believes that the eights could be anywhere, and flags more than twice as many cases as
# there are eights. This is lesson 8's timid model, made by one setting.
#
# Recalibration stretches the probabilities back, and gains more than 0.2. PU uses only the order, and needs no help. On breast cancer there is less than
# 0.1 to win back. Now drag $C$ up. From 0.03 on, the three methods are within 0.04 of each other, on both
# data sets.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "recalibration improves a model."** It repairs one fault. A model without
# > that fault gains nothing, and may lose a little to the noise of one more fit. Draw the
# > reliability graph first.

# %% [markdown] tags=["slide"]
# ## The paper's seven data sets
#
# | set | a case is | positive means | rows | features |
# |:--|:--|:--|--:|--:|
# | letters | a printed capital | each of 26 letters in turn | 20,000 | 16 |
# | scene | a photograph | each of 6 kinds of landscape | 2,407 | 294 |
# | yeast | a gene | each of 14 functions | 2,417 | 103 |
# | webpage | a web page | in a rare category (3%) | 34,780 | 300 |
# | spambase | an email | spam (39%) | 4,601 | 57 |
# | image | a patch of an outdoor picture | one of four surfaces (57%) | 2,310 | 18 |
# | breast cancer | a tissue sample (not the bundled set) | malignant (35%) | 683 | 9 |

# %% [markdown]
# In the first three, each class is played against the rest, and the metric is averaged over the classes.
# Of scene's photographs the experiment uses the 2,230 that have exactly one label, which matches the paper's sizes.
#
# The seven take minutes to run, so these results are **stored**: ten random splits of the paper's sizes, at $C = 1$ and $C = 0.001$.
# The full tables unfold below, if you want a number.

# %%
stored = experiments.stored()
cells = experiments.summary(stored)


# %% jupyter={"source_hidden": true}
# Figure: Tables 2 and 3, our stored results with the paper's in brackets
def table(methods, metric="f1", C=1, style="{mean:.3f} ± {sd:.3f} ({paper:.4f})"):
    rows = cells[(cells.metric == metric) & (cells.C == C)].set_index(["dataset", "method"])
    return rows.apply(lambda row: style.format(**row), axis=1).unstack(sort=False)[methods]


def folded(title, methods, **style):
    both = pd.concat({"F1": table(methods, **style), "Jaccard": table(methods, "jaccard", **style)})
    summary = f"<summary>{title} at C = 1, with the paper's value in brackets</summary>"
    return f"<details>{summary}{both.rename_axis([None, None]).to_html(border=0)}</details>"


four_places = "{mean:.4f} ({paper:.4f})"
tables = HTML(
    folded(
        "Table 2, exact ETU and its approximations: our mean",
        ["logistic", "zeroth", "second"],
        style=four_places,
    )
    + folded(
        "Table 3, the four methods: our mean ± s.d.", ["logistic", "isotron", "recalibrated", "pu"]
    )
)
tables

# %% [markdown] tags=["notebook-only"]
# To regenerate them, run `etu-lab data` and then `python -m etu_lab.experiments`. If you have the data, the next cell recomputes one entry.
# A download's row order can move the last digit.

# %% tags=["notebook-only"]
if datasets.available("spambase"):
    again = by_split(experiments.run("spambase", progress=False)).xs("f1", level="metric")
    print(f"spambase, logistic, recomputed now: {again.logistic.mean():.3f}")
else:
    print("To recompute an entry here, run `etu-lab data` in a terminal first.")

# %% [markdown]
# The paper's main text does not give its $C$, its scaling of the features or its splits, and we tuned
# nothing to match it. One split usually lands within two standard deviations (s.d.) of the mean, so
# that is our error bar.

# %%
sets = list(cells.dataset.unique())
ours_and_printed = {
    key: group[["mean", "sd", "paper"]].to_numpy().T
    for key, group in cells.groupby(["method", "C", "metric"])
}


def inside_our_bar(method, C, metric):
    mean, sd, printed = ours_and_printed[method, C, metric]
    return sum(abs(printed - mean) <= 2 * sd)


# %% jupyter={"source_hidden": true}
# Figure: our stored results beside the paper's
rows, set_names = np.arange(len(sets)), [name.replace("_", " ") for name in sets]
metric_choice = Choice("Metric", {"F1": "f1", "Jaccard": "jaccard"})
printed_look = {"marker": "D", "ls": "", "mfc": "white", "mec": colors.INK, "mew": 1.6, "ms": 8}


def by_data_set(left, right):
    for ax in left, right:
        ax.set(ylim=(len(sets) - 0.5, -0.6), yticks=rows, yticklabels=[])
        ax.grid(axis="y")
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
    left.set_yticklabels(set_names)


def draw_printed(ax, values, **look):
    """The paper's values. One beyond the axis becomes an arrowhead, with its number."""
    low, high = ax.get_xlim()
    inside = values > low + 0.02 * (high - low)
    ax.plot(values[inside], rows[inside], **printed_look | look)
    for row in rows[~inside]:
        ax.plot(low + 0.03 * (high - low), row, **printed_look | {"marker": "<"})
        number = f"{values[row]:.2f}".replace("-", "−")
        ax.text(low + 0.07 * (high - low), row, number, va="center", size=10, bbox=blank)


blank = {"fc": "white", "lw": 0, "pad": 1}
figure, (left, right) = panels(2)
by_data_set(left, right)
left.set(title="● ours (stored)    ◇ the paper's", xlabel="Metric, on the test rows")
right.set(title="Close up:  | the paper's", xlabel="Distance from our mean (bars: ±2 s.d.)")
left.set_xlim(0.28, 1.02)
right.set(xlim=(-0.15, 0.15), xticks=[-0.1, 0, 0.1])


def draw_levels(left, right, method, C, metric):
    mean, sd, printed = ours_and_printed[method, C, metric]
    left.hlines(rows, mean, printed, color=colors.GREY, lw=1.5)
    draw_printed(left, printed)
    left.plot(mean, rows, "o", color=shades[method], ms=8)
    right.hlines(rows, -2 * sd, 2 * sd, color=shades[method], alpha=0.35, lw=12)
    draw_printed(right, printed - mean, marker="|", ms=17)
    gaps = np.abs(printed - mean)
    return (
        f"The paper is within our error bar on **{inside_our_bar(method, C, metric)} of "
        f"{len(sets)} sets**. The widest gap is {gaps.max():.3f}, on {set_names[gaps.argmax()]}."
    )


beside_the_paper = explore(
    figure,
    draw_levels,
    method=Choice(
        "Method",
        {"logistic": "logistic", "Isotron": "isotron", "recalibrated": "recalibrated", "PU": "pu"},
    ),
    C=Choice("Our C", [1, 0.001]),
    metric=metric_choice,
    predict=Predict(
        "Perhaps the paper used a heavier penalty. Set our C to **0.001**. On how many of the seven sets will its value fall inside our bar?",
        {
            "Still none": "That takes the penalty for a small detail. On some sets it moves F1 by more than the gap.",
            "Three": "Some sets come into line, and others move further off.",
            "All seven": "That asks one setting to explain every gap, but the gaps point both ways.",
        },
        answer="Three",
        at={"C": 0.001},
        show=True,
    ),
    presets={"A heavier penalty": {"C": 0.001}, "PU on scene": {"method": "pu"}},
    alt="Our stored results on seven data sets, with error bars, beside the paper's. They agree on "
    "which sets are hard, but for logistic regression the printed values lie outside our error bars.",
)
beside_the_paper

# %% [markdown]
# <details><summary>What to notice</summary>
#
# At $C = 1$ no printed value for logistic regression is inside our bar, though two only
# just miss, and the other methods fare better. Logistic F1 is
# within 0.03 of the paper's on five sets, and on spambase and webpage we are 0.06
# higher. An error bar covers only the luck of the split, not the choices that two experimenters make differently.
#
# Under the heavier penalty three sets come inside, while letters and image move further off.
# Spambase falls into line for recalibrated and PU as well, so the paper's model
# there may have been more heavily regularised. That does not explain
# webpage, where our data are a reconstruction. Nor can it explain the Isotron,
# which has no $C$. Ours is about 0.1 higher on scene and spambase, and it is sensitive to scaling and to when it stops.
#
# </details>
#
# ## A verdict on each claim
#
# The paper's claims are about *differences* between methods, which can survive a change of level. We take three from Table 3, each as a
# paired difference. The first is that recalibration is "in general much better" than plain logistic regression.

# %%
claims = {
    "recalibration helps": ("recalibrated", "logistic"),
    "the Isotron helps": ("isotron", "logistic"),
    "PU matches recalibrated ETU": ("pu", "recalibrated"),
}
gains = {
    (pair, C, metric): group.droplevel([1, 2]).loc[sets].to_numpy().T
    for pair in claims.values()
    for (C, metric), group in gain(stored, *pair).groupby(level=[1, 2])
}

# %% jupyter={"source_hidden": true}
# Figure: the paper's claims, as paired differences
spoken = {"isotron": "Isotron", "pu": "PU", "recalibrated": "Recalibrated"}

figure, (left, right) = panels(2)
by_data_set(left, right)
for ax, title in (left, "C = 1, the default"), (right, "C = 0.001, a heavy penalty"):
    ax.set(title=title, xlim=(-0.105, 0.17), xticks=[-0.05, 0, 0.05, 0.1, 0.15])
    ax.axvline(0, color=colors.GREY, lw=1.2)
figure.supxlabel("Difference in the metric:   ● ours (stored), ±2 s.d.    ◇ the paper's", size=12)


def draw_claim(left, right, claim, metric):
    printed = np.subtract(*(ours_and_printed[method, 1, metric][2] for method in claim))
    ranges, color = [], shades[claim[0]]
    for ax, C in (left, 1), (right, 0.001):
        mean, sd = gains[claim, C, metric]
        ax.hlines(rows, mean - 2 * sd, mean + 2 * sd, color=color, alpha=0.35, lw=12)
        draw_printed(ax, printed)
        ax.plot(mean, rows, "o", color=color, ms=8)
        low, high = np.round([mean.min(), mean.max()], 3) + 0.0
        ranges.append(f"{low:+.3f} to {high:+.3f}".replace("-", "−"))
    return f"{spoken[claim[0]]} minus {claim[1]}: **a gain of {ranges[0]}** at C = 1, {ranges[1]} at C = 0.001."


verdicts = explore(
    figure,
    draw_claim,
    claim=Choice("The claim", claims),
    metric=metric_choice,
    predict=Predict(
        "At C = 1, recalibration gains next to nothing. The **Isotron** learns a link too. What does it gain there?",
        {
            "Clearly more, on two sets": "It does on the two with the most features. So the link may not be the cause.",
            "As little, on every set": "That takes the link for its only difference. It also learns its weights in another way.",
            "Clearly more, on every set": "A more flexible model need not win. On most sets logistic regression already fits.",
        },
        answer="Clearly more, on two sets",
        at={"claim": ("isotron", "logistic")},
        show=True,
    ),
    presets={
        "The Isotron": {"claim": ("isotron", "logistic")},
        "PU against ETU": {"claim": ("pu", "recalibrated")},
    },
    alt="Paired differences between two methods on seven data sets, ours and the paper's. "
    "Recalibration gains next to nothing at C = 1, and up to 0.05 at C = 0.001.",
)
verdicts

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Step through the claims, and see whether you agree with these verdicts on F1.
#
# | the paper's claim | our verdict | the evidence |
# |:--|:--|:--|
# | Lesson 7's approximations are as good as exact ETU | **Holds** | Within 0.002 on every set, for both metrics and both values of $C$ |
# | The Isotron improves on logistic regression in several cases | **Holds on two sets** | At $C = 1$ it gains 0.045 on scene and 0.037 on webpage, and is within 0.01 elsewhere |
# | Recalibration is in general much better | **Only under a heavy penalty** | It gains at most 0.009 at $C = 1$, and up to 0.050 at $C = 0.001$ |
# | PU closely matches recalibrated ETU | **Mostly holds** | At $C = 1$ it is within 0.01, except on webpage, where it trails by 0.020 |
#
# The paper warns that the Isotron's gain need not come from its link. Indeed, on scene and webpage recalibration gains nothing at
# $C = 1$, while a heavier penalty helps. The Isotron stops early, which keeps its weights small as a
# penalty does. PU trails a little on most sets, but its model learnt from a third fewer rows.
#
# </details>
#
# > **Where we differ from the paper.** It names scene as the one set where PU falls far behind,
# > with an F1 of 0.44. We get 0.66, and cannot explain the difference. In [the text we worked from](reading.ipynb#The-text-we-worked-from), the Jaccard
# > value beside it, 0.4318, is exactly the one for letters, so that cell may be misprinted.

# %% [markdown] tags=["slide"]
# ### What these tables cannot show
#
# Each test set is one batch of 220 cases or more, drawn from **the same population** as the training rows. All but the rarest classes have **many positives** in it.
# Those are lesson 6's conditions for PU and ETU to agree.
#
# [Lesson 11](11_your_own_scores.ipynb) tries small batches, on your own scores. In [lesson 12](12_days_that_differ.ipynb) the batches are large but differ, and a fixed threshold falls a little behind.

# %% [markdown]
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 10.1 · Check a printed number
#
# For one set of decisions, $F_1 = 2\,\mathrm{TP} / (2\,\mathrm{TP} + \mathrm{FP} + \mathrm{FN})$
# and Jaccard is $\mathrm{TP} / (\mathrm{TP} + \mathrm{FP} + \mathrm{FN})$, so each fixes the other.
# The paper's F1 for the Isotron on spambase is 0.7825. What Jaccard do the same decisions earn?

# %%
answer = ...
check("10.1", answer)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Only ratios matter, so suppose that $2\,\mathrm{TP} + \mathrm{FP} + \mathrm{FN} = 2$. What is TP then?
#
# </details>
# <details><summary>Solution</summary>
#
# Jaccard is $F_1 / (2 - F_1)$, here 0.643, and the printed value is 0.5729. That is a reason to ask, not
# proof of a misprint, since each metric may have had its own decisions. On the two-class sets, the
# paper's other cells miss the formula by about 0.02 at most. It does not hold for an average over classes.
#
# ```python
# answer = 0.7825 / (2 - 0.7825)
# ```
#
# </details>
#
# ### Exercise 10.2 · A fairer rival
#
# On scene the Isotron beats logistic regression by 0.045 of F1 at $C = 1$. How much of that lead is
# left against $C = 0.001$? Read it from the stored results, to three decimals.

# %%
answer = ...
check("10.2", answer)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Use `gain` on `stored`, as we did on `live`.
#
# </details>
# <details><summary>Solution</summary>
#
# About 0.013, so most of the lead was over a badly tuned rival. We picked that $C$ after seeing
# test results, though. In a real comparison, choose it by cross-validation on the training rows.
#
# ```python
# answer = gain(stored, "isotron", "logistic").loc[("scene", 0.001, "f1"), "mean"]
# ```
#
# </details>
#
# ### Exercise 10.3 · Averaged over classes
#
# The 0/1 arrays `Y` and `flags` have a row for each case and a column for each class. Return the
# value that the tables report: the mean of the classes' F1. Every class has a positive case.


# %%
def class_average_f1(Y, flags):
    return ...


check("10.3", class_average_f1)


# %% [markdown]
# <details><summary>Hint</summary>
#
# `(Y * flags).sum(axis=0)` counts each class's true positives. Divide before you average.
#
# </details>
# <details><summary>Solution</summary>
#
# A rare class counts as much as a common one. Pooling the counts first gives another number, just
# as pooling the days did in lesson 2.
#
# ```python
# def class_average_f1(Y, flags):
#     return np.mean(2 * (Y * flags).sum(axis=0) / (Y.sum(axis=0) + flags.sum(axis=0)))
# ```
#
# </details>
#
# ### Exercise 10.4 · Could it be luck?
#
# *About ten minutes.* If two methods are equally good, each split's difference is as likely to have had the opposite sign. Given the differences, return the share of all
# ways to sign them whose mean is at least as far from 0 as the real one.


# %%
def share_by_luck(differences):
    return ...


check("10.4", share_by_luck)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `itertools.product([1, -1], repeat=n)` lists the ways. The real signs are one of them. By hand: what do three positive differences give?
#
# </details>
# <details><summary>Solution</summary>
#
# This is a paired permutation test. Our made-up table gives 2/8, so three wins in three prove little. Mind its limit: random splits share their rows, so they are not
# independent trials. A small share says that the gain is real on *this* data set, and overstates the evidence for any other.
#
# ```python
# from itertools import product
#
#
# def share_by_luck(differences):
#     signs = np.array(list(product([1, -1], repeat=len(differences))))
#     totals = abs(signs @ differences)
#     return np.mean(totals >= totals[0] - 1e-12)
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. Compare methods on the same splits, and look at the spread of the differences.
# 2. On these data, recalibration wins back part of what over-regularising costs ETU, and does little otherwise.
# 3. With sound probabilities, exact ETU, its approximations and a tuned threshold score about the same, if the batch holds many
#    positives and comes from the population that the threshold was tuned on.

# %% [markdown]
# *In the paper:* Section 5.2 with Table 2, and Section 5.3 with Table 3.
#
# ← [9 · Misspecification](09_misspecification.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [11 · Your own scores](11_your_own_scores.ipynb) →
