"""From a user's file of scores to a file of decisions.

`decode` turns bytes into rows, `table` finds the header, `cells` reads numbers and labels,
`columns` says which column is which, `rules` decides, `compare` judges the rules, `write` saves.
"""
