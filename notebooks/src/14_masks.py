# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 14 · Masks
#
# ### Where does the mask end?
#
# A segmentation model gives every pixel a probability of belonging to an object: a tumour, a road, a stroke of ink. The pixels that we flag are the **mask**.
# Each image is scored on its own, so each is a batch for ETU.
#
# *About 65 minutes.* Afterwards you can
#
# - choose a mask with no tuning, and compare it with a tuned threshold's;
# - say why ETU loses when some images are empty, and repair it;
# - find the best mask when pixels depend on each other.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms.

# %%
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from scipy.ndimage import gaussian_filter, zoom
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

from etu_lab import etu, metrics, pu
from etu_lab.teaching import (
    Handle,
    Predict,
    Slider,
    capstone,
    check,
    colors,
    explore,
    marks,
    panels,
    precomputed,
    show,
    steps,
)

dice = metrics.get("dice")

# %% [markdown] heading="Dice is F1, with pixels as the cases" notes="Ask which pixels of the patch the threshold 0.5 flags." text=["$$\\text{Dice} = \\frac{2 \\times \\text{overlap of mask and object}}{\\text{area of mask} + \\text{area of object}}$$", "", "A faint patch has 100 pixels, each with a chance of 0.3.", "", "The threshold 0.5 scores 0. Flagging them all scores about **0.46**."]
# ## Dice is F1
#
# A mask, the set of flagged pixels, is judged by its **Dice** score, which is F1 with pixels as the cases.
#
# $$\text{Dice} = \frac{2 \times \text{overlap of mask and object}}{\text{area of mask} + \text{area of object}}.$$
#
# A faint patch has 100 pixels, each with a chance of 0.3. The usual threshold, 0.5, flags none of them and scores 0.
# Flag the whole patch, and about 30 pixels are right, for a Dice near 2 × 30 / (100 + 30) = **0.46**.

# %%
patch = np.zeros((32, 32))
patch[:10, :10] = 0.3
best = etu.decide(patch, dice)
print(f"ETU's mask has {best.labels.sum()} pixels, and an expected Dice of {best.utility[0]:.2f}")

# %% [markdown] tags=["not-in-deck"]
# ### Exercise 14.1 · Dice to IoU
#
# Put your answer in place of `...` and run the cell.
#
# **IoU**, which is lesson 2's Jaccard, divides the overlap of mask and object by their union. A mask has a Dice of 0.8. What is its IoU, to two decimals?

# %%
answer = ...
check("14.1", answer)

# %% [markdown] tags=["not-in-deck"]
# <details><summary>Hint</summary>
#
# Invent a case: let the mask and the object each have 10 pixels. How many must they share?
#
# </details>
# <details><summary>Solution</summary>
#
# If the mask and the object each have 10 pixels, they share 8, so their union has 12. In general IoU is Dice / (2 − Dice).
#
# Once the object is known, Dice and IoU always agree on which of two masks is better. Before it is known, their *expected* values can prefer different masks.
#
# ```python
# answer = 8 / 12
# ```
#
# </details>

# %% [markdown]
# ## A faint object
#
# **Our images are simulated from real handwritten digits.** We put a digit, at a random size and place, in a frame of 40 × 40 pixels.
# Its ink is the object. Ink has the value 1, and the background 0. Then we add random **noise** to every pixel. A noise of 3 means a standard deviation of 3.

# %% jupyter={"source_hidden": true}
# Simulation: 600 digits in frames, and their noise
rng = np.random.default_rng(0)


def place(digit):
    """Enlarge an 8 × 8 digit, take its dark pixels as ink, and put it somewhere in the frame."""
    size = rng.integers(12, 29)
    top, left = rng.integers(0, 41 - size, size=2)
    return np.pad(zoom(digit, size / 8) > 9, [(top, 40 - size - top), (left, 40 - size - left)])


ink = np.array([place(digit) for digit in load_digits().images[:600]])
grain = rng.normal(size=ink.shape).astype(np.float32)  # noise of level 1

# %% [markdown]
# The model is a logistic regression on two averages of the pixels nearby, one narrow and one wide. At each level of noise we fit it to 100 images.
# Another 200 are for tuning thresholds, and the last 300 are the **test images**.

# %%
FIT, TUNE, TEST = slice(0, 100), slice(100, 300), slice(300, 600)
IMAGE = (1, 2)  # the axes that make up one batch: an image's rows and columns


def features(truth, noise, rows):
    images = truth[rows] + noise * grain[rows].astype(float)
    widths = (0, 1.2, 1.2), (0, 3.5, 3.5)  # of the two averages, which stay within each image
    return np.column_stack([gaussian_filter(images, w, mode="constant").ravel() for w in widths])


def segment(truth, noise, rows=slice(None)):
    """Each pixel's probability of being ink, for the images in `rows`."""
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(features(truth, noise, FIT), truth[FIT].ravel())
    chances = model.predict_proba(features(truth, noise, rows))[:, 1]
    return chances.reshape(-1, 40, 40).astype(np.float32)


noises = [0.5, 1, 2, 3]
chances_at = {noise: segment(ink, noise, slice(300, 320)) for noise in noises}  # those that we draw


# %% heading="The model sees a blurred copy of each digit" jupyter={"source_hidden": true} text="Simulated images: real handwritten digits, with noise added"
# Figure: six test images, and the model's probabilities
def frame(ax, x=0, y=0):
    ax.plot(np.r_[0, 40, 40, 0, 0] + x, np.r_[0, 0, 40, 40, 0] + y, color=colors.FAINT, lw=1.5)


def paint(ax, shade, color, x=0, y=0):
    """White where `shade` is 0, and `color` where it is 1."""
    pixels = 1 + np.clip(shade, 0, 1)[..., None] * (np.array(to_rgb(color)) - 1)
    ax.pcolormesh(np.arange(41) + x, np.arange(41) + y, pixels)


def fill(ax, mask, color, x=0, y=0):
    squares = np.argwhere(mask.T)[:, None] + [(0, 0), (1, 0), (1, 1), (0, 1)] + (x, y)
    ax.add_collection(PolyCollection(squares, fc=(color, 0.7), lw=0, antialiased=False))


def outline(ax, mask, x=0, y=0):
    """The true object's edge, as one broken line."""
    (r, c), (s, d) = (
        np.nonzero(np.diff(mask, axis=a, prepend=False, append=False)) for a in (0, 1)
    )
    xs = np.r_[np.c_[c, c + 1, c * np.nan], np.c_[d, d, d * np.nan]].ravel()
    ys = np.r_[np.c_[r, r, r * np.nan], np.c_[s, s + 1, s * np.nan]].ravel()
    ax.plot(xs + x, ys + y, color="#006644", lw=1.4, solid_capstyle="projecting")


def picture_axes(ax, title, width, height):
    ax.set(title=title, xlim=(-1, width + 1), ylim=(height, -1), aspect="equal")
    ax.axis("off")


def photo(i, noise):
    return (ink[TEST][i] + noise * grain[TEST][i] + 1.5 * noise) / (1 + 4 * noise)


figure, ax = panels(height=3.4)
picture_axes(
    ax,
    "Six images at a noise of 1. Below each, the model's probability of ink (black is 1)",
    255,
    84,
)
for i in range(6):
    paint(ax, photo(i, 1), colors.INK, 43 * i)
    paint(ax, chances_at[1][i], "black", 43 * i, 43)
    frame(ax, 43 * i, 43)
show(
    figure,
    alt="Six grainy images, each with a digit of its own size in its own place. "
    "Under each, the model's probabilities show a blurred copy of the digit.",
)

# %% [markdown] tags=["notes-next"]
# We compare ETU's masks with those of the threshold 0.5. Neither rule is tuned.

# %%
etu_masks = {n: etu.decide(eta, dice, axis=IMAGE).labels == 1 for n, eta in chances_at.items()}


def earned(masks):
    """The Dice of each test image's mask."""
    return dice.score_batches(ink[TEST], masks, axis=IMAGE)


@precomputed.cache  # stored with the course, and run again if you edit the simulation
def untuned(noise):
    eta = segment(ink, noise, TEST)
    return {"0.5": earned(eta >= 0.5), "ETU": earned(etu.decide(eta, dice, axis=IMAGE).labels)}


by_half, by_etu = ({noise: untuned(noise)[rule] for noise in noises} for rule in ("0.5", "ETU"))

# %% heading="In heavy noise, ETU's mask does not vanish" jupyter={"source_hidden": true}
# Figure: a noisy image, and two masks
figure, axes = panels(3, height=3.6)
titles = {"The image": colors.INK, "Mask at threshold 0.5": colors.GREY, "ETU's mask": colors.ETU}
for ax, (words, color) in zip(axes, titles.items(), strict=True):
    picture_axes(ax, "", 40, 47)
    ax.set_title(words, color=color)
    frame(ax)
axes[0].text(20, 45, "ink plus noise", color=colors.GREY, ha="center")


def draw_faint(left, middle, right, noise, image):
    i = image - 1
    masks = chances_at[noise][i] >= 0.5, etu_masks[noise][i]
    paint(left, photo(i, noise), colors.INK)
    looks = zip([middle, right], masks, [by_half, by_etu], [colors.GREY, colors.ETU], strict=True)
    for ax, mask, scores, color in looks:
        fill(ax, mask, color)
        outline(ax, ink[TEST][i])
        marks.label(ax, 20, 45, f"Dice {scores[noise][i]:.2f}", color, ha="center", size=13)
    return (
        f"The true digit is outlined. Over all 300 test images, **ETU's mean Dice is {by_etu[noise].mean():.2f}**, "
        f"against {by_half[noise].mean():.2f} for the threshold 0.5."
    )


faint = explore(
    figure,
    draw_faint,
    noise=Slider("Noise", noises, 0.5, play=True),
    image=Slider("Test image", steps(1, 20), 2),
    predict=Predict(
        "On a clear image the two masks agree. With heavy noise, the mask at 0.5 shrinks to specks. What does **ETU's** mask do?",
        {
            "It shrinks too": "That would suit accuracy, where a doubtful pixel is best left out. But a tiny mask has a low Dice.",
            "It stays about as large": "The probabilities fall, and ETU's threshold falls with them, to about half of the image's expected Dice.",
            "It fills the whole frame": "That would be right if the model knew nothing. It still knows roughly where the ink is.",
        },
        answer="It stays about as large",
        at={"noise": 3},
        show=True,
    ),
    presets={
        "Some noise": {"noise": 1},
        "Heavy noise": {"noise": 3},
        "A digit that 0.5 misses": {"noise": 3, "image": 10},
    },
    alt="A noisy image of a digit, the mask at 0.5 and ETU's mask. "
    "As the noise grows, the mask at 0.5 all but vanishes, and ETU's still covers part of the digit.",
)
faint

# %% [markdown]
# <details><summary>What to notice</summary>
#
# At a noise of 3, few pixels are more likely ink than not, so the threshold 0.5 flags very little. ETU lowers its threshold, and mean Dice rises from
# 0.24 to 0.41.
#
# ETU's masks are then generous: on average a mask is 1.4 times the size of the object. To estimate an area, add up the probabilities instead.
#
# </details>

# %% [markdown] heading="A pixel below 0.5 can be worth a flag" notes="This is lesson 3's law, that the best threshold is half the best F1, applied to one image." text=["Flag a pixel when, roughly,", "", "$$\\text{its chance} > \\frac{\\text{its image's expected Dice}}{2}$$", "", "The threshold 0.5 is best for accuracy."]
# > **The misconception: "a pixel belongs in the mask if it is more likely in than out."** That rule is best for accuracy. For Dice, flag a pixel if its probability
# > exceeds about half of its image's expected Dice.

# %% [markdown] heading="ETU must also face three tuned rivals" notes="All three are tuned on 200 images, and tested on 300 others." text=["| rival | it flags |", "|:--|:--|", "| **tuned threshold** | pixels above one level, in every image |", "| **near the top** | pixels that reach a fraction of the image's highest |", "| **constant mask** | the places that most often hold ink |"]
# ## Stronger rivals
#
# The threshold 0.5 is easy to beat, so we tune three other rules for mean Dice.
#
# - A **tuned threshold** is the same for all images.
# - **Near the top** flags pixels that reach a fixed fraction of the image's highest probability. Set to a half, it gives an image whose highest is 0.6 the threshold 0.3.
# - The **constant mask** ignores the image, and flags the places that most often hold ink. Any useful rule must beat it.


# %%
def tuned(scores):
    """Each test image's Dice, at the threshold on `scores` that is best on the tuning images."""
    threshold = pu.tune(ink[TUNE], scores[TUNE], dice, axis=IMAGE).threshold
    return earned(scores[TEST] >= threshold)


cuts = steps(0.02, 0.7, 0.02)


@precomputed.cache
def rivals(noise):
    eta = segment(ink, noise)
    return {
        "tuned threshold": tuned(eta),
        "near the top": tuned(eta / eta.max(axis=IMAGE, keepdims=True)),
        "constant mask": tuned(np.broadcast_to(ink[TUNE].mean(axis=0), ink.shape)).mean(),
        "mean at each cut": [earned(eta[TEST] >= cut).mean() for cut in cuts],
    }


# %% heading="One good threshold makes up most of ETU's lead" jupyter={"source_hidden": true}
# Figure: mean Dice at every threshold, beside ETU's
constant = rivals(1)["constant mask"]  # the same at any noise
figure, (left, right) = panels(2, widths=[2, 3], height=3.7)
picture_axes(left, "One mask, at your threshold", 40, 47)
frame(left)
right.set(title="Mean of 300 test images", xlabel="One threshold for all images", ylabel="Dice")
right.set(xlim=(0, 0.92), ylim=(0, 1), xticks=steps(0, 0.7, 0.1))
right.spines.bottom.set_bounds(0, 0.7)
right.hlines(constant, 0, 0.7, color=colors.GREY, lw=1.4, ls=":")
marks.label(right, 0.71, constant, "constant mask", colors.GREY, va="center", size=11)


def draw_threshold(left, right, cut, noise):
    mask, curve = chances_at[noise][1] >= cut, rivals(noise)["mean at each cut"]
    fill(left, mask, colors.OTHER)
    outline(left, ink[TEST][1])
    marks.label(left, 20, 45, f"Dice {dice.score(ink[TEST][1], mask):.2f}", marks.CUT, ha="center")
    right.hlines(by_etu[noise].mean(), 0, 0.7, color=colors.ETU)
    marks.label(right, 0.71, by_etu[noise].mean(), "ETU", marks.ETU, va="center")
    right.vlines(cut, 0, 1, color=colors.OTHER, lw=1)
    marks.line(right, cuts, curve, marks.CUT, now=cut)
    right.plot(0.5, by_half[noise].mean(), "^", color=colors.GREY, ms=10, mec="white")
    marks.label(
        right, 0.49, by_half[noise].mean() - 0.1, "cut at 0.5", marks.HALF, ha="right", size=11
    )
    usual = "" if cut == 0.5 else f", and the cut at 0.5 earns {by_half[noise].mean():.3f}"
    return (
        f"**The threshold {cut:.2f} earns {curve[cuts.index(cut)]:.3f}** in mean Dice. "
        f"ETU earns {by_etu[noise].mean():.3f}{usual}."
    )


one_for_all = explore(
    figure,
    draw_threshold,
    cut=Slider("Threshold", cuts, 0.5, drag=Handle(right)),
    noise=Slider("Noise", noises, 3),
    predict=Predict(
        "In heavy noise, ETU is far ahead of the threshold 0.5. How much of that lead can **one** well-chosen threshold make up?",
        {
            "Most of it": "Most of ETU's lead came from using thresholds below 0.5. Little came from giving each image its own.",
            "About half": "That would need images whose best thresholds lie far apart. Nearly all of these need a low one.",
            "Hardly any": "ETU gains little by giving each image its own threshold. The main fault of 0.5 is that it is too high.",
        },
        answer="Most of it",
        at={"cut": 0.18},
    ),
    presets={
        "Best in heavy noise": {"cut": 0.18, "noise": 3},
        "Best for clear images": {"cut": 0.36, "noise": 0.5},
    },
    alt="A mask at one threshold, and mean Dice against that threshold. "
    "The curve peaks at a low threshold, just under ETU's level and well above the constant mask's.",
)
one_for_all

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The curve's peak almost touches ETU's line. Lower the noise, and the peak moves right, so a threshold must be tuned again on labelled images.
# ETU adapts by itself, provided that the probabilities are calibrated for the new images.
#
# </details>

# %% [markdown] heading="Tuning ties ETU, except in heavy noise" notes="Read down the last column. Most of the gain over 0.5 comes from tuning one threshold." text="Even there, \u201cnear the top\u201d ties it."
# | mean Dice | noise 0.5 | noise 1 | noise 2 | noise 3 |
# |:--|:-:|:-:|:-:|:-:|
# | constant mask | 0.296 | 0.296 | 0.296 | 0.296 |
# | cut at 0.5 | 0.886 | 0.718 | 0.432 | 0.242 |
# | tuned threshold | 0.890 | 0.745 | 0.513 | 0.386 |
# | near the top | 0.890 | 0.746 | 0.532 | 0.404 |
# | ETU | 0.890 | 0.747 | 0.533 | 0.405 |

# %% [markdown]
# **On all but very faint objects, ETU only ties a tuned threshold.** At a noise of 2 or 3, ETU leads by 0.020 ± 0.003 in mean Dice. Even there, "near the top" ties ETU.
#
# After ± is the paired standard error. A lead within two standard errors of zero is a tie.
#
# At a noise of 3, the threshold 0.5 is worse than the constant mask, which never looks at the image.


# %%
def lead(ours, theirs):
    differences = ours - theirs
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return f"{differences.mean():+z.4f} ± {error:.4f}"


leads = {
    f"noise {noise}": lead(by_etu[noise], rivals(noise)["tuned threshold"]) for noise in noises
}
pd.DataFrame({"ETU's lead over the tuned threshold": leads})

# %% [markdown] heading="With empty images, ETU loses" notes="Before this slide, ask the room on how many of the empty images ETU will leave the mask blank." text=["One image in five is empty, and now **0/0 scores 1**.", "", "| rule | mean Dice |", "|:--|:-:|", "| tuned threshold | **0.72** |", "| ETU | 0.59 |", "", "ETU leaves none of the 60 empty test images blank."]
# ## When some images are empty
#
# Many scans hold no tumour. There a blank mask is the right answer, so **in this section 0/0 scores 1**. Flag one pixel of an empty image, and you score 0.
#
# We erase the digit from one image in five, and refit the model at a noise of 1. Of the test images, 60 are empty, and **ETU leaves none of them blank**.
# Its mean Dice is 0.59, against 0.72 for a tuned threshold.

# %%
dice_1 = metrics.get("dice", zero_division=1)  # 0/0 scores 1
empty = np.arange(600) % 5 == 0
truth = ink & ~empty[:, None, None]


@precomputed.cache
def with_empty_images():
    """For each image: its top score, ETU's chance of no ink, and each rule's Dice."""
    eta = segment(truth, noise=1)

    def score(masks):
        return dice_1.score_batches(truth, masks, axis=IMAGE).round(4)

    return {
        "top score": eta.max(axis=IMAGE),
        "no ink": np.prod(1 - eta.astype(float), axis=IMAGE) * 100,  # in per cent
        "ETU": score(etu.decide(eta, dice_1, axis=IMAGE).labels),
        "threshold": score(eta >= pu.tune(truth[TUNE], eta[TUNE], dice_1, axis=IMAGE).threshold),
        "at each threshold": [score(eta >= cut) for cut in steps(0.15, 0.6, 0.05)],
    }


top_score, no_ink, etu_dice, threshold_dice, at_each_threshold = with_empty_images().values()

# %% [markdown] heading="ETU assumes independent pixels" notes="Each pixel has the same probability in both rows. Only the dependence differs, and it reverses the decision." text="Ten pixels at 0.3 form one spot: all are ink, or none is."
# ### Why ETU loses
#
# ETU assumes that pixels are independent, but ink comes in strokes. Take ten pixels at 0.3 that form one spot: either all are ink, or none is.
#
# | expected Dice (0/0 = 1) | blank mask | all ten flagged |
# |:--|:-:|:-:|
# | as ETU sees it: independent | 0.7¹⁰ = 0.03 | **0.44** |
# | in truth: one spot | **0.70** | 0.30 |
#
# A blank mask's expected Dice is the chance of no ink. ETU underrates that chance, although every probability is right. With 1,600 pixels, the chance that ETU works out is almost 0.

# %%
print(
    f"For a typical empty image, ETU puts the chance of no ink at {np.median(no_ink[empty]):.4f}%"
)

# %% [markdown] heading="A gate asks if anything is there" notes="Ask why the top score should tell an empty image from a digit. Noise seldom makes the model sure of any pixel." text=["An image's **top score** is its highest probability.", "", "$$\\text{top score} \\lt \\text{the gate} \\quad \\Longrightarrow \\quad \\text{a blank mask}$$", "", "Otherwise, choose the pixels as before."]
# ### The repair: a gate
#
# First decide whether anything is there, and only then choose the pixels. An image's **top score** is its highest probability.
# A **gate** makes the mask blank if the top score is below some level.


# %%
def with_gate(each_dice, level):
    """Each image's Dice after the gate. A blank mask scores 1 if the image is empty, or else 0."""
    return np.where(top_score >= level, each_dice, empty)


levels = steps(0, 0.98, 0.02)
gated_dice = [with_gate(etu_dice, level)[TEST].mean() for level in levels]

# %% heading="A good gate lifts ETU above the plain threshold" jupyter={"source_hidden": true}
# Figure: ETU's masks on empty images, and a gate
figure, (left, right) = panels(2, height=4)
picture_axes(left, "ETU's masks, with their top scores", 126, 111)
left.set_ylim(111, -9)
for y, words in (0, "three empty images"), (62, "three with a digit"):
    left.text(0, y - 2.5, words, color=colors.GREY)
shown = TEST.start + np.r_[np.flatnonzero(empty[TEST])[:3], np.flatnonzero(~empty[TEST])[:3]]
corners = [(43 * (i % 3), 62 * (i // 3)) for i in range(6)]
shown_masks = etu.decide(segment(truth, 1, shown), dice_1, axis=IMAGE).labels
for i, (x, y) in zip(shown, corners, strict=True):
    frame(left, x, y)
    left.text(x + 20, y + 47, f"{top_score[i]:.2f}", ha="center", size=11)
right.set(
    title="Mean of 300 test images (0/0 = 1)", ylabel="Dice", xlim=(-0.03, 1), ylim=(0.55, 0.82)
)
right.set(xlabel="Gate: the top score that an image needs")
right.axhline(threshold_dice[TEST].mean(), color=colors.OTHER, ls="-.", lw=1.8)
marks.label(right, 0.45, threshold_dice[TEST].mean() - 0.018, "threshold, no gate", marks.CUT)


def draw_gate(left, right, level):
    for i, mask, (x, y) in zip(shown, shown_masks, corners, strict=True):
        if top_score[i] < level:
            marks.label(left, x + 20, y + 20, "blank", ha="center", va="center")
        else:
            fill(left, mask, colors.ETU, x, y)
            outline(left, truth[i], x, y)
    right.vlines(level, 0.55, 0.82, color=colors.ETU, lw=1)
    marks.line(right, levels, gated_dice, marks.ETU, now=level, name="ETU", at=0.2, side="right")
    blank = top_score[TEST] < level  # ETU itself leaves no test image blank
    return (
        f"With {'this' if level else 'no'} gate, **ETU's mean Dice is {gated_dice[levels.index(level)]:.2f}**. "
        f"Its mask is blank on {blank[empty[TEST]].sum()} of 60 empty images, and on {blank[~empty[TEST]].sum()} of 240 with a digit."
    )


gate = explore(
    figure,
    draw_gate,
    level=Slider("Gate", levels, 0, drag=Handle(right)),
    predict=Predict(
        "With no gate, ETU earns 0.59, and a tuned threshold 0.72. What does ETU earn with a well-chosen gate?",
        {
            "Still below 0.72": "ETU's masks on the digits were good all along. It lost on the empty images, which the gate blanks.",
            "About 0.72": "The tuned threshold also flags specks on many empty images. A good gate blanks nearly all of those images.",
            "Well above 0.72": "The top score tells empty images from digits well, so nearly every empty image now scores 1.",
        },
        answer="Well above 0.72",
        at={"level": 0.8},
    ),
    presets={"No gate": {"level": 0}, "A good gate": {"level": 0.8}, "Too strict": {"level": 0.98}},
    alt="ETU's masks on three empty images and three with a digit, and mean Dice against the gate's level. "
    "With no gate ETU flags specks on the empty images and is far below the tuned threshold. A good gate lifts it above.",
)
gate

# %% [markdown]
# <details><summary>What to notice</summary>
#
# Raise the gate from 0. The empty images go blank first, because their top scores are lower. Too high a gate blanks real digits too.
#
# </details>
#
# For a fair comparison, the threshold gets a gate too. We choose each gate, and the threshold that goes with it, on the tuning images.


# %%
def best_gated(candidates):
    """The test images' Dice, for the candidate and gate that are best on the tuning images."""
    gated = (with_gate(each, level) for each in candidates for level in np.sort(top_score[TUNE]))
    return max(gated, key=lambda each: each[TUNE].mean())[TEST]


gated_etu, gated_threshold = best_gated([etu_dice]), best_gated(at_each_threshold)
print("With a gate for both, ETU's lead is", lead(gated_etu, gated_threshold))

# %% [markdown] heading="Give both rules a gate, and they tie"
# | mean Dice (0/0 = 1) | no gate | tuned gate |
# |:--|:-:|:-:|
# | tuned threshold | 0.716 | 0.784 |
# | ETU | 0.594 | 0.784 |
#
# The gate repairs ETU, but **a threshold with a gate ties it**. And ETU now needs tuning too.
#
# If 0/0 scores 0, a gate cannot raise Dice. But ETU then marks every healthy scan, and the score ignores those false alarms, so count them separately.

# %% [markdown]
# Another common repair blanks a threshold's smallest masks. It also ties the gated ETU.

# %% [markdown] heading="Our twelve pixels show four shapes" notes="The next slide draws the four shapes. Go through them before the vote." text=["| shape | its ink |", "|:--|:--|", "| the **dot** | one lone pixel |", "| a stroke **up** | six pixels, with the **hub** |", "| a stroke **down** | six pixels, with the same hub |", "| **nothing** | none: 0/0 scores 0 again |"]
# ## Twelve pixels, four shapes
#
# Dependence can also change *which* pixels are best. From here on, 0/0 scores 0 again.
#
# Suppose that twelve pixels can show only four shapes: a lone **dot**, a stroke going **up**, a stroke going **down**, or **nothing**.
# Each stroke has six pixels, and they share one, the **hub**. So the hub is ink whenever either stroke appears, and is usually the likeliest pixel.
#
# ETU sees only each pixel's probability. To find the truly best mask, we try all 4,096 masks.

# %%
shapes = np.array(
    [  # the dot, the hub, five pixels going up, and five going down
        [1, 0] + [0] * 5 + [0] * 5,
        [0, 1] + [1] * 5 + [0] * 5,
        [0, 1] + [0] * 5 + [1] * 5,
        [0, 0] + [0] * 5 + [0] * 5,
    ]
)
every_mask = np.array(list(product([0, 1], repeat=12)))


def true_dice(masks, chances):
    """Each mask's Dice against each shape, averaged with the shapes' `chances`."""
    areas = masks.sum(axis=-1, keepdims=True) + shapes.sum(axis=1)
    return (2 * masks @ shapes.T / areas.clip(1)) @ chances


def two_masks(dot):
    """The shapes' chances, ETU's mask and the best mask. The strokes share what the dot leaves."""
    stroke = (0.75 - dot) / 2
    chances = np.array([dot, stroke, stroke, 0.25])
    by_etu = etu.optimum(chances @ shapes, dice).labels  # ETU sees only each pixel's probability
    return chances, by_etu, every_mask[true_dice(every_mask, chances).argmax()]


# %% heading="The best mask can skip the likeliest pixel" jupyter={"source_hidden": true}
# Figure: four outcomes, and two masks
places = np.array(
    [(0, 0), (2, 0), *((2 + 0.6 * i, side * i) for side in (1, -1) for i in range(1, 6))]
)

figure, (left, right) = panels(2, widths=[5, 4], height=3.6)
left.set(title="The four shapes, and their chances", xlim=(-1, 31), ylim=(-8.6, 5.8))
right.set(title="Two masks, and their expected Dice", xlim=(-2, 22), ylim=(-8.6, 5.8))
for i, (world, words) in enumerate(zip(shapes, ["dot", "up", "down", "nothing"], strict=True)):
    left.scatter(
        *(places + (8 * i, 0)).T, 150, np.where(world, colors.POSITIVE, "#e9edf1"), marker="s", lw=0
    )
    left.text(8 * i + 2.5, -7, words, ha="center")
left.text(11.1, 0, "← hub", va="center", size=10.5)
for ax in left, right:
    ax.axis("off")


def draw_worlds(left, right, dot):
    chances, *masks = two_masks(dot)
    for i, chance in enumerate(chances):
        marks.label(
            left, 8 * i + 2.5, -8.4, f"{chance:.1%}".replace(".0", ""), colors.POSITIVE, ha="center"
        )
    sides = zip(masks, ["ETU's mask", "the best mask"], [colors.ETU, colors.INK], strict=True)
    for i, (mask, words, color) in enumerate(sides):
        right.scatter(
            *(places + (13 * i, 0)).T, 150, np.where(mask, color, "#e9edf1"), marker="s", lw=0
        )
        marks.label(right, 13 * i + 2.5, -7, words, color, ha="center", weight="normal")
        marks.label(
            right, 13 * i + 2.5, -8.4, f"{true_dice(mask, chances):.2f}", color, ha="center"
        )
    dot_chance, hub_chance, other = (chances @ shapes)[:3]
    verdict = "includes the hub" if masks[1][1] else "leaves the hub out"
    return (
        f"The chance of ink is {dot_chance:.0%} for the dot, {hub_chance:.0%} for the hub and {other * 100:g}% for each other pixel. "
        f"**The best mask {verdict}**."
    )


hub = explore(
    figure,
    draw_worlds,
    dot=Slider("Chance of the dot", steps(0.05, 0.55, 0.05), 0.15),
    predict=Predict(
        "Raise the dot's chance to **35%**. The hub falls to 40%, and is still the likeliest pixel. Which mask has the best expected Dice?",
        {
            "The hub alone": "The hub is ink most often, but then it is one pixel of six, for a Dice of only 2/7.",
            "The hub and the dot": "They never appear together, so one of the two is always a false alarm.",
            "The dot alone": "When the dot is there, it is the whole object, and scores a perfect 1.",
            "All twelve": "ETU picks this mask, assuming independent pixels. But at most six are ever ink together.",
        },
        answer="The dot alone",
        at={"dot": 0.35},
        show=True,
    ),
    presets={"A dot at 35%": {"dot": 0.35}, "A likely dot": {"dot": 0.55}},
    alt="Four possible objects on twelve pixels, beside the mask that ETU picks as if the pixels were independent, "
    "and the truly best mask. At a chance of 35% for the dot, the best mask is the dot alone.",
)
hub

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The dot alone has an expected Dice of 0.35. ETU flags all twelve pixels, for only 0.32. No threshold can find the best mask, because that mask skips the likeliest pixel.
#
# A pixel is worth more if it tends to appear in a *small* object, where it earns a large share of the score.
#
# </details>

# %% [markdown] heading="A pixel is worth more in a small object" notes="The hub is likelier than the dot, but it is always one pixel of six, so it is worth less." text=["A sampled object has $S$ pixels of ink. In a mask of $k$, pixel $i$ is **worth**", "", "$$\\Delta_{ik} = \\text{the mean over the samples of } \\frac{2 y_i}{S + k}$$", "", "$y_i$ is 1 for ink. Try the $k$ pixels of highest worth, for each $k$."]
# ## The best mask from samples
#
# Suppose that you have samples of the whole object, such as several people's outlines. If a sample has $S$ pixels of ink and your mask has $k$ pixels, each pixel that they share
# adds $2 / (S + k)$ to the Dice. Let $y_i$ be 1 if pixel $i$ is ink in the sample, and 0 if not. Then the pixel's **worth** is
#
# $$\Delta_{ik} = \text{the mean over the samples of } \frac{2 y_i}{S + k}.$$
#
# With the dot at 35% and $k = 1$, the dot is worth 0.35 × 2/2 = 0.35, and the hub only 0.40 × 2/7 = 0.11.

# %% [markdown]
# A mask's mean Dice is the sum of its pixels' worths. So for each size $k$, take the $k$ pixels of highest worth. Then keep the best of those masks, or the blank mask if that scores more. **This needs no independence**, but the samples must be many and realistic.
# The method is from [Dembczyński, Waegeman, Cheng and Hüllermeier, 2011](reading.ipynb).

# %%
sampled = np.repeat(shapes, [7, 4, 4, 5], axis=0)  # twenty samples, of which 35% are the dot
exact = etu.optimum_from_samples(sampled, dice)
print(f"The best mask is {exact.labels}: the dot alone, with a mean Dice of {exact.utility:.2f}")

# %% [markdown]
# ## Exercises
#
# ### Exercise 14.2 · The best mask of a given size
#
# *About ten minutes.* `outcomes` has a row of 0s and 1s for each sample. Return the highest mean Dice of any mask of exactly `k` pixels, for `k` of 1 or more, without trying every mask.


# %%
def best_of_size(outcomes, k):
    return ...


check("14.2", best_of_size)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Work out the worth $\Delta_{ik}$ of every pixel at once. Divide each row by its own $S + k$ *before* you take the mean over rows.
#
# </details>
# <details><summary>Solution</summary>
#
# Once $k$ is fixed, the denominator does not depend on which pixels you take. A mask's mean Dice is then the sum of its pixels' worths, so add up the $k$ largest.
#
# ```python
# def best_of_size(outcomes, k):
#     worth = (2 * outcomes / (outcomes.sum(axis=1, keepdims=True) + k)).mean(axis=0)
#     return np.sort(worth)[-k:].sum()
# ```
#
# </details>
#
# ### Exercise 14.3 · Capstone: eighty days
#
# *About twenty minutes.* A model looks for handwritten 8s. Its scores are **margins**: any number, with 0 as its own threshold. `past` holds the `margin` and `label` of 899 past cases.
# `new` holds the `day` and `margin` of the cases of eighty new days.
#
# Give a 0 or a 1 for each row of `new`. You are judged by the mean daily F1. To pass, come within 0.01 of our solution, which combines lessons 4, 8 and 12.
#
# **These days are simulated with pure label shift**, so [lesson 12](12_days_that_differ.ipynb)'s `calibration.shift` applies. On real days it can do harm.

# %%
from etu_lab import calibration

past, new = capstone.data()
my_flags = ...
check("14.3", my_flags)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Look before you decide: `new.groupby("day").margin.agg(["size", "mean"])`. Are margins probabilities? Are the days alike, and like the past?
#
# You will need `calibration.Platt`, `calibration.shift` and `etu.decide`. The last two take `by=new.day`.
#
# </details>
# <details><summary>Solution</summary>
#
# First calibrate the margins on the past cases. The days have different rates of 8s, and the model does not know that, so next correct each day's probabilities with `shift`. Then let ETU decide each day.
#
# Without `shift`, ETU does no better here than a tuned threshold. On days of your own, keep that step only if it helps on labelled days that you held out.
#
# ```python
# chances = calibration.Platt().fit(past.margin, past.label).predict(new.margin)
# by_day = calibration.shift(chances, trained_at=past.label.mean(), by=new.day, prior=2)
# my_flags = etu.decide(by_day.probabilities, by=new.day).labels
# ```
#
# </details>

# %% [markdown] heading="Remember" text=["1. Dice is F1. The threshold 0.5 loses faint objects.", "2. Unless the object is very faint, expect ETU to tie a tuned threshold.", "3. If an empty image can score 1, first decide whether anything is there."]
# ## Remember
#
# 1. Dice is F1 with an image as the batch. The threshold 0.5 loses faint objects.
# 2. ETU finds a good threshold with no tuning. Unless the object is very faint, expect it to tie a tuned threshold.
# 3. ETU assumes independent pixels, so it loses when images can be empty and 0/0 scores 1. First decide whether anything is there.

# %% [markdown] heading="Remember to ask how you are judged" notes="Close the course with its question: which metric, over which batches, and what does an empty batch score?" text=["| you are judged | so |", "|:--|:--|", "| once, on many positives | tune a threshold |", "| batch by batch | tune one, then try ETU and its rivals |", "", "Compare the rules on held-out batches."]
# ## The end of the course
#
# Which cases should you call positive? It depends on how you are judged.
#
# - **Judged once, on many positives:** tune a threshold. That needs only a ranking and some labels.
# - **Judged batch by batch:** tuning a threshold is usually still the largest gain. On our flights and icons, a threshold that moves with the batch added at most a few hundredths of F1.
#   ETU finds it with no tuning, and about ties the best simple rule on the same probabilities. It needs probabilities calibrated within each batch, and nearly independent cases.
# - **Expect little or no gain from ETU** on masks, under a tight cap on flags, or on alike batches with many positives, as macro and micro F1 usually have. ETU can lose if an empty batch scores 1 and the cases depend on each other.
#
# So ask: **which metric, over which batches, and what does an empty batch score?** Then compare the rules on held-out batches.
# [Which rule should I use?](which_rule.ipynb) has code to paste.
#
# *In the paper:* Definition 2 assumes independent labels. [Dai and Li, 2023](reading.ipynb) apply ETU to neural networks' masks, as RankSEG.
#
# ← [13 · Tags](13_tags.ipynb) ·
# [Contents](00_start_here.ipynb)
