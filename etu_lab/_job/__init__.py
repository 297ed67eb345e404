"""From a user's files to advice and decisions. The workbench and the command line share this."""

from etu_lab._job.comparing import Judging, compare
from etu_lab._job.deciding import Deciding, Outcome, decide, save, save_rule
from etu_lab._job.files import File, Saved, is_rule

__all__ = [
    "Deciding",
    "File",
    "Judging",
    "Outcome",
    "Saved",
    "compare",
    "decide",
    "is_rule",
    "save",
    "save_rule",
]
