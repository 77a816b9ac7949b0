"""Estimators, intervals and tests. Arrays go in and arrays come out, and nothing knows of text.

These terms run through all the files:

- A unit is a document, or a passage that stands in for one.
- An observation is the mean vector of one word's uses in one unit.
- A cluster is a set of units that is independent of the others, such as those of one author.
- A block is a set of whole clusters. There are at most N_BLOCKS, which keeps sums over them cheap.
- A score is one block's share of the error of an estimate.
- A debiased square is a squared length, less what noise alone adds to it on average.

`docs/methods/regression.md` has the formulas, and `tests/analysis/reference` states each of them in
plain NumPy, for one word. The code here does the same for a batch of words at once, because the
cost of a call is greater than the cost of a rare word.
"""
