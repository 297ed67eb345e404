# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 7 · Approximations
#
# ### Must we sum over 2ⁿ outcomes?
#
# The expected F1 of a decision is a sum over every way that the day can turn out. For 300 cases, that is
# more terms than there are atoms in the observable universe. The paper's shortcut takes one
# pass through the batch. It gives the wrong number, and the team may never notice.
#
# *About 35 minutes.* Afterwards you can
#
# - write the paper's Algorithm 1, and its second-order correction;
# - say how large its error is, why that seldom matters, and when it does;
# - get the exact answer for F1 from one integral.
#
# Choose **Run ▸ Run All Cells** to wake the sliders.

# %%
from functools import cache, partial
from timeit import repeat, timeit

import numpy as np

from etu_lab import bounds, etu, metrics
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
    show,
    steps,
)

# %% [markdown] notes="Ask which row each column would choose." tags=["slide"]
# ## Score the average day
#
# Two cases have chances of fraud $\eta = 0.9$ and $0.4$. Instead of scoring all four outcomes, pretend that
# the day brings exactly what you expect: 1.3 frauds, of which the first case holds 0.9. Put those into
# F1, which is 2 × frauds flagged / (flagged + frauds).
#
# | flag | F1 of the expected counts | expected F1, as in lesson 4 |
# |:--|:-:|:-:|
# | the first | 1.8 / (1 + 1.3) = 0.783 | **0.780** |
# | both | 2.6 / (2 + 1.3) = **0.788** | 0.747 |

# %% [markdown]
# The shortcut's *error* is how wrong its number is: for flagging both, it promises
# 0.788 and earns 0.747, an error of 0.041. Its *regret* is what you lose by following it: 0.780 − 0.747 = 0.033.

# %% [markdown] tags=["slide"]
# In general, sort the $n$ cases and flag the top $k$. The share flagged is $v = k/n$. The expected shares
# of true positives and of frauds are
#
# $$\tilde u = \frac{1}{n} \sum_{i \le k} \eta_i, \qquad \tilde p = \frac{1}{n} \sum_{i \le n} \eta_i.$$
#
# The **zeroth-order** approximation of Expected Test Utility (ETU) is $\Phi(\tilde u, v, \tilde p)$, for any
# metric $\Phi$. **Algorithm 1** works it out for each $k$ and takes the best.

# %% [markdown]
# The paper traces the idea to [Lewis, 1995](reading.ipynb). Each step adds one $\eta$ to a running sum. In this lesson an empty day scores 0, and `eta` comes sorted, likeliest first.

# %%
f1 = metrics.get("f1", zero_division=0)


def zeroth_order(eta, metric):
    n = len(eta)
    u, v, p = np.r_[0, np.cumsum(eta)] / n, np.arange(n + 1) / n, np.mean(eta)
    return metric(u, v, p)


print("ours   ", zeroth_order([0.9, 0.4], f1).round(3))
print("library", etu.curve([0.9, 0.4], f1, method="zeroth").round(3))
print("exact  ", etu.curve([0.9, 0.4], f1).round(3))

# %% [markdown]
# Here is the algorithm at work on ten cases.

# %%
ten = np.array([0.85, 0.7, 0.55, 0.45, 0.25, 0.2, 0.12, 0.08, 0.05, 0.03])
ten_exact, ten_rough = etu.curve(ten, f1), zeroth_order(ten, f1)

# %% jupyter={"source_hidden": true}
# Figure: Algorithm 1, one step at a time
ink = {"exact": colors.ETU, "zeroth": colors.INK, "second": colors.OTHER}
shape = {"exact": "o", "zeroth": "^", "second": "D"}

figure, (left, right) = panels(2)
left.set(title="The batch, sorted", xlabel="Case", ylabel="Chance of fraud, η")
left.set(xlim=(0.4, 10.6), ylim=(0, 1), xticks=range(1, 11), yticks=[0, 0.5, 1])
right.set(title="The curve so far", xlabel="Number of cases flagged, k")
right.set_ylabel("F1 (empty day = 0)")
right.set(xlim=(0.6, 10.4), ylim=(0.35, 0.75), xticks=range(1, 11), yticks=[0.4, 0.5, 0.6, 0.7])
right.plot(range(1, 11), ten_exact[1:], "o-", color=colors.ETU, ms=5)
marks.label(right, 6.6, 0.565, "exact", marks.ETU, ha="right")


def draw_step(left, right, k):
    left.vlines(range(1, 11), 0, ten, lw=22, colors=[colors.INK] * k + [colors.FAINT] * (10 - k))
    caught, frauds, best = ten[:k].sum(), ten.sum(), ten_rough[: k + 1].argmax()
    marks.label(left, 10.5, 0.88, f"flagged: η adds up to {caught:.2f}", ha="right")
    marks.label(left, 10.5, 0.76, f"all ten: {frauds:.2f}", colors.GREY, ha="right")
    right.plot(range(1, k + 1), ten_rough[1 : k + 1], "^-", color=colors.INK, ms=8)
    right.plot(best, ten_rough[best], "o", ms=18, mfc="none", mec=colors.INK, mew=1.5)
    marks.label(right, 10.3, 0.715, "▲ zeroth order", ha="right")
    marks.label(right, 10.3, 0.675, "○ its best so far", ha="right", weight="normal")
    return (
        f"**Step {k} gives {ten_rough[k]:.3f}** = 2 × {caught:.2f} / ({k} + {frauds:.2f}), where the "
        f"exact value is {ten_exact[k]:.3f}. The best so far is k = {best}."
    )


algorithm_1 = explore(
    figure,
    draw_step,
    k=Slider("Step, k", steps(1, 10), 5, drag=Handle(right), play=True),
    predict=Predict(
        "After five steps the shortcut is a little too high. Each further step flags one more uncertain case. What is its error at **k = 10**?",
        {
            "About twice as large": "That has each step add an error of its own. The running sum is exact, and each value is scored afresh.",
            "Slightly smaller": "Nothing is carried from step to step but an exact sum.",
            "Gone, as every case is flagged": "The number of frauds is still uncertain, and it is still in the denominator.",
        },
        answer="Slightly smaller",
        at={"k": 10},
        show=True,
    ),
    presets={"The first step": {"k": 1}, "The last step": {"k": 10}},
    alt="Ten sorted cases, and the zeroth-order curve drawn one step at a time over the exact curve. "
    "It runs a little too high, and peaks at the same k.",
)
algorithm_1


# %% [markdown]
# <details><summary>What to notice</summary>
#
# Drag $k$ along. From $k = 4$ on, the shortcut is too high by 0.01 to 0.02, and it peaks at the right
# place. An error that lifts neighbouring values alike does not change which is the largest.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Where the error comes from
#
# Let $D$ be 1 or 3, on the toss of a coin. On the average day
# $D = 2$, and $1/D$ is 0.5. But the average of $1/D$ is (1 + 1/3) / 2 = 0.667. Its graph is curved, so good luck gains more than
# bad luck loses.
#
# **The correction is half the curvature times the variance.** Here the curvature is 1/4 and the variance 1, which lifts 0.5 to 0.625.

# %% [markdown]
# <details><summary>Why: Taylor's formula</summary>
#
# Near the mean $m$, the graph of a smooth $f$ is nearly a parabola:
#
# $$f(D) \approx f(m) + f'(m) (D - m) + \tfrac{1}{2} f''(m) (D - m)^2.$$
#
# Now average both sides. The mean of $D - m$ is 0, so the slope drops out. (That is why the paper's tables call the zeroth
# order the first.) The mean of $(D - m)^2$ is the variance, $\sigma^2$. So
#
# $$\text{mean of } f(D) \approx f(m) + \tfrac{1}{2} f''(m) \, \sigma^2.$$
#
# For the coin, $f(D) = 1/D$ and $f''(m) = 2/m^3$.
#
# </details>
#
# A day has two random numbers, its real shares $\hat u$ and $\hat p$. A label has variance $\eta (1 - \eta)$, and independent variances add, so
#
# $$\sigma_u^2 = \frac{1}{n^2} \sum_{i \le k} \eta_i (1 - \eta_i), \qquad \sigma_p^2 = \frac{1}{n^2} \sum_{i \le n} \eta_i (1 - \eta_i).$$
#
# Each gets its own correction. A third is needed because they move together: a flagged fraud raises both.

# %% [markdown] tags=["slide"]
# The **second-order** approximation is
#
# $$\Phi(\tilde u, v, \tilde p) + \tfrac{1}{2} \Phi_{uu} \, \sigma_u^2 + \Phi_{up} \, \sigma_u^2 + \tfrac{1}{2} \Phi_{pp} \, \sigma_p^2.$$
#
# Here $\Phi_{up}$ means: differentiate by $u$, then by $p$, at the average day. For $F_1 = 2u / (p + v)$ we have $\Phi_{uu} = 0$,
# $\Phi_{up} = -2/(p + v)^2$ and $\Phi_{pp} = 4u/(p + v)^3$.

# %% [markdown]
# <details><summary>Why the middle term has no ½</summary>
#
# The covariance of $\hat u$ and $\hat p$ is the variance of the part that they share, $\sigma_u^2$. It counts twice, like the $2xy$ in $(x + y)^2$.
#
# </details>
#
# It costs one more running sum. The library finds the derivatives numerically, for any smooth metric.


# %%
def second_order_f1(eta, half=1 / 2):
    """For k = 0 … n, along the last axis. `half` is the factor of the last term."""
    n = eta.shape[-1]
    terms = eta / n, eta * (1 - eta) / n**2
    u, var_u = (np.insert(x.cumsum(-1), 0, 0, axis=-1) for x in terms)  # running sums, from 0
    v, p, var_p = np.arange(n + 1) / n, u[..., -1:], var_u[..., -1:]
    return 2 * u / (p + v) - 2 / (p + v) ** 2 * var_u + half * 4 * u / (p + v) ** 3 * var_p


print("ours   ", second_order_f1(np.array([0.9, 0.4])).round(3))
print("library", etu.curve([0.9, 0.4], f1, method="second").round(3))


# %% [markdown]
# The correction has put the two decisions back in order. The paper's Figure 1 tries both orders on larger
# batches, and plots the error in the height of the peak. We add the regret, and how often the best $k$ is missed.


# %%
def error_and_regret(exact, rough):
    followed = exact[np.arange(len(exact)), rough.argmax(axis=1)]
    lost = exact.max(axis=1) - followed
    return abs(exact.max(axis=1) - rough.max(axis=1)).mean(), lost.mean(), (lost > 0).mean()


# %% [markdown]
# Each $\eta$ is uniform. We also try the formula as printed, without its last ½.

# %%
methods = "exact", "zeroth", "second"
trial_sizes = [10, 20, 50, 100, 200, 500, 1000]
trials = {
    n: -np.sort(-np.random.default_rng(n).random((max(60_000 // n, 300), n))) for n in trial_sizes
}
jaccard = metrics.get("jaccard", zero_division=0)


def three_curves(batches, version):
    metric = jaccard if version == "Jaccard" else f1
    exact, zeroth, second = (etu.curves(batches, metric, method=method) for method in methods)
    return exact, zeroth, second_order_f1(batches, half=1) if "½" in version else second


versions = ["F1", "Jaccard", "F1, without the last ½"]


@cache  # worked out when the figure first needs it, and then kept
def figure_1(version):
    """The errors and regrets at each size, and for each size a batch in which k is missed."""
    rows, a_miss = [], {}
    for n, batches in trials.items():
        exact, *both = three_curves(batches, version)
        rows.append([error_and_regret(exact, rough) for rough in both])
        first = np.argmax(exact.argmax(axis=1) != both[0].argmax(axis=1))
        a_miss[n] = np.array([curves[first] for curves in (exact, *both)])
    return np.transpose(rows, (1, 2, 0)), a_miss


# %% jupyter={"source_hidden": true}
# Figure: one peak from close up, and the paper's Figure 1
figure, (left, right) = panels(2, height=3.7)
left.set(
    title="One peak, its height magnified n times",
    xlabel="Cases flagged (above: the k that each picks)",
    xticks=[],
)
left.set(xlim=(-0.6, 0.6), ylim=(-0.3, 0.34), yticks=[], ylabel="Value")
right.set_title("Mean of all batches")
marks.log_axis(right, "Cases in a batch, n", [10, 100, 1000])
marks.log_axis(right, "", [1e-8, 1e-6, 1e-4, 1e-2], axis="y")
right.set(xlim=(8.5, 6500), ylim=(3e-9, 0.1))
right.spines["bottom"].set_bounds(8.5, 1150)
marks.label(right, 60, 0.03, "▲ zeroth", ink["zeroth"])
marks.label(right, 400, 0.03, "◆ second", ink["second"])


def draw_figure_1(left, right, n, version):
    (zeroth, second), a_miss = figure_1(version)
    now, curves, best = trial_sizes.index(n), a_miss[n], a_miss[n][0].argmax()
    across, heights = (np.arange(n + 1) - best) / n**0.5, n * (curves - curves[0].max())
    left.plot(across, heights[0], color=colors.ETU, lw=8, alpha=0.45)
    for i, (method, height) in enumerate(zip(methods, heights, strict=True)):
        k, color = height.argmax(), ink[method]
        if i:
            left.plot(across, height, ".-", color=color, lw=1.5)
        left.plot(across[k], height[k], shape[method], c=color, ms=11 if i else 17, mec="w")
        marks.label(left, -0.58 + 0.39 * i, 0.3, f"{method}: {k}", color)
    higher = second[0][-1] > zeroth[0][-1]
    for values, method, words, look, lift in [
        (zeroth[0], "zeroth", "error", "-", 0.5 if higher else 1),
        (second[0], "second", "error", "-", 2.4),
        (zeroth[1], "zeroth", "regret", ":", 0.5),
    ]:
        marks.line(right, trial_sizes, values, ink[method], now=n, marker=shape[method], ls=look)
        marks.label(right, 1250, values[-1] * lift, words, ink[method], va="center")
    if "½" in version:
        worse = second[0][now] / zeroth[0][now]
        return f"Without the ½, the second order has **{worse:.1f} times the error** of the zeroth order."
    smaller = float(f"{zeroth[0][now] / zeroth[1][now]:.2g}")
    return (
        f"The zeroth order misses k in {zeroth[2][now]:.0%} of batches, yet its regret is "
        f"**{smaller:,.0f} times smaller** than its error."
    )


convergence = explore(
    figure,
    draw_figure_1,
    n=Slider("Cases in a batch, n", trial_sizes, 100, drag=Handle(right), play=True),
    version=Choice("Metric and formula", versions),
    predict=Predict(
        "**Drop the last ½**, which doubles one term of the correction. What becomes of the second order's error?",
        {
            "It doubles, and keeps its slope": "It is a term that doubles, not the error. What is added falls only as 1/n.",
            "It lands between the two lines": "Some correction need not beat none. This term is larger than the correction as a whole.",
            "It is worse than no correction": "The two terms pull opposite ways. With one doubled, they overshoot.",
        },
        answer="It is worse than no correction",
        at={"version": "F1, without the last ½"},
        show=True,
    ),
    presets={"Jaccard": {"version": "Jaccard"}, "Drop the ½": {"version": versions[2]}},
    alt="Near one batch's peak, the zeroth order's curve lies above the exact one and peaks beside it. On log axes, its error "
    "falls with slope −1 and the second order's with slope −2. Its regret is far below its error.",
)
convergence

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Without the ½, the error is larger than with no correction. With it, the slopes are −1 and −2, as the paper found: ten times the cases cut the zeroth
# order's error by 10 and the second order's by 100.
#
# The regret is far smaller again. On the left the zeroth order misses the best $k$, as it often does. But
# the top of the curve is flat, so it misses only when the neighbour is nearly as good.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "a wrong value means a wrong decision."** To decide, you need only the place of the
# > peak. Judge a shortcut by its regret, and not by its error or by how often it picks the same $k$.

# %% [markdown] tags=["slide"]
# ## What is guaranteed
#
# - **Lemma 2.** If the second derivatives are at most $A$ in size, the zeroth order's error is at most $A / (2n)$.
# - **Lemma 3.** If the third derivatives are at most $B$, the second order's is at most $B / (3 n^{3/2})$.
# - **Theorem 3.** If two curves are everywhere close, so are the heights of their peaks.

# %% [markdown]
# <details><summary>Why, and what follows for the regret</summary>
#
# A Taylor series that stops early is off by its next term. A share of $n$ labels has a variance of at most
# $1/(4n)$, so it strays by about $1/\sqrt{n}$, its square by $1/n$ and its cube by $1/n^{3/2}$.
# We saw $1/n^2$, better than Lemma 3, because a cube keeps its sign: good and bad luck mostly cancel in it.
#
# The regret is at most twice the bound, by lesson 6's walk: cross to the other curve, climb, and cross back.
#
# </details>
#
# For F1, $A = 2/v^2$ and $B = 4/v^3$. Both blow up as $v$ nears 0, so we must
# use the bounds at the values of $k$ in question. Here is a batch of 100 on which the zeroth
# order misses:

# %%
uniform = np.sort(np.random.default_rng(15).random(100))[::-1]
truth = etu.curve(uniform, f1)
for method, lemma in ("zeroth", bounds.lemma_2), ("second", bounds.lemma_3):
    estimate = etu.curve(uniform, f1, method=method)
    k, best = estimate.argmax(), truth.argmax()
    print(f"{method}:  error {abs(estimate[k] - truth[k]):.6f} ≤ {lemma(100, k=k):.3f},", end="  ")
    print(f"regret {truth[best] - truth[k]:.6f} ≤ {lemma(100, k=[k, best]).sum():.3f}")


# %% [markdown]
# That batch was half fraud, so $v$ was large. The next has a thousand cases and only one fraud expected: the likeliest
# case is at ½, and the chances fade away down the list.


# %%
@cache
def fading_curves(frauds, n):
    eta = 0.5 * (1 - 0.5 / frauds) ** np.arange(n)  # a geometric series that adds up to `frauds`
    return {method: etu.curve(eta, f1, method=method) for method in methods}


# %% jupyter={"source_hidden": true}
# Figure: the error at every k, beside Lemmas 2 and 3
figure, (left, right) = panels(2, height=3.7)
for ax in left, right:
    marks.log_axis(ax, "Number of cases flagged, k", [1, 10, 100, 1000])
marks.log_axis(right, "", [1e-8, 1e-6, 1e-4, 1e-2, 1], axis="y")
left.set(title="The three curves", ylabel="F1 (empty day = 0)", ylim=(0, 0.62))
right.set(title="Their errors, and the bounds", ylim=(1e-8, 3000))
right.axhspan(1, 3000, color=colors.FAINT, alpha=0.5, lw=0)
right.text(1.05, 2.5, "vacuous", color=colors.GREY, style="italic")
left.plot([], [], label="exact", color=colors.ETU, lw=7, alpha=0.45, solid_capstyle="butt")
for method in "zeroth", "second":
    left.plot([], [], label=method, lw=1.8, color=ink[method], marker=shape[method])
left.legend(loc="upper left", ncols=3, borderpad=0, columnspacing=0.8, handlelength=1.2)
right.plot([], [], ":", color=colors.INK, label="Lemma 2")
right.plot([], [], ":", color=colors.OTHER, label="Lemma 3")
right.legend(loc="upper right", borderpad=0, labelspacing=0.3, handlelength=1.4)
shown = np.unique(np.geomspace(1, 1000, 120).round().astype(int))


def draw_rare(left, right, frauds, n):
    curves, worst = fading_curves(frauds, n), {}
    left.plot(shown, curves["exact"][shown], color=colors.ETU, lw=7, alpha=0.45)
    for method, lemma in ("second", bounds.lemma_3), ("zeroth", bounds.lemma_2):
        error = abs(curves[method] - curves["exact"])[shown]
        for ax, values in (left, curves[method][shown]), (right, error):
            at = shown[error.argmax()]
            marks.line(ax, shown, values, ink[method], now=at, marker=shape[method], lw=1.8)
        marks.line(right, shown, lemma(n, k=shown), ink[method], ls=":")
        worst[method] = np.format_float_positional(error.max(), 2, fractional=False)
    return (
        f"At its worst k, the zeroth order is **off by {worst['zeroth']}**, and the second order "
        f"by {worst['second']}."
    )


rare_fraud = explore(
    figure,
    draw_rare,
    frauds=Slider("Frauds expected", [1, 2, 3, 5, 10, 20, 30, 50, 100], 1),
    n=Slider("Cases in a batch, n", [1000, 2000, 5000, 10_000]),
    predict=Predict(
        "Both orders are now visibly wrong. Take **ten times the cases**, still with one fraud expected among them. What happens to the errors?",
        {
            "They stay as they are": "The new cases are all but surely innocent, and F1 takes no notice of those.",
            "They fall by 10 and by 100": "That held when the frauds grew with the cases. Here they do not.",
            "They grow, as fraud is rarer": "The bounds grow. But F1 counts frauds and flags, and those have not changed.",
        },
        answer="They stay as they are",
        at={"n": 10_000},
        show=True,
    ),
    presets={"Ten thousand cases": {"n": 10_000}, "A hundred frauds": {"frauds": 100}},
    alt="The exact and approximate curves, and their errors beside the bounds. With one fraud expected "
    "both orders are visibly wrong, whatever the batch size. With many they are very close.",
)
rare_fraud


# %% [markdown]
# <details><summary>What to notice</summary>
#
# More cases change nothing but the bounds, which get worse. It is not $n$ that makes a batch large, but **the
# expected number of frauds**. With one, the count's scatter is about as large as its mean, and the correction needs it
# to be small. Raise it to a hundred, and the errors melt. (Each sharp dip is an error changing sign.)
#
# </details>
#
# Quiet days hold another danger. If an empty day scores 1, flagging nothing may be best. Neither order can see that, because the average day always holds a fraction of a fraud.
#
# ## The exact answer, almost as cheaply
#
# A metric depends on the labels only through two counts, the frauds flagged and the frauds missed. Summing over those
# is exact, and takes about $n^3$ steps for the whole curve ([Chai, 2005; Jansche, 2007](reading.ipynb)). [Ye and others, 2012](reading.ipynb)
# brought the F-measure down to $n^2$. The library's `convolution` gets near that for any metric, by skipping counts too unlikely to matter.

# %% [markdown] tags=["slide"]
# For a ratio, one integral does better. With $g_j = \eta_j x + 1 - \eta_j$, flagging the top $k$ gives
#
# $$\text{expected } F_1 = 2 \int_0^1 x^{k} \, (g_1 g_2 \cdots g_n) \sum_{i \le k} \frac{\eta_i}{g_i} \, dx.$$
#
# At any one $x$, a running sum gives every $k$ at once. A few dozen values of $x$ then give the integral.

# %% [markdown]
# <details><summary>The proof, in three steps</summary>
#
# Let $y_j$ be 1 if case $j$ is fraud, and 0 if not. Flagging the top $k$ scores
#
# $$F_1 = \frac{2 (y_1 + \dots + y_k)}{D}, \qquad D = k + y_1 + \dots + y_n.$$
#
# **1. Turn the division into a product.** The trouble is the random denominator. But $1/D = \int_0^1 x^{D - 1} dx$, and a sum in an
# exponent is a product, so
#
# $$F_1 = 2 \sum_{i \le k} \int_0^1 x^{k - 1} \cdot y_i \cdot x^{y_1} x^{y_2} \cdots x^{y_n} \, dx.$$
#
# **2. Average each case by itself.** The cases are independent, so the mean of the product is the product of the means. In term $i$:
#
# | case | its factor | if fraud | if not | mean |
# |:--|:-:|:-:|:-:|:-:|
# | any other, $j$ | $x^{y_j}$ | $x$ | $1$ | $g_j = \eta_j x + 1 - \eta_j$ |
# | $i$ itself | $y_i x^{y_i}$ | $x$ | $0$ | $\eta_i x$ |
#
# Try it on our two cases, flagging the first. There is one term, and it gives the value in our first table:
#
# $$2 \int_0^1 0.9x \, (0.4x + 0.6) \, dx = 0.24 + 0.54 = 0.780.$$
#
# **3. Share the work.** Term $i$ has every $g_j$ but its own. So multiply them all, once, and divide by $g_i$. The $x$ of $\eta_i x$
# joins $x^{k - 1}$, and that is the formula. ∎
#
# </details>


# %%
def exact_f1(eta):
    x, weights = np.polynomial.legendre.leggauss(50)  # a rule for integrals from −1 to 1
    x, weights = (x[:, None] + 1) / 2, weights / 2
    g, k = 1 - eta + eta * x, np.arange(1, len(eta) + 1)
    return 2 * weights @ (x**k * g.prod(axis=1, keepdims=True) * np.cumsum(eta / g, axis=1))


np.allclose(exact_f1(ten), etu.curve(ten, f1, method="enumeration")[1:], rtol=0, atol=1e-12)


# %% [markdown]
# These 50 points are exact for up to 50 cases. The library's default, `method="exact"`, spaces its points to suit any batch, and serves
# Fβ, Jaccard and other ratios. Now time each method:


# %%
def milliseconds(method, n):
    call = partial(etu.curve, np.random.default_rng(0).random(n), f1, method=method)
    once = timeit(call, number=1)  # a short time is noisy, so it gets two more tries
    return 1000 * (once if once > 0.02 else min(once, *repeat(call, number=1, repeat=2)))


timed_sizes = {"enumeration": [4, 8, 12, 14, 16, 18], "convolution": [4, 16, 64, 250, 1000, 2000]}
timed_sizes |= dict.fromkeys(methods, [4, 16, 64, 250, 1000, 4000, 16_000, 100_000])
times = {method: [milliseconds(method, n) for n in sizes] for method, sizes in timed_sizes.items()}

# %% jupyter={"source_hidden": true} tags=["slide"]
# Figure: the time that each method takes
figure, ax = panels()
for method, sizes in timed_sizes.items():
    color, dash = ink.get(method, colors.GREY), ":" if method == "enumeration" else "-"
    ax.plot(sizes, times[method], dash, ms=6, color=color, marker=shape.get(method, "x"))
    if method not in methods:
        marks.label(ax, sizes[-1], times[method][-1] * 1.5, method, colors.GREY, ha="center")
height = 0
for end, method in sorted((times[method][-1], method) for method in methods):
    height = max(end, height * 2.2)  # keeps the labels apart on any machine
    marks.label(ax, 125_000, height, method.replace("exact", "integral"), ink[method], va="center")
marks.log_axis(ax, "Cases in a batch, n", [10, 100, 1000, 10_000, 100_000])
ax.set(title="Time for the whole F1 curve", ylabel="Milliseconds", yscale="log", xlim=(3, 450_000))
ax.margins(y=0.12)
ax.yaxis.set_major_formatter("{x:g}")
ax.minorticks_off()
show(
    figure,
    alt="Time against batch size on log axes. Enumeration shoots up before 20 cases and convolution "
    "at a few thousand. The exact integral and both approximations grow in proportion to the batch.",
)

# %% [markdown]
# So use the exact method where you can. Keep the approximations
# for a large batch, rich in frauds, under a metric that the integral does not cover, such as the G-mean.
#
# > **Where we differ from the paper.** In [the text we worked from](reading.ipynb#The-text-we-worked-from), Algorithm 1 takes $p$ from the unknown labels,
# > and divides the running sum by $k$ rather than $n$. Lemma 3 lacks the last ½, and Theorem 3 names
# > derivatives one order too low. We follow the Taylor series. The integral is our addition.
#
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 7.1 · Two coin flips again
#
# Two cases are each fraud with probability ½, and you flag both. In lesson 4 the expected F1 was 7/12, or 0.583.
# What do the zeroth and the second order say, to three decimals? Try it by hand.

# %%
by_zeroth, by_second = ..., ...
check("7.1", [by_zeroth, by_second])

# %% [markdown]
# <details><summary>Hint</summary>
#
# Here $\tilde u = \tilde p = 1/2$ and $v = 1$. Every case is flagged, so $\sigma_u^2 = \sigma_p^2$. Remember to divide by $n^2$.
#
# </details>
# <details><summary>Solution</summary>
#
# Both variances are 1/8, $\Phi_{up} = -8/9$ and $\Phi_{pp} = 16/27$. Even with two cases, the correction removes
# most of the error.
#
# ```python
# by_zeroth = 2 * 0.5 / 1.5  # 0.667
# by_second = by_zeroth - 8 / 9 / 8 + 16 / 27 / 8 / 2  # 0.593
# ```
#
# </details>
#
# ### Exercise 7.2 · When does Lemma 2 help?
#
# A batch has 10,000 cases. How many must you flag before Lemma 2 promises an error in F1 of at most 0.01?

# %%
answer = ...
check("7.2", answer)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Put $A = 2/v^2$ and $v = k/n$ into $A / (2n)$.
#
# </details>
# <details><summary>Solution</summary>
#
# The bound is $n / k^2$. It is vacuous up to $k = \sqrt{n}$, and reaches 0.01 at ten times that.
#
# ```python
# answer = (10_000 / 0.01) ** 0.5  # 1000
# ```
#
# </details>
#
# ### Exercise 7.3 · Algorithm 1 for Jaccard
#
# Jaccard is $u / (p + v - u)$. Without using `etu`, return the $k$ that the zeroth order picks, and the value that
# it promises. This time `eta` is not sorted.


# %%
def quick_jaccard(eta):
    return ..., ...


check("7.3", quick_jaccard)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Sort from the likeliest down. The $n$ cancels, so you can work in counts. Mind where $k$ starts.
#
# </details>
# <details><summary>Solution</summary>
#
# Jaccard rises whenever F1 does, so at this order the two metrics always pick the same $k$. Their exact
# decisions can differ.
#
# ```python
# def quick_jaccard(eta):
#     caught = np.r_[0, np.cumsum(np.sort(eta)[::-1])]
#     values = caught / (eta.sum() + np.arange(len(eta) + 1) - caught)
#     return values.argmax(), values.max()
# ```
#
# </details>
#
# ### Exercise 7.4 · Fool the shortcut
#
# *About ten minutes.* Our first two cases cost the zeroth order a regret of 0.033. Find two that cost it at least 0.05, in F1. Few pairs do, so reason before you search.

# %%
pair = ..., ...
check("7.4", pair)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Make the first case sure, and call the second $q$. From which $q$ does the shortcut flag both? From which $q$ is that right?
#
# </details>
# <details><summary>Solution</summary>
#
# Beside a sure case, the shortcut compares $2 / (2 + q)$ with $2 (1 + q) / (3 + q)$, and flags both once $q$ passes $\sqrt{2} - 1 = 0.414$. The exact values are
# $1 - q/3$ and $(2 + q)/3$, so that is right only from ½. In between, the regret is $(1 - 2q)/3$, which starts at 0.057.
#
# ```python
# pair = 1, 0.42
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. Scoring the average day takes one pass. At a fixed share of fraud it is off by about $1/n$, and a correction for the
#    variance brings that to about $1/n^2$.
# 2. With plenty of frauds the regret is tiny, and usually far smaller than the error. With few, neither
#    order can be trusted.
# 3. For F1 and Jaccard you need not choose: one integral gives the exact curve in near-linear time.

# %% [markdown]
# *In the paper:* Algorithm 1, Lemmas 2 and 3 and Theorem 3 in Section 4.1, and Figure 1 in Section 5.1.
#
# ← [6 · Lipschitz bounds](06_lipschitz_bounds.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [8 · Calibration](08_calibration.ipynb) →
