"""From a user's file of scores to a file of decisions.

`decode` turns bytes into rows, `table` finds the header, `cells` reads numbers and labels,
`guess` says which column is which, and `columns` reads them. Then `rules` decides, `compare` judges
the rules, `advice` puts that into words, and `write` saves.
"""
