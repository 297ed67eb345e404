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
# impressed. The team's model is an ordinary logistic regression on ordinary data. Is recalibrating it
# worth a day's work? The paper ran that experiment on seven public data sets, and so shall we.
#
# *About 55 minutes.* Afterwards you can
#
# - compare two methods fairly, and tell a gain from the luck of the split;
# - say when recalibration pays;
# - say which of the paper's findings held when we reran them.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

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
    precomputed,
)

# %% [markdown] heading="Real data gives us only labels" notes="Until now we could value a decision by the true chances. From here on we have only labels." text=["So split it at random. First, digits: an 8 is positive.", "", "| part | size | its use |", "|:--|:--|:--|", "| training set | two thirds | fit and tune everything |", "| test set | one third | decide as one batch, then score |"]
# ## The experiment, once
#
# Nobody knows the true $\eta$ of real data, so we cannot compute a regret. Instead we **split** the cases at random. Two thirds are the *training set*. The rest are the *test set*, which we decide as one large batch and then score against its labels.
#
# Nothing may be chosen by looking at the test labels. We start with the handwritten digits, where an 8 is a positive.


# %%
def split(name):
    data = datasets.load(name)
    X, X_test, y, y_test = train_test_split(data.X, data.y, test_size=1 / 3, random_state=0)
    scaler = StandardScaler().fit(X)  # gives each feature mean 0 and standard deviation 1
    return scaler.transform(X), scaler.transform(X_test), y, y_test


X, X_test, y, y_test = split("digits")

# %% [markdown] heading="On one split, plain logistic comes first" notes="Ask whether this settles which method is best." text=["| method | scores from | decides by | F1 |", "|:--|:--|:--|:-:|", "| logistic | logistic regression | ETU | **0.825** |", "| recalibrated | the same, with an isotonic fit | ETU | 0.806 |", "| Isotron | a learnt link | ETU | 0.784 |", "| PU | logistic regression | a threshold | 0.776 |"]
# The paper compares four methods. The first three decide by ETU.
#
# - **Logistic:** plain logistic regression.
# - **Recalibrated:** the same model, with an isotonic fit to its training scores.
# - **Isotron:** lesson 9's model, which learns its weights and its link from score to probability together.
# - **PU:** logistic regression with a tuned threshold. We set aside a third of the training cases for the tuning.

# %% [markdown]
# Calibrating on training scores goes against lesson 8's advice. It is the paper's recipe, and fairly safe for a model that does about as well on new cases as on its training cases.

# %%
model = LogisticRegression().fit(X, y)
repair = calibration.Isotonic().fit(model.decision_function(X), y)  # on the scores w·x + constant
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

# %% [markdown] heading="Pairing cancels the luck of the split" notes="Start with the first two rows, and ask whether B is better." text="A made-up table of F1"
# ## One split is an anecdote
#
# It is tempting to rank the four methods by one split. But the test set holds only about 70 eights, so catching one more is
# worth about 0.01 of F1. We need several splits. Here is a made-up table of F1:
#
# | | split 1 | split 2 | split 3 | mean | standard deviation |
# |:--|:-:|:-:|:-:|:-:|:-:|
# | method A | 0.70 | 0.60 | 0.65 | 0.65 | 0.05 |
# | method B | 0.72 | 0.61 | 0.68 | 0.67 | 0.06 |
# | **B minus A** | 0.02 | 0.01 | 0.03 | **0.02** | **0.01** |

# %% [markdown]
# Compare the two means, and the difference of 0.02 drowns in each method's spread from split to split.
#
# But a hard split is hard for both methods. So subtract within each split first, and that luck cancels: B wins every time. This is a **paired** comparison.

# %% [markdown] heading="A heavy penalty flattens the scores" text=["$$\\text{training minimises} \\quad \\text{total log loss} + \\frac{\\lVert \\text{weights} \\rVert^2}{2C}$$", "", "The smaller $C$, the heavier the penalty. So far, $C = 1$."]
# ## When recalibration pays
#
# Logistic regression is usually **regularised**: in training it pays a penalty for large weights, so that it does not fit noise. Small weights give every case a similar score, so a heavy penalty flattens the probabilities.
#
# The number $C$ is the inverse of the penalty's strength: **the smaller $C$, the heavier the penalty**. Our first experiment used $C = 1$, a light penalty.

# %% [markdown]
# We now repeat the experiment over several splits and values of $C$. We use two data sets that come with the course: digits, and breast cancer, where a malignant tumour is a positive.

# %%
bundled = {"digits": "digits", "breast cancer (diagnostic)": "breast_cancer_diagnostic"}
C_values = [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]


@precomputed.cache  # stored with the course, and run again if you edit the experiment
def five_splits():
    results = experiments.run(bundled.values(), C=C_values, splits=5, progress=False)
    return results.query("metric == 'f1' and method not in ('zeroth', 'second')").to_dict("list")


live = pd.DataFrame(five_splits())


def by_split(results):
    """A row for each data set, C, metric and split, and a column for each method."""
    return results.set_index(["dataset", "C", "metric", "split", "method"]).score.unstack()


def gain(results, method, baseline):
    """For each data set, C and metric: the mean and spread of the paired differences."""
    values = by_split(results)
    differences = values[method] - values[baseline]
    return differences.groupby(["dataset", "C", "metric"]).agg(["mean", "std"])


mean_gain, spread = gain(live, "recalibrated", "logistic").loc["digits", 1, "f1"]
print(f"digits, C = 1: recalibration gains {mean_gain:.3f} of F1 (standard deviation {spread:.3f})")


# %% [markdown]
# With a light penalty, recalibration shows no benefit on digits: its mean gain
# is smaller than the spread between splits.

# %% [markdown] tags=["not-in-deck"]
# To see what a heavier penalty does, we keep one test set's probabilities at each $C$.


# %%
def one_batch(name):
    """For each C: the sorted probabilities, raw and recalibrated, and how many ETU flags."""
    X, X_test, y, y_test = split(name)
    for C in C_values:
        # Counting each case C times makes the penalty 1/C times as heavy, against the data.
        model = LogisticRegression(max_iter=1000).fit(X, y, sample_weight=C)
        repair = calibration.Isotonic().fit(model.predict_proba(X)[:, 1], y)
        eta = np.sort(model.predict_proba(X_test)[:, 1])[::-1]
        both = eta, repair.predict(eta)
        yield both, [etu.optimum(chances).k for chances in both], y_test.sum()


batches = {name: list(one_batch(name)) for name in bundled.values()}
live_f1 = by_split(live).xs("f1", level="metric").groupby(["dataset", "C"]).mean()
live_curves = {name: live_f1.loc[name].to_dict("list") for name in batches}

# %% heading="The penalty harms ETU less on the easier data" jupyter={"source_hidden": true}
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
    now, means = C_values.index(C), live_curves[name]
    (raw, repaired), (k_raw, k_repaired), positives = batches[name][now]
    left.plot(np.linspace(0, 1, len(raw)), repaired, color=colors.OTHER)
    left.plot(np.linspace(0, 1, len(raw)), raw, color=colors.ETU)
    bars = (
        (-0.12, k_raw, colors.ETU, f"ETU, logistic: {k_raw} flags"),
        (-0.25, k_repaired, colors.OTHER, f"ETU, recalibrated: {k_repaired} flags"),
        (-0.38, positives, colors.POSITIVE, f"{positives} cases are positive"),
    )
    for row, count, color, text in bars:
        end = count / len(raw)
        left.plot([0, end], [row, row], color=color, lw=14, solid_capstyle="butt")
        x, color, side = (
            (end - 0.02, "white", "right") if end > 0.52 else (end + 0.02, color, "left")
        )
        left.text(x, row - 0.005, text, color=color, ha=side, va="center", size=11)
    for (method, style), marker in zip(lines.items(), "oDs", strict=True):
        marks.line(right, C_values, means[method], style, now=C, marker=marker)
    plain, better = means["logistic"][now], means["recalibrated"][now]
    return (
        f"For ETU, **recalibration changes F1 by {better - plain:+.3f}**, "
        f"from {plain:.3f} to {better:.3f}. PU earns {means['pu'][now]:.3f}."
    ).replace("-", "−")


regularisation = explore(
    figure,
    draw_strength,
    C=Slider("Inverse penalty, C", C_values, 0.001, drag=Handle(right)),
    name=Choice("Data", bundled),
    predict=Predict(
        "On digits, this heavy penalty harms uncalibrated ETU (orange). **Breast cancer** is easier to classify. How does the harm compare?",
        {
            "More: there is more F1 to lose": "The harm comes from flat probabilities, and breast cancer's flatten less than the digits' do.",
            "The same: C is the same": "The penalty is weighed against the evidence in the data, and here the evidence is stronger.",
            "Less: the evidence is stronger": "The probabilities flatten less, so ETU flags closer to the right number of cases.",
        },
        answer="Less: the evidence is stronger",
        at={"name": "breast_cancer_diagnostic"},
        show=True,
    ),
    presets={"A light penalty": {"C": 1}, "The heaviest penalty": {"C": 0.0003}},
    alt="One test set's probabilities, and the F1 of three methods against C. Under a heavy penalty "
    "plain logistic ETU flags far too many and its F1 collapses. Under a light one all three agree.",
)
regularisation

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Press **Reset**, and look at the orange line on the left. At $C = 0.001$ every image gets nearly the same chance of being an 8, although their order is still
# good. The model is timid, as in lesson 8. ETU believes that the eights could be anywhere, and flags more than twice as many cases as
# there are eights.
#
# Recalibration spreads the probabilities out again, and gains more than 0.2 of F1. On breast cancer there is less than 0.1 to win back. PU uses only the order, so it needs no repair.
#
# Now drag $C$ up. From $C = 0.03$ on, the three methods are within 0.04 of each other on both data sets.
#
# </details>

# %% [markdown] heading="Recalibration repairs only one fault" notes="On digits, recalibration gained a great deal under the heavy penalty, and next to nothing under the light one." text=["| on digits | recalibration gains, in F1 |", "|:--|:--|", "| a heavy penalty, $C = 0.001$ | more than 0.2 |", "| a light penalty, $C = 1$ | 0.004, less than the splits' spread |"]
# > **The misconception: "recalibration improves a model."** It repairs one fault, miscalibration. A model without
# > that fault gains nothing, and may lose a little to the noise of one more fit. Draw the
# > reliability graph first.

# %% [markdown] heading="The paper's seven sets vary widely" notes="Do not read the table out. Point to the range: from hundreds of cases to tens of thousands, and from rare positives to common ones." text=["| set | positive means | cases | features |", "|:--|:--|--:|--:|", "| letters | each of 26 letters | 20,000 | 16 |", "| scene | each of 6 landscapes | 2,407 | 294 |", "| yeast | each of 14 gene functions | 2,417 | 103 |", "| webpage | a rare category (3%) | 34,780 | 300 |", "| spambase | spam (39%) | 4,601 | 57 |", "| image | some surfaces (57%) | 2,310 | 18 |", "| breast cancer | malignant (35%) | 683 | 9 |"]
# ## The paper's seven data sets
#
# | set | a case is | positive means | cases | features |
# |:--|:--|:--|--:|--:|
# | letters | a letter | each of 26 letters | 20,000 | 16 |
# | scene | a photograph | each of 6 landscapes | 2,407 | 294 |
# | yeast | a gene | each of 14 functions | 2,417 | 103 |
# | webpage | a web page | a rare category (3%) | 34,780 | 300 |
# | spambase | an email | spam (39%) | 4,601 | 57 |
# | image | a photo patch | some surfaces (57%) | 2,310 | 18 |
# | breast cancer | a biopsy | malignant (35%) | 683 | 9 |

# %% [markdown]
# The first three sets have several **classes**, such as the 26 letters. Each class takes a turn as the positive one, and the metric is averaged over the classes.
#
# Of scene's photographs the experiment uses the 2,230 that have exactly one class, which matches the paper's count. This breast cancer set differs from the last figure's.
#
# The seven sets take minutes to run, so we load **stored** results: ten random splits of each set, at $C = 1$ and $C = 0.001$.

# %% [markdown] tags=["not-in-deck"]
# The two folds below hold our versions of the paper's Tables 2 and 3, in F1 and in Jaccard. In Table 2, "logistic" is exact ETU, and "zeroth" and "second" are lesson 7's approximations.
# Table 3 also gives the standard deviation (s.d.) of the ten splits.

# %%
stored = experiments.stored()
cells = experiments.summary(stored)


# %% jupyter={"source_hidden": true}
# Figure: Tables 2 and 3, our stored results with the paper's in brackets
def table(methods, metric="f1", C=1, style="{mean:.3f}, s.d. {sd:.3f} ({paper:.4f})"):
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
        "Table 3, the four methods: our mean and s.d.",
        ["logistic", "isotron", "recalibrated", "pu"],
    )
)
tables

# %% [markdown] tags=["notebook-only"]
# To check the stored results, fetch the data sets by running `etu-lab data` in a terminal. Then `experiments.run("spambase")` recomputes one set, and
# `python -m etu_lab.experiments` all seven. A download's row order can move the last digit.

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 10.1 · Check a printed number
#
# Put your answer in place of `...` and run the cell.
#
# For one set of decisions, $F_1 = 2\,\mathrm{TP} / (2\,\mathrm{TP} + \mathrm{FP} + \mathrm{FN})$
# and Jaccard is $\mathrm{TP} / (\mathrm{TP} + \mathrm{FP} + \mathrm{FN})$, so each fixes the other.
# The paper's F1 for the Isotron on spambase is 0.7825. What Jaccard do the same decisions earn, to two decimals?

# %%
answer = ...
check("10.1", answer)

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Hint</summary>
#
# Only ratios matter, so suppose that $2\,\mathrm{TP} + \mathrm{FP} + \mathrm{FN} = 2$. What is TP then?
#
# </details>
# <details><summary>Solution</summary>
#
# Jaccard is $F_1 / (2 - F_1)$, here 0.643, but the paper prints 0.5729. That does not
# prove a misprint, since the decisions made for Jaccard may differ from those made for F1. Still, on the two-class sets the
# paper's other entries miss the formula by about 0.02 at most. The formula does not hold for an average over classes.
#
# ```python
# answer = 0.7825 / (2 - 0.7825)
# ```
#
# </details>

# %% [markdown] heading="We cannot expect an exact match" notes="The bar shows how much one split varies. It is not a standard error, which shows how much a mean varies." text=["The paper's main text omits its $C$, its scaling and its splits.", "", "$$\\text{our error bar} = \\text{mean of ten splits} \\pm 2 \\text{ s.d.}$$", "", "One split usually lands inside that bar."]
# ## Do we get the paper's numbers?
#
# We cannot expect an exact match. The paper's main text does not give its $C$, its scaling of the features or its splits, and we tuned
# nothing to match it.
#
# One split's result usually lands within two standard deviations (s.d.) of the mean. So our **error bar** reaches 2 s.d. to each side of our mean. If the paper's value lies outside it, the luck of the split is unlikely to be the reason.

# %% [markdown] tags=["not-in-deck"]
# This bar shows how much *one split* varies. It is not the *standard error* of lessons 12 to 14, written after ±, which shows how much a *mean* varies.

# %%
sets = list(cells.dataset.unique())
ours_and_printed = {
    key: group[["mean", "sd", "paper"]].to_numpy().T
    for key, group in cells.groupby(["method", "C", "metric"])
}


def inside_our_bar(method, C, metric):
    """On how many data sets the paper's value lies within our error bar."""
    mean, sd, printed = ours_and_printed[method, C, metric]
    return sum(abs(printed - mean) <= 2 * sd)


# %% heading="A heavier penalty matches the paper on three sets" jupyter={"source_hidden": true}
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
left.set(title="Our mean ● and the paper's ◇", xlabel="Metric on the test set")
right.set(title="Close up, with our error bar", xlabel="The paper's value minus our mean")
left.set_xlim(0.28, 1.02)
right.set(xlim=(-0.15, 0.15), xticks=[-0.1, 0, 0.1])


def draw_levels(left, right, method, C, metric):
    mean, sd, printed = ours_and_printed[method, C, metric]
    left.hlines(rows, mean, printed, color=colors.GREY, lw=1.5)
    draw_printed(left, printed)
    left.plot(mean, rows, "o", color=shades[method], ms=8)
    right.hlines(rows, -2 * sd, 2 * sd, color=shades[method], alpha=0.35, lw=12)
    draw_printed(right, printed - mean, ms=6)
    gaps = np.abs(printed - mean)
    return (
        f"The paper's value is **inside our error bar on {inside_our_bar(method, C, metric)} of "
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
        "Perhaps the paper used a heavier penalty. With our C at **0.001**, on which sets is the paper's value inside our error bar?",
        {
            "Still on none": "The penalty is no small detail. On spambase it moves our F1 by about as much as the gap.",
            "On some": "Three sets come inside. But letters and image move further off, so one C cannot explain every gap.",
            "On all seven": "The gaps point both ways, and one setting does not close them all. Letters and image move further off.",
        },
        answer="On some",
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
# At $C = 1$, none of the paper's values for logistic regression is inside our error bar, though two only
# just miss. Our F1 is within 0.03 of the paper's on five sets. On spambase and webpage we are 0.06
# higher. The other methods match more often.
#
# Under the heavier penalty three sets come inside, though breast cancer does so only because our bar widens. On spambase, recalibrated and PU then match too, so the paper's model
# there may have been more heavily regularised.
#
# The penalty does not explain webpage, where our data may differ from the paper's. Nor can it explain the Isotron,
# which has no $C$. Ours is about 0.1 higher than the paper's on scene and spambase. Its results depend on how the features are scaled, and on when it stops.
#
# Press **PU on scene** for the widest gap of all, which we cannot explain.
#
# </details>

# %% [markdown] tags=["notes-next"]
# ## Do the paper's claims hold?
#
# The paper's claims are about *differences* between methods, so they can hold even where our numbers differ from its own. It draws three claims from its Table 3:
#
# 1. Recalibration is "in general much better" than plain logistic regression.
# 2. The Isotron improves on logistic regression in several cases.
# 3. PU closely matches recalibrated ETU.

# %% [markdown] heading="The paper's claims are differences" notes="The bar is again two standard deviations to each side, now of the differences." text=["| the claim | on the same splits, we take |", "|:--|:--|", "| Recalibration is much better | recalibrated \u2212 logistic |", "| The Isotron helps in several cases | Isotron \u2212 logistic |", "| PU closely matches recalibrated ETU | PU \u2212 recalibrated |"]
# We test each claim as a paired difference: the claim's first method minus its second, on the same splits.

# %% [markdown] tags=["notes-next"]
# A dot to the right of 0 means that the first method is ahead on average. An error bar wholly to the right of 0 means that it is ahead on nearly every split.

# %%
claims = {
    "recalibration helps": ("recalibrated", "logistic"),
    "the Isotron helps": ("isotron", "logistic"),
    "PU matches recalibrated ETU": ("pu", "recalibrated"),
}
gains = {
    (pair, C, metric): group.droplevel(["C", "metric"]).loc[sets].to_numpy().T
    for pair in claims.values()
    for (C, metric), group in gain(stored, *pair).groupby(["C", "metric"])
}

# %% heading="At C = 1, the Isotron gains clearly on two sets" jupyter={"source_hidden": true}
# Figure: the paper's claims, as paired differences
spoken = {"isotron": "Isotron", "pu": "PU", "recalibrated": "recalibrated"}

figure, (left, right) = panels(2)
by_data_set(left, right)
for ax, title in (left, "C = 1, a light penalty"), (right, "C = 0.001, a heavy penalty"):
    ax.set(title=title, xlim=(-0.105, 0.17), xticks=[-0.05, 0, 0.05, 0.1, 0.15])
    ax.axvline(0, color=colors.GREY, lw=1.2)
figure.supxlabel(
    "Difference in the metric:   ● our mean, with its error bar    ◇ the paper's", size=12
)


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
    return f"Across the sets, **{spoken[claim[0]]} minus {claim[1]} gives {ranges[0]}** at C = 1, and {ranges[1]} at C = 0.001."


verdicts = explore(
    figure,
    draw_claim,
    claim=Choice("The claim", claims),
    metric=metric_choice,
    predict=Predict(
        "At C = 1, recalibration gains next to nothing over logistic regression. What does the **Isotron** gain at C = 1?",
        {
            "Clearly more, on two sets": "It gains on scene and webpage, the two sets with the most features.",
            "As little, on every set": "The Isotron differs in more than its link. It also learns its weights in another way, which helps on two sets.",
            "Clearly more, on every set": "A more flexible model need not win. On five of the sets it is level with logistic regression.",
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
# Why does the Isotron gain on scene and webpage? The paper warns that the cause need not be the learnt link. Recalibration also learns a link, and on those two sets it gains nothing at
# $C = 1$. What does help there is a heavier penalty. The Isotron stops after a limited number of steps, which keeps its weights small, as a penalty does.
#
# Now press **PU against ETU**. PU trails a little on most sets, but its model was trained on a third fewer cases.
#
# </details>

# %% [markdown] heading="The paper's three claims hold in part" notes="Each gain is over plain logistic regression. PU is compared with recalibrated ETU." text=["| the claim | our verdict |", "|:--|:--|", "| Recalibration is much better | only under a heavy penalty |", "| The Isotron helps in several cases | holds on two sets |", "| PU closely matches recalibrated ETU | mostly holds |"]
# ### Our verdicts
#
# | the paper's claim | our verdict | the evidence, in F1 |
# |:--|:--|:--|
# | Recalibration is much better | **Only under a heavy penalty** | It gains at most 0.009 at $C = 1$, and up to 0.050 at $C = 0.001$ |
# | The Isotron helps in several cases | **Holds on two sets** | At $C = 1$ it gains 0.045 on scene and 0.037 on webpage, and is within 0.01 elsewhere |
# | PU closely matches recalibrated ETU | **Mostly holds** | At $C = 1$ it is within 0.01, except on webpage, where it trails by 0.020 |

# %% [markdown] heading="Here the approximations lose little" notes="The test sets are large, and most hold many positives. That is where lesson 7 found the approximations safe." text=["On all seven sets, at both values of $C$:", "", "$$\\lvert \\text{approximate ETU's F1} - \\text{exact ETU's F1} \\rvert \\le 0.002$$"]
# The paper's Table 2 makes a fourth claim: that lesson 7's approximations are as good as exact ETU. This claim **holds**. Their F1 is within 0.002 of exact ETU's on every set, at both values of $C$, and so is their Jaccard.

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Where we differ from the paper</summary>
#
# The paper names scene as the one set where PU falls far behind,
# with an F1 of 0.44. We get 0.66, and cannot explain the difference. In [the text we worked from](reading.ipynb#The-text-we-worked-from), the Jaccard
# value beside it, 0.4318, is exactly the one for letters, so that cell may be misprinted.
#
# </details>

# %% [markdown] heading="These tests hardly tell PU from ETU" notes="So the near tie between PU and ETU here says nothing about small batches, or about batches that differ." text=["| PU and ETU agree if a batch | each test set |", "|:--|:--|", "| comes from one population | is a random part of its data set |", "| holds many positives | does, for all but the rarest classes |"]
# ### What these tables cannot show
#
# Each test set is one batch of 220 cases or more, drawn at random from **the same population** as the training set. All but the rarest classes have **many positives** in it.
# Those are lesson 6's conditions for PU and ETU to agree, so this experiment could hardly have told them apart.
#
# [Lesson 11](11_your_own_scores.ipynb) tries small batches, on your own scores. In [lesson 12](12_days_that_differ.ipynb) the batches are large but differ, and a fixed threshold falls a little behind.

# %% [markdown]
# ## Exercises
#
# ### Exercise 10.2 · A fairer rival
#
# On scene the Isotron beats logistic regression by 0.045 of F1 at $C = 1$. How much of that lead is
# left against logistic regression at $C = 0.001$? Use `gain` on `stored`, and give three decimals.

# %%
answer = ...
check("10.2", answer)


# %% [markdown]
# <details><summary>Hint</summary>
#
# `gain(stored, "isotron", "logistic")` has a row for each data set, $C$ and metric. Pick one with `.loc`, as we did for `live`.
#
# </details>
# <details><summary>Solution</summary>
#
# About 0.013, so most of the lead came from a poor choice of $C$ for logistic regression. We picked that $C$ after seeing
# test results, though. In a real comparison, choose $C$ on cases held out from the training set.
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
# *About ten minutes.* If two methods are equally good, each split's difference could as well have had the opposite sign. Given an array of differences, try every way of
# giving each one a plus or a minus. Return the share of those ways whose mean is at least as far from 0 as the real mean.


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
# This is a paired permutation test. Our made-up table gives 2/8, so three wins in three prove little.
#
# The test has a limit here. Random splits share their cases, so they are not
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

# %% [markdown] heading="Remember" text=["1. Compare methods on the same splits.", "2. Here recalibration paid under a heavy penalty, and did little otherwise.", "3. With sound probabilities and many positives from one population, PU about ties ETU."]
# ## Remember
#
# 1. Compare methods on the same splits, and look at the spread of the differences.
# 2. On these data, recalibration wins back part of what too heavy a penalty costs ETU, and does little otherwise.
# 3. With sound probabilities, exact ETU, its approximations and a tuned threshold score about the same, if the batch holds many
#    positives and comes from the population that the threshold was tuned on.

# %% [markdown]
# *In the paper:* Section 5.2 with Table 2, and Section 5.3 with Table 3.
#
# ← [9 · Misspecification](09_misspecification.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [11 · Your own scores](11_your_own_scores.ipynb) →
