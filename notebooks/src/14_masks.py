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
# A segmentation model gives every pixel a probability of belonging to the object: a tumour, a road, a stroke of ink. The pixels that we flag are the **mask**,
# and the usual cut is 0.5. Each image is scored on its own, and the scores are averaged. That is the arrangement that ETU was made for.
#
# *About 50 minutes, and 20 more for the capstone.* Afterwards you can
#
# - choose a mask with no tuning, and say how it compares with a tuned cut;
# - say why ETU loses when some images are empty, and repair it;
# - find the best mask from sampled outcomes, when pixels depend on each other.
#
# Choose **Run ▸ Run All Cells** to wake the sliders. The [glossary](glossary.ipynb) has the terms from earlier lessons.

# %%
from functools import cache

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
    show,
    steps,
)

dice = metrics.get("dice", zero_division=0)  # 0/0 scores 0

# %% [markdown] notes="Ask what the mask at 0.5 looks like before you show the table." tags=["slide"]
# ## Dice is F1
#
# The **Dice** score of a mask is twice its overlap with the object, divided by the sum of their two areas. That is F1, with pixels as the cases and an
# image as the batch. **IoU**, the overlap divided by the union, is Jaccard.
#
# A faint patch has 100 pixels, each with a chance of 0.3. The rest of the image is surely empty.
#
# | the mask | its area | expected overlap | Dice, about |
# |:--|:-:|:-:|:-:|
# | cut at 0.5 | 0 | 0 | 0 |
# | the whole patch | 100 | 30 | **0.46** |

# %%
patch = np.r_[np.full(100, 0.3), np.zeros(924)].reshape(32, 32)
best = etu.decide(patch, dice)
print(f"ETU's mask has {best.labels.sum()} pixels, and expects a Dice of {best.utility[0]:.2f}")

# %% [markdown] tags=["slide"]
# ## A faint object
#
# **Our images are simulated from real handwritten digits.** We enlarge a digit to a random size, and put it at a random place in a frame of 40 × 40 pixels.
# Its ink is the object. Ink has the value 1, and paper 0. Then we add noise to every pixel. A noise of 3 means a standard deviation of 3.

# %%
rng = np.random.default_rng(0)


def place(digit):
    size = rng.integers(12, 29)
    top, left = rng.integers(0, 41 - size, size=2)
    return np.pad(zoom(digit, size / 8) > 9, [(top, 40 - size - top), (left, 40 - size - left)])


ink = np.array([place(digit) for digit in load_digits().images[:600]])
grain = rng.normal(size=ink.shape).astype(np.float32)

# %% [markdown]
# The model is a logistic regression on two features of a pixel: its value after a fine blur, and after a coarse one. For each level of noise we fit it to 100 images.
# Another 200 are for tuning ETU's rivals, and the last 300 are held out to test every rule.

# %%
FIT, TUNE, TEST = slice(0, 100), slice(100, 300), slice(300, 600)
IMAGE = (1, 2)  # the axes that make up one batch: an image's rows and columns


def segment(truth, noise):
    """Each pixel's probability of being ink."""
    images = truth + noise * grain.astype(float)
    X = np.stack([gaussian_filter(images, (0, w, w), mode="constant") for w in (1.2, 3.5)], axis=-1)
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(X[FIT].reshape(-1, 2), truth[FIT].ravel())
    return model.predict_proba(X.reshape(-1, 2))[:, 1].reshape(truth.shape).astype(np.float32)


noises = [0.5, 1, 2, 3]
chances_at = {noise: segment(ink, noise) for noise in noises}


# %% jupyter={"source_hidden": true} tags=["slide-more"]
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
    ax, "Images at a noise of 1 (above), and the model's probabilities (black is 1)", 255, 84
)
for i in range(6):
    paint(ax, photo(i, 1), colors.INK, 43 * i)
    paint(ax, chances_at[1][TEST][i], "black", 43 * i, 43)
    frame(ax, 43 * i, 43)
show(
    figure,
    alt="Six grainy images, each with a digit of its own size in its own place. "
    "Under each, the model's probabilities show a blurred copy of the digit.",
)

# %% [markdown]
# One call decides all the test images, each as a batch of its own. It uses no labels.

# %%
etu_masks = {
    n: etu.decide(eta[TEST], dice, axis=IMAGE).labels == 1 for n, eta in chances_at.items()
}


def earned(masks):
    """The Dice of each test image's mask."""
    return dice.score_batches(ink[TEST], masks, axis=IMAGE)


by_half = {noise: earned(eta[TEST] >= 0.5) for noise, eta in chances_at.items()}
by_etu = {noise: earned(etu_masks[noise]) for noise in noises}

# %% jupyter={"source_hidden": true}
# Figure: a noisy image, and two masks
figure, axes = panels(3, height=3.6)
titles = {"The image": colors.INK, "Cut at 0.5": colors.GREY, "ETU": colors.ETU}
for ax, (words, color) in zip(axes, titles.items(), strict=True):
    picture_axes(ax, "", 40, 47)
    ax.set_title(words, color=color)
    frame(ax)
axes[0].text(20, 45, "ink plus noise", color=colors.GREY, ha="center")


def draw_faint(left, middle, right, noise, image):
    i = image - 1
    masks = chances_at[noise][TEST][i] >= 0.5, etu_masks[noise][i]
    paint(left, photo(i, noise), colors.INK)
    looks = zip([middle, right], masks, [by_half, by_etu], [colors.GREY, colors.ETU], strict=True)
    for ax, mask, scores, color in looks:
        fill(ax, mask, color)
        outline(ax, ink[TEST][i])
        marks.label(ax, 20, 45, f"Dice {scores[noise][i]:.2f}", color, ha="center", size=13)
    return (
        f"Over 300 test images, **ETU earns {by_etu[noise].mean():.2f}** and the cut {by_half[noise].mean():.2f}. "
        f"This object (outlined) has {ink[TEST][i].sum()} pixels. The cut flags {masks[0].sum()}, and ETU {masks[1].sum()}."
    )


faint = explore(
    figure,
    draw_faint,
    noise=Slider("Noise", noises, 0.5, play=True),
    image=Slider("Image", steps(1, 20), 2),
    predict=Predict(
        "On a clear image the two masks nearly agree. Now bury the ink in noise, and the mask at 0.5 fades away. What does **ETU's** mask do?",
        {
            "It fades too": "That would suit accuracy, where a doubtful pixel is best left out. But a blank mask has a Dice of 0.",
            "It stays as large, or grows": "The probabilities fall, and ETU's cut falls with them. It cuts at about half the Dice that the image can expect.",
            "It fills the whole frame": "That would be right if the model knew nothing. It still knows roughly where the ink is.",
        },
        answer="It stays as large, or grows",
        at={"noise": 3},
        show=True,
    ),
    presets={
        "Grainy": {"noise": 1},
        "Faint": {"noise": 3},
        "Lost at 0.5": {"noise": 3, "image": 10},
    },
    alt="A noisy image of a digit, the mask at 0.5 and ETU's mask. "
    "As the noise grows, the mask at 0.5 all but vanishes, and ETU's still covers part of the digit.",
)
faint

# %% [markdown]
# <details><summary>What to notice</summary>
#
# At a noise of 3, few pixels are more likely ink than not, so the cut at 0.5 flags very little. ETU lowers its cut, and mean Dice rises from
# 0.24 to 0.41 with the same model.
#
# Step through the images. Some parts of ETU's masks are only noise, and on average a mask is 1.4 times the size of the object. To estimate an area, add up the probabilities instead.
#
# </details>

# %% [markdown] tags=["slide"]
# > **The misconception: "a pixel belongs in the mask if it is more likely in than out."** That is the best rule for pixel accuracy. For Dice, a pixel belongs in the mask if its probability
# > exceeds roughly half the Dice that its image can expect.

# %% [markdown] tags=["slide"]
# ## Stronger rivals
#
# The cut at 0.5 is easy to beat. Here are three other rules, each with one number that we tune for mean Dice on the tuning images.
#
# | rule | it flags |
# |:--|:--|
# | constant mask | the pixels that are most often ink, without looking at the image |
# | tuned cut | probabilities above one threshold, the same for all images |
# | near the top | probabilities above a fixed fraction of the image's highest |

# %% [markdown]
# Each is a cut on some score, so `pu.tune` finds all three. The constant mask is a check on the task: if it does well, the objects are too alike to test anything.


# %%
def tuned(scores):
    """The test images' Dice, at the cut on `scores` that is best on the tuning images."""
    cut = pu.tune(ink[TUNE], scores[TUNE], dice, axis=IMAGE).threshold
    return earned(scores[TEST] >= cut)


constant = tuned(np.broadcast_to(ink[TUNE].mean(axis=0), ink.shape))
by_cut = {noise: tuned(eta) for noise, eta in chances_at.items()}
by_top = {n: tuned(eta / eta.max(axis=IMAGE, keepdims=True)) for n, eta in chances_at.items()}

cuts = steps(0.02, 0.7, 0.02)


@cache  # worked out when the figure first needs it, and then kept
def curves(noise):
    return [earned(chances_at[noise][TEST] >= cut).mean() for cut in cuts]


# %% jupyter={"source_hidden": true}
# Figure: mean Dice at every threshold, beside ETU's
figure, (left, right) = panels(2, widths=[2, 3], height=3.7)
picture_axes(left, "One image, at your cut", 40, 47)
frame(left)
right.set(title="Mean of 300 test images", xlabel="One threshold for all images", ylabel="Dice")
right.set(xlim=(0, 0.92), ylim=(0, 1), xticks=steps(0, 0.7, 0.1))
right.spines.bottom.set_bounds(0, 0.7)
right.hlines(constant.mean(), 0, 0.7, color=colors.GREY, lw=1.4, ls=":")
marks.label(right, 0.71, constant.mean(), "constant mask", colors.GREY, va="center", size=11)


def draw_threshold(left, right, cut, noise):
    mask = chances_at[noise][TEST][1] >= cut
    fill(left, mask, colors.OTHER)
    outline(left, ink[TEST][1])
    marks.label(left, 20, 45, f"Dice {dice.score(ink[TEST][1], mask):.2f}", marks.CUT, ha="center")
    right.hlines(by_etu[noise].mean(), 0, 0.7, color=colors.ETU)
    marks.label(right, 0.71, by_etu[noise].mean(), "ETU", marks.ETU, va="center")
    right.vlines(cut, 0, 1, color=colors.OTHER, lw=1)
    marks.line(right, cuts, curves(noise), marks.CUT, now=cut)
    return (
        f"At {cut:.2f}, **your cut earns {curves(noise)[cuts.index(cut)]:.3f}**, and ETU {by_etu[noise].mean():.3f}. "
        f"The cut at 0.5 earns {by_half[noise].mean():.3f}, and the constant mask {constant.mean():.3f}."
    )


one_for_all = explore(
    figure,
    draw_threshold,
    cut=Slider("Threshold", cuts, 0.5, drag=Handle(right)),
    noise=Slider("Noise", noises, 3),
    predict=Predict(
        "On the faintest images ETU is far ahead of the cut at 0.5, and it gives each image its own cut. How much of that lead can **one** well-chosen threshold make up?",
        {
            "Most of it": "Most of the lead came from cutting lower than 0.5. Little came from cutting each image differently.",
            "About half": "That would need images whose best cuts lie far apart. These all want a low one.",
            "Hardly any": "That gives the credit to each image's own cut. The main fault of 0.5 is that it is too high for all of them.",
        },
        answer="Most of it",
        at={"cut": 0.18},
    ),
    presets={
        "Best for faint images": {"cut": 0.18, "noise": 3},
        "Best for clear images": {"cut": 0.36, "noise": 0.5},
    },
    alt="A mask at one threshold, and mean Dice against that threshold. "
    "The curve peaks at a low threshold, just under ETU's level and well above the constant mask's.",
)
one_for_all

# %% [markdown]
# <details><summary>What to notice</summary>
#
# The peak of the curve almost touches ETU's line. Lower the noise, and the peak moves to the right. A tuned cut must be tuned again, with labelled masks.
# ETU follows by itself, provided that the probabilities are calibrated for the new images.
#
# </details>
#
# Here is each rule's mean Dice on the test images. The last two rows are ETU's lead, ± the standard error of the image-by-image differences.


# %%
def lead(ours, theirs):
    gaps = ours - theirs
    return f"{gaps.mean():+z.3f} ± {gaps.std(ddof=1) / np.sqrt(len(gaps)):.3f}"


def column(n):
    rules = {"constant mask": constant, "cut at 0.5": by_half[n], "tuned cut": by_cut[n]}
    rules |= {"near the top": by_top[n], "ETU": by_etu[n]}
    leads = {f"ETU − {r}": lead(by_etu[n], rules[r]) for r in ("tuned cut", "near the top")}
    return {rule: f"{scores.mean():.3f}" for rule, scores in rules.items()} | leads


mean_dice = pd.DataFrame({f"noise {noise}": column(noise) for noise in noises})

# %% tags=["slide"]
mean_dice

# %% [markdown] tags=["slide"]
# **When the object is there, ETU finds a good cut with no tuning. Expect a tie with a tuned cut, not a gain.**
#
# The exception is an object so faint that you can hardly see it. At a noise of 2 or 3, ETU is ahead by 0.02, and "near the top" gains as much in one line. At a noise of 3, the cut at 0.5 is worse than not looking at the image.

# %% [markdown] tags=["slide"]
# ## When some images are empty
#
# Many scans hold no tumour. A blank mask on an empty image is 0/0, and it is the right answer, so **in this section 0/0 scores 1**. Flag one pixel there, and the score is 0.
#
# We erase the digit from one image in five, fit the model again at a noise of 1, and tell ETU the new score.

# %%
dice_1 = metrics.get("dice", zero_division=1)
empty = np.arange(600) % 5 == 0
truth = ink & ~empty[:, None, None]
sparse = segment(truth, noise=1)
plain = etu.decide(sparse, dice_1, axis=IMAGE)
plain_dice = dice_1.score_batches(truth, plain.labels, axis=IMAGE)

cut_1 = pu.tune(truth[TUNE], sparse[TUNE], dice_1, axis=IMAGE).threshold
cut_dice = dice_1.score_batches(truth, sparse >= cut_1, axis=IMAGE)

# %% [markdown] tags=["slide-more"]
# Will ETU notice the empty images by itself? If it does not, you can overrule it with the figure's **gate**. The gate blanks a mask if the image's highest probability, its *peak*, is below a level that you choose.

# %%
peak = sparse.max(axis=IMAGE)
levels = steps(0, 0.98, 0.02)
# A blank mask scores 1 on an empty image, and 0 on any other.
gated_dice = [np.where(peak >= level, plain_dice, empty)[TEST].mean() for level in levels]

# %% jupyter={"source_hidden": true}
# Figure: ETU's masks on empty images, and a gate
figure, (left, right) = panels(2, height=4)
picture_axes(left, "ETU's masks", 126, 111)
left.set_ylim(111, -9)
for y, words in (0, "three empty images"), (62, "three with a digit"):
    left.text(0, y - 2.5, words, color=colors.GREY)
shown = TEST.start + np.r_[np.flatnonzero(empty[TEST])[:3], np.flatnonzero(~empty[TEST])[:3]]
corners = [(43 * (i % 3), 62 * (i // 3)) for i in range(6)]
for i, (x, y) in zip(shown, corners, strict=True):
    frame(left, x, y)
    left.text(x + 20, y + 47, f"peak {peak[i]:.2f}", ha="center", size=11)
right.set(
    title="Mean of 300 test images (0/0 = 1)", ylabel="Dice", xlim=(-0.03, 1), ylim=(0.55, 0.82)
)
right.set(xlabel="Gate: blank the mask if its peak is below")
right.axhline(cut_dice[TEST].mean(), color=colors.OTHER, ls="-.", lw=1.8)
marks.label(right, 0.02, cut_dice[TEST].mean() + 0.008, "tuned cut", marks.CUT)


def draw_gate(left, right, level):
    for i, (x, y) in zip(shown, corners, strict=True):
        if peak[i] < level:
            marks.label(left, x + 20, y + 20, "blank", ha="center", va="center")
        else:
            fill(left, plain.labels[i], colors.ETU, x, y)
            outline(left, truth[i], x, y)
    right.vlines(level, 0.55, 0.82, color=colors.ETU, lw=1)
    marks.line(right, levels, gated_dice, marks.ETU, now=level, name="ETU", at=0.2, side="right")
    blank = ((plain.k == 0) | (peak < level))[TEST]
    return (
        f"The mask is **blank on {blank[empty[TEST]].sum()} of 60 empty images**, and on {blank[~empty[TEST]].sum()} of 240 with a digit. "
        f"ETU earns {gated_dice[levels.index(level)]:.2f} {'with this' if level else 'with no'} gate, and the tuned cut {cut_dice[TEST].mean():.2f}."
    )


gate = explore(
    figure,
    draw_gate,
    level=Slider("Gate", levels, 0, drag=Handle(right)),
    predict=Predict(
        "Of the test images, 60 are empty. ETU knows that a blank mask would score 1 on them. With no gate, on how many does it leave the mask blank?",
        {
            "Nearly all": "ETU would have to believe that the image is probably empty. It works that chance out from the pixels, one by one.",
            "About half": "That treats it as a close call. By ETU's arithmetic, an empty image is all but impossible.",
            "None": "Each of 1,600 pixels has a small chance of being ink. If they are independent, some pixel surely is.",
        },
        answer="None",
        at={"level": 0},
    ),
    presets={"No gate": {"level": 0}, "A good gate": {"level": 0.8}, "Too strict": {"level": 0.98}},
    alt="ETU's masks on three empty images and three with a digit, and mean Dice against the gate's level. "
    "With no gate ETU flags specks on the empty images and is far below the tuned cut. A good gate lifts it above.",
)
gate

# %% [markdown]
# <details><summary>What to notice</summary>
#
# With no gate, ETU earns 0.59 and loses to the tuned cut's 0.72. It does not see the loss coming: it expects 0.65. Now drag the gate to the right. The empty images go blank first, because their peaks are lower.
#
# </details>

# %% [markdown] tags=["slide"]
# ### Why ETU loses
#
# ETU treats the pixels as independent, but ink comes in strokes. Take ten pixels at 0.3 that form one spot: either all are ink, or none is.
#
# | | chance of no ink | a blank mask expects | flagging all ten expects |
# |:--|:-:|:-:|:-:|
# | if independent | 0.03 | 0.03 | **0.44** |
# | as one spot | 0.70 | **0.70** | 0.30 |
#
# Every probability is right, and ETU still picks the wrong mask, because it underrates the chance of no ink. With 1,600 pixels, that chance all but vanishes.

# %% tags=["slide-more"]
no_ink = (1 - sparse[empty].astype(float)).prod(axis=IMAGE)
print(f"For a typical empty image, ETU puts the chance of no ink at {np.median(no_ink):.4%}")

# %% [markdown] tags=["slide"]
# ### What to do
#
# Decide in two steps: **is anything there**, and then **which pixels?** Tune the first step on labelled images.
#
# To be fair, the tuned cut gets a first step too. We try the same gate, and a common alternative: drop any mask that is too small. Each time, we tune the cut and its gate together.


# %%
def gated(scores, evidence):
    """Each image's Dice, with its mask blanked if `evidence` is below the best level for tuning."""
    options = np.where(evidence >= np.unique(evidence[TUNE])[:, None], scores, empty)
    return options[options[:, TUNE].mean(axis=1).argmax()]


masks_at = (sparse >= cut for cut in steps(0.15, 0.6, 0.05))
tried = [(dice_1.score_batches(truth, m, axis=IMAGE), m.sum(axis=IMAGE)) for m in masks_at]
candidates = {
    "tuned cut": [cut_dice],
    "ETU": [plain_dice],
    "ETU, small masks dropped": [gated(plain_dice, plain.k)],
    "cut, small masks dropped": [gated(scores, area) for scores, area in tried],
    "cut, gated by the peak": [gated(scores, peak) for scores, _ in tried],
    "ETU, gated by the peak": [gated(plain_dice, peak)],
}
final = {r: max(each, key=lambda s: s[TUNE].mean())[TEST] for r, each in candidates.items()}

table = pd.DataFrame({"mean Dice (0/0 = 1)": {r: f"{s.mean():.3f}" for r, s in final.items()}})
*others, last = final.values()
table["lead over the last row"] = [*(lead(s, last) for s in others), ""]

# %% tags=["slide"]
table

# %% [markdown] tags=["slide"]
# The gate repairs ETU, and lifts it above the plain tuned cut. But the credit goes to the gate: **with a first step of its own, a cut ties ETU again.** And ETU now needs tuning too.
#
# If your judge scores 0/0 as 0, or skips the empty images, a blank mask earns nothing and you need no gate.

# %% [markdown] tags=["slide"]
# ## Twelve pixels, four shapes
#
# Dependence can even make it right to skip the likeliest pixel. Twelve pixels can turn out in only four ways: a lone **dot**, a stroke going **up** from a hub, a stroke going **down** from the same hub, or **nothing**.
#
# The hub lies in both strokes. Unless the dot is very common, that makes the hub the likeliest pixel of all.

# %% [markdown]
# With only 12 pixels, we can try all 4,096 masks against the four outcomes. From here on, 0/0 scores 0 again.

# %%
pixels = np.arange(12)  # 0 is the dot and 1 the hub; 2 to 6 go up, and 7 to 11 down
worlds = np.array(
    [pixels == 0, (pixels >= 1) & (pixels <= 6), (pixels == 1) | (pixels >= 7), pixels < 0]
)
every_mask = (np.arange(2**12)[:, None] >> pixels) & 1
overlap, area = every_mask @ worlds.T, every_mask.sum(axis=1, keepdims=True)
dice_in_each_world = dice(overlap / 12, area / 12, worlds.mean(axis=1))


def two_masks(dot):
    """The worlds' chances; then ETU's mask and the best mask, each with what it really earns."""
    chances = np.array([dot, (0.75 - dot) / 2, (0.75 - dot) / 2, 0.25])
    earns = dice_in_each_world @ chances
    mask = etu.optimum(chances @ worlds, dice).labels
    return chances, (mask, earns[mask @ 2**pixels]), (every_mask[earns.argmax()], earns.max())


# %% jupyter={"source_hidden": true}
# Figure: four outcomes, and two masks
places = np.array(
    [(0, 0), (2, 0), *((2 + 0.6 * i, side * i) for side in (1, -1) for i in range(1, 6))]
)

figure, (left, right) = panels(2, widths=[5, 4], height=3.6)
left.set(title="What can happen", xlim=(-1, 31), ylim=(-8.6, 5.8))
right.set(title="Each pixel's chance, and two masks", xlim=(-2, 22), ylim=(-8.6, 5.8))
for i, (world, words) in enumerate(zip(worlds, ["dot", "up", "down", "nothing"], strict=True)):
    left.scatter(
        *(places + (8 * i, 0)).T, 150, np.where(world, colors.POSITIVE, "#e9edf1"), marker="s", lw=0
    )
    left.text(8 * i + 2.5, -7, words, ha="center")
for ax in left, right:
    ax.axis("off")


def draw_worlds(left, right, dot):
    chances, *masks = two_masks(dot)
    for i, chance in enumerate(chances):
        marks.label(
            left, 8 * i + 2.5, -8.4, f"{chance:.1%}".replace(".0", ""), colors.POSITIVE, ha="center"
        )
    sides = zip(masks, ["ETU's mask", "the best mask"], [colors.ETU, colors.INK], strict=True)
    for i, ((mask, earned), words, color) in enumerate(sides):
        right.scatter(
            *(places + (13 * i, 0)).T, 150, np.where(mask, color, "#e9edf1"), marker="s", lw=0
        )
        marks.label(right, 13 * i + 2.5, -7, words, color, ha="center", weight="normal")
        marks.label(right, 13 * i + 2.5, -8.4, f"earns {earned:.2f}", color, ha="center")
    eta = chances @ worlds
    for x, y, chance in (-0.2, 1, eta[0]), (4.2, -0.25, eta[1]), (6.8, 3.7, eta[2]):
        right.text(x, y, f"{chance:.2f}", ha="center", size=10.5)
    best = masks[1][0]
    verdict = "leaves the hub out" if not best[1] else "includes the hub"
    return f"The hub has a chance of {eta[1]:.2f} and the dot {eta[0]:.2f}. **The best mask {verdict}**."


hub = explore(
    figure,
    draw_worlds,
    dot=Slider("Chance of the dot", steps(0.05, 0.55, 0.05), 0.15),
    predict=Predict(
        "Raise the dot's chance to **35%**. The hub, at 40%, is still the likeliest pixel. Which mask has the best expected Dice?",
        {
            "The hub alone": "It is right most often, but then it is one pixel of six, for a Dice of only 2/7.",
            "The hub and the dot": "They never appear together, so one of the two is always a false alarm.",
            "The dot alone": "When the dot is there, it is the whole object, and scores a perfect 1.",
            "All twelve": "That is what ETU says, taking the pixels as independent. But the dot and the strokes never appear together.",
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
# Until now, the best decision has always begun with the likeliest case. The dot alone earns 0.35. ETU takes all twelve, expects 0.36 and earns 0.32. No threshold on these probabilities can find the best mask, because it skips the likeliest pixel.
#
# A pixel is worth more when it tends to appear in a *small* object, where it is a large share of the score. Its probability alone cannot tell you that.
#
# </details>

# %% [markdown] tags=["slide"]
# ## The best mask from samples
#
# Some models can draw whole outcomes: an ensemble, a generative model, or several people's masks. Let $y_i$ be 1 if pixel $i$ is ink in an outcome, and $S$ the number of such pixels. In a mask of $k$ pixels, pixel $i$ adds
#
# $$\Delta_{ik} = \mathrm{E}\left[\frac{2 y_i}{S + k}\right]$$
#
# to the expected Dice, whichever other pixels are in the mask. So for each $k$, take the $k$ pixels that add most. Then keep the best of those masks. **No independence is needed.**

# %% [markdown]
# The blank mask is one more candidate: it earns the score for 0/0 whenever $S = 0$. The method is from [Dembczyński, Waegeman, Cheng and Hüllermeier, 2011](reading.ipynb). It serves every Fβ, and is exact for the outcomes that you give it, so they must be
# many and realistic. We know of no such shortcut for IoU.

# %% tags=["slide-more"]
sampled = np.repeat(worlds, [7, 4, 4, 5], axis=0)  # twenty equally likely outcomes
exact = etu.optimum_from_samples(sampled, dice)
print(exact.labels, f"expects {exact.utility:.2f}")

# %% [markdown]
# ## Exercises
#
# Put your answer in place of `...` and run the cell.
#
# ### Exercise 14.1 · Dice to IoU
#
# A mask has a Dice of 0.8. What is its IoU?

# %%
answer = ...
check("14.1", answer)


# %% [markdown]
# <details><summary>Hint</summary>
#
# Invent a case: let the mask and the object each have 10 pixels.
#
# </details>
# <details><summary>Solution</summary>
#
# They overlap in 8, so their union is 12. In general IoU is Dice / (2 − Dice). The two always agree on which of two masks is better, once the truth is known. Their *expected* values need not.
#
# ```python
# answer = 8 / 12
# ```
#
# </details>
#
# ### Exercise 14.2 · The best mask of a given size
#
# *About ten minutes.* `outcomes` has a row of 0s and 1s for each sampled truth. Return the highest mean Dice that any mask of exactly `k` pixels can earn, for `k` of 1 or more, without trying them all.


# %%
def best_of_size(outcomes, k):
    return ...


check("14.2", best_of_size)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Work out $\Delta_{ik}$ for every pixel at once. Each row is divided by its own $S + k$ *before* you take the mean over rows.
#
# </details>
# <details><summary>Solution</summary>
#
# Once $k$ is fixed, the denominator no longer depends on which pixels you take. Dice is then a plain sum over the mask.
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
# *About twenty minutes.* A real model has scored real handwritten digits, and an 8 is a fraud. You have its raw margins on 899 past cases, with labels, and on eighty new days, with none. You are judged by the mean daily F1, and 0/0 scores 0.
#
# **The days are simulated.** We dealt them from other images so that only the classes' shares move, which is what `calibration.shift` assumes. Real days need not be like that. On the flights of
# [lesson 12](12_days_that_differ.ipynb) the assumption fails, and `shift` does harm.
#
# `past` has the columns `margin` and `label`, and `new` has `day` and `margin`. Give a 0 or a 1 for each row of `new`. The check scores you against the true labels, and places you between the model's own cut at 0 and the best that any cut could have done on each day. To pass, come within 0.01 of the course's method.

# %%
from etu_lab import calibration  # noqa: F401 (you may want it)

past, new = capstone.data()
my_flags = ...
check("14.3", my_flags)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Look before you decide: `new.groupby("day").margin.agg(["size", "mean"])`. Are these probabilities? Are the days alike, and like the past? Lessons 8 and 12 each give you one step.
#
# </details>
# <details><summary>Solution</summary>
#
# Calibrate the margins. The days differ and the model does not know it, so estimate each day's rate. Then decide each day. Leave out the middle step, and ETU does no better than a tuned threshold. On days of your own, keep that step only if it helps on labelled days that you held out.
#
# ```python
# chances = calibration.Platt().fit(past.margin, past.label).predict(new.margin)
# by_day = calibration.shift(chances, trained_at=past.label.mean(), by=new.day, prior=2)
# my_flags = etu.decide(by_day.probabilities, metrics.get("f1", zero_division=0), by=new.day).labels
# ```
#
# </details>

# %% [markdown] tags=["slide"]
# ## Remember
#
# 1. Dice is F1 with an image as the batch. A cut at 0.5 loses faint objects.
# 2. When the object is there, ETU finds a good cut with no tuning. Unless the object is very faint, expect a tie with a tuned cut, not a gain.
# 3. ETU takes pixels to be independent, so it loses when images can be empty and a blank mask scores 1. First decide whether anything is there.

# %% [markdown]
# ## The end of the course
#
# We began by asking which cases to call positive. The answer depends on how you are judged.
#
# - **Judged once, on many positives:** tune a threshold. It needs only a ranking and some labels, and it is seldom 0.5.
# - **Judged batch by batch:** leaving 0.5 for a tuned cut is usually still the largest gain. On our real flights and icons, a cut that moves with the batch added a little more, at most a few hundredths of F1.
#   ETU finds that moving cut with no tuning, and about ties the best hand-made rule on the same probabilities. It needs them calibrated, and cases that are close to independent.
# - **ETU does not always pay.** Expect little or no gain over tuned cuts on masks, on macro and micro F1, under a tight cap on flags, and on large batches that are alike. Where whole batches can be empty, it can lose.
#
# So ask whoever judges you: **which metric, over which cases at a time, and what does an empty batch earn?** Then try the simple rivals too, on batches that you held out.
# [Which rule should I use?](which_rule.ipynb) has all this on one page, with code to paste.
#
# *In the paper:* Definition 2 takes the labels to be independent, and our sections on dependence go beyond it. [Dai and Li, 2023](reading.ipynb) apply ETU to neural networks' masks, as RankSEG.
#
# ← [13 · Tags](13_tags.ipynb) ·
# [Contents](00_start_here.ipynb)
