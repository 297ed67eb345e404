"""The strength of a logistic regression's penalty, which scikit-learn 1.10 renamed."""

from sklearn.linear_model import LogisticRegression

NAME = "alpha" if "alpha" in LogisticRegression().get_params() else "C"


def of(C):
    """The keyword that means this C to the installed version."""
    return {NAME: 1 / C if NAME == "alpha" else C}
