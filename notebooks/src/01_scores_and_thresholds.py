# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 1 · Scores and thresholds
#
# ### Is a 99% accurate model any good?
#
# A team reviews card payments for fraud. A model gives each case a **score**, higher for the more
# suspicious. The team must then *flag* the case for a closer look, or *pass* it. The vendor says that
# the model is 99% accurate. Should the team be pleased?
#
# *About 55 minutes.* Afterwards you can
#
# - turn scores into decisions, and judge them by accuracy, precision, recall and F1;
# - say where a model's scores come from, and why 0.5 is not a special threshold;
# - read an ROC, precision–recall, lift or profit curve, and say which of them can choose a threshold.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

# %%
import numpy as np

from etu_lab import metrics, populations, pu
from etu_lab.teaching import (
    Handle,
    Predict,
    Slider,
    check,
    colors,
    explore,
    log_steps,
    marks,
    panels,
    steps,
)

# %% [markdown] heading="A threshold turns scores into decisions" notes="Before the next slide, have the room count the frauds caught, the frauds missed and the false alarms." text="At the threshold 0.5, you **flag** A and B, and **pass** the rest."
# ## Ten cases, by hand
#
# Here are ten cases, each with the model's score and its **label**: the truth, as it later came out. A fraud is a *positive*, and an honest case a *negative*.
#
# | case | A | B | C | D | E | F | G | H | I | J |
# |:--|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|
# | score | 0.9 | 0.6 | 0.45 | 0.4 | 0.3 | 0.2 | 0.15 | 0.1 | 0.05 | 0.02 |
# | fraud? | **yes** | no | **yes** | **yes** | no | no | no | no | no | no |
#
# Pick a **threshold**, and flag every case that scores at least that much. At 0.5 you flag A and B.

# %% [markdown] heading="Each decision lands in one of four cells" notes="A is caught, B is a false alarm, and C and D are missed. The other six are cleared." text=["The **confusion matrix** of the ten cases, at the threshold 0.5", "", "| | fraud | honest |", "|:--|:--|:--|", "| **flagged** | TP = 1 caught | FP = 1 false alarm |", "| **passed** | FN = 2 missed | TN = 6 cleared |"]
# Each case now falls into one of four cells, which make up the **confusion matrix**:
#
# | | fraud | honest |
# |:--|:--|:--|
# | **flagged** | TP = 1: caught, or *true positive* | FP = 1: false alarm, or *false positive* |
# | **passed** | FN = 2: missed, or *false negative* | TN = 6: cleared, or *true negative* |

# %% [markdown] heading="A metric sums up the four counts" notes="Have the room work out the last column from the confusion matrix." text=["| metric | formula | here |", "|:--|:--|:-:|", "| accuracy | (TP + TN) / cases | 7/10 |", "| precision | TP / flagged | 1/2 |", "| recall | TP / frauds | 1/3 |", "| F1 | 2 TP / (flagged + frauds) | 2/5 |"]
# A **metric** boils the four counts down to one number.
#
# | metric | it asks | formula | here |
# |:--|:--|:--|:-:|
# | accuracy | How many decisions were right? | (TP + TN) / cases | 7/10 |
# | precision | How many of the flags were fraud? | TP / flagged | 1/2 |
# | recall | How much of the fraud was flagged? | TP / frauds | 1/3 |
# | F1 | Are precision and recall *both* high? | 2 TP / (flagged + frauds) | 2/5 |

# %% [markdown]
# F1 also equals 2 × precision × recall / (precision + recall), the *harmonic mean* of the two. It stays close to the
# lower one, so a rule cannot get a high F1 from precision alone or from recall alone.

# %%
ten_scores = np.array([0.9, 0.6, 0.45, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05, 0.02])
ten_labels = np.array([1, 0, 1, 1, 0, 0, 0, 0, 0, 0])  # 1 for fraud


def outcomes(y, flags):
    """Each case's cell of the confusion matrix."""
    if_flagged, if_passed = np.where(y, "TP", "FP"), np.where(y, "FN", "TN")
    return np.where(flags, if_flagged, if_passed)


def f1_score(y, flags):
    """F1, from the labels y and a 1 for each case flagged."""
    return 2 * (y * flags).sum() / (flags.sum() + y.sum())


print(*outcomes(ten_labels, ten_scores >= 0.5))
print("F1 is", f1_score(ten_labels, ten_scores >= 0.5))

# %% [markdown] tags=["notes-next"]
# Here the threshold is lowered to 0.35, which catches C and D too. Drag the line: no threshold does better.

# %% heading="On these ten cases, 0.35 beats 0.5" jupyter={"source_hidden": true}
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


ten_cases = explore(
    figure,
    draw_ten,
    threshold=Slider("Threshold", steps(0, 0.95, 0.05), 0.35, drag=Handle(left, "y")),
    presets={"The usual 0.5": {"threshold": 0.5}, "Flag everything": {"threshold": 0}},
    alt="Ten cases as bars with a threshold across them, beside the fraction for F1. Lowering the "
    "threshold from 0.5 to 0.35 catches all three frauds, and lifts F1 from 0.40 to 0.86.",
)
ten_cases

# %% [markdown] tags=["not-in-deck"]
# Scores and a threshold together make a **classifier**. Our library, `etu_lab`, can judge one. By accuracy, the threshold 0.5 is no better than flagging nothing.

# %%
for threshold in 1.0, 0.5, 0.35:
    flags = ten_scores >= threshold
    print(
        f"threshold {threshold:.2f}:",
        f"accuracy {metrics.get('accuracy').score(ten_labels, flags):.2f},",
        f"F1 {metrics.get('f1').score(ten_labels, flags):.2f}",
    )

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 1.1 · The vendor's model
#
# Of 1,000 cases, 20 are fraud. A model flags 10 cases, and 6 of those are fraud. What are its accuracy
# and its F1? Give fractions, or three decimals.
#
# Put your answer in place of `...` and run the cell.

# %%
its_accuracy, its_f1 = ..., ...
check("1.1", [its_accuracy, its_f1])

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Hint</summary>
#
# Fill in the confusion matrix first. Both false alarms and missed frauds count as mistakes.
#
# </details>
# <details><summary>Solution</summary>
#
# TP = 6, FP = 4, FN = 14 and TN = 976. Flagging nothing would be 98.0% accurate, so accuracy barely
# notices that six frauds were caught.
#
# ```python
# its_accuracy, its_f1 = (6 + 976) / 1000, 2 * 6 / (10 + 20)  # 0.982 and 0.4
# ```
#
# </details>

# %% [markdown] heading="Real fraud is far rarer than 3 cases in 10" text=["$$\\text{prevalence} = \\frac{\\text{frauds}}{\\text{cases}}$$", "", "We simulate a model at a prevalence of 1%.", "", "Its scores are true probabilities."]
# ## When fraud is rare
#
# Real fraud is far rarer than 3 cases in 10. The share of cases that are positive is called the **prevalence**.
#
# To see what the prevalence does, we simulate a model that ranks cases equally well at any prevalence. Its scores are
# true probabilities: of the cases that it scores 0.2, one in five is fraud.

# %% [markdown] tags=["notes-next"]
# The left panel shows 1,000 typical cases. Its counts are rounded, so catching 1% of ten frauds shows as 0 caught.
# The right panel shows the exact accuracy and F1 at each prevalence.

# %%
fraud_percents = log_steps(0.5, 50)
# The simulated model and its cases, at each prevalence.
fraud_worlds = [populations.Binormal(percent / 100) for percent in fraud_percents]


def verdicts(threshold):
    """At each prevalence: the shares of all cases caught and flagged, the accuracy and the F1."""
    caught, flagged = np.transpose([world.rates(threshold) for world in fraud_worlds])
    frauds = np.array(fraud_percents) / 100
    mistakes = (flagged - caught) + (frauds - caught)  # false alarms + misses
    return caught, flagged, 1 - mistakes, 2 * caught / (flagged + frauds)


# %% heading="Here a lower threshold costs accuracy, and lifts F1" jupyter={"source_hidden": true}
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


accuracy_lies = explore(
    figure,
    draw_crowd,
    percent=Slider("Fraud, % of cases", fraud_percents, 1, drag=Handle(right)),
    threshold=Slider("Threshold", steps(0.1, 0.7, 0.05), 0.5),
    predict=Predict(
        "This model is 99% accurate, but its F1 is 0.02. Lower its threshold from 0.5 to **0.1**. What happens?",
        {
            "Accuracy and F1 both rise": "F1 rises, but accuracy falls: most of the new flags are false alarms.",
            "Accuracy falls, and F1 rises": "Most new flags are false alarms, which lowers accuracy. The rest catch fraud, which raises F1.",
            "Accuracy and F1 both fall": "Accuracy falls, but F1 rises: at 0.5 the model caught almost no fraud, and now it catches some.",
        },
        answer="Accuracy falls, and F1 rises",
        at={"threshold": 0.1},
        show=True,
    ),
    presets={"Fraud is common": {"percent": 50}, "A lower threshold": {"threshold": 0.1}},
    alt="A thousand cases as dots, with the frauds caught and missed, beside accuracy and F1 "
    "against the share of fraud. As fraud grows rare, accuracy rises towards 1 and F1 falls towards 0.",
)
accuracy_lies

# %% [markdown]
# <details><summary>What to notice</summary>
#
# At the threshold 0.1, accuracy is slightly *worse*, while F1 is nine times what it was. The scores were useful
# all along, but hardly any of them reached 0.5.
#
# Now press **Reset**, and drag the dots in the right panel to change the prevalence. When half the cases are fraud, accuracy and F1 are both 0.77. At 1% fraud,
# accuracy has climbed to 0.99 while F1 has sunk to 0.02. Nearly all of that accuracy comes from true negatives,
# which anyone can collect by passing every case. F1 does not count true negatives.
#
# </details>

# %% [markdown] heading="Flagging nothing is 99% accurate too" notes="Go back to the vendor's claim. Ask the room what they would now want to know: how rare is the fraud, and how much of it is caught?" text=["| with 1% fraud | accuracy | F1 |", "|:--|:-:|:-:|", "| the model, at the threshold 0.5 | 99% | 0.02 |", "| flag nothing | 99% | 0 |"]
# > **The misconception: "99% accurate means good."** First ask how accurate it would be to flag nothing. If
# > 1% of cases are fraud, flagging nothing is 99% accurate too.

# %% [markdown] heading="Each model scores in its own way" text=["All learn from 80 payments: amount, and distance from home.", "", "| model | a case's score comes from |", "|:--|:--|", "| logistic regression | its distance from a straight boundary |", "| decision tree | the share of fraud in its box |", "| nearest neighbours | the share of fraud in the five closest cases |", "| naive Bayes | bell curves for frauds and for honest cases |"]
# ## Where scores come from
#
# A model learns from past cases' labels and **features**, such as the amount paid. Picture each case as a point, one axis per feature.
#
# - **Logistic regression** draws a straight boundary. The further a case lies on the fraud side, the nearer its score is to 1.
# - **A decision tree** divides the picture into boxes, and reports the share of fraud in the case's box.
# - **Nearest neighbours** (k-NN) reports the share of fraud among the closest past cases, here five.
# - **Naive Bayes** fits bell curves to each feature, for frauds and for honest cases, and applies Bayes' rule.

# %% [markdown]
# Not every score lies between 0 and 1. A **support vector machine** (SVM) reports how far a case is from its boundary, with a minus sign on the honest side.
# Such a raw score is called a **margin**, and its usual threshold is 0.
#
# <details><summary>Neural networks, and a correction for trees</summary>
#
# A **neural network** learns new features layer by layer. Its last layer is commonly a logistic regression on those features.
#
# If a tree's box holds two cases and both are fraud, that is thin evidence for a score of 1. So the *Laplace correction* adds an imaginary case of each kind, and scores the box
# (frauds + 1) / (cases + 2), here 3/4. Our tree uses this correction.
#
# </details>
#
# We train the four models of the list on 80 made-up payments with two features: the amount, and the distance from home.

# %%
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

rng = np.random.default_rng(5)
past = np.vstack([rng.normal(3.8, 1.4, (60, 2)), rng.normal(6.4, 1.2, (20, 2))])
past_labels = np.repeat([0, 1], [60, 20])

logistic = LogisticRegression().fit(past, past_labels)
tree = DecisionTreeClassifier(min_samples_leaf=4, random_state=0).fit(past, past_labels)
bayes = GaussianNB().fit(past, past_labels)


def five_nearest(cases):
    """For each case, the row numbers of the five closest past cases."""
    return cdist(cases, past).argpartition(5, axis=1)[:, :5]


def four_scores(cases):
    """The scores from logistic regression, the tree, nearest neighbours and naive Bayes."""
    in_box = tree.apply(cases)[:, None] == tree.apply(past)  # the past cases in each case's box
    # The share of fraud in the box, after adding one imaginary fraud and one honest case.
    by_tree = (in_box @ past_labels + 1) / (in_box.sum(axis=1) + 2)
    by_nearest = past_labels[five_nearest(cases)].mean(axis=1)
    by_logistic, by_bayes = (model.predict_proba(cases)[:, 1] for model in (logistic, bayes))
    return by_logistic, by_tree, by_nearest, by_bayes


# %% [markdown] tags=["notes-next"]
# The star is a new payment, and the number above each panel is that model's score for it. Purple lines show what the model
# uses: the distance to the boundary, the box, the five closest cases, or the distances to the centres of the bell curves. The black rings outline those bell curves.


# %% heading="Far from past cases, the four models disagree" jupyter={"source_hidden": true}
# Figure: four models score one new case
def consulted(case):
    """What three of the models look at: the line's nearest point, the box, and the neighbours."""
    normal, offset = logistic.coef_[0], logistic.intercept_[0]
    foot = case - (case @ normal + offset) * normal / (normal @ normal)
    box = plane[box_of_point == tree.apply(case)]
    return foot, box, past[five_nearest(case)[0]]


ticks = np.linspace(0, 10, 101)
plane = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
box_of_point = tree.apply(plane)
titles = "Logistic", "Tree", "k-NN", "Naive Bayes"

figure, axes = panels(4, height=2.95)
for ax, title, shades in zip(axes, titles, four_scores(plane), strict=True):
    shades = shades.reshape(101, 101)
    ax.imshow(shades, extent=(0, 10, 0, 10), origin="lower", cmap="BuGn", vmin=0, vmax=2.2)
    ax.plot(*past[past_labels == 0].T, "o", ms=3.5, color=colors.GREY, mew=0)
    ax.plot(*past[past_labels == 1].T, "^", ms=6.5, color=colors.POSITIVE, mec="white", mew=0.4)
    ax.set(title=title, xlim=(0, 10), ylim=(0, 10), xticks=[], yticks=[], aspect="auto")
axes[0].set_ylabel("Distance from home →")
figure.supxlabel(
    "Amount →          ▲ fraud    ● honest    ★ new case    darker: higher score", size=12
)
normal, offset = logistic.coef_[0], logistic.intercept_[0]
axes[0].plot(ticks, -(offset + normal[0] * ticks) / normal[1], color=colors.INK, lw=1)
circle = np.array([np.cos(ticks * np.pi / 5), np.sin(ticks * np.pi / 5)]).T
for centre, variance in zip(bayes.theta_, bayes.var_, strict=True):
    axes[3].plot(*(centre + 1.5 * np.sqrt(variance) * circle).T, color=colors.INK, lw=1)


def draw_models(*axes, amount, distance):
    case = np.array([[amount, distance]])
    four, (foot, box, closest) = np.ravel(four_scores(case)), consulted(case)
    (x0, y0), (x1, y1) = box.min(axis=0), box.max(axis=0)
    workings = [
        np.vstack([case, foot]),
        np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]]),
        np.vstack([point for other in closest for point in (case, other)]),
        np.vstack([bayes.theta_[0], case, bayes.theta_[1]]),
    ]
    for ax, working, score, x in zip(axes, workings, four, [4.1, 2.5, 2.7, 6.1], strict=True):
        ax.plot(*working.T, color=colors.OTHER, lw=1.6)
        ax.plot(amount, distance, "*", ms=15, color=colors.OTHER, mec="white", mew=0.8)
        marks.label(ax, x, 10.6, f"{score:.2f}", colors.OTHER, size=14)
    return (
        f"The same case **scores from {four.min():.2f} to {four.max():.2f}**. "
        f"At the threshold 0.5, {(four >= 0.5).sum()} of the 4 models would flag it."
    )


four_models = explore(
    figure,
    draw_models,
    amount=Slider("Amount", steps(1, 9, 0.5), 2.5, drag=[Handle(ax, "x") for ax in axes]),
    distance=Slider(
        "Distance from home", steps(1, 9, 0.5), 3, drag=[Handle(ax, "y") for ax in axes]
    ),
    predict=Predict(
        "The four models agree about this case (★). Move it to the **top middle**, where few past cases lie. What scores will it get?",
        {
            "Scores more than 0.5 apart": "Each model draws its own boundary, and with few past cases nearby, the boundaries differ widely.",
            "Scores within 0.2 of each other": "The models saw the same data, but where cases are few, each relies on its own assumptions.",
            "All about 0.5": "A model need not be unsure where it has few cases. Three of these give scores near 0 or 1.",
        },
        answer="Scores more than 0.5 apart",
        at={"amount": 4.5, "distance": 8.5},
        show=True,
    ),
    presets={
        "Top middle": {"amount": 4.5, "distance": 8.5},
        "Plainly fraud": {"amount": 7.5, "distance": 7.5},
    },
    alt="Four maps of the score over amount and distance, from logistic regression, a tree, "
    "nearest neighbours and naive Bayes. The same new case gets a different score from each.",
)
four_models

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag the star about. The models agree deep among the honest cases, and deep among the frauds. They differ in between, just where
# the decisions are hard. Four different scores cannot all be the true chance of fraud. Until you have checked a model (lesson 8),
# trust its scores only to *rank* the cases.
#
# </details>

# %% [markdown] heading="A cautious model can flag nothing at all" notes="No score reaches 0.5, so the usual threshold flags nothing. The next slide tries lower thresholds." text=["Handwritten digits: the eights are our \u201cfrauds\u201d.", "", "| test images | eights | flagged at the threshold 0.5 |", "|:-:|:-:|:-:|", "| 899 | 87 | **0** |"]
# ## A real model that flags nothing
#
# Now for real data. Each case is an image of a handwritten digit, and the positives, our "frauds", are the eights. We train a logistic regression on half
# of the images, and score the other half, the **test set**.
#
# We make this model too cautious on purpose, by letting each training image count for very little (strong *regularisation*). With so little to go on, the model pulls every score towards
# the prevalence, which is about 10%.

# %%
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from etu_lab import datasets

digits = datasets.load("digits")
X_train, X_test, y_train, y = train_test_split(
    digits.X, digits.y, test_size=0.5, stratify=digits.y, random_state=0
)
model = make_pipeline(StandardScaler(), LogisticRegression())
model.fit(X_train, y_train, logisticregression__sample_weight=0.003)
scores = model.predict_proba(X_test)[:, 1]
print(f"{len(y)} images, {y.sum()} eights, and predict() flags {model.predict(X_test).sum()}")

# %% [markdown] tags=["not-in-deck"]
# scikit-learn's `predict()` uses the threshold 0.5, so it flags nothing. Try lower thresholds.

# %%
accuracy, f1 = metrics.get("accuracy"), metrics.get("f1")
thresholds = steps(0.02, 0.5, 0.005)
digit_f1 = np.array([f1.score(y, scores >= t) for t in thresholds])
digit_accuracy = np.array([accuracy.score(y, scores >= t) for t in thresholds])

# %% heading="The best threshold still misses about a quarter" jupyter={"source_hidden": true}
# Figure: the scores of the digits, and a threshold
heights = np.random.default_rng(0).uniform(-0.33, 0.33, len(y)) + y

figure, (left, right) = panels(2, widths=[4, 3])
left.set(title="Every test image", xlabel="Score", xlim=(0, 0.6), ylim=(-0.45, 1.65))
left.set_yticks([0, 1], ["other\ndigits", "eights"])
left.plot(scores[y == 0], heights[y == 0], "o", ms=3.5, color=colors.GREY, alpha=0.6, mew=0)
left.plot(scores[y == 1], heights[y == 1], "^", ms=6.5, color=colors.POSITIVE, mew=0)
right.set(title="Accuracy and F1", xlabel="Threshold", xlim=(0, 0.53), ylim=(-0.04, 1.04))
right.plot(thresholds, digit_accuracy, color=colors.INK)
right.plot(thresholds, digit_f1, color=colors.OTHER)
marks.label(right, 0.52, 0.76, "accuracy", colors.INK, ha="right")
marks.label(right, 0.3, 0.45, "F1", colors.OTHER)


def draw_digits(left, right, threshold):
    flags, now = scores >= threshold, thresholds.index(threshold)
    left.axvspan(threshold, 0.6, color=colors.INK, alpha=0.07, lw=0)
    left.axvline(threshold, color=colors.INK, lw=1.5)
    marks.label(left, threshold + 0.007, 1.5, "flag →")
    right.plot(threshold, digit_accuracy[now], "o", ms=11, color=colors.INK)
    right.plot(threshold, digit_f1[now], "o", ms=11, color=colors.OTHER)
    return (
        f"The threshold {threshold:g} flags {flags.sum()} images, and **misses {y[~flags].sum()} "
        f"of the {y.sum()} eights**. Accuracy is {digit_accuracy[now]:.2f} and F1 is {digit_f1[now]:.2f}."
    )


digit_threshold = explore(
    figure,
    draw_digits,
    threshold=Slider("Threshold", thresholds, 0.5, drag=[Handle(left), Handle(right)]),
    predict=Predict(
        "Lower the threshold to where F1 peaks. How many of the 87 eights will still be missed?",
        {
            "None": "To catch the lowest-scoring eights, you would have to flag hundreds of other digits.",
            "Three or four": "More are missed. At lower thresholds, each extra eight costs too many false alarms.",
            "About a quarter": "These eights score no higher than many other digits, so catching them would lower F1.",
        },
        answer="About a quarter",
        at={"threshold": 0.175},
        show=True,
    ),
    presets={"Near the peak": {"threshold": 0.175}, "Catch every eight": {"threshold": 0.08}},
    alt="The scores of eights and of other digits, all below 0.5, beside accuracy and F1 against "
    "the threshold. F1 is 0 at 0.5 and peaks at about 0.75 near 0.18.",
)
digit_threshold

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag the threshold line in the left panel. Most eights score higher than the other digits, so the ranking is good. But no score
# reaches 0.5, so F1 at that threshold is 0. Even the best threshold misses about a quarter of the eights.
#
# </details>
#
# Trying every threshold on labelled cases, and keeping the best, is called **tuning**.

# %% [markdown] tags=["not-in-deck"]
# The library's `pu.tune` tunes for F1, in finer steps than our slider.

# %%
best = pu.tune(y, scores)  # its "utility" is the value of the metric
print(f"threshold {best.threshold:.3f}, F1 {best.utility:.2f}")

# %% [markdown]
# The model went from useless to useful with no retraining. The tuned F1 is a little too high, though, because we measured it on the very images
# that chose the threshold. Lesson 3 comes back to that.

# %% [markdown] tags=["notes-next"]
# ## Four views of one ranking
#
# Often the threshold is not yours to choose. If the team has time for 60 reviews, it takes the 60 highest
# scores, and when someone is off sick it takes 40. This is a **workforce constraint**. Only scores can
# meet it, since a list of yes and no does not say which 40.
#
# So sort the cases by score, and count the frauds among the top $k$, for every number of reviews $k$.

# %% [markdown] heading="One ranking gives four curves" notes="Ask who has a fixed number of reviews, beds or phone calls to hand out. For them the ranking is all that matters." text=["Review the $k$ highest scores, for every $k$.", "", "| curve | it shows |", "|:--|:--|", "| ROC | recall against the share of honest cases flagged |", "| precision\u2013recall | precision against recall |", "| lift | how many times more fraud than at random |", "| profit | 5 for each catch, less 1 for each review |"]
# Four well-known curves are drawn from those counts. Each has one point for each $k$, and so for each threshold.
#
# - **ROC** (receiver operating characteristic): recall against the *false positive rate*, the share of honest cases that are flagged.
# - **Precision–recall:** precision against recall. The area under it is the *average precision*.
# - **Lift:** how many times more fraud you find than by reviewing $k$ cases at random.
# - **Profit:** what the frauds caught are worth, less a cost of 1 for each review.

# %%
order = np.argsort(-scores)
k = np.arange(1, len(y) + 1)
tp = y[order].cumsum()  # the frauds among the top k

recall, precision = tp / y.sum(), tp / k
false_positive_rate = (k - tp) / (y == 0).sum()
lift = precision / y.mean()


def profit_of(worth):
    return worth * tp - k  # each review costs 1


# %% [markdown] tags=["notes-next"]
# For the digits, a "fraud" is an eight. A caught fraud is worth 5 to begin with. In the first three panels, the dotted line shows what a random ranking would get.

# %% heading="When a catch is worth less, fewer reviews pay" jupyter={"source_hidden": true} notes="Some reviews still pay because this model's scores are too low: its highest-scoring cases are mostly eights."
# Figure: ROC, precision–recall, lift and profit
figure, (roc_ax, pr_ax, lift_ax, profit_ax) = panels(4, height=3.1)
unit = {"xlim": (-0.04, 1.04), "ylim": (0, 1.05), "yticks": [0, 0.5, 1]}
roc_ax.set(title="ROC", xlabel="False positive rate", ylabel="Recall", **unit)
pr_ax.set(title="Precision–recall", xlabel="Recall", ylabel="Precision", **unit)
lift_ax.set(title="Lift", xlabel="Reviews, k", xlim=(-15, 415), ylim=(0, 11), yticks=[0, 1, 5, 10])
profit_ax.set(title="Profit", xlabel="Reviews, k", xlim=(-15, 415), ylim=(-270, 780))
views = [(roc_ax, false_positive_rate, recall), (pr_ax, recall, precision), (lift_ax, k, lift)]
for ax, across, up in views:
    ax.plot(across, up, color=colors.INK, lw=2)
for ax in roc_ax, pr_ax:
    ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    ax.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
for ax, across, up in (
    (roc_ax, [0, 1], [0, 1]),
    (pr_ax, [0, 1], [y.mean()] * 2),
    (lift_ax, [0, 400], [1, 1]),
):
    marks.line(ax, across, up, colors.GREY, ls=":", lw=1.2)
roc_ax.text(0.42, 0.27, "random", color=colors.GREY)
profit_ax.axhline(0, color=colors.FAINT, lw=1.2)


def draw_views(*axes, reviews, worth):
    profit, now = profit_of(worth), reviews - 1
    profit_ax.plot(k, profit, color=colors.INK, lw=2)
    profit_ax.plot(k[profit.argmax()], profit.max() + 90, "v", color=colors.INK, ms=9)
    for ax, across, up in [*views, (profit_ax, k, profit)]:
        ax.plot(across[now], up[now], "o", ms=12, c=colors.OTHER, mec="white", clip_on=False)
    return (
        f"The top {reviews} cases (threshold {scores[order[now]]:.3f}) hold {tp[now]} of the {y.sum()} "
        f"frauds: a precision of {precision[now]:.2f} and a lift of {lift[now]:.1f}. "
        f"**Profit peaks at {k[profit.argmax()]} reviews** (▼)."
    )


four_views = explore(
    figure,
    draw_views,
    reviews=Slider(
        "Reviews, k", steps(10, 400, 10), 200, drag=[Handle(lift_ax), Handle(profit_ax)]
    ),
    worth=Slider("A caught fraud is worth", steps(2, 10), 5),
    predict=Predict(
        "If a catch is worth **2**, not 5, a review must succeed half the time to pay. No score reaches 0.5. How many reviews are best?",
        {
            "Still 106": "A catch is worth less, so reviews far down the ranking no longer pay.",
            "Fewer, but still about 60": "The top of the ranking is nearly all fraud, although its scores are below 0.5.",
            "None: no review can pay": "That would be right if the scores were true probabilities. This model's top scores are far too low.",
        },
        answer="Fewer, but still about 60",
        at={"worth": 2},
        show=True,
    ),
    presets={"Short of staff": {"reviews": 40}, "A catch is worth 10": {"worth": 10}},
    alt="The ROC, precision-recall, lift and profit curves of the digits model, with a dot on each "
    "for the same threshold. Only the profit curve has a peak.",
)
four_views

# %% [markdown]
# <details><summary>What to notice</summary>
#
# When you change what a caught fraud is worth, only the profit curve moves. The other three curves describe
# the ranking alone, so they cannot tell you which threshold is best.
#
# Now drag the dot on the profit curve. The four dots all show the same number of reviews. At 200 reviews the ROC dot is close to the perfect corner, at the top left, yet precision shows that most of the flags are
# false alarms. Honest cases are so common that a small share of them outnumbers all the frauds.
#
# </details>

# %% [markdown] heading="AUC judges only the ranking" text=["$$\\text{AUC} = P(\\text{a fraud outscores an honest case})$$", "", "It is the area under the ROC curve.", "", "The model that flagged nothing has an AUC of **0.969**."]
# The area under the ROC curve, **AUC**, is the chance that a random fraud outscores a random honest case.
# A random ranking gets 0.5 and a perfect one gets 1. AUC ignores the threshold, so it is high even for our model that flagged nothing.

# %%
from sklearn.metrics import average_precision_score, roc_auc_score

pairs = scores[y == 1][:, None] > scores[y == 0]
print(f"pairs in the right order {pairs.mean():.3f}, library AUC {roc_auc_score(y, scores):.3f}")

# Average precision is the mean of the precision at each fraud, going down the ranking.
ours, library = precision[y[order] == 1].mean(), average_precision_score(y, scores)
print(f"average precision {ours:.3f}, library {library:.3f}")

# %% [markdown]
# If you know what each mistake costs, use the profit curve. Often nobody does, and the team is handed a
# metric such as F1 instead. The rest of this course is about that situation.
#
# ## Exercises
#
# ### Exercise 1.2 · A ranking is enough
#
# Eight cases, from the highest score to the lowest, have the labels 1, 0, 1, 1, 0, 0, 1, 0. What is the
# precision of the top four? What is the AUC? Give fractions, or two decimals.

# %%
top_four, auc = ..., ...
check("1.2", [top_four, auc])


# %% [markdown]
# <details><summary>Hint</summary>
#
# There are 4 × 4 pairs of a fraud and an honest case. For each fraud, count the honest cases below it.
#
# </details>
# <details><summary>Solution</summary>
#
# Three of the top four are fraud. The four frauds outrank 4, 3, 3 and 1 honest cases. Neither answer
# needed the scores themselves.
#
# ```python
# top_four, auc = 3 / 4, (4 + 3 + 3 + 1) / 16
# ```
#
# </details>
#
# ### Exercise 1.3 · How many reviews?
#
# A review costs 1, and a caught fraud is worth `worth`. The arrays `y` and `scores` hold the cases' labels and scores, in no
# particular order. Return the number of reviews with the highest profit. It may be 0.


# %%
def best_reviews(y, scores, worth):
    return ...


check("1.3", best_reviews)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Sort the labels by falling score. Each review then adds `worth * label - 1` to the profit. Start the
# running total with a 0, for no reviews.
#
# </details>
# <details><summary>Solution</summary>
#
# The running total of the gains is the profit curve. With a 0 in front, position $k$ holds the profit of $k$ reviews, so `argmax` gives the best $k$.
#
# ```python
# def best_reviews(y, scores, worth):
#     gains = worth * y[np.argsort(-scores)] - 1
#     return np.append(0, gains.cumsum()).argmax()
# ```
#
# </details>
#
# ### Exercise 1.4 · The better AUC loses
#
# *About ten minutes.* Two models rank the same eight cases, of which three are fraud. For each model, give a list of the eight labels, from its highest score to its lowest. The first model must
# have the higher AUC, and yet the second must reach the higher F1 at its best threshold.

# %%
first, second = ..., ...
check("1.4", [first, second])

# %% [markdown]
# <details><summary>Hint</summary>
#
# AUC depends on how far down every fraud is ranked. F1 does not depend on how far below the threshold a missed fraud lies.
#
# </details>
# <details><summary>Solution</summary>
#
# The second model ranks one fraud last, so its AUC is 0.67 against 0.80 for the first. But its top two cases are both fraud, and flagging them gives an F1 of 0.80 against 0.75 for the first model's best threshold.
# So choose a model by the metric that you will be judged by.
#
# ```python
# first, second = [1, 0, 1, 0, 1, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0, 1]
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. A classifier is a score and a threshold. Choose the threshold yourself.", "2. When positives are rare, compare accuracy with flagging nothing.", "3. To choose a threshold, you need costs or a metric."]
# ## Remember
#
# 1. A classifier is a score and a threshold. Keep the scores, and choose the threshold yourself.
# 2. When positives are rare, accuracy mostly counts the easy negatives. Compare it with flagging nothing.
# 3. ROC, precision–recall and lift describe a ranking. To choose a threshold, you need costs or a metric.

# %% [markdown]
# *In the sources:* this lesson follows the first half of the blog post "The Basics of Classifier Evaluation: Part 2".
# The paper defines the confusion matrix in Section 2.
#
# ← [Start here](00_start_here.ipynb) ·
# [2 · Metrics](02_metrics.ipynb) →
