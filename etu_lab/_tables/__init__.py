"""Tables as people save them: CSV, workbooks and Parquet, read as text and written back.

`source` gives a file's bytes, and `table` makes cells of them, with `text` or `workbook`.
`spelling` says what one cell could mean, and `writing` saves a table again.
"""
