"""Estimators, intervals and tests. Arrays go in and arrays come out, and nothing knows of text.

`docs/regression.md` has the formulas, and `tests/analysis/reference` states each of them in plain
NumPy, for one word. The code here does the same for a batch of words at once, because the cost of a
call is greater than the cost of a rare word.
"""
