"""Find the spelling variants of words, such as "freyheit" for "freiheit", from the corpus alone.

Read `search.py` first. docs/methods/spelling-variants.md has the method and its precision.
"""
