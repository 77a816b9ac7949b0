"""The text that counts for one question, and which parts of it are independent evidence.

Tests, resampling and counts all go by the same `Frame`. It knows nothing of what is measured.
"""
