"""Real data: two sets that scikit-learn ships, and eight that download on request.

Always there: ``digits`` and ``breast_cancer_diagnostic``. After ``etu-lab data``: the paper's
``letters``, ``scene``, ``yeast``, ``webpage``, ``spambase``, ``image`` and ``breast_cancer``, and
``adult``. Only `download` uses the network. `predictions` gives two real models' held-out scores,
and `flights` a table to train one on.
"""

import gzip
import io
import os
import ssl
import string
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from tqdm import tqdm

from etu_lab._shared.inputs import Floats, as_labels, as_scores
from etu_lab._shared.saving import save
from etu_lab.datasets._predictions import Predictions, flights, predictions
from etu_lab.datasets._sources import SOURCES, fetch, is_silence

__all__ = ["Dataset", "Predictions", "available", "download", "flights", "load", "predictions"]

# scikit-learn's loader, the class that we call positive, and the credit.
_BUNDLED = {
    "digits": (
        "load_digits",
        8,
        "Optical Recognition of Handwritten Digits: E. Alpaydin and C. Kaynak (1998). "
        "From UCI, as shipped with scikit-learn.",
    ),
    "breast_cancer_diagnostic": (
        "load_breast_cancer",
        0,
        "Breast Cancer Wisconsin (Diagnostic): Wolberg, Street and Mangasarian (1995). "
        "From UCI, as shipped with scikit-learn.",
    ),
}
_UNTRUSTED = (
    "A server's certificate could not be verified. Check this computer's date, point SSL_CERT_FILE "
    "at your network's certificates (on macOS, run Python's Install Certificates.command),"
)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Features `X`, one row of floats per item, and labels `y`.

    `y` is 0/1, except in letters (``"A"`` to ``"Z"``) and in scene and yeast (one 0/1 column
    per label).
    """

    name: str
    X: Floats
    y: NDArray[Any]
    feature_names: tuple[str, ...]
    credit: str

    def __repr__(self) -> str:
        return f"Dataset({self.name!r}, {len(self.X)} rows, {self.X.shape[1]} features)"


def load(name: str) -> Dataset:
    """Return a data set that is on this machine, or raise FileNotFoundError.

    The folder named by the environment variable ETU_LAB_DATA is looked at first, then the cache
    that `download` fills.

    Examples
    --------
    >>> digits = load("digits")
    >>> digits
    Dataset('digits', 1797 rows, 64 features)
    >>> print(digits.y.sum(), "eights")
    174 eights
    """
    _check_name(name)
    if name in _BUNDLED:
        return _load_bundled(name)
    path = _find(name)
    if path is None:
        raise FileNotFoundError(
            f"The data set {name!r} is not on this machine. Run `etu-lab data {name}` to download "
            f"it, or set ETU_LAB_DATA to a folder that holds {name}.csv.gz."
        )
    try:
        return _read(name, path)
    except ValueError as error:
        remedy = "Run" if path.parent == _cache() else "Replace it, or move it away and run"
        raise ValueError(
            f"{path} is damaged, or is not the {name} data set: {str(error).strip(' .')}. "
            f"{remedy} `etu-lab data {name}` to download it again."
        ) from None


def available(name: str) -> bool:
    """Say whether a data set is on this machine, without reading it.

    Examples
    --------
    >>> available("digits")
    True
    """
    _check_name(name)
    return name in _BUNDLED or _find(name) is not None


def download(*names: str) -> None:
    """Fetch the named data sets (by default, all eight) into the cache, and print their credits.

    A set that is already here and sound is left alone. If some fail, the rest are still fetched,
    and one OSError at the end lists the failures. A host that does not answer is not asked again.
    """
    for name in names:
        _check_name(name)
    failures = []
    remedy = "Check the connection"
    silent: set[str] = set()
    for name in (bar := tqdm(dict.fromkeys(names or SOURCES), unit="set", leave=False)):
        bar.set_description(name)
        try:
            if _is_sound(name):
                status = "already here"
            elif SOURCES[name].host in silent:
                raise OSError(f"not tried, since {SOURCES[name].host} did not answer")
            else:
                status = f"saved to {_fetch_into_cache(name)}"
        except Exception as error:  # A bad reply can fail anywhere in HTTP, JSON or ARFF code.
            failures.append(f"  {name}: {str(error) or type(error).__name__}")
            if is_silence(error):
                silent.add(SOURCES[name].host)
            if isinstance(getattr(error, "reason", error), ssl.SSLCertVerificationError):
                remedy = _UNTRUSTED
        else:
            credit = _BUNDLED[name][2] if name in _BUNDLED else SOURCES[name].credit
            bar.write(f"{name}: {status}\n  {credit}")
    if failures:
        advice = f"{remedy} and run `etu-lab data` again. The lessons run without them."
        raise OSError("\n".join(["These data sets could not be downloaded:", *failures, advice]))


def _check_name(name: str) -> None:
    names = [*_BUNDLED, *SOURCES]
    if name not in names:
        raise ValueError(f"There is no data set named {name!r}. Choose from {', '.join(names)}.")


def _cache() -> Path:
    root = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    return Path(root).expanduser() / "etu-lab"


def _find(name: str) -> Path | None:
    own = os.environ.get("ETU_LAB_DATA")
    folders = [Path(own).expanduser(), _cache()] if own else [_cache()]
    paths = (folder / f"{name}.csv.gz" for folder in folders)
    return next((path for path in paths if path.is_file()), None)


def _is_sound(name: str) -> bool:
    try:
        load(name)
    except FileNotFoundError:
        return False
    except ValueError:
        if _find(name) != _cache() / f"{name}.csv.gz":
            raise  # The user's own file is not ours to replace, and it would hide a new copy.
        return False
    return True


def _fetch_into_cache(name: str) -> Path:
    """Read the file back before it is saved: a bad one never gets in."""
    path = _cache() / f"{name}.csv.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    content = gzip.compress(fetch(name).to_csv(index=False).encode(), compresslevel=5)
    _read(name, io.BytesIO(content))
    save(path, content, replace=True)
    return path


def _load_bundled(name: str) -> Dataset:
    import sklearn.datasets

    loader, positive, credit = _BUNDLED[name]
    data = getattr(sklearn.datasets, loader)()
    y = (data.target == positive).astype(np.int64)
    return Dataset(
        name=name,
        X=data.data,
        y=y,
        feature_names=tuple(map(str, data.feature_names)),
        credit=credit,
    )


def _read(name: str, file: Path | io.BytesIO) -> Dataset:
    source = SOURCES[name]
    try:
        table = pd.read_csv(file, compression="gzip", encoding="utf-8", low_memory=False)
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise ValueError(f"it cannot be read as gzipped UTF-8 text ({error})") from None
    width = source.features + source.labels
    if table.shape != (source.rows, width):
        raise ValueError(
            f"expected {source.rows} rows of {width} comma-separated columns under a header, "
            f"but found {len(table)} rows of {table.shape[1]}"
        )
    features = table.iloc[:, : source.features]
    labels = table.iloc[:, source.features :]
    if not all(column.strip().lower().startswith("label") for column in labels):
        raise ValueError(f"the label must come last, but the last column is {table.columns[-1]!r}")
    if absent := [column for column in source.categorical if column not in features]:
        raise ValueError(f"it has no column named {absent[0]!r}")
    if source.categorical:
        features = pd.get_dummies(features, columns=list(source.categorical), dtype=np.uint8)
    X = as_scores(features, "X", ndim=2)

    if name == "letters":
        y = labels.iloc[:, 0].to_numpy(dtype=str)
        if set(y) != set(string.ascii_uppercase):
            raise ValueError("its labels are not the letters A to Z")
    else:
        y = np.column_stack([as_labels(labels[column], column) for column in labels]).squeeze()
    return Dataset(name=name, X=X, y=y, feature_names=tuple(features.columns), credit=source.credit)
