"""A reader for each format in which corpora come.

`table.py` lists the readers, and `job.py` says what a reader is given and what it yields.
"""
