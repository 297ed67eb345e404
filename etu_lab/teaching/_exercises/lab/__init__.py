"""The lab's checks, which look at a student's own tables, models and thresholds.

A check takes the `Work` so far and the student's answers. It returns the answers in the form that
later steps use, and a remark, or it raises `NotYet`. It names a mistake only on evidence: where a
usual right answer could look the same, it passes the answer, or says what it could not tell.
"""
