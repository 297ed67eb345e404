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
# honest cases first. The new model ranks cases exactly as the old one did, and it passes every test
# of AUC. ETU now promises a far better F1 than before, and the daily F1 falls. What went wrong?
#
# *About 35 minutes.* Afterwards you can
#
# - work out what wrong probabilities cost ETU, and why a threshold tuned on labels escapes;
# - tell an error that more data will cure from one that it will not, which is what *consistency* is about;
# - repair a model, by recalibration or with the Isotron.
#
# Choose **Run ▸ Run All Cells** to wake the sliders.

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
    steps,
)

# %% [markdown] notes="Cover the last row, and ask which decision the model will choose." tags=["slide"]
# ## Promised and earned
#
# Take lesson 4's batch of two, where the true chances of fraud are $\eta = (0.8, 0.3)$. This time we
# do not know them. We have a model, and it reports $\hat\eta = (0.9, 0.6)$: the right order, but too
# high. ETU weighs the four outcomes by the model's chances, because it has no others.
#
# | the frauds are | model's chance | true chance | F1 if you flag A | F1 if you flag both |
# |:--|:-:|:-:|:-:|:-:|
# | A and B | 0.54 | 0.24 | 2/3 | 1 |
# | A alone | 0.36 | 0.56 | 1 | 2/3 |
# | B alone | 0.06 | 0.06 | 0 | 2/3 |
# | neither | 0.04 | 0.14 | 0 | 0 |
# | **expected by the model** | | | 0.72 | **0.82** |
# | **expected in truth** | | | **0.72** | 0.65 |

# %% [markdown]
# ETU flags both. It *promises* 0.82 and, on average, *earns* 0.65. Flagging A alone would have earned
# 0.72, and the difference of 0.07 is the **regret**. The recipe is to decide by the model, and then to
# value that decision by the truth.

# %%
truth, reported = [0.8, 0.3], [0.9, 0.6]
decision = etu.optimum(reported)
earned = etu.utility(truth, decision.labels)
regret = etu.optimum(truth).utility - earned
print(f"promised {decision.utility:.2f}, earned {earned:.2f}, regret {regret:.2f}")

# %% [markdown] tags=["slide"]
# ## ETU believes your probabilities
#
# A model is **misspecified** if $\hat\eta$ would differ from $\eta$ however much data you trained
# it on. The team's model is one such. Keeping only one honest case in 20 multiplies the odds of fraud,
# $\eta / (1 - \eta)$, by 20 for every case. So it adds a *shift* of $\ln 20 \approx 3$ to every
# logit. No two cases change places.

# %% [markdown]
# Here are 400 days of 100 cases, each day sorted with the likeliest first. Most true chances are small and a few
# large (a Beta(1, 9) curve), and one case in ten is fraud. An empty day scores 1. There are also 10,000 past cases,
# not thinned, whose labels are known.

# %%
fraud_cases = populations.Beta(1, 9)
fraud_days = -np.sort(-fraud_cases.sample((400, 100), rng=0))
true_f1_by_k = etu.curves(fraud_days)

past_eta = fraud_cases.sample(10_000, rng=1)
past_labels = np.random.default_rng(2).random(10_000) < past_eta


def shifted(eta, shift):
    return expit(logit(eta) + shift)


# %% [markdown]
# Both rules see only the shifted scores. ETU takes the peak of the curve that they imply. PU's threshold
# is tuned afresh at each shift, on the past cases and their labels. So far ETU has had no use for
# those labels, but it could recalibrate on them, by lesson 8's isotonic regression.


# %%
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


logit_shifts = steps(-1, 3, 0.2)


@cache  # worked out when the figure first needs it, and then kept
def promises(repaired):
    return np.array([promise_and_earnings(shift, repaired) for shift in logit_shifts]).T


# %% jupyter={"source_hidden": true}
# Figure: what ETU promises, and what it earns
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
right.set(title="Mean F1 over 400 days", xlabel="Shift in the model's logits", ylabel="F1")
right.set(xlim=(-1.12, 3.12), ylim=(0, 0.85))
marks.label(right, 2.85, 0.36, "retuned PU earns", marks.PU, ha="right")


def draw_believer(left, right, shift, repaired):
    said = believer_repair if repaired else shifted(believer_day, shift)
    k = etu.optimum(said).k
    left.plot(np.arange(100) + 0.5, said, color=colors.INK)
    left.plot([0, k], [-0.11, -0.11], color=colors.ETU, lw=14, solid_capstyle="butt")
    x, color, side = (k - 2, "white", "right") if k > 60 else (k + 2, colors.ETU, "left")
    marks.label(left, x, -0.115, f"ETU flags {k}", color, ha=side, va="center")
    promised, by_etu, by_pu = promises(repaired)
    now = logit_shifts.index(shift)
    right.fill_between(logit_shifts, by_etu, promised, color=colors.ETU, alpha=0.1, lw=0)
    marks.line(right, logit_shifts, by_pu, marks.PU, now=shift, ms=14, lw=4)
    marks.line(right, logit_shifts, promised, marks.ETU, now=shift, ls=":", mfc="w", mec=colors.ETU)
    marks.line(right, logit_shifts, by_etu, marks.ETU, now=shift)
    marks.label(
        right, *((0.8, 0.36) if repaired else (1.8, 0.66)), "ETU promises", marks.ETU, ha="right"
    )
    marks.label(right, 2.85, 0.24 if repaired else 0.15, "ETU earns", marks.ETU, ha="right")
    return (
        f"ETU promises an F1 of {promised[now]:.2f} and **earns {by_etu[now]:.2f}**. "
        f"A threshold retuned on labels earns {by_pu[now]:.2f}."
    )


believer = explore(
    figure,
    draw_believer,
    shift=Slider("Shift in the model's logits", logit_shifts, 3, drag=Handle(right)),
    repaired=Choice("Probabilities", {"as the model gives them": False, "recalibrated": True}),
    predict=Predict(
        "With this model, ETU earns far less than it promises. What will **recalibrating** do?",
        {
            "Only bring the promise down": "The promise and the decision come from the same numbers. Mend those, and ETU flags fewer.",
            "Lift the earnings to PU's": "The ranking was never harmed, so with the right numbers ETU finds the right cut.",
            "Lift the earnings to the promise": "Calibration adds no knowledge. That promise was never within reach.",
        },
        answer="Lift the earnings to PU's",
        at={"repaired": True},
        show=True,
    ),
    presets={
        "A true model": {"shift": 0},
        "Too low": {"shift": -1},
        "Recalibrated": {"repaired": True},
    },
    alt="A day's true and reported probabilities, and F1 against the shift in the model's logits. "
    "As the shift grows ETU promises more and earns less, while a retuned threshold earns the "
    "same throughout.",
)
believer

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Go back to the model's own probabilities, and drag the shift. Promise and earnings meet at a shift of 0, at 0.32. At a shift of 3 the model sees
# fraud everywhere. ETU flags about three cases in four, promises 0.78 and earns 0.22. You cannot
# spot the trouble from the promise, which is computed from the same wrong numbers.
#
# PU's line is flat. Tuning tries every cut of the ranking and keeps the one that did best against
# **real labels**. Shift the scores, and the cut shifts with them. A team that kept its old threshold
# would suffer as ETU does. And given the same labels, recalibrated ETU draws level with PU.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "the AUC is the same, so the decisions are as good."** Both rules flag the top
# > $k$. The ranking decides *which* cases those are, and AUC measures only that. ETU reads *how many*
# > from the probabilities, and never checks them against a label.

# %% [markdown]
# Scores that are too low look harmless at −1. Go a little further, and ETU takes the model's word that
# there is probably no fraud today. It bets on an empty day, flags nothing, and nearly always loses.

# %%
for shift in -1, -2, -3:
    promised, earned, _ = promise_and_earnings(shift, recalibrate=False)
    print(f"shift {shift}: ETU promises {promised:.2f} and earns {earned:.2f}")


# %% [markdown]
# ## Noise shrinks, bias stays
#
# Tuning has an error of its own, since a few labels give a noisy threshold. To compare the two errors,
# give each rule $n$ cases: a validation set for PU, and a batch for ETU. Each rule's regret is measured
# from the best that it could have done had it known the truth.
#
# PU need not use labels, either. It can take the model's word, and treat the $n$ scores as lesson 3's
# population.


# %%
def pu_trials(n, shift=None):
    """For each validation set: the share of the population flagged, and the regret."""
    sets = fraud_cases.sample((n, 200), rng=3).T  # a row for each of 200 sets
    if shift is None:  # tune on labels, which gives the same rule at any shift
        labels = sets > np.random.default_rng(4).random((n, 200)).T
        cuts = [pu.tune(y, eta).threshold for y, eta in zip(labels, sets, strict=True)]
    else:  # trust the scores, then find the true chance at which that cut falls
        cuts = shifted([pu.optimum(said).threshold for said in shifted(sets[:20], shift)], -shift)
    return fraud_cases.rates(cuts)[1], best_f1 - pu.utility(fraud_cases, cuts)


def etu_trials(n, shift):
    """For each batch: the share of it flagged, and the regret."""
    eta = fraud_cases.sample((max(10_000 // n, 20), n), rng=3)
    true, k = etu.curves(eta), etu.curves(shifted(eta, shift)).argmax(axis=1)
    return k / n, true.max(axis=1) - true[np.arange(len(k)), k]


best_f1 = pu.optimum(fraud_cases).utility
sizes, coarse_shifts = [50, 100, 200, 500, 1000, 2000, 5000], steps(0, 3, 0.5)


@cache
def pu_runs(shift):
    return [pu_trials(n, shift) for n in sizes]


@cache
def etu_runs(shift):
    return [etu_trials(n, shift) for n in sizes]


# %% jupyter={"source_hidden": true}
# Figure: where each rule's choices land, and its regret against n
figure, (left, right) = panels(2)
cuts = np.linspace(1, 0, 500)
hill = fraud_cases.rates(cuts)[1], pu.utility(fraud_cases, cuts)
left.plot(*hill, color=colors.GREY, lw=1.5)
left.set(title="Where twenty tries land", xlabel="Share of cases flagged", xlim=(-0.02, 1.02))
left.set(ylabel="True F1 of the population", ylim=(0, 0.4), yticks=[0, 0.1, 0.2, 0.3])
peak = fraud_cases.rates(pu.optimum(fraud_cases).threshold)[1]
left.vlines(peak, 0, best_f1 + 0.025, color=colors.GREY, lw=1.2, ls=":")
left.text(peak, best_f1 + 0.033, "best", color=colors.GREY, ha="center")
marks.label(left, 1.02, 0.34, "● ETU, trusting the model", marks.ETU, ha="right", size=11)
right.set(title="Mean regret", ylabel="Regret, in F1", ylim=(-0.008, 0.115), yticks=[0, 0.05, 0.1])
marks.log_axis(right, "Cases, n", [50, 200, 1000, 5000])
right.set_xlim(right=12_000)


def draw_regret(left, right, n, shift, tuned):
    now, lost = sizes.index(n), []
    for runs, style, size in (
        (pu_runs(None if tuned else shift), marks.PU, 10),
        (etu_runs(shift), marks.ETU, 7),
    ):
        shares, regrets = runs[now][0][:20], [regret.mean() for _, regret in runs]
        span = np.linspace(shares.min(), shares.max(), 60)
        left.fill_between(span, np.interp(span, *hill), color=style["color"], alpha=0.15, lw=0)
        left.plot(shares, np.interp(shares, *hill), **style | {"ls": ""}, ms=size, mec="w", mew=0.6)
        marks.line(right, sizes, regrets, style, now=n, ms=size + 3, lw=size / 3)
        lost.append(regrets)
    how = "tuned on labels" if tuned else "trusting the model"
    marks.label(left, 1.02, 0.375, f"■ PU, {how}", marks.PU, ha="right", size=11)
    lead = lost[1][-1] - lost[0][-1]
    nudge = np.copysign(max(0.011 - abs(lead), 0) / 2, lead)  # keep the two names apart
    marks.label(right, 6400, lost[0][-1] - nudge, "PU", marks.PU, va="center")
    marks.label(right, 6400, lost[1][-1] + nudge, "ETU", marks.ETU, va="center")
    return f"With {n:,} cases, **ETU's regret is {lost[1][now]:.3f}**. PU's, {how}, is {lost[0][now]:.3f}."


noise_and_bias = explore(
    figure,
    draw_regret,
    n=Slider("Cases, n", sizes, 500, drag=Handle(right), play=True),
    shift=Slider("Shift in the model's logits", coarse_shifts, 2),
    tuned=Choice("PU's threshold", {"is tuned on labels": True, "trusts the model": False}),
    predict=Predict(
        "PU's threshold lands near the top of the hill. Take its labels away, and let it **trust the model**. Where does it land?",
        {
            "Beside ETU": "It now believes the same wrong numbers, and makes the same mistake.",
            "All over the hill": "Without labels there is less noise, not more. It is sure of itself, and wrong.",
            "Still near the top": "That credits the threshold with what the labels did. A threshold has no defence of its own.",
        },
        answer="Beside ETU",
        at={"tuned": False},
        show=True,
    ),
    presets={
        "Many cases": {"n": 5000},
        "PU without labels": {"tuned": False},
        "A true model": {"shift": 0},
    },
    alt="Twenty tries of each rule on the hill of true F1, and mean regret against n. A threshold "
    "tuned on labels closes in on the top. ETU closes in on a wrong place, and its regret stays.",
)
noise_and_bias


# %% [markdown]
# <details><summary>What to notice</summary>
#
# Give PU its labels back, and press play. Both clusters tighten as $n$ grows. The tuned threshold closes in on the top of the
# hill: its error is *noise*. ETU closes in on the wrong place, and its regret settles at about 0.07:
# that is *bias*. A larger batch is only more of the same wrong numbers.
#
# Take PU's labels away, and it lands beside ETU, with the same bias. **What protects PU is the labels.**
# With a true model the bargain is reversed. Either rule can trust it and lose next to nothing, while
# tuning still pays for its noise.
#
# </details>
#
# ### How large can the bias be?
#
# The paper bounds it by how far the model misjudges two shares: the frauds, and the frauds among any top $k$. A calibrated model
# gets both right, and has no bias. But that only makes ETU as good as **the best cut of the model's own ranking**. A model that
# says 0.1 about every one of our cases is calibrated, and earns 0.18 in a large batch, where 0.33 is possible.
#
# <details><summary>The bound, with a case by hand (for the theory path and Exercise 9.3)</summary>
#
# Take three equally large groups, which the model puts at $\hat\eta = (0.9, 0.49, 0.3)$ when the truth
# is $\eta = (0.7, 0.89, 0.1)$. Judge by accuracy, which is $1 - v - p + 2u$. As before, $v$ is the
# share of cases that are flagged, $p$ the share that are fraud, and $u$ the share that are both.
#
# | the rule flags | $v$ | $u$, by the model | $u$, in truth | accuracy promised | accuracy earned |
# |:--|:-:|:-:|:-:|:-:|:-:|
# | the first group | 1/3 | 0.9 / 3 | 0.7 / 3 | **0.703** | 0.570 |
# | the first two | 2/3 | 1.39 / 3 | 1.59 / 3 | 0.697 | **0.830** |
# | all three | 1 | 1.69 / 3 | 1.69 / 3 | 0.563 | 0.563 |
#
# The model cannot be wrong about $v$, since it knows how many it flags. Here it is also right about
# $p$, which is the last row's $u$. But it misjudges $u$ by up to 0.2 / 3, and accuracy counts $u$ twice,
# so its promises are off by up to 0.133. It overrates the rule that it picks by that much, *and*
# underrates the best rule by as much. The regret is 0.83 − 0.57 = 0.26, at any $n$.
#
# Section 4.2 of the paper does this for other metrics, under mild conditions on the metric that it leaves to an appendix.
# It uses two constants, $U$ and $P$, that limit how far an error in $u$ or in $p$ can move the metric. They are 2 and 1
# for accuracy, and lesson 6 derives them. So no threshold on the model's scores is
# misjudged by more than
#
# $$b = P \times \lvert \text{error in } p \rvert + U \times \max_{\text{rules}} \lvert \text{error in } u \rvert .$$
#
# These are the two **bias terms**, and $n$ appears in neither. As in the table, $b$ can count twice:
#
# $$\text{regret of ETU} \le 2b + \text{noise}, \qquad \text{regret of tuned PU} \le \text{noise},$$
#
# where the noise shrinks like $1/\sqrt{n}$, give or take a logarithm. Both regrets are measured from the best cut of the model's
# ranking, on batches from one population. The bound can be very loose: for
# F1 with 10% fraud it exceeds 1 at a shift of only 0.25. Its use is to say which errors matter.
#
# > **Where we differ from the paper.** Its bound has $b$ where we have $2b$ ([which text we worked
# > from](reading.ipynb#The-text-we-worked-from)). The three groups need the 2, since their regret of 0.26 exceeds $b = 0.133$.
# > The paper's conclusion stands.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Consistency
#
# So far the model was given. Now we train it, on more and more labelled cases. A method is **consistent** if its regret falls to 0 as
# the training data grow. The regret is now measured from the best that *anyone* could do with the same features.
#
# There is one kind of consistency for PU and another for ETU, and they give the paper its title.

# %% [markdown]
# Here fraud really does follow a logistic model, with two features. We fit the right model or one of two wrong ones, and PU tunes
# on the training cases. Each rule then decides 2,000 new cases. On a batch that large, from one population, the two kinds of regret nearly agree.


# %%
def logistic_cases(count, seed):
    draws = np.random.default_rng(seed).random((count, 3))
    X = ndtri(draws[:, :2])  # two standard normal features
    eta = expit(X @ [1.2, 1] - 2)
    return X, draws[:, 2] < eta, eta


X_batch, _, eta_batch = logistic_cases(2000, seed=1000)
ideal = etu.optimum(eta_batch)


def learn(count, flaw, seed):
    """Train once. Return the weights, and for each rule its cut on w·x and its regret."""
    X, y, _ = logistic_cases(count, seed)
    X = X * [1, flaw != "blind"]  # the blind model never sees the second feature
    model = LogisticRegression(class_weight={1: 20} if flaw == "thinned" else None).fit(X, y)
    w, scores = model.coef_[0], X_batch @ model.coef_[0]
    by_etu = etu.optimum(model.predict_proba(X_batch)[:, 1]).labels == 1
    cuts = -model.intercept_[0], pu.tune(y, X @ w).threshold, scores[by_etu].min()
    return w, cuts, [ideal.utility - etu.utility(eta_batch, scores >= cut) for cut in cuts]


training_sizes = [50, 100, 300, 1000, 3000, 10_000]
flaws = {
    "of the right form": None,
    "weighted as if thinned": "thinned",
    "blind to a feature": "blind",
}


@cache
def learnt(flaw):
    return [[learn(count, flaw, seed) for seed in range(10)] for count in training_sizes]


def mean_regrets(flaw):
    return np.array([[regret for *_, regret in tries] for tries in learnt(flaw)]).mean(axis=1).T


# %% jupyter={"source_hidden": true}
# Figure: the learned rules, and their regret as the training data grow
three_rules = {"▲ cut at 0.5": marks.HALF, "■ PU": marks.PU, "● ETU": marks.ETU}

figure, (left, right) = panels(2, widths=[4, 5])
left.set(title="Where ten tries draw the line", xlabel="First feature", ylabel="Second feature")
left.set(xlim=(-2.7, 2.7), ylim=(-2.7, 2.7), xticks=[-2, 0, 2], yticks=[-2, 0, 2])
edge = (X_batch @ [1.2, 1])[ideal.labels == 1].min()
left.fill_between(
    [-3, 3], edge - 1.2 * np.array([-3, 3]), 5, color=colors.POSITIVE, alpha=0.2, lw=0
)
right.set(title="Mean regret", ylabel="Regret, in F1", ylim=(-0.012, 0.46))
right.axhline(0, color=colors.FAINT, lw=1)
marks.log_axis(right, "Training cases", [50, 300, 1000, 10_000])
for across, (name, style) in zip([55, 650, 2600], three_rules.items(), strict=True):
    marks.label(right, across, 0.42, name, style)


def draw_consistency(left, right, count, flaw):
    now = training_sizes.index(count)
    for i, style in enumerate(three_rules.values()):
        lines = [
            w * cuts[i] / (w @ w) + np.outer([-6, 6, np.nan], [-w[1], w[0]]) / np.hypot(*w)
            for w, cuts, _ in learnt(flaw)[now]
        ]
        marks.line(left, *np.vstack(lines).T, style, lw=1.2, alpha=0.8)
        marks.line(right, training_sizes, mean_regrets(flaw)[i], style, now=count)
    marks.label(left, 2.6, 2.3, "best to flag", colors.POSITIVE, ha="right", backgroundcolor="w")
    by_half, by_pu, by_etu = mean_regrets(flaw)[:, now]
    return (
        f"Trained on {count:,} cases, **ETU's regret is {by_etu:.3f}** and PU's {by_pu:.3f}. "
        f"The cut at 0.5 has {by_half:.3f}."
    )


consistency = explore(
    figure,
    draw_consistency,
    count=Slider("Training cases", training_sizes, 100, drag=Handle(right), play=True),
    flaw=Choice("The model is", flaws),
    predict=Predict(
        "The model has exactly the right form. Take PU, ETU and the cut at 0.5. With ever more training data, whose regret falls to 0?",
        {
            "All three rules'": "Perfect probabilities are not a perfect decision. The cut at 0.5 closes in on the best rule for accuracy.",
            "PU's and ETU's": "Both aim at F1, so once the model is right, so are they.",
            "PU's alone": "ETU stalled before on a model that more data could not mend. Here they do, and ETU follows.",
        },
        answer="PU's and ETU's",
        at={"count": 10_000},
    ),
    presets={
        "Plenty of data": {"count": 10_000},
        "Wrong probabilities": {"count": 10_000, "flaw": "thinned"},
        "Wrong ranking": {"count": 10_000, "flaw": "blind"},
    },
    alt="The boundaries that three rules learn, over the region that is best to flag, and their regret "
    "against the number of training cases. With the right model, PU's and ETU's regret falls to 0.",
)
consistency


# %% [markdown]
# <details><summary>What to notice</summary>
#
# Press play. The blue and orange lines close in on the edge of the green. The grey ones close in just as surely, on the
# wrong place: the cut at 0.5 is consistent for accuracy, and not for F1.
#
# That a tuned threshold is consistent is due to [Koyejo and others, 2014](reading.ipynb). With **wrong probabilities** PU still gets there, since it needs only the
# ranking. ETU would need recalibrating. With a **wrong ranking**, neither does. The blind model is nearly calibrated, so ETU has almost no bias,
# and yet both rules stall at a regret of about 0.1. No choice of cut can bring back a missing feature.
#
# </details>
#
# ## Learning the link
#
# *Optional: on the practice path, skip to the exercises.*
#
# Misspecification needs no blunder. Logistic regression forms a score $w \cdot x$ from the features
# $x$, and *assumes* that the **link** from score to probability is a sigmoid. Suppose that the
# chance of fraud rises in two jumps instead, with a plateau between them. Here are 3,000 such
# cases, with two features.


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

# %% [markdown]
# The paper tries two remedies. **Recalibrated logistic regression** keeps $w$, and replaces the
# sigmoid with one isotonic fit. The **Isotron** ([Kalai and Sastry, 2009](reading.ipynb)) learns both parts, in turns.
# It fits an isotonic link to the present scores. Then it nudges $w$ towards the cases that came out
# more fraudulent than the link expected, and away from the others.

# %%
w, history = np.zeros(2), []
for _ in range(16):
    link = calibration.Isotonic().fit(X @ w, y)
    history.append((w, link))
    w = w + (y - link.predict(X @ w)) @ X / len(y)

# %% [markdown]
# On the left, the shading is the true chance of fraud. The purple lines, which turn with $w$, are
# where the Isotron's chance passes the middle of each jump.

# %% jupyter={"source_hidden": true}
# Figure: the Isotron, step by step
sigmoid_model = LogisticRegression().fit(X, y)
sigmoid_error = np.abs(sigmoid_model.predict_proba(X_new)[:, 1] - eta_new).mean()

figure, (left, right) = panels(2, widths=[4, 5])
left.set(title="The direction", xlabel="First feature (▲ fraud, ● honest)", ylabel="Second feature")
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
right.set(title="The link", xlabel="Score w·x, scaled to a spread of 1", ylabel="Chance of fraud")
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
        f"On new cases its probabilities are **off by {error:.3f}** on average, "
        f"and logistic regression's by {sigmoid_error:.3f}."
    )
    if step == 0:
        return f"The Isotron starts at w = 0, with one score for all. {verdict}"
    way = w / np.linalg.norm(w)
    scores = np.sort(X @ w)
    for score in scores[np.searchsorted(link.predict(scores), [0.225, 0.675])]:
        ends = way * score / np.linalg.norm(w) + np.outer([-5, 5], [-way[1], way[0]])
        left.plot(*ends.T, color=colors.OTHER)
    return f"The Isotron points {np.degrees(np.arccos(way @ true_way)):.0f}° off. {verdict}"


isotron_steps = explore(
    figure,
    draw_isotron,
    step=Slider("Step", steps(0, 15), 10, play=True),
    predict=Predict(
        "After ten steps the Isotron has found both jumps. At **step 1** its direction was far off. What did its link look like then?",
        {
            "Two sharp jumps, misplaced": "A wrong direction does not just move the scores. It mixes cases from both sides of each jump.",
            "Smeared into a ramp": "Cases with the same wrong score lie on both sides of a jump, so their chances average out.",
            "A sigmoid": "The Isotron never assumes a shape. It starts from a flat link, not from logistic regression.",
        },
        answer="Smeared into a ramp",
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
# Press play. A wrong direction smears the two jumps into ramps, since it mixes cases from both
# sides of each. They sharpen as $w$ swings round, and by step 10 the error is under a third of
# logistic regression's. No sigmoid can follow that shape. With many features the Isotron goes on to
# fit noise, so the library's version chooses its number of steps on held-out rows.
#
# </details>
#
# Each remedy is one line with the library. What do they earn on the new cases, taken as one batch?

# %%
models = {
    "logistic": ETUClassifier(LogisticRegression()),
    "recalibrated": ETUClassifier(LogisticRegression(), calibration="isotonic"),
    "Isotron": ETUClassifier(Isotron()),
}
regrets = {}
for name, model in models.items():
    flags = model.fit(X, y).predict(X_new)
    regrets[name] = etu.optimum(eta_new).utility - etu.utility(eta_new, flags)
    print(f"{name:>12}: regret {regrets[name]:.3f}")

# %% [markdown]
# Both remove nearly all of the regret. Logistic regression had found a good direction, and only its
# link was wrong, so the cheaper remedy is enough here. Lesson 10 asks whether that holds on real
# data.
#
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 9.1 · Undo the shift
#
# A model was trained on data thinned to 50% fraud, and is calibrated there. In real life 10% of cases
# are fraud. The model says 0.8. What is the real chance of fraud?

# %%
answer = ...
check("9.1", answer)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Work in odds. Thinning took the overall odds from 1 : 9 to 1 : 1, and it multiplied the odds of every
# case by the same factor.
#
# </details>
# <details><summary>Solution</summary>
#
# The model's odds are 4, and 9 times too high. Odds of 4 : 9 are a probability of 4/13, or 0.31. When
# you know how the data were thinned, this repair needs no labels. It is `calibration.shift`. It is right only if the classes' shares have moved and each class
# looks as it did, as after thinning at random. [Lesson 12](12_days_that_differ.ipynb) shows real days on which that is false, and the repair does harm.
#
# ```python
# odds = 0.8 / 0.2 / 9
# answer = odds / (1 + odds)
# ```
#
# </details>
#
# ### Exercise 9.2 · The price of modesty
#
# Four cases have true probabilities 0.9, 0.6, 0.3 and 0.1, and the model reports their cubes. What is
# the regret of ETU under F1?

# %%
eta = np.array([0.9, 0.6, 0.3, 0.1])
answer = ...
check("9.2", answer)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Follow the first cell of the lesson: decide by `eta**3`, and value the decision by `eta`.
#
# </details>
# <details><summary>Solution</summary>
#
# The model flags one case, which earns 0.639. The best decision flags two and earns 0.751.
#
# ```python
# answer = etu.optimum(eta).utility - etu.utility(eta, etu.optimum(eta**3).labels)  # 0.112
# ```
#
# </details>
#
# ### Exercise 9.3 · The bias terms (theory path)
#
# Write $b$ for a population of equally large groups. The arrays `eta` and `reported` hold each group's
# true and reported probability, sorted so that `reported` falls. The threshold rules flag the first
# group, or the first two, and so on. `U` and `P` are the two constants, in the box that opens under "How large can the bias be?".


# %%
def bias(eta, reported, U, P):
    return ...


check("9.3", bias)

# %% [markdown]
# <details><summary>Hint</summary>
#
# If a rule flags the first $k$ groups, its $u$ is `eta[:k].sum() / len(eta)`. `np.cumsum` gives
# that for every $k$ at once, and flagging all the groups gives $p$. The three groups in the table
# should give 0.133.
#
# </details>
# <details><summary>Solution</summary>
#
# Errors of opposite sign can cancel in $p$, as they do for the three groups. The second term still sees them.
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
# The truth is murky, and the best decision flags nine. A model that is sure of the first three has the right order and the right total, and it
# flags only those. The total is one point of a reliability graph. ETU relies on all of them.
#
# ```python
# invented = [0.99, 0.98, 0.97, 0.012, 0.011, 0.01, 0.009, 0.007, 0.006, 0.005]
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. A tuned threshold needs a good ranking and some labels. ETU needs the probabilities to be right. Neither mends a poor ranking.
# 2. Tuning on labels makes noise, which shrinks as they grow in number. Trusting a wrong model makes
#    bias, for ETU or for a threshold, and no batch size cures it.
# 3. Calibrate before you use ETU, and do not take its promise for a measurement.

# %% [markdown]
# *In the paper:* Section 4.2, and Section 1 for the two kinds of consistency. On the practice path, go on to [lesson 11](11_your_own_scores.ipynb).
#
# ← [8 · Calibration](08_calibration.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [10 · Real data](10_real_data.ipynb) →
