"""Feedback says what is true of the flags, and guesses at nothing."""

import re

import numpy as np
import pytest

from etu_lab.teaching._homework import marking
from etu_lab.teaching._homework.tasks import MISTAKES, TASKS
from etu_lab.teaching._homework.words import WORDS
from support import student
from support.lecturer import IDS, KEY, digits, new_class


@pytest.mark.slow
@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
def test_each_known_mistake_is_named(task):
    for draw in (task.data(KEY, who) for who in IDS[:3]):
        assert marking.mark(task, draw, digits(task.method(draw))).percent == 100
        for name, words in WORDS["mistakes"][task.name].items():
            mark = marking.mark(task, draw, digits(MISTAKES[name](draw)))
            assert not mark.solved and mark.comment.endswith(words)


@pytest.mark.slow
def test_honest_wrong_answers_are_described_fairly(tmp_path):
    made, tasks = new_class(tmp_path, IDS[:2]), {task.name: task for task in TASKS}
    for who in IDS[:2]:
        answers = list(student.honest_mistakes(made / who))
        assert len(answers) == 39
        for name, did, flags, words in answers:
            comment = marking.mark(tasks[name], tasks[name].data(KEY, who), digits(flags)).comment
            assert words in comment, did
            # A mistake, or a wrong order, is named only to a student who made it.
            assert ("One way" in comment) == words.startswith("to "), did
            assert ("Check that" in comment) == bool(re.search("order|task|low scores", words)), did


def test_flags_fit_their_own_data_and_nobody_elses():
    for task in TASKS:
        draws = [task.data(KEY, str(who)) for who in range(12)]
        answers = [digits(draw.scores > np.quantile(draw.scores, 0.85)) for draw in draws]
        fits = [[marking.fits(task, draw, flags) for flags in answers] for draw in draws]
        assert np.array_equal(fits, np.eye(12))
