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
# *About 30 minutes.* Afterwards you can
#
# - turn scores into decisions, and judge them by accuracy, precision, recall and F1;
# - say where a model's scores come from, and why 0.5 is not a special one;
# - read a threshold off an ROC, precision–recall, lift or profit curve.
#
# Choose **Run ▸ Run All Cells** to wake the sliders.

# %% tags=["talk"]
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

# %% [markdown] notes="Have the room fill in the four cells before you read them out." tags=["slide"]
# ## Ten cases, by hand
#
# Here are ten cases, with the truth as it later came out. A fraud is a *positive*.
#
# | case | A | B | C | D | E | F | G | H | I | J |
# |:--|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|
# | score | 0.90 | 0.60 | 0.45 | 0.40 | 0.30 | 0.20 | 0.15 | 0.10 | 0.05 | 0.02 |
# | fraud? | **yes** | no | **yes** | **yes** | no | no | no | no | no | no |
#
# Pick a **threshold**, and flag every case that scores at least that much. At 0.5 you flag A and B.
# Each case now falls into one of four cells, which make up the **confusion matrix**:
#
# | | fraud | honest |
# |:--|:--|:--|
# | **flagged** | caught, or *true positive*: TP = 1 | false alarm, or *false positive*: FP = 1 |
# | **passed** | missed, or *false negative*: FN = 2 | cleared, or *true negative*: TN = 6 |

# %% [markdown] tags=["slide"]
# A **metric** boils the four counts down to one number.
#
# | metric | it asks | formula | here |
# |:--|:--|:--|:-:|
# | accuracy | How many decisions were right? | (TP + TN) / cases | 7/10 |
# | precision | How many of the flags were fraud? | TP / flagged | 1/2 |
# | recall | How much of the fraud was flagged? | TP / frauds | 1/3 |
# | F1 | Are precision and recall *both* high? | 2 TP / (flagged + frauds) | 2/5 |

# %% [markdown]
# F1 is the harmonic mean of precision and recall, so it stays close to the lower of the two. In code,
# with `y` for the true labels and a 1 for each fraud:

# %%
ten_scores = np.array([0.9, 0.6, 0.45, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05, 0.02])
ten_labels = np.array([1, 0, 1, 1, 0, 0, 0, 0, 0, 0])


def f1_score(y, flags):
    return 2 * (y * flags).sum() / (flags.sum() + y.sum())


# %% [markdown]
# The library has all four by name. Try three thresholds, the first so high that nothing is flagged.

# %%
accuracy, f1 = metrics.get("accuracy"), metrics.get("f1")
for threshold in 1.0, 0.5, 0.35:
    flags = ten_scores >= threshold
    print(
        f"threshold {threshold:.2f}:  accuracy {accuracy.score(ten_labels, flags):.2f}  "
        f"our F1 {f1_score(ten_labels, flags):.2f}  library F1 {f1.score(ten_labels, flags):.2f}"
    )

# %% [markdown]
# One set of scores gave three very different classifiers. And by accuracy, the cut at 0.5 is no better
# than going home.
#
# ## When fraud is rare
#
# Real fraud is far rarer than 3 cases in 10. The share of cases that are positive is called the
# **prevalence**. Below is a simulated model that tells fraud from honest cases equally well at any
# prevalence, and whose scores are true probabilities: of the cases that it scores 0.2, one in five is
# fraud. (Lesson 3 shows how it is made.)

# %% tags=["talk"]
fraud_percents = log_steps(0.5, 50)
fraud_worlds = [populations.Binormal(percent / 100) for percent in fraud_percents]


def verdicts(threshold):
    """At each prevalence: the shares caught and flagged, the accuracy and the F1."""
    caught, flagged = np.transpose([world.rates(threshold) for world in fraud_worlds])
    frauds = np.array(fraud_percents) / 100
    mistakes = (flagged - caught) + (frauds - caught)
    return caught, flagged, 1 - mistakes, 2 * caught / (flagged + frauds)


# %% jupyter={"source_hidden": true} tags=["talk"]
# Figure: a thousand cases, and two verdicts on them
crowd_y, crowd_x = np.divmod(np.random.default_rng(3).permutation(1000), 50)

figure, (left, right) = panels(2, widths=[4, 3])
left.set(title="1,000 typical cases (counts rounded)", xlim=(-1, 50), ylim=(-0.8, 19.8))
left.set_axis_off()
left.plot(crowd_x, crowd_y, "o", ms=4, color=colors.FAINT, mew=0)
right.set(title="Two verdicts", ylim=(-0.05, 1.07), yticks=[0, 0.25, 0.5, 0.75, 1])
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
        f"The model is {by_accuracy[now]:.1%} accurate and **catches {recall}** of the fraud, "
        f"for an F1 of {by_f1[now]:.2f}."
    )


accuracy_lies = explore(
    figure,
    draw_crowd,
    percent=Slider("Fraud, % of cases", fraud_percents, 1, drag=Handle(right)),
    threshold=Slider("Threshold", steps(0.1, 0.7, 0.05), 0.5),
    predict=Predict(
        "This model is 99% accurate, and catches almost nothing. Lower its threshold from 0.5 to **0.1**. What happens?",
        {
            "Accuracy and F1 both rise": "Each new flag is probably a false alarm, and accuracy counts that against it.",
            "Accuracy falls, and F1 rises": "Most new flags are wrong, which accuracy minds. But at last some fraud is caught.",
            "Accuracy and F1 both fall": "That takes 0.5 for the best cut under any metric. It is only the best for accuracy.",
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
# Accuracy gets slightly *worse*, while F1 is nine times what it was. The scores were useful
# all along. The cut at 0.5 threw them away.
#
# Now reset, and drag the dots on the right. When half the cases are fraud, both verdicts are 0.77. At 1% fraud,
# accuracy has climbed to 0.99 while F1 has sunk to 0.02. Nearly all of that accuracy is true negatives,
# which you get free by passing everything. F1 does not count them.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "99% accurate means good."** Ask first what flagging nothing would score. If
# > 1% of cases are fraud, that is 99% too.

# %% [markdown] tags=["slide"]
# ## Where scores come from
#
# A model is trained on labels of 0 and 1, so how does it come up with a 0.7?
#
# - **Logistic regression** draws a line, and squashes a case's signed distance from it into the range from 0 to 1.
# - **A decision tree** cuts the cases into boxes, and reports the share of fraud in the case's box.
# - **Nearest neighbours** (k-NN) reports the share of fraud among the most similar past cases, here five.
# - **Naive Bayes** fits a bell curve to each class, one feature at a time, and applies Bayes' rule.

# %% [markdown]
# Two more are relatives of the first. A **support vector machine** (SVM) also measures a signed distance from a boundary, but does not squash it. That
# *margin* can be any number, and its usual cut is at 0. A **neural network** learns new features layer by layer, and its last layer is
# commonly a logistic regression on those.
#
# For a tree, two frauds out of two is thin evidence for a score of 1. So the *Laplace correction* adds an imaginary case of each kind:
# (frauds + 1) / (cases + 2), here 3/4.
#
# Train the first four on 80 made-up payments with two features, the amount and the distance from home.

# %%
rng = np.random.default_rng(5)
past = np.vstack([rng.normal(3.8, 1.4, (60, 2)), rng.normal(6.4, 1.2, (20, 2))])
past_labels = np.repeat([0, 1], [60, 20])

logistic = LogisticRegression().fit(past, past_labels)
tree = DecisionTreeClassifier(min_samples_leaf=4, random_state=0).fit(past, past_labels)
nearest = KNeighborsClassifier(5).fit(past, past_labels)
bayes = GaussianNB().fit(past, past_labels)


def four_scores(cases):
    in_box = tree.apply(cases)[:, None] == tree.apply(past)
    laplace = (in_box @ past_labels + 1) / (in_box.sum(axis=1) + 2)
    others = [model.predict_proba(cases)[:, 1] for model in (logistic, nearest, bayes)]
    return others[0], laplace, others[1], others[2]


def consulted(case):
    """What three of the models look at: the line's nearest point, the box, and the neighbours."""
    normal, offset = logistic.coef_[0], logistic.intercept_[0]
    foot = case - (case @ normal + offset) * normal / (normal @ normal)
    box = plane[box_of_point == tree.apply(case)]
    closest = past[np.argsort(((past - case) ** 2).sum(axis=1))[:5]]
    return foot, box, closest


ticks = np.linspace(0, 10, 201)
plane = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
box_of_point = tree.apply(plane)

# %% [markdown]
# The star is a new payment, and the purple lines show what each model consults to score it.

# %% jupyter={"source_hidden": true}
# Figure: four models score one new case
titles = "Logistic", "Tree", "k-NN", "Naive Bayes"

figure, axes = panels(4, height=2.95)
for ax, title, shades in zip(axes, titles, four_scores(plane), strict=True):
    shades = shades.reshape(201, 201)
    ax.imshow(shades, extent=(0, 10, 0, 10), origin="lower", cmap="BuGn", vmin=0, vmax=2.2)
    ax.plot(*past[past_labels == 0].T, "o", ms=3.5, color=colors.GREY, mew=0)
    ax.plot(*past[past_labels == 1].T, "^", ms=6.5, color=colors.POSITIVE, mec="white", mew=0.4)
    ax.set(title=title, xlim=(0, 10), ylim=(0, 10), xticks=[], yticks=[], aspect="auto")
axes[0].set_ylabel("Distance from home →")
figure.supxlabel("Amount →          ▲ fraud    ● honest    darker: a higher score", size=12)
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
        f"A threshold of 0.5 flags it under {(four >= 0.5).sum()} of the 4 models."
    )


four_models = explore(
    figure,
    draw_models,
    amount=Slider("Amount", steps(1, 9, 0.5), 2.5, drag=[Handle(ax, "x") for ax in axes]),
    distance=Slider(
        "Distance from home", steps(1, 9, 0.5), 3, drag=[Handle(ax, "y") for ax in axes]
    ),
    predict=Predict(
        "All four learnt from the same cases, and they agree about this one. Move it to the **top of the border** between the crowds, where few past cases lie. What will they say?",
        {
            "Scores more than 0.5 apart": "Each draws the border in its own way, and the border is where that shows.",
            "Scores within 0.2 of each other": "The same data do not mean the same answer. Where cases are few, each model falls back on its own habits.",
            "All four: about 0.5": "That treats a score as a fact about the case. It is as much a fact about the model.",
        },
        answer="Scores more than 0.5 apart",
        at={"amount": 4.5, "distance": 8.5},
        show=True,
    ),
    presets={
        "On the border": {"amount": 4.5, "distance": 8.5},
        "Plainly fraud": {"amount": 7.5, "distance": 7.5},
    },
    alt="Four maps of the score over amount and distance, from logistic regression, a tree, "
    "nearest neighbours and naive Bayes. The same new case gets a different score from each.",
)
four_models

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag the star about. They agree deep inside each crowd, and differ along the border, which is just where
# the decisions are hard. They cannot all be the true chance of fraud. Until you have checked (lesson 8),
# trust a score only to *rank* the cases.
#
# </details>
#
# ## A real model that flags nothing
#
# Handwritten digits will stand in for the cases, and an 8 is a fraud. We train a logistic model on half
# of the images and score the rest. We penalise large coefficients heavily (scikit-learn's $C$, given here as a small weight for each
# image). That makes the model cautious: it pulls every score towards
# the prevalence, which is about 10%.

# %%
digits = datasets.load("digits")
X_train, X_test, y_train, y = train_test_split(
    digits.X, digits.y, test_size=0.5, stratify=digits.y, random_state=0
)
model = make_pipeline(StandardScaler(), LogisticRegression())
model.fit(X_train, y_train, logisticregression__sample_weight=0.003)
scores = model.predict_proba(X_test)[:, 1]
print(f"{len(y)} images, {y.sum()} eights, and predict() flags {model.predict(X_test).sum()}")

# %% [markdown]
# `predict()` cuts at 0.5 without asking you. Let us try the other cuts.

# %%
cuts = steps(0.02, 0.5, 0.005)
digit_f1 = np.array([f1.score(y, scores >= cut) for cut in cuts])
digit_accuracy = np.array([accuracy.score(y, scores >= cut) for cut in cuts])

# %% jupyter={"source_hidden": true}
# Figure: the scores of the digits, and a threshold
heights = np.random.default_rng(0).uniform(-0.33, 0.33, len(y)) + y

figure, (left, right) = panels(2, widths=[4, 3])
left.set(title="Every test image", xlabel="Score", xlim=(0, 0.6), ylim=(-0.45, 1.65))
left.set_yticks([0, 1], ["other\ndigits", "eights"])
left.plot(scores[y == 0], heights[y == 0], "o", ms=3.5, color=colors.GREY, alpha=0.6, mew=0)
left.plot(scores[y == 1], heights[y == 1], "^", ms=6.5, color=colors.POSITIVE, mew=0)
right.set(title="Two verdicts", xlabel="Threshold", xlim=(0, 0.53), ylim=(-0.04, 1.04))
right.plot(cuts, digit_accuracy, color=colors.INK)
right.plot(cuts, digit_f1, color=colors.OTHER)
marks.label(right, 0.52, 0.76, "accuracy", colors.INK, ha="right")
marks.label(right, 0.3, 0.45, "F1", colors.OTHER)


def draw_digits(left, right, threshold):
    flags, now = scores >= threshold, cuts.index(threshold)
    left.axvspan(threshold, 0.6, color=colors.INK, alpha=0.07, lw=0)
    left.axvline(threshold, color=colors.INK, lw=1.5)
    marks.label(left, threshold + 0.007, 1.5, "flag →")
    right.plot(threshold, digit_accuracy[now], "o", ms=11, color=colors.INK)
    right.plot(threshold, digit_f1[now], "o", ms=11, color=colors.OTHER)
    return (
        f"The cut at {threshold:g} flags {flags.sum()} of the images and catches {y[flags].sum()} "
        f"of the {y.sum()} eights. Accuracy is {digit_accuracy[now]:.2f} and **F1 is {digit_f1[now]:.2f}**."
    )


digit_threshold = explore(
    figure,
    draw_digits,
    threshold=Slider("Threshold", cuts, 0.5, drag=[Handle(left), Handle(right)]),
    predict=Predict(
        "Bring the threshold down to where F1 peaks. How many of the eights will that cut still miss?",
        {
            "None": "The best F1 is not the best recall. The last few eights hide among hundreds of other digits.",
            "A handful": "The last few cost many false alarms each, and F1 stops well before that.",
            "About a quarter": "F1 gives up on the eights that look most like other digits.",
        },
        answer="About a quarter",
        at={"threshold": 0.175},
        show=True,
    ),
    presets={"Near the peak": {"threshold": 0.175}, "Too eager": {"threshold": 0.08}},
    alt="The scores of eights and of other digits, all below 0.5, beside accuracy and F1 against "
    "the threshold. F1 is 0 at 0.5 and peaks at about 0.75 near 0.18.",
)
digit_threshold

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag the threshold line. The eights sit well to the right of the other digits. The ranking is good, but no score
# reaches 0.5, so F1 there is 0. Even the best cut misses about a quarter of them, since catching the rest
# would take too many false alarms.
#
# </details>
#
# `pu.tune` tries every cut and returns the best:

# %%
best = pu.tune(y, scores)
print(f"threshold {best.threshold:.3f}, F1 {best.utility:.2f}")

# %% [markdown]
# That went from useless to useful with no retraining. (We chose the cut on the very images that we
# judged it on, which flatters it a little. Lesson 3 comes back to that.)
#
# ## Four views of one ranking
#
# Often the threshold is not yours to choose. If the team has time for 60 reviews, it takes the 60 highest
# scores, and when someone is off sick it takes 40. This is a **workforce constraint**, and only scores can
# meet it: a list of yes and no does not say which 40. So sort the cases once, and count the frauds caught
# among the top $k$, for every $k$.

# %%
order = np.argsort(-scores)
k = np.arange(1, len(y) + 1)
tp = y[order].cumsum()

recall, precision = tp / y.sum(), tp / k
false_alarm_rate = (k - tp) / (y == 0).sum()
lift = precision / y.mean()


def profit_of(worth):
    return worth * tp - k  # each review costs 1


# %% [markdown] tags=["slide"]
# Four well-known curves are drawn from those counts. Each has one point for each threshold.
#
# - **ROC:** recall against the *false alarm rate*, the share of honest cases that are flagged.
# - **Precision–recall:** how clean the flags are, against how complete.
# - **Lift:** how many times more fraud you find than by reviewing $k$ cases at random.
# - **Profit:** what the frauds caught are worth, less a cost of 1 for each review.

# %% jupyter={"source_hidden": true}
# Figure: ROC, precision–recall, lift and profit
figure, (roc_ax, pr_ax, lift_ax, profit_ax) = panels(4, height=3.1)
unit = {"xlim": (-0.04, 1.04), "ylim": (0, 1.05), "yticks": [0, 0.5, 1]}
roc_ax.set(title="ROC", xlabel="False alarm rate", ylabel="Recall", **unit)
pr_ax.set(title="Precision–recall", xlabel="Recall", ylabel="Precision", **unit)
lift_ax.set(title="Lift", xlabel="Reviews, k", xlim=(-15, 415), ylim=(0, 11), yticks=[0, 1, 5, 10])
profit_ax.set(title="Profit", xlabel="Reviews, k", xlim=(-15, 415), ylim=(-270, 780))
views = [(roc_ax, false_alarm_rate, recall), (pr_ax, recall, precision), (lift_ax, k, lift)]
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
        f"{reviews} reviews mean a threshold of {scores[order[now]]:.3f}. They catch "
        f"**{tp[now]} of the {y.sum()} eights**, at a precision of {precision[now]:.2f} and a lift "
        f"of {lift[now]:.1f}. Profit peaks (▼) at {k[profit.argmax()]} reviews."
    )


four_views = explore(
    figure,
    draw_views,
    reviews=Slider(
        "Reviews, k", steps(10, 400, 10), 200, drag=[Handle(lift_ax), Handle(profit_ax)]
    ),
    worth=Slider("A caught fraud is worth", steps(2, 10), 5),
    predict=Predict(
        "Let a caught fraud be worth only **2**, so that a review must succeed half the time to pay. No score here reaches 0.5. What is the best number of reviews?",
        {
            "The same: the ranking has not changed": "The ranking says which cases to review. How many depends on what they are worth.",
            "Fewer, but still about 60": "The top of the ranking is nearly all eights, whatever the scores say.",
            "None: no review can pay": "That takes the scores for true chances. This model's are far too cautious.",
        },
        answer="Fewer, but still about 60",
        at={"worth": 2},
        show=True,
    ),
    presets={"Short of staff": {"reviews": 40}, "Fraud is dear": {"worth": 10}},
    alt="The ROC, precision-recall, lift and profit curves of the digits model, with a dot on each "
    "for the same threshold. Only the profit curve has a peak.",
)
four_views

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Only the profit curve changes. The other three describe
# the ranking, and leave the choice to you. A best threshold exists only once you say what you want.
#
# Drag the dot on the profit curve: the four dots are one decision. At 200 reviews the ROC dot looks close to perfect, yet most of the flags are
# false alarms. When honest cases are many, a small share of them is a lot.
#
# </details>
#
# The area under the ROC curve, **AUC**, is the chance that a random fraud outscores a random honest case.
# It judges the ranking alone, and so it gives high marks to the model whose `predict()` found nothing:

# %%
pairs = scores[y == 1][:, None] > scores[y == 0]
print(f"pairs in the right order {pairs.mean():.3f}, library AUC {roc_auc_score(y, scores):.3f}")

# %% [markdown]
# If you know what each mistake costs, use the profit curve. Often nobody does, and the team is handed a
# metric such as F1 instead. The rest of this course is about that situation.
#
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 1.1 · The vendor's model
#
# Of 1,000 cases, 20 are fraud. A model flags 10 cases, and 6 of those are fraud. What are its accuracy
# and its F1?

# %%
its_accuracy, its_f1 = ..., ...
check("1.1", [its_accuracy, its_f1])

# %% [markdown]
# <details><summary>Hint</summary>
#
# Fill in the confusion matrix first. There are two kinds of mistake. Give three decimals, or a fraction.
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
#
# ### Exercise 1.2 · A ranking is enough
#
# Eight cases, from the highest score to the lowest, have the labels 1, 0, 1, 1, 0, 0, 1, 0. What is the
# precision of the top four? What is the AUC?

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
# A review costs 1, and a caught fraud is worth `worth`. Given arrays of labels and scores in no
# particular order, return the number of reviews with the highest profit. It may be 0.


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
# With the 0 in front, a position in the array is a number of reviews.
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
# *About ten minutes.* Two models rank the same eight cases, of which three are fraud. Write out each one's labels, from its highest score to its lowest, so that the first
# has the higher AUC, and yet the second reaches the higher F1 at its best cut.

# %%
first, second = ..., ...
check("1.4", [first, second])

# %% [markdown]
# <details><summary>Hint</summary>
#
# AUC minds how far down each fraud is. Once F1 has given up on a fraud, it does not care where that one lies.
#
# </details>
# <details><summary>Solution</summary>
#
# The second model buries one fraud, and its AUC is 0.67 against 0.80. But its top two are clean, for an F1 of 0.80 against 0.75. So choose a model by the metric
# that you will be judged by.
#
# ```python
# first, second = [1, 0, 1, 0, 1, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0, 1]
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. A classifier is a score and a threshold. Keep the scores, and choose the threshold yourself.
# 2. When positives are rare, accuracy mostly counts the easy negatives. Compare it with flagging nothing.
# 3. ROC, precision–recall and lift describe a ranking. To choose a cut, you need costs or a metric.

# %% [markdown]
# *In the sources:* this lesson follows the first half of "The Basics of Classifier Evaluation: Part 2".
# The paper defines the confusion matrix in Section 2.
#
# ← [Start here](00_start_here.ipynb) ·
# [2 · Metrics](02_metrics.ipynb) →
