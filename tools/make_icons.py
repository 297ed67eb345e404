"""Remake etu_lab/datasets/stored/icons.npz, and the licence text beside it.

    npm pack @fortawesome/fontawesome-free@7.3.1
    pip install pyyaml resvg-py==0.5.0 scikit-learn==1.9.1
    python tools/make_icons.py fortawesome-fontawesome-free-7.3.1.tgz

The tags are the categories in which Font Awesome's makers put their icons. Brand icons are left
out, then the categories with fewer than 15 icons, then the icons with no category left.

The model reads words, not pictures: TF-IDF of an icon's name and search terms, then a logistic
regression for each tag. Each icon is scored by a fit to the other four of five folds. Icons come in
families of near copies (file, file-pdf, file-zipper), so all whose names start with the same word
share a fold. The script prints what the same model seems to earn when the folds ignore that.

The stored scores are from that version of scikit-learn. Another may give slightly different ones.
"""

import hashlib
import io
import json
import sys
import tarfile
from pathlib import Path

import numpy as np
import resvg_py
import yaml
from PIL import Image
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold, KFold

STORED = Path(__file__).parents[1] / "etu_lab" / "datasets" / "stored"
SHA256 = "ca4e32843bd81711894385c2466fb19c55cfd32ef3c58830b2d1df7bd42e6571"
FEWEST, SIDE, GREYS = 15, 128, 8
NOTICE = f"""\
icons.npz is made from Font Awesome Free 7.3.1 by @fontawesome (https://fontawesome.com).
Copyright 2026 Fonticons, Inc., which does not endorse ETU Lab.

`pictures` are its solid SVG icons, under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/).
Changes: a selection of them was redrawn as bitmaps of {SIDE} x {SIDE} pixels, in {GREYS} greys.

`names`, `tags` and `y` are a selection from its metadata, under the MIT licence below. The
categories are its makers' own. `scores` are the output of a model that ETU Lab fitted to them.

The file holds no font and no brand icon. The package's own LICENSE.txt follows, unchanged.

{"=" * 80}

"""


def unpack(path):
    if hashlib.sha256(path.read_bytes()).hexdigest() != SHA256:
        sys.exit(f"{path} is not the archive of @fortawesome/fontawesome-free 7.3.1.")
    with tarfile.open(path) as archive:
        return {
            member.name.removeprefix("package/"): archive.extractfile(member).read()
            for member in archive
            if member.isfile()
        }


def labels(categories, icons):
    """The icons' names, the tags, and which icon has which."""
    plain = {name for name, icon in icons.items() if "brands" not in icon["svgs"]["classic"]}
    members = {c["label"]: plain & set(map(str, c["icons"])) for c in categories.values()}
    members = {tag: names for tag, names in members.items() if len(names) >= FEWEST}
    names = sorted(set().union(*members.values()))
    y = [[name in these for these in members.values()] for name in names]
    return np.array(names), np.array(list(members)), np.array(y, dtype=np.uint8)


def out_of_fold(texts, y, folds):
    scores = np.zeros(y.shape)  # a tag that the other folds never show keeps a score of 0
    # liblinear penalises the intercept too, unless it is scaled up.
    model = LogisticRegression(C=10, solver="liblinear", intercept_scaling=10, random_state=0)
    for fitted, scored in folds:
        words = TfidfVectorizer(token_pattern=r"\w+")
        X, new = words.fit_transform(texts[fitted]), words.transform(texts[scored])
        for tag in np.flatnonzero(y[fitted].any(axis=0)):
            scores[scored, tag] = model.fit(X, y[fitted, tag]).predict_proba(new)[:, 1]
    return scores


def picture(svg):
    png = resvg_py.svg_to_bytes(svg_string=svg.decode(), width=SIDE, height=SIDE)
    ink = np.asarray(Image.open(io.BytesIO(bytes(png))).getchannel("A")) / 255
    return np.round(np.round(ink * (GREYS - 1)) / (GREYS - 1) * 255).astype(np.uint8)


def main(path):
    files = unpack(Path(path))
    icons = json.loads(files["metadata/icon-families.json"])
    names, tags, y = labels(yaml.safe_load(files["metadata/categories.yml"]), icons)
    texts = np.array([" ".join([n, *map(str, icons[n]["search"]["terms"])]) for n in names])
    families = [name.split("-")[0] for name in names]
    by_family = GroupKFold(5, shuffle=True, random_state=0).split(y, groups=families)
    scores = out_of_fold(texts, y, by_family)
    leaky = out_of_fold(texts, y, KFold(5, shuffle=True, random_state=0).split(y))
    for folds, table in ("by family", scores), ("at random", leaky):
        top = table == table.max(axis=1, keepdims=True)
        print(f"Folds {folds}: the top tag earns {f1_score(y, top, average='samples'):.3f}")

    np.savez_compressed(
        STORED / "icons.npz",
        y=y,
        scores=np.round(scores * 10_000).astype(np.uint16),
        tags=tags,
        names=names,
        pictures=np.array([picture(files[f"svgs-full/solid/{name}.svg"]) for name in names]),
    )
    (STORED / "icons.LICENSE").write_bytes(NOTICE.encode() + files["LICENSE.txt"])
    print(f"{len(names)} icons, {len(tags)} tags, {(STORED / 'icons.npz').stat().st_size:,} bytes")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
