"""The formulas of `docs/methods/regression.md` in plain NumPy, to check the fast code against.

Every function works on one word, in double precision, with dense matrices and loops. Its docstring
names, in quotation marks, the section of that page that it follows, and its variables have that
page's symbols. Nothing here imports robustgram.

A good order to read in is `least_squares`, `noise`, `effects` and `score_bootstrap`.
"""
