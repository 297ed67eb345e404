"""The name under which version 1.0 pickled an Isotron."""

from etu_lab.estimators import Isotron

__all__ = ["Isotron"]
