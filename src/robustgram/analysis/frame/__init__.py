"""The text that counts for one question, and which parts of it are independent evidence.

Tests, resampling and counts all go by the same `Frame`, which knows nothing of what is measured.
Start with `frame.py`, which defines the terms: unit, passage, cluster, block and gap.
"""
