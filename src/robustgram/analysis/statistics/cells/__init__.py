"""What the statistics of counts and of scores share: a table of cells, and regression on it.

A cell is all the text that has the same source, the same group and like values of the controls.
Every matrix has a row for each cell, and a column for each word or concept.
"""
