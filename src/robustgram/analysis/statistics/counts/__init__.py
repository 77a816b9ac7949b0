"""The statistics of counts: rates, ratios of rates, and the test of whether rates differ.

Every matrix here has a row for each cell of the text, and a column for each word. A "word" may be
anything that is counted, such as a phrase or a collocate.

`docs/methods/counts.md` has the formulas, and `tests/analysis/reference/counts.py` states them in
plain NumPy, for one word.
"""
