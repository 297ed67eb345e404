# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 9 · Misspecification
#
# ### Can a model with unchanged AUC ruin ETU?
#
# The review team retrains its model. Fraud is rare, so somebody helpfully throws away most of the
# honest cases first. The new model ranks cases exactly as the old one did, so its AUC is unchanged.
# By its own calculation ETU now expects a far better F1 than before, and yet the daily F1 falls. What went wrong?
#
# *About 55 minutes.* Afterwards you can
#
# - work out what wrong probabilities cost ETU, and why a threshold tuned on labels escapes;
# - tell an error that more data will cure from one that it will not;
# - repair a model whose probabilities are wrong.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

# %%
from functools import cache

import numpy as np
from scipy.special import expit, logit, ndtri
from sklearn.linear_model import LogisticRegression

from etu_lab import calibration, etu, populations, pu
from etu_lab.estimators import ETUClassifier, Isotron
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
    steps,
)

# %% [markdown] tags=["notes-next"]
# ## ETU's forecast, and its actual F1
#
# In lesson 4, cases A and B had true chances of fraud $\eta = (0.8, 0.3)$. This time we
# know only a model's estimates, $\hat\eta = (0.9, 0.6)$: the right order, but too
# high. ETU has to weigh the four outcomes by the model's chances.

# %% [markdown] heading="The right order is not enough for ETU" notes="Both rows weigh the same F1 values, first by the model's chances and then by the true ones. The full table is below, to work on the board." text=["| | chance of A | of B | flag A: F1 | flag both: F1 |", "|:--|:-:|:-:|:-:|:-:|", "| by the model | 0.9 | 0.6 | 0.72 | **0.82** |", "| in truth | 0.8 | 0.3 | **0.72** | 0.65 |", "", "The model and the truth expect most from different decisions."]
# | the frauds are | model's chance | true chance | F1: flag A | F1: flag both |
# |:--|:-:|:-:|:-:|:-:|
# | A and B | 0.54 | 0.24 | 2/3 | 1 |
# | A alone | 0.36 | 0.56 | 1 | 2/3 |
# | B alone | 0.06 | 0.06 | 0 | 2/3 |
# | neither | 0.04 | 0.14 | 0 | 0 |
# | **expected by the model** | | | 0.72 | **0.82** |
# | **expected in truth** | | | **0.72** | 0.65 |

# %% [markdown] heading="ETU's forecast is not what it earns" notes="Only the forecast can be computed from the model. The actual F1 and the regret need the truth." text=["| ETU flags both cases | F1 |", "|:--|:-:|", "| its **forecast**, by the model's chances | 0.82 |", "| its **actual F1**, by the true chances | 0.65 |", "| flagging A alone, by the true chances | 0.72 |", "", "Its **regret** is 0.72 \u2212 0.65 = 0.07."]
# ETU flags both cases. Its **forecast** is the F1 that it expects by the model's chances, 0.82. Its **actual F1** is what that decision earns on average, by the true chances: 0.65.
#
# Flagging A alone would have earned 0.72. The difference of 0.07 is ETU's **regret**.

# %%
truth, reported = [0.8, 0.3], [0.9, 0.6]
decision = etu.optimum(reported)  # decide by the model
actual = etu.utility(truth, decision.labels)  # value that decision by the truth
regret = etu.optimum(truth).utility - actual
print(f"forecast {decision.utility:.2f}, actual F1 {actual:.2f}, regret {regret:.2f}")

# %% [markdown] heading="Undersampling inflates every score" notes="Ask who has used undersampling, class weights or SMOTE. This is the commonest way to spoil a model's probabilities." text=["Keep one honest case in 20, and a true 0.1 becomes 0.69.", "", "$$\\text{learnt logit} = \\text{true logit} + \\underbrace{\\ln 20}_{\\text{the offset}}$$", "", "Class weights do the same. No two cases change places."]
# ## ETU believes your probabilities
#
# A model is **misspecified** if $\hat\eta$ would differ from $\eta$ however much data you trained
# it on.
#
# The team **undersampled**: it kept only one honest case in 20. So the model learns *odds*, $\eta / (1 - \eta)$, that are 20 times too high.
# A true chance of 0.1 has odds of 1 : 9. The model learns 20 : 9, and says 0.69.
#
# That adds an **offset** of $\ln 20 \approx 3$ to every logit, the log of the odds. No two cases change places.

# %% [markdown]
# **Class weights** do the same: `class_weight="balanced"` counts each fraud many times. **SMOTE** ([Chawla and others, 2002](reading.ipynb)), which invents extra frauds between real ones, inflates the probabilities too.

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 9.1 · Undo the offset
#
# Put your answer in place of `...` and run the cell.
#
# A model was trained on data undersampled to 50% fraud, and is calibrated there. In real life 10% of cases
# are fraud. The model says 0.8. What is the real chance of fraud, to two decimals?

# %%
answer = ...
check("9.1", answer)

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Hint</summary>
#
# Work in odds. Undersampling took the overall odds from 1 : 9 to 1 : 1, and it multiplied the odds of every
# case by the same factor.
#
# </details>
# <details><summary>Solution</summary>
#
# The model's odds are 4, and 9 times too high. Odds of 4 : 9 are a probability of 4/13, or 0.31.
#
# This repair needs no labels: it is `calibration.shift([0.8], trained_at=0.5, prevalence=0.1)`. It is right only if the model is calibrated on its training mix, and each class looks as it does in real life.
# SMOTE's invented cases can break that, so recalibrating on untouched cases is safer. [Which rule should I use?](which_rule.ipynb#Class-weights,-undersampling-or-SMOTE) has the recipe.
#
# ```python
# odds = 0.8 / 0.2 / 9
# answer = odds / (1 + odds)
# ```
#
# </details>

# %% [markdown] tags=["notes-next"]
# We simulate 400 days of 100 cases, of which one in ten is fraud. To tune and calibrate, we have 10,000 labelled past cases, not undersampled.

# %%
fraud_cases = populations.Beta(1, 9)  # most true chances are small, and a few are large
fraud_days = -np.sort(-fraud_cases.sample((400, 100), rng=0))  # each day's likeliest first
true_f1_by_k = etu.curves(fraud_days)  # each day's actual F1 for its top k, for every k

past_eta = fraud_cases.sample(10_000, rng=1)
past_labels = np.random.default_rng(2).random(10_000) < past_eta


def with_offset(eta, offset):
    return expit(logit(eta) + offset)


# %% [markdown] heading="PU reads labels, and ETU does not" notes="The past cases were not undersampled, so their labels show the real rate of fraud." text=["Days of 100 cases, one in ten of them fraud", "", "| rule | what it does with the model's scores |", "|:--|:--|", "| PU | tunes a threshold on labelled past cases |", "| ETU | takes them for true chances |", "| recalibrated ETU | first corrects them on those past cases |"]
# Both rules see only the model's scores.
#
# - **PU** tunes its threshold afresh at each offset, on past cases and their labels.
# - **ETU** takes the scores for true chances. Or it can first *recalibrate* them on the same past cases, by lesson 8's isotonic regression.


# %%
def forecast_and_actual(offset, recalibrate):
    """Means over the days: ETU's forecast, ETU's actual F1, and PU's actual F1."""
    scores, past_scores = with_offset(fraud_days, offset), with_offset(past_eta, offset)
    k_pu = (scores >= pu.tune(past_labels, past_scores).threshold).sum(axis=1)
    if recalibrate:
        repair = calibration.Isotonic().fit(past_scores, past_labels)
        scores = np.reshape(repair.predict(scores.ravel()), scores.shape)
    forecasts = etu.curves(scores)
    day, k_etu = np.arange(len(scores)), forecasts.argmax(axis=1)
    by_etu, by_pu = true_f1_by_k[day, k_etu], true_f1_by_k[day, k_pu]
    return forecasts[day, k_etu].mean(), by_etu.mean(), by_pu.mean()


offsets = steps(-3, 3, 0.25)


@precomputed.cache  # stored with the course, and run again if you edit the simulation
def at_every_offset(repaired):
    forecast, by_etu, by_pu = np.transpose([forecast_and_actual(x, repaired) for x in offsets])
    return {"forecast": forecast, "ETU": by_etu, "PU": by_pu}


# %% heading="Recalibration brings ETU level with PU" jupyter={"source_hidden": true}
# Figure: ETU's forecast, and its actual F1
believer_day = fraud_days[0]
believer_repair = calibration.Isotonic().fit(past_eta, past_labels).predict(believer_day)
believer_k_pu = (believer_day >= pu.tune(past_labels, past_eta).threshold).sum()

figure, (left, right) = panels(2)
left.set(title="One day's 100 cases, likeliest first", ylabel="Chance of fraud")
left.set(xlim=(0, 100), ylim=(-0.3, 1), xticks=[], yticks=[0, 0.5, 1])
left.spines["bottom"].set_visible(False)
left.spines["left"].set_bounds(0, 1)
left.fill_between(np.arange(100) + 0.5, believer_day, color=colors.POSITIVE, alpha=0.3, lw=0)
marks.label(left, 100, 0.92, "━ the model", ha="right")
marks.label(left, 100, 0.8, "■ the truth", colors.POSITIVE, ha="right")
left.hlines(-0.24, 0, believer_k_pu, color=colors.PU, lw=14)
marks.label(left, believer_k_pu + 2, -0.245, f"PU flags {believer_k_pu}", marks.PU, va="center")
right.set(title="Mean F1 over 400 days", xlabel="Offset in the model's logits", ylabel="F1")
right.set(xlim=(-3.2, 3.2), ylim=(0, 0.85))
marks.label(right, -3, 0.36, "PU, actual", marks.PU)


def draw_believer(left, right, offset, repaired):
    said = believer_repair if repaired else with_offset(believer_day, offset)
    k = etu.optimum(said).k
    left.plot(np.arange(100) + 0.5, said, color=colors.INK)
    left.plot([0, k], [-0.11, -0.11], color=colors.ETU, lw=14, solid_capstyle="butt")
    x, color, side = (k - 2, "white", "right") if k > 60 else (k + 2, colors.ETU, "left")
    marks.label(left, x, -0.115, f"ETU flags {k}", color, ha=side, va="center")
    forecast, by_etu, by_pu = at_every_offset(repaired).values()
    now = offsets.index(offset)
    right.fill_between(offsets, by_etu, forecast, color=colors.ETU, alpha=0.1, lw=0)
    marks.line(right, offsets, by_pu, marks.PU, now=offset, ms=14, lw=4)
    marks.line(right, offsets, forecast, marks.ETU, now=offset, ls=":", mfc="w", mec=colors.ETU)
    marks.line(right, offsets, by_etu, marks.ETU, now=offset)
    marks.label(
        right, *((2.85, 0.36) if repaired else (1.8, 0.66)), "ETU's forecast", marks.ETU, ha="right"
    )
    marks.label(right, 2.85, 0.24 if repaired else 0.15, "ETU, actual", marks.ETU, ha="right")
    return (
        f"ETU forecasts an F1 of {forecast[now]:.2f}, and its **actual F1 is {by_etu[now]:.2f}**. "
        f"PU, tuned on labels, gets {by_pu[now]:.2f}."
    )


believer = explore(
    figure,
    draw_believer,
    offset=Slider("Offset in the model's logits", offsets, 3, drag=Handle(right)),
    repaired=Choice("Probabilities", {"as the model gives them": False, "recalibrated": True}),
    predict=Predict(
        "ETU forecasts an F1 of 0.78, but its actual F1 is 0.22. What is its actual F1 once the scores are **recalibrated**?",
        {
            "Still 0.22": "Recalibrating changes the decision as well as the forecast. ETU now flags far fewer cases.",
            "0.32, the same as PU's": "The ranking was never harmed. With the right probabilities, ETU flags the right number of cases.",
            "0.78, as it forecast": "Calibration adds no knowledge, so 0.78 stays out of reach. The forecast falls to meet the actual F1.",
        },
        answer="0.32, the same as PU's",
        at={"repaired": True},
        show=True,
    ),
    presets={
        "A true model": {"offset": 0},
        "Too low": {"offset": -3},
        "Recalibrated": {"repaired": True},
    },
    alt="A day's true and reported probabilities, and F1 against the offset in the model's logits. "
    "On either side of 0 ETU's actual F1 falls, though its forecast rises with the offset, while a retuned threshold earns the "
    "same throughout.",
)
believer

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Press **Reset**, and drag the offset. Forecast and actual F1 meet at an offset of 0, at 0.32. At 3, ETU flags about three cases in four, and its forecast gives no warning.
# At −3 it flags too few, and earns 0.21.
#
# PU's line is flat, because tuning on **real labels** moves the threshold along with the scores. A team that kept its old threshold would suffer as ETU does.
#
# </details>

# %% [markdown] heading="Equal AUC does not mean equal F1" text=["| offset in the logits | \u22123 | 0 | 3 |", "|:--|:-:|:-:|:-:|", "| ETU's actual F1 | 0.21 | **0.32** | 0.22 |", "", "The ranking decides *which* cases.", "", "The probabilities decide *how many*."]
# > **The misconception: "the AUC is the same, so the decisions are as good."** Both rules flag the top
# > $k$ cases. The ranking decides *which* cases those are, and AUC measures only the ranking. ETU works out *how many*
# > from the probabilities, and never checks them against a label.

# %% [markdown] heading="A threshold can err by noise or by bias" notes="Ask which of the two errors more cases can cure." text=["| error | from sample to sample, it |", "|:--|:--|", "| **noise** | varies |", "| **bias** | stays the same |", "", "Keep the offset. Each rule picks a threshold from $n$ cases: PU with their labels, ETU without."]
# ## Noise shrinks, bias stays
#
# A rule can err in two ways. **Noise**, or *estimation error*, varies from sample to sample. **Bias** is error that every sample shares.
#
# Keep the offset of 3, and let both rules pick a threshold from the same $n$ cases. PU tunes on their labels. ETU decides them as a batch, without labels, and its threshold is the lowest score that it flags.
# We judge each threshold by its pooled F1 on the whole population.

# %% [markdown] tags=["notes-next"]
# PU can also do without labels. It then *trusts the model*, and takes the threshold that would be best if the scores were true chances.


# %%
def three_thresholds(n, offset, seed):
    """The thresholds that n cases lead to, each as the true chance at which it cuts."""
    eta = fraud_cases.sample(n, rng=seed)
    labels = np.random.default_rng([seed, 1]).random(n) < eta
    scores = with_offset(eta, offset)
    tuned, trusting = pu.tune(labels, scores).threshold, pu.optimum(scores).threshold
    by_etu = scores[etu.optimum(scores).labels == 1].min()
    return with_offset(np.clip([tuned, trusting, by_etu], 0, 1), -offset)


sizes = [50, 100, 200, 500, 1000, 2000, 5000]
best_f1 = pu.optimum(fraud_cases).utility


@precomputed.cache
def trials(offset):
    """For each size and rule: the mean regret of 100 samples, and the shares that 20 of them flag."""
    cuts = np.array([[three_thresholds(n, offset, seed) for seed in range(100)] for n in sizes])
    regrets = best_f1 - pu.utility(fraud_cases, cuts.ravel()).reshape(cuts.shape)
    _, flagged = fraud_cases.rates(cuts[:, :20].ravel())
    return {"regret": regrets.mean(axis=1), "flagged": flagged.reshape(len(sizes), 20, 3)}


# %% heading="Without labels, PU has the same bias as ETU" jupyter={"source_hidden": true} notes="Each mark is the threshold from one sample. A wide band is noise. A band in the wrong place is bias."
# Figure: each rule's thresholds, and its regret against n
whole_offsets = [0, 1, 2, 3]
figure, (left, right) = panels(2)
grid = np.linspace(1, 0, 500)
f1_curve = fraud_cases.rates(grid)[1], pu.utility(fraud_cases, grid)
left.plot(*f1_curve, color=colors.GREY, lw=1.5)
left.set(title="A mark for each of 20 samples", xlabel="Share of the population flagged")
left.set(xlim=(-0.02, 1.02), ylabel="Pooled F1", ylim=(-0.11, 0.39))
left.set_yticks([-0.08, -0.03, 0.1, 0.2, 0.3], ["ETU", "PU", "0.1", "0.2", "0.3"])
for tick, color in zip(left.get_yticklabels(), [colors.ETU, colors.PU], strict=False):
    tick.set(color=color, weight="bold")
left.hlines([-0.08, -0.03], -0.02, 1.02, color=colors.FAINT, lw=1)
peak = fraud_cases.rates(pu.optimum(fraud_cases).threshold)[1]
left.vlines(peak, -0.11, best_f1 + 0.02, color=colors.GREY, lw=1.2, ls=":")
left.text(peak, best_f1 + 0.028, "peak", color=colors.GREY, ha="center")
right.set(title="Mean regret", ylabel="Regret, in pooled F1")
right.set(ylim=(-0.008, 0.13), yticks=[0, 0.05, 0.1])
marks.log_axis(right, "Cases in the sample, n", [50, 200, 1000, 5000])
right.set_xlim(right=12_000)


def draw_regret(left, right, n, offset, tuned):
    now, found, rules = sizes.index(n), trials(offset), [0 if tuned else 1, 2]
    for rule, style, lane, size in (rules[0], marks.PU, -0.03, 14), (2, marks.ETU, -0.08, 8):
        shares = found["flagged"][now, :, rule]
        span = np.linspace(shares.min(), shares.max(), 60)
        left.fill_between(span, lane, np.interp(span, *f1_curve), fc=(style["color"], 0.15), lw=0)
        left.plot(shares, np.full(20, lane), **style | {"ls": ""}, ms=8, mec="w", mew=0.6)
        marks.line(right, sizes, found["regret"][:, rule], style, now=n, ms=size, lw=size / 4)
    by_pu, by_etu = found["regret"][:, rules].T
    lead = by_etu[-1] - by_pu[-1]
    nudge = np.copysign(max(0.012 - abs(lead), 0) / 2, lead)  # keep the two names apart
    marks.label(right, 6400, by_pu[-1] - nudge, "PU", marks.PU, va="center")
    marks.label(right, 6400, by_etu[-1] + nudge, "ETU", marks.ETU, va="center")
    how = "tuned on labels" if tuned else "trusting the model"
    return f"With {n:,} cases, and PU {how}, **PU's regret is {by_pu[now]:.3f} and ETU's {by_etu[now]:.3f}**."


noise_and_bias = explore(
    figure,
    draw_regret,
    n=Slider("Cases in the sample, n", sizes, 500, drag=Handle(right), play=True),
    offset=Slider("Offset in the model's logits", whole_offsets, 3),
    tuned=Choice("PU's threshold", {"is tuned on labels": True, "trusts the model": False}),
    predict=Predict(
        "Tuned on labels, PU's marks lie around the peak. Let PU **trust the model** instead. Where do they go?",
        {
            "Where ETU's are": "PU now believes the same wrong probabilities as ETU, and flags too many cases in the same way.",
            "All along the curve": "The labels were the main source of noise. Without them the marks bunch together, in the wrong place.",
            "They stay around the peak": "It was the labels that kept PU near the peak. A threshold has no protection of its own.",
        },
        answer="Where ETU's are",
        at={"tuned": False},
        show=True,
    ),
    presets={
        "Many cases": {"n": 5000},
        "PU without labels": {"tuned": False},
        "A true model": {"offset": 0},
    },
    alt="Twenty thresholds of each rule under the curve of pooled F1, and mean regret against n. A threshold "
    "tuned on labels closes in on the peak. ETU closes in on a wrong place, and its regret stays.",
)
noise_and_bias

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Press **Reset**, and then play. Both clusters tighten as $n$ grows. The tuned threshold closes in on the peak, so its error was noise.
# ETU closes in on the wrong place, and its regret settles at about 0.1. That is bias.
#
# Without labels, PU has the same bias as ETU. **What protects PU is the labels.**
# Now press **A true model**. Trusting it costs next to nothing, while tuning still pays for its noise.
#
# </details>

# %% [markdown] heading="A good forecast limits the bias" text=["If no threshold's forecast is off by more than $b$, then", "", "$$\\text{the cost of the bias} \\le 2b$$", "", "A poor ranking is a separate loss."]
# ### How large can the bias be?
#
# ETU picks the threshold with the best forecast. If no threshold's forecast is off by more than some amount $b$, **the bias costs at most $2b$**: ETU may overrate its own pick by $b$, and underrate the best threshold by $b$.
# In a large batch, calibration *within that batch* makes $b$ zero.
#
# A poor ranking is a separate loss. A model that says 0.1 about every case is calibrated here. Given that model, ETU flags every case and earns 0.18 in a large batch, where 0.33 is possible.
#
# <details><summary>The bias terms, with a case by hand (for the theory path)</summary>
#
# Take three equally large groups, which the model puts at $\hat\eta = (0.9, 0.49, 0.3)$ when the truth
# is $\eta = (0.7, 0.89, 0.1)$. Judge by accuracy, which is $1 - v - p + 2u$. As before, $v$ is the
# share of cases that are flagged, $p$ the share that are fraud, and $u$ the share that are both.
#
# | the rule flags | $v$ | $u$, by the model | $u$, in truth | forecast accuracy | actual accuracy |
# |:--|:-:|:-:|:-:|:-:|:-:|
# | the first group | 1/3 | 0.9 / 3 | 0.7 / 3 | **0.703** | 0.570 |
# | the first two | 2/3 | 1.39 / 3 | 1.59 / 3 | 0.697 | **0.830** |
# | all three | 1 | 1.69 / 3 | 1.69 / 3 | 0.563 | 0.563 |
#
# The model cannot be wrong about $v$, since it knows how many it flags. Here it is also right about
# $p$, which is the last row's $u$. But it misjudges $u$ by up to 0.2 / 3, and accuracy counts $u$ twice,
# so its forecasts are off by up to 0.133. It overrates the rule that it picks by that much, *and*
# underrates the best rule by as much. The regret is 0.83 − 0.57 = 0.26, at any $n$.
#
# For any p-Lipschitz metric, lesson 6's constants $U$ and $P$ limit how far an error in $u$ or in $p$ can move the metric. They are 2 and 1
# for accuracy. So no threshold on the model's scores is misjudged by more than
#
# $$b = P \times \lvert \text{error in } p \rvert + U \times \max_{\text{rules}} \lvert \text{error in } u \rvert .$$
#
# These are the two **bias terms** of the paper's Section 4.2, and $n$ appears in neither. A calibrated model expects the right number of frauds above every threshold, so both are 0.
# The bound $2b$ can be very loose: for F1 with 10% fraud it exceeds 1 at an offset of only 0.25. Its use is to show which of a model's errors matter.
#
# > **Where we differ from the paper.** Its bound has $b$ where we have $2b$ ([which text we worked
# > from](reading.ipynb#The-text-we-worked-from)). The three groups need the 2, since their regret of 0.26 exceeds $b = 0.133$.
# > The paper's conclusion stands.
#
# </details>
# <details><summary>The noise terms, step by step (for the theory path)</summary>
#
# Fix the model, and draw $n$ cases independently from one population. Let the metric be p-Lipschitz, with constants $U$, $V$ and $P$ at the population's true $p$, and let no two scores tie.
# Write $F(t)$ for the metric, on the whole population, of the threshold $t$ on the model's scores.
#
# **1. Picking by an estimate costs at most twice its error.** Suppose that $G$ is within $d$ of $F$ at every threshold, $\hat t$ maximises $G$, and $t$ is any other. Then
# $F(\hat t) \ge G(\hat t) - d \ge G(t) - d \ge F(t) - 2d$.
#
# **2. A sample's shares are close, at all thresholds at once.** The DKW inequality is about the share of $n$ independent draws that reach $t$. Its largest error over all $t$ exceeds $\varepsilon$ with probability at most $2 e^{-2 n \varepsilon^2}$.
# Integrate that over $\varepsilon$, and the mean of the largest error is at most $\sqrt{\pi / (2n)}$.
#
# Applied to the scores, this covers $v$. Now replace each honest case's score by −1. The share that reach $t$ is then $u$, and at $t = 0$ it is $p$, so both are covered too.
#
# **3. So the sample's metric is close.** Multiply each share's error by its constant. On average over samples, the largest gap between the sample's metric and $F$ is at most
#
# $$e_n = (U + V + P) \sqrt{\frac{\pi}{2n}} .$$
#
# **4. Tuned PU** maximises the sample's metric. By steps 1 and 3, its mean regret is at most $2 e_n$.
#
# **5. ETU** maximises its forecast, which is the sample's metric averaged over labels drawn from $\hat\eta$. With those labels, step 2 puts the shares near the *model's* $u$ and $p$, which adds $b$ to the gap.
# The largest gap of an average is at most the average of the largest gaps (Jensen's inequality). So the forecast's largest gap from $F$ has a mean of at most $e_n + b$, and by step 1 the figure's regret is at most $2 e_n + 2b$ on average.
#
# The paper judges ETU on its own batch instead, by the sample's metric averaged over labels drawn from the true $\eta$. By step 3 and Jensen's inequality, that value is within $e_n$ of $F$ on average, and so within $2 e_n + b$ of the forecast.
# Step 1, with that value in place of $F$, gives
#
# $$\text{mean regret of tuned PU} \le 2 e_n, \qquad \text{mean regret of ETU} \le 4 e_n + 2b .$$
#
# Both regrets are measured from the best threshold on the model's own ranking. The paper states only the rate, $1/\sqrt{n}$ give or take a logarithm, and leaves the proof to an appendix. These constants are ours.
#
# </details>

# %% [markdown] heading="There are two kinds of consistency" notes="So far the model was given. Now it is the training set that grows." text=["| a method is | if, with more training cases, |", "|:--|:--|", "| **PU-consistent** | its regret in pooled F1 falls to 0 |", "| **ETU-consistent** | its regret in daily F1 falls to 0 |"]
# ## Two kinds of consistency
#
# Now we train the model, on more and more labelled cases. A method is **consistent** if its regret, against the best decision under the true chances, falls to 0.
#
# The paper studies two kinds. A method is *PU-consistent* if its regret in pooled F1 falls to 0, and *ETU-consistent* if its regret in expected daily F1 does.

# %% [markdown] tags=["notes-next"]
# Logistic regression multiplies each feature in $x$ by a *weight* in $w$, and adds up the results into a raw score, $w \cdot x$. To get a probability, it passes that score, plus a constant, through the sigmoid.

# %% [markdown] heading="Only one model can learn the truth" notes="Only the first model can learn the true chances. The other two are misspecified." text=["Fraud follows a logistic model with two features.", "", "| logistic regression with | it sees | each fraud counts |", "|:--|:--|:--|", "| **the right form** | both features | once |", "| class weights | both features | 20 times |", "| a wrong ranking | one feature | once |"]
# Let fraud really follow such a model, with two features. We train three logistic regressions:
#
# - one with **the right form**, which sees both features and counts every case once;
# - one with **class weights**, which counts each fraud 20 times;
# - one with **a wrong ranking**, which never sees the second feature.


# %%
def logistic_cases(count, seed):
    """The features, labels and true chances of new cases."""
    draws = np.random.default_rng(seed).random((count, 3))
    X = ndtri(draws[:, :2])  # turns uniform draws into two standard normal features
    eta = expit(X @ [1.2, 1] - 2)
    return X, draws[:, 2] < eta, eta


def train_and_flag(count, flaw, seed, X_days):
    """Train once. Return the flags of PU and of ETU, with a row for each day."""
    X, y, _ = logistic_cases(count, seed)
    X = X * [1, flaw != "blind"]  # the blind model never sees the second feature
    model = LogisticRegression(class_weight={1: 20} if flaw == "weighted" else None).fit(X, y)
    threshold = pu.tune(y, model.predict_proba(X)[:, 1]).threshold
    scores = model.predict_proba(X_days.reshape(-1, 2))[:, 1].reshape(X_days.shape[:2])
    return scores >= threshold, etu.decide(scores, axis=1).labels == 1


# %% heading="On small days, each rule meets only its own goal" jupyter={"source_hidden": true}
# Figure: each rule's regret as the training data grow, judged in two ways
training_sizes, day_sizes = [50, 100, 300, 1000, 3000, 10_000], [5, 20, 2000]
flaws = {"the right form": None, "class weights": "weighted", "a wrong ranking": "blind"}


@precomputed.cache  # stored with the course, and run again if you edit the simulation
def mean_regrets(flaw, n):
    """For each size of training set and each rule, over ten training sets. Days have n cases."""
    X_test, _, eta_test = logistic_cases(2000, seed=1000)
    X_days, eta = X_test.reshape(-1, n, 2), eta_test.reshape(-1, n)
    best = [pu.optimum(eta_test).utility, etu.decide(eta, axis=1).utility.mean()]

    @cache
    def daily(day, flags):
        return etu.utility(eta[day], flags)

    def earned(flags):
        pooled = 2 * eta[flags].sum() / (flags.sum() + eta.sum())
        return pooled, np.mean([daily(day, tuple(h)) for day, h in enumerate(flags)])

    def regrets(count):
        tries = [train_and_flag(count, flaw, seed, X_days) for seed in range(10)]
        return best - np.mean([[earned(flags) for flags in rules] for rules in tries], axis=0)

    found = np.array([regrets(count) for count in training_sizes])
    return {"pooled": found[..., 0], "daily": found[..., 1]}


figure, (left, right) = panels(2)
left.set(title="Judged by pooled F1", ylabel="Mean regret")
right.set(title="Judged by expected daily F1")
for ax in left, right:
    ax.set(ylim=(-0.01, 0.22), yticks=[0, 0.1, 0.2])
    ax.axhline(0, color=colors.GREY, lw=1)
    marks.log_axis(ax, "Training cases", [50, 300, 1000, 10_000])
    marks.label(ax, 60, 0.2, "■ PU", marks.PU)
    marks.label(ax, 200, 0.2, "● ETU", marks.ETU)


def draw_consistency(left, right, n, count, flaw):
    now, found = training_sizes.index(count), mean_regrets(flaw, n)
    for ax, regrets in (left, found["pooled"]), (right, found["daily"]):
        for line, style, size in zip(regrets.T, [marks.PU, marks.ETU], [14, 8], strict=True):
            marks.line(ax, training_sizes, line, style, now=count, ms=size)
    (pooled_pu, pooled_etu), (daily_pu, daily_etu) = (each[now] for each in found.values())
    return (
        f"In pooled F1, PU's regret is {pooled_pu:.3f} and ETU's {pooled_etu:.3f}. "
        f"**PU's daily regret is {daily_pu:.3f} and ETU's {daily_etu:.3f}**."
    )


consistency = explore(
    figure,
    draw_consistency,
    n=Slider("Cases in a day", day_sizes, 2000),
    count=Slider("Training cases", training_sizes, 10_000, drag=[Handle(left), Handle(right)]),
    flaw=Choice("The model has", flaws),
    predict=Predict(
        "On days of 2,000 cases, all four regrets fall almost to 0. On days of **five** cases, whose regret still does?",
        {
            "Both rules', in both panels": "On small days the two goals need different decisions, so no rule can reach both.",
            "PU's on the left, ETU's on the right": "More data make the probabilities true. Each rule then reaches its own goal, and misses the other's.",
            "ETU's, in both panels": "ETU flags something every day, however unlikely its cases. That costs pooled F1.",
        },
        answer="PU's on the left, ETU's on the right",
        at={"n": 5},
        show=True,
    ),
    presets={
        "Small days": {"n": 5},
        "Class weights": {"flaw": "weighted"},
        "Wrong ranking": {"flaw": "blind"},
    },
    alt="PU's and ETU's regret against the number of training cases, in pooled F1 and in daily F1. "
    "On small days, only PU's pooled regret and ETU's daily regret fall to 0.",
)
consistency

# %% [markdown]
# <details><summary>What to notice</summary>
#
# **On small days, each rule is consistent only for its own goal.** On large days the two goals nearly agree, as lesson 6 proved.
#
# Press **Class weights**. PU's regret still falls to 0, since tuning needs only the ranking ([Koyejo and others, 2014](reading.ipynb)). ETU keeps flagging too many cases, however much data the model gets.
#
# With **a wrong ranking**, both rules stall at a regret of about 0.1. No threshold can bring back a missing feature.
#
# </details>

# %% [markdown] tags=["not-in-deck"]
# *The next section is optional. On the practice path, skip to the exercises.*

# %% [markdown] heading="Logistic regression assumes its link" notes="Logistic regression cannot follow two jumps, however much data it gets." text=["$$\\eta = \\mathrm{link}(w \\cdot x)$$", "", "Suppose that the true **link** rises in two jumps instead."]
# ## Learning the link
#
# A model can be misspecified with no blunder at all. The function that turns the score $w \cdot x$ into a probability is called the **link**, and logistic regression *assumes* that it is a sigmoid. Suppose that the
# true link rises in two jumps instead, with a plateau between them.

# %% [markdown] tags=["not-in-deck"]
# We fit logistic regression to 3,000 such cases, as our baseline.


# %%
def two_jumps(score):
    return 0.05 + 0.35 * expit(8 * (score + 1)) + 0.55 * expit(8 * (score - 1))


def draw_cases(count, rng):
    z = rng.normal(size=(count, 2))
    X = z @ [[1, 0.9], [0, 0.44]]  # two strongly correlated features
    eta = two_jumps(X @ true_w)
    return X, (rng.random(count) < eta).astype(int), eta


true_w = np.array([1.5, -0.6])
X, y, _ = draw_cases(3000, np.random.default_rng(0))
X_new, _, eta_new = draw_cases(3000, np.random.default_rng(1))

sigmoid_model = LogisticRegression().fit(X, y)
sigmoid_error = np.abs(sigmoid_model.predict_proba(X_new)[:, 1] - eta_new).mean()
print(f"on new cases, its probabilities are off by {sigmoid_error:.3f} on average")

# %% [markdown] heading="The Isotron learns weights and link" text=["| model | weights, $w$ | link |", "|:--|:--|:--|", "| logistic regression | fitted | a sigmoid |", "| recalibrated | kept | isotonic |", "| **Isotron** | moved at each step | isotonic, refitted at each step |"]
# The paper tries two remedies. **Recalibrated logistic regression** keeps the weights $w$, and replaces the
# sigmoid with an isotonic fit.
#
# The **Isotron** ([Kalai and Sastry, 2009](reading.ipynb)) learns both the weights and the link. It starts at $w = 0$, and each step does two things:
#
# 1. Fit an isotonic link to the present scores.
# 2. Change $w$ to raise the frauds' scores and lower the honest cases'. A case counts for more, the further its label is from the link's probability.

# %%
w, history = np.zeros(2), []
for _ in range(16):
    link = calibration.Isotonic().fit(X @ w, y)
    history.append((w, link))
    residuals = y - link.predict(X @ w)
    w = w + residuals @ X / len(y)

# %% [markdown] tags=["notes-next"]
# On the left, the shading is the true chance of fraud. The purple lines show where the Isotron puts the two jumps. They lie at right angles to $w$, so they turn as $w$ does.

# %% heading="The jumps are blurred until w points the right way" jupyter={"source_hidden": true}
# Figure: the Isotron, step by step
figure, (left, right) = panels(2, widths=[4, 5])
left.set(title="The jumps", xlabel="First feature (▲ fraud, ● honest)", ylabel="Second feature")
left.set(xlim=(-2.7, 2.7), ylim=(-2.7, 2.7), xticks=[-2, 0, 2], yticks=[-2, 0, 2])
plane = np.stack(np.meshgrid(*[np.linspace(-2.7, 2.7, 2)] * 2), axis=-1)
left.contourf(
    *plane.T.swapaxes(1, 2), plane @ true_w, [-9, -1, 1, 9], colors=["w", "#dcf1eb", "#a6ddce"]
)
left.plot(*X[:150][y[:150] == 0].T, "o", color=colors.GREY, alpha=0.7, mew=0, ms=4)
left.plot(*X[:150][y[:150] == 1].T, "^", color=colors.POSITIVE, mew=0, ms=5.5)
for across, chance in (-0.05, "5%"), (1.1, "40%"), (2.25, "95%"):
    marks.label(left, across, 2.8, chance, colors.POSITIVE, ha="center", size=11)
true_way = true_w / np.linalg.norm(true_w)
right.set(title="The link", xlabel="Score w·x, in standard deviations", ylabel="Chance of fraud")
right.set(xlim=(-2.5, 2.5), ylim=(-0.02, 1.04))
along = np.linspace(-2.5, 2.5, 300)
sigmoid = expit(along * sigmoid_model.decision_function(X).std() + sigmoid_model.intercept_)
right.plot(along, two_jumps(along * (X @ true_w).std()), color=colors.POSITIVE, alpha=0.3, lw=8)
right.plot(along, sigmoid, color=colors.GREY, ls="--", lw=1.8)
marks.label(right, -2.4, 0.93, "true link", colors.POSITIVE)
marks.label(right, -2.4, 0.83, "Isotron's link", colors.OTHER)
marks.label(right, -2.4, 0.73, "logistic regression (dashed)", colors.GREY, weight="normal")


def draw_isotron(left, right, step):
    w, link = history[step]
    right.plot(along, link.predict(along * (X @ w).std()), color=colors.OTHER)
    error = np.abs(link.predict(X_new @ w) - eta_new).mean()
    verdict = (
        f"Its **probabilities are off by {error:.3f}**, "
        f"and logistic regression's by {sigmoid_error:.3f}."
    )
    if step == 0:
        return f"The Isotron starts at w = 0, with one score for all. {verdict}"
    way = w / np.linalg.norm(w)
    scores = np.sort(X @ w)
    for score in scores[np.searchsorted(link.predict(scores), [0.225, 0.675])]:
        ends = way * score / np.linalg.norm(w) + np.outer([-5, 5], [-way[1], way[0]])
        left.plot(*ends.T, color=colors.OTHER)
    return f"The Isotron's w is {np.degrees(np.arccos(way @ true_way)):.0f}° from the true direction. {verdict}"


isotron_steps = explore(
    figure,
    draw_isotron,
    step=Slider("Step", steps(0, 15), 10, play=True),
    predict=Predict(
        "After ten steps the Isotron has found both jumps. At **step 1** its w was far off the true direction. What did its link look like?",
        {
            "Two sharp jumps, misplaced": "With a wrong w, cases from both sides of a jump get the same score. That blurs the jump.",
            "Two blurred jumps": "With a wrong w, cases from both sides of a jump get the same score, and their chances average out.",
            "A flat line": "The link is flat only at step 0. Even this wrong w tends to give the frauds higher scores.",
        },
        answer="Two blurred jumps",
        at={"step": 1},
        show=True,
    ),
    presets={"The start": {"step": 0}, "One step": {"step": 1}, "Halfway": {"step": 5}},
    alt="The Isotron's two edges over the true bands of risk, and its link beside the true link and "
    "logistic regression's sigmoid. As the direction swings into place, the two jumps appear.",
)
isotron_steps

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Press play. The jumps sharpen as $w$ turns towards the true direction. By step 10 the error in the Isotron's probabilities is under a third of
# logistic regression's, whose sigmoid cannot follow the jumps.
#
# </details>
#
# With many features, too many steps would fit noise, so the library's Isotron stops at the step that does best on held-out cases.

# %% [markdown] tags=["not-in-deck"]
# What is ETU's regret with each model, on the new cases as one batch? `ETUClassifier` wraps a model, so that `predict` returns ETU's decision. By default it recalibrates first.

# %%
models = {
    "logistic": ETUClassifier(LogisticRegression(), calibration=None),
    "recalibrated": ETUClassifier(LogisticRegression()),
    "Isotron": ETUClassifier(Isotron(), calibration=None),
}
regrets = {}
for name, model in models.items():
    flags = model.fit(X, y).predict(X_new)
    regrets[name] = etu.optimum(eta_new).utility - etu.utility(eta_new, flags)
    print(f"{name:>12}: regret {regrets[name]:.3f}")

# %% [markdown] heading="Here both remedies end most regret" text=["| model | logistic | recalibrated | Isotron |", "|:--|:-:|:-:|:-:|", "| ETU's regret on new cases | 0.015 | 0.001 | 0.000 |"]
# Both remedies remove nearly all of ETU's regret. Logistic regression had found good weights, and only its
# link was wrong, so recalibrating is enough here. Lesson 10 tries real data.
#
# ## Exercises
#
# ### Exercise 9.2 · The price of modesty
#
# Four cases have true probabilities 0.9, 0.6, 0.3 and 0.1, and the model reports their cubes. What is
# the regret of ETU under F1, to two decimals?

# %%
eta = np.array([0.9, 0.6, 0.3, 0.1])
answer = ...
check("9.2", answer)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Follow the code under the first table: decide by `eta**3`, and value the decision by `eta`.
#
# </details>
# <details><summary>Solution</summary>
#
# Given the cubes, ETU flags one case, which earns 0.639. The best decision flags two and earns 0.751.
#
# ```python
# answer = etu.optimum(eta).utility - etu.utility(eta, etu.optimum(eta**3).labels)  # 0.112
# ```
#
# </details>
#
# ### Exercise 9.3 · The bias terms (theory path)
#
# A population has equally large groups. The arrays `eta` and `reported` hold each group's
# true and reported probability, highest `reported` first. The paper's bound on the bias is built from
#
# $$b = P \times \lvert \text{error in } p \rvert + U \times \max_{k} \lvert \text{error in } u \rvert .$$
#
# Here $p$ is the share of all cases that are fraud, and $u$ the share that are fraud and in the first $k$ groups. An error is the reported share minus the true one.
# You are given $U$ and $P$, lesson 6's limits on the metric's slope. Return $b$.


# %%
def bias(eta, reported, U, P):
    return ...


check("9.3", bias)

# %% [markdown]
# <details><summary>Hint</summary>
#
# If a rule flags the first $k$ groups, its $u$ is `eta[:k].sum() / len(eta)`. `np.cumsum` gives
# that for every $k$ at once, and flagging all the groups gives $p$. With $U = 2$ and $P = 1$, the three groups in the fold on the bias terms
# should give 0.133.
#
# </details>
# <details><summary>Solution</summary>
#
# Errors of opposite sign can cancel in $p$, as they do for the hint's three groups. The second term still sees them.
#
# ```python
# def bias(eta, reported, U, P):
#     errors = np.abs(np.cumsum(eta - reported)) / len(eta)
#     return P * errors[-1] + U * errors.max()
# ```
#
# </details>
#
# ### Exercise 9.4 · Fool two checks at once
#
# *About ten minutes.* A colleague checks a model in two ways: that it ranks the cases correctly, and that its probabilities add up to the right
# number of frauds. Invent probabilities for these ten cases that pass both checks, and still cost ETU a regret of 0.08 or more.

# %%
ten_cases = np.linspace(0.39, 0.21, 10)  # the truth, likeliest first: three frauds are expected
invented = ...
check("9.4", invented)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Look at `etu.curve(ten_cases)`: which $k$ would cost that much? Now make a model so sure of itself that it picks that $k$.
#
# </details>
# <details><summary>Solution</summary>
#
# In truth all ten cases are doubtful, and the best decision flags nine. A model that is sure of the first three has the right order and the right total, but ETU then
# flags only those three. The right total says only that the probabilities are right on average. ETU needs them to be right at every level of score.
#
# ```python
# invented = [0.99, 0.98, 0.97, 0.012, 0.011, 0.01, 0.009, 0.007, 0.006, 0.005]
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. A tuned threshold needs a ranking and labels. ETU needs right probabilities.", "2. More data cures noise, but not a wrong model's bias.", "3. Calibrate before ETU. Its forecast is no measurement."]
# ## Remember
#
# 1. A tuned threshold needs a good ranking and some labels. ETU needs the probabilities to be right. Neither mends a poor ranking.
# 2. Tuning on labels brings noise, which shrinks with more labels. Trusting a wrong model brings
#    bias, for ETU or for a threshold, and no batch size cures it.
# 3. Calibrate before you use ETU, above all after class weights, undersampling or SMOTE, and do not take its forecast for a measurement.

# %% [markdown]
# *In the paper:* Section 4.2, and Section 1 for the two kinds of consistency. On the practice path, go on to [lesson 11](11_your_own_scores.ipynb).
#
# ← [8 · Calibration](08_calibration.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [10 · Real data](10_real_data.ipynb) →
