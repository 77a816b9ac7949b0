"""The finder of text that repeats earlier text.

Its first step, `exact`, compares whole documents, and is all that `--duplicates drop` applies. The
analyses go on to `near`, which also finds altered copies and copied passages.
"""
