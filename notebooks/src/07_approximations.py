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
# more terms than there are atoms in the observable universe. The paper has a shortcut that takes one
# pass through the batch. Its values are slightly wrong. Does that lead the team to wrong decisions?
#
# *About 55 minutes.* Afterwards you can
#
# - write the paper's Algorithm 1, and its second-order correction;
# - say how large the shortcut's error is, and when that error matters;
# - get the exact answer for F1 from one integral.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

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

# %% [markdown] heading="A shortcut: score the average day" notes="Ask which row each column would choose." text="Two cases, at 0.9 and 0.4. The average day holds 1.3 frauds."
# ## Score the average day
#
# Two cases have chances of fraud $\eta = 0.9$ and $0.4$. Instead of scoring all four outcomes, score the *average day*, which
# brings exactly the expected counts. That is 1.3 frauds in all, and 0.9 frauds caught if you flag the first case.
# Put those counts into F1 = 2 × caught / (flagged + frauds).
#
# | flag | shortcut: F1 of the average day | exact: expected F1 |
# |:--|:-:|:-:|
# | the first | 1.8 / (1 + 1.3) = 0.783 | **0.780** |
# | both | 2.6 / (2 + 1.3) = **0.788** | 0.747 |

# %% [markdown] heading="Error and regret are different things" notes="Keep the two words apart: error is about the value, and regret is about the decision." text=["| the shortcut's | is | here |", "|:--|:--|:--|", "| **error** | how wrong its value is | 0.788 \u2212 0.747 = 0.041 |", "| **regret** | what its decision loses | 0.780 \u2212 0.747 = 0.033 |"]
# The shortcut flags both cases, but flagging only the first is best. We can measure its mistake in two ways.
#
# - Its **error** is how wrong its value is. For flagging both, it says 0.788 where the exact value is 0.747, an error of 0.041.
# - Its **regret** is the expected F1 that you lose by following it: 0.780 − 0.747 = 0.033.

# %% [markdown] heading="Algorithm 1 needs only a running sum" text=["Sort the cases. The **zeroth-order** value of flagging the top $k$ is", "", "$$\\Phi\\Big(\\tilde u, \\frac{k}{n}, \\tilde p\\Big), \\qquad \\tilde u = \\frac{1}{n} \\sum_{i \\le k} \\eta_i, \\quad \\tilde p = \\frac{1}{n} \\sum_{i \\le n} \\eta_i$$"]
# In general, sort the $n$ cases and flag the top $k$. The share flagged is $v = k/n$. A tilde marks the average day's shares
# of true positives and of frauds:
#
# $$\tilde u = \frac{1}{n} \sum_{i \le k} \eta_i, \qquad \tilde p = \frac{1}{n} \sum_{i \le n} \eta_i.$$
#
# For any metric $\Phi$, the shortcut's value is $\Phi(\tilde u, v, \tilde p)$. It is called the **zeroth-order** approximation of Expected Test Utility (ETU), since it has no
# correction terms yet. The paper's **Algorithm 1** works it out for each $k$, and takes the best.

# %% [markdown]
# The idea goes back to [Lewis, 1995](reading.ipynb). It is quick because each step only adds one $\eta$ to a running sum.


# %%
def running_sum(values):
    """The sum of the first k values, for k = 0 … n."""
    return np.append(0, np.cumsum(values))


def zeroth_order(eta, metric):
    """The shortcut's values for k = 0 … n. `eta` comes sorted, likeliest first."""
    n = len(eta)
    u, v, p = running_sum(eta) / n, np.arange(n + 1) / n, np.mean(eta)
    return metrics.get(metric)(u, v, p)


print("ours   ", zeroth_order([0.9, 0.4], "f1").round(3))
print("library", etu.curve([0.9, 0.4], method="zeroth").round(3))
print("exact  ", etu.curve([0.9, 0.4]).round(3))

# %% [markdown] tags=["notes-next"]
# We call the list of values for $k = 0, 1, \dots, n$ a *curve*. Now watch the algorithm build the curve for ten cases.

# %%
ten = np.array([0.85, 0.7, 0.55, 0.45, 0.25, 0.2, 0.12, 0.08, 0.05, 0.03])
ten_exact, ten_rough = etu.curve(ten), zeroth_order(ten, "f1")

# %% heading="More flags do not pile up the shortcut's error" jupyter={"source_hidden": true}
# Figure: Algorithm 1, one step at a time
ink = {"exact": colors.ETU, "zeroth": colors.INK, "second": colors.OTHER}
shape = {"exact": "o", "zeroth": "^", "second": "D"}

figure, (left, right) = panels(2)
left.set(title="The batch, sorted", xlabel="Case", ylabel="Chance of fraud, η")
left.set(xlim=(0.4, 10.6), ylim=(0, 1), xticks=range(1, 11), yticks=[0, 0.5, 1])
right.set(title="The curve so far", xlabel="Number of cases flagged, k")
right.set_ylabel("Expected F1")
right.set(xlim=(0.6, 10.4), ylim=(0.35, 0.75), xticks=range(1, 11), yticks=[0.4, 0.5, 0.6, 0.7])
right.plot(range(1, 11), ten_exact[1:], "o-", color=colors.ETU, ms=5)
marks.label(right, 6.6, 0.565, "exact", marks.ETU, ha="right")


def draw_step(left, right, k):
    left.vlines(range(1, 11), 0, ten, lw=22, colors=[colors.INK] * k + [colors.FAINT] * (10 - k))
    caught, frauds, best = ten[:k].sum(), ten.sum(), ten_rough[: k + 1].argmax()
    marks.label(left, 10.5, 0.88, f"expected catch: {caught:.2f}", ha="right")
    marks.label(left, 10.5, 0.76, f"expected frauds: {frauds:.2f}", colors.GREY, ha="right")
    right.plot(range(1, k + 1), ten_rough[1 : k + 1], "^-", color=colors.INK, ms=8)
    right.plot(best, ten_rough[best], "o", ms=18, mfc="none", mec=colors.INK, mew=1.5)
    marks.label(right, 10.3, 0.715, "▲ zeroth order", ha="right")
    marks.label(right, 10.3, 0.675, "○ its best so far", ha="right", weight="normal")
    rough, exact = ten_rough[k].round(3), ten_exact[k].round(3)
    return (
        f"At k = {k} the shortcut gives 2 × {caught:.2f} / ({k} + {frauds:.2f}) = {rough:.3f}. The exact "
        f"value is {exact:.3f}, so it has **an error of {abs(rough - exact):.3f}**."
    )


algorithm_1 = explore(
    figure,
    draw_step,
    k=Slider("Cases flagged, k", steps(1, 10), 5, drag=Handle(right), play=True),
    predict=Predict(
        "At k = 5 the shortcut is a little too high. Each further step flags one more uncertain case. What is its error at **k = 10**?",
        {
            "About twice as large": "Errors do not pile up from step to step. Each value is worked out afresh, from a running sum that is exact.",
            "Slightly smaller": "Each step passes on only the running sum, which is exact. So the errors do not pile up.",
            "Gone, as every case is flagged": "The number of frauds is still uncertain, and it is still in F1's denominator.",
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
# Drag $k$ along, and compare the two curves. From $k = 4$ on, the shortcut is too high by 0.01 to 0.02. Yet both curves peak at the same $k$, so the shortcut's
# regret here is 0. An error that lifts neighbouring values alike does not change which of them is the largest.
#
# </details>

# %% [markdown] heading="The error comes from the bend in a ratio" text=["$D$ is 1 or 3, on the toss of a coin. What is the average of $1/D$?", "", "| method | value |", "|:--|:-:|", "| take $1/D$ at the average $D$ | 0.5 |", "| add \u00bd \u00d7 second derivative \u00d7 variance | 0.625 |", "| exact | **0.667** |"]
# ## Where the error comes from
#
# F1 divides by a random number, so try the simplest such division. Let $D$ be 1 or 3, on the toss of a coin. At the average, $D = 2$, we get $1/D = 0.5$.
# But the average of $1/D$ is (1 + 1/3) / 2 = 0.667. The graph of $1/D$ bends, so a low $D$ adds more than a high $D$ takes away.
#
# **To correct for the bend, add half the second derivative times the variance.** At $D = 2$ the second derivative, $2/D^3$, is 1/4. The variance of $D$ is 1. So the correction lifts 0.5 to 0.625, most of the way to the true average.

# %% [markdown]
# <details><summary>Why, and why there is no first-order correction: Taylor's formula</summary>
#
# Near the mean $m$, the graph of a smooth function $f$ is nearly a parabola:
#
# $$f(D) \approx f(m) + f'(m) (D - m) + \tfrac{1}{2} f''(m) (D - m)^2.$$
#
# Now average both sides. The mean of $D - m$ is 0, so the first-order term drops out. (So the first order is the same as the zeroth, and the paper's tables
# call our zeroth order the first.) The mean of $(D - m)^2$ is the variance, $\sigma^2$. So
#
# $$\text{mean of } f(D) \approx f(m) + \tfrac{1}{2} f''(m) \, \sigma^2.$$
#
# </details>

# %% [markdown] heading="Independent labels' variances add" notes="The share flagged is our own choice, so it has no variance and needs no correction." text="The day's shares of true positives and of frauds have the variances"
# A day's metric depends on two random numbers: its actual share of true positives, $\hat u$, and of frauds, $\hat p$. One label has variance $\eta (1 - \eta)$, and the variances of independent labels add. So the two shares have variances
#
# $$\sigma_u^2 = \frac{1}{n^2} \sum_{i \le k} \eta_i (1 - \eta_i), \qquad \sigma_p^2 = \frac{1}{n^2} \sum_{i \le n} \eta_i (1 - \eta_i).$$
#
# The two shares also move together, since a flagged fraud raises both. Their covariance is the variance of the part that they have in common, the flagged cases, so it is $\sigma_u^2$ again.

# %% [markdown] heading="The second order corrects for the bend" text="One term for each variance, and one in the middle for the covariance:"
# The **second-order** approximation adds one correction for each variance, and one in the middle for the covariance:
#
# $$\Phi(\tilde u, v, \tilde p) + \tfrac{1}{2} \Phi_{uu} \, \sigma_u^2 + \Phi_{up} \, \sigma_u^2 + \tfrac{1}{2} \Phi_{pp} \, \sigma_p^2.$$
#
# The subscripts mark second derivatives, taken at the average day: $\Phi_{up}$ is by $u$ and then by $p$. The middle term has no ½ because it counts twice, like the $2xy$ in $(x + y)^2$.

# %% [markdown]
# For $F_1 = 2u / (p + v)$ we have $\Phi_{uu} = 0$, $\Phi_{up} = -2/(p + v)^2$ and $\Phi_{pp} = 4u/(p + v)^3$. So only two corrections remain, and they cost one more running sum.

# %% [markdown] tags=["not-in-deck"]
# The library finds the derivatives numerically, for any smooth metric. Here are the corrected values for our two cases.


# %%
def f1_corrections(eta):
    """The middle term and the last term of the formula, for k = 0 … n."""
    n = len(eta)
    u, v, p = running_sum(eta) / n, np.arange(n + 1) / n, np.mean(eta)
    var_u = running_sum(eta * (1 - eta)) / n**2
    var_p = var_u[-1]
    phi_up, phi_pp = -2 / (p + v) ** 2, 4 * u / (p + v) ** 3
    return phi_up * var_u, phi_pp * var_p / 2


def second_order_f1(eta):
    return zeroth_order(eta, "f1") + sum(f1_corrections(eta))


print("ours   ", second_order_f1(np.array([0.9, 0.4])).round(3))
print("library", etu.curve([0.9, 0.4], method="second").round(3))


# %% [markdown] tags=["not-in-deck"]
# With the correction, flagging the first case beats flagging both, as it does in the exact values. The decision is now right, although with so few cases not every value has come closer.

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 7.1 · Two coin flips again
#
# Two cases are each fraud with probability ½, and you flag both. In lesson 4 the expected F1 was 7/12, or 0.583.
# What values do the zeroth-order and second-order approximations give, to three decimals? Try it by hand.
#
# Put your answer in place of `...` and run the cell.

# %%
by_zeroth, by_second = ..., ...
check("7.1", [by_zeroth, by_second])

# %% [markdown] tags=["not-in-deck"]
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

# %% [markdown] heading="A shortcut can be judged in three ways" text=["Larger batches, with each $\\eta$ uniform between 0 and 1", "", "| measure | what it is |", "|:--|:--|", "| error | how far off the peak's height is |", "| regret | the exact value lost by flagging its $k$ |", "| wrong $k$ | how often its $k$ is not the best |"]
# ## Error and regret in larger batches
#
# The paper's Figure 1 tries both approximations on larger batches, with each $\eta$ drawn uniformly between 0 and 1. We repeat it, and measure three things.
#
# - **The error at the peak:** how far the approximate curve's highest value is from the exact curve's.
# - **The regret:** the exact value lost by flagging the $k$ that the approximation picks.
# - How often that $k$ is not the best.


# %%
def error_and_regret(exact, rough):
    """The mean error, the mean regret and the share of wrong picks. Each row is a batch's curve."""
    error = abs(exact.max(axis=1) - rough.max(axis=1))
    regret = exact.max(axis=1) - exact[np.arange(len(exact)), rough.argmax(axis=1)]
    return error.mean(), regret.mean(), (regret > 0).mean()


# %% [markdown] tags=["notes-next"]
# We run this for F1 and for Jaccard. The paper prints the second-order formula without the ½ in its last term, so we try that version too.

# %%
methods = "exact", "zeroth", "second"
trial_sizes = [10, 20, 50, 100, 200, 500, 1000]
trials = {
    n: -np.sort(-np.random.default_rng(n).random((max(60_000 // n, 300), n))) for n in trial_sizes
}


def three_curves(batches, version):
    """The exact, zeroth-order and second-order curves of each batch."""
    metric = "jaccard" if version == "Jaccard" else "f1"
    exact, zeroth, second = (etu.curves(batches, metric, method=method) for method in methods)
    if version == "F1, without the last ½":  # the last term then counts twice
        second = second + [f1_corrections(eta)[1] for eta in batches]
    return exact, zeroth, second


versions = ["F1", "Jaccard", "F1, without the last ½"]


@cache  # worked out when the figure first needs it, and then kept
def figure_1(version):
    """The errors and regrets at each size, and a batch in which the zeroth order picks wrongly."""
    rows, a_miss = [], {}
    for n, batches in trials.items():
        exact, *both = three_curves(batches, version)
        rows.append([error_and_regret(exact, rough) for rough in both])
        first = np.argmax(exact.argmax(axis=1) != both[0].argmax(axis=1))
        a_miss[n] = np.array([curves[first] for curves in (exact, *both)])
    return np.transpose(rows, (1, 2, 0)), a_miss


# %% heading="The shortcut's regret is far below its error" jupyter={"source_hidden": true}
# Figure: one peak from close up, and the paper's Figure 1
figure, (left, right) = panels(2, height=3.7)
left.set(title="One batch, and the k that each picks", xlabel="Cases flagged, k (near the peak)")
left.set(xlim=(-0.6, 0.6), ylim=(-0.3, 0.34), xticks=[], yticks=[], ylabel="Metric (zoomed in)")
right.set_title("Mean of many batches (log axes)")
marks.log_axis(right, "Cases in a batch, n", [10, 100, 1000])
marks.log_axis(right, "", [1e-8, 1e-6, 1e-4, 1e-2], axis="y")
right.set(xlim=(8.5, 25_000), ylim=(3e-9, 0.1))
right.spines["bottom"].set_bounds(8.5, 1150)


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
    higher, lower = second[0][-1] > zeroth[0][-1], second[0][-1] < zeroth[1][-1]
    for values, method, words, look, lift in [
        (zeroth[0], "zeroth", "error", "-", 0.5 if higher else 1),
        (second[0], "second", "error", "-", 0.5 if lower else 2.4),
        (zeroth[1], "zeroth", "regret", ":", 2.4 if lower else 0.5),
    ]:
        marks.line(right, trial_sizes, values, ink[method], now=n, marker=shape[method], ls=look)
        marks.label(right, 1250, values[-1] * lift, f"{method}: {words}", ink[method], va="center")
    if "½" in version:
        worse = second[0][now] / zeroth[0][now]
        return f"Without the ½, **the second order has {worse:.1f} times the error** of the zeroth order."
    smaller = float(f"{zeroth[0][now] / zeroth[1][now]:.2g}")
    return (
        f"The zeroth order picks the wrong k in {zeroth[2][now]:.0%} of batches. Yet "
        f"its **regret is {smaller:,.0f} times smaller** than its error."
    )


convergence = explore(
    figure,
    draw_figure_1,
    n=Slider("Cases in a batch, n", trial_sizes, 100, drag=Handle(right), play=True),
    version=Choice("Metric and formula", versions),
    predict=Predict(
        "On batches of 100 cases, the zeroth order's mean error in F1 is about 0.001. How large is its mean **regret**?",
        {
            "About as large as the error": "The error lifts neighbouring values almost alike, so it hardly moves the peak.",
            "Exactly 0": "The zeroth order does sometimes pick the wrong k. It just loses very little when it does.",
            "Hundreds of times smaller": "It picks a wrong k only when that k is almost as good as the best one.",
        },
        answer="Hundreds of times smaller",
        at={"n": 100},
    ),
    presets={"Jaccard": {"version": "Jaccard"}, "Drop the ½": {"version": versions[2]}},
    alt="Near one batch's peak, the zeroth order's curve lies above the exact one and peaks beside it. On log axes, its error "
    "falls with slope −1 and the second order's with slope −2. Its regret is far below its error.",
)
convergence

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The left panel shows one of the batches in which the zeroth order picks wrongly. It picks a neighbour of the best $k$. The top of the curve is so flat that the neighbour is nearly as good.
# That is why, on the right, its regret lies far below its error.
#
# Now compare the two error lines. Ten times the cases divide the zeroth order's error by 10, and the second order's by 100. So the errors fall as $1/n$ and $1/n^2$, as the paper found.
#
# Press **Drop the ½**, and the second order is worse than no correction at all. F1's two corrections pull opposite ways, and doubling one of them overshoots.
#
# </details>

# %% [markdown]
# > **The misconception: "a wrong value means a wrong decision."** To decide, you need only the place of the
# > peak. Judge a shortcut by its regret, and not by its error or by how often it picks the same $k$.

# %% [markdown] heading="Both errors have a guarantee" text=["| order | derivatives at most | error at most |", "|:--|:--|:-:|", "| zeroth (Lemma 2) | $A$, for the second | $A / (2n)$ |", "| second (Lemma 3) | $B$, for the third | $B / (3 n^{3/2})$ |", "", "The regret is at most twice the bound."]
# ## What is guaranteed
#
# The paper bounds each error by the size of the metric's derivatives in $u$ and $p$.
#
# - **Lemma 2.** If the second derivatives are at most $A$ in size, the zeroth order's error is at most $A / (2n)$.
# - **Lemma 3.** If the third derivatives are at most $B$ in size, the second order's error is at most $B / (3 n^{3/2})$.
# - **Theorem 3.** So the height of the peak is off by no more than these bounds. (For the second order, the paper allows twice as much.)
#
# The regret is at most twice the bound: the chosen $k$ may be overrated by that much, and the best $k$ underrated.

# %% [markdown]
# <details><summary>Proofs of Lemmas 2 and 3, and of Theorem 3</summary>
#
# Let $a = \hat u - \tilde u$ and $b = \hat p - \tilde p$. Each is $1/n$ times a sum of at most $n$ independent terms $y_i - \eta_i$, which have mean 0 and variance $\sigma_i^2 = \eta_i (1 - \eta_i) \le 1/4$.
# So $E a = 0$ and $E a^2 \le 1/(4n)$, and likewise for $b$. Expand the metric about the average day, and average over the labels.
#
# **Lemma 2.** The first-order terms have mean 0. Taylor's remainder is at most $\frac{A}{2} (|a| + |b|)^2 \le A (a^2 + b^2)$, whose mean is at most $A/(2n)$. ∎
#
# **Lemma 3.** The second-order terms average to the three corrections. The remainder is at most $\frac{B}{6} (|a| + |b|)^3 \le \frac{2B}{3} (|a|^3 + |b|^3)$, since the cube is convex.
#
# To bound a third moment, use the fourth. Multiply out $a^4$. A product that holds some term exactly once has mean 0, which leaves the fourth powers and the pairs of squares:
#
# $$n^4 \, E a^4 = \sum_i \sigma_i^2 (1 - 3\sigma_i^2) + 3 \sum_{i \ne j} \sigma_i^2 \sigma_j^2 \le \frac{n}{12} + \frac{3n(n - 1)}{16} \le \frac{3n^2}{16}.$$
#
# By the Cauchy–Schwarz inequality, $E|a|^3 \le \sqrt{E a^2 \cdot E a^4} \le \sqrt{3} / (8 n^{3/2})$, and likewise for $b$. So the error is at most $\sqrt{3} B / (6 n^{3/2})$, a little under $B / (3 n^{3/2})$. ∎
#
# **Theorem 3.** At the exact curve's best $k$, the approximate curve is at most one bound lower, so its peak is too. Swap the curves for the other direction. ∎
#
# We measured $1/n^2$ for the second order, which is faster. The signed cube has a mean of order $1/n^2$, because good and bad luck mostly cancel in it. Taking $|a|^3$ gives that cancellation away.
#
# </details>
#
# For F1 the largest derivatives occur when $p$ is near 0, giving $A = 2/v^2$ and $B = 4/v^3$. These depend on $v = k/n$, so each $k$ has its own bound.
#
# <details><summary>The constants for any Fβ</summary>
#
# Let $c = \beta^2$ and $D = cp + v$, so that $\Phi = (1 + c) u / D$. It is linear in $u$, so only derivatives with at most one $u$ remain. In size, $\Phi_{up}$ is $(1 + c) c / D^2$ and $\Phi_{upp}$ is $2 (1 + c) c^2 / D^3$. Both are largest at $p = 0$, where $D = v$.
#
# The derivatives $\Phi_{pp}$ and $\Phi_{ppp}$ are these two, multiplied by $2cu/D$ and $3cu/D$. As $u \le p$, put $x = cp/v$: they are at most $2x/(1 + x)^3$ and $3x/(1 + x)^4$ times the two maxima, and both factors stay below 1.
# So $A = \beta^2 (1 + \beta^2) / v^2$ and $B = 2 \beta^4 (1 + \beta^2) / v^3$, which `bounds.lemma_2` and `bounds.lemma_3` use.
#
# </details>

# %% [markdown] tags=["not-in-deck"]
# Here are the bounds for a batch of 100 on which the zeroth
# order picks the wrong $k$.

# %%
uniform = np.sort(np.random.default_rng(15).random(100))[::-1]
truth = etu.curve(uniform)
for method, lemma in ("zeroth", bounds.lemma_2), ("second", bounds.lemma_3):
    estimate = etu.curve(uniform, method=method)
    k, best = estimate.argmax(), truth.argmax()
    error, regret = abs(estimate[k] - truth[k]), truth[best] - truth[k]
    print(f"{method} order:  error {error:.6f} (bound {lemma(100, k=k):.3f}),", end="  ")
    print(f"regret {regret:.6f} (bound {lemma(100, k=[k, best]).sum():.3f})")


# %% [markdown] tags=["not-in-deck"]
# Both bounds hold, with much to spare. But that batch was half fraud.

# %% [markdown] tags=["notes-next"]
# ## When frauds are few
#
# The next batch has a thousand cases, and only one fraud is expected among them. The likeliest case has a chance of ½, and the chances shrink quickly down the list.
#
# The next figure shows the three curves, and each approximation's error at every $k$. A marker shows where that error is largest. As in lesson 6, a bound of 1 or more is *vacuous*.


# %%
@cache
def fading_curves(frauds, n):
    eta = 0.5 * (1 - 0.5 / frauds) ** np.arange(n)  # a geometric series that adds up to `frauds`
    return {method: etu.curve(eta, method=method) for method in methods}


# %% heading="With one fraud expected, more cases do not help" jupyter={"source_hidden": true} notes="So far about half the cases were fraud. The three curves are the exact one and the two approximations." text="The likeliest case has a chance of \u00bd, and the rest fade quickly."
# Figure: the error at every k, beside Lemmas 2 and 3
figure, (left, right) = panels(2, height=3.7)
for ax in left, right:
    marks.log_axis(ax, "Number of cases flagged, k", [1, 10, 100, 1000])
marks.log_axis(right, "", [1e-8, 1e-6, 1e-4, 1e-2, 1], axis="y")
left.set(title="The three curves", ylabel="Expected F1", ylim=(0, 0.62))
right.set(title="Errors (solid) and bounds (dotted)", ylim=(1e-8, 3000))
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
        f"At its worst k, **the zeroth order is off by {worst['zeroth']}**, and the second order "
        f"by {worst['second']}."
    )


rare_fraud = explore(
    figure,
    draw_rare,
    frauds=Slider("Frauds expected", [1, 2, 3, 5, 10, 20, 30, 50, 100], 1),
    n=Slider("Cases in a batch, n", [1000, 2000, 5000, 10_000]),
    predict=Predict(
        "Both approximations are visibly wrong. Take **ten times the cases**, still with one fraud expected. What happens to the errors?",
        {
            "They stay as they are": "The new cases are almost surely honest, and F1 does not count honest cases that are passed.",
            "They fall 10-fold and 100-fold": "The errors fell like that when more cases brought more frauds. Here the frauds stay as few.",
            "They grow, as fraud is rarer": "Only the bounds grow. F1 counts frauds and flags, and those have not changed.",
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
# More cases change nothing but the bounds, which get worse. What makes a batch large is not $n$, but **the expected number of frauds**.
#
# Both approximations assume that a day is close to the average day. With one fraud expected, a day may well hold none, or two, so it is not close.
# Press **A hundred frauds**, and the three curves coincide. (A sharp dip is an error changing sign.)
#
# </details>
#
# With few frauds, do not trust either approximation's *value*. Its decision is safer: the regret here is at most 0.009, though Exercise 7.4 finds a worse batch.

# %% [markdown] heading="Two counts give the exact answer too" text=["| exact method | it sums over |", "|:--|:--|", "| **enumeration** | all $2^n$ outcomes |", "| **convolution** | two counts: frauds flagged, and frauds missed |"]
# ## The exact answer, almost as cheaply
#
# Summing over all $2^n$ outcomes is called **enumeration**. But a metric depends on the labels only through two counts: the frauds flagged and the frauds missed.
#
# So work out the chance of each count, by adding one case at a time, and sum over the counts alone. This method, **convolution**, is exact too.

# %% [markdown]
# Convolution takes about $n^3$ steps for the whole curve ([Chai, 2005; Jansche, 2007](reading.ipynb)). For Fβ, [Ye and others, 2012](reading.ipynb)
# brought that down to $n^2$. The library gets near $n^2$ for any metric.

# %% [markdown] heading="An integral makes the ratio a product" notes="The average of a ratio is hard, but the average of a product of independent factors is easy." text=["$$\\frac{1}{D} = \\int_0^1 x^{D - 1} \\, dx, \\qquad D = k + \\text{frauds}$$", "", "Each fraud multiplies $x^{D - 1}$ by $x$. On average, case $j$ gives", "", "$$g_j = \\eta_j x + 1 - \\eta_j$$"]
# For F1, one **integral** is faster still. Flagging the top $k$ gives F1 the denominator $D = k + \text{frauds}$. The trick is to write $1/D = \int_0^1 x^{D - 1} dx$.
#
# Each fraud multiplies $x^{D - 1}$ by $x$, and each honest case by 1. So on average, case $j$ multiplies it by $g_j = \eta_j x + 1 - \eta_j$.

# %% [markdown] heading="One integral gives the exact answer" notes="The sum comes from F1's numerator, with one term for each flagged case." text="For the top $k$ of $n$ independent cases:"
# The cases are independent, so the averages $g_j$ multiply, and
#
# $$\text{expected } F_1 = 2 \int_0^1 x^{k} \, (g_1 g_2 \cdots g_n) \sum_{i \le k} \frac{\eta_i}{g_i} \, dx.$$
#
# At any one $x$, a running sum gives every $k$ at once. A weighted sum over a few dozen values of $x$ then gives the integral.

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
    """The expected F1 of the top k, for k = 1 … n."""
    x, weights = np.polynomial.legendre.leggauss(50)  # points and weights to integrate from −1 to 1
    x, weights = (x[:, None] + 1) / 2, weights / 2  # the same, from 0 to 1
    g, k = 1 - eta + eta * x, np.arange(1, len(eta) + 1)
    return 2 * weights @ (x**k * g.prod(axis=1, keepdims=True) * np.cumsum(eta / g, axis=1))


np.allclose(exact_f1(ten), etu.curve(ten, method="enumeration")[1:], rtol=0, atol=1e-12)


# %% [markdown] tags=["not-in-deck"]
# The integral agrees with enumeration. We are integrating a polynomial, and for up to 50 cases our 50 values of $x$ do that exactly. The library's default, `method="exact"`, chooses its values to suit any batch, and also covers
# Fβ, Jaccard and similar ratios. Now time all five methods.


# %%
def milliseconds(method, n):
    call = partial(etu.curve, np.random.default_rng(0).random(n), method=method)
    once = timeit(call, number=1)  # a short time is noisy, so it gets two more tries
    return 1000 * (once if once > 0.02 else min(once, *repeat(call, number=1, repeat=2)))


timed_sizes = {"enumeration": [4, 8, 12, 14, 16, 18], "convolution": [4, 16, 64, 250, 1000, 2000]}
timed_sizes |= dict.fromkeys(methods, [4, 16, 64, 250, 1000, 4000, 16_000, 100_000])
times = {method: [milliseconds(method, n) for n in sizes] for method, sizes in timed_sizes.items()}

# %% heading="The integral's time grows in step with the batch" jupyter={"source_hidden": true}
# Figure: the time that each method takes
figure, ax = panels()
for method, sizes in timed_sizes.items():
    color, dash = ink.get(method, colors.GREY), ":" if method == "enumeration" else "-"
    ax.plot(sizes, times[method], dash, ms=6, color=color, marker=shape.get(method, "x"))
    if method not in methods:
        marks.label(ax, sizes[-1], times[method][-1] * 1.5, method, colors.GREY, ha="center")
height, named = 0, {"exact": "exact integral"}
for end, method in sorted((times[method][-1], method) for method in methods):
    height = max(end, height * 2.2)  # keeps the labels apart on any machine
    marks.label(ax, 125_000, height, named.get(method, f"{method} order"), ink[method], va="center")
marks.log_axis(ax, "Cases in a batch, n", [10, 100, 1000, 10_000, 100_000])
ax.set(title="Time for the whole F1 curve", ylabel="Milliseconds", yscale="log", xlim=(3, 900_000))
ax.margins(y=0.12)
ax.yaxis.set_major_formatter("{x:g}")
ax.minorticks_off()
show(
    figure,
    alt="Time against batch size on log axes. Enumeration shoots up before 20 cases and convolution "
    "at a few thousand. The exact integral and both approximations grow in proportion to the batch.",
)

# %% [markdown]
# The integral is slower than the zeroth order, but its time too grows only in proportion to the batch. So use it where you can. Keep the approximations
# for a large batch, rich in frauds, under a metric that the integral does not cover, such as the G-mean.
#
# <details><summary>Where we differ from the paper</summary>
#
# In [the text we worked from](reading.ipynb#The-text-we-worked-from), Algorithm 1 takes $p$ from the unknown labels,
# and divides the running sum by $k$ rather than $n$. Lemma 3 lacks the last ½, and Theorem 3 names
# derivatives one order too low. In each place we follow the Taylor series. Theorem 3(b) has $2B / (3 n^{3/2})$, which is valid, but the proof above needs only half of it. The integral is our addition.
#
# The paper does not discuss 0/0. If you score it 1, neither approximation can see that flagging nothing may be best, since the average day is never empty.
#
# </details>
#
# ## Exercises
#
# ### Exercise 7.2 · When does Lemma 2 help?
#
# A batch has 10,000 cases. How many must you flag before Lemma 2 guarantees an error in F1 of at most 0.01?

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
# it gives for that $k$. This time `eta` is not sorted.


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
# On any one set of counts, Jaccard rises whenever F1 does. The zeroth order scores just one set of counts, so it picks the same $k$ for both metrics. Their exact
# decisions can differ.
#
# ```python
# def quick_jaccard(eta):
#     caught = np.append(0, np.cumsum(np.sort(eta)[::-1]))
#     values = caught / (eta.sum() + np.arange(len(eta) + 1) - caught)
#     return values.argmax(), values.max()
# ```
#
# </details>
#
# ### Exercise 7.4 · Fool the shortcut
#
# *About ten minutes.* Our first two cases cost the zeroth order a regret of 0.033 in F1. Give the chances of two cases that cost it at least 0.05. Few pairs do. Start with a first case that is certain to be fraud, and reason about the second.

# %%
pair = ..., ...
check("7.4", pair)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Let the chances be 1 and $q$. Above what $q$ does the shortcut flag both cases? Above what $q$ is flagging both really best?
#
# </details>
# <details><summary>Solution</summary>
#
# The shortcut gives $2 / (2 + q)$ for flagging the first case, and $2 (1 + q) / (3 + q)$ for flagging both. So it flags both once $q$ passes $\sqrt{2} - 1 = 0.414$.
#
# The exact values are $1 - q/3$ and $(2 + q)/3$, so flagging both is best only once $q$ passes ½. Between those two points the regret is $(1 - 2q)/3$, which starts at 0.057 and falls to 0.
#
# ```python
# pair = 1, 0.42
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. Scoring the average day takes one pass.", "2. With many frauds, its regret is tiny. With few, its values can be far off.", "3. For F1 and Jaccard, one integral gives the exact answer."]
# ## Remember
#
# 1. Scoring the average day takes one pass. At a fixed share of fraud its error falls as $1/n$, and with a correction for the
#    variance, as $1/n^2$.
# 2. With plenty of frauds the regret is tiny, and usually far smaller than the error. With few frauds the values
#    can be far off, and the decision can suffer too (Exercise 7.4).
# 3. For F1 and Jaccard you need no approximation: one integral gives the exact curve, in a time that grows about as $n$.

# %% [markdown]
# *In the paper:* Algorithm 1, Lemmas 2 and 3 and Theorem 3 in Section 4.1, and Figure 1 in Section 5.1.
#
# ← [6 · Lipschitz bounds](06_lipschitz_bounds.ipynb) ·
# [Contents](00_start_here.ipynb) ·
# [8 · Calibration](08_calibration.ipynb) →
